//! The parts of structured values, and how values would best be drawn.

use superstep_base::{TypedForm, TypedValue, Value};
use superstep_catalogue::Look;
use superstep_engine::Simulation;
use superstep_programs::result_part;

const SAMPLE: u32 = 200;
const MOST_FIELDS: usize = 12;
const LENGTH: &str = "len()";
/// The name of an attribute follows it.
const DATA: &str = "data: ";
/// What `output` gives, or with a name after it, one of its columns.
const OUTPUT: &str = "output";

fn sample(state: &dyn Simulation) -> impl Iterator<Item = (u32, Value)> {
    (0..state.setup().slots())
        .step_by(state.setup().slots().div_ceil(SAMPLE).max(1) as usize)
        .map(|slot| (slot, state.value(slot)))
}

/// An instance or a named tuple, whose parts go by their names.
fn record(value: &Value) -> Option<&TypedValue> {
    let Value::Typed(typed) = value else { return None };
    matches!(typed.form, TypedForm::Instance | TypedForm::NamedTuple).then_some(typed)
}

/// The parts of one value. `None` if it is drawn only whole, as a number or an enum member is.
fn fields_of(value: &Value) -> Option<Vec<String>> {
    if let Some(record) = record(value) {
        return Some(record.names.iter().take(MOST_FIELDS).map(ToString::to_string).collect());
    }
    let keys: Vec<String> = match value.plain() {
        Value::Dict(pairs) => pairs.iter().take(MOST_FIELDS).map(|(key, _)| key.to_string()).collect(),
        Value::List(items) | Value::Tuple(items) => (0..items.len().min(4)).map(|i| format!("[{i}]")).collect(),
        Value::Set(_) => Vec::new(),
        _ => return None,
    };
    Some(keys.into_iter().chain([LENGTH.to_owned()]).collect())
}

/// The names, keys and indices that the values of these states have, the outputs of the first state, and the graph's
/// attributes. With them comes the one to draw unless the user picks another.
pub fn fields(states: &[&dyn Simulation]) -> (Vec<String>, String) {
    let (mut fields, mut long) = (Vec::new(), false);
    for (_, value) in states.iter().flat_map(|state| sample(*state)) {
        let Some(keys) = fields_of(&value) else { continue };
        long |= value.brief(9).ends_with('…');
        for key in keys {
            if !fields.contains(&key) && fields.len() < MOST_FIELDS {
                fields.push(key);
            }
        }
    }
    fields.sort_by_key(|field| field == LENGTH);
    // A whole value is best while it fits in a vertex.
    let first = fields.first().filter(|_| long).cloned().unwrap_or_default();
    let [last, ..] = states else { return (fields, first) };
    if last.setup().has_output && last.status().is_some() {
        let columns = last.result_columns();
        fields.extend(columns.is_empty().then(|| OUTPUT.to_owned()));
        fields.extend(columns.iter().take(MOST_FIELDS).map(|name| format!("{OUTPUT}: {name}")));
    }
    fields.extend(
        last.setup().graph().vertex_attributes().names().take(4 * MOST_FIELDS).map(|name| format!("{DATA}{name}")),
    );
    (fields, first)
}

/// One of the [`fields`] of a vertex. An output is blank until the run has ended.
pub fn read(state: &dyn Simulation, slot: u32, field: &str) -> Value {
    let attributes = state.setup().graph().vertex_attributes();
    let attribute = field.strip_prefix(DATA).and_then(|name| attributes.names().position(|other| other == name));
    let output = field.strip_prefix(OUTPUT).filter(|_| state.setup().has_output);
    match (attribute, output.and_then(|rest| rest.strip_prefix(": ").or(rest.is_empty().then_some("")))) {
        (Some(column), _) => attributes.get(column, slot as usize).unwrap_or_default(),
        (_, Some(name)) if state.status().is_some() => result_part(state.result(slot), name),
        (_, Some(_)) => Value::None,
        _ => part(state.value(slot), field),
    }
}

/// The part of `value` called `field`. A value without parts is drawn whole.
pub fn part(value: Value, field: &str) -> Value {
    let index = || field.strip_prefix('[')?.strip_suffix(']')?.parse::<usize>().ok();
    if field.is_empty() {
        return value;
    }
    if let Some(record) = record(&value) {
        return record.fields().find(|(name, _)| *name == field).map_or(Value::None, |(_, part)| part.clone());
    }
    match value.plain() {
        Value::Dict(pairs) if field == LENGTH => Value::Int(pairs.len() as i64),
        Value::Dict(pairs) => {
            pairs.iter().find(|(key, _)| key.to_string() == field).map_or(Value::None, |(_, part)| part.clone())
        }
        Value::List(items) | Value::Tuple(items) | Value::Set(items) => match index() {
            Some(index) => items.get(index).cloned().unwrap_or_default(),
            None => Value::Int(items.len() as i64),
        },
        _ => value,
    }
}

/// A guess from the values at the end of the run.
pub fn look(last: &dyn Simulation, field: &str) -> Look {
    let values: Vec<(u32, Value)> = sample(last).map(|(slot, _)| (slot, read(last, slot, field))).collect();
    let is_own_id = |slot: u32| read(last, slot, field) == last.setup().id(slot).into();
    // A label is the id of a vertex that has this label itself.
    let is_label =
        |value: &Value| matches!(value, Value::Int(_)) && last.setup().find(&value.to_string()).is_some_and(is_own_id);
    let is_rank = |value: &Value| matches!(value, Value::Float(x) if *x > 0.0 && x.fract() > 0.0);
    let all = |test: &dyn Fn(&Value) -> bool| values.iter().all(|(_, value)| *value == Value::None || test(value));
    match () {
        () if all(&is_label) || !all(&|value| value.as_f64().is_some()) => Look::Labels,
        () if all(&is_rank) => Look::Size,
        () => Look::Ramp,
    }
}

#[test]
fn values_with_a_class_have_parts() {
    let text = "
from collections import Counter, deque, namedtuple
from enum import Enum
Colour, Pair = Enum('Colour', 'RED'), namedtuple('Pair', 'left right')
class Box:
    def __init__(self): self.size = 7
def init(vertex): return [Box(), Pair(1, 2), Counter('aa'), deque([5]), Colour.RED][vertex.id]
def compute(vertex, messages): pass";
    let (graph, source) =
        (superstep_graph::Graph::built_in("line:5").unwrap(), superstep_programs::Source::new("", text));
    let run = source.unwrap().start(&graph, &Default::default()).unwrap();
    assert_eq!(fields(&[&*run]).0, ["size", "left", "right", "a", "[0]", "len()"]);
    let parts = [(0, "size"), (1, "right"), (1, "size"), (2, "a"), (3, "len()"), (4, "size")];
    assert_eq!(
        parts.map(|(slot, field)| part(run.value(slot), field).to_string()),
        ["7", "2", "None", "2", "1", "Colour.RED"]
    );
}
