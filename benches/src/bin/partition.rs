//! `multilevel` beside `gpmetis`, which must be on the `PATH`: cut, imbalance and processor time at 2 to 32 parts.
//!
//! Arguments are further graphs, as METIS files. Their weights are left out, for both programs.
//! The exit status is 1 if a target is missed.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use superstep_base::{File, Random, Value};
use superstep_graph::{Graph, GraphBuilder};
use superstep_partition::{Partition, Quality};

type Outcome<T> = Result<T, Box<dyn Error>>;

const PARTS: [usize; 5] = [2, 4, 8, 16, 32];
const CUT_TARGET: f64 = 1.1;
const IMBALANCE_TARGET: f64 = 1.03;
const TIME_TARGET: f64 = 3.0;
/// Each program is run again and again for this many seconds, and its mean time is taken.
const PATIENCE: f64 = 0.1;

/// The simple undirected graph on `0..n`, which is all that `gpmetis` takes.
fn simple(n: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Outcome<Graph> {
    let edges: BTreeSet<_> = edges.into_iter().filter(|(a, b)| a != b).map(|(a, b)| (a.min(b), a.max(b))).collect();
    let mut builder = GraphBuilder::new();
    (0..n).try_for_each(|v| builder.vertex(&v.to_string(), Value::None))?;
    edges.iter().try_for_each(|(a, b)| builder.edge(&a.to_string(), &b.to_string(), None))?;
    Ok(builder.undirected())
}

/// A square of triangles, each cell cut by a random diagonal.
fn triangles(side: usize, random: &mut Random) -> Outcome<Graph> {
    let mut edges: Vec<_> = lattice(&[side, side]).collect();
    for v in (0..side * (side - 1)).filter(|v| v % side < side - 1) {
        edges.push(if random.below(2) == 0 { (v, v + side + 1) } else { (v + 1, v + side) });
    }
    simple(side * side, edges)
}

fn lattice(sides: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    (0..sides.len()).flat_map(move |axis| {
        let (n, stride): (usize, usize) = (sides.iter().product(), sides[..axis].iter().product());
        (0..n).filter(move |v| v / stride % sides[axis] + 1 < sides[axis]).map(move |v| (v, v + stride))
    })
}

/// Junctions on a grid with a third of the streets missing, and up to two bends in each street.
fn roads(side: usize, random: &mut Random) -> Outcome<Graph> {
    let (mut n, mut edges) = (side * side, Vec::new());
    for (mut from, to) in lattice(&[side, side]) {
        if random.below(3) > 0 {
            for _ in 0..random.below(3) {
                edges.push((from, n));
                (from, n) = (n, n + 1);
            }
            edges.push((from, to));
        }
    }
    simple(n, edges)
}

/// R-MAT with Graph500's odds: hubs, leaves and isolated vertices.
fn rmat(scale: u32, degree: usize, random: &mut Random) -> Outcome<Graph> {
    let edge = |_| {
        (0..scale).fold((0, 0), |(a, b), _| match random.below(100) {
            0..57 => (2 * a, 2 * b),
            57..76 => (2 * a, 2 * b + 1),
            76..95 => (2 * a + 1, 2 * b),
            _ => (2 * a + 1, 2 * b + 1),
        })
    };
    simple(1 << scale, (0..(degree << scale) / 2).map(edge))
}

fn generated() -> Outcome<Vec<(String, Graph)>> {
    let random = &mut Random::new(1);
    let graphs = [
        ("mesh: squares", simple(300 * 300, lattice(&[300, 300]))?),
        ("mesh: triangles", triangles(250, random)?),
        ("mesh: cubes", simple(40 * 40 * 40, lattice(&[40, 40, 40]))?),
        ("roads: town", roads(100, random)?),
        ("roads: region", roads(300, random)?),
        ("power law: attachment", Graph::built_in("power-law:30000,degree=8")?),
        ("power law: R-MAT", rmat(15, 12, random)?),
    ];
    Ok(graphs.into_iter().map(|(name, graph)| (name.to_owned(), graph)).collect())
}

fn read_metis(path: &str) -> Outcome<Graph> {
    let text = std::fs::read_to_string(path)?;
    let numbers = |line: &str| line.split_whitespace().map(str::parse).collect::<Result<Vec<usize>, _>>();
    let mut lines = text.lines().filter(|line| !line.starts_with('%')).map(numbers);
    let header = lines.next().ok_or("the file is empty")??;
    let (n, format) = (*header.first().ok_or("the header is empty")?, header.get(2).copied().unwrap_or(0));
    let skipped = format / 100 + format / 10 % 10 * header.get(3).copied().unwrap_or(1);
    let mut edges = Vec::new();
    for (v, line) in lines.take(n).enumerate() {
        for other in line?.into_iter().skip(skipped).step_by(1 + format % 10) {
            edges.push((v, other.checked_sub(1).filter(|&other| other < n).ok_or("a neighbour is out of range")?));
        }
    }
    simple(n, edges)
}

fn write_metis(graph: &Graph, path: &Path) -> Outcome<()> {
    let mut lines = vec![String::new(); graph.num_vertices()];
    for (a, b, _) in graph.edges() {
        lines[a] += &format!(" {}", b + 1);
        lines[b] += &format!(" {}", a + 1);
    }
    Ok(std::fs::write(path, format!("{} {}\n{}\n", lines.len(), graph.edges().len(), lines.join("\n")))?)
}

/// This thread's processor time where Linux tells it, and otherwise the time on the wall.
fn clock(started: Instant) -> f64 {
    // The kernel brings the figure up to date when it schedules.
    std::thread::yield_now();
    let stats = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanoseconds = stats.split(' ').next().and_then(|field| field.parse::<f64>().ok());
    nanoseconds.map_or_else(|| started.elapsed().as_secs_f64(), |nanoseconds| nanoseconds / 1e9)
}

fn mean_time(mut once: impl FnMut() -> Outcome<f64>) -> Outcome<f64> {
    let (mut total, mut rounds) = (0.0, 0.0);
    while total < PATIENCE && rounds < 20.0 {
        (total, rounds) = (total + once()?, rounds + 1.0);
    }
    Ok(total / rounds)
}

fn ours(graph: &Graph, parts: usize) -> Outcome<(Quality, f64)> {
    let (started, mut worker_of) = (Instant::now(), Vec::new());
    let seconds = mean_time(|| {
        let before = clock(started);
        worker_of = Partition::Multilevel.assign(graph, parts)?;
        Ok(clock(started) - before)
    })?;
    Ok((Quality::of(graph, parts, &worker_of)?, seconds))
}

/// The time is the processor time that `gpmetis` reports for partitioning, without reading and writing.
fn theirs(graph: &Graph, path: &Path, parts: usize) -> Outcome<(Quality, f64)> {
    let seconds = mean_time(|| {
        let output = Command::new("gpmetis").arg(path).arg(parts.to_string()).output();
        let said = String::from_utf8(output.map_err(|error| format!("cannot run gpmetis: {error}"))?.stdout)?;
        let time = said.split_once("Partitioning:").and_then(|(_, rest)| rest.split_whitespace().next());
        Ok(time.ok_or_else(|| format!("gpmetis failed: {said}"))?.parse()?)
    })?;
    let name = format!("{}.part.{parts}", path.display());
    let partition = Partition::read(File { name: &name, bytes: &std::fs::read(&name)? }, graph, parts)?;
    // It reports whole milliseconds.
    Ok((Quality::of(graph, parts, &partition.assign(graph, parts)?)?, seconds.max(0.001)))
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

fn compare(folder: &Path) -> Outcome<bool> {
    let mut graphs = generated()?;
    for path in std::env::args().skip(1) {
        let graph = read_metis(&path).map_err(|error| format!("{path}: {error}"))?;
        graphs.push((Path::new(&path).file_name().unwrap_or_default().display().to_string(), graph));
    }
    let (path, mut cuts, mut times, mut balanced) = (folder.join("graph"), Vec::new(), Vec::new(), true);
    for (name, graph) in &graphs {
        let n = graph.num_vertices();
        write_metis(graph, &path)?;
        println!("{name}: {n} vertices, {} edges", graph.edges().len());
        println!("  parts      cut  gpmetis  ratio   imbalance  gpmetis        ms  gpmetis  ratio");
        for parts in PARTS {
            let ((our, our_time), (their, their_time)) = (ours(graph, parts)?, theirs(graph, &path, parts)?);
            let (cut, time) = (our.cut.max(1) as f64 / their.cut.max(1) as f64, our_time / their_time);
            print!("  {parts:5} {:8} {:8} {cut:6.3}", our.cut, their.cut);
            print!(" {:11.3} {:8.3}", our.imbalance, their.imbalance);
            println!(" {:9.1} {:8.1} {time:6.2}", our_time * 1e3, their_time * 1e3);
            let is_even = our.sizes.iter().all(|&size| size as usize <= n.div_ceil(parts));
            balanced &= our.imbalance <= IMBALANCE_TARGET || is_even;
            cuts.push(cut);
            times.push(time);
        }
        let [cut, time] = [&cuts, &times].map(|ratios| geometric_mean(&ratios[ratios.len() - PARTS.len()..]));
        println!("   mean {cut:24.3} {time:46.2}\n");
    }
    let (cut, time) = (geometric_mean(&cuts), geometric_mean(&times));
    let [worst_cut, worst_time] = [cuts, times].map(|ratios| ratios.into_iter().fold(0.0, f64::max));
    println!("cut: {cut:.3} times gpmetis's, and {worst_cut:.3} at worst (target {CUT_TARGET} for the geometric mean)");
    println!("time: {time:.2} times gpmetis's, and {worst_time:.2} at worst (target {TIME_TARGET})");
    println!("imbalance at most {IMBALANCE_TARGET} wherever the vertex count allows: {balanced}");
    Ok(cut <= CUT_TARGET && worst_time <= TIME_TARGET && balanced)
}

fn main() -> Outcome<ExitCode> {
    let folder = std::env::temp_dir().join(format!("superstep-partition-{}", std::process::id()));
    std::fs::create_dir(&folder)?;
    let met = compare(&folder);
    std::fs::remove_dir_all(&folder)?;
    Ok(if met? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
