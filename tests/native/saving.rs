//! `--save` loses nothing, and the files of a run that was cut off say so.

use serde_json::json;

use crate::support::{Folder, assert_says, program};

const ROADS: &str = "from,to,km\na,b,2\n";
const NOTE: &str = "cut off at the limit of 1 superstep";

#[test]
fn the_values_of_a_run_that_was_cut_off_say_so_in_every_file() {
    let folder = Folder::with(&[("g.csv", "from,to\n#status,b\nb,c\n"), ("keep.py", &program("", ""))]);
    let graphs = ["graphml", "dot", "json", "csv"];
    let mut saves: Vec<(&str, &str)> = graphs.iter().flat_map(|&end| [("graph", end), ("graph@start", end)]).collect();
    saves.extend(["values", "aggregates", "costs"].iter().flat_map(|&what| [(what, "csv"), (what, "json")]));
    saves.extend(["csv", "md", "tex"].iter().flat_map(|&end| [("table", end), ("blank-table", end)]));
    let flags: String = saves.iter().map(|(what, end)| format!(" --save {what}={what}.{end}")).collect();
    for (limit, is_cut_off) in [(3, false), (1, true)] {
        let summary = folder.superstep(&format!("run bfs g.csv --max-supersteps {limit}{flags}")).stdout;
        let heading = summary.lines().find(|line| line.starts_with("Values")).unwrap();
        let files = saves.iter().map(|(what, end)| folder.read(&format!("{what}.{end}")).unwrap());
        for text in files.chain([heading.to_owned()]) {
            assert_eq!((text.contains(NOTE), text.contains("cut off")), (is_cut_off, is_cut_off), "{text}");
        }
    }
    let values = json!({"#status": 0, "b": "inf", "c": "inf"});
    let read_back = graphs.map(|end| format!("graph.{end}"));
    for graph in read_back.iter().map(String::as_str).chain(["g.csv --vertices values.csv"]) {
        assert_eq!(folder.json(&format!("run keep.py {graph}"))["values"], values, "{graph}");
    }
    let mut saved: serde_json::Value = folder.read("values.json").unwrap().parse().unwrap();
    assert_says(saved.as_object_mut().unwrap().remove("##status").unwrap(), NOTE);
    assert_eq!(saved, values);
}

#[test]
fn a_bad_target_is_refused_before_the_run() {
    let folder = Folder::with(&[("my.py", &program("", "print('ran')")), ("g.txt", "a\u{1} b\n")]);
    for (flag, wanted) in [
        ("costs=none/c.csv", "cannot write none/c.csv"),
        ("costs=./v.csv", "--save names this file twice"),
        ("graph=g.graphml", "GraphML cannot hold the control character"),
        ("graph@10000=g.json", "superstep 10000 is past the limit of 10,000 supersteps"),
    ] {
        let output = folder.superstep(&format!("run my.py g.txt --save values=v.csv --save {flag}"));
        assert_says(&output.stderr, wanted);
        assert_eq!((output.status, output.stderr.contains("] ran"), folder.read("v.csv")), (Some(2), false, None));
    }
}

#[test]
fn a_save_that_fails_keeps_the_old_file_and_spares_the_others() {
    let folder = Folder::with(&[("g.dot", "old")]);
    let output = folder.superstep("run wcc kite --save graph@99=g.dot --save values=v.csv");
    assert_eq!((output.status, folder.read("g.dot").as_deref()), (Some(2), Some("old")));
    assert_says(folder.read("v.csv").unwrap(), "9,8\n");
}

#[cfg(unix)]
#[test]
fn no_input_is_overwritten_under_any_name() {
    let inputs = [("r.csv", ROADS), ("v.csv", "a,1\n"), ("p.csv", "0\n1\n"), ("my.csv", &program("", ""))];
    let folder = Folder::with(&inputs);
    folder.shell("mkdir sub; ln -s ../r.csv sub/soft.csv; ln r.csv hard.csv; ln -s new.csv dangling.csv");
    for line in [
        "run sssp r.csv --save values=r.csv",
        "run sssp r.csv --save values=\"$PWD/sub/../r.csv\"",
        "run sssp sub/soft.csv --save graph=r.csv",
        "run sssp r.csv --save table=hard.csv",
        "run sssp - --save values=r.csv < r.csv",
        "run sssp r.csv --vertices v.csv --save values=v.csv",
        "run sssp r.csv --partition p.csv --save values=p.csv",
        "run my.csv r.csv --save values=my.csv",
        "info r.csv --save sub/soft.csv",
        "info r.csv --vertices v.csv --save v.csv",
        "partition r.csv --save r.csv",
        "partition r.csv --partition p.csv --save ./p.csv",
        "partition r.csv --save /dev/stdout >> r.csv",
    ] {
        let output = folder.shell(&format!("$S {line}"));
        assert_says(&output.stderr, "that would overwrite the input");
        assert_eq!(output.status, Some(2), "{line}");
        inputs.iter().for_each(|(name, text)| assert_eq!(folder.read(name).as_deref(), Some(*text), "{line}"));
    }
    for saves in ["new.csv --save dangling.csv", "r.csv --save hard.csv", "new.csv --save sub/../new.csv"] {
        assert_says(folder.superstep(&format!("info kite --save {saves}")).stderr, "names this file twice");
    }
    assert_says(folder.superstep("partition kite --save sub").stderr, "cannot write sub: it is a folder");
}

#[cfg(unix)]
#[test]
fn an_interrupted_save_leaves_the_old_file() {
    let folder = Folder::with(&[("v.csv", "old")]);
    let save = "ulimit -c 0; ulimit -f 4; $S run wcc star:5000 --save values=v.csv";
    let failed = folder.shell(&format!("trap '' XFSZ; {save}; ls -A"));
    assert_says(&failed.stderr, "cannot write v.csv");
    assert_eq!(failed.stdout, "v.csv\n");
    assert_ne!(folder.shell(save).status, Some(0));
    assert_eq!(folder.read("v.csv").unwrap(), "old");
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_permissions_and_streams() {
    let folder = Folder::with(&[("r.csv", ROADS), ("real", "old"), ("log", "before\n")]);
    let save = "$S partition r.csv --json --save";
    let modes = folder.shell(&format!(
        "umask 022; chmod 640 real; ln -s real link; ({save} link; {save} new) > /dev/null; ls -l link new real"
    ));
    let modes: Vec<&str> = modes.stdout.lines().map(|line| &line[..10]).collect();
    assert_eq!((&modes[0][..1], &modes[1..]), ("l", &["-rw-r--r--", "-rw-r-----"][..]));
    assert_eq!(folder.read("real").unwrap(), "0\n1\n");

    assert!(folder.shell(&format!("{save} /dev/stdout")).stdout.starts_with("0\n1\n{"));
    folder.shell(&format!("{save} /dev/stdout > out; {save} /dev/fd/3 3>> log"));
    assert!(folder.read("out").unwrap().starts_with("0\n1\n{"));
    assert_eq!(folder.read("log").unwrap(), "before\n0\n1\n");
    let piped = folder.shell(&format!("mkfifo pipe; cat pipe & {save} pipe > /dev/null; wait; test -p pipe"));
    assert_eq!((piped.status, &*piped.stdout), (Some(0), "0\n1\n"));
}
