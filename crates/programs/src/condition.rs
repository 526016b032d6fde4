//! A condition on a vertex, as a Python expression.

use superstep_base::{Error, Result, Value};
use superstep_engine::Vertex;
use superstep_language::{Object, SyntaxTree};

use crate::host::{Caller, HostKind};
use crate::load::{Body, Declarations};
use crate::{Script, explain};

/// What a condition sees, beside the program's own names.
const NAMES: [&str; 5] = ["vertex", "messages", "old", "ran", "halted"];

impl Script {
    /// This program with a `compute` that sets the vertex's value to whether `condition` holds. Its inbox is
    /// `[messages, old, ran, halted]`. The condition can use the program's own functions and parameters.
    pub fn asking(&self, condition: &str) -> Result<Self> {
        if condition.trim().is_empty() {
            return Err(Error::input("the condition is empty").hint("Write one like `vertex.value > 3`.".to_owned()));
        }
        let compiled = self.loaded.module.with_expression("condition", condition, &NAMES);
        let (module, function) = compiled.map_err(|failure| Self::in_condition(explain::plain(failure)))?;
        let declared = Declarations { body: Body::Condition(function), ..self.loaded.declared.clone() };
        Ok(Self::new(self.loaded.text.clone(), module, declared, Vec::new()))
    }

    /// Whether `condition` uses the variable `name`.
    pub fn condition_reads(condition: &str, name: &str) -> bool {
        SyntaxTree::parse("", condition.trim())
            .is_ok_and(|tree| tree.facts().names.iter().any(|used| used.name == name))
    }

    pub(crate) fn test_condition(
        &self,
        condition: Object,
        vertex: &mut Vertex<'_, Self>,
        facts: &[Value],
    ) -> Result<()> {
        let called = self.call("", Caller::Compute(vertex), |machine, host| {
            let facts = facts.iter().map(|fact| machine.to_object(fact));
            let arguments = [Ok(HostKind::Vertex.object())].into_iter().chain(facts).collect::<Result<Vec<_>, _>>()?;
            let result = machine.call(host, condition, &arguments)?;
            machine.is_true(result)
        });
        let (holds, _) = called.map_err(|error| error.at_vertex(vertex.id()).in_superstep(vertex.superstep()))?;
        *vertex.value_mut() = holds.into();
        Ok(())
    }

    /// Says that `error` is the condition's, and not the program's.
    pub fn in_condition(error: Error) -> Error {
        error.with(|fault| {
            (fault.file, fault.line, fault.columns, fault.traceback) = (None, None, None, Vec::new());
            (fault.message, fault.while_running) = (format!("in the condition: {}", fault.message), false);
        })
    }
}
