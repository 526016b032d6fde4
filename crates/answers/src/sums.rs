//! Arithmetic on the counts of a run, none of which runs anything again.

use serde::{Deserialize, Serialize};
use superstep_model::{Machine, Step, Straggler};

use crate::Recovery;

/// Each worker's work, with the straggler's stretched.
fn slowed(work: impl Iterator<Item = u64>, slow: Option<Straggler>) -> impl Iterator<Item = f64> {
    let factor = move |worker| slow.filter(|slow| usize::from(slow.worker) == worker).map_or(1.0, |slow| slow.factor);
    work.enumerate().map(move |(worker, w)| w as f64 * factor(worker).max(0.0))
}

fn work(step: &Step, slow: Option<Straggler>) -> impl Iterator<Item = f64> {
    slowed(step.workers.iter().map(|load| load.w), slow)
}

/// `a - b`, or 0 if they differ only by rounding.
fn difference(a: f64, b: f64) -> f64 {
    if (a - b).abs() <= 1e-12 * a.abs().max(b.abs()) { 0.0 } else { a - b }
}

/// The counts of a whole run, from which follows its cost on any machine, with any worker slow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunCost {
    /// By superstep and worker. Supersteps that were done again after a failure come last.
    work: Vec<Vec<u64>>,
    h: u64,
}

impl RunCost {
    pub fn of(steps: &[Step], recoveries: &[Recovery]) -> Self {
        let all = || steps.iter().chain(recoveries.iter().flat_map(|recovery| &recovery.repeated));
        let work = all().map(|step| step.workers.iter().map(|load| load.w).collect());
        Self { work: work.collect(), h: all().map(Step::h).sum() }
    }

    pub fn sums(&self, slow: Option<Straggler>) -> CostSums {
        let w = self.work.iter().map(|work| slowed(work.iter().copied(), slow).fold(0.0, f64::max));
        CostSums { w: w.fold(0.0, |sum, w| sum + w), h: self.h as f64, supersteps: self.work.len() as u32 }
    }
}

/// The sums that give the cost of some supersteps at any prices: `w + h·g + supersteps·L`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CostSums {
    pub w: f64,
    pub h: f64,
    pub supersteps: u32,
}

/// The prices at which two runs cost the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crossover {
    /// With `L` as it is. Above it, the run with less `h` wins. `None` if no `g` changes the winner.
    pub g: Option<f64>,
    /// With `g` as it is. Above it, the run with fewer supersteps wins. `None` if no `L` changes the winner.
    pub l: Option<f64>,
}

impl CostSums {
    pub fn of(steps: &[Step], slow: Option<Straggler>) -> Self {
        let mut sums = Self::default();
        steps.iter().for_each(|step| sums.add(step, slow));
        sums
    }

    pub fn add(&mut self, step: &Step, slow: Option<Straggler>) {
        self.w += work(step, slow).fold(0.0, f64::max);
        self.h += step.h() as f64;
        self.supersteps += 1;
    }

    pub fn cost(&self, machine: Machine) -> f64 {
        self.w + self.h * machine.g + f64::from(self.supersteps) * machine.l
    }

    /// How much less it costs than `other`. It is exactly 0 for a tie.
    pub fn lead(&self, other: &Self, machine: Machine) -> f64 {
        difference(other.cost(machine), self.cost(machine))
    }

    pub fn crossover(&self, other: &Self, machine: Machine) -> Crossover {
        let (h, supersteps) = (self.h - other.h, f64::from(self.supersteps) - f64::from(other.supersteps));
        // At a price of 0 one of them leads, and the other catches up by `slope` for each unit of price.
        let root = |free: Machine, slope: f64| {
            Some(self.lead(other, free) / slope).filter(|price| price.is_finite() && *price > 0.0)
        };
        Crossover { g: root(Machine { g: 0.0, ..machine }, h), l: root(Machine { l: 0.0, ..machine }, supersteps) }
    }
}

/// How one worker spends a superstep. With `L`, the four parts add up to its cost.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub computing: f64,
    /// For the worker with the most work.
    pub waiting_to_send: f64,
    /// Or receiving, if that takes longer.
    pub sending: f64,
    /// For the worker with the most mail.
    pub waiting_at_barrier: f64,
}

impl Lane {
    /// One for each worker.
    pub fn all(step: &Step, machine: Machine, slow: Option<Straggler>) -> Vec<Self> {
        let (w, h) = (work(step, slow).fold(0.0, f64::max), step.h());
        let lanes = work(step, slow).zip(&step.workers).map(|(computing, load)| Self {
            computing,
            waiting_to_send: w - computing,
            sending: load.h() as f64 * machine.g,
            waiting_at_barrier: (h - load.h()) as f64 * machine.g,
        });
        lanes.collect()
    }
}
