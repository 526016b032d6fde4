//! Holds runs with failures, and runs under other schedules and networks, to the plain run at every barrier.

use proptest::prelude::*;
use superstep_cluster::FailureRun;
use superstep_engine::{Simulation, Tuning, start_pregel};
use superstep_model::{CallOrder, CallSchedule, Failure, FailurePlan, Network, RecoveryMode, Step};
use superstep_reference::{MASTER_HALTS_AT, cases, config, options};

/// All that a barrier holds, spelt out so as not to lean on fingerprints.
fn state(run: &dyn Simulation) -> impl PartialEq + std::fmt::Debug + use<> {
    let vertex = |v| (run.setup().id(v), run.worker(v), run.value(v), run.vertex_status(v), run.inbox(v), run.edges(v));
    (run.vertices().into_iter().map(vertex).collect::<Vec<_>>(), run.aggregates().to_vec(), run.status())
}

fn plans() -> impl Strategy<Value = FailurePlan> {
    let failure = (0..64u32, 0..=MASTER_HALTS_AT).prop_map(|(worker, superstep)| Failure { worker, superstep });
    let modes = prop::sample::select(&[RecoveryMode::Full, RecoveryMode::Confined, RecoveryMode::Confined][..]);
    (prop::option::weighted(0.8, 1..6u32), prop::collection::vec(failure, 1..5), modes)
        .prop_map(|(checkpoint_every, failures, recovery)| FailurePlan { checkpoint_every, failures, recovery })
}

fn assert_survives(mut plain: Box<dyn Simulation>, mut plan: FailurePlan) {
    plan.failures.iter_mut().for_each(|failure| failure.worker %= plain.setup().options.workers as u32);
    let mut faulty = FailureRun::new(&*plain, &plan).unwrap();
    // For each superstep, its counts and the worker of each call.
    let mut history: Vec<(Step, Vec<u32>)> = Vec::new();
    while !faulty.is_done() {
        let mut step = faulty.advance();
        while step == Ok(None) && !faulty.is_done() {
            step = faulty.advance();
        }
        let callers = plain.due().into_iter().map(|v| plain.worker(v).unwrap().into()).collect();
        assert_eq!(step, plain.step());
        let Ok(step) = step else { return };
        assert_eq!(state(faulty.run()), state(&*plain));
        assert_eq!(faulty.run().fingerprint(), plain.fingerprint());
        history.extend(step.map(|step| (step, callers)));
    }

    plan.failures.sort_by_key(|failure| failure.superstep);
    let (struck, spared): (Vec<_>, Vec<_>) = plan.failures.iter().partition(|f| (f.superstep as usize) < history.len());
    assert_eq!((faulty.failure_log().recoveries.len(), &faulty.failure_log().pending), (struck.len(), &spared));
    for (recovery, Failure { worker, superstep }) in faulty.failure_log().recoveries.iter().zip(struck) {
        let checkpoint = plan.checkpoint_every.map_or(0, |every| superstep - superstep % every);
        assert_eq!((recovery.worker, recovery.superstep, recovery.checkpoint), (worker, superstep, checkpoint));
        let (lost, is_full) = (&history[checkpoint as usize..=superstep as usize], plan.recovery == RecoveryMode::Full);
        let calls = lost.iter().flat_map(|(_, callers)| callers).filter(|&&caller| is_full || caller == worker);
        assert_eq!(recovery.recomputed(), calls.count() as u64);
        for (again, (first, _)) in recovery.repeated.iter().zip(lost) {
            let own = first.workers[worker as usize];
            let (w, h) = if is_full { (first.w(), first.h()) } else { (own.w, own.received) };
            assert_eq!((again.w(), again.h()), (w, if first.superstep == superstep { 0 } else { h }));
        }
    }
}

fn conditions() -> impl Strategy<Value = (CallSchedule, Network)> {
    let orders = prop::sample::select(&[CallOrder::Ascending, CallOrder::Descending, CallOrder::Shuffled][..]);
    (1..5usize, orders, 0..200u32, any::<u64>()).prop_map(|(threads, order, delay, seed)| {
        (CallSchedule { threads, order, seed }, Network { delay, seed, sorts: true })
    })
}

proptest! {
    #![proptest_config(config(160))]

    #[test]
    fn failures_change_nothing((graph, recipe) in cases(100), options in options(), plan in plans()) {
        assert_survives(start_pregel(recipe, &graph, &options, Tuning::default()).unwrap(), plan);
    }
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn failures_change_nothing_in_scripts((graph, recipe) in cases(30), options in options(), plan in plans()) {
        let source = superstep_programs::Source::new("recipe.py", &recipe.python()).unwrap();
        assert_survives(source.start(&graph, &options).unwrap(), plan);
    }

    #[test]
    fn schedules_and_delays_change_nothing(
        (graph, recipe) in cases(140), options in options(), (schedule, network) in conditions()
    ) {
        let mut plain: Box<dyn Simulation> = start_pregel(recipe, &graph, &options, Tuning::default()).unwrap();
        let mut other = plain.phased();
        while other.compute(schedule).unwrap().is_some() {
            let step = other.barrier(Some(network)).map(|(step, _)| Some(step));
            assert_eq!(step, plain.step());
            if step.is_err() {
                return Ok(());
            }
            assert_eq!(state(other.run()), state(&*plain));
        }
        assert_eq!(plain.step(), Ok(None));
    }
}
