//! The runs of a scaling study. One that several points share, as all prices do, is made once.

use std::collections::HashMap;
use std::mem::take;
use std::path::Path;

use superstep_answers::{MOST_VALUES, Study, StudyPoint, StudyRun, Trial, Unfinished, Variable, Variation};
use superstep_base::{Error, Result, abridged, grouped, listed};
use superstep_graph::Graph;
use superstep_model::{Machine, Options, Straggler};
use superstep_partition::Partition;
use superstep_programs::Source;

use crate::trial::{TrialPlan, TrialState};

type TypedParams = Vec<(String, String)>;

/// What to run, and what to vary.
pub struct SweepPlan {
    pub graph: Graph,
    pub options: Options,
    pub slow: Option<Straggler>,
    /// Each program gets those that it declares.
    pub params: TypedParams,
    /// One or two, each with parameters of its own, which nothing else changes.
    pub programs: Vec<(Source, TypedParams)>,
    pub variations: Vec<Variation>,
    /// Whether to run each point on one worker too, for its speed-up.
    pub with_speed_up: bool,
}

pub struct Sweep {
    graph: Graph,
    /// Its points have no runs yet.
    study: Study,
    /// For each point and program, its trial and the one on one worker, as places in `plans`.
    places: Vec<Vec<(usize, Option<usize>)>>,
    plans: Vec<TrialPlan>,
    outcomes: Vec<Result<Trial, Unfinished>>,
    state: TrialState,
}

fn declares(source: &Source, name: &str) -> bool {
    source.outline().params.iter().any(|(known, _)| known == name)
}

impl SweepPlan {
    /// The last variation changes fastest.
    fn combinations(&self) -> Result<Vec<Vec<String>>> {
        let mut all = vec![Vec::new()];
        for (i, Variation { variable, values }) in self.variations.iter().enumerate() {
            if self.variations[..i].iter().any(|earlier| earlier.variable == *variable) {
                return Err(Error::input(format!("`{variable}` is varied twice")));
            }
            if let Variable::Param(name) = variable
                && !self.programs.iter().any(|(source, _)| declares(source, name))
            {
                let params = self.programs.iter().flat_map(|(source, _)| &source.outline().params);
                let params = params.map(|(name, _)| Variable::Param(name.clone()).to_string());
                let known = ["workers", "partition", "seed", "g", "L"].map(String::from).into_iter().chain(params);
                let hint = format!("There is {}.", listed(known.map(|name| format!("`{name}`"))));
                return Err(Error::input(format!("there is no `{name}` to vary")).hint(hint));
            }
            if all.len() * values.len() > MOST_VALUES {
                let limit = grouped(MOST_VALUES);
                return Err(Error::input(format!("the sweep is past the limit of {limit} combinations")));
            }
            let longer = |start: &Vec<String>| {
                values.iter().map(|value| [start, std::slice::from_ref(value)].concat()).collect::<Vec<_>>()
            };
            all = all.iter().flat_map(longer).collect();
        }
        Ok(all)
    }

    /// Each program's name, with the parameters that the second has to itself.
    fn titles(&self) -> Vec<String> {
        let telling = self.programs.last().map_or(&[][..], |(_, own)| own);
        let title = |(source, own): &(Source, TypedParams)| {
            let setting = |(name, _): &(String, String)| {
                let is_varied = self.variations.iter().any(|it| it.variable == Variable::Param(name.clone()));
                let shared = self.params.iter().filter(|_| !is_varied);
                let given = shared.chain(own).rfind(|given| given.0 == *name).map(|given| given.1.clone());
                let (_, default) = source.outline().params.iter().find(|(known, _)| known == name)?;
                Some(format!("{name}={}", given.or((!is_varied).then(|| default.to_string()))?))
            };
            let settings = telling.iter().filter_map(setting).collect::<Vec<_>>().join(", ");
            let name = Path::new(source.file()).file_stem().unwrap_or_default().to_string_lossy();
            abridged(&if settings.is_empty() { name.into() } else { format!("{name} ({settings})") }, 60)
        };
        let mut titles: Vec<_> = self.programs.iter().map(title).collect();
        if let [first, second] = &mut titles[..]
            && first == second
        {
            *second += " (second)";
        }
        titles
    }

    /// The options and the shared parameters at one combination.
    fn at(&self, values: &[String]) -> (Options, TypedParams) {
        let (mut options, mut params) = (self.options.clone(), self.params.clone());
        for (Variation { variable, .. }, value) in self.variations.iter().zip(values) {
            match variable {
                Variable::Workers => options.workers = value.parse().unwrap_or(options.workers),
                Variable::Seed => options.seed = value.parse().unwrap_or(options.seed),
                // The scenario's own partition has no name that parses.
                Variable::Partition => options.partition = value.parse().unwrap_or(options.partition),
                Variable::Param(name) => params.push((name.clone(), value.clone())),
                Variable::G | Variable::L => {}
            }
        }
        // A listed partition fits one number of workers only.
        if matches!(options.partition, Partition::Explicit(_)) && options.workers != self.options.workers {
            options.partition = Partition::Multilevel;
        }
        (options, params)
    }
}

impl Sweep {
    /// Refuses a bad parameter before anything runs.
    pub fn new(plan: SweepPlan) -> Result<Self> {
        let (mut plans, mut known, mut points, mut places) = (Vec::new(), HashMap::new(), Vec::new(), Vec::new());
        let size = plan.graph.summary();
        for values in plan.combinations()? {
            let (options, shared) = plan.at(&values);
            let (mut numbers, mut own_places) = (Vec::new(), Vec::new());
            if size.vertices > 0 {
                numbers.extend([("m".to_owned(), size.edges as f64), ("n".to_owned(), size.vertices as f64)]);
            }
            for (program, (source, own)) in plan.programs.iter().enumerate() {
                let params: TypedParams =
                    shared.iter().filter(|(name, _)| declares(source, name)).chain(own).cloned().collect();
                let source = params.iter().fold(source.clone(), |source, (name, value)| source.param(name, value));
                let read = source.params(&plan.graph)?.into_iter().filter(|_| program == 0);
                numbers.extend(read.filter_map(|(name, value)| Some((name, value.as_f64()?))));
                let mut place = |options: Options, slow: Option<Straggler>| {
                    let partition = (options.workers > 1 || !plan.with_speed_up).then(|| options.partition.name());
                    let key = (program, params.clone(), options.workers, partition, options.seed, slow.is_some());
                    *known.entry(key).or_insert_with(|| {
                        plans.push(TrialPlan { source: source.clone(), options, slow });
                        plans.len() - 1
                    })
                };
                // The one worker that speed-up is measured against is never slow.
                let slow = plan.slow.filter(|_| options.workers > 1 || !plan.with_speed_up);
                own_places.push((
                    place(options.clone(), slow),
                    plan.with_speed_up.then(|| place(options.on_one_worker(), None)),
                ));
            }
            let (workers, machine) = (options.workers, Machine::default());
            points.push(StudyPoint { values, workers, machine, numbers, runs: Vec::new(), predicted: None });
            places.push(own_places);
        }
        let programs = plan.titles();
        let study = Study { variations: plan.variations, programs, points, formula: None };
        Ok(Self { graph: plan.graph, study, places, plans, outcomes: Vec::new(), state: TrialState::Waiting })
    }

    /// The runs that have ended, and all of them.
    pub fn progress(&self) -> (usize, usize) {
        (self.outcomes.len(), self.plans.len())
    }

    /// Does a piece of partitioning, or one superstep. Returns whether there is more to do. An error ends the job.
    pub fn advance(&mut self) -> Result<bool> {
        let Some(plan) = self.plans.get(self.outcomes.len()) else { return Ok(false) };
        match take(&mut self.state).advance(plan, &self.graph)? {
            TrialState::Done(outcome) => self.outcomes.push(outcome),
            state => self.state = state,
        }
        Ok(self.outcomes.len() < self.plans.len())
    }

    /// Until the sweep has ended, its points have no runs.
    pub fn study(&self, machine: Machine) -> Study {
        let mut study = self.study.clone();
        let run = |&(own, alone): &(usize, Option<usize>)| StudyRun {
            outcome: self.outcomes[own].clone(),
            alone: alone.and_then(|alone| Some(self.outcomes[alone].as_ref().ok()?.sums)),
        };
        if self.outcomes.len() == self.plans.len() {
            let points = study.points.iter_mut().zip(&self.places);
            points.for_each(|(point, places)| point.runs = places.iter().map(run).collect());
        }
        study.price(machine);
        study
    }
}
