//! Processor programs. Each processor has an interpreter of its own, on which `main` is suspended at each `sync()`.

mod bsp;
mod condition;
mod contents;
mod graph;
mod hints;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use superstep_base::{Error, Result, Value};
use superstep_engine::{
    Context, LineWatcher, Processor, ProcessorProgram, RunningProcessor, Simulation, Transfer, Turn, TurnEnd,
    start_processors,
};
use superstep_graph::Graph;
use superstep_language::{Fallible, KeptObject, Object, VirtualMachine};
use superstep_model::{ListCell, Options, Outline, ProcessorContents, TransferKind};

use self::bsp::{BSP, BspHost};
use self::condition::CompiledConditions;
use self::contents::BetweenStatements;
use self::graph::PartitionedGraph;
use crate::Script;

/// What an interpreter takes before it has any objects.
const INTERPRETER_BYTES: usize = 32 << 10;

/// What all the processors of a run share.
struct SharedText {
    script: Script,
    main: Object,
    nprocs: usize,
    counts_statements: bool,
    graph: Option<PartitionedGraph>,
    conditions: Mutex<CompiledConditions>,
}

struct ProcessorScript(Arc<SharedText>);

/// A run that stands before superstep 0. A graph without vertices stands for none.
pub(crate) fn start(
    script: Script,
    main: Object,
    outline: &Outline,
    graph: &Graph,
    options: &Options,
) -> Result<Box<dyn Simulation>> {
    let is_read = outline.reads_graph && graph.num_vertices() > 0;
    let shared = SharedText {
        script,
        main,
        nprocs: options.workers,
        counts_statements: outline.counts_statements,
        graph: is_read.then(|| PartitionedGraph::new(graph, outline.undirected, options)).transpose()?,
        conditions: Mutex::default(),
    };
    start_processors(Box::new(ProcessorScript(Arc::new(shared))), graph, options)
}

impl ProcessorProgram for ProcessorScript {
    fn file(&self) -> &str {
        &self.0.script.loaded.text.file
    }

    fn processor(&self, pid: u32) -> Box<dyn Processor> {
        let memory = ProcessorMemory { pid, ..ProcessorMemory::default() };
        Box::new(ScriptProcessor { machine: self.0.script.loaded.module.machine(), text: self.0.clone(), memory })
    }
}

#[derive(Clone)]
struct ScriptProcessor {
    text: Arc<SharedText>,
    machine: VirtualMachine,
    memory: ProcessorMemory,
}

/// What a processor has beside its interpreter.
#[derive(Clone, Default)]
struct ProcessorMemory {
    pid: u32,
    /// Each with the number of names that were registered before it.
    lists: BTreeMap<Arc<str>, (usize, KeptObject)>,
    /// The replies that wait for the barrier, each with its get's [`Transfer::nth`], ascending.
    waiting: Vec<(u32, KeptObject)>,
    /// Places for replies, which the interpreter would otherwise keep for good.
    spare: Vec<KeptObject>,
    /// What the next `sync()` returns.
    messages: Vec<Value>,
    /// `bsp.graph`, once it has been read, and the values that its edges have been given.
    graph: Option<KeptObject>,
    edge_values: BTreeMap<u32, KeptObject>,
    result: Value,
}

impl ScriptProcessor {
    fn list(&self, name: &str) -> Object {
        self.memory.lists.get(name).map_or(Object::None, |(_, kept)| self.machine.kept(*kept))
    }

    fn land_put(&mut self, put: &Transfer) -> Fallible<()> {
        let (list, data) = (self.list(put.list()), self.machine.to_object(&put.data)?);
        let slice = put.is_slice.then(|| self.machine.as_items(data).unwrap_or_default().to_vec());
        if let Some(items) = self.machine.as_items_mut(list).and_then(|items| items.get_mut(put.range())) {
            items.copy_from_slice(slice.as_deref().unwrap_or(&[data]));
        }
        Ok(())
    }

    fn land_reply(&mut self, reply: &Transfer) -> Fallible<()> {
        let Ok(index) = self.memory.waiting.binary_search_by_key(&reply.nth, |(nth, _)| *nth) else { return Ok(()) };
        let value = self.machine.to_object(&reply.data)?;
        self.machine.answer_reply(self.machine.kept(self.memory.waiting[index].1), value)
    }
}

impl Processor for ScriptProcessor {
    fn fork(&self) -> Box<dyn Processor> {
        Box::new(self.clone())
    }

    fn receive(&mut self, transfer: &Transfer) -> Result<()> {
        let landed = match transfer.kind {
            TransferKind::Put => self.land_put(transfer),
            TransferKind::Reply => self.land_reply(transfer),
            TransferKind::Get => Ok(()),
            TransferKind::Send => {
                self.memory.messages.push(transfer.data.clone());
                Ok(())
            }
        };
        landed.map_err(|failure| hints::explained(failure, &self.text).with(|fault| fault.line = self.machine.line()))
    }

    fn run(&mut self, context: &Context<'_>, watcher: Option<LineWatcher<'_>>) -> Turn {
        let Self { text, machine, memory } = self;
        for (_, kept) in memory.waiting.drain(..) {
            machine.replace_kept(kept, Object::None);
            memory.spare.push(kept);
        }
        let messages = std::mem::take(&mut memory.messages);
        machine.set_tracing(text.counts_statements || watcher.is_some());
        let mut host = BspHost::new(text, memory, context, watcher.map(|watcher| watcher as _));
        let returned = match context.superstep {
            0 => machine.start(&mut host, text.main, &[BSP.into()]),
            _ => machine.to_list(&messages).and_then(|messages| machine.resume(&mut host, messages)),
        };
        let line = machine.line().or_else(|| machine.return_line()).unwrap_or(1);
        let end = returned.map_err(|failure| hints::explained(failure, text)).and_then(|returned| {
            let Some(returned) = returned else { return Ok(TurnEnd::Waits(line)) };
            let result = machine.to_value(returned).map_err(|failure| hints::explained(failure, text).on_line(line));
            host.memory.result = result?;
            Ok(TurnEnd::Returned(line))
        });
        host.finish(end.map_err(|error| text.script.in_function("main", error)))
    }

    fn lists(&self) -> BTreeMap<Arc<str>, usize> {
        let length = |kept| self.machine.as_items(self.machine.kept(kept)).map_or(0, <[_]>::len);
        self.memory.lists.iter().map(|(name, (_, kept))| (name.clone(), length(*kept))).collect()
    }

    fn read(&mut self, list: &str, range: Range<usize>) -> Result<Value> {
        let items = self.machine.as_items(self.list(list)).and_then(|items| items.get(range)).unwrap_or_default();
        let slice = self.machine.new_list(items.to_vec());
        self.machine.to_value(slice).map_err(|failure| Error::fail(failure.message))
    }

    fn result(&self) -> Value {
        self.memory.result.clone()
    }

    fn bytes(&self) -> usize {
        INTERPRETER_BYTES + self.machine.bytes() as usize
    }

    fn reachable_bytes(&self) -> u64 {
        self.machine.reachable_bytes()
    }

    fn contents(&self, most: usize) -> ProcessorContents {
        contents::of(self, most)
    }

    fn cell(&self, cell: &ListCell) -> Option<Value> {
        BetweenStatements { machine: &self.machine, memory: &self.memory, transfers: 0 }.cell(cell)
    }

    fn meets(&self, condition: &str, context: &Context<'_>) -> Result<bool> {
        condition::holds(self, condition, context)
    }
}
