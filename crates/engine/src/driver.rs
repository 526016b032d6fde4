//! The one superstep of all models: the master, the compute phase, the barrier, and whether the run goes on.

use std::mem::take;
use std::sync::{Arc, OnceLock};

use superstep_base::{Error, Result, Value};
use superstep_graph::{Graph, Id};
use superstep_model::{GasSchedule, Ids, InterpretedLines, LogLine, Model, Options, Setup, Status, Step, WorkerLoad};
use superstep_partition::Partition;

use crate::barrier::{exchange, publish};
use crate::batch::BatchPath;
use crate::compute_model::{CallPlan, ComputeModel, ComputePhase};
use crate::in_edges::RewiredEdges;
use crate::mail::{Route, RouteBuffers, Sent, count_aggregates};
use crate::memory::MemoryCount;
use crate::outbox::{Outbox, merge};
use crate::placement::Placement;
use crate::tasks::usual_schedule;
use crate::vertices::{Totals, Vertices};
use crate::{Aggregator, Context, Master, Rules, Traffic, Tuning};

/// What all copies of a run share.
pub(crate) struct Shared<P> {
    pub program: P,
    pub setup: Setup,
    pub rules: Rules,
    pub tuning: Tuning,
    /// For a program whose calls can be made many at a time.
    pub batches: Option<Box<dyn BatchPath<P>>>,
    /// What crosses between workers when every arc carries one message.
    pub full_broadcast: OnceLock<Vec<WorkerLoad>>,
}

impl<P: ComputeModel> Shared<P> {
    pub fn new(
        program: P,
        batches: Option<Box<dyn BatchPath<P>>>,
        graph: &Graph,
        options: &Options,
        tuning: Tuning,
    ) -> Result<Self> {
        let (rules, model) = (program.rules(), program.model());
        let setup = Setup {
            ids: Ids::new(graph),
            given_graph: program.given_graph().cloned(),
            options: options.clone(),
            model,
            aggregators: rules.aggregators.iter().map(|aggregator| aggregator.name.to_string()).collect(),
            combines: options.combiner && program.combiner(true).is_some(),
            undirected: rules.undirected,
            asynchronous: model == Model::Gas && options.schedule == GasSchedule::Async,
            has_output: rules.output.is_some(),
            captured: None,
            interpreted_lines: InterpretedLines::default(),
        };
        if setup.asynchronous {
            rules.check_asynchronous()?;
        }
        Ok(Self { program, setup, rules, tuning, batches, full_broadcast: OnceLock::new() })
    }
}

impl<P> Shared<P> {
    pub fn context<'a>(&'a self, step: u32, totals: Totals, aggregates: &'a [Value]) -> Context<'a> {
        let (superstep, num_vertices, num_edges) = match &self.setup.captured {
            Some(call) => (call.superstep, call.num_vertices, call.num_edges),
            None => (step, totals.vertices, totals.arcs),
        };
        Context {
            ids: &self.setup.ids,
            outgoing: &self.setup.arcs().outgoing,
            arcs: self.setup.arcs(),
            rewired: None,
            aggregators: &self.rules.aggregators,
            aggregates,
            superstep,
            step,
            asynchronous: self.setup.asynchronous,
            num_vertices,
            num_edges,
            seed: self.setup.options.seed,
            memory: None,
        }
    }

    pub fn phase<'a>(&'a self, context: Context<'a>) -> ComputePhase<'a> {
        ComputePhase { context, setup: &self.setup, tuning: self.tuning }
    }
}

/// What a superstep did on the way to its barrier, kept only when someone asks.
pub(crate) struct Observation<P: ComputeModel> {
    /// The aggregates that the vertices saw.
    pub seen: Vec<Value>,
    pub set_by_master: Vec<usize>,
    pub output: Option<P::Output>,
    /// In sender order, mail for missing vertices included.
    pub mail: Vec<Sent<P::Message>>,
    /// Counted only if it is there.
    pub traffic: Option<Traffic>,
}

type OnEnd<P> = fn(&mut Driver<P>) -> Result<()>;

/// A program of any model, stopped at a barrier. Under `async` a superstep is one update.
pub(crate) struct Driver<P: ComputeModel> {
    pub shared: Arc<Shared<P>>,
    pub vertices: Vertices<P>,
    pub aggregates: Vec<Value>,
    pub superstep: u32,
    /// What values hold beyond their own size, as calls have counted it.
    pub held_bytes: u64,
    /// What the latest superstep printed.
    pub log: Vec<LogLine>,
    /// Whether `idle` woke every vertex at the latest barrier.
    pub woken: bool,
    /// By slot, once a run whose program has an `output` has ended.
    pub results: Option<Arc<Vec<Value>>>,
    pub on_end: Option<OnEnd<P>>,
    end: Option<Result<Status>>,
    buffers: RouteBuffers<P::Message>,
}

impl<P: ComputeModel> Clone for Driver<P> {
    fn clone(&self) -> Self {
        Self {
            shared: self.shared.clone(),
            vertices: self.vertices.clone(),
            aggregates: self.aggregates.clone(),
            superstep: self.superstep,
            held_bytes: self.held_bytes,
            log: Vec::new(),
            woken: self.woken,
            results: self.results.clone(),
            on_end: self.on_end,
            end: self.end.clone(),
            buffers: RouteBuffers::default(),
        }
    }
}

impl<P: ComputeModel> Driver<P> {
    /// Gives every vertex its first value, and stops before superstep 0.
    pub fn new(program: P, graph: &Graph, options: &Options, tuning: Tuning) -> Result<Self> {
        Self::with_batches(program, None, graph, options, tuning)
    }

    pub fn with_batches(
        program: P,
        batches: Option<Box<dyn BatchPath<P>>>,
        graph: &Graph,
        options: &Options,
        tuning: Tuning,
    ) -> Result<Self> {
        // Each processor is the one vertex of its worker.
        let hashed = program.given_graph().map(|_| options.on_workers(options.workers, Partition::Hash));
        let placement = Placement::new(graph, hashed.as_ref().unwrap_or(options))?;
        let shared = Shared::new(program, batches, graph, options, tuning)?;
        let aggregates: Vec<Value> = shared.rules.aggregators.iter().map(Aggregator::start).collect();
        let totals = Totals { vertices: graph.num_vertices(), arcs: shared.setup.arcs().outgoing.count() };
        let memory = MemoryCount::new(0, totals.arcs);
        let context = Context { memory: Some(&memory), ..shared.context(0, totals, &aggregates) };
        let vertices = Vertices::new(&shared, &shared.phase(context), placement);
        let (held_bytes, vertices) = (memory.held()?, vertices.map_err(|error| shared.setup.with_label(error))?);
        Ok(Self::at_start(shared, vertices, held_bytes))
    }

    /// Before superstep 0.
    pub fn at_start(shared: Shared<P>, vertices: Vertices<P>, held_bytes: u64) -> Self {
        // Only a Pregel program has a master, which runs even without vertices.
        let end = match vertices.frontier.is_empty() && shared.setup.model != Model::Pregel {
            true => Some(Ok(Status::Halted)),
            false => (shared.setup.limit() == 0).then_some(Ok(Status::Limit)),
        };
        Self {
            aggregates: shared.rules.aggregators.iter().map(Aggregator::start).collect(),
            shared: Arc::new(shared),
            vertices,
            superstep: 0,
            held_bytes,
            log: Vec::new(),
            woken: false,
            results: None,
            on_end: None,
            end,
            buffers: RouteBuffers::default(),
        }
    }

    /// How the run ended. `None` while it goes on, and after an error.
    pub fn ending(&self) -> Option<Status> {
        self.end.as_ref()?.as_ref().ok().copied()
    }

    /// Each vertex that exists and its value, in vertex order.
    pub fn typed_values(&self) -> impl Iterator<Item = (Id, &P::Value)> {
        let ids = &self.shared.setup.ids;
        self.vertices.in_order(ids).into_iter().map(|slot| (ids.id(slot), self.vertices.value(slot)))
    }

    /// `None` once the run has ended. After an error, every later call gives the same error.
    pub fn run_superstep(&mut self, mut observation: Option<&mut Observation<P>>) -> Result<Option<Step>> {
        if !self.begin(observation.as_deref_mut())? {
            return Ok(None);
        }
        let observed = observation.as_deref_mut().map(|observation| &mut observation.output);
        let shared = self.shared.clone();
        let outboxes = self.compute_phase(|program, phase, vertices, log| {
            if let Some(batches) = &shared.batches {
                return batches.compute(program, phase, vertices, log, observed);
            }
            if !phase.setup.options.words || phase.context.aggregators.is_empty() {
                return program.compute(phase, vertices, log, observed);
            }
            // Only this way keeps each worker's contributions apart, to be weighed.
            let outputs = program.compute_by_worker(phase, vertices, log, CallPlan::All(usual_schedule()))?;
            let outboxes = program.outboxes(&phase.context, &vertices.placement, &outputs);
            Ok(vec![merge(outboxes, &phase.context, vertices.placement.workers)?])
        })?;
        self.barrier(outboxes, self.shared.tuning, observation).map(Some)
    }

    /// Lends `calls` what a compute phase needs. An error ends the run.
    pub fn compute_phase<R>(
        &mut self,
        calls: impl FnOnce(&P, &ComputePhase<'_>, &mut Vertices<P>, &mut Vec<LogLine>) -> Result<R>,
    ) -> Result<R> {
        let Self { shared, vertices, aggregates, log, superstep, .. } = self;
        let memory = MemoryCount::new(self.held_bytes, vertices.totals.arcs);
        let rewired = vertices.rewired.clone();
        let context = vertices.context_as_loaded(shared, *superstep, aggregates);
        let context = Context { memory: Some(&memory), rewired: rewired.as_ref(), ..context };
        let computed = calls(&shared.program, &shared.phase(context), vertices, log);
        self.held_bytes = memory.held().map_err(|error| self.fail(error))?;
        computed.map_err(|error| self.fail(error))
    }

    /// Runs the master, unless the run has ended. Returns whether a compute phase is to follow.
    pub fn begin(&mut self, observation: Option<&mut Observation<P>>) -> Result<bool> {
        self.log.clear();
        if let Some(end) = &self.end {
            return end.clone().map(|_| false);
        }
        let Self { shared, vertices, aggregates, log, superstep, .. } = self;
        let mut master = Master::new(&shared.context(*superstep, vertices.totals, &[]), aggregates, log);
        let ended = if shared.setup.captured.is_some() { Ok(()) } else { shared.program.master(&mut master) };
        let Master { set, halted, .. } = master;
        ended.map_err(|error| self.fail(error))?;
        if let Some(observation) = observation {
            (observation.seen, observation.set_by_master) = (self.aggregates.clone(), set);
        }
        if halted {
            self.end_as(Status::Halted)?;
        }
        Ok(!halted)
    }

    fn end_as(&mut self, status: Status) -> Result<()> {
        self.end = Some(Ok(status));
        // The report is made next, and can have this room.
        self.buffers = RouteBuffers::default();
        self.vertices.blocks.iter_mut().for_each(|block| block.inboxes.messages.shrink_to_fit());
        self.on_end.map_or(Ok(()), |on_end| on_end(self))
    }

    /// At a barrier that leaves nothing to run. Returns whether the vertices were woken.
    fn call_idle(&mut self) -> Result<bool> {
        let Self { shared, vertices, aggregates, log, superstep, .. } = self;
        let mut master = Master::new(&shared.context(*superstep, vertices.totals, &[]), aggregates, log).when_idle();
        let ended = shared.program.idle(&mut master);
        let woke = master.woke == Some(true) && !master.halted;
        if woke {
            vertices.wake();
        }
        ended.map(|()| woke)
    }

    /// Decides whether the run goes on, after a barrier.
    fn conclude_step(&mut self) -> Result<()> {
        self.woken = self.vertices.frontier.is_empty() && self.shared.setup.captured.is_none() && self.call_idle()?;
        match self.vertices.frontier.is_empty() {
            true => self.end_as(Status::Halted),
            false if self.superstep == self.shared.setup.limit() => self.end_as(Status::Limit),
            false => Ok(()),
        }
    }

    /// Ends the run with `error`, and returns that with its superstep.
    pub fn fail(&mut self, error: Error) -> Error {
        let error = self.shared.setup.with_label(error).in_step(self.superstep, self.shared.setup.asynchronous);
        let error = match &self.shared.setup.captured {
            Some(call) if error.fault().hint.is_none() => {
                error.hint(format!("This replays superstep {} of a larger run.", call.superstep))
            }
            _ => error,
        };
        self.end = Some(Err(error.clone()));
        error
    }

    /// Ends the superstep. `outboxes` are in sender order.
    pub fn barrier(
        &mut self,
        mut outboxes: Vec<Outbox<P>>,
        tuning: Tuning,
        observation: Option<&mut Observation<P>>,
    ) -> Result<Step> {
        let Self { shared, vertices, aggregates, log, buffers, superstep, .. } = self;
        log.extend(outboxes.iter_mut().flat_map(|outbox| take(&mut outbox.log)));
        let mut traffic = observation.and_then(|observation| {
            observation.mail = outboxes.iter().flat_map(|outbox| &outbox.mail).cloned().collect();
            observation.traffic.as_mut()
        });
        let sum = |count: fn(&Outbox<P>) -> u64| outboxes.iter().map(count).sum();
        let (ran, sent) =
            (sum(|outbox| outbox.ran), sum(|outbox| outbox.sent + outbox.reads.len() as u64 + outbox.counted_reads));

        let rewired = vertices.rewired.clone();
        let rewires = shared.rules.in_edges && outboxes.iter().any(|it| it.rewired || !it.requests.is_empty());
        let context = Context { rewired: rewired.as_ref(), ..shared.context(*superstep, vertices.totals, aggregates) };
        let route = Route { tuning, buffers: Some(buffers), traffic: traffic.as_deref_mut() };
        let exchanged = exchange(shared, vertices, &context, &mut outboxes, route).and_then(|mut loads| {
            publish(&shared.rules.aggregators, aggregates, &mut outboxes)?;
            if shared.setup.options.words {
                let given = outboxes.iter_mut().flat_map(|outbox| take(&mut outbox.contributions));
                let results = (&shared.rules.aggregators[..], &aggregates[..]);
                count_aggregates(results, given, &vertices.placement, (&mut loads, traffic))?;
            }
            Ok(loads)
        });
        let mut workers = exchanged.map_err(|error| self.fail(error))?;
        for outbox in &outboxes {
            workers.iter_mut().zip(&outbox.work).for_each(|(load, work)| load.w = load.w.saturating_add(*work));
        }
        if rewires {
            self.vertices.rewired = Some(RewiredEdges::of(&self.vertices.blocks));
        }
        let step = Step::new(self.superstep, ran, self.vertices.halted(), sent, workers);

        self.superstep += 1;
        if let Err(error) = self.conclude_step() {
            // A failure of `idle` or `output` belongs to the superstep whose barrier called it.
            self.superstep -= 1;
            return Err(self.fail(error.with(|fault| fault.superstep = None)));
        }
        Ok(step)
    }
}
