//! Cuts a call that has failed out of its shard, so that it can be made again elsewhere.

use superstep_base::{Result, Value};
use superstep_graph::{CapturedCall, Graph, GraphBuilder, Id};
use superstep_model::EdgeOrigin;

use super::Shard;
use crate::block::{BLOCK, OwnEdges, locate};
use crate::{Context, ValueProgram};

fn pairs(data: Value) -> Vec<(Value, Value)> {
    if let Value::Dict(pairs) = data { pairs.to_vec() } else { Vec::new() }
}

impl<P: ValueProgram> Shard<P> {
    /// `own` are its out-edges before the call. A call that fails leaves the value and the inbox as they were.
    pub(super) fn capture(&self, context: &Context<'_>, slot: u32, own: OwnEdges<Value>) -> Result<Graph> {
        let (shared, (index, i)) = (&self.run.shared, locate(slot));
        let (ids, block) = (context.ids, &self.run.vertices.blocks[index]);
        let mut of_block = vec![None; BLOCK];
        of_block[i] = own;
        let out_edges: Vec<_> = context.edges(slot, &of_block).collect();
        let in_edges = if shared.rules.in_edges { context.in_edges(slot) } else { Vec::new() };

        let (mut graph, name) = (GraphBuilder::new(), ids.id(slot).to_string());
        graph.text_ids = matches!(ids.id(slot), Id::Text(_));
        let number = graph.number(&name)?;
        graph.set_label(number, &ids.label(slot));
        for (key, value) in pairs(ids.graph.vertex_data(slot as usize)) {
            graph.vertex_data.set_value(&key.to_string(), number, &value);
        }
        let outward = out_edges.iter().map(|edge| ([slot, edge.target.0], edge.origin));
        let inward =
            in_edges.iter().filter(|edge| edge.source.0 != slot).map(|edge| ([edge.source.0, slot], edge.origin));
        for (record, (ends, origin)) in (0..).zip(outward.chain(inward)) {
            let [source, target] = ends.map(|end| ids.id(end).to_string());
            graph.edge(&source, &target, Some(context.weight(origin)))?;
            let EdgeOrigin::Loaded(arc) = origin else { continue };
            for (key, value) in pairs(ids.graph.arc_data(shared.setup.undirected, arc as usize)) {
                graph.edge_data.set_value(&key.to_string(), record, &value);
            }
        }
        graph.call = Some(CapturedCall {
            vertex: name,
            superstep: context.superstep,
            num_vertices: context.num_vertices,
            num_edges: context.num_edges,
            value: block.values[i].clone(),
            inbox: block.inboxes.of(i).to_vec(),
            aggregates: shared.setup.aggregators.iter().cloned().zip(context.aggregates.iter().cloned()).collect(),
            edge_values: out_edges.into_iter().map(|edge| edge.value).collect(),
        });
        Ok(graph.directed())
    }
}
