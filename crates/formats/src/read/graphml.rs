//! GraphML, with the labels and positions that yEd puts in it. Nested graphs are flattened.

use superstep_base::{Error, Result};

use super::attributes::{Attribute, AttributeType, declared_type, flag, is_two_way};
use super::collector::Collector;
use super::xml::{DeclaredAttributes, XmlElement, XmlReader};
use crate::cells::{JSON_DATA_KEY, JSON_KEY, MIXED_KEY, NUMBER_DATA_KEY};

struct GraphmlReader<'c, 'a> {
    graph: &'c mut Collector<'a>,
    for_vertices: DeclaredAttributes,
    for_edges: DeclaredAttributes,
}

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    let (text, mut graphs) = (graph.text, 0);
    let mut file =
        GraphmlReader { graph, for_vertices: DeclaredAttributes::default(), for_edges: DeclaredAttributes::default() };
    XmlReader::read(text, "graphml", |xml, element| match &*element.name {
        "key" if graphs > 0 => Err(Error::input("a <key> must come before the <graph>")),
        "key" => file.key(xml, element),
        "graph" if graphs > 0 => Err(Error::input("the file holds more than one graph")),
        "graph" => {
            graphs += 1;
            file.graph(xml, element, None)
        }
        _ => xml.skip(),
    })?;
    graph.warn_of_unlisted_vertices();
    if graphs == 0 { Err(Error::input("the file has no <graph>")) } else { Ok(()) }
}

impl GraphmlReader<'_, '_> {
    fn key(&mut self, xml: &mut XmlReader<'_>, key: &XmlElement) -> Result<()> {
        let (id, default) = (key.need("id")?, xml.default()?);
        let kind = match (id, declared_type(key.get("attr.type"))) {
            (JSON_KEY, _) => AttributeType::Json,
            (MIXED_KEY, AttributeType::Float) => AttributeType::Number,
            (MIXED_KEY, _) => AttributeType::Untyped,
            (id, _) if id.starts_with(JSON_DATA_KEY) => AttributeType::Json,
            (id, _) if id.starts_with(NUMBER_DATA_KEY) => AttributeType::Number,
            (_, declared) => declared,
        };
        for (domain, declared) in [("node", &mut self.for_vertices), ("edge", &mut self.for_edges)] {
            if [domain, "all"].contains(&key.get("for").unwrap_or("all")) {
                declared.add(id, key.get("attr.name").unwrap_or(id), kind, default.clone());
            }
        }
        Ok(())
    }

    /// `outer` is whether the edges of the graph round this one run both ways.
    fn graph(&mut self, xml: &mut XmlReader<'_>, graph: &XmlElement, outer: Option<bool>) -> Result<()> {
        let two_way = graph.get("edgedefault").map(is_two_way).transpose()?.or(outer);
        if let (None, Some(two_way)) = (outer, two_way) {
            self.graph.declare_direction(!two_way, "`edgedefault`");
        }
        xml.children(|xml, element| match &*element.name {
            "node" => {
                let attributes = self.attributes(xml, element, two_way)?;
                self.graph.list_vertex(element.need("id")?, &attributes).map(drop)
            }
            "edge" => {
                let attributes = self.attributes(xml, element, two_way)?;
                let own = element.get("directed").map(flag).transpose()?.map(|directed| !directed);
                let ends = [element.need("source")?, element.need("target")?];
                self.graph.edge(element.at, ends, &attributes, own.or(two_way))
            }
            "hyperedge" => Err(Error::input("a <hyperedge> is not an edge between two vertices")),
            _ => xml.skip(),
        })
    }

    fn declared(&self, element: &XmlElement) -> &DeclaredAttributes {
        if element.name == "node" { &self.for_vertices } else { &self.for_edges }
    }

    fn attributes(
        &mut self,
        xml: &mut XmlReader<'_>,
        of: &XmlElement,
        two_way: Option<bool>,
    ) -> Result<Vec<Attribute<'static>>> {
        let (mut drawn, mut attributes) = (Vec::new(), self.declared(of).defaults.clone());
        attributes.extend(of.data(&["id", "source", "target", "directed", "sourceport", "targetport"]));
        xml.children(|xml, child| match &*child.name {
            "data" => {
                let mut nested = false;
                let text = xml.content(|xml, shape| {
                    nested = true;
                    yed(xml, shape, &mut drawn)
                })?;
                if !nested {
                    attributes.push(self.declared(of).datum(child.need("key")?, text));
                }
                Ok(())
            }
            "graph" => self.graph(xml, child, two_way),
            _ => xml.skip(),
        })?;
        // The last of a name counts. That should be plain data, or else the first that yEd draws.
        Ok(drawn.into_iter().rev().map(Attribute::drawn).chain(attributes).collect())
    }
}

fn yed(xml: &mut XmlReader<'_>, shape: &XmlElement, drawn: &mut Vec<Attribute<'static>>) -> Result<()> {
    match &*shape.name {
        "NodeLabel" | "EdgeLabel" | "Label.Text" => {
            let text = xml.text()?;
            drawn.extend((!text.trim().is_empty()).then(|| Attribute::new("label", text, AttributeType::Text)));
            return Ok(());
        }
        "Geometry" => {
            let number = |name| shape.get(name)?.parse::<f32>().ok();
            for (axis, size) in [("x", "width"), ("y", "height")] {
                let centre = number(axis).map(|corner| corner + number(size).unwrap_or(0.0) / 2.0);
                drawn.extend(centre.map(|centre| Attribute::new(axis, centre.to_string(), AttributeType::Float)));
            }
        }
        _ => {}
    }
    xml.children(|xml, part| yed(xml, part, drawn))
}
