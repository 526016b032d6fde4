//! The picture of a processor program's superstep, and one processor in it.

use std::collections::BTreeMap;

use superstep_base::{Error, Value};
use superstep_engine::{Record, Simulation, Transfer, Turn, TurnEnd};
use superstep_model::{ListContents, ProcessorContents, TransferKind};
use superstep_wire::{
    Cell, Flow, Frame, InspectedMessage, Inspection, ListView, Marks, Place, ProcessorDetails, ProcessorStep,
    ProcessorView, StepFacts, is_drawn,
};

use super::ViewedStep;
use super::frame::log;

/// The picture shares these out among the processors, for each list.
const DRAWN_CELLS: usize = 2048;
const INSPECTED_CELLS: usize = 400;
const MOST_LISTED: usize = 100;

/// The vertices are the graph's, without values, since the editor and the partitioners still draw it.
pub fn frame(viewed: &ViewedStep) -> Frame {
    let ViewedStep { superstep, after, record, .. } = viewed;
    let graph = after.setup().input().summary();
    let drawn = if is_drawn(&graph) { graph.vertices } else { 0 };
    let step = step(*superstep, &record.turns, &**after, &record.turns);
    Frame {
        superstep: *superstep,
        marks: vec![Marks(Marks::EXISTED | Marks::WAS_ACTIVE | Marks::EXISTS | Marks::ACTIVE); drawn],
        before: vec![Cell::Text(String::new()); drawn],
        after: vec![Cell::Text(String::new()); drawn],
        traffic: step.words(),
        queues: vec![Default::default(); step.processors.len()],
        facts: StepFacts { vertices: graph.vertices, in_words: true, ..StepFacts::default() },
        log: log(record),
        processors: Some(step),
        ..Frame::default()
    }
}

/// The superstep after `last`, which fails with `error`. It is run again unless that would meet a limit again.
pub fn failing(last: &dyn Simulation, error: &Error, can_replay: bool) -> ProcessorStep {
    let (mut after, mut record) = (last.fork(), Record::default());
    if can_replay && !error.fault().is_limit {
        _ = after.recorded_step(&mut record);
    }
    let mut step = step(Some(last.supersteps()), &record.turns, &*after, &[]);
    for &(pid, line) in &error.fault().processors {
        if let Some(processor) = step.processors.get_mut(pid as usize) {
            processor.blamed_line = Some(line);
        }
    }
    step
}

/// `delivered` are the turns whose transfers land.
fn step(superstep: Option<u32>, turns: &[Turn], after: &dyn Simulation, delivered: &[Turn]) -> ProcessorStep {
    let count = after.setup().options.workers;
    let view = |pid: u32| {
        let turn = turns.iter().find(|turn| turn.pid == pid);
        let lists = details(pid, after, delivered, (DRAWN_CELLS / count).clamp(32, 256)).lists;
        let (work, place) = turn.map(|turn| (turn.work, place(&turn.end))).unwrap_or_default();
        ProcessorView { work, place, blamed_line: None, lists }
    };
    ProcessorStep { superstep, processors: (0..count as u32).map(view).collect(), flows: flows(turns) }
}

fn place(end: &TurnEnd) -> Place {
    match end {
        TurnEnd::Waits(line) => Place::Waits(*line),
        TurnEnd::Returned(line) => Place::Returned(*line),
        TurnEnd::Failed(error) => Place::Failed(error.fault().line.unwrap_or(1)),
    }
}

/// What carries data, each with its sender.
fn transfers(turns: &[Turn]) -> impl Iterator<Item = (u32, &Transfer)> {
    let all = turns.iter().flat_map(|turn| turn.replies.iter().chain(&*turn.transfers).map(|it| (turn.pid, it)));
    all.filter(|(_, transfer)| transfer.kind != TransferKind::Get)
}

/// The same, for one target. A turn's lists are sorted by target, so the others' transfers are not looked at.
fn arriving(pid: u32, turns: &[Turn]) -> impl Iterator<Item = (u32, &Transfer)> {
    let lists = turns.iter().flat_map(|turn| [(turn.pid, &turn.replies), (turn.pid, &turn.transfers)]);
    let own = lists.flat_map(move |(sender, all)| {
        let rest = &all[all.partition_point(|it| u32::from(it.target) < pid)..];
        rest.iter().take_while(move |it| u32::from(it.target) == pid).map(move |it| (sender, it))
    });
    own.filter(|(_, transfer)| transfer.kind != TransferKind::Get)
}

fn flows(turns: &[Turn]) -> Vec<Flow> {
    let mut flows = BTreeMap::new();
    for (sender, transfer) in transfers(turns) {
        let (from, to, kind) = (sender as u16, transfer.target, transfer.kind);
        let flow = flows.entry((from, to, kind)).or_insert(Flow { from, to, kind, count: 0, words: 0 });
        (flow.count, flow.words) = (flow.count + 1, flow.words + transfer.words());
    }
    flows.into_values().collect()
}

fn details(pid: u32, after: &dyn Simulation, delivered: &[Turn], most: usize) -> ProcessorDetails {
    let Some(at_barrier) = after.processor(pid) else { return ProcessorDetails::default() };
    let computed = at_barrier.processor.contents(most);
    let landed = (!delivered.is_empty()).then(|| at_barrier.landed().ok()).flatten().map(|it| it.contents(most));
    let ProcessorContents { calls, lists } = landed.unwrap_or_else(|| computed.clone());
    let of_kind = |kind| arriving(pid, delivered).map(|(_, it)| it).filter(move |it| it.kind == kind);
    let registered = computed.lists.iter().zip(lists).map(|(old, new)| list(old, new, of_kind(TransferKind::Put)));
    let brought = [("replies", TransferKind::Reply), ("messages", TransferKind::Send)]
        .into_iter()
        .filter_map(|(name, kind)| brought(name, of_kind(kind), most));
    let lists = registered.chain(brought).collect();
    ProcessorDetails { calls: [computed.calls, calls], lists }
}

fn list<'a>(old: &ListContents, new: ListContents, puts: impl Iterator<Item = &'a Transfer>) -> ListView {
    let (width, shown) = new.columns.unwrap_or((1, 1));
    let mut landed = vec![false; new.cells.len()];
    for put in puts.filter(|put| put.list() == new.name) {
        let [from, to] = [put.range().start, put.range().end].map(|row| row.saturating_mul(shown).min(landed.len()));
        landed[from..to].fill(true);
    }
    // A put of rows can make a matrix of a list of `None`.
    let before = |nth: usize| old.cells.get(nth).filter(|_| old.columns == new.columns).cloned().unwrap_or_default();
    ListView {
        is_registered: true,
        is_cut: new.cells.len() < new.length.saturating_mul(width),
        columns: new.columns.map(|_| shown),
        cells: new.cells.iter().enumerate().map(|(nth, cell)| [before(nth), cell.clone()]).collect(),
        name: new.name,
        landed,
    }
}

/// The items of these transfers, one after another. `None` if there are none.
fn brought<'a>(name: &str, transfers: impl Iterator<Item = &'a Transfer>, most: usize) -> Option<ListView> {
    let mut items = transfers.flat_map(|it| match &it.data {
        Value::List(items) => &items[..],
        other => std::slice::from_ref(other),
    });
    let in_brief = |item: &Value| if item.as_f64().is_some() { item.clone() } else { item.brief(24).as_str().into() };
    let cells: Vec<_> = items.by_ref().take(most).map(|item| [Value::None, in_brief(item)]).collect();
    (!cells.is_empty()).then(|| ListView {
        name: name.to_owned(),
        is_registered: false,
        is_cut: items.next().is_some(),
        columns: None,
        landed: vec![true; cells.len()],
        cells,
    })
}

pub fn inspect(viewed: &ViewedStep, pid: u32) -> Option<Inspection> {
    let ViewedStep { superstep, after, record, .. } = viewed;
    after.processor(pid)?;
    let listed = |all: &mut dyn Iterator<Item = (u32, &Transfer)>| {
        let entry = |(other, transfer): (u32, &Transfer)| InspectedMessage {
            vertex: other,
            name: format!("processor {other}"),
            worker: None,
            payload: described(transfer),
            data: String::new(),
        };
        let first: Vec<_> = all.take(MOST_LISTED).map(entry).collect();
        let count = first.len() + all.count();
        (first, count)
    };
    let own = record.turns.iter().position(|turn| turn.pid == pid).map_or(&[][..], |nth| &record.turns[nth..=nth]);
    let value = after.value(pid);
    Some(Inspection {
        vertex: pid,
        superstep: *superstep,
        name: pid.to_string(),
        marks: viewed.marks(pid),
        after: (value.brief(60), value.brief(2000)),
        read: listed(&mut arriving(pid, &record.turns)),
        sent: listed(&mut transfers(own).map(|(_, transfer)| (transfer.target.into(), transfer))),
        log: own.iter().flat_map(|turn| &turn.log).take(MOST_LISTED).cloned().collect(),
        processor: Some(details(pid, &**after, &record.turns, INSPECTED_CELLS)),
        ..Inspection::default()
    })
}

fn described(transfer: &Transfer) -> String {
    match transfer.kind {
        TransferKind::Send => format!("send {}", transfer.data.brief(40)),
        kind => format!("{} {} = {}", kind.name(), transfer.place(), transfer.data.brief(40)),
    }
}
