//! Gather, apply and scatter in batches.
//!
//! Most `gather`s read only the far end, and many `scatter`s only the vertex. Each is first tried that way, with one
//! call for each vertex. Once it has declined, it gets one call for each edge.

use std::iter::repeat_n;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use superstep_graph::{Adjacency, Arcs};

use super::edgewise::{Applied, EdgePhase, in_batches};
use super::merge::{merge_runs, words_or_none};
use super::words::{WordMerge, post};
use super::{
    BatchCalls, BatchEdges, BatchEffects, BatchRole, Declined, EVERY_NEIGHBOR, PackedColumn, PackedModel, WordKind,
};
use crate::Edges;
use crate::block::{BLOCK, has, locate};
use crate::mail::{TrafficCounter, WorkerSet, counts_by_sets};
use crate::outbox::Outbox;

pub(super) struct GasBatches {
    gather_edges: Edges,
    scatter_edges: Edges,
    gathers_by_edge: AtomicBool,
    scatters_by_edge: AtomicBool,
    /// By slot: the workers that it gathers from.
    read_workers: OnceLock<Vec<WorkerSet>>,
    /// The arcs by target, with their weights.
    incoming: OnceLock<Adjacency>,
}

/// The far ends of a vertex's in-edges and of its out-edges, among these `edges`.
#[inline(always)]
fn far_ends(arcs: &Arcs, edges: Edges, slot: u32) -> [&[u32]; 2] {
    let sources = if matches!(edges, Edges::In | Edges::All) { arcs.sources(slot) } else { &[] };
    [sources, if matches!(edges, Edges::Out | Edges::All) { arcs.outgoing.ends(slot) } else { &[] }]
}

#[inline(always)]
fn degree(arcs: &Arcs, edges: Edges, slot: u32) -> usize {
    let [sources, targets] = far_ends(arcs, edges, slot);
    sources.len() + targets.len()
}

fn is_inward(edges: Edges) -> Option<bool> {
    (edges != Edges::All).then_some(edges == Edges::In)
}

/// Some vertices' edges, one vertex after another.
struct IncidentEdges {
    offsets: Vec<u32>,
    near_ends: Vec<u32>,
    far_ends: Vec<u32>,
}

impl IncidentEdges {
    fn of(arcs: &Arcs, edges: Edges, slots: &[u32]) -> Self {
        let count = slots.iter().map(|&slot| degree(arcs, edges, slot)).sum();
        let mut all =
            Self { offsets: vec![0], near_ends: Vec::with_capacity(count), far_ends: Vec::with_capacity(count) };
        for &slot in slots {
            far_ends(arcs, edges, slot).into_iter().for_each(|ends| all.far_ends.extend_from_slice(ends));
            all.near_ends.resize(all.far_ends.len(), slot);
            all.offsets.push(all.far_ends.len() as u32);
        }
        all
    }

    /// For each edge, its vertex's entry in `column`, whose entry for the first vertex is at `start`.
    fn repeat(&self, column: &PackedColumn, start: usize) -> PackedColumn {
        let ends = self.offsets[1..].iter().map(|&end| end as usize);
        match column {
            PackedColumn::Words(kind, words) => {
                let mut all = Vec::with_capacity(self.far_ends.len());
                ends.zip(&words[start..]).for_each(|(end, &word)| all.resize(end, word));
                PackedColumn::Words(*kind, all)
            }
            PackedColumn::Any(values) => {
                let counts = self.offsets.windows(2).map(|run| (run[1] - run[0]) as usize);
                let mut all = PackedColumn::with_capacity(self.far_ends.len());
                counts.zip(&values[start..]).for_each(|(count, value)| all.extend(repeat_n(value, count)));
                all
            }
        }
    }
}

impl GasBatches {
    pub fn new(gather_edges: Edges, scatter_edges: Edges) -> Self {
        let (gathers_by_edge, scatters_by_edge, read_workers, incoming) = Default::default();
        Self { gather_edges, scatter_edges, gathers_by_edge, scatters_by_edge, read_workers, incoming }
    }

    /// Calls `gather` or `scatter` for each of the `incident` edges of `slots`.
    fn call_on_edges<P: PackedModel>(
        &self,
        phase: &EdgePhase<'_, P>,
        (slots, incident): (&[u32], &IncidentEdges),
        old: Option<&dyn Fn() -> PackedColumn>,
    ) -> Result<BatchEffects, Declined> {
        let (role, edges) = if old.is_some() {
            (BatchRole::Scatter, self.scatter_edges)
        } else {
            (BatchRole::Gather, self.gather_edges)
        };
        let (arcs, count) = (phase.context().arcs, incident.far_ends.len());
        let (values, far_values) = (|| incident.repeat(&phase.values(slots), 0), || phase.values(&incident.far_ends));
        let each_inward = || {
            let of = |&slot| far_ends(arcs, edges, slot).into_iter().zip([1, 0]);
            slots.iter().flat_map(of).flat_map(|(ends, inward)| repeat_n(inward, ends.len())).collect()
        };
        let weights = || {
            if !arcs.outgoing.is_weighted() {
                return vec![1f64.to_bits(); count];
            }
            let incoming = (edges != Edges::Out).then(|| self.incoming.get_or_init(|| arcs.outgoing.flipped(true)));
            let (sides, mut all) =
                ([incoming, (edges != Edges::In).then_some(&arcs.outgoing)], Vec::with_capacity(count));
            for &slot in slots {
                sides
                    .iter()
                    .flatten()
                    .for_each(|side| all.extend(side.weights(slot).iter().map(|weight| weight.to_bits())));
            }
            all
        };
        let edges = BatchEdges {
            far_ends: Some(&incident.far_ends),
            far_values: Some(&far_values),
            inward: is_inward(edges),
            each_inward: Some(&each_inward),
            weights: Some(&weights),
        };
        let calls = BatchCalls::of_vertices(role, phase.context(), &incident.near_ends, &values);
        phase.batches.call(BatchCalls { argument: old, edges, ..calls })
    }

    /// By slot: what `gather` gives for an edge with that far end, if it reads nothing else.
    fn gather_by_far_end<P: PackedModel>(&self, phase: &EdgePhase<'_, P>) -> Option<PackedColumn> {
        if !phase.is_dense() || self.gather_edges == Edges::None || self.gathers_by_edge.load(Relaxed) {
            return None;
        }
        let (context, all) = (phase.context(), (0..phase.context().ids.own).collect::<Vec<_>>());
        let reversed =
            is_inward(self.gather_edges).map_or(Edges::All, |inward| if inward { Edges::Out } else { Edges::In });
        let is_far_end = |slot: u32| degree(context.arcs, reversed, slot) > 0;
        // Another vertex stands in for one that is no edge's far end, where the call could fail.
        let stand_in = all.iter().copied().find(|&slot| is_far_end(slot))?;
        let parts = phase.by_tasks(&all, |_, slots| {
            let mut gathered = PackedColumn::with_capacity(0);
            for slots in in_batches(slots, |_| 0) {
                let ends: Vec<u32> = slots.iter().map(|&slot| if is_far_end(slot) { slot } else { stand_in }).collect();
                let (values, inward) = (|| phase.values(&ends), is_inward(self.gather_edges));
                let edges = BatchEdges { far_ends: Some(&ends), far_values: Some(&values), inward, ..<_>::default() };
                let calls = BatchCalls { edges, ..BatchCalls::new(BatchRole::Gather, context, ends.len()) };
                gathered.append(phase.batches.call(calls)?.returned.ok_or(Declined::SILENTLY)?);
            }
            Ok(gathered)
        });
        let parts = parts.inspect_err(|_| self.gathers_by_edge.store(true, Relaxed)).ok()?;
        parts.into_iter().reduce(|mut all, part| {
            all.append(part);
            all
        })
    }

    pub fn gather_and_apply<P: PackedModel>(&self, phase: &EdgePhase<'_, P>) -> Result<Vec<Applied<P>>, Declined> {
        let (context, edges, by_far_end) = (phase.context(), self.gather_edges, self.gather_by_far_end(phase));
        let (arcs, placement, combines) = (context.arcs, &*phase.vertices.placement, phase.phase.setup.combines);
        let pulled = match (&by_far_end, phase.batches.known_merge()) {
            (Some(PackedColumn::Words(kind, words)), Some(known)) => {
                WordMerge::of(known, *kind, 2 * context.num_edges, words.iter().copied())
                    .map(|merge| (merge, *kind, words))
            }
            _ => None,
        };
        let others = |slot| far_ends(arcs, edges, slot).into_iter().flatten().copied();
        let read_workers = counts_by_sets(placement, combines, None).then(|| {
            let of = |slot| others(slot).fold(0, |set, other| set | 1 << placement.worker_of[other as usize]);
            self.read_workers.get_or_init(|| (0..context.ids.own).map(of).collect())
        });
        phase.by_tasks(phase.due, |_, slots| {
            let (mut applied, mut counter) =
                (Applied::new(phase.outbox()), TrafficCounter::new(placement, combines, None));
            for slots in in_batches(slots, |slot| if pulled.is_some() { 0 } else { degree(arcs, edges, slot) }) {
                let totals = match pulled {
                    Some((merge, kind, words)) => pull(merge, (kind, words), (arcs, edges), slots),
                    None => self.gather(phase, slots, by_far_end.as_ref())?,
                };
                let (values, argument) = (|| phase.values(slots), || totals.clone());
                let calls = BatchCalls::of_vertices(BatchRole::Apply, context, slots, &values);
                phase.apply(
                    &mut applied,
                    slots,
                    phase.batches.call(BatchCalls { argument: Some(&argument), ..calls })?,
                    1,
                )?;
                phase.charge(&mut applied.outbox, slots, |_, slot| {
                    (degree(arcs, edges, slot) + degree(arcs, self.scatter_edges, slot)) as u64
                });
                for &slot in slots {
                    applied.outbox.counted_reads += degree(arcs, edges, slot) as u64;
                    match read_workers {
                        Some(sets) => counter.count_combined(slot, sets[slot as usize]),
                        None => counter.count(slot, others(slot)),
                    }
                }
            }
            applied.outbox.counted_loads = counter.loads();
            Ok(applied)
        })
    }

    /// The totals of `slots`.
    fn gather<P: PackedModel>(
        &self,
        phase: &EdgePhase<'_, P>,
        slots: &[u32],
        by_far_end: Option<&PackedColumn>,
    ) -> Result<PackedColumn, Declined> {
        let incident = IncidentEdges::of(phase.context().arcs, self.gather_edges, slots);
        let gathered = match by_far_end {
            _ if incident.far_ends.is_empty() => return Ok(PackedColumn::Words(WordKind::None, vec![0; slots.len()])),
            Some(all) => all.at(&incident.far_ends),
            None => self.call_on_edges(phase, (slots, &incident), None)?.returned.ok_or(Declined::SILENTLY)?,
        };
        merge_runs(phase.batches, phase.context(), &incident.offsets, gathered)
    }

    /// `old` has the values of those that are due, from before `apply`.
    pub fn scatter<P: PackedModel>(
        &self,
        phase: &EdgePhase<'_, P>,
        old: &PackedColumn,
    ) -> Result<Vec<Outbox<P>>, Declined> {
        let (arcs, edges) = (phase.context().arcs, self.scatter_edges);
        phase.by_tasks(phase.due, |mut start, slots| {
            let (mut outbox, by_edge) = (phase.outbox(), self.scatters_by_edge.load(Relaxed));
            for slots in in_batches(slots, |slot| if by_edge { degree(arcs, edges, slot) } else { 0 }) {
                let first = start;
                start += slots.len();
                if !self.scatters_by_edge.load(Relaxed)
                    && self.scatter_by_vertex(phase, slots, (old, first), &mut outbox).is_ok()
                {
                    continue;
                }
                self.scatters_by_edge.store(true, Relaxed);
                let incident = IncidentEdges::of(arcs, edges, slots);
                if !incident.far_ends.is_empty() {
                    let chosen =
                        self.call_on_edges(phase, (slots, &incident), Some(&|| incident.repeat(old, first)))?.chosen;
                    let ends = |&lane: &u32| (incident.near_ends[lane as usize], incident.far_ends[lane as usize]);
                    signal(&mut outbox, chosen.len(), chosen.iter().map(ends));
                }
            }
            Ok(outbox)
        })
    }

    fn scatter_by_vertex<P: PackedModel>(
        &self,
        phase: &EdgePhase<'_, P>,
        slots: &[u32],
        (old, start): (&PackedColumn, usize),
        outbox: &mut Outbox<P>,
    ) -> Result<(), Declined> {
        let (arcs, edges) = (phase.context().arcs, self.scatter_edges);
        let with_edges = (start as u32..).zip(slots).filter(|(_, slot)| degree(arcs, edges, **slot) > 0);
        let (places, slots): (Vec<u32>, Vec<u32>) = with_edges.unzip();
        if slots.is_empty() {
            return Ok(());
        }
        let (values, argument) = (|| phase.values(&slots), || old.at(&places));
        let calls = BatchCalls::of_vertices(BatchRole::Scatter, phase.context(), &slots, &values);
        let known = BatchEdges { inward: is_inward(edges), ..BatchEdges::default() };
        let chosen = phase.batches.call(BatchCalls { argument: Some(&argument), edges: known, ..calls })?.chosen;
        let senders = chosen.iter().map(|&lane| slots[lane as usize]);
        let count: usize = senders.clone().map(|slot| degree(arcs, edges, slot)).sum();
        if edges == Edges::Out {
            outbox.sent += count as u64;
            post(
                outbox,
                PackedColumn::Words(WordKind::Bool, vec![1; chosen.len()]),
                senders.map(|slot| (slot, EVERY_NEIGHBOR)),
            );
        } else {
            let of = |slot| far_ends(arcs, edges, slot).into_iter().flatten().map(move |&other| (slot, other));
            signal(outbox, count, senders.flat_map(of));
        }
        Ok(())
    }
}

/// Posts `count` signals, each from slot to slot.
fn signal<P: PackedModel>(outbox: &mut Outbox<P>, count: usize, ends: impl Iterator<Item = (u32, u32)>) {
    outbox.sent += count as u64;
    outbox.pullable &= count == 0;
    post(outbox, PackedColumn::Words(WordKind::Bool, vec![1; count]), ends);
}

/// The totals of `slots`, where each far end gives its entry in `words`.
#[inline(never)]
fn pull(
    merge: WordMerge,
    (kind, words): (WordKind, &[u64]),
    (arcs, edges): (&Arcs, Edges),
    slots: &[u32],
) -> PackedColumn {
    let word = |end: &u32| words[*end as usize];
    let total = |&slot: &u32| {
        let fold = |total: Option<u64>, ends: &[u32]| match (total, ends) {
            (_, []) => total,
            (Some(total), _) => Some(merge.merge(total, ends.iter().map(word))),
            (None, [first, rest @ ..]) => Some(merge.merge(word(first), rest.iter().map(word))),
        };
        far_ends(arcs, edges, slot).into_iter().fold(None, fold)
    };
    if edges != Edges::In {
        return words_or_none(kind, slots.iter().map(total));
    }
    // A block's rows are quickest to read in their own order.
    let (mut totals, mut of_block) = (Vec::with_capacity(slots.len()), [None; BLOCK]);
    for slots in slots.chunk_by(|a, b| locate(*a).0 == locate(*b).0) {
        let due = slots.iter().fold(0, |due, &slot| due | 1 << locate(slot).1);
        for (i, sources) in arcs.sources_in(locate(slots[0]).0).filter(|(i, _)| has(due, *i)) {
            of_block[i] = sources.split_first().map(|(first, rest)| merge.merge(word(first), rest.iter().map(word)));
        }
        totals.extend(slots.iter().map(|&slot| of_block[locate(slot).1]));
    }
    words_or_none(kind, totals.into_iter())
}
