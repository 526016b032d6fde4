//! What to tell the author of a processor program that fails.

use superstep_base::{Error, choices};
use superstep_catalogue::names;
use superstep_language::{Access, CallFailure, FailureKind};

use super::SharedText;
use crate::explain;

const NO_SHARED_MEMORY: &str = "Processors share no memory, so globals cannot change once the program has loaded. \
    Keep state in the locals of `main`, and pass it on with `put`, `get` or `send`.";

/// Names from BSPlib and MPI, and what stands for them here.
const FOREIGN: &[(&[&str], &str)] = &[
    (&["rank", "id", "s"], "Write `bsp.pid`."),
    (&["size", "p", "cores"], "Write `bsp.nprocs`."),
    (&["barrier"], "Write `bsp.sync()`."),
    (&["push_reg", "pop_reg"], "Write `bsp.register(name, items)`. Registering a name again replaces its list."),
    (&["move", "recv", "receive", "qsize", "messages"], "`bsp.sync()` returns the messages that have arrived."),
    (&["begin", "end", "init"], "The processors begin and end with `main`."),
    (&["abort"], "Write `fail(\"why\")`."),
];

/// For an attribute that `bsp` or an edge lacks, or that cannot be set.
pub(super) fn of_attribute(owner: &str, attribute: &str) -> Option<String> {
    let own: Vec<&str> = if owner == "bsp" { names(owner).collect() } else { vec!["target", "value", "weight"] };
    let foreign = FOREIGN.iter().find(|(names, _)| owner == "bsp" && names.contains(&attribute));
    let unknown = || choices(attribute, &own).filter(|_| !own.contains(&attribute));
    foreign.map(|(_, hint)| hint.to_string()).or_else(unknown)
}

pub(super) fn explained(failure: Box<CallFailure>, text: &SharedText) -> Error {
    let (facts, line) = (text.script.facts(), failure.line.unwrap_or(0));
    let has_name = |wanted: &str| facts.names.iter().any(|it| it.line == line && it.name == wanted);
    let attributes = || facts.attributes.iter().filter(|it| it.line == line);
    let has_attribute = |wanted: &str| attributes().any(|it| it.name == wanted);
    let calls_attribute =
        || attributes().any(|it| it.access == Access::Called && ["pid", "nprocs"].contains(&&*it.name));
    let lacks_graph = text.graph.is_none() && facts.attributes.iter().any(|it| it.name == "graph");
    let hint = match &failure.kind {
        FailureKind::Frozen => Some(NO_SHARED_MEMORY),
        FailureKind::Steps => Some("Check that the loop ends. The steps count afresh after each `sync()`."),
        FailureKind::NotAValue => Some("Only data can be put, sent or returned. Use its parts, such as `edge.target`."),
        FailureKind::Exception(class) if failure.hint.is_none() => match class.as_str() {
            "TypeError" if calls_attribute() => Some("Write `bsp.pid` and `bsp.nprocs` without brackets."),
            "TypeError" | "AttributeError" if lacks_graph => Some("`bsp.graph` is None, for this run has no graph."),
            "TypeError" if has_name("range") => Some("`/` always gives a float. Write `//`, or `int(x)`."),
            "KeyError" if has_name("PARAMS") || has_attribute("params") => {
                Some("Check the parameter's spelling, or declare it at the top: `PARAMS = {\"n\": 64}`.")
            }
            _ => None,
        },
        _ => None,
    };
    explain::plain(failure).hint(hint.map(str::to_owned))
}
