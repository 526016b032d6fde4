//! One vertex in one superstep.

use superstep_base::{Value, abridged, counted, distinguished};
use superstep_debug::History;
use superstep_engine::EvaluatedTriplet;
use superstep_model::{EdgeOrigin, Model};
use superstep_wire::{InspectedMessage, Inspection};

use super::{ViewedStep, processors, vertex_title};

const MOST_LISTED: usize = 100;
/// The history looks back this many supersteps, and shows this many values.
const LOOK_BACK: u32 = 200;
const MOST_VALUES: usize = 8;

pub fn inspect(viewed: &mut ViewedStep, history: &mut History, vertex: u32) -> Option<Inspection> {
    if viewed.after.setup().model == Model::Processors {
        return processors::inspect(viewed, vertex);
    }
    let superstep = viewed.superstep;
    if let Some(earlier) = superstep.and_then(|superstep| superstep.checked_sub(1)) {
        viewed.earlier.get_or_insert_with(|| history.watch(earlier).record);
    }
    let ViewedStep { before, after, record, earlier, .. } = &*viewed;
    let id = (vertex < after.setup().slots()).then(|| after.setup().id(vertex))?;
    let worker = after.worker(vertex);
    let list = |all: &mut dyn Iterator<Item = (u32, &Value)>| {
        let entry = |(other, payload): (u32, &Value)| InspectedMessage {
            vertex: other,
            name: vertex_title(&**after, other),
            worker: after.worker(other).filter(|other| Some(*other) != worker),
            payload: payload.brief(120),
            data: String::new(),
        };
        let first: Vec<_> = all.take(MOST_LISTED).map(entry).collect();
        let count = first.len() + all.count();
        (first, count)
    };
    let inbox = before.inbox(vertex);
    let mail_before = earlier.iter().filter(|_| !inbox.is_empty()).flat_map(|record| &record.mail);
    let read = list(&mut mail_before.flat_map(|sending| {
        sending
            .targets(after.setup())
            .iter()
            .filter(|&&target| target == vertex)
            .map(|_| (sending.sender, &sending.message))
    }));
    let gathered =
        record.gathers.iter().filter(|gather| gather.vertex == vertex).map(|gather| (gather.other, &gather.value));
    let (is_gas, total) = (after.setup().model == Model::Gas, record.totals.iter().find(|(slot, _)| *slot == vertex));
    let read = if is_gas { list(&mut { gathered }) } else { read };
    let merged = if is_gas {
        total.map(|(_, total)| total).filter(|_| read.1 > 1)
    } else {
        inbox.first().filter(|_| read.1 > inbox.len())
    };
    let triplet = |EvaluatedTriplet { src, dst, value, messages }: &EvaluatedTriplet| {
        let end = |slot: u32| format!("{} ({})", vertex_title(&**after, slot), after.value(slot).brief(12));
        format!(
            "{} → {}, weight {}: {}",
            end(*src),
            end(*dst),
            Value::Float(*value).brief(12),
            counted(messages.len(), "message")
        )
    };
    let triplets = record
        .triplets
        .iter()
        .filter(|triplet| [triplet.src, triplet.dst].contains(&vertex))
        .take(MOST_LISTED)
        .map(triplet);
    let own_mail = record.mail.iter().filter(|sending| sending.sender == vertex);
    let sent = list(
        &mut own_mail
            .flat_map(|sending| sending.targets(after.setup()).iter().map(|&target| (target, &sending.message))),
    );
    let both = [before.value(vertex), after.value(vertex)];
    let (briefs, exact) =
        (distinguished(&both, 60), |it: &Value| if it.as_f64().is_some() { it.to_string() } else { it.brief(2000) });
    let texts = |side: usize| (briefs[side].clone(), exact(&both[side]));
    let (graph, mut edges) =
        (after.setup().graph(), list(&mut after.edges(vertex).iter().map(|(target, value)| (*target, value))));
    for (edge, origin) in edges.0.iter_mut().zip(after.edge_origins(vertex)) {
        if let EdgeOrigin::Loaded(arc) = origin {
            let pairs = attributes(&graph.arc_data(after.setup().undirected, arc as usize));
            edge.data = pairs.iter().map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join(", ");
        }
    }
    let is_own = (vertex as usize) < graph.num_vertices();
    Some(Inspection {
        data: if is_own { attributes(&graph.vertex_data(vertex as usize)) } else { Vec::new() },
        processor: None,
        vertex,
        superstep,
        name: after
            .setup()
            .graph()
            .label(vertex as usize)
            .map_or_else(|| id.to_string(), |label| format!("{label} ({id})")),
        worker,
        marks: viewed.marks(vertex),
        before: texts(0),
        after: texts(1),
        combined: merged.map(|merged| merged.brief(120)),
        triplets: triplets.collect(),
        edges,
        log: record
            .log
            .iter()
            .filter(|line| line.vertex.as_ref() == Some(&id))
            .take(MOST_LISTED)
            .map(|line| line.text.clone())
            .collect(),
        history: values(history, vertex, after.supersteps()),
        read,
        sent,
    })
}

fn attributes(data: &Value) -> Vec<(String, String)> {
    let Value::Dict(pairs) = data else { return Vec::new() };
    let text = |value: &Value| if let Value::Text(text) = value { abridged(text, 120) } else { value.brief(120) };
    pairs.iter().take(MOST_LISTED).map(|(name, value)| (text(name), text(value))).collect()
}

fn values(history: &mut History, vertex: u32, until: u32) -> (Vec<(Option<u32>, String)>, bool) {
    let (from, mut values) = (until.saturating_sub(LOOK_BACK), Vec::<(Option<u32>, Value)>::new());
    history.visit(from..=until, |state| {
        let value = state.value(vertex);
        if state.vertex_status(vertex).exists && values.last().is_none_or(|(_, last)| *last != value) {
            values.push((state.supersteps().checked_sub(1), value));
        }
    });
    let shown = &values[values.len().saturating_sub(MOST_VALUES)..];
    let texts = distinguished(&shown.iter().map(|(_, value)| value.clone()).collect::<Vec<_>>(), 24);
    (shown.iter().map(|(superstep, _)| *superstep).zip(texts).collect(), from > 0 || shown.len() < values.len())
}
