//! `superstep check`.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde::Serialize;
use superstep_answers::{Diagnosis, Finding, NamedVertex, Smallest};
use superstep_base::{Error, File, Result};
use superstep_debug::{Criteria, Debugger, History, Job};
use superstep_programs::{Source, Verifier};
use superstep_scenario::Exercise;

use super::findings::{json, write_findings, write_smallest};
use super::{CheckArgs, HISTORY_BYTES, finish};
use crate::input;
use crate::listener::{Listener, check_cancelled};
use crate::terminal::{ExitStatus, Spinner};

/// Where standard error is no terminal, progress is a line this often.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);

/// What has been found so far.
#[derive(Default)]
pub struct CheckOutput {
    program: String,
    is_json: bool,
    diagnosis: Diagnosis,
    smallest: Option<Smallest>,
}

impl CheckOutput {
    /// Prints the findings at once, unless they must wait for the rest of the JSON.
    fn set_diagnosis(&mut self, diagnosis: Diagnosis) -> Result<()> {
        self.diagnosis = diagnosis;
        let diagnosis = &self.diagnosis;
        if self.is_json { Ok(()) } else { crate::print(|out| write_findings(&self.program, diagnosis, out)).map(drop) }
    }

    pub fn json(&self) -> impl Serialize {
        json(&self.diagnosis, self.smallest.as_ref())
    }

    /// Prints the rest.
    pub fn finish(&self) -> Result<ExitStatus> {
        match self.is_json {
            true => crate::print_json(&self.json()),
            false => crate::print(|out| self.smallest.iter().try_for_each(|smallest| write_smallest(smallest, out))),
        }?;
        Ok(u8::from(!self.diagnosis.findings.is_empty()))
    }

    /// For a failure that leaves no run to look into.
    fn fail(mut self, error: &Error) -> Result<Self> {
        let (name, label) = (error.fault().vertex.clone(), error.fault().label.clone());
        let vertex = name.map(|name| NamedVertex { slot: u32::MAX, label: label.unwrap_or(name.clone()), name });
        let finding = Finding { vertices: vertex.iter().cloned().collect(), vertex, ..Finding::of_error(error) };
        self.set_diagnosis(Diagnosis { findings: vec![finding], notes: Vec::new() })?;
        Ok(self)
    }
}

pub fn diagnose(args: &CheckArgs) -> Result<CheckOutput> {
    let scenario = &args.scenario;
    let exercise = exercise(args)?;
    let (source, mut criteria) = programs(args, &exercise)?;
    let graph = input::graph_for(&source, &scenario.graph)?.graph;
    let mut output =
        CheckOutput { program: scenario.program.clone(), is_json: scenario.json, ..CheckOutput::default() };
    let mut options = scenario.options(&source, &graph)?;
    options.words |= criteria.most_cost.is_some();
    criteria.machine = scenario.machine();
    if let Some(other) = &criteria.reference {
        // Bad input should not wait for a long diagnosis.
        other.start(&graph, &options)?;
    }
    let mut history = match source.start(&graph, &options) {
        Ok(start) => History::new(start, HISTORY_BYTES),
        Err(error) if error.fault().while_running => return output.fail(&error),
        Err(error) => return Err(error),
    };
    let debugger = Debugger::new(&source, &history)?;
    let mut diagnosis = finish(debugger.check(criteria.clone()), &mut history)?;
    if !exercise.graphs.is_empty() || !exercise.results.is_empty() {
        diagnosis.notes.push("This is not the exercise's whole mark: for that, use `superstep mark`.".into());
    }
    let findings = diagnosis.findings.clone();
    output.set_diagnosis(diagnosis)?;

    if args.shrink && !findings.is_empty() {
        let progress = Spinner::new();
        if scenario.json && Listener::current().is_none() {
            findings.iter().for_each(|finding| progress.note(&format!("{}: {}", finding.kind.name(), finding.text)));
        }
        let (found, so_far) = mpsc::channel();
        let job = debugger.shrink(findings, criteria, move |smallest| drop(found.send(smallest)));
        match shrink(job, &mut history, Duration::from_secs(args.shrink_seconds), &progress) {
            Some(Ok(smallest)) => output.smallest = Some(smallest),
            Some(Err(error)) => progress.note(&format!("warning: cannot shrink: {error}")),
            None => {
                output.smallest = so_far.try_iter().last();
                progress.note("warning: shrinking ran out of time (--shrink-seconds)");
            }
        }
    }
    Ok(output)
}

/// `None` if the time runs out.
fn shrink(
    mut job: Job<Smallest>,
    history: &mut History,
    budget: Duration,
    progress: &Spinner,
) -> Option<Result<Smallest>> {
    let started = Instant::now();
    loop {
        let (answer, elapsed) = (job.work(history), started.elapsed());
        if answer.is_some() || elapsed >= budget || check_cancelled().is_err() {
            return answer;
        }
        progress.show(|| job.progress().text.clone());
        progress.note_every(PROGRESS_INTERVAL, &job.progress().text);
    }
}

/// That of the scenario which gives the graph, or else the program. Empty if there is none, or `--against` is given.
fn exercise(CheckArgs { against, scenario, .. }: &CheckArgs) -> Result<Exercise> {
    let mut found = None;
    for path in
        scenario.graph.graph.as_deref().into_iter().chain([scenario.program.as_ref()]).filter(|_| against.is_none())
    {
        found = found.or(crate::scenario::at(path)?.and_then(|scenario| scenario.exercise));
    }
    Ok(found.unwrap_or_default())
}

/// The program, and what it is held to. It and the reference each get the parameters that they declare.
fn programs(args: &CheckArgs, exercise: &Exercise) -> Result<(Source, Criteria)> {
    let (CheckArgs { against, scenario, .. }, mut criteria) = (args, superstep_marking::criteria(exercise)?);
    criteria.tolerance = args.tolerance.or(criteria.tolerance);
    criteria.groups = args.compare.as_ref().map_or(criteria.groups, |what| what == "groups");
    if let Some(path) = &args.verify {
        let name = &*path.to_string_lossy();
        criteria.verifier = Some(match scenario.given_file(name) {
            Some(text) => Verifier::new(name, text)?,
            None => Verifier::new(name, &File { name, bytes: &input::bytes(path)? }.text()?)?,
        });
    }
    let mut theirs = match (against, criteria.reference.take()) {
        (Some(against), _) => input::program(against, scenario)?,
        (None, Some(reference)) => reference,
        (None, None) if args.tolerance.is_some() || args.compare.is_some() => {
            return Err(Error::input("--tolerance and --compare need a program to compare with: add --against"));
        }
        (None, None) => {
            return Ok((input::source(scenario)?, Criteria { verifier: criteria.verifier, ..Criteria::default() }));
        }
    };
    let mut ours = input::program(&scenario.program, scenario)?;
    for (name, value) in &scenario.param {
        let declares = |source: &Source| source.outline().params.iter().any(|(known, _)| known == name);
        if declares(&ours) || !declares(&theirs) {
            ours = ours.param(name, value);
        }
        if declares(&theirs) {
            theirs = theirs.param(name, value);
        }
    }
    Ok((ours, Criteria { reference: Some(theirs), ..criteria }))
}
