//! Turns a lesson's Markdown into steps, with every number filled in from a run.

mod facts;
mod outline;

use pulldown_cmark::{CowStr, Event, Tag, TagEnd};
use serde_json::{Map, Value as Json};
use superstep_base::{Error, Result};
use superstep_scenario::ScenarioFile;
use superstep_wire::{Lesson, LessonStep, POINTS, Passage};

use self::facts::Facts;
use self::outline::{Part, Section};

const VERSION: u64 = 1;

/// Prepares a step at a time, since each runs its scenario.
pub struct Preparation {
    sections: std::vec::IntoIter<Section>,
    /// The scenario as the last step left it.
    scenario: Map<String, Json>,
    lesson: Lesson,
}

impl Preparation {
    pub fn new(markdown: &str) -> Result<Self> {
        let (title, sections) = outline::read(markdown)?;
        Ok(Self { sections: sections.into_iter(), scenario: Map::new(), lesson: Lesson { title, steps: Vec::new() } })
    }

    /// `None` while there is more to do.
    pub fn advance(&mut self) -> Result<Option<Lesson>> {
        let Some(section) = self.sections.next() else { return Ok(Some(std::mem::take(&mut self.lesson))) };
        let (title, line) = (section.title.clone(), section.line);
        let place = |error: Error| {
            let cause = error.fault().message.clone();
            Error::input(format!("in the step “{title}” on line {line}, {cause}")).hint(error.fault().hint.clone())
        };
        let step = self.step(section).map_err(place)?;
        self.lesson.steps.push(step);
        Ok(None)
    }

    fn step(&mut self, Section { title, question, answer, choices, .. }: Section) -> Result<LessonStep> {
        let (mut asked, mut told) = (block(&question)?, block(&answer)?);
        let (fact, first_point) = (take_text(&mut asked, "answer"), take_text(&mut asked, "point").unwrap_or_default());
        let last_point = take_text(&mut told, "point").unwrap_or(first_point.clone());
        if let Some(point) = [&first_point, &last_point].into_iter().find(|point| !is_point(point)) {
            let hint = format!("It is `line N`, or one of {}.", POINTS.join(", "));
            return Err(Error::input(format!("there is no `{point}` to point at")).hint(hint));
        }
        let changes = told.keys().cloned().collect();
        let (before, after) = (self.patch(asked)?, self.patch(told)?);
        let (first, last) = (before.write(), after.write());
        let mut facts = Facts::new(before, after);
        let choice = |(events, right)| Ok((html(events, &mut facts, false)?, right));
        let choices = choices.into_iter().map(choice).collect::<Result<_>>()?;
        Ok(LessonStep {
            title,
            question: Passage { html: html(question.events, &mut facts, false)?, scenario: first, point: first_point },
            answer: Passage { html: html(answer.events, &mut facts, true)?, scenario: last, point: last_point },
            expected: fact.map(|fact| facts.get(&fact, true)).transpose()?,
            choices,
            changes,
        })
    }

    /// A block that names a program starts afresh. Any other changes the scenario so far.
    fn patch(&mut self, keys: Map<String, Json>) -> Result<ScenarioFile> {
        if keys.contains_key("program") {
            self.scenario.clear();
        }
        self.scenario.extend(keys);
        ScenarioFile::read(&Json::Object(self.scenario.clone()).to_string())
    }
}

fn is_point(point: &str) -> bool {
    point.is_empty()
        || POINTS.contains(&point)
        || point.strip_prefix("line ").is_some_and(|line| line.parse::<usize>().is_ok())
}

fn take_text(keys: &mut Map<String, Json>, key: &str) -> Option<String> {
    keys.remove(key).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn block(part: &Part) -> Result<Map<String, Json>> {
    let json = if part.block.trim().is_empty() { "{}" } else { &part.block };
    let mut keys: Map<String, Json> =
        serde_json::from_str(json).map_err(|error| Error::input(format!("the block is not a JSON object: {error}")))?;
    match keys.remove("superstep-lesson").and_then(|version| version.as_u64()) {
        Some(version) if version > VERSION => Err(Error::input(format!(
            "the lesson is of version {version}, and this Superstep reads up to version {VERSION}"
        ))),
        _ => Ok(keys),
    }
}

/// A lesson comes from anyone. So its HTML is shown as text, its pictures are not fetched, and its links lead only to the web.
fn html(events: Vec<Event<'static>>, facts: &mut Facts, is_answer: bool) -> Result<String> {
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
