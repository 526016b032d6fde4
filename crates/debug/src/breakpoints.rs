//! Breakpoints, and the same tests as filters.

use superstep_answers::{Breakpoint, Hit};
use superstep_base::{Error, Result, Value, abridged, grouped};
use superstep_engine::{VertexCall, call_again, master_again};
use superstep_programs::Script;

use crate::debuggee::{Debuggee, contrasted, said, some_of};
use crate::job::{each, history, pause, report_progress};
use crate::lines;
use crate::past::{VertexSnapshot, began, reach, require, with_state};

/// A breakpoint, ready to be tried on supersteps.
enum CompiledBreakpoint<'a> {
    Line(usize),
    Changes(u32),
    Condition(Condition<'a>),
}

struct Condition<'a> {
    text: &'a str,
    script: Script,
    /// Values often differ in type, so a vertex for which it fails is only no match.
    /// The failure is reported if there was no other answer at all.
    failure: Option<Error>,
    answered: bool,
}

pub async fn filter(debuggee: &Debuggee, breakpoint: &Breakpoint, superstep: u32) -> Result<Hit> {
    let mut test = CompiledBreakpoint::new(debuggee, breakpoint)?;
    require(superstep).await?;
    let hit = test.hit(debuggee, superstep, true).await?;
    test.soundness()?;
    Ok(hit.unwrap_or(Hit { superstep, slots: Vec::new(), first: None, text: "No vertex matches.".into() }))
}

pub async fn seek(
    debuggee: &Debuggee,
    breakpoints: &[Breakpoint],
    from: Option<u32>,
    forwards: bool,
) -> Result<Option<Hit>> {
    let mut tests = breakpoints
        .iter()
        .map(|breakpoint| CompiledBreakpoint::new(debuggee, breakpoint))
        .collect::<Result<Vec<_>>>()?;
    let mut next = match from {
        _ if tests.is_empty() => None,
        None => forwards.then_some(0),
        Some(from) if forwards => from.checked_add(1),
        Some(from) => {
            reach(from).await;
            from.min(history(|history| history.supersteps())).checked_sub(1)
        }
    };
    while let Some(superstep) = next
        && began(superstep).await
    {
        let mut first = None;
        for test in &mut tests {
            first = first.or(test.hit(debuggee, superstep, false).await?);
        }
        if let Some(mut hit) = first {
            // A misspelt condition must not pass for one that is merely false.
            for error in tests.iter().filter_map(|test| test.soundness().err()) {
                hit.text +=
                    &format!(" A condition has only failed so far: {}.", error.fault().message.trim_end_matches('.'));
            }
            return Ok(Some(hit));
        }
        report_progress(format!("No hit in {} {}", debuggee.start.setup().unit(), grouped(superstep)), None);
        pause().await;
        next = if forwards { superstep.checked_add(1) } else { superstep.checked_sub(1) };
    }
    tests.iter().try_for_each(CompiledBreakpoint::soundness).map(|()| None)
}

impl<'a> CompiledBreakpoint<'a> {
    fn new(debuggee: &Debuggee, breakpoint: &'a Breakpoint) -> Result<Self> {
        Ok(match breakpoint {
            Breakpoint::Line(line) => Self::Line(*line),
            Breakpoint::Changes(slot) => Self::Changes(debuggee.known(*slot)?.slot),
            Breakpoint::Condition(text) => {
                let script = debuggee.script.asking(text)?;
                Self::Condition(Condition { text, script, failure: None, answered: false })
            }
        })
    }

    fn soundness(&self) -> Result<()> {
        match self {
            Self::Condition(Condition { failure: Some(error), answered: false, .. }) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    async fn hit(&mut self, debuggee: &Debuggee, superstep: u32, sleepers_too: bool) -> Result<Option<Hit>> {
        let who = |slots: &[u32]| some_of(&slots.iter().map(|&slot| debuggee.named(slot)).collect::<Vec<_>>());
        let (slots, event) = match self {
            Self::Line(line) => {
                let (counts, slots) = lines::count(debuggee, superstep, Some(*line)).await?;
                let who = if slots.is_empty() { "the master".into() } else { who(&slots) };
                (slots, counts.iter().any(|count| count.line == *line).then(|| format!("{who} took line {line}")))
            }
            Self::Changes(slot) => {
                let before = with_state(superstep, |state| VertexSnapshot::of(state, *slot).value).await;
                let after = with_state(superstep + 1, |state| VertexSnapshot::of(state, *slot).value).await;
                let change = match (&before, &after) {
                    (Some(old), Some(new)) if old != new => {
                        Some(format!("went from {}", contrasted(old, new).join(" to ")))
                    }
                    (None, Some(new)) => Some(format!("was added with {}", said(new))),
                    (Some(_), None) => Some("was removed".into()),
                    _ => None,
                };
                (vec![*slot], change.map(|change| format!("{} {change}", debuggee.name(*slot))))
            }
            Self::Condition(condition) => {
                let slots = condition.matches(debuggee, superstep, sleepers_too).await;
                let event = format!("`{}` holds for {}", abridged(condition.text.trim(), 60), who(&slots));
                let event = (!slots.is_empty()).then_some(event);
                (slots, event)
            }
        };
        let (first, unit) = (slots.first().map(|&slot| debuggee.named(slot)), debuggee.start.setup().unit());
        Ok(event.map(|event| Hit { superstep, slots, first, text: format!("In {unit} {superstep}, {event}.") }))
    }
}

impl Condition<'_> {
    async fn matches(&mut self, debuggee: &Debuggee, superstep: u32, sleepers_too: bool) -> Vec<u32> {
        let (inputs, before) = with_state(superstep, |state| {
            let slots = if sleepers_too { (0..state.setup().slots()).collect() } else { state.due() };
            let facts = |slot| (slot, state.inbox(slot), state.value(slot), state.vertex_status(slot).due());
            (master_again(&debuggee.script, state), slots.into_iter().map(facts).collect::<Vec<_>>())
        })
        .await;
        let Ok(inputs) = inputs else { return Vec::new() };
        let questions: Vec<(VertexCall, [Value; 4])> = with_state(superstep + 1, |state| {
            let left = before.into_iter().filter(|(slot, ..)| state.vertex_status(*slot).exists);
            let question = |(slot, inbox, old, ran): (u32, Vec<Value>, Value, bool)| {
                let call = VertexCall::of(state, slot);
                let halted = !call.active;
                (call, [Value::List(inbox.into()), old, ran.into(), halted.into()])
            };
            left.map(question).collect()
        })
        .await;
        let (script, mut slots) = (&self.script, Vec::new());
        let ask = |(call, facts): &(VertexCall, [Value; 4])| {
            let (effects, ended) = call_again(script, &*debuggee.start, &inputs, call, facts);
            ended.map(|()| effects.value.truth())
        };
        each(&questions, ask, |(call, _), answer| match answer {
            Ok(holds) => {
                self.answered = true;
                slots.extend(holds.then_some(call.slot));
            }
            Err(error) => drop(self.failure.get_or_insert_with(|| Script::in_condition(error))),
        })
        .await;
        slots
    }
}
