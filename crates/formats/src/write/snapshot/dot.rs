//! DOT. Values and weights are written twice: exactly, to be read back, and briefly, for Graphviz to draw.

use std::io::{self, Write};

use superstep_base::Value;

use crate::Snapshot;
use crate::cells::cell_text;

fn quoted(text: impl ToString) -> String {
    format!("\"{}\"", text.to_string().replace('\\', "\\\\").replace('"', "\\\""))
}

fn drawn(value: &Value) -> String {
    value.brief(24).replace(char::is_control, " ")
}

fn statement<const N: usize>(
    head: &str,
    attributes: [(&str, Option<String>); N],
    out: &mut impl Write,
) -> io::Result<()> {
    let given = attributes.into_iter().filter_map(|(name, text)| Some(format!("{name}={}", quoted(text?))));
    match given.collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => writeln!(out, "  {head};"),
        list => writeln!(out, "  {head} [{list}];"),
    }
}

pub fn write(graph: &Snapshot, out: &mut impl Write) -> io::Result<()> {
    let (kind, arrow) = if graph.directed { ("digraph", "->") } else { ("graph", "--") };
    writeln!(out, "{kind} {{")?;
    for vertex in &graph.vertices {
        let value = Some(&vertex.value).filter(|value| **value != Value::None);
        let attributes = [
            ("label", vertex.label.clone()),
            ("value", value.map(cell_text)),
            ("xlabel", value.map(drawn)),
            ("pos", vertex.point.map(|[x, y]| format!("{x},{}", 0.0 - y))),
        ];
        statement(&quoted(&vertex.id), attributes, out)?;
    }
    for edge in &graph.edges {
        let [source, target] = graph.ends(edge).map(|end| quoted(&end.id));
        let attributes = [
            ("weight", graph.weight(edge).map(|weight| format!("{weight:?}").trim_end_matches(".0").to_owned())),
            ("state", graph.state(edge).map(cell_text)),
            ("label", graph.weighted.then(|| drawn(&edge.value))),
            ("dir", graph.is_two_way_in_digraph(edge).then(|| "none".into())),
        ];
        statement(&format!("{source} {arrow} {target}"), attributes, out)?;
    }
    writeln!(out, "}}")
}
