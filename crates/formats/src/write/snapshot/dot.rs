//! DOT. Values and weights are written twice: exactly, to be read back, and briefly, for Graphviz to draw.

use std::io::{self, Write};

use superstep_base::Value;

use super::data::DataColumns;
use crate::Snapshot;
use crate::cells::cell_text;
use crate::write::STATUS;

/// Graphviz refuses a quoted string of more than 16,384 bytes, but joins shorter ones.
const LONGEST_STRING: usize = 16_000;

/// A DOT string for exactly `text`.
///
/// Between quotes, Graphviz keeps `\\` as two backslashes and reads `\"` as a quote. So an unpaired backslash cannot
/// stand before a quote, a line break or the end, and is written there as the HTML string `<\>`.
fn quoted(text: &str) -> String {
    let (mut string, mut rest, mut piece_start) = (String::from('"'), text.chars().peekable(), 0);
    while let Some(c) = rest.next() {
        if string.len() - piece_start > LONGEST_STRING {
            string += "\" + \"";
            piece_start = string.len();
        }
        match c {
            '"' => string += "\\\"",
            '\\' => match rest.next_if(|next| !matches!(next, '"' | '\n' | '\r')) {
                Some(next) => string.extend([c, next]),
                None => string += r#"" + <\> + ""#,
            },
            _ => string.push(c),
        }
    }
    string + "\""
}

/// In an attribute's value, a backslash starts an escape.
fn escaped(text: &str) -> String {
    text.replace('\\', r"\\")
}

/// In a label, `&` starts an entity too.
fn label(text: &str) -> String {
    escaped(&text.replace(char::is_control, " ").replace('&', "&amp;"))
}

/// The attributes of one row, each with its name in quotes.
fn data(columns: &DataColumns<'_>, row: Option<u32>) -> impl Iterator<Item = String> {
    columns.row(row).map(|(column, value)| {
        let (name, text) =
            (&columns.names[column], if let Value::Text(text) = &value { text.to_string() } else { cell_text(&value) });
        let text = if name == "label" { label(&text) } else { escaped(&text) };
        format!("{}={}", quoted(name), quoted(&text)).replace('\0', "\u{fffd}")
    })
}

fn statement<const N: usize>(
    head: &str,
    attributes: [(&str, Option<String>); N],
    data: impl Iterator<Item = String>,
    out: &mut impl Write,
) -> io::Result<()> {
    let given = attributes.into_iter().filter_map(|(name, text)| Some(format!("{name}={}", quoted(&text?))));
    match given.chain(data).collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => writeln!(out, "  {head};"),
        list => writeln!(out, "  {head} [{list}];"),
    }
}

pub fn write(graph: &Snapshot, out: &mut impl Write) -> io::Result<()> {
    let (kind, arrow) = if graph.directed { ("digraph", "->") } else { ("graph", "--") };
    writeln!(out, "{kind} {{")?;
    if let Some(note) = &graph.cut_off {
        statement("graph", [(STATUS, Some(note.clone())), ("label", Some(note.clone()))], std::iter::empty(), out)?;
    }
    let (vertex_data, edge_data) = (graph.vertex_data(&["pos", "xlabel"]), graph.edge_data(&["key", "dir"]));
    let draws_weights = graph.weighted && !edge_data.names.iter().any(|name| name == "label");
    let (exact, brief) = (|value: &Value| escaped(&cell_text(value)), |value: &Value| label(&value.brief(24)));
    for vertex in &graph.vertices {
        let (name, value) = (vertex.id.to_string(), Some(&vertex.value).filter(|value| **value != Value::None));
        // Graphviz would draw such a name as something else.
        let needs_label = (name.contains(['\\', '&']) || name.starts_with('%')) && is_one_line(&name);
        let attributes = [
            ("label", vertex.label.as_ref().or(needs_label.then_some(&name)).map(|text| label(text))),
            ("value", value.map(exact)),
            ("xlabel", value.map(brief)),
            ("pos", vertex.point.map(|[x, y]| format!("{x},{}", 0.0 - y))),
        ];
        statement(&quoted(&name), attributes, data(&vertex_data, Some(vertex.slot)), out)?;
    }
    for edge in &graph.edges {
        let [source, target] = graph.ends(edge).map(|end| quoted(&end.id.to_string()));
        let attributes = [
            ("weight", graph.weight(edge).map(|weight| format!("{weight:?}").trim_end_matches(".0").to_owned())),
            ("state", graph.state(edge).map(exact)),
            ("label", draws_weights.then(|| brief(&edge.value))),
        ];
        statement(&format!("{source} {arrow} {target}"), attributes, data(&edge_data, edge.record), out)?;
    }
    writeln!(out, "}}")
}

/// A label is read back on one line, and is dropped only if it then equals the name.
fn is_one_line(name: &str) -> bool {
    name.split(' ').all(|word| !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || c.is_control()))
}
