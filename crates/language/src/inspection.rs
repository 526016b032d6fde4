//! What another compiler of a module's functions needs to know of it.

use ruff_text_size::TextRange;

use crate::Module;
use crate::internal::*;

impl Module {
    /// What a name means in a function that does not bind it.
    pub fn resolve(&self, name: &str) -> Option<Object> {
        self.global(name).or_else(|| self.machine.image.builtins.get(name).copied())
    }

    /// The globals that have a value, by name.
    pub fn globals(&self) -> Vec<(&str, Object)> {
        let mut all: Vec<_> = self.globals.keys().filter_map(|name| Some((&**name, self.global(name)?))).collect();
        all.sort_unstable_by_key(|(name, _)| *name);
        all
    }

    /// A member of `builtins`, or of a module that has been imported.
    pub fn library_member(&self, module: &str, name: &str) -> Option<Object> {
        let VirtualMachine { image, heap, .. } = &*self.machine;
        if module == "builtins" {
            return image.builtins.get(name).copied();
        }
        let members = &heap.namespace(*image.modules.get(module)?).members;
        members.iter().find(|(known, _)| heap.name(**known) == name).map(|(_, member)| *member)
    }

    /// Where in this module's text a function is written, and its default arguments. `None` for a closure.
    pub fn definition(&self, function: Object) -> Option<(TextRange, &[Object])> {
        let Function(at) = function else { return None };
        let code =
            Some(self.machine.code_of(at)).filter(|code| code.source.library.is_none() && code.closure.is_empty())?;
        Some((code.definition?, &self.machine.heap.function(at).captured))
    }
}

impl VirtualMachine {
    /// An attribute of a module or a class. It can be used after a reset only if it [is frozen](Self::is_frozen).
    pub fn static_attribute(&mut self, owner: Object, name: &str) -> Option<Object> {
        let name = self.heap.intern(name);
        let is_static = matches!(owner, Class(_) | Object::Namespace(_));
        is_static.then(|| self.for_embedder(|this| this.attribute(owner, name)).ok())?
    }

    /// Applies an operator to two numbers. `None` for an error.
    pub fn number_operation(&mut self, operator: Operator, a: Object, b: Object) -> Option<Object> {
        self.for_embedder(|this| this.binary(operator, false, a, b)).ok()
    }
}
