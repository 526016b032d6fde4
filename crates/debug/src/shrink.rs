//! Cuts a graph down for as long as it still shows its findings.

use std::collections::VecDeque;

use petgraph::unionfind::UnionFind;
use superstep_answers::{Finding, FindingKind, Smallest};
use superstep_base::{Error, Random, Result, counted, grouped};
use superstep_graph::SketchVertex;
use superstep_model::Options;
use superstep_partition::Partition;

use crate::check::check;
use crate::debuggee::Debuggee;
use crate::job::{history, pause, report_progress};
use crate::minimise::minimise;
use crate::{Criteria, History, Job};

/// A graph of so few edges is not worth another search from the start.
const SMALL: usize = 8;
/// Vertices are merged only if no subgraph was found that has this few edges.
const READABLE: usize = 16;
const SEARCHES: u64 = 4;
/// An attempt may always send this many messages in one superstep.
const LEAST_MAIL_BOUND: u64 = 20_000;
/// Mail counts as multiplying once a superstep sends this many messages for each edge.
const MULTIPLIED_PER_EDGE: u64 = 100;

/// Source and target, by position in the whole graph, then the weight and the record that it comes from.
type EdgeRow = (usize, usize, f64, usize);

#[derive(Clone)]
struct Subgraph {
    vertices: Vec<usize>,
    edges: Vec<EdgeRow>,
    /// Whether vertices were merged for it.
    merged: bool,
}

impl Subgraph {
    fn size(&self) -> (usize, usize) {
        (self.edges.len(), self.vertices.len())
    }
}

/// What happens to an attempt whose mail grows, so that it takes no more memory than the run on the whole graph.
#[derive(Clone, Copy, PartialEq)]
enum MailBound {
    /// Past this many messages in one superstep, it is given up.
    GiveUpAbove(u64),
    /// The finding is that multiplying mail exhausts a limit. An attempt shows it as soon as its own mail multiplies.
    Multiplies,
}

fn multiplied(edges: usize) -> u64 {
    LEAST_MAIL_BOUND.max(MULTIPLIED_PER_EDGE * edges as u64)
}

struct Shrinker<'a> {
    debuggee: &'a Debuggee,
    findings: &'a [Finding],
    criteria: Criteria,
    options: Options,
    mail_bound: MailBound,
    /// Is given each graph that shows the findings and is the smallest so far.
    keep: &'a dyn Fn(Smallest),
    least_size: (usize, usize),
    attempts: usize,
    has_given_up: bool,
}

pub async fn shrink(
    debuggee: &Debuggee,
    findings: &[Finding],
    criteria: Criteria,
    keep: &dyn Fn(Smallest),
) -> Result<Smallest> {
    if findings.is_empty() {
        return Err(Error::input("there is no finding to keep while the graph shrinks"));
    }
    let graph = debuggee.start.setup().graph();
    let (summary, arcs) = (graph.summary(), &graph.arcs(false).outgoing);
    // In a mixed graph each undirected record becomes its two arcs.
    let edges: Vec<EdgeRow> = match summary.directed && arcs.count() > summary.edges {
        true => {
            let record = |arc| graph.arc_record(false, arc).unwrap_or_default();
            arcs.arcs().enumerate().map(|(arc, (a, b, weight))| (a as usize, b as usize, weight, record(arc))).collect()
        }
        false => graph.edges().enumerate().map(|(record, (a, b, weight))| (a, b, weight, record)).collect(),
    };
    let whole = Subgraph { vertices: (0..summary.vertices).collect(), edges, merged: false };
    let has = |kind| findings.iter().any(|finding| finding.kind == kind);
    let is_judged = [FindingKind::Differs, FindingKind::FailsVerify, FindingKind::OverBudget].into_iter().any(has);
    let criteria = if is_judged { Criteria { expected: None, ..criteria } } else { Criteria::default() };
    let (most_sent, supersteps, is_at_limit) = history(|history| {
        let is_at_limit = history.end().is_some_and(|end| end.as_ref().is_err_and(|error| error.fault().is_limit));
        (most_sent(history), history.supersteps(), is_at_limit)
    });
    let mut options = debuggee.options();
    // A cost depends on the workers.
    if has(FindingKind::OverBudget) {
        options = debuggee.start.setup().options.clone();
        options.partition = Some(options.partition).filter(|it| Partition::METHODS.contains(it)).unwrap_or_default();
    }
    let mail_bound = if is_at_limit && most_sent > multiplied(whole.edges.len()) {
        // On a small graph mail multiplies more slowly.
        options.max_supersteps = options.max_supersteps.min(supersteps.saturating_mul(4).saturating_add(20));
        MailBound::Multiplies
    } else {
        MailBound::GiveUpAbove(LEAST_MAIL_BOUND.max(2 * most_sent))
    };
    let mut shrinker = Shrinker {
        debuggee,
        findings,
        criteria,
        options: options.clone(),
        mail_bound,
        keep,
        least_size: whole.size(),
        attempts: 0,
        has_given_up: false,
    };
    shrinker.keep_so_far(&whole);

    // A cycle that can only be observed takes the whole limit each time. So try a short limit first.
    let observed = findings.iter().filter_map(|finding| finding.cycle).find(|cycle| !cycle.proved);
    let short = observed.map(|cycle| (cycle.from.saturating_add(cycle.period)).saturating_mul(3).saturating_add(40));
    for limit in short.filter(|&short| short < options.max_supersteps).into_iter().chain([options.max_supersteps]) {
        shrinker.options.max_supersteps = limit;
        let part = shrinker.search(&whole).await;
        shrinker.options.max_supersteps = options.max_supersteps;
        if shrinker.shows(&part).await {
            let mut smallest = shrinker.described(&part);
            smallest.minimal = !shrinker.has_given_up;
            smallest.text += match smallest.minimal {
                true => " Take any one away, and a finding is lost.",
                false => " Some smaller graphs were given up, because their mail grew too large.",
            };
            return Ok(smallest);
        }
        shrinker.least_size = whole.size();
        shrinker.keep_so_far(&whole);
    }
    Err(Error::input("this graph does not show the finding"))
}

/// The most messages of any superstep so far.
fn most_sent(history: &History) -> u64 {
    history.step_log().steps.iter().map(|step| step.sent).max().unwrap_or(0)
}

impl Shrinker<'_> {
    fn described(&self, Subgraph { vertices, edges, merged }: &Subgraph) -> Smallest {
        let (graph, mut vertices) = (self.debuggee.start.setup().graph(), vertices.clone());
        vertices.sort_unstable();
        let place = |position: usize| vertices.partition_point(|&other| other < position);
        let vertex = |&position: &usize| SketchVertex {
            name: graph.id(position).to_string(),
            label: graph.label(position).map(str::to_owned),
            point: None,
            first_value: graph.first_value(position).clone(),
            data: graph.vertex_attributes().pairs(position),
        };
        let size = |vertices, edges| format!("{} and {}", counted(vertices, "vertex"), counted(edges, "edge"));
        let (summary, own) = (graph.summary(), size(vertices.len(), edges.len()));
        let mut text = match size(summary.vertices, summary.edges) {
            whole if whole == own => format!("The graph still has its {whole}."),
            whole => format!(
                "Cut down from {whole} to {own}{}.",
                if *merged { ", partly by merging neighbours" } else { "" }
            ),
        };
        if self.mail_bound == MailBound::Multiplies {
            let bound = grouped(multiplied(edges.len()));
            text +=
                &format!(" Its mail multiplies past {bound} messages in a superstep, where the attempt was stopped.");
        }
        Smallest {
            vertices: vertices.iter().map(vertex).collect(),
            edges: edges.iter().map(|&(source, target, weight, _)| (place(source), place(target), weight)).collect(),
            edge_data: edges.iter().map(|&(.., record)| graph.edge_attributes().pairs(record)).collect(),
            directed: summary.directed,
            weighted: summary.weighted,
            merged: *merged,
            minimal: false,
            text,
        }
    }

    fn keep_so_far(&self, part: &Subgraph) {
        let mut smallest = self.described(part);
        smallest.text += " Shrinking was stopped early, so a smaller graph may do.";
        (self.keep)(smallest);
    }

    async fn shows(&mut self, part: &Subgraph) -> bool {
        self.attempts += 1;
        let (edges, attempts) = (counted(self.least_size.0, "edge"), counted(self.attempts, "attempt"));
        report_progress(format!("Shrinking: {edges} left after {attempts}"), None);
        pause().await;
        let found = if part.vertices.is_empty() { Vec::new() } else { self.findings_in(part).await };
        // An error on another line is a different bug.
        let same = |a: &Finding, b: &Finding| a.kind == b.kind && (a.kind != FindingKind::Error || a.line == b.line);
        let shows = self.findings.iter().all(|wanted| found.iter().any(|found| same(wanted, found)));
        if shows && part.size() < self.least_size {
            self.least_size = part.size();
            self.keep_so_far(part);
        }
        shows
    }

    async fn findings_in(&mut self, part: &Subgraph) -> Vec<Finding> {
        let source = &self.debuggee.source;
        let started = self.described(part).graph().and_then(|graph| source.start(&graph, &self.options));
        let (debuggee, start) = match started.and_then(|start| Ok((Debuggee::new(source, &*start)?, start))) {
            Ok(started) => started,
            Err(error) => return error.fault().while_running.then(|| Finding::of_error(&error)).into_iter().collect(),
        };
        let kinds: Vec<_> = self.findings.iter().map(|finding| finding.kind).collect();
        let (criteria, mut past) =
            (self.criteria.clone(), History::new(start, history(|history| history.spare_bytes())));
        let mut job = Job::new(async move { check(&debuggee, &criteria, |kind| kinds.contains(&kind)).await });
        loop {
            if let Some(diagnosis) = job.work(&mut past) {
                return diagnosis.unwrap_or_default().findings;
            }
            let sent = past.step_log().steps.last().map_or(0, |step| step.sent);
            match self.mail_bound {
                MailBound::Multiplies if sent > multiplied(part.edges.len()) => return self.findings.to_vec(),
                MailBound::GiveUpAbove(most) if sent > most => {
                    self.has_given_up = true;
                    return Vec::new();
                }
                _ => pause().await,
            }
        }
    }

    /// The smallest part that several searches find.
    async fn search(&mut self, whole: &Subgraph) -> Subgraph {
        let graph = self.debuggee.start.setup().graph();
        let source = self.debuggee.script.param("source").and_then(|source| graph.position(&source.to_string()));
        let blamed = self.findings[0].vertex.as_ref().and_then(|vertex| graph.position(&vertex.name));
        let mut best = whole.clone();
        for search in 0..SEARCHES {
            // The last vertices are removed first, so each order can lead to another minimum.
            let mut vertices = whole.vertices.clone();
            match search {
                0 => vertices = nearest_first(whole, source.or(blamed)),
                1 => vertices = nearest_first(whole, blamed.filter(|_| source.is_some())),
                _ => Random::new(search).shuffle(&mut vertices),
            }
            let part = self.prune(Subgraph { vertices, ..whole.clone() }).await;
            best = std::cmp::min_by_key(best, part, Subgraph::size);
            if best.edges.len() <= SMALL || best.edges.len() == whole.edges.len() {
                break;
            }
        }
        if best.edges.len() <= READABLE {
            return best;
        }
        let all = (0..best.edges.len()).collect();
        let kept = minimise(all, async |kept: &[usize]| Some(self.shows(&contracted(&best, kept, source)).await)).await;
        if kept.len() == best.edges.len() {
            return best;
        }
        self.prune(contracted(&best, &kept, source)).await
    }

    /// Takes vertices and edges away until neither can go.
    async fn prune(&mut self, mut part: Subgraph) -> Subgraph {
        let count = self.debuggee.start.setup().graph().num_vertices();
        loop {
            let among = |vertices: &[usize]| {
                let mut kept = vec![false; count];
                vertices.iter().for_each(|&vertex| kept[vertex] = true);
                let edges = part.edges.iter().filter(|(source, target, ..)| kept[*source] && kept[*target]);
                Subgraph { vertices: vertices.to_vec(), edges: edges.copied().collect(), merged: part.merged }
            };
            let kept =
                minimise(part.vertices.clone(), async |kept: &[usize]| Some(self.shows(&among(kept)).await)).await;
            let Subgraph { vertices, edges, merged } = among(&kept);
            let before = edges.len();
            let with = |edges: &[EdgeRow]| Subgraph { vertices: vertices.clone(), edges: edges.to_vec(), merged };
            part = with(&minimise(edges, async |kept: &[EdgeRow]| Some(self.shows(&with(kept)).await)).await);
            if part.edges.len() == before {
                return part;
            }
        }
    }
}

/// The vertices of the whole graph, in the order of a breadth-first search along edges either way.
fn nearest_first(whole: &Subgraph, root: Option<usize>) -> Vec<usize> {
    let mut neighbours = vec![Vec::new(); whole.vertices.len()];
    for &(source, target, ..) in &whole.edges {
        neighbours[source].push(target);
        neighbours[target].push(source);
    }
    let (mut order, mut seen) = (Vec::new(), vec![false; neighbours.len()]);
    for root in root.into_iter().chain(0..neighbours.len()) {
        let mut queue = VecDeque::from([root]);
        while let Some(vertex) = queue.pop_front() {
            if !std::mem::replace(&mut seen[vertex], true) {
                order.push(vertex);
                queue.extend(&neighbours[vertex]);
            }
        }
    }
    order
}

/// `part` with the ends of each edge merged, but for the edges at the places `kept`, which ascend.
fn contracted(part: &Subgraph, kept: &[usize], source: Option<usize>) -> Subgraph {
    let count = part.vertices.iter().max().map_or(0, |last| last + 1);
    let mut groups = UnionFind::<usize>::new(count);
    for (_, &(a, b, ..)) in part.edges.iter().enumerate().filter(|(place, _)| kept.binary_search(place).is_err()) {
        groups.union(a, b);
    }
    // A group goes by the name of the source, or else of its lowest vertex.
    let (mut names, mut vertices) = (vec![None; count], part.vertices.clone());
    vertices.sort_by_key(|&vertex| (Some(vertex) != source, vertex));
    vertices.retain(|&vertex| *names[groups.find(vertex)].get_or_insert(vertex) == vertex);
    let name = |vertex: usize| names[groups.find(vertex)].unwrap_or(vertex);
    let edges =
        kept.iter().map(|&place| part.edges[place]).map(|(a, b, weight, record)| (name(a), name(b), weight, record));
    Subgraph { vertices, edges: edges.collect(), merged: true }
}
