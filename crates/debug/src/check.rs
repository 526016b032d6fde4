//! Diagnosis: every kind of finding, in turn.

use superstep_answers::{Diagnosis, Finding, FindingKind};
use superstep_base::{Error, Result, counted};
use superstep_model::Status;
use superstep_programs::{Detail, Source};

use crate::blame::VertexAction;
use crate::compare::{Compared, compare};
use crate::criteria::Criteria;
use crate::debuggee::Debuggee;
use crate::job::history;
use crate::past::with_state;
use crate::reruns::{MailOrder, Order, rerun};
use crate::{cycle, edgewise, endless, past, processors};

/// Shuffled reruns are made until they have done about this many calls and sends, within these bounds.
const SHUFFLED_WORK: u64 = 20_000;
const SHUFFLES: (u64, u64) = (3, 12);

/// Reruns are made only for the kinds that are `wanted`.
pub async fn check(
    debuggee: &Debuggee,
    criteria: &Criteria,
    wanted: impl Fn(FindingKind) -> bool,
) -> Result<Diagnosis> {
    let mut diagnosis = Diagnosis::default();
    // The state whose values are final, if there is one.
    let mut settled = None;
    let cycle = if debuggee.has_processors() { None } else { cycle::find(debuggee).await };
    match (cycle, history(|history| history.end().cloned())) {
        _ if debuggee.has_processors() => settled = processors::check(debuggee, &mut diagnosis).await,
        (Some((cycle, activation)), _) => {
            diagnosis.findings = endless::of_cycle(debuggee, cycle, activation).await?;
            // `output` is only called when a run ends.
            let oscillates = diagnosis.findings.iter().any(|finding| finding.kind == FindingKind::Oscillates);
            settled = (!oscillates && !debuggee.source.outline().has_output).then_some(activation);
            if diagnosis.findings.is_empty() {
                diagnosis.findings.push(endless::of_limit(debuggee).await?);
            }
        }
        (None, Some(Err(error))) => diagnosis.findings.push(failure(debuggee, error).await),
        (None, Some(Ok(Status::Halted))) => {
            let took = history(|history| history.supersteps());
            diagnosis.notes.push(format!("The run halts after {}.", counted(took, debuggee.start.setup().unit())));
            settled = Some(u32::MAX);
            if !debuggee.is_edgewise() {
                vary_delivery(debuggee, &wanted, &mut diagnosis).await?;
            } else if wanted(FindingKind::OrderDependent) {
                edgewise::order::vary(debuggee, &mut diagnosis).await?;
            }
        }
        (None, _) => diagnosis.findings.push(endless::of_limit(debuggee).await?),
    }
    match (&criteria.reference, settled) {
        (_, Some(_)) if !criteria.is_plain() && has_halted(&diagnosis) => {
            let found = criteria.judge(debuggee).await?;
            diagnosis.notes.extend(found.is_none().then(|| "The result meets every rule.".into()));
            diagnosis.findings.extend(found);
        }
        _ if !criteria.is_plain() => diagnosis.notes.push("The run has no final values to judge.".into()),
        (Some(other), Some(until)) => check_against(debuggee, other, until, &mut diagnosis).await?,
        (Some(_), None) => diagnosis.notes.push("The run has no final values to compare.".into()),
        (None, _) => {}
    }
    Ok(diagnosis)
}

/// For a run whose values have settled.
fn has_halted(diagnosis: &Diagnosis) -> bool {
    diagnosis.findings.iter().all(|finding| finding.cycle.is_none())
        && history(|history| history.end().is_none_or(|end| *end == Ok(Status::Halted)))
}

async fn vary_delivery(
    debuggee: &Debuggee,
    wanted: impl Fn(FindingKind) -> bool,
    diagnosis: &mut Diagnosis,
) -> Result<()> {
    let combine = debuggee.start.setup().combines;
    // Any rerun can end at a limit.
    let wanted = |kind| wanted(kind) || wanted(FindingKind::Limit);
    if wanted(FindingKind::OrderDependent) {
        let work: u64 = history(|history| history.step_log().steps.iter().map(|step| step.ran + step.sent).sum());
        let shuffles = (SHUFFLED_WORK / work.max(1)).clamp(SHUFFLES.0, SHUFFLES.1);
        let seed = debuggee.start.setup().options.seed;
        let mut found = None;
        for order in [Order::Reversed].into_iter().chain((0..shuffles).map(|i| Order::Shuffled(seed.wrapping_add(i)))) {
            if found.is_none() {
                found = rerun(debuggee, MailOrder { order, combine }).await?;
            }
        }
        let sound = format!("Reversing each inbox, and shuffling it in {shuffles} ways, leaves the result the same.");
        diagnosis.notes.extend(found.is_none().then_some(sound));
        diagnosis.findings.extend(found);
    }
    if wanted(FindingKind::CombinerChangesResult) && debuggee.source.outline().has_combiner {
        let found = rerun(debuggee, MailOrder { order: Order::AsSent, combine: !combine }).await?;
        diagnosis.notes.extend(found.is_none().then(|| "The combiner leaves the result the same.".into()));
        diagnosis.findings.extend(found);
    }
    Ok(())
}

async fn check_against(debuggee: &Debuggee, other: &Source, until: u32, diagnosis: &mut Diagnosis) -> Result<()> {
    let Compared { comparison, other_end } = compare(debuggee, other, until).await?;
    let kind = match other_end? {
        Status::Halted if comparison.differing.is_empty() => {
            diagnosis.notes.push("The other program ends with the same values.".into());
            return Ok(());
        }
        Status::Halted => FindingKind::Differs,
        _ => FindingKind::Limit,
    };
    let (vertex, superstep) = comparison.divergence.map_or((None, None), |first| (Some(first.vertex), first.superstep));
    let mut line = None;
    if let Some((vertex, superstep)) = vertex.as_ref().zip(superstep)
        && let Ok(Some((watched, _))) = past::watch(debuggee, Detail::Effects, vertex.slot, superstep).await
    {
        line = watched.line_of_change(debuggee).or_else(|| watched.line_that_avoided(debuggee, VertexAction::SetValue));
    }
    let (vertices, text) = (comparison.differing, comparison.text);
    diagnosis.findings.push(Finding { kind, vertex, superstep, line, vertices, cycle: None, text });
    Ok(())
}

async fn failure(debuggee: &Debuggee, mut error: Error) -> Finding {
    let slot = error.fault().vertex.as_ref().and_then(|name| debuggee.start.setup().find(name));
    // Mail for a missing vertex fails at the barrier, where the line that sent it is no longer known.
    if let (None, Some(slot), Some(superstep)) = (error.fault().line, slot, error.fault().superstep)
        && let Ok(Some((watched, _))) = past::watch(debuggee, Detail::Effects, slot, superstep).await
    {
        let line =
            with_state(superstep, |state| watched.line_of_send(debuggee, |to| !state.vertex_status(to).exists)).await;
        let line = line.or_else(|| watched.line_of(debuggee, VertexAction::RequestEdge));
        error = error.with(|fault| fault.line = line.or_else(|| watched.line_of_send(debuggee, |_| true)));
    }
    let vertex = slot.map(|slot| debuggee.named(slot));
    Finding { vertices: vertex.iter().cloned().collect(), vertex, ..Finding::of_error(&error) }
}
