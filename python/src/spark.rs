//! A Pregel program for Spark's driver and executors. All state passes through Python as bytes.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict};
use superstep_base::{Error, Result, Value};
use superstep_command::scenario_of;
use superstep_engine::shard::{self, Computed, Coordinator, Shard, ShardFailure, ShardRange, from_bytes, to_bytes};
use superstep_engine::{Missing, Program};
use superstep_graph::{Id, PackedGraph};
use superstep_model::{LogLine, Options};
use superstep_programs::{Script, Source};

use crate::error::{Failure, Fallible, exception};
use crate::graph::Graph;
use crate::value::Decoder;
use crate::work::on_one_thread;

/// So many printed lines of one partition's superstep reach the driver.
const MOST_LINES: usize = 100;

/// The superstep, the numbers of vertices and of arcs, and the aggregates as bytes.
#[derive(FromPyObject)]
pub struct Globals(u32, usize, usize, PyBackedBytes);

#[derive(FromPyObject)]
pub enum RangeBound {
    Int(i64),
    Text(String),
}

/// What one task is to do to a partition, in this order. See `superstep.spark._partition.Plan`.
#[derive(FromPyObject)]
struct Plan {
    globals: Globals,
    barrier: bool,
    rewire: bool,
    wake: bool,
    compute: bool,
    finish: bool,
}

/// See `superstep.spark._partition.Partition`.
#[derive(FromPyObject)]
struct Partition {
    graph: PyBackedBytes,
    state: Option<PyBackedBytes>,
    first_position: u64,
    parcels: Vec<PyBackedBytes>,
    rewirings: Vec<PyBackedBytes>,
}

#[derive(Default)]
struct Advanced {
    state: Vec<u8>,
    census: [usize; 4],
    computed: Option<Computed>,
    rewirings: Vec<Vec<u8>>,
    results: Option<Vec<u8>>,
}

#[pyclass(frozen, module = "superstep._engine")]
pub struct Pregel {
    source: Source,
    script: Script,
    options: Options,
}

impl Globals {
    fn read(&self) -> Result<shard::Globals> {
        let &Self(superstep, num_vertices, num_edges, ref aggregates) = self;
        Ok(shard::Globals { superstep, num_vertices, num_edges, aggregates: from_bytes(aggregates)? })
    }
}

fn slices(all: &[PyBackedBytes]) -> Vec<&[u8]> {
    all.iter().map(|bytes| &**bytes).collect()
}

fn lines(log: &[LogLine]) -> Vec<String> {
    let line = |LogLine { superstep, vertex, text, .. }: &LogLine| {
        let who = vertex.as_ref().map_or("master".to_owned(), |id| format!("vertex {id}"));
        format!("[superstep {superstep}, {who}] {text}")
    };
    let more = log.len().checked_sub(MOST_LINES + 1).map(|more| format!("… and {} more in this partition", more + 1));
    log.iter().take(MOST_LINES).map(line).chain(more).collect()
}

impl Pregel {
    fn coordinator(&self) -> Result<Coordinator<Script>> {
        Coordinator::new(self.script.clone(), &self.options)
    }

    fn shard(&self, bytes: &[u8]) -> Result<Shard<Script>> {
        let (graph, range): (PackedGraph, ShardRange) = from_bytes(bytes)?;
        Shard::new(self.script.clone(), &graph.unpacked(), &self.options, range)
    }

    fn follow(
        &self,
        partition: &Partition,
        plan: &Plan,
        log: &mut Vec<LogLine>,
    ) -> Result<Result<Advanced, ShardFailure>> {
        let (mut shard, globals) = (self.shard(&partition.graph)?, plan.globals.read()?);
        partition.state.iter().try_for_each(|state| shard.restore(state))?;
        if !partition.rewirings.is_empty() {
            shard.take_rewiring(&slices(&partition.rewirings))?;
        }
        let mut advanced = Advanced::default();
        let mut calls = |shard: &mut Shard<Script>| {
            if partition.state.is_none() {
                shard.init(&globals, partition.first_position)?;
            }
            if plan.barrier {
                shard.barrier(&slices(&partition.parcels))?;
            }
            advanced.rewirings = if plan.rewire { shard.rewiring() } else { Vec::new() };
            if plan.wake {
                shard.wake();
            }
            advanced.computed = plan.compute.then(|| shard.compute(&globals, log)).transpose()?;
            Ok(())
        };
        if let Err(failure) = calls(&mut shard) {
            return Ok(Err(failure));
        }
        advanced.census = shard.census();
        if plan.finish {
            return Ok(shard
                .results(&globals)
                .map(|results| Advanced { results: Some(to_bytes(&results)), ..advanced }));
        }
        Ok(Ok(Advanced { state: shard.save()?, ..advanced }))
    }

    /// What the exception carries of a failed call: the call itself, its edges, and a scenario that replays it.
    fn replay<'py>(
        &self,
        graph: &superstep_graph::Graph,
        decoder: &Decoder<'py>,
        py: Python<'py>,
    ) -> Fallible<Option<Bound<'py, PyDict>>> {
        let Some(call) = graph.captured_call() else { return Ok(None) };
        let typed = |(name, value): &(String, Value)| (name.clone(), self.source.param_text(name, value));
        let is_given = |(name, value): &&(String, Value)| {
            !self.source.outline().params.iter().any(|(known, default)| known == name && default == value)
        };
        let params: Vec<_> = self.script.params().iter().filter(is_given).map(typed).collect();
        let mut saved = scenario_of(&self.source, &params, Some(graph))?;
        (saved.seed, saved.combiner, saved.workers) = (self.options.seed, self.options.combiner, 1);
        (saved.superstep, saved.vertex) = (Some(0), Some(call.vertex.clone()));

        let vertex = graph.position(&call.vertex);
        let targets =
            graph.edges().filter(|(source, ..)| Some(*source) == vertex).map(|(_, target, _)| graph.id(target));
        let edges = targets.zip(&call.edge_values).map(|(id, value)| Ok((decoder.id(&id)?, decoder.value(value)?)));
        let dict = PyDict::new(py);
        dict.set_item("value", decoder.value(&call.value)?)?;
        dict.set_item("edges", edges.collect::<PyResult<Vec<_>>>()?)?;
        dict.set_item("inbox", decoder.all(&call.inbox)?)?;
        dict.set_item("aggregates", decoder.named(&call.aggregates)?)?;
        dict.set_item("scenario", saved.write())?;
        Ok(Some(dict))
    }
}

#[pymethods]
impl Pregel {
    /// `named` has the graph's first vertex, and those that the parameters name.
    #[new]
    fn new(
        py: Python<'_>,
        program: (String, String),
        params: Vec<(String, String)>,
        named: PyRef<'_, Graph>,
        seed: u64,
        combiner: bool,
    ) -> Fallible<Self> {
        let (named, mut options) = (&named.0, Options::default());
        (options.seed, options.combiner) = (seed, combiner);
        let bind = || {
            let source = Source::new(&program.0, &program.1)?;
            let source = params.iter().fold(source, |source, (name, text)| source.param(name, text));
            Ok::<_, Error>(Self { script: source.script(named)?, source, options })
        };
        Ok(on_one_thread(py, bind)??)
    }

    /// Which of these hold: `undirected`, `in_edges`, `missing_fails`, `aggregators`, `data`.
    #[getter]
    fn traits(&self) -> Vec<&'static str> {
        let rules = Program::rules(&self.script);
        let all = [
            ("undirected", rules.undirected),
            ("in_edges", rules.in_edges),
            ("missing_fails", rules.missing == Missing::Error),
            ("aggregators", !rules.aggregators.is_empty()),
            ("data", self.script.may_use("data")),
        ];
        all.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
    }

    fn first_aggregates(&self) -> Fallible<Vec<u8>> {
        Ok(to_bytes(&self.coordinator()?.first_aggregates()))
    }

    fn aggregates<'py>(&self, bytes: &[u8], decoder: Decoder<'py>) -> Fallible<Bound<'py, PyDict>> {
        let names = Program::rules(&self.script).aggregators.into_iter().map(|it| it.name.to_string());
        Ok(decoder.named(&names.zip(from_bytes::<Vec<Value>>(bytes)?).collect::<Vec<_>>())?)
    }

    /// The aggregates, and whether the vertices are to run. `say` gets what was printed.
    fn master(&self, globals: Globals, is_idle: bool, say: Bound<'_, PyAny>) -> Fallible<(Vec<u8>, bool)> {
        let mut log = Vec::new();
        let outcome = on_one_thread(say.py(), || self.coordinator()?.call_master(&globals.read()?, is_idle, &mut log))?;
        say.call1((lines(&log),))?;
        Ok(outcome.map(|outcome| (to_bytes(&outcome.aggregates), outcome.goes_on))?)
    }

    fn fold(&self, py: Python<'_>, globals: Globals, partials: Vec<PyBackedBytes>) -> Fallible<Vec<u8>> {
        Ok(to_bytes(&on_one_thread(py, || self.coordinator()?.fold(&globals.read()?, &slices(&partials)))??))
    }

    /// The part of a partition that never changes, and its numbers of vertices and of arcs.
    fn load(
        &self,
        py: Python<'_>,
        graph: PyRef<'_, Graph>,
        index: usize,
        bounds: Vec<RangeBound>,
    ) -> Fallible<(Vec<u8>, usize, usize)> {
        let id = |bound| match bound {
            RangeBound::Int(int) => Id::Int(int),
            RangeBound::Text(text) => Id::Text(text.into()),
        };
        let bytes =
            to_bytes(&(PackedGraph::of(&graph.0), ShardRange { index, bounds: bounds.into_iter().map(id).collect() }));
        let [vertices, arcs, ..] = on_one_thread(py, || self.shard(&bytes).map(|shard| shard.census()))??;
        Ok((bytes, vertices, arcs))
    }

    /// Gives the printed `lines`, and either a `failure` or what the plan has made.
    fn advance<'py>(
        &self,
        py: Python<'py>,
        partition: Partition,
        plan: Plan,
        decoder: Decoder<'py>,
    ) -> Fallible<Bound<'py, PyDict>> {
        let (dict, mut log) = (PyDict::new(py), Vec::new());
        let outcome = on_one_thread(py, || self.follow(&partition, &plan, &mut log))??;
        dict.set_item("lines", lines(&log))?;
        let Advanced { state, census, computed, rewirings, results } = match outcome {
            Ok(advanced) => advanced,
            Err(ShardFailure { stage, error, call }) => {
                let replay = call.map(|graph| self.replay(&graph, &decoder, py)).transpose()?.flatten();
                dict.set_item("failure", (stage as u8, exception(py, &error)?, replay))?;
                return Ok(dict);
            }
        };
        dict.set_item("state", PyBytes::new(py, &state))?;
        dict.set_item("census", census)?;
        dict.set_item("rewirings", rewirings)?;
        dict.set_item("results", results)?;
        if let Some(Computed { parcels, partials, counts }) = computed {
            dict.set_item("parcels", parcels)?;
            dict.set_item("partials", partials)?;
            dict.set_item("counts", (counts.ran, counts.w, counts.sent, counts.requests, counts.rewired))?;
        }
        Ok(dict)
    }

    /// Each vertex's result, by id.
    #[staticmethod]
    fn results<'py>(bytes: &[u8], decoder: Decoder<'py>) -> Fallible<Bound<'py, PyDict>> {
        decoder.by_id(&from_bytes::<Vec<(Id, Value)>>(bytes)?).map_err(Failure::from)
    }
}
