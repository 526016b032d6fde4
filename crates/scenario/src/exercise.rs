//! An exercise: what to do, and the rules that mark it.

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result, abridged, choices};

use crate::{GraphSpec, PartitionSpec, ProgramSpec, ScenarioFile};

pub const MOST_MARKED_GRAPHS: usize = 100;
pub const COMPARISONS: [&str; 2] = ["values", "groups"];
/// The keys that an entry of `graphs` can set. Any other is a parameter.
const CASE_KEYS: [&str; 2] = ["workers", "seed"];

macro_rules! exercises {
    ($($name:literal: $title:literal,)*) => { [$(($name, $title, include_str!(concat!("../exercises/", $name, ".json")))),*] };
}

/// The ready ones, easiest first, each with its name, its title and its scenario file.
pub const EXERCISES: [(&str, &str, &str); 8] = exercises![
    "in-degree": "Count your in-edges",
    "hops": "Hops from a source",
    "late-shortcut": "Find the bug in shortest paths",
    "components": "Connected components",
    "ranks": "Write PageRank",
    "colouring": "Colour the graph",
    "thrifty-maximum": "The maximum, on a budget",
    "two-phase-broadcast": "A broadcast, on a budget",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Exercise {
    pub prompt: String,
    /// The program that the student's must agree with.
    pub reference: Option<ProgramSpec>,
    /// Beside the scenario's own: built-in graphs, or changes such as `workers=8,n=64`.
    pub graphs: Vec<String>,
    /// One of [`COMPARISONS`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compare: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
    /// A text that defines `verify(graph, values)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verify: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<Budget>,
    /// In place of the reference: what it gave, on the scenario's graph and then on each of `graphs`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub results: Vec<ReferenceResult>,
    /// The scenario as the teacher set it, in a file that a student has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting: Option<Box<ScenarioFile>>,
}

/// In multiples of the reference's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supersteps: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReferenceResult {
    /// A JSON object from name to result. It is text, so that long integers keep their digits.
    pub values: String,
    pub supersteps: u32,
    pub cost: f64,
}

impl Exercise {
    /// Otherwise the task is to predict the next superstep.
    pub fn is_marked(&self) -> bool {
        self.has_reference() || self.verify.is_some()
    }

    fn has_reference(&self) -> bool {
        self.reference.is_some() || !self.results.is_empty()
    }

    pub(crate) fn check(&self) -> Result<()> {
        let refuse = |cause: &str| Err(Error::input(format!("in the exercise, {cause}")));
        let factors = || self.budget.iter().flat_map(|budget| [budget.supersteps, budget.cost]).flatten();
        self.reference.iter().try_for_each(|reference| reference.resolve().map(drop))?;
        if let Some(name) = self.compare.as_deref().filter(|name| !COMPARISONS.contains(name)) {
            let message = format!("in the exercise, `compare` cannot be `{}`", abridged(name, 40));
            return Err(Error::input(message).hint(choices(name, &COMPARISONS)));
        }
        match &self.setting {
            _ if self.tolerance.is_some_and(|it| !(0.0..1.0).contains(&it)) => {
                refuse("the tolerance must be from 0 to under 1")
            }
            _ if factors().any(|factor| !(factor > 0.0 && factor.is_finite())) => refuse("a budget must be above 0"),
            _ if factors().next().is_some() && !self.has_reference() => refuse("a budget needs a reference"),
            _ if ![0, self.graphs.len() + 1].contains(&self.results.len()) => {
                refuse("`results` must have one entry for the scenario's graph, and one for each of `graphs`")
            }
            Some(setting) if setting.exercise.is_some() => refuse("the `setting` cannot have an exercise"),
            setting => setting.iter().try_for_each(|setting| setting.check()),
        }
    }
}

impl ScenarioFile {
    /// The exercise, with the scenario that it was set in, which then outlasts any change that a student makes.
    pub fn pinned_exercise(&self) -> Option<Exercise> {
        let mut exercise = self.exercise.clone()?;
        if exercise.is_marked() && exercise.setting.is_none() {
            exercise.setting = Some(Box::new(self.clone().without_exercise()));
        }
        Some(exercise)
    }

    fn without_exercise(mut self) -> Self {
        (self.graph, self.exercise, self.lesson) = (Some(self.graph()), None, None);
        self
    }

    /// The scenario as the teacher set it, with its exercise.
    pub fn as_set(&self) -> Self {
        let mut exercise = self.exercise.clone();
        let setting = exercise.as_mut().and_then(|exercise| exercise.setting.take());
        let mut scenario = setting.map_or_else(|| self.clone(), |setting| *setting);
        scenario.exercise = exercise;
        scenario
    }

    /// This scenario, as an entry of an exercise's `graphs` changes it.
    pub fn case(&self, entry: &str) -> Result<Self> {
        let mut case = self.clone().without_exercise();
        if matches!(case.partition, PartitionSpec::Listed(_)) {
            case.partition = Self::default().partition;
        }
        if entry.split([',', ':']).next().is_some_and(|first| first.contains('=')) {
            for change in entry.split(',') {
                match change.split_once('=').filter(|(key, _)| CASE_KEYS.contains(key)) {
                    Some((key, value)) => case.set(key, value)?,
                    None => case.set("param", change)?,
                }
            }
        } else {
            // The source is a vertex of the scenario's own graph.
            case.params.remove("source");
            case.graph = Some(GraphSpec::Named(entry.to_owned()));
        }
        case.check().map(|()| case)
    }
}
