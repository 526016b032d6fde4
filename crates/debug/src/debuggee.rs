//! The program under question. Single calls always go through its text, even if a twin made the run.

use superstep_answers::NamedVertex;
use superstep_base::{Error, Result, Value, counted, grouped, listed};
use superstep_engine::{Aggregator, Combiner, Effects, Program, Simulation, StepInputs, VertexCall, call_again};
use superstep_graph::Id;
use superstep_model::{Model, Options};
use superstep_programs::{Detail, Notes, Script, Source};

pub struct Debuggee {
    pub source: Source,
    pub script: Script,
    pub start: Box<dyn Simulation>,
    pub aggregators: Vec<Aggregator>,
}

/// A call that was made again and watched.
pub struct TracedCall {
    pub effects: Effects,
    pub ended: Result<()>,
    pub notes: Notes,
}

impl Debuggee {
    pub fn new(source: &Source, start: &dyn Simulation) -> Result<Self> {
        let script = source.script(start.setup().graph())?;
        Ok(Self { source: source.clone(), aggregators: script.rules().aggregators, script, start: start.fork() })
    }

    /// Whether it is a GAS or GraphX program.
    pub fn is_edgewise(&self) -> bool {
        self.start.setup().model != Model::Pregel
    }

    /// The run's options, for a rerun whose costs nobody will look at.
    pub fn options(&self) -> Options {
        self.start.setup().options.on_one_worker()
    }

    /// Refuses a slot that names nothing.
    pub fn known(&self, slot: u32) -> Result<NamedVertex> {
        (slot < self.start.setup().slots())
            .then(|| self.named(slot))
            .ok_or_else(|| Error::input("there is no such vertex"))
    }

    pub fn named(&self, slot: u32) -> NamedVertex {
        NamedVertex { slot, name: self.name(slot) }
    }

    /// Names a vertex of another run, which this one may never have heard of.
    pub fn adopt(&self, id: &Id) -> NamedVertex {
        let slot = self.start.setup().ids.slot(id);
        NamedVertex { slot: slot.unwrap_or(u32::MAX), name: id.to_string() }
    }

    pub fn name(&self, slot: u32) -> String {
        self.start.setup().id(slot).to_string()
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

/// A value in a sentence.
pub fn said(value: &Value) -> String {
    match value {
        Value::Float(x) if x.is_finite() && x.fract() != 0.0 => {
            Value::Float(format!("{x:.5e}").parse().unwrap_or(*x)).to_string()
        }
        Value::Text(_) => superstep_base::abridged(&value.repr(), 60),
        _ => value.brief(60),
    }
}

/// Two values in a sentence, with enough digits to tell them apart.
pub fn contrasted(a: &Value, b: &Value) -> [String; 2] {
    if said(a) == said(b) { [a, b].map(superstep_programs::shown) } else { [a, b].map(said) }
}

/// `vertex A`, `vertices A and B`, `9 vertices (A, B, C, D and 5 more)`.
pub fn some_of(vertices: &[NamedVertex]) -> String {
    let names = vertices.iter().map(|vertex| vertex.name.clone());
    match vertices.len() {
        0 => "no vertex".into(),
        1 => format!("vertex {}", listed(names)),
        2..=6 => format!("vertices {}", listed(names)),
        all => {
            let more = format!("{} more", grouped(all - 4));
            format!("{} ({})", counted(all, "vertex"), listed(names.take(4).chain([more])))
        }
    }
}

/// ` on line 7`, if the line is known.
pub fn on_line(line: Option<usize>) -> String {
    line.map_or(String::new(), |line| format!(" on line {line}"))
}
