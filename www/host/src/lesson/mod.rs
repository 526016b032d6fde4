//! Turns a lesson's Markdown into steps, with every number filled in from a run.

mod facts;
mod migration;
mod outline;

use pulldown_cmark::{CowStr, Event, Tag, TagEnd};
use serde_json::{Map, Value as JsonValue};
use superstep_base::{Error, Result};
use superstep_language::migrate_from_starlark;
use superstep_scenario::ScenarioFile;
use superstep_wire::{Lesson, LessonPage, LessonStep, POINTS};

use self::facts::LessonFacts;
use self::outline::{PageSource, StepSource};
use crate::jobs::report;

const VERSION: u64 = 2;
const VERSION_KEY: &str = "superstep-lesson";

/// Takes a piece of the job for each step, since each runs its scenario.
pub async fn prepare(markdown: String) -> Result<Lesson> {
    let (title, sections) = outline::read(&markdown)?;
    let (mut scenario, mut steps) = (LessonScenario { keys: Map::new(), version: version(&sections)? }, Vec::new());
    for section in sections {
        let (title, line) = (section.title.clone(), section.line);
        let place = |error: Error| {
            let cause = error.fault().message.clone();
            Error::input(format!("in the step “{title}” on line {line}, {cause}")).hint(error.fault().hint.clone())
        };
        steps.push(scenario.step(section).map_err(place)?);
        report("Preparing the lesson").await;
    }
    Ok(Lesson { title, steps })
}

/// As the first block that has one states it. A lesson of version 1 did not have to.
fn version(sections: &[StepSource]) -> Result<u64> {
    let pages = sections.iter().flat_map(|section| [&section.question, &section.answer]);
    let mut blocks = pages.filter_map(|page| serde_json::from_str::<JsonValue>(&page.block).ok());
    match blocks.find_map(|block| block[VERSION_KEY].as_u64()).unwrap_or(1) {
        version if version > VERSION => Err(Error::input(format!(
            "the lesson is of version {version}, and this Superstep reads up to version {VERSION}"
        ))),
        version => Ok(version),
    }
}

struct LessonScenario {
    /// As the steps so far have left them.
    keys: Map<String, JsonValue>,
    version: u64,
}

impl LessonScenario {
    fn step(&mut self, StepSource { title, mut question, mut answer, choices, .. }: StepSource) -> Result<LessonStep> {
        let (mut asked, mut answered) = (block(&question)?, block(&answer)?);
        let (fact, mut first_point) =
            (take_text(&mut asked, "answer"), take_text(&mut asked, "point").unwrap_or_default());
        let mut last_point = take_text(&mut answered, "point").unwrap_or(first_point.clone());
        if let Some(point) = [&first_point, &last_point].into_iter().find(|point| !is_point(point)) {
            let hint = format!("It is `line N`, or one of {}.", POINTS.join(", "));
            return Err(Error::input(format!("there is no `{point}` to point at")).hint(hint));
        }
        let changes = answered.keys().cloned().collect();
        let (before, after) = (self.patch(asked)?, self.patch(answered)?);
        if self.version < VERSION {
            migration::migrate_page(&mut question, &mut first_point, &before.program);
            migration::migrate_page(&mut answer, &mut last_point, &after.program);
        }
        let (first, last) = (before.write(), after.write());
        let mut facts = LessonFacts::new(before, after);
        let choice = |(events, right)| Ok((html(events, &mut facts, false)?, right));
        let choices = choices.into_iter().map(choice).collect::<Result<_>>()?;
        Ok(LessonStep {
            title,
            question: LessonPage {
                html: html(question.events, &mut facts, false)?,
                scenario: first,
                point: first_point,
            },
            answer: LessonPage { html: html(answer.events, &mut facts, true)?, scenario: last, point: last_point },
            expected: fact.map(|fact| facts.get(&fact, true)).transpose()?,
            choices,
            changes,
        })
    }

    /// A block that names a program starts afresh. Any other changes the scenario so far.
    fn patch(&mut self, keys: Map<String, JsonValue>) -> Result<ScenarioFile> {
        if keys.contains_key("program") {
            self.keys.clear();
        }
        self.keys.extend(keys);
        if self.version >= VERSION {
            self.keys.entry("superstep-scenario").or_insert(2.into());
        }
        Ok(ScenarioFile::read(&JsonValue::Object(self.keys.clone()).to_string())?.migrate(migrate_from_starlark))
    }
}

fn is_point(point: &str) -> bool {
    point.is_empty()
        || POINTS.contains(&point)
        || point.strip_prefix("line ").is_some_and(|line| line.parse::<usize>().is_ok())
}

fn take_text(keys: &mut Map<String, JsonValue>, key: &str) -> Option<String> {
    keys.remove(key).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn block(part: &PageSource) -> Result<Map<String, JsonValue>> {
    let json = if part.block.trim().is_empty() { "{}" } else { &part.block };
    let mut keys: Map<String, JsonValue> =
        serde_json::from_str(json).map_err(|error| Error::input(format!("the block is not a JSON object: {error}")))?;
    keys.remove(VERSION_KEY);
    Ok(keys)
}

/// A lesson comes from anyone. So its HTML is shown as text, its pictures are not fetched, and its links lead only to the web.
fn html(events: Vec<Event<'static>>, facts: &mut LessonFacts, is_answer: bool) -> Result<String> {
    let mut safe = Vec::new();
    for event in pulldown_cmark::TextMergeStream::new(events.into_iter()) {
        safe.push(match event {
            Event::Text(text) => Event::Text(facts.fill(&text, is_answer)?.into()),
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => continue,
            Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                let is_web = ["https://", "http://"].iter().any(|scheme| dest_url.starts_with(scheme));
                Event::Start(Tag::Link {
                    link_type,
                    dest_url: if is_web { dest_url } else { CowStr::Borrowed("#") },
                    title,
                    id,
                })
            }
            other => other,
        });
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, safe.into_iter());
    Ok(html)
}

#[cfg(test)]
mod tests;
