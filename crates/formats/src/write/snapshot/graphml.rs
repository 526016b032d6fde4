//! GraphML. Values have a key for each type that occurs, as NetworkX writes them.

use std::collections::BTreeSet;
use std::io::{self, Write};

use superstep_base::Value;

use crate::Snapshot;
use crate::cells::{JSON_KEY, cell_text, json_of};

pub fn can_hold(c: char) -> bool {
    !matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}')
}

/// A reader turns the line breaks and tabs in an attribute into spaces, unless they are written as numbers.
fn escaped(text: impl ToString) -> String {
    let text = text.to_string().replace(|c| !can_hold(c), "\u{fffd}");
    quick_xml::escape::escape(text).replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;")
}

/// The key's id and type, and the text.
fn typed(value: &Value) -> Option<(&'static str, &'static str, String)> {
    Some(match value {
        Value::None => return None,
        Value::Bool(flag) => ("value_boolean", "boolean", flag.to_string()),
        Value::Int(int) => ("value_long", "long", int.to_string()),
        // Java's spelling, which Python and C read too.
        Value::Float(_) => {
            ("value_double", "double", value.to_string().replace("inf", "Infinity").replace("nan", "NaN"))
        }
        Value::Text(text) if text.chars().all(can_hold) => ("value_string", "string", text.to_string()),
        _ => (JSON_KEY, "string", json_of(value).replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff")),
    })
}

fn data<const N: usize>(data: [Option<(&str, String)>; N]) -> String {
    data.into_iter().flatten().map(|(key, text)| format!("<data key=\"{key}\">{}</data>", escaped(text))).collect()
}

pub fn write(graph: &Snapshot, out: &mut impl Write) -> io::Result<()> {
    let mut keys = BTreeSet::new();
    for vertex in &graph.vertices {
        keys.extend(vertex.label.as_ref().map(|_| ("node", "label", "label", "string")));
        keys.extend(vertex.point.iter().flat_map(|_| ["x", "y"].map(|axis| ("node", axis, axis, "float"))));
        keys.extend(typed(&vertex.value).map(|(id, kind, _)| ("node", id, "value", kind)));
    }
    keys.extend(graph.weighted.then_some(("edge", "weight", "weight", "double")));
    keys.extend(graph.edges.iter().find_map(|edge| graph.state(edge)).map(|_| ("edge", "state", "state", "string")));

    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    for (domain, id, name, kind) in keys {
        writeln!(out, r#"  <key id="{id}" for="{domain}" attr.name="{name}" attr.type="{kind}"/>"#)?;
    }
    writeln!(out, r#"  <graph edgedefault="{}">"#, if graph.directed { "directed" } else { "undirected" })?;
    for vertex in &graph.vertices {
        let data = data([
            vertex.label.clone().map(|label| ("label", label)),
            typed(&vertex.value).map(|(id, _, text)| (id, text)),
            vertex.point.map(|[x, _]| ("x", x.to_string())),
            vertex.point.map(|[_, y]| ("y", y.to_string())),
        ]);
        writeln!(out, r#"    <node id="{}">{data}</node>"#, escaped(&vertex.id))?;
    }
    for edge in &graph.edges {
        let [source, target] = graph.ends(edge).map(|end| escaped(&end.id));
        let way = if graph.is_two_way_in_digraph(edge) { r#" directed="false""# } else { "" };
        let data = data([
            graph.weight(edge).map(|weight| ("weight", format!("{weight:?}"))),
            graph.state(edge).map(|state| ("state", cell_text(state))),
        ]);
        writeln!(out, r#"    <edge source="{source}" target="{target}"{way}>{data}</edge>"#)?;
    }
    writeln!(out, "  </graph>\n</graphml>")
}
