//! Diagnosis of a processor program: a failure, a run without end, and two puts to one item.

use superstep_answers::{Diagnosis, Finding, FindingKind};
use superstep_base::{counted, grouped};
use superstep_engine::{Record, Transfer, Turn};
use superstep_model::{Status, TransferKind};

use crate::debuggee::Debuggee;
use crate::job::{pause, report_progress};
use crate::wording::in_sentence;

/// Returns the number of supersteps, if the run halts.
pub async fn check(debuggee: &Debuggee, diagnosis: &mut Diagnosis) -> Option<u32> {
    let (mut run, mut record, mut conflict) = (debuggee.start.fork(), Record::default(), None);
    let mut ended = Ok(None);
    while run.status().is_none() && ended.is_ok() {
        let superstep = run.supersteps();
        report_progress(format!("Running superstep {}", grouped(superstep)), None);
        ended = run.recorded_step(&mut record);
        conflict = conflict.or_else(|| ended.is_ok().then(|| first_conflict(debuggee, superstep, &record.turns))?);
        pause().await;
    }
    let took = counted(run.supersteps(), "superstep");
    diagnosis.notes.extend((run.status() == Some(Status::Halted)).then(|| format!("The run ends after {took}.")));
    diagnosis.notes.extend(conflict.is_none().then(|| "No two puts of one superstep write the same item.".to_owned()));
    diagnosis.findings.extend(conflict);
    let finding = match (ended, run.status()) {
        (Ok(_), Some(Status::Halted)) => return Some(run.supersteps()),
        (Err(error), _) => {
            let vertices = error.fault().processors.iter().map(|(pid, _)| debuggee.named(*pid)).collect();
            let pid = error.fault().vertex.as_ref().and_then(|pid| pid.parse().ok());
            Finding { vertex: pid.map(|pid| debuggee.named(pid)), vertices, ..Finding::of_error(&error) }
        }
        _ => {
            let line = record.turns.first().and_then(|turn| turn.end.line());
            let waits = line.map(|line| format!(" Processor 0 waits at the `sync()` on line {line}."));
            Finding {
                kind: FindingKind::Limit,
                vertex: Some(debuggee.named(0)),
                superstep: run.supersteps().checked_sub(1),
                line,
                vertices: Vec::new(),
                cycle: None,
                text: format!("The run has not ended after {took}.{}", waits.unwrap_or_default()),
            }
        }
    };
    diagnosis.findings.push(finding);
    None
}

/// The lowest item that two puts write.
fn first_conflict(debuggee: &Debuggee, superstep: u32, turns: &[Turn]) -> Option<Finding> {
    let all = turns.iter().flat_map(|turn| turn.transfers.iter().map(|put| (turn.pid, put)));
    let mut puts: Vec<_> = all.filter(|(_, put)| put.kind == TransferKind::Put && put.count > 0).collect();
    puts.sort_by_key(|&(_, put)| (put.target, put.list(), put.offset));
    let writes = |put: &Transfer, other: &Transfer| {
        (put.target, put.list()) == (other.target, other.list()) && put.range().contains(&other.range().start)
    };
    let (_, item) = puts.windows(2).find(|pair| writes(pair[0].1, pair[1].1))?[1];
    puts.retain(|(_, put)| writes(put, item));
    puts.sort_by_key(|(pid, put)| (*pid, put.nth));
    let (first, last, index) = (puts[0], puts[puts.len() - 1], item.range().start);
    let [earlier, later] = [first, last].map(|(pid, put)| {
        format!("processor {pid} puts {} on line {}", put.item(index).map(in_sentence).unwrap_or_default(), put.line)
    });
    let text = format!(
        "In superstep {superstep}, {} write {}[{index}] on processor {}: {earlier}, and {later}. \
         Here the latter lands last, but BSPlib promises no order. Give each put an offset of its own, or use `send`.",
        counted(puts.len(), "put"),
        item.list(),
        item.target,
    );
    puts.dedup_by_key(|(pid, _)| *pid);
    Some(Finding {
        kind: FindingKind::OrderDependent,
        vertex: Some(debuggee.named(last.0)),
        superstep: Some(superstep),
        line: Some(last.1.line as usize),
        vertices: puts.iter().map(|(pid, _)| debuggee.named(*pid)).collect(),
        cycle: None,
        text,
    })
}
