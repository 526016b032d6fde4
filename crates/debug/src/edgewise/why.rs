//! Why this value: the update that last changed it, the edges that mattered to that, and so on back.

use superstep_answers::{Cause, CauseKind, ChainLink, Question};
use superstep_base::{Error, Result, Value, counted};
use superstep_engine::EdgeProgram;
use superstep_model::Model;
use superstep_programs::Detail;

use super::{StepStates, record};
use crate::debuggee::Debuggee;
use crate::job::history;
use crate::past::{BackwardReader, reach};
use crate::weigh::{Effort, strength, weigh};
use crate::wording::{contrasted, in_sentence, on_line};

pub async fn link(
    debuggee: &Debuggee,
    past: &mut BackwardReader<'_>,
    question: Question,
    effort: Effort,
) -> Result<ChainLink> {
    let (slot, state) = match question {
        Question::Value { vertex, after } => (vertex, after.map_or(0, |step| step.saturating_add(1))),
        // What an edge carries depends only on the values at its ends, so this asks about the sender's value.
        Question::Mail { sender, superstep, .. } => (sender, superstep.saturating_add(1)),
        _ => return Err(Error::input("only a program with `compute` has aggregators and requests")),
    };
    let (vertex, value) = (debuggee.known(slot)?, debuggee.start.value(slot));
    reach(state).await;
    let state = state.min(history(|history| history.supersteps()));
    let text = format!("{} started with {}.", vertex.label, in_sentence(&value));
    let first =
        ChainLink { question, vertex, superstep: None, value, line: None, text, causes: Vec::new(), more: false };
    let Some((step, ..)) = past.last(slot, state, |a, b| a.value != b.value).await else { return Ok(first) };
    let states = StepStates::of(step).await?;
    let Some((watched, old)) = states.watch(debuggee, Detail::Effects, slot) else { return Ok(first) };
    let (script, actual, gathers) =
        (&debuggee.script, &watched.effects.value, debuggee.start.setup().model == Model::Gas);

    let collected = states.0.gather(script, slot)?;
    let inputs: Vec<(u32, Value)> = match step.checked_sub(1).filter(|_| !gathers) {
        Some(earlier) => {
            let mail = record(earlier).await?.mail.into_iter().filter(|sending| sending.target == Some(slot));
            mail.map(|sending| (sending.sender, sending.message)).collect()
        }
        None => collected.read.iter().map(|edge| edge.other()).zip(collected.gathered.clone()).collect(),
    };
    let from = |old: &Value, total| states.0.apply(script, &collected, old.clone(), total).ok();
    let result = |places: &[usize]| match script.merge_all(places.iter().map(|&i| inputs[i].1.clone())).ok()? {
        // Without mail, vprog is not called.
        None if !gathers => Some(old.clone()),
        total => from(&old, total),
    };
    let (weights, more) = weigh(&inputs, actual, result, effort).await;
    let mut causes = Vec::new();
    for weight in weights {
        let (other, given) = inputs[weight.place].clone();
        let effect = match &weight.without {
            _ if weight.strength == 0.0 => "others could have stood in for it".to_owned(),
            Some(without) => format!("without it the value is {}", contrasted(without, actual)[0]),
            None => "without it the update fails".to_owned(),
        };
        causes.push(Cause {
            kind: CauseKind::Message,
            text: format!("The edge with {} gave {}: {effect}.", debuggee.label(other), in_sentence(&given)),
            vertex: Some(debuggee.named(other)),
            value: given,
            strength: weight.strength,
            question: Some(Question::Value { vertex: other, after: step.checked_sub(1) }),
        });
    }
    let reason = causes.first().map(|cause| {
        let other = cause.vertex.as_ref().map_or("", |other| &other.label);
        let (value, all) =
            (in_sentence(&cause.value), counted(inputs.len(), if gathers { "gather" } else { "message" }));
        match inputs.len() {
            1 => format!("the {value} from {other}"),
            _ if causes.len() > 1 || more => format!("its {all} (above all the {value} from {other})"),
            _ => format!("the {value} from {other} (enough alone, of {all})"),
        }
    });
    let strength = strength(actual, &from(&first.value, collected.total.clone()));
    causes.extend((strength > 0.0).then(|| Cause {
        kind: CauseKind::EarlierValue,
        vertex: Some(first.vertex.clone()),
        text: format!("It held {}, and from its first value the result would differ.", in_sentence(&old)),
        value: old.clone(),
        strength,
        question: Some(Question::Value { vertex: slot, after: step.checked_sub(1) }),
    }));
    let reason = reason.or_else(|| causes.first().map(|_| format!("its earlier value {}", in_sentence(&old))));
    let line = watched.line_of_change(debuggee);
    let text = format!(
        "In {} {step}, {} went from {}{}{}.",
        debuggee.start.setup().unit(),
        first.vertex.label,
        contrasted(&old, actual).join(" to "),
        on_line(line),
        reason.map_or(". No edge mattered".into(), |reason| format!(", because of {reason}"))
    );
    Ok(ChainLink { superstep: Some(step), value: actual.clone(), line, text, causes, more, ..first })
}
