//! Each contrast is true, as the jobs that show it tell.

use superstep_answers::{Convergence, Spread};
use superstep_debug::{ConvergenceJob, DialectsJob, SpreadJob};
use superstep_graph::Graph;
use superstep_model::{GasSchedule, Options, Status};
use superstep_programs::Source;
use superstep_scenario::{SCHEDULE_EXAMPLES, ScheduleExample};

use crate::support::{assert_says, built_in, catalogue, values};

fn scenario(contrast: &ScheduleExample) -> (Source, Graph, Options) {
    let source = contrast.params.iter().fold(catalogue(contrast.program), |all, (name, value)| all.param(name, value));
    (source, built_in(contrast.graph), contrast.options(GasSchedule::Async))
}

fn convergence((source, graph, options): &(Source, Graph, Options)) -> Convergence {
    let mut job = ConvergenceJob::new(source, graph, options).unwrap();
    while job.advance().unwrap() {}
    job.result().clone()
}

fn spread((source, graph, options): &(Source, Graph, Options)) -> Spread {
    let mut job = SpreadJob::new(source, graph, options).unwrap();
    while job.advance().unwrap() {}
    job.result().clone()
}

#[test]
fn async_pagerank_needs_fewer_updates() {
    let scenario = scenario(&SCHEDULE_EXAMPLES[0]);
    let Convergence { curves, sums_distances, .. } = convergence(&scenario);
    let [(in_sync, sync_error), (in_async, async_error)] = [0, 1].map(|i| *curves[i].points.last().unwrap());
    assert!(sums_distances && curves.iter().all(|curve| curve.status == Some(Status::Halted)));
    assert!(3 * in_async < 2 * in_sync, "{in_async} against {in_sync}");
    assert!([sync_error, async_error].iter().all(|error| (1e-12..1e-4).contains(error)));
    assert_eq!(curves[0].points[0], curves[1].points[0]);
    assert_eq!(in_async, scenario.0.run(&scenario.1, &scenario.2).unwrap().updates());
}

#[test]
fn colouring_flips_in_sync_and_settles_in_async() {
    let Convergence { curves, sums_distances, .. } = convergence(&scenario(&SCHEDULE_EXAMPLES[1]));
    assert!(!sums_distances && curves[0].points.iter().all(|(_, error)| *error > 0.0));
    assert_eq!([curves[0].status, curves[1].status], [Some(Status::Limit), Some(Status::Halted)]);
    assert_eq!(curves[1].points.last().unwrap().1, 0.0);
}

#[test]
fn the_seed_decides_which_proper_colouring_async_finds() {
    let scenario = scenario(&SCHEDULE_EXAMPLES[2]);
    let (Spread { runs, differing, .. }, (source, graph, mut options)) = (spread(&scenario), scenario);
    assert!(runs.len() == 20 && runs[19].outcome > 10 && differing.iter().any(|&runs| runs > 0));
    assert!(runs.iter().any(|run| run.distinct != runs[0].distinct));
    for run in &runs[..3] {
        options.seed = run.seed;
        let report = source.run(&graph, &options).unwrap();
        let colours = values(&report);
        assert!(report.updates() == run.updates && graph.edges().all(|(a, b, _)| colours[a] != colours[b]));
    }
}

#[test]
fn shortest_paths_are_the_same_for_every_seed() {
    let scenario = (catalogue("gas-sssp"), built_in("detour"), Options::default());
    assert_says(spread(&scenario).text, "The result is the same for 20 seeds.");
    assert!(SpreadJob::new(&catalogue("sssp"), &scenario.1, &scenario.2).is_err());
}

#[test]
fn the_dialects_differ_in_where_a_sinks_rank_goes() {
    let web = built_in("web");
    let mut job = DialectsJob::new(&web, &[("iterations".into(), "9".into()), ("k".into(), "2".into())]).unwrap();
    while job.advance().unwrap() {}
    let sums: Vec<f64> = job.result().columns.iter().map(|column| column.sum).collect();
    assert!(sums[0] < 0.9 && (sums[1] - 1.0).abs() < 1e-12 && (sums[2] - 8.0).abs() < 1e-12, "{sums:?}");
    assert_eq!(job.result().sinks, [web.position("done").unwrap() as u32]);
}

#[test]
fn the_dialects_keep_to_a_tolerance() {
    let web = built_in("web");
    let mut job = DialectsJob::new(&web, &[("tolerance".into(), "0.05".into())]).unwrap();
    while job.advance().unwrap() {}
    for column in &job.result().columns[..2] {
        let ranks = |source: Source| values(&source.run(&web, &Options::default()).unwrap());
        let wanted = ranks(catalogue(&column.program).param("tolerance", "0.05"));
        assert_ne!(wanted, ranks(catalogue(&column.program)));
        assert_eq!(column.ranks, wanted.iter().map(|rank| rank.as_f64().unwrap()).collect::<Vec<_>>());
    }
    assert!(job.result().columns[2].text.contains("no `tolerance`"));
}

#[test]
fn seeds_whose_runs_are_cut_off_give_no_verdict() {
    let scenario = (catalogue("gas-pagerank"), built_in("web"), Options::default().with(|it| it.max_supersteps = 1));
    assert_says(spread(&scenario).text, "cannot be compared");
}
