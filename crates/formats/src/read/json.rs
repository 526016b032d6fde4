//! JSON, taken apart one level at a time. Each part is a slice of the file, so an error can name its line.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;
use superstep_base::{Error, Result, Value, abridged};
use superstep_graph::Limit;

use super::attributes::{Attribute, AttributeRole, AttributeType};
use super::collector::located;
use crate::cells::{self, OTHER_DATA};

pub const OPENED: [&str; 5] = ["data", "attributes", "metadata", "properties", "position"];

/// What Python's `NaN` is replaced with: the string `"nan"`, spelt so that it differs from one in the file.
pub const BARE_NAN: &str = r#""n\u0061n""#;

/// Turns the bare `NaN`, `Infinity` and `-Infinity` that Python writes into strings. The lines keep their numbers.
pub fn standard(text: &str) -> Cow<'_, str> {
    const WORDS: [(&str, &str); 3] = [("NaN", BARE_NAN), ("Infinity", "\"inf\""), ("-Infinity", "\"-inf\"")];
    if !WORDS[..2].iter().any(|(word, _)| text.contains(word)) {
        return text.into();
    }
    let (mut standard, mut copied, mut in_string) = (String::with_capacity(text.len()), 0, false);
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => _ = bytes.next(),
            b'N' | b'I' | b'-' if !in_string && at >= copied => {
                if let Some((word, string)) = WORDS.iter().find(|(word, _)| text[at..].starts_with(word)) {
                    standard.extend([&text[copied..at], string]);
                    copied = at + word.len();
                }
            }
            _ => {}
        }
    }
    (standard + &text[copied..]).into()
}

#[derive(Deserialize)]
struct JsonString<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's members, in order, each as its JSON text.
#[derive(Default)]
pub struct JsonMembers<'a>(pub Vec<(Cow<'a, str>, &'a str)>);

impl<'de> Visitor<'de> for JsonMembers<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((JsonString(key), value)) = map.next_entry::<JsonString<'de>, &RawValue>()? {
            self.0.push((key, value.get()));
        }
        Ok(self)
    }
}

impl<'a> JsonMembers<'a> {
    pub fn of(json: &'a str) -> Option<Self> {
        let mut input = json.starts_with('{').then(|| serde_json::Deserializer::from_str(json))?;
        serde::Deserializer::deserialize_map(&mut input, Self::default()).ok()
    }

    /// The member with the first of these names that there is, as spelt or else in any case. `null` counts as none.
    pub fn get(&self, names: &[&str]) -> Option<&'a str> {
        let alike = |name: &str| self.0.iter().rfind(|(key, _)| key.trim().eq_ignore_ascii_case(name));
        let member = |name: &&str| self.0.iter().rfind(|(key, _)| key == name).or_else(|| alike(name));
        names.iter().filter_map(member).map(|(_, json)| *json).find(|json| *json != "null")
    }

    /// Its members as attributes, less `own`. The objects in which tools keep data and positions are opened.
    pub fn attributes(&self, own: &[&str]) -> Vec<Attribute<'a>> {
        let inner: Vec<Self> = OPENED.iter().filter_map(|name| Self::of(self.get(&[name])?)).collect();
        let is_among = |names: &[&str], key: &str| names.iter().any(|name| name.eq_ignore_ascii_case(key));
        let is_opened = |key: &str, json: &str| json.starts_with('{') && (is_among(&OPENED, key) || key == OTHER_DATA);
        let outer = self.0.iter().filter(|(key, json)| !is_opened(key, json));
        let members = outer.chain(inner.iter().flat_map(|object| &object.0));
        let kept = members.filter(|(key, json)| *json != "null" && !is_among(own, key));
        let attribute = |(key, json): &(Cow<'a, str>, &'a str)| Attribute::new(key.clone(), *json, AttributeType::Json);
        let other = self.0.iter().filter(|(key, _)| key == OTHER_DATA).filter_map(|(_, json)| Self::of(json));
        let other =
            other.flat_map(|object| object.0).map(|it| Attribute { role: AttributeRole::Data, ..attribute(&it) });
        kept.map(attribute).chain(other).collect()
    }
}

pub fn array(json: &str) -> Option<Vec<&str>> {
    let items: Vec<&RawValue> = json.starts_with('[').then(|| serde_json::from_str(json).ok())??;
    Some(items.into_iter().map(RawValue::get).collect())
}

pub fn string(json: &str) -> Option<Cow<'_, str>> {
    json.starts_with('"').then(|| serde_json::from_str(json).ok())?.map(|JsonString(text)| text)
}

/// Each JSON value of `text`, one after another.
pub fn documents(text: &str) -> impl Iterator<Item = Result<&str>> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    values.map(|value| value.map(RawValue::get).map_err(|error| malformed(text, &error)))
}

/// The one JSON value of `text`.
pub fn document(text: &str) -> Result<&str> {
    serde_json::from_str(text).map(RawValue::get).map_err(|error| malformed(text, &error))
}

fn malformed(text: &str, error: &serde_json::Error) -> Error {
    let before: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let (at, whole) = (before + error.column().saturating_sub(1), error.to_string());
    let cause = whole.split(" at line ").next().unwrap_or_default();
    let near = text.get(at..).and_then(|rest| rest.split_whitespace().next());
    let message = match near {
        _ if error.is_eof() => "the JSON is cut short".to_owned(),
        Some(near) => format!("the JSON is malformed at `{}`: {cause}", abridged(near, 20)),
        None => format!("the JSON is malformed: {cause}"),
    };
    located(Error::input(message), text, at)
}

/// A vertex's name. `1.0` is the number 1, and NetworkX writes a tuple as an array.
pub fn name(json: &str) -> Result<Cow<'_, str>> {
    match json.as_bytes().first() {
        Some(b'"') => string(json).ok_or_else(bad_escape),
        Some(b'[') => Ok(cells::json_of(&value(json)?).into()),
        Some(b'{' | b'n') => Err(Error::input(format!("`{}` cannot name a vertex", abridged(json, 40)))),
        _ => Ok(json.strip_suffix(".0").unwrap_or(json).into()),
    }
}

fn bad_escape() -> Error {
    Error::input("a string has a `\\u` escape that is no character")
}

/// Reads what [`Value::json`] writes.
pub fn value(text: &str) -> Result<Value> {
    nested(document(text).map_err(|error| error.with(|fault| fault.line = None))?, 1)
}

fn nested(json: &str, depth: u64) -> Result<Value> {
    Limit::NESTING.check(depth)?;
    if let Some(items) = array(json) {
        return items.iter().map(|item| nested(item, depth + 1)).collect::<Result<_>>().map(Value::List);
    }
    if json.starts_with('{') {
        let members = JsonMembers::of(json).ok_or_else(bad_escape)?.0.into_iter().collect::<indexmap::IndexMap<_, _>>();
        let pairs = members.iter().map(|(key, item)| Ok(((**key).into(), nested(item, depth + 1)?)));
        return pairs.collect::<Result<_>>().map(Value::Dict);
    }
    Ok(match json {
        "null" => Value::None,
        "true" | "false" => Value::Bool(json == "true"),
        BARE_NAN => Value::Float(f64::NAN),
        "\"inf\"" | "\"-inf\"" | "\"nan\"" => cells::value_of(json.trim_matches('"')),
        _ if json.starts_with('"') => (*string(json).ok_or_else(bad_escape)?).into(),
        _ => cells::number(json),
    })
}
