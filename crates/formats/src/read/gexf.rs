//! GEXF, as Gephi writes it. Nested vertices are flattened, and times are left out.

use superstep_base::{Error, Result};

use super::attributes::{Attribute, AttributeType, declared_type, is_two_way};
use super::collector::Collector;
use super::xml::{DeclaredAttributes, XmlElement, XmlReader};

struct GexfReader<'c, 'a> {
    graph: &'c mut Collector<'a>,
    for_vertices: DeclaredAttributes,
    for_edges: DeclaredAttributes,
    two_way: bool,
}

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    let (text, mut graphs) = (graph.text, 0);
    XmlReader::read(text, "gexf", |xml, element| match &*element.name {
        "graph" if graphs > 0 => Err(Error::input("the file holds more than one graph")),
        "graph" => {
            graphs += 1;
            let said = element.get("defaultedgetype").map(is_two_way).transpose()?;
            let two_way = said.unwrap_or(true);
            graph.declare_direction(!two_way, if said.is_some() { "`defaultedgetype`" } else { "GEXF's default" });
            if element.get("mode") == Some("dynamic") {
                graph.note("times left out");
            }
            let mut file = GexfReader {
                graph,
                for_vertices: DeclaredAttributes::default(),
                for_edges: DeclaredAttributes::default(),
                two_way,
            };
            xml.children(|xml, part| file.part(xml, part))
        }
        _ => xml.skip(),
    })?;
    graph.warn_of_unlisted_vertices();
    if graphs == 0 { Err(Error::input("the file has no <graph>")) } else { Ok(()) }
}

impl GexfReader<'_, '_> {
    fn part(&mut self, xml: &mut XmlReader<'_>, part: &XmlElement) -> Result<()> {
        match &*part.name {
            "attributes" => {
                let declared =
                    if part.get("class") == Some("edge") { &mut self.for_edges } else { &mut self.for_vertices };
                xml.children(|xml, attribute| {
                    let (id, kind) = (attribute.need("id")?, declared_type(attribute.get("type")));
                    declared.add(id, attribute.get("title").unwrap_or(id), kind, xml.default()?);
                    Ok(())
                })
            }
            "nodes" | "edges" => xml.children(|xml, part| self.part(xml, part)),
            "node" => {
                let attributes = self.attributes(xml, part)?;
                self.graph.list_vertex(part.need("id")?, &attributes).map(drop)
            }
            "edge" => {
                let attributes = self.attributes(xml, part)?;
                let two_way = part.get("type").map_or(Ok(self.two_way), is_two_way)?;
                self.graph.edge(part.at, [part.need("source")?, part.need("target")?], &attributes, Some(two_way))
            }
            _ => xml.skip(),
        }
    }

    fn declared(&self, element: &XmlElement) -> &DeclaredAttributes {
        if element.name == "node" { &self.for_vertices } else { &self.for_edges }
    }

    fn attributes(&mut self, xml: &mut XmlReader<'_>, of: &XmlElement) -> Result<Vec<Attribute<'static>>> {
        let mut attributes = self.declared(of).defaults.clone();
        attributes.extend(of.data(&["id", "source", "target", "type"]));
        xml.children(|xml, child| match &*child.name {
            "attvalues" => xml.children(|xml, datum| {
                let id = datum.get("id").map_or_else(|| datum.need("for"), |id| Ok(datum.get("for").unwrap_or(id)))?;
                attributes.push(self.declared(of).datum(id, datum.need("value")?.to_owned()));
                xml.skip()
            }),
            "position" => {
                // Gephi's y grows upwards.
                for (axis, sign) in [("x", 1.0), ("y", -1.0)] {
                    let number = child.get(axis).and_then(|text| text.trim().parse::<f32>().ok());
                    attributes.extend(
                        number.map(|number| {
                            Attribute::new(axis, (sign * number).to_string(), AttributeType::Float).drawn()
                        }),
                    );
                }
                xml.skip()
            }
            _ => self.part(xml, child),
        })?;
        Ok(attributes)
    }
}
