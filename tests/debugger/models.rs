//! The debugger on GAS and GraphX programs.

use superstep_answers::{Breakpoint, FindingKind, Question};
use superstep_catalogue::entry;
use superstep_model::{GasSchedule, Options, QueueOrder};
use superstep_programs::Source;

use crate::{Case, catalogue, compute, graph, limited, program};

fn asynchronous(source: &Source, name: &str) -> Case {
    let mut options: Options = limited(80);
    (options.schedule, options.order) = (GasSchedule::Async, QueueOrder::Fifo);
    Case::with(source, &graph(name), &options, 1 << 20)
}

fn edited(name: &str, right: &str, wrong: &str) -> Source {
    program(&entry(name).unwrap().text.replacen(right, wrong, 1))
}

fn kinds(case: &mut Case) -> Vec<FindingKind> {
    case.ask(|debugger| debugger.check(None)).findings.iter().map(|finding| finding.kind).collect()
}

fn shortest_paths() -> [Case; 3] {
    let sync = |name| Case::new(&catalogue(name), &graph("detour"));
    [sync("gas-sssp"), asynchronous(&catalogue("gas-sssp"), "detour"), sync("graphx-sssp")]
}

#[test]
fn why_follows_the_shortest_path() {
    for (mut case, line) in shortest_paths().into_iter().zip([15, 15, 10]) {
        let vertex = case.slot("F");
        let links = case.ask(|debugger| debugger.why(Question::Value { vertex, after: Some(u32::MAX) })).links;
        let path: Vec<_> = links.iter().map(|link| format!("{}={}", link.vertex.name, link.value)).collect();
        assert_eq!((path.join(" "), links[4].line), ("A=0.0 C=2.0 B=5.0 E=7.0 F=8.0".into(), Some(line)));
    }
}

#[test]
fn a_trace_goes_through_gather_apply_and_scatter() {
    let mut case = asynchronous(&catalogue("gas-sssp"), "detour");
    let trace = case.ask(|debugger| debugger.trace(compute(1, 1))).unwrap();
    assert_eq!(
        trace.moments.iter().map(|moment| moment.line).collect::<Vec<_>>(),
        [8, 22, 23, 8, 22, 23, 11, 14, 15, 18, 22, 23, 18, 22, 23]
    );
    assert_eq!(trace.text, "It holds 7, and sent 2 signals.");
    assert_eq!(case.ask(|debugger| debugger.trace(compute(2, 1))), None);
}

#[test]
fn lines_are_counted_for_each_edge() {
    let [gas, _, graphx] = shortest_paths();
    for (mut case, wanted) in
        [(gas, [(8, 9, 5), (11, 4, 4), (14, 6, 6)]), (graphx, [(10, 6, 6), (13, 9, 5), (15, 3, 1)])]
    {
        let counts = case.ask(|debugger| debugger.line_counts(Some(0)));
        let counts: Vec<_> = counts.iter().map(|count| (count.line, count.times, count.vertices)).collect();
        assert!(wanted.iter().all(|count| counts.contains(count)), "{counts:?}");
    }
}

#[test]
fn breakpoints_stop_at_an_update() {
    let mut case = asynchronous(&catalogue("gas-sssp"), "detour");
    let condition = Breakpoint::Condition("old < inf and vertex.value < old".into());
    for (breakpoint, wanted) in [
        (Breakpoint::Line(15), "In update 1, vertex B took line 15."),
        (Breakpoint::Changes(2), "In update 2, C went from ∞ to 2."),
        (condition, "In update 6, `old < inf and vertex.value < old` holds for vertex B."),
    ] {
        assert_eq!(
            case.ask(|debugger| debugger.seek(vec![breakpoint], None, true)).hits().next().unwrap().text,
            wanted
        );
    }
}

#[test]
fn why_awake_names_who_signalled() {
    let [mut sync, mut unsynced, mut graphx] = shortest_paths();
    let says = |case: &mut Case, slot, step| case.ask(|debugger| debugger.why_awake(slot, step)).text;
    assert_eq!(says(&mut sync, 1, 1), "B is scheduled because vertex C signalled it.");
    assert_eq!(says(&mut sync, 2, 2), "C last ran in superstep 0, and has had no signal since.");
    assert_eq!(says(&mut unsynced, 1, 4), "B is scheduled because vertex C signalled it, and waits behind 2 vertices.");
    assert_eq!(says(&mut graphx, 1, 2), "B is scheduled because its triplets with vertex C sent it mail.");
}

#[test]
fn colouring_oscillates_in_sync_and_depends_on_the_order_in_async() {
    let mut case = Case::new(&catalogue("gas-coloring"), &graph("karate"));
    let findings = case.ask(|debugger| debugger.check(None)).findings;
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    let cycle = finding.cycle.unwrap();
    assert_eq!((finding.kind, finding.line, cycle.period, cycle.proved), (FindingKind::Oscillates, Some(18), 2, true));
    assert_eq!(case.ask(|debugger| debugger.shrink(findings, None, drop)).edges.len(), 1);
    assert_eq!(kinds(&mut asynchronous(&catalogue("gas-coloring"), "karate")), [FindingKind::OrderDependent]);
}

#[test]
fn check_passes_sound_programs_and_finds_each_fault() {
    for mut case in shortest_paths() {
        assert_eq!(case.ask(|debugger| debugger.check(Some(catalogue("sssp")))).findings, []);
    }
    assert_eq!(kinds(&mut asynchronous(&catalogue("gas-pagerank"), "web")), []);
    let restless = edited("gas-wcc", "vertex.value < edge.other_value", "True");
    assert_eq!(kinds(&mut Case::new(&restless, &graph("kite"))), [FindingKind::EndlessMessages]);
    assert_eq!(kinds(&mut asynchronous(&restless, "kite")), [FindingKind::EndlessMessages]);
    let first_wins = edited("gas-pagerank", "a + b", "a");
    assert_eq!(kinds(&mut Case::new(&first_wins, &graph("web"))), [FindingKind::OrderDependent]);

    let mut failing = Case::new(&edited("gas-sssp", "< edge.target_value", "< None"), &graph("detour"));
    assert_eq!(kinds(&mut failing), [FindingKind::Error]);
    assert_eq!(failing.ask(|debugger| debugger.trace(compute(0, 0))).unwrap().error.unwrap().fault().line, Some(18));
}
