//! Breakpoints, and the same tests as filters. A superstep of `None` is the start, where `init` runs.

use superstep_answers::{Breakpoint, BreakpointOutcome, BreakpointReport, CallSite, Hit};
use superstep_base::{Error, Result, abridged, grouped};
use superstep_model::Model;

use crate::condition::Condition;
use crate::debuggee::Debuggee;
use crate::job::{history, pause, report_progress};
use crate::past::{VertexSnapshot, began, require, with_state};
use crate::wording::{contrasted, in_sentence};
use crate::{lines, processors};

/// A breakpoint, ready to be tried on supersteps.
enum BreakpointTest<'a> {
    /// The line that was asked for, and that of the statement that it stands for.
    Line(usize, usize),
    Changes(u32),
    Condition(&'a str, Condition),
    /// A condition on processors, with its first failure.
    OnProcessors(&'a str, Option<Error>),
}

/// The calls that take one line in one superstep.
type Takers = Vec<CallSite>;

/// The vertices that meet a test. Here those that did not run can meet any condition.
pub async fn filter(debuggee: &Debuggee, breakpoint: &Breakpoint, superstep: Option<u32>) -> Result<Hit> {
    let mut tests = [Ok(BreakpointTest::new(debuggee, breakpoint)?)];
    let hit = try_all(debuggee, &mut tests, superstep, true).await?.pop().flatten();
    let nobody = || Hit { text: "No vertex matches.".into(), ..Hit::default() };
    failure(&tests[0]).map_or_else(|| Ok(hit.unwrap_or_else(nobody)), |error| Err(error.clone()))
}

pub async fn report(
    debuggee: &Debuggee,
    breakpoints: &[Breakpoint],
    superstep: Option<u32>,
) -> Result<BreakpointReport> {
    let mut tests: Vec<_> = breakpoints.iter().map(|breakpoint| BreakpointTest::new(debuggee, breakpoint)).collect();
    let hits = try_all(debuggee, &mut tests, superstep, false).await?;
    Ok(to_report(breakpoints, &tests, superstep, hits))
}

/// The report of the nearest superstep with a hit, from `first` on. Without one, the report names the breakpoints that
/// hit nowhere in the run.
pub async fn seek(
    debuggee: &Debuggee,
    breakpoints: &[Breakpoint],
    first: Option<u32>,
    forwards: bool,
) -> Result<BreakpointReport> {
    let mut tests: Vec<_> = breakpoints.iter().map(|breakpoint| BreakpointTest::new(debuggee, breakpoint)).collect();
    let mut first = first;
    if !forwards && !exists(first).await {
        let supersteps = history(|history| history.supersteps());
        first = if began(supersteps).await { Some(supersteps) } else { supersteps.checked_sub(1) };
    }
    let mut next = Some(first);
    while let Some(superstep) = next
        && tests.iter().any(Result::is_ok)
        && exists(superstep).await
    {
        let hits = try_all(debuggee, &mut tests, superstep, false).await?;
        if hits.iter().any(Option::is_some) {
            return Ok(to_report(breakpoints, &tests, superstep, hits));
        }
        next = neighbour(debuggee, superstep, forwards).await;
    }
    if forwards {
        rule_out_idle(debuggee, &mut tests, first).await?;
    }
    Ok(to_report(breakpoints, &tests, None, vec![None; tests.len()]))
}

async fn exists(superstep: Option<u32>) -> bool {
    match superstep {
        Some(superstep) => began(superstep).await,
        None => true,
    }
}

/// The next superstep either way, after a pause. `None` if there is nothing before.
async fn neighbour(debuggee: &Debuggee, superstep: Option<u32>, forwards: bool) -> Option<Option<u32>> {
    let unit = debuggee.start.setup().unit();
    report_progress(format!("Looking for a hit: {unit} {}", grouped(superstep.unwrap_or(0))), None);
    pause().await;
    match forwards {
        true => superstep.map_or(Some(0), |superstep| superstep.checked_add(1)).map(Some),
        false => superstep.map(|superstep| superstep.checked_sub(1)),
    }
}

/// Of tests that have no hit from `first` on, gives a reason to each that has none before it either.
async fn rule_out_idle(
    debuggee: &Debuggee,
    tests: &mut [Result<BreakpointTest<'_>>],
    first: Option<u32>,
) -> Result<()> {
    let mut is_idle: Vec<bool> = tests.iter().map(Result::is_ok).collect();
    let mut next = Some(None);
    while let Some(superstep) = next.filter(|superstep| *superstep < first)
        && is_idle.contains(&true)
        && exists(superstep).await
    {
        let hits = try_all(debuggee, tests, superstep, false).await?;
        is_idle.iter_mut().zip(hits).for_each(|(is_idle, hit)| *is_idle &= hit.is_none());
        next = neighbour(debuggee, superstep, true).await;
    }
    for (test, _) in tests.iter_mut().zip(is_idle).filter(|(test, is_idle)| *is_idle && failure(test).is_none()) {
        *test = Err(Error::input(match test.as_ref().map_err(Error::clone)? {
            BreakpointTest::Line(line, _) if debuggee.is_in_function(*line, "combine") => {
                format!("no call of `combine` reaches line {line}. It is called when a vertex is sent two messages")
            }
            BreakpointTest::Line(line, _) => format!("no call reaches line {line} in this run"),
            BreakpointTest::Changes(slot) => format!("{} never changes in this run", debuggee.label(*slot)),
            BreakpointTest::Condition(_, Condition { reads_ran: true, .. }) => "it never holds in this run".into(),
            BreakpointTest::Condition(..) => "it never holds for a vertex that has just run".into(),
            BreakpointTest::OnProcessors(..) => "it never holds for a processor that has reached a barrier".into(),
        }));
    }
    Ok(())
}

/// A misspelt condition must not pass for one that is merely false.
fn failure<'a>(test: &'a Result<BreakpointTest<'_>>) -> Option<&'a Error> {
    match test {
        Ok(BreakpointTest::Condition(_, condition)) => condition.failure(),
        Ok(BreakpointTest::OnProcessors(_, failure)) => failure.as_ref(),
        other => other.as_ref().err(),
    }
}

fn to_report(
    breakpoints: &[Breakpoint],
    tests: &[Result<BreakpointTest<'_>>],
    superstep: Option<u32>,
    hits: Vec<Option<Hit>>,
) -> BreakpointReport {
    let outcomes = tests.iter().zip(hits).map(|(test, hit)| match (hit, failure(test).map(Error::fault)) {
        (Some(hit), _) => BreakpointOutcome::Hit(hit),
        (None, None) => BreakpointOutcome::Miss,
        (None, Some(fault)) => {
            let hint = fault.hint.as_ref().map_or(String::new(), |hint| format!(" {hint}"));
            BreakpointOutcome::CannotHit(format!("Cannot hit: {}.{hint}", fault.message.trim_end_matches('.')))
        }
    });
    BreakpointReport { superstep, outcomes: breakpoints.iter().cloned().zip(outcomes).collect() }
}

/// Each test's hit in one superstep.
async fn try_all(
    debuggee: &Debuggee,
    tests: &mut [Result<BreakpointTest<'_>>],
    superstep: Option<u32>,
    is_filter: bool,
) -> Result<Vec<Option<Hit>>> {
    if let Some(superstep) = superstep {
        require(superstep).await?;
    }
    let line_of = |test: &Result<_>| if let Ok(BreakpointTest::Line(_, line)) = test { Some(*line) } else { None };
    let mut takers: Vec<(Option<usize>, Takers)> = tests.iter().map(|test| (line_of(test), Vec::new())).collect();
    if takers.iter().any(|(line, _)| line.is_some()) {
        let mut tally = |site: CallSite, counts: Vec<u64>| {
            let is_taken = |line: Option<usize>| line.and_then(|line| counts.get(line)) > Some(&0);
            takers.iter_mut().filter(|(line, _)| is_taken(*line)).for_each(|(_, takers)| takers.push(site));
        };
        lines::for_each_call(debuggee, superstep, &mut tally).await?;
        lines::halting_master(debuggee, superstep).await.into_iter().for_each(|(site, counts)| tally(site, counts));
    }
    let mut hits = Vec::new();
    for (test, (_, takers)) in tests.iter_mut().zip(takers) {
        hits.push(match test {
            Ok(test) => test.hit(debuggee, superstep, &takers, is_filter).await,
            Err(_) => None,
        });
    }
    Ok(hits)
}

impl<'a> BreakpointTest<'a> {
    /// The error says why the breakpoint can never hit.
    fn new(debuggee: &Debuggee, breakpoint: &'a Breakpoint) -> Result<Self> {
        Ok(match breakpoint {
            Breakpoint::Line(line) => Self::Line(*line, statement_of(debuggee, *line).map_err(Error::input)?),
            Breakpoint::Changes(slot) => Self::Changes(debuggee.known(*slot)?.slot),
            Breakpoint::Condition(text) if debuggee.has_processors() => Self::OnProcessors(text, None),
            Breakpoint::Condition(text) => Self::Condition(text, Condition::new(debuggee, text)?),
        })
    }

    async fn hit(
        &mut self,
        debuggee: &Debuggee,
        superstep: Option<u32>,
        takers: &Takers,
        is_filter: bool,
    ) -> Option<Hit> {
        let who = |slots: &[u32]| debuggee.listed(slots);
        let (mut call, mut when) = (None, debuggee.when(superstep));
        let (slots, event) = match self {
            Self::Line(line, statement) => {
                let site = *takers.first()?;
                call = Some((site, *statement));
                let mut slots: Vec<u32> = takers.iter().filter_map(|site| site.vertex()).collect();
                slots.sort_unstable();
                slots.dedup();
                let who = match site {
                    CallSite::Master { superstep: own } if slots.is_empty() => {
                        when = if Some(own) == superstep { when } else { "At the end".into() };
                        "the master".into()
                    }
                    CallSite::Combine { .. } => format!("combining the mail for {}", who(&slots)),
                    _ => who(&slots),
                };
                (slots, format!("{who} took line {line}"))
            }
            Self::Changes(slot) => {
                let before = with_state(superstep?, |state| VertexSnapshot::of(state, *slot).value).await;
                let after = with_state(superstep? + 1, |state| VertexSnapshot::of(state, *slot).value).await;
                let change = match (&before, &after) {
                    (Some(old), Some(new)) if old != new => format!("went from {}", contrasted(old, new).join(" to ")),
                    (None, Some(new)) => format!("was added with {}", in_sentence(new)),
                    (Some(_), None) => "was removed".into(),
                    _ => return None,
                };
                (vec![*slot], format!("{} {change}", debuggee.label(*slot)))
            }
            Self::OnProcessors(text, failure) => {
                let slots = processors::meeting(text, superstep?, failure).await;
                slots.first()?;
                let event = format!("`{}` holds for {}", abridged(text.trim(), 60), who(&slots));
                (slots, event)
            }
            Self::Condition(..) if superstep.is_none() && !is_filter => return None,
            Self::Condition(text, condition) => {
                let slots = condition.matches(debuggee, superstep, is_filter || condition.reads_ran).await;
                slots.first()?;
                let event = format!("`{}` holds for {}", abridged(text.trim(), 60), who(&slots));
                (slots, event)
            }
        };
        let first = slots.first().map(|&slot| debuggee.named(slot));
        Some(Hit { slots, first, text: format!("{when}, {event}."), call })
    }
}

/// The line of the statement that a breakpoint on `line` stops before, or why there is none.
fn statement_of(debuggee: &Debuggee, line: usize) -> Result<usize, String> {
    let (outline, setup) = (debuggee.source.outline(), debuggee.start.setup());
    if debuggee.is_in_function(line, "combine") && setup.model == Model::Pregel && !setup.combines {
        return Err("the combiner is switched off, so `combine` is never called".into());
    }
    let next = outline.statement_lines.iter().copied().find(|&statement| statement >= line);
    let function = outline.functions.iter().find(|function| (function.first..=function.last).contains(&line));
    match (next, function) {
        (Some(next), _) if next == line => Ok(line),
        (Some(next), Some(function)) if function.first == line && next <= function.last => Ok(next),
        (_, Some(_)) => Err(format!("no statement starts on line {line}")),
        _ if !(1..=debuggee.script.code().lines().count()).contains(&line) => Err(format!("there is no line {line}")),
        _ => Err(format!("line {line} is outside the functions, so no call runs it")),
    }
}
