//! Counting a vertex program's traffic in words.

use superstep_cluster::FailureRun;
use superstep_engine::{Record, Traffic};
use superstep_model::{FailurePlan, Options, Step};
use superstep_programs::Source;

use crate::support::{Folder, built_in, catalogue, graph, options, program, run, values};

fn in_words(workers: usize, combiner: bool) -> Options {
    options(|it| (it.workers, it.combiner, it.words) = (workers, combiner, true))
}

/// What each worker sent and received in one superstep.
fn loads(text: &str, edges: &str, options: &Options, superstep: usize) -> Vec<[u64; 2]> {
    let report = Source::new("my.py", text).unwrap().run(&graph(edges), options).unwrap();
    report.steps[superstep].workers.iter().map(|load| [load.sent, load.received]).collect()
}

#[test]
fn each_kind_of_value_has_its_size() {
    let top = "import collections, dataclasses, enum\n@dataclasses.dataclass\nclass Pair:\n    a: int\n    b: list\n\
               class Side(enum.Enum):\n    A_VERY_LONG_NAME = 1";
    for (value, words) in [
        ("[None, True, 2.5, 10 ** 40]", 4),
        ("''", 1),
        ("['12345678', 'é' * 5]", 3),
        ("[[], (), {1, 2}]", 2),
        ("{'nine bytes': (1, 2)}", 4),
        ("Pair(1, [2, 3])", 3),
        ("Side.A_VERY_LONG_NAME", 1),
        ("[collections.deque([1, 2], 5), collections.defaultdict(list, a=[1])]", 4),
    ] {
        let report = run(&program(top, &format!("vertex.value = {value}")), &graph("0 0"));
        assert_eq!(values(&report)[0].words(), words, "{value}");
    }
}

#[test]
fn combined_mail_weighs_what_its_largest_message_does() {
    let body = "if vertex.superstep == 0:\n    vertex.send_to_neighbors([0] * vertex.id)";
    let (text, edges) = (program("def combine(a, b): return a + b", body), "1 0, 5 0, 3 0, 2 0, 4 1");
    assert_eq!(loads(&text, edges, &in_words(2, false), 0), [[4, 9], [9, 4]]);
    assert_eq!(loads(&text, edges, &in_words(2, true), 0), [[4, 5], [5, 4]]);
}

#[test]
fn aggregators_go_by_worker_0() {
    let top = "AGGREGATORS = {'low': 'min', 'sum': 'sum', 'unused': 'or'}";
    let body = "if vertex.id in (1, 2, 6):\n    vertex.aggregate('low', (9,) * vertex.id)\n\
                if vertex.id == 3:\n    vertex.aggregate('sum', 0)";
    // The parts of `low` have 1 and 2 words, and its result 1.
    let wanted = [[6, 4], [1, 2], [2, 2], [1, 2]];
    assert_eq!(loads(&program(top, body), "0 1, 2 3, 6 6", &in_words(4, true), 0), wanted);
}

#[test]
fn gathers_signals_and_copies_are_weighed() {
    let gas = "def gather(vertex, edge): return [0] * edge.source\ndef merge(a, b): return a + b\n\
               def apply(vertex, total): pass\ndef scatter(vertex, edge, old): return vertex.superstep == 0";
    assert_eq!(loads(gas, "3 0, 5 0", &in_words(2, true), 0), [[0, 5 + 1], [5 + 1, 0]]);
    assert_eq!(loads(gas, "3 0, 5 0", &in_words(2, false), 0), [[0, 8 + 2], [8 + 2, 0]]);
    let graphx = "INITIAL_MESSAGE = None\ndef vprog(id, value, message): return message or (0,) * 7\n\
                  def send_msg(t): return [(t.dst, (1,) * t.src)] if len(t.dst_value) == 7 else []\n\
                  def merge_msg(a, b): return a";
    assert_eq!(loads(graphx, "3 0, 5 0", &in_words(2, true), 0), [[7, 5], [5, 7]]);
}

#[test]
fn where_all_mail_is_one_word_nothing_changes() {
    let karate = built_in("karate");
    for name in ["sssp", "wcc", "gas-sssp", "graphx-wcc"] {
        for combiner in [true, false] {
            let run = |words| catalogue(name).run(&karate, &in_words(3, combiner).with(|it| it.words = words)).unwrap();
            assert_eq!(run(true), run(false), "{name}");
        }
    }
}

#[test]
fn values_the_traffic_table_and_a_run_with_failures_agree() {
    let (web, options, source) = (built_in("web"), in_words(3, true), catalogue("pagerank-ldbc"));
    let report = source.run(&web, &options).unwrap();
    assert_eq!(report.values, source.run(&web, &Options::default()).unwrap().values);

    let mut run = source.start(&web, &options).unwrap();
    let plan = FailurePlan { checkpoint_every: Some(2), failures: vec!["1@3".parse().unwrap()], ..Default::default() };
    let (mut failing, mut steps) = (FailureRun::new(&*run, &plan).unwrap(), Vec::<Step>::new());
    while !failing.is_done() {
        steps.extend(failing.advance().unwrap());
    }
    assert_eq!(steps, report.steps);

    let mut record = Record { traffic: Some(Traffic::default()), ..Record::default() };
    let step = run.recorded_step(&mut record).unwrap().unwrap();
    for (from, row) in record.traffic.unwrap().matrix.chunks(3).enumerate() {
        assert_eq!(row.iter().sum::<u64>() - row[from], step.workers[from].sent);
    }
}

#[test]
fn a_scenario_file_can_ask_for_words() {
    let folder = Folder::with(&[("s.json", r#"{"superstep-scenario": 2, "program": "triangles", "words": true}"#)]);
    let (saved, plain) = (folder.json("run s.json"), folder.json("run s.json s.json"));
    assert_eq!(saved["cost"], folder.json("run s.json s.json --words")["cost"]);
    assert!(saved["cost"].as_f64() > plain["cost"].as_f64());
}
