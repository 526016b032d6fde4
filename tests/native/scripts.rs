//! What a script's words mean.

use superstep_base::Value;
use superstep_graph::Graph;
use superstep_model::{Options, Report, Status};
use superstep_partition::Partition;
use superstep_programs::Source;

use crate::support::{assert_says, built_in, failure, graph, on_threads, options, program, run, shown, values};

/// The values after `body` has run in superstep 0, and each vertex that ran later has kept `later`.
fn after(top: &str, body: &str, later: &str, graph: &Graph) -> String {
    let body = body.replace('\n', "\n    ");
    let body = format!("if vertex.superstep == 0:\n    {body}\nelse:\n    vertex.value = {later}");
    shown(&run(&program(top, &body), graph))
}

const EDGES: &str = "[(edge.target, edge.value) for edge in vertex.edges]";

fn run_with(text: &str, graph: &Graph, change: impl FnOnce(&mut Options)) -> Report {
    Source::new("my.py", text).unwrap().run(graph, &options(change)).unwrap()
}

fn aggregators(report: &Report) -> String {
    report.aggregators.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn out_edges_are_ordered_by_target_then_by_the_file() {
    let edges = |top, graph: Graph| shown(&run(&program(top, &format!("vertex.value = {EDGES}")), &graph));
    assert_eq!(edges("", graph("1 10 5, 1 2 9, 1 10 3")), "1=[(2, 9.0), (10, 5.0), (10, 3.0)] 2=[] 10=[]");
    let loops = graph("2 1 7, 1 2 8, 1 1 9");
    assert_eq!(edges("UNDIRECTED = True", loops.clone()), "1=[(1, 9.0), (2, 8.0), (2, 7.0)] 2=[(1, 7.0), (1, 8.0)]");
    let already = "1=[(1, 9.0), (2, 7.0), (2, 8.0)] 2=[(1, 7.0), (1, 8.0)]";
    assert_eq!([edges("", loops.to_undirected()), edges("UNDIRECTED = True", loops.to_undirected())], [already; 2]);
}

#[test]
fn an_inbox_is_ordered_by_sender_and_a_combiner_folds_it_from_the_left() {
    let (graph, body) =
        (graph("c a, b a"), "vertex.send('a', vertex.id + '1')\nvertex.send_to_neighbors(vertex.id + '2')");
    assert_eq!(after("", body, "' '.join(messages)", &graph), "a=a1 b1 b2 c1 c2 b=None c=None");
    let combine = "def combine(a, b):\n    return '(' + a + b + ')'";
    assert_eq!(after(combine, body, "' '.join(messages)", &graph), "a=((((a1b1)b2)c1)c2) b=None c=None");
}

#[test]
fn a_plain_combiner_gives_what_the_interpreter_would() {
    let numbers = "N = [0, 0.0, -0.0, 1, 1.0, -2, 0.1, inf, float('nan'), 9223372036854775807]";
    let body = "for place in [1, 10, 100]:\n    vertex.send(vertex.id, N[vertex.id // place % 10])";
    let graph = built_in("line:1000");
    for merged in ["a + b", "min(a, b)", "max(a, b)"] {
        let [plain, roundabout] = [format!("return {merged}"), format!("c = {merged}\n    return c")]
            .map(|text| after(&format!("{numbers}\ndef combine(a, b):\n    {text}"), body, "messages", &graph));
        assert_eq!(plain, roundabout, "{merged}");
    }
}

#[test]
fn a_message_is_copied_when_sent() {
    let body = "m = [1]\nvertex.send(2, m)\nm.append(2)\nvertex.send(2, m)\nm.clear()";
    assert_eq!(after("", body, "messages", &graph("2 2")), "2=[[1], [1, 2]]");
    let combine = "def combine(a, b):\n    a.extend(b)\n    return a";
    assert_eq!(
        after(combine, "vertex.send_to_neighbors([vertex.id])", "messages", &graph("1 1, 1 2, 2 1, 2 2")),
        "1=[[1, 2]] 2=[[1, 2]]"
    );
}

#[test]
fn values_keep_their_kind_and_order_across_a_barrier() {
    let value = "[None, True, 1, 1.0, pow(2, 70), -inf, 'é', (1,), set([3, 1, 2]), {'b': [], 'a': {}, (1, 2): 0}]";
    let wanted =
        r#"[None, True, 1, 1.0, 1180591620717411303424, -inf, "é", (1,), {3, 1, 2}, {"b": [], "a": {}, (1, 2): 0}]"#;
    let got = after(
        "",
        &format!("vertex.value = {value}\nvertex.send(1, vertex.value)"),
        "[vertex.value] + messages",
        &graph("1 1"),
    );
    assert_eq!(got, format!("1=[{wanted}, {wanted}]"));
}

#[test]
fn a_value_from_a_global_is_each_vertexs_own_to_change() {
    let top = "START = {'seen': []}\ndef init(vertex):\n    return START";
    let report = run(&program(top, "vertex.value['seen'].append(vertex.id)"), &graph("1 2"));
    assert_eq!(shown(&report), r#"1={"seen": [1]} 2={"seen": [2]}"#);
}

#[test]
fn mail_wakes_a_vertex_and_it_stays_awake_until_it_votes_again() {
    let text = "
def init(vertex):
    return []

def compute(vertex, messages):
    vertex.value.append(vertex.superstep)
    if vertex.id == 1 and vertex.superstep == 2:
        vertex.send(2, None)
    if not messages and (vertex.id == 2 or vertex.superstep == 2):
        vertex.vote_to_halt()
";
    let report = run(text, &graph("1 2"));
    assert_eq!(shown(&report), "1=[0, 1, 2] 2=[0, 3, 4]");
    assert_eq!(
        report.steps.iter().map(|step| (step.ran, step.halted)).collect::<Vec<_>>(),
        [(2, 1), (1, 1), (1, 2), (1, 1), (1, 2)]
    );
    assert_eq!(run_with(text, &graph("1 2"), |o| o.max_supersteps = 4).status, Status::Limit);
    assert_eq!(run_with(text, &graph("1 2"), |o| o.max_supersteps = 5).status, Status::Halted);
}

#[test]
fn aggregators_start_afresh_unless_persistent() {
    let text = r#"
AGGREGATORS = {"sum": "sum", "min": "min", "max": "max", "and": "and", "or": "or", "all": "persistent sum"}

def init(vertex):
    return []

def compute(vertex, messages):
    vertex.value.append([vertex.aggregated(name) for name in AGGREGATORS])
    if vertex.superstep == 0:
        for name in AGGREGATORS:
            vertex.aggregate(name, vertex.id == 3 if name in ("and", "or") else vertex.id)
    if vertex.superstep == 2:
        vertex.vote_to_halt()
"#;
    let seen = "[[0, inf, -inf, True, False, 0], [7, 3, 4, False, True, 7], [0, inf, -inf, True, False, 7]]";
    assert_eq!(shown(&run(text, &graph("3 4"))), format!("3={seen} 4={seen}"));
}

#[test]
fn the_master_sets_what_vertices_see_and_halts_before_they_run() {
    let text = r#"
AGGREGATORS = {"fresh": "sum", "kept": "persistent sum"}

def init(vertex):
    return []

def master(master):
    if master.superstep == 1:
        master.set("fresh", 50 + master.num_vertices)
        master.set("kept", 100)
    if master.superstep == 3:
        master.set("fresh", "done")
        master.halt()

def compute(vertex, messages):
    vertex.value.append((vertex.aggregated("fresh"), vertex.aggregated("kept")))
    vertex.aggregate("fresh", 1)
    vertex.aggregate("kept", 1)
"#;
    let report = run(text, &graph("1 1"));
    assert_eq!((shown(&report), report.steps.len()), ("1=[(0, 0), (51, 100), (1, 101)]".into(), 3));
    assert_eq!((aggregators(&report), report.status), ("fresh=done kept=102".into(), Status::Halted));
}

#[test]
fn a_vertex_changes_its_own_edges_at_once() {
    let body = format!(
        "vertex.add_edge(2, 'new')\nvertex.add_edge(1)\nvertex.remove_edges(3)\nvertex.edges[1].value += 1\n\
         vertex.send(1, ({EDGES}, vertex.num_edges))"
    );
    let body = format!("if vertex.id == 1:\n    {}", body.replace('\n', "\n    "));
    let edges = r#"[(1, 1), (2, 6.0), (2, "new")]"#;
    assert_eq!(
        after("", &body, &format!("(messages[0], {EDGES}, vertex.num_edges)"), &graph("1 2 5, 1 3 1, 1 3 2, 1 3 3")),
        format!("1=(({edges}, 4), {edges}, 3) 2=None 3=None")
    );
}

#[test]
fn requests_are_applied_in_the_papers_order() {
    let body = "
vertex.request_add_edge(2, 1, vertex.id)
vertex.request_add_vertex(2, 'by ' + str(vertex.id))
vertex.request_add_vertex(1, 'ignored')
vertex.request_remove_vertex(2)
vertex.request_remove_edges(2, 1)
vertex.send(1, None)";
    assert_eq!(
        after("", body, &format!("(vertex.value, {EDGES})"), &graph("1 2 9, 2 2 9")),
        r#"1=(None, [(2, 9.0)]) 2=("by 1", [(1, 1), (1, 2)])"#
    );
}

#[test]
fn mail_for_a_missing_vertex_follows_missing() {
    let (graph, body) = (graph("1 2"), "vertex.send(9, vertex.id)");
    let init = "def init(vertex):\n    return vertex.id * 10";
    assert_eq!(after(&format!("MISSING = 'drop'\n{init}"), body, "messages", &graph), "1=10 2=20");
    let created =
        after(&format!("MISSING = 'create'\n{init}"), body, "(vertex.value, messages, vertex.num_vertices)", &graph);
    assert_eq!(created, "1=10 2=20 9=(90, [1, 2], 3)");
    assert_says(
        failure(&program("", body), &graph),
        "mail for 9, but no such vertex exists\n  at vertex 1, superstep 0",
    );
    assert_says(failure(&program("", "vertex.request_add_edge(9, 1)"), &graph), "a new edge from 9");
    assert_says(
        failure(&program("", "vertex.request_remove_vertex(2)\nvertex.send_to_neighbors(0)"), &graph),
        "mail for 2",
    );
    assert_says(failure(&program("MISSING = 'drop'", "vertex.send('2', 0)"), &graph), "this graph's ids are integers");
}

#[test]
fn random_depends_on_seed_id_superstep_and_draw_alone() {
    let text = program(
        "def init(vertex):\n    return []",
        "vertex.value += [vertex.random(), vertex.random()]\nif vertex.superstep == 0:\n    return",
    );
    let draws =
        |edges, seed, workers| values(&run_with(&text, &graph(edges), |o| (o.seed, o.workers) = (seed, workers)));
    assert_eq!(draws("5 6", 1, 4)[0], draws("1 5", 1, 3)[1]);
    let mut all: Vec<f64> = Vec::new();
    for list in [draws("5 6", 1, 4), draws("5 6", 2, 4)].concat() {
        let Value::List(list) = list else { panic!("{list}") };
        all.extend(list.iter().filter_map(Value::as_f64));
    }
    all.sort_by(f64::total_cmp);
    all.dedup();
    assert!(all.len() == 16 && all[0] >= 0.0 && all[15] < 1.0, "{all:?}");
}

#[test]
fn cost_counts_work_and_crossing_mail() {
    // Worker 0 holds 0 and 2, and worker 1 holds 1 and 3.
    let graph = graph("0 1, 2 1, 3 1, 0 2, 1 0");
    let body = "if vertex.superstep == 0:\n    vertex.send_to_neighbors(1)\n    vertex.send(7, 1)\n    vertex.work(vertex.id * 10)";
    let text = program("MISSING = 'drop'\ndef combine(a, b):\n    return a + b", body);
    let loads = |combiner, partition| {
        let report = run_with(&text, &graph, |o| (o.workers, o.combiner, o.partition) = (2, combiner, partition));
        report
            .steps
            .iter()
            .flat_map(|step| &step.workers)
            .map(|load| (load.w, load.sent, load.received))
            .collect::<Vec<_>>()
    };
    assert_eq!(loads(false, Partition::Hash), [(27, 2, 1), (46, 1, 2), (4, 0, 0), (4, 0, 0)]);
    assert_eq!(loads(true, Partition::Hash), [(27, 1, 1), (46, 1, 1), (4, 0, 0), (2, 0, 0)]);
    assert_eq!(loads(false, Partition::Range), [(17, 1, 2), (56, 2, 1), (6, 0, 0), (2, 0, 0)]);
}

#[test]
fn threads_and_workers_change_no_bit() {
    let top = "AGGREGATORS = {'total': 'persistent sum'}\ndef combine(a, b):\n    return a + b";
    let body = "vertex.value = sum(messages) + vertex.random() / 3\nvertex.aggregate('total', vertex.value)\n\
                if vertex.superstep < 2:\n    vertex.send_to_neighbors(vertex.value)";
    let (text, graph) = (program(top, body), built_in("power-law:300"));
    let outcome = |threads, workers| {
        let report = on_threads(threads, || run_with(&text, &graph, |o| o.workers = workers));
        (report.values, report.aggregators)
    };
    assert_eq!(outcome(1, 1), outcome(3, 7));
}

#[test]
fn parameters_are_seen_everywhere() {
    let top = "PARAMS = {'k': 2, 'name': 'x', 'on': False, 'source': None}\nTWICE = 2 * PARAMS['k']";
    let text = program(top, "vertex.value = [TWICE, PARAMS == vertex.params] + list(PARAMS.values())");
    let with = |given: &[(&str, &str)], edges| {
        let source =
            given.iter().fold(Source::new("my.py", &text).unwrap(), |source, (key, value)| source.param(key, value));
        source
            .run(&graph(edges), &Options::default())
            .map_or_else(|error| error.to_string(), |report| report.values[0].1.to_string())
    };
    assert_eq!(with(&[], "9 7"), r#"[4, True, 2, "x", False, 7]"#);
    assert_eq!(
        with(&[("k", "0.25"), ("name", "3"), ("on", "true"), ("source", "9")], "9 7"),
        "[0.5, True, 0.25, 3, True, 9]"
    );
    assert_eq!(with(&[("source", "007")], "007 7"), r#"[4, True, 2, "x", False, "007"]"#);
    assert_says(with(&[("source", "8")], "9 7"), "the source `8` is not a vertex");
    assert_says(with(&[("k", "two")], "9 7"), "`k` takes a number");
    assert_says(with(&[("nmae", "y")], "9 7"), "Did you mean `name`?");
}

#[test]
fn the_log_has_the_master_then_each_vertex_with_what_its_init_printed() {
    let top =
        "MISSING = 'create'\ndef init(vertex):\n    print('new', vertex.id)\ndef master(master):\n    print(1 / 3)";
    let text = program(top, "print(vertex.id, messages, sep='<')\nif vertex.id == 2:\n    vertex.send(0, 'hi')");
    let mut run = Source::new("my.py", &text).unwrap().start(&graph("1 2"), &Options::default()).unwrap();
    let mut lines = Vec::new();
    while run.step().unwrap().is_some() {
        lines.push(run.log().iter().map(|line| &*line.text).collect::<Vec<_>>().join(" | "));
    }
    let wanted = ["init: new 1 | 1<[] | init: new 2 | 2<[]", "init: new 0 | 0<['hi']"];
    assert_eq!(lines, wanted.map(|rest| format!("0.3333333333333333 | {rest}")));
}

#[test]
fn a_failure_names_the_line_the_vertex_the_superstep_and_the_inbox() {
    let text =
        program("", "vertex.send_to_neighbors(vertex.id)\nif len(messages) > 1:\n    fail('too many:', len(messages))");
    let error = failure(&text, &graph("a c, b c"));
    assert_says(&error, "my.py:4: too many: 2\n  at vertex c, superstep 1, inbox [\"a\", \"b\"]\nTraceback");
    assert!(error.fault().while_running);
}

#[test]
fn the_lowest_vertexs_failure_is_the_one_reported() {
    // The lowest takes longest to fail, and is not in the first block.
    let slow =
        "if vertex.id >= 70:\n    for _ in range(20000 if vertex.id == 70 else 0):\n        pass\n    fail(vertex.id)";
    let in_init = format!("def init(vertex):\n    {}", slow.replace('\n', "\n    "));
    let in_combine = program(
        "def combine(a, b):\n    fail('no')",
        "if vertex.id >= 70:\n    vertex.send(469 - vertex.id, 1)\n    vertex.send(469 - vertex.id, 1)",
    );
    for text in [program("", slow), program(&in_init, ""), in_combine] {
        for threads in [1, 4] {
            let error = on_threads(threads, || failure(&text, &built_in("line:400")));
            assert_eq!(error.fault().vertex.as_deref(), Some("70"), "{error}");
        }
    }
}

#[test]
fn a_value_keeps_its_type_through_a_message_and_a_failure() {
    let top = "from collections import Counter, deque, namedtuple
from dataclasses import dataclass
from enum import Enum
Pair = namedtuple('Pair', 'a b')
Side = Enum('Side', 'LEFT RIGHT')
@dataclass
class Box:
    item: int
def things():
    return [Pair(1, 2), Side.RIGHT, Box(3), Counter('aa'), deque([4]), frozenset({5})]";
    let body = "if vertex.superstep == 0:
    vertex.value = things()
    vertex.send(vertex.id, things())
else:
    for kept, sent, new in zip(vertex.value, messages[0], things()):
        assert type(kept) is type(sent) is type(new) and kept == sent == new, new";
    let folder = crate::support::Folder::with(&[("my.py", &program(top, body))]);
    let got = folder.json("run my.py line:2 --checkpoint-every 1 --fail 0@1");
    assert_eq!(got["values"]["0"], serde_json::json!([[1, 2], "RIGHT", {"item": 3}, {"a": 2}, [4], [5]]));
    assert_eq!(got["supersteps"], 2);
}

#[test]
fn tabs_windows_line_ends_and_plain_annotations_load() {
    let text = "def compute(vertex, messages: list) -> None:\r\n\tx: int = 1\r\n\tif x:\r\n\t\tvertex.value = x\r\n\tvertex.vote_to_halt()";
    assert_eq!(shown(&run(text, &graph("1 1"))), "1=1");
}
