//! What a method evens out between the workers.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result, choices};
use superstep_graph::Graph;

/// What a [`Partition`](crate::Partition) evens out. A hash and an explicit assignment even out nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Balance {
    #[default]
    Vertices,
    /// The work of a superstep in which every vertex sends along its edges.
    Edges,
}

impl Balance {
    pub const ALL: [Self; 2] = [Self::Vertices, Self::Edges];

    pub fn name(self) -> &'static str {
        ["vertices", "edges"][self as usize]
    }

    /// What each vertex counts for.
    pub(crate) fn sizes(self, graph: &Graph) -> Vec<u32> {
        match self {
            Self::Vertices => vec![1; graph.num_vertices()],
            Self::Edges => out_degrees(graph).into_iter().map(|degree| 1 + degree).collect(),
        }
    }
}

impl FromStr for Balance {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|balance| balance.name() == name).ok_or_else(|| {
            Error::input(format!("there is no balance called `{name}`")).hint(choices(name, &Self::ALL.map(Self::name)))
        })
    }
}

/// An undirected edge leaves both its ends.
pub(crate) fn out_degrees(graph: &Graph) -> Vec<u32> {
    let (mut degrees, is_directed) = (vec![0; graph.num_vertices()], graph.summary().directed);
    for (record, (source, target, _)) in graph.edges().enumerate() {
        degrees[source] += 1;
        degrees[target] += u32::from(source != target && (!is_directed || graph.is_two_way(record)));
    }
    degrees
}
