//! The page's queries about one run. Each is a [`Job`], and they take turns, so a quick one never waits for a slow one.

mod cluster;
mod export;
mod models;
mod results;
mod share;
mod shrink;
mod teaching;

use std::collections::VecDeque;
use std::time::Duration;

use superstep_base::{File, Result};
use superstep_debug::{Debugger, History, Job, job};
use superstep_engine::Simulation;
use superstep_graph::{Graph, Sketch};
use superstep_model::Options;
use superstep_partition::{Partition, Walkthrough};
use superstep_programs::Source;
use superstep_wire::query::{AnyQuery, Query, VertexFilter};
use superstep_wire::{MAX_WORKERS, ProgramText, Reply, encode};
use web_time::Instant;

use crate::view::order;

/// The program, with those of `params` that it declares.
pub fn load(program: &ProgramText, params: &[(String, String)]) -> Result<Source> {
    let source = Source::new(&program.file, &program.text)?;
    let known = source.outline().params.clone();
    let given = params.iter().filter(|(name, _)| known.iter().any(|(known, _)| known == name));
    Ok(given.fold(source, |source, (name, value)| source.param(name, value)))
}

/// What a job needs to start the open run again.
#[derive(Clone)]
pub struct RunInputs {
    pub source: Source,
    pub params: Vec<(String, String)>,
    pub graph: Graph,
    pub options: Options,
}

impl RunInputs {
    /// Starts the same program on the same graph, with other options.
    fn starter(&self) -> impl Fn(&Options) -> Result<Box<dyn Simulation>> + use<> {
        let (source, graph) = (self.source.clone(), self.graph.clone());
        move |options| source.start(&graph, options)
    }
}

pub struct Jobs {
    inputs: RunInputs,
    debugger: Option<Debugger>,
    /// Each with its query's id. The answers are encoded.
    queue: VecDeque<(u32, Job<Vec<u8>>)>,
}

impl Jobs {
    pub fn new(inputs: RunInputs) -> Self {
        Self { inputs, debugger: None, queue: VecDeque::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn add(&mut self, id: u32, query: AnyQuery, history: &History) {
        let job = self.start(query, history).unwrap_or_else(|error| Job::new(async { Err(error) }));
        self.queue.push_front((id, job));
    }

    pub fn cancel(&mut self, id: u32) {
        self.queue.retain(|(other, _)| *other != id);
    }

    /// Works for about a `slice`, and returns the answers and progress to send.
    pub fn work(&mut self, history: &mut History, slice: Duration) -> Vec<Reply> {
        let (started, mut replies) = (Instant::now(), Vec::new());
        while let Some((id, job)) = self.queue.front_mut().filter(|_| started.elapsed() < slice) {
            if let Some(answer) = job.work(history) {
                replies.push(Reply::Answer(*id, answer));
                self.queue.pop_front();
            } else if started.elapsed() >= slice {
                replies.push(Reply::QueryProgress(*id, job.progress().clone()));
                self.queue.rotate_left(1);
            }
        }
        replies
    }

    fn start(&mut self, query: AnyQuery, history: &History) -> Result<Job<Vec<u8>>> {
        let debugger = self.debugger.take().map_or_else(|| Debugger::new(&self.inputs.source, history), Ok)?;
        let (debugger, inputs) = (self.debugger.insert(debugger), self.inputs.clone());
        let other = |program: &ProgramText| load(program, &self.inputs.params);
        Ok(match query {
            AnyQuery::ExplainValue(query) => answer(query, |query| debugger.why(query.question)),
            AnyQuery::RankCauses(query) => answer(query, |query| debugger.causes(query.question)),
            AnyQuery::ExplainWaking(query) => answer(query, |query| debugger.why_awake(query.vertex, query.superstep)),
            AnyQuery::FindWriter(query) => {
                answer(query, |query| debugger.writer(query.pid, query.cell, query.superstep, query.after_barrier))
            }
            AnyQuery::SumUpResults(query) => {
                answer(query, |_| at_once(move |history| Ok(results::sum_up(&inputs.source, &*history.last()))))
            }
            AnyQuery::TraceCall(query) => answer(query, |query| debugger.trace(query.site)),
            AnyQuery::CountLines(query) => answer(query, |query| debugger.line_counts(Some(query.superstep))),
            AnyQuery::FilterVertices(query) => answer(query, |query| match query.filter {
                VertexFilter::Hitting(breakpoint, superstep) => debugger.filter(breakpoint, superstep),
                VertexFilter::SameResult(column, slot) => {
                    at_once(move |history| Ok(results::same_as(&*history.last(), &column, slot)))
                }
                VertexFilter::InBin { column, from, to, is_last } => {
                    at_once(move |history| Ok(results::in_bin(&*history.last(), &column, from..to, is_last)))
                }
                VertexFilter::Causing(share) => at_once(move |history| Ok(share::vertices(history, share))),
            }),
            AnyQuery::ListHits(query) => answer(query, |query| debugger.hits(query.breakpoints, query.superstep)),
            AnyQuery::SeekHit(query) => {
                answer(query, |query| debugger.seek(query.breakpoints, query.first, query.forwards))
            }
            AnyQuery::CheckProgram(query) => {
                let against = query.against.as_ref().map(other).transpose()?;
                answer(query, |_| debugger.check(against))
            }
            AnyQuery::CompareProgram(query) => {
                let against = other(&query.against)?;
                answer(query, |_| debugger.compare(against))
            }
            AnyQuery::ShrinkGraph(query) => {
                let against = query.against.as_ref().map(other).transpose()?;
                answer(query, |query| Job::new(shrink::shrink(debugger.clone(), query.findings, against)))
            }

            AnyQuery::TracePartitioner(query) => answer(query, |_| {
                at_once(move |_| {
                    Walkthrough::new(
                        &inputs.graph,
                        inputs.options.workers,
                        &inputs.options.partition,
                        inputs.options.balance,
                    )
                })
            }),
            AnyQuery::ReadPartition(query) => answer(query, |query| {
                at_once(move |_| {
                    Partition::read(File { name: &query.name, bytes: &query.bytes }, &inputs.graph, MAX_WORKERS)
                })
            }),
            AnyQuery::SweepPartitions(query) => {
                answer(query, |query| Job::new(cluster::sweep_partitions(inputs, query.slow)))
            }
            AnyQuery::StudyScaling(query) => answer(query, |query| Job::new(cluster::study(inputs, query))),
            AnyQuery::RunWithFailures(query) => answer(query, |query| Job::new(cluster::run_with_failures(query))),
            AnyQuery::CheckDeterminism(query) => {
                answer(query, |query| Job::new(cluster::determinism(inputs, query.sorts)))
            }
            AnyQuery::MeasureMachine(query) => answer(query, |_| Job::new(cluster::measure(inputs))),

            AnyQuery::CompareSchedules(query) => answer(query, |_| Job::new(models::convergence(inputs))),
            AnyQuery::CompareSeeds(query) => answer(query, |_| Job::new(models::spread(inputs))),
            AnyQuery::CompareDialects(query) => answer(query, |_| Job::new(models::dialects(inputs))),
            AnyQuery::CutVertices(query) => answer(query, |query| Job::new(models::vertex_cut(query.placement))),

            AnyQuery::FindVertex(query) => {
                answer(query, |query| at_once(move |history| Ok(order::find(&*history.last(), &query.text))))
            }
            AnyQuery::SketchGraph(query) => answer(query, |_| at_once(move |_| Sketch::from_graph(&inputs.graph))),
            AnyQuery::ExportText(query) => answer(query, |query| Job::new(export::export(query.export))),

            AnyQuery::PrepareLesson(query) => answer(query, |query| Job::new(crate::lesson::prepare(query.markdown))),
            AnyQuery::ListOutcomes(query) => answer(query, |query| Job::new(teaching::outcomes(query.superstep))),
            AnyQuery::MarkProgram(query) => answer(query, |query| Job::new(teaching::mark(query))),
            AnyQuery::TryExercise(query) => answer(query, |query| Job::new(teaching::try_exercise(query.exercise))),
        })
    }
}

/// Starts a query's job. The signature is what holds the job to the type of answer that the page decodes.
fn answer<Q: Query>(query: Q, start: impl FnOnce(Q) -> Job<Q::Answer>) -> Job<Vec<u8>> {
    start(query).map(|answer| encode(&answer))
}

fn at_once<T>(work: impl FnOnce(&mut History) -> Result<T> + 'static) -> Job<T> {
    Job::new(async { job::history(work) })
}

/// Runs the open scenario on until it has `supersteps`, or ends.
async fn extend_to(supersteps: u32) {
    while job::history(|history| history.supersteps() < supersteps && history.extend()) {
        job::pause().await;
    }
}

/// Reports that `done` of `all` parts are done, and ends this piece of the job.
async fn report_part(text: impl Into<String>, done: usize, all: usize) {
    job::report_progress(text.into(), Some(done as f32 / all as f32));
    job::pause().await;
}

/// The same, for work whose length is not known.
pub async fn report(text: impl Into<String>) {
    job::report_progress(text.into(), None);
    job::pause().await;
}
