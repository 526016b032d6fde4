use superstep_answers::Breakpoint;

use super::*;

pub const PATHS: &str = "
PARAMS = {'source': None, 'far': 0}
def init(vertex):
    return inf
def compute(vertex, messages):
    best = min(messages + [0 if vertex.id == PARAMS['source'] else inf])
    if best < vertex.value:
        vertex.value = best
        for edge in vertex.edges:
            vertex.send(edge.target, best + edge.value)
    vertex.vote_to_halt()
def combine(a, b):
    return min(a, b)
def is_far(x):
    return x > PARAMS['far']
";

pub fn diamond() -> Case {
    Case::new(&program(PATHS).param("far", "2"), &edges("A B 1, A C 2, B D 5, C D 1, D E 1"))
}

#[test]
fn a_trace_has_each_line_with_locals_and_mail() {
    let trace = diamond().ask(|debugger| debugger.trace(compute(0, 0))).unwrap();
    let steps: Vec<_> = trace.moments.iter().map(|moment| (moment.line, moment.sent)).collect();
    assert_eq!(steps, [(5, 0), (6, 0), (7, 0), (8, 0), (9, 0), (8, 1), (9, 1), (8, 2), (10, 2)]);
    let local = |moment: usize, name: &str| {
        trace.moments[moment].locals.iter().find(|(known, _)| known == name).map(|(_, value)| &**value)
    };
    assert_eq!([local(0, "best"), local(1, "best")], [None, Some("0")]);
    assert_eq!([local(2, "vertex.value"), local(3, "vertex.value")], [Some("inf"), Some("0")]);
    assert_eq!((&*trace.sent[1].0.name, &*trace.sent[1].1), ("C", "2.0"));
    assert_eq!(diamond().ask(|debugger| debugger.trace(compute(0, 1))), None);
}

#[test]
fn the_call_that_failed_can_be_traced() {
    let mut case = Case::new(&bug("shares-memory"), &graph("line:3"));
    let trace = case.ask(|debugger| debugger.trace(compute(0, 0))).unwrap();
    assert!(trace.error.is_some() && trace.moments.last().unwrap().line == 5);
    assert_eq!(case.ask(|debugger| debugger.line_counts(Some(0)))[0].vertices, 1);
}

#[test]
fn lines_are_counted_and_name_their_vertices() {
    let mut case = diamond();
    let counts = case.ask(|debugger| debugger.line_counts(Some(1)));
    let counts: Vec<_> = counts.iter().map(|count| (count.line, count.times, count.vertices)).collect();
    assert_eq!(counts, [(5, 2, 2), (6, 2, 2), (7, 2, 2), (8, 4, 2), (9, 2, 2), (10, 2, 2), (12, 1, 1)]);
    assert_eq!(case.ask(|debugger| debugger.filter(Breakpoint::Line(7), Some(0))).slots, [0]);
    assert_eq!(case.ask(|debugger| debugger.filter(Breakpoint::Line(12), Some(1))).slots, [3]);
}

#[test]
fn lines_are_counted_for_a_run_that_was_made_in_batches() {
    let mut case = Case::new(&catalogue("wcc"), &graph("grid:900"));
    for superstep in [0, 7] {
        let first = case.ask(|debugger| debugger.line_counts(Some(superstep))).remove(0);
        assert_eq!(first.times, case.history.step_log().steps[superstep as usize].ran);
    }
}

#[test]
fn conditions_filter_and_bad_ones_say_why() {
    let mut case = diamond();
    let mut filter = |text: &str| case.attempt(|debugger| debugger.filter(Breakpoint::Condition(text.into()), Some(1)));
    assert_eq!(filter("vertex.value < inf").unwrap().slots, [0, 1, 2]);
    assert_eq!(filter("halted and not ran  # asleep").unwrap().slots, [0, 3, 4]);
    assert_eq!(filter("messages[0] == 2").unwrap().slots, [2]);
    for bad in ["", "vertex.value >", "vertex.valu", "nothing", "vertex.value = 3", "1 < 'a'"] {
        assert!(filter(bad).unwrap_err().fault().message.contains("condition"), "{bad}");
    }
}

#[test]
fn a_job_goes_in_pieces_and_can_be_dropped() {
    let mut case = Case::with(&bug("forgets-to-halt"), &graph("ring:8"), &limited(100), 40_000);
    let mut job = case.debugger.check(None);
    for _ in 0..20 {
        let before = case.history.supersteps();
        assert!(job.work(&mut case.history).is_none() && case.history.supersteps() <= before + 1);
    }
    assert!(job.progress().share.is_some());
    drop(job);
    assert_eq!(case.ask(|debugger| debugger.check(None)).findings.len(), 1);
    assert!(case.history.checkpoint_bytes() + case.history.spare_bytes() <= 40_000);
}
