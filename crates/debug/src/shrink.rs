//! Cuts a graph down for as long as it still shows its findings.

use std::collections::VecDeque;

use petgraph::unionfind::UnionFind;
use superstep_answers::{Finding, FindingKind, Smallest};
use superstep_base::{Error, Random, Result, counted};
use superstep_model::Options;
use superstep_programs::Source;

use crate::check::check;
use crate::debuggee::Debuggee;
use crate::job::{history, pause, report_progress};
use crate::minimise::minimise;
use crate::{History, Job};

/// A graph of so few edges is not worth another search from the start.
const SMALL: usize = 8;
/// Vertices are merged only if no subgraph was found that has this few edges.
const READABLE: usize = 16;
const SEARCHES: u64 = 4;

/// Source, target and weight, by position in the whole graph.
type Edge = (usize, usize, f64);

#[derive(Clone)]
struct Subgraph {
    vertices: Vec<usize>,
    edges: Vec<Edge>,
}

struct Shrinker<'a> {
    debuggee: &'a Debuggee,
    findings: &'a [Finding],
    against: Option<Source>,
    options: Options,
    fewest_edges: usize,
    tries: usize,
}

pub async fn shrink(debuggee: &Debuggee, findings: &[Finding], against: Option<Source>) -> Result<Smallest> {
    if findings.is_empty() {
        return Err(Error::input("there is no finding to keep while the graph shrinks"));
    }
    let graph = debuggee.start.setup().graph();
    let (summary, arcs) = (graph.summary(), &graph.arcs(false).outgoing);
    // In a mixed graph each undirected record becomes its two arcs.
    let edges: Vec<Edge> = match summary.directed && arcs.count() > summary.edges {
        true => arcs.arcs().map(|(source, target, weight)| (source as usize, target as usize, weight)).collect(),
        false => graph.edges().collect(),
    };
    let whole = Subgraph { vertices: (0..summary.vertices).collect(), edges };
    let against = against.filter(|_| findings.iter().any(|finding| finding.kind == FindingKind::Differs));
    let (options, fewest_edges) = (debuggee.options(), whole.edges.len());
    let mut shrinker = Shrinker { debuggee, findings, against, options: options.clone(), fewest_edges, tries: 0 };

    // A cycle that can only be observed takes the whole limit each time. So try a short limit first.
    let observed = findings.iter().filter_map(|finding| finding.cycle).find(|cycle| !cycle.proved);
    let short = observed.map(|cycle| (cycle.from.saturating_add(cycle.period)).saturating_mul(3).saturating_add(40));
    let mut found = None;
    for limit in short.filter(|&short| short < options.max_supersteps).into_iter().chain([options.max_supersteps]) {
        shrinker.options.max_supersteps = limit;
        let (part, merged) = shrinker.search(&whole).await;
        shrinker.options.max_supersteps = options.max_supersteps;
        if shrinker.shows(&part).await {
            found = Some(Smallest { merged, ..shrinker.described(&part) });
            break;
        }
    }
    let mut smallest = found.ok_or_else(|| Error::input("this graph does not show the finding"))?;
    let size =
        |vertices: usize, edges: usize| format!("{} and {}", counted(vertices, "vertex"), counted(edges, "edge"));
    smallest.text = format!(
        "Cut down from {} to {}{}. Take any one away, and a finding is lost.",
        size(summary.vertices, summary.edges),
        size(smallest.vertices.len(), smallest.edges.len()),
        if smallest.merged { ", partly by merging neighbours" } else { "" }
    );
    Ok(smallest)
}

impl Shrinker<'_> {
    fn described(&self, Subgraph { vertices, edges }: &Subgraph) -> Smallest {
        let (graph, mut vertices) = (self.debuggee.start.setup().graph(), vertices.clone());
        vertices.sort_unstable();
        let place = |position: usize| vertices.partition_point(|&other| other < position);
        Smallest {
            vertices: vertices.iter().map(|&v| (graph.id(v).to_string(), graph.first_value(v).clone())).collect(),
            edges: edges.iter().map(|&(source, target, weight)| (place(source), place(target), weight)).collect(),
            directed: graph.summary().directed,
            weighted: graph.summary().weighted,
            merged: false,
            text: String::new(),
        }
    }

    async fn shows(&mut self, part: &Subgraph) -> bool {
        self.tries += 1;
        let (edges, tries) = (counted(self.fewest_edges, "edge"), counted(self.tries, "attempt"));
        report_progress(format!("Shrinking: {edges} left after {tries}"), None);
        pause().await;
        let found = if part.vertices.is_empty() { Vec::new() } else { self.findings_in(part).await };
        // Another error is another bug.
        let same = |a: &Finding, b: &Finding| a.kind == b.kind && (a.kind != FindingKind::Error || a.line == b.line);
        let shows = self.findings.iter().all(|wanted| found.iter().any(|found| same(wanted, found)));
        self.fewest_edges = self.fewest_edges.min(if shows { part.edges.len() } else { usize::MAX });
        shows
    }

    async fn findings_in(&self, part: &Subgraph) -> Vec<Finding> {
        let source = &self.debuggee.source;
        let started = self.described(part).graph().and_then(|graph| source.start(&graph, &self.options));
        let (debuggee, start) = match started.and_then(|start| Ok((Debuggee::new(source, &*start)?, start))) {
            Ok(started) => started,
            Err(error) => return error.fault().while_running.then(|| Finding::of_error(&error)).into_iter().collect(),
        };
        let kinds: Vec<_> = self.findings.iter().map(|finding| finding.kind).collect();
        let (against, mut past) = (self.against.clone(), History::new(start, history(|history| history.spare_bytes())));
        let mut job = Job::new(async move { check(&debuggee, against.as_ref(), |kind| kinds.contains(&kind)).await });
        loop {
            match job.work(&mut past) {
                Some(diagnosis) => return diagnosis.unwrap_or_default().findings,
                None => pause().await,
            }
        }
    }

    /// The smallest part that several searches find, and whether vertices were merged for it.
    async fn search(&mut self, whole: &Subgraph) -> (Subgraph, bool) {
        let graph = self.debuggee.start.setup().graph();
        let source = self.debuggee.script.param("source").and_then(|source| graph.position(&source.to_string()));
        let culprit = self.findings[0].vertex.as_ref().and_then(|vertex| graph.position(&vertex.name));
        let mut best = whole.clone();
        for search in 0..SEARCHES {
            // What comes last goes first, so each order leads to another minimum.
            let mut vertices = whole.vertices.clone();
            match search {
                0 => vertices = nearest_first(whole, source.or(culprit)),
                1 => vertices = nearest_first(whole, culprit.filter(|_| source.is_some())),
                _ => Random::new(search).shuffle(&mut vertices),
            }
            let part = self.prune(Subgraph { vertices, edges: whole.edges.clone() }).await;
            best = std::cmp::min_by_key(best, part, |part| (part.edges.len(), part.vertices.len()));
            if best.edges.len() <= SMALL || best.edges.len() == whole.edges.len() {
                break;
            }
        }
        if best.edges.len() <= READABLE {
            return (best, false);
        }
        let all = (0..best.edges.len()).collect();
        let kept = minimise(all, async |kept: &[usize]| Some(self.shows(&contracted(&best, kept, source)).await)).await;
        if kept.len() == best.edges.len() {
            return (best, false);
        }
        (self.prune(contracted(&best, &kept, source)).await, true)
    }

    /// Takes vertices and edges away until neither can go.
    async fn prune(&mut self, mut part: Subgraph) -> Subgraph {
        let count = self.debuggee.start.setup().graph().num_vertices();
        loop {
            let among = |vertices: &[usize]| {
                let mut kept = vec![false; count];
                vertices.iter().for_each(|&vertex| kept[vertex] = true);
                let edges = part.edges.iter().filter(|(source, target, _)| kept[*source] && kept[*target]);
                Subgraph { vertices: vertices.to_vec(), edges: edges.copied().collect() }
            };
            let kept =
                minimise(part.vertices.clone(), async |kept: &[usize]| Some(self.shows(&among(kept)).await)).await;
            let Subgraph { vertices, edges } = among(&kept);
            let before = edges.len();
            let with = |edges: &[Edge]| Subgraph { vertices: vertices.clone(), edges: edges.to_vec() };
            part = with(&minimise(edges, async |kept: &[Edge]| Some(self.shows(&with(kept)).await)).await);
            if part.edges.len() == before {
                return part;
            }
        }
    }
}

/// The vertices of the whole graph, in the order of a breadth-first search along edges either way.
fn nearest_first(whole: &Subgraph, root: Option<usize>) -> Vec<usize> {
    let mut neighbours = vec![Vec::new(); whole.vertices.len()];
    for &(source, target, _) in &whole.edges {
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
    for (_, &(a, b, _)) in part.edges.iter().enumerate().filter(|(place, _)| kept.binary_search(place).is_err()) {
        groups.union(a, b);
    }
    // A group goes by the name of the source, or else of its lowest vertex.
    let (mut names, mut vertices) = (vec![None; count], part.vertices.clone());
    vertices.sort_by_key(|&vertex| (Some(vertex) != source, vertex));
    vertices.retain(|&vertex| *names[groups.find(vertex)].get_or_insert(vertex) == vertex);
    let name = |vertex: usize| names[groups.find(vertex)].unwrap_or(vertex);
    let edges = kept.iter().map(|&place| part.edges[place]).map(|(a, b, weight)| (name(a), name(b), weight));
    Subgraph { vertices, edges: edges.collect() }
}
