//! GraphML. All values share one key, since igraph refuses two keys of one name.

use std::collections::BTreeSet;
use std::io::{self, Write};

use superstep_base::Value;

use super::data::DataColumns;
use crate::Snapshot;
use crate::cells::{JSON_DATA_KEY, MIXED_KEY, NUMBER_DATA_KEY, cell_text, json_of};
use crate::write::STATUS;

pub fn can_hold(c: char) -> bool {
    !matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}')
}

/// A reader turns the line breaks and tabs in an attribute into spaces, unless they are written as numbers.
fn escaped(text: impl ToString) -> String {
    let text = text.to_string().replace(|c| !can_hold(c), "\u{fffd}");
    quick_xml::escape::escape(text).replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;")
}

/// The id and the type of the one key that can hold all of these values. `None` if there are no values.
fn value_key<'a>(values: impl Iterator<Item = &'a Value>) -> Option<(&'static str, &'static str)> {
    let values: Vec<&Value> = values.filter(|value| **value != Value::None).collect();
    let all = |test: fn(&Value) -> bool| values.iter().all(|value| test(value));
    let fits_double = |value: &Value| match value {
        Value::Int(int) => int.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS,
        _ => matches!(value, Value::Float(_)),
    };
    Some(match () {
        () if values.is_empty() => return None,
        () if all(|value| matches!(value, Value::Bool(_))) => ("value", "boolean"),
        () if all(|value| matches!(value, Value::Int(_))) => ("value", "long"),
        () if all(|value| matches!(value, Value::Float(_))) => ("value", "double"),
        () if all(|value| matches!(value, Value::Text(text) if text.chars().all(can_hold))) => ("value", "string"),
        () if all(fits_double) => (MIXED_KEY, "double"),
        () => (MIXED_KEY, "string"),
    })
}

fn value_text(value: &Value, key: (&str, &str)) -> String {
    match (key, value) {
        ((_, "boolean"), Value::Bool(flag)) => flag.to_string(),
        // Java's spelling, which Python and C read too.
        ((_, "double"), _) => value.to_string().replace("inf", "Infinity").replace("nan", "NaN"),
        ((MIXED_KEY, _), Value::Text(text)) if !text.chars().all(can_hold) => json_escaped(&json_of(value)),
        ((MIXED_KEY, _), _) => json_escaped(&cell_text(value)),
        _ => value.to_string(),
    }
}

/// Escapes the two characters that JSON allows in a string and XML does not.
fn json_escaped(json: &str) -> String {
    json.replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff")
}

fn data<const N: usize>(data: [Option<(&str, String)>; N]) -> String {
    data.into_iter().flatten().map(|(key, text)| format!("<data key=\"{key}\">{}</data>", escaped(text))).collect()
}

/// The keys of the attributes of all vertices, or of all edges.
struct DataKeys<'a> {
    columns: DataColumns<'a>,
    /// For each column, its key's id and type.
    keys: Vec<(String, &'static str)>,
}

impl<'a> DataKeys<'a> {
    fn new(columns: DataColumns<'a>, domain: &str, rows: impl Iterator<Item = Option<u32>> + Clone) -> Self {
        let key = |column: usize| {
            let values: Vec<Value> = rows.clone().filter_map(|row| columns.get(column, row)).collect();
            let (start, kind) = match value_key(values.iter()) {
                Some((MIXED_KEY, "double")) => (NUMBER_DATA_KEY, "double"),
                Some((MIXED_KEY, kind)) => (JSON_DATA_KEY, kind),
                found => ("data_", found.map_or("string", |(_, kind)| kind)),
            };
            (format!("{start}{domain}_{column}"), kind)
        };
        Self { keys: (0..columns.names.len()).map(key).collect(), columns }
    }

    fn data(&self, row: Option<u32>) -> String {
        let datum = |(column, value): (usize, Value)| {
            let (id, kind) = &self.keys[column];
            let text = if id.starts_with(JSON_DATA_KEY) {
                json_escaped(&json_of(&value))
            } else {
                value_text(&value, (id, kind))
            };
            data([Some((id, text))])
        };
        self.columns.row(row).map(datum).collect()
    }
}

pub fn write(graph: &Snapshot, out: &mut impl Write) -> io::Result<()> {
    let (mut keys, axes) = (BTreeSet::new(), graph.axes());
    let of_vertices =
        DataKeys::new(graph.vertex_data(axes), "node", graph.vertices.iter().map(|vertex| Some(vertex.slot)));
    let of_edges = DataKeys::new(graph.edge_data(&[]), "edge", graph.edges.iter().map(|edge| edge.record));
    keys.extend(axes.iter().map(|&axis| ("node", axis, axis, "float")));
    for vertex in &graph.vertices {
        keys.extend(vertex.label.as_ref().map(|_| ("node", "label", "label", "string")));
    }
    let value_key = value_key(graph.vertices.iter().map(|vertex| &vertex.value));
    keys.extend(value_key.map(|(id, kind)| ("node", id, "value", kind)));
    keys.extend(graph.cut_off.as_ref().map(|_| ("graph", STATUS, STATUS, "string")));
    keys.extend(graph.weighted.then_some(("edge", "weight", "weight", "double")));
    keys.extend(graph.edges.iter().find_map(|edge| graph.state(edge)).map(|_| ("edge", "state", "state", "string")));

    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    let data_keys = [("node", &of_vertices), ("edge", &of_edges)].into_iter().flat_map(|(domain, all)| {
        all.keys.iter().zip(&all.columns.names).map(move |((id, kind), name)| (domain, &**id, &**name, *kind))
    });
    for (domain, id, name, kind) in keys.into_iter().chain(data_keys) {
        let name = escaped(name);
        writeln!(out, r#"  <key id="{id}" for="{domain}" attr.name="{name}" attr.type="{kind}"/>"#)?;
    }
    writeln!(out, r#"  <graph edgedefault="{}">"#, if graph.directed { "directed" } else { "undirected" })?;
    if let Some(note) = &graph.cut_off {
        writeln!(out, "    {}", data([Some((STATUS, note.clone()))]))?;
    }
    for vertex in &graph.vertices {
        let point = vertex.point.filter(|_| !axes.is_empty());
        let data = data([
            vertex.label.clone().map(|label| ("label", label)),
            value_key.filter(|_| vertex.value != Value::None).map(|key| (key.0, value_text(&vertex.value, key))),
            point.map(|[x, _]| ("x", x.to_string())),
            point.map(|[_, y]| ("y", y.to_string())),
        ]) + &of_vertices.data(Some(vertex.slot));
        writeln!(out, r#"    <node id="{}">{data}</node>"#, escaped(&vertex.id))?;
    }
    for edge in &graph.edges {
        let [source, target] = graph.ends(edge).map(|end| escaped(&end.id));
        let data = data([
            graph.weight(edge).map(|weight| ("weight", format!("{weight:?}"))),
            graph.state(edge).map(|state| ("state", cell_text(state))),
        ]) + &of_edges.data(edge.record);
        writeln!(out, r#"    <edge source="{source}" target="{target}">{data}</edge>"#)?;
    }
    writeln!(out, "  </graph>\n</graphml>")
}
