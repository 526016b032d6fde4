//! One run: how far it has got, and the page's questions about it.

use std::time::Duration;

use superstep_base::{Error, Result, Value};
use superstep_debug::History;
use superstep_engine::{Simulation, in_pool, threads_used};
use superstep_graph::Graph;
use superstep_model::{Model, Outline, Status};
use superstep_partition::Quality;
use superstep_programs::Source;
use superstep_wire::{Cell, End, Frame, ProcessorStep, Reply, Request, RunInfo, RunProgress, Scenario, View};
use web_time::Instant;

use crate::jobs::{Jobs, RunInputs, load};
use crate::layout::GraphLayout;
use crate::view::{self, SortedRows, ViewedStep};

pub const HISTORY_BYTES: usize = 192 << 20;
/// The host reads the page's requests this often.
const SLICE: Duration = Duration::from_millis(25);
/// A new run goes on by itself for this long, so that its whole cost chart is usually there at once.
const LOOK_AHEAD: Duration = Duration::from_millis(1500);
/// In vertices times supersteps.
const SMALL_RUN: u64 = 2000;

pub struct Session {
    history: History,
    source: Source,
    params: Vec<(String, Value)>,
    /// How much longer to run without being asked for a superstep.
    look_ahead: Duration,
    /// What the page was last told: the number of supersteps, whether the run is running, and whether it has ended.
    reported: Option<(usize, bool, bool)>,
    view_requests: Vec<Request>,
    viewed: Option<ViewedStep>,
    sorted_rows: SortedRows,
    jobs: Jobs,
}

impl Session {
    /// The error comes with the program's outline, if the text loaded, so that a bad parameter can be mended.
    pub fn start_scenario(
        scenario: &Scenario,
        graph: &Graph,
        known_failure: Option<Error>,
    ) -> Result<Self, (Option<Outline>, Error)> {
        if let Some(error) = known_failure.as_ref().filter(|error| error.fault().superstep.is_none()) {
            return Err((None, error.clone()));
        }
        let source = load(&scenario.program, &scenario.params).map_err(|error| (None, error))?;
        let outline = source.outline().clone();
        let start = source.start(graph, &scenario.options).map_err(|error| (Some(outline.clone()), error))?;
        let params = source.params(graph).map_err(|error| (Some(outline), error))?;
        let mut history = History::new(start, HISTORY_BYTES);
        known_failure.into_iter().for_each(|error| history.foresee(error));
        let jobs = Jobs::new(RunInputs {
            source: source.clone(),
            params: scenario.params.clone(),
            graph: graph.clone(),
            options: scenario.options.clone(),
        });
        Ok(Self {
            history,
            source,
            params,
            look_ahead: LOOK_AHEAD,
            reported: None,
            view_requests: Vec::new(),
            viewed: None,
            sorted_rows: SortedRows::default(),
            jobs,
        })
    }

    pub fn start(&self) -> &dyn Simulation {
        self.history.start()
    }

    pub fn info(&self, same_lines: bool) -> RunInfo {
        run_info(&self.source, &self.params, self.start(), same_lines)
    }

    pub fn receive(&mut self, request: Request) {
        match request {
            Request::RunToEnd => self.look_ahead = Duration::MAX,
            Request::Stop => self.look_ahead = Duration::ZERO,
            Request::Query(id, query) => self.jobs.add(id, query, &self.history),
            Request::Cancel(id) => self.jobs.cancel(id),
            request => {
                self.view_requests.retain(|other| !request.replaces(other));
                self.view_requests.push(request);
            }
        }
    }

    /// Whether the page is waiting for a frame, an inspection or a part of the table.
    pub fn is_awaited(&self) -> bool {
        !self.view_requests.is_empty()
    }

    /// Answers what it can, or else runs for a slice. Returns whether more is waiting.
    pub fn work(&mut self, layout: &mut GraphLayout, reply: &mut dyn FnMut(Reply)) -> bool {
        let running = self.run_slice();
        // Jobs wait while the page needs a view.
        let job_replies = if self.is_awaited() { Vec::new() } else { self.jobs.work(&mut self.history, SLICE) };
        self.report_progress(running, reply);
        let (ready, waiting) =
            std::mem::take(&mut self.view_requests).into_iter().partition(|request| can_answer(&self.history, request));
        self.view_requests = waiting;
        ready.into_iter().filter_map(|request| self.answer(request, layout)).chain(job_replies).for_each(&mut *reply);
        self.report_progress(running, reply);
        running || !self.jobs.is_empty()
    }

    /// Runs supersteps until a view can be shown or the slice is over. Returns whether more are wanted.
    fn run_slice(&mut self) -> bool {
        let (started, is_awaited) = (Instant::now(), self.is_awaited());
        let Self { history, view_requests, look_ahead, .. } = self;
        let running = in_pool(&history.start().setup().graph().clone(), || {
            let wanted = |history: &History| history.end().is_none() && (is_awaited || *look_ahead > started.elapsed());
            while wanted(history)
                && started.elapsed() < SLICE
                && !view_requests.iter().any(|request| can_answer(history, request))
            {
                history.extend();
            }
            wanted(history)
        });
        self.look_ahead = self.look_ahead.saturating_sub(started.elapsed());
        running
    }

    fn report_progress(&mut self, running: bool, reply: &mut dyn FnMut(Reply)) {
        let now = Some((self.history.supersteps() as usize, running, self.history.end().is_some()));
        if self.reported == now {
            return;
        }
        let known = std::mem::replace(&mut self.reported, now).map_or(0, |(steps, ..)| steps);
        // A replay that fails shortens the run.
        let known = known.min(self.history.supersteps() as usize);
        let last = self.history.end().is_some_and(Result::is_ok).then(|| self.history.last());
        let missed_tolerance = last.and_then(|last| self.source.missed_tolerance(&self.params, &*last));
        let interpreter_note = self.source.interpreter_note(self.history.start());
        let (end, step_log) = (self.end(), self.history.step_log());
        let aggregates =
            step_log.aggregates.iter().skip(known).map(|values| values.iter().map(Cell::from).collect()).collect();
        reply(Reply::Progress(RunProgress {
            first: known,
            steps: step_log.steps.get(known..).unwrap_or_default().to_vec(),
            updated: step_log.updated.get(known..).unwrap_or_default().to_vec(),
            aggregates,
            end,
            missed_tolerance,
            interpreter_note,
            running,
            threads_used: threads_used(),
        }));
    }

    fn end(&mut self) -> Option<End> {
        let printed = self.history.last_log().iter().take(50).map(|line| line.text.clone()).collect();
        Some(match self.history.end().cloned()? {
            Err(error) if self.history.foreseen(self.history.supersteps()).is_some() => End::Failed(error, Vec::new()),
            Err(error) => End::Failed(error, printed),
            Ok(Status::Halted) if !self.history.last().due().is_empty() => End::HaltedByMaster(printed),
            Ok(status) => status.into(),
        })
    }

    /// The states that colour scales are fitted to: all of a small run, and last of all the furthest.
    fn scale_states(&mut self) -> Vec<Box<dyn Simulation>> {
        let (supersteps, mut states) = (self.history.supersteps(), Vec::new());
        if self.start().setup().model != Model::Processors
            && u64::from(supersteps) * u64::from(self.start().setup().slots()) < SMALL_RUN
        {
            self.history.visit(0..=supersteps, |state| states.push(state.fork()));
        }
        states.push(self.history.last());
        states
    }

    fn view_step(&mut self, view: &View) -> &mut ViewedStep {
        let superstep = view.superstep.min(self.history.supersteps().checked_sub(1));
        let earlier = self.viewed.take();
        self.viewed.insert(ViewedStep::new(&mut self.history, superstep, earlier))
    }

    fn failing_after(&mut self, frame: &Frame) -> Option<ProcessorStep> {
        let supersteps = self.history.supersteps();
        let is_last = frame.processors.is_some() && frame.superstep == supersteps.checked_sub(1);
        let error = self.history.end().filter(|_| is_last)?.clone().err()?;
        let can_replay = self.history.foreseen(supersteps).is_none();
        Some(view::processors::failing(&*self.history.last(), &error, can_replay))
    }

    fn answer(&mut self, request: Request, layout: &mut GraphLayout) -> Option<Reply> {
        Some(match request {
            Request::Show(view) => {
                let scale_states = self.scale_states();
                let frame = view::frame(self.view_step(&view), &scale_states, view.field, layout);
                Reply::Frame(Box::new(Frame { failing: self.failing_after(&frame), ..frame }))
            }
            Request::Inspect { view, vertex } => {
                self.view_step(&view);
                Reply::Inspection(view::inspect(self.viewed.as_mut()?, &mut self.history, vertex)?)
            }
            Request::Table(window) => Reply::Table(view::table(&mut self.history, &window, &mut self.sorted_rows)),
            _ => return None,
        })
    }
}

pub fn run_info(source: &Source, params: &[(String, Value)], start: &dyn Simulation, same_lines: bool) -> RunInfo {
    let workers = start.setup().options.workers;
    let worker_of = view::worker_of(start);
    let param = |(name, value): &(String, Value)| {
        let vertex = start.setup().find(&value.to_string()).filter(|_| name == "source");
        (name.clone(), vertex.map_or_else(|| value.to_string(), |slot| start.setup().label(slot)))
    };
    RunInfo {
        outline: source.outline().clone(),
        params: params.iter().map(param).collect(),
        aggregators: start.setup().aggregators.clone(),
        combines: start.setup().combines,
        asynchronous: start.setup().asynchronous,
        quality: Quality::of(start.setup().input(), workers, &worker_of)
            .expect("the run has started on this partition"),
        captured: start.setup().captured.clone(),
        workers,
        worker_of,
        lines: (!same_lines).then(|| view::lines::of_graph(start)),
    }
}

fn can_answer(history: &History, request: &Request) -> bool {
    history.end().is_some()
        || match request {
            Request::Show(view) | Request::Inspect { view, .. } => view.superstep < Some(history.supersteps()),
            _ => true,
        }
}
