//! The picture of one superstep.

use superstep_base::Value;
use superstep_engine::{Record, Simulation, Traffic};
use superstep_model::Model;
use superstep_wire::{AddedVertex, Cell, Frame, Marks, StepFacts, VertexSample, WorkerQueues, is_drawn};

use super::{ViewedStep, field, lines, mail, processors, vertex_title};
use crate::layout::GraphLayout;

const MOST_INBOXES: usize = 2000;
const MOST_LOG_LINES: usize = 100;
const MOST_QUEUED: usize = 60;
const MOST_NAMES: usize = 4;

/// Scales are fitted to the `scale_states` too, so that a colour keeps its meaning. The last is the furthest state of the run.
pub fn frame(
    viewed: &ViewedStep,
    scale_states: &[Box<dyn Simulation>],
    field: Option<String>,
    layout: &mut GraphLayout,
) -> Frame {
    let ViewedStep { before, after, record, .. } = viewed;
    if after.setup().model == Model::Processors {
        return processors::frame(viewed);
    }
    let last = &**scale_states.last().unwrap_or(after);
    let (before, after, slots) = (&**before, &**after, 0..last.setup().slots());
    let (fields, first_field) = field::fields(&[last, after, before]);
    let field = field.filter(|field| field.is_empty() || fields.contains(field)).unwrap_or(first_field);
    let is_drawn = is_drawn(&last.setup().graph().summary());
    let cells = |state: &dyn Simulation| {
        slots
            .clone()
            .take_while(|_| is_drawn)
            .map(|slot| Cell::from(&field::read(state, slot, &field)))
            .collect::<Vec<_>>()
    };
    let (old, new) = (cells(before), cells(after));
    let elsewhere = scale_states.iter().flat_map(|state| cells(&**state)).filter_map(|cell| cell.number());
    let numbers = old.iter().chain(&new).filter_map(Cell::number).chain(elsewhere);
    let range = numbers.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), x| (least.min(x), most.max(x)));

    let marks: Vec<Marks> = slots.clone().map(|slot| viewed.marks(slot)).collect();
    let (mut payloads, mut arrived, signal) = (Vec::new(), vec![0u32; slots.len()], Value::from("!"));
    mail::messages(after, record).for_each(|(_, target, _)| arrived[target as usize] += 1);
    let (is_gas, sent) = (after.setup().model == Model::Gas, arrived.iter().map(|&count| count as usize).sum());
    let messages =
        mail::messages(after, record).map(|(from, to, message)| (from, to, if is_gas { &signal } else { message }));
    let messages = mail::sample(messages.take_while(|_| is_drawn), sent, &mut payloads);
    let gathers = record.gathers.iter().map(|gather| (gather.other, gather.vertex, &gather.value));
    let gathers = mail::sample(gathers.take_while(|_| is_drawn), record.gathers.len(), &mut payloads);
    let with_mail = slots.clone().filter(|&slot| arrived[slot as usize] > 0 && marks[slot as usize].has(Marks::EXISTS));
    let inboxes = match is_gas {
        true => record
            .totals
            .iter()
            .filter(|(_, total)| *total != Value::None)
            .take(MOST_INBOXES)
            .map(|(slot, total)| (*slot, 1, total.brief(12)))
            .collect(),
        false => with_mail
            .clone()
            .take(MOST_INBOXES)
            .map(|slot| (slot, arrived[slot as usize], brief_inbox(&after.inbox(slot))))
            .collect(),
    };
    let (traffic, leaving) = match &record.traffic {
        Some(Traffic { matrix, leaving, .. }) => (matrix.clone(), *leaving),
        None => (vec![0; after.setup().options.workers.pow(2)], 0),
    };
    let facts = StepFacts {
        sent: sent as u64,
        leaving,
        in_words: after.setup().options.words,
        delivered: with_mail.map(|slot| u64::from(arrived[slot as usize])).sum(),
        edges_called: record.gathers.len() + record.triplets.len(),
        ..facts(after, &marks)
    };
    let queue = |state: &dyn Simulation| {
        let all = if state.setup().asynchronous { state.queue() } else { Vec::new() };
        (all.iter().copied().take(MOST_QUEUED).collect(), all.len())
    };
    let names = after.setup().aggregators.clone();
    let lines = (after.reshaped() && is_drawn).then(|| lines::between(before, after));
    let added = if is_drawn { layout.place_added(last, lines.as_ref()) } else { &[] };
    let added = added.iter().zip(last.setup().graph().num_vertices() as u32..last.setup().slots());
    let added = added
        .map(|(&point, slot)| AddedVertex { name: last.setup().id(slot).to_string(), point, worker: last.worker(slot) })
        .collect();
    Frame {
        superstep: viewed.superstep,
        facts,
        look: field::look(last, &field),
        inboxes,
        decisions: record.set_by_master.iter().map(|&i| (names[i].clone(), record.seen[i].brief(60))).collect(),
        log: log(record),
        messages,
        gathers,
        payloads,
        traffic,
        triplets: record.triplets.iter().take(MOST_INBOXES).map(|triplet| [triplet.src, triplet.dst]).collect(),
        locked: record.locked.clone(),
        queue: [before, after].map(queue),
        queues: queues(viewed),
        before: old,
        after: new,
        marks: if is_drawn { marks } else { Vec::new() },
        range,
        fields,
        field,
        lines: lines.map(Into::into),
        added,
        ..Frame::default()
    }
}

pub fn log(record: &Record) -> (Vec<(String, String)>, usize) {
    let who = |vertex: &Option<_>| vertex.as_ref().map_or("master".into(), ToString::to_string);
    let lines = record.log.iter().take(MOST_LOG_LINES).map(|line| (who(&line.vertex), line.text.clone()));
    (lines.collect(), record.log.len())
}

fn queues(ViewedStep { before, record, .. }: &ViewedStep) -> Vec<WorkerQueues> {
    let mut all = vec![WorkerQueues::default(); before.setup().options.workers];
    for slot in (0..before.setup().slots()).filter(|&slot| before.vertex_status(slot).exists) {
        let WorkerQueues { vertices, inbox, .. } = &mut all[usize::from(before.worker(slot).unwrap_or(0))];
        vertices.names.extend((vertices.count < MOST_NAMES).then(|| vertex_title(&**before, slot)));
        vertices.count += 1;
        *inbox += before.vertex_status(slot).mail as u64;
    }
    for sending in &record.mail {
        all[usize::from(before.worker(sending.sender).unwrap_or(0))].outbox +=
            sending.targets(before.setup()).len() as u64;
    }
    all
}

fn brief_inbox(inbox: &[Value]) -> String {
    let text = inbox.iter().take(4).map(|message| message.brief(12)).collect::<Vec<_>>().join(", ");
    if inbox.len() > 3 || text.chars().count() > 14 { format!("×{}", inbox.len()) } else { text }
}

fn facts(after: &dyn Simulation, marks: &[Marks]) -> StepFacts {
    let few = |with: u8, without: u8| {
        let slots = || (0..).zip(marks).filter(move |(_, marks)| marks.has(with) && !marks.has(without));
        VertexSample {
            count: slots().count(),
            names: slots().take(MOST_NAMES).map(|(slot, _)| vertex_title(after, slot)).collect(),
        }
    };
    StepFacts {
        vertices: few(Marks::EXISTED, 0).count,
        ran: few(Marks::RAN, 0),
        changed: few(Marks::CHANGED, 0).count,
        active: few(Marks::ACTIVE, 0),
        woken: few(Marks::HAS_MAIL, Marks::ACTIVE),
        appeared: few(Marks::EXISTS, Marks::EXISTED),
        vanished: few(Marks::EXISTED, Marks::EXISTS),
        voted: few(Marks::RAN, Marks::ACTIVE).count,
        waiting: (0..marks.len() as u32).map(|slot| after.vertex_status(slot).mail as u64).sum(),
        ..StepFacts::default()
    }
}
