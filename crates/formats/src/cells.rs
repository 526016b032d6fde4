//! Writes values and names as untyped text, and reads them back.

use superstep_base::Value;

use super::read::json;

/// The id of the GraphML key whose data are JSON: values for which GraphML has no type.
pub const JSON_KEY: &str = "value_json";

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

fn starts_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first. In many countries it
/// also starts a cell after each semicolon.
pub fn guarded(text: &str) -> String {
    let guard = |piece: &str| if starts_formula(piece.trim_start_matches('\'')) { "'" } else { "" };
    text.split_inclusive(';').flat_map(|piece| [guard(piece), piece]).collect()
}

pub fn unguarded(cell: &str) -> String {
    let is_guarded = |rest: &&str| starts_formula(rest.trim_start_matches('\''));
    cell.split_inclusive(';').map(|piece| piece.strip_prefix('\'').filter(is_guarded).unwrap_or(piece)).collect()
}
