//! `superstep sweep`.

use crate::support::{Folder, assert_says};

#[test]
fn each_row_is_what_run_gives_and_the_files_have_them_too() {
    let folder = Folder::with(&[]);
    let study = folder.json(
        "sweep sssp karate --vary g=1,9 --vary workers=2,4 --against gas-sssp --formula n/p+m*g --save s.csv --save s.svg",
    );
    let rows = study["rows"].as_array().unwrap();
    assert_eq!((rows.len(), &rows[1]["g"], &rows[1]["workers"]), (4, &1.into(), &4.into()));
    for row in rows {
        let cost = |program: &str, workers: &serde_json::Value| {
            folder.json(&format!("run {program} karate --workers {workers} --g {}", row["g"]))["cost"].as_f64().unwrap()
        };
        assert_eq!(row["cost"], cost("sssp", &row["workers"]));
        assert_eq!(row["against_cost"], cost("gas-sssp", &row["workers"]));
        assert_eq!(row["speed_up"], cost("sssp", &1.into()) / cost("sssp", &row["workers"]));
    }
    assert_eq!(rows[0]["formula"], 17 + 78);
    let csv = folder.read("s.csv").unwrap();
    assert!(csv.starts_with("g,workers,status,supersteps,w,h,cost,speed_up,") && csv.lines().count() == 5);
    assert_eq!(folder.read("s.svg").unwrap().matches(">Efficiency<").count(), 2);
}

#[test]
fn a_scenario_file_can_hold_the_study() {
    let saved = r#"{"superstep-scenario": 2, "program": "broadcast", "graph": "line:16", "workers": 16,
        "vary": "L=0,500", "against-params": {"fanout": 15}}"#;
    let folder = Folder::with(&[("s.json", saved)]);
    assert_eq!(folder.json("sweep s.json")["crossovers"][0]["cheaper"], "broadcast (fanout=15)");
    assert_eq!(folder.json("run s.json")["status"], "halted");
}

#[test]
fn runs_without_a_cost_and_bad_input_are_told_apart() {
    let folder =
        Folder::with(&[("<b>.py", "PARAMS = {'n': 1}\ndef compute(v, m):\n    1 / PARAMS['n']\n    v.vote_to_halt()")]);
    let failed = folder.superstep("sweep <b>.py ring:4 --vary n=0,1 --save s.svg");
    assert_eq!(failed.status, Some(1));
    assert_says(failed.stderr, "<b> at n = 0: <b>.py:3");
    assert_says(failed.stdout, "failed");
    assert!(!folder.read("s.svg").unwrap().contains("<b>"));
    let cut_off = folder.json("sweep pagerank ring:4 --vary workers=1,2 --max-supersteps 2");
    assert_eq!((&cut_off["rows"][0]["status"], &cut_off["verdicts"]), (&"limit".into(), &serde_json::json!([])));
    for (flags, cause) in [
        ("", "something to vary"),
        ("--vary workers=2 --formula n+", "at its end"),
        ("--vary workers=2 --param nope=1", "no parameter called `nope`"),
        ("--vary workers=2 --against-param nope=1", "no parameter called `nope`"),
        ("--vary workers=2 --save s.txt", ".csv, .json or .svg"),
        ("--vary workers=2 --schedule async", "no barriers"),
    ] {
        let output = folder.superstep(&format!("sweep gas-wcc ring:4 {flags}"));
        assert_eq!(output.status, Some(2), "{flags}");
        assert_says(output.stderr, cause);
    }
}
