//! DOT's grammar.

use std::borrow::Cow;

use superstep_base::{Error, Result};
use winnow::combinator::alt;

use super::statements::{DefaultsFor, DotGraph};
use super::tokens::{DotId, keyword};
use crate::read::attributes::{Attribute, AttributeType};
use crate::read::cursor::TextCursor;

struct DotParser<'a> {
    cursor: TextCursor<'a>,
    graph: DotGraph<'a>,
    graph_name: Cow<'a, str>,
}

/// What stands on one side of an arrow.
enum EdgeOperand {
    Vertices(Vec<u32>),
    Subgraph(usize),
}

/// Reads up to the first `{`, and returns the empty graph and its name.
pub fn head<'a>(cursor: &mut TextCursor<'a>) -> Result<(DotGraph<'a>, Cow<'a, str>)> {
    let strict = cursor.take(keyword("strict")).is_some();
    let directed = cursor.take(keyword("digraph")).is_some();
    if !directed && cursor.take(keyword("graph")).is_none() {
        return Err(cursor.expected("`graph` or `digraph`"));
    }
    let name = DotId::take(cursor).map(DotId::name).unwrap_or_default();
    cursor.need("{").map(|()| (DotGraph::new(directed, strict), name))
}

pub fn parse(text: &str) -> Result<DotGraph<'_>> {
    let mut cursor = TextCursor::new(text);
    let (graph, graph_name) = head(&mut cursor)?;
    let mut parser = DotParser { cursor, graph, graph_name };
    parser.statements()?;
    parser.cursor.skip(";");
    match parser.cursor.at_end() {
        true => Ok(parser.graph),
        false => Err(parser.cursor.locate(Error::input("the file goes on after the graph's last `}`"))),
    }
}

impl<'a> DotParser<'a> {
    /// Reads up to the closing brace.
    fn statements(&mut self) -> Result<()> {
        while !self.cursor.skip("}") {
            let (start, mut ahead) = (self.cursor, self.cursor);
            if self.cursor.skip(";") {
            } else if self.cursor.take(keyword("node")).is_some() {
                let attributes = self.required_attributes()?;
                self.graph.set_defaults(DefaultsFor::Vertices, &attributes).map_err(|error| start.locate(error))?;
            } else if self.cursor.take(keyword("edge")).is_some() {
                let attributes = self.required_attributes()?;
                self.graph.set_defaults(DefaultsFor::Edges, &attributes).map_err(|error| start.locate(error))?;
            } else if self.cursor.take(keyword("graph")).is_some() {
                self.required_attributes()?;
            } else if DotId::take(&mut ahead).is_some() && ahead.skip("=") {
                self.cursor = ahead;
                self.id("a value")?;
            } else {
                self.chain().map_err(|error| start.locate(error))?;
            }
        }
        Ok(())
    }

    /// One operand, or several with arrows between them.
    fn chain(&mut self) -> Result<()> {
        let (at, mut operands) = (self.cursor.at(), vec![self.operand()?]);
        while let Some(arrow) = self.cursor.take(alt(("->", "--"))) {
            let (kind, own) = if self.graph.directed { ("digraph", "->") } else { ("graph", "--") };
            if arrow != own {
                let error = Error::input(format!("the edges of a `{kind}` are `{own}`, not `{arrow}`"));
                return Err(self.cursor.locate(error));
            }
            operands.push(self.operand()?);
        }
        let attributes = self.attributes()?;
        match &operands[..] {
            // Graphviz ignores attributes after a subgraph.
            [EdgeOperand::Subgraph(_)] => {}
            [EdgeOperand::Vertices(all)] => all.iter().for_each(|&v| self.graph.describe_vertex(v, &attributes)),
            _ => {
                let vertices = |operand| match operand {
                    EdgeOperand::Vertices(vertices) => vertices,
                    EdgeOperand::Subgraph(index) => self.graph.members(index),
                };
                let groups: Vec<_> = operands.into_iter().map(vertices).collect();
                self.graph.add_edges(at, &groups, attributes)?;
            }
        }
        Ok(())
    }

    /// A subgraph, or vertices with commas between them.
    fn operand(&mut self) -> Result<EdgeOperand> {
        let is_subgraph = self.cursor.take(keyword("subgraph")).is_some();
        let name = if is_subgraph { DotId::take(&mut self.cursor) } else { None };
        if self.cursor.skip("{") {
            let index = self.graph.open_subgraph(name.map(DotId::name))?;
            self.statements()?;
            self.graph.close_subgraph();
            return Ok(EdgeOperand::Subgraph(index));
        }
        if is_subgraph {
            return Err(self.cursor.expected("`{`"));
        }
        let mut vertices = Vec::new();
        loop {
            let id = self.id("a vertex or `}`")?;
            if let Some(word) = id.ambiguous_word() {
                self.graph.ambiguous_name.get_or_insert(word.into());
            }
            vertices.push(self.graph.vertex(id.name())?);
            // A port is a place on the vertex.
            while self.cursor.skip(":") {
                self.id("a port")?;
            }
            if !self.cursor.skip(",") {
                return Ok(EdgeOperand::Vertices(vertices));
            }
        }
    }

    fn id(&mut self, what: &str) -> Result<DotId<'a>> {
        let hint = || "Put quotes round a name that holds more than letters, digits and `_`.".to_owned();
        DotId::take(&mut self.cursor).ok_or_else(|| self.cursor.expected(what).hint((!self.cursor.at_end()).then(hint)))
    }

    /// The attributes after `node`, `edge` or `graph`.
    fn required_attributes(&mut self) -> Result<Vec<Attribute<'a>>> {
        { self.cursor }.need("[")?;
        self.attributes()
    }

    fn attributes(&mut self) -> Result<Vec<Attribute<'a>>> {
        let mut attributes = Vec::new();
        while self.cursor.skip("[") {
            while !self.cursor.skip("]") {
                let name = self.id("an attribute or `]`")?.name();
                let text = match self.cursor.skip("=") {
                    true if name == "label" => self.id("a value")?.label(&self.graph_name),
                    true if name == "key" => self.id("a value")?.name(),
                    true => self.id("a value")?.value(),
                    false => "true".into(),
                };
                attributes.push(Attribute::new(name, text, AttributeType::Untyped));
                self.cursor.take(alt((',', ';')));
            }
        }
        attributes.shrink_to_fit();
        Ok(attributes)
    }
}
