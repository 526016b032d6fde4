//! Says what keeps a run from ending: which vertices, and by which line.

use std::collections::{BTreeMap, BTreeSet};

use superstep_answers::{Cycle, Finding, FindingKind, NamedVertex};
use superstep_base::{Result, counted, grouped};
use superstep_engine::Record;
use superstep_model::Model;
use superstep_programs::Detail;

use crate::awake::woken_by;
use crate::blame::VertexAction;
use crate::cycle::is_shuffled;
use crate::debuggee::{Debuggee, TracedCall};
use crate::job::{history, pause, report_progress};
use crate::past;
use crate::past::{VertexSnapshot, with_state};
use crate::wording::{contrasted, in_sentence, on_line, vertex_list};

/// What the vertices do in some supersteps. Each map gives the first superstep in which a vertex did it.
#[derive(Default)]
struct Activity {
    changing: BTreeMap<u32, u32>,
    sending: BTreeMap<u32, u32>,
    never_voting: BTreeSet<u32>,
    /// The first superstep after which `idle` woke them all.
    woken: Option<u32>,
}

async fn activity(from: u32, supersteps: u32) -> Result<Activity> {
    let (mut run, mut activity) = (with_state(from, |state| state.fork()).await, Activity::default());
    // The other models have no votes: only signals or mail can keep them going.
    if run.setup().model == Model::Pregel {
        activity.never_voting = run.due().into_iter().filter(|&slot| run.vertex_status(slot).active).collect();
    }
    for superstep in from..from + supersteps {
        report_progress(
            "Looking at what keeps the run from ending".into(),
            Some((superstep - from) as f32 / supersteps as f32),
        );
        // A request can change a vertex that sleeps.
        let slots = if run.reshaped() { (0..run.setup().slots()).collect() } else { run.due() };
        let before: Vec<_> = slots.into_iter().map(|slot| (slot, VertexSnapshot::of(&*run, slot).value)).collect();
        let mut record = Record::default();
        run.recorded_step(&mut record)?;
        for (slot, _) in before.into_iter().filter(|(slot, old)| VertexSnapshot::of(&*run, *slot).value != *old) {
            activity.changing.entry(slot).or_insert(superstep);
        }
        for sending in
            record.mail.iter().filter(|mail| mail.targets(run.setup()).iter().any(|&to| run.vertex_status(to).exists))
        {
            activity.sending.entry(sending.sender).or_insert(superstep);
        }
        activity.woken = activity.woken.or(run.was_woken().then_some(superstep));
        activity.never_voting.retain(|&slot| run.vertex_status(slot).active && !run.was_woken());
        pause().await;
    }
    Ok(activity)
}

async fn watch(debuggee: &Debuggee, slot: u32, superstep: u32) -> Result<Option<(TracedCall, superstep_base::Value)>> {
    past::watch(debuggee, Detail::Effects, slot, superstep).await
}

/// The findings for a `cycle`, from the turn that starts at state `round_start`.
pub async fn of_cycle(debuggee: &Debuggee, cycle: Cycle, round_start: u32) -> Result<Vec<Finding>> {
    let Activity { changing, sending, never_voting, woken } = activity(round_start, cycle.period).await?;
    if let Some(superstep) = woken {
        let line = woken_by(debuggee);
        let text = format!(
            "Whenever all have halted, `idle` wakes them again{}. {}",
            on_line(line),
            evidence(debuggee, cycle)
        );
        let (kind, superstep, cycle) = (FindingKind::NeverHalts, Some(superstep), Some(cycle));
        return Ok(vec![Finding { kind, vertex: None, superstep, line, vertices: Vec::new(), cycle, text }]);
    }
    let never_voting = never_voting.into_iter().map(|slot| (slot, round_start)).collect();
    // Values that oscillate always come with endless mail, so that is not reported as well.
    let sending = if changing.is_empty() { sending } else { BTreeMap::new() };
    let mut findings = Vec::new();
    for (kind, involved) in [
        (FindingKind::Oscillates, changing),
        (FindingKind::NeverHalts, never_voting),
        (FindingKind::EndlessMessages, sending),
    ] {
        let Some((&slot, &superstep)) = involved.first_key_value() else { continue };
        let vertices: Vec<NamedVertex> = involved.keys().map(|&slot| debuggee.named(slot)).collect();
        let (who, name, call) = (vertex_list(&vertices), debuggee.label(slot), watch(debuggee, slot, superstep).await?);
        let (line, text) = match kind {
            FindingKind::Oscillates => {
                let call = call.filter(|(watched, old)| watched.effects.value != *old);
                let line = call.as_ref().and_then(|(watched, _)| watched.line_of_change(debuggee));
                let example = call.map_or(String::new(), |(watched, old)| {
                    let change = contrasted(&old, &watched.effects.value).join(" to ");
                    format!(": {name} goes from {change}{}, and comes back", on_line(line))
                });
                (line, format!("The values of {who} go round with period {}{example}.", cycle.period))
            }
            FindingKind::NeverHalts => {
                let line = call.and_then(|(watched, _)| watched.line_that_avoided(debuggee, VertexAction::Vote));
                let how = match line {
                    Some(line) => format!("line {line} leads {name} past the vote"),
                    None => "compute ends without calling `vote_to_halt()`".into(),
                };
                let line = line.or_else(|| debuggee.source.outline().function("compute").map(|compute| compute.first));
                (line, format!("No vote to halt comes from {who}: {how}."))
            }
            _ => {
                let line = call.as_ref().and_then(|(watched, _)| watched.line_of_send(debuggee, |_| true));
                let sent = call.and_then(|(watched, _)| watched.effects.sent.into_iter().next());
                let signals = debuggee.start.setup().model == Model::Gas;
                let example = sent.map_or(String::new(), |(target, message)| {
                    let action =
                        if signals { "signalling".into() } else { format!("sending {} to", in_sentence(&message)) };
                    format!(": {name} keeps {action} {}{}", debuggee.label(target), on_line(line))
                });
                let flow = if signals {
                    format!("signals from {who} never stop")
                } else {
                    format!("mail from {who} never stops")
                };
                (line, format!("No value changes, yet {flow}{example}."))
            }
        };
        let (vertex, text) = (Some(debuggee.named(slot)), format!("{text} {}", evidence(debuggee, cycle)));
        findings.push(Finding { kind, vertex, superstep: Some(superstep), line, vertices, cycle: Some(cycle), text });
    }
    Ok(findings)
}

fn evidence(debuggee: &Debuggee, Cycle { from, period, proved }: Cycle) -> String {
    let (start, unit) = (&*debuggee.start, debuggee.start.setup().unit());
    let opening = if start.setup().asynchronous { "Update" } else { "Superstep" };
    let repeat = format!("{opening} {} starts from the same state as {unit} {}", grouped(from + period), grouped(from));
    if proved {
        return format!("{repeat}, which proves that the run never ends.");
    }
    let reads = match debuggee.source.outline() {
        outline if outline.reads_superstep && outline.reads_random => "`superstep` and `random()`",
        outline if outline.reads_random => "`random()`",
        _ => "`superstep`",
    };
    let reason = if is_shuffled(start) { "the order is random".into() } else { format!("the program reads {reads}") };
    let limit = counted(start.setup().limit(), unit);
    format!("{repeat}, and so on up to the limit of {limit}. This is observed, not proved, for {reason}.")
}

/// The finding for a run that has neither ended nor repeated.
pub async fn of_limit(debuggee: &Debuggee) -> Result<Finding> {
    let limit = history(|history| history.supersteps());
    let due = with_state(limit, |state| state.due()).await;
    let mut finding = Finding {
        kind: FindingKind::Limit,
        vertex: due.first().map(|&slot| debuggee.named(slot)),
        superstep: limit.checked_sub(1),
        line: None,
        vertices: due.iter().map(|&slot| debuggee.named(slot)).collect(),
        cycle: None,
        text: String::new(),
    };
    let (after, who) = (counted(limit, debuggee.start.setup().unit()), vertex_list(&finding.vertices));
    finding.text = format!("After {after} the run has neither ended nor settled into a repeat: {who} would run next.");
    if let Some(last) = finding.superstep
        && let Some((slot, _)) = activity(last, 1).await?.changing.pop_first()
        && let Some((watched, old)) = watch(debuggee, slot, last).await?
        && watched.effects.value != old
    {
        (finding.vertex, finding.line) = (Some(debuggee.named(slot)), watched.line_of_change(debuggee));
        let change = contrasted(&old, &watched.effects.value).join(" to ");
        finding.text +=
            &format!(" Values still change: {} went from {change}{}.", debuggee.label(slot), on_line(finding.line));
    }
    Ok(finding)
}
