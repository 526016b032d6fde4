//! The program that is being debugged. Single calls always go through its text, even if compiled code made the run.

use std::sync::OnceLock;

use foldhash::HashSet;
use superstep_answers::NamedVertex;
use superstep_base::{Error, Result, Value, processor_list};
use superstep_engine::{Aggregator, Combiner, Effects, Program, Simulation, StepInputs, VertexCall, call_again};
use superstep_graph::Id;
use superstep_model::{Model, Options};
use superstep_programs::{Detail, Notes, Script, Source};

use crate::wording::vertex_list;

pub struct Debuggee {
    pub source: Source,
    pub script: Script,
    pub start: Box<dyn Simulation>,
    pub aggregators: Vec<Aggregator>,
    /// The labels that several vertices have.
    shared_labels: OnceLock<HashSet<String>>,
}

/// A call that was made again and traced.
pub struct TracedCall {
    pub effects: Effects,
    pub ended: Result<()>,
    pub notes: Notes,
}

impl Debuggee {
    pub fn new(source: &Source, start: &dyn Simulation) -> Result<Self> {
        let script = source.script(start.setup().input())?;
        let (aggregators, shared_labels) = (script.rules().aggregators, OnceLock::new());
        Ok(Self { source: source.clone(), script, start: start.fork(), aggregators, shared_labels })
    }

    /// Whether it is a GAS or GraphX program.
    pub fn is_edgewise(&self) -> bool {
        matches!(self.start.setup().model, Model::Gas | Model::Graphx)
    }

    pub fn has_processors(&self) -> bool {
        self.start.setup().model == Model::Processors
    }

    /// Refuses a processor program. `lack` says what it has no use for.
    pub fn require_vertices(&self, lack: &str) -> Result<()> {
        if self.has_processors() {
            Err(Error::input(format!("a processor program has no vertices, so {lack}")))
        } else {
            Ok(())
        }
    }

    /// `vertices A and B`, or `processors 0 and 1`.
    pub fn listed(&self, slots: &[u32]) -> String {
        match self.has_processors() {
            true => processor_list(slots),
            false => vertex_list(&slots.iter().map(|&slot| self.named(slot)).collect::<Vec<_>>()),
        }
    }

    /// The run's options, for a rerun whose costs nobody will look at.
    pub fn options(&self) -> Options {
        let options = &self.start.setup().options;
        if self.has_processors() { options.clone() } else { options.on_one_worker() }
    }

    /// Refuses a slot that names nothing.
    pub fn known(&self, slot: u32) -> Result<NamedVertex> {
        (slot < self.start.setup().slots())
            .then(|| self.named(slot))
            .ok_or_else(|| Error::input("there is no such vertex"))
    }

    pub fn named(&self, slot: u32) -> NamedVertex {
        NamedVertex { slot, name: self.start.setup().id(slot).to_string(), label: self.label(slot) }
    }

    /// Names a vertex of another run. Its slot is `u32::MAX` if this run has no such vertex.
    pub fn named_by_id(&self, id: &Id) -> NamedVertex {
        let unknown = || NamedVertex { slot: u32::MAX, name: id.to_string(), label: id.to_string() };
        self.start.setup().slot(id).map_or_else(unknown, |slot| self.named(slot))
    }

    /// What a sentence calls a vertex: its label, or else its name. A label that others share is followed by the name.
    pub fn label(&self, slot: u32) -> String {
        let (setup, label) = (self.start.setup(), self.start.setup().label(slot));
        let shared = self.shared_labels.get_or_init(|| {
            let labels = (0..setup.graph().num_vertices()).filter_map(|position| setup.graph().label(position));
            let mut seen = HashSet::default();
            labels.filter(|label| !seen.insert(*label)).map(str::to_owned).collect()
        });
        if shared.contains(&label) { format!("{label} ({})", setup.id(slot)) } else { label }
    }

    /// `In superstep 3`, to open a sentence. `None` is before the first.
    pub fn when(&self, superstep: Option<u32>) -> String {
        let unit = self.start.setup().unit();
        superstep.map_or(format!("Before {unit} 0"), |superstep| format!("In {unit} {superstep}"))
    }

    pub fn is_in_function(&self, line: usize, name: &str) -> bool {
        self.source.outline().function(name).is_some_and(|function| (function.first..=function.last).contains(&line))
    }

    pub fn call(&self, inputs: &StepInputs, call: &VertexCall, inbox: &[Value]) -> Result<Effects> {
        let (effects, ended) = call_again(&self.script, &*self.start, inputs, call, inbox);
        ended.map(|()| effects)
    }

    pub fn watch(&self, detail: Detail, inputs: &StepInputs, call: &VertexCall, inbox: &[Value]) -> TracedCall {
        let ((effects, ended), notes) =
            self.script.traced(detail, |script| call_again(script, &*self.start, inputs, call, inbox));
        TracedCall { effects, ended, notes }
    }
}

/// The inbox that `mail` makes.
pub fn inbox<'a>(script: &Script, combine: bool, mut mail: impl Iterator<Item = &'a Value>) -> Result<Vec<Value>> {
    match script.combiner().filter(|_| combine) {
        Some(combiner) => mail.next().map(|first| combiner.fold(first, mail)).into_iter().collect(),
        None => Ok(mail.cloned().collect()),
    }
}
