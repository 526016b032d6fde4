//! Calls `compute`, `combine` and `master`.

use superstep_base::{Result, Value};
use superstep_engine::{Combiner, Inspectable, Master, NewVertex, Program, Rules, Vertex};
use superstep_language::Object;

use super::inbox_text;
use crate::Script;
use crate::host::{Caller, HostKind};
use crate::load::Body;

impl Program for Script {
    type Value = Value;
    type Message = Value;
    type Edge = Value;

    fn init(&self, vertex: &NewVertex<'_>) -> Result<Value> {
        self.call_init(vertex)
    }

    fn compute(&self, vertex: &mut Vertex<'_, Self>, messages: &[Value]) -> Result<()> {
        let compute = match self.loaded.declared.body {
            Body::Pregel(compute) => compute,
            Body::Condition(condition) => return self.test_condition(condition, vertex, messages),
            Body::Gas(_) | Body::Graphx(_) | Body::Processors(_) => return Ok(()),
        };
        self.loaded.init_log.lines(vertex.slot, vertex.superstep(), |line| vertex.print(line));
        let called = self.call("compute", Caller::Compute(vertex), |machine, host| {
            let inbox = machine.to_list(messages)?;
            machine.call(host, compute, &[HostKind::Vertex.object(), inbox])
        });
        let (_, value) = called.map_err(|error| {
            let error = error.at_vertex(vertex.id()).in_superstep(vertex.superstep());
            error.with(|fault| fault.inbox = Some(inbox_text(messages)))
        })?;
        if let Some(value) = value {
            vertex.context.hold(vertex.value(), &value)?;
            *vertex.value_mut() = value;
        }
        Ok(())
    }

    fn combiner(&self) -> Option<impl Combiner<Value>> {
        self.loaded.declared.combine.map(|combine| ScriptCombiner(self, combine))
    }

    fn words(&self, message: &Value) -> u64 {
        message.words()
    }

    fn master(&self, master: &mut Master<'_>) -> Result<()> {
        self.call_as_master("master", self.loaded.declared.master, master)
    }

    fn idle(&self, master: &mut Master<'_>) -> Result<()> {
        self.call_as_master("idle", self.loaded.declared.idle, master)
    }

    fn weight(value: &Value) -> f64 {
        value.as_f64().unwrap_or(1.0)
    }

    fn rules(&self) -> Rules {
        self.bound_rules()
    }
}

impl Inspectable for Script {
    fn show_value(&self, value: &Value) -> Value {
        value.clone()
    }

    fn show_message(&self, message: &Value) -> Value {
        message.clone()
    }
}

struct ScriptCombiner<'a>(&'a Script, Object);

impl Combiner<Value> for ScriptCombiner<'_> {
    fn fold<'a>(&self, first: &'a Value, mut rest: impl Iterator<Item = &'a Value>) -> Result<Value> {
        let Self(script, combine) = *self;
        rest.try_fold(first.clone(), |merged, next| {
            let both = script.call_merge("combine", combine, &merged, next);
            both.map_err(|error| error.with(|fault| fault.inbox = Some(inbox_text(&[merged, next.clone()]))))
        })
    }
}
