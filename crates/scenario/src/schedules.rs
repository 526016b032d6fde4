//! Scenarios in which the two schedules differ.

use superstep_model::{GasSchedule, Options, QueueOrder};

/// A GAS program and a graph, to be run under both schedules.
pub struct ScheduleExample {
    pub name: &'static str,
    pub title: &'static str,
    pub text: &'static str,
    /// In the catalogue.
    pub program: &'static str,
    /// A built-in one.
    pub graph: &'static str,
    pub params: &'static [(&'static str, &'static str)],
    pub order: QueueOrder,
    pub seed: u64,
    pub max_supersteps: u32,
}

impl ScheduleExample {
    pub fn options(&self, schedule: GasSchedule) -> Options {
        let mut options = Options::default();
        (options.schedule, options.order) = (schedule, self.order);
        (options.seed, options.max_supersteps) = (self.seed, self.max_supersteps);
        options
    }
}

pub const SCHEDULE_EXAMPLES: &[ScheduleExample] = &[
    ScheduleExample {
        name: "fewer-updates",
        title: "Async PageRank needs fewer updates",
        text: "Each update sees the newest ranks, so news travels several edges in the time of one superstep.",
        program: "gas-pagerank",
        graph: "web",
        params: &[("tolerance", "1e-6")],
        order: QueueOrder::Fifo,
        seed: 0,
        max_supersteps: 200,
    },
    ScheduleExample {
        name: "flips-for-ever",
        title: "Colouring flips for ever in sync",
        text: "In sync, neighbours all change colour at once and clash again. In async they take turns, and settle.",
        program: "gas-coloring",
        graph: "ring:8",
        params: &[],
        order: QueueOrder::Fifo,
        seed: 0,
        max_supersteps: 40,
    },
    ScheduleExample {
        name: "seed-decides",
        title: "Async's answer changes with the seed",
        text: "Every order gives a proper colouring, but not the same one, nor always with as few colours.",
        program: "gas-coloring",
        graph: "karate",
        params: &[],
        order: QueueOrder::Random,
        seed: 1,
        max_supersteps: 40,
    },
];
