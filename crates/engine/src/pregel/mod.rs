//! Pregel programs: one call of `compute` for each vertex that is due, which sends mail to any vertex.

mod again;
mod by_worker;
mod compute;
mod packed;
mod plain;
mod program;
mod run;
mod vertex;

pub use self::again::{Effects, StepInputs, VertexCall, call_again, init_again, master_again};
pub(crate) use self::compute::{
    Called, SharedByTasks, compute_by_shares, put_in_sender_order, too_much_mail, volume_limit,
};
pub(crate) use self::plain::BlockRange;
pub use self::program::{Inspectable, Program, ValueProgram};
pub use self::run::Run;
pub use self::vertex::Vertex;
use superstep_base::{Result, Value};
use superstep_graph::Graph;
use superstep_model::{LogLine, Model, Options};

use crate::compute_model::{ByWorker, CallPlan, ComputeModel, ComputePhase};
use crate::driver::Driver;
use crate::outbox::Outbox;
use crate::placement::Placement;
use crate::simulation::DynamicModel;
use crate::tasks::usual_schedule;
use crate::vertices::Vertices;
use crate::{Combiner, Context, Master, NewVertex, Rules, Simulation, Tuning};

/// A run that stands before superstep 0.
pub fn start_pregel(
    program: impl Inspectable,
    graph: &Graph,
    options: &Options,
    tuning: Tuning,
) -> Result<Box<dyn Simulation>> {
    Driver::new(program, graph, options, tuning)?.erased()
}

impl<P: Program> ComputeModel for P {
    type Value = P::Value;
    type Message = P::Message;
    type Edge = P::Edge;
    type Output = Outbox<P>;

    const READS_NEIGHBORS: bool = false;
    const CHANGES_GRAPH: bool = true;

    fn model(&self) -> Model {
        Model::Pregel
    }

    fn rules(&self) -> Rules {
        Program::rules(self)
    }

    #[inline]
    fn init(&self, vertex: &NewVertex<'_>) -> Result<P::Value> {
        Program::init(self, vertex)
    }

    fn master(&self, master: &mut Master<'_>) -> Result<()> {
        Program::master(self, master)
    }

    fn idle(&self, master: &mut Master<'_>) -> Result<()> {
        Program::idle(self, master)
    }

    fn combiner(&self, switched_on: bool) -> Option<impl Combiner<P::Message>> {
        Program::combiner(self).filter(|_| switched_on)
    }

    fn message_words(&self, message: &P::Message) -> u64 {
        self.words(message)
    }

    fn compute(
        &self,
        ComputePhase { context, tuning, .. }: &ComputePhase<'_>,
        vertices: &mut Vertices<P>,
        log: &mut Vec<LogLine>,
        _: Option<&mut Option<Outbox<P>>>,
    ) -> Result<Vec<Outbox<P>>> {
        let mut outboxes = compute_by_shares(self, context, vertices, *tuning, log, |shared, share, outbox| {
            outbox.mail.reserve(share.due());
            shared.run_share(share, *tuning, outbox);
        })?;
        put_in_sender_order(&mut outboxes, vertices, context.ids);
        Ok(outboxes)
    }

    fn compute_by_worker(
        &self,
        phase: &ComputePhase<'_>,
        vertices: &mut Vertices<P>,
        log: &mut Vec<LogLine>,
        plan: CallPlan<'_, Outbox<P>>,
    ) -> Result<ByWorker<Outbox<P>>> {
        // A recovering worker holds no vertices but its own.
        let schedule = if let CallPlan::All(schedule) = plan { schedule } else { usual_schedule() };
        by_worker::compute(self, &phase.context, vertices, schedule, log)
    }

    fn outboxes(&self, _: &Context<'_>, _: &Placement, outputs: &ByWorker<Outbox<P>>) -> ByWorker<Outbox<P>> {
        outputs.clone()
    }
}

impl<P: Inspectable> DynamicModel for P {
    fn show_value(&self, value: &P::Value) -> Value {
        Inspectable::show_value(self, value)
    }

    fn show_message(&self, message: &P::Message) -> Value {
        Inspectable::show_message(self, message)
    }
}
