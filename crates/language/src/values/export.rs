//! From objects to values. A list that a value holds twice becomes one shared copy, and so comes back as one list.

use std::collections::HashMap;
use std::sync::Arc;

use foldhash::fast::FixedState;
use superstep_base::{TypedForm, TypedValue, Value, grouped};

use super::{CLOSURE, FROZEN_OBJECT};
use crate::failure::FailureKind;
use crate::internal::*;

const MAX_DEPTH: usize = 64;
const MAX_ITEMS: usize = 4_000_000;

struct ValueExport<'a> {
    machine: &'a mut Machine,
    /// The containers that are open.
    path: smallvec::SmallVec<[Object; 8]>,
    items: usize,
    bytes: u64,
    in_factory: bool,
    /// The changeable objects so far, each with its copy and the items, bytes and levels of that.
    copied: HashMap<Ref, (Value, usize, u64, usize), FixedState>,
    /// The longest that `path` has been since the innermost shared copy was started.
    deepest: usize,
}

impl Machine {
    pub(super) fn export(&mut self, object: Object) -> Eval<Value> {
        ValueExport {
            machine: self,
            path: Default::default(),
            items: 0,
            bytes: 0,
            in_factory: false,
            deepest: 0,
            copied: HashMap::default(),
        }
        .value(object)
    }

    /// Names are shared between values, but not between threads, which would contend for their counts.
    fn shared_name(&mut self, name: Name) -> Arc<str> {
        let text = || Arc::from(self.heap.name(name));
        if self.heap.is_frozen(name.at()) { self.shared_names.entry(name).or_insert_with(text).clone() } else { text() }
    }
}

impl ValueExport<'_> {
    fn refuse(&mut self, message: &str, hint: &str) -> Raised {
        self.machine.stop(FailureKind::NotAValue, message, hint)
    }

    fn value(&mut self, object: Object) -> Eval<Value> {
        Ok(match object {
            Object::None | Missing => Value::None,
            Object::False | Object::True => Value::Bool(object == Object::True),
            Int(int) => Value::Int(int),
            Float(float) => Value::Float(float.get()),
            Big(at) => {
                self.machine.spend(crate::protocol::words(self.machine.heap.big(at)).pow(2))?;
                Value::from_big(self.machine.heap.big(at))
            }
            Str(at) => {
                self.count_bytes(self.machine.heap.str(at).len() as u64)?;
                self.machine.heap.str(at).into()
            }
            _ if self.path.len() == MAX_DEPTH && self.path.contains(&object) => {
                return Err(self.refuse("a value cannot hold itself", "Refer to a vertex or a node by its id."));
            }
            _ if self.path.len() == MAX_DEPTH => {
                return Err(self.refuse(&format!("this value is past the limit of {MAX_DEPTH} levels of nesting"), ""));
            }
            List(at) | Dict(at) | Set(at) | Deque(at) | Instance(at) if !self.path.is_empty() => {
                self.shared(at, object)?
            }
            _ => self.opened(object)?,
        })
    }

    fn opened(&mut self, object: Object) -> Eval<Value> {
        self.path.push(object);
        self.deepest = self.deepest.max(self.path.len());
        let value = self.container(object)?;
        self.path.pop();
        Ok(value)
    }

    /// Each use of a shared copy counts, since text and JSON write it out each time.
    fn shared(&mut self, at: Ref, object: Object) -> Eval<Value> {
        let depth = self.path.len();
        if let Some((value, items, bytes, levels)) =
            self.copied.get(&at).filter(|known| depth + known.3 <= MAX_DEPTH).cloned()
        {
            self.deepest = self.deepest.max(depth + levels);
            self.count_bytes(bytes)?;
            return self.count(items).map(|()| value);
        }
        let (items, bytes, deepest) = (self.items, self.bytes, std::mem::take(&mut self.deepest));
        let value = self.opened(object)?;
        self.copied.insert(at, (value.clone(), self.items - items, self.bytes - bytes, self.deepest - depth));
        self.deepest = self.deepest.max(deepest);
        Ok(value)
    }

    fn count_bytes(&mut self, bytes: u64) -> Eval<()> {
        self.bytes += bytes;
        if self.bytes > self.machine.limits.bytes {
            self.machine.reserve(self.bytes)
        } else {
            self.machine.spend(bytes / 64)
        }
    }

    fn count(&mut self, items: usize) -> Eval<()> {
        self.items += items;
        if self.items > MAX_ITEMS {
            return Err(self.refuse(&format!("this value is past the limit of {} items", grouped(MAX_ITEMS)), ""));
        }
        self.machine.work(items)
    }

    /// `nth` is asked for each index below `count`. No code runs meanwhile that could change the container.
    fn all(&mut self, count: usize, nth: impl Fn(&Machine, usize) -> Object) -> Eval<Arc<[Value]>> {
        self.count(count)?;
        let mut failed = false;
        let values = (0..count).map(|index| {
            let value = if failed { Err(Raised) } else { self.value(nth(self.machine, index)) };
            failed = value.is_err();
            value.unwrap_or_default()
        });
        let values = values.collect();
        if failed { Err(Raised) } else { Ok(values) }
    }

    fn listed(&mut self, objects: &[Object]) -> Eval<Arc<[Value]>> {
        self.all(objects.len(), |_, index| objects[index])
    }

    fn items(&mut self, at: Ref) -> Eval<Arc<[Value]>> {
        self.all(self.machine.heap.items(at).len(), |machine, index| machine.heap.items(at)[index])
    }

    fn container(&mut self, object: Object) -> Eval<Value> {
        let (class, heap) = (self.machine.class_of(object), &self.machine.heap);
        let (form, content, fields): (_, _, &[(&str, Object)]) = match object {
            List(at) => return self.items(at).map(Value::List),
            Tuple(at) => return self.items(at).map(Value::Tuple),
            Dict(at) => {
                self.count(heap.table(at).len())?;
                let pairs = self.machine.table_pairs(at)?.into_iter();
                return pairs
                    .map(|(key, value)| Ok((self.value(key)?, self.value(value)?)))
                    .collect::<Eval<_>>()
                    .map(Value::Dict);
            }
            Set(at) | FrozenSet(at) => {
                let keys: Vec<Object> = heap.table(at).iter().map(|entry| entry.key).collect();
                let set = Value::Set(self.listed(&keys)?);
                if let Set(_) = object { return Ok(set) } else { (TypedForm::Wrapper, set, &[]) }
            }
            Deque(_) | Object::Keys(_) | Object::Values(_) | Object::Items(_) => {
                let most = if let Deque(at) = object { heap.deque(at).most } else { None };
                let items = self.machine.items_of(object)?;
                let fields = &[("maxlen", Int(most.unwrap_or(0) as i64))][..usize::from(most.is_some())];
                let content = Value::List(self.listed(&items)?);
                return self.built_in(class, TypedForm::Wrapper, content, fields);
            }
            Range(at) => {
                let range = heap.range(at);
                (
                    TypedForm::Instance,
                    Value::None,
                    &[("start", Int(range.start)), ("stop", Int(range.stop)), ("step", Int(range.step))],
                )
            }
            Slice(at) => {
                let parts = heap.items(at);
                (TypedForm::Instance, Value::None, &[("start", parts[0]), ("stop", parts[1]), ("step", parts[2])])
            }
            Function(at) | Class(at) | Bound(at) | Instance(at)
                if heap.is_frozen(at) && (self.in_factory || class == class::OBJECT) =>
            {
                return Ok(opaque(FROZEN_OBJECT, at.0, Arc::default()));
            }
            Function(at) if self.in_factory => {
                let function = heap.function(at).clone();
                return self.listed(&function.captured).map(|captured| opaque(CLOSURE, function.code.into(), captured));
            }
            Object::Cell(at) if self.in_factory => return self.value(*heap.cell(at)),
            Instance(at) => return self.instance(at),
            _ => {
                let message = format!("a value or a message cannot hold a {} object", self.machine.type_name(object));
                let hint = self.machine.list_hint(object).unwrap_or_default();
                return Err(self.refuse(&message, &hint));
            }
        };
        self.built_in(class, form, content, fields)
    }

    fn built_in(&mut self, class: Ref, form: TypedForm, content: Value, fields: &[(&str, Object)]) -> Eval<Value> {
        let (class, values) = (self.key(class)?, self.all(fields.len(), |_, index| fields[index].1)?);
        Ok(TypedValue { class, form, content, names: fields.iter().map(|field| field.0.into()).collect(), values }
            .into())
    }

    fn key(&mut self, class: Ref) -> Eval<Arc<str>> {
        let class = self.machine.heap.class(class);
        let Some(key) = class.key else {
            let message =
                format!("the class `{}` is made during a call, so its instances cannot outlast it", class.name);
            return Err(self.refuse(&message, "Define the class at the top of the file."));
        };
        Ok(self.machine.shared_name(key))
    }

    fn instance(&mut self, at: Ref) -> Eval<Value> {
        let (class, inner) = (self.machine.heap.instance(at).class, self.machine.heap.instance(at).inner);
        let (key, mut fields) = (self.key(class)?, self.machine.fields(at));
        let field_names = self.machine.lookup(class, names::FIELDS).filter(|_| fields.is_empty());
        let (form, content) = match (inner, field_names) {
            _ if let Some(name) = self.machine.member_name(Instance(at)) => {
                fields.retain(|field| field.0 == names::MEMBER_VALUE.object() && !self.machine.heap.is_frozen(at));
                (TypedForm::Member, name.into())
            }
            (Tuple(items), Some(Tuple(names)))
                if self.machine.heap.items(items).len() == self.machine.heap.items(names).len() =>
            {
                let heap = &self.machine.heap;
                fields.extend(heap.items(names).iter().copied().zip(heap.items(items).iter().copied()));
                (TypedForm::NamedTuple, Value::None)
            }
            (Missing, _) => (TypedForm::Instance, Value::None),
            _ => (TypedForm::Wrapper, self.value(inner)?),
        };
        self.count(fields.len())?;
        let (mut names, mut values) = (Vec::with_capacity(fields.len()), Vec::with_capacity(fields.len()));
        for (name, value) in fields {
            let name = self.machine.attribute_name(name)?;
            let is_factory = self.in_factory || name == names::DEFAULT_FACTORY && matches!(inner, Dict(_));
            let outer = std::mem::replace(&mut self.in_factory, is_factory);
            values.push(self.value(value)?);
            names.push(self.machine.shared_name(name));
            self.in_factory = outer;
        }
        Ok(TypedValue { class: key, form, content, names: names.into(), values: values.into() }.into())
    }
}

fn opaque(class: &str, number: u64, values: Arc<[Value]>) -> Value {
    TypedValue {
        class: class.into(),
        form: TypedForm::Opaque,
        content: Value::Int(number as i64),
        names: Box::default(),
        values,
    }
    .into()
}
