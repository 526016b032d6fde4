//! Graphviz's DOT. A later statement can change any vertex or edge, so the whole file is parsed before any is added.

mod parser;
mod statements;
mod tokens;

use std::borrow::Cow;

use foldhash::HashMap;
use superstep_base::{Result, abridged};

use self::statements::{DotAttributes, DotGraph};
use self::tokens::NAME_PLACEHOLDER;
use super::attributes::{Attribute, AttributeRole, AttributeType, named};
use super::collector::Collector;
use super::cursor::TextCursor;

pub fn starts(text: &str) -> bool {
    parser::head(&mut TextCursor::new(text)).is_ok()
}

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    let dot = parser::parse(graph.text)?;
    graph.declare_direction(dot.directed, if dot.directed { "`digraph`" } else { "`graph`" });
    if let Some(word) = dot.ambiguous_name.as_deref().map(|word| abridged(word, 40)) {
        graph.doubt(format!("`{word}` was read as one name, but without quotes Graphviz splits it in two"));
    }
    let names = vertex_names(&dot, graph);
    for (name, (_, attributes)) in names.iter().zip(&dot.vertices) {
        add_vertex(name, attributes, graph)?;
    }
    for edge in &dot.edges {
        let (at, attributes) = &dot.edge_attributes[edge.attributes as usize];
        let (mut attributes, ends) = (attributes.all(), edge.ends.map(|end| &*names[end as usize]));
        for attribute in &mut attributes {
            if attribute.text.contains(NAME_PLACEHOLDER) {
                attribute.text = attribute.text.replace(NAME_PLACEHOLDER, "N").into();
            }
        }
        let two_way =
            dot.directed && named(&attributes, "dir").is_some_and(|dir| ["both", "none"].contains(&&*dir.text));
        graph.at(*at, |graph| graph.edge(*at, ends, &attributes, two_way.then_some(true)))?;
    }
    Ok(())
}

/// Names lose their outer spaces. Where that would merge two of Graphviz's vertices, a name keeps them inside quotes.
fn vertex_names<'d>(dot: &'d DotGraph<'_>, graph: &mut Collector<'_>) -> Vec<Cow<'d, str>> {
    let mut padded: HashMap<&str, usize> = HashMap::default();
    dot.vertices.keys().filter(|id| id.trim() != *id).for_each(|id| *padded.entry(id.trim()).or_default() += 1);
    let is_taken = |name: &str| dot.vertices.contains_key(name) || padded.contains_key(name);
    let name = |id: &'d Cow<'_, str>| {
        if id.trim() == id || padded[id.trim()] == 1 && !dot.vertices.contains_key(id.trim()) {
            return Cow::Borrowed(id.trim());
        }
        graph.note("quotes kept round names that differ only in outer spaces");
        let mut name = format!("\"{id}\"");
        while is_taken(&name) {
            name.push('\'');
        }
        Cow::Owned(name)
    };
    dot.vertices.keys().map(name).collect()
}

fn add_vertex(name: &str, attributes: &DotAttributes<'_>, graph: &mut Collector<'_>) -> Result<()> {
    let all = attributes.all();
    // Graphviz's tools write `label="\N"` for no label.
    let label = named(&all, "label").filter(|label| !label.text.chars().eq([NAME_PLACEHOLDER]));
    let label =
        label.map(|label| Attribute::new("label", label.text.replace(NAME_PLACEHOLDER, name), AttributeType::Text));
    let others =
        all.iter().filter(|it| !["label", "xlabel", "pos"].iter().any(|key| it.name.eq_ignore_ascii_case(key)));
    // Graphviz places a vertex by `pos` alone.
    let role = |it: &Attribute<'_>| if it.is_called("x") || it.is_called("y") { AttributeRole::Data } else { it.role };
    let kept: Vec<_> = others.map(|it| Attribute { role: role(it), ..it.clone() }).chain(label).collect();
    let number = graph.describe_vertex(name, &kept)?;
    let place = named(&all, "pos").map_or("", |place| place.text.trim_end_matches('!'));
    let mut coordinates = place.split(',').map_while(|number| number.trim().parse::<f32>().ok());
    if let (Some(x), Some(y)) = (coordinates.next(), coordinates.next()) {
        // Graphviz's y grows upwards.
        graph.builder.set_point(number, [x, -y]);
    }
    Ok(())
}
