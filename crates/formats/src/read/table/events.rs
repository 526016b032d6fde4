//! KONECT's dynamic networks, in which a row adds an edge (`+1`) or removes it (`-1`) at a time.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use superstep_base::{Error, Result, abridged, counted};

use crate::read::collector::Collector;

struct EdgeEvent {
    time: f64,
    adds: bool,
    ends: [u32; 2],
    /// The offset of its row.
    at: usize,
}

/// The last event of each edge.
pub struct LastEvents {
    directed: bool,
    by_ends: IndexMap<[u32; 2], EdgeEvent, RandomState>,
    count: usize,
}

impl LastEvents {
    pub fn new(directed: bool) -> Self {
        Self { directed, by_ends: IndexMap::default(), count: 0 }
    }

    /// `cells` is the row at byte `at`. Of two events at one time, the lower in the file is the later.
    pub fn add(&mut self, at: usize, ends: [u32; 2], cells: &[&str]) -> Result<()> {
        let number = |column: usize, unless_given: f64, what: &str, allowed: fn(&f64) -> bool| {
            let Some(cell) = cells.get(column) else { return Ok(unless_given) };
            let refusal = || Error::input(format!("`{}` is not {what}", abridged(cell, 40)));
            cell.parse().ok().filter(allowed).ok_or_else(refusal)
        };
        let sign = number(2, 1.0, "+1 or -1, to add or remove the edge", |sign| sign.abs() == 1.0)?;
        let time = number(3, f64::NEG_INFINITY, "a time", |time| time.is_finite())?;
        let key = if self.directed { ends } else { [ends[0].min(ends[1]), ends[0].max(ends[1])] };
        if self.by_ends.get(&key).is_none_or(|last| last.time <= time) {
            self.by_ends.insert(key, EdgeEvent { time, adds: sign > 0.0, ends, at });
        }
        self.count += 1;
        Ok(())
    }

    /// Adds the edges that are there after the last event.
    pub fn finish(self, graph: &mut Collector<'_>) -> Result<()> {
        graph.note(&format!("as it stands after {}", counted(self.count, "event")));
        let mut added = self.by_ends.into_values().filter(|event| event.adds);
        added.try_for_each(|event| graph.add_edge(event.at, event.ends, None, None))
    }
}
