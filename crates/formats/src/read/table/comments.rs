//! Tells a comment from a row whose first name starts with `#` or `%`, as a hashtag does.

use super::rows::{SampleRow, Separator, looks_numeric};

#[derive(Clone, Copy, Default)]
pub struct CommentRules {
    /// A saved graph has no comments, so a name there may start with anything.
    pub none: bool,
    /// Whether the other rows join numbers. Then `#1 2` is an edge that was commented out.
    numbered: bool,
    /// Whether some target is a hashtag.
    hashtags: bool,
    /// The number of cells in the first row.
    width: Option<usize>,
}

#[derive(PartialEq)]
pub enum LineKind {
    Row,
    Comment,
    /// Skipped as a comment, though it has the shape of an edge.
    AmbiguousComment,
}

/// `#rust` or `#2024goals`, but not `#`, `# note` or `#----`.
fn is_tag(cell: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() || !c.is_ascii();
    cell.strip_prefix(['#', '%']).is_some_and(|rest| {
        !rest.starts_with(|c: char| c.is_whitespace() || c == '#' || c == '%') && rest.contains(in_word)
    })
}

fn is_hashtag(cell: &str) -> bool {
    cell.starts_with('#') && is_tag(cell) && !cell.contains(' ')
}

/// Whether the line, whatever its separator, starts with two hashtags.
pub fn joins_hashtags(line: &str) -> bool {
    line.split([' ', '\t', ',', ';', '|']).filter(|word| !word.is_empty()).take(2).filter(|w| is_hashtag(w)).count()
        == 2
}

impl CommentRules {
    /// Learns from rows that were read by the default rules.
    pub fn learn(self, sample: &[SampleRow]) -> Self {
        let plain = || sample.iter().map(|(_, row)| row).filter(|row| row.len() > 1 && !is_tag(&row[0]));
        let numeric = plain().filter(|row| row[..2].iter().all(|cell| looks_numeric(cell))).count();
        // One row may be a header.
        let numbered = numeric > 0 && numeric + 1 >= plain().count();
        let hashtags = !numbered && sample.iter().any(|(_, row)| row.get(1).is_some_and(|cell| is_hashtag(cell)));
        Self { numbered, hashtags, width: sample.iter().map(|(_, row)| row.len()).find(|&width| width > 1), ..self }
    }

    /// `line` is the text of the row whose cells are `cells`.
    pub fn classify(self, line: &str, cells: &[&str], separator: Separator) -> LineKind {
        if self.none || !line.starts_with(['#', '%']) {
            return LineKind::Row;
        }
        let [first, second, ..] = cells else { return LineKind::Comment };
        let fits = self.width.is_none_or(|width| width == cells.len());
        let is_row = match separator {
            _ if !is_tag(first) => return LineKind::Comment,
            Separator::Spaces => {
                let has_hashtags = is_hashtag(second) || self.hashtags && self.width == Some(cells.len());
                !self.numbered && is_hashtag(first) && has_hashtags
            }
            Separator::Byte(_) if first.contains(' ') => self.hashtags && fits && is_hashtag(second),
            Separator::Byte(_) => !(self.numbered && looks_numeric(&first[1..])) || is_hashtag(second),
        };
        match is_row {
            true => LineKind::Row,
            false if fits && !self.numbered => LineKind::AmbiguousComment,
            false => LineKind::Comment,
        }
    }
}
