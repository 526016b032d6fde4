//! Runs a program again with its mail in another order, or with the combiner switched the other way.
//!
//! A finding takes two things: the result differs, and some single call answers differently when nothing but its inbox
//! is varied. The second keeps rounding from being a finding even where a long run has blown it up.

use superstep_answers::{Finding, FindingKind, NamedVertex};
use superstep_base::{Random, Result, Value, counted, grouped};
use superstep_engine::{Effects, Simulation, VertexCall, master_again};
use superstep_graph::Id;
use superstep_model::Status;
use superstep_programs::{Detail, inbox_text};

use crate::debuggee::{Debuggee, inbox};
use crate::job::{each, history, pause, report_progress};
use crate::past::calls_in;
use crate::tolerance::{Tolerance, all_ids};
use crate::wording::{contrasted, in_sentence, on_line, vertex_list};

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    AsSent,
    Reversed,
    Shuffled(u64),
}

/// How mail reaches `compute`.
#[derive(Clone, Copy)]
pub struct MailOrder {
    pub order: Order,
    pub combine: bool,
}

impl MailOrder {
    fn places(self, superstep: u32, id: &Id, count: usize) -> Vec<usize> {
        let mut places: Vec<usize> = (0..count).collect();
        match self.order {
            Order::AsSent => {}
            Order::Reversed => places.reverse(),
            Order::Shuffled(seed) => {
                let random = Random::new(seed).keyed(superstep.into());
                id.to_string().bytes().fold(random, |random, byte| random.keyed(byte.into())).shuffle(&mut places);
            }
        }
        places
    }

    /// Rearranges the mail that waits in `run`, whose own combiner is off, and runs one superstep.
    fn step(self, run: &mut dyn Simulation) -> Result<()> {
        let superstep = run.supersteps();
        run.rearrange(&mut |id, count| self.places(superstep, &id, count), self.combine)?;
        run.step().map(drop)
    }

    fn inbox(self, debuggee: &Debuggee, superstep: u32, slot: u32, mail: &[Value]) -> Result<Vec<Value>> {
        let places = self.places(superstep, &debuggee.start.setup().id(slot), mail.len());
        inbox(&debuggee.script, self.combine, places.into_iter().map(|place| &mail[place]))
    }

    fn described(self) -> &'static str {
        match (self.order, self.combine) {
            (Order::AsSent, true) => "With the combiner on",
            (Order::AsSent, false) => "With the combiner off",
            (Order::Reversed, _) => "With each inbox reversed",
            (Order::Shuffled(_), _) => "With each inbox shuffled",
        }
    }
}

fn start(debuggee: &Debuggee) -> Result<Box<dyn Simulation>> {
    debuggee.source.start(debuggee.start.setup().graph(), &debuggee.options().with(|it| it.combiner = false))
}

/// The finding, if `delivery` changes the result of the run, which has halted, or if the rerun gives no result.
pub async fn rerun(debuggee: &Debuggee, delivery: MailOrder) -> Result<Option<Finding>> {
    let (mut run, mut ended, took) = (start(debuggee)?, Ok(()), history(|history| history.supersteps()));
    while run.status().is_none() && ended.is_ok() {
        let (now, how) = (run.supersteps(), delivery.described());
        report_progress(format!("{how}: superstep {}", grouped(now)), (now < took).then(|| now as f32 / took as f32));
        ended = delivery.step(&mut *run);
        pause().await;
    }
    let is_whole = ended.is_ok() && run.status() == Some(Status::Halted);
    // Mail that is not combined may be too much for a call, which says nothing about the call's result.
    let is_too_much = !delivery.combine && ended.as_ref().is_err_and(|error| error.fault().is_limit);
    let (vertices, outcome) = match ended {
        Err(error) => (Vec::new(), format!("the run fails: {}", error.fault().message.trim_end_matches('.'))),
        Ok(()) if !is_whole => {
            (Vec::new(), format!("the run has not ended after {}", counted(run.supersteps(), "superstep")))
        }
        Ok(()) => match difference(debuggee, &*history(|history| history.last()), &*run) {
            Some(difference) => difference,
            None => return Ok(None),
        },
    };
    drop(run);
    let found = if is_too_much { None } else { evidence(debuggee, delivery, took).await? };
    let Some(OrderEvidence { vertex, superstep, line, text }) = found else {
        let text = format!("{}, {outcome}. So it is not known whether that changes the result.", delivery.described());
        let kind = FindingKind::Limit;
        return Ok((!is_whole).then_some(Finding {
            kind,
            vertex: None,
            superstep: None,
            line: None,
            vertices,
            cycle: None,
            text,
        }));
    };
    let kind =
        if delivery.order == Order::AsSent { FindingKind::CombinerChangesResult } else { FindingKind::OrderDependent };
    let text = format!("{}, {outcome}. {text}", delivery.described());
    let vertices = if vertices.is_empty() { vec![vertex.clone()] } else { vertices };
    Ok(Some(Finding { kind, vertex: Some(vertex), superstep: Some(superstep), line, vertices, cycle: None, text }))
}

pub fn difference(
    debuggee: &Debuggee,
    usual: &dyn Simulation,
    other: &dyn Simulation,
) -> Option<(Vec<NamedVertex>, String)> {
    let differences = Tolerance::for_values(usual).differences([other, usual], all_ids([usual, other]));
    let vertices: Vec<NamedVertex> = differences.iter().map(|(id, _)| debuggee.named_by_id(id)).collect();
    if let Some((NamedVertex { label, .. }, (_, values))) = vertices.first().zip(differences.first()) {
        let example = match values {
            [Some(now), Some(usual)] => format!("{label} has {}", contrasted(now, usual).join(", not ")),
            [None, _] => format!("{label} is gone"),
            [Some(_), None] => format!("{label} is there"),
        };
        let text = format!("the result changes at {}: {example}", vertex_list(&vertices));
        return Some((vertices, text));
    }
    let alike = Tolerance::with_floor(1e-12);
    let mut totals = debuggee.aggregators.iter().zip(other.aggregates().iter().zip(usual.aggregates()));
    let (aggregator, (now, usual)) = totals.find(|(_, (now, usual))| !alike.values(now, usual))?;
    Some((vertices, format!("the aggregate `{}` ends as {}", aggregator.name, contrasted(now, usual).join(", not "))))
}

struct OrderEvidence {
    vertex: NamedVertex,
    superstep: u32,
    line: Option<usize>,
    text: String,
}

/// The first call of the usual run that `delivery` changes. One that only reorders a set, a dict or its own
/// sends serves if there is no other.
async fn evidence(debuggee: &Debuggee, delivery: MailOrder, took: u32) -> Result<Option<OrderEvidence>> {
    let usual = MailOrder { order: Order::AsSent, combine: debuggee.start.setup().combines };
    // Slots differ between runs, so the calls of this rerun need a debuggee of their own.
    let run = start(debuggee)?;
    let rerun_debuggee = Debuggee::new(&debuggee.source, &*run)?;
    let (there, mut run, mut weak) = (&rerun_debuggee, run, None);
    for superstep in 0..took {
        report_progress(format!("Looking for the call that depends on it: superstep {}", grouped(superstep)), None);
        let inputs = master_again(&there.script, &*run)?;
        let calls = calls_in(&*run, run.due().into_iter().filter(|&slot| run.vertex_status(slot).mail > 1));
        let inboxes = |call: &VertexCall, mail: &[Value]| {
            [usual, delivery].map(|way| way.inbox(there, superstep, call.slot, mail))
        };
        let differs = |(call, mail): &(VertexCall, Vec<Value>)| {
            let [a, b] = inboxes(call, mail).map(|inbox| there.call(&inputs, call, &inbox?));
            let (Ok(a), Ok(b)) = (a, b) else { return Some(true) };
            let alike = Tolerance::for_call(&[mail, std::slice::from_ref(&call.value)].concat());
            (!same_effects(Tolerance { ordered: true, ..alike }, &a, &b)).then(|| !same_effects(alike, &a, &b))
        };
        let mut first = [None, None];
        each(&calls, differs, |call, differs| {
            if let Some(strongly) = differs {
                first[usize::from(strongly)].get_or_insert_with(|| call.clone());
            }
        })
        .await;
        let [weakly, strongly] = first.map(|found| {
            let (call, mail) = found?;
            let [a, b] = inboxes(&call, &mail).map(Result::unwrap_or_default);
            let [watched, other] = [&a, &b].map(|inbox| there.watch(Detail::Effects, &inputs, &call, inbox));
            let (name, [given, varied]) = (there.label(call.slot), [a, b].map(|inbox| inbox_text(&inbox)));
            let (line, action, instead) = match (&watched.effects.value, &other.effects.value) {
                _ if other.ended.is_err() => {
                    (other.ended.err().and_then(|error| error.fault().line), "gets through".into(), "fails".into())
                }
                (a, b) if a != b => {
                    let ([a, b], line) = (contrasted(a, b), watched.line_of_change(there));
                    (line.or(other.line_of_change(there)), format!("ends with {a}"), format!("ends with {b}"))
                }
                (value, _) => {
                    let line = watched.line_of_send(there, |_| true).or(other.line_of_send(there, |_| true));
                    (line, format!("ends with {}", in_sentence(value)), "sends, aggregates or votes otherwise".into())
                }
            };
            // The fault is more often where the mail is read than where its result is stored.
            let line = watched.line_reading_mail(there).or(line);
            let text = format!(
                "It starts in superstep {superstep}, where {name} reads {given}{} and {action}; given {varied} it {instead}.",
                on_line(line)
            );
            Some(OrderEvidence { vertex: debuggee.named_by_id(&there.start.setup().id(call.slot)), superstep, line, text })
        });
        if strongly.is_some() {
            return Ok(strongly);
        }
        weak = weak.or(weakly);
        usual.step(&mut *run)?;
        pause().await;
    }
    Ok(weak)
}

fn same_effects(alike: Tolerance, a: &Effects, b: &Effects) -> bool {
    let parts = |effects: &Effects| -> [Vec<Value>; 5] {
        let entry = |slots: &[u32], value: Option<&Value>| {
            Value::Tuple(slots.iter().map(|&slot| Value::Int(slot.into())).chain(value.cloned()).collect())
        };
        [
            effects.sent.iter().map(|(target, message)| entry(&[*target], Some(message))).collect(),
            effects.aggregated.iter().zip(0..).map(|(given, index)| entry(&[index], given.as_ref())).collect(),
            effects.requested.iter().map(|(slot, value)| entry(&[*slot], value.as_ref())).collect(),
            effects.requested_edges.iter().map(|(ends, value)| entry(ends, value.as_ref())).collect(),
            effects.edges.iter().flatten().map(|(target, value)| entry(&[*target], Some(value))).collect(),
        ]
    };
    a == b
        || a.halted == b.halted
            && alike.values(&a.value, &b.value)
            && parts(a).into_iter().zip(parts(b)).all(|(a, b)| alike.bags(a, b))
}
