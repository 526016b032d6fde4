//! Processor programs: each worker is one processor, whose call of `main` is suspended at every barrier.
//!
//! To the driver a processor is a vertex without edges, which halts when `main` returns. Its puts, replies and
//! messages are mail. It takes them in as its next superstep begins, which no program can tell from the barrier.

mod compute;
mod faults;
mod program;
mod transfer;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use superstep_base::{Result, Value};
use superstep_graph::{Graph, GraphBuilder, Id};
use superstep_model::{LogLine, Model, Options, Setup};
use superstep_partition::Partition;

pub use self::program::{
    LineWatcher, Processor, ProcessorAtBarrier, ProcessorProgram, RunningProcessor, Turn, TurnEnd,
};
pub use self::transfer::{Bundle, Transfer};
use crate::compute_model::{ByWorker, CallPlan, ComputeModel, ComputePhase};
use crate::driver::Driver;
use crate::mail::Sent;
use crate::outbox::Outbox;
use crate::placement::Placement;
use crate::simulation::DynamicModel;
use crate::vertices::Vertices;
use crate::{Combiner, Context, NewVertex, Record, Rules, Simulation, Tuning, tasks};

/// A run of `options.workers` processors that stands before superstep 0. `graph` is the one that they can read.
pub fn start_processors(
    program: Box<dyn ProcessorProgram>,
    graph: &Graph,
    options: &Options,
) -> Result<Box<dyn Simulation>> {
    let mut processors = GraphBuilder::new();
    // This refuses a bad number of workers before anything is made for each.
    Partition::Hash.assign(&GraphBuilder::new().directed(), options.workers)?;
    (0..options.workers as i64).try_for_each(|pid| processors.integer(pid).map(drop))?;
    let (model, options) = (ProcessorModel { program, graph: graph.clone() }, options.with(|it| it.words = true));
    Ok(Box::new(Driver::new(model, &processors.directed(), &options, Tuning::INTERPRETED)?))
}

struct ProcessorModel {
    program: Box<dyn ProcessorProgram>,
    graph: Graph,
}

/// Copies of a run share a processor until one of them changes it.
#[derive(Clone, Default, Serialize, Deserialize)]
struct SharedProcessor {
    /// A checkpoint keeps a copy, and not bytes.
    #[serde(skip)]
    call: Option<Arc<dyn Processor>>,
}

impl SharedProcessor {
    fn make_mut(&mut self) -> Option<&mut (dyn Processor + 'static)> {
        let shared = self.call.as_mut()?;
        if Arc::get_mut(shared).is_none() {
            *shared = shared.fork().into();
        }
        Arc::get_mut(shared)
    }
}

impl ProcessorModel {
    /// Fills in `turns`, even if the phase fails. `others` are the turns of those that wait while these recover.
    fn run(
        &self,
        context: &Context<'_>,
        vertices: &mut Vertices<Self>,
        log: &mut Vec<LogLine>,
        turns: &mut Vec<Turn>,
        others: Option<&[&Turn]>,
    ) -> Result<()> {
        *turns = compute::take_turns(context, vertices);
        let checked = if others.is_some() { faults::check_calls(turns) } else { compute::check(turns, vertices) };
        let served = checked.and_then(|()| compute::serve_gets(context, vertices, turns, others.unwrap_or_default()));
        served.map_err(|error| {
            log.extend(turns.iter().flat_map(|turn| log_of(turn, context)));
            error.in_file(self.program.file())
        })
    }
}

fn log_of<'a>(turn: &'a Turn, context: &'a Context<'_>) -> impl Iterator<Item = LogLine> + 'a {
    turn.log.iter().map(|text| LogLine::new(context.superstep, Some(Id::Int(turn.pid.into())), text.clone()))
}

/// With one entry of `work`, which is left at 0.
fn outbox_of(turns: &[Turn], context: &Context<'_>) -> Outbox<ProcessorModel> {
    let mut outbox = Outbox { pullable: false, ran: turns.len() as u64, ..Outbox::new(context, 1) };
    for turn in turns {
        let bundles = Bundle::split(&turn.replies).chain(Bundle::split(&turn.transfers));
        outbox.mail.extend(bundles.map(|(target, message)| Sent { sender: turn.pid, target: target.into(), message }));
        outbox.sent += turn.transfers.len() as u64;
        outbox.log.extend(log_of(turn, context));
    }
    outbox
}

impl ComputeModel for ProcessorModel {
    type Value = SharedProcessor;
    type Message = Bundle;
    type Edge = f64;
    type Output = Vec<Turn>;

    const READS_NEIGHBORS: bool = false;
    const CHANGES_GRAPH: bool = false;

    fn model(&self) -> Model {
        Model::Processors
    }

    fn rules(&self) -> Rules {
        Rules::default()
    }

    fn given_graph(&self) -> Option<&Graph> {
        Some(&self.graph)
    }

    fn init(&self, vertex: &NewVertex<'_>) -> Result<SharedProcessor> {
        Ok(SharedProcessor { call: Some(self.program.processor(vertex.slot).into()) })
    }

    fn combiner(&self, _: bool) -> Option<impl Combiner<Bundle>> {
        None::<fn(&Bundle, &Bundle) -> Bundle>
    }

    fn message_words(&self, bundle: &Bundle) -> u64 {
        bundle.iter().map(Transfer::words).sum()
    }

    fn compute(
        &self,
        ComputePhase { context, tuning, .. }: &ComputePhase<'_>,
        vertices: &mut Vertices<Self>,
        log: &mut Vec<LogLine>,
        observed: Option<&mut Option<Vec<Turn>>>,
    ) -> Result<Vec<Outbox<Self>>> {
        let mut turns = Vec::new();
        let ran = self.run(context, vertices, log, &mut turns, None);
        observed.into_iter().for_each(|observed| *observed = Some(turns.clone()));
        ran?;
        let share = turns.len().div_ceil(tuning.tasks(turns.len() / 16)).max(1);
        let mut outboxes = tasks::map(turns.chunks(share).collect(), |turns| outbox_of(turns, context));
        outboxes.iter_mut().take(1).for_each(|first| first.work = turns.iter().map(|turn| turn.work).collect());
        Ok(outboxes)
    }

    fn compute_by_worker(
        &self,
        phase: &ComputePhase<'_>,
        vertices: &mut Vertices<Self>,
        log: &mut Vec<LogLine>,
        plan: CallPlan<'_, Vec<Turn>>,
    ) -> Result<ByWorker<Vec<Turn>>> {
        let others: Option<Vec<&Turn>> = match plan {
            CallPlan::All(_) => None,
            CallPlan::Recovery { worker, others } => {
                Some(others.values().flatten().filter(|turn| turn.pid != u32::from(worker)).collect())
            }
        };
        let mut turns = Vec::new();
        self.run(&phase.context, vertices, log, &mut turns, others.as_deref())?;
        Ok(turns.into_iter().map(|turn| (turn.pid as u16, vec![turn])).collect())
    }

    fn outboxes(&self, context: &Context<'_>, _: &Placement, outputs: &ByWorker<Vec<Turn>>) -> ByWorker<Outbox<Self>> {
        let work = |turns: &[Turn]| vec![turns.iter().map(|turn| turn.work).sum()];
        outputs.iter().map(|(&pid, turns)| (pid, Outbox { work: work(turns), ..outbox_of(turns, context) })).collect()
    }
}

impl DynamicModel for ProcessorModel {
    fn show_value(&self, value: &SharedProcessor) -> Value {
        value.call.as_ref().map_or(Value::None, |processor| processor.result())
    }

    fn show_message(&self, bundle: &Bundle) -> Value {
        match &bundle[..] {
            [one] => one.data.clone(),
            all => Value::Tuple(all.iter().map(|transfer| transfer.data.clone()).collect()),
        }
    }

    fn suspended(value: &SharedProcessor) -> Option<&dyn Processor> {
        value.call.as_deref()
    }

    fn processor(value: &SharedProcessor, inbox: &[Bundle]) -> Option<ProcessorAtBarrier> {
        Some(ProcessorAtBarrier { processor: value.call.clone()?, inbox: inbox.to_vec() })
    }

    fn describe(&self, turns: Vec<Turn>, _: &Setup, record: &mut Record) {
        record.turns = turns;
    }
}
