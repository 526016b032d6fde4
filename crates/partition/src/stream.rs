//! Streaming placement: vertices come once, in vertex order, and each stays with the worker that scores highest.
//!
//! LDG is Stanton and Kliot's (KDD 2012). Fennel is that of Tsourakakis, Gkantsidis, Radunović and Vojnović (WSDM 2014).

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::level::Level;

/// The vertices and edges that one call of [`Stream::advance`] gets through.
const BATCH: usize = 200_000;

#[derive(Clone, Copy)]
pub(super) enum StreamRule {
    Ldg,
    Fennel,
}

/// The choice for one vertex. The lists have an entry for each worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StreamChoice {
    /// Its edges to vertices that are there already.
    pub neighbors: Vec<u32>,
    /// The vertices that are there already, with their edges if those are balanced.
    pub loads: Vec<u32>,
    /// `None` for a worker that is full.
    pub scores: Vec<Option<f64>>,
    /// The highest score wins, then the lowest load, then the lowest number.
    pub worker: u16,
}

pub(super) struct Stream {
    level: Level,
    rule: StreamRule,
    pub capacity: u32,
    /// Fennel's `α·γ`, with `γ` = 1.5.
    charge: f64,
    loads: Vec<u32>,
    /// Each worker's load and number.
    by_load: BTreeSet<(u32, usize)>,
    /// For the current vertex: its edges to each worker, and the workers where that is not 0.
    neighbors: Vec<u32>,
    near: Vec<usize>,
    pub worker_of: Vec<u16>,
}

impl Stream {
    pub fn new(level: Level, workers: usize, rule: StreamRule) -> Self {
        let (n, p) = (u64::from(level.total_size()), workers as u64);
        let capacity = match rule {
            StreamRule::Ldg => n.div_ceil(p),
            StreamRule::Fennel => n.div_ceil(p).max(n * 11 / (p * 10)),
        } as u32;
        let charge = 1.5 * (p as f64).sqrt() * (level.arcs() / 2) as f64 / (n as f64 * (n as f64).sqrt());
        let (loads, neighbors) = (vec![0; workers], vec![0; workers]);
        let by_load = (0..workers).map(|worker| (0, worker)).collect();
        Self { level, rule, capacity, charge, loads, by_load, neighbors, near: Vec::new(), worker_of: Vec::new() }
    }

    pub fn advance(&mut self) -> bool {
        let mut work = 0;
        while work < BATCH && self.worker_of.len() < self.level.len() {
            work += 1 + self.level.edges(self.worker_of.len()).len();
            let worker = self.choose();
            self.place(worker);
        }
        self.worker_of.len() < self.level.len()
    }

    pub fn choices(mut self) -> Vec<StreamChoice> {
        let vertices = 0..self.level.len();
        let turn = |_| {
            let worker = self.choose();
            let scores = (0..self.loads.len()).map(|worker| self.score(worker)).collect();
            let (neighbors, loads) = (self.neighbors.clone(), self.loads.clone());
            self.place(worker);
            StreamChoice { neighbors, loads, scores, worker: worker as u16 }
        };
        vertices.map(turn).collect()
    }

    fn score(&self, worker: usize) -> Option<f64> {
        let (neighbors, load) = (f64::from(self.neighbors[worker]), f64::from(self.loads[worker]));
        let capacity = f64::from(self.capacity);
        (load < capacity).then(|| match self.rule {
            // Dividing last keeps equal scores equal.
            StreamRule::Ldg => neighbors * (capacity - load) / capacity,
            StreamRule::Fennel => {
                neighbors - self.charge * f64::from(self.level.sizes[self.worker_of.len()]) * load.sqrt()
            }
        })
    }

    fn choose(&mut self) -> usize {
        for edge in self.level.edges(self.worker_of.len()) {
            let Some(worker) = self.worker_of.get(edge.to as usize).map(|&worker| usize::from(worker)) else { break };
            self.near.extend((self.neighbors[worker] == 0).then_some(worker));
            self.neighbors[worker] += edge.weight;
        }
        // Of the workers without a neighbour, only the emptiest can win.
        let rank = |worker: usize| (self.score(worker), std::cmp::Reverse((self.loads[worker], worker)));
        let emptiest = self.by_load.first().map_or(0, |(_, worker)| *worker);
        self.near.iter().fold(emptiest, |best, &worker| if rank(worker) > rank(best) { worker } else { best })
    }

    fn place(&mut self, worker: usize) {
        self.near.drain(..).for_each(|near| self.neighbors[near] = 0);
        self.by_load.remove(&(self.loads[worker], worker));
        self.loads[worker] += self.level.sizes[self.worker_of.len()];
        self.by_load.insert((self.loads[worker], worker));
        self.worker_of.push(worker as u16);
    }
}
