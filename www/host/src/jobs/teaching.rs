//! Lessons, predictions and marking.

use superstep_answers::{Diagnosis, JobProgress, Smallest};
use superstep_base::Result;
use superstep_debug::{Debugger, History, Job};
use superstep_engine::Simulation;
use superstep_graph::Graph;
use superstep_model::Options;
use superstep_partition::Partition;
use superstep_programs::Source;
use superstep_wire::{Fate, Marking};

use super::{Task, task};
use crate::lesson::Preparation;
use crate::view::called;

/// Nobody would predict more.
const MOST_FATES: usize = 12;
const HISTORY_BYTES: usize = 32 << 20;
/// A program that is still going then is marked as one that does not end.
const MOST_SUPERSTEPS: u32 = 1000;

pub fn lesson(markdown: &str) -> Result<Task> {
    let mut preparation = Preparation::new(markdown)?;
    Ok(task(move |_, headway| {
        headway.text = "Preparing the lesson".into();
        preparation.advance()
    }))
}

/// All the vertices of a small graph, or else some of those that change. Empty if the run has no such superstep.
pub fn fates(superstep: u32) -> Task {
    task(move |history, _| {
        if history.supersteps() <= superstep && history.extend() {
            return Ok(None);
        }
        let (before, after) = (history.state(superstep), history.state(superstep.saturating_add(1)));
        let mut slots = if history.supersteps() > superstep { before.vertices() } else { Vec::new() };
        if slots.len() > MOST_FATES {
            slots.sort_by_cached_key(|&slot| {
                (before.value(slot) == after.value(slot), !before.vertex_status(slot).due())
            });
            slots.truncate(MOST_FATES / 2);
        }
        let fate = |slot| Fate {
            name: called(&*before, slot),
            before: before.value(slot),
            after: after.value(slot),
            halted: !after.vertex_status(slot).active,
        };
        Ok(Some(slots.into_iter().map(fate).collect::<Vec<_>>()))
    })
}

/// One graph to mark on, with the program and the reference as they are set for it.
pub struct Case {
    pub name: String,
    pub graph: Result<Graph>,
    pub programs: [Source; 2],
}

enum Work {
    Checking(Job<Diagnosis>, Debugger),
    Shrinking(Job<Smallest>),
}

pub fn mark(cases: Vec<Case>, start: &dyn Simulation) -> Task {
    let mut options: Options = start.setup().options.clone();
    (options.partition, options.max_supersteps) = (Partition::Hash, options.max_supersteps.min(MOST_SUPERSTEPS));
    let (mut marking, mut running) = (Marking::default(), None::<(History, Work, usize)>);
    task(move |_, headway| {
        let Some((history, work, index)) = &mut running else {
            let index = marking.graphs.len();
            let Some(Case { graph, programs: [own, reference], .. }) = cases.get(index) else {
                return Ok(Some(marking.clone()));
            };
            let history = History::new(own.start(&graph.clone()?, &options)?, HISTORY_BYTES);
            let debugger = Debugger::new(own, &history)?;
            running = Some((history, Work::Checking(debugger.check(Some(reference.clone())), debugger), index));
            return Ok(None);
        };
        let Case { name, programs: [_, reference], .. } = &cases[*index];
        *headway = JobProgress { text: format!("Marking on {name}"), share: Some(*index as f32 / cases.len() as f32) };
        match work {
            Work::Checking(job, debugger) => {
                let Some(Diagnosis { findings, .. }) = job.work(history).transpose()? else { return Ok(None) };
                let first = findings.into_iter().next();
                marking.graphs.push((name.clone(), first.clone()));
                match first.filter(|_| marking.smallest.is_none()) {
                    Some(first) => *work = Work::Shrinking(debugger.shrink(vec![first], Some(reference.clone()))),
                    None => running = None,
                }
            }
            Work::Shrinking(job) => {
                if let Some(smallest) = job.work(history) {
                    (marking.smallest, running) = (smallest.ok(), None);
                }
            }
        }
        Ok(None)
    })
}
