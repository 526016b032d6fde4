//! A condition on a vertex, tried on one superstep after another.

use superstep_base::{Error, Result, Value};
use superstep_engine::{StepInputs, VertexCall, call_again, master_again};
use superstep_programs::Script;

use crate::debuggee::Debuggee;
use crate::job::each;
use crate::past::{reach, with_state};

pub struct Condition {
    script: Script,
    /// Whether it asks who ran, and so is meant for the vertices that did not.
    pub reads_ran: bool,
    /// Values often differ in type, so a vertex for which it fails only counts as no match.
    /// The failure is reported if there has been no other answer at all.
    failure: Option<Error>,
    answered: bool,
}

impl Condition {
    pub fn new(debuggee: &Debuggee, text: &str) -> Result<Self> {
        let script = debuggee.script.asking(text)?;
        Ok(Self { script, reads_ran: Script::condition_reads(text, "ran"), failure: None, answered: false })
    }

    /// Its first error, if it has failed for every vertex so far.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref().filter(|_| !self.answered)
    }

    /// The vertices that meet it after a superstep, or at the start: among all, or among those that ran.
    pub async fn matches(&mut self, debuggee: &Debuggee, superstep: Option<u32>, among_all: bool) -> Vec<u32> {
        let after = superstep.map_or(0, |superstep| superstep + 1);
        // A superstep that failed leaves no state to ask about.
        if !reach(after).await {
            return Vec::new();
        }
        let (inputs, before) = with_state(superstep.unwrap_or(0), |state| {
            let slots = if among_all { (0..state.setup().slots()).collect() } else { state.due() };
            let ran = |slot| superstep.is_some() && state.vertex_status(slot).due();
            let facts = |slot| (slot, state.inbox(slot), state.value(slot), ran(slot));
            let inputs = superstep.map_or_else(|| Ok(StepInputs::of(state)), |_| master_again(&debuggee.script, state));
            (inputs, slots.into_iter().map(facts).collect::<Vec<_>>())
        })
        .await;
        let Ok(inputs) = inputs else { return Vec::new() };
        let questions: Vec<(VertexCall, [Value; 4])> = with_state(after, |state| {
            let left = before.into_iter().filter(|(slot, ..)| state.vertex_status(*slot).exists);
            let question = |(slot, inbox, old, ran): (u32, Vec<Value>, Value, bool)| {
                let call = VertexCall::of(state, slot);
                let halted = !call.active;
                (call, [Value::List(inbox.into()), old, ran.into(), halted.into()])
            };
            left.map(question).collect()
        })
        .await;
        let (script, mut slots) = (&self.script, Vec::new());
        let ask = |(call, facts): &(VertexCall, [Value; 4])| {
            let (effects, ended) = call_again(script, &*debuggee.start, &inputs, call, facts);
            ended.map(|()| effects.value.truth())
        };
        each(&questions, ask, |(call, _), answer| match answer {
            Ok(holds) => {
                self.answered = true;
                slots.extend(holds.then_some(call.slot));
            }
            Err(error) => drop(self.failure.get_or_insert_with(|| Script::in_condition(error))),
        })
        .await;
        slots
    }
}
