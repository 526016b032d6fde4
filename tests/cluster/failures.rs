use superstep_answers::{FailureLog, FailureRisk};
use superstep_base::{Result, test_seed};
use superstep_cluster::FailureRun;
use superstep_graph::Graph;
use superstep_model::{FailurePlan, Machine, Options, RecoveryMode, Report};
use superstep_programs::Source;

use crate::{assert_travels, graph, pagerank};

fn plan(every: u32, failures: &[&str], recovery: RecoveryMode) -> FailurePlan {
    let failures = failures.iter().map(|failure| failure.parse().unwrap()).collect();
    FailurePlan { checkpoint_every: Some(every), failures, recovery }
}

/// The report, the incidents and the printed lines.
fn faulty(source: &Source, graph: &Graph, plan: &FailurePlan) -> Result<(Report, FailureLog, Vec<String>)> {
    let mut faulty = FailureRun::new(&*source.start(graph, &Options::default())?, plan)?;
    let (mut steps, mut printed) = (Vec::new(), Vec::new());
    while !faulty.is_done() {
        steps.extend(faulty.advance()?);
        printed.extend(faulty.log().iter().map(|line| line.text.clone()));
    }
    Ok((source.report(faulty.run(), steps, Machine::default())?, faulty.failure_log().clone(), printed))
}

#[test]
fn a_ring_recovers_at_the_cost_worked_out_on_paper() {
    // Each worker has 16 vertices, which read one message and send one that crosses: w = 48 and h = 16.
    for (mode, recomputed, copies) in [(RecoveryMode::Full, 3 * 64, 4), (RecoveryMode::Confined, 3 * 16, 1)] {
        let (_, failure_log, _) =
            faulty(&pagerank(10), &graph("ring:64,directed"), &plan(5, &["1@7", "0@99"], mode)).unwrap();
        let [recovery] = &failure_log.recoveries[..] else { panic!() };
        assert_eq!((recovery.checkpoint, recovery.lost, recovery.recomputed()), (5, 16, recomputed));
        assert_eq!(recovery.cost(Machine::default()), f64::from(2 * (48 + 16 * 4 + 20) + 48 + 20));
        // A slot, a vote, a float with its type, an inbox's length, another float in it, and no edges of its own.
        let bytes = 16 * (4 + 1 + 9 + 1 + 9 + 1);
        assert_eq!((&failure_log.checkpoints[1].workers, recovery.restored), (&vec![bytes; 4], copies * bytes));
        assert!(failure_log.checkpoints.iter().map(|size| size.superstep).eq([0, 5, 10]));
        assert_eq!(failure_log.pending, ["0@99".parse().unwrap()]);
        assert_travels(&failure_log);
    }
}

#[test]
fn the_catalogue_survives() {
    let graph = graph("random:14,weighted,directed");
    for name in ["max-value", "sssp", "bfs", "wcc", "scc", "k-core", "triangles", "independent-set", "pagerank-ldbc"] {
        let source = Source::catalogue(name).unwrap();
        let plain = source.run(&graph, &Options::default()).unwrap();
        for mode in RecoveryMode::ALL {
            let (report, ..) = faulty(&source, &graph, &plan(2, &["0@0", "2@1", "3@1", "1@3"], mode)).unwrap();
            assert_eq!(report, plain, "{name}");
        }
    }
}

#[test]
fn rich_values_keep_their_order_and_lines_are_printed_once() {
    let text = r#"
def init(vertex):
    return {"z": set([9, 1, 5]), "a": (1 << 80, -0.0, inf - inf, "é", None)}
def master(master):
    print("master", master.superstep)
def compute(vertex, messages):
    vertex.value[-vertex.superstep] = messages
    vertex.edges[0].value = [vertex.superstep, vertex.edges[0].value]
    print(vertex.id, vertex.edges[0].value)
    if vertex.superstep < 4:
        vertex.send_to_neighbors(vertex.value["z"])
    vertex.vote_to_halt()
"#;
    let (source, graph) = (Source::new("rich.py", text).unwrap(), graph("ring:6"));
    let (plain, _, lines) = faulty(&source, &graph, &FailurePlan::default()).unwrap();
    assert_eq!(lines.len(), 5 * 7);
    for mode in RecoveryMode::ALL {
        let (report, _, printed) = faulty(&source, &graph, &plan(2, &["1@3"], mode)).unwrap();
        assert_eq!((&report, &printed), (&plain, &lines));
    }
}

#[test]
fn a_programs_error_is_the_same_with_failures() {
    let text = "def compute(vertex, messages):\n    if vertex.superstep == 3 and vertex.id > 2:\n        fail('no')\n";
    let (source, graph) = (Source::new("bad.py", text).unwrap(), graph("ring:9"));
    let plain = source.run(&graph, &Options::default()).unwrap_err();
    for mode in RecoveryMode::ALL {
        assert_eq!(faulty(&source, &graph, &plan(2, &["0@2", "1@3"], mode)).unwrap_err(), plain);
    }
}

#[test]
fn bad_plans_are_refused() {
    let refusal = |plan| faulty(&pagerank(1), &graph("ring:4"), &plan).unwrap_err().to_string();
    assert!(refusal(plan(1, &["4@0"], RecoveryMode::Full)).starts_with("there is no worker 4"));
    assert!(refusal(plan(0, &[], RecoveryMode::Full)).contains("at least 1"));
}

#[test]
fn the_expected_cost_agrees_with_throwing_dice() {
    let (steps, machine) =
        (pagerank(11).run(&graph("ring:16"), &Options::default()).unwrap().steps, Machine::default());
    let risk = FailureRisk { failure_rate: 0.1, checkpoint_cost: 30.0, recovery: RecoveryMode::Full };
    let (curve, mut random) = (risk.curve(&steps, machine).unwrap(), superstep_base::Random::new(test_seed(7)));
    assert!(curve.iter().map(|point| point.every).eq(1..=12));
    for every in [1, 5, 12] {
        let mut total = 0.0;
        for interval in std::iter::repeat_n(steps.chunks(every), 4000).flatten() {
            let mut done = 0;
            total += 30.0;
            while let Some(step) = interval.get(done) {
                let fails = random.unit() < 0.1;
                total += if fails { step.w() as f64 + machine.l } else { machine.cost(step) };
                done = if fails { 0 } else { done + 1 };
            }
        }
        assert!((total / 4000.0 / curve[every - 1].total() - 1.0).abs() < 0.03, "every {every}");
    }
    let confined = FailureRisk { recovery: RecoveryMode::Confined, ..risk }.curve(&steps, machine).unwrap();
    assert!(confined.iter().zip(&curve).all(|(confined, full)| confined.total() <= full.total()));
    assert_eq!(
        FailureRisk { failure_rate: 0.0, ..risk }.curve(&steps, machine).unwrap()[4].total(),
        machine.total(&steps) + 90.0
    );
    assert!(
        [1.0, -0.1, f64::NAN]
            .iter()
            .all(|&failure_rate| FailureRisk { failure_rate, ..risk }.curve(&steps, machine).is_err())
    );
}
