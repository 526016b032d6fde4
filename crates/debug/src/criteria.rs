//! What a result is held to: a reference, a verifier, and a budget.

use std::sync::Arc;

use foldhash::HashMap;
use superstep_answers::{Finding, FindingKind, NamedVertex};
use superstep_base::{Error, Result, Value, counted};
use superstep_engine::Simulation;
use superstep_graph::{Graph, json_value};
use superstep_model::{Machine, Options, RunState, Status, Step};
use superstep_programs::{Source, Verifier};

use crate::debuggee::Debuggee;
use crate::job::{history, pause};
use crate::tolerance::Tolerance;
use crate::wording::{contrasted, in_sentence};

#[derive(Clone, Default)]
pub struct Criteria {
    pub reference: Option<Source>,
    /// The reference's outcome on this graph, if that is known.
    pub expected: Option<Arc<Outcome>>,
    /// Relative. `None` allows only for rounding.
    pub tolerance: Option<f64>,
    /// Whether it only matters who shares a value with whom.
    pub groups: bool,
    /// What it accepts passes, even if the reference has something else.
    pub verifier: Option<Verifier>,
    /// In multiples of the reference's.
    pub most_supersteps: Option<f64>,
    pub most_cost: Option<f64>,
    pub machine: Machine,
}

/// What a run that has halted comes to.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// By name, as JSON has them, so a tuple equals a list.
    pub values: Vec<(String, Value)>,
    pub supersteps: u32,
    pub cost: f64,
}

impl Outcome {
    fn of(last: &dyn RunState, steps: &[Step], machine: Machine) -> Self {
        let as_json = |value: &Value| json_value(&serde_json::to_string(&value.json()).ok()?);
        let values = last.values().into_iter().map(|(id, value)| (id.to_string(), as_json(&value).unwrap_or(value)));
        Self { values: values.collect(), supersteps: last.supersteps(), cost: machine.total(steps) }
    }

    /// Runs a reference to its end, with its traffic counted in words.
    pub async fn of_reference(source: &Source, graph: &Graph, options: &Options, machine: Machine) -> Result<Self> {
        let (mut run, mut steps) = (source.start(graph, &options.with(|it| it.words = true))?, Vec::new());
        while let Some(step) = run.step()? {
            steps.extend((!run.setup().asynchronous).then_some(step));
            pause().await;
        }
        let took = counted(run.supersteps(), run.setup().unit());
        (run.status() == Some(Status::Halted))
            .then(|| Self::of(&*run, &steps, machine))
            .ok_or_else(|| Error::input(format!("the reference has not halted after {took}")))
    }
}

impl From<Option<Source>> for Criteria {
    fn from(reference: Option<Source>) -> Self {
        Self { reference, ..Self::default() }
    }
}

impl Criteria {
    /// Whether it only asks for the reference's values, so that the two runs are worth following side by side.
    pub(crate) fn is_plain(&self) -> bool {
        let has_budget = self.most_supersteps.is_some() || self.most_cost.is_some();
        self.expected.is_none() && self.tolerance.is_none() && !self.groups && self.verifier.is_none() && !has_budget
    }

    /// Whether a finding of this kind can be looked for on another graph.
    pub fn can_shrink(&self, kind: FindingKind) -> bool {
        self.reference.is_some() || !matches!(kind, FindingKind::Differs | FindingKind::OverBudget)
    }

    /// The first rule that the debugged run breaks. It has halted.
    pub(crate) async fn judge(&self, debuggee: &Debuggee) -> Result<Option<Finding>> {
        let setup = debuggee.start.setup();
        let expected = match (&self.expected, &self.reference) {
            (None, Some(reference)) => {
                Some(Arc::new(Outcome::of_reference(reference, setup.input(), &setup.options, self.machine).await?))
            }
            (known, _) => known.clone(),
        };
        while history(|history| history.extend()) {
            pause().await;
        }
        let (last, ours) = history(|history| {
            let last = history.last();
            let ours = Outcome::of(&*last, &history.step_log().steps, self.machine);
            (last, ours)
        });
        let difference = expected.as_ref().map(|expected| match self.groups {
            true => other_groups(debuggee, &ours, expected),
            false => self.other_values(debuggee, &*last, &ours, expected),
        });
        let wrong = match (difference, &self.verifier) {
            (Some(None), _) => None,
            (_, Some(verifier)) => verifier.refusal(setup.input(), &last.values()).map(|reason| {
                let text = format!("`verify` refuses the result: {}.", reason.trim_end_matches('.'));
                finding(FindingKind::FailsVerify, Vec::new(), text)
            }),
            (difference, None) => difference.flatten(),
        };
        Ok(wrong.or_else(|| self.over_budget(&ours, &*expected?, setup.unit())))
    }

    fn other_values(
        &self,
        debuggee: &Debuggee,
        last: &dyn Simulation,
        ours: &Outcome,
        expected: &Outcome,
    ) -> Option<Finding> {
        let alike = Tolerance::for_values(last);
        let alike = Tolerance { relative: self.tolerance.unwrap_or(alike.relative), ..alike };
        let pairs = paired(ours, expected);
        let is_same = |values: &[Option<&Value>; 2]| values[0].zip(values[1]).is_some_and(|(a, b)| alike.values(a, b));
        let differing: Vec<_> = pairs.iter().filter(|(_, values)| !is_same(values)).collect();
        let (name, values) = differing.first()?;
        let count = format!("{} of {}", differing.len(), counted(pairs.len(), "result"));
        let verb = if differing.len() == 1 { "differs" } else { "differ" };
        let text = format!("{count} {verb} from the reference's: {}.", both_values(&subject(debuggee, name), values));
        Some(finding(FindingKind::Differs, differing.iter().map(|(name, _)| named(debuggee, name)).collect(), text))
    }

    fn over_budget(&self, ours: &Outcome, expected: &Outcome, unit: &str) -> Option<Finding> {
        let number = |number: f64| Value::Float(number).brief(12);
        let over = |own: f64, theirs: f64, factor: Option<f64>| {
            let factor = factor.filter(|factor| own > factor * theirs * (1.0 + 1e-12))?;
            Some(format!(
                "{}, which is {} times the reference's {}",
                number(factor * theirs),
                number(factor),
                number(theirs)
            ))
        };
        let took = counted(ours.supersteps, unit);
        let text = match over(ours.supersteps.into(), expected.supersteps.into(), self.most_supersteps) {
            Some(budget) => format!("The result is right, but it takes {took}. The budget is {budget}."),
            None => {
                let budget = over(ours.cost, expected.cost, self.most_cost)?;
                format!("The result is right, but its cost in words is {}. The budget is {budget}.", number(ours.cost))
            }
        };
        Some(finding(FindingKind::OverBudget, Vec::new(), text))
    }
}

fn finding(kind: FindingKind, vertices: Vec<NamedVertex>, text: String) -> Finding {
    Finding { kind, vertex: vertices.first().cloned(), superstep: None, line: None, vertices, cycle: None, text }
}

fn named(debuggee: &Debuggee, name: &str) -> NamedVertex {
    let unknown = || NamedVertex { slot: u32::MAX, name: name.to_owned(), label: name.to_owned() };
    debuggee.start.setup().find(name).map_or_else(unknown, |slot| debuggee.named(slot))
}

fn subject(debuggee: &Debuggee, name: &str) -> String {
    format!("{} {}", if debuggee.has_processors() { "processor" } else { "vertex" }, named(debuggee, name).label)
}

/// Each name with our value and the reference's, either of which may be missing.
fn paired<'a>(ours: &'a Outcome, expected: &'a Outcome) -> Vec<(&'a str, [Option<&'a Value>; 2])> {
    let mut pairs = indexmap::IndexMap::<&str, [Option<&Value>; 2]>::new();
    for (side, outcome) in [ours, expected].into_iter().enumerate() {
        outcome.values.iter().for_each(|(name, value)| pairs.entry(name).or_default()[side] = Some(value));
    }
    pairs.into_iter().collect()
}

fn both_values(subject: &str, values: &[Option<&Value>; 2]) -> String {
    match values {
        [Some(ours), Some(theirs)] => format!("{subject} has {}", contrasted(ours, theirs).join(", and should have ")),
        [Some(ours), None] => format!("{subject} has {}, and should not exist", in_sentence(ours)),
        [None, _] => format!("{subject} is missing"),
    }
}

fn other_groups(debuggee: &Debuggee, ours: &Outcome, expected: &Outcome) -> Option<Finding> {
    // As in Python, 1.0 names the same group as 1.
    let key = |value: &Value| match value {
        Value::Float(x) if x.fract() == 0.0 && x.abs() < 1e15 => Value::Int(*x as i64),
        _ => value.clone(),
    };
    let mut firsts = [(); 2].map(|()| HashMap::<Value, usize>::default());
    let pairs = paired(ours, expected);
    for (nth, (name, values)) in pairs.iter().enumerate() {
        let [Some(own), Some(theirs)] = values else {
            let text = format!("The groups differ: {}.", both_values(&subject(debuggee, name), values));
            return Some(finding(FindingKind::Differs, vec![named(debuggee, name)], text));
        };
        let [here, there] = [(0, own), (1, theirs)].map(|(side, value)| *firsts[side].entry(key(value)).or_insert(nth));
        if here != there {
            let other = pairs[here.min(there)].0;
            let fault =
                if here < there { "have one value, but belong apart" } else { "belong together, but have two values" };
            let text =
                format!("The groups differ: {} and {} {fault}.", subject(debuggee, other), subject(debuggee, name));
            return Some(finding(FindingKind::Differs, [other, name].map(|it| named(debuggee, it)).into(), text));
        }
    }
    None
}
