//! The sentences for a processor program.

use superstep_wire::{End, Place, ProcessorStep, TransferKind, counted, grouped, listed, processor_list};

use super::{Sentence, capital, ending, sentence, verb};
use crate::state::Beat;

/// `end` is given in the last superstep, or at the start if there is none.
pub fn processors(beat: Option<Beat>, step: &ProcessorStep, end: Option<&End>) -> Sentence {
    let supersteps = step.superstep.map_or(0, |superstep| superstep + 1);
    match (beat, end) {
        (None | Some(Beat::Barrier), Some(end @ (End::Failed(..) | End::Limit))) => {
            ending(end, supersteps, "superstep")
        }
        (None, _) => {
            let count = step.processors.len();
            let all = format!(
                "{} {} at the start of main. Press ",
                counted(count, "processor"),
                verb(count, "stands", "stand")
            );
            sentence(all, "Next", " to run superstep 0.")
        }
        (Some(Beat::Compute), _) => compute(step),
        (Some(Beat::Send), _) => send(step),
        (Some(Beat::Barrier), Some(_)) => {
            let after = format!(" after {}.", counted(supersteps, "superstep"));
            sentence("Every processor has returned, so ", "the run ends", after)
        }
        (Some(Beat::Barrier), None) => barrier(step),
    }
}

fn compute(step: &ProcessorStep) -> Sentence {
    let w = format!("w = {}", grouped(step.w()));
    let slowest: Vec<u32> =
        (0..).zip(&step.processors).filter(|(_, it)| it.work == step.w()).map(|(pid, _)| pid).collect();
    match step.processors.len() - slowest.len() {
        _ if step.w() == 0 => sentence("No processor counts any work, so ", w, "."),
        0 => sentence("Every processor does the same work, ", w, ", so none stands idle."),
        idle => sentence(
            format!("{} {} the most work, ", capital(&processor_list(&slowest)), verb(slowest.len(), "does", "do")),
            w,
            format!(", and {} {} idle until then.", counted(idle, "other"), verb(idle, "stands", "stand")),
        ),
    }
}

/// `3 puts and 1 message`, and how many that makes.
fn transfers(step: &ProcessorStep, crossing: bool) -> (String, u64) {
    let kinds = [(TransferKind::Put, "put"), (TransferKind::Reply, "get"), (TransferKind::Send, "message")];
    let flows = || step.flows.iter().filter(|flow| !crossing || flow.from != flow.to);
    let counts = kinds.map(|(kind, noun)| (flows().filter(|it| it.kind == kind).map(|it| it.count).sum::<u64>(), noun));
    let some = counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun));
    (listed(some), counts.iter().map(|(count, _)| count).sum())
}

fn send(step: &ProcessorStep) -> Sentence {
    let Some((pid, sends)) = step.busiest() else {
        return sentence("No word crosses between processors, so ", "h = 0", ".");
    };
    let words: u64 = step.crossing().map(|flow| flow.words).sum();
    let crossing =
        format!("{} {} in {}", counted(words, "word"), verb(words, "crosses", "cross"), transfers(step, true).0);
    let (side, action) = if sends { (0, "sends") } else { (1, "receives") };
    let who = match step.loads().iter().all(|load| load[side] == step.h()) {
        true => format!("Each processor {action} {}", grouped(step.h())),
        false => format!("Processor {pid} {action} the most"),
    };
    sentence(format!("{crossing}. {who}, so "), format!("h = {}", grouped(step.h())), ".")
}

fn barrier(step: &ProcessorStep) -> Sentence {
    let landing = match transfers(step, false) {
        (_, 0) => "nothing lands".to_owned(),
        (text, count) => format!("{text} {}", verb(count, "lands", "land")),
    };
    match step.places()[..] {
        [(Place::Waits(line), _)] => {
            sentence("At the barrier, ", landing, format!(", and all go on from line {line}."))
        }
        _ => sentence("At the barrier, ", landing, ", and each goes on from its own sync()."),
    }
}
