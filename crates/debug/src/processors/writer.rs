//! Who wrote a cell of a registered list.

use superstep_answers::CellWriter;
use superstep_base::{Error, Result, Value, counted};
use superstep_engine::{Processor, RunningProcessor, Simulation, Turn};
use superstep_model::{ListCell, TransferKind};

use super::{landed, replay};
use crate::job::{pause, report_progress};
use crate::past::require;

/// Goes back from the end of a superstep's compute phase, or of its barrier, to the last put or change.
pub async fn writer(pid: u32, cell: &ListCell, last: u32, after_barrier: bool) -> Result<CellWriter> {
    require(last).await?;
    for superstep in (0..=last).rev() {
        report_progress(format!("Looking at superstep {superstep}"), None);
        let ([before, after], record) = replay(superstep).await;
        let has_landed = after.supersteps() > superstep && (after_barrier || superstep < last);
        if let Some(writer) = has_landed.then(|| last_put(pid, cell, superstep, &record.turns)).flatten() {
            return Ok(writer);
        }
        let (processor, computed) =
            (landed(&*before, pid)?, after.processor(pid).and_then(|it| it.processor.cell(cell)));
        if computed.is_none() {
            break;
        }
        if processor.cell(cell) != computed {
            return Ok(last_change(pid, cell, processor, &*before));
        }
        pause().await;
    }
    Err(Error::input(format!("processor {pid} has no {cell} in superstep {last}")))
}

fn last_put(pid: u32, cell: &ListCell, superstep: u32, turns: &[Turn]) -> Option<CellWriter> {
    let all = turns.iter().flat_map(|turn| turn.transfers.iter().map(|put| (turn.pid, put)));
    let mut puts = all.filter(|(_, put)| {
        let is_here = u32::from(put.target) == pid && put.list() == cell.list && put.range().contains(&cell.index);
        put.kind == TransferKind::Put && is_here
    });
    let (sender, put) = puts.next_back()?;
    let overwritten = match puts.count() {
        0 => String::new(),
        earlier => format!(" It overwrote {} of the same superstep.", counted(earlier, "other put")),
    };
    let line = put.line as usize;
    let text = format!(
        "Processor {sender} wrote it in superstep {superstep}, with the put to {} on line {line}.{overwritten}",
        put.place()
    );
    Some(CellWriter { pid: sender, superstep, line, text })
}

/// `processor` changes the cell in the coming superstep of `state`.
fn last_change(pid: u32, cell: &ListCell, mut processor: Box<dyn Processor>, state: &dyn Simulation) -> CellWriter {
    // The statement that it waited in goes on first.
    let mut running = processor.contents(0).calls.last().map_or(1, |call| call.line);
    let (mut held, mut change) = (processor.cell(cell), (running, false));
    let mut see = |now: Option<Value>, next: usize| {
        if now != held {
            (change, held) = ((running, held.is_none()), now);
        }
        running = next;
    };
    processor.run(&state.context(&[]), Some(&mut |line, now: &dyn RunningProcessor| see(now.cell(cell), line)));
    see(processor.cell(cell), 0);
    let ((line, is_new), superstep) = (change, state.supersteps());
    let text = match is_new {
        true => {
            format!("Nobody has written it since processor {pid} set it up, in superstep {superstep} on line {line}.")
        }
        false => format!("Processor {pid} wrote it itself, in superstep {superstep} on line {line}."),
    };
    CellWriter { pid, superstep, line, text }
}
