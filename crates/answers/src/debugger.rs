//! The debugger's questions and answers, as plain data. No interpreter is needed here.
//!
//! Each `text` is finished English, and each `line` counts from 1 in the program's text.

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result, Value};
use superstep_graph::{Graph, GraphBuilder, SketchVertex};

/// How far a job has got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JobProgress {
    pub text: String,
    /// Of the stage that `text` names, if that is known.
    pub share: Option<f32>,
}

/// A vertex.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedVertex {
    pub slot: u32,
    /// Its id, as text.
    pub name: String,
    /// What the user sees: its label, or else its name.
    pub label: String,
}

/// What "why" can be asked about. Start with `Value`: each [`Cause`] brings the question that opens it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Question {
    /// A vertex's value after a superstep. `None` is before the first, and any superstep past the last is the end.
    Value { vertex: u32, after: Option<u32> },
    /// What a call sent to one vertex.
    Mail { sender: u32, superstep: u32, target: u32 },
    /// The aggregate that the calls of a superstep saw.
    Aggregate { index: usize, superstep: u32 },
    /// A call's request to add or remove a vertex.
    Request { sender: u32, superstep: u32, vertex: u32 },
}

/// From the first cause to the thing asked about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chain {
    pub links: Vec<ChainLink>,
}

/// One call, and what made it do as it did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChainLink {
    /// Asks about this link again, as for a longer list of causes.
    pub question: Question,
    pub vertex: NamedVertex,
    /// `None` for a first value that no call has changed.
    pub superstep: Option<u32>,
    /// After the call.
    pub value: Value,
    pub line: Option<usize>,
    pub text: String,
    /// Messages, strongest first, and then other causes. A chain follows the first that has a question.
    pub causes: Vec<Cause>,
    /// Whether more messages may have mattered than are listed.
    pub more: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub kind: CauseKind,
    /// The sender. `None` for an aggregate.
    pub vertex: Option<NamedVertex>,
    /// The message, the aggregate or the earlier value.
    pub value: Value,
    /// How far the result moves without it. Infinite if there is then none, and 0 if others can stand in for it.
    pub strength: f64,
    pub text: String,
    /// `None` if the trail ends here.
    pub question: Option<Question>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CauseKind {
    Message,
    /// The vertex's own value from before the call.
    EarlierValue,
    /// With the aggregator's name.
    Aggregate(String),
    /// A message whose content did not matter, but without which the call would not have been made.
    Waking,
    /// A request to add or remove the vertex.
    Request,
}

impl CauseKind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Message => "message",
            Self::EarlierValue => "earlier-value",
            Self::Aggregate(_) => "aggregate",
            Self::Waking => "waking",
            Self::Request => "request",
        }
    }
}

/// Why a vertex ran in a superstep, or why it did not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AwakeReason {
    pub vertex: NamedVertex,
    pub superstep: u32,
    pub ran: bool,
    pub text: String,
    /// The last earlier superstep in which it voted to halt.
    pub voted_in: Option<u32>,
    /// The superstep of its last call, and where that voted, or passed the vote by.
    pub last_call: Option<u32>,
    pub line: Option<usize>,
    /// In the superstep before: those that sent it mail, or if it slept, its in-neighbours.
    pub others: Vec<NeighborAction>,
    /// How many such there are. Only the first are listed.
    pub all_others: usize,
}

/// What one vertex did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NeighborAction {
    pub vertex: NamedVertex,
    pub ran: bool,
    pub line: Option<usize>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    NeverHalts,
    EndlessMessages,
    Oscillates,
    OrderDependent,
    CombinerChangesResult,
    Error,
    Differs,
    FailsVerify,
    OverBudget,
    Limit,
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::NeverHalts => "never-halts",
            Self::EndlessMessages => "endless-messages",
            Self::Oscillates => "oscillates",
            Self::OrderDependent => "order-dependent",
            Self::CombinerChangesResult => "combiner-changes-result",
            Self::Error => "error",
            Self::Differs => "differs",
            Self::FailsVerify => "fails-verify",
            Self::OverBudget => "over-budget",
            Self::Limit => "limit",
        }
    }
}

/// A state that comes round again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cycle {
    /// The first superstep that starts from a state of the cycle.
    pub from: u32,
    pub period: u32,
    /// Otherwise it was only observed to hold until the limit.
    pub proved: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    /// With `superstep` and `line`, the call that shows it best.
    pub vertex: Option<NamedVertex>,
    pub superstep: Option<u32>,
    pub line: Option<usize>,
    /// All the vertices that have a part in it.
    pub vertices: Vec<NamedVertex>,
    pub cycle: Option<Cycle>,
    pub text: String,
}

impl Finding {
    /// A program error, as far as the error itself tells of it.
    pub fn of_error(error: &Error) -> Self {
        let fault = error.fault();
        let call = fault.call().map_or(String::new(), |call| format!(" at {call}"));
        let line = fault.line.map_or(String::new(), |line| format!(" on line {line}"));
        let hint = fault.hint.as_ref().map_or(String::new(), |hint| format!(" {hint}"));
        let text = format!("The program fails{line}{call}: {}.{hint}", fault.message.trim_end_matches('.'));
        let (kind, superstep, line) = (FindingKind::Error, fault.superstep, fault.line);
        Self { kind, vertex: None, superstep, line, vertices: Vec::new(), cycle: None, text }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub findings: Vec<Finding>,
    /// What was tried and found sound, or could not be tried.
    pub notes: Vec<String>,
}

/// Where two runs first disagree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Divergence {
    /// `None` if their first values do.
    pub superstep: Option<u32>,
    pub vertex: NamedVertex,
    pub text: String,
}

/// Two runs on one graph. Slots are those of the run that the question was put to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The first difference in a value.
    pub divergence: Option<Divergence>,
    /// The first difference in who runs next, if that comes sooner.
    pub waking: Option<Divergence>,
    /// The vertices whose last values differ.
    pub differing: Vec<NamedVertex>,
    /// How many this run took, and the other.
    pub supersteps: [u32; 2],
    pub text: String,
}

/// A graph that still shows some findings, cut down from a larger one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Smallest {
    pub vertices: Vec<SketchVertex>,
    /// Places in `vertices`, and the weight.
    pub edges: Vec<(usize, usize, f64)>,
    /// The attributes of each edge.
    pub edge_data: Vec<Vec<(String, Value)>>,
    pub directed: bool,
    pub weighted: bool,
    /// Whether vertices were merged, so that this is no subgraph of the original.
    pub merged: bool,
    /// Whether it is known that no single vertex or edge can be taken away.
    pub minimal: bool,
    pub text: String,
}

impl Smallest {
    pub fn graph(&self) -> Result<Graph> {
        let mut builder = GraphBuilder::new();
        for SketchVertex { name, label, first_value, data, .. } in &self.vertices {
            let number = builder.number(name)?;
            builder.set_label(number, label.as_deref().unwrap_or_default());
            builder.set_first_value(number, first_value.clone());
            builder.vertex_data.set_pairs(number, data);
        }
        let name = |place: usize| self.vertices.get(place).map_or("", |vertex| &vertex.name);
        for &(source, target, weight) in &self.edges {
            builder.edge(name(source), name(target), self.weighted.then_some(weight))?;
        }
        self.edge_data.iter().zip(0..).for_each(|(data, record)| builder.edge_data.set_pairs(record, data));
        Ok(if self.directed { builder.directed() } else { builder.undirected() })
    }
}
