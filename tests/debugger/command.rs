use std::process::Command;

use serde_json::{Value, json};

use super::bug_path;

/// The exit status, the output and the messages. `bug:NAME` stands for that program's file.
fn superstep(line: &str) -> (i32, String, String) {
    let words = line.split(' ').map(|word| word.strip_prefix("bug:").map_or(word.to_owned(), bug_path));
    let done = Command::new(env!("CARGO_BIN_EXE_superstep")).args(words).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (done.status.code().unwrap(), text(done.stdout), text(done.stderr))
}

fn answer(line: &str, status: i32) -> Value {
    let (got, output, messages) = superstep(&format!("{line} --json"));
    assert_eq!(got, status, "{messages}");
    serde_json::from_str(&output).unwrap()
}

#[test]
fn why_prints_the_chain() {
    let links = |line: &str| {
        let chain = answer(line, 0)["chain"].as_array().unwrap().clone();
        Value::from_iter(chain.iter().map(|link| json!([link["vertex"], link["superstep"], link["value"]])))
    };
    assert_eq!(links("why sssp detour --vertex B"), json!([["A", 0, 0.0], ["C", 1, 2.0], ["B", 2, 5.0]]));
    assert_eq!(links("why sssp detour --vertex B --superstep 1"), json!([["A", 0, 0.0], ["B", 1, 7.0]]));
    assert_eq!(links("why sssp detour --vertex A --param source=B"), json!([["A", 0, "inf"]]));
    assert!(superstep("why sssp detour --vertex B").1.contains("B went from 7 to 5"));
}

#[test]
fn check_reports_and_shrinks() {
    assert_eq!(answer("check wcc karate --shrink", 0)["findings"], json!([]));
    let found = answer("check bug:settles-too-early detour --against sssp --param source=A --shrink", 1);
    assert_eq!(found["findings"][0]["kind"], "differs");
    assert_eq!(found["smallest"]["edges"], json!([["A", "B", 7.0], ["A", "C", 2.0], ["C", "B", 3.0]]));
    assert!(superstep("check bug:swaps-labels line").1.contains("swaps-labels.py:9: oscillates"));
}

#[test]
fn a_call_that_never_returns_is_a_finding() {
    assert_eq!(answer("check bug:spins line:1", 1)["findings"][0]["kind"], "error");
}

#[test]
fn bad_input_is_told_from_a_finding() {
    for (line, status, words) in [
        ("check bug:opens-a-file line", 2, "open"),
        ("check sssp line --against nothing", 2, "nothing"),
        ("check wcc line --against bfs --param k=1", 2, "parameter"),
        ("why sssp detour --vertex Z", 2, "`Z`"),
        ("why sssp detour --vertex A --superstep 99", 2, "superstep 99"),
        ("why bug:writes-to-nobody detour --vertex A", 1, "nobody"),
    ] {
        let (got, _, messages) = superstep(line);
        assert!(got == status && messages.contains(words), "{line}: {messages}");
    }
}

#[test]
fn shrinking_comes_after_the_finding_and_stops_at_its_budget() {
    let line = "check bug:swaps-labels ring:40 --shrink --shrink-seconds 0";
    let (status, output, messages) = superstep(line);
    assert!(status == 1 && messages.contains("--shrink-seconds"), "{messages}");
    assert!(output.find("oscillates").unwrap() < output.find("stopped early").unwrap());
    assert!(superstep(&format!("{line} --json")).2.starts_with("oscillates"));
    let smallest = &answer(line, 1)["smallest"];
    assert_eq!((smallest["edges"].as_array().unwrap().len(), &smallest["minimal"]), (40, &json!(false)));
}

#[test]
fn check_holds_a_scenario_to_its_exercise() {
    let folder = tempfile::tempdir().unwrap();
    let idle = json!({"file": "idle.py", "text": "def compute(vertex, messages):\n    vertex.vote_to_halt()\n"});
    let scenario =
        json!({"superstep-scenario": 1, "graph": "detour", "program": idle, "exercise": {"reference": "sssp"}});
    let path = folder.path().join("task.json");
    std::fs::write(&path, scenario.to_string()).unwrap();
    assert_eq!(answer(&format!("check {}", path.display()), 1)["findings"][0]["kind"], "differs");
    assert_eq!(answer(&format!("check bfs {}", path.display()), 1)["findings"][0]["kind"], "differs");
    assert_eq!(answer(&format!("check graphx-sssp {}", path.display()), 0)["findings"], json!([]));
}

#[test]
fn why_says_when_its_run_was_cut_off() {
    let line = "why sssp detour --vertex B --max-supersteps 2";
    assert!(superstep(line).1.contains("cut off after 2 supersteps"));
    assert_eq!(answer(line, 0)["status"], "limit");
}
