//! The limits that Starlark itself holds a call to.

use starlark::environment::Module;
use starlark::eval::Evaluator;
use superstep_base::{Error, grouped};

use super::{guard, memory};

/// A step is a function call or a turn of a loop.
pub(super) const MAX_STEPS: u64 = 10_000_000;

pub(super) fn evaluator<'v, 'a, 'e>(module: &'a Module<'v>) -> Evaluator<'v, 'a, 'e> {
    let mut eval = Evaluator::new(module);
    eval.set_max_tick_count(MAX_STEPS).expect("the evaluator is new");
    // The count in `memory` needs its allocator. This one holds without it, but misses dicts and sets.
    eval.set_max_heap_size(2 * memory::CALL_LIMIT).expect("the evaluator is new");
    eval.set_check_cancelled(Box::new(memory::call_is_over_limit));
    eval
}

/// The limit that Starlark's `message` is about, if any.
pub(super) fn reached(message: &str) -> Option<Error> {
    if message.starts_with("Execution duration limit") {
        return Some(guard::too_long(&format!("{} steps", grouped(MAX_STEPS))));
    }
    (message == "Evaluation cancelled" || message.starts_with("Heap memory limit")).then(memory::call_error)
}

#[test]
fn running_out_of_steps_is_recognised() {
    let text = super::teach::Text::new("my.py", "for i in range(100000):\n    pass");
    let error = Module::with_temp_heap(|module| {
        let mut eval = Evaluator::new(&module);
        eval.set_max_tick_count(1000).unwrap();
        let ast = text.parse(text.code.clone()).unwrap();
        text.explain(&eval.eval_module(ast, &super::globals::GLOBALS).unwrap_err())
    });
    assert_eq!(error.fault().message, "this call is past the limit of 10,000,000 steps");
}
