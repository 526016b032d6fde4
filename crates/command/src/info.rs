//! `superstep info`.

use std::io::{self, Write};

use serde_json::json;
use superstep_base::{Result, abridged, counted, listed};
use superstep_formats::{Columns, LoadSummary, Snapshot};

use crate::args::InfoArgs;
use crate::terminal::{ExitStatus, one_line};
use crate::{input, output_file};

pub fn info(args: &InfoArgs) -> Result<ExitStatus> {
    output_file::check(args.save.iter().map(|(_, path)| &**path), &args.graph.files())?;
    let loaded = input::graph(&args.graph)?;
    for (format, path) in &args.save {
        output_file::write(path, |out| Snapshot::of_graph(&loaded.graph).write(*format, out))?;
    }
    let (summary, components) = (loaded.summary(), loaded.graph.components());
    if args.json {
        return crate::print_json(&json(&summary, components));
    }
    crate::print(|out| {
        writeln!(out, "{}\n{}", input::describe(&loaded), counted(components, "weak component"))?;
        details(&summary, out)
    })
}

fn json(summary: &LoadSummary, components: usize) -> serde_json::Value {
    let LoadSummary { graph, loops, repeated, labels, first_values, positions, notes, reading, .. } = summary;
    let mut graph = json!(graph);
    graph["components"] = components.into();
    let file = reading.as_ref().map(|reading| {
        let Columns { found, header, source, target, weight } = &reading.columns;
        let title = |taken: &Option<usize>| taken.map(|i| &found[i].title);
        json!({
            "format": reading.format, "gzipped": reading.gzipped, "direction": reading.direction.phrase(),
            "columns": found.iter().map(|column| &column.title).collect::<Vec<_>>(), "header": header,
            "source": title(source), "target": title(target), "weight": title(weight),
            "notes": notes, "doubts": reading.doubts.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "sheets": reading.sheets, "sheet": reading.sheet,
        })
    });
    json!({
        "graph": graph, "loops": loops, "repeated": repeated,
        "labels": labels, "first_values": first_values, "positions": positions, "file": file,
        "vertex_attributes": summary.vertex_attributes, "edge_attributes": summary.edge_attributes,
    })
}

fn details(summary: &LoadSummary, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}, {}", counted(summary.loops, "self-loop"), counted(summary.repeated, "repeated edge"))?;
    let some = |count: usize, noun| (count > 0).then(|| counted(count, noun));
    let positions = summary.positions.then(|| "positions".to_owned());
    let extras = [some(summary.labels, "label"), some(summary.first_values, "first value"), positions];
    if extras.iter().any(Option::is_some) {
        writeln!(out, "The vertices have {}", listed(extras.into_iter().flatten()))?;
    }
    attributes("vertices", &summary.vertex_attributes, out)?;
    let Some(reading) = &summary.reading else { return Ok(()) };
    let kind = if summary.graph.directed { "directed" } else { "undirected" };
    let packed = if reading.gzipped { ", gzipped" } else { "" };
    writeln!(out, "Read as {}{packed}; {kind} {}", reading.format.title(), reading.direction.phrase())?;
    attributes("edges", &summary.edge_attributes, out)
}

fn attributes(owners: &str, names: &[String], out: &mut dyn Write) -> io::Result<()> {
    match names {
        [] => Ok(()),
        names => writeln!(out, "The {owners} also have: {}", one_line(&abridged(&names.join(", "), 1000))),
    }
}
