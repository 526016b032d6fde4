//! Makes coarser levels, by merging vertices along heavy edges.

use superstep_base::Random;

use super::Level;

const NONE: u32 = u32::MAX;
/// Vertices are shuffled within runs of this many, which keeps memory access local.
const WINDOW: usize = 4096;

/// A graph, and its coarser levels.
pub(super) struct Hierarchy {
    finest: Level,
    /// Each with the group there of every vertex of the level before.
    coarser: Vec<(Level, Vec<u32>)>,
}

impl Hierarchy {
    pub fn new(finest: Level) -> Self {
        Self { finest, coarser: Vec::new() }
    }

    pub fn vertices(&self) -> usize {
        self.finest.len()
    }

    pub fn depth(&self) -> usize {
        self.coarser.len()
    }

    pub fn coarsest(&self) -> &Level {
        self.coarser.last().map_or(&self.finest, |(level, _)| level)
    }

    /// Adds a level, unless there are only `enough` vertices left or too few would merge.
    pub fn coarsen(&mut self, enough: usize, random: &mut Random) -> bool {
        let level = self.coarsest();
        if level.len() <= enough {
            return false;
        }
        let largest = (u64::from(level.total_size()) * 3).div_ceil(enough as u64 * 2).max(2) as u32;
        let (group_of, groups) = groups(level, largest, random);
        let shrinks = groups <= level.len() - level.len().div_ceil(10);
        if shrinks {
            self.coarser.push((level.contracted(&group_of, groups), group_of));
        }
        shrinks
    }

    /// Drops the coarsest level, and gives each vertex of the next the part of its group.
    pub fn project(&mut self, part: &[u16]) -> Vec<u16> {
        let finer = |(_, group_of): (_, Vec<u32>)| group_of.iter().map(|&group| part[group as usize]).collect();
        self.coarser.pop().map_or_else(|| part.to_vec(), finer)
    }

    /// For each vertex of the finest level, its group in the coarsest.
    pub fn coarsest_groups(&self) -> Vec<u32> {
        let group = |vertex| self.coarser.iter().fold(vertex, |vertex, (_, group_of)| group_of[vertex as usize]);
        (0..self.vertices() as u32).map(group).collect()
    }
}

/// Groups of at most the size `largest`, and their number.
///
/// A vertex that is still alone joins the neighbouring group with the most edge weight for its size. Unlike a
/// matching, that lets a hub take many leaves at once.
fn groups(level: &Level, largest: u32, random: &mut Random) -> (Vec<u32>, usize) {
    let n = level.len();
    let mut order: Vec<u32> = (0..n as u32).collect();
    order.chunks_mut(WINDOW).for_each(|window| random.shuffle(window));
    // Vertices with few neighbours have few choices, so they choose first.
    order.sort_by_cached_key(|&vertex| (level.edges(vertex as usize).len() + 1).ilog2());
    let (mut leader, mut sizes): (Vec<u32>, _) = ((0..n as u32).collect(), level.sizes.clone());
    let (mut pull, mut near) = (vec![0u32; n], Vec::new());
    // For each group, a vertex that did not fit into it. The last entry is for vertices without neighbours.
    let mut waiting = vec![NONE; n + 1];
    let mut count = n;
    for vertex in order.into_iter().map(|vertex| vertex as usize) {
        let size = level.sizes[vertex];
        // Coarsening too fast gives cuts that refinement cannot repair.
        if count <= n / 3 {
            break;
        }
        if sizes[vertex] != size {
            continue;
        }
        for edge in level.edges(vertex) {
            let group = leader[edge.to as usize] as usize;
            if pull[group] == 0 {
                near.push(group);
            }
            pull[group] += edge.weight;
        }
        let (mut best, mut favourite) = ((0.0, NONE), (0, n));
        for group in near.drain(..) {
            let weight = std::mem::take(&mut pull[group]);
            let rating = weight as f32 / sizes[group] as f32;
            if rating > best.0 && sizes[group] + size <= largest {
                best = (rating, group as u32);
            }
            if weight > favourite.0 {
                favourite = (weight, group);
            }
        }
        let mut chosen = best.1;
        // The other leaves of a full hub, and vertices without edges, merge with each other.
        if chosen == NONE {
            let other = &mut waiting[favourite.1];
            if *other == NONE || sizes[*other as usize] + size > largest {
                *other = vertex as u32;
                continue;
            }
            chosen = std::mem::replace(other, NONE);
        }
        leader[vertex] = chosen;
        sizes[chosen as usize] += size;
        count -= 1;
    }
    let (mut numbers, mut next) = (vec![NONE; n], 0..);
    for group in &mut leader {
        let number = &mut numbers[*group as usize];
        if *number == NONE {
            *number = next.next().unwrap_or(NONE);
        }
        *group = *number;
    }
    (leader, count)
}
