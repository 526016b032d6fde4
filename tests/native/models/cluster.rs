//! Failures, the determinism check and the vertex cut.

use std::collections::BTreeSet;

use superstep_answers::{Conditions, EdgePlacement};
use superstep_cluster::{DeterminismCheck, FailureRun, VertexCutJob, assorted_conditions};
use superstep_model::{FailurePlan, Options, QueueOrder, RecoveryMode};
use superstep_partition::Quality;
use superstep_programs::Source;

use super::asynchronous;
use super::reference::{gas_text, graphx_text};
use crate::support::{Barrier, assert_says, built_in, catalogue, options};

fn sensitive() -> [Source; 2] {
    [gas_text("in", "all"), graphx_text("either")].map(|text| Source::new("my.py", &text).unwrap())
}

#[test]
fn failures_change_no_value_and_no_count() {
    for source in sensitive() {
        let start = source.start(&built_in("karate"), &options(|options| options.max_supersteps = 7)).unwrap();
        let mut plain = start.fork();
        let steps: Vec<_> = std::iter::from_fn(|| plain.step().unwrap()).collect();
        let recomputed = RecoveryMode::ALL.map(|recovery| {
            let failures = ["1@2", "0@5", "2@5", "0@5"].map(|failure| failure.parse().unwrap()).to_vec();
            let mut faulty =
                FailureRun::new(&*start, &FailurePlan { checkpoint_every: Some(3), failures, recovery }).unwrap();
            let mut got = Vec::new();
            while !faulty.is_done() {
                got.extend(faulty.advance().unwrap());
            }
            assert_eq!((got, Barrier::of(faulty.run())), (steps.clone(), Barrier::of(&*plain)));
            faulty.failure_log().recoveries[0].recomputed()
        });
        assert_eq!(recomputed[0], steps[..3].iter().map(|step| step.ran).sum::<u64>());
        assert!(0 < recomputed[1] && recomputed[1] < recomputed[0] / 2);
    }
}

fn reruns(source: Source, options: &Options, conditions: Vec<Conditions>) -> DeterminismCheck {
    let mut check =
        DeterminismCheck::new(move |options| source.start(&built_in("karate"), options), options, conditions);
    while check.advance() {}
    check
}

#[test]
fn no_barrier_depends_on_the_cluster() {
    let limited = options(|options| options.max_supersteps = 4);
    for source in sensitive() {
        let check = reruns(source, &limited, assorted_conditions(4, 1));
        let [own, others @ ..] = check.reruns() else { panic!("there are no reruns") };
        assert!(own.barriers.len() == 4 && others.iter().all(|other| own.first_difference(other).is_none()));
        assert!(others[4].barriers[0].arrivals.disordered > 0);
    }
    let mut unsorted = assorted_conditions(4, 1).split_off(4);
    unsorted[0].network.sorts = false;
    let check = reruns(sensitive()[1].clone(), &limited, unsorted);
    assert_eq!(check.reruns()[0].first_difference(&check.reruns()[1]), Some(0));

    let check = reruns(catalogue("gas-wcc"), &asynchronous(QueueOrder::Fifo, 0), Vec::new());
    assert_says(check.reruns()[0].end.clone().and_then(Result::err).unwrap(), "an async run has no barriers");
}

#[test]
fn a_vertex_cut_mirrors_a_vertex_wherever_it_has_an_edge() {
    let graph = built_in("power-law:400");
    let run = catalogue("wcc").start(&graph, &Options::default()).unwrap();
    let homes: Vec<u16> = (0..400).map(|slot| run.worker(slot).unwrap()).collect();
    let [hash, greedy] = [EdgePlacement::Hash, EdgePlacement::Greedy].map(|placement| {
        let cut = VertexCutJob::new(&*run, placement).finish();
        let mut copies: BTreeSet<_> =
            cut.edges.iter().flat_map(|(ends, worker)| ends.map(|end| (end, *worker))).collect();
        let alone: Vec<_> = (0..400).filter(|&v| copies.range((v, 0)..(v + 1, 0)).next().is_none()).collect();
        copies.extend(alone.into_iter().map(|v| (v, homes[v as usize])));
        let told = (0..).zip(cut.masters.iter().zip(&cut.mirrors));
        let told =
            told.flat_map(|(v, (master, mirrors))| mirrors.iter().chain([master]).map(move |worker| (v, *worker)));
        assert_eq!(told.collect::<BTreeSet<_>>(), copies);
        assert!((cut.replication - copies.len() as f64 / 400.0).abs() < 1e-12);
        assert_eq!(cut.edge_cut, Quality::of(&graph, 4, &homes).unwrap().cut);
        cut
    });
    assert!(greedy.replication < hash.replication && greedy.replication < greedy.edge_cut_replication);
    assert!(greedy.sizes.iter().all(|&size| size as f64 <= 1.1 * greedy.edges.len() as f64 / 4.0 + 1.0));
}
