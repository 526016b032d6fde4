//! Arcs as the lines that stand for them.

use superstep_base::Value;
use superstep_engine::Simulation;
use superstep_model::Model;
use superstep_wire::{Cell, EdgeLines, is_drawn};

/// Weights are left out of drawings with more lines.
const MOST_VALUES: usize = 200_000;

fn collect(all: impl Iterator<Item = ([u32; 2], u8, Value)>) -> EdgeLines {
    let (mut lines, mut is_weighted) = (EdgeLines::default(), false);
    for (ends, kind, value) in all {
        lines.ends.push(ends);
        lines.kinds.push(kind);
        if lines.ends.len() <= MOST_VALUES {
            is_weighted |= value.as_f64() != Some(1.0);
            lines.values.push(Cell::from(&value));
        }
    }
    if !is_weighted || lines.ends.len() > MOST_VALUES {
        lines.values = Vec::new();
    }
    lines
}

/// The graph before any change.
pub fn of_graph(start: &dyn Simulation) -> EdgeLines {
    let graph = start.setup().input();
    if !is_drawn(&graph.summary()) {
        return EdgeLines::default();
    }
    if start.setup().model == Model::Processors {
        let kind = |record| if graph.is_two_way(record) { 0 } else { EdgeLines::DIRECTED };
        let line = |(record, (a, b, weight)): (_, (usize, usize, _))| {
            ([a as u32, b as u32], kind(record), Value::Float(weight))
        };
        return collect(graph.edges().enumerate().map(line));
    }
    let kind = if start.setup().symmetric() { 0 } else { EdgeLines::DIRECTED };
    let arcs = (0..start.setup().slots())
        .flat_map(|a| start.edges(a).into_iter().map(move |(b, value)| ([a, b], kind, value)));
    collect(arcs.filter(|([a, b], ..)| kind != 0 || a <= b))
}

/// The arcs of both states, marked as added or removed. In an undirected graph, two that mirror each other are one line.
pub fn between(before: &dyn Simulation, after: &dyn Simulation) -> EdgeLines {
    let mut arcs = Vec::new();
    for source in 0..after.setup().slots() {
        let [mut old, mut new] = [before, after].map(|state| state.edges(source));
        old.sort_by_key(|(target, _)| *target);
        new.sort_by_key(|(target, _)| *target);
        let mut old = old.into_iter().peekable();
        for (target, value) in new {
            let gone = std::iter::from_fn(|| old.next_if(|(other, _)| *other < target));
            arcs.extend(gone.map(|(target, value)| ([source, target], EdgeLines::REMOVED, value)));
            let kept = old.next_if(|(other, _)| *other == target).is_some();
            arcs.push(([source, target], if kept { 0 } else { EdgeLines::ADDED }, value));
        }
        arcs.extend(old.map(|(target, value)| ([source, target], EdgeLines::REMOVED, value)));
    }
    let pair = |([a, b], kind, _): &([u32; 2], u8, Value)| (*a.min(b), *a.max(b), *kind);
    arcs.sort_by_key(pair);
    let symmetric = after.setup().symmetric();
    collect(arcs.chunk_by(|a, b| pair(a) == pair(b)).flat_map(|group| {
        let (up, down) = group.split_at(group.partition_point(|([a, b], ..)| a <= b));
        let mirrored = up.iter().zip(down).take_while(|(up, down)| symmetric && up.2 == down.2).count();
        let one_way = up[mirrored..]
            .iter()
            .chain(&down[mirrored..])
            .map(|(ends, kind, value)| (*ends, kind | EdgeLines::DIRECTED, value.clone()));
        up[..mirrored].iter().cloned().chain(one_way)
    }))
}
