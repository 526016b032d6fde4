//! A program's functions behind the engine's traits.

mod edgewise;
mod gas;
mod graphx;
mod pregel;

use std::sync::Arc;

use superstep_base::{Error, Result, Value, counted};
use superstep_engine::{Aggregator, FinalVertex, Master, NewVertex, OutputFunction, Rules};
use superstep_language::Object;

use crate::Script;
use crate::host::{Caller, HostKind};

/// An inbox as an error shows it.
pub fn inbox_text(messages: &[Value]) -> String {
    const SHOWN: usize = 8;
    let start = Value::List(messages.iter().take(SHOWN).cloned().collect()).brief(160);
    if messages.len() <= SHOWN {
        start
    } else {
        format!("{start} and {}", counted(messages.len() - SHOWN, "more message"))
    }
}

impl Script {
    fn call_init(&self, vertex: &NewVertex<'_>) -> Result<Value> {
        let Some(init) = self.loaded.declared.init else { return Ok(vertex.given().clone()) };
        let mut printed = Vec::new();
        let called = self.call("init", Caller::Init(vertex, &mut printed), |machine, host| {
            let returned = machine.call(host, init, &[HostKind::Vertex.object()])?;
            machine.to_value(returned)
        });
        let value = called.and_then(|(returned, set)| {
            if returned == Value::None && set.is_some_and(|set| set != *vertex.given()) {
                let hint = "Write `return …` in place of `vertex.value = …`.".to_owned();
                return Err(
                    self.in_function("init", Error::fail("init gives the first value by returning it").hint(hint))
                );
            }
            vertex.context.hold(&Value::None, &returned).map(|()| returned)
        });
        let value = value.map_err(|error| match printed.last() {
            // No superstep will show it.
            Some(line) => error.with(|fault| fault.message += &format!(" (init last printed: {line})")),
            None => error,
        });
        self.loaded.init_log.keep(vertex, printed);
        value.map_err(|error| error.at_vertex(vertex.id()))
    }

    /// The declared rules, with the functions in them bound to this script.
    fn bound_rules(&self) -> Rules {
        let declared = &self.loaded.declared;
        let mut rules = declared.rules.clone();
        for &(index, function) in &declared.aggregator_functions {
            let (script, aggregator) = (self.clone(), &mut rules.aggregators[index]);
            let merge = move |a: &Value, b: &Value| script.call_merge("AGGREGATORS", function, a, b);
            *aggregator = Aggregator::custom(aggregator.name.clone(), aggregator.start(), merge);
        }
        rules.output = declared.output.map(|output| {
            let script = self.clone();
            OutputFunction(Arc::new(move |vertex, printed| script.call_output(output, vertex, printed)))
        });
        rules
    }

    fn call_output(&self, output: Object, vertex: &FinalVertex<'_>, printed: &mut Vec<String>) -> Result<Value> {
        let (result, _) = self.call("output", Caller::Output(vertex, printed), |machine, host| {
            let returned = machine.call(host, output, &[HostKind::Vertex.object()])?;
            machine.to_value(returned)
        })?;
        vertex.context.hold_until_barrier(result.heap_bytes()).map(|()| result)
    }

    /// Calls `master` or `idle`, if the program has it.
    fn call_as_master(&self, name: &str, function: Option<Object>, master: &mut Master<'_>) -> Result<()> {
        let Some(function) = function else { return Ok(()) };
        let called = self.call(name, Caller::Master(master), |machine, host| {
            machine.call(host, function, &[HostKind::Master.object()])
        });
        called.map(drop).map_err(|error| error.in_superstep(master.superstep()))
    }

    /// Calls `combine`, `merge`, `merge_msg` or the function of an aggregator.
    fn call_merge(&self, name: &str, function: Object, a: &Value, b: &Value) -> Result<Value> {
        let called = self.call(name, Caller::Merge, |machine, host| {
            let arguments = [machine.to_object(a)?, machine.to_object(b)?];
            let merged = machine.call(host, function, &arguments)?;
            machine.to_value(merged)
        });
        called.map(|(merged, _)| merged)
    }
}
