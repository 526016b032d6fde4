//! Finds the graph and the program that the arguments name.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use superstep_base::{Error, File, Result, counted};
use superstep_catalogue::entry;
use superstep_formats::{Loaded, ReadOptions, is_part, read, read_parts};
use superstep_graph::{Graph, GraphBuilder, GraphSummary, Limit};
use superstep_model::Model;
use superstep_programs::Source;

use crate::args::{GraphArgs, ScenarioArgs};
use crate::terminal::Spinner;

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error: &dyn std::fmt::Display| Error::input(format!("cannot read {}: {error}", path.display()));
    let size = path.metadata().map_or(0, |metadata| metadata.len());
    Limit::BYTES.check(size).map_err(|error| unreadable(&error))?;
    // A pipe has no size, so the read is bounded too.
    let (most, mut bytes) = (Limit::BYTES.most + 1, Vec::with_capacity(size as usize));
    let done = match path == "-" {
        true => io::stdin().take(most).read_to_end(&mut bytes),
        false => std::fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
    };
    done.map(|_| bytes).map_err(|error| unreadable(&error))
}

/// The graph to run `source` on. Where a processor program is given none, that has no vertices.
pub fn graph_for(source: &Source, args: &GraphArgs) -> Result<Loaded> {
    let needs_none = args.graph.is_none() && args.given.is_none() && source.outline().model == Model::Processors;
    if needs_none { Ok(GraphBuilder::new().directed().into()) } else { graph(args) }
}

/// Whether `path` is taken for the name of an example or a generator.
pub fn is_built_in(path: &Path) -> bool {
    let name = path.to_string_lossy();
    // A generator's settings, after the colon, may hold a point.
    let stem = name.split(':').next().unwrap_or_default();
    !path.exists() && !stem.contains('.') && !name.contains(['/', '\\']) && name != "-"
}

pub fn graph(args: &GraphArgs) -> Result<Loaded> {
    if let Some(graph) = &args.given {
        return Ok(graph.clone().into());
    }
    let hint = "Name a file, an example such as karate, or a generator such as grid:100.";
    let path =
        args.graph.as_ref().ok_or_else(|| Error::input("the argument <GRAPH> is missing").hint(hint.to_owned()))?;
    let name = path.to_string_lossy();
    if is_built_in(path) {
        return built_in(&name, args);
    }
    if let Some(mut scenario) = crate::scenario::at(path)? {
        scenario.undirected |= args.options().directed == Some(false);
        return scenario.load_graph(superstep_formats::load);
    }
    let vertices =
        args.vertices.as_deref().map(|path| Result::<_>::Ok((path.to_string_lossy(), bytes(path)?))).transpose()?;
    let vertices = vertices.as_ref().map(|(name, bytes)| File { name, bytes });
    let progress = Spinner::new();
    let mut on_progress = |share: f64| progress.show(|| format!("reading {name}: {:.0}%", share * 100.0));
    let loaded = if path.is_dir() {
        let parts = parts(path)?;
        let parts: Vec<_> = parts.iter().map(|(name, bytes)| File { name, bytes }).collect();
        read_parts(&parts, vertices, &args.options(), &mut on_progress)?
    } else {
        let file = File { name: if name == "-" { "" } else { &name }, bytes: &bytes(path)? };
        read(file, vertices, &args.options(), &mut on_progress)?
    };
    for doubt in loaded.reading.iter().flat_map(|reading| &reading.doubts) {
        progress.note(&format!("warning: {doubt}"));
    }
    Ok(loaded)
}

/// The name and the bytes of each `part-*` file in a folder, in order.
fn parts(folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let unreadable = |error: io::Error| Error::input(format!("cannot read {}: {error}", folder.display()));
    let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(unreadable)?;
    paths.retain(|path| is_part(&path.to_string_lossy()));
    paths.sort();
    if paths.is_empty() {
        let message = format!("{} is a folder with no `part-*` files", folder.display());
        return Err(
            Error::input(message).hint("Name the file of edges, and give one of vertices with --vertices.".to_owned())
        );
    }
    Limit::BYTES.check(paths.iter().map(|path| path.metadata().map_or(0, |metadata| metadata.len())).sum())?;
    paths.iter().map(|path| Ok((path.to_string_lossy().into_owned(), bytes(path)?))).collect()
}

fn built_in(name: &str, args: &GraphArgs) -> Result<Loaded> {
    let mut options = args.options();
    let directed = options.directed.take();
    if args.vertices.is_some() || options != ReadOptions::default() {
        return Err(Error::input(format!("there is no file called `{name}` for the flags on reading one to go with")));
    }
    let graph = Graph::built_in(name)
        .map_err(|error| error.with(|fault| fault.message = fault.message.replace("built-in", "file or built-in")))?;
    Ok(directed.map(|directed| graph.with_direction(directed)).unwrap_or(graph).into())
}

/// `None` for a program of the catalogue.
pub fn program_file(name: &str) -> Option<&Path> {
    let path = Path::new(name);
    (entry(name).is_none() && (name.contains(['.', '/', '\\']) || path.is_file())).then_some(path)
}

/// A program of the catalogue, a `.py` file, or that of a scenario file.
pub fn find_program(name: &str) -> Result<Source> {
    match program_file(name).is_some() {
        true if let Some(scenario) = crate::scenario::at(name.as_ref())? => {
            scenario.program.resolve().and_then(|(file, text)| Source::new(&file, &text))
        }
        true => Source::new(name, &File { name, bytes: &bytes(name.as_ref())? }.text()?),
        false => Source::catalogue(name),
    }
}

/// The program called `name`, with none of its parameters set.
pub fn program(name: &str, args: &ScenarioArgs) -> Result<Source> {
    let source = args.given_file(name).map_or_else(|| find_program(name), |text| Source::new(name, text))?;
    Ok(if args.interpret { source.interpreted() } else { source })
}

/// The scenario's program, with its parameters.
pub fn source(args: &ScenarioArgs) -> Result<Source> {
    Ok(args.param.iter().fold(program(&args.program, args)?, |source, (name, value)| source.param(name, value)))
}

/// `6 vertices, 9 edges, directed, no weights`.
pub fn describe(Loaded { graph, notes, .. }: &Loaded) -> String {
    let GraphSummary { vertices, edges, directed, .. } = graph.summary();
    let kind = if directed { "directed" } else { "undirected" }.to_owned();
    [&[counted(vertices, "vertex"), counted(edges, "edge"), kind], &notes[..]].concat().join(", ")
}
