use std::cell::RefCell;
use std::rc::Rc;

use superstep_answers::{FindingKind, Smallest};

use super::*;

fn kinds(source: &Source, against: &Option<Source>, graph: &Graph) -> Vec<FindingKind> {
    let found = Case::new(source, graph).ask(|debugger| debugger.check(against.clone())).findings;
    found.iter().map(|finding| finding.kind).collect()
}

/// Also checks that the result shows the findings, and that none of its edges can be spared.
fn shrunk(source: &Source, against: Option<Source>, graph: &Graph) -> Smallest {
    let mut case = Case::new(source, graph);
    let findings = case.ask(|debugger| debugger.check(against.clone())).findings;
    let smallest = case.ask(|debugger| debugger.shrink(findings.clone(), against.clone(), drop));
    let shows = |part: &Smallest| {
        let kinds = kinds(source, &against, &part.graph().unwrap());
        findings.iter().all(|finding| kinds.contains(&finding.kind))
    };
    assert!(shows(&smallest));
    for edge in 0..smallest.edges.len() {
        let mut less = smallest.clone();
        less.edges.remove(edge);
        assert!(!shows(&less));
    }
    smallest
}

#[test]
fn a_thousand_edges_come_down_to_a_few() {
    let graph = graph("random:250,degree=8,weighted");
    assert_eq!(graph.summary().edges, 1000);
    let smallest =
        shrunk(&bug("settles-too-early").param("source", "17"), Some(catalogue("sssp").param("source", "17")), &graph);
    assert!(smallest.edges.len() <= 10 && !smallest.merged, "{smallest:?}");
    let position = |place: usize| graph.position(&smallest.vertices[place].name).unwrap();
    assert!(smallest.edges.iter().all(|&(a, b, w)| graph.edges().any(|edge| edge == (position(a), position(b), w))));
}

#[test]
fn every_kind_shrinks() {
    let graph = graph("grid:16,weighted");
    for (name, most) in [
        ("forgets-to-halt", 1),
        ("always-sends", 1),
        ("swaps-labels", 1),
        ("first-message-wins", 8),
        ("counts-combined-mail", 2),
        ("writes-to-nobody", 0),
    ] {
        assert!(shrunk(&bug(name), None, &graph).edges.len() <= most, "{name}");
    }
}

#[test]
fn a_long_cycle_is_contracted() {
    let forwards = program(
        "def compute(v, mail):\n  if mail or v.value == None: v.send_to_neighbors(1)\n  v.value = 0\n  v.vote_to_halt()",
    );
    let ring: Vec<String> = (0..17).map(|i| format!("{i} {}", (i + 1) % 17)).collect();
    let smallest = shrunk(&forwards, None, &edges(&ring.join(",")));
    assert!(smallest.merged && smallest.edges.len() == 1);
}

#[test]
fn each_smaller_graph_is_handed_over_and_shows_the_finding() {
    let (source, kept) = (bug("first-message-wins"), Rc::new(RefCell::new(Vec::new())));
    let mut case = Case::new(&source, &graph("grid:16,weighted"));
    let (findings, shared) = (case.ask(|debugger| debugger.check(None)).findings, kept.clone());
    let smallest = case.ask(|debugger| debugger.shrink(findings, None, move |so_far| shared.borrow_mut().push(so_far)));
    let kept: Vec<Smallest> = kept.take();
    assert!(kept.len() > 2 && kept.is_sorted_by(|a, b| a.edges.len() >= b.edges.len()));
    assert!(smallest.minimal && kept.last().unwrap().edges == smallest.edges);
    for so_far in kept {
        assert!(!so_far.minimal && kinds(&source, &None, &so_far.graph().unwrap()) == [FindingKind::OrderDependent]);
    }
}

#[test]
fn mail_that_multiplies_is_shrunk_without_running_each_attempt_to_the_limit() {
    // The long list meets the limit on memory long before the mail would.
    let source = program(
        "
def compute(vertex, messages):
    if len(messages) > 5000:
        [0] * 10 ** 10
    for message in messages or [0]:
        vertex.send_to_neighbors(message)
",
    );
    let mut case = Case::new(&source, &graph("complete:6"));
    let findings = case.ask(|debugger| debugger.check(None)).findings;
    let smallest = case.ask(|debugger| debugger.shrink(findings, None, drop));
    assert!(smallest.edges.len() <= 3 && smallest.text.contains("multiplies"), "{smallest:?}");
}
