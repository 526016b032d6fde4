//! Arithmetic on the counts of a run, none of which runs anything again.

use serde::{Deserialize, Serialize};
use superstep_model::{Machine, Step, Straggler};

fn work(step: &Step, slow: Option<Straggler>) -> impl Iterator<Item = f64> {
    let factor = move |worker| slow.filter(|slow| usize::from(slow.worker) == worker).map_or(1.0, |slow| slow.factor);
    step.workers.iter().enumerate().map(move |(worker, load)| load.w as f64 * factor(worker).max(0.0))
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

    pub fn crossover(&self, other: &Self, machine: Machine) -> Crossover {
        let (w, h) = (self.w - other.w, self.h - other.h);
        let supersteps = f64::from(self.supersteps) - f64::from(other.supersteps);
        let root = |rest: f64, slope: f64| Some(-rest / slope).filter(|price| price.is_finite() && *price > 0.0);
        Crossover { g: root(w + supersteps * machine.l, h), l: root(w + h * machine.g, supersteps) }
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
