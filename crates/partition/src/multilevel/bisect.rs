//! The first split: in two, and each half in two again. Each bisection has levels of its own.

use superstep_base::Random;

use super::coarsen::Hierarchy;
use super::queue::GainQueue;
use super::split::{Split, leeway};
use super::{Level, balance, exchange};

/// Of each bisection, from coarsening on.
const ATTEMPTS: usize = 2;
/// The vertices that an attempt coarsens to, and the number of them that it grows a side from.
const COARSEST: usize = 40;
const SEEDS: usize = 4;

pub(super) fn recursively(level: &Level, parts: usize, random: &mut Random) -> Vec<u16> {
    if parts == 1 {
        return vec![0; level.len()];
    }
    if level.len() <= parts {
        return (0..level.len() as u16).collect();
    }
    let shares = [parts / 2, parts - parts / 2];
    let attempts = (0..ATTEMPTS).map(|_| bisect(level, shares, random));
    let (_, side) = attempts.min_by_key(|(score, _)| *score).unwrap_or_default();
    let mut part = vec![0; level.len()];
    for (half, first) in [0, shares[0] as u16].into_iter().enumerate() {
        let members: Vec<u32> = (0..level.len() as u32).filter(|&v| usize::from(side[v as usize]) == half).collect();
        let within = recursively(&level.restricted(&members), shares[half], random);
        members.iter().zip(within).for_each(|(&vertex, inner)| part[vertex as usize] = first + inner);
    }
    part
}

/// The score, and each vertex's side.
fn bisect(level: &Level, shares: [usize; 2], random: &mut Random) -> ((u32, i64), Vec<u16>) {
    let total = u64::from(level.total_size());
    let even = shares.map(|share| (total * share as u64).div_ceil((shares[0] + shares[1]) as u64) as u32);
    let capacities = |level: &Level| even.map(|even| even + leeway(level).max(even / 100)).to_vec();
    let settle = |mut split: Split<'_>, random: &mut Random| {
        let patience = (split.level.len() / 8).clamp(8, 50);
        for _ in 0..4 {
            let improved = exchange::pass(&mut split, patience, random);
            balance::unload(&mut split);
            if !improved {
                break;
            }
        }
        (split.score(), split.part)
    };
    let mut hierarchy = Hierarchy::new(level.clone());
    while hierarchy.coarsen(COARSEST, random) {}
    let coarsest = hierarchy.coarsest();
    let tries = (0..SEEDS).map(|_| settle(grow(coarsest, capacities(coarsest), even[0], random), random));
    let mut best = tries.min_by_key(|(score, _)| *score).unwrap_or_default();
    while hierarchy.depth() > 0 {
        let (side, level) = (hierarchy.project(&best.1), hierarchy.coarsest());
        best = settle(Split::new(level, side, capacities(level)), random);
    }
    best
}

/// Grows side 0 from a random vertex to about the size `wanted`, always by the neighbour that adds least to the cut.
fn grow<'a>(level: &'a Level, capacities: Vec<u32>, wanted: u32, random: &mut Random) -> Split<'a> {
    let mut split = Split::new(level, vec![1; level.len()], capacities);
    let mut seeds: Vec<usize> = (0..level.len()).collect();
    random.shuffle(&mut seeds);
    let mut queue = GainQueue::default();
    while let Some(vertex) = queue.pop().map(|(vertex, _)| vertex).or_else(|| seeds.pop()) {
        if split.part[vertex] == 0 || split.loads[0] + level.sizes[vertex] / 2 >= wanted {
            continue;
        }
        split.shift(vertex, 0);
        for other in level.edges(vertex).iter().map(|edge| edge.to as usize).filter(|&other| split.part[other] == 1) {
            split.best_move(other, i32::MIN).into_iter().for_each(|way| queue.push(other, way.gain));
        }
    }
    split
}
