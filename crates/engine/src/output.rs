//! Results: what a program's `output` makes of each vertex once the run has ended.

use std::sync::Arc;

use superstep_base::{Result, Value};
use superstep_model::LogLine;

use crate::block::BLOCK;
use crate::driver::Driver;
use crate::simulation::DynamicModel;
use crate::tasks::LowestFailure;
use crate::{Context, Edge, Simulation, tasks};

/// A vertex after the last barrier.
pub struct FinalVertex<'a> {
    pub context: &'a Context<'a>,
    pub slot: u32,
    pub value: Value,
    pub edges: &'a dyn Fn() -> Vec<Edge<Value>>,
}

impl<P: DynamicModel> Driver<P> {
    /// This new run with its types erased. Only such a run has results apart from its values.
    pub fn erased(mut self) -> Result<Box<dyn Simulation>> {
        self.on_end = Some(Self::call_output);
        if self.ending().is_some() {
            self.call_output()?;
        }
        Ok(Box::new(self))
    }

    pub fn call_output(&mut self) -> Result<()> {
        let Some(output) = self.shared.rules.output.clone() else { return Ok(()) };
        let results = self.compute_phase(|program, phase, vertices, log| {
            let (context, vertices) = (&phase.context, &*vertices);
            let (slots, failure) = (vertices.in_order(context.ids), LowestFailure::new(context.ids));
            let call = |&slot: &u32| {
                let (block, i) = vertices.find(slot).filter(|_| !failure.skips(slot))?;
                let shown =
                    |Edge { target, value, origin }: Edge<P::Edge>| Edge { target, value: value.into(), origin };
                let edges = &|| context.edges(slot, &block.edges).map(shown).collect();
                let vertex = FinalVertex { context, slot, value: program.show_value(&block.values[i]), edges };
                let mut printed = Vec::new();
                let result = output.0(&vertex, &mut printed).map_err(|error| failure.report(slot, error));
                Some((slot, result.ok(), printed))
            };
            let share = slots.len().div_ceil(phase.tuning.tasks(slots.len() / BLOCK)).max(1);
            let called =
                tasks::map(slots.chunks(share).collect(), |share| share.iter().filter_map(call).collect::<Vec<_>>());
            let mut results = vec![Value::None; context.ids.slots() as usize];
            for (slot, result, printed) in called.into_iter().flatten() {
                let line = |text| LogLine::new(context.step, Some(context.ids.id(slot)), format!("output: {text}"));
                log.extend(printed.into_iter().map(line));
                let Some(result) = result else { break };
                results[slot as usize] = result;
            }
            failure.result().map(|()| results)
        })?;
        self.results = Some(Arc::new(results));
        Ok(())
    }
}
