//! Short ways to make graphs, run programs and call the command.

use std::process::Command;

use superstep_base::{Error, File, Result, Value};
use superstep_engine::{Simulation, VertexStatus};
use superstep_graph::{Graph, Id};
use superstep_model::{Options, Report};
use superstep_programs::Source;
use tempfile::TempDir;

pub fn built_in(name: &str) -> Graph {
    Graph::built_in(name).unwrap()
}

/// An edge list, with commas between its lines.
pub fn graph(edges: &str) -> Graph {
    Graph::read(File { name: "edges.txt", bytes: edges.replace(", ", "\n").as_bytes() }, &Default::default()).unwrap()
}

pub fn catalogue(name: &str) -> Source {
    Source::catalogue(name).unwrap()
}

pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

/// `top`, then a `compute` that runs `body` and votes to halt. With an empty `top`, `body` starts on line 2.
pub fn program(top: &str, body: &str) -> String {
    let top: String = top.lines().map(|line| format!("{line}\n")).collect();
    let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
    format!("{top}def compute(vertex, messages):\n{body}    vertex.vote_to_halt()\n")
}

pub fn try_run(text: &str, graph: &Graph) -> Result<Report> {
    Source::new("my.py", text)?.run(graph, &Options::default())
}

#[track_caller]
pub fn run(text: &str, graph: &Graph) -> Report {
    try_run(text, graph).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[track_caller]
pub fn failure(text: &str, graph: &Graph) -> Error {
    try_run(text, graph).err().unwrap_or_else(|| panic!("this should fail:\n{text}"))
}

/// The final values, as in `a=1 b=[2, 3]`.
pub fn shown(report: &Report) -> String {
    report.values.iter().map(|(id, value)| format!("{id}={value}")).collect::<Vec<_>>().join(" ")
}

pub fn values(report: &Report) -> Vec<Value> {
    report.values.iter().map(|(_, value)| value.clone()).collect()
}

pub fn numbers(report: &Report) -> Vec<f64> {
    report.values.iter().map(|(_, value)| value.as_f64().unwrap()).collect()
}

#[track_caller]
pub fn assert_close(got: &[f64], wanted: &[f64], case: &str) {
    let close = got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-12);
    assert!(close, "{case}: got {got:?}, wanted {wanted:?}");
}

#[track_caller]
pub fn assert_says(text: impl ToString, wanted: &str) {
    let text = text.to_string();
    assert!(text.contains(wanted), "wanted {wanted:?} in:\n{text}");
}

pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// All that can be seen of a run at a barrier.
#[derive(Clone, Debug, PartialEq)]
pub struct Barrier {
    supersteps: u32,
    vertices: Vec<VertexState>,
    aggregates: Vec<(String, Value)>,
}

#[derive(Clone, Debug, PartialEq)]
struct VertexState {
    id: Id,
    value: Value,
    vertex_status: VertexStatus,
    inbox: Vec<Value>,
    edges: Vec<(Id, Value)>,
    worker: Option<u16>,
}

impl Barrier {
    pub fn of(run: &dyn Simulation) -> Self {
        let state = |slot| VertexState {
            id: run.setup().id(slot),
            value: run.value(slot),
            vertex_status: run.vertex_status(slot),
            inbox: run.inbox(slot),
            edges: run.edges(slot).into_iter().map(|(target, value)| (run.setup().id(target), value)).collect(),
            worker: run.worker(slot),
        };
        Self {
            supersteps: run.supersteps(),
            vertices: run.vertices().into_iter().map(state).collect(),
            aggregates: run.setup().aggregators.clone().into_iter().zip(run.aggregates().iter().cloned()).collect(),
        }
    }
}

/// A scratch folder in which to call the command.
pub struct Folder(TempDir);

pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(self.0.path().join(name)).ok()
    }

    pub fn superstep(&self, arguments: &str) -> Output {
        self.output(Command::new(env!("CARGO_BIN_EXE_superstep")).args(arguments.split_whitespace()))
    }

    /// Runs a line of `sh`, in which `$S` is the command.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Output {
        self.output(Command::new("sh").args(["-c", line]).env("S", env!("CARGO_BIN_EXE_superstep")))
    }

    fn output(&self, command: &mut Command) -> Output {
        let output = command.current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        let output = self.superstep(&format!("{arguments} --json"));
        assert_eq!(output.status, Some(0), "{}", output.stderr);
        serde_json::from_str(&output.stdout).unwrap()
    }
}
