use superstep_answers::Breakpoint::{self, Changes, Condition, Line};
use superstep_answers::{BreakpointOutcome, BreakpointReport};

use super::stepping::{PATHS, diamond};
use super::*;

fn seek(case: &mut Case, breakpoint: Breakpoint, first: Option<u32>, forwards: bool) -> BreakpointReport {
    case.ask(|debugger| debugger.seek(vec![breakpoint], first, forwards))
}

/// The first hit's text, and the result of the call that it leads to, whose trace must pass the line of the hit.
fn first_hit(case: &mut Case, line: usize) -> [String; 2] {
    let hit = seek(case, Line(line), None, true).hits().next().unwrap().clone();
    let (site, line) = hit.call.unwrap();
    let trace = case.ask(|debugger| debugger.trace(site)).unwrap();
    assert!(trace.moments.iter().any(|moment| moment.line == line));
    [hit.text, trace.text]
}

#[test]
fn hits_are_found_in_both_directions() {
    let mut case = diamond();
    let mut seek = |breakpoint: &Breakpoint, first, forwards| {
        let report = seek(&mut case, breakpoint.clone(), first, forwards);
        report.hits().next().map(|hit| (report.superstep.unwrap(), hit.slots.clone()))
    };
    assert_eq!(seek(&Changes(3), None, true), Some((2, vec![3])));
    assert_eq!(seek(&Changes(3), Some(2), true), Some((2, vec![3])));
    assert_eq!(seek(&Changes(3), Some(3), true), None);
    assert_eq!(seek(&Line(9), Some(99), false), Some((2, vec![3])));
    let far = Condition("vertex.value != old and is_far(vertex.value)".into());
    assert_eq!(seek(&far, None, true), Some((2, vec![3])));
    assert_eq!(seek(&far, Some(3), true), Some((3, vec![4])));
    assert_eq!(seek(&far, Some(1), false), None);
}

#[test]
fn lines_of_init_and_combine_hit_and_so_does_their_def() {
    for line in [2, 3] {
        let text = format!("Before superstep 0, vertices A, B, C, D and E took line {line}.");
        assert_eq!(first_hit(&mut diamond(), line), [&*text, "It starts with ∞."]);
    }
    for line in [11, 12] {
        let text = format!("In superstep 1, combining the mail for vertex D took line {line}.");
        assert_eq!(first_hit(&mut diamond(), line), [&*text, "2 messages became 3."]);
    }
}

#[test]
fn a_vertex_that_mail_creates_and_a_master_that_halts_hit_too() {
    let source = program(
        "
MISSING = 'create'
def init(vertex):
    if vertex.id == 7:
        return 'new'
    return 0
def master(master):
    if master.superstep == 2:
        master.halt()
def compute(vertex, messages):
    vertex.send(7, 1)
",
    );
    let mut case = Case::new(&source, &graph("line:2"));
    assert_eq!(first_hit(&mut case, 4)[0], "In superstep 0, vertex 7 took line 4.");
    assert_eq!(first_hit(&mut case, 8)[0], "At the end, the master took line 8.");
}

#[test]
fn a_superstep_reports_the_hits_of_all_breakpoints() {
    let breakpoints = vec![Line(9), Changes(4), Changes(1), Condition("not ran".into()), Condition("oops(".into())];
    let report = diamond().ask(|debugger| debugger.hits(breakpoints.clone(), Some(1)));
    let slots: Vec<_> = report.hits().map(|hit| &hit.slots[..]).collect();
    assert_eq!(slots, [&[1, 2][..], &[1], &[0, 3, 4]]);
    assert_eq!(report.outcomes[1].1, BreakpointOutcome::Miss);
    assert!(matches!(report.outcomes[4].1, BreakpointOutcome::CannotHit(_)));
    assert_eq!(diamond().ask(|debugger| debugger.seek(breakpoints, Some(1), true)), report);
}

#[test]
fn one_that_cannot_hit_says_why() {
    let reason = |mut case: Case, breakpoint| match seek(&mut case, breakpoint, Some(3), true).outcomes.remove(0).1 {
        BreakpointOutcome::CannotHit(reason) => reason,
        other => format!("{other:?}"),
    };
    let (paths, line) = (program(PATHS), graph("line:3"));
    let uncombined = limited(80).with(|options| options.combiner = false);
    for (case, breakpoint, words) in [
        (diamond(), Line(1), "outside the functions"),
        (diamond(), Line(99), "there is no line 99"),
        (diamond(), Line(14), "no call reaches line 14"),
        (diamond(), Condition("vertex.value < 0".into()), "never holds"),
        (diamond(), Condition("vertex.valu".into()), "in the condition"),
        (Case::new(&program("def compute(v, m):\n  # why\n  v.vote_to_halt()"), &line), Line(2), "no statement"),
        (Case::new(&paths, &edges("A B")), Line(12), "sent two messages"),
        (Case::with(&paths, &line, &uncombined, 1 << 20), Line(12), "switched off"),
        (Case::new(&paths, &edges("A B, C A")), Changes(2), "C never changes"),
        // This one has hit earlier.
        (diamond(), Line(3), "Miss"),
    ] {
        let reason = reason(case, breakpoint);
        assert!(reason.contains(words), "{reason}");
    }
}
