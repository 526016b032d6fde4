//! What DOT's statements do, as in Graphviz's `cgraph`: defaults, subgraphs, and edges that are named twice.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use superstep_base::Result;
use superstep_graph::Limit;

use crate::read::attributes::Attribute;

/// The index of the graph itself among its subgraphs.
const ROOT: usize = 0;
/// Each change of the defaults copies them.
const DEFAULTS: Limit = Limit::new(200, "default attributes");

#[derive(Clone, Copy)]
pub enum DefaultsFor {
    Vertices,
    Edges,
}

/// Those of one vertex, or of the edges of one statement.
#[derive(Clone)]
pub struct DotAttributes<'a> {
    /// As they were when it was created.
    defaults: Rc<Vec<Attribute<'a>>>,
    /// The last of a name counts.
    own: Vec<Attribute<'a>>,
}

impl<'a> DotAttributes<'a> {
    pub fn all(&self) -> Vec<Attribute<'a>> {
        [&self.defaults[..], &self.own].concat()
    }
}

pub struct DotEdge {
    pub ends: [u32; 2],
    /// An index into [`DotGraph::edge_attributes`].
    pub attributes: u32,
}

/// It keeps its vertices and its defaults when it is opened again.
#[derive(Default)]
struct DotSubgraph<'a> {
    members: BTreeSet<u32>,
    defaults: [Vec<Attribute<'a>>; 2],
}

/// A subgraph whose `}` is still to come, with the defaults that hold in it.
struct OpenSubgraph<'a> {
    index: usize,
    defaults: [Rc<Vec<Attribute<'a>>>; 2],
}

pub struct DotGraph<'a> {
    pub directed: bool,
    strict: bool,
    pub vertices: IndexMap<Cow<'a, str>, DotAttributes<'a>, RandomState>,
    pub edges: Vec<DotEdge>,
    /// Each with the offset of its statement.
    pub edge_attributes: Vec<(usize, DotAttributes<'a>)>,
    /// The first vertex that is written like `1a`.
    pub ambiguous_name: Option<Cow<'a, str>>,
    subgraphs: Vec<DotSubgraph<'a>>,
    /// By parent and name: two parents can each have a subgraph of one name.
    named_subgraphs: HashMap<(usize, Cow<'a, str>), usize>,
    open: Vec<OpenSubgraph<'a>>,
    /// The edges that a later statement can name: by ends and `key`, and in a strict graph by ends alone.
    known_edges: HashMap<([u32; 2], Option<Cow<'a, str>>), usize>,
    updated_edges: HashSet<usize>,
}

/// Sets each of `more` in `attributes`.
fn merge<'a>(attributes: &mut Vec<Attribute<'a>>, more: &[Attribute<'a>]) {
    attributes.retain(|old| more.iter().all(|new| new.name != old.name));
    attributes.extend_from_slice(more);
}

impl<'a> DotGraph<'a> {
    pub fn new(directed: bool, strict: bool) -> Self {
        Self {
            directed,
            strict,
            vertices: IndexMap::default(),
            edges: Vec::new(),
            edge_attributes: Vec::new(),
            ambiguous_name: None,
            subgraphs: vec![DotSubgraph::default()],
            named_subgraphs: HashMap::default(),
            open: vec![OpenSubgraph { index: ROOT, defaults: Default::default() }],
            known_edges: HashMap::default(),
            updated_edges: HashSet::default(),
        }
    }

    fn innermost(&self) -> &OpenSubgraph<'a> {
        &self.open[self.open.len() - 1]
    }

    pub fn set_defaults(&mut self, kind: DefaultsFor, attributes: &[Attribute<'a>]) -> Result<()> {
        let Some(open) = self.open.last_mut() else { return Ok(()) };
        merge(&mut self.subgraphs[open.index].defaults[kind as usize], attributes);
        merge(Rc::make_mut(&mut open.defaults[kind as usize]), attributes);
        DEFAULTS.check(open.defaults[kind as usize].len() as u64)
    }

    /// Returns its index.
    pub fn open_subgraph(&mut self, name: Option<Cow<'a, str>>) -> Result<usize> {
        Limit::NESTING.check(self.open.len() as u64 + 1)?;
        let (parent, mut defaults) = (self.innermost().index, self.innermost().defaults.clone());
        let new = self.subgraphs.len();
        let index = name.map_or(new, |name| *self.named_subgraphs.entry((parent, name)).or_insert(new));
        self.subgraphs.extend((index == new).then(DotSubgraph::default));
        for (inherited, own) in defaults.iter_mut().zip(&self.subgraphs[index].defaults) {
            if !own.is_empty() {
                merge(Rc::make_mut(inherited), own);
            }
        }
        self.open.push(OpenSubgraph { index, defaults });
        Ok(index)
    }

    pub fn close_subgraph(&mut self) {
        self.open.pop();
    }

    /// In the order in which the graph first named them.
    pub fn members(&self, subgraph: usize) -> Vec<u32> {
        self.subgraphs[subgraph].members.iter().copied().collect()
    }

    /// Adds the vertex if it is new, puts it in the open subgraphs, and returns its index.
    pub fn vertex(&mut self, id: Cow<'a, str>) -> Result<u32> {
        let defaults = self.innermost().defaults[DefaultsFor::Vertices as usize].clone();
        let entry = self.vertices.entry(id);
        let index = entry.index() as u32;
        entry.or_insert(DotAttributes { defaults, own: Vec::new() });
        Limit::VERTICES.check(self.vertices.len() as u64)?;
        for open in self.open[1..].iter().rev() {
            if !self.subgraphs[open.index].members.insert(index) {
                break;
            }
        }
        Ok(index)
    }

    pub fn describe_vertex(&mut self, index: u32, attributes: &[Attribute<'a>]) {
        self.vertices[index as usize].own.extend_from_slice(attributes);
    }

    /// Adds an edge from each vertex of a group to each of the next group, for the statement at byte `at`.
    pub fn add_edges(&mut self, at: usize, groups: &[Vec<u32>], own: Vec<Attribute<'a>>) -> Result<()> {
        let sizes = groups.windows(2).map(|pair| pair[0].len() as u64 * pair[1].len() as u64);
        Limit::EDGES.check(sizes.fold(self.edges.len() as u64, u64::saturating_add))?;
        let key = own.iter().rfind(|attribute| attribute.name == "key").map(|key| key.text.clone());
        let defaults = self.innermost().defaults[DefaultsFor::Edges as usize].clone();
        let attributes = self.edge_attributes.len() as u32;
        self.edge_attributes.push((at, DotAttributes { defaults, own }));
        for pair in groups.windows(2) {
            for ends in pair[0].iter().flat_map(|&source| pair[1].iter().map(move |&target| [source, target])) {
                self.add_edge(DotEdge { ends, attributes }, &key);
            }
        }
        Ok(())
    }

    fn add_edge(&mut self, edge: DotEdge, key: &Option<Cow<'a, str>>) {
        if !self.strict && key.is_none() {
            return self.edges.push(edge);
        }
        let [a, b] = edge.ends;
        let ends = if self.directed { [a, b] } else { [a.min(b), a.max(b)] };
        if let Some(&known) = self.known_edges.get(&(ends, key.clone())) {
            return self.update_edge(known, edge.attributes);
        }
        // A strict graph ignores a parallel edge that has a new key.
        if self.strict && *self.known_edges.entry((ends, None)).or_insert(self.edges.len()) != self.edges.len() {
            return;
        }
        self.known_edges.insert((ends, key.clone()), self.edges.len());
        self.edges.push(edge);
    }

    /// Other edges may share the edge's attributes, so its first update makes a copy.
    fn update_edge(&mut self, edge: usize, statement: u32) {
        let (at, more) =
            (self.edge_attributes[statement as usize].0, self.edge_attributes[statement as usize].1.own.clone());
        if more.is_empty() {
            return;
        }
        if self.updated_edges.insert(edge) {
            let copy = self.edge_attributes[self.edges[edge].attributes as usize].clone();
            self.edges[edge].attributes = self.edge_attributes.len() as u32;
            self.edge_attributes.push(copy);
        }
        let (own_at, attributes) = &mut self.edge_attributes[self.edges[edge].attributes as usize];
        *own_at = at;
        attributes.own.extend(more);
    }
}
