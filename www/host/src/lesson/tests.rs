use std::fs;

use superstep_base::Value;
use superstep_debug::{History, Job};
use superstep_graph::Graph;
use superstep_model::Options;
use superstep_programs::Source;

use super::*;

fn prepare(markdown: &str) -> Result<Lesson> {
    let open_run = Source::catalogue("sssp")?.start(&Graph::built_in("detour")?, &Options::default())?;
    Job::new(super::prepare(markdown.to_owned())).finish(&mut History::new(open_run, 1 << 20))
}

fn shipped() -> Vec<String> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../lessons")).unwrap();
    let all: Vec<String> = folder.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(all.len() >= 10);
    all
}

#[test]
fn every_step_points_and_asks() {
    for markdown in shipped() {
        let lesson = prepare(&markdown).unwrap();
        for step in &lesson.steps {
            let right = step.choices.iter().filter(|(_, right)| *right).count();
            let asks = right == 1 || step.choices.is_empty() && (step.expected.is_some() || !step.changes.is_empty());
            let is_distinct =
                step.choices.iter().all(|(a, _)| step.choices.iter().filter(|(b, _)| a == b).count() == 1);
            assert!(asks && is_distinct && !step.question.point.is_empty(), "{}: {}", lesson.title, step.title);
        }
    }
}

/// Digits may only name something, as in `superstep 2`, or be code. All that is counted comes from a `{{fact}}`.
#[test]
fn no_number_is_written_out() {
    for markdown in shipped() {
        let prose: String = markdown.split("```").step_by(2).flat_map(|text| text.split('`').step_by(2)).collect();
        let prose: Vec<&str> = prose.split("{{").map(|piece| piece.rsplit("}}").next().unwrap()).collect();
        let prose = prose.join("N").to_lowercase();
        let words: Vec<&str> = prose.split_whitespace().collect();
        for pair in words.windows(2).filter(|pair| pair[1].contains(|c: char| c.is_ascii_digit())) {
            let naming = ["superstep", "worker", "processor", "vertex", "figure"];
            assert!(
                naming.iter().any(|word| pair[0].ends_with(word)),
                "{pair:?} in {}",
                markdown.lines().next().unwrap()
            );
        }
    }
}

const SAMPLE: &str = include_str!("../../../../tests/formats/lesson-1.md");

#[test]
fn a_lesson_of_version_1_opens() {
    let Lesson { title, steps } = prepare(SAMPLE).unwrap();
    assert_eq!((&*title, steps.len()), ("Two roads", 3));
    assert_eq!(steps[0].expected, Some(Value::Float(3.0)));
    assert_eq!(steps[0].answer.html, "<p>It was 5, and is now <strong>3</strong>.</p>\n");
    assert_eq!(steps[1].choices, [("3".to_owned(), true), ("Never".to_owned(), false)]);
    assert_eq!(steps[2].changes, ["workers"]);
    assert_eq!(steps[2].answer.html, "<p>Now 0 cross, in place of 2.</p>\n");
}

fn pointed_line(page: &LessonPage) -> String {
    let (_, text) = ScenarioFile::read(&page.scenario).unwrap().program.resolve().unwrap();
    let number: usize = page.point.strip_prefix("line ").unwrap().parse().unwrap();
    text.lines().nth(number - 1).unwrap().trim().to_owned()
}

#[test]
fn the_programs_and_pointers_of_version_1_are_migrated() {
    let sample = include_str!("../../../../tests/formats/lesson-1-programs.md");
    for markdown in [sample, &sample.replace("\"superstep-lesson\": 1,", "")] {
        let steps = prepare(markdown).unwrap().steps;
        assert_eq!(steps[0].expected, Some("n4".into()));
        let rewritten = "letters = list(reversed(list(vertex.value)))";
        assert_eq!(pointed_line(&steps[0].question), rewritten);
        assert!(steps[0].question.html.contains(rewritten));
        assert_eq!(steps[0].answer.scenario.matches(rewritten).count(), 2);
        assert_eq!([&steps[1].question, &steps[1].answer].map(pointed_line), ["def combine(a, b):"; 2]);
    }
}

#[test]
fn a_lesson_of_version_2_is_left_as_it_is() {
    let steps = prepare(include_str!("../../../../tests/formats/lesson-2.md")).unwrap().steps;
    assert_eq!(pointed_line(&steps[0].question), "def combine(a, b):");
    assert_eq!(steps[1].expected, Some("n".into()));
}

/// A line that is still in the text must be found, and one that was rewritten must stay in its function.
#[test]
fn every_line_of_the_catalogue_of_version_1_is_followed() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/formats/catalogue-1")).unwrap();
    let function = |lines: &[&str]| lines.iter().rfind(|line| line.starts_with("def ")).map(ToString::to_string);
    for path in folder.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "py") {
        let (name, text) = (path.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(&path).unwrap());
        let [then, now] =
            [&*text, superstep_catalogue::entry(name).unwrap().text].map(|text| Vec::from_iter(text.lines()));
        for (number, line) in (1..).zip(&then).filter(|(_, line)| !line.is_empty()) {
            let moved = migration::moved_line(name, number);
            if now.contains(line) {
                assert_eq!(now[moved - 1], *line, "{name}:{number}");
            } else {
                assert_eq!(function(&now[..moved]), function(&then[..number]), "{name}:{number}");
            }
        }
    }
}

#[test]
fn markup_stays_text() {
    let hostile =
        "## x\n<script>a()</script>\n\n<img src=x onerror=a()> ![b](http://c/d) [e](javascript:a()) <javascript:a()>";
    let html = &prepare(hostile).unwrap().steps[0].question.html;
    assert!(["<script", "<img", "\"javascript", "http://c"].iter().all(|part| !html.contains(part)), "{html}");
}

#[test]
fn mistakes_are_placed() {
    let refusal = |from: &str, to: &str| prepare(&SAMPLE.replace(from, to)).unwrap_err().to_string();
    assert!(refusal("{{supersteps}}", "{{cost 9}}").contains("“The end” on line 21, the run has no `cost 9`"));
    assert!(refusal("\"workers\": 1", "\"wokers\": 1").contains("unknown field `wokers`"));
    assert!(refusal("\"superstep-lesson\": 1", "\"superstep-lesson\": 3").contains("of version 3"));
    assert!(refusal("## ", "").contains("no steps"));
}
