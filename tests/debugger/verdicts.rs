//! A run that failed or was cut off yields no verdict.

use std::sync::atomic::{AtomicBool, Ordering};

use superstep_answers::FindingKind;
use superstep_base::{Error, Value};
use superstep_engine::{Inspectable, NewVertex, Program, Tuning, Vertex, start_pregel};

use super::*;

#[test]
fn a_rerun_that_meets_a_limit_is_no_all_clear() {
    // With the combiner there is one message. Without it there are three, and the loop is too long for a call.
    let source = program(
        "
def compute(vertex, messages):
    if vertex.superstep == 0:
        vertex.send(0, 1)
    for i in range(1000000000 if len(messages) > 1 else 0):
        continue
    vertex.vote_to_halt()
def combine(a, b):
    return a + b
",
    );
    let diagnosis = Case::new(&source, &graph("line:3")).ask(|debugger| debugger.check(None));
    assert_eq!(diagnosis.findings.iter().map(|finding| finding.kind).collect::<Vec<_>>(), [FindingKind::Limit]);
    assert!(diagnosis.findings[0].text.starts_with("With the combiner off"));
    assert!(!diagnosis.notes.iter().any(|note| note.contains("combiner")), "{:?}", diagnosis.notes);
}

#[test]
fn only_whole_runs_are_compared() {
    let keeps = "def compute(v, mail):\n  v.value = 1\n  if v.superstep == 3: v.vote_to_halt()";
    let fails = "def compute(v, mail):\n  v.value = 1\n  if v.superstep == 1: fail('no')";
    let never_ends = "def compute(v, mail):\n  v.value = 1";
    for (ours, theirs) in [(fails, keeps), (keeps, fails), (never_ends, keeps), (keeps, never_ends)] {
        let text = Case::new(&program(ours), &graph("line:2")).ask(|debugger| debugger.compare(program(theirs))).text;
        assert!(text.contains("cannot be compared") && !text.contains("the same"), "{text}");
    }
}

/// Counts supersteps. Once the flag is set, superstep 2 fails after changing a value, as if memory had run out.
#[derive(Clone)]
struct FailsInReplay(&'static AtomicBool);

impl Program for FailsInReplay {
    type Value = Value;
    type Message = Value;
    type Edge = Value;

    fn init(&self, _: &NewVertex<'_>) -> Result<Value> {
        Ok(Value::Int(0))
    }

    fn compute(&self, vertex: &mut Vertex<'_, Self>, _: &[Value]) -> Result<()> {
        *vertex.value_mut() = Value::Int(i64::from(vertex.superstep()) + 1);
        let fails = self.0.load(Ordering::Relaxed) && vertex.superstep() == 2;
        if fails { Err(Error::fail("out of memory")) } else { Ok(()) }
    }
}

impl Inspectable for FailsInReplay {
    fn show_value(&self, value: &Value) -> Value {
        value.clone()
    }

    fn show_message(&self, message: &Value) -> Value {
        message.clone()
    }
}

#[test]
fn a_replay_that_fails_ends_the_run_at_a_whole_state() {
    static IS_SHORT: AtomicBool = AtomicBool::new(false);
    let history = || {
        IS_SHORT.store(false, Ordering::Relaxed);
        let start = start_pregel(FailsInReplay(&IS_SHORT), &graph("line:3"), &limited(6), Tuning::INTERPRETED);
        let mut history = History::new(start.unwrap(), 0);
        while history.extend() {}
        IS_SHORT.store(true, Ordering::Relaxed);
        history
    };
    let (mut visited, mut watched, mut asked) = (history(), history(), history());
    for state in [visited.state(4), watched.watch(2).after] {
        assert_eq!((state.supersteps(), [0, 1, 2].map(|slot| state.value(slot))), (2, [2; 3].map(Value::Int)));
    }
    let debugger = Debugger::new(&program("def compute(v, mail):\n  v.value = 0"), &asked).unwrap();
    assert_eq!(debugger.trace(compute(0, 4)).finish(&mut asked).unwrap_err().fault().message, "out of memory");
    for history in [visited, watched, asked] {
        assert!(history.supersteps() == 2 && history.end().is_some_and(Result::is_err));
    }
}
