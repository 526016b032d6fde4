//! What stands behind `bsp` during one processor's superstep.

use std::sync::Arc;

use superstep_base::{Error, Random, Result, Value};
use superstep_engine::{Context, LineWatcher, Transfer, Turn, TurnEnd};
use superstep_language::{Embedder, HostObject, Interrupt, Object, VirtualMachine};
use superstep_model::TransferKind;

use super::contents::BetweenStatements;
use super::{ProcessorMemory, SharedText, hints};
use crate::host::{
    BspEdgeMember, BspMember, CALL_OUTPUT_BYTES, HOST_TYPES, HostResult, PrintedLines, described, work_units,
};

/// The last three host types.
pub(super) const BSP: HostObject = HostObject::new(HOST_TYPES.len() - 3, 0);
/// An edge's index is its arc.
pub(super) const EDGE: usize = HOST_TYPES.len() - 2;
/// Stands in for a reply until its barrier. Its index is the line of the get.
const EARLY_REPLY: usize = HOST_TYPES.len() - 1;

pub(super) struct BspHost<'a> {
    pub text: &'a SharedText,
    pub memory: &'a mut ProcessorMemory,
    context: &'a Context<'a>,
    watcher: Option<LineWatcher<'a>>,
    random: Random,
    transfers: Vec<Transfer>,
    transfer_bytes: usize,
    /// The name that the last put or get gave, which the next one usually shares.
    last_name: Option<Arc<str>>,
    work: u64,
    printed: PrintedLines,
}

impl<'a> BspHost<'a> {
    pub fn new(
        text: &'a SharedText,
        memory: &'a mut ProcessorMemory,
        context: &'a Context<'a>,
        watcher: Option<LineWatcher<'a>>,
    ) -> Self {
        Self {
            text,
            random: context.random(memory.pid),
            memory,
            context,
            watcher,
            transfers: Vec::new(),
            transfer_bytes: 0,
            last_name: None,
            work: 0,
            printed: PrintedLines::default(),
        }
    }

    pub fn finish(self, end: Result<TurnEnd>) -> Turn {
        let (pid, mut log) = (self.memory.pid, Vec::new());
        self.text.script.loaded.init_log.lines(pid, self.context.superstep, |line| log.push(line));
        let printed = self.printed.finish().map(|lines| log.extend(lines));
        let bytes = self.transfer_bytes + log.iter().map(|line| size_of::<String>() + line.len()).sum::<usize>();
        let held = self.context.hold_until_barrier(bytes);
        let end = end.and_then(|end| printed.and(held).map(|()| end)).unwrap_or_else(TurnEnd::Failed);
        Turn { pid, transfers: Arc::new(self.transfers), replies: Arc::default(), work: self.work, log, end }
    }

    fn name(&mut self, machine: &VirtualMachine, name: Object) -> Result<Arc<str>> {
        let text = machine.as_str(name).ok_or_else(|| {
            Error::fail(format!("a list's name is text, not {}", described(machine, name)))
                .hint("Name it in quotes, as in `bsp.register(\"x\", items)` and `bsp.put(pid, \"x\", 1)`.".to_owned())
        })?;
        let known = self.last_name.take().filter(|last| **last == *text);
        Ok(self.last_name.insert(known.unwrap_or_else(|| text.into())).clone())
    }

    fn register(&mut self, machine: &mut VirtualMachine, name: Object, list: Object) -> Result<()> {
        let name = self.name(machine, name)?;
        if !machine.is_list(list) {
            let hint = "Write `list(items)`, or `[x]` for one value.".to_owned();
            return Err(Error::fail(format!("register takes a list, not {}", described(machine, list))).hint(hint));
        }
        if machine.is_frozen(list) {
            let message = "this list was made as the program loaded, so it cannot change, and no put could land in it";
            return Err(Error::fail(message).hint("Register a copy: `list(items)`.".to_owned()));
        }
        let lists = &mut self.memory.lists;
        match lists.get(&name) {
            Some((_, kept)) => machine.replace_kept(*kept, list),
            None => drop(lists.insert(name, (lists.len(), machine.keep(list)))),
        }
        Ok(())
    }

    /// A transfer to the processor `pid`, which names no list and has no data yet.
    fn transfer(&self, machine: &VirtualMachine, kind: TransferKind, pid: Object) -> Result<Transfer> {
        let nprocs = self.text.nprocs;
        let target = pid.as_int().filter(|pid| (0..nprocs as i64).contains(pid)).ok_or_else(|| {
            let message =
                format!("{} takes a pid from 0 to {}, not {}", kind.name(), nprocs - 1, described(machine, pid));
            let hint = if pid.as_int().is_some() { "To go round a ring, write `pid % bsp.nprocs`." } else { WHOLE };
            Error::fail(message).hint(hint.to_owned())
        })? as u16;
        let (line, nth) = (machine.line().unwrap_or(1) as u32, self.transfers.len() as u32);
        Ok(Transfer { kind, is_slice: false, target, list: None, offset: 0, count: 0, data: Value::None, line, nth })
    }

    fn make(&mut self, transfer: Transfer) -> Result<()> {
        self.transfer_bytes += size_of::<Transfer>() + transfer.data.heap_bytes();
        if self.transfer_bytes > CALL_OUTPUT_BYTES {
            let limit = format!("{} MB of puts, gets and sends in one superstep", CALL_OUTPUT_BYTES >> 20);
            return Err(Error::limit(format!("this processor is past the limit of {limit}")));
        }
        self.transfers.push(transfer);
        Ok(())
    }

    fn put(&mut self, machine: &mut VirtualMachine, [pid, name, items, offset]: [Object; 4]) -> HostResult<()> {
        let mut put = self.transfer(machine, TransferKind::Put, pid)?;
        (put.list, put.offset) = (Some(self.name(machine, name)?), index(machine, "offset", offset, 0)?);
        (put.is_slice, put.data) = (machine.is_list(items), machine.to_value(items)?);
        put.count = put.data.items().filter(|_| put.is_slice).map_or(1, <[_]>::len) as u32;
        if let (true, Value::Typed(subclass)) = (put.is_slice, &put.data) {
            put.data = subclass.content.clone();
        }
        Ok(self.make(put)?)
    }

    fn ask(&mut self, machine: &mut VirtualMachine, [pid, name, offset, count]: [Object; 4]) -> Result<Object> {
        let mut get = self.transfer(machine, TransferKind::Get, pid)?;
        get.list = Some(self.name(machine, name)?);
        (get.offset, get.count) = (index(machine, "offset", offset, 0)?, index(machine, "count", count, 1)?);
        let reply = machine.new_reply(HostObject::new(EARLY_REPLY, get.line));
        let kept = self.memory.spare.pop().unwrap_or_else(|| machine.keep(reply));
        machine.replace_kept(kept, reply);
        self.memory.waiting.push((get.nth, kept));
        self.make(get).map(|()| reply)
    }
}

const WHOLE: &str = "`/` always gives a float: write `//`.";

/// An offset or a count, which is `default` if it was left out.
fn index(machine: &VirtualMachine, what: &str, given: Object, default: u32) -> Result<u32> {
    let Some(given) = given.given() else { return Ok(default) };
    given.as_int().and_then(|int| u32::try_from(int).ok()).ok_or_else(|| {
        let shown = described(machine, given);
        match given.as_int() {
            Some(1..) => Error::fail(format!("the {what} is {shown}, which reaches past the end of any list")),
            _ => Error::fail(format!("the {what} is a whole number from 0 up, not {shown}"))
                .hint(matches!(given, Object::Float(_)).then(|| WHOLE.to_owned())),
        }
    })
}

impl Embedder for BspHost<'_> {
    fn get(&mut self, machine: &mut VirtualMachine, object: HostObject, member: usize) -> HostResult {
        if object.kind() == EDGE {
            return self.edge_attribute(machine, object.index(), BspEdgeMember::at(member));
        }
        if object.kind() == EARLY_REPLY {
            let (pid, line) = (self.memory.pid, object.index());
            let message = format!("processor {pid} reads the reply to its get on line {line} before the barrier");
            let hint = "A get is served at the barrier: call `bsp.sync()` before reading `value`.".to_owned();
            return Err(Error::fail(message).hint(hint).into());
        }
        Ok(match BspMember::at(member) {
            BspMember::Pid => Object::Int(self.memory.pid.into()),
            BspMember::Nprocs => self.text.nprocs.into(),
            BspMember::Superstep => Object::Int(self.context.superstep.into()),
            BspMember::Graph => self.own_vertices(machine)?,
            _ => self.text.script.loaded.declared.params_object.map_or_else(|| machine.new_dict(&[]), Ok)?,
        })
    }

    /// Only an edge's value can be set.
    fn set(&mut self, machine: &mut VirtualMachine, edge: HostObject, _: usize, value: Object) -> HostResult<()> {
        let kept = *self.memory.edge_values.entry(edge.index()).or_insert_with(|| machine.keep(value));
        machine.replace_kept(kept, value);
        Ok(())
    }

    fn call(&mut self, machine: &mut VirtualMachine, _: HostObject, member: usize, given: &[Object]) -> HostResult {
        let arguments @ [first, second, _, _] = [0, 1, 2, 3].map(|i| given.get(i).copied().unwrap_or(Object::Missing));
        match BspMember::at(member) {
            BspMember::Put => self.put(machine, arguments)?,
            BspMember::Get => return Ok(self.ask(machine, arguments)?),
            BspMember::Register => return Ok(self.register(machine, first, second).map(|()| second)?),
            BspMember::Send => {
                let send = self.transfer(machine, TransferKind::Send, first)?;
                self.make(Transfer { data: machine.to_value(second)?, ..send })?;
            }
            BspMember::Work => self.work = self.work.saturating_add(work_units(machine, first)?),
            BspMember::Random => return Ok(self.random.unit().into()),
            BspMember::Owner => return self.owner(machine, first),
            _ => return Err(Interrupt::Suspend),
        }
        Ok(Object::None)
    }

    fn print(&mut self, text: &str) {
        self.printed.write(text);
    }

    fn random(&mut self) -> HostResult<f64> {
        Ok(self.random.unit())
    }

    fn line(&mut self, machine: &mut VirtualMachine, line: usize) -> HostResult<()> {
        self.work += u64::from(self.text.counts_statements);
        if let Some(watcher) = &mut self.watcher {
            watcher(line, &BetweenStatements { machine, memory: self.memory, transfers: self.transfers.len() });
        }
        Ok(())
    }

    fn describe(&mut self, object: HostObject) -> Option<String> {
        match object.kind() {
            EDGE => Some(format!("<edge to {}>", self.text.graph.as_ref()?.target(object.index()))),
            EARLY_REPLY => None,
            _ => Some(format!("<processor {}>", self.memory.pid)),
        }
    }

    fn hint(&mut self, object: HostObject, attribute: &str) -> Option<String> {
        hints::of_attribute(if object == BSP { "bsp" } else { "edge" }, attribute)
    }
}
