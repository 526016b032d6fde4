//! A run that can stop between a compute phase and its barrier, where workers fail and mail is on its way.

mod checkpoint;
mod fingerprint;
mod network;

use std::mem::take;
use std::sync::Arc;

use superstep_base::{Error, Result, Value};
use superstep_model::{Arrivals, CallSchedule, Network, Step, WorkerLoad};

use self::fingerprint::fingerprint;
use self::network::carry;
use crate::barrier::exchange;
use crate::block::{BLOCK, bits};
use crate::compute_model::{ByWorker, CallPlan};
use crate::driver::Driver;
use crate::in_edges::RewiredEdges;
use crate::mail::{Route, Sent};
use crate::outbox::{Outbox, merge};
use crate::simulation::DynamicModel;
use crate::vertices::{Totals, Vertices};
use crate::{Context, Distributed, Simulation, Tuning};

pub use self::checkpoint::Checkpoint;

/// A synchronous run of any model, on a cluster whose workers can fail.
pub trait Phased: Send {
    fn run(&self) -> &dyn Simulation;
    /// A whole superstep, the usual way.
    fn step(&mut self) -> Result<Option<Step>>;
    /// The master and the compute phase. The counts are those of work alone. `None` once the run has ended.
    fn compute(&mut self, schedule: CallSchedule) -> Result<Option<Step>>;
    /// Has each worker keep what it has just sent, until the next checkpoint.
    fn log_mail(&mut self);
    /// Ends the superstep that [`Phased::compute`] began.
    fn barrier(&mut self, network: Option<Network>) -> Result<(Step, Arrivals)>;

    fn checkpoint(&mut self) -> Result<Checkpoint>;
    /// After a compute phase, throws away the worker's vertices, outbox and logs. Returns the number of those vertices.
    fn kill(&mut self, worker: u16) -> u64;
    /// Takes all workers and the master back.
    fn roll_back(&mut self, checkpoint: &Checkpoint) -> Result<()>;
    /// Takes one worker back, while the others wait. All supersteps since must have been logged.
    fn restore(&mut self, checkpoint: &Checkpoint, worker: u16) -> Result<()>;
    /// Takes that worker one superstep on. After the compute phase that it died in, it joins the others again.
    fn replay(&mut self) -> Result<Step>;
}

impl<P: DynamicModel> Distributed for Driver<P> {
    fn fingerprint(&self) -> u64 {
        fingerprint(self)
    }

    fn phased(&self) -> Box<dyn Phased> {
        Box::new(PhasedDriver { run: self.clone(), outputs: None, logs: Vec::new(), recovering: None })
    }
}

struct PhasedDriver<P: DynamicModel> {
    run: Driver<P>,
    /// Between a compute phase and its barrier.
    outputs: Option<ByWorker<P::Output>>,
    /// One for each superstep since the checkpoint.
    logs: Vec<MailLog<P>>,
    recovering: Option<Recovering<P>>,
}

struct MailLog<P: DynamicModel> {
    /// With the next three, what the master told the workers.
    totals: Totals,
    aggregates: Vec<Value>,
    woken: bool,
    rewired: Option<Arc<RewiredEdges>>,
    /// By the worker that made and keeps it.
    outputs: ByWorker<P::Output>,
}

/// A worker that is catching up.
struct Recovering<P: DynamicModel> {
    worker: u16,
    /// Its own, and the others too if its calls read them.
    vertices: Vertices<P>,
    superstep: u32,
    /// Where that superstep stands among the logs.
    log: usize,
}

fn wrong_phase() -> Error {
    Error::input("the cluster is not at that point of a superstep")
}

/// The counts of a compute phase whose mail has not crossed.
fn work_counts<P: DynamicModel>(superstep: u32, outboxes: &ByWorker<Outbox<P>>, workers: usize) -> Step {
    let mut loads = vec![WorkerLoad::default(); workers];
    outboxes.iter().for_each(|(&worker, outbox)| loads[usize::from(worker)].w = outbox.work[0]);
    Step::new(superstep, outboxes.values().map(|outbox| outbox.ran).sum(), 0, 0, loads)
}

impl<P: DynamicModel> Phased for PhasedDriver<P> {
    fn run(&self) -> &dyn Simulation {
        &self.run
    }

    fn step(&mut self) -> Result<Option<Step>> {
        self.run.run_superstep(None)
    }

    fn compute(&mut self, schedule: CallSchedule) -> Result<Option<Step>> {
        if !self.run.begin(None)? {
            return Ok(None);
        }
        let plan = CallPlan::All(schedule);
        let outputs = self
            .run
            .compute_phase(|program, phase, vertices, log| program.compute_by_worker(phase, vertices, log, plan))?;
        let Driver { shared, vertices, aggregates, superstep, .. } = &self.run;
        let context = vertices.context(shared, *superstep, aggregates);
        let outboxes = shared.program.outboxes(&context, &vertices.placement, self.outputs.insert(outputs));
        Ok(Some(work_counts(*superstep, &outboxes, vertices.placement.workers)))
    }

    fn log_mail(&mut self) {
        let (totals, aggregates) = (self.run.vertices.totals, self.run.aggregates.clone());
        let (woken, rewired) = (self.run.woken, self.run.vertices.rewired.clone());
        self.logs.push(MailLog {
            totals,
            aggregates,
            woken,
            rewired,
            outputs: self.outputs.clone().unwrap_or_default(),
        });
    }

    fn barrier(&mut self, network: Option<Network>) -> Result<(Step, Arrivals)> {
        let outputs = self.outputs.take().ok_or_else(wrong_phase)?;
        let Driver { shared, vertices, aggregates, superstep, .. } = &self.run;
        let (context, placement) = (vertices.context(shared, *superstep, aggregates), &vertices.placement);
        let mut outboxes = shared.program.outboxes(&context, placement, &outputs);
        let carried = network.map(|network| {
            let mail = outboxes.iter_mut().map(|(&worker, outbox)| (worker, take(&mut outbox.mail)));
            carry(network, |message| shared.program.show_message(message), mail, &context, placement)
        });
        let (mail, arrivals) = carried.unwrap_or_default();
        // One task, so that a schedule's threads are all that run.
        let tuning = Tuning { grain: usize::MAX, ..shared.tuning };
        let mut all = merge(outboxes, &context, placement.workers).map_err(|error| self.run.fail(error))?;
        all.mail.extend(mail);
        Ok((self.run.barrier(vec![all], tuning, None)?, arrivals))
    }

    fn checkpoint(&mut self) -> Result<Checkpoint> {
        self.logs.clear();
        Checkpoint::of(&self.run)
    }

    fn kill(&mut self, worker: u16) -> u64 {
        for outputs in self.logs.iter_mut().map(|log| &mut log.outputs).chain(&mut self.outputs) {
            outputs.remove(&worker);
        }
        let (Vertices { blocks, placement, .. }, mut lost) = (&mut self.run.vertices, 0);
        for (block, first) in blocks.iter_mut().zip((0..).step_by(BLOCK)) {
            for i in bits(block.exists).filter(|i| placement.worker_of[first + i] == worker) {
                block.exists &= !(1 << i);
                block.active &= !(1 << i);
                block.values[i] = P::Value::default();
                block.edges.get_mut(i).map(take);
                lost += 1;
            }
        }
        lost
    }

    fn roll_back(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let run = &mut self.run;
        (run.aggregates, run.vertices) = checkpoint.read(|_| true, &run.vertices)?;
        (run.superstep, run.held_bytes, self.outputs) = (checkpoint.superstep, checkpoint.held_bytes, None);
        run.woken = false;
        self.logs.clear();
        Ok(())
    }

    fn restore(&mut self, checkpoint: &Checkpoint, worker: u16) -> Result<()> {
        let (_, vertices) = checkpoint.read(|other| other == worker || P::READS_NEIGHBORS, &self.run.vertices)?;
        self.recovering = Some(Recovering { worker, vertices, superstep: checkpoint.superstep, log: 0 });
        Ok(())
    }

    fn replay(&mut self) -> Result<Step> {
        let Recovering { worker, mut vertices, superstep, log: nth } =
            self.recovering.take().ok_or_else(wrong_phase)?;
        let (shared, log) = (&self.run.shared, self.logs.get_mut(nth).ok_or_else(wrong_phase)?);
        let told = Context { rewired: log.rewired.as_ref(), ..shared.context(superstep, log.totals, &log.aggregates) };
        let (program, phase) = (&shared.program, shared.phase(told));
        if log.woken {
            vertices.wake();
        }
        let (context, placement) = (&phase.context, vertices.placement.clone());
        let plan = CallPlan::Recovery { worker, others: &log.outputs };
        let own = program.compute_by_worker(&phase, &mut vertices, &mut Vec::new(), plan)?;
        let own_outboxes = program.outboxes(context, &placement, &own);
        let mut step = work_counts(superstep, &own_outboxes, placement.workers);
        // Its logs were lost with it, and another worker may need them yet.
        log.outputs.extend(own.clone());
        if superstep == self.run.superstep {
            self.outputs.as_mut().ok_or_else(wrong_phase)?.extend(own);
            rejoin(worker, vertices, &mut self.run.vertices);
            return Ok(step);
        }

        let is_held = |slot: u32| P::READS_NEIGHBORS || placement.get(slot as usize) == Some(worker);
        let mut resent = program.outboxes(context, &placement, &log.outputs);
        resent.values_mut().for_each(|outbox| keep_for(outbox, is_held, context));
        let mut all = merge(resent, context, placement.workers)?;
        (all.sent, all.arcs_added) = (all.mail.len() as u64, own_outboxes.values().map(|own| own.arcs_added).sum());
        step.sent = all.sent;
        let route = Route { tuning: shared.tuning, buffers: None, traffic: None };
        let mut totals = step.workers.to_vec();
        let loads = exchange(shared, &mut vertices, context, &mut [all], route)?;
        if P::READS_NEIGHBORS {
            // It follows the others' mail to know who runs next, but only its own has to cross again.
            step.sent = loads[usize::from(worker)].received;
            totals[usize::from(worker)].received = step.sent;
        } else {
            for (total, load) in totals.iter_mut().zip(loads) {
                (total.sent, total.received) = (load.sent, load.received);
            }
        }
        step.workers = totals.into();
        self.recovering = Some(Recovering { worker, vertices, superstep: superstep + 1, log: nth + 1 });
        Ok(step)
    }
}

/// Leaves in a logged outbox only the mail and the requests for vertices that are held.
fn keep_for<P: DynamicModel>(outbox: &mut Outbox<P>, is_held: impl Fn(u32) -> bool, context: &Context<'_>) {
    for sent in take(&mut outbox.mail) {
        let targets = sent.targets(context.outgoing).iter().filter(|&&target| is_held(target));
        outbox.mail.extend(targets.map(|&target| Sent { target, ..sent.clone() }));
    }
    outbox.requests.retain(|(_, change)| is_held(change.subject()));
    outbox.contributions.clear();
}

/// Both sides stand after a compute phase, so no inbox holds mail.
fn rejoin<P: DynamicModel>(worker: u16, own: Vertices<P>, all: &mut Vertices<P>) {
    let firsts = (0..).step_by(BLOCK);
    for ((mut recovered, block), first) in own.blocks.into_iter().zip(&mut all.blocks).zip(firsts) {
        for i in bits(recovered.exists).filter(|i| own.placement.worker_of[first + i] == worker) {
            block.exists |= 1 << i;
            block.active |= recovered.active & 1 << i;
            block.values[i] = take(&mut recovered.values[i]);
            if let Some(edges) = recovered.edges.get_mut(i).and_then(take) {
                block.edges.resize(BLOCK, None);
                block.edges[i] = Some(edges);
            }
        }
    }
}
