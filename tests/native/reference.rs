//! Holds program texts to the naive interpreter.

use proptest::prelude::*;
use superstep_reference::{assert_agrees, cases, config, options};

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn scripts_agree((graph, recipe) in cases(140), options in options(), threads in 1..5usize) {
        let run = superstep_programs::Source::new("recipe.py", &recipe.python()).unwrap().start(&graph, &options).unwrap();
        assert_agrees(run, &recipe, &graph, threads);
    }
}
