use superstep_answers::{CauseKind, ChainLink, Question};
use superstep_base::Value;

use super::*;

impl Case {
    fn chain(&mut self, vertex: u32) -> Vec<ChainLink> {
        self.ask(|debugger| debugger.why(Question::Value { vertex, after: Some(u32::MAX) })).links
    }

    /// Such as `A@0 C@1`.
    fn path(&mut self, name: &str) -> String {
        let link = |link: &ChainLink| format!("{}@{}", link.vertex.name, link.superstep.map_or(-1, i64::from));
        self.chain(self.slot(name)).iter().map(link).collect::<Vec<_>>().join(" ")
    }
}

fn bellman_ford(graph: &Graph) -> Vec<f64> {
    let mut distances = vec![f64::INFINITY; graph.num_vertices()];
    distances[0] = 0.0;
    for _ in 0..graph.num_vertices() {
        graph.edges().for_each(|(a, b, weight)| distances[b] = distances[b].min(distances[a] + weight));
    }
    distances
}

#[test]
fn the_chain_of_sssp_is_a_shortest_path() {
    for seed in 0..8 {
        let graph = graph(&format!("random:16,degree=6,seed={seed},directed,weighted"));
        let source = if seed & 1 == 0 { catalogue("sssp") } else { catalogue("sssp").interpreted() };
        let mut options = limited(200);
        options.combiner = seed & 2 == 0;
        let mut case = Case::with(&source, &graph, &options, if seed & 4 == 0 { 1 << 20 } else { 0 });
        for (vertex, distance) in bellman_ford(&graph).into_iter().enumerate() {
            let chain = case.chain(vertex as u32);
            if distance.is_infinite() {
                assert!(matches!(&chain[..], [ChainLink { superstep: None, .. }]));
                continue;
            }
            let weight = |pair: &[ChainLink]| {
                let ends = (pair[0].vertex.slot as usize, pair[1].vertex.slot as usize);
                graph.edges().find(|&(a, b, _)| (a, b) == ends).expect("links are joined by an edge").2
            };
            assert_eq!((chain[0].vertex.slot, chain[chain.len() - 1].vertex.slot), (0, vertex as u32));
            assert_eq!(chain.windows(2).map(weight).sum::<f64>(), distance, "seed {seed}, vertex {vertex}");
            assert!(chain.iter().zip(0..).all(|(link, superstep)| link.superstep == Some(superstep)));
        }
    }
}

#[test]
fn a_long_chain_crosses_many_checkpoints() {
    let mut case = Case::with(&catalogue("bfs"), &graph("line:3000"), &limited(150), 1 << 20);
    assert!(case.chain(149).iter().map(|link| link.vertex.slot).eq(0..150));
}

#[test]
fn of_equal_messages_one_is_enough() {
    let wide: Vec<String> = (1..=90).map(|i| format!("0 {i}, {i} 100")).collect();
    assert_eq!(Case::new(&catalogue("sssp"), &edges("A B, A C, B D, C D")).path("D"), "A@0 B@1 D@2");
    assert_eq!(Case::new(&catalogue("bfs"), &edges(&wide.join(","))).path("100"), "0@0 1@1 100@2");
}

#[test]
fn pagerank_ranks_its_messages_by_size() {
    let graph = graph("power-law:400,degree=16,directed");
    let degree = |v: usize| graph.edges().filter(|edge| edge.0 == v).count() as f64;
    let hub = (0..400).max_by_key(|&v| graph.edges().filter(|edge| edge.1 == v).count()).unwrap();
    let before = catalogue("pagerank").param("iterations", "1").run(&graph, &limited(9)).unwrap().values;
    let senders = graph.edges().filter(|edge| edge.1 == hub).map(|edge| edge.0);
    let mut shares: Vec<f64> = senders.map(|v| before[v].1.as_f64().unwrap() / degree(v)).collect();
    shares.sort_by(|a, b| b.total_cmp(a));
    assert!(shares.len() > 48, "the hub is too small to be searched by halves");

    let pagerank = catalogue("pagerank").param("iterations", "2");
    for source in [pagerank.clone(), pagerank.interpreted()] {
        let mut case = Case::new(&source, &graph);
        let last = case.chain(hub as u32).pop().unwrap();
        assert!(last.more && last.causes[0].value == Value::Float(shares[0]));
        let opened = case.ask(|debugger| debugger.causes(last.question));
        assert_eq!(opened.causes.len(), shares.len().min(100));
        assert!(opened.causes.iter().zip(&shares).all(|(cause, share)| (cause.strength - 0.85 * share).abs() < 1e-12));
        let sender = case.ask(|debugger| debugger.why(opened.causes[3].question.unwrap())).links.pop().unwrap();
        assert_eq!(Some(sender.vertex), opened.causes[3].vertex);
    }
}

#[test]
fn a_chain_passes_through_vertices_that_only_relay() {
    let relay = program(
        "
def compute(vertex, messages):
    if vertex.id == 'A':
        vertex.send('B', 7)
    elif messages and vertex.id == 'D':
        vertex.value = messages[0]
    elif messages:
        vertex.send_to_neighbors(messages[0])
    vertex.vote_to_halt()

def combine(a, b):
    return a
",
    );
    assert_eq!(Case::new(&relay, &edges("B C, C D, D A")).path("D"), "A@0 B@1 C@2 D@3");
}

#[test]
fn a_value_that_is_sent_late_is_traced_to_where_it_was_set() {
    let late = program(
        "
def compute(vertex, messages):
    if messages:
        vertex.value = messages[0]
    if vertex.superstep == {'A': 0, 'B': 4, 'C': 9}[vertex.id]:
        vertex.send_to_neighbors(5 if vertex.id == 'A' else vertex.value)
    if vertex.superstep > 5:
        vertex.vote_to_halt()
",
    );
    assert_eq!(Case::new(&late, &edges("A B, B C")).path("C"), "A@0 B@1 C@5");
}

#[test]
fn a_value_that_mail_only_confirms_is_traced_to_where_it_was_set() {
    let chain = Case::new(&catalogue("label-propagation").param("iterations", "5"), &graph("karate")).chain(32);
    assert_eq!((chain[0].superstep, chain[0].value.to_string()), (Some(0), chain[0].vertex.name.clone()));
    assert!(chain.iter().all(|link| link.value == chain[0].value));
}

#[test]
fn an_aggregate_is_named_and_followed() {
    let largest = program(
        "
AGGREGATORS = {'top': 'persistent max'}
def compute(vertex, messages):
    if vertex.superstep == 0:
        vertex.aggregate('top', len(vertex.edges))
    if vertex.superstep == 3:
        vertex.value = vertex.aggregated('top')
        vertex.vote_to_halt()
",
    );
    let mut case = Case::new(&largest, &edges("A B, B A, B C"));
    assert_eq!(case.path("C"), "B@0 C@3");
    let last = case.chain(2).pop().unwrap();
    assert_eq!((&last.causes[0].kind, last.line), (&CauseKind::Aggregate("top".into()), Some(6)));
}

#[test]
fn a_removal_is_traced_through_its_request() {
    assert_eq!(Case::new(&catalogue("k-core"), &edges("A B, B C, C D, D E, E C")).path("B"), "A@0 B@1 B@1");
}

#[test]
fn mail_from_afar_is_not_hidden_by_the_combiner() {
    let afar = program(
        "
def compute(vertex, messages):
    vertex.value = max(messages + [0])
    if vertex.superstep == 0 and vertex.id != 'C':
        vertex.send('C', 1)
    vertex.vote_to_halt()

def combine(a, b):
    return max(a, b)
",
    );
    assert_eq!(Case::new(&afar, &edges("B C, C A")).path("C"), "A@0 C@1");
}

#[test]
fn vertices_that_come_and_go_have_answers() {
    let churn = program(
        "
MISSING = 'create'
def init(vertex):
    return 0
def compute(vertex, messages):
    vertex.value += sum(messages)
    if vertex.id == 0 and vertex.superstep == 0:
        vertex.request_add_vertex(9, 5)
        vertex.request_remove_vertex(1)
    if vertex.id == 9:
        vertex.send(7, vertex.value)
    vertex.vote_to_halt()
",
    );
    let mut case = Case::new(&churn, &graph("line:3"));
    assert_eq!(case.path("1"), "0@0 1@0");
    let created = case.history.last().setup().find("7").unwrap();
    let chain: Vec<_> = case.chain(created).iter().map(|link| format!("{}={}", link.vertex.name, link.value)).collect();
    assert_eq!(chain, ["0=0", "9=5", "7=5"]);
    for (slot, superstep) in (0..5).flat_map(|slot| (0..=3).map(move |superstep| (slot, superstep))) {
        let due = case.history.state(superstep).vertex_status(slot).due();
        assert_eq!(case.ask(|debugger| debugger.why_awake(slot, superstep)).ran, due);
        case.ask(|debugger| debugger.why(Question::Value { vertex: slot, after: Some(superstep) }));
    }
}

#[test]
fn waking_and_sleeping_are_explained() {
    let mut case = Case::new(&catalogue("sssp"), &edges("A B, B C, D C, C B"));
    let woken = case.ask(|debugger| debugger.why_awake(2, 2));
    assert_eq!((woken.ran, woken.voted_in, &*woken.others[0].vertex.name), (true, Some(0), "B"));
    let asleep = case.ask(|debugger| debugger.why_awake(2, 4));
    assert_eq!((asleep.ran, asleep.voted_in), (false, Some(2)));
    let deeds: Vec<_> = asleep.others.iter().map(|deed| (&*deed.vertex.name, deed.ran)).collect();
    assert_eq!(deeds, [("B", true), ("D", false)]);

    let mut case = Case::new(&bug("forgets-to-halt"), &graph("line:3"));
    let restless = case.ask(|debugger| debugger.why_awake(0, 9));
    assert_eq!((restless.ran, restless.voted_in, restless.line), (true, Some(0), Some(9)));
}

#[test]
fn questions_about_nothing_are_errors() {
    let mut case = Case::new(&catalogue("sssp"), &graph("detour"));
    assert!(case.attempt(|debugger| debugger.why(Question::Value { vertex: 99, after: None })).is_err());
    assert!(case.attempt(|debugger| debugger.why(Question::Aggregate { index: 0, superstep: 1 })).is_err());
    assert!(case.attempt(|debugger| debugger.causes(Question::Mail { sender: 0, superstep: 3, target: 1 })).is_err());
    assert!(case.attempt(|debugger| debugger.why_awake(0, u32::MAX)).is_err());
    assert!(case.attempt(|debugger| debugger.line_counts(Some(u32::MAX))).is_err());
    assert_eq!(case.ask(|debugger| debugger.trace(compute(99, 0))), None);
}
