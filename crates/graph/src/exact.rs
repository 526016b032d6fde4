//! A value as JSON that loses nothing: a tuple stays a tuple, and an instance keeps its class.

use serde_json::{Value as Json, json};
use superstep_base::{TypedForm, TypedValue, Value};

const FORMS: [(TypedForm, &str); 5] = [
    (TypedForm::Instance, "instance"),
    (TypedForm::Member, "member"),
    (TypedForm::NamedTuple, "named-tuple"),
    (TypedForm::Wrapper, "wrapper"),
    (TypedForm::Opaque, "opaque"),
];

/// What JSON has no form for is an object whose key names its kind. Floats are text, since JavaScript drops `.0`.
pub fn to_exact_json(value: &Value) -> Json {
    let all = |items: &[Value]| items.iter().map(to_exact_json).collect::<Json>();
    match value {
        Value::Bool(flag) => json!(flag),
        Value::Int(int) if int.unsigned_abs() < 1 << 53 => json!(int),
        Value::Int(_) | Value::BigInt(_) => json!({"int": value.to_string()}),
        Value::Float(float) => json!({"float": format!("{float:?}")}),
        Value::Text(text) => json!(text),
        Value::List(items) => all(items),
        Value::Tuple(items) => json!({"tuple": all(items)}),
        Value::Set(items) => json!({"set": all(items)}),
        Value::Dict(pairs) => {
            json!({"dict": pairs.iter().map(|(key, value)| all(&[key.clone(), value.clone()])).collect::<Json>()})
        }
        Value::Typed(typed) => json!({
            "class": typed.class,
            "form": FORMS.iter().find(|(form, _)| *form == typed.form).map(|(_, name)| name),
            "content": to_exact_json(&typed.content),
            "names": typed.names,
            "values": all(&typed.values),
        }),
        _ => Json::Null,
    }
}

/// `None` unless [`to_exact_json`] could have written it.
pub fn from_exact_json(json: &Json) -> Option<Value> {
    let all = |json: &Json| json.as_array()?.iter().map(from_exact_json).collect::<Option<Vec<_>>>();
    Some(match json {
        Json::Null => Value::None,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => Value::Int(number.as_i64()?),
        Json::String(text) => text.as_str().into(),
        Json::Array(_) => Value::List(all(json)?.into()),
        _ if let Some(digits) = json["int"].as_str() => Value::from_big(&digits.parse().ok()?),
        _ if let Some(digits) = json["float"].as_str() => Value::Float(digits.parse().ok()?),
        _ if let Some(items) = json.get("tuple") => Value::Tuple(all(items)?.into()),
        _ if let Some(items) = json.get("set") => Value::Set(all(items)?.into()),
        _ if let Some(pairs) = json["dict"].as_array() => {
            let pair = |pair| <[Value; 2]>::try_from(all(pair)?).ok().map(Into::into);
            Value::Dict(pairs.iter().map(pair).collect::<Option<_>>()?)
        }
        _ => {
            let names = json["names"].as_array()?.iter().map(|name| name.as_str().map(Into::into));
            let (names, values) = (names.collect::<Option<Box<[_]>>>()?, all(&json["values"])?);
            let form = FORMS.iter().find(|(_, name)| json["form"] == *name).filter(|_| names.len() == values.len())?.0;
            let (class, content) = (json["class"].as_str()?.into(), from_exact_json(&json["content"])?);
            TypedValue { class, form, content, names, values: values.into() }.into()
        }
    })
}

#[test]
fn every_kind_of_value_comes_back() {
    let numbers = [Value::Int(i64::MIN), Value::BigInt("9".repeat(30).into()), Value::Int(1), Value::Float(1.0)];
    let floats = [f64::NAN, f64::NEG_INFINITY, -0.0, 0.1 + 0.2].map(Value::Float);
    let instance = TypedValue {
        class: "Label#2".into(),
        form: TypedForm::Instance,
        content: Value::None,
        names: ["seen".into()].into(),
        values: [Value::Set(numbers.into())].into(),
    };
    let value =
        Value::Dict([(Value::Tuple(floats.into()), Value::List([instance.into(), "inf".into()].into()))].into());
    let text = to_exact_json(&value).to_string();
    assert_eq!(from_exact_json(&serde_json::from_str(&text).unwrap()), Some(value));
    assert_eq!(from_exact_json(&json!({"dict": [[1]]})), None);
}
