//! Multilevel partitioning, after Karypis and Kumar's METIS: merge neighbours until the graph is small, split that,
//! then undo the merges level by level and improve the split at each.

mod balance;
mod bisect;
mod coarsen;
mod exchange;
mod queue;
mod search;
mod split;

use serde::{Deserialize, Serialize};
use superstep_base::Random;

use self::coarsen::Hierarchy;
use self::split::Split;
use super::level::Level;

/// Coarsening stops at about this many vertices for each worker.
const GROUPS_PER_WORKER: usize = 30;
/// The fullest worker may hold this many percent of the mean.
const FULLEST: u64 = 103;
/// The moves that an exchange goes on for without getting better.
const PATIENCE: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MultilevelPhase {
    /// Vertices have been merged. At level 0 none have.
    Coarsen,
    /// The coarsest level has been split.
    Split,
    /// Groups have been moved between workers at this level.
    Refine,
}

/// One stage of coarsening or refinement, for drawing. The lists have an entry for each of the graph's own vertices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MultilevelStage {
    pub phase: MultilevelPhase,
    /// 0 is the graph itself.
    pub level: u32,
    pub groups: u32,
    pub group_of: Vec<u32>,
    /// Empty while coarsening.
    pub worker_of: Vec<u16>,
    /// 0 while coarsening.
    pub cut: u64,
}

#[derive(Default)]
pub(super) struct BestSplit {
    pub worker_of: Vec<u16>,
    cut: Option<i64>,
    stages: Vec<MultilevelStage>,
}

pub(super) struct Multilevel {
    hierarchy: Hierarchy,
    workers: usize,
    random: Random,
    /// A small graph gets several attempts, since they are cheap and a poor cut would be easy to see.
    attempts_left: usize,
    /// What was done last.
    phase: MultilevelPhase,
    /// For the coarsest level that is left.
    part: Vec<u16>,
    /// Of this attempt, if they are wanted.
    stages: Option<Vec<MultilevelStage>>,
    pub best: BestSplit,
}

impl Multilevel {
    pub fn new(level: Level, workers: usize) -> Self {
        let attempts_left = (12_000 / (1 + level.len() + level.arcs())).clamp(1, 12);
        Self {
            hierarchy: Hierarchy::new(level),
            workers,
            random: Random::new(0),
            attempts_left,
            phase: MultilevelPhase::Coarsen,
            part: Vec::new(),
            stages: None,
            best: BestSplit::default(),
        }
    }

    pub fn stages(mut self) -> Vec<MultilevelStage> {
        self.stages = Some(Vec::new());
        while self.advance() {}
        self.best.stages
    }

    /// Makes one level, splits the coarsest or refines one. Returns whether there is more to do.
    pub fn advance(&mut self) -> bool {
        match self.phase {
            _ if self.attempts_left == 0 => {}
            MultilevelPhase::Coarsen => self.coarsen_or_split(),
            MultilevelPhase::Split => self.refine(),
            MultilevelPhase::Refine => {
                self.part = self.hierarchy.project(&self.part);
                self.refine();
            }
        }
        self.attempts_left > 0
    }

    fn coarsen_or_split(&mut self) {
        self.note(0);
        let (n, p) = (self.hierarchy.vertices(), self.workers);
        // A large graph keeps more, which makes for a better first split. A small one is coarsened even so, since its
        // levels are there to be looked at.
        let enough = (GROUPS_PER_WORKER * p).max(n / (40 * p.ilog2().max(1) as usize)).min((n / 4).max(2 * p));
        if p == 1 || !self.hierarchy.coarsen(enough, &mut self.random) {
            self.part = bisect::recursively(self.hierarchy.coarsest(), p, &mut self.random);
            self.phase = MultilevelPhase::Split;
        }
    }

    fn refine(&mut self) {
        let (n, p) = (u64::from(self.hierarchy.coarsest().total_size()), self.workers as u64);
        let (level, is_last) = (self.hierarchy.coarsest(), self.hierarchy.depth() == 0);
        let even = n.div_ceil(p) as u32;
        // Large groups cannot be balanced exactly. Finer levels restore the balance.
        let capacity = ((n * FULLEST / (p * 100)) as u32).max(even + split::leeway(level));
        let mut split = Split::new(level, std::mem::take(&mut self.part), vec![capacity; self.workers]);
        if let Some(stages) = self.stages.as_mut().filter(|_| self.phase == MultilevelPhase::Split) {
            stages.push(stage(MultilevelPhase::Split, &self.hierarchy, &split.part, split.cut));
        }
        if split.overload > 0 {
            exchange::pass(&mut split, PATIENCE / 2, &mut self.random);
            balance::unload(&mut split);
        }
        search::improve(&mut split, &mut self.random);
        for _ in 0..2 {
            if !exchange::pass(&mut split, PATIENCE, &mut self.random) {
                break;
            }
        }
        if is_last {
            balance::fill_empty(&mut split);
        }
        let cut = split.cut;
        (self.part, self.phase) = (split.part, MultilevelPhase::Refine);
        self.note(cut);
        if is_last {
            let (worker_of, stages) = (std::mem::take(&mut self.part), self.stages.as_mut().map(std::mem::take));
            if self.best.cut.is_none_or(|best| cut < best) {
                self.best = BestSplit { worker_of, cut: Some(cut), stages: stages.unwrap_or_default() };
            }
            (self.attempts_left, self.phase) = (self.attempts_left - 1, MultilevelPhase::Coarsen);
        }
    }

    fn note(&mut self, cut: i64) {
        if let Some(stages) = &mut self.stages {
            stages.push(stage(self.phase, &self.hierarchy, &self.part, cut));
        }
    }
}

fn stage(phase: MultilevelPhase, hierarchy: &Hierarchy, part: &[u16], cut: i64) -> MultilevelStage {
    let group_of = hierarchy.coarsest_groups();
    let worker_of = group_of.iter().filter_map(|&group| part.get(group as usize).copied()).collect();
    let (level, groups) = (hierarchy.depth() as u32, hierarchy.coarsest().len() as u32);
    MultilevelStage { phase, level, groups, group_of, worker_of, cut: cut as u64 }
}
