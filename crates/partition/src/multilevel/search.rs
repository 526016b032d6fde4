//! Refinement by many small searches, as in Sanders and Schulz's KaFFPa. Each starts at one vertex on a border, moves
//! it and then its neighbours even at a loss, and keeps the best state on the way. No move overloads a part.

use superstep_base::Random;

use super::queue::GainQueue;
use super::split::Split;

/// The most rounds of greedy moves, and then of searches.
const ROUNDS: u8 = 4;
/// The moves that a search goes on for without lowering the cut.
const PATIENCE: usize = 20;

pub(super) fn improve(split: &mut Split<'_>, random: &mut Random) {
    let level = split.level;
    let mut search = Search {
        queue: GainQueue::default(),
        moves: Vec::new(),
        moving: vec![false; level.len()],
        tried: vec![0; level.len()],
        kept: Vec::new(),
        budget: level.arcs() as i64 + 5000,
    };
    let mut seeds = split.border();
    for _ in 0..ROUNDS {
        seeds.chunks_mut(4096).for_each(|window| random.shuffle(window));
        let before = split.cut;
        seeds.iter().for_each(|&vertex| greedy(split, vertex as usize));
        seeds = split.border();
        if (before - split.cut) * 500 <= before {
            break;
        }
    }
    let mut listed = vec![0; level.len()];
    for round in 1..=ROUNDS {
        random.shuffle(&mut seeds);
        for seed in seeds.drain(..).map(|seed| seed as usize) {
            let is_promising = || split.best_fit(seed).is_some_and(|best| -best.gain <= split.inside(seed) / 2);
            if search.budget > 0 && search.tried[seed] != round && is_promising() {
                search.from(seed, split, round);
            }
        }
        let changed = search.kept.drain(..).flat_map(|vertex| level.edges(vertex as usize)).map(|edge| edge.to);
        seeds.extend(changed.filter(|&vertex| std::mem::replace(&mut listed[vertex as usize], round) != round));
    }
}

/// Makes a move that lowers the cut, or that evens the loads at no cost.
fn greedy(split: &mut Split<'_>, vertex: usize) {
    let Some(best) = split.best_fit(vertex) else { return };
    if best.gain > 0 || best.gain == 0 && split.room(best.to) > split.room(split.part[vertex]) {
        split.shift(vertex, best.to);
    }
}

struct Search {
    queue: GainQueue,
    moves: Vec<(u32, u16)>,
    /// Whether each vertex has moved in this search.
    moving: Vec<bool>,
    /// The last round in which each vertex moved.
    tried: Vec<u8>,
    /// The vertices that stayed moved in this round.
    kept: Vec<u32>,
    /// The edges that may still be visited. In a power-law graph nearly every vertex is on a border.
    budget: i64,
}

impl Search {
    fn from(&mut self, seed: usize, split: &mut Split<'_>, round: u8) {
        let (level, start) = (split.level, split.cut);
        let (mut best, mut kept) = (start, 0);
        // How far the cut may rise above the best.
        let depth = i64::from(split.inside(seed)) + 2;
        self.queue.push(seed, i32::MIN);
        let mut gained = 0;
        while let Some((vertex, promised)) = self.queue.pop() {
            let Some(next) = split.best_fit(vertex).filter(|_| !self.moving[vertex]) else { continue };
            if next.gain < promised {
                self.queue.push(vertex, next.gain);
                continue;
            }
            if self.moves.len() - gained >= PATIENCE || split.cut - i64::from(next.gain) > best + depth {
                break;
            }
            self.moves.push((vertex as u32, split.part[vertex]));
            (self.moving[vertex], self.tried[vertex]) = (true, round);
            split.shift(vertex, next.to);
            self.budget -= level.edges(vertex).len() as i64;
            if split.cut < best {
                gained = self.moves.len();
            }
            if split.cut <= best {
                (best, kept) = (split.cut, self.moves.len());
            }
            for other in level.edges(vertex).iter().map(|edge| edge.to as usize) {
                if !self.moving[other]
                    && split.part[other] != next.to
                    && let Some(offer) = split.best_fit(other)
                {
                    self.queue.push(other, offer.gain);
                }
            }
        }
        self.queue.clear();
        self.moves.iter().for_each(|&(vertex, _)| self.moving[vertex as usize] = false);
        split.undo(self.moves.drain(kept..));
        self.kept.extend(self.moves.drain(..).map(|(vertex, _)| vertex));
    }
}
