//! Turns the interpreter's failures into errors that say where, why, and what a vertex program should do instead.
//!
//! A hint follows from the kind of failure and from what the syntax tree has on its line, never from its wording.

mod hints;
mod syntax;

use superstep_base::{Error, TracebackFrame, choices, suggestion};
use superstep_catalogue::{WORDS, names};
use superstep_language::{Access, CallFailure, FailureKind, StatementKind, TracebackEntry};

use self::hints::{ATTRIBUTES, EDGE_PARTS, IS_NONE, NAMES, NO_SHARED_MEMORY};
use crate::load::{ParsedText, VERTEX_FUNCTIONS};

/// For a failure in a text whose syntax tree is not at hand.
pub(crate) fn plain(failure: Box<CallFailure>) -> Error {
    let is_limit = matches!(failure.kind, FailureKind::Steps | FailureKind::Depth | FailureKind::Memory);
    let traceback = failure.traceback.iter().cloned().map(traceback_frame).collect();
    Error::from(failure).with(|fault| (fault.traceback, fault.is_limit) = (traceback, fault.is_limit || is_limit))
}

pub(crate) fn traceback_frame(entry: TracebackEntry) -> TracebackFrame {
    let TracebackEntry { function, line, source, locals, skipped, .. } = entry;
    TracebackFrame { function, line, source, locals, skipped }
}

/// For a failure to parse `text`.
pub(crate) fn unparsed(failure: Box<CallFailure>, text: &str) -> Error {
    let place = failure.line.zip(failure.columns).filter(|_| failure.kind == FailureKind::Syntax);
    let hint = place.and_then(|(line, (column, _))| syntax::hint(text, line, column));
    plain(failure).hint(hint.map(str::to_owned))
}

/// `value` is the running vertex's, in brief.
pub(crate) fn failure(failure: Box<CallFailure>, text: &ParsedText, value: Option<String>) -> Error {
    let hint = hint(&failure, text, value.as_deref());
    plain(failure).hint(hint).with(|fault| {
        if let Some((outermost, value)) = fault.traceback.first_mut().zip(value).filter(|_| text.may_use("value")) {
            let vertex = text.facts.function(&outermost.function).and_then(|function| function.parameters.first());
            let has_vertex = VERTEX_FUNCTIONS.contains(&&*outermost.function);
            outermost
                .locals
                .splice(..0, vertex.filter(|_| has_vertex).map(|vertex| (format!("{vertex}.value"), value)));
        }
    })
}

/// For an attribute that one of our objects lacks, or that cannot be set.
pub(crate) fn attribute_hint(owner: &str, attribute: &str) -> Option<String> {
    let known = ATTRIBUTES.iter().find(|(kind, names, _)| *kind == owner && names.contains(&attribute));
    let own: Vec<&str> = names(owner).collect();
    match known {
        Some((.., hint)) => Some(hint.to_string()),
        None if own.contains(&attribute) => {
            Some("Only `vertex.value`, and in compute `edge.value`, can be set.".into())
        }
        None => choices(attribute, &own),
    }
}

fn hint(failure: &CallFailure, text: &ParsedText, value: Option<&str>) -> Option<String> {
    let (facts, line, (start, end)) = (&text.facts, failure.line?, failure.columns?);
    let is_at_fault = |at: usize, columns: (usize, usize)| at == line && start <= columns.0 && columns.1 <= end;
    let used = || facts.names.iter().filter(|name| is_at_fault(name.line, name.columns));
    let attributes = || facts.attributes.iter().filter(|attribute| is_at_fault(attribute.line, attribute.columns));
    let has_name = |wanted: &str| used().any(|name| name.name == wanted);
    let has_attribute = |wanted: &str| attributes().any(|attribute| attribute.name == wanted);
    let inbox = facts.function("compute").and_then(|compute| compute.parameters.get(1));
    let has_inbox = || inbox.is_some_and(|inbox| has_name(inbox));
    let is_global = |wanted: &str| {
        let mut written = facts.names.iter().filter(|name| name.name == wanted && name.access == Access::Written);
        written.any(|name| facts.statements[name.statement].function.is_none())
    };
    let locals = failure.traceback.last().map_or(&[][..], |frame| &frame.locals);
    let line_has_name = |wanted: &str| facts.names.iter().any(|name| name.line == line && name.name == wanted);
    let line_has_attribute = |wanted: &str| facts.attributes.iter().any(|it| it.line == line && it.name == wanted);
    let meets_none = || {
        value == Some("None")
            && facts.attributes.iter().any(|it| it.line == line && it.name == "value" && it.receiver.is_some())
            || locals.iter().any(|(name, held)| held == "None" && line_has_name(name))
    };
    let is_loop = || facts.statement_on(line).is_some_and(|statement| statement.kind == StatementKind::Loop);
    let is_not_method = |name: &str| WORDS.iter().any(|word| word.owner == "vertex" && word.usage == name);
    let called_attribute = || attributes().find(|it| it.access == Access::Called && is_not_method(&it.name));
    let calls_a_local =
        || used().any(|it| it.access == Access::Called && locals.iter().any(|(name, _)| *name == it.name));
    let new_vertex_attribute = || {
        let vertex = facts.function("compute")?.parameters.first();
        let set = attributes().find(|it| it.access == Access::Written && it.receiver.as_ref() == vertex)?;
        let is_known = ATTRIBUTES.iter().any(|(_, names, _)| names.contains(&&*set.name));
        (!is_known && suggestion(&set.name, names("vertex")).is_none()).then_some(&set.name)
    };
    let class = match &failure.kind {
        FailureKind::UnknownName => return unknown_name(&used().next()?.name),
        FailureKind::NotAValue if failure.hint.is_none() => {
            return Some("Values and messages are data. Use its parts, such as `vertex.id` or `edge.target`.".into());
        }
        FailureKind::Frozen => return Some(NO_SHARED_MEMORY.into()),
        FailureKind::Exception(class)
            if class == "AttributeError"
                && let Some(name) = new_vertex_attribute() =>
        {
            return Some(format!("Keep more in a dict: `vertex.value = {{\"{name}\": …}}`."));
        }
        FailureKind::Exception(class) if failure.hint.is_none() => class,
        _ => return None,
    };
    let hint = match class.as_str() {
        "ValueError" if has_inbox() && (has_name("min") || has_name("max")) => {
            "An inbox can be empty, and in superstep 0 it always is. Write `min(messages, default=inf)`."
        }
        "IndexError" if has_inbox() || has_attribute("edges") || has_attribute("neighbors") => {
            "`messages` and `vertex.edges` can be empty: test `if messages:` first."
        }
        "ZeroDivisionError" if ["edges", "neighbors", "out_degree"].into_iter().any(has_attribute) => {
            "Mind the vertices that have no out-edges."
        }
        "ZeroDivisionError" if has_attribute("in_edges") || has_attribute("in_degree") => {
            "Mind the vertices that have no in-edges."
        }
        "KeyError" if has_attribute("data") => {
            "An empty cell has no key, and letter case counts. Write `.data.get(name)`, or print `.data` to see its keys."
        }
        "KeyError" if has_name("PARAMS") || has_attribute("params") => {
            "Check the parameter's spelling, or declare it at the top: `PARAMS = {\"k\": 2}`."
        }
        "UnboundLocalError" if used().any(|name| is_global(&name.name)) => NO_SHARED_MEMORY,
        "UnboundLocalError" => {
            "Variables do not last from one superstep to the next. Keep what must last in `vertex.value`."
        }
        "TypeError" | "AttributeError" if meets_none() => IS_NONE,
        "TypeError" if is_loop() && line_has_attribute("edges") => EDGE_PARTS,
        "TypeError" if is_loop() && line_has_attribute("in_edges") => {
            "An in-edge is no pair or id: use `edge.source` and `edge.weight`."
        }
        "TypeError" | "ValueError" if is_loop() && inbox.is_some_and(|inbox| line_has_name(inbox)) => {
            "A message is only what was sent. To unpack it into several names, send a tuple of as many items."
        }
        "TypeError" if let Some(called) = called_attribute() => {
            return Some(format!("Write `vertex.{}` without the brackets.", called.name));
        }
        "TypeError" if calls_a_local() => "If a variable of this name hides the function, rename the variable.",
        "TypeError" if has_name("range") => "`/` always gives a float, and so does a weight. Write `//`, or `int(x)`.",
        "TypeError" if has_inbox() => {
            "A list such as `messages` holds many values. Loop over it, or take its `min`, `max` or `sum`."
        }
        "AttributeError" => match &*attributes().next_back()?.name {
            "sender" | "source" => "A message is only what was sent. To know the sender, send `(vertex.id, x)`.",
            name if names("vertex").any(|word| word == name) => {
                "Only the running vertex, the first parameter of compute, has this. Messages and ids are plain \
                 values: what a vertex knows of another must be sent."
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(hint.to_owned())
}

fn unknown_name(name: &str) -> Option<String> {
    let foreign = NAMES.iter().find(|(names, _)| names.contains(&name)).map(|(_, hint)| hint.to_string());
    let of_vertex = name != "random" && names("vertex").any(|word| word == name);
    foreign.or(of_vertex.then(|| format!("Did you mean `vertex.{name}`?")))
}
