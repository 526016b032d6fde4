use std::cell::Cell;

use superstep_answers::{CostSums, Crossover, Fit, Lane, Recovery, RunCost, TimingSample};
use superstep_cluster::{MachineProbe, StepTimer};
use superstep_model::{Machine, Options, Straggler};
use superstep_partition::Partition;

use crate::{graph, options, pagerank};

const MACHINE: Machine = Machine { g: 4.0, l: 20.0 };

/// A clock that moves by `tick` whenever it is read.
fn clock(tick: f64) -> impl Fn() -> f64 {
    let now = Cell::new(0.0);
    move || now.replace(now.get() + tick)
}

#[test]
fn a_slow_worker_matters_once_it_is_the_last() {
    // The hub's worker has w = 9 + 2 * 2 in superstep 0, and each of the others 2 * 3 or 2 * 2.
    let steps = pagerank(1).run(&graph("star:9"), &options(4, Partition::Range)).unwrap().steps;
    let w = |worker, factor| CostSums::of(&steps[..1], Some(Straggler { worker, factor })).w;
    assert_eq!([w(0, 1.0), w(0, 2.0), w(1, 3.0), w(1, 5.0), w(99, 5.0)], [13.0, 26.0, 13.0, 20.0, 13.0]);
    assert_eq!(CostSums::of(&steps, None).cost(MACHINE), MACHINE.total(&steps));
    let slow = Some(Straggler { worker: 1, factor: 5.0 });
    for lane in Lane::all(&steps[0], MACHINE, slow) {
        let whole = lane.computing + lane.waiting_to_send + lane.sending + lane.waiting_at_barrier + MACHINE.l;
        assert_eq!(whole, CostSums::of(&steps[..1], slow).cost(MACHINE));
    }
}

#[test]
fn the_winner_changes_where_the_lines_cross() {
    let (flat, tree) = (CostSums { w: 10.0, h: 63.0, supersteps: 2 }, CostSums { w: 24.0, h: 6.0, supersteps: 7 });
    let crossover = Crossover { g: Some(2.0), l: Some(42.8) };
    assert_eq!([flat.crossover(&tree, MACHINE), tree.crossover(&flat, MACHINE)], [crossover; 2]);
    for never in [flat, CostSums { w: 11.0, h: 64.0, supersteps: 3 }] {
        assert_eq!(flat.crossover(&never, MACHINE), Crossover { g: None, l: None });
    }
}

#[test]
fn a_whole_run_pays_for_recovery_and_for_a_slow_worker() {
    let steps = pagerank(3).run(&graph("star:9"), &options(4, Partition::Range)).unwrap().steps;
    let recovery =
        Recovery { worker: 0, superstep: 1, checkpoint: 0, lost: 3, restored: 0, repeated: steps[..2].to_vec() };
    let slow = Some(Straggler { worker: 1, factor: 5.0 });
    assert_eq!(RunCost::of(&steps, &[]).sums(slow), CostSums::of(&steps, slow));
    let cost = RunCost::of(&steps, std::slice::from_ref(&recovery)).sums(None).cost(MACHINE);
    assert_eq!(cost, MACHINE.total(&steps) + recovery.cost(MACHINE));
}

#[test]
fn rounding_breaks_no_tie() {
    let machine = Machine { g: 0.1, l: 0.3 };
    let (a, b) = (CostSums { w: 0.0, h: 3.0, supersteps: 0 }, CostSums { w: 0.0, h: 0.0, supersteps: 1 });
    assert!(a.cost(machine) != b.cost(machine) && a.lead(&b, machine) == 0.0);
}

#[test]
fn the_fit_is_that_of_least_squares() {
    let fit = |points: &[(u64, f64)]| {
        Fit::of(&points.iter().map(|&(h, seconds)| TimingSample { h, seconds }).collect::<Vec<_>>())
    };
    let Fit { g, l, r_squared } = fit(&[(1, 6.0), (2, 5.0), (3, 7.0), (4, 10.0)]).unwrap();
    assert!([g - 1.4, l - 3.5, r_squared - 0.7].iter().all(|error| error.abs() < 1e-12));
    assert_eq!([fit(&[]), fit(&[(3, 1.0), (3, 2.0)])], [None; 2]);
}

#[test]
fn the_probe_and_the_stopwatch_go_by_the_callers_clock() {
    let (mut probe, quarters) = (MachineProbe::default(), clock(0.25));
    while probe.advance(&quarters) {}
    let fit = Fit::of(&probe.samples()).unwrap();
    assert_eq!((fit.g, fit.l, probe.samples().len()), (0.0, 0.25, 9));

    let start = || pagerank(2).start(&graph("ring:8"), &Options::default()).unwrap();
    let (mut stopwatch, seconds) = (StepTimer::new(start()), clock(1.25));
    while stopwatch.advance(&seconds).unwrap() {}
    let forecast = stopwatch.forecast(&fit);
    // w is 6, 8 and 4, and a second is left of each time.
    assert_eq!((forecast.measured, forecast.unit), (vec![1.25; 3], 18.0 / 116.0));

    let mut stopwatch = StepTimer::new(start());
    while stopwatch.advance(&clock(0.0)).unwrap() {}
    assert_eq!(stopwatch.forecast(&fit).error, 0.0);
}
