//! Times the loading of edge lists against igraph, and at ten times the size.
//!
//! Each load is a process of its own, so that it pays for fresh memory and has its own peak. `PYTHON` names an
//! interpreter that has igraph.

use std::error::Error;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use cpu_time::ProcessTime;
use superstep_base::{File, Random};
use superstep_formats::ReadOptions;
use superstep_graph::Graph;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const EDGES: usize = 4_000_000;
const ROUNDS: usize = 7;
const IGRAPH: &str = "import igraph, sys, time
started = time.process_time()
graph = getattr(igraph.Graph, sys.argv[2])(sys.argv[1], directed=True)
print(time.process_time() - started, graph.ecount(), 0)";

#[derive(Clone, Copy)]
struct Load {
    seconds: f64,
    megabytes: f64,
}

/// Edges between uniformly random vertices, ten for each vertex, in no order: the worst case for caches.
fn write_list(path: &Path, edges: usize, prefix: &str) -> Result<()> {
    let (mut out, mut random) = (BufWriter::new(fs::File::create(path)?), Random::new(1));
    for _ in 0..edges {
        writeln!(out, "{prefix}{} {prefix}{}", random.below(edges / 10), random.below(edges / 10))?;
    }
    Ok(out.flush()?)
}

/// From the file's name to both adjacency arrays. Prints what [`IGRAPH`] does, with the peak of memory in kB last.
fn load(name: &str) -> Result<()> {
    let started = ProcessTime::now();
    let graph = Graph::read(File { name, bytes: &fs::read(name)? }, &ReadOptions::default())?;
    graph.prepare();
    let seconds = started.elapsed().as_secs_f64();
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next());
    println!("{seconds} {} {}", graph.summary().edges, peak.unwrap_or("nan"));
    Ok(())
}

fn best(command: &mut Command, edges: usize, rounds: usize) -> Result<Load> {
    let mut best = Load { seconds: f64::INFINITY, megabytes: 0.0 };
    for _ in 0..rounds {
        let output = command.output()?;
        let numbers: Vec<f64> = String::from_utf8(output.stdout)?.split_whitespace().flat_map(str::parse).collect();
        let [seconds, found, kilobytes] = numbers[..] else { return Err(String::from_utf8(output.stderr)?.into()) };
        assert_eq!(found, edges as f64, "edges were lost");
        best = Load { seconds: best.seconds.min(seconds), megabytes: kilobytes / 1024.0 };
    }
    Ok(best)
}

/// Prints a row. With one of igraph's readers, it has that one's time too.
fn measure(edges: usize, prefix: &str, reader: Option<&str>) -> Result<Load> {
    let path = env::temp_dir().join(format!("superstep-load-{}.txt", std::process::id()));
    write_list(&path, edges, prefix)?;
    let own = best(Command::new(env::current_exe()?).arg(&path), edges, ROUNDS);
    let mut python = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()));
    let igraph = reader.map(|reader| best(python.args(["-c", IGRAPH]).arg(&path).arg(reader), edges, 3));
    fs::remove_file(&path)?;
    let (own, names) = (own?, if prefix.is_empty() { "integers" } else { "text" });
    let against = match igraph {
        Some(Ok(igraph)) => {
            format!("   igraph {:.3} s, {:.1} times as long", igraph.seconds, igraph.seconds / own.seconds)
        }
        Some(Err(_)) => "   igraph did not run: pip install igraph, and set PYTHON".into(),
        None => String::new(),
    };
    println!("{edges:>10} edges, {names:8} {:>7.3} s {:>6.0} MB{against}", own.seconds, own.megabytes);
    Ok(own)
}

fn main() -> Result<()> {
    if let Some(name) = env::args().nth(1) {
        return load(&name);
    }
    println!("Processor time and peak memory of one load");
    let small = measure(EDGES / 10, "", None)?;
    let usual = measure(EDGES, "", Some("Read_Edgelist"))?;
    let large = measure(EDGES * 10, "", None)?;
    measure(EDGES, "v", Some("Read_Ncol"))?;
    for (edges, less, more) in [(EDGES, small, usual), (EDGES * 10, usual, large)] {
        let (time, memory) = (more.seconds / less.seconds, more.megabytes / less.megabytes);
        println!("From a tenth to {edges} edges: {time:.1} times the time, {memory:.1} times the memory");
    }
    Ok(())
}
