//! The `superstep` command: exit status, JSON and saved files.

use serde_json::json;

use crate::support::{Folder, assert_says, program};

#[test]
fn info_counts_records_and_components() {
    let folder = Folder::with(&[("g.txt", "a b 2\nb a 3\nc c 1\n"), ("v.txt", "d\n")]);
    let got = folder.json("info g.txt --vertices v.txt --undirected");
    assert_eq!(got["graph"], json!({"vertices": 4, "edges": 3, "directed": false, "weighted": true, "components": 3}));
    assert_eq!([&got["loops"], &got["repeated"], &got["file"]["weight"]], [&json!(1), &json!(1), &json!("column 3")]);
    assert_eq!(
        folder.superstep("info g.txt").stdout,
        "3 vertices, 3 edges, directed, weights from column 3\n2 weak components\n1 self-loop, 0 repeated edges\n\
         Read as an edge list; directed since the file does not say\n"
    );
}

#[test]
fn run_prints_one_json_object() {
    let folder = Folder::with(&[("g.txt", "1 2\n3 2\n")]);
    let mut got = folder.json("run bfs g.txt --workers 2 --g 0.5 --L 10");
    let seconds = got.as_object_mut().unwrap().remove("seconds").unwrap();
    assert!(seconds["load"].is_f64() && seconds["run"].is_f64());
    let load = |w, sent, received| json!({"w": w, "sent": sent, "received": received});
    let wanted = json!({
        "graph": {"vertices": 3, "edges": 2, "directed": true, "weighted": false},
        "status": "halted", "supersteps": 2, "updates": 4, "cost": 25.5,
        "values": {"1": 0, "2": 1, "3": "inf"}, "aggregators": {}, "recoveries": [],
        "params": {"source": 1}, "warnings": [], "notes": [],
        "steps": [
            {"superstep": 0, "ran": 3, "halted": 3, "sent": 1, "remote": 1, "w": 3, "h": 1, "cost": 13.5,
             "workers": [load(1, 0, 1), load(3, 1, 0)]},
            {"superstep": 1, "ran": 1, "halted": 3, "sent": 0, "remote": 0, "w": 2, "h": 0, "cost": 12,
             "workers": [load(2, 0, 0), load(0, 0, 0)]},
        ],
    });
    assert_eq!(got, wanted);
}

#[test]
fn flags_reach_the_run() {
    let folder = Folder::with(&[("my.py", &program("", "print('hello')\nvertex.value = vertex.random()"))]);
    let of = |arguments: &str, key: &str| folder.json(arguments)[key].clone();
    assert_eq!(of("run bfs line:3 --param source=2", "values"), json!({"0": 2, "1": 1, "2": 0}));
    assert_ne!(of("run my.py line:3 --seed 1", "values"), of("run my.py line:3", "values"));
    for flag in ["--no-combiner", "--partition range", "--workers 2"] {
        assert_ne!(of(&format!("run wcc karate {flag}"), "cost"), of("run wcc karate", "cost"), "{flag}");
    }
    assert_eq!(
        of("run wcc random:3000 --interpret --threads 3", "steps"),
        of("run wcc random:3000 --threads 1", "steps")
    );
    assert_eq!(folder.superstep("run my.py line:1 --json").stderr, "[superstep 0, vertex 0] hello\n");
}

#[test]
fn the_limit_on_supersteps_is_a_warning() {
    let output = Folder::with(&[]).superstep("run pagerank web --max-supersteps 3 --json");
    assert_eq!(output.status, Some(0));
    assert_says(output.stdout, r#""status":"limit","supersteps":3"#);
    assert_says(output.stderr, "warning: the run was stopped at the limit of 3 supersteps");
}

#[test]
fn a_graph_with_no_vertices_goes_through_every_command() {
    let folder = Folder::with(&[("g.dot", "digraph {}")]);
    assert_eq!(folder.json("info g.dot")["graph"]["components"], 0);
    for entry in superstep_catalogue::CATALOGUE.iter().filter(|entry| !entry.has_processors()) {
        let got = folder.json(&format!("run {} g.dot --save values=v.csv --save table=t.md", entry.name));
        assert_eq!((&got["status"], &got["values"]), (&json!("halted"), &json!({})), "{}", entry.name);
    }
    for method in ["hash", "range", "ldg", "fennel", "multilevel", "p.txt"] {
        let save = if method == "hash" { "--save p.txt" } else { "" };
        let got = folder.json(&format!("partition g.dot --partition {method} {save}"));
        assert_eq!([&got["cut"], &got["imbalance"], &got["assignment"]], [&json!(0), &json!(1.0), &json!({})]);
    }
    assert_says(folder.superstep("run bfs g.dot --param source=a").stderr, "the source `a` is not a vertex");
}

#[test]
fn every_command_warns_of_words_that_were_read_as_data() {
    let folder = Folder::with(&[("g.txt", "Ann Lee Bob Ray\n")]);
    for command in ["info", "run wcc", "partition", "check wcc"] {
        assert_says(folder.superstep(&format!("{command} g.txt")).stderr, "with `Bob Ray` as data");
    }
}

#[test]
fn a_failed_run_exits_with_1_and_bad_input_with_2() {
    let folder = Folder::with(&[
        ("fails.py", &program("", "print('so far')\nfail('no')")),
        ("open.py", &program("", "open('f')")),
        ("bad.txt", "a b 1\nb c x\n"),
    ]);
    for (arguments, status, wanted) in [
        ("run fails.py kite", 1, "[superstep 0, vertex 1] so far\nerror: fails.py:3: no\n  at vertex 1, superstep 0"),
        ("run open.py kite", 2, "open.py:2: "),
        ("run none.py kite", 2, "cannot read none.py"),
        ("run pagernak kite", 2, "Did you mean `pagerank`?"),
        ("run wcc bad.txt", 2, "bad.txt:2: the weight `x` is not a number"),
        ("info none.txt", 2, "cannot read none.txt"),
        ("info karat", 2, "there is no file or built-in graph called `karat`"),
        ("info kite --vertices bad.txt", 2, "there is no file called `kite`"),
        ("run sssp kite --param source=Z", 2, "the source `Z` is not a vertex"),
        ("run sssp kite --param source", 2, "--param"),
        ("run wcc kite --workers 0", 2, "--workers"),
        ("run wcc kite --g -1", 2, "--g"),
        ("run wcc kite --g 1e308", 2, "it is too large: a price must be below 1e100"),
        ("run wcc kite --L inf", 2, "it is too large"),
        ("info random:100,degree=0.5", 2, "the degree `0.5` is not a whole number"),
        ("info ring:2.5", 2, "the number of vertices `2.5` is not a whole number"),
        ("info ring:1,000", 2, "`ring:1,000` has more than one number of vertices"),
        ("info random:100,seed=99999999999999999999", 2, "the seed `99999999999999999999` is too large"),
        ("info random:100,degre=4", 2, "`degre=4` is not a setting"),
        ("run wcc kite --save ranks=r.csv", 2, "values, graph, aggregates, costs, messages, table"),
        ("run wcc kite --save values=r.xls", 2, ".csv or .json"),
        ("run wcc kite --save graph@99=g.dot", 2, "there is no superstep 99"),
        ("info bad.txt --format cvs", 2, "Did you mean `csv`?"),
        ("run wcc kite --save values=none/r.csv", 2, "cannot write none/r.csv"),
    ] {
        let output = folder.superstep(&format!("{arguments} --json"));
        assert_says(&output.stderr, wanted);
        assert_eq!((output.status, &*output.stdout), (Some(status), ""), "{arguments}");
    }
}

/// Saves all four tables of a run in which `c` removes itself.
fn saved(extension: &str) -> (Folder, [String; 4]) {
    let body = "vertex.value = {'a': [1, inf], '=b': 'x, y'}.get(vertex.id)\nvertex.aggregate('calls', 1)\nvertex.request_remove_vertex('c')";
    let folder =
        Folder::with(&[("my.py", &program("AGGREGATORS = {'calls': 'sum'}", body)), ("g.txt", "a =b 2.5\na c 1\n")]);
    let tables = ["values", "graph", "aggregates", "costs"];
    let flags = tables.map(|table| format!(" --save {table}={table}.{extension}")).concat();
    folder.json(&format!("run my.py g.txt --workers 1{flags}"));
    let files = tables.map(|table| folder.read(&format!("{table}.{extension}")).unwrap());
    (folder, files)
}

#[test]
fn tables_are_saved_as_csv() {
    let (folder, [values, graph, aggregates, costs]) = saved("csv");
    assert_eq!(values, "vertex,value\n'=b,\"x, y\"\na,\"[1,\"\"inf\"\"]\"\n");
    assert_eq!(
        graph,
        "source,target,weight,type,source_value,target_value\na,'=b,2.5,Directed,\"[1,\"\"inf\"\"]\",\"x, y\"\n"
    );
    assert_eq!(aggregates, "superstep,calls\n0,3\n");
    assert_eq!(costs, "superstep,ran,halted,sent,remote,w,h,cost\n0,3,2,0,0,3,0,23\n");

    let first = folder.json("run sssp detour --save graph=g.csv --save values=v.csv");
    assert_eq!(folder.json("run sssp g.csv")["steps"], first["steps"]);
    folder.write("keep.py", &program("", ""));
    assert_eq!(folder.json("run keep.py g.csv --vertices v.csv")["values"], first["values"]);
}

#[test]
fn tables_are_saved_as_json() {
    let [values, graph, aggregates, costs] = saved("json").1.map(|text| text.parse::<serde_json::Value>().unwrap());
    assert_eq!(values, json!({"=b": "x, y", "a": [1, "inf"]}));
    let nodes = json!([{"id": "=b", "value": "x, y"}, {"id": "a", "value": [1, "inf"]}]);
    let edges = json!([{"source": "a", "target": "=b", "weight": 2.5}]);
    assert_eq!(graph, json!({"directed": true, "multigraph": true, "nodes": nodes, "edges": edges}));
    assert_eq!(aggregates, json!([{"superstep": 0, "calls": 3}]));
    assert_eq!((&costs[0]["cost"], &costs[0]["workers"][0]["w"]), (&json!(23), &json!(3)));
}
