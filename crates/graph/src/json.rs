//! JSON as a value, for attributes and stored drawings.

use indexmap::IndexMap;
use serde_json::value::RawValue;
use superstep_base::Value;

use crate::attributes::number;
use crate::{DecimalMark, Limit};

/// Reads what [`Value::json`] writes. `None` if it is malformed, or nested past the limit.
pub fn json_value(json: &str) -> Option<Value> {
    nested(serde_json::from_str(json).ok()?, 1)
}

fn nested(json: &RawValue, depth: u64) -> Option<Value> {
    Limit::NESTING.check(depth).ok()?;
    let (json, inner) = (json.get(), |json: &RawValue| nested(json, depth + 1));
    Some(match json.bytes().next()? {
        b'[' => Value::List(
            serde_json::from_str::<Vec<&RawValue>>(json).ok()?.into_iter().map(inner).collect::<Option<_>>()?,
        ),
        b'{' => {
            let members: IndexMap<String, &RawValue> = serde_json::from_str(json).ok()?;
            let member = |(key, json): (String, _)| Some((Value::from(&*key), inner(json)?));
            Value::Dict(members.into_iter().map(member).collect::<Option<_>>()?)
        }
        b'"' => match serde_json::from_str::<String>(json).ok()?.as_str() {
            number @ ("inf" | "-inf" | "nan") => Value::Float(number.parse().ok()?),
            text => text.into(),
        },
        b'n' => Value::None,
        b't' | b'f' => Value::Bool(json == "true"),
        _ => number(json, DecimalMark::Point).unwrap_or_else(|| Value::parse(json)),
    })
}
