//! An exercise made ready to mark: its graphs are loaded, and its reference has run on each.

use std::sync::Arc;

use superstep_base::{Error, Result, Value, abridged, counted};
use superstep_debug::{Criteria, Outcome};
use superstep_graph::{Graph, json_value};
use superstep_model::{Model, Options};
use superstep_programs::{Source, Verifier};
use superstep_scenario::{Exercise, MOST_MARKED_GRAPHS, ReferenceResult, ScenarioFile};

/// A program may always take this many supersteps, or else this many times the reference's, within the exercise's limit.
const LEAST_SUPERSTEPS: u32 = 1000;
const SUPERSTEP_FACTOR: u32 = 10;

pub struct Assignment {
    pub(crate) cases: Vec<Case>,
    /// That of the reference, or else of the starting text, if that loads.
    pub(crate) has_processors: Option<bool>,
}

/// One graph of an exercise, with all that decides a run on it.
pub(crate) struct Case {
    pub name: String,
    pub graph: Graph,
    pub options: Options,
    pub params: Vec<(String, String)>,
    pub criteria: Criteria,
}

/// With those of `params` that it declares.
pub(crate) fn with_params(source: &Source, params: &[(String, String)]) -> Source {
    let given = params.iter().filter(|(name, _)| source.outline().params.iter().any(|(known, _)| known == name));
    given.fold(source.clone(), |source, (name, value)| source.param(name, value))
}

/// The exercise's rules, with no parameter of the reference set.
pub fn criteria(exercise: &Exercise) -> Result<Criteria> {
    let budget = exercise.budget.unwrap_or_default();
    let reference = exercise.reference.as_ref().map(|spec| Source::new("the reference", &spec.resolve()?.1));
    Ok(Criteria {
        reference: reference.transpose()?,
        tolerance: exercise.tolerance,
        groups: exercise.compare.as_deref() == Some("groups"),
        verifier: exercise.verify.as_deref().map(|text| Verifier::new("verify", text)).transpose()?,
        most_supersteps: budget.supersteps,
        most_cost: budget.cost,
        ..Criteria::default()
    })
}

fn stored_outcome(ReferenceResult { values, supersteps, cost }: &ReferenceResult) -> Result<Outcome> {
    let Some(Value::Dict(pairs)) = json_value(values) else {
        return Err(Error::input("the reference's `values` are not a JSON object"));
    };
    let values = pairs.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
    Ok(Outcome { values, supersteps: *supersteps, cost: *cost })
}

impl Assignment {
    /// `load` gives a scenario's graph, and `progress` is told each graph's name.
    pub async fn prepare(
        scenario: &ScenarioFile,
        load: impl Fn(&ScenarioFile) -> Result<Graph>,
        progress: impl Fn(&str),
    ) -> Result<Self> {
        let scenario = scenario.as_set();
        let exercise = scenario.exercise.as_ref().filter(|exercise| exercise.is_marked()).ok_or_else(|| {
            Error::input("the scenario has no exercise with a `reference`, its `results` or a `verify`")
        })?;
        if exercise.graphs.len() > MOST_MARKED_GRAPHS {
            let count = exercise.graphs.len();
            return Err(Error::input(format!(
                "the exercise lists {count} graphs, past the limit of {MOST_MARKED_GRAPHS}"
            )));
        }
        let rules = criteria(exercise)?;
        let start = || scenario.program.resolve().and_then(|(file, text)| Source::new(&file, &text)).ok();
        let has_processors = rules.reference.clone().or_else(start).map(|it| it.outline().model == Model::Processors);
        let own =
            if has_processors == Some(true) { counted(scenario.workers, "processor") } else { "its own graph".into() };
        let mut cases = Vec::new();
        for (nth, entry) in [None].into_iter().chain(exercise.graphs.iter().map(Some)).enumerate() {
            let name = entry.unwrap_or(&own);
            progress(name);
            let prepared = async {
                let setting = entry.map_or_else(|| Ok(scenario.clone()), |entry| scenario.case(entry))?;
                Case::prepare(name, &setting, load(&setting)?, rules.clone(), exercise.results.get(nth)).await
            };
            cases.push(prepared.await.map_err(|error| {
                error.with(|fault| {
                    fault.message = format!("on {}, {}", abridged(name, 60), fault.message);
                    // The traceback would show lines of the reference.
                    (fault.while_running, fault.traceback) = (false, Vec::new());
                })
            })?);
        }
        Ok(Self { cases, has_processors })
    }

    pub fn graphs(&self) -> usize {
        self.cases.len()
    }

    /// What can stand in a link in place of the reference.
    pub fn results(&self) -> Vec<ReferenceResult> {
        let stored = |Outcome { values, supersteps, cost }: &Outcome| {
            let values =
                Value::Dict(values.iter().map(|(name, value)| (name.as_str().into(), value.clone())).collect());
            let values = serde_json::to_string(&values.json()).expect("values are plain data");
            ReferenceResult { values, supersteps: *supersteps, cost: *cost }
        };
        self.cases.iter().filter_map(|case| case.criteria.expected.as_deref().map(stored)).collect()
    }
}

impl Case {
    async fn prepare(
        name: &str,
        setting: &ScenarioFile,
        graph: Graph,
        mut criteria: Criteria,
        stored: Option<&ReferenceResult>,
    ) -> Result<Self> {
        let (mut options, params) = (setting.options()?, setting.params());
        criteria.machine = setting.machine();
        criteria.reference = criteria.reference.map(|reference| with_params(&reference, &params));
        let expected = match &criteria.reference {
            Some(reference) => Some(Outcome::of_reference(reference, &graph, &options, criteria.machine).await?),
            None => stored.map(stored_outcome).transpose()?,
        };
        let factor = criteria.most_supersteps.map_or(0, |factor| factor.ceil() as u32).max(SUPERSTEP_FACTOR);
        let enough = expected.as_ref().map_or(0, |it| it.supersteps.saturating_mul(factor)).max(LEAST_SUPERSTEPS);
        options.max_supersteps = options.max_supersteps.min(enough);
        options.words = criteria.most_cost.is_some();
        criteria.expected = expected.map(Arc::new);
        Ok(Self { name: name.to_owned(), graph, options, params, criteria })
    }
}
