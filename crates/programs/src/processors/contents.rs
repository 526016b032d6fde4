//! A processor's calls, locals and registered lists, as the debugger shows them.

use superstep_base::Value;
use superstep_engine::RunningProcessor;
use superstep_language::{Object, VirtualMachine};
use superstep_model::{ListCell, ListContents, ProcessorContents};

use super::bsp::BSP;
use super::{ProcessorMemory, ScriptProcessor};
use crate::explain::traceback_frame;

const LOCAL_CHARS: usize = 200;
const CELL_CHARS: usize = 24;
const MOST_LISTS: usize = 16;
/// Of more open calls, the innermost are shown.
const MOST_CALLS: usize = 12;

pub(super) struct BetweenStatements<'a> {
    pub machine: &'a VirtualMachine,
    pub memory: &'a ProcessorMemory,
    pub transfers: usize,
}

impl RunningProcessor for BetweenStatements<'_> {
    fn transfers(&self) -> usize {
        self.transfers
    }

    fn depth(&self) -> usize {
        self.machine.depth()
    }

    fn locals(&self) -> Vec<(String, String)> {
        let own = self.machine.locals().into_iter().filter(|(_, object)| *object != BSP.into());
        own.map(|(name, object)| (name.to_owned(), self.machine.brief(object, LOCAL_CHARS))).collect()
    }

    fn cell(&self, ListCell { list, index, column }: &ListCell) -> Option<Value> {
        let item = |list: Object, index: usize| self.machine.as_items(list)?.get(index).copied();
        let row = item(self.machine.kept(self.memory.lists.get(list.as_str())?.1), *index)?;
        Some(in_brief(self.machine, column.map_or(Some(row), |column| item(row, column))?, LOCAL_CHARS))
    }
}

fn in_brief(machine: &VirtualMachine, item: Object, most: usize) -> Value {
    match item {
        Object::None => Value::None,
        Object::Int(int) => Value::Int(int),
        Object::Float(float) => Value::Float(float.get()),
        _ => machine.brief(item, most).as_str().into(),
    }
}

pub(super) fn of(ScriptProcessor { machine, memory, .. }: &ScriptProcessor, most: usize) -> ProcessorContents {
    let open = machine.traceback();
    let skipped = open.len().saturating_sub(MOST_CALLS);
    let mut calls: Vec<_> = open.into_iter().skip(skipped).map(traceback_frame).collect();
    calls.iter_mut().take(1).for_each(|first| first.skipped = skipped);
    let mut lists: Vec<_> = memory.lists.iter().filter(|(_, (nth, _))| *nth < MOST_LISTS).collect();
    lists.sort_by_key(|(_, (nth, _))| *nth);
    let lists = lists.into_iter().map(|(name, (_, kept))| list(machine, name, machine.kept(*kept), most));
    ProcessorContents { calls, lists: lists.collect() }
}

fn list(machine: &VirtualMachine, name: &str, list: Object, most: usize) -> ListContents {
    let items = machine.as_items(list).unwrap_or_default();
    let row = |item: &Object| machine.as_items(*item).filter(|_| machine.is_list(*item)).unwrap_or_default();
    let width = items.first().map(|first| row(first).len());
    let width = width.filter(|&width| width > 0 && items.iter().all(|item| row(item).len() == width));
    let columns = width.map(|width| (width, width.min((most / items.len()).max(most.isqrt()).max(1))));
    let cell = |item: &Object| in_brief(machine, *item, CELL_CHARS);
    let cells = match columns {
        Some((_, shown)) => items.iter().take(most / shown).flat_map(|item| &row(item)[..shown]).map(cell).collect(),
        None => items.iter().take(most).map(cell).collect(),
    };
    ListContents { name: name.to_owned(), length: items.len(), columns, cells }
}
