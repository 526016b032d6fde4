//! The compute phase of GAS and GraphX programs, and what it hands to the barrier.

use superstep_base::{Random, Result};
use superstep_model::{LogLine, Model};

use super::view::VertexValues;
use crate::block::{BLOCK, has, locate};
use crate::compute_model::{ByWorker, CallPlan, ComputeModel, ComputePhase};
use crate::mail::Sent;
use crate::outbox::{Outbox, charge, merge};
use crate::placement::Placement;
use crate::tasks::{LowestFailure, usual_schedule};
use crate::vertices::Vertices;
use crate::{Activation, ActivationOf, Combiner, Context, EdgeProgram, GraphView, MergeOrder, NewVertex, Rules, tasks};

pub(crate) struct EdgeModel<P> {
    pub program: P,
    pub order: MergeOrder,
}

/// What some vertices did in one step.
#[derive(Clone, Default)]
pub(crate) struct Activations<V, M> {
    pub all: Vec<Activation<V, M>>,
    /// Whether the step got as far as setting the new values.
    pub applied: bool,
}

type ActivationsOf<P> = Activations<<P as EdgeProgram>::Value, <P as EdgeProgram>::Message>;

impl<P: EdgeProgram> VertexValues<P::Value> for Vertices<EdgeModel<P>> {
    fn value(&self, slot: u32) -> &P::Value {
        self.value(slot)
    }

    fn is_due(&self, slot: u32) -> bool {
        let (index, i) = locate(slot);
        has(self.blocks[index].due(), i)
    }
}

impl<P: EdgeProgram> EdgeModel<P> {
    /// Those of `slots`, which are due, before any call.
    fn activate(vertices: &Vertices<Self>, slots: impl Iterator<Item = u32>) -> ActivationsOf<P> {
        let activation = |slot| {
            let (index, i) = locate(slot);
            let block = &vertices.blocks[index];
            Activation::new(slot, block.values[i].clone(), block.inboxes.of(i).first().cloned())
        };
        Activations { all: slots.map(activation).collect(), applied: false }
    }

    /// Makes the calls of `own`, in at most `threads` tasks, and leaves them ascending.
    /// The `others` are the rest of the step, and are not done again.
    fn call<'a>(
        &self,
        phase: &ComputePhase<'_>,
        vertices: &mut Vertices<Self>,
        (own, others): (&mut ActivationsOf<P>, impl Iterator<Item = &'a ActivationOf<P>>),
        (threads, observed): (usize, bool),
        log: &mut Vec<LogLine>,
    ) -> Result<()>
    where
        P: 'a,
    {
        let (program, failure) = (&self.program, LowestFailure::new(phase.context.ids));
        // What each edge gave is weighed afterwards.
        let observed = observed || phase.setup.options.words;
        let share = own.all.len().div_ceil(phase.tuning.tasks(own.all.len() / BLOCK).min(threads).max(1)).max(1);
        type Half<'h, P> =
            &'h (dyn Fn(&GraphView<'_, <P as EdgeProgram>::Value>, &mut ActivationOf<P>) -> Result<()> + Sync);
        let each = |all: &mut [ActivationOf<P>], vertices: &Vertices<Self>, half: Half<'_, P>| {
            let view =
                GraphView { context: phase.context, arcs: phase.setup.arcs(), vertices, observed, order: self.order };
            tasks::map(all.chunks_mut(share).collect(), |share| {
                for activation in share.iter_mut().filter(|activation| !failure.skips(activation.slot)) {
                    half(&view, activation).unwrap_or_else(|error| failure.report(activation.slot, error));
                }
            });
        };
        each(&mut own.all, vertices, &|view, one| program.gather(view, one).and_then(|()| program.apply(view, one)));
        own.applied = failure.lowest().is_none();
        if own.applied {
            let mut set = |Activation { slot, value, .. }: &ActivationOf<P>| {
                let (index, i) = locate(*slot);
                vertices.blocks[index].values[i] = value.clone();
            };
            own.all.iter().for_each(&mut set);
            others.for_each(set);
            each(&mut own.all, vertices, &|view, one| program.scatter(view, one));
        }
        own.all.sort_by_key(|activation| activation.slot);
        if let Some(failed) = failure.lowest() {
            // Higher vertices may or may not have run, so their lines are left out.
            log.extend(own.all.iter().take_while(|one| one.slot <= failed).flat_map(|one| one.log(&phase.context)));
            return failure.result();
        }
        for &index in &vertices.frontier {
            vertices.blocks[index].active = 0;
            vertices.blocks[index].inboxes.clear();
        }
        Ok(())
    }

    /// The work and the traffic of `activations`, which ascend. `docs/models.md` gives the rules.
    fn fill_outboxes<'a>(
        &self,
        context: &Context<'_>,
        placement: &Placement,
        activations: impl Iterator<Item = &'a ActivationOf<P>>,
    ) -> ByWorker<Outbox<Self>>
    where
        P: 'a,
    {
        let mut outboxes = WorkerOutboxes { all: ByWorker::new(), context, placement };
        let (is_gas, mut mail) = (self.program.model() == Model::Gas, Vec::new());
        for activation in activations {
            let Activation { slot, read, evaluated, sent, totals, .. } = activation;
            let calls = if is_gas { 1 + read.len() + evaluated.len() } else { 2 };
            let own = outboxes.charge(*slot, totals.work.saturating_add(calls as u64));
            own.ran += 1;
            own.log.extend(activation.log(context));
            own.reads.extend(read.iter().map(|edge| [*slot, edge.other()]));
            own.read_words.extend(activation.gathered.iter().map(|gathered| self.program.message_words(gathered)));
            if is_gas {
                mail.extend(sent.iter().map(|signal| (0, *slot, signal)));
                continue;
            }
            // A triplet is kept with its source, whose worker needs a copy of the target's value.
            for edge in evaluated {
                outboxes.charge(edge.source, 1).copies.push([edge.target, edge.source]);
            }
            mail.extend(
                sent.iter().map(|message| (evaluated[message.edge].arc, evaluated[message.edge].source, message)),
            );
        }
        mail.sort_by_key(|(arc, ..)| *arc);
        for (_, sender, sent) in mail {
            let outbox = outboxes.charge(sender, u64::from(!is_gas));
            outbox.mail.push(Sent { sender, target: sent.target, message: sent.message.clone() });
            outbox.sent += 1;
        }
        outboxes.all
    }
}

struct WorkerOutboxes<'a, P: ComputeModel> {
    all: ByWorker<Outbox<P>>,
    context: &'a Context<'a>,
    placement: &'a Placement,
}

impl<P: ComputeModel> WorkerOutboxes<'_, P> {
    /// Adds to the work of the worker that has `slot`, and gives its outbox.
    fn charge(&mut self, slot: u32, units: u64) -> &mut Outbox<P> {
        let outbox = self.all.entry(self.placement.worker_of[slot as usize]);
        let outbox = outbox.or_insert_with(|| Outbox::new(self.context, 1));
        charge(&mut outbox.work, 0, units);
        outbox
    }
}

impl<P: EdgeProgram> ComputeModel for EdgeModel<P> {
    type Value = P::Value;
    type Message = P::Message;
    type Edge = f64;
    type Output = ActivationsOf<P>;

    const READS_NEIGHBORS: bool = true;
    const CHANGES_GRAPH: bool = false;

    fn model(&self) -> Model {
        self.program.model()
    }

    fn rules(&self) -> Rules {
        Rules { undirected: self.program.undirected(), ..Rules::default() }
    }

    fn init(&self, vertex: &NewVertex<'_>) -> Result<P::Value> {
        self.program.first_value(vertex)
    }

    /// Mail is always merged. The switch changes only what is counted.
    fn combiner(&self, _: bool) -> Option<impl Combiner<P::Message>> {
        Some(MergeMail(self))
    }

    fn sends_signals(&self) -> bool {
        self.model() == Model::Gas
    }

    fn message_words(&self, message: &P::Message) -> u64 {
        if self.sends_signals() { 1 } else { self.program.message_words(message) }
    }

    fn value_words(&self, value: &P::Value) -> u64 {
        self.program.value_words(value)
    }

    fn compute(
        &self,
        phase: &ComputePhase<'_>,
        vertices: &mut Vertices<Self>,
        log: &mut Vec<LogLine>,
        observed: Option<&mut Option<ActivationsOf<P>>>,
    ) -> Result<Vec<Outbox<Self>>> {
        let mut own = Self::activate(vertices, vertices.due());
        let called = self.call(phase, vertices, (&mut own, std::iter::empty()), (usize::MAX, observed.is_some()), log);
        let outboxes = called.map(|()| self.fill_outboxes(&phase.context, &vertices.placement, own.all.iter()));
        if let Some(observed) = observed {
            *observed = Some(own);
        }
        let mut all = merge(outboxes?, &phase.context, vertices.placement.workers)?;
        if self.order == MergeOrder::Backwards && !self.sends_signals() {
            all.mail.reverse();
        }
        Ok(vec![all])
    }

    fn compute_by_worker(
        &self,
        phase: &ComputePhase<'_>,
        vertices: &mut Vertices<Self>,
        log: &mut Vec<LogLine>,
        plan: CallPlan<'_, ActivationsOf<P>>,
    ) -> Result<ByWorker<ActivationsOf<P>>> {
        let (schedule, only, others) = match plan {
            CallPlan::All(schedule) => (schedule, None, None),
            CallPlan::Recovery { worker, others } => (usual_schedule(), Some(worker), Some(others)),
        };
        let placement = vertices.placement.clone();
        let worker_of = |slot: u32| placement.worker_of[slot as usize];
        let mut own =
            Self::activate(vertices, vertices.due().filter(|&slot| only.is_none_or(|w| w == worker_of(slot))));
        schedule.order.arrange(&mut own.all, &mut Random::new(schedule.seed).keyed(phase.context.step.into()));
        let others = others.into_iter().flat_map(ByWorker::values).flat_map(|other| &other.all);
        self.call(phase, vertices, (&mut own, others), (schedule.threads, false), log)?;
        let mut by_worker = ByWorker::<ActivationsOf<P>>::new();
        own.all.into_iter().for_each(|one| by_worker.entry(worker_of(one.slot)).or_default().all.push(one));
        Ok(by_worker)
    }

    fn outboxes(
        &self,
        context: &Context<'_>,
        placement: &Placement,
        outputs: &ByWorker<ActivationsOf<P>>,
    ) -> ByWorker<Outbox<Self>> {
        let mut all: Vec<_> = outputs.values().flat_map(|output| &output.all).collect();
        all.sort_by_key(|activation| activation.slot);
        self.fill_outboxes(context, placement, all.into_iter())
    }
}

struct MergeMail<'a, P>(&'a EdgeModel<P>);

impl<P: EdgeProgram> Combiner<P::Message> for MergeMail<'_, P> {
    fn fold<'a>(&self, first: &'a P::Message, mut rest: impl Iterator<Item = &'a P::Message>) -> Result<P::Message> {
        match self.0.sends_signals() {
            true => Ok(first.clone()),
            false => rest.try_fold(first.clone(), |merged, next| self.0.program.merge(merged, next.clone())),
        }
    }
}
