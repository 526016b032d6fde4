//! Reading, setting and deleting attributes.

use superstep_base::suggestion;

use crate::internal::*;
use crate::machine::BuiltinKind;

impl Object {
    /// Whether this, as a member of a class, is a function that takes the receiver as its first argument.
    #[inline(always)]
    pub(crate) fn takes_receiver(self) -> bool {
        match self {
            Function(_) => true,
            Self::Builtin(builtin) => matches!(builtin.kind, BuiltinKind::Method(_) | BuiltinKind::Special),
            _ => false,
        }
    }
}

impl Machine {
    pub(crate) fn name_of(&mut self, text: Ref) -> Eval<Name> {
        self.scan(self.heap.str(text).len())?;
        let text = self.heap.str_data(text).text.clone();
        Ok(self.heap.intern(&text))
    }

    pub(crate) fn attribute_name(&mut self, name: Object) -> Eval<Name> {
        match self.heap.plain(name) {
            Str(text) => self.name_of(text),
            _ => throw!(self, TYPE_ERROR, "attribute name must be string, not '{}'", self.type_name(name)),
        }
    }

    pub(crate) fn attribute(&mut self, object: Object, name: Name) -> Eval {
        if let Object::Host(host) = object
            && let Some(Object::HostSlot(slot)) = self.lookup(self.image.host_classes[host.kind()], name)
            && !self.is_host_method(slot)
        {
            return self.host_attribute(host, slot);
        }
        self.seek_attribute(object, name)?.ok_or_else(|| self.no_attribute(object, name))
    }

    /// `None` in place of any `AttributeError`.
    pub(crate) fn find_attribute(&mut self, object: Object, name: Name) -> Eval<Option<Object>> {
        self.seek_attribute(object, name).or_else(|Raised| self.catch(ATTRIBUTE_ERROR).map(|_| None))
    }

    fn seek_attribute(&mut self, object: Object, name: Name) -> Eval<Option<Object>> {
        let Instance(at) = object else { return self.plain_attribute(object, name) };
        let class = self.heap.instance(at).class;
        let found = match self.lookup(class, names::GETATTRIBUTE).filter(|hook| !hook.is_default()) {
            None => self.plain_attribute(object, name),
            Some(hook) => self.invoke_member(hook, object, &[name.object()]).map(Some),
        };
        if matches!(found, Ok(Some(_))) {
            return found;
        }
        let Some(fallback) = self.lookup(class, names::GETATTR) else { return found };
        if found.is_err() {
            self.catch(ATTRIBUTE_ERROR)?;
        }
        self.invoke_member(fallback, object, &[name.object()]).map(Some)
    }

    pub(crate) fn plain_attribute(&mut self, object: Object, name: Name) -> Eval<Option<Object>> {
        let class = self.class_of(object);
        let member = self.lookup(class, name);
        let own = match object {
            _ if member.is_some_and(|member| self.is_data_descriptor(member)) => None,
            Instance(at) => self.field(at, name)?,
            Function(at) => self.heap.function(at).fields.iter().find(|field| field.0 == name).map(|field| field.1),
            Object::Namespace(at) => self.heap.namespace(at).members.get(&name).copied(),
            Class(at) => self.lookup(at, name).map(|member| self.bind_member(member, Missing, at)).transpose()?,
            Object::Super(at) if name != names::CLASS => self.super_attribute(at, name)?,
            Bound(at) if member.is_none() || name == names::DOC => {
                self.nested(|this| this.plain_attribute(this.heap.pair(at).0, name))?
            }
            _ => None,
        };
        match (own, member) {
            (None, Some(member)) => self.bind_member(member, object, class).map(Some),
            _ => Ok(own),
        }
    }

    /// Whether a member of a class comes before an object's own attribute.
    fn is_data_descriptor(&mut self, member: Object) -> bool {
        match member {
            Instance(at) => {
                let class = self.heap.instance(at).class;
                self.lookup(class, names::GET).is_some() && self.lookup(class, names::SET).is_some()
            }
            Object::Builtin(builtin) => {
                matches!(builtin.kind, BuiltinKind::Attribute(owner) if owner != class::FUNCTION)
            }
            _ => false,
        }
    }

    fn super_attribute(&mut self, at: Ref, name: Name) -> Eval<Option<Object>> {
        let (after, object) = self.heap.pair(at);
        let (receiver, class) = match object {
            Class(class) if self.heap.is_subclass(class, after.at()) => (Missing, class),
            _ => (object, self.class_of(object)),
        };
        let later = self.heap.class(class).order.iter().skip_while(|base| **base != after.at()).skip(1);
        let member = later.into_iter().find_map(|base| self.heap.class(*base).members.get(&name).copied());
        member
            .map(|member| {
                if name == names::NEW {
                    self.bind_member(member, Missing, class)
                } else {
                    self.bind_member(member, receiver, class)
                }
            })
            .transpose()
    }

    /// A member of `class`, as it is read through a receiver, or with a missing one through the class itself.
    pub(crate) fn bind_member(&mut self, member: Object, receiver: Object, class: Ref) -> Eval {
        match (member, receiver) {
            (Instance(at), _) => {
                let descriptor = self.heap.instance(at).class;
                let held = self.heap.instance(at).fields.first().copied();
                match (descriptor, held) {
                    (class::PROPERTY, Some((names::FGET, getter @ Function(_)))) if !receiver.is_missing() => {
                        self.invoke(getter, &[receiver])
                    }
                    (class::STATICMETHOD, Some((names::FUNC, function))) => Ok(function),
                    (class::CLASSMETHOD, Some((names::FUNC, function))) => {
                        Ok(self.heap.new_bound(function, Class(class)))
                    }
                    _ => {
                        let arguments = [receiver.given().unwrap_or(Object::None), Class(class)];
                        Ok(self.invoke_special(member, names::GET, &arguments)?.unwrap_or(member))
                    }
                }
            }
            (_, Missing) => Ok(member),
            (Object::HostSlot(slot), Object::Host(host)) if !self.is_host_method(slot) => {
                self.host_attribute(host, slot)
            }
            (Object::HostSlot(_), _) => Ok(self.heap.new_bound(member, receiver)),
            _ if member.takes_receiver() => Ok(self.heap.new_bound(member, receiver)),
            (Object::Builtin(builtin), _) if builtin.kind == BuiltinKind::Attribute(class::OBJECT) => {
                builtin.run(self, &[receiver])
            }
            (Object::Builtin(builtin), _) if builtin.kind != BuiltinKind::Function => {
                self.call_builtin(builtin, &[receiver], &[])
            }
            _ => Ok(member),
        }
    }

    /// What to call for `object.name(…)`, and the receiver to pass first, which can be missing.
    pub(crate) fn method(&mut self, object: Object, name: Name) -> Eval<(Object, Object)> {
        if let Object::Host(host) = object
            && let Some(member @ Object::HostSlot(slot)) = self.lookup(self.image.host_classes[host.kind()], name)
            && self.is_host_method(slot)
        {
            return Ok((member, object));
        }
        Ok(match self.attribute(object, name)? {
            Bound(at) => self.heap.pair(at),
            other => (other, Missing),
        })
    }

    /// Sets an attribute, or with a missing value deletes it.
    pub(crate) fn set_attribute(&mut self, object: Object, name: Name, value: Object) -> Eval<()> {
        if let Object::Host(host) = object {
            return self.set_host_attribute(host, name, value);
        }
        let (hook, count) = if value.is_missing() { (names::DELATTR, 1) } else { (names::SETATTR, 2) };
        match self.lookup(self.class_of(object), hook).filter(|hook| !hook.is_default()) {
            None => self.plain_set_attribute(object, name, value),
            Some(hook) => self.invoke_member(hook, object, &[name.object(), value][..count]).map(drop),
        }
    }

    pub(crate) fn plain_set_attribute(&mut self, object: Object, name: Name, value: Object) -> Eval<()> {
        let class = self.class_of(object);
        let member = self.lookup(class, name);
        if let Some(descriptor @ Instance(_)) = member {
            let (hook, count) = if value.is_missing() { (names::DELETE, 1) } else { (names::SET, 2) };
            if self.invoke_special(descriptor, hook, &[object, value][..count])?.is_some() {
                return Ok(());
            }
        }
        let has_room =
            class != class::OBJECT && self.heap.class(class).slots.as_ref().is_none_or(|slots| slots.contains(&name));
        let had = match (object, name, value) {
            (Instance(at), names::DICT, Dict(_)) if has_room => {
                self.instance_mut(at)?.fields = vec![(names::DICT, value)];
                true
            }
            (Instance(at), names::CLASS, Class(new)) if has_room && self.has_same_layout(class, new) => {
                self.instance_mut(at)?.class = new;
                true
            }
            (Instance(_), names::DICT | names::CLASS, _) => {
                throw!(self, TYPE_ERROR, "{} cannot be set to this", self.heap.name(name))
            }
            (Instance(at), ..) if has_room => self.set_field(at, name, value)?,
            (Function(at), ..) => self.set_function_field(at, name, value)?,
            (Class(at), ..) if at.index() < class::TABLE.len() && self.heap.is_frozen(at) => {
                let (name, class) = (self.heap.name(name), &self.heap.class(at).name);
                throw!(self, TYPE_ERROR, "cannot set '{name}' attribute of immutable type '{class}'")
            }
            (Class(at), names::NAME, Str(text)) => {
                self.class_mut(at)?.name = self.heap.str(text).into();
                true
            }
            (Class(at), ..) => self.set_member(at, name, value)?,
            _ if member.is_some() => {
                throw!(
                    self,
                    ATTRIBUTE_ERROR,
                    "'{}' object attribute '{}' is read-only",
                    self.type_name(object),
                    self.heap.name(name)
                )
            }
            _ => return Err(self.no_attribute(object, name)),
        };
        if value.is_missing() && !had { Err(self.no_attribute(object, name)) } else { Ok(()) }
    }

    fn has_same_layout(&self, a: Ref, b: Ref) -> bool {
        self.heap.class(a).layout == self.heap.class(b).layout && b.index() >= class::TABLE.len()
    }

    #[cold]
    pub(crate) fn no_attribute(&mut self, object: Object, name: Name) -> Raised {
        let (text, class) =
            (self.heap.name(name), if let Class(class) = object { class } else { self.class_of(object) });
        let message = match object {
            Class(_) => format!("type object '{}' has no attribute '{text}'", self.heap.class(class).name),
            Object::Namespace(at) => format!("module '{}' has no attribute '{text}'", self.heap.namespace(at).name),
            _ => format!("'{}' object has no attribute '{text}'", self.type_name(object)),
        };
        let members = self.heap.class(class).order.iter().flat_map(|base| self.heap.class(*base).members.keys());
        let fields = if let Instance(at) = object { &self.heap.instance(at).fields[..] } else { &[] };
        let known = members.chain(fields.iter().map(|field| &field.0)).map(|name| self.heap.name(*name));
        let is_list_method = self.heap.class(class::LIST).members.contains_key(&name);
        let hint = if let Object::Host(host) = object { self.host_hint(host, text) } else { None }
            .or_else(|| self.list_hint(object).filter(|_| is_list_method))
            .or_else(|| {
                suggestion(text.get(..40).unwrap_or(text), known.filter(|name| !name.starts_with("__")).take(100))
            });
        // Looking for a near name is work too.
        self.fuel -= 100;
        self.raise_with_hint(ATTRIBUTE_ERROR, &message, hint)
    }
}
