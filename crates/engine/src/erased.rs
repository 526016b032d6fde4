//! The driver behind the traits of a [`Simulation`].

use rayon::prelude::*;
use superstep_base::{Result, Value};
use superstep_graph::Id;
use superstep_model::{EdgeOrigin, LogLine, RunState, Setup, Status, Step};

use crate::block::{BLOCK, Block, bits, has};
use crate::driver::{Driver, Observation};
use crate::mail::{ALL_NEIGHBORS, Sent};
use crate::queue::AsyncQueue;
use crate::simulation::DynamicModel;
use crate::{
    Combiner, Context, Edge, Inspect, Master, ProcessorAtBarrier, Record, Replay, SentMessage, Simulation, VertexStatus,
};

impl<P: DynamicModel> RunState for Driver<P> {
    fn setup(&self) -> &Setup {
        &self.shared.setup
    }

    fn supersteps(&self) -> u32 {
        self.superstep
    }

    fn status(&self) -> Option<Status> {
        self.ending()
    }

    fn aggregates(&self) -> &[Value] {
        &self.aggregates
    }

    fn vertices(&self) -> Vec<u32> {
        self.vertices.in_order(&self.setup().ids)
    }

    fn value(&self, slot: u32) -> Value {
        self.vertices.find(slot).map_or(Value::None, |(block, i)| self.shared.program.show_value(&block.values[i]))
    }

    fn result(&self, slot: u32) -> Value {
        match &self.results {
            Some(results) => results.get(slot as usize).cloned().unwrap_or_default(),
            None => self.value(slot),
        }
    }

    fn values(&self) -> Vec<(Id, Value)> {
        let slots = self.vertices().into_par_iter().with_min_len(1 << 13);
        slots.map(|slot| (self.setup().id(slot), self.result(slot))).collect()
    }

    fn edges(&self, slot: u32) -> Vec<(u32, Value)> {
        let Some((block, _)) = self.vertices.find(slot) else { return Vec::new() };
        self.context(&[]).edges(slot, &block.edges).map(|edge| (edge.target.0, edge.value.into())).collect()
    }

    fn edge_origins(&self, slot: u32) -> Vec<EdgeOrigin> {
        let Some((block, _)) = self.vertices.find(slot) else { return Vec::new() };
        self.context(&[]).edges(slot, &block.edges).map(|edge| edge.origin).collect()
    }

    fn reshaped(&self) -> bool {
        P::CHANGES_GRAPH && self.vertices.blocks.iter().any(|block| !block.edges.is_empty())
    }
}

impl<P: DynamicModel> Inspect for Driver<P> {
    fn log(&self) -> &[LogLine] {
        &self.log
    }

    fn due(&self) -> Vec<u32> {
        self.vertices.due().collect()
    }

    fn queue(&self) -> Vec<u32> {
        self.vertices.queue.as_ref().map_or_else(|| self.due(), |queue| queue.waiting().collect())
    }

    fn vertex_status(&self, slot: u32) -> VertexStatus {
        self.vertices.find(slot).map_or_else(VertexStatus::default, |(block, i)| VertexStatus {
            exists: true,
            active: has(block.active, i),
            mail: block.inboxes.of(i).len(),
        })
    }

    fn inbox(&self, slot: u32) -> Vec<Value> {
        let inbox = self.vertices.find(slot).map_or(&[][..], |(block, i)| block.inboxes.of(i));
        inbox.iter().map(|message| self.shared.program.show_message(message)).collect()
    }

    fn was_woken(&self) -> bool {
        self.woken
    }

    fn worker(&self, slot: u32) -> Option<u16> {
        self.vertices.placement.get(slot as usize)
    }

    fn processor(&self, pid: u32) -> Option<ProcessorAtBarrier> {
        self.vertices.find(pid).and_then(|(block, i)| P::processor(&block.values[i], block.inboxes.of(i)))
    }
}

impl<P: DynamicModel> Replay for Driver<P> {
    fn step(&mut self) -> Result<Option<Step>> {
        self.run_superstep(None)
    }

    fn recorded_step(&mut self, record: &mut Record) -> Result<Option<Step>> {
        let (seen, traffic) = (self.aggregates.clone(), record.traffic.take());
        let mut observation = Observation { seen, set_by_master: Vec::new(), output: None, mail: Vec::new(), traffic };
        let step = self.run_superstep(Some(&mut observation));
        let (Observation { seen, set_by_master, output, mail, traffic }, program) = (observation, &self.shared.program);
        let shown = |Sent { sender, target, message }| SentMessage {
            sender,
            target: (target != ALL_NEIGHBORS).then_some(target),
            message: program.show_message(&message),
        };
        let mail = mail.into_iter().map(shown).collect();
        *record = Record { mail, seen, set_by_master, log: self.log.clone(), traffic, ..Record::default() };
        output.into_iter().for_each(|output| program.describe(output, self.setup(), record));
        step
    }

    fn fork(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn bytes(&self) -> usize {
        let program = &self.shared.program;
        let block_bytes = |block: &Block<P>| {
            let (values, mail) = (&block.values, &block.inboxes.messages);
            let flat = size_of::<Block<P>>() + size_of_val(&values[..]) + mail.len() * (4 + size_of::<P::Message>());
            let edges = block.edges.iter().flatten().map(|edges| 8 + edges.len() * size_of::<Edge<P::Edge>>());
            let deep = || {
                let values = bits(block.exists).map(|i| program.show_value(&values[i]));
                values
                    .chain(mail.iter().map(|message| program.show_message(message)))
                    .map(|value| value.heap_bytes())
                    .sum()
            };
            let suspended: usize = values.iter().filter_map(P::suspended).map(|call| call.bytes()).sum();
            flat + suspended + edges.sum::<usize>() + if std::mem::needs_drop::<P::Value>() { deep() } else { 0 }
        };
        let queue = self.vertices.queue.as_ref().map_or(0, AsyncQueue::bytes);
        size_of::<Self>() + queue + self.vertices.blocks.iter().map(block_bytes).sum::<usize>()
    }

    fn rearrange(&mut self, order: &mut dyn FnMut(Id, usize) -> Vec<usize>, combine: bool) -> Result<()> {
        let (ids, combiner) = (&self.shared.setup.ids, self.shared.program.combiner(combine));
        for &index in &self.vertices.frontier {
            let inboxes = &mut self.vertices.blocks[index].inboxes;
            let old = std::mem::take(inboxes);
            for (nth, i) in bits(old.filled).enumerate() {
                let (inbox, id) = (old.nth(nth), || ids.id((index * BLOCK + i) as u32));
                let order = if inbox.len() > 1 { order(id(), inbox.len()) } else { vec![0] };
                let mut messages = order.into_iter().filter_map(|place| inbox.get(place));
                match combiner.as_ref().and_then(|combiner| Some(combiner.fold(messages.next()?, &mut messages))) {
                    Some(merged) => inboxes.messages.push(merged.map_err(|error| error.at_vertex(id()))?),
                    None => inboxes.messages.extend(messages.cloned()),
                }
                inboxes.close(i);
            }
        }
        Ok(())
    }

    fn context<'a>(&'a self, seen: &'a [Value]) -> Context<'a> {
        self.vertices.context(&self.shared, self.superstep, seen)
    }

    fn seen(&self) -> Vec<Value> {
        let (mut seen, mut log) = (self.aggregates.clone(), Vec::new());
        // The step itself reports a failure.
        self.shared.program.master(&mut Master::new(&self.context(&[]), &mut seen, &mut log)).ok();
        seen
    }

    fn has_changed_edges(&self, slot: u32) -> bool {
        self.vertices.find(slot).is_some_and(|(block, i)| block.edges.get(i).is_some_and(Option::is_some))
    }
}
