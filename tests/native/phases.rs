//! `idle`, `output`, aggregators of the user's own, and the master of each model.

use superstep_base::Value;
use superstep_model::{GasSchedule, Status};
use superstep_programs::Source;

use crate::support::{Folder, assert_says, built_in, failure, graph, on_threads, options, program, run, shown};

const TWICE: &str = "AGGREGATORS = {'phase': 'persistent sum'}
def init(vertex):
    return []
def idle(master):
    if master.aggregated('phase') < 2:
        master.set('phase', master.aggregated('phase') + 1)
        master.wake()";

#[test]
fn idle_wakes_every_vertex_until_it_lets_the_run_end() {
    let text = program(TWICE, "vertex.value.append(vertex.aggregated('phase'))");
    let report = run(&text, &graph("1 2"));
    assert_eq!((shown(&report), report.status), ("1=[0, 1, 2] 2=[0, 1, 2]".into(), Status::Halted));
    assert_eq!(report.steps.iter().map(|step| (step.ran, step.halted)).collect::<Vec<_>>(), [(2, 2); 3]);
    let cut_off = Source::new("my.py", &text).unwrap().run(&graph("1 2"), &options(|it| it.max_supersteps = 2));
    assert_eq!(cut_off.unwrap().status, Status::Limit);

    assert_says(failure(&program("def master(master):\n    master.wake()", ""), &graph("1 2")), "def idle(master)");
    let error = failure(&program("def idle(master):\n    1 / 0", ""), &graph("1 2"));
    assert_eq!((error.fault().line, error.fault().superstep), (Some(2), Some(0)));
    let folder = Folder::with(&[("p.py", &text), ("endless.py", &program("def idle(m):\n    m.wake()", ""))]);
    assert_says(folder.superstep("check endless.py kite").stdout, "`idle` wakes them again");
    let recovered = folder.json("run p.py kite --checkpoint-every 5 --fail 1@2 --recovery confined");
    assert_eq!(recovered["values"], folder.json("run p.py kite")["values"]);
}

#[test]
fn the_masters_random_numbers_follow_the_seed_and_the_superstep() {
    let top = "import random\nAGGREGATORS = {'x': 'max'}\ndef init(vertex):\n    return []
def master(master):\n    master.set('x', (master.random(), random.random()))";
    let text = program(top, "vertex.value += vertex.aggregated('x')\nif vertex.superstep < 2: return");
    let draws = |seed, workers| {
        let options = options(|it| (it.seed, it.workers) = (seed, workers));
        let report = Source::new("my.py", &text).unwrap().run(&graph("1 2"), &options).unwrap();
        report.values[0].1.items().unwrap().iter().map(|x| x.as_f64().unwrap().to_bits()).collect::<Vec<_>>()
    };
    assert_eq!(draws(0, 1), draws(0, 3));
    let distinct: std::collections::BTreeSet<_> = [draws(0, 1), draws(1, 1)].concat().into_iter().collect();
    assert_eq!(distinct.len(), 12);
}

#[test]
fn an_aggregator_of_ones_own_folds_in_vertex_order_on_any_threads() {
    let text = program("AGGREGATORS = {'all': ([], lambda a, b: a + b)}", "vertex.aggregate('all', [vertex.id])");
    for threads in [1, 3] {
        let report = on_threads(threads, || run(&text, &built_in("ring:700")));
        assert_eq!(report.aggregators[0].1, Value::List((0..700).map(Value::Int).collect()));
    }
    let error = failure(&text.replace("[vertex.id]", "vertex.id"), &graph("1 2"));
    assert_says(error, "can only concatenate list");
    for declared in ["(0, 1)", "(lambda a, b: a, 0)", "(0, lambda a: a)", "max"] {
        assert_says(failure(&program(&format!("AGGREGATORS = {{'x': {declared}}}"), ""), &graph("1 2")), "a start and");
    }
}

const SCRATCH: &str = "def compute(vertex, messages):
    if vertex.superstep == 0:
        vertex.send_to_neighbors(vertex.id)
    vertex.value = messages
    vertex.vote_to_halt()
";

#[test]
fn output_is_the_result_however_the_run_ends() {
    let output = "def output(vertex):\n    return (len(vertex.value or []), vertex.neighbors)\n";
    let source = Source::new("my.py", &format!("{SCRATCH}{output}")).unwrap();
    let after = |limit| shown(&source.run(&graph("1 2"), &options(|it| it.max_supersteps = limit)).unwrap());
    assert_eq!([after(9), after(0)], ["1=(0, [2]) 2=(1, [])", "1=(0, [2]) 2=(0, [])"]);
    let halts = "def master(master):\n    master.halt()\n";
    assert_eq!(shown(&run(&format!("{SCRATCH}{output}{halts}"), &graph("1 2"))), after(0));

    let error = failure(&format!("{SCRATCH}def output(vertex):\n    return vertex.value[0]"), &graph("2 3, 1 2"));
    assert_eq!((error.fault().line, error.fault().vertex.as_deref()), (Some(7), Some("1")));
    let sends = format!("{SCRATCH}def output(vertex):\n    return vertex.send(1, 1)");
    assert_says(failure(&sends, &graph("1 2")), "output only returns a result");
}

#[test]
fn check_judges_the_output_and_not_the_scratch_state() {
    let tidy = format!("{SCRATCH}def output(vertex):\n    return len(vertex.value)\n");
    let degree = program("", "vertex.value = vertex.in_degree");
    let wrong = tidy.replace("len(vertex.value)", "len(vertex.value) + 1");
    let folder = Folder::with(&[("raw.py", SCRATCH), ("tidy.py", &tidy), ("degree.py", &degree), ("wrong.py", &wrong)]);
    assert_says(folder.superstep("check raw.py kite --json").stdout, "order-dependent");
    assert_eq!(folder.json("check tidy.py kite --against degree.py")["findings"], serde_json::json!([]));
    assert_eq!(folder.json("check betweenness kite --against betweenness")["findings"], serde_json::json!([]));
    assert_says(folder.superstep("check wrong.py kite --against tidy.py --json").stdout, "differs");
}

#[test]
fn gas_and_graphx_programs_have_aggregators_a_master_and_random_numbers() {
    let gas = "AGGREGATORS = {'weight': 'sum', 'order': ([], lambda a, b: a + b)}
def gather(vertex, edge):
    vertex.aggregate('weight', edge.weight)
    return 0
def merge(a, b):
    return 0
def apply(vertex, total):
    vertex.aggregate('order', [vertex.id])
    vertex.value = vertex.aggregated('weight')
def scatter(vertex, edge, old):
    return True
def master(master):
    if master.superstep == 2:
        master.halt()";
    let ring = graph("1 2 3, 2 1 4");
    let report = run(gas, &ring);
    assert_eq!((shown(&report), report.aggregators[1].1.to_string()), ("1=7.0 2=7.0".into(), "[1, 2]".into()));
    let folder = Folder::with(&[("gas.py", gas), ("g.txt", "1 2 3\n2 1 4\n")]);
    assert_eq!(folder.json("why gas.py g.txt --vertex 1")["chain"].as_array().unwrap().last().unwrap()["value"], 7.0);

    let in_turn = |text: &str| Source::new("my.py", text)?.run(&ring, &options(|it| it.schedule = GasSchedule::Async));
    assert_says(in_turn(gas).unwrap_err(), "no barriers at which to call `master`");
    let counts = "AGGREGATORS = {'n': 'persistent sum'}\nGATHER_EDGES = SCATTER_EDGES = 'none'
def apply(vertex, total):\n    vertex.value = vertex.aggregated('n')\n    vertex.aggregate('n', 1)";
    assert_eq!(shown(&in_turn(counts).unwrap()), "1=0 2=1");
    assert_says(in_turn(&counts.replace("persistent ", "")).unwrap_err(), "start the aggregator `n` again");

    let graphx = "AGGREGATORS = {'weight': 'persistent sum'}\nINITIAL_MESSAGE = 0
def vprog(id, value, message, vertex):
    return (vertex.aggregated('weight'), 0 < message < 1)
def send_msg(triplet):
    if triplet.aggregated('weight') == 0:
        triplet.aggregate('weight', triplet.weight)
        return [(triplet.dst, triplet.random())]
def merge_msg(a, b):
    return a";
    assert_eq!(shown(&run(graphx, &ring)), "1=(7.0, True) 2=(7.0, True)");
}
