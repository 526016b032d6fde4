//! The graph as it stands at a barrier, with its values, written so that it reads back the same.

mod csv;
mod data;
mod dot;
mod graphml;
mod json;

use std::io::{self, Write};

use superstep_base::{Value, abridged};
use superstep_graph::{Graph, Id, Point};
use superstep_model::RunState;

use crate::{GraphExport, cut_off_note};

#[derive(Clone, Debug)]
pub struct Snapshot {
    directed: bool,
    weighted: bool,
    /// In vertex order.
    vertices: Vec<SnapshotVertex>,
    edges: Vec<SnapshotEdge>,
    cut_off: Option<String>,
    /// Whether no run has changed its values.
    is_as_loaded: bool,
    /// As loaded, for its attributes.
    graph: Graph,
}

#[derive(Clone, Debug)]
struct SnapshotVertex {
    slot: u32,
    id: Id,
    label: Option<String>,
    point: Option<Point>,
    value: Value,
}

#[derive(Clone, Debug)]
struct SnapshotEdge {
    /// Places in the list of vertices.
    ends: [u32; 2],
    value: Value,
    /// `None` for one that a program added.
    record: Option<u32>,
}

impl SnapshotVertex {
    fn new(graph: &Graph, slot: u32, id: Id, value: Value) -> Self {
        // Without a label, the attribute `name` would be read back as one.
        let has_names = || graph.vertex_attributes().names().any(|name| name.trim().eq_ignore_ascii_case("name"));
        let label = graph.label(slot as usize).map(str::to_owned).or_else(|| has_names().then(|| id.to_string()));
        Self { slot, id, label, point: graph.points().get(slot as usize).copied(), value }
    }
}

impl Snapshot {
    /// The graph as loaded, with its first values.
    pub fn of_graph(graph: &Graph) -> Self {
        let vertex = |v| SnapshotVertex::new(graph, v as u32, graph.id(v), graph.first_value(v).clone());
        // igraph and NetworkX have no mixed graphs, so in a directed one a two-way record is an arc each way.
        let edges = graph.edges().enumerate().flat_map(|(record, (a, b, weight))| {
            let both = graph.summary().directed && a != b && graph.is_two_way(record);
            let arcs = [[a as u32, b as u32], [b as u32, a as u32]].into_iter().take(1 + usize::from(both));
            arcs.map(move |ends| SnapshotEdge { ends, value: Value::Float(weight), record: Some(record as u32) })
        });
        Self {
            directed: graph.summary().directed,
            weighted: graph.summary().weighted,
            vertices: (0..graph.num_vertices()).map(vertex).collect(),
            edges: edges.collect(),
            cut_off: None,
            is_as_loaded: true,
            graph: graph.clone(),
        }
    }

    /// The graph of a run. While the program has not changed it, it keeps the records of its file.
    pub fn of_run(state: &dyn RunState) -> Self {
        let graph = state.setup().graph();
        let vertex = |slot| SnapshotVertex::new(graph, slot, state.setup().id(slot), state.result(slot));
        let vertices: Vec<SnapshotVertex> = state.vertices().into_iter().map(vertex).collect();
        if !state.reshaped() {
            return Self { vertices, cut_off: cut_off_note(state), is_as_loaded: false, ..Self::of_graph(graph) };
        }
        let mut places = vec![None; state.setup().slots() as usize];
        vertices.iter().zip(0..).for_each(|(vertex, place)| places[vertex.slot as usize] = Some(place));
        // An edge into a removed vertex would bring that vertex back when the file is read.
        let arcs = vertices.iter().zip(0..).flat_map(|(vertex, source)| {
            let places = &places;
            state.edges(vertex.slot).into_iter().filter_map(move |(target, value)| {
                Some(SnapshotEdge { ends: [source, (*places.get(target as usize)?)?], value, record: None })
            })
        });
        let mut edges: Vec<SnapshotEdge> = arcs.collect();
        let directed = graph.summary().directed || !pair_up(&edges);
        if !directed {
            edges.retain(|edge| edge.ends[0] <= edge.ends[1]);
        }
        let weighted = graph.summary().weighted || edges.iter().any(|edge| edge.value.as_f64() != Some(1.0));
        Self {
            directed,
            weighted,
            vertices,
            edges,
            cut_off: cut_off_note(state),
            is_as_loaded: false,
            graph: graph.clone(),
        }
    }

    /// Makes a snapshot of an earlier barrier say so too if its run, now at `last`, was cut off.
    pub fn note_end(&mut self, last: &dyn RunState) {
        self.cut_off = cut_off_note(last);
    }

    /// Takes the vertices' places from a drawing, by slot, unless the file's own attributes `x` and `y` hold them.
    pub fn placed(mut self, points: &[Point]) -> Self {
        if self.has_places_as_data() {
            return self;
        }
        for vertex in &mut self.vertices {
            vertex.point = points.get(vertex.slot as usize).copied().or(vertex.point);
        }
        self
    }

    /// Fails before it writes anything if the format cannot hold one of the names.
    pub fn write(&self, format: GraphExport, mut out: impl Write) -> io::Result<()> {
        let names = self.vertices.iter().filter_map(|v| if let Id::Text(name) = &v.id { Some(&**name) } else { None });
        format.check_names(names)?;
        match format {
            GraphExport::Graphml => graphml::write(self, &mut out)?,
            GraphExport::Dot => dot::write(self, &mut out)?,
            GraphExport::Json => json::write(self, &mut out)?,
            GraphExport::Csv => csv::write(self, &mut out)?,
        }
        out.flush()
    }

    fn ends(&self, edge: &SnapshotEdge) -> [&SnapshotVertex; 2] {
        edge.ends.map(|end| &self.vertices[end as usize])
    }

    fn weight(&self, edge: &SnapshotEdge) -> Option<f64> {
        edge.value.as_f64().filter(|weight| self.weighted && weight.is_finite())
    }

    /// A value that a program gave the edge, and that cannot be a weight.
    fn state<'e>(&self, edge: &'e SnapshotEdge) -> Option<&'e Value> {
        (self.weighted && self.weight(edge).is_none()).then_some(&edge.value)
    }
}

impl GraphExport {
    /// Fails if this format cannot hold one of the names.
    pub fn check_names<'a>(self, mut names: impl Iterator<Item = &'a str>) -> io::Result<()> {
        let is_forbidden = |c: char| match self {
            Self::Graphml => !graphml::can_hold(c),
            Self::Csv | Self::Dot => c == '\0',
            Self::Json => false,
        };
        let Some(name) = names.find(|name| name.contains(is_forbidden)) else { return Ok(()) };
        let (title, name) = (self.title(), abridged(name, 40));
        Err(io::Error::other(format!("{title} cannot hold the control character in {name:?}, but JSON can")))
    }
}

/// Whether each arc has a reverse of the same value.
fn pair_up(arcs: &[SnapshotEdge]) -> bool {
    let side = |near: usize| {
        let side = arcs.iter().filter(|arc| arc.ends[near] < arc.ends[1 - near]);
        let mut side: Vec<_> = side.map(|arc| (arc.ends[near], arc.ends[1 - near], &arc.value)).collect();
        side.sort_by_key(|&(low, high, _)| (low, high));
        side
    };
    side(0) == side(1)
}
