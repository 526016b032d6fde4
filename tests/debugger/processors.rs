//! The debugger on processor programs.

use superstep_answers::{Breakpoint, BreakpointOutcome, FindingKind};
use superstep_graph::GraphBuilder;
use superstep_model::ListCell;

use crate::{Case, compute, limited, program};

const RING: &str = "
def shift(bsp, x, turn):
    bsp.put((bsp.pid + 1) % 4, 'x', x[0])
    bsp.sync()

def main(bsp):
    x = bsp.register('x', [bsp.pid, 7, 0])
    for turn in range(3):
        shift(bsp, x, turn)
        if turn == 1:
            x[2] = x[0] + 10
    return x[0]
";

/// With so small a budget, every answer comes from a replay.
fn case(text: &str) -> Case {
    Case::with(&program(text), &GraphBuilder::new().directed(), &limited(20), 0)
}

#[test]
fn a_turn_goes_on_from_its_sync() {
    let trace = case(RING).ask(|it| it.trace(compute(1, 2))).unwrap();
    let lines: Vec<_> = trace.moments.iter().map(|it| (it.line, it.depth, it.sent)).collect();
    assert_eq!(lines, [(9, 0, 0), (10, 0, 0), (7, 0, 0), (8, 0, 0), (2, 1, 0), (3, 1, 1)]);
    assert_eq!(trace.moments[2].locals, [("x".into(), "[3, 7, 13]".into()), ("turn".into(), "1".into())]);
    assert_eq!((&*trace.sent[0].1, &*trace.text), ("put x[0] = 3", "It waits at the `sync()` on line 3."));
}

#[test]
fn breakpoints_stop_at_lines_and_conditions() {
    let mut case = case(RING);
    let mut seek = |breakpoint| match case.ask(|it| it.seek(vec![breakpoint], None, true)).outcomes.remove(0).1 {
        BreakpointOutcome::Hit(hit) => hit.text,
        BreakpointOutcome::CannotHit(reason) => reason,
        BreakpointOutcome::Miss => "miss".into(),
    };
    assert_eq!(seek(Breakpoint::Line(10)), "In superstep 2, processors 0 to 3 took line 10.");
    let condition = "turn > 0 and x[0] == 0 and bsp.pid";
    assert_eq!(
        seek(Breakpoint::Condition(condition.into())),
        format!("In superstep 1, `{condition}` holds for processor 2.")
    );
    assert!(seek(Breakpoint::Condition("tunr > 0".into())).starts_with("Cannot hit: in the condition"));
}

#[test]
fn a_cell_knows_who_wrote_it() {
    let mut case = case(RING);
    let mut writer = |index, superstep, after_barrier| {
        let cell = ListCell { list: "x".into(), index, column: None };
        case.attempt(|it| it.writer(2, cell, superstep, after_barrier)).ok().map(|it| (it.pid, it.superstep, it.line))
    };
    assert_eq!(
        [writer(0, 0, false), writer(0, 0, true), writer(0, 3, true)],
        [(2, 0, 6), (1, 0, 2), (1, 2, 2)].map(Some)
    );
    assert_eq!([writer(1, 3, true), writer(2, 3, true), writer(3, 3, true)], [Some((2, 0, 6)), Some((2, 2, 10)), None]);
}

#[test]
fn check_finds_overlapping_puts_endless_runs_and_other_values() {
    let kinds = |text: &str, against: Option<&str>| {
        let findings = case(text).ask(|it| it.check(against.map(program))).findings;
        findings.iter().map(|it| (it.kind, it.line)).collect::<Vec<_>>()
    };
    let slices = |width| {
        format!(
            "def main(bsp):\n bsp.register('x', [0] * 9)\n bsp.put(0, 'x', [1] * {width}, 2 * bsp.pid)\n bsp.sync()"
        )
    };
    assert_eq!((kinds(&slices(2), None), kinds(RING, Some(RING))), (vec![], vec![]));
    assert_eq!(kinds(&slices(3), None), [(FindingKind::OrderDependent, Some(3))]);
    assert_eq!(kinds("def main(bsp):\n while True:\n  bsp.sync()", None), [(FindingKind::Limit, Some(3))]);
    assert_eq!(kinds(RING, Some("def main(bsp): return bsp.pid")), [(FindingKind::Differs, None)]);
}
