//! A scaling study: what one or two programs cost as something is varied.

mod formula;
mod variation;
mod verdict;

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result, Value, abridged, counted, listed};
use superstep_model::{Machine, cost_value};

use crate::{CostSums, Trial};

pub use self::variation::{MOST_VALUES, Variable, Variation};
pub use self::verdict::{Overtaking, StudySeries};

/// Why a run has no total cost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unfinished {
    /// After this many supersteps.
    CutOff(u32),
    Failed(Error),
}

impl Unfinished {
    pub fn error(&self) -> Error {
        match self {
            Self::CutOff(supersteps) => {
                let took = counted(*supersteps, "superstep");
                Error::input(format!("the run is cut off after {took}, so it has no total cost"))
            }
            Self::Failed(error) => error.clone(),
        }
    }
}

/// One program at one point of a study.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StudyRun {
    pub outcome: Result<Trial, Unfinished>,
    /// The same on one worker that is not slow, if that run halts.
    pub alone: Option<CostSums>,
}

/// One combination of the varied values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StudyPoint {
    /// One for each variation.
    pub values: Vec<String>,
    pub workers: usize,
    pub machine: Machine,
    /// What a formula can use beside `p`, `g` and `L`. Of two with one name, the later counts.
    pub numbers: Vec<(String, f64)>,
    /// One for each program.
    pub runs: Vec<StudyRun>,
    /// What the formula gives.
    pub predicted: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pub variations: Vec<Variation>,
    /// The titles of one or two.
    pub programs: Vec<String>,
    /// The last variation changes fastest.
    pub points: Vec<StudyPoint>,
    pub formula: Option<String>,
}

impl StudyPoint {
    pub fn sums(&self, program: usize) -> Option<CostSums> {
        Some(self.runs.get(program)?.outcome.as_ref().ok()?.sums)
    }

    pub fn cost(&self, program: usize) -> Option<f64> {
        Some(self.sums(program)?.cost(self.machine))
    }

    /// The cost on one worker over the cost here.
    pub fn speed_up(&self, program: usize) -> Option<f64> {
        let (sums, alone) = (self.sums(program)?, self.runs[program].alone?);
        let ratio = alone.cost(self.machine) / sums.cost(self.machine);
        Some(if sums.lead(&alone, self.machine) == 0.0 { 1.0 } else { ratio }).filter(|ratio| ratio.is_finite())
    }

    pub fn efficiency(&self, program: usize) -> Option<f64> {
        Some(self.speed_up(program)? / self.workers as f64)
    }

    fn cells(&self, program: usize) -> [(&'static str, Value); 8] {
        let (status, error) = match &self.runs[program].outcome {
            Ok(_) => ("halted", Value::None),
            Err(Unfinished::CutOff(_)) => ("limit", Value::None),
            Err(Unfinished::Failed(error)) => ("failed", error.fault().message.as_str().into()),
        };
        let (sums, cell) = (self.sums(program), |number: Option<f64>| number.map_or(Value::None, cost_value));
        [
            ("status", status.into()),
            ("supersteps", cell(sums.map(|sums| sums.supersteps.into()))),
            ("w", cell(sums.map(|sums| sums.w))),
            ("h", cell(sums.map(|sums| sums.h))),
            ("cost", cell(self.cost(program))),
            ("speed_up", cell(self.speed_up(program))),
            ("efficiency", cell(self.efficiency(program))),
            ("error", error),
        ]
    }
}

impl Study {
    /// Sets the prices that are not varied.
    pub fn price(&mut self, machine: Machine) {
        for point in &mut self.points {
            let varied = |wanted: Variable| {
                let index = self.variations.iter().position(|variation| variation.variable == wanted)?;
                point.values[index].parse().ok()
            };
            point.machine =
                Machine { g: varied(Variable::G).unwrap_or(machine.g), l: varied(Variable::L).unwrap_or(machine.l) };
        }
    }

    /// Works the formula out at each point. Call it after [`Self::price`].
    pub fn predict(&mut self, formula: &str) -> Result<()> {
        let mut values = Vec::new();
        for StudyPoint { workers, machine, numbers, .. } in &self.points {
            let own = [("l", machine.l), ("L", machine.l), ("g", machine.g), ("p", *workers as f64)];
            let names = numbers.iter().cloned().chain(own.map(|(name, value)| (name.to_owned(), value)));
            values.push(formula::evaluate(formula, &names.collect::<Vec<_>>())?);
        }
        for (point, value) in self.points.iter_mut().zip(values) {
            point.predicted = Some(value).filter(|value| value.is_finite());
        }
        self.formula = Some(formula.trim().to_owned());
        Ok(())
    }

    /// Each point's named cells, as the JSON and the CSV have them. The second program's begin with `against_`.
    pub fn rows(&self) -> Vec<Vec<(String, Value)>> {
        let row = |point: &StudyPoint| {
            let varied = self.variations.iter().zip(&point.values);
            let mut row: Vec<_> = varied.map(|(it, value)| (it.variable.to_string(), typed(value))).collect();
            for (program, prefix) in ["", "against_"].into_iter().enumerate().take(self.programs.len()) {
                row.extend(point.cells(program).map(|(name, value)| (format!("{prefix}{name}"), value)));
            }
            let predicted = point.predicted.map_or(Value::None, cost_value);
            row.extend(self.formula.is_some().then(|| ("formula".to_owned(), predicted)));
            row
        };
        self.points.iter().map(row).collect()
    }

    /// What was run, with those of the `workers` and the prices that are not varied.
    pub fn caption(&self, workers: usize, machine: Machine) -> String {
        let fixed = [
            (Variable::Workers, counted(workers, "worker")),
            (Variable::G, format!("g = {}", machine.g)),
            (Variable::L, format!("L = {}", machine.l)),
        ];
        let fixed = fixed.into_iter().filter(|(variable, _)| self.variations.iter().all(|it| it.variable != *variable));
        let (programs, fixed) = (self.programs.join(" against "), listed(fixed.map(|(_, text)| text)));
        if fixed.is_empty() { programs } else { format!("{programs}, with {fixed}") }
    }

    /// Each run that has no cost, with its program and its place.
    pub fn unfinished(&self) -> Vec<(String, &Unfinished)> {
        let mut all = Vec::new();
        for point in &self.points {
            let place = self.variations.iter().zip(&point.values);
            let place = listed(place.map(|(it, value)| format!("{} = {}", it.variable, abridged(value, 24))));
            let runs = self.programs.iter().zip(&point.runs);
            all.extend(
                runs.filter_map(|(title, run)| Some((format!("{title} at {place}"), run.outcome.as_ref().err()?))),
            );
        }
        all
    }

    /// The points along the last variation, for each combination of the others.
    pub fn series(&self) -> Vec<StudySeries<'_>> {
        let length = self.variations.last().map_or(1, |last| last.values.len());
        self.points.chunks(length).map(|points| StudySeries { study: self, points }).collect()
    }
}

/// A number, unless that would lose a leading zero, which can be part of a vertex's name.
fn typed(value: &str) -> Value {
    let has_leading_zero = value.strip_prefix('0').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if has_leading_zero { value.into() } else { Value::parse(value) }
}
