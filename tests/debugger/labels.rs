use superstep_answers::{Breakpoint, Question};

use super::*;

/// The ids are numbers that no sentence has another reason to hold. The way by Bern is the shorter one to Geneva.
fn cities(last: &str) -> Graph {
    let mut builder = GraphBuilder::new();
    for (name, label) in [("701", last), ("702", "Bern"), ("703", "Zurich"), ("704", "Geneva")] {
        let number = builder.number(name).unwrap();
        builder.set_label(number, label);
    }
    for (from, to, weight) in [("703", "704", 8.0), ("703", "702", 2.0), ("702", "704", 4.0), ("704", "701", 1.0)] {
        builder.edge(from, to, Some(weight)).unwrap();
    }
    builder.directed()
}

fn from_zurich(source: Source) -> Source {
    source.param("source", "Zurich")
}

#[test]
fn every_answer_uses_labels() {
    let (graph, mut texts) = (cities("Lyon"), Vec::new());
    for name in ["sssp", "gas-sssp", "graphx-sssp"] {
        let mut case = Case::new(&from_zurich(catalogue(name)), &graph);
        for link in case.ask(|debugger| debugger.why(Question::Value { vertex: 3, after: Some(9) })).links {
            texts.extend(link.causes.into_iter().map(|cause| cause.text).chain([link.text]));
        }
        let awake = case.ask(|debugger| debugger.why_awake(3, 2));
        texts.extend(awake.others.into_iter().map(|other| other.text).chain([awake.text]));
        let breakpoints = vec![Breakpoint::Changes(3), Breakpoint::Condition("True".into())];
        texts.extend(case.ask(|debugger| debugger.seek(breakpoints, Some(1), true)).hits().map(|hit| hit.text.clone()));
        texts.push(case.ask(|debugger| debugger.compare(from_zurich(catalogue("bfs")))).text);
    }
    let first_wins = "def compute(v, mail):\n  if mail: v.value = mail[0]\n  if v.superstep == 0: v.send_to_neighbors(v.random())\n  v.vote_to_halt()";
    for source in [bug("forgets-to-halt"), program(first_wins), program("def compute(v, m):\n  fail('no')")] {
        let findings = Case::new(&source, &graph).ask(|debugger| debugger.check(None)).findings;
        texts.push(findings[0].text.clone());
    }
    assert!(texts.iter().any(|text| text.contains("Geneva went from 8 to 6") && text.contains("the 6 from Bern")));
    assert!(texts.last().unwrap().contains("vertex Lyon"));
    for text in texts {
        let mut words = text.split([' ', ',', ':', '(', ')']).map(|word| word.trim_end_matches('.'));
        assert!(!words.any(|word| graph.position(word).is_some()), "{text}");
    }
}

#[test]
fn a_label_that_two_share_comes_with_the_name() {
    let mut case = Case::new(&from_zurich(catalogue("sssp")), &cities("Bern"));
    let chain = case.ask(|debugger| debugger.why(Question::Value { vertex: 0, after: Some(9) }));
    let labels: Vec<_> = chain.links.iter().map(|link| &link.vertex.label).collect();
    assert_eq!(labels, ["Zurich", "Bern (702)", "Geneva", "Bern (701)"]);
}

#[test]
fn shrinking_takes_a_label_as_the_source_and_keeps_labels() {
    let against = Some(from_zurich(catalogue("sssp")));
    let mut case = Case::new(&from_zurich(bug("settles-too-early")), &cities("Lyon"));
    let findings = case.ask(|debugger| debugger.check(against.clone())).findings;
    let graph = case.ask(|debugger| debugger.shrink(findings, against, drop)).graph().unwrap();
    let labels: Vec<_> = (0..graph.num_vertices()).map(|position| graph.label(position).unwrap()).collect();
    assert_eq!(labels, ["Bern", "Zurich", "Geneva"]);
}
