//! Explains text that parses, but names what is not there or does what cannot be done.

use superstep_base::{Error, abridged, choices, suggestion};
use superstep_catalogue::{WORDS, names};

use super::Text;
use super::hints::{ATTRIBUTES, IS_NONE, NAMES, NO_SHARED_MEMORY, PHRASES};
use crate::script::globals::GLOBALS;
use crate::script::math;

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn taught(message: impl Into<String>, hint: &str) -> Error {
    Error::fail(message).hint(hint.to_owned())
}

impl Text {
    /// `source` is the part of the program that Starlark's `message` is about.
    pub(super) fn meaning(&self, message: &str, source: &str) -> Error {
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        match quoted[..] {
            _ if message.starts_with("Immutable") || message.contains("frozen") => self.unchangeable(source),
            [name] if message.contains("referenced before assignment") => self.unassigned(name),
            [name, ref near @ ..] if message.starts_with("Variable") && message.contains("not found") => {
                Error::fail(format!("`{name}` is not defined")).hint(self.in_place_of(name, near))
            }
            [owner, name, ref near @ ..] if message.contains("has no attribute") => no_attribute(owner, name, near),
            ["call()", kind] => not_callable(source, kind),
            ["len()", kind] if !source.starts_with("len(") && kind != "edge" => taught(
                format!("a value of type {kind} cannot be unpacked into several names"),
                "A message is only what was sent: send a tuple. To loop over a dict's pairs, write `table.items()`.",
            ),
            _ if message.contains("empty iterable") => taught(
                "an empty list has no min or max",
                "An inbox can be empty, and in superstep 0 it always is. Write `min(messages + [vertex.value])`.",
            ),
            [key] if message.starts_with("Key") && source.to_lowercase().contains("params[") => taught(
                format!("there is no parameter called {key}"),
                &format!("Check its spelling, or declare it at the top: `PARAMS = {{{key}: 1}}`."),
            ),
            _ => {
                let known = PHRASES.iter().find(|(words, _)| words.iter().all(|word| message.contains(word)));
                let plain = message.split(", did you mean").next().unwrap_or(message);
                Error::fail(plain.replace(&format!("call to {}.", self.file), "call to "))
                    .hint(usage(message).or(known.map(|(_, hint)| hint.to_string())))
            }
        }
    }

    fn is_global(&self, name: &str) -> bool {
        self.code.lines().any(|line| line.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with('=')))
    }

    fn unchangeable(&self, source: &str) -> Error {
        let root = source.split(|c| !is_name_part(c)).next().unwrap_or_default();
        // Tuples and text have no methods that change them, so a call can only have met something frozen.
        if self.is_global(root) || source.contains(".params") || !source.contains('[') {
            return taught("this changes a global", NO_SHARED_MEMORY);
        }
        taught(
            "this cannot be changed: it is None, a tuple, text, or part of a global",
            "Only a list or a dict has items that can be set. Have `init` return one, or copy with `list(x)` or \
             `dict(x)`. Globals are frozen, for vertices share no memory.",
        )
    }

    fn unassigned(&self, name: &str) -> Error {
        if self.is_global(name) {
            return taught(format!("this changes the global `{name}`"), NO_SHARED_MEMORY);
        }
        let hint = match is_built_in(name) {
            true => "A variable of this name hides the function. Rename the variable.",
            false => "Variables do not last from one superstep to the next. Keep what must last in `vertex.value`.",
        };
        taught(format!("`{name}` has not been given a value in this call"), hint)
    }

    /// What an undefined `name` may have meant. `near` is Starlark's own guess.
    fn in_place_of(&self, name: &str, near: &[&str]) -> Option<String> {
        let foreign = NAMES.iter().find(|(names, _)| names.contains(&name)).map(|(_, hint)| hint.to_string());
        let of = |owner: &str, has: bool| has.then(|| format!("Did you mean `{owner}.{name}`?"));
        let assigned = self.code.lines().filter_map(|line| Some(line.split_once(" = ")?.0.trim()));
        let known = assigned.filter(|other| *other != name && other.chars().all(is_name_part));
        let known = known.chain(near.iter().copied()).map(str::to_owned);
        foreign
            .or(of("vertex", names("vertex").any(|word| word == name)))
            .or(of("math", name.len() > 1 && math::names().iter().any(|word| word == name)))
            .or_else(|| suggestion(name, known.chain(GLOBALS.names().map(|name| name.as_str().to_owned()))))
    }
}

fn is_built_in(name: &str) -> bool {
    GLOBALS.names().any(|known| known.as_str() == name)
}

fn no_attribute(owner: &str, name: &str, near: &[&str]) -> Error {
    if owner == "namespace" {
        return Error::fail(format!("math has no `{name}`")).hint(choices(name, &math::names()));
    }
    let known = ATTRIBUTES.iter().find(|(kind, names, _)| {
        (kind.is_empty() || *kind == owner) && (names.contains(&name) || names.is_empty() && near.is_empty())
    });
    let own: Vec<&str> = names(owner).collect();
    let of_vertex = (own.is_empty() && names("vertex").any(|word| word == name)).then(|| {
        format!(
            "Only the running vertex, the first parameter of compute, has `{name}`. Messages and ids are plain \
             values: what a vertex knows of another must be sent."
        )
    });
    let hint =
        known.map(|(.., hint)| hint.to_string()).or(choices(name, &own)).or(suggestion(name, near)).or(of_vertex);
    let subject = if owner == "NoneType" { "None".to_owned() } else { format!("this {}", owner.replace("gas_", "")) };
    Error::fail(format!("{subject} has no `{name}`")).hint(hint)
}

fn not_callable(source: &str, kind: &str) -> Error {
    let callee = abridged(source.split('(').next().unwrap_or(source), 40);
    let hint = match kind {
        _ if is_built_in(&callee) => "A variable of this name hides the function. Rename the variable.".to_owned(),
        "NoneType" if !callee.ends_with(".value") => IS_NONE.to_owned(),
        _ => format!("Write `{callee}` without the brackets."),
    };
    Error::fail(format!("`{callee}` is not a function, but a value of type {kind}")).hint(hint)
}

/// The right way to call the function that `message` says was given the wrong arguments.
fn usage(message: &str) -> Option<String> {
    let name = message.split_once("for call to ")?.1.split(|c| !is_name_part(c)).find(|word| !word.is_empty())?;
    let word = WORDS.iter().find(|word| word.name() == name && word.owner != "file")?;
    Some(format!("It is called as `{}`. {}", word.usage, word.help))
}
