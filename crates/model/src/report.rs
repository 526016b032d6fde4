//! The results of a run, and their JSON.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use superstep_base::{Result, Value};
use superstep_graph::{GraphSummary, Id};

use crate::{Machine, RunState, Status, Step, WorkerLoads};

/// What is kept of every superstep. An asynchronous run has none, and keeps four bytes for each update.
#[derive(Clone, Debug, Default)]
pub struct StepLog {
    pub steps: Vec<Step>,
    /// The aggregates after each barrier.
    pub aggregates: Vec<Vec<Value>>,
    /// Under `async`: the slot of each update.
    pub updated: Vec<u32>,
}

/// The outcome of a run. It serialises as the JSON of `superstep run --json`, less the timings.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    pub graph: GraphSummary,
    pub status: Status,
    /// What `PARAMS` held, with a default `source` as the vertex that it came to be.
    pub params: Vec<(String, Value)>,
    /// What is not as was asked for, such as a `tolerance` that was not met.
    pub warnings: Vec<String>,
    /// Sentences on how to read the result, such as that the program never read the graph's weights.
    pub notes: Vec<String>,
    /// In vertex order. With an `output` function, these are what that gave.
    pub values: Vec<(Id, Value)>,
    pub aggregators: Vec<(String, Value)>,
    /// Empty under `async`.
    pub steps: Vec<Step>,
    /// The prices at which costs are serialised.
    pub machine: Machine,
    /// Their number, if the run was asynchronous.
    async_updates: Option<u64>,
}

impl Report {
    #[doc(hidden)]
    pub fn new(run: &dyn RunState, steps: Vec<Step>, machine: Machine) -> Self {
        Self { values: run.values(), ..Self::without_values(run, steps, machine) }
    }

    #[doc(hidden)]
    pub fn without_values(run: &dyn RunState, steps: Vec<Step>, machine: Machine) -> Self {
        let aggregators = run.setup().aggregators.clone().into_iter().zip(run.aggregates().iter().cloned()).collect();
        Self {
            graph: run.setup().input().summary(),
            status: run.status().unwrap_or(Status::Limit),
            params: Vec::new(),
            warnings: Vec::new(),
            notes: Vec::new(),
            values: Vec::new(),
            aggregators,
            steps,
            machine,
            async_updates: run.setup().asynchronous.then(|| run.supersteps().into()),
        }
    }

    /// Calls of `compute`, `apply` or `vprog`.
    pub fn updates(&self) -> u64 {
        self.async_updates.unwrap_or_else(|| self.steps.iter().map(|step| step.ran).sum())
    }
}

/// A cost is written as an integer when it is one.
pub fn cost_value(cost: f64) -> Value {
    if cost.fract() == 0.0 && cost.abs() < 9e15 { Value::Int(cost as i64) } else { Value::Float(cost) }
}

/// Pairs, as a JSON object with text keys.
pub struct JsonObject<'a, K>(pub &'a [(K, Value)]);

impl<K: ToString> Serialize for JsonObject<'_, K> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(key, value)| (key.to_string(), value.json())))
    }
}

/// A superstep's counts with its cost, as JSON and tables have them.
#[derive(Serialize)]
pub struct PricedStep<'a> {
    pub superstep: u32,
    pub ran: u64,
    pub halted: u64,
    pub sent: u64,
    pub remote: u64,
    pub w: u64,
    pub h: u64,
    #[serde(serialize_with = "plain")]
    pub cost: Value,
    pub workers: &'a WorkerLoads,
}

/// For `serialize_with`: a value as plain JSON.
pub(crate) fn plain<S: Serializer>(value: &Value, out: S) -> Result<S::Ok, S::Error> {
    value.json().serialize(out)
}

pub fn priced(steps: &[Step], machine: Machine) -> Vec<PricedStep<'_>> {
    let price = |step| {
        let &Step { superstep, ran, halted, sent, ref workers } = step;
        let cost = cost_value(machine.cost(step));
        PricedStep { superstep, ran, halted, sent, remote: step.remote(), w: step.w(), h: step.h(), cost, workers }
    };
    steps.iter().map(price).collect()
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (mut map, has_barriers) = (out.serialize_map(None)?, self.async_updates.is_none());
        map.serialize_entry("graph", &self.graph)?;
        map.serialize_entry("status", &self.status)?;
        map.serialize_entry("supersteps", &has_barriers.then_some(self.steps.len()))?;
        map.serialize_entry("updates", &self.updates())?;
        map.serialize_entry("params", &JsonObject(&self.params))?;
        map.serialize_entry("warnings", &self.warnings)?;
        map.serialize_entry("notes", &self.notes)?;
        map.serialize_entry("values", &JsonObject(&self.values))?;
        map.serialize_entry("aggregators", &JsonObject(&self.aggregators))?;
        map.serialize_entry("cost", &has_barriers.then_some(cost_value(self.machine.total(&self.steps)).json()))?;
        map.serialize_entry("steps", &priced(&self.steps, self.machine))?;
        map.serialize_entry("recoveries", &[(); 0][..])?;
        map.end()
    }
}
