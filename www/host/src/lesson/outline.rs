//! A lesson's headings, blocks and choices.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use superstep_base::{Error, Result};

const MOST_STEPS: usize = 100;

/// One step, under a `##` heading. A `###` heading starts its answer.
#[derive(Default)]
pub struct StepSource {
    pub title: String,
    pub line: usize,
    pub question: PageSource,
    pub answer: PageSource,
    /// The items of a task list, and whether each is ticked.
    pub choices: Vec<(Vec<Event<'static>>, bool)>,
}

#[derive(Default)]
pub struct PageSource {
    /// The JSON in its `superstep` block.
    pub block: String,
    pub events: Vec<Event<'static>>,
}

fn text_of(events: impl Iterator<Item = Event<'static>>) -> String {
    events
        .filter_map(
            |event| if let Event::Text(text) | Event::Code(text) = event { Some(text.to_string()) } else { None },
        )
        .collect()
}

/// The title, and the steps. Text before the first step is for whoever reads the file.
pub fn read(markdown: &str) -> Result<(String, Vec<StepSource>)> {
    let parser = Parser::new_ext(markdown, Options::ENABLE_TASKLISTS).into_offset_iter();
    let mut events = parser.map(|(event, range)| (event.into_static(), range.start)).peekable();
    let (mut title, mut sections, mut in_answer) = (String::new(), Vec::<StepSource>::new(), false);
    while let Some((event, at)) = events.next() {
        let ticked = match events.peek() {
            Some((Event::TaskListMarker(ticked), _)) => Some(*ticked),
            _ => None,
        };
        let mut until = |end: TagEnd| {
            let inner = events.by_ref().map(|(event, _)| event).take_while(|event| *event != Event::End(end));
            inner.collect::<Vec<_>>().into_iter()
        };
        match (event, sections.last_mut()) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                let text = text_of(until(TagEnd::Heading(level)));
                in_answer = level > HeadingLevel::H2;
                match level {
                    HeadingLevel::H1 => title = text,
                    HeadingLevel::H2 if sections.len() == MOST_STEPS => {
                        return Err(Error::input(format!("the lesson is past the limit of {MOST_STEPS} steps")));
                    }
                    HeadingLevel::H2 => {
                        let line = 1 + markdown[..at].matches('\n').count();
                        sections.push(StepSource { title: text, line, ..StepSource::default() });
                    }
                    _ => {}
                }
            }
            (_, None) => {}
            (event, Some(section)) => {
                let part = if in_answer { &mut section.answer } else { &mut section.question };
                match (event, ticked) {
                    (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))), _) if kind.trim() == "superstep" => {
                        part.block = text_of(until(TagEnd::CodeBlock));
                    }
                    (Event::Start(Tag::Item), Some(ticked)) => {
                        section.choices.push((until(TagEnd::Item).skip(1).collect(), ticked))
                    }
                    (Event::TaskListMarker(_), _) => {
                        let line = 1 + markdown[..at].matches('\n').count();
                        return Err(Error::input(format!("the choices on line {line} have empty lines between them")));
                    }
                    (event, _) => part.events.push(event),
                }
            }
        }
    }
    if sections.is_empty() {
        return Err(Error::input("the lesson has no steps").hint("Each step starts with a `##` heading.".to_owned()));
    }
    Ok((title, sections))
}
