//! The numbers that a lesson asks for, as in `{{cost 2}}`.

use std::collections::HashSet;

use superstep_base::{Error, Result, Value, abridged, grouped};
use superstep_cluster::FailureRun;
use superstep_debug::History;
use superstep_engine::Simulation;
use superstep_partition::Quality;
use superstep_scenario::ScenarioFile;
use superstep_wire::ProgramText;

use crate::jobs::load;
use crate::load_graph;

const HISTORY_BYTES: usize = 32 << 20;

/// Of the question's scenario, and of the answer's. Each is run when it is first asked about.
pub struct LessonFacts([(ScenarioFile, Option<History>); 2]);

fn run(scenario: &ScenarioFile) -> Result<History> {
    let (file, text) = scenario.program.resolve()?;
    let source = load(&ProgramText { file, text }, &scenario.params())?;
    let mut history = History::new(source.start(&load_graph(scenario)?, &scenario.options()?)?, HISTORY_BYTES);
    while history.extend() {}
    Ok(history)
}

impl LessonFacts {
    pub fn new(before: ScenarioFile, after: ScenarioFile) -> Self {
        Self([(before, None), (after, None)])
    }

    pub fn fill(&mut self, text: &str, is_answer: bool) -> Result<String> {
        let mut pieces = text.split("{{");
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (fact, rest) = piece.split_once("}}").ok_or_else(|| Error::input("a `{{` is never closed"))?;
            filled += &match self.get(fact, is_answer)? {
                Value::Int(count) if count >= 0 => grouped(count),
                value => value.brief(24),
            };
            filled += rest;
        }
        Ok(filled)
    }

    pub fn get(&mut self, fact: &str, is_answer: bool) -> Result<Value> {
        let words: Vec<&str> = fact.split_whitespace().collect();
        let (words, is_answer) = words.strip_prefix(&["before"]).map_or((&words[..], is_answer), |rest| (rest, false));
        let (scenario, history) = &mut self.0[usize::from(is_answer)];
        let history = match history {
            Some(history) => history,
            None => history.insert(run(scenario)?),
        };
        let unknown = || Error::input(format!("the run has no `{}`", abridged(fact.trim(), 60)));
        look_up(words, scenario, history).ok_or_else(unknown)
    }
}

fn look_up(words: &[&str], scenario: &ScenarioFile, history: &mut History) -> Option<Value> {
    let count = |count: u64| Value::Int(count as i64);
    let amount = |amount: f64| if amount.fract() == 0.0 { count(amount as u64) } else { Value::Float(amount) };
    let (steps, updates, last) = (history.step_log().steps.clone(), history.step_log().updated.len(), history.last());
    let step = |number: &str| steps.get(number.parse::<usize>().ok()?);
    let mut after = |number: &[&str]| match number {
        [] => Some(last.fork()),
        [number] => Some(history.state(step(number)?.superstep + 1)),
        _ => None,
    };
    let values = || last.vertices().into_iter().map(|slot| last.value(slot));
    Some(match *words {
        ["supersteps"] => count(steps.len() as u64),
        ["updates"] => count(steps.iter().map(|step| step.ran).sum::<u64>() + updates as u64),
        ["total"] => amount(scenario.machine().total(&steps)),
        ["vertices"] => count(last.vertices().len() as u64),
        ["edges"] => count(last.setup().input().summary().edges as u64),
        ["workers"] => count(scenario.workers as u64),
        ["param", name] => scenario.params.get(name)?.as_f64().map(amount)?,
        ["g"] => amount(scenario.g),
        ["L"] => amount(scenario.l),
        ["sum"] => Value::Float(values().filter_map(|value| value.as_f64()).sum()),
        ["distinct"] => count(values().collect::<HashSet<_>>().len() as u64),
        ["cut"] => count(cut(&*last)?),
        ["recomputed"] => count(recomputed(history.start(), scenario)?),
        ["cost", number] => amount(scenario.machine().cost(step(number)?)),
        ["w", number] => count(step(number)?.w()),
        ["h", number] => count(step(number)?.h()),
        ["ran", number] => count(step(number)?.ran),
        ["sent", number] => count(step(number)?.sent),
        ["crossing", number] => count(step(number)?.remote()),
        ["work", number, worker] => count(step(number)?.workers.get(worker.parse::<usize>().ok()?)?.w),
        ["value", vertex, ref number @ ..] => after(number)?.value(last.setup().find(vertex)?),
        ["aggregate", name, ref number @ ..] => after(number)?
            .aggregates()
            .get(last.setup().aggregators.clone().iter().position(|other| other == name)?)?
            .clone(),
        _ => return None,
    })
}

fn cut(run: &dyn Simulation) -> Option<u64> {
    let worker_of = run.setup().options.assign(run.setup().input()).ok()?;
    Some(Quality::of(run.setup().input(), run.setup().options.workers, &worker_of).ok()?.cut)
}

fn recomputed(start: &dyn Simulation, scenario: &ScenarioFile) -> Option<u64> {
    let mut failing = FailureRun::new(start, &scenario.plan().ok()?).ok()?;
    while !failing.is_done() {
        failing.advance().ok()?;
    }
    Some(failing.failure_log().recoveries.iter().map(|recovery| recovery.recomputed()).sum())
}
