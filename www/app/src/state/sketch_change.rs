//! An edit of a drawing can renumber every vertex. This carries what names a vertex over to the new numbers.

use superstep_wire::{Breakpoint, Graph, Partition, Result, Scenario, Sketch};

pub(super) struct SketchChange {
    old: Graph,
    new: Graph,
    /// For each old slot, the new one, unless the vertex was deleted.
    slots: Vec<Option<usize>>,
}

impl SketchChange {
    pub fn between(old: &Sketch, new: &Sketch) -> Result<Self> {
        let (old_graph, new_graph) = (old.to_graph()?, new.to_graph()?);
        let mut slots = vec![None; old.vertices.len()];
        for (index, vertex) in old.vertices.iter().enumerate() {
            // A renamed vertex keeps its index in the sketch.
            let renamed = || {
                let same_index = new.vertices.get(index).filter(|_| new.vertices.len() == old.vertices.len())?;
                new_graph.position(&same_index.name).filter(|_| old_graph.position(&same_index.name).is_none())
            };
            if let Some(slot) = old_graph.position(&vertex.name) {
                slots[slot] = new_graph.position(&vertex.name).or_else(renamed);
            }
        }
        Ok(Self { old: old_graph, new: new_graph, slots })
    }

    /// `has_default_source` says that the program starts from the first vertex when no `source` is given.
    pub fn move_source(&self, scenario: &mut Scenario, has_default_source: bool) {
        let given =
            scenario.params.iter().position(|(name, _)| name == "source").map(|index| scenario.params.remove(index).1);
        let source = match &given {
            Some(name) => self.old.labels().find(self.old.names(), name).ok().flatten(),
            None => has_default_source.then_some(0),
        };
        if let Some(slot) = source.and_then(|slot| *self.slots.get(slot)?).filter(|slot| given.is_some() || *slot != 0)
        {
            scenario.params.push(("source".into(), self.new.id(slot).to_string()));
        }
    }

    /// A new vertex goes to the emptiest worker.
    pub fn moved_partition(&self, old: &[u16], workers: usize) -> Partition {
        let (mut worker_of, mut loads) = (vec![None; self.new.num_vertices()], vec![0usize; workers]);
        for (slot, &worker) in self.slots.iter().zip(old).filter_map(|(slot, worker)| Some(((*slot)?, worker))) {
            worker_of[slot] = Some(worker);
            loads.get_mut(usize::from(worker)).into_iter().for_each(|load| *load += 1);
        }
        let mut emptiest = || {
            let worker = (0..workers).min_by_key(|&worker| loads[worker]).unwrap_or(0);
            loads[worker] += 1;
            worker as u16
        };
        Partition::Explicit(worker_of.into_iter().map(|worker| worker.unwrap_or_else(&mut emptiest)).collect())
    }

    pub fn move_breakpoints(&self, breakpoints: &mut Vec<Breakpoint>) {
        breakpoints.retain_mut(|breakpoint| match breakpoint {
            Breakpoint::Changes(slot) => {
                self.slots.get(*slot as usize).copied().flatten().map(|new| *slot = new as u32).is_some()
            }
            _ => true,
        });
    }
}
