//! A program's functions behind the engine's traits.

mod edgewise;
mod gas;
mod graphx;
mod pregel;

use superstep_base::{Error, Result, Value, counted};
use superstep_engine::NewVertex;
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

    /// Calls `combine`, `merge` or `merge_msg`.
    fn call_merge(&self, name: &str, function: Object, a: &Value, b: &Value) -> Result<Value> {
        let called = self.call(name, Caller::Merge, |machine, host| {
            let arguments = [machine.to_object(a)?, machine.to_object(b)?];
            let merged = machine.call(host, function, &arguments)?;
            machine.to_value(merged)
        });
        called.map(|(merged, _)| merged)
    }
}
