//! One call, made again and followed line by line.

use superstep_answers::{CallSite, Trace, TraceStep};
use superstep_base::{Result, Value, counted};
use superstep_engine::{EdgeProgram, VertexCall, init_again, master_again};
use superstep_model::Model;
use superstep_programs::{Detail, Note, Notes, shown};

use crate::debuggee::{Debuggee, TracedCall, inbox};
use crate::job::each;
use crate::past::{reach, with_state};
use crate::wording::in_sentence;
use crate::{edgewise, past, processors};

pub const MOST_SENT: usize = 5000;

/// `None` if the run makes no such call.
pub async fn trace(debuggee: &Debuggee, site: CallSite) -> Result<Option<Trace>> {
    if debuggee.has_processors() {
        return processors::trace(debuggee, site).await;
    }
    let script = &debuggee.script;
    Ok(Some(match site {
        CallSite::Compute { vertex, superstep } => {
            let Some((call, _)) = past::watch(debuggee, Detail::Locals, vertex, superstep).await? else {
                return Ok(None);
            };
            of_compute(debuggee, site, call)
        }
        CallSite::Init { vertex, superstep } => {
            let slot = debuggee.known(vertex)?.slot;
            reach(superstep.unwrap_or(0)).await;
            let (value, notes) = with_state(superstep.unwrap_or(0), |state| {
                script.traced(Detail::Locals, |script| init_again(script, state, slot, superstep.is_none()))
            })
            .await;
            let text = value.clone().map(|value| format!("It starts with {}.", in_sentence(&value)));
            Trace { value: value.ok().as_ref().map(shown), ..of_notes(debuggee, site, notes, text) }
        }
        CallSite::Combine { vertex, superstep } => {
            let mail = mail_to(debuggee, debuggee.known(vertex)?.slot, superstep).await?;
            let (merged, notes) = script.traced(Detail::Locals, |script| match debuggee.is_edgewise() {
                true => script.merge_all(mail.iter().cloned()),
                false => inbox(script, true, mail.iter()).map(|mut inbox| inbox.pop()),
            });
            let Some(merged) = merged.transpose() else { return Ok(None) };
            let text = merged.map(|one| format!("{} became {}.", counted(mail.len(), "message"), in_sentence(&one)));
            of_notes(debuggee, site, notes, text)
        }
        CallSite::Master { superstep } => {
            if !reach(superstep).await {
                return Ok(None);
            }
            let (ended, notes) =
                with_state(superstep, |state| script.traced(Detail::Locals, |it| master_again(it, state))).await;
            of_notes(debuggee, site, notes, ended.map(|_| "The master is done.".into()))
        }
    }))
}

/// What is sent to a vertex in a superstep, even in one whose barrier fails.
async fn mail_to(debuggee: &Debuggee, slot: u32, superstep: u32) -> Result<Vec<Value>> {
    if debuggee.is_edgewise() {
        past::require(superstep).await?;
        let mail = edgewise::record(superstep).await?.mail.into_iter();
        return Ok(mail.filter(|sent| sent.target == Some(slot)).map(|sent| sent.message).collect());
    }
    let ((inputs, calls), mut mail) = (past::calls(debuggee, superstep, None).await?, Vec::new());
    let sent_here = |(call, inbox): &(VertexCall, Vec<Value>)| {
        let sent = debuggee.call(&inputs, call, inbox).into_iter().flat_map(|effects| effects.sent);
        sent.filter(|(target, _)| *target == slot).map(|(_, message)| message).collect::<Vec<_>>()
    };
    each(&calls, sent_here, |_, sent| mail.extend(sent)).await;
    Ok(mail)
}

fn of_compute(debuggee: &Debuggee, site: CallSite, TracedCall { effects, ended, notes }: TracedCall) -> Trace {
    let (vote, all_sent) = (if effects.halted { "voted to halt" } else { "stays awake" }, effects.sent.len());
    let (value, messages) = (in_sentence(&effects.value), counted(all_sent, "message"));
    let text = ended.map(|()| match debuggee.start.setup().model {
        Model::Pregel | Model::Processors => format!("It holds {value}, sent {messages} and {vote}."),
        Model::Gas => format!("It holds {value}, and sent {}.", counted(all_sent, "signal")),
        Model::Graphx => format!("It holds {value}, and its triplets sent {messages}."),
    });
    let sent = effects.sent.iter().take(MOST_SENT).map(|(target, message)| (debuggee.named(*target), shown(message)));
    Trace {
        sent: sent.collect(),
        all_sent,
        value: Some(shown(&effects.value)),
        ..of_notes(debuggee, site, notes, text)
    }
}

/// `ending` is the last sentence, or the error that the call failed with.
fn of_notes(debuggee: &Debuggee, site: CallSite, notes: Notes, ending: Result<String>) -> Trace {
    let outermost = notes.moments.first().map_or(0, |note| note.depth);
    let moment =
        |Note { line, depth, locals, sent }| TraceStep { line, depth: depth.saturating_sub(outermost), locals, sent };
    Trace {
        site,
        vertex: site.vertex().map(|slot| debuggee.named(slot)),
        moments: notes.moments.into_iter().map(moment).collect(),
        cut: notes.cut,
        sent: Vec::new(),
        all_sent: 0,
        value: None,
        error: ending.clone().err(),
        text: ending.unwrap_or_else(|error| format!("It fails: {}.", error.fault().message.trim_end_matches('.'))),
    }
}
