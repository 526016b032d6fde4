//! Graphviz's DOT: chains of edges, subgraphs as their ends, and defaults that hold within a subgraph.

mod tokens;

use std::borrow::Cow;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use superstep_base::{Error, Result};
use superstep_graph::Limit;
use winnow::combinator::alt;

use self::tokens::{DotId, NAME_PLACEHOLDER, keyword};
use super::attributes::{Attribute, AttributeType, named};
use super::collector::Collector;
use super::cursor::TextCursor;

type DotName<'a> = Cow<'a, str>;
type VertexSet<'a> = IndexSet<DotName<'a>, RandomState>;
type StrictEdges<'a> = IndexMap<[DotName<'a>; 2], (usize, Vec<Attribute<'a>>), RandomState>;

#[derive(Clone, Default)]
struct DefaultAttributes<'a> {
    vertex: Vec<Attribute<'a>>,
    edge: Vec<Attribute<'a>>,
}

struct DotReader<'c, 'a> {
    graph: &'c mut Collector<'a>,
    cursor: TextCursor<'a>,
    directed: bool,
    /// A strict graph merges parallel edges, so its edges wait here, each with its byte, until the end.
    strict: Option<StrictEdges<'a>>,
    /// A subgraph that is opened again still has its vertices.
    subgraphs: HashMap<DotName<'a>, VertexSet<'a>>,
}

/// Reads up to the first `{`, and returns whether the graph is strict and whether it is directed.
fn head(cursor: &mut TextCursor<'_>) -> Result<(bool, bool)> {
    let strict = cursor.take(keyword("strict")).is_some();
    let directed = cursor.take(keyword("digraph")).is_some();
    if !directed && cursor.take(keyword("graph")).is_none() {
        return Err(cursor.expected("`graph` or `digraph`"));
    }
    DotId::take(cursor);
    cursor.need("{").map(|()| (strict, directed))
}

pub fn starts(text: &str) -> bool {
    head(&mut TextCursor::new(text)).is_ok()
}

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    let mut cursor = TextCursor::new(graph.text);
    let (strict, directed) = head(&mut cursor)?;
    graph.declare_direction(directed, if directed { "`digraph`" } else { "`graph`" });
    let mut dot =
        DotReader { graph, cursor, directed, strict: strict.then(IndexMap::default), subgraphs: HashMap::default() };
    dot.statements(DefaultAttributes::default(), 1)?;
    dot.cursor.skip(";");
    if !dot.cursor.at_end() {
        return Err(dot.cursor.locate(Error::input("the file goes on after the graph's last `}`")));
    }
    for (ends, (at, attributes)) in dot.strict.take().unwrap_or_default() {
        dot.add_edge(at, [&ends[0], &ends[1]], &attributes)?;
    }
    Ok(())
}

/// Sets each of `more` in `attributes`.
fn merge<'a>(attributes: &mut Vec<Attribute<'a>>, more: &[Attribute<'a>]) {
    attributes.retain(|attribute| named(more, &attribute.name).is_none());
    attributes.extend_from_slice(more);
}

impl<'a> DotReader<'_, 'a> {
    /// Reads up to the closing brace, and returns the vertices that a subgraph names.
    fn statements(&mut self, mut defaults: DefaultAttributes<'a>, depth: u64) -> Result<VertexSet<'a>> {
        Limit::NESTING.check(depth).map_err(|error| self.cursor.locate(error))?;
        let mut members = VertexSet::default();
        while !self.cursor.skip("}") {
            let (start, mut ahead) = (self.cursor, self.cursor);
            if self.cursor.skip(";") {
            } else if self.cursor.take(keyword("node")).is_some() {
                merge(&mut defaults.vertex, &self.settings()?);
            } else if self.cursor.take(keyword("edge")).is_some() {
                merge(&mut defaults.edge, &self.settings()?);
            } else if self.cursor.take(keyword("graph")).is_some() {
                self.settings()?;
            } else if DotId::take(&mut ahead).is_some() && ahead.skip("=") {
                self.cursor = ahead;
                self.word("a value")?;
            } else {
                let groups = self.chain(&defaults, depth).map_err(|error| start.locate(error))?;
                members.extend(groups.into_iter().flatten().filter(|_| depth > 1));
            }
        }
        Ok(members)
    }

    /// One vertex or subgraph, or several with edges between them.
    fn chain(&mut self, defaults: &DefaultAttributes<'a>, depth: u64) -> Result<Vec<VertexSet<'a>>> {
        let (at, mut groups) = (self.cursor.at(), vec![self.group(defaults, depth)?]);
        while let Some(arrow) = self.cursor.take(alt(("->", "--"))) {
            if (arrow == "->") != self.directed {
                let (kind, own) = if self.directed { ("digraph", "->") } else { ("graph", "--") };
                return Err(self
                    .cursor
                    .locate(Error::input(format!("the edges of a `{kind}` are `{own}`, not `{arrow}`"))));
            }
            groups.push(self.group(defaults, depth)?);
        }
        let own = self.attributes()?;
        if let [vertices] = &groups[..] {
            vertices.iter().try_for_each(|name| self.describe(name, &own))?;
        }
        let sizes = groups.windows(2).map(|pair| pair[0].len() as u64 * pair[1].len() as u64);
        let earlier = self.strict.as_ref().map_or(self.graph.builder.num_edges(), IndexMap::len);
        Limit::EDGES.check(sizes.fold(earlier as u64, u64::saturating_add))?;
        let all = [&defaults.edge[..], &own].concat();
        for pair in groups.windows(2) {
            for (source, target) in pair[0].iter().flat_map(|source| pair[1].iter().map(move |target| (source, target)))
            {
                let Some(edges) = &mut self.strict else {
                    self.add_edge(at, [source, target], &all)?;
                    continue;
                };
                let turned = [target.clone(), source.clone()];
                let known = !self.directed && edges.contains_key(&turned);
                let ends = if known { turned } else { [source.clone(), target.clone()] };
                merge(&mut edges.entry(ends).or_insert_with(|| (at, defaults.edge.clone())).1, &own);
            }
        }
        Ok(groups)
    }

    /// A subgraph, or vertices with commas between them.
    fn group(&mut self, defaults: &DefaultAttributes<'a>, depth: u64) -> Result<VertexSet<'a>> {
        let is_subgraph = self.cursor.take(keyword("subgraph")).is_some();
        let name = if is_subgraph { DotId::take(&mut self.cursor) } else { None };
        if self.cursor.skip("{") {
            let members = self.statements(defaults.clone(), depth + 1)?;
            let Some(name) = name else { return Ok(members) };
            let all = self.subgraphs.entry(name.text()).or_default();
            all.extend(members);
            return Ok(all.clone());
        }
        if is_subgraph {
            return Err(self.cursor.expected("`{`"));
        }
        let mut group = VertexSet::default();
        loop {
            let name = self.word("a vertex or `}`")?.text();
            // A port is a place on the vertex.
            while self.cursor.skip(":") {
                self.word("a port")?;
            }
            if !self.graph.builder.has_vertex(name.trim()) {
                self.describe(&name, &defaults.vertex)?;
            }
            group.insert(name);
            if !self.cursor.skip(",") {
                return Ok(group);
            }
        }
    }

    fn word(&mut self, what: &str) -> Result<DotId<'a>> {
        let hint = || "Put quotes round a name that holds more than letters, digits and `_`.".to_owned();
        DotId::take(&mut self.cursor).ok_or_else(|| self.cursor.expected(what).hint((!self.cursor.at_end()).then(hint)))
    }

    /// The attributes after `node`, `edge` or `graph`.
    fn settings(&mut self) -> Result<Vec<Attribute<'a>>> {
        { self.cursor }.need("[")?;
        self.attributes()
    }

    fn attributes(&mut self) -> Result<Vec<Attribute<'a>>> {
        let mut attributes = Vec::new();
        while self.cursor.skip("[") {
            while !self.cursor.skip("]") {
                let name = self.word("an attribute or `]`")?.text();
                let text = match self.cursor.skip("=") {
                    true if name == "label" => self.word("a value")?.label(),
                    true => self.word("a value")?.text(),
                    false => "true".into(),
                };
                attributes.push(Attribute::new(name, text, AttributeType::Untyped));
                self.cursor.take(alt((',', ';')));
            }
        }
        Ok(attributes)
    }

    fn describe(&mut self, name: &str, attributes: &[Attribute<'a>]) -> Result<()> {
        let mut kept: Vec<_> = named(attributes, "value").into_iter().cloned().collect();
        let label = named(attributes, "label").map(|label| label.text.replace(NAME_PLACEHOLDER, name));
        kept.extend(label.map(|label| Attribute::new("label", label, AttributeType::Text)));
        let number = self.graph.describe_vertex(name, &kept)?;
        let place = named(attributes, "pos").map_or("", |place| place.text.trim_end_matches('!'));
        let mut coordinates = place.split(',').map_while(|number| number.trim().parse::<f32>().ok());
        if let (Some(x), Some(y)) = (coordinates.next(), coordinates.next()) {
            // Graphviz's y grows upwards.
            self.graph.builder.set_point(number, [x, -y]);
        }
        Ok(())
    }

    fn add_edge(&mut self, at: usize, ends: [&str; 2], attributes: &[Attribute<'a>]) -> Result<()> {
        let two_way =
            self.directed && named(attributes, "dir").is_some_and(|dir| ["both", "none"].contains(&&*dir.text));
        self.graph.at(at, |graph| graph.edge(at, ends, attributes, two_way.then_some(true)))
    }
}
