//! What stays the same throughout a run.

use std::sync::{Arc, Mutex, PoisonError};

use superstep_base::{Error, Result};
use superstep_graph::{Arcs, CapturedCall, Graph, Id, plain_integer};

use crate::{Ids, Model, Options};

/// The graph, the options and the kind of program of one run. Vertices are named by slot: see [`Ids`].
#[derive(Debug)]
pub struct Setup {
    pub ids: Ids,
    /// The graph that a processor program was given. Its processors are the vertices of `ids`.
    pub given_graph: Option<Graph>,
    pub options: Options,
    pub model: Model,
    /// Their names.
    pub aggregators: Vec<String>,
    /// Whether all mail from one worker to one vertex crosses as one message.
    pub combines: bool,
    /// The program's `UNDIRECTED`.
    pub undirected: bool,
    /// Whether a step is one update, with no barrier and no cost. Whatever speaks of supersteps then counts updates.
    pub asynchronous: bool,
    /// Whether the program has an `output`.
    pub has_output: bool,
    /// The call that this run replays. It is then the whole of the one superstep.
    pub captured: Option<Arc<CapturedCall>>,
    pub interpreted_lines: InterpretedLines,
}

/// The lines that have sent calls to the general interpreter, in this run or its forks.
#[derive(Debug, Default)]
pub struct InterpretedLines(Mutex<Option<(u32, usize)>>);

impl InterpretedLines {
    pub fn note(&self, superstep: u32, line: usize) {
        let mut first = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *first = Some(first.map_or((superstep, line), |first| first.min((superstep, line))));
    }

    /// The earliest superstep, and its line.
    pub fn first(&self) -> Option<(u32, usize)> {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Setup {
    pub fn graph(&self) -> &Graph {
        &self.ids.graph
    }

    /// The graph that the run was started on. Only for a processor program is it not [`Setup::graph`].
    pub fn input(&self) -> &Graph {
        self.given_graph.as_ref().unwrap_or(&self.ids.graph)
    }

    /// The arcs of the graph as loaded, as the program sees them.
    #[inline]
    pub fn arcs(&self) -> &Arcs {
        self.ids.graph.arcs(self.undirected)
    }

    /// Whether each of those arcs has its reverse.
    pub fn symmetric(&self) -> bool {
        self.undirected || !self.graph().summary().directed
    }

    /// The most steps that the run may take.
    pub fn limit(&self) -> u32 {
        if self.captured.is_some() {
            return 1;
        }
        self.options.max_supersteps.saturating_mul(if self.asynchronous { self.ids.own } else { 1 })
    }

    /// What one step is called.
    pub fn unit(&self) -> &'static str {
        if self.asynchronous { "update" } else { "superstep" }
    }

    /// Refuses an asynchronous run. `lack` says what follows from its having no barriers.
    pub fn require_barriers(&self, lack: &str) -> Result<()> {
        let refusal = || Error::input(format!("an async run has no barriers, so {lack}"));
        if self.asynchronous { Err(refusal().hint("Use the sync schedule.".to_owned())) } else { Ok(()) }
    }

    /// The number of slots given out, to this run or to its forks.
    pub fn slots(&self) -> u32 {
        self.ids.slots()
    }

    pub fn id(&self, slot: u32) -> Id {
        self.ids.id(slot)
    }

    /// What the vertex is called in a drawing: its label, or else its name.
    pub fn label(&self, slot: u32) -> String {
        self.ids.label(slot)
    }

    /// Adds to an error the label of the vertex that it names.
    pub fn with_label(&self, error: Error) -> Error {
        let slot = error.fault().vertex.as_ref().and_then(|name| self.find(name));
        error.with(|fault| fault.label = slot.and_then(|slot| self.graph().label(slot as usize)).map(str::to_owned))
    }

    pub fn slot(&self, id: &Id) -> Option<u32> {
        self.ids.find(id)
    }

    /// The slot of the vertex whose name is typed as `name`.
    pub fn find(&self, name: &str) -> Option<u32> {
        let as_int = plain_integer(name.trim()).and_then(|int| self.slot(&Id::Int(int)));
        as_int.or_else(|| self.slot(&Id::Text(name.trim().into())))
    }

    /// `slot`, and then in ascending order those that an edge of the graph as loaded joins to it, either way.
    pub fn neighbourhood(&self, slot: u32) -> Vec<u32> {
        if slot >= self.ids.own {
            return vec![slot];
        }
        let arcs = self.graph().arcs(false);
        let mut all = [&[slot], arcs.sources(slot), arcs.outgoing.ends(slot)].concat();
        all.sort_unstable_by_key(|&other| (other != slot, other));
        all.dedup();
        all
    }
}
