//! Marking: the ready exercises, each rule, and what `superstep mark` writes.

use serde_json::{Value as Json, json};
use superstep_catalogue::entry;
use superstep_marking::{Assignment, finish};
use superstep_scenario::{EXERCISES, ScenarioFile};

use crate::support::{Folder, assert_says, program};

/// Goes on for 200 supersteps after the result is there.
const DAWDLES: &str = "
def idle(master):
    if master.superstep < 200:
        master.wake()
";

const LARGEST_ID: &str = "UNDIRECTED = True
def compute(vertex, messages):
    best = max(messages + [vertex.id])
    if vertex.superstep == 0 or best > vertex.value:
        vertex.value = best
        vertex.send_to_neighbors(best)
    vertex.vote_to_halt()
def combine(a, b):
    return max(a, b)
";

/// For each ready exercise, a solution that is not its reference.
fn solution(name: &str) -> String {
    match name {
        "in-degree" => program("", "vertex.value = vertex.in_degree"),
        "hops" => entry("sssp").unwrap().text.replace("edge.value", "1"),
        "late-shortcut" => entry("sssp").unwrap().text.replace("def combine", "def unused"),
        "components" | "thrifty-maximum" => LARGEST_ID.into(),
        "ranks" => "PARAMS = {'damping': 0, 'iterations': 0}
def compute(vertex, messages):
    d, n = PARAMS['damping'], vertex.num_vertices
    if vertex.superstep <= PARAMS['iterations']:
        vertex.value = round((1 - d) / n + d * sum(messages) if vertex.superstep else 1 / n, 10)
    if vertex.superstep < PARAMS['iterations']:
        vertex.send_to_neighbors(vertex.value / max(1, vertex.out_degree))
    else:
        vertex.vote_to_halt()
"
        .into(),
        "colouring" => "def compute(vertex, messages):
    colour, taken = vertex.value = vertex.value or [None, {}]
    taken.update(messages)
    if colour is None and all(other in taken for other in vertex.neighbors if other > vertex.id):
        vertex.value[0] = next(c for c in range(99) if c not in taken.values())
        vertex.send_to_neighbors((vertex.id, vertex.value[0]))
    vertex.vote_to_halt()
def output(vertex):
    return vertex.value[0]
"
        .into(),
        _ => "PARAMS = {'n': 1}
def main(bsp):
    bsp.work(0)
    b = PARAMS['n'] // bsp.nprocs
    for t in range(bsp.nprocs) if bsp.pid == 0 else []:
        bsp.send(t, [i * i for i in range(t * b, t * b + b)])
    (piece,) = bsp.sync()
    for t in range(bsp.nprocs):
        bsp.send(t, piece)
    return sum(bsp.sync(), [])
"
        .into(),
    }
}

fn rules(mark: &Json) -> Vec<&str> {
    let mut rules: Vec<_> = mark["graphs"].as_array().unwrap().iter().filter_map(|it| it["rule"].as_str()).collect();
    rules.dedup();
    rules
}

#[test]
fn each_ready_exercise_tells_right_from_wrong_and_from_wasteful() {
    for (name, _, text) in EXERCISES {
        let (right, start) = (solution(name), ScenarioFile::read(text).unwrap().program.resolve().unwrap().1);
        let (wrong, wasteful) = match name {
            "two-phase-broadcast" => (right.replace("i * i", "i"), start.clone()),
            _ => (program("", "vertex.value = 1"), right.clone() + DAWDLES),
        };
        let folder = Folder::with(&[("a.py", &right), ("b.py", &wrong), ("c.py", &wasteful), ("d.py", &start)]);
        let marks = &folder.json(&format!("mark {name} a.py b.py c.py d.py"))["marks"];
        assert_eq!(marks[0]["score"], 1.0, "{name}: {}", marks[0]);
        assert_eq!(rules(&marks[1]), [if name == "colouring" { "fails-verify" } else { "differs" }], "{name}");
        assert_eq!(rules(&marks[2]), ["over-budget"], "{name}: {}", marks[2]);
        assert_eq!(marks[3]["passed"], false, "{name}");
    }
}

fn exercise(exercise: Json) -> String {
    let graph = json!({"text": "1 2\n2 3\n4 5\n"});
    json!({"superstep-scenario": 2, "program": "bfs", "graph": graph, "exercise": exercise}).to_string()
}

#[test]
fn a_bad_submission_costs_only_its_own_mark() {
    let task = exercise(json!({"reference": "wcc", "compare": "groups", "graphs": ["ring:5"]}));
    let (spins, eats) = (program("", "while True: pass"), program("", "x = [0] * 10**9"));
    let counts = "def compute(vertex, messages):\n    vertex.value = vertex.superstep\n";
    let folder = Folder::with(&[("t.json", &task), ("spins.py", &spins), ("eats.py", &eats), ("counts.py", counts)]);
    folder.write("typo.py", "def compute(vertex, messages)\n");
    folder.write("right.py", LARGEST_ID);
    let marks = folder.json("mark t.json spins.py eats.py counts.py typo.py gone.py bsp-fft right.py");
    let scores: Vec<_> =
        marks["marks"].as_array().unwrap().iter().map(|mark| mark["score"].as_f64().unwrap()).collect();
    assert_eq!(scores, [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    assert_says(&marks["marks"][3]["graphs"][1]["why"], "is refused on line 1");
    assert_says(&marks["marks"][5]["graphs"][0]["why"], "asks for a vertex program");
}

#[test]
fn the_setting_decides_and_not_what_a_student_made_of_it() {
    let task =
        json!({"superstep-scenario": 2, "program": "bfs", "graph": "web", "exercise": {"reference": "pagerank"}});
    let mut copy = ScenarioFile::read(&task.to_string()).unwrap();
    copy.exercise = copy.pinned_exercise();
    [("param", "iterations=0"), ("graph", "ring:4"), ("max-supersteps", "1")]
        .iter()
        .for_each(|it| copy.set(it.0, it.1).unwrap());
    let even = program("", "vertex.value = 1 / vertex.num_vertices");
    let marks = Folder::with(&[("t.json", &copy.write()), ("even.py", &even)]).json("mark t.json even.py pagerank");
    assert_eq!([&marks["marks"][0]["passed"], &marks["marks"][1]["passed"]], [false, true]);
}

#[test]
fn stored_results_mark_as_the_reference_does() {
    let own =
        program("", "vertex.value = {'pair': (vertex.id, inf), 'big': 10**30 + 1, 'third': 1 / 3, 'set': {2, 1}}");
    let task =
        exercise(json!({"reference": {"file": "r.py", "text": own}, "graphs": ["detour"], "budget": {"cost": 1}}));
    let mut scenario = ScenarioFile::read(&task).unwrap();
    let load = |case: &ScenarioFile| Ok(case.load_graph(superstep_formats::load)?.graph);
    let results = finish(Assignment::prepare(&scenario, load, |_| {})).unwrap().results();
    let sealed = scenario.exercise.as_mut().unwrap();
    (sealed.reference, sealed.results) = (None, results);
    let folder = Folder::with(&[("t.json", &scenario.write()), ("a.py", &own), ("b.py", &own.replace("+ 1", "+ 2"))]);
    folder.write("c.py", &own.replace("vertex.vote", "vertex.work(5); vertex.vote"));
    let marks = &folder.json("mark t.json a.py b.py c.py")["marks"];
    assert_eq!([0, 1, 2].map(|nth| rules(&marks[nth])), [vec![], vec!["differs"], vec!["over-budget"]]);
}

#[test]
fn check_takes_each_rule_as_a_flag() {
    let near = |number: &str| program("", &format!("vertex.value = {number}"));
    let folder = Folder::with(&[("a.py", &near("0.0969976")), ("b.py", &near("0.0969975")), ("max.py", LARGEST_ID)]);
    folder.write(
        "v.py",
        "def verify(graph, values):\n    for v in graph:\n        assert values[v] == v, f'{v} is off'\n",
    );
    let status = |line: &str| folder.superstep(line).status;
    assert_eq!(status("check a.py kite --against b.py"), Some(1));
    assert_eq!(status("check a.py kite --against b.py --tolerance 1e-5"), Some(0));
    assert_eq!(status("check max.py kite --against wcc"), Some(1));
    assert_eq!(status("check max.py kite --against wcc --compare groups"), Some(0));
    assert_eq!(status("check max.py kite --compare groups"), Some(2));
    let shrunk = folder.superstep("check max.py ring:9 --verify v.py --shrink").stdout;
    assert_says(&shrunk, "`verify` refuses the result: 0 is off.");
    assert_says(&shrunk, "to 2 vertices and 1 edge");
    assert_says(folder.superstep("check max.py kite --verify a.py").stderr, "does not define `verify(graph, values)`");
}

#[test]
fn marks_are_written_for_a_gradebook_for_students_and_for_gradescope() {
    let task = exercise(json!({"reference": "wcc", "compare": "groups", "graphs": ["ring:5"]}));
    let folder =
        Folder::with(&[("t.json", &task), ("=ann.py", &program("", "vertex.value = 0")), ("bo.py", LARGEST_ID)]);
    let table = folder.superstep("mark t.json =ann.py bo.py --csv m.csv --feedback out").stdout;
    assert_says(table, "=ann.py      1/2  differs on its own graph: The groups differ: vertex 1 and vertex 4 have one");
    let gradebook = folder.read("m.csv").unwrap();
    assert_says(&gradebook, "program,score,passed,graphs,first_failure\n'=ann.py,0.5,1,2,");
    assert_says(&gradebook, "\nbo.py,1.0,2,2,");
    assert_says(folder.read("out/=ann.txt").unwrap(), "to 2 vertices and 0 edges");
    folder.superstep("mark t.json =ann.py --gradescope results.json");
    let results: Json = serde_json::from_str(&folder.read("results.json").unwrap()).unwrap();
    assert_eq!(results["score"], 1);
    assert_eq!(results["tests"][1], json!({"name": "ring:5", "score": 1, "max_score": 1, "output": "Passed."}));
    assert_says(folder.superstep("mark t.json bo.py --csv bo.py").stderr, "bo.py");
    assert_eq!(folder.read("bo.py").unwrap(), LARGEST_ID);
}

#[test]
fn a_faulty_exercise_is_refused_with_its_cause() {
    let endless = json!({"file": "r.py", "text": "def compute(vertex, messages): pass"});
    for (task, wanted) in [
        (json!({"reference": "wcc", "graphs": ["detuor"]}), "Did you mean `detour`?"),
        (json!({"reference": "wcc", "graphs": vec!["kite"; 101]}), "101 graphs, past the limit of 100"),
        (json!({"reference": "wcc", "compare": "group"}), "Did you mean `groups`?"),
        (json!({"verify": "def verify(g, v): pass", "budget": {"cost": 2}}), "a budget needs a reference"),
        (json!({"reference": endless}), "on its own graph, the reference has not halted"),
        (json!({"prompt": "Guess."}), "no exercise with a `reference`"),
    ] {
        let output = Folder::with(&[("t.json", &exercise(task))]).superstep("mark t.json wcc");
        assert_eq!(output.status, Some(2));
        assert_says(output.stderr, wanted);
    }
}
