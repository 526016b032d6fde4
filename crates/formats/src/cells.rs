//! Writes values and names as untyped text, and reads them back.

use superstep_base::Value;

use super::read::json;

/// The id of the GraphML key for values that are not all of one GraphML type. Each is written as in a cell.
pub const MIXED_KEY: &str = "value_mixed";
/// In GraphML files that version 0.1.0 saved, the id of a key whose data are JSON.
pub const JSON_KEY: &str = "value_json";

/// How the id of a GraphML key starts if its data are JSON, or integers among floats.
pub const JSON_DATA_KEY: &str = "data_json_";
pub const NUMBER_DATA_KEY: &str = "data_number_";
/// In node-link JSON, the object for the attributes whose names the format has another use for.
pub const OTHER_DATA: &str = "other_data";
/// In node-link JSON, the graph's member that says that the nodes' own `x` and `y` are only their places in a drawing.
pub const DRAWN: &str = "drawn";
/// Keys of node-link JSON's `graph`: that ids are text although they look like integers, and a call to replay.
pub const TEXT_IDS: &str = "superstep-text-ids";
pub const CALL: &str = "superstep-call";

pub fn json_of(value: &Value) -> String {
    serde_json::to_string(&value.json()).unwrap_or_default()
}

/// Numbers and plain text as they are. Anything else as JSON, and so is text that would read as something else.
pub fn cell_text(value: &Value) -> String {
    match value {
        Value::None => String::new(),
        Value::Bool(_) | Value::Int(_) | Value::BigInt(_) | Value::Float(_) => value.to_string(),
        Value::Text(text) if !text.contains(char::is_control) && value_of(text) == *value => text.to_string(),
        _ => json_of(value),
    }
}

pub fn value_of(cell: &str) -> Value {
    match cell.trim() {
        "" => Value::None,
        "true" | "True" => Value::Bool(true),
        "false" | "False" => Value::Bool(false),
        "nan" => Value::Float(f64::NAN),
        cell if cell.starts_with(['[', '{', '"']) => json::value(cell).unwrap_or_else(|_| cell.into()),
        cell => number(cell),
    }
}

/// As [`Value::parse`], but a long integer keeps its digits.
pub fn number(text: &str) -> Value {
    let digits = text.strip_prefix('-').unwrap_or(text);
    match Value::parse(text) {
        Value::Float(_) if !digits.starts_with('0') && digits.bytes().all(|b| b.is_ascii_digit()) => {
            Value::BigInt(text.into())
        }
        value => value,
    }
}

/// A spreadsheet that expects semicolons or tabs ignores the quotes in a comma-separated row. It then starts a cell
/// after each of these.
const CELL_BREAKS: [char; 4] = [';', '\t', '\n', '\r'];

/// Past a break, a quote could open a quoted cell, and so does not protect what follows it.
fn starts_formula(piece: &str, is_first: bool) -> bool {
    let piece = piece.trim_start_matches('\'');
    let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"' && !is_first);
    is_first && piece.starts_with(['\t', '\r']) || start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
pub fn guarded(text: &str) -> String {
    let pieces = text.split_inclusive(CELL_BREAKS).enumerate();
    pieces.flat_map(|(i, piece)| [if starts_formula(piece, i == 0) { "'" } else { "" }, piece]).collect()
}

pub fn unguarded(cell: &str) -> String {
    let pieces = cell.split_inclusive(CELL_BREAKS).enumerate();
    pieces
        .map(|(i, piece)| piece.strip_prefix('\'').filter(|rest| starts_formula(rest, i == 0)).unwrap_or(piece))
        .collect()
}

/// In a saved graph an empty cell is no vertex, so the empty name is an apostrophe, as in a spreadsheet.
pub fn end_cell(name: String) -> String {
    if name.bytes().all(|b| b == b'\'') { name + "'" } else { name }
}

pub fn end_name(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.bytes().all(|b| b == b'\'')).unwrap_or(cell)
}
