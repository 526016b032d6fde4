//! The model, read literally: ordered maps, one thread, and no code from the engine but its random numbers.

use std::collections::{BTreeMap, BTreeSet};

use superstep_base::Random;
use superstep_engine::Missing;
use superstep_graph::{Graph, Id};
use superstep_model::{Options, Step, WorkerLoad};
use superstep_partition::Partition;

use crate::recipe::{Action, MASTER_HALTS_AT, MASTER_SETS_AT, Recipe, WAKES_UNTIL, last, merge};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub value: f64,
    pub active: bool,
    pub inbox: Vec<f64>,
    /// Target, value and weight.
    pub edges: Vec<(Id, f64, f64)>,
}

impl Node {
    fn add_edge(&mut self, target: Id, value: f64) {
        self.edges.push((target, value, value));
        self.edges.sort_by(|a, b| a.0.cmp(&b.0));
    }
}

pub struct Reference<'a> {
    recipe: &'a Recipe,
    graph: &'a Graph,
    options: &'a Options,
    pub nodes: BTreeMap<Id, Node>,
    workers: BTreeMap<Id, usize>,
    /// `sum`, `kept`, `least` and `last`.
    pub aggregates: [f64; 4],
    superstep: u32,
}

/// The sender, the action, its vertices and its number.
type TopologyRequest = (Id, Action, Id, Id, f64);

impl<'a> Reference<'a> {
    pub fn new(recipe: &'a Recipe, graph: &'a Graph, options: &'a Options) -> Self {
        let (nodes, workers, n) = (BTreeMap::new(), BTreeMap::new(), graph.num_vertices());
        let mut this =
            Self { recipe, graph, options, nodes, workers, aggregates: [0.0, 0.0, f64::INFINITY, 0.0], superstep: 0 };
        for position in 0..n {
            this.add(graph.id(position), 0.0);
            if options.partition == Partition::Range {
                this.workers.insert(graph.id(position), position * options.workers / n);
            }
        }
        let mut arc = |a, b, weight| this.nodes.get_mut(&graph.id(a)).unwrap().add_edge(graph.id(b), weight);
        for (a, b, weight) in graph.edges() {
            arc(a, b, weight);
            if !graph.summary().directed && a != b {
                arc(b, a, weight);
            }
        }
        if graph.summary().directed && recipe.undirected {
            graph.edges().filter(|(a, b, _)| a != b).for_each(|(a, b, weight)| arc(b, a, weight));
        }
        this.nodes.values_mut().for_each(|node| node.value = 0.1 + node.edges.len() as f64);
        this
    }

    fn add(&mut self, id: Id, value: f64) {
        let (position, p) = (self.workers.len() as i64, self.options.workers as i64);
        let key = if let Id::Int(int) = id { int } else { position };
        self.workers.entry(id.clone()).or_insert(((key % p + p) % p) as usize);
        self.nodes.entry(id).or_insert(Node { value, active: true, ..Node::default() });
    }

    /// Whether `id` exists once `MISSING` is applied. The error is the vertex to blame.
    fn provide(&mut self, id: &Id, sender: &Id) -> Result<bool, Id> {
        match self.recipe.missing {
            Missing::Create => self.add(id.clone(), 0.1),
            Missing::Error if !self.nodes.contains_key(id) => return Err(sender.clone()),
            _ => {}
        }
        Ok(self.nodes.contains_key(id))
    }

    pub fn step(&mut self) -> Result<Option<Step>, Id> {
        if self.superstep == MASTER_HALTS_AT || self.nodes.values().all(|node| !node.active && node.inbox.is_empty()) {
            return Ok(None);
        }
        if self.superstep == MASTER_SETS_AT {
            (self.aggregates[0], self.aggregates[1]) = (0.4, 0.3);
        }
        let mut step = Step::new(self.superstep, 0, 0, 0, vec![WorkerLoad::default(); self.options.workers]);
        let (mut mail, mut requests, mut contributions) = (Vec::new(), Vec::new(), Vec::new());
        self.compute(&mut step, &mut mail, &mut requests, &mut contributions);
        self.reshape(requests)?;
        self.deliver(&mut step, mail)?;
        self.publish(contributions);
        step.halted = self.nodes.values().filter(|node| !node.active).count() as u64;
        self.superstep += 1;
        let is_idle = self.nodes.values().all(|node| !node.active && node.inbox.is_empty());
        if is_idle && self.recipe.extended && self.superstep <= WAKES_UNTIL {
            self.aggregates[1] = self.superstep.into();
            self.nodes.values_mut().for_each(|node| node.active = true);
        }
        Ok(Some(step))
    }

    fn compute(
        &mut self,
        step: &mut Step,
        mail: &mut Vec<(Id, Id, f64)>,
        requests: &mut Vec<TopologyRequest>,
        contributions: &mut Vec<(Id, f64)>,
    ) {
        let counts = [self.nodes.len() as f64, self.nodes.values().map(|node| node.edges.len()).sum::<usize>() as f64];
        let mut weights_into = BTreeMap::<Id, Vec<f64>>::new();
        for (target, _, weight) in self.nodes.values().flat_map(|node| &node.edges) {
            weights_into.entry(target.clone()).or_default().push(*weight);
        }
        for (id, node) in self.nodes.iter_mut().filter(|(_, node)| node.active || !node.inbox.is_empty()) {
            let random = Random::new(self.options.seed).keyed(self.superstep.into());
            let mut random = match id {
                Id::Int(int) => random.keyed(*int as u64),
                Id::Text(text) => text.bytes().fold(random, |random, byte| random.keyed(byte.into())),
            };
            let (mut work, earlier_mail) = (1 + node.inbox.len(), mail.len());
            let inputs = node.inbox.drain(..).chain(node.edges.iter().map(|edge| edge.1));
            let seen = self.aggregates[..3].iter().map(|x| x.min(1e3) / 1e3);
            let mut x = inputs.chain(seen).chain(counts).fold(node.value, merge);
            if self.recipe.extended {
                let incoming = weights_into.remove(id).unwrap_or_default();
                let rest = [incoming.len() as f64, self.aggregates[3]];
                x = node.edges.iter().map(|edge| edge.2).chain(incoming).chain(rest).fold(x, merge);
            }
            let x = x / 50.0;
            (node.value, node.active) = (x, true);
            for &(action, chance) in &self.recipe.actions {
                if random.unit() >= chance {
                    continue;
                }
                let [a, b] =
                    [(); 2].map(|()| self.recipe.ids[(random.unit() * self.recipe.ids.len() as f64) as usize].clone());
                match action {
                    Action::Broadcast => {
                        mail.extend(node.edges.iter().map(|(target, ..)| (id.clone(), target.clone(), x)))
                    }
                    Action::SendAlongEdges => {
                        mail.extend(node.edges.iter().map(|(target, w, _)| (id.clone(), target.clone(), x + w)))
                    }
                    Action::Send => mail.push((id.clone(), a, x + 1.0)),
                    Action::Halt => node.active = false,
                    Action::Aggregate => contributions.push((id.clone(), x)),
                    Action::Work => work += 3,
                    Action::SetEdgeValue => node.edges.iter_mut().take(1).for_each(|edge| edge.1 = x),
                    Action::AddEdge => node.add_edge(a, x),
                    Action::RemoveEdges => {
                        let last = node.edges.last().map_or(a, |edge| edge.0.clone());
                        node.edges.retain(|edge| edge.0 != last);
                    }
                    request => requests.push((id.clone(), request, a, b, x)),
                }
            }
            step.ran += 1;
            step.workers[self.workers[id]].w += (work + mail.len() - earlier_mail) as u64;
        }
        step.sent = mail.len() as u64;
    }

    fn reshape(&mut self, requests: Vec<TopologyRequest>) -> Result<(), Id> {
        let of_kind = |kind| requests.iter().filter(move |request| request.1 == kind);
        for (sender, _, source, ..) in of_kind(Action::RequestRemoveEdges) {
            self.nodes.entry(source.clone()).and_modify(|node| node.edges.retain(|edge| edge.0 != *sender));
        }
        for (_, _, id, ..) in of_kind(Action::RequestRemoveVertex) {
            self.nodes.remove(id);
        }
        for (_, _, id, _, value) in of_kind(Action::RequestAddVertex) {
            self.add(id.clone(), *value);
        }
        for (sender, _, source, target, value) in of_kind(Action::RequestAddEdge) {
            if self.provide(source, sender)? {
                self.nodes.get_mut(source).unwrap().add_edge(target.clone(), *value);
            }
        }
        Ok(())
    }

    fn deliver(&mut self, step: &mut Step, mail: Vec<(Id, Id, f64)>) -> Result<(), Id> {
        let combines = self.recipe.combines && self.options.combiner;
        let mut crossed = BTreeSet::new();
        for (sender, target, message) in mail {
            if !self.provide(&target, &sender)? {
                continue;
            }
            let inbox = &mut self.nodes.get_mut(&target).unwrap().inbox;
            match inbox.first_mut() {
                Some(merged) if combines => *merged = merge(*merged, message),
                _ => inbox.push(message),
            }
            let (from, to) = (self.workers[&sender], self.workers[&target]);
            if from != to && (crossed.insert((from, target)) || !combines) {
                step.workers[from].sent += 1;
                step.workers[to].received += 1;
            }
        }
        Ok(())
    }

    /// The graph's own vertices fold in blocks of 64 positions. After those, each added vertex is a block.
    fn publish(&mut self, mut contributions: Vec<(Id, f64)>) {
        let mut blocks: BTreeMap<Result<usize, Id>, f64> = BTreeMap::new();
        for (id, x) in &contributions {
            *blocks
                .entry(self.graph.position(&id.to_string()).map(|position| position / 64).ok_or(id.clone()))
                .or_default() += x;
        }
        let sum = |start: f64| blocks.values().fold(start, |total, block| total + block);
        let least = contributions.iter().fold(f64::INFINITY, |least, c| least.min(c.1));
        contributions.sort_by_key(|(id, _)| self.graph.position(&id.to_string()).is_none());
        self.aggregates = [sum(0.0), sum(self.aggregates[1]), least, contributions.iter().map(|c| c.1).fold(0.0, last)];
    }
}
