//! A condition on a vertex, written in the program's language.

use superstep_base::{Error, Result};
use superstep_graph::Graph;

use super::Draft;
use crate::Script;

impl Script {
    /// This program with a `compute` that sets the vertex's value to whether `condition` holds. Its inbox is
    /// `[messages, old, ran, halted]`. The condition can use the program's own functions and parameters.
    pub fn asking(&self, condition: &str, graph: &Graph) -> Result<Self> {
        if condition.trim().is_empty() {
            return Err(Error::input("the condition is empty").hint("Write one like `vertex.value > 3`.".to_owned()));
        }
        let code = format!(
            "{}\ndef compute(vertex, _facts):\n    messages, old, ran, halted = _facts\n    vertex.value = bool((\n{}\n))\n",
            self.text.code,
            condition.trim()
        );
        let bound = Draft::load(&self.text.file, &code).and_then(|draft| {
            let given = self.params.iter().filter(|param| !draft.outline.params.contains(param));
            draft.bind(&given.map(|(name, value)| (name.clone(), value.to_string())).collect::<Vec<_>>(), graph)
        });
        bound.map_err(Self::in_condition)
    }

    /// Takes from `error` its place in the text that [`Script::asking`] wrote, which nobody has seen.
    pub fn in_condition(error: Error) -> Error {
        error.with(|fault| {
            (fault.file, fault.line, fault.columns, fault.inbox) = (None, None, None, None);
            (fault.message, fault.while_running) = (format!("in the condition: {}", fault.message), false);
        })
    }
}
