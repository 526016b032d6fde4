use superstep_answers::FindingKind::*;
use superstep_answers::{Finding, FindingKind};

use super::*;

fn findings(source: &Source, graph: &Graph) -> Vec<Finding> {
    Case::new(source, graph).ask(|debugger| debugger.check(None)).findings
}

fn kinds(source: &Source, graph: &Graph) -> Vec<FindingKind> {
    findings(source, graph).iter().map(|finding| finding.kind).collect()
}

#[test]
fn each_bug_is_found_on_its_line() {
    let expected = [
        ("forgets-to-halt", "line:6", NeverHalts, 9),
        ("always-sends", "line:6", EndlessMessages, 9),
        ("swaps-labels", "line:6", Oscillates, 9),
        ("first-message-wins", "detour", OrderDependent, 8),
        ("counts-combined-mail", "detour", CombinerChangesResult, 4),
        ("writes-to-nobody", "detour", Error, 4),
        ("shares-memory", "detour", Error, 5),
    ];
    for (name, on, kind, line) in expected {
        let found = findings(&bug(name), &graph(on));
        assert_eq!(found.iter().map(|f| (f.kind, f.line)).collect::<Vec<_>>(), [(kind, Some(line))], "{name}");
        assert!(found[0].vertex.is_some() && found[0].superstep.is_some() && !found[0].vertices.is_empty(), "{name}");
    }
}

#[test]
fn a_repeat_is_proof_only_without_superstep_and_random() {
    let mut case = Case::new(&bug("swaps-labels"), &graph("line:6"));
    let cycle = case.ask(|debugger| debugger.check(None)).findings[0].cycle.unwrap();
    assert!(cycle.proved && cycle.period == 2 && case.history.supersteps() < 20);

    let mut case = Case::new(&bug("forgets-to-halt"), &graph("line:6"));
    let finding = case.ask(|debugger| debugger.check(None)).findings.remove(0);
    assert!(!finding.cycle.unwrap().proved && finding.text.contains("observed, not proved"));
    assert_eq!(case.history.supersteps(), 80);
}

#[test]
fn idling_and_luck_are_not_accused() {
    let line = graph("line:3");
    let halting = |test: &str| program(&format!("def compute(vertex, messages):\n  if {test}: vertex.vote_to_halt()"));
    assert_eq!(kinds(&halting("vertex.superstep == 50"), &line), []);
    assert_eq!(kinds(&halting("vertex.random() < 0.2"), &line), []);
    let master = "def compute(vertex, messages):\n  pass\ndef master(m):\n  if m.superstep == 50: m.halt()";
    assert_eq!(kinds(&program(master), &line), []);
    let coins = program("def compute(vertex, messages):\n  vertex.value = vertex.id == 0 and vertex.random() < 0.5");
    assert_eq!(kinds(&coins, &line), [Limit]);
    // This idles for long, but no longer at the limit.
    assert_eq!(kinds(&program("def compute(v, messages):\n  v.value = max(v.superstep, 70)"), &line), [Limit]);
}

#[test]
fn all_of_the_state_counts_towards_a_repeat() {
    let on_edges = "def compute(vertex, messages):\n  for e in vertex.edges: e.value += 1\n  if vertex.edges[0].value > 9: vertex.vote_to_halt()";
    let counting = "AGGREGATORS = {'n': 'persistent sum'}\ndef compute(vertex, messages):\n  vertex.aggregate('n', 1)";
    let in_mail = "def compute(v, mail):\n  if sum(mail) < 30: v.send(v.id, sum(mail) + 1)\n  v.vote_to_halt()";
    let ring = graph("ring:3");
    assert_eq!(kinds(&program(on_edges), &ring), []);
    assert_eq!(kinds(&program(in_mail), &ring), []);
    assert_eq!(
        kinds(&program(&format!("{counting}\n  if vertex.aggregated('n') > 40: vertex.vote_to_halt()")), &ring),
        []
    );
    assert_eq!(kinds(&program(counting), &ring), [NeverHalts]);
}

#[test]
fn correct_programs_are_not_accused() {
    let names = "max-value pagerank pagerank-ldbc pagerank-graphx sssp bfs wcc scc label-propagation clustering \
        triangles k-core independent-set prefix-sum broadcast semi-clustering";
    for (seed, name) in names.split_whitespace().enumerate() {
        let graph = graph(&format!("random:7,seed={seed},directed,weighted"));
        let iterates = catalogue(name).outline().params.iter().any(|(param, _)| param == "iterations");
        let source = if iterates { catalogue(name).param("iterations", "3") } else { catalogue(name) };
        assert_eq!(findings(&source, &graph), [], "{name}");
    }
}

#[test]
fn rounding_is_no_finding_even_when_it_grows() {
    let chaotic = program(
        "
def init(vertex):
    return 1 / (vertex.id + 3)
def compute(vertex, messages):
    if messages:
        vertex.value = (sum(messages) * 1000.1) % 1
    if vertex.superstep < 12:
        vertex.send_to_neighbors(vertex.value)
    vertex.vote_to_halt()
",
    );
    assert_eq!(kinds(&chaotic, &graph("complete:5")), []);
}

#[test]
fn order_is_varied_before_the_combiner() {
    let keeps_first = "def compute(v, mail):\n  v.value = mail\n  if v.superstep == 0: v.send_to_neighbors(v.id)\n  \
        v.vote_to_halt()\ndef combine(a, b):\n  return a";
    assert_eq!(kinds(&program(keeps_first), &edges("A C, B C")), [OrderDependent, CombinerChangesResult]);
}

#[test]
fn runs_differ_only_by_their_final_values() {
    let mut case = Case::new(&bug("settles-too-early"), &graph("detour"));
    let comparison = case.ask(|debugger| debugger.compare(catalogue("sssp")));
    let divergence = comparison.divergence.unwrap();
    assert_eq!((divergence.superstep, &*divergence.vertex.name), (Some(2), "B"));
    let found = case.ask(|debugger| debugger.check(Some(catalogue("sssp")))).findings;
    assert_eq!((found[0].kind, found[0].line, &found[0].vertices), (Differs, Some(10), &comparison.differing));

    // The same answer by another way.
    let mut case = Case::new(&program("def compute(v, mail):\n  v.value = 0\n  v.vote_to_halt()"), &graph("line:6"));
    assert!(case.ask(|debugger| debugger.compare(catalogue("wcc"))).divergence.is_some());
    assert_eq!(case.ask(|debugger| debugger.check(Some(catalogue("wcc")))).findings, []);
}
