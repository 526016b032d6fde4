use superstep_answers::{Study, Unfinished, Variable, Variation};
use superstep_cluster::{Sweep, SweepPlan};
use superstep_model::{Machine, Straggler};
use superstep_partition::Partition;
use superstep_programs::Source;

use crate::{assert_travels, graph, options, pagerank};

const MACHINE: Machine = Machine { g: 4.0, l: 20.0 };

fn plan(source: Source, graph_name: &str, varied: &[&str]) -> SweepPlan {
    SweepPlan {
        graph: graph(graph_name),
        options: options(4, Partition::Range),
        slow: None,
        params: Vec::new(),
        programs: vec![(source, Vec::new())],
        variations: varied.iter().map(|text| text.parse().unwrap()).collect(),
        with_speed_up: true,
    }
}

fn finish(plan: SweepPlan) -> Study {
    let mut sweep = Sweep::new(plan).unwrap();
    while sweep.advance().unwrap() {}
    sweep.study(MACHINE)
}

fn verdicts(study: &Study) -> String {
    study.series()[0].verdicts().join(" ")
}

#[test]
fn a_ring_speeds_up_as_the_formula_says() {
    let mut study = finish(plan(pagerank(2), "ring:64", &["workers=2,8,1"]));
    assert_travels(&study);
    // A vertex sends two messages in the first two supersteps, and reads their sum in the last two.
    let cost = |p: f64| (3.0 + 4.0 + 2.0) * 64.0 / p + if p > 1.0 { 2.0 * 2.0 * 4.0 } else { 0.0 } + 3.0 * 20.0;
    for (point, p) in study.points.iter().zip([2.0, 8.0, 1.0]) {
        assert_eq!(
            (point.speed_up(0), point.efficiency(0)),
            (Some(cost(1.0) / cost(p)), Some(cost(1.0) / cost(p) / p))
        );
    }
    study.predict("9n/p + 4 min(p - 1, 1)g + (iterations + 1)L").unwrap();
    assert!(
        verdicts(&study)
            .ends_with("at workers = 8, with a speed-up of 4.30. The formula gives the counted cost at every point.")
    );
    study.predict("9n/p + 3L").unwrap();
    assert!(verdicts(&study).ends_with("at workers = 8: it gives 132, which is 10.8% below the counted cost."));
}

#[test]
fn every_combination_matches_a_separate_run_and_prices_run_nothing_again() {
    let varied = ["partition=hash,multilevel", "iterations=1..2", "workers=1,3", "g=0,2.5"];
    let mut sweep = Sweep::new(plan(pagerank(9), "karate", &varied)).unwrap();
    // Both partitions share the runs on one worker.
    assert_eq!(sweep.progress(), (0, 6));
    while sweep.advance().unwrap() {}
    let study = sweep.study(MACHINE);
    assert_eq!((study.points.len(), study.points[6].values.join(" ")), (16, "hash 2 3 0".into()));
    for point in &study.points {
        let [partition, iterations, workers, g] = &point.values[..] else { panic!("there are four variables") };
        let options = options(workers.parse().unwrap(), partition.parse().unwrap());
        let steps = pagerank(iterations.parse().unwrap()).run(&graph("karate"), &options).unwrap().steps;
        assert_eq!(point.cost(0), Some(Machine { g: g.parse().unwrap(), ..MACHINE }.total(&steps)));
    }
}

#[test]
fn a_slow_worker_never_improves_the_speed_up() {
    let speed_ups = |slow| {
        let study = finish(SweepPlan { slow, ..plan(pagerank(2), "ring:64", &["workers=1,2,8"]) });
        study.points.iter().map(|point| point.speed_up(0).unwrap()).collect::<Vec<_>>()
    };
    let (healthy, slowed) = (speed_ups(None), speed_ups(Some(Straggler { worker: 0, factor: 3.0 })));
    assert!(slowed[0] == 1.0 && slowed[1] < healthy[1] && slowed[2] < healthy[2], "{slowed:?}");
}

#[test]
fn the_crossover_is_the_price_at_which_both_cost_the_same() {
    let broadcast = Source::catalogue("broadcast").unwrap();
    let mut plan = plan(broadcast.clone(), "line:64", &["L=0,1,2,4,...,1024"]);
    (plan.options.workers, plan.params) = (64, vec![("fanout".into(), "3".into())]);
    plan.programs.push((broadcast, vec![("fanout".into(), "63".into())]));
    let study = finish(plan);
    let [overtaking] = study.series()[0].overtakings()[..] else { panic!("two lines cross once") };
    let [tree, flat] = [0, 1].map(|program| study.points[0].sums(program).unwrap());
    assert_eq!(tree.lead(&flat, Machine { l: overtaking.price.unwrap(), ..MACHINE }), 0.0);
    assert!(verdicts(&study).starts_with("broadcast (fanout=63) overtakes broadcast (fanout=3) at L = "));
}

#[test]
fn a_run_that_fails_or_is_cut_off_has_no_cost_and_wins_nothing() {
    let text = "PARAMS = {'n': 0}\ndef compute(vertex, messages):\n    if 1 // PARAMS['n']: vertex.vote_to_halt()";
    let mut plan = plan(Source::new("my.py", text).unwrap(), "ring:8", &["n=0,2"]);
    plan.options.max_supersteps = 3;
    plan.programs.push((pagerank(1), Vec::new()));
    let mut study = finish(plan);
    study.predict("n").unwrap();
    assert!(matches!(study.unfinished()[..], [(_, Unfinished::Failed(_)), (_, Unfinished::CutOff(3))]));
    assert!(study.points.iter().all(|point| point.speed_up(0).is_none() && point.speed_up(1).is_some()));
    assert_eq!(verdicts(&study), "");
}

#[test]
fn values_are_read_as_people_type_them() {
    let values =
        |text: &str| text.parse::<Variation>().map(|it| it.values.join(" ")).unwrap_or_else(|it| it.to_string());
    for (text, wanted) in [
        (" workers = 1, 2;4,", "1 2 4"),
        ("n=1..3,8", "1 2 3 8"),
        ("n=1,2,4,...,40", "1 2 4 8 16 32 40"),
        ("g=0.1,0.2,0.3,…,0.6", "0.1 0.2 0.3 0.4 0.5 0.6"),
        ("sources=[1, 2],[3]", "[1, 2] [3]"),
    ] {
        assert_eq!(values(text), wanted);
    }
    for (text, cause) in [
        ("workers", "a name and its values"),
        ("workers=", "no values"),
        ("workers=0", "from 1 to 4,096"),
        ("g=-1", "from 0"),
        ("L=nan", "from 0"),
        ("partition=rnage", "range"),
        ("n=1,000", "thousands"),
        ("n=3..1", "backwards"),
        ("n=1,2,...,8", "three numbers"),
        ("n=1..9000000000000", "limit"),
        ("n=1,2,3,...,1e300", "limit"),
    ] {
        assert!(values(text).contains(cause), "{text}: {}", values(text));
    }
    assert_eq!(Variable::named("param.g").to_string(), "param.g");
    let refusal = |varied: &[&str]| Sweep::new(plan(pagerank(1), "ring:8", varied)).err().unwrap().to_string();
    assert!(refusal(&["p=1,2"]).contains("`workers`") && refusal(&["g=1", "g=2"]).contains("twice"));
    assert!(refusal(&["damping=0.5,85"]).contains("from 0 to 1") && refusal(&["g=1..99", "L=1..99"]).contains("limit"));
}

#[test]
fn a_formula_is_read_as_a_textbook_writes_it() {
    let mut study = Sweep::new(plan(pagerank(1), "ring:64", &["workers=16"])).unwrap().study(MACHINE);
    let (n, p, g, l) = (64.0_f64, 16.0_f64, 4.0, 20.0);
    for (formula, wanted) in [
        ("2n/p + p + (p − 1)g + 2L", 2.0 * n / p + p + (p - 1.0) * g + 2.0 * l),
        ("2*n**3/p + n^2/sqrt(p)*g", 2.0 * n.powi(3) / p + n * n / 4.0 * g),
        ("2n³/(3p) + 3n²/√p·g − l", 2.0 * n.powi(3) / (3.0 * p) + 3.0 * n * n / 4.0 * g - l),
        ("5 n log n / p + ng", 5.0 * n * 6.0 / p + n * g),
        ("nlog₂p + log2(n) + 1e3 + 1.5e-1", n * 4.0 + 6.0 + 1000.0 + 0.15),
        ("⌈n/5⌉ + floor(n/5) + max(1, p, 3) - -2^2 - 2^3^2", 13.0 + 12.0 + p + 4.0 - 512.0),
        ("n - p - g + n/p/2 + 3-1", n - p - g + 2.0 + 2.0),
    ] {
        study.predict(formula).unwrap();
        assert!((study.points[0].predicted.unwrap() - wanted).abs() < 1e-9, "{formula}");
    }
    for (formula, cause) in [
        ("n/2p", "how much of `/2p` is the divisor"),
        ("n + q", "`q`"),
        ("(n + p", "a `)` at its end"),
        ("n + * p", "before `* p`"),
        ("n 2", "an operator before `2`"),
        ("log 2n", "a `(`"),
        ("", "a number or a name"),
        (&"(".repeat(400), "a number or a name"),
        (&"(".repeat(401), "limit"),
    ] {
        let refusal = study.predict(formula).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{formula}: {refusal}");
    }
}
