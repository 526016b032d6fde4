//! Makes single calls of a past superstep again, on copies, with any inbox and any aggregates.

use std::sync::Arc;

use superstep_base::{Result, Value};

use crate::block::{BLOCK, OwnEdges};
use crate::in_edges::RewiredEdges;
use crate::outbox::Outbox;
use crate::topology::TopologyChange;
use crate::{Context, Edge, Master, NewVertex, Program, Simulation, VertexId};

/// What one call of `compute` did.
#[derive(Clone, Debug, PartialEq)]
pub struct Effects {
    pub value: Value,
    /// Target and message, in the order of sending.
    pub sent: Vec<(u32, Value)>,
    pub halted: bool,
    /// What it gave to each aggregator.
    pub aggregated: Vec<Option<Value>>,
    /// The vertices that it asked to add, with their values, or to remove.
    pub requested: Vec<(u32, Option<Value>)>,
    /// The edges that it asked to add, with their values, or to remove: source and target.
    pub requested_edges: Vec<([u32; 2], Option<Value>)>,
    /// Its out-edges afterwards, if they may differ from those of the graph as loaded.
    pub edges: Option<Vec<(u32, Value)>>,
}

/// What all the calls of one superstep see.
#[derive(Clone, Debug, Default)]
pub struct StepInputs {
    pub superstep: u32,
    pub num_vertices: usize,
    pub num_edges: usize,
    pub seen: Vec<Value>,
    pub set_by_master: Vec<usize>,
    rewired: Option<Arc<RewiredEdges>>,
}

/// A vertex as its call finds it.
#[derive(Clone, Debug)]
pub struct VertexCall {
    pub slot: u32,
    pub active: bool,
    pub value: Value,
    edges: OwnEdges<Value>,
}

impl VertexCall {
    pub fn of(state: &dyn Simulation, slot: u32) -> Self {
        let edge = |((target, value), origin)| Edge { target: VertexId(target), value, origin };
        let own = || state.edges(slot).into_iter().zip(state.edge_origins(slot)).map(edge).collect();
        let edges = state.has_changed_edges(slot).then(|| Arc::new(own()));
        Self { slot, active: state.vertex_status(slot).active, value: state.value(slot), edges }
    }

    pub fn holding(&self, value: Value) -> Self {
        Self { value, ..self.clone() }
    }

    pub fn bytes(&self) -> usize {
        let edges = self.edges.as_ref().map_or(0, |edges| edges.len() * size_of::<Edge<Value>>());
        size_of::<Self>() + self.value.heap_bytes() + edges
    }
}

impl StepInputs {
    /// The coming superstep of `state`, before its master has run.
    pub fn of(state: &dyn Simulation) -> Self {
        let Context { num_vertices, num_edges, rewired, .. } = state.context(&[]);
        let (seen, rewired) = (state.aggregates().to_vec(), rewired.cloned());
        Self { superstep: state.supersteps(), num_vertices, num_edges, seen, set_by_master: Vec::new(), rewired }
    }
}

/// The coming superstep of `state`, as its master leaves it.
pub fn master_again(program: &impl Program, state: &dyn Simulation) -> Result<StepInputs> {
    let mut inputs = StepInputs::of(state);
    if state.setup().captured.is_some() {
        return Ok(inputs);
    }
    let mut log = Vec::new();
    let mut master = Master::new(&state.context(&[]), &mut inputs.seen, &mut log);
    program.master(&mut master)?;
    inputs.set_by_master = master.set;
    Ok(inputs)
}

/// The first value of a vertex: one that is `loaded`, or else one that mail creates in the coming superstep of `state`.
pub fn init_again<P: Program>(program: &P, state: &dyn Simulation, slot: u32, loaded: bool) -> Result<P::Value> {
    program.init(&NewVertex { context: &state.context(state.aggregates()), slot, loaded })
}

/// `run` is any state of the run. A call that fails still has the effects that it had got to.
pub fn call_again<P>(
    program: &P,
    run: &dyn Simulation,
    inputs: &StepInputs,
    call: &VertexCall,
    inbox: &[Value],
) -> (Effects, Result<()>)
where
    P: Program<Value = Value, Message = Value, Edge = Value>,
{
    let (mut value, mut edges, i) = (call.value.clone(), Vec::new(), call.slot as usize % BLOCK);
    if call.edges.is_some() {
        edges.resize(BLOCK, None);
        edges[i] = call.edges.clone();
    }
    let StepInputs { superstep, num_vertices, num_edges, .. } = *inputs;
    let rewired = inputs.rewired.as_ref();
    let (step, superstep) = (superstep, run.setup().captured.as_ref().map_or(superstep, |call| call.superstep));
    let context = Context { superstep, num_vertices, num_edges, step, rewired, ..run.context(&inputs.seen) };
    let mut outbox = Outbox::<P>::new(&context, 0);
    let called = outbox.call(program, &context, call.slot, (&mut value, &mut edges), inbox);
    let (mut sent, mut requested, mut requested_edges) = (Vec::new(), Vec::new(), Vec::new());
    for mail in &outbox.mail {
        sent.extend(mail.targets(context.outgoing).iter().map(|&target| (target, mail.message.clone())));
    }
    for (_, change) in outbox.requests {
        match change {
            TopologyChange::AddVertex(slot, value) => requested.push((slot, Some(value))),
            TopologyChange::RemoveVertex(slot) => requested.push((slot, None)),
            TopologyChange::AddEdge(source, edge) => requested_edges.push(([source, edge.target.0], Some(edge.value))),
            TopologyChange::RemoveEdges(source, target) => requested_edges.push(([source, target.0], None)),
        }
    }
    let own = edges.get(i).and_then(Option::as_ref);
    let edges = own.map(|own| own.iter().map(|edge| (edge.target.0, edge.value.clone())).collect());
    let halted = called.as_ref().is_ok_and(|called| called.halted);
    let effects = Effects { value, sent, halted, aggregated: outbox.partial, requested, requested_edges, edges };
    (effects, called.map(drop))
}
