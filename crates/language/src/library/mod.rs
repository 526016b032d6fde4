//! The modules that a program can import. Most are Python, and are compiled when a program first imports them.

mod bisect;
mod heapq;
mod math;
mod operator;

use crate::internal::*;

#[derive(Clone, Copy)]
pub struct LibraryModule {
    pub name: &'static str,
    pub text: &'static str,
    /// The text can use these, and the module has them too.
    pub natives: &'static [&'static [Builtin]],
}

/// The part of the built-in names that is written in Python.
pub const PRELUDE: &str = include_str!("python/_builtins.py");

macro_rules! module {
    ($name:literal $(, $natives:expr)*) => {
        LibraryModule { name: $name, text: include_str!(concat!("python/", $name, ".py")), natives: &[$($natives),*] }
    };
}

static RANDOM: &[Builtin] = &[Builtin::function("random()", |m, _| m.draw_random().map(Object::from))];

/// The first needs no import.
pub static MODULES: [LibraryModule; 15] = [
    module!("math", math::FUNCTIONS),
    module!("collections"),
    module!("heapq", heapq::FUNCTIONS),
    module!("itertools"),
    module!("functools"),
    module!("operator", operator::FUNCTIONS),
    LibraryModule {
        name: "bisect",
        text: "bisect, insort = bisect_right, insort_right",
        natives: &[bisect::FUNCTIONS],
    },
    module!("statistics"),
    module!("copy"),
    module!("dataclasses"),
    module!("enum"),
    module!("typing"),
    module!("__future__"),
    module!("sys"),
    module!("random", RANDOM),
];

/// The statement that a program has probably forgotten, if it uses this name without defining it.
pub fn import_for(name: &str) -> Option<String> {
    let defines = |module: &&LibraryModule| {
        let mut natives = module.natives.iter().copied().flatten();
        let starts = [format!("def {name}("), format!("class {name}("), format!("class {name}:"), format!("{name} = ")];
        natives.any(|native| native.shape.name() == name)
            || module.text.lines().any(|line| starts.iter().any(|start| line.starts_with(start)))
    };
    if MODULES.iter().any(|module| module.name == name) {
        return Some(format!("import {name}"));
    }
    let module = MODULES.iter().find(defines).filter(|_| name.len() > 2 && !name.starts_with('_'))?;
    Some(format!("from {} import {name}", module.name))
}
