//! Replays one call that was cut out of a larger run.

use std::sync::Arc;

use superstep_base::{Error, Result, Value};
use superstep_graph::{CapturedCall, Graph};
use superstep_model::Options;

use crate::block::locate;
use crate::driver::{Driver, Shared};
use crate::placement::Placement;
use crate::vertices::Vertices;
use crate::{Missing, Simulation, Tuning, ValueProgram};

/// A run of one superstep, in which only the vertex of `call` is due. The master and `init` are not called.
pub fn start_captured(
    program: impl ValueProgram,
    graph: &Graph,
    call: &Arc<CapturedCall>,
    options: &Options,
) -> Result<Box<dyn Simulation>> {
    let absent = || Error::input(format!("the call to replay is of `{}`, which is no vertex here", call.vertex));
    let slot = graph.position(&call.vertex).ok_or_else(absent)? as u32;
    let mut shared = Shared::new(program, None, graph, options, Tuning::INTERPRETED)?;
    // The rest of the graph is not here to get mail, and the run does not reach its end.
    (shared.rules.missing, shared.rules.output, shared.setup.has_output) = (Missing::Drop, None, false);
    shared.setup.captured = Some(call.clone());

    let mut vertices =
        Vertices::without_values(&shared.setup, 0..shared.setup.ids.own, Placement::new(graph, options)?);
    vertices.blocks.iter_mut().for_each(|block| block.active = 0);
    let (index, i) = locate(slot);
    vertices.frontier = vec![index];
    let block = &mut vertices.blocks[index];
    (block.active, block.values[i]) = (1 << i, call.value.clone());
    if !call.inbox.is_empty() {
        block.inboxes.messages.clone_from(&call.inbox);
        block.inboxes.close(i);
    }
    let context = shared.context(0, vertices.totals, &[]);
    if context.edges_as_loaded::<Value>(slot).zip(&call.edge_values).any(|(edge, value)| edge.value != *value) {
        let edges = context.edges_mut(slot, &mut block.edges);
        edges.iter_mut().zip(&call.edge_values).for_each(|(edge, value)| edge.value = value.clone());
    }

    let mut run = Driver::at_start(shared, vertices, 0);
    for (name, total) in run.shared.setup.aggregators.iter().zip(&mut run.aggregates) {
        call.aggregates.iter().filter(|(known, _)| known == name).for_each(|(_, seen)| *total = seen.clone());
    }
    run.erased()
}
