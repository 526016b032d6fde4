//! The sentences for Gather-Apply-Scatter and GraphX-style programs.

use superstep_wire::{End, StepFacts, counted, grouped};

use super::{Sentence, ending, sentence, subject, verb, who};
use crate::state::Beat;

fn changes(facts: &StepFacts) -> String {
    format!("{} changed", if facts.changed == 0 { "no value".into() } else { counted(facts.changed, "value") })
}

/// `steps` is the number of supersteps so far, or of updates if it `is_async`. `end` is given in the last.
pub fn gas(beat: Beat, facts: &StepFacts, is_async: bool, steps: u32, end: Option<&End>) -> Sentence {
    let is_all = facts.ran.count == facts.vertices && facts.ran.count > facts.ran.names.len();
    let (ran, one) = (format!("{}{}", if is_all { "All " } else { "" }, subject(&facts.ran)), facts.ran.count);
    match (beat, end) {
        (Beat::Compute, _) => {
            let from = if is_async {
                "the newest values, while its neighbours are locked"
            } else {
                "the values at the last barrier"
            };
            sentence(
                "",
                format!("{ran} {}", verb(one, "gathers", "gather")),
                format!(" over {}, from {from}.", counted(facts.edges_called, "edge")),
            )
        }
        (Beat::Send, _) => {
            sentence(format!("{ran} {} the merged total: ", verb(one, "applies", "apply")), changes(facts), ".")
        }
        (Beat::Barrier, Some(End::Halted)) => sentence(
            "Nothing is scheduled, so ",
            "the run ends",
            format!(" after {}.", counted(steps, if is_async { "update" } else { "superstep" })),
        ),
        (Beat::Barrier, Some(end)) => ending(end, steps, if is_async { "update" } else { "superstep" }),
        (Beat::Barrier, None) => {
            let signals = if facts.sent == 0 { "no signal".into() } else { counted(facts.sent, "signal") };
            let place = if is_async { "in the queue" } else { "scheduled" };
            sentence(
                format!("Scatter gives {signals}; "),
                format!("{} {} {place}", who(&facts.active), verb(facts.active.count, "is", "are")),
                ", so the run goes on.",
            )
        }
    }
}

pub fn graphx(beat: Beat, facts: &StepFacts, steps: u32, end: Option<&End>) -> Sentence {
    match (beat, end) {
        (Beat::Compute, _) => {
            let mail = if steps == 1 {
                "the initial message"
            } else {
                verb(facts.ran.count, "its merged mail", "their merged mail")
            };
            sentence("", format!("{} ran vprog", subject(&facts.ran)), format!(" on {mail}: {}.", changes(facts)))
        }
        (Beat::Send, _) => {
            let mail = if facts.sent == 0 { "no message".into() } else { counted(facts.sent, "message") };
            sentence(
                format!("send_msg sees both ends of {}, and sends ", counted(facts.edges_called, "triplet")),
                mail,
                ".",
            )
        }
        (Beat::Barrier, Some(End::Halted)) => {
            sentence("No message was sent, so ", "the run ends", format!(" after {}.", counted(steps, "superstep")))
        }
        (Beat::Barrier, Some(end)) => ending(end, steps, "superstep"),
        (Beat::Barrier, None) => {
            let merged =
                format!("merge_msg leaves {} of {}; ", grouped(facts.waiting), counted(facts.delivered, "message"));
            sentence(merged, format!("{} {} next", who(&facts.woken), verb(facts.woken.count, "runs", "run")), ".")
        }
    }
}
