//! The built-in functions, and the methods of the built-in types.
//!
//! In the tables here, `m` is the machine and `a` the arguments, which for a method start with its receiver.

mod classes;
mod deques;
mod dicts;
mod floats;
mod functions;
mod generators;
mod integers;
mod intrinsics;
mod iterators;
mod lists;
mod objects;
mod patterns;
mod ranges;
mod reductions;
mod sets;
mod shortcuts;
mod sorting;
mod special;
mod support;
mod text;

use std::sync::Arc;

use crate::internal::*;
use crate::machine::BuiltinKind;

/// A function that has the name of a built-in class is its constructor.
static TABLES: &[&[Builtin]] = &[
    classes::FUNCTIONS,
    deques::FUNCTIONS,
    dicts::FUNCTIONS,
    floats::FUNCTIONS,
    functions::FUNCTIONS,
    generators::FUNCTIONS,
    integers::FUNCTIONS,
    intrinsics::FUNCTIONS,
    iterators::FUNCTIONS,
    lists::FUNCTIONS,
    objects::ATTRIBUTES,
    patterns::FUNCTIONS,
    ranges::FUNCTIONS,
    reductions::FUNCTIONS,
    sets::FUNCTIONS,
    sorting::FUNCTIONS,
    support::FUNCTIONS,
    text::cases::FUNCTIONS,
    text::editing::FUNCTIONS,
    text::searching::FUNCTIONS,
    text::splitting::FUNCTIONS,
];

impl Machine {
    /// Fills an empty heap. The classes and the names come first, in the places that their constants say.
    pub(crate) fn install_builtins(&mut self) -> Eval<()> {
        for &(class, name, base) in class::TABLE {
            let ancestors = if class == base { Vec::new() } else { self.heap.class(base).order.clone() };
            self.new_class(name, ancestors.first().copied().into_iter().collect(), ancestors)?;
            self.class_mut(class)?.layout = Ref(class.0.min(class::BASE_EXCEPTION.0));
            if class::is_named(class) {
                self.add_builtin(name, Class(class));
            }
        }
        names::fixed().for_each(|name| _ = self.heap.intern(&name));
        for builtin in TABLES.iter().copied().flatten() {
            let name = builtin.shape.name();
            match (builtin.kind, class::TABLE.iter().find(|class| class.1 == name)) {
                (BuiltinKind::Method(class) | BuiltinKind::Attribute(class), _) => {
                    self.add_member(class, builtin)?;
                    if class == class::FROZENSET {
                        self.add_member(class::SET, builtin)?;
                    }
                }
                (_, Some((class, ..))) => self.class_mut(*class)?.constructor = Some(builtin),
                (_, None) => self.add_builtin(name, Object::Builtin(builtin)),
            }
        }
        objects::METHODS.iter().try_for_each(|method| self.add_member(class::OBJECT, method))?;
        special::install(self)?;
        self.add_builtin("inf", f64::INFINITY.into());
        self.add_builtin("Ellipsis", Object::Ellipsis);
        self.add_builtin("NotImplemented", NotImplemented);
        self.add_builtin("_deque", Class(class::DEQUE));
        Ok(())
    }

    fn add_builtin(&mut self, name: &str, object: Object) {
        Arc::make_mut(&mut self.image).builtins.insert(name.to_owned(), object);
    }

    fn add_member(&mut self, class: Ref, builtin: &'static Builtin) -> Eval<()> {
        let name = self.heap.intern(builtin.shape.name());
        self.set_member(class, name, Object::Builtin(builtin)).map(drop)
    }
}

/// The result of a method that only acts.
fn none<T>(_: T) -> Object {
    Object::None
}
