//! Calling a class.

use super::{FrameExit, prepended};
use crate::internal::*;

impl Machine {
    pub(super) fn construct(
        &mut self,
        class: Ref,
        arguments: &[Object],
        keywords: &[Name],
        exit: FrameExit,
    ) -> Eval<Option<Object>> {
        if let Some(constructor) = self.heap.class(class).constructor {
            return self.call_builtin(constructor, arguments, keywords).map(Some);
        }
        let made = match self.lookup(class, names::NEW) {
            Some(Object::Builtin(_)) | None => self.allocate(class, arguments, keywords)?,
            Some(member) => {
                let new = self.bind_member(member, Missing, class)?;
                let made = self.invoke_with(new, &prepended(Class(class), arguments), keywords)?;
                if !self.heap.is_subclass(self.class_of(made), class) {
                    return Ok(Some(made));
                }
                made
            }
        };
        let class = self.class_of(made);
        let result = match self.lookup(class, names::INIT).unwrap_or(Object::None) {
            Function(init) => self.start_function(init, made, arguments, keywords, exit)?,
            member => {
                let init = self.bind_member(member, made, class)?;
                Some(self.invoke_with(init, arguments, keywords)?)
            }
        };
        let Some(result) = result else {
            self.frame().owner = made;
            return Ok(None);
        };
        self.check_initialized(result).map(|()| Some(made))
    }

    /// What `object.__new__` does.
    pub(crate) fn allocate(&mut self, class: Ref, arguments: &[Object], keywords: &[Name]) -> Eval {
        let layout = self.heap.class(class).layout;
        let inner = match (layout, self.heap.class(layout).constructor) {
            (class::BASE_EXCEPTION, _) => {
                return Ok(self.new_exception(class, &arguments[..arguments.len() - keywords.len()]));
            }
            (class::LIST | class::DICT | class::SET | class::DEQUE, Some(constructor)) => {
                self.call_builtin(constructor, &[], &[])?
            }
            // Keywords are for the subclass's own `__init__`.
            (class::TUPLE | class::FLOAT | class::FROZENSET, Some(constructor)) if class != layout => {
                self.call_builtin(constructor, &arguments[..arguments.len() - keywords.len()], &[])?
            }
            (_, Some(constructor)) => self.call_builtin(constructor, arguments, keywords)?,
            _ if class::has_instances(layout) => Missing,
            _ => throw!(self, TYPE_ERROR, "cannot create '{}' instances", self.heap.class(class).name),
        };
        if class == layout && !inner.is_missing() {
            return Ok(inner);
        }
        self.new_instance(class, inner)
    }

    /// Whether an instance of this class wraps such a value, which can be missing.
    pub(crate) fn fits_layout(&self, class: Ref, inner: Object) -> bool {
        let layout = self.heap.class(class).layout;
        if inner.is_missing() {
            class::has_instances(layout)
        } else {
            class != layout && self.class_of(inner) == layout
        }
    }

    pub(crate) fn new_instance(&mut self, class: Ref, inner: Object) -> Eval {
        let made = self.heap.new_instance(class, inner, Vec::new());
        // The quick ways to an attribute pass over an instance that has a dict.
        if !self.lookup(class, names::GETATTRIBUTE).is_some_and(Object::is_default) {
            self.instance_dict(made.at())?;
        }
        Ok(made)
    }

    pub(super) fn check_initialized(&mut self, returned: Object) -> Eval<()> {
        if returned != Object::None {
            throw!(self, TYPE_ERROR, "__init__() should return None, not '{}'", self.type_name(returned));
        }
        Ok(())
    }
}
