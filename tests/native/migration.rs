//! What version 1 stored opens, and gives what it gave then.

use serde_json::{Value as Json, json};
use superstep_language::migrate_from_starlark;
use superstep_scenario::{ProgramSpec, ScenarioFile};

use crate::support::{Folder, assert_says};

const FILE: &str = include_str!("../formats/scenario-1.json");
const LINK: &str = include_str!("../formats/link-1.txt");
const EXERCISE: &str = include_str!("../formats/exercise-1.json");
const HELPERS: &str = include_str!("../formats/helpers-1.json");
const CATALOGUE_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/catalogue-1");
const CATALOGUE_RESULTS: &str = include_str!("../formats/catalogue-1/results.jsonl");

#[test]
fn a_file_and_a_link_open_whole() {
    let scenario = ScenarioFile::read(FILE).unwrap();
    assert_eq!(ScenarioFile::from_link(LINK.trim()).unwrap(), scenario);
    // Until it has been migrated, it must not pass for the current version.
    assert_eq!(scenario.write(), FILE);
    let current = FILE.replace("\"superstep-scenario\": 1", "\"superstep-scenario\": 2");
    assert_eq!(scenario.migrate(migrate_from_starlark).write(), current);
    let report = Folder::with(&[("saved.json", FILE)]).json("run saved.json");
    assert_eq!(report["values"], json!({"Basel": 30.0, "Bern": 10.0, "Zürich": 0}));
}

#[test]
fn an_exercise_has_both_its_programs_rewritten() {
    let values = json!({"Basel": "l5", "Bern": "n4"});
    let folder = Folder::with(&[("saved.json", EXERCISE)]);
    assert_eq!(folder.json("run saved.json")["values"], values);

    let scenario = ScenarioFile::read(EXERCISE).unwrap().migrate(migrate_from_starlark);
    let Some(ProgramSpec::Written { text, .. }) = scenario.exercise.unwrap().reference else { panic!("no reference") };
    folder.write("model.py", &text);
    assert_eq!(folder.json("run model.py saved.json")["values"], values);
}

#[test]
fn only_version_1_is_rewritten() {
    let outdated = |json: &str| ScenarioFile::read(json).unwrap().outdated_programs().len();
    let current = EXERCISE.replace("\"superstep-scenario\": 1", "\"superstep-scenario\": 2");
    let unstated = EXERCISE.replace("\"superstep-scenario\": 1,", "");
    assert_eq!([EXERCISE, &unstated, &current].map(outdated), [2, 2, 0]);
    assert_says(Folder::with(&[("saved.json", &current)]).superstep("run saved.json").stderr, "isinstance");
}

#[test]
fn every_catalogue_text_and_its_successor_give_what_the_release_gave() {
    let folder = Folder::with(&[]);
    for line in CATALOGUE_RESULTS.lines() {
        let case: Json = serde_json::from_str(line).unwrap();
        let name = case["program"].as_str().unwrap();
        let text = std::fs::read_to_string(format!("{CATALOGUE_FOLDER}/{name}.py")).unwrap();
        for program in [json!({"file": "old.py", "text": text}), json!(name)] {
            let saved = json!({"superstep-scenario": 1, "program": program, "graph": case["graph"]});
            folder.write("saved.json", &saved.to_string());
            let report = folder.json("run saved.json --max-supersteps 200");
            // These two now take more supersteps, so that a hub sends less.
            let has_same_counts = program.is_object() || !["triangles", "clustering"].contains(&name);
            for (key, then) in
                case["report"].as_object().unwrap().iter().filter(|it| has_same_counts || it.0 == "values")
            {
                assert_eq!(&report[key], then, "{key} of {saved}");
            }
        }
    }
    let texts = std::fs::read_dir(CATALOGUE_FOLDER).unwrap().count() - 1;
    assert_eq!(CATALOGUE_RESULTS.lines().count(), 2 * texts);
}

#[test]
fn a_helper_named_output_or_idle_stays_a_helper() {
    let folder = Folder::with(&[("saved.json", HELPERS)]);
    let report = folder.json("run saved.json");
    assert_eq!((&report["values"], &report["supersteps"]), (&json!({"1": "<1>", "2": "<2>"}), &json!(1)));
    // The same text means something else today.
    folder.write("today.json", &HELPERS.replace("\"superstep-scenario\": 1", "\"superstep-scenario\": 2"));
    assert_says(folder.superstep("run today.json").stderr, "vote_to_halt");
}
