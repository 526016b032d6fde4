//! Brings the text and the pointers of a version-1 lesson up to date.

use pulldown_cmark::{CodeBlockKind, Event, Tag, TextMergeStream};
use superstep_language::migrate_from_starlark;
use superstep_scenario::ProgramSpec;

use super::outline::PageSource;

/// Where the lines of version 1's catalogue are now. Each pair of numbers, then and now, holds until the next.
const MOVED_LINES: [(&str, &[(usize, usize)]); 8] = [
    ("broadcast", &[(5, 7), (6, 9), (14, 26), (18, 29), (19, 32)]),
    ("clustering", &[(6, 8), (7, 9), (9, 11), (10, 6), (11, 13), (14, 23), (15, 24), (16, 20), (17, 25)]),
    ("gas-coloring", &[(15, 18)]),
    ("label-propagation", &[(2, 4), (10, 11), (11, 11)]),
    ("pagerank", &[(3, 4)]),
    ("pagerank-ldbc", &[(3, 4)]),
    ("semi-clustering", &[(3, 6), (5, 4), (7, 8), (17, 19), (18, 21), (33, 37), (37, 45), (38, 41), (40, 42)]),
    ("triangles", &[(9, 8), (10, 10), (11, 15), (12, 11), (14, 26), (16, 22), (17, 28)]),
];

pub fn moved_line(program: &str, line: usize) -> usize {
    let moves = MOVED_LINES.iter().filter(|(name, _)| *name == program).flat_map(|(_, moves)| *moves);
    moves.rev().find(|(then, _)| *then <= line).map_or(line, |(then, now)| now.saturating_add(line - then))
}

/// `program` is the one that the page shows.
pub fn migrate_page(page: &mut PageSource, point: &mut String, program: &ProgramSpec) {
    if let (ProgramSpec::Named(name), Some(Ok(line))) = (program, point.strip_prefix("line ").map(str::parse)) {
        *point = format!("line {}", moved_line(name, line));
    }
    page.events = TextMergeStream::new(std::mem::take(&mut page.events).into_iter()).collect();
    for at in 1..page.events.len() {
        if let [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), Event::Text(code)] =
            &mut page.events[at - 1..=at]
            && matches!(language.trim(), "python" | "py" | "starlark")
        {
            *code = migrate_from_starlark(code).into();
        }
    }
}
