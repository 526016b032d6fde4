//! The attributes of a snapshot's vertices and edges, under names that its format has no other use for.

use foldhash::HashSet;
use superstep_base::Value;
use superstep_graph::Attributes;

use super::{SnapshotEdge, SnapshotVertex};
use crate::Snapshot;
use crate::read::{WEIGHT_NAMES, word};

pub struct DataColumns<'a> {
    attributes: &'a Attributes,
    /// As they are written.
    pub names: Vec<String>,
}

impl<'a> DataColumns<'a> {
    /// A name that reads like one of `reserved`, as `Weight` does like `weight`, becomes `Weight_2`.
    fn new(attributes: &'a Attributes, reserved: &[&str]) -> Self {
        let mut taken: HashSet<String> = attributes.names().map(str::to_owned).collect();
        let name = |name: &str| match name.trim().is_empty() || reserved.contains(&&*word(name)) {
            true => (2..).map(|n| format!("{name}_{n}")).find(|new| taken.insert(new.clone())).unwrap_or_default(),
            false => name.to_owned(),
        };
        Self { attributes, names: attributes.names().map(name).collect() }
    }

    pub fn get(&self, column: usize, row: Option<u32>) -> Option<Value> {
        self.attributes.get(column, row? as usize)
    }

    /// The columns in which `row` has a value.
    pub fn row(&self, row: Option<u32>) -> impl Iterator<Item = (usize, Value)> {
        (0..self.names.len()).filter_map(move |column| Some((column, self.get(column, row)?)))
    }

    pub fn own_name(&self, column: usize) -> &str {
        self.attributes.name(column)
    }
}

impl Snapshot {
    /// `reserved` holds what this format reserves beside the names that all do.
    pub(super) fn vertex_data(&self, reserved: &[&str]) -> DataColumns<'_> {
        DataColumns::new(self.graph.vertex_attributes(), &[reserved, &["label", "value"]].concat())
    }

    pub(super) fn edge_data(&self, reserved: &[&str]) -> DataColumns<'_> {
        let weights = if self.weighted { &WEIGHT_NAMES[..1] } else { &WEIGHT_NAMES };
        let state = self.edges.iter().any(|edge: &SnapshotEdge| self.state(edge).is_some()).then_some("state");
        DataColumns::new(self.graph.edge_attributes(), &[reserved, weights, state.as_slice()].concat())
    }

    /// Whether the attributes `x` and `y` are there, and say where the vertices are.
    pub(super) fn has_places_as_data(&self) -> bool {
        let data = self.graph.vertex_attributes();
        let [Some(x), Some(y)] = ["x", "y"].map(|axis| data.names().position(|name| name.eq_ignore_ascii_case(axis)))
        else {
            return false;
        };
        let agrees = |vertex: &SnapshotVertex| {
            let given = [x, y].map(|axis| data.get(axis, vertex.slot as usize)?.to_string().trim().parse::<f32>().ok());
            vertex.point.is_none_or(|point| point.map(Some) == given)
        };
        self.vertices.iter().all(agrees)
    }

    /// `x` and `y` if the places are to be written under these names, and otherwise none.
    pub(super) fn axes(&self) -> &'static [&'static str] {
        let is_placed = self.vertices.iter().any(|vertex| vertex.point.is_some());
        if is_placed && !self.has_places_as_data() { &["x", "y"] } else { &[] }
    }
}
