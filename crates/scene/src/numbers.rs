//! Numbers as charts show them.

use superstep_wire::{Value, grouped};

/// A cost or a price, as people read it.
pub fn amount(number: f64) -> String {
    if (100.0..1e15).contains(&number) { grouped(number.round() as u64) } else { Value::Float(number).brief(12) }
}

/// In at most five characters, for a narrow bar.
pub fn compact(number: f64) -> String {
    let scaled =
        [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|(unit, _)| number >= 0.9995 * unit && number >= 1e4);
    scaled.map_or(amount(number), |(unit, letter)| format!("{}{letter}", Value::Float(number / unit).brief(9)))
}

/// Round numbers from `least` or just below it, to `most` or just beyond it.
pub fn ticks(least: f64, most: f64, whole: bool) -> Vec<f64> {
    let span = if most > least { most - least } else { 1.0 };
    let power = 10f64.powf((span / 5.0).log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * power).into_iter().find(|step| span / step <= 5.0);
    let step = step.unwrap_or(span).max(if whole { 1.0 } else { 0.0 });
    let (first, last) = ((least / step).floor() as i64, ((least + span) / step - 1e-9).ceil() as i64);
    (first..=last).map(|i| i as f64 * step).collect()
}
