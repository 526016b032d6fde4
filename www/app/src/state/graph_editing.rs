//! Editing the graph by hand. Each edit makes a new sketch, and the run follows it.

use std::sync::Arc;

use leptos::prelude::*;
use superstep_scene::EditGesture;
use superstep_wire::{Error, GraphChoice, Partition, Point, Result, Sketch, Value};

use super::sketch_change::SketchChange;
use super::undo::Recording;
use super::{App, Panel, graph_title};
use crate::store::ItemKind;

#[derive(Clone, Copy, Default)]
pub struct GraphEditing {
    /// By name, since an edit can change every slot.
    pub chosen: RwSignal<Option<String>>,
    /// An edge whose weight is to be typed next.
    pub picked_edge: RwSignal<Option<usize>>,
    pub error: RwSignal<Option<Error>>,
}

impl App {
    pub fn sketch(self) -> Option<Arc<Sketch>> {
        self.scenario().read().graph.drawn.clone()
    }

    pub fn new_drawing(self) {
        let mut sketch = Sketch::new(true);
        self.graph_editing().error.set(sketch.add_vertex("A", Some([0.0; 2])).err());
        self.choose_graph(GraphChoice::drawing(&self.store().free_name(ItemKind::Drawing, "Drawing"), sketch));
        self.debug().panel.set(Some(Panel::Edit));
    }

    /// Puts the vertices where they are drawn, with the usual distance between them as the unit.
    pub fn pin(self, sketch: &mut Sketch) -> Result<()> {
        let Some(shown) = self.run().arrangement.get_untracked() else { return Ok(()) };
        sketch.place_all(&shown.points.iter().map(|point| point.map(|x| x / shown.spacing)).collect::<Vec<_>>())
    }

    pub fn edit_graph(self, edit: impl FnOnce(&mut Sketch) -> Result<()>) {
        let Some(old) = untrack(|| self.sketch()) else { return };
        let mut new = Sketch::clone(&old);
        let is_loose = new.vertices.iter().any(|vertex| vertex.point.is_none());
        let done = if is_loose { self.pin(&mut new) } else { Ok(()) }
            .and_then(|()| edit(&mut new))
            .and_then(|()| self.replace_sketch(new));
        self.graph_editing().error.set(done.err());
    }

    /// Puts the editable form of the open graph in its place. It is stored once it has been edited.
    pub fn start_editing(self, mut sketch: Sketch) -> Result<()> {
        self.pin(&mut sketch)?;
        self.keep_view();
        self.chose_graph().set_value(true);
        self.undo_history().recording.set_value(Recording::Silent);
        self.change(|scenario| scenario.graph = GraphChoice::drawing(&graph_title(&scenario.graph), sketch));
        Ok(())
    }

    pub fn replace_sketch(self, sketch: Sketch) -> Result<()> {
        if sketch.vertices.is_empty() {
            return Err(Error::input("a graph needs at least one vertex"));
        }
        let Some(old) = untrack(|| self.sketch()) else { return Ok(()) };
        let change = SketchChange::between(&old, &sketch)?;
        let has_default_source = self.run().outline.read_untracked().params.contains(&("source".into(), Value::None));
        self.debug().breakpoints.update(|breakpoints| change.move_breakpoints(breakpoints));
        self.edit_scenario(|scenario| {
            change.move_source(scenario, has_default_source);
            if let Partition::Explicit(worker_of) = &scenario.options.partition {
                scenario.options.partition = change.moved_partition(worker_of, scenario.options.workers);
            }
            scenario.graph.drawn = Some(Arc::new(sketch));
        });
        Ok(())
    }

    pub fn delete_chosen(self) {
        self.graph_editing()
            .chosen
            .get_untracked()
            .into_iter()
            .for_each(|name| self.edit_graph(|sketch| sketch.delete_vertex(&name)));
    }

    pub fn take_gesture(self, gesture: EditGesture) {
        let (chosen, name) = (self.graph_editing().chosen, |vertex| self.run().name(vertex));
        let unit = |point: Point| point.map(|x| x / self.run().arrangement.get().map_or(1.0, |shown| shown.spacing));
        match gesture {
            EditGesture::Add(point) => self.edit_graph(|sketch| {
                let name = sketch.fresh_name();
                sketch.add_vertex(&name, Some(unit(point))).map(|()| chosen.set(Some(name)))
            }),
            EditGesture::Move(vertex, point) => {
                self.edit_graph(|sketch| sketch.move_vertex(&name(vertex), unit(point)))
            }
            EditGesture::Link([source, target])
                if let Some(sketch) = self.sketch()
                    && let Some(&edge) =
                        sketch.edges_between(&name(source), &name(target)).unwrap_or_default().first() =>
            {
                chosen.set(Some(name(source)));
                self.graph_editing().picked_edge.set(Some(edge));
            }
            EditGesture::Link([source, target]) => self.edit_graph(|sketch| {
                chosen.set(Some(name(source)));
                sketch
                    .add_edge(&name(source), &name(target), None)
                    .map(|edge| self.graph_editing().picked_edge.set(Some(edge)))
            }),
            EditGesture::Pick(vertex) => chosen.set(Some(name(vertex))),
            EditGesture::PickEdge([source, target]) => {
                let edges = self.sketch().and_then(|sketch| {
                    let between = |a, b| sketch.edges_between(&name(a), &name(b)).unwrap_or_default();
                    between(source, target).into_iter().chain(between(target, source)).next()
                });
                chosen.set(Some(name(source)));
                self.graph_editing().picked_edge.set(edges);
            }
        }
    }
}
