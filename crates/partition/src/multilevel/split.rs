//! A level split into parts, with the edge weights that give the gain of any move at once.

use super::Level;

const UNSET: u32 = u32::MAX;
/// With more parts than this, a vertex that may border on them all has a link for each, which needs no search.
const FEW_PARTS: usize = 64;

/// A vertex's edges to one other part.
#[derive(Clone, Copy)]
struct PartDegree {
    part: u16,
    weight: i32,
}

#[derive(Clone, Copy)]
struct SplitVertex {
    /// The weight of its edges within its own part.
    inside: i32,
    /// Its links are allocated when it first lies on a border.
    first: u32,
    links: u32,
}

/// A move that a vertex could make, and by how much the cut would fall.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub gain: i32,
    pub to: u16,
}

pub(super) struct Split<'a> {
    pub level: &'a Level,
    pub part: Vec<u16>,
    pub loads: Vec<u32>,
    capacities: Vec<u32>,
    pub cut: i64,
    /// By how much parts exceed their capacities, in all.
    pub overload: u32,
    nodes: Vec<SplitVertex>,
    links: Vec<PartDegree>,
}

/// How far above an even share a part may go because vertices are large.
pub(super) fn leeway(level: &Level) -> u32 {
    level.sizes.iter().max().map_or(0, |largest| largest / 2)
}

impl<'a> Split<'a> {
    pub fn new(level: &'a Level, part: Vec<u16>, capacities: Vec<u32>) -> Self {
        let (loads, nodes) =
            (vec![0; capacities.len()], vec![SplitVertex { inside: 0, first: UNSET, links: 0 }; level.len()]);
        let mut split = Self { level, part, loads, capacities, cut: 0, overload: 0, nodes, links: Vec::new() };
        for vertex in 0..level.len() {
            let (own, mut inside) = (split.part[vertex], 0);
            split.loads[usize::from(own)] += level.sizes[vertex];
            for edge in level.edges(vertex) {
                let other = split.part[edge.to as usize];
                if other == own {
                    inside += edge.weight as i32;
                } else {
                    split.link(vertex, other, edge.weight as i32);
                    split.cut += i64::from(edge.weight);
                }
            }
            split.nodes[vertex].inside = inside;
        }
        split.cut /= 2;
        split.overload = split.parts().map(|part| split.excess(part)).sum();
        split
    }

    pub fn parts(&self) -> std::ops::Range<u16> {
        0..self.loads.len() as u16
    }

    /// Negative for a part that is overloaded.
    #[inline]
    pub fn room(&self, part: u16) -> i32 {
        self.capacities[usize::from(part)] as i32 - self.loads[usize::from(part)] as i32
    }

    fn excess(&self, part: u16) -> u32 {
        (-self.room(part)).max(0) as u32
    }

    /// Lower is better.
    pub fn score(&self) -> (u32, i64) {
        (self.overload, self.cut)
    }

    #[inline]
    pub fn inside(&self, vertex: usize) -> i32 {
        self.nodes[vertex].inside
    }

    pub fn border(&self) -> Vec<u32> {
        (0..self.nodes.len() as u32).filter(|&vertex| self.nodes[vertex as usize].links > 0).collect()
    }

    /// The best move to a neighbouring part that has at least this much room.
    #[inline]
    pub fn best_move(&self, vertex: usize, room: i32) -> Option<Move> {
        let SplitVertex { inside, first, links } = self.nodes[vertex];
        let (mut best, mut to) = ((0, 0), 0);
        for link in self.links.get(first as usize..)?.iter().take(links as usize) {
            if link.weight >= best.0 {
                let rank = (link.weight, self.room(link.part));
                if rank.1 >= room && rank > best {
                    (best, to) = (rank, link.part);
                }
            }
        }
        (best.0 > 0).then_some(Move { gain: best.0 - inside, to })
    }

    /// The best move to a neighbouring part that can take the vertex.
    #[inline]
    pub fn best_fit(&self, vertex: usize) -> Option<Move> {
        self.best_move(vertex, self.level.sizes[vertex] as i32)
    }

    pub fn shift(&mut self, vertex: usize, to: u16) {
        let (level, from) = (self.level, std::mem::replace(&mut self.part[vertex], to));
        self.overload -= self.excess(from) + self.excess(to);
        self.loads[usize::from(from)] -= level.sizes[vertex];
        self.loads[usize::from(to)] += level.sizes[vertex];
        self.overload += self.excess(from) + self.excess(to);
        let mut joined = 0;
        for edge in level.edges(vertex) {
            let (other, weight) = (edge.to as usize, edge.weight as i32);
            let part = self.part[other];
            if part == from {
                self.nodes[other].inside -= weight;
            } else {
                self.link(other, from, -weight);
            }
            if part == to {
                self.nodes[other].inside += weight;
                joined += weight;
            } else {
                self.link(other, to, weight);
            }
        }
        let left = std::mem::replace(&mut self.nodes[vertex].inside, joined);
        self.cut += i64::from(left - joined);
        for (part, change) in [(to, -joined), (from, left)] {
            if change != 0 {
                self.link(vertex, part, change);
            }
        }
    }

    /// Takes back moves, each given as the vertex and the part that it left.
    pub fn undo(&mut self, moves: impl DoubleEndedIterator<Item = (u32, u16)>) {
        moves.rev().for_each(|(vertex, from)| self.shift(vertex as usize, from));
    }

    #[inline]
    fn link(&mut self, vertex: usize, part: u16, change: i32) {
        let (node, parts) = (&mut self.nodes[vertex], self.loads.len());
        if node.first == UNSET {
            let most = self.level.edges(vertex).len().min(parts);
            node.first = self.links.len() as u32;
            node.links = if most == parts && parts > FEW_PARTS { parts as u32 } else { 0 };
            self.links.extend((0..most as u16).map(|part| PartDegree { part, weight: 0 }));
        }
        let (links, count) = (&mut self.links[node.first as usize..], node.links as usize);
        if count == parts {
            links[usize::from(part)].weight += change;
            return;
        }
        match links[..count].iter().position(|link| link.part == part) {
            Some(i) if links[i].weight + change == 0 => {
                links[i] = links[count - 1];
                node.links -= 1;
            }
            Some(i) => links[i].weight += change,
            None => {
                links[count] = PartDegree { part, weight: change };
                node.links += 1;
            }
        }
    }
}
