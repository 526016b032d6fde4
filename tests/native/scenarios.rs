//! Saved scenarios and links. `tests/formats` keeps a sample of each version, which must open for good.

use proptest::prelude::*;
use serde_json::json;
use superstep_base::{Random, test_seed};
use superstep_scenario::{MOST_LINK_CHARACTERS, ProgramSpec, ScenarioFile};

use crate::support::{Folder, assert_says};

const FILE: &str = include_str!("../formats/scenario-2.json");
const LINK: &str = include_str!("../formats/link-2.txt");

#[test]
fn version_2_opens_whole() {
    let scenario = ScenarioFile::read(FILE).unwrap();
    assert_eq!(scenario.write(), FILE);
    assert_eq!(ScenarioFile::from_link(LINK.trim()).unwrap(), scenario);
    assert_eq!(ScenarioFile::from_link(&scenario.to_link().unwrap()).unwrap(), scenario);
}

#[test]
fn an_exercise_of_version_2_opens_whole_and_marks() {
    let text = include_str!("../formats/exercise-2.json");
    assert_eq!(ScenarioFile::read(text).unwrap().write(), text);
    let marks = &Folder::with(&[("saved.json", text)]).json("mark saved.json max-value bfs")["marks"];
    assert_eq!([&marks[0]["score"], &marks[1]["score"]], [1.0, 0.0]);
}

#[test]
fn the_command_runs_a_scenario_and_flags_overrule_it() {
    let folder = Folder::with(&[("saved.json", &format!("\u{feff}{}", FILE.replace('\n', "\r\n")))]);
    let report = folder.json("run saved.json");
    assert_eq!(report["values"], json!({"Basel": 30.0, "Bern": 10.0, "Zürich": 0}));
    // Zürich alone is on worker 1. It sends one message across in superstep 0, and gets one back in superstep 1.
    let workers = json!([{"w": 2, "sent": 0, "received": 1}, {"w": 2, "sent": 1, "received": 0}]);
    assert_eq!((&report["steps"][0]["workers"], &report["steps"][0]["cost"]), (&workers, &json!(105)));
    assert_eq!(report["recoveries"][0]["superstep"], 1);

    let changed = folder.json("run saved.json --param step=1 --L 0");
    assert_eq!((&changed["values"]["Basel"], &changed["steps"][0]["cost"]), (&json!(3.0), &json!(5)));
    assert_eq!(folder.json("run wcc saved.json")["values"]["Zürich"], "Basel");
    assert_eq!(folder.json("why saved.json --vertex Basel")["chain"][0]["vertex"], "Zürich");
}

#[test]
fn what_is_wrong_with_a_scenario_is_named() {
    for (from, to, cause) in [
        ("\"superstep-scenario\": 2,", "\"superstep-scenario\": 3, \"new\": {},", "is of version 3"),
        ("\"seed\": 7", "\"sead\": 7", "unknown field `sead`"),
        ("\"workers\": 2", "\"workers\": 0", "workers must be from 1"),
        ("\"g\": 3.0", "\"g\": -3.0", "g and L must be"),
        ("\"barrier\"", "\"barier\"", "Did you mean `barrier`?"),
        ("[0,0,1]", "[0,0]", "places 2 vertices"),
        ("2,Bern", "two,Bern", "trains.csv:3"),
        ("\n}", "", "line 24"),
    ] {
        let output = Folder::with(&[("saved.json", &FILE.replace(from, to))]).superstep("run saved.json");
        assert_eq!(output.status, Some(2), "{to}");
        assert_says(output.stderr, cause);
    }
}

#[test]
fn a_replacement_character_is_written_so_that_the_page_opens_it() {
    let mut scenario = ScenarioFile::default();
    scenario.program = ProgramSpec::Written { file: "odd.py".into(), text: "# \\\u{fffd}".into() };
    superstep_base::File::check_decoded("odd.json", &scenario.write()).unwrap();
    assert_eq!(ScenarioFile::read(&scenario.write()).unwrap(), scenario);
}

#[test]
fn a_link_has_limits() {
    let with = |text: String| {
        let mut scenario = ScenarioFile::default();
        scenario.program = ProgramSpec::Written { file: "long.py".into(), text };
        scenario
    };
    let mut random = Random::new(test_seed(1));
    assert_eq!(with((0..30_000).map(|_| char::from(b'a' + random.below(26) as u8)).collect()).to_link(), None);
    assert_says(
        ScenarioFile::from_link(&"A".repeat(MOST_LINK_CHARACTERS + 1)).unwrap_err(),
        "limit of 16,000 characters",
    );
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(with(" ".repeat(9_000_000)).write().as_bytes(), 9);
    let bomb = base64::Engine::encode(&base64::engine::general_purpose::URL_SAFE_NO_PAD, bomb);
    assert_says(ScenarioFile::from_link(&bomb).unwrap_err(), "once it is unpacked");
}

proptest! {
    #![proptest_config(superstep_reference::config(256))]

    #[test]
    fn a_damaged_link_is_never_misread(at in 0..LINK.trim().len() - 1, letter in "[A-Za-z0-9%]", is_cut: bool) {
        let link = LINK.trim();
        let damaged = if is_cut { link[..at].to_owned() } else { format!("{}{letter}{}", &link[..at], &link[at + 1..]) };
        match ScenarioFile::from_link(&damaged) {
            Ok(scenario) => prop_assert_eq!(scenario.write(), FILE),
            Err(error) => assert_says(error, "the link is damaged"),
        }
    }
}
