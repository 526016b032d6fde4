//! What fails a superstep of a processor program. Each error lists the processors and lines that have a part in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use superstep_base::{Error, Result, choices, counted, listed, processor_list};
use superstep_model::TransferKind;

use super::{Transfer, Turn, TurnEnd};

/// `places` ascend by pid.
pub(super) fn blame(error: Error, pid: u32, line: usize, places: Vec<(u32, usize)>) -> Error {
    error.at_vertex(pid).with(|fault| (fault.line, fault.processors) = (fault.line.or(Some(line)), places))
}

/// The lowest processor's failure. Those that failed on the same line have a part in it.
pub(super) fn check_calls(turns: &[Turn]) -> Result<()> {
    let failures = turns.iter().filter_map(|turn| match &turn.end {
        TurnEnd::Failed(error) => Some((turn.pid, error.fault().line.unwrap_or(1), error)),
        _ => None,
    });
    let Some((pid, line, error)) = failures.clone().next() else { return Ok(()) };
    let places = failures.filter(|other| other.1 == line).map(|(pid, line, _)| (pid, line));
    Err(blame(error.clone(), pid, line, places.collect()))
}

/// `line 3`, or `lines 3 and 7`.
fn lines_of(places: &[(u32, usize)]) -> String {
    let mut lines: Vec<usize> = places.iter().map(|(_, line)| *line).collect();
    lines.sort_unstable();
    lines.dedup();
    format!("line{} {}", if lines.len() == 1 { "" } else { "s" }, listed(lines))
}

fn names_of(places: &[(u32, usize)]) -> String {
    processor_list(&places.iter().map(|(pid, _)| *pid).collect::<Vec<_>>())
}

/// All must wait, or all must end with nothing left to deliver.
pub(super) fn check_ends(turns: &[Turn]) -> Result<()> {
    let place = |turn: &Turn| (turn.pid, turn.end.line().unwrap_or(1));
    let those = |waits| turns.iter().filter(move |turn| matches!(turn.end, TurnEnd::Waits(_)) == waits);
    let (waiting, ended): (Vec<_>, Vec<_>) = (those(true).map(place).collect(), those(false).map(place).collect());
    if let (Some(&(pid, line)), false) = (waiting.first(), ended.is_empty()) {
        let message = format!(
            "{} ended on {}, while {} {} at `sync()` on {}",
            names_of(&ended),
            lines_of(&ended),
            names_of(&waiting),
            if waiting.len() == 1 { "waits" } else { "wait" },
            lines_of(&waiting)
        );
        let hint = "Every processor must call `sync()` equally often, even one that has nothing to send.";
        return Err(blame(Error::fail(message).hint(hint.to_owned()), pid, line, turns.iter().map(place).collect()));
    }
    let first_left = |turn: &Turn| turn.transfers.iter().min_by_key(|transfer| transfer.nth).cloned();
    let left: Vec<_> = those(false).filter_map(|turn| Some((turn, first_left(turn)?))).collect();
    let Some((turn, first)) = left.first() else { return Ok(()) };
    let places: Vec<_> = left.iter().map(|(turn, first)| (turn.pid, first.line as usize)).collect();
    let others = match &places[1..] {
        [] => String::new(),
        [_] => format!(", and so does {}", names_of(&places[1..])),
        others => format!(", and so do {}", names_of(others)),
    };
    let (kind, line, (pid, end)) = (first.kind.name(), first.line as usize, place(turn));
    let message =
        format!("processor {pid} returns on line {end} before its {kind} on line {line} is delivered{others}");
    let hint = "Puts, gets and sends happen at the barrier: call `bsp.sync()` before `main` returns.";
    Err(blame(Error::fail(message).hint(hint.to_owned()), pid, line, places))
}

/// Each put and get must lie within a list that its target has registered. `lists` are by pid.
pub(super) fn check_reach(turns: &[Turn], lists: &[BTreeMap<Arc<str>, usize>]) -> Result<()> {
    let length = |transfer: &Transfer| lists[usize::from(transfer.target)].get(transfer.list()).copied();
    let misses = |it: &&Transfer| it.kind != TransferKind::Send && length(it) < Some(it.range().end);
    let first_miss = |turn: &Turn| turn.transfers.iter().filter(misses).min_by_key(|transfer| transfer.nth).cloned();
    let missed: Vec<_> = turns.iter().filter_map(|turn| Some((turn.pid, first_miss(turn)?))).collect();
    let Some((pid, first)) = missed.first() else { return Ok(()) };
    let (name, target) = (first.list(), first.target);
    let action = match first.kind {
        TransferKind::Put => format!("processor {pid} puts to {} on processor {target}", first.place()),
        _ => format!("processor {pid} gets {} from processor {target}", first.place()),
    };
    let error = match length(first) {
        Some(length) => {
            Error::fail(format!("{action}, past the end of that list, which has {}", counted(length, "item")))
                .hint("Puts and gets never make a list longer: register one that has room.".to_owned())
        }
        None => {
            let known: Vec<&str> = lists[usize::from(target)].keys().map(|name| &**name).take(100).collect();
            let register =
                || format!("Processor {target} must call `bsp.register({name:?}, items)` before this barrier.");
            Error::fail(format!("{action}, which has no registered list called `{name}`"))
                .hint(choices(name, &known).unwrap_or_else(register))
        }
    };
    let places = missed.iter().map(|(pid, first)| (*pid, first.line as usize)).collect();
    Err(blame(error, *pid, first.line as usize, places))
}
