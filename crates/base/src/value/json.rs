//! Values as the command line's JSON spells them.

use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::{TypedForm, Value};

impl Value {
    /// Serialises as plain JSON: infinities and NaN are strings, tuples are arrays, and sets are sorted arrays.
    /// The `Serialize` of `Value` itself keeps those kinds apart.
    pub fn json(&self) -> impl Serialize + '_ {
        Json(self)
    }
}

struct Json<'a>(&'a Value);

/// An enum member is its name as a key too.
fn key_text(key: &Value) -> String {
    match key {
        Value::Typed(typed) if typed.form == TypedForm::Member => typed.content.to_string(),
        _ => key.to_string(),
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::None => out.serialize_none(),
            Value::Bool(flag) => out.serialize_bool(*flag),
            Value::Int(int) => out.serialize_i64(*int),
            Value::BigInt(digits) => {
                RawValue::from_string(digits.to_string()).map_err(S::Error::custom)?.serialize(out)
            }
            Value::Float(float) if float.is_finite() => out.serialize_f64(*float),
            Value::Float(_) => out.collect_str(self.0),
            Value::Text(text) => out.serialize_str(text),
            Value::List(items) | Value::Tuple(items) => out.collect_seq(items.iter().map(Json)),
            Value::Set(items) => {
                let mut sorted: Vec<&Value> = items.iter().collect();
                sorted.sort_by(|a, b| a.sort_order(b));
                out.collect_seq(sorted.into_iter().map(Json))
            }
            Value::Dict(pairs) => out.collect_map(pairs.iter().map(|(key, value)| (key_text(key), Json(value)))),
            Value::Typed(typed) => Json(&typed.plain()).serialize(out),
        }
    }
}

#[test]
fn json_follows_the_model() {
    let set = Value::Set([Value::Int(10), "a".into(), Value::Float(2.5), Value::None].into());
    let odd =
        Value::Tuple([f64::NEG_INFINITY.into(), f64::NAN.into(), Value::BigInt("36893488147419103232".into())].into());
    let json = serde_json::to_string(&Value::Dict([(Value::Int(1), set), ("k".into(), odd)].into()).json()).unwrap();
    assert_eq!(json, r#"{"1":[null,2.5,10,"a"],"k":["-inf","nan",36893488147419103232]}"#);
}
