//! Counts what crosses between workers. Every model, every route and the page's picture of the traffic count here.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use superstep_base::{Result, Value};
use superstep_model::WorkerLoad;

use super::StepMail;
use crate::Aggregator;
use crate::block::bits;
use crate::compute_model::ComputeModel;
use crate::driver::Shared;
use crate::placement::Placement;
use crate::vertices::Vertices;

/// One bit for each worker, where there are at most [`MAX_SET`].
pub(crate) type WorkerSet = u32;
pub(super) const MAX_SET: usize = WorkerSet::BITS as usize;

/// A task hands over the transfers that it has noted when it has this many.
const TRANSFER_BATCH: usize = 4096;

/// Where one superstep's messages went. Where the run counts words, so does this.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    /// From worker to worker as they cross, row by row. The diagonal counts those that stay.
    pub matrix: Vec<u64>,
    /// Those for another worker, before combining.
    pub leaving: u64,
    /// By slot: how many of those it sent.
    pub sent_across: Vec<u32>,
    /// By slot: how many of those were for it.
    pub received_across: Vec<u32>,
}

/// One message, from slot to slot.
struct Transfer {
    from: u32,
    to: u32,
    /// Whether it travels as part of an earlier one.
    merged: bool,
}

impl Traffic {
    pub(super) fn new(workers: usize, slots: usize) -> Self {
        let zeros = vec![0; slots];
        Self { matrix: vec![0; workers * workers], leaving: 0, sent_across: zeros.clone(), received_across: zeros }
    }

    fn add(&mut self, Transfer { from, to, merged }: Transfer, placement: &Placement) {
        let [row, column] = [from, to].map(|slot| usize::from(placement.worker_of[slot as usize]));
        self.matrix[row * placement.workers + column] += u64::from(row == column || !merged);
        if row != column {
            self.leaving += 1;
            self.sent_across[from as usize] += 1;
            self.received_across[to as usize] += 1;
        }
    }
}

/// Whether the workers that sent to a vertex can be counted as one [`WorkerSet`], which is quicker.
pub(crate) fn counts_by_sets(placement: &Placement, combined: bool, traffic: Option<&Mutex<Traffic>>) -> bool {
    combined && traffic.is_none() && placement.workers <= MAX_SET
}

pub(crate) fn add_loads(totals: &mut [WorkerLoad], loads: Vec<WorkerLoad>) {
    for (total, load) in totals.iter_mut().zip(loads) {
        total.sent += load.sent;
        total.received += load.received;
    }
}

/// One task's count of the messages that cross between workers.
pub(crate) struct TrafficCounter<'a> {
    placement: &'a Placement,
    worker_of: &'a [u16],
    /// If mail is combined, the last vertex that each worker was counted for.
    last_vertex: Vec<u32>,
    /// When counting by sets: for each four workers, how many targets had mail from each subset of them.
    /// A loop over just the workers that sent would end where the processor cannot predict.
    by_fours: Vec<[u32; 16]>,
    loads: Vec<WorkerLoad>,
    traffic: Option<&'a Mutex<Traffic>>,
    transfers: Vec<Transfer>,
}

impl<'a> TrafficCounter<'a> {
    /// If `combined`, all that one worker has for one vertex crosses as one message.
    pub fn new(placement: &'a Placement, combined: bool, traffic: Option<&'a Mutex<Traffic>>) -> Self {
        let Placement { workers, ref worker_of, .. } = *placement;
        let fours = if counts_by_sets(placement, combined, traffic) { workers.div_ceil(4) } else { 0 };
        Self {
            placement,
            worker_of,
            last_vertex: vec![u32::MAX; if combined { workers } else { 0 }],
            by_fours: vec![[0; 16]; fours],
            loads: vec![WorkerLoad::default(); workers],
            traffic,
            transfers: Vec::new(),
        }
    }

    /// Counts all the messages for `target`.
    #[inline]
    pub fn count(&mut self, target: u32, senders: impl Iterator<Item = u32>) {
        if !self.by_fours.is_empty() {
            return self.count_combined(target, senders.fold(0, |set, sender| set | self.worker(sender)));
        }
        let to = usize::from(self.worker_of[target as usize]);
        let mut received = 0;
        for sender in senders {
            let from = usize::from(self.worker_of[sender as usize]);
            let merged = self.is_merged(target, from);
            let crosses = u64::from((from != to) & !merged);
            self.loads[from].sent += crosses;
            received += crosses;
            if self.traffic.is_some() {
                self.note(Transfer { from: sender, to: target, merged });
            }
        }
        self.loads[to].received += received;
    }

    /// Counts one message that is combined with no other, and that no one observes.
    #[inline(always)]
    pub fn count_uncombined(&mut self, sender: u32, target: u32) {
        let [from, to] = [sender, target].map(|slot| usize::from(self.worker_of[slot as usize]));
        self.loads[from].sent += u64::from(from != to);
        self.loads[to].received += u64::from(from != to);
    }

    /// Counts the copies of the value of `vertex` that go to the workers of `holders`.
    pub fn count_copies(&mut self, vertex: u32, holders: impl Iterator<Item = u32>) {
        let from = usize::from(self.worker_of[vertex as usize]);
        for holder in holders {
            let to = usize::from(self.worker_of[holder as usize]);
            if from != to {
                let merged = self.is_merged(vertex, to);
                self.loads[from].sent += u64::from(!merged);
                self.loads[to].received += u64::from(!merged);
                self.note(Transfer { from: vertex, to: holder, merged });
            }
        }
    }

    #[inline(always)]
    fn is_merged(&mut self, vertex: u32, worker: usize) -> bool {
        self.last_vertex.get_mut(worker).is_some_and(|last| std::mem::replace(last, vertex) == vertex)
    }

    /// The set of just this vertex's worker.
    #[inline]
    pub fn worker(&self, slot: u32) -> WorkerSet {
        1 << self.worker_of[slot as usize]
    }

    /// Counts one message for `target` from each of these workers but its own.
    #[inline(always)]
    pub fn count_combined(&mut self, target: u32, workers: WorkerSet) {
        const SIZES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let to = self.worker_of[target as usize];
        let (mut others, received) = (workers & !(1 << to), &mut self.loads[usize::from(to)].received);
        for subsets in &mut self.by_fours {
            subsets[others as usize % 16] += 1;
            *received += u64::from(SIZES[others as usize % 16]);
            others /= 16;
        }
    }

    #[inline(never)]
    fn note(&mut self, transfer: Transfer) {
        self.transfers.extend(self.traffic.map(|_| transfer));
        if self.transfers.len() == TRANSFER_BATCH {
            self.hand_over();
        }
    }

    fn hand_over(&mut self) {
        if let Some(traffic) = self.traffic {
            let mut traffic = traffic.lock().unwrap_or_else(PoisonError::into_inner);
            self.transfers.drain(..).for_each(|transfer| traffic.add(transfer, self.placement));
        }
    }

    pub fn loads(mut self) -> Vec<WorkerLoad> {
        self.hand_over();
        for (loads, subsets) in self.loads.chunks_mut(4).zip(self.by_fours) {
            for (subset, targets) in (0..).zip(subsets).filter(|(_, targets)| *targets > 0) {
                bits(subset).for_each(|from| loads[from].sent += u64::from(targets));
            }
        }
        self.loads
    }
}

/// Counts in words, in a pass of its own, so that the routes pay nothing for it.
pub(super) struct WordCounter<'a> {
    placement: &'a Placement,
    loads: &'a mut [WorkerLoad],
    traffic: Option<&'a mut Traffic>,
}

/// Which transfers between two workers cross as one, the largest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Merging {
    None,
    /// Those for one vertex.
    ByTarget,
    /// Those from one vertex.
    BySender,
}

impl WordCounter<'_> {
    pub fn of_step_mail<P: ComputeModel>(
        Shared { program, setup, .. }: &Shared<P>,
        vertices: &Vertices<P>,
        step_mail: &StepMail<P::Message>,
        mut traffic: Option<&mut Traffic>,
    ) -> Vec<WorkerLoad> {
        let (placement, outgoing) = (&*vertices.placement, &setup.arcs().outgoing);
        if let Some(traffic) = &mut traffic {
            **traffic = Traffic::new(placement.workers, setup.slots() as usize);
        }
        let mut loads = vec![WorkerLoad::default(); placement.workers];
        let mut counter = WordCounter { placement, loads: &mut loads, traffic };
        let merging = if setup.combines { Merging::ByTarget } else { Merging::None };
        let mut mail = step_mail.mail.iter().flatten().flat_map(|sent| {
            let words = program.message_words(&sent.message);
            sent.targets(outgoing).iter().map(move |&target| (sent.sender, target, words))
        });
        counter.count(&mut mail, merging);
        let reads = step_mail.reads.iter().zip(&step_mail.read_words);
        counter.count(&mut reads.map(|(&[reader, other], &words)| (other, reader, words)), merging);
        let copies = step_mail.copies.iter().filter(|pair| counter.worker(pair[0]) != counter.worker(pair[1]));
        let copies = copies.map(|&[vertex, holder]| (vertex, holder, program.value_words(vertices.value(vertex))));
        counter.count(&mut copies.collect::<Vec<_>>().into_iter(), Merging::BySender);
        loads
    }

    fn worker(&self, slot: u32) -> u16 {
        self.placement.worker_of[slot as usize]
    }

    /// Each transfer is its sender's slot, its target's, and its words.
    fn count(&mut self, transfers: &mut dyn Iterator<Item = (u32, u32, u64)>, merging: Merging) {
        let mut merged = Vec::new();
        for (sender, target, words) in transfers {
            let (from, to) = (self.worker(sender), self.worker(target));
            if let Some(traffic) = self.traffic.as_deref_mut().filter(|_| from != to) {
                traffic.leaving += words;
                for across in [&mut traffic.sent_across[sender as usize], &mut traffic.received_across[target as usize]]
                {
                    *across = across.saturating_add(u32::try_from(words).unwrap_or(u32::MAX));
                }
            }
            match merging {
                Merging::ByTarget if from != to => merged.push((target, from, to, words)),
                Merging::BySender if from != to => merged.push((sender, from, to, words)),
                _ => self.cross(from, to, words),
            }
        }
        merged.sort_unstable();
        for same in merged.chunk_by(|a, b| (a.0, a.1, a.2) == (b.0, b.1, b.2)) {
            let (_, from, to, words) = same[same.len() - 1];
            self.cross(from, to, words);
        }
    }

    fn cross(&mut self, from: u16, to: u16, words: u64) {
        let (from, to) = (usize::from(from), usize::from(to));
        if let Some(traffic) = &mut self.traffic {
            traffic.matrix[from * self.placement.workers + to] += words;
        }
        if from != to {
            self.loads[from].sent += words;
            self.loads[to].received += words;
        }
    }
}

/// A worker that gave to an aggregator sends its part to worker 0, which sends the result to each of the others.
/// Each contribution is a vertex, an aggregator and a value, and they come in the order of folding.
pub(crate) fn count_aggregates(
    (aggregators, results): (&[Aggregator], &[Value]),
    contributions: impl Iterator<Item = (u32, usize, Value)>,
    placement: &Placement,
    (loads, traffic): (&mut [WorkerLoad], Option<&mut Traffic>),
) -> Result<()> {
    let (mut counter, mut parts) = (WordCounter { placement, loads, traffic }, BTreeMap::new());
    for (slot, index, value) in contributions {
        let part = parts.entry((index, counter.worker(slot))).or_insert_with(|| aggregators[index].start());
        aggregators[index].add(part, value)?;
    }
    let mut last = None;
    for ((index, worker), part) in parts {
        if worker != 0 {
            counter.cross(worker, 0, part.words());
        }
        if last.replace(index) != Some(index) {
            let words = results[index].words();
            (1..placement.workers).for_each(|other| counter.cross(0, other as u16, words));
        }
    }
    Ok(())
}
