//! Reads the history in pieces: states, calls, mail, and one vertex over time.

use std::collections::VecDeque;

use superstep_base::{Error, Result, Value, counted, grouped};
use superstep_engine::{Record, SentMessage, Simulation, StepInputs, VertexCall, VertexStatus, master_again};
use superstep_programs::Detail;

use crate::debuggee::{Debuggee, TracedCall, inbox};
use crate::edgewise::StepStates;
use crate::job::{each, history, pause, report_progress};

/// Takes the run on to `state`. Returns whether it gets so far.
pub async fn reach(state: u32) -> bool {
    loop {
        let (done, ended) = history(|history| (history.supersteps(), history.end().is_some()));
        if done >= state || ended {
            return done >= state;
        }
        let (limit, unit) = history(|history| (history.start().setup().limit(), history.start().setup().unit()));
        report_progress(format!("Running {unit} {}", grouped(done)), Some(done as f32 / limit.min(state) as f32));
        history(|history| history.extend());
        pause().await;
    }
}

/// Calls `work` with a state, or with the last if the run has not got so far.
pub async fn with_state<R>(state: u32, work: impl FnOnce(&dyn Simulation) -> R) -> R {
    while history(|history| history.approach(state)) {
        pause().await;
    }
    history(|history| history.with_state(state, work))
}

fn is_checkpoint(state: u32) -> bool {
    history(|history| history.checkpoint(state).supersteps() == state)
}

/// Whether the vertices of `superstep` can be called again. Those of one that failed can.
pub async fn began(superstep: u32) -> bool {
    reach(superstep.saturating_add(1)).await
        || history(|history| {
            let failed = matches!(history.end(), Some(Err(_)));
            failed && history.supersteps() == superstep && history.foreseen(superstep).is_none()
        })
}

pub async fn require(superstep: u32) -> Result<()> {
    if began(superstep).await {
        return Ok(());
    }
    history(|history| {
        let unit = history.start().setup().unit();
        let took = counted(history.supersteps(), unit);
        let absent = || Error::input(format!("there is no {unit} {superstep}: the run has {took}, counted from 0"));
        Err(history.foreseen(superstep).cloned().unwrap_or_else(absent))
    })
}

/// Calls, each with its inbox.
pub type DueCalls = Vec<(VertexCall, Vec<Value>)>;

/// The calls that the coming superstep of `state` makes for any of `slots`.
pub fn calls_in(state: &dyn Simulation, slots: impl IntoIterator<Item = u32>) -> DueCalls {
    let due = slots.into_iter().filter(|&slot| state.vertex_status(slot).due());
    due.map(|slot| (VertexCall::of(state, slot), state.inbox(slot))).collect()
}

/// The calls of a superstep: all, or those `among` some slots.
pub async fn calls(debuggee: &Debuggee, superstep: u32, among: Option<&[u32]>) -> Result<(StepInputs, DueCalls)> {
    require(superstep).await?;
    with_state(superstep, |state| {
        let calls = calls_in(state, among.map_or_else(|| state.due(), <[u32]>::to_vec));
        Ok((master_again(&debuggee.script, state)?, calls))
    })
    .await
}

/// The call of one vertex, made again and traced, and its value before. `None` if it did not run.
pub async fn watch(
    debuggee: &Debuggee,
    detail: Detail,
    slot: u32,
    superstep: u32,
) -> Result<Option<(TracedCall, Value)>> {
    if debuggee.is_edgewise() {
        return Ok(StepStates::of(superstep).await?.watch(debuggee, detail, slot));
    }
    let (inputs, calls) = calls(debuggee, superstep, Some(&[slot])).await?;
    Ok(calls.first().map(|(call, inbox)| (debuggee.watch(detail, &inputs, call, inbox), call.value.clone())))
}

/// The vertices with an edge to `slot`, in vertex order.
pub fn in_neighbours(debuggee: &Debuggee, state: &dyn Simulation, slot: u32) -> Vec<u32> {
    if state.reshaped() || slot as usize >= state.setup().graph().num_vertices() {
        let points_here = |source: &u32| state.edges(*source).iter().any(|(target, _)| *target == slot);
        return state.vertices().into_iter().filter(points_here).collect();
    }
    let mut sources = state.setup().graph().arcs(debuggee.source.outline().undirected).sources(slot).to_vec();
    sources.dedup();
    sources
}

/// One vertex in one state.
#[derive(Clone)]
pub struct VertexSnapshot {
    pub vertex_status: VertexStatus,
    /// `None` if it does not exist.
    pub value: Option<Value>,
}

impl VertexSnapshot {
    pub fn of(state: &dyn Simulation, slot: u32) -> Self {
        let vertex_status = state.vertex_status(slot);
        Self { vertex_status, value: vertex_status.exists.then(|| state.value(slot)) }
    }
}

/// One superstep, replayed and recorded.
struct RecordedStep {
    inputs: StepInputs,
    /// By slot. Left out where a checkpoint holds the same.
    calls: Option<Vec<VertexCall>>,
    mail: Vec<SentMessage>,
    bytes: usize,
}

/// For walking backwards. Replay runs only forwards, so this records the supersteps between two checkpoints at once.
/// The records grow with what happened in them, not with the graph, and a whole walk costs about one run.
pub struct BackwardReader<'a> {
    debuggee: &'a Debuggee,
    steps: VecDeque<RecordedStep>,
    /// A slot, a state, and the snapshots of that vertex in the states up to that one.
    snapshots: (u32, u32, VecDeque<VertexSnapshot>),
}

impl<'a> BackwardReader<'a> {
    pub fn new(debuggee: &'a Debuggee) -> Self {
        Self { debuggee, steps: VecDeque::new(), snapshots: (0, 0, VecDeque::new()) }
    }

    pub async fn snapshot(&mut self, slot: u32, state: u32) -> VertexSnapshot {
        let (known, last, snapshots) = &mut self.snapshots;
        if *known != slot || last.checked_sub(state).is_none_or(|back| back as usize >= snapshots.len()) {
            (*known, *last, *snapshots) = (slot, state, VecDeque::new());
            let (from, budget) = history(|history| (history.checkpoint(state).supersteps(), history.spare_bytes() / 2));
            let size = |snapshot: &VertexSnapshot| {
                size_of::<VertexSnapshot>() + snapshot.value.as_ref().map_or(0, Value::heap_bytes)
            };
            let mut bytes = 0;
            for state in from..=state {
                let snapshot = with_state(state, |state| VertexSnapshot::of(state, slot)).await;
                while bytes > budget {
                    bytes -= snapshots.pop_front().as_ref().map_or(bytes, size);
                }
                bytes += size(&snapshot);
                snapshots.push_back(snapshot);
                pause().await;
            }
        }
        snapshots[snapshots.len() - 1 - (*last - state) as usize].clone()
    }

    /// The last superstep before `state` whose two barriers `test` accepts, with the vertex at each.
    pub async fn last(
        &mut self,
        slot: u32,
        state: u32,
        test: impl Fn(&VertexSnapshot, &VertexSnapshot) -> bool,
    ) -> Option<(u32, VertexSnapshot, VertexSnapshot)> {
        let mut after = self.snapshot(slot, state).await;
        for superstep in (0..state).rev() {
            let before = self.snapshot(slot, superstep).await;
            if test(&before, &after) {
                return Some((superstep, before, after));
            }
            after = before;
        }
        None
    }

    fn place(&self, superstep: u32, with_calls: bool) -> Option<usize> {
        let place = superstep.checked_sub(self.steps.front()?.inputs.superstep)? as usize;
        self.steps.get(place).filter(|recorded| recorded.calls.is_some() || !with_calls).map(|_| place)
    }

    async fn recorded(&mut self, superstep: u32, with_calls: bool) -> Result<&RecordedStep> {
        if let Some(place) = self.place(superstep, with_calls) {
            return Ok(&self.steps[place]);
        }
        self.steps.clear();
        let (mut run, budget) = history(|history| (history.checkpoint(superstep).fork(), history.spare_bytes() / 2));
        let (from, mut bytes) = (run.supersteps(), 0);
        for now in from..=superstep {
            let calls: Option<Vec<_>> = (now > from || with_calls)
                .then(|| run.due().into_iter().map(|slot| VertexCall::of(&*run, slot)).collect());
            let (mut inputs, mut record) = (StepInputs::of(&*run), Record::default());
            run.recorded_step(&mut record)?;
            let Record { mail, seen, set_by_master, .. } = record;
            let sizes = mail.iter().map(|sending| size_of::<SentMessage>() + sending.message.heap_bytes());
            let size =
                size_of::<RecordedStep>() + sizes.chain(calls.iter().flatten().map(VertexCall::bytes)).sum::<usize>();
            bytes += size;
            while bytes > budget
                && let Some(oldest) = self.steps.pop_front()
            {
                bytes -= oldest.bytes;
            }
            (inputs.seen, inputs.set_by_master) = (seen, set_by_master);
            self.steps.push_back(RecordedStep { inputs, calls, mail, bytes: size });
            pause().await;
        }
        Ok(&self.steps[self.steps.len() - 1])
    }

    /// A call of a superstep that has ended, or `None` if the vertex did not run.
    pub async fn call(&mut self, slot: u32, superstep: u32) -> Result<Option<(StepInputs, VertexCall)>> {
        if is_checkpoint(superstep) || is_checkpoint(superstep + 1) && self.place(superstep, true).is_none() {
            let call =
                |state: &dyn Simulation| Ok((master_again(&self.debuggee.script, state)?, VertexCall::of(state, slot)));
            return with_state(superstep, |state| state.vertex_status(slot).due().then(|| call(state)).transpose())
                .await;
        }
        let recorded = self.recorded(superstep, true).await?;
        let calls = recorded.calls.as_deref().unwrap_or_default();
        Ok(calls
            .binary_search_by_key(&slot, |call| call.slot)
            .ok()
            .map(|i| (recorded.inputs.clone(), calls[i].clone())))
    }

    /// What `slot` is given to read in `superstep`, before combining: senders and messages, in inbox order.
    pub async fn mail(&mut self, slot: u32, superstep: u32) -> Result<Vec<(u32, Value)>> {
        let Some(earlier) = superstep.checked_sub(1) else { return Ok(Vec::new()) };
        if let Some(mail) = self.mail_from_neighbours(slot, earlier).await {
            return Ok(mail);
        }
        let (run, mut mail) = (&self.debuggee.start, Vec::new());
        for sending in &self.recorded(earlier, false).await?.mail {
            let targets = sending.targets(run.setup());
            let copies = targets[targets.partition_point(|&target| target < slot)..].iter();
            mail.extend(
                copies.take_while(|&&target| target == slot).map(|_| (sending.sender, sending.message.clone())),
            );
        }
        Ok(mail)
    }

    /// Calling only the in-neighbours is cheaper than a recorded superstep. `None` unless that is sure to be all the mail.
    async fn mail_from_neighbours(&self, slot: u32, sent_in: u32) -> Option<Vec<(u32, Value)>> {
        let debuggee = self.debuggee;
        let combines = debuggee.start.setup().combines;
        // An inbox shows whether mail came from elsewhere, unless the combiner has hidden that.
        let sure = !combines || debuggee.script.sends_along_edges();
        // Every large superstep is followed by a checkpoint, and the small ones are as cheap to replay.
        if !sure || !is_checkpoint(sent_in + 1) {
            return None;
        }
        let read = with_state(sent_in + 1, |after| (!after.reshaped()).then(|| after.inbox(slot))).await?;
        let (inputs, calls) = with_state(sent_in, |before| {
            Some((
                master_again(&debuggee.script, before).ok()?,
                calls_in(before, in_neighbours(debuggee, before, slot)),
            ))
        })
        .await?;
        let mut mail = Vec::new();
        let sent_here = |(call, inbox): &(VertexCall, Vec<Value>)| {
            let sent = debuggee.call(&inputs, call, inbox).into_iter().flat_map(|effects| effects.sent);
            sent.filter(|(target, _)| *target == slot).map(|(_, message)| (call.slot, message)).collect::<Vec<_>>()
        };
        each(&calls, sent_here, |_, sent| mail.extend(sent)).await;
        (inbox(&debuggee.script, combines, mail.iter().map(|(_, message)| message)).ok()? == read).then_some(mail)
    }
}
