//! Why a vertex was scheduled, or why it was not.

use superstep_answers::{AwakeReason, NeighborAction};
use superstep_base::{Result, counted};
use superstep_model::Model;
use superstep_programs::Detail;

use super::{StepStates, record};
use crate::debuggee::Debuggee;
use crate::job::{history, pause, report_progress};
use crate::past::{BackwardReader, reach, require, with_state};
use crate::wording::{on_line, vertex_list};

const MOST_OTHERS: usize = 100;

pub async fn why_awake(debuggee: &Debuggee, slot: u32, superstep: u32) -> Result<AwakeReason> {
    if !reach(superstep).await {
        require(superstep).await?;
    }
    let (vertex, start) = (debuggee.known(slot)?, &*debuggee.start);
    let (name, unit, around) = (vertex.label.clone(), start.setup().unit(), start.setup().neighbourhood(slot));
    report_progress(format!("Looking back at {name}"), None);
    let (ran, place) = with_state(superstep, |state| {
        (state.vertex_status(slot).due(), state.queue().iter().position(|&waiting| waiting == slot))
    })
    .await;
    // The steps in which it could have been scheduled for this one.
    let (last_call, steps): (_, Vec<u32>) = match start.setup().asynchronous {
        true => history(|history| {
            let updated = &history.step_log().updated[..superstep as usize];
            let last = updated.iter().rposition(|&other| other == slot).map(|last| last as u32);
            let is_near = |other: u32| other == slot || around[1..].binary_search(&other).is_ok();
            (last, (last.unwrap_or(superstep)..superstep).filter(|&step| is_near(updated[step as usize])).collect())
        }),
        false => {
            let last =
                BackwardReader::new(debuggee).last(slot, superstep, |before, _| before.vertex_status.due()).await;
            (last.map(|(step, ..)| step), superstep.checked_sub(1).into_iter().collect())
        }
    };

    let (gas, mut others, mut all_others, mut senders) = (start.setup().model == Model::Gas, Vec::new(), 0, Vec::new());
    for step in steps {
        let (record, states) = (record(step).await?, StepStates::of(step).await?);
        let mail = record.mail.iter().filter(|sending| sending.target == Some(slot));
        let mut woke: Vec<u32> = mail.map(|sending| sending.sender).collect();
        woke.sort_unstable();
        woke.dedup();
        let concerned = match place {
            Some(_) => woke.clone(),
            None if start.setup().asynchronous => {
                record.locked.into_iter().take(1).filter(|&other| other != slot).collect()
            }
            None => around[1..].to_vec(),
        };
        all_others += concerned.len();
        for other in concerned.into_iter().take(MOST_OTHERS - others.len()) {
            let watched = states.watch(debuggee, Detail::Effects, other).map(|(watched, _)| watched);
            let line = watched.as_ref().and_then(|watched| watched.line_of_send(debuggee, |target| target == slot));
            let (who, when) = (debuggee.label(other), format!("in {unit} {step}{}", on_line(line)));
            let text = match (gas, place.is_some(), watched.is_some()) {
                (true, true, _) => format!("{who} signalled it {when}."),
                (true, false, true) => format!("{who} ran {when}, and did not signal it."),
                (true, false, false) => format!("{who} was not scheduled {when}."),
                (false, true, _) => format!("A triplet with {who} sent it mail {when}."),
                (false, false, _) => format!("No triplet with {who} sent it mail {when}."),
            };
            others.push(NeighborAction { vertex: debuggee.named(other), ran: watched.is_some(), line, text });
            pause().await;
        }
        senders.extend(woke.into_iter().map(|sender| debuggee.named(sender)));
    }

    senders.sort_by_key(|sender| sender.slot);
    senders.dedup();
    let woken = with_state(superstep, |state| state.was_woken()).await;
    let because = match last_call {
        None => "every vertex is at first".to_owned(),
        Some(_) if woken => "nothing else was, and `idle` woke every vertex".to_owned(),
        Some(_) if gas => format!("{} signalled it", vertex_list(&senders)),
        Some(_) => format!("its triplets with {} sent it mail", vertex_list(&senders)),
    };
    let text = match place {
        Some(_) if ran => format!("{name} is scheduled because {because}."),
        Some(ahead) => format!("{name} is scheduled because {because}, and waits behind {}.", counted(ahead, "vertex")),
        None => {
            let (last, lack) = (last_call.unwrap_or(0), if gas { "signal" } else { "mail" });
            format!("{name} last ran in {unit} {last}, and has had no {lack} since.")
        }
    };
    Ok(AwakeReason { vertex, superstep, ran, text, voted_in: None, last_call, line: None, others, all_others })
}
