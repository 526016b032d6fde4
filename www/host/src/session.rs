//! One run: how far it has got, and the page's questions about it.

use std::time::Duration;

use superstep_base::{Error, Result};
use superstep_debug::History;
use superstep_engine::{Simulation, in_pool, threads_used};
use superstep_graph::Graph;
use superstep_model::{Outline, Status};
use superstep_partition::Quality;
use superstep_wire::{Cell, End, Progress, Reply, Request, RunInfo, Scenario, View};
use web_time::Instant;

use crate::jobs::{Jobs, load};
use crate::layout::Layout;
use crate::view::{self, Watched};

const HISTORY_BYTES: usize = 192 << 20;
/// The page is listened to this often.
const SLICE: Duration = Duration::from_millis(25);
/// A new run goes on by itself for this long, so that its whole cost chart is usually there at once.
const LOOK_AHEAD: Duration = Duration::from_millis(1500);
/// In vertices times supersteps.
const SMALL_RUN: u64 = 2000;

pub struct Session {
    history: History,
    outline: Outline,
    /// How much longer to run without being asked for a superstep.
    credit: Duration,
    /// The supersteps that the page knows of, whether it thinks that the run is running, and whether that it has ended.
    told: Option<(usize, bool, bool)>,
    questions: Vec<Request>,
    watched: Option<Watched>,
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
        let mut history = History::new(start, HISTORY_BYTES);
        known_failure.into_iter().for_each(|error| history.foresee(error));
        let jobs = Jobs::new(source, scenario.params.clone());
        Ok(Self { history, outline, credit: LOOK_AHEAD, told: None, questions: Vec::new(), watched: None, jobs })
    }

    pub fn start(&self) -> &dyn Simulation {
        self.history.start()
    }

    pub fn info(&self, same_lines: bool) -> RunInfo {
        let (start, workers) = (self.start(), self.start().setup().options.workers);
        let worker_of: Vec<u16> =
            (0..start.setup().graph().num_vertices() as u32).map(|slot| start.worker(slot).unwrap_or(0)).collect();
        RunInfo {
            outline: self.outline.clone(),
            aggregators: start.setup().aggregators.clone(),
            combines: start.setup().combines,
            asynchronous: start.setup().asynchronous,
            quality: Quality::of(start.setup().graph(), workers, &worker_of)
                .expect("the run has started on this partition"),
            workers,
            worker_of,
            lines: (!same_lines).then(|| view::lines::of_graph(start)),
        }
    }

    pub fn receive(&mut self, request: Request) {
        match request {
            Request::RunToEnd => self.credit = Duration::MAX,
            Request::Stop => self.credit = Duration::ZERO,
            Request::Ask(number, inquiry) => self.jobs.add(number, inquiry, &self.history),
            Request::Cancel(number) => self.jobs.cancel(number),
            question => {
                self.questions.retain(|other| !question.replaces(other));
                self.questions.push(question);
            }
        }
    }

    pub fn is_awaited(&self) -> bool {
        !self.questions.is_empty()
    }

    /// Answers what it can, or else runs for a slice. Returns whether more is waiting.
    pub fn work(&mut self, layout: &mut Layout, reply: &mut dyn FnMut(Reply)) -> bool {
        let started = Instant::now();
        let Self { history, questions, credit, .. } = self;
        let running = in_pool(&history.start().setup().graph().clone(), || {
            let wanted =
                |history: &History| history.end().is_none() && (!questions.is_empty() || *credit > started.elapsed());
            while wanted(history)
                && started.elapsed() < SLICE
                && !questions.iter().any(|question| can_answer(history, question))
            {
                history.extend();
            }
            wanted(history)
        });
        self.credit = self.credit.saturating_sub(started.elapsed());
        // The picture comes before any job.
        let news = if self.is_awaited() { Vec::new() } else { self.jobs.work(&mut self.history, SLICE) };
        self.tell_progress(running, reply);
        let (ready, waiting) =
            std::mem::take(&mut self.questions).into_iter().partition(|question| can_answer(&self.history, question));
        self.questions = waiting;
        ready.into_iter().filter_map(|question| self.answer(question, layout)).chain(news).for_each(reply);
        running || !self.jobs.is_empty()
    }

    fn tell_progress(&mut self, running: bool, reply: &mut dyn FnMut(Reply)) {
        let now = Some((self.history.supersteps() as usize, running, self.history.end().is_some()));
        if self.told == now {
            return;
        }
        let known = std::mem::replace(&mut self.told, now).map_or(0, |(steps, ..)| steps);
        let (end, step_log) = (self.end(), self.history.step_log());
        let aggregates =
            step_log.aggregates.iter().skip(known).map(|values| values.iter().map(Cell::from).collect()).collect();
        reply(Reply::Progress(Progress {
            first: known,
            steps: step_log.steps.get(known..).unwrap_or_default().to_vec(),
            updated: step_log.updated.get(known..).unwrap_or_default().to_vec(),
            aggregates,
            end,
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

    /// The furthest state, after all the others if the run is small.
    fn landmarks(&mut self) -> Vec<Box<dyn Simulation>> {
        let (supersteps, mut states) = (self.history.supersteps(), Vec::new());
        if u64::from(supersteps) * u64::from(self.start().setup().slots()) < SMALL_RUN {
            self.history.visit(0..=supersteps, |state| states.push(state.fork()));
        }
        states.push(self.history.last());
        states
    }

    fn watch(&mut self, view: &View) -> &mut Watched {
        let superstep = view.superstep.min(self.history.supersteps().checked_sub(1));
        let earlier = self.watched.take();
        self.watched.insert(Watched::new(&mut self.history, superstep, earlier))
    }

    fn answer(&mut self, question: Request, layout: &mut Layout) -> Option<Reply> {
        Some(match question {
            Request::Show(view) => {
                let landmarks = self.landmarks();
                Reply::Frame(Box::new(view::frame(self.watch(&view), &landmarks, view.field, layout)))
            }
            Request::Inspect { view, vertex } => {
                self.watch(&view);
                Reply::Inspection(view::inspect(self.watched.as_mut()?, &mut self.history, vertex)?)
            }
            Request::Table(window) => Reply::Table(view::table(&mut self.history, &window)),
            _ => return None,
        })
    }
}

fn can_answer(history: &History, question: &Request) -> bool {
    history.end().is_some()
        || match question {
            Request::Show(view) | Request::Inspect { view, .. } => view.superstep < Some(history.supersteps()),
            _ => true,
        }
}
