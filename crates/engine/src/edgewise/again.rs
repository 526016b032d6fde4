//! Makes the calls of a past step again, with any copy of the program.

use superstep_base::{Result, Value};

use super::view::VertexValues;
use crate::{Activation, ActivationOf, Context, EdgeProgram, GraphView, MergeOrder, Simulation};

/// The values at one barrier, and who runs in the step.
struct StepVertices {
    values: Vec<Value>,
    due: Vec<bool>,
}

impl VertexValues<Value> for StepVertices {
    fn value(&self, slot: u32) -> &Value {
        &self.values[slot as usize]
    }

    fn is_due(&self, slot: u32) -> bool {
        self.due[slot as usize]
    }
}

/// One step of a GAS or GraphX run, from which single activations can be made again.
pub struct StepReplay {
    before: Box<dyn Simulation>,
    /// The aggregates, as the master left them.
    seen: Vec<Value>,
    old: StepVertices,
    /// `None` if the step failed before it set the new values.
    new: Option<StepVertices>,
}

impl StepReplay {
    /// `after` is the state that the step led to, if it got as far as setting the new values.
    pub fn new(before: Box<dyn Simulation>, after: Option<&dyn Simulation>) -> Self {
        let slots = 0..before.setup().slots();
        let due: Vec<bool> = slots.clone().map(|slot| before.vertex_status(slot).due()).collect();
        let of = |state: &dyn Simulation| StepVertices {
            values: slots.clone().map(|slot| state.value(slot)).collect(),
            due: due.clone(),
        };
        Self { old: of(&*before), new: after.map(of), seen: before.seen(), before }
    }

    pub fn before(&self) -> &dyn Simulation {
        &*self.before
    }

    fn view<'a>(&'a self, vertices: &'a StepVertices, observed: bool) -> GraphView<'a, Value> {
        let (context, arcs) = (self.before.context(&self.seen), self.before.setup().arcs());
        GraphView { context, arcs, vertices, observed, order: MergeOrder::Forwards }
    }

    fn activate(&self, slot: u32) -> Activation<Value, Value> {
        Activation::new(slot, self.old.value(slot).clone(), self.before.inbox(slot).pop())
    }

    /// All the calls of `slot`. If one fails, the activation still holds what it had got to.
    pub fn activation<P>(&self, program: &P, slot: u32) -> (ActivationOf<P>, Result<()>)
    where
        P: EdgeProgram<Value = Value, Message = Value>,
    {
        let (view, mut activation) = (self.view(&self.old, true), self.activate(slot));
        activation.value = activation.old.clone();
        let mut ended = program.gather(&view, &mut activation).and_then(|()| program.apply(&view, &mut activation));
        if let Some(new) = self.new.as_ref().filter(|_| ended.is_ok()) {
            ended = program.scatter(&self.view(new, true), &mut activation);
        }
        let Context { ids, step, asynchronous, .. } = view.context;
        (activation, ended.map_err(|error| error.at_vertex(ids.id(slot)).in_step(step, asynchronous)))
    }

    /// The activation of `slot`, as far as its total.
    pub fn gather<P>(&self, program: &P, slot: u32) -> Result<ActivationOf<P>>
    where
        P: EdgeProgram<Value = Value, Message = Value>,
    {
        let mut activation = self.activate(slot);
        program.gather(&self.view(&self.old, true), &mut activation).map(|()| activation)
    }

    /// The value that a `gathered` activation would end with, from another old value and another total.
    pub fn apply<P>(&self, program: &P, gathered: &ActivationOf<P>, old: Value, total: Option<Value>) -> Result<Value>
    where
        P: EdgeProgram<Value = Value, Message = Value>,
    {
        let mut activation =
            Activation { totals: gathered.totals.clone(), ..Activation::new(gathered.slot, old, total) };
        program.apply(&self.view(&self.old, false), &mut activation).map(|()| activation.value)
    }
}
