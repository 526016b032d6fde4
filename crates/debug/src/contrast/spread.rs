//! How far the result of `async` depends on the seed of its order.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use indexmap::IndexSet;
use superstep_answers::{SeedRun, Spread};
use superstep_base::{Result, Value, counted};
use superstep_graph::Graph;
use superstep_model::{GasSchedule, Options, QueueOrder, Status};
use superstep_programs::Source;

use super::runner::{PiecewiseRun, finite, require_gas};

pub struct SpreadJob {
    source: Source,
    graph: Graph,
    /// The run of the next seed. `None` after the end.
    runner: Option<PiecewiseRun>,
    first: Vec<Value>,
    /// A hash of each different result.
    outcomes: IndexSet<u64>,
    result: Spread,
}

impl SpreadJob {
    pub const SEEDS: usize = 20;

    /// The seeds count up from that of `options`.
    pub fn new(source: &Source, graph: &Graph, options: &Options) -> Result<Self> {
        require_gas(source)?;
        let options = options.with(|it| (it.schedule, it.order) = (GasSchedule::Async, QueueOrder::Random));
        let (runner, first, outcomes) =
            (Some(PiecewiseRun::start(source, graph, &options)?), Vec::new(), IndexSet::new());
        Ok(Self { source: source.clone(), graph: graph.clone(), runner, first, outcomes, result: Spread::default() })
    }

    pub fn result(&self) -> &Spread {
        &self.result
    }

    /// An error ends the job.
    pub fn advance(&mut self) -> Result<bool> {
        let Some(mut runner) = self.runner.take() else { return Ok(false) };
        if !runner.advance(|_| {})? {
            self.note(&runner);
            if self.result.runs.len() == Self::SEEDS {
                return Ok(false);
            }
            let last = &runner.run.setup().options;
            runner =
                PiecewiseRun::start(&self.source, &self.graph, &last.with(|it| it.seed = last.seed.wrapping_add(1)))?;
        }
        self.runner = Some(runner);
        Ok(true)
    }

    fn note(&mut self, runner: &PiecewiseRun) {
        let (values, result): (Vec<Value>, _) = (runner.values().collect(), &mut self.result);
        if result.runs.is_empty() {
            result.ranges = vec![Some((f64::INFINITY, f64::NEG_INFINITY)); values.len()];
            (result.differing, self.first) = (vec![0; values.len()], values.clone());
        }
        for (i, value) in values.iter().enumerate() {
            result.differing[i] += u32::from(*value != self.first[i]);
            result.ranges[i] = result.ranges[i].zip(finite(value)).map(|((low, high), x)| (low.min(x), high.max(x)));
        }
        result.runs.push(SeedRun {
            seed: runner.run.setup().options.seed,
            status: runner.run.status().unwrap_or(Status::Limit),
            updates: runner.updates,
            outcome: self.outcomes.insert_full(FixedState::default().hash_one(&values)).0 as u32,
            distinct: values.iter().collect::<HashSet<_>>().len() as u32,
            sum: values.iter().filter_map(finite).sum(),
        });
        self.result.text = self.described();
    }

    fn described(&self) -> String {
        let Spread { runs, differing, ranges, .. } = &self.result;
        if let cut @ 1.. = runs.iter().filter(|run| run.status != Status::Halted).count() {
            return format!(
                "The limit cut off {cut} of {}, so their results cannot be compared.",
                counted(runs.len(), "run")
            );
        }
        let (seeds, varying) = (counted(runs.len(), "seed"), differing.iter().filter(|runs| **runs > 0).count());
        let mut text = match self.outcomes.len() {
            1 => format!("The result is the same for {seeds}."),
            all => format!("{seeds} give {all} different results, which differ at {}.", counted(varying, "vertex")),
        };
        let widest = ranges.iter().flatten().map(|(low, high)| high - low).fold(0.0, f64::max);
        if widest > 0.0 && matches!(self.first.first(), Some(Value::Float(_))) {
            text += &format!(" No value moves by more than {widest:.1e}.");
        }
        text
    }
}
