//! What `superstep check` prints.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::Serialize;
use superstep_answers::{Diagnosis, Finding, FindingKind, Smallest};
use superstep_base::{Value, counted};
use superstep_graph::SketchVertex;

use super::own_label;

pub fn write_findings(program: &str, diagnosis: &Diagnosis, out: &mut dyn Write) -> io::Result<()> {
    for Finding { kind, line, text, .. } in &diagnosis.findings {
        let line = line.map_or(String::new(), |line| format!(":{line}"));
        writeln!(out, "{program}{line}: {}\n  {}\n", kind.name(), text.replace(". ", ".\n  "))?;
    }
    diagnosis.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
    match diagnosis.findings.len() {
        0 => writeln!(out, "No findings."),
        all => writeln!(out, "{}.", counted(all, "finding")),
    }
}

/// The edges can be saved as a graph file. They use labels, unless two vertices would then read the same.
pub fn write_smallest(smallest: &Smallest, out: &mut dyn Write) -> io::Result<()> {
    let Smallest { vertices, edges, directed, weighted, text, .. } = smallest;
    let labels: Vec<&str> = vertices.iter().map(|vertex| vertex.label.as_deref().unwrap_or(&vertex.name)).collect();
    let are_distinct = labels.iter().collect::<BTreeSet<_>>().len() == labels.len();
    let names: Vec<&str> = if are_distinct { labels } else { vertices.iter().map(|vertex| &*vertex.name).collect() };
    let gap = if names.iter().any(|name| name.contains(' ')) { '\t' } else { ' ' };
    writeln!(out, "\n{text}")?;
    if !edges.is_empty() {
        writeln!(out, "Edges, {}:", if *directed { "directed" } else { "undirected" })?;
    }
    let mut is_alone = vec![true; vertices.len()];
    for &(source, target, weight) in edges {
        let weight = if *weighted { format!("{gap}{weight}") } else { String::new() };
        writeln!(out, "  {}{gap}{}{weight}", names[source], names[target])?;
        (is_alone[source], is_alone[target]) = (false, false);
    }
    if !are_distinct || is_alone.contains(&true) || vertices.iter().any(|vertex| vertex.first_value != Value::None) {
        writeln!(out, "Vertices:")?;
        for (name, SketchVertex { label, first_value, .. }) in names.iter().zip(vertices) {
            let value = if *first_value == Value::None { String::new() } else { format!("{gap}{first_value}") };
            let label = label.as_ref().filter(|_| !are_distinct).map_or(String::new(), |label| format!(" ({label})"));
            writeln!(out, "  {name}{value}{label}")?;
        }
    }
    Ok(())
}

pub fn json<'a>(diagnosis: &'a Diagnosis, smallest: Option<&'a Smallest>) -> impl Serialize {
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
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<&'a str>,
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
        label: finding.vertex.as_ref().and_then(own_label),
        superstep: finding.superstep,
        line: finding.line,
        text: &finding.text,
        vertices: finding.vertices.iter().map(|vertex| &*vertex.name).collect(),
        period: finding.cycle.map(|cycle| cycle.period),
        proved: finding.cycle.map(|cycle| cycle.proved),
    }
}

fn smallest_json(Smallest { vertices, edges, directed, merged, minimal, .. }: &Smallest) -> impl Serialize {
    #[derive(Serialize)]
    struct SmallestJson<'a, V> {
        vertices: Vec<&'a str>,
        edges: Vec<(&'a str, &'a str, f64)>,
        directed: bool,
        merged: bool,
        minimal: bool,
        values: BTreeMap<&'a str, V>,
        labels: BTreeMap<&'a str, &'a str>,
    }
    let given = vertices.iter().filter(|vertex| vertex.first_value != Value::None);
    SmallestJson {
        vertices: vertices.iter().map(|vertex| &*vertex.name).collect(),
        edges: edges.iter().map(|&(from, to, weight)| (&*vertices[from].name, &*vertices[to].name, weight)).collect(),
        directed: *directed,
        merged: *merged,
        minimal: *minimal,
        values: given.map(|vertex| (&*vertex.name, vertex.first_value.json())).collect(),
        labels: vertices.iter().filter_map(|vertex| Some((&*vertex.name, vertex.label.as_deref()?))).collect(),
    }
}
