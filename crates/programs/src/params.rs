//! Reads the parameters that the user has typed.

use std::path::Path;

use superstep_base::{Error, Result, Value, abridged, choices};
use superstep_catalogue::{entry, param_range};
use superstep_graph::{Graph, Names};
use superstep_language::read_literal;
use superstep_model::Outline;

/// Text after this is a Python literal, whatever the default is.
const LITERAL: &str = "python:";

/// Names and values, in the order of `PARAMS`.
pub type Params = Vec<(String, Value)>;

pub(crate) fn find<'a>(params: &'a [(String, Value)], name: &str) -> Option<&'a Value> {
    params.iter().find(|(known, _)| known == name).map(|(_, value)| value)
}

/// The program of the catalogue that `file` is named as, so that it is that one, or an edited copy of it.
pub(crate) fn catalogue_name(file: &str) -> Option<&'static str> {
    Some(entry(Path::new(file).file_stem()?.to_str()?)?.name)
}

fn is_from_catalogue(file: &str) -> bool {
    catalogue_name(file).is_some()
}

/// The values that replace defaults: those that were `typed`, and the source as an id.
/// For a program that reads no `graph`, `source` is a parameter like any other.
pub(crate) fn overrides(
    file: &str,
    defaults: &Params,
    typed: &[(String, String)],
    graph: Option<&Graph>,
) -> Result<Params> {
    let mut given = Params::new();
    for (name, text) in typed {
        let default = find(defaults, name).ok_or_else(|| {
            let known: Vec<&str> = defaults.iter().map(|(name, _)| &**name).collect();
            let hint = choices(name, &known).unwrap_or_else(|| "This program has no PARAMS.".to_owned());
            Error::input(format!("there is no parameter called `{name}`")).hint(hint)
        })?;
        let value = match (default, graph) {
            (Value::List(_), Some(graph)) if name == "sources" && is_from_catalogue(file) => source_ids(text, graph)?,
            (_, Some(_)) if name == "source" => text.as_str().into(),
            _ => read(name, text, default)?,
        };
        given.retain(|(earlier, _)| earlier != name);
        given.push((name.clone(), if is_from_catalogue(file) { within_range(name, value, default)? } else { value }));
    }
    if let Some((source, graph)) = find(&given, "source").or(find(defaults, "source")).zip(graph) {
        let source = source_id(source, graph)?;
        given.retain(|(name, _)| name != "source");
        given.push(("source".into(), source));
    }
    Ok(given)
}

pub(crate) fn text_for(file: &str, outline: &Outline, name: &str, value: &Value) -> String {
    let (plain, default) = (value.to_string(), find(&outline.params, name).unwrap_or(&Value::None));
    let names_vertices = outline.reads_graph && (name == "source" || name == "sources" && is_from_catalogue(file));
    // What is typed for a number must be one, and a Python caller gets that message too.
    let is_refused = |_| matches!(value, Value::Text(_)) && default.as_f64().is_some();
    match read(name, &plain, default).map_or_else(is_refused, |read| read == *value) {
        _ if names_vertices => plain,
        true => plain,
        false => format!("{LITERAL}{}", value.repr()),
    }
}

fn refusal(name: &str, wanted: &str, text: &str) -> Error {
    Error::input(format!("the parameter `{name}` takes {wanted}, not `{}`", abridged(text, 60)))
}

/// The default decides how `text` is read.
fn read(name: &str, text: &str, default: &Value) -> Result<Value> {
    if let Some(literal) = text.strip_prefix(LITERAL) {
        return read_literal(literal).map_err(|_| refusal(name, "a Python literal after `python:`", literal));
    }
    let is_whole = |text: &str| text.strip_prefix('-').unwrap_or(text).bytes().all(|byte| byte.is_ascii_digit());
    match (default, Value::parse(text)) {
        (Value::List(_) | Value::Tuple(_) | Value::Set(_) | Value::Dict(_), _) => read_container(name, text, default),
        (Value::Bool(_), Value::Text(word)) => match &*word.to_lowercase() {
            "true" => Ok(true.into()),
            "false" => Ok(false.into()),
            _ => Err(refusal(name, "True or False", text)),
        },
        (Value::Int(_) | Value::BigInt(_) | Value::Float(_), Value::Text(_)) => Err(refusal(name, "a number", text)),
        // As a float, a long integer would lose digits.
        (_, float @ Value::Float(_)) if is_whole(text.trim()) => Ok(read_literal(text).unwrap_or(float)),
        (_, value) => Ok(value),
    }
}

/// A list, a tuple or a set can be typed as any of them, or without its brackets.
fn read_container(name: &str, text: &str, default: &Value) -> Result<Value> {
    let (wanted, example) = match default {
        Value::Dict(_) => ("a dict", r#"{"A": 1, "B": 2}"#),
        Value::Tuple(_) => ("a tuple", r#"(1, 2) or ("A", "B")"#),
        Value::Set(_) => ("a set", r#"{1, 2} or {"A", "B"}"#),
        _ => ("a list", r#"[1, 2] or ["A", "B"]"#),
    };
    let unreadable = || refusal(name, wanted, text).hint(format!("Write it as Python does, such as {example}."));
    let value = read_literal(text).map_err(|_| unreadable())?;
    let items = || value.items().unwrap_or(std::slice::from_ref(&value)).iter().cloned();
    match (default, &value) {
        (Value::Dict(_), Value::Dict(_)) => Ok(value),
        (Value::Dict(_), _) | (_, Value::Dict(_)) => Err(unreadable()),
        (Value::Tuple(_), _) => Ok(Value::Tuple(items().collect())),
        (Value::Set(_), _) => Ok(Value::Set(items().collect())),
        _ => Ok(Value::List(items().collect())),
    }
}

/// A copy whose own default is outside the range has given the name another meaning, and is not held to it.
fn within_range(name: &str, value: Value, default: &Value) -> Result<Value> {
    let range = param_range(name).filter(|range| default.as_f64().is_some_and(|default| range.contains(default)));
    match (range, value.as_f64()) {
        (Some(range), Some(number)) if range.contains(number) && range.whole => Ok(Value::Int(number as i64)),
        (Some(range), number) if !number.is_some_and(|number| range.contains(number)) => {
            Err(refusal(name, &range.describe(), &value.to_string()))
        }
        _ => Ok(value),
    }
}

/// A list of vertices, as a Python literal or as names between commas.
fn source_ids(text: &str, graph: &Graph) -> Result<Value> {
    let bare = text.trim().trim_start_matches('[').trim_end_matches(']').split(',').map(str::trim);
    let names = match read_literal(text) {
        _ if graph.find(text)?.is_some() => vec![text.into()],
        Ok(value) => value.items().map_or_else(|| vec![value.clone()], <[Value]>::to_vec),
        Err(_) => bare.filter(|name| !name.is_empty()).map(Value::from).collect(),
    };
    names.iter().map(|name| source_id(&name.to_string().as_str().into(), graph)).collect::<Result<_>>().map(Value::List)
}

/// `None` stands for the first vertex, if there is one.
fn source_id(source: &Value, graph: &Graph) -> Result<Value> {
    if *source == Value::None {
        return Ok(if graph.num_vertices() > 0 { graph.id(0).into() } else { Value::None });
    }
    let missing = || Error::input(format!("the source `{source}` is not a vertex of this graph"));
    let name = source.to_string();
    match (graph.find(&name)?, graph.names()) {
        (Some(position), _) => Ok(graph.id(position).into()),
        // The source of a larger run need not be near the call that is replayed.
        (None, Names::Ints(_)) if graph.captured_call().is_some() => Ok(Value::parse(&name)),
        (None, _) => graph.captured_call().map(|_| name.as_str().into()).ok_or_else(missing),
    }
}
