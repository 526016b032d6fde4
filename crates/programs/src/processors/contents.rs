//! A processor's calls, locals and registered lists, as the debugger shows them.

use superstep_base::Value;
use superstep_language::{Object, VirtualMachine};
use superstep_model::{ListContents, ProcessorContents};

use super::ScriptProcessor;
use super::bsp::BSP;
use crate::explain::traceback_frame;

const LOCAL_CHARS: usize = 200;
const CELL_CHARS: usize = 24;
const MOST_LISTS: usize = 16;
/// Of more open calls, the innermost are shown.
const MOST_CALLS: usize = 12;

pub(super) fn locals(machine: &VirtualMachine) -> Vec<(String, String)> {
    let own = machine.locals().into_iter().filter(|(_, object)| *object != BSP.into());
    own.map(|(name, object)| (name.to_owned(), machine.brief(object, LOCAL_CHARS))).collect()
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
    let cell = |item: &Object| match *item {
        Object::None => Value::None,
        Object::Int(int) => Value::Int(int),
        Object::Float(float) => Value::Float(float.get()),
        _ => machine.brief(*item, CELL_CHARS).as_str().into(),
    };
    let cells = match columns {
        Some((_, shown)) => items.iter().take(most / shown).flat_map(|item| &row(item)[..shown]).map(cell).collect(),
        None => items.iter().take(most).map(cell).collect(),
    };
    ListContents { name: name.to_owned(), length: items.len(), columns, cells }
}
