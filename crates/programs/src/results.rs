//! Sums up a run's results to suit their kind: groups, distances, or other numbers.

use std::cmp::Reverse;

use foldhash::HashMap;
use superstep_answers::{HistogramBin, ResultColumn, ResultRow};
use superstep_base::{Value, counted, grouped, listed};
use superstep_catalogue::Look;
use superstep_graph::Id;
use superstep_model::RunState;

const MOST_COLUMNS: usize = 4;
const MOST_BINS: usize = 12;

/// What the program says of its results.
#[derive(Clone, Copy)]
pub(crate) struct ResultHints {
    pub look: Option<Look>,
    pub has_source: bool,
}

/// The part of a result that is in the column `name`.
pub fn result_part(result: Value, name: &str) -> Value {
    match result.plain() {
        Value::Dict(pairs) if !name.is_empty() => {
            pairs.iter().find(|(key, _)| *key == name.into()).map_or(Value::None, |(_, part)| part.clone())
        }
        _ => result,
    }
}

/// Each column lists its `top` rows.
pub(crate) fn sum_up(run: &dyn RunState, hints: ResultHints, top: usize) -> Vec<ResultColumn> {
    let slots = run.vertices();
    let mut names = run.result_columns();
    names.truncate(MOST_COLUMNS);
    names.extend((names.is_empty() && !slots.is_empty()).then(String::new));
    let column = |name: String| {
        let values = ColumnValues { run, slots: &slots, name: &name, top };
        let column = if values.are_groups(hints) { values.groups() } else { values.numbers(hints) };
        ResultColumn { name, ..column }
    };
    names.into_iter().map(column).collect()
}

struct ColumnValues<'a> {
    run: &'a dyn RunState,
    slots: &'a [u32],
    name: &'a str,
    top: usize,
}

impl ColumnValues<'_> {
    fn at(&self, slot: u32) -> Value {
        result_part(self.run.result(slot), self.name)
    }

    fn all(&self) -> impl Iterator<Item = (u32, Value)> {
        self.slots.iter().map(|&slot| (slot, self.at(slot)))
    }

    /// The vertex whose id `value` is.
    fn named_by(&self, value: &Value) -> Option<u32> {
        let id = match value {
            Value::Int(int) => Id::Int(*int),
            Value::Text(text) => Id::Text(text.clone()),
            _ => return None,
        };
        self.run.setup().slot(&id)
    }

    fn are_groups(&self, hints: ResultHints) -> bool {
        // A label is the id of a vertex that has this label itself.
        let is_label = |value: &Value| self.named_by(value).is_some_and(|slot| self.at(slot) == *value);
        let is_number = |value: &Value| value.as_f64().is_some_and(|number| !number.is_nan());
        match hints.look {
            _ if self.all().all(|(_, value)| value == Value::None) => true,
            _ if !self.all().all(|(_, value)| value == Value::None || is_number(&value)) => true,
            Some(look) => look == Look::Labels,
            None => !hints.has_source && self.all().all(|(_, value)| is_label(&value)),
        }
    }

    fn groups(&self) -> ResultColumn {
        // Most labels are ids, and an array by slot takes a tenth of a table's memory.
        let mut groups = vec![(0u32, 0); self.run.setup().slots() as usize];
        let mut by_value = HashMap::<Value, (u32, u32)>::default();
        for (slot, value) in self.all() {
            let (size, first) = match self.named_by(&value) {
                Some(named) => &mut groups[named as usize],
                None => by_value.entry(value).or_default(),
            };
            (*first, *size) = (if *size == 0 { slot } else { *first }, *size + 1);
        }
        groups.retain(|(size, _)| *size > 0);
        groups.extend(by_value.into_values());
        groups.sort_unstable_by_key(|&(size, first)| (Reverse(size), first));
        let (largest, setup) = (groups[0].0, self.run.setup());
        let sizes = groups.iter().take(4).map(|(size, _)| grouped(*size));
        let sentence = match groups.len() {
            1 => format!("Every vertex has the value {}.", self.at(groups[0].1).brief(40)),
            _ if largest == 1 => "No two vertices have the same value.".to_owned(),
            2..=4 => format!("{}, of {} vertices.", counted(groups.len(), "group"), listed(sizes)),
            count => format!("{}. The largest have {} vertices.", counted(count, "group"), listed(sizes.take(3))),
        };
        let row = |&(size, slot): &(u32, u32)| {
            let value = self.at(slot);
            let named = self.named_by(&value).filter(|&named| self.at(named) == value);
            let label = named.map_or_else(|| value.brief(60), |named| setup.label(named));
            match largest {
                1 => ResultRow { label: setup.label(slot), amount: value.brief(60), share: 0.0, slot, is_group: false },
                _ => ResultRow {
                    label,
                    amount: counted(size, "vertex"),
                    share: f64::from(size) / f64::from(largest),
                    slot,
                    is_group: true,
                },
            }
        };
        let rows = groups.iter().filter(|_| groups.len() > 1).take(self.top).map(row).collect();
        let heading = if largest == 1 { "First" } else { "Largest groups" }.to_owned();
        ResultColumn { sentence, heading, rows, ..ResultColumn::default() }
    }

    fn numbers(&self, hints: ResultHints) -> ResultColumn {
        let finite = |(slot, value): (u32, Value)| Some((value.as_f64().filter(|number| number.is_finite())?, slot));
        let mut numbers: Vec<(f64, u32)> = self.all().filter_map(finite).collect();
        let (count, all, sum) = (numbers.len(), self.slots.len(), numbers.iter().map(|it| it.0).sum::<f64>());
        let histogram = histogram(&numbers);
        let order = |a: &(f64, u32), b: &(f64, u32)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if self.top < count {
            numbers.select_nth_unstable_by(self.top, order);
            numbers.truncate(self.top + 1);
        }
        numbers.sort_unstable_by(order);
        let (digits, setup) = (digits_to_tell_apart(&numbers), self.run.setup());
        let shown = |slot: u32| match self.at(slot) {
            Value::Float(float) => with_digits(float, digits),
            whole => whole.to_string(),
        };
        let is_distance = hints.has_source || count < all;
        let sentence = match numbers.first() {
            None => "No vertex has a finite value.".to_owned(),
            Some(&(_, slot)) if hints.has_source => {
                let reached = if count == all {
                    format!("All {}", counted(all, "vertex"))
                } else {
                    format!("{} of {}", grouped(count), counted(all, "vertex"))
                };
                format!("{reached} reached. The farthest is {}, at {}.", setup.label(slot), shown(slot))
            }
            Some(&(_, slot)) => {
                let some = if is_distance {
                    format!("{} of {} have a finite value. ", grouped(count), counted(all, "vertex"))
                } else {
                    String::new()
                };
                format!(
                    "{some}The highest is {}, at {}, and the sum is {}.",
                    shown(slot),
                    setup.label(slot),
                    with_digits(sum, 6)
                )
            }
        };
        let largest = numbers.iter().fold(f64::MIN_POSITIVE, |largest, it| largest.max(it.0.abs()));
        let row = |&(number, slot): &(f64, u32)| ResultRow {
            label: setup.label(slot),
            amount: shown(slot),
            share: number.abs() / largest,
            slot,
            is_group: false,
        };
        let (heading, rows) =
            (if hints.has_source { "Farthest" } else { "Highest" }, numbers.iter().take(self.top).map(row));
        ResultColumn { name: String::new(), sentence, heading: heading.to_owned(), rows: rows.collect(), histogram }
    }
}

/// So many significant digits, less the zeros at the end.
fn with_digits(number: f64, digits: usize) -> String {
    let rounded =
        if number.fract() == 0.0 { number } else { format!("{number:.*e}", digits - 1).parse().unwrap_or(number) };
    let text = Value::Float(rounded).to_string();
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

/// For `numbers` in order.
fn digits_to_tell_apart(numbers: &[(f64, u32)]) -> usize {
    let is_enough = |&digits: &usize| {
        numbers
            .windows(2)
            .all(|pair| pair[0].0 == pair[1].0 || with_digits(pair[0].0, digits) != with_digits(pair[1].0, digits))
    };
    (4..10).find(is_enough).unwrap_or(10)
}

fn histogram(numbers: &[(f64, u32)]) -> Vec<HistogramBin> {
    let (least, most) =
        numbers.iter().fold((f64::MAX, f64::MIN), |(least, most), it| (least.min(it.0), most.max(it.0)));
    if numbers.len() <= MOST_BINS || least == most || !(most - least).is_finite() {
        return Vec::new();
    }
    // Whole numbers get bins of a whole width, or some would hold more of them than others.
    let are_whole = numbers.iter().all(|it| it.0.fract() == 0.0);
    let span = most - least + f64::from(u8::from(are_whole));
    let width = if are_whole { (span / MOST_BINS as f64).ceil() } else { span / MOST_BINS as f64 };
    let bin =
        |nth: usize| HistogramBin { from: least + width * nth as f64, to: least + width * (nth + 1) as f64, count: 0 };
    let mut bins: Vec<_> = (0..((span / width).ceil() as usize).clamp(1, MOST_BINS)).map(bin).collect();
    let last = bins.len() - 1;
    numbers.iter().for_each(|it| bins[(((it.0 - least) / width) as usize).min(last)].count += 1);
    bins[last].to = most;
    bins
}
