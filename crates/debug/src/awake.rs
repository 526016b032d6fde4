//! Why a vertex ran, or why it did not.

use superstep_answers::{AwakeReason, NeighborAction};
use superstep_base::{Result, Value, counted, listed};
use superstep_engine::VertexCall;
use superstep_programs::Detail;

use crate::blame::VertexAction;
use crate::debuggee::Debuggee;
use crate::job::{each, report_progress};
use crate::past;
use crate::past::{BackwardReader, VertexSnapshot, in_neighbours, reach, require, with_state};
use crate::wording::{in_sentence, on_line, vertex_list};

const MOST_OTHERS: usize = 100;

pub async fn why_awake(debuggee: &Debuggee, slot: u32, superstep: u32) -> Result<AwakeReason> {
    // The state after the last superstep has an answer too: why nothing ran.
    if !reach(superstep).await {
        require(superstep).await?;
    }
    let (vertex, mut past) = (debuggee.known(slot)?, BackwardReader::new(debuggee));
    let name = vertex.label.clone();
    report_progress(format!("Looking back at {name}"), None);
    let now = past.snapshot(slot, superstep).await.vertex_status;
    let voted = |a: &VertexSnapshot, b: &VertexSnapshot| {
        a.vertex_status.due() && b.vertex_status.exists && !b.vertex_status.active
    };
    let voted_in = past.last(slot, superstep, voted).await.map(|(superstep, ..)| superstep);
    let (ran, text, others) = (now.due(), String::new(), Vec::new());
    let mut answer =
        AwakeReason { vertex, superstep, ran, text, voted_in, last_call: None, line: None, others, all_others: 0 };
    if !now.exists {
        answer.text = match past.last(slot, superstep, |before, _| before.vertex_status.exists).await {
            Some((removed_in, ..)) => format!("{name} was removed at the barrier of superstep {removed_in}."),
            None => format!("{name} does not exist yet."),
        };
        return Ok(answer);
    }
    let Some(earlier) = superstep.checked_sub(1) else {
        answer.text = format!("{name} is awake because every vertex is in superstep 0.");
        return Ok(answer);
    };
    if with_state(superstep, |state| state.was_woken()).await {
        answer.line = woken_by(debuggee);
        answer.text = format!(
            "{name} is awake because all had halted after superstep {earlier}, and `idle` woke them{}.",
            on_line(answer.line)
        );
        return Ok(answer);
    }

    let (inputs, calls) =
        past::calls(debuggee, voted_in.filter(|_| !now.active).unwrap_or(earlier), Some(&[slot])).await?;
    let last_call = calls.first().map(|(call, inbox)| debuggee.watch(Detail::Effects, &inputs, call, inbox));
    answer.last_call = last_call.as_ref().map(|_| inputs.superstep);
    let mut senders = Vec::new();
    if now.mail > 0 {
        senders.extend(past.mail(slot, superstep).await?.into_iter().map(|(sender, _)| sender));
        senders.dedup();
    }
    let from = vertex_list(&senders.iter().map(|&sender| debuggee.named(sender)).collect::<Vec<_>>());
    let others = if ran { senders } else { with_state(earlier, |state| in_neighbours(debuggee, state, slot)).await };
    answer.all_others = others.len();
    answer.others = actions(debuggee, slot, earlier, &others[..others.len().min(MOST_OTHERS)]).await?;

    answer.text = match last_call.filter(|watched| watched.effects.halted != now.active) {
        None => format!("{name} is awake because it was added at the barrier of superstep {earlier}."),
        Some(watched) if now.active => {
            answer.line = watched.line_that_avoided(debuggee, VertexAction::Vote);
            let since = voted_in.map_or("has never voted to halt".into(), |voted_in| {
                format!("has not voted to halt since superstep {voted_in}")
            });
            let how = answer
                .line
                .map_or(String::new(), |line| format!(" In superstep {earlier}, line {line} led it past the vote."));
            let mail = if now.mail > 0 { format!(" It also has mail from {from}.") } else { String::new() };
            format!("{name} is awake because it {since}.{how}{mail}")
        }
        Some(watched) => {
            answer.line = watched.line_of(debuggee, VertexAction::Vote);
            let vote = format!("{name} voted to halt in superstep {}{}", inputs.superstep, on_line(answer.line));
            match others.len() {
                _ if ran => format!("{vote}, and mail from {from} woke it."),
                0 => format!("{vote}, and has had no mail since. No edge leads to it."),
                all => format!("{vote}, and has had no mail since. It has {}.", counted(all, "in-neighbour")),
            }
        }
    };
    Ok(answer)
}

/// The line that calls `master.wake()`, if only one does.
pub fn woken_by(debuggee: &Debuggee) -> Option<usize> {
    let mut lines = debuggee.script.facts().attributes.iter().filter(|it| it.name == "wake").map(|it| it.line);
    lines.next().filter(|_| lines.next().is_none())
}

/// What each of `others` did about `slot` in `superstep`.
async fn actions(debuggee: &Debuggee, slot: u32, superstep: u32, others: &[u32]) -> Result<Vec<NeighborAction>> {
    let asleep = |&other: &u32| {
        let text = format!("{} was asleep in superstep {superstep}.", debuggee.label(other));
        NeighborAction { vertex: debuggee.named(other), ran: false, line: None, text }
    };
    let mut actions: Vec<NeighborAction> = others.iter().map(asleep).collect();
    let (inputs, calls) = past::calls(debuggee, superstep, Some(others)).await?;
    let action = |(call, inbox): &(VertexCall, Vec<Value>)| {
        let watched = debuggee.watch(Detail::Effects, &inputs, call, inbox);
        let (name, sent) = (debuggee.label(call.slot), &watched.effects.sent);
        let here: Vec<_> = sent.iter().filter(|(target, _)| *target == slot).map(|(_, message)| message).collect();
        if !here.is_empty() {
            let line = watched.line_of_send(debuggee, |target| target == slot);
            let what =
                if here.len() > 3 { counted(here.len(), "message") } else { listed(here.into_iter().map(in_sentence)) };
            return (line, format!("{name} sent it {what} in superstep {superstep}{}.", on_line(line)));
        }
        let kept = if watched.effects.value == call.value { "kept" } else { "took" };
        let (line, mail) = match sent.len() {
            0 => (watched.line_that_avoided(debuggee, VertexAction::Send), "nothing".to_owned()),
            all => (watched.line_of_send(debuggee, |_| true), format!("{} elsewhere", counted(all, "message"))),
        };
        let place = match line {
            Some(line) if sent.is_empty() => format!(": line {line} led it past the send"),
            _ => on_line(line),
        };
        let value = in_sentence(&watched.effects.value);
        (line, format!("{name} ran in superstep {superstep}, {kept} the value {value} and sent {mail}{place}."))
    };
    each(&calls, action, |(call, _), (line, text)| {
        if let Some(action) = actions.iter_mut().find(|action| action.vertex.slot == call.slot) {
            (action.ran, action.line, action.text) = (true, line, text);
        }
    })
    .await;
    Ok(actions)
}
