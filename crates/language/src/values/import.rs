//! From values to objects.

use std::sync::Arc;

use superstep_base::{TypedForm, TypedValue, Value};

use super::{CLOSURE, FROZEN_OBJECT};
use crate::heap::FunctionData;
use crate::internal::*;

impl Machine {
    #[inline]
    fn import_value(&mut self, value: &Value) -> Eval {
        Ok(match value {
            Value::None => Object::None,
            Value::Bool(flag) => (*flag).into(),
            Value::Int(int) => Int(*int),
            Value::Float(float) => (*float).into(),
            Value::Text(text) => self.heap.new_str(&**text),
            _ => return self.nested(|this| this.import_shared(value)),
        })
    }

    /// Copies a value that shares nothing with any other.
    #[inline]
    pub(super) fn import_whole(&mut self, value: &Value) -> Eval {
        let object = match value {
            Value::List(_) | Value::Dict(_) | Value::Set(_) | Value::Typed(_) => self.import_container(value),
            _ => self.import_value(value),
        };
        self.imported.clear();
        object
    }

    fn import_shared(&mut self, value: &Value) -> Eval {
        let (address, holders) = match value {
            Value::List(items) | Value::Set(items) => (Arc::as_ptr(items).addr(), Arc::strong_count(items)),
            Value::Dict(pairs) => (Arc::as_ptr(pairs).addr(), Arc::strong_count(pairs)),
            Value::Typed(typed) => (Arc::as_ptr(typed).addr(), Arc::strong_count(typed)),
            _ => (0, 1),
        };
        if holders == 1 {
            return self.import_container(value);
        }
        if let Some((object, _)) = self.imported.get(&address) {
            return Ok(*object);
        }
        let object = self.import_container(value)?;
        self.imported.insert(address, (object, value.clone()));
        Ok(object)
    }

    fn import_all(&mut self, values: &[Value]) -> Eval<Vec<Object>> {
        let mut objects = Vec::with_capacity(values.len());
        for value in values {
            objects.push(self.import_value(value)?);
        }
        Ok(objects)
    }

    fn import_tuple(&mut self, values: &[Value]) -> Eval {
        let mut items = smallvec::SmallVec::<[Object; 4]>::new();
        for value in values {
            items.push(self.import_value(value)?);
        }
        Ok(self.heap.new_tuple(&items))
    }

    fn import_container(&mut self, value: &Value) -> Eval {
        match value {
            Value::List(items) => self.import_all(items).map(|items| self.heap.new_list(items)),
            Value::Tuple(items) => self.import_tuple(items),
            Value::Set(items) => {
                let keys = self.import_all(items)?;
                self.new_table_of(keys.into_iter().map(|key| (key, Object::None))).map(Set)
            }
            Value::Dict(pairs) => {
                let dict = self.heap.new_table(HashTable::default());
                for (key, value) in pairs.iter() {
                    let (key, value) = (self.import_value(key)?, self.import_value(value)?);
                    self.table_set(dict, key, value)?;
                }
                Ok(Dict(dict))
            }
            Value::Typed(typed) if typed.form == TypedForm::Opaque => self.import_opaque(typed),
            Value::Typed(typed) => {
                match self.heap.known_name(&typed.class).and_then(|key| self.image.classes.get(&key)) {
                    Some(class) => self.import_typed(*class, typed),
                    None => self.import_value(&typed.plain()),
                }
            }
            _ => Ok(value.as_big().map_or(Object::None, |big| self.heap.new_int(big))),
        }
    }

    fn import_typed(&mut self, class: Ref, typed: &TypedValue) -> Eval {
        if let (TypedForm::Member, Value::Text(name)) = (typed.form, &typed.content) {
            // A union of flags is no member of its class, and is made again from its value.
            return match self.import_all(&typed.values)?[..] {
                [value] => self.invoke(Class(class), &[value]),
                _ => {
                    let name = self.heap.intern(name);
                    self.lookup(class, name).map_or_else(|| self.item(Class(class), name.object()), Ok)
                }
            };
        }
        let inner = match typed.form {
            TypedForm::NamedTuple => self.import_tuple(&typed.values)?,
            TypedForm::Wrapper => self.import_value(&typed.content)?,
            _ => Missing,
        };
        let values = self.import_all(if typed.form == TypedForm::NamedTuple { &[] } else { &typed.values })?;
        match class {
            class::RANGE | class::SLICE => self.invoke(Class(class), &values),
            class::FROZENSET | class::DEQUE => self.invoke(Class(class), &crate::machine::prepended(inner, &values)),
            class::DICT_KEYS => {
                let keys = self.items_of(inner)?.into_iter().map(|key| (key, Object::None));
                self.new_table_of(keys).map(Object::Keys)
            }
            class::DICT_VALUES => {
                let values = self.items_of(inner)?;
                self.new_table_of((0..).map(Int).zip(values)).map(Object::Values)
            }
            class::DICT_ITEMS => self.invoke(Class(class::DICT), &[inner]).map(|dict| Object::Items(dict.at())),
            // A value can come from another program, whose class of this name is not the same.
            _ if self.fits_layout(class, inner) => {
                let instance = self.new_instance(class, inner)?;
                for (name, value) in typed.names.iter().zip(values) {
                    let name = self.heap.intern(name);
                    self.set_field(instance.at(), name, value)?;
                }
                Ok(instance)
            }
            _ => self.import_value(&typed.plain()),
        }
    }

    /// `None` for one that another program has made.
    fn import_opaque(&mut self, typed: &TypedValue) -> Eval {
        let Value::Int(number) = typed.content else { return Ok(Object::None) };
        let (at, code) = (Ref(number as u32 as u64), self.image.codes.get(number as u32 as usize).cloned());
        Ok(match (&*typed.class, code) {
            (FROZEN_OBJECT, _) if self.heap.is_frozen(at) => match self.heap.get(at) {
                Data::Function(_) => Function(at),
                Data::Class(_) => Class(at),
                Data::Pair(..) => Bound(at),
                Data::Instance(_) => Instance(at),
                _ => Object::None,
            },
            (CLOSURE, Some(code)) if typed.values.len() == code.parameters.defaults.len() + code.closure.len() => {
                let mut captured = self.import_all(&typed.values)?;
                captured[code.parameters.defaults.len()..]
                    .iter_mut()
                    .for_each(|held| *held = Object::Cell(self.heap.new_cell(*held)));
                let function = FunctionData { code: number as u32, captured: captured.into(), fields: Vec::new() };
                Function(self.heap.add(Data::Function(function)))
            }
            _ => Object::None,
        })
    }
}
