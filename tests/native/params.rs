//! Parameters mean what was typed.

use superstep::{Options, Report, Result, Source, Status, Value};

use crate::support::{Folder, assert_says, built_in, catalogue, graph, numbers, program, shown};

fn run(name: &str, params: &[(&str, &str)], on: &superstep::Graph) -> Result<Report> {
    params.iter().fold(catalogue(name), |source, (key, value)| source.param(key, value)).run(on, &Options::default())
}

#[test]
fn a_value_outside_its_range_is_bad_input() {
    for (name, key, value, wanted) in [
        ("pagerank", "damping", "85", "`damping` takes a number from 0 to 1, not `85`"),
        ("gas-pagerank", "tolerance", "-1e-3", "a number of 0 or more"),
        ("pagerank-graphx", "iterations", "2.5", "a whole number"),
        ("label-propagation", "iterations", "-1", "a whole number from 0"),
        ("broadcast", "fanout", "0", "a whole number from 1"),
        ("k-core", "k", "1,5", "takes a number"),
        ("semi-clustering", "size", "inf", "a whole number"),
    ] {
        let error = run(name, &[(key, value)], &built_in("line:4")).unwrap_err();
        assert!(!error.fault().while_running);
        assert_says(error, wanted);
    }
    assert_eq!(run("pagerank", &[("iterations", "1e1")], &built_in("line:4")).unwrap().steps.len(), 11);
}

#[test]
fn only_the_catalogues_programs_and_their_copies_have_ranges() {
    let text = |default| program(&format!("PARAMS = {{'damping': {default}}}"), "vertex.value = PARAMS['damping']");
    let accepts = |file, default| {
        Source::new(file, &text(default))
            .unwrap()
            .param("damping", "85")
            .run(&graph("1 1"), &Options::default())
            .is_ok()
    };
    assert_eq!(
        [accepts("spring.py", 0.5), accepts("mine/pagerank.py", 0.5), accepts("pagerank.py", 50.0)],
        [true, false, true]
    );
}

#[test]
fn a_tolerance_is_met_or_said_to_be_missed() {
    let (web, tight) = (built_in("web"), ("tolerance", "1e-12"));
    for name in ["pagerank", "pagerank-ldbc"] {
        let met = run(name, &[tight], &web).unwrap();
        assert!(met.steps.len() > 31 && met.warnings.is_empty() && met.aggregators[0].1.as_f64() < Some(1e-12));
        for iterations in ["0", "3"] {
            let missed = run(name, &[tight, ("iterations", iterations)], &web).unwrap();
            assert_says(&missed.warnings[0], "the tolerance of 1e-12 was not met");
        }
    }
    let output = Folder::with(&[]).superstep("run gas-pagerank web --max-supersteps 2");
    assert_says(output.stderr, "warning: the tolerance of 1e-9 was not met");
}

#[test]
fn a_given_value_replaces_a_default_wherever_that_is_set() {
    let top = "PARAMS = {}\nPARAMS['a'] = 1\nPARAMS.update(b=PARAMS['a'] * 2)\nB = PARAMS['b']";
    let source = Source::new("my.py", &program(top, "vertex.value = (PARAMS['a'], vertex.params['b'], B)")).unwrap();
    let with = |key, value| shown(&source.clone().param(key, value).run(&graph("1 1"), &Options::default()).unwrap());
    assert_eq!([with("a", "5"), with("b", "7")], ["1=(5, 10, 10)", "1=(1, 7, 7)"]);
}

#[test]
fn a_value_is_read_as_its_default_is_written() {
    let read = |default: &str, typed| {
        let text = program(&format!("PARAMS = {{'x': {default}}}"), "vertex.value = [PARAMS['x']]");
        let report = Source::new("my.py", &text).unwrap().param("x", typed).run(&graph("1 1"), &Options::default());
        report.map_or_else(|error| error.to_string(), |report| shown(&report))
    };
    for (default, typed, wanted) in [
        ("[]", "[1, 2.5]", "=[[1, 2.5]]"),
        ("[]", "1, 2", "=[[1, 2]]"),
        ("[]", "7", "=[[7]]"),
        ("(0, 0)", "[1, 2]", "=[(1, 2)]"),
        ("{}", "{1: (2, None)}", "=[{1: (2, None)}]"),
        ("0", "123456789012345678901234567890", "=[123456789012345678901234567890]"),
        ("False", "TRUE", "=[True]"),
        ("True", "no", "takes True or False, not `no`"),
        ("[]", "[A, B]", "takes a list, not `[A, B]`"),
        ("{}", "[1]", "takes a dict"),
    ] {
        assert_says(read(default, typed), wanted);
    }
}

#[test]
fn the_result_names_a_default_source() {
    assert_eq!(run("bfs", &[], &graph("b c, a b")).unwrap().params, [("source".into(), Value::from("a"))]);
    assert_says(Folder::with(&[]).superstep("run sssp detour").stdout, "source = A");
}

#[test]
fn a_cycle_that_sums_to_zero_as_written_is_not_negative() {
    for (edges, wanted) in [
        ("a b 0.1, b c 0.7, c a -0.8", [0.0, 0.1, 0.8]),
        ("a b -0.8, b c 0.1, c a 0.7", [0.0, -0.8, -0.7]),
        ("a b -0.1, b c 1000000.3, c a -1000000.2", [0.0, -0.1, 1000000.2]),
    ] {
        for name in ["sssp", "gas-sssp", "graphx-sssp"] {
            let report = run(name, &[], &graph(edges)).unwrap();
            let is_close =
                numbers(&report).iter().zip(wanted).all(|(got, wanted)| (got - wanted).abs() <= 1e-15 * wanted.abs());
            assert!(report.status == Status::Halted && is_close, "{name} on {edges}: {}", shown(&report));
        }
    }
    assert_says(run("sssp", &[], &graph("a b 0.1, b c 0.7, c a -0.80000000001")).unwrap_err(), "negative cycle");
}

#[test]
fn a_broadcast_reaches_every_vertex_from_any_source() {
    for first in [0, 1, 100, -9] {
        let line = graph(&(first..first + 6).map(|id| format!("{id} {}", id + 1)).collect::<Vec<_>>().join(", "));
        for (source, fanout) in (first..first + 7).flat_map(|source| ["1", "2", "9"].map(|fanout| (source, fanout))) {
            let report = run("broadcast", &[("source", &source.to_string()), ("fanout", fanout)], &line).unwrap();
            assert_eq!(numbers(&report), [1.0; 7], "from {source} of {first}.., fanout {fanout}");
        }
    }
    for (edges, source) in [("0 10, 10 20", "0"), ("0 1, 1 2, 2 5, 5 6", "2")] {
        assert_says(run("broadcast", &[("source", source)], &graph(edges)).unwrap_err(), "without gaps");
    }
}
