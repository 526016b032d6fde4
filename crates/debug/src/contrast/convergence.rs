//! Error against updates done, under both schedules.

use superstep_answers::{Convergence, ErrorCurve};
use superstep_base::{Result, Value};
use superstep_graph::Graph;
use superstep_model::{GasSchedule, Options, Status};
use superstep_programs::Source;

use super::runner::{PiecewiseRun, finite, require_gas};

const MOST_POINTS: usize = 256;
/// The reference has a `tolerance` that is this many times as fine, so that neither curve ends at 0 by definition.
const FINER: f64 = 1000.0;
/// A run is cut off after this many times the updates of the reference.
const MOST_UPDATES_FACTOR: u64 = 20;

pub struct ConvergenceJob {
    source: Source,
    graph: Graph,
    options: Options,
    /// The reference, and then the run of the last curve. `None` after the end.
    runner: Option<PiecewiseRun>,
    is_finer: bool,
    reference: Vec<Value>,
    most_updates: u64,
    /// Updates between two points.
    stride: u64,
    result: Convergence,
}

impl ConvergenceJob {
    /// `async` runs in the order, and with the seed, of `options`.
    pub fn new(source: &Source, graph: &Graph, options: &Options) -> Result<Self> {
        require_gas(source)?;
        let options = options.with(|it| it.schedule = GasSchedule::Async);
        let tolerance = source.script(graph)?.param("tolerance").and_then(finite).filter(|tolerance| *tolerance > 0.0);
        let finer = tolerance.map(|tolerance| source.clone().param("tolerance", &format!("{:e}", tolerance / FINER)));
        Ok(Self {
            runner: Some(PiecewiseRun::start(finer.as_ref().unwrap_or(source), graph, &options)?),
            source: source.clone(),
            graph: graph.clone(),
            options,
            is_finer: finer.is_some(),
            reference: Vec::new(),
            most_updates: 0,
            stride: 1,
            result: Convergence::default(),
        })
    }

    pub fn result(&self) -> &Convergence {
        &self.result
    }

    /// An error ends the job.
    pub fn advance(&mut self) -> Result<bool> {
        let Some(mut runner) = self.runner.take() else { return Ok(false) };
        let goes_on = runner.advance(|runner| self.sample(runner, false))?;
        if goes_on && (self.result.curves.is_empty() || runner.updates < self.most_updates) {
            self.runner = Some(runner);
            return Ok(true);
        }
        self.sample(&runner, true);
        match self.result.curves.last_mut() {
            Some(curve) => curve.status = runner.run.status().or(Some(Status::Limit)),
            None => self.set_reference(&runner),
        }
        let Some(&schedule) = GasSchedule::ALL.get(self.result.curves.len()) else { return Ok(false) };
        let runner = PiecewiseRun::start(&self.source, &self.graph, &self.options.with(|it| it.schedule = schedule))?;
        self.result.curves.push(ErrorCurve { schedule, points: Vec::new(), status: None });
        // Each point looks at every vertex.
        self.stride = 1 + self.reference.len() as u64 / 32;
        self.sample(&runner, true);
        self.runner = Some(runner);
        Ok(true)
    }

    fn set_reference(&mut self, runner: &PiecewiseRun) {
        (self.reference, self.most_updates) = (runner.values().collect(), MOST_UPDATES_FACTOR * runner.updates);
        // A distance means nothing between labels or colours, and is infinite for values that start at infinity.
        let is_fraction = |value: &Value| matches!(value, Value::Float(x) if x.is_finite());
        self.result.sums_distances = self.reference.iter().all(is_fraction)
            && PiecewiseRun::start(&self.source, &self.graph, &self.options)
                .is_ok_and(|start| start.values().all(|value| finite(&value).is_some()));
        let error = match self.result.sums_distances {
            true => "the summed distance of the values from",
            false => "the number of vertices whose values differ from",
        };
        let finer = if self.is_finer { " with a tolerance 1,000 times as fine" } else { "" };
        let ended = if runner.run.status() == Some(Status::Halted) { "" } else { ", which was stopped at its limit" };
        self.result.text = format!("The error is {error} those at the end of the async run{finer}{ended}.");
    }

    fn sample(&mut self, runner: &PiecewiseRun, always: bool) {
        let Some(ErrorCurve { points, .. }) = self.result.curves.last_mut() else { return };
        let gap = if always { 1 } else { self.stride };
        if points.last().is_some_and(|(updates, _)| runner.updates < updates + gap) {
            return;
        }
        if points.len() == MOST_POINTS {
            *points = points.iter().copied().step_by(2).collect();
            self.stride = (runner.updates / points.len() as u64).max(self.stride);
        }
        let error = |(value, wanted): (Value, &Value)| match value.as_f64().zip(wanted.as_f64()) {
            Some((value, wanted)) if self.result.sums_distances => (value - wanted).abs(),
            _ => f64::from(u8::from(value != *wanted)),
        };
        points.push((runner.updates, runner.values().zip(&self.reference).map(error).sum()));
    }
}
