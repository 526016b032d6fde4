//! `superstep partition`.

use std::time::Instant;

use serde::{Serialize, Serializer};
use superstep_base::{Result, counted, grouped};
use superstep_formats::Loaded;
use superstep_graph::{Graph, GraphSummary};
use superstep_partition::Quality;

use crate::args::PartitionArgs;
use crate::run::Seconds;
use crate::terminal::ExitStatus;
use crate::{input, output_file};

/// The readable summary shows this many workers.
const SHOWN: usize = 16;

#[derive(Serialize)]
struct PartitionJson<'a> {
    graph: GraphSummary,
    cut: u64,
    imbalance: f64,
    edge_imbalance: f64,
    assignment: Assignment<'a>,
    seconds: Seconds,
}

struct Assignment<'a>(&'a Graph, &'a [u16]);

impl Serialize for Assignment<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.1.iter().enumerate().map(|(position, worker)| (self.0.id(position).to_string(), worker)))
    }
}

pub struct Assigned {
    loaded: Loaded,
    worker_of: Vec<u16>,
    quality: Quality,
    seconds: Seconds,
}

impl Assigned {
    pub fn json(&self) -> impl Serialize {
        let (graph, Quality { cut, imbalance, edge_imbalance, .. }) = (&self.loaded.graph, &self.quality);
        PartitionJson {
            graph: graph.summary(),
            cut: *cut,
            imbalance: *imbalance,
            edge_imbalance: *edge_imbalance,
            assignment: Assignment(graph, &self.worker_of),
            seconds: self.seconds,
        }
    }
}

/// Assigns the vertices, and saves that if asked.
pub fn assign(args: &PartitionArgs) -> Result<Assigned> {
    let inputs: Vec<_> = args.graph.files().into_iter().chain(args.placement.file()).collect();
    output_file::check(args.save.as_deref(), &inputs)?;
    let started = Instant::now();
    let loaded = input::graph(&args.graph)?;
    let (graph, workers, load) = (&loaded.graph, args.placement.workers.into(), started.elapsed());
    let worker_of = args.placement.partition(graph)?.assign_balancing(graph, workers, args.placement.balance)?;
    let quality = Quality::of(graph, workers, &worker_of)?;
    let seconds = Seconds { load: load.as_secs_f64(), run: (started.elapsed() - load).as_secs_f64() };

    if let Some(path) = &args.save {
        output_file::write(path, |out| worker_of.iter().try_for_each(|worker| writeln!(out, "{worker}")))?;
    }
    Ok(Assigned { loaded, worker_of, quality, seconds })
}

pub fn partition(args: &PartitionArgs) -> Result<ExitStatus> {
    let assigned = assign(args)?;
    if args.json {
        return crate::print_json(&assigned.json());
    }
    let Assigned { loaded, quality: Quality { cut, imbalance, edge_imbalance, sizes }, seconds, .. } = &assigned;
    let (graph, workers, cut) = (&loaded.graph, usize::from(args.placement.workers), *cut);
    crate::print(|out| {
        let (edges, method) = (graph.summary().edges, &args.placement.partition);
        writeln!(out, "{}: {}", args.graph.name(), input::describe(loaded))?;
        writeln!(out, "Put on {} by {method}, in {:.3} s", counted(workers, "worker"), seconds.run)?;
        let share = 100.0 * cut as f64 / edges.max(1) as f64;
        writeln!(
            out,
            "Cut {} of {} ({share:.1}%), imbalance {imbalance:.3} in vertices and {edge_imbalance:.3} in edges",
            grouped(cut),
            counted(edges, "edge")
        )?;
        writeln!(out, "\n{:>11}{:>11}", "worker", "vertices")?;
        for (worker, &size) in sizes.iter().enumerate().take(SHOWN) {
            writeln!(out, "{worker:>11}{:>11}", grouped(size))?;
        }
        if workers > SHOWN {
            writeln!(out, "  … and {} more: use --json", grouped(workers - SHOWN))?;
        }
        Ok(())
    })
}
