//! Takes a run to its end, or to a state that it has been in before.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use superstep_answers::Cycle;
use superstep_base::{Value, grouped};
use superstep_engine::{Simulation, StepInputs};
use superstep_model::{QueueOrder, Status};

use crate::debuggee::Debuggee;
use crate::job::{history, pause, report_progress};
use crate::past::{reach, with_state};

/// With random draws a small state can repeat by chance, so it must repeat this many times in a row.
const REPEATS_FOR_RANDOM: usize = 24;

/// All that the future of a run can depend on, beside the superstep's number and `random()`.
#[derive(Clone, Copy)]
struct CycleState<'a> {
    run: &'a dyn Simulation,
    /// False if the program reads no aggregate: one could then grow for ever without any effect.
    with_aggregates: bool,
}

impl<'a> CycleState<'a> {
    fn vertex(self, slot: u32) -> impl Hash + Eq {
        let edges = self.run.has_changed_edges(slot).then(|| self.run.edges(slot));
        (self.run.vertex_status(slot), self.run.value(slot), self.run.inbox(slot), edges)
    }

    fn shared(self) -> (usize, usize, &'a [Value]) {
        let StepInputs { num_vertices, num_edges, .. } = StepInputs::of(self.run);
        (num_vertices, num_edges, if self.with_aggregates { self.run.aggregates() } else { &[] })
    }

    fn equals(self, other: Self) -> bool {
        self.shared() == other.shared()
            && self.run.queue() == other.run.queue()
            && (0..self.run.setup().slots()).all(|slot| self.vertex(slot) == other.vertex(slot))
    }
}

/// A hash of each state in turn, at a cost that follows the activity. It can miss what requests do to a sleeping
/// vertex, so equal fingerprints only say where to compare.
#[derive(Default)]
struct Fingerprints {
    by_slot: Vec<u64>,
    sum: u64,
    ran: Vec<u32>,
}

impl Fingerprints {
    fn next(&mut self, state: CycleState<'_>) -> u64 {
        self.by_slot.resize(state.run.setup().slots() as usize, 0);
        let due = state.run.due();
        for &slot in self.ran.iter().filter(|&&slot| !state.run.vertex_status(slot).due()).chain(&due) {
            let hash = FixedState::default().hash_one((slot, state.vertex(slot)));
            let old = std::mem::replace(&mut self.by_slot[slot as usize], hash);
            self.sum = self.sum.wrapping_sub(old).wrapping_add(hash);
        }
        self.ran = due;
        FixedState::default().hash_one((self.sum, state.shared()))
    }
}

/// Whether random draws decide who is updated next.
pub fn is_shuffled(run: &dyn Simulation) -> bool {
    run.setup().asynchronous && run.setup().options.order == QueueOrder::Random
}

/// The cycle that keeps the run from ending, and a state from which one whole turn of it has been run.
pub async fn find(debuggee: &Debuggee) -> Option<(Cycle, u32)> {
    let ending = || history(|history| history.end().cloned());
    if ending().is_some_and(|end| end != Ok(Status::Limit)) {
        return None;
    }
    let (outline, with_aggregates) = (debuggee.source.outline(), debuggee.script.may_use("aggregated"));
    let by_chance = outline.reads_random || is_shuffled(&*debuggee.start);
    let provable = !outline.reads_superstep && !by_chance;
    let same = async |a: u32, b: u32| {
        let earlier = with_state(a, |run| run.fork()).await;
        let earlier = CycleState { run: &*earlier, with_aggregates };
        with_state(b, |run| earlier.equals(CycleState { run, with_aggregates })).await
    };

    let limit = debuggee.start.setup().limit();
    let (mut fingerprints, mut all, mut latest) = (Fingerprints::default(), Vec::new(), HashMap::default());
    for state in 0..=limit {
        if !reach(state).await {
            return None;
        }
        let fingerprint = with_state(state, |run| fingerprints.next(CycleState { run, with_aggregates })).await;
        all.push(fingerprint);
        if provable
            && let Some(from) = latest.insert(fingerprint, state)
            && same(from, state).await
        {
            return Some((Cycle { from, period: state - from, proved: true }, from));
        }
        report_progress(
            format!("Watching for a repeat: {} {}", debuggee.start.setup().unit(), grouped(state)),
            Some(state as f32 / limit.max(1) as f32),
        );
        pause().await;
    }
    if ending() != Some(Ok(Status::Limit)) {
        return None;
    }
    let (period, length) = last_repeat(&all, if by_chance { REPEATS_FOR_RANDOM } else { 0 })?;
    let (period, from) = (period as u32, (all.len() - length) as u32);
    // Only the last turn is known to be typical: an early one may still take a branch for its superstep.
    let round_start = limit - period;
    same(round_start, limit).await.then_some((Cycle { from, period, proved: false }, round_start))
}

/// The period and length of the longest end of `fingerprints` that makes two whole turns, and `least` repeats.
fn last_repeat(fingerprints: &[u64], least: usize) -> Option<(usize, usize)> {
    let back: Vec<u64> = fingerprints.iter().rev().copied().collect();
    // The Z algorithm: `agree[p]` is how far `back` agrees with itself when shifted by `p`.
    let (mut agree, mut start, mut end) = (vec![0; back.len()], 0, 0);
    for p in 1..back.len() {
        let known = if p < end { agree[p - start].min(end - p) } else { 0 };
        agree[p] = known + back[known..].iter().zip(&back[p + known..]).take_while(|(a, b)| a == b).count();
        if p + agree[p] > end {
            (start, end) = (p, p + agree[p]);
        }
    }
    let periods = (1..back.len()).filter(|&p| agree[p] >= p.max(least));
    periods.map(|p| (p, p + agree[p])).min_by_key(|&(_, length)| std::cmp::Reverse(length))
}

#[test]
fn the_longest_repeat_at_the_end_wins() {
    assert_eq!(last_repeat(&[9, 1, 2, 2, 1, 2, 2, 1, 2, 2], 0), Some((3, 9)));
    assert_eq!(last_repeat(&[1, 2, 3, 3, 3], 0), Some((1, 3)));
    assert_eq!(last_repeat(&[1, 2, 3, 3, 3], 3), None);
    assert_eq!(last_repeat(&[3, 3, 3, 3, 4], 0), None);
}
