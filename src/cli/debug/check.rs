//! `superstep check`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;
use superstep_answers::{Diagnosis, Finding, FindingKind, NamedVertex, Smallest};
use superstep_base::{Error, Result, Value, counted};
use superstep_debug::{Debugger, History};
use superstep_programs::Source;

use super::{CheckArgs, HISTORY_BYTES, finish};
use crate::{input, terminal};

pub fn check(args: &CheckArgs) -> Result<ExitCode> {
    let scenario = &args.scenario;
    let (source, against) = programs(args)?;
    let graph = input::graph(&scenario.graph)?.graph;
    if let Some(other) = &against {
        // Bad input should not wait for a long diagnosis.
        other.start(&graph, &scenario.options(&source, &graph)?)?;
    }
    let mut history = match source.start(&graph, &scenario.options(&source, &graph)?) {
        Ok(start) => History::new(start, HISTORY_BYTES),
        Err(error) if error.fault().while_running => {
            return report(&scenario.program, scenario.json, &failed(&error), None);
        }
        Err(error) => return Err(error),
    };
    let debugger = Debugger::new(&source, &history)?;
    let diagnosis = finish(debugger.check(against.clone()), &mut history)?;
    let shrinking = (args.shrink && !diagnosis.findings.is_empty())
        .then(|| finish(debugger.shrink(diagnosis.findings.clone(), against), &mut history));
    let smallest =
        shrinking.and_then(|done| done.map_err(|error| terminal::warn(format!("cannot shrink: {error}"))).ok());
    report(&scenario.program, scenario.json, &diagnosis, smallest.as_ref())
}

/// The program and the one to go against. Each gets the parameters that it declares.
fn programs(CheckArgs { against, scenario, .. }: &CheckArgs) -> Result<(Source, Option<Source>)> {
    let Some(against) = against else { return Ok((input::source(scenario)?, None)) };
    let (mut ours, mut theirs) = (input::program(&scenario.program, scenario)?, input::program(against, scenario)?);
    for (name, value) in &scenario.param {
        let declares = |source: &Source| source.outline().params.iter().any(|(known, _)| known == name);
        if declares(&ours) || !declares(&theirs) {
            ours = ours.param(name, value);
        }
        if declares(&theirs) {
            theirs = theirs.param(name, value);
        }
    }
    Ok((ours, Some(theirs)))
}

/// For a failure that leaves no run to look into.
fn failed(error: &Error) -> Diagnosis {
    let vertex = error.fault().vertex.clone().map(|name| NamedVertex { slot: u32::MAX, name });
    let finding = Finding { vertices: vertex.iter().cloned().collect(), vertex, ..Finding::of_error(error) };
    Diagnosis { findings: vec![finding], notes: Vec::new() }
}

fn report(program: &str, as_json: bool, diagnosis: &Diagnosis, smallest: Option<&Smallest>) -> Result<ExitCode> {
    match as_json {
        true => crate::print_json(&json(diagnosis, smallest)),
        false => crate::print(|out| summarise(program, diagnosis, smallest, out)),
    }?;
    Ok(if diagnosis.findings.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn summarise(program: &str, diagnosis: &Diagnosis, smallest: Option<&Smallest>, out: &mut dyn Write) -> io::Result<()> {
    for Finding { kind, line, text, .. } in &diagnosis.findings {
        let line = line.map_or(String::new(), |line| format!(":{line}"));
        writeln!(out, "{program}{line}: {}\n  {}\n", kind.name(), text.replace(". ", ".\n  "))?;
    }
    diagnosis.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
    match diagnosis.findings.len() {
        0 => writeln!(out, "No findings.")?,
        all => writeln!(out, "{}.", counted(all, "finding"))?,
    }
    let Some(Smallest { vertices, edges, directed, weighted, text, .. }) = smallest else { return Ok(()) };
    writeln!(out, "\n{text}")?;
    if !edges.is_empty() {
        writeln!(out, "Edges, {}:", if *directed { "directed" } else { "undirected" })?;
    }
    for &(source, target, weight) in edges {
        let weight = if *weighted { format!(" {weight}") } else { String::new() };
        writeln!(out, "  {} {}{weight}", vertices[source].0, vertices[target].0)?;
    }
    let alone = |place: usize| edges.iter().all(|&(source, target, _)| source != place && target != place);
    if vertices.iter().enumerate().any(|(place, (_, value))| alone(place) || *value != Value::None) {
        writeln!(out, "Vertices:")?;
        for (name, value) in vertices {
            if *value == Value::None { writeln!(out, "  {name}") } else { writeln!(out, "  {name} {value}") }?;
        }
    }
    Ok(())
}

fn json<'a>(diagnosis: &'a Diagnosis, smallest: Option<&'a Smallest>) -> impl Serialize {
    #[derive(Serialize)]
    struct CheckJson<'a, F, S> {
        findings: Vec<F>,
        notes: &'a [String],
        #[serde(skip_serializing_if = "Option::is_none")]
        smallest: Option<S>,
    }
    let findings = diagnosis.findings.iter().map(finding_json).collect();
    CheckJson { findings, notes: &diagnosis.notes, smallest: smallest.map(smallest_json) }
}

fn finding_json(finding: &Finding) -> impl Serialize {
    #[derive(Serialize)]
    struct FindingJson<'a> {
        kind: FindingKind,
        vertex: Option<&'a str>,
        superstep: Option<u32>,
        line: Option<usize>,
        text: &'a str,
        vertices: Vec<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        period: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        proved: Option<bool>,
    }
    FindingJson {
        kind: finding.kind,
        vertex: finding.vertex.as_ref().map(|vertex| &*vertex.name),
        superstep: finding.superstep,
        line: finding.line,
        text: &finding.text,
        vertices: finding.vertices.iter().map(|vertex| &*vertex.name).collect(),
        period: finding.cycle.map(|cycle| cycle.period),
        proved: finding.cycle.map(|cycle| cycle.proved),
    }
}

fn smallest_json(Smallest { vertices, edges, directed, merged, .. }: &Smallest) -> impl Serialize {
    #[derive(Serialize)]
    struct SmallestJson<'a, V> {
        vertices: Vec<&'a str>,
        edges: Vec<(&'a str, &'a str, f64)>,
        directed: bool,
        merged: bool,
        values: BTreeMap<&'a str, V>,
    }
    let given = vertices.iter().filter(|(_, value)| *value != Value::None);
    SmallestJson {
        vertices: vertices.iter().map(|(name, _)| &**name).collect(),
        edges: edges.iter().map(|&(from, to, weight)| (&*vertices[from].0, &*vertices[to].0, weight)).collect(),
        directed: *directed,
        merged: *merged,
        values: given.map(|(name, value)| (&**name, value.json())).collect(),
    }
}
