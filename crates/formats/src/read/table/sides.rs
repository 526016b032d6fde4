//! Two columns of ids that may each count their own kind of thing, as `userId` and `itemId` do.

use superstep_base::Remedy;
use superstep_graph::{GraphBuilder, plain_integer};

use super::columns::ColumnLayout;
use super::header::{is_category_word, named_ends, word};
use super::rows::SampleRow;
use crate::Doubt;

/// Words for a part that one thing plays for another of its own kind.
const ROLES: &str = "alter boss buyer callee caller child citation cited citing coauthor contact dependency dest \
    destination dst ego end followed followee follower following follows friend from head link loser manager neighbor \
    neighbour origin other parent partner predator predecessor prerequisite prey receiver recipient reference seller \
    sender source src start successor supervisor tail target to winner";

/// `user` for `userId`, `user_id` and `Users`. `None` if the heading names no kind of thing.
fn kind(heading: &str) -> Option<String> {
    let word = word(heading);
    let stem = word.strip_suffix("id").or(word.strip_prefix("id")).or(is_category_word(heading).then_some(&word))?;
    let is_role = |role: &str| stem == role || role.len() > 3 && (stem.starts_with(role) || stem.ends_with(role));
    let stem = Some(stem.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|stem| stem.len() > 1)?;
    (!ROLES.split_whitespace().any(is_role)).then(|| stem.trim_end_matches('s').to_owned())
}

pub fn doubt(layout: &ColumnLayout, sample: &[SampleRow], builder: &GraphBuilder) -> Option<Doubt> {
    let [source, target] = layout.ends.map(|end| layout.heading(end).and_then(kind));
    let (source, target) = source.zip(target).filter(|_| named_ends(&layout.header).is_none())?;
    let has_numbers = |(_, row): &SampleRow| {
        layout.ends.iter().all(|&end| row.get(end).is_some_and(|it| plain_integer(it).is_some()))
    };
    if source.contains(&target) || target.contains(&source) || !sample[layout.first_row..].iter().all(has_numbers) {
        return None;
    }
    let mut is_source = vec![false; builder.num_vertices()];
    builder.ends().iter().for_each(|&[source, _]| is_source[source as usize] = true);
    builder.ends().iter().find(|&&[_, target]| is_source[target as usize])?;
    let [source, target] = layout.ends.map(|end| layout.describe(end));
    let text = format!("a number in both {source} and {target} was read as one vertex, but it could be two things");
    Some(Doubt::new(text, [Remedy::new("bipartite", None, "keep the two sides apart")]))
}
