//! The one sentence that says what just happened, and why the run goes on or ends.

mod edgewise;
mod processors;

use superstep_wire::{End, Recovery, RecoveryMode, Step, StepFacts, VertexSample, abridged, counted, grouped, listed};

use crate::state::Beat;

pub use self::edgewise::{gas, graphx};
pub use self::processors::processors;

/// The middle part is stressed.
pub type Sentence = [String; 3];

pub fn sentence(before: impl Into<String>, stressed: impl Into<String>, after: impl Into<String>) -> Sentence {
    [before.into(), stressed.into(), after.into()]
}

/// `A and B`, or `12 vertices`.
pub fn who(few: &VertexSample) -> String {
    if few.count > few.names.len() {
        return counted(few.count, "vertex");
    }
    let names = listed(few.names.iter().map(|name| abridged(name, 16)));
    // A bare number would read as a count.
    match few.names.iter().any(|name| name.starts_with(|c: char| c.is_ascii_digit() || c == '-')) {
        true => format!("{} {names}", if few.count == 1 { "vertex" } else { "vertices" }),
        false => names,
    }
}

pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// As [`who`], to open a sentence. A name keeps its case.
fn subject(few: &VertexSample) -> String {
    let text = who(few);
    text.strip_prefix("vert").filter(|_| text.contains(' ')).map_or(text.clone(), |rest| format!("Vert{rest}"))
}

fn verb(count: impl TryInto<u64>, one: &'static str, more: &'static str) -> &'static str {
    if count.try_into().is_ok_and(|count| count == 1) { one } else { more }
}

pub fn replay(call: &superstep_wire::CapturedCall) -> Sentence {
    let (vertex, inbox) = (abridged(&call.vertex, 16), counted(call.inbox.len(), "message"));
    let what =
        format!("This replays the call of {vertex} in superstep {} of a larger run, with {inbox}.", call.superstep);
    sentence(format!("{what} Press "), "Next", " to make it.")
}

/// `end` is given if there is no superstep at all.
pub fn start(facts: &StepFacts, is_async: bool, end: Option<&End>) -> Sentence {
    match end {
        Some(End::Failed(..)) => sentence("", "Superstep 0 fails", ": the message under the program says why."),
        Some(End::HaltedByMaster(_)) => sentence("", "The master ends the run", " before any vertex has run."),
        Some(_) => sentence("", "There is nothing to run", "."),
        None if is_async => sentence("Every vertex starts in the queue. Press ", "Next", " to update the first."),
        None if facts.vertices == 1 => sentence("The one vertex starts active. Press ", "Next", " to run superstep 0."),
        None => sentence(
            format!("All {} start active. Press ", counted(facts.vertices, "vertex")),
            "Next",
            " to run superstep 0.",
        ),
    }
}

/// `end` is given in the last superstep.
pub fn beat(beat: Beat, facts: &StepFacts, step: &Step, end: Option<&End>) -> Sentence {
    match (beat, end) {
        (Beat::Compute, _) => compute(facts),
        (Beat::Send, _) => send(facts, step, end),
        (Beat::Barrier, None) => barrier(facts),
        (Beat::Barrier, Some(End::Halted)) if facts.vertices + facts.appeared.count == facts.vanished.count => {
            sentence(
                "No vertex is left, so ",
                "the run ends",
                format!(" after {}.", counted(step.superstep + 1, "superstep")),
            )
        }
        (Beat::Barrier, Some(end)) => ending(end, step.superstep + 1, "superstep"),
    }
}

fn compute(facts: &StepFacts) -> Sentence {
    let StepFacts { vertices, ran, changed, .. } = facts;
    let (stressed, slept) = match vertices - ran.count {
        0 if ran.count > 1 => (format!("All {} ran", counted(ran.count, "vertex")), String::new()),
        0 => (format!("{} ran", subject(ran)), String::new()),
        slept => (format!("{} ran", subject(ran)), format!(" while {} slept", counted(slept, "other"))),
    };
    let changes = if *changed == 0 { "no value".into() } else { counted(*changed, "value") };
    let votes = match facts.voted {
        0 if ran.count == 1 => "it did not vote".into(),
        0 => "none voted".into(),
        all if all == ran.count => verb(all, "it voted", "each voted").into(),
        some => format!("{} voted", grouped(some)),
    };
    sentence("", stressed, format!("{slept}: {changes} changed, and {votes} to halt."))
}

pub fn failure(recovery: &Recovery, mode: RecoveryMode) -> Sentence {
    let who = if mode == RecoveryMode::Full { "every worker goes" } else { "it alone goes" };
    let (checkpoint, calls) = (recovery.checkpoint, counted(recovery.recomputed(), "call"));
    let then = format!(
        " before the barrier, so {who} back to the checkpoint at superstep {checkpoint}, to make {calls} again."
    );
    sentence("", format!("Worker {} dies", recovery.worker), then)
}

fn send(facts: &StepFacts, step: &Step, end: Option<&End>) -> Sentence {
    let awake = facts.ran.count - facts.voted;
    let mail = counted(facts.sent, "message");
    let in_flight = format!(" {} in flight", verb(facts.sent, "is", "are"));
    let goes_on = if end.is_none() { ", so the run goes on." } else { "." };
    match (awake, facts.sent) {
        (0, 0) if end == Some(&End::Halted) => {
            sentence("Every vertex has voted to halt, and ", "no message", " is in flight.")
        }
        (0, 0) => sentence("", "No message", " is in flight."),
        (0, _) => sentence("Every vertex has voted to halt, but ", mail, format!("{in_flight}{goes_on}")),
        (_, 0) => {
            let who = format!("{} {} not voted to halt", counted(awake, "vertex"), verb(awake, "has", "have"));
            sentence("No message is in flight, but ", who, goes_on)
        }
        _ if step.remote() == 0 => sentence("", mail, format!("{in_flight}, and none leaves its worker.")),
        _ if facts.in_words => {
            let crossing = format!("{} {}", counted(step.remote(), "word"), verb(step.remote(), "crosses", "cross"));
            sentence("", mail, format!("{in_flight}, and {crossing} workers."))
        }
        _ if step.remote() < facts.leaving => {
            let (leaving, remote) = (grouped(facts.leaving), grouped(step.remote()));
            sentence(
                "",
                mail,
                format!("{in_flight}; the combiner cuts those that cross workers from {leaving} to {remote}."),
            )
        }
        _ => sentence(
            "",
            mail,
            format!("{in_flight}, and {} {} workers.", grouped(step.remote()), verb(step.remote(), "crosses", "cross")),
        ),
    }
}

fn barrier(facts: &StepFacts) -> Sentence {
    let StepFacts { appeared, vanished, woken, active, sent, delivered, waiting, .. } = facts;
    let mut events = Vec::new();
    for (few, one, more) in [(vanished, "vanishes", "vanish"), (appeared, "appears", "appear")] {
        events.extend((few.count > 0).then(|| format!("{} {}", who(few), verb(few.count, one, more))));
    }
    if delivered < sent {
        events.push(format!(
            "{} {} dropped",
            counted(sent - delivered, "message"),
            verb(sent - delivered, "is", "are")
        ));
    }
    events.push(match delivered {
        0 => "no mail lands".into(),
        _ if waiting < delivered => {
            format!("the combiner merges {} into {}", counted(*delivered, "message"), grouped(*waiting))
        }
        _ => format!("{} {}", counted(*delivered, "message"), verb(*delivered, "lands", "land")),
    });
    let events = format!("At the barrier, {}", listed(events));
    match (woken.count, active.count) {
        (0, 0) => sentence(events, "", "."),
        (0, count) => sentence(
            format!("{events}; "),
            format!("{} {} active", who(active), verb(count, "is", "are")),
            ", so the run goes on.",
        ),
        (count, _) => sentence(
            format!("{events}; "),
            format!("{} {}", who(woken), verb(count, "wakes", "wake")),
            ", so the run goes on.",
        ),
    }
}

fn ending(end: &End, supersteps: u32, unit: &str) -> Sentence {
    let after = format!(" after {}.", counted(supersteps, unit));
    match end {
        End::Halted => sentence("Every vertex has halted and no mail waits, so ", "the run ends", after),
        End::HaltedByMaster(_) => sentence("", "The master ends the run", after),
        End::Limit => sentence("The run has not halted, and is ", "stopped at the limit", after),
        End::Failed(..) => {
            sentence("", format!("{} {supersteps} fails", capital(unit)), ": the message under the program says why.")
        }
    }
}
