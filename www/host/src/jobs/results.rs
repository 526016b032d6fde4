//! What a run has found, and the vertices behind a part of that.

use std::ops::Range;

use superstep_base::{Value, counted};
use superstep_engine::Simulation;
use superstep_programs::{Source, result_part};
use superstep_wire::{Hit, Results};

const TOP: usize = 10;

pub fn sum_up(source: &Source, last: &dyn Simulation) -> Results {
    Results { columns: source.results(last, TOP), notes: source.notes(last) }
}

/// `what` ends the sentence "12 vertices have …".
fn matching(last: &dyn Simulation, column: &str, what: &str, test: impl Fn(Value) -> bool) -> Hit {
    let mut slots = last.vertices();
    slots.retain(|&slot| test(result_part(last.result(slot), column)));
    slots.sort_unstable();
    let text = format!("{} {} {what}.", counted(slots.len(), "vertex"), if slots.len() == 1 { "has" } else { "have" });
    Hit { slots, first: None, text, call: None }
}

pub fn same_as(last: &dyn Simulation, column: &str, slot: u32) -> Hit {
    let own = if slot < last.setup().slots() { result_part(last.result(slot), column) } else { Value::None };
    matching(last, column, &format!("the result {}", own.brief(40)), |value| value == own)
}

pub fn in_bin(last: &dyn Simulation, column: &str, bin: Range<f64>, is_last: bool) -> Hit {
    let [from, to] = [bin.start, bin.end].map(|end| Value::Float(end).brief(12));
    let what = format!("a result from {from} {} {to}", if is_last { "to" } else { "to under" });
    matching(last, column, &what, |value| value.as_f64().is_some_and(|x| bin.contains(&x) || is_last && x == bin.end))
}
