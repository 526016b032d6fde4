//! A small graph that is edited by hand.

mod text;

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result, Value, abridged};

use crate::names::plain_integer;
use crate::numbers::typed_weight;
use crate::points::UNPLACED;
use crate::{Graph, GraphBuilder, Limit, Point, points};

/// It is plain data, so undo keeps clones. An edit that fails changes nothing.
///
/// Edits name a vertex by its name, and an edge by its index, which is also its place in [`Graph::edges`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    pub directed: bool,
    /// In the order in which they were added, which is not vertex order.
    pub vertices: Vec<SketchVertex>,
    pub edges: Vec<SketchEdge>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SketchVertex {
    pub name: String,
    pub label: Option<String>,
    pub point: Option<[f32; 2]>,
    pub first_value: Value,
    pub data: Vec<(String, Value)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SketchEdge {
    /// Source and target, as indices into the sketch's vertices.
    pub ends: [usize; 2],
    pub weight: Option<f64>,
    pub data: Vec<(String, Value)>,
}

impl Sketch {
    pub const VERTICES: Limit = Limit::new(2_000, "vertices for editing by hand");
    pub const EDGES: Limit = Limit::new(20_000, "edges for editing by hand");

    pub fn new(directed: bool) -> Self {
        Self { directed, ..Self::default() }
    }

    /// In a directed graph, a record that runs both ways becomes two edges.
    pub fn from_graph(graph: &Graph) -> Result<Self> {
        let summary = graph.summary();
        Self::VERTICES.check(summary.vertices as u64)?;
        let vertex = |position| SketchVertex {
            name: graph.id(position).to_string(),
            label: graph.label(position).map(str::to_owned),
            point: graph.points().get(position).copied(),
            first_value: graph.first_value(position).clone(),
            data: graph.vertex_attributes().pairs(position),
        };
        let mut sketch = Self { vertices: (0..summary.vertices).map(vertex).collect(), ..Self::new(summary.directed) };
        for (record, (a, b, weight)) in graph.edges().enumerate() {
            let weight = summary.weighted.then_some(weight);
            let both = summary.directed && a != b && graph.is_two_way(record);
            for ends in [[a, b], [b, a]].into_iter().take(1 + usize::from(both)) {
                let edge = sketch.push_edge(ends, weight)?;
                sketch.edges[edge].data = graph.edge_attributes().pairs(record);
            }
        }
        Ok(sketch)
    }

    /// Vertices without a place are put below the others. This checks everything, since a sketch can come from a link.
    pub fn to_graph(&self) -> Result<Graph> {
        let mut places: Vec<Point> = self.vertices.iter().map(|vertex| vertex.point.unwrap_or(UNPLACED)).collect();
        points::complete(&mut places);
        let mut builder = GraphBuilder::new();
        for (vertex, place) in self.vertices.iter().zip(places) {
            if builder.has_vertex(vertex.name.trim()) {
                return Err(name_in_use(&vertex.name));
            }
            let number = builder.number(&vertex.name)?;
            builder.set_label(number, vertex.label.as_deref().unwrap_or_default());
            builder.set_first_value(number, vertex.first_value.clone());
            builder.set_point(number, place);
            builder.vertex_data.set_pairs(number, &vertex.data);
        }
        for (SketchEdge { ends, weight, data }, record) in self.edges.iter().zip(0..) {
            if ends.iter().any(|&end| end >= self.vertices.len()) {
                return Err(Error::input("an edge of the drawing ends at no vertex"));
            }
            builder.edge_by_number(ends.map(|end| end as u32), finite(*weight)?)?;
            builder.edge_data.set_pairs(record, data);
        }
        Ok(builder.build(self.directed))
    }

    /// A name that is free: the next integer if all names are integers, or else A to Z, then A2 to Z2 and so on.
    pub fn fresh_name(&self) -> String {
        let ints: Option<Vec<i64>> = self.vertices.iter().map(|vertex| plain_integer(&vertex.name)).collect();
        if let Some(next) = ints.and_then(|ints| ints.into_iter().max()?.checked_add(1)) {
            return next.to_string();
        }
        let round = |n: usize| ('A'..='Z').map(move |c| if n == 1 { c.to_string() } else { format!("{c}{n}") });
        (1..).flat_map(round).find(|name| self.index(name).is_err()).unwrap_or_default()
    }

    pub fn add_vertex(&mut self, name: &str, point: Option<[f32; 2]>) -> Result<()> {
        Self::VERTICES.check(self.vertices.len() as u64 + 1)?;
        let (name, point) = (self.unused_name(name)?, point.map(checked_point).transpose()?);
        self.vertices.push(SketchVertex { name, point, ..SketchVertex::default() });
        Ok(())
    }

    /// Drops the label, which would hide the new name.
    pub fn rename_vertex(&mut self, name: &str, new_name: &str) -> Result<()> {
        let index = self.index(name)?;
        if self.vertices[index].name != new_name.trim() {
            self.vertices[index].name = self.unused_name(new_name)?;
            self.vertices[index].label = None;
        }
        Ok(())
    }

    pub fn move_vertex(&mut self, name: &str, point: [f32; 2]) -> Result<()> {
        let index = self.index(name)?;
        self.vertices[index].point = Some(checked_point(point)?);
        Ok(())
    }

    /// Fixes all vertices where a layout has put them. `points` is in vertex order.
    pub fn place_all(&mut self, points: &[[f32; 2]]) -> Result<()> {
        let graph = self.to_graph()?;
        for vertex in &mut self.vertices {
            let point = graph.position(&vertex.name).and_then(|position| points.get(position).copied());
            vertex.point = point.filter(points::is_placed).or(vertex.point);
        }
        Ok(())
    }

    /// [`Value::None`] removes the first value.
    pub fn set_first_value(&mut self, name: &str, value: Value) -> Result<()> {
        let index = self.index(name)?;
        self.vertices[index].first_value = value;
        Ok(())
    }

    /// Deletes its edges too.
    pub fn delete_vertex(&mut self, name: &str) -> Result<()> {
        let index = self.index(name)?;
        self.vertices.remove(index);
        self.edges.retain(|edge| !edge.ends.contains(&index));
        self.edges.iter_mut().flat_map(|edge| &mut edge.ends).for_each(|end| *end -= usize::from(*end > index));
        Ok(())
    }

    /// Returns the new edge's index. Loops and parallel edges are allowed.
    pub fn add_edge(&mut self, source: &str, target: &str, weight: Option<f64>) -> Result<usize> {
        self.push_edge([self.index(source)?, self.index(target)?], weight)
    }

    /// The indices of the edges that lead from `source` to `target`.
    pub fn edges_between(&self, source: &str, target: &str) -> Result<Vec<usize>> {
        let (a, b) = (self.index(source)?, self.index(target)?);
        let joins = |ends: [usize; 2]| ends == [a, b] || !self.directed && ends == [b, a];
        Ok((0..self.edges.len()).filter(|&edge| joins(self.edges[edge].ends)).collect())
    }

    pub fn set_weight(&mut self, edge: usize, weight: Option<f64>) -> Result<()> {
        self.edge(edge)?.weight = finite(weight)?;
        Ok(())
    }

    /// Sets the weight from the text of an input field. Blank text removes it.
    pub fn set_typed_weight(&mut self, edge: usize, text: &str) -> Result<()> {
        self.set_weight(edge, typed_weight(text)?)
    }

    /// Gives the edge other ends, or turns it round.
    pub fn move_edge(&mut self, edge: usize, source: &str, target: &str) -> Result<()> {
        self.edge(edge)?.ends = [self.index(source)?, self.index(target)?];
        Ok(())
    }

    pub fn delete_edge(&mut self, edge: usize) -> Result<()> {
        self.edge(edge)?;
        self.edges.remove(edge);
        Ok(())
    }

    /// The place in `vertices` of the one with this name.
    pub fn index(&self, name: &str) -> Result<usize> {
        let index = self.vertices.iter().position(|vertex| vertex.name == name.trim());
        index.ok_or_else(|| Error::input(format!("there is no vertex called `{}`", abridged(name, 40))))
    }

    fn edge(&mut self, index: usize) -> Result<&mut SketchEdge> {
        self.edges.get_mut(index).ok_or_else(|| Error::input("there is no such edge"))
    }

    fn push_edge(&mut self, ends: [usize; 2], weight: Option<f64>) -> Result<usize> {
        Self::EDGES.check(self.edges.len() as u64 + 1)?;
        self.edges.push(SketchEdge { ends, weight: finite(weight)?, data: Vec::new() });
        Ok(self.edges.len() - 1)
    }

    fn unused_name(&self, name: &str) -> Result<String> {
        match name.trim() {
            "" => Err(Error::input("a vertex needs a name")),
            name if self.index(name).is_ok() => Err(name_in_use(name)),
            name => Ok(name.to_owned()),
        }
    }
}

fn name_in_use(name: &str) -> Error {
    Error::input(format!("there is already a vertex called `{}`", abridged(name, 40)))
}

fn finite(weight: Option<f64>) -> Result<Option<f64>> {
    if weight.is_none_or(f64::is_finite) { Ok(weight) } else { Err(Error::input("a weight must be a finite number")) }
}

fn checked_point(point: Point) -> Result<Point> {
    if points::is_placed(&point) { Ok(point) } else { Err(Error::input("that place is too far out")) }
}
