//! Holds the engine bit-equal to the reference interpreter at every barrier.

use proptest::prelude::*;
use superstep_engine::{Tuning, start_pregel};
use superstep_reference::{Action, assert_agrees, cases, config, options};

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn pushed_or_placed_mail_agrees((graph, recipe) in cases(260), options in options(), threads in 1..5usize, grain in 1..4usize) {
        let run = start_pregel(recipe.clone(), &graph, &options, Tuning { grain, pull_above: f64::INFINITY, cheap_calls: false }).unwrap();
        assert_agrees(run, &recipe, &graph, threads);
    }

    #[test]
    fn accumulated_mail_agrees((graph, recipe) in cases(260), options in options(), threads in 1..5usize) {
        let run = start_pregel(recipe.clone(), &graph, &options, Tuning { grain: 1, pull_above: f64::INFINITY, cheap_calls: true }).unwrap();
        assert_agrees(run, &recipe, &graph, threads);
    }

    #[test]
    fn pulled_mail_agrees((graph, mut recipe) in cases(260), options in options(), threads in 1..5usize, chance in 0..3usize, cheap_calls: bool) {
        // Exactly one broadcast and no other send, so that every superstep with mail is pulled.
        recipe.actions.retain(|(action, _)| (1..4).contains(&(*action as usize)));
        recipe.actions.push((Action::Broadcast, [0.05, 0.5, 1.0][chance]));
        let run = start_pregel(recipe.clone(), &graph, &options, Tuning { grain: 1, pull_above: 0.0, cheap_calls }).unwrap();
        assert_agrees(run, &recipe, &graph, threads);
    }

    #[test]
    fn the_engines_own_choice_agrees((graph, recipe) in cases(100), options in options(), threads in 1..5usize) {
        assert_agrees(start_pregel(recipe.clone(), &graph, &options, Tuning::default()).unwrap(), &recipe, &graph, threads);
    }
}
