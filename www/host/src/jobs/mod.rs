//! The page's inquiries about one run. They take turns, so a quick one never waits for a slow one to end.

mod cluster;
mod export;
mod models;
mod share;
mod teaching;

use std::collections::VecDeque;
use std::time::Duration;

use serde::Serialize;
use superstep_answers::JobProgress;
use superstep_base::{File, Result};
use superstep_debug::{Debugger, History, Job};
use superstep_graph::{Graph, Sketch};
use superstep_partition::{Partition, Walkthrough};
use superstep_programs::Source;
use superstep_wire::{Inquiry, MAX_WORKERS, ProgramText, Reply, encode};
use web_time::Instant;

/// The program, with those of `params` that it declares.
pub fn load(program: &ProgramText, params: &[(String, String)]) -> Result<Source> {
    let source = Source::new(&program.file, &program.text)?;
    let known = source.outline().params.clone();
    let given = params.iter().filter(|(name, _)| known.iter().any(|(known, _)| known == name));
    Ok(given.fold(source, |source, (name, value)| source.param(name, value)))
}

/// Each call does one piece, and the last gives the answer, encoded.
type Task = Box<dyn FnMut(&mut History, &mut JobProgress) -> Result<Option<Vec<u8>>>>;

fn task<T: Serialize>(mut piece: impl FnMut(&mut History, &mut JobProgress) -> Result<Option<T>> + 'static) -> Task {
    Box::new(move |history, headway| Ok(piece(history, headway)?.map(|answer| encode(&answer))))
}

fn at_once<T: Serialize>(mut answer: impl FnMut(&mut History) -> Result<T> + 'static) -> Task {
    task(move |history, _| answer(history).map(Some))
}

fn debugging<T: Serialize + 'static>(mut job: Job<T>) -> Task {
    task(move |history, headway| {
        let answer = job.work(history).transpose();
        headway.clone_from(job.progress());
        answer
    })
}

pub struct Jobs {
    source: Source,
    params: Vec<(String, String)>,
    debugger: Option<Debugger>,
    tasks: VecDeque<(u32, Task)>,
}

impl Jobs {
    pub fn new(source: Source, params: Vec<(String, String)>) -> Self {
        Self { source, params, debugger: None, tasks: VecDeque::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    pub fn add(&mut self, number: u32, inquiry: Inquiry, history: &History) {
        let task = self.start(inquiry, history).unwrap_or_else(|error| Box::new(move |_, _| Err(error.clone())));
        self.tasks.push_front((number, task));
    }

    pub fn cancel(&mut self, number: u32) {
        self.tasks.retain(|(other, _)| *other != number);
    }

    /// Works for about a `slice`, and returns what there is to tell.
    pub fn work(&mut self, history: &mut History, slice: Duration) -> Vec<Reply> {
        let (started, mut news, mut headway) = (Instant::now(), Vec::new(), JobProgress::default());
        while let Some((number, task)) = self.tasks.front_mut().filter(|_| started.elapsed() < slice) {
            if let Some(answer) = task(history, &mut headway).transpose() {
                news.push(Reply::Answer(*number, answer));
                self.tasks.pop_front();
            } else if started.elapsed() >= slice {
                news.push(Reply::JobProgress(*number, std::mem::take(&mut headway)));
                self.tasks.rotate_left(1);
            }
        }
        news
    }

    fn start(&mut self, inquiry: Inquiry, history: &History) -> Result<Task> {
        let debugger = self.debugger.take().map_or_else(|| Debugger::new(&self.source, history), Ok)?;
        let (debugger, source, start) = (self.debugger.insert(debugger), &self.source, history.start());
        let other = |program: Option<ProgramText>| program.map(|program| load(&program, &self.params)).transpose();
        Ok(match inquiry {
            Inquiry::Why(question) => debugging(debugger.why(question)),
            Inquiry::Causes(question) => debugging(debugger.causes(question)),
            Inquiry::Awake { vertex, superstep } => debugging(debugger.why_awake(vertex, superstep)),
            Inquiry::Trace { vertex, superstep } => debugging(debugger.trace(vertex, superstep)),
            Inquiry::Lines(superstep) => debugging(debugger.line_counts(superstep)),
            Inquiry::Filter(test, superstep) => debugging(debugger.filter(test, superstep)),
            Inquiry::Seek { breakpoints, from, forwards } => debugging(debugger.seek(breakpoints, from, forwards)),
            Inquiry::Check { against } => debugging(debugger.check(other(against)?)),
            Inquiry::Compare(program) => debugging(debugger.compare(load(&program, &self.params)?)),
            Inquiry::Shrink { findings, against } => debugging(debugger.shrink(findings, other(against)?)),

            Inquiry::Share(share) => at_once(move |history| Ok(share::vertices(history, share))),
            Inquiry::Walkthrough => at_once(|history| {
                let (graph, options) = (history.start().setup().graph(), &history.start().setup().options);
                Walkthrough::new(graph, options.workers, &options.partition)
            }),
            Inquiry::ReadPartition { name, bytes } => at_once(move |history| {
                Partition::read(File { name: &name, bytes: &bytes }, history.start().setup().graph(), MAX_WORKERS)
            }),
            Inquiry::Partitions(slow) => cluster::partitions(source, start, slow),
            Inquiry::Scaling(slow) => cluster::scaling(source, start, slow),
            Inquiry::Drill { plan, until } => cluster::drill(start, &plan, until)?,
            Inquiry::Determinism { sorts } => cluster::determinism(source, start, sorts),
            Inquiry::Measure => cluster::measure(source, start)?,

            Inquiry::Convergence => models::convergence(source, start)?,
            Inquiry::Spread => models::spread(source, start)?,
            Inquiry::Dialects => models::dialects(start, &self.params)?,
            Inquiry::VertexCut(placement) => models::vertex_cut(start, placement),

            Inquiry::Sketch => at_once(|history| Sketch::from_graph(history.start().setup().graph())),
            Inquiry::Export(export) => export::export(export),

            Inquiry::Lesson(markdown) => teaching::lesson(&markdown)?,
            Inquiry::Fates(superstep) => teaching::fates(superstep),
            Inquiry::Mark { program, reference, graphs } => {
                let case = |name: String, graph, params: &[_]| {
                    Ok(teaching::Case { name, graph, programs: [load(&program, params)?, load(&reference, params)?] })
                };
                // The source is a vertex of the open graph.
                let general: Vec<_> = self.params.iter().filter(|(name, _)| name != "source").cloned().collect();
                let others = graphs.iter().map(|name| case(name.clone(), Graph::built_in(name), &general));
                let own = case("this graph".into(), Ok(start.setup().graph().clone()), &self.params);
                teaching::mark([own].into_iter().chain(others).collect::<Result<_>>()?, start)
            }
        })
    }
}
