//! Holds both models to naive interpreters, with programs whose results show any change in the order of a fold.

use std::collections::{BTreeSet, VecDeque};

use proptest::prelude::*;
use superstep_base::Value;
use superstep_engine::{Record, Simulation};
use superstep_graph::{Graph, GraphBuilder};
use superstep_model::{GasSchedule, Options, QueueOrder};
use superstep_partition::Partition;
use superstep_programs::Source;

use crate::support::{on_threads, options};

const EDGES: [&str; 4] = ["in", "out", "all", "none"];
const DIRECTIONS: [&str; 4] = ["either", "out", "in", "both"];

pub fn gas_text(gather: &str, scatter: &str) -> String {
    format!(
        "GATHER_EDGES = {gather:?}\nSCATTER_EDGES = {scatter:?}
def init(vertex): return vertex.id
def gather(vertex, edge): return edge.source_value + 2 * edge.target_value + int(edge.value) + edge.source_degree + edge.other
def merge(a, b): return (3 * a + b) % 1009
def apply(vertex, total): vertex.value = (vertex.value + vertex.superstep + (7 if total == None else total)) % 1009
def scatter(vertex, edge, old): return (vertex.value + edge.other_value + old + int(edge.value)) % 3 == 0\n"
    )
}

pub fn graphx_text(direction: &str) -> String {
    format!(
        "INITIAL_MESSAGE = 5\nACTIVE_DIRECTION = {direction:?}
def init(vertex): return vertex.id
def vprog(id, value, message): return (2 * value + message + id) % 1009
def send_msg(t):
    x = t.src_value + 2 * t.dst_value + int(t.value)
    return [[], [(t.dst, x)], [(t.src, x)], [(t.dst, x), (t.src, 1), (t.dst, 2)], []][x % 5]
def merge_msg(a, b): return (3 * a + b) % 1009\n"
    )
}

/// Source, target and weight.
type IntegerArc = (usize, usize, i64);

struct Naive {
    /// In arc order.
    arcs: Vec<IntegerArc>,
    values: Vec<i64>,
    worker_of: Vec<usize>,
    combined: bool,
}

/// Each worker's `w`, and what crosses: its kind, the vertex that it is about, and the two workers.
#[derive(Default)]
struct Tab {
    work: [u64; 3],
    crossing: Vec<(u8, usize, usize, usize)>,
}

impl Naive {
    fn edges(&self, v: usize, which: &str) -> Vec<(IntegerArc, usize)> {
        let ins = self.arcs.iter().filter(|arc| arc.1 == v && ["in", "all"].contains(&which)).map(|arc| (*arc, arc.0));
        let outs = self.arcs.iter().filter(|arc| arc.0 == v && ["out", "all"].contains(&which));
        ins.chain(outs.map(|arc| (*arc, arc.1))).collect()
    }

    fn cross(&self, tab: &mut Tab, kind: u8, about: usize, [from, to]: [usize; 2]) {
        let crossing = (kind, about, self.worker_of[from], self.worker_of[to]);
        let merges = self.combined || kind == b'v';
        if crossing.2 != crossing.3 && !(merges && tab.crossing.contains(&crossing)) {
            tab.crossing.push(crossing);
        }
    }

    /// Updates `due` together, and gives those that they signal.
    fn gas(&mut self, due: &[usize], superstep: i64, [gather, scatter]: [&str; 2], tab: &mut Tab) -> Vec<usize> {
        let (old, mut signalled) = (self.values.clone(), Vec::new());
        for &v in due {
            let gathered = self.edges(v, gather).into_iter().map(|((source, target, weight), other)| {
                self.cross(tab, b'g', v, [other, v]);
                old[source] + 2 * old[target] + weight + (self.edges(source, "out").len() + other) as i64
            });
            let total = gathered.reduce(|a, b| (3 * a + b) % 1009);
            self.values[v] = (old[v] + superstep + total.unwrap_or(7)) % 1009;
            tab.work[self.worker_of[v]] += (1 + self.edges(v, gather).len() + self.edges(v, scatter).len()) as u64;
        }
        for &v in due {
            for ((.., weight), other) in self.edges(v, scatter) {
                if (self.values[v] + self.values[other] + old[v] + weight) % 3 == 0 {
                    self.cross(tab, b'm', other, [v, other]);
                    signalled.push(other);
                }
            }
        }
        signalled
    }

    /// One turn of the loop in Spark's `Pregel`.
    fn graphx(&mut self, mail: &[Option<i64>], direction: &str, tab: &mut Tab) -> Vec<Option<i64>> {
        for (v, message) in mail.iter().enumerate().filter_map(|(v, message)| Some((v, (*message)?))) {
            self.values[v] = (2 * self.values[v] + message + v as i64) % 1009;
            tab.work[self.worker_of[v]] += 2;
        }
        let mut next = vec![None; mail.len()];
        for &(src, dst, weight) in &self.arcs {
            let (a, b) = (mail[src].is_some(), mail[dst].is_some());
            if ![a || b, a, b, a && b][DIRECTIONS.iter().position(|known| *known == direction).unwrap()] {
                continue;
            }
            let x = self.values[src] + 2 * self.values[dst] + weight;
            let sent =
                &[vec![], vec![(dst, x)], vec![(src, x)], vec![(dst, x), (src, 1), (dst, 2)], vec![]][x as usize % 5];
            self.cross(tab, b'v', dst, [dst, src]);
            tab.work[self.worker_of[src]] += 1 + sent.len() as u64;
            for &(to, message) in sent {
                self.cross(tab, b'm', to, [src, to]);
                next[to] = Some(next[to].map_or(message, |earlier: i64| (3 * earlier + message) % 1009));
            }
        }
        next
    }

    /// Takes `run` one step, which must lead to these values at the cost of `tab`.
    fn holds(&self, run: &mut dyn Simulation, tab: &Tab, threads: usize) {
        let step = on_threads(threads, || run.step()).unwrap().unwrap();
        let values: Vec<Value> = (0..run.setup().slots()).map(|slot| run.value(slot)).collect();
        assert_eq!(values, self.values.iter().map(|&value| value.into()).collect::<Vec<Value>>());
        assert_eq!(step.workers.is_empty(), run.setup().asynchronous);
        for (worker, load) in step.workers.iter().enumerate() {
            let sent = tab.crossing.iter().filter(|crossing| crossing.2 == worker).count() as u64;
            let received = tab.crossing.iter().filter(|crossing| crossing.3 == worker).count() as u64;
            assert_eq!((load.w, load.sent, load.received), (tab.work[worker], sent, received));
        }
    }
}

#[derive(Clone, Debug)]
struct RandomGraph {
    vertices: usize,
    edges: Vec<IntegerArc>,
    directed: bool,
    options: Options,
    threads: usize,
}

/// The large ones are shared out among threads.
fn cases() -> impl Strategy<Value = RandomGraph> {
    prop_oneof![4 => 1..8usize, 1 => 130..150usize].prop_flat_map(|vertices| {
        let edges = prop::collection::vec((0..vertices, 0..vertices, 1..4i64), 0..vertices + 14);
        let partition = prop::sample::select(Partition::METHODS.to_vec());
        (edges, any::<[bool; 2]>(), 1..4usize, partition, 1..4usize).prop_map(
            move |(edges, [directed, combiner], workers, partition, threads)| {
                let options =
                    options(|own| (own.workers, own.partition, own.combiner) = (workers, partition, combiner));
                RandomGraph { vertices, edges, directed, options, threads }
            },
        )
    })
}

impl RandomGraph {
    fn start(&self, text: &str) -> (Box<dyn Simulation>, Naive) {
        let (mut builder, mut arcs) = (GraphBuilder::new(), Vec::new());
        (0..self.vertices).for_each(|v| builder.vertex(&v.to_string(), Value::None).unwrap());
        for &(a, b, weight) in &self.edges {
            builder.edge(&a.to_string(), &b.to_string(), Some(weight as f64)).unwrap();
            arcs.extend([(a, b, weight), (b, a, weight)].into_iter().take(if self.directed || a == b { 1 } else { 2 }));
        }
        arcs.sort_by_key(|&(source, target, _)| (source, target));
        let graph: Graph = if self.directed { builder.directed() } else { builder.undirected() };
        let run = Source::new("my.py", text).unwrap().start(&graph, &self.options).unwrap();
        let worker_of = (0..run.setup().slots()).map(|slot| run.worker(slot).unwrap().into()).collect();
        (run, Naive { arcs, values: (0..self.vertices as i64).collect(), worker_of, combined: self.options.combiner })
    }
}

fn slots(vertices: impl IntoIterator<Item = usize>) -> Vec<u32> {
    vertices.into_iter().map(|v| v as u32).collect()
}

proptest! {
    #![proptest_config(superstep_reference::config(48))]

    #[test]
    fn sync_agrees_at_every_barrier(case in cases(), gather in 0..4usize, scatter in 0..4usize) {
        let edges = [EDGES[gather], EDGES[scatter]];
        let (mut run, mut naive) = case.start(&gas_text(edges[0], edges[1]));
        let mut due: Vec<usize> = (0..case.vertices).collect();
        while !due.is_empty() && run.supersteps() < 5 {
            let mut tab = Tab::default();
            due = BTreeSet::from_iter(naive.gas(&due, run.supersteps().into(), edges, &mut tab)).into_iter().collect();
            naive.holds(&mut *run, &tab, case.threads);
            prop_assert_eq!(run.due(), slots(due.clone()));
        }
        prop_assert_eq!(run.status().is_some(), due.is_empty());
    }

    #[test]
    fn async_agrees_after_every_update(mut case in cases(), gather in 0..4usize, scatter in 0..4usize, seed in any::<Option<u64>>()) {
        case.options.schedule = GasSchedule::Async;
        (case.options.order, case.options.seed) = seed.map_or((QueueOrder::Fifo, 0), |seed| (QueueOrder::Random, seed));
        let edges = [EDGES[gather], EDGES[scatter]];
        let (mut run, mut naive) = case.start(&gas_text(edges[0], edges[1]));
        let (mut queue, mut updates): (VecDeque<usize>, _) = ((0..case.vertices).collect(), vec![0; case.vertices]);
        while !queue.is_empty() && run.supersteps() < 40 {
            // In random order any scheduled vertex may be next.
            let next = if seed.is_some() { run.due()[0] as usize } else { queue[0] };
            queue.retain(|&v| v != next);
            for other in naive.gas(&[next], updates[next], edges, &mut Tab::default()) {
                if !queue.contains(&other) {
                    queue.push_back(other);
                }
            }
            updates[next] += 1;
            naive.holds(&mut *run, &Tab::default(), 1);
            let mut both = [run.queue(), slots(queue.clone())];
            both.iter_mut().filter(|_| seed.is_some()).for_each(|queue| queue.sort_unstable());
            prop_assert_eq!(&both[0], &both[1]);
        }
        prop_assert_eq!(run.status().is_some(), queue.is_empty());
    }

    #[test]
    fn graphx_agrees_at_every_barrier(case in cases(), direction in prop::sample::select(&DIRECTIONS[..])) {
        let (mut run, mut naive) = case.start(&graphx_text(direction));
        let mut mail = vec![Some(5); case.vertices];
        while mail.iter().any(Option::is_some) && run.supersteps() < 5 {
            let (mut tab, mut record) = (Tab::default(), Record::default());
            mail = naive.graphx(&mail, direction, &mut tab);
            run.fork().recorded_step(&mut record).unwrap();
            naive.holds(&mut *run, &tab, case.threads);
            for (slot, message) in (0..).zip(&mail) {
                prop_assert_eq!(run.inbox(slot), message.iter().map(|&message| message.into()).collect::<Vec<Value>>());
                prop_assert_eq!(record.mail.iter().any(|sending| sending.target == Some(slot)), message.is_some());
            }
        }
        prop_assert_eq!(run.status().is_some(), mail.iter().all(Option::is_none));
    }
}
