//! The class of an object, and the making of classes.

use std::sync::Arc;

use crate::heap::ClassData;
use crate::internal::*;

const MAX_BASES: usize = 200;

impl VirtualMachine {
    #[inline]
    pub(crate) fn class_of(&self, object: Object) -> Ref {
        match object {
            Object::None | Missing => class::NONE_TYPE,
            Object::False | Object::True => class::BOOL,
            Object::Ellipsis => class::ELLIPSIS_TYPE,
            NotImplemented => class::NOT_IMPLEMENTED_TYPE,
            Int(_) | Big(_) => class::INT,
            Float(_) => class::FLOAT,
            Object::Builtin(_) | Object::HostSlot(_) => class::BUILTIN_FUNCTION,
            Object::Host(object) => self.image.host_classes[object.kind()],
            Str(_) => class::STR,
            List(_) => class::LIST,
            Tuple(_) => class::TUPLE,
            Dict(_) => class::DICT,
            Set(_) => class::SET,
            FrozenSet(_) => class::FROZENSET,
            Deque(_) => class::DEQUE,
            Range(_) => class::RANGE,
            Slice(_) => class::SLICE,
            Object::Keys(_) => class::DICT_KEYS,
            Object::Values(_) => class::DICT_VALUES,
            Object::Items(_) => class::DICT_ITEMS,
            Iter(at) => class_of_cursor(self.heap.cursor(at)),
            Generator(_) => class::GENERATOR,
            Function(_) => class::FUNCTION,
            Bound(_) => class::METHOD,
            Class(at) => self.heap.class(at).meta,
            Instance(at) => self.heap.instance(at).class,
            Object::Super(_) => class::SUPER,
            Object::Cell(_) => class::OBJECT,
            Object::Namespace(_) => class::MODULE,
        }
    }

    /// The name of an object's class.
    pub fn type_name(&self, object: Object) -> &str {
        &self.heap.class(self.class_of(object)).name
    }

    pub(crate) fn is_instance_of(&self, object: Object, class: Ref) -> bool {
        self.heap.is_subclass(self.class_of(object), class)
    }

    /// A class without members. `bases` are in an order that is known to be consistent.
    pub(crate) fn new_class(&mut self, name: &str, bases: Vec<Ref>, ancestors: Vec<Ref>) -> Eval<Ref> {
        let data = ClassData {
            name: name.into(),
            qualified: name.into(),
            bases,
            order: ancestors,
            members: Default::default(),
            meta: class::TYPE,
            layout: class::OBJECT,
            constructor: None,
            slots: None,
            key: None,
        };
        let class = self.heap.add(HeapData::Class(Box::new(data)));
        self.class_mut(class)?.order.insert(0, class);
        Ok(class)
    }

    /// Makes a class from the dict that its body has filled, and tells its members and its base.
    pub(crate) fn define_class(&mut self, name: &str, bases: &[Object], members: Ref, meta: Option<Ref>) -> Eval<Ref> {
        let mut classes = Vec::new();
        for base in bases {
            let Class(base) = *base else { throw!(self, TYPE_ERROR, "bases must be types") };
            if classes.contains(&base) {
                throw!(self, TYPE_ERROR, "duplicate base class {}", self.heap.class(base).name);
            }
            classes.push(base);
        }
        classes.extend(classes.is_empty().then_some(class::OBJECT));
        let (layout, ancestors) = (self.joint_layout(&classes)?, self.linearize(&classes)?);
        let meta = meta.or_else(|| self.inherited_meta(bases)).unwrap_or(class::TYPE);
        let class = self.new_class(name, classes, ancestors)?;
        let data = self.class_mut(class)?;
        (data.layout, data.meta) = (layout, meta);
        self.set_member(class, names::DOC, Object::None)?;
        for (key, value) in self.table_pairs(members)? {
            match (self.attribute_name(key)?, value) {
                (names::QUALNAME, Str(text)) => self.class_mut(class)?.qualified = self.heap.str(text).into(),
                (name @ (names::INIT_SUBCLASS | names::CLASS_GETITEM), Function(_)) => {
                    let method = self.invoke(Class(class::CLASSMETHOD), &[value])?;
                    self.set_member(class, name, method)?;
                }
                (name, _) => _ = self.set_member(class, name, value)?,
            }
        }
        let own = &self.heap.class(class).members;
        if own.contains_key(&names::EQ) && !own.contains_key(&names::HASH) {
            self.set_member(class, names::HASH, Object::None)?;
        }
        self.apply_slots(class).map(|()| class)
    }

    pub(crate) fn apply_slots(&mut self, class: Ref) -> Eval<()> {
        self.class_mut(class)?.slots = self.allowed_fields(class)?;
        Ok(())
    }

    /// Calls `__set_name__` and `__init_subclass__`.
    pub(crate) fn announce_class(&mut self, class: Ref, keywords: Object) -> Eval<()> {
        for (name, member) in self.heap.class(class).members.clone() {
            if matches!(member, Instance(_)) {
                self.invoke_special(member, names::SET_NAME, &[Class(class), name.object()])?;
            }
        }
        let above = Object::Super(self.heap.add(HeapData::Pair(Class(class), Class(class))));
        let hook = self.attribute(above, names::INIT_SUBCLASS)?;
        self.invoke_spread(hook, &[], keywords).map(drop)
    }

    pub(crate) fn inherited_meta(&self, bases: &[Object]) -> Option<Ref> {
        let metas = bases.iter().filter(|base| matches!(base, Class(_))).map(|base| self.class_of(*base));
        metas.into_iter().find(|meta| *meta != class::TYPE)
    }

    fn allowed_fields(&mut self, class: Ref) -> Eval<Option<Vec<Name>>> {
        let mut allowed = Vec::new();
        for ancestor in self.heap.class(class).order.clone() {
            match self.heap.class(ancestor).members.get(&names::SLOTS).copied() {
                Some(name @ Str(_)) => allowed.push(self.attribute_name(name)?),
                Some(slots) => {
                    for name in self.items_of(slots)? {
                        let text = self.text_of(name)?;
                        let owner = self.heap.class(ancestor).name.trim_start_matches('_');
                        let is_private = text.starts_with("__") && !text.ends_with("__");
                        allowed.push(self.heap.intern(&if is_private { format!("_{owner}{text}") } else { text }));
                    }
                }
                None if ancestor.0 < class::BASE_EXCEPTION.0 => {}
                None => return Ok(None),
            }
        }
        Ok(Some(allowed).filter(|allowed| !allowed.contains(&names::DICT)))
    }

    fn joint_layout(&mut self, bases: &[Ref]) -> Eval<Ref> {
        let mut joint = class::OBJECT;
        for base in bases {
            let ClassData { layout, name, .. } = self.heap.class(*base);
            let is_final = matches!(*layout, class::BOOL | class::RANGE | class::SLICE | class::SUPER);
            if is_final || !class::is_named(*layout) && *layout != class::DEQUE {
                throw!(self, TYPE_ERROR, "type '{name}' is not an acceptable base type");
            }
            match (joint, *layout) {
                (class::OBJECT, layout) => joint = layout,
                (_, layout) if layout == joint || layout == class::OBJECT => {}
                _ => throw!(self, TYPE_ERROR, "multiple bases have instance lay-out conflict"),
            }
        }
        Ok(joint)
    }

    /// The C3 order of a new class's ancestors.
    fn linearize(&mut self, bases: &[Ref]) -> Eval<Vec<Ref>> {
        let total: usize = bases.iter().map(|base| self.heap.class(*base).order.len()).sum();
        if total > MAX_BASES {
            let message = format!("this class is past the limit of {MAX_BASES} bases");
            return Err(self.stop(crate::FailureKind::Depth, &message, ""));
        }
        self.work(total * total)?;
        let mut lists: Vec<&[Ref]> =
            bases.iter().map(|base| &self.heap.class(*base).order[..]).chain([bases]).collect();
        let mut order = Vec::new();
        while !lists.is_empty() {
            let mut heads = lists.iter().map(|list| list[0]);
            let Some(next) = heads.find(|head| lists.iter().all(|list| !list[1..].contains(head))) else {
                let names: Vec<&str> = bases.iter().map(|base| self.heap.class(*base).name.as_str()).collect();
                let names = names.join(", ");
                throw!(self, TYPE_ERROR, "Cannot create a consistent method resolution\norder (MRO) for bases {names}");
            };
            order.push(next);
            lists.iter_mut().for_each(|list| *list = list.strip_prefix(&[next]).unwrap_or(list));
            lists.retain(|list| !list.is_empty());
        }
        Ok(order)
    }

    /// Gives each class that is about to be frozen the key by which values name it.
    pub(crate) fn register_classes(&mut self) {
        let mut seen = std::collections::HashMap::<String, usize>::new();
        for at in self.heap.private() {
            let HeapData::Class(class) = self.heap.get(at) else { continue };
            let name = class.name.to_string();
            let keys = (1..).map(|nth| if nth == 1 { name.clone() } else { format!("{name}#{nth}") });
            let mut keys = keys.skip(*seen.get(&name).unwrap_or(&0)).map(|key| self.heap.intern(&key));
            let Some(key) = keys.find(|key| !self.image.classes.contains_key(key)) else { continue };
            *seen.entry(name).or_default() += 1;
            Arc::make_mut(&mut self.image).classes.insert(key, at);
            if let Some(HeapData::Class(class)) = self.heap.get_mut(at) {
                class.key = Some(key);
            }
        }
    }
}

fn class_of_cursor(cursor: &Cursor) -> Ref {
    match cursor {
        Cursor::Forward { items: List(_), .. } => class::LIST_ITERATOR,
        Cursor::Forward { items: Tuple(_), .. } => class::TUPLE_ITERATOR,
        Cursor::Backward { items: List(_), .. } => class::LIST_REVERSE_ITERATOR,
        Cursor::Backward { .. } => class::REVERSED,
        Cursor::Chars { .. } => class::STR_ITERATOR,
        Cursor::Range { .. } => class::RANGE_ITERATOR,
        Cursor::Table { view: Object::Keys(_), .. } => class::KEY_ITERATOR,
        Cursor::Table { view: Object::Values(_), .. } => class::VALUE_ITERATOR,
        Cursor::Table { view: Object::Items(_), .. } => class::ITEM_ITERATOR,
        Cursor::Table { .. } => class::SET_ITERATOR,
        Cursor::Enumerate { .. } => class::ENUMERATE,
        Cursor::Zip { .. } => class::ZIP,
        Cursor::Map { .. } => class::MAP,
        Cursor::Filter { .. } => class::FILTER,
        Cursor::Done(class) => *class,
        Cursor::Forward { .. } | Cursor::Deque { .. } | Cursor::Until { .. } => class::ITERATOR,
    }
}
