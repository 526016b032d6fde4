//! What a pointer is over, and what its drags do.

use kurbo::{ParamCurve, Point, Vec2};
use superstep_wire::Marks;

use super::Renderer;
use crate::draw::worker_regions;
use crate::geometry::curve_between;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointedVertex {
    pub slot: u32,
    /// Whether it is drawn large enough to be dragged.
    pub is_draggable: bool,
}

/// What a pointer has done to a graph that is being edited. Places are in the layout's units.
#[derive(Clone, Debug, PartialEq)]
pub enum EditGesture {
    Add([f32; 2]),
    Move(u32, [f32; 2]),
    Link([u32; 2]),
    Pick(u32),
    PickEdge([u32; 2]),
}

impl Renderer {
    pub fn vertex_at(&self, at: Point) -> Option<PointedVertex> {
        let (radius, frame) = (self.geometry.radius(self.camera()), &self.input.as_ref()?.frame);
        let vertices = (0..).zip(&self.projection.centres).zip(&frame.marks);
        let drawn = vertices.filter(|(_, marks)| marks.has(Marks::EXISTED | Marks::EXISTS));
        let gaps = drawn.map(|((slot, centre), _)| (slot, centre.distance(at)));
        let (slot, _) = gaps.filter(|(_, gap)| *gap < radius.max(6.0) + 3.0).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(PointedVertex { slot, is_draggable: radius >= 4.0 })
    }

    /// The ends of a line that passes near the point.
    fn line_at(&self, at: Point) -> Option<[u32; 2]> {
        let scale = self.camera().scale;
        let is_near = |(line, ends): &(usize, [u32; 2])| {
            let [Some(&from), Some(&to)] = ends.map(|end| self.projection.centres.get(end as usize)) else {
                return false;
            };
            let curve = curve_between((from, 0.0), (to, 0.0), self.geometry.bend(*line) * scale);
            (1..40).any(|i| curve.eval(f64::from(i) / 40.0).distance(at) < 8.0)
        };
        self.geometry.lines.ends.iter().copied().enumerate().find(is_near).map(|(_, ends)| ends)
    }

    /// Moves a vertex by so many pixels.
    pub fn drag(&mut self, vertex: u32, by: Vec2) {
        let camera = *self.camera.insert(self.camera());
        self.dragged.get_or_insert_with(|| (vertex, worker_regions(&self.geometry, &self.projection.centres, camera)));
        if let Some(&at) = self.geometry.points.get(vertex as usize) {
            self.geometry.move_vertex(vertex, at + by / camera.scale);
        }
    }

    /// The dragged vertex and the worker that it is over, if that is not its own.
    pub(super) fn drop_target(&self) -> Option<(u32, u16)> {
        let (vertex, regions) = self.dragged.as_ref()?;
        let at = self.camera().project(*self.geometry.points.get(*vertex as usize)?);
        let worker = regions.iter().position(|region| region.contains(at))? as u16;
        (self.geometry.worker_of[*vertex as usize] != worker).then_some((*vertex, worker))
    }

    /// Returns the vertex and its new worker, if it was dropped on another.
    pub fn end_drag(&mut self) -> Option<(u32, u16)> {
        let target = self.drop_target();
        self.dragged = None;
        target
    }

    pub fn is_edited(&self) -> bool {
        self.geometry.is_edited
    }

    /// Shows the edge, or the move, that a drag from a vertex would make if it ended at `to`.
    pub fn edit_drag(&mut self, from: u32, to: Point) {
        self.edit_drag = Some((from, to));
    }

    /// What a press that ends `at` has done to a graph that is being edited.
    pub fn end_edit(&mut self, at: Point, is_click: bool) -> Option<EditGesture> {
        let Point { x, y } = self.camera().unproject(at);
        let place = [x as f32, y as f32];
        Some(match (self.edit_drag.take(), self.vertex_at(at).map(|vertex| vertex.slot)) {
            (Some((from, _)), Some(to)) if from != to => EditGesture::Link([from, to]),
            (Some((from, _)), _) => EditGesture::Move(from, place),
            (None, _) if !is_click => return None,
            (None, Some(vertex)) => EditGesture::Pick(vertex),
            (None, None) => self.line_at(at).map_or(EditGesture::Add(place), EditGesture::PickEdge),
        })
    }
}
