//! `superstep why`.

use std::io::{self, Write};

use serde::Serialize;
use superstep_answers::{Cause, CauseKind, Chain, ChainLink, Question};
use superstep_base::{Error, Result, counted, grouped};
use superstep_debug::{Debugger, History};
use superstep_graph::Graph;
use superstep_model::{Model, Status};
use superstep_programs::Source;

use super::{HISTORY_BYTES, WhyArgs, finish, own_label};
use crate::args::ScenarioArgs;
use crate::input;
use crate::listener::check_cancelled;
use crate::terminal::{self, ExitStatus, Spinner};

/// The readable summary shows this many links at each end of a chain.
const SHOWN: usize = 20;

pub fn why(WhyArgs { vertex, superstep, scenario }: &WhyArgs) -> Result<ExitStatus> {
    let source = input::source(scenario)?;
    let graph = input::graph_for(&source, &scenario.graph)?.graph;
    let (chain, cut_off) = chain(scenario, &source, &graph, vertex, *superstep)?;
    if scenario.json {
        return crate::print_json(&json(&chain, cut_off.is_some()));
    }
    crate::print(|out| {
        summarise(&chain, out).and_then(|()| cut_off.iter().try_for_each(|text| writeln!(out, "\n{text}")))
    })
}

/// With a sentence, if the run was cut off.
pub fn chain(
    scenario: &ScenarioArgs,
    source: &Source,
    graph: &Graph,
    vertex: &str,
    superstep: Option<u32>,
) -> Result<(Chain, Option<String>)> {
    if source.outline().model == Model::Processors {
        let hint = "In the page, choose a cell of a processor's memory to see who wrote it.".to_owned();
        return Err(Error::input("`why` follows vertices, and a processor program has none").hint(hint));
    }
    let mut history = History::new(source.start(graph, &scenario.options(source, graph)?)?, HISTORY_BYTES);
    let (last, progress) = (superstep.unwrap_or(u32::MAX), Spinner::new());
    let unit = history.start().setup().unit();
    while history.supersteps() <= last && history.extend() {
        check_cancelled()?;
        progress.show(|| format!("{unit} {}", grouped(history.supersteps())));
    }
    drop(progress);

    let (took, mut cut_off) = (history.supersteps(), None);
    if took <= last {
        match (history.end().cloned().transpose(), superstep) {
            (Err(error), _) if took > 0 => {
                return Err(error.hint(format!("Add `--superstep {}` to ask about the run before that.", took - 1)));
            }
            (Err(error), _) => return Err(error),
            (_, Some(superstep)) => {
                let took = counted(took, unit);
                return Err(Error::input(format!(
                    "there is no {unit} {superstep}: the run has {took}, counted from 0"
                )));
            }
            (Ok(Some(Status::Limit)), None) => {
                terminal::warn(format!(
                    "the run was stopped at the limit of {} (--max-supersteps)",
                    counted(took, unit)
                ));
                cut_off =
                    Some(format!("The run was cut off after {}, so this value is not final.", counted(took, unit)));
            }
            _ => {}
        }
    }
    let state = history.last();
    let slot = graph.find(vertex)?.map(|position| position as u32).or_else(|| state.setup().find(vertex));
    let slot = slot.filter(|&slot| state.worker(slot).is_some());
    let slot = slot.ok_or_else(|| Error::input(format!("there is no vertex called `{vertex}`")))?;
    let question = Question::Value { vertex: slot, after: Some(last) };
    Ok((finish(Debugger::new(source, &history)?.why(question), &mut history)?, cut_off))
}

fn summarise(Chain { links }: &Chain, out: &mut dyn Write) -> io::Result<()> {
    for (i, link) in links.iter().enumerate() {
        if i < SHOWN || i + SHOWN >= links.len() {
            writeln!(out, "{}", link.text)?;
        } else if i == SHOWN {
            writeln!(out, "… {}: use --json for all", counted(links.len() - 2 * SHOWN, "more link"))?;
        }
    }
    let Some(last) = links.last().filter(|last| !last.causes.is_empty()) else { return Ok(()) };
    writeln!(out, "\nWhat mattered to {}:", last.vertex.label)?;
    last.causes.iter().try_for_each(|cause| writeln!(out, "  {}", cause.text))?;
    if last.more { writeln!(out, "  … and weaker messages") } else { Ok(()) }
}

fn json(chain: &Chain, is_cut_off: bool) -> impl Serialize {
    #[derive(Serialize)]
    struct WhyJson<L> {
        chain: Vec<L>,
        #[serde(skip_serializing_if = "Option::is_none")]
        status: Option<Status>,
    }
    WhyJson { chain: chain.links.iter().map(link_json).collect(), status: is_cut_off.then_some(Status::Limit) }
}

fn link_json(link: &ChainLink) -> impl Serialize {
    #[derive(Serialize)]
    struct ChainLinkJson<'a, V, C> {
        vertex: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<&'a str>,
        superstep: u32,
        value: V,
        line: Option<usize>,
        text: &'a str,
        causes: Vec<C>,
    }
    ChainLinkJson {
        vertex: &link.vertex.name,
        label: own_label(&link.vertex),
        superstep: link.superstep.unwrap_or(0),
        value: link.value.json(),
        line: link.line,
        text: &link.text,
        causes: link.causes.iter().map(cause_json).collect(),
    }
}

fn cause_json(cause: &Cause) -> impl Serialize {
    #[derive(Serialize)]
    struct CauseJson<'a, V> {
        kind: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        vertex: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        aggregator: Option<&'a str>,
        value: V,
        text: &'a str,
    }
    let aggregator = if let CauseKind::Aggregate(name) = &cause.kind { Some(&**name) } else { None };
    let vertex = cause.vertex.as_ref().map(|vertex| &*vertex.name);
    let label = cause.vertex.as_ref().and_then(own_label);
    CauseJson { kind: cause.kind.name(), vertex, label, aggregator, value: cause.value.json(), text: &cause.text }
}
