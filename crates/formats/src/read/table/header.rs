//! Tells a table's header from its first edge, and from the titles above it.

use foldhash::HashSet;

use super::rows::{SampleRow, looks_numeric};
use crate::cells::unguarded;

/// Pairs that can only be a header.
const CERTAIN: &[(&str, &str)] = &[("source", "target"), ("from", "to"), ("src", "dst"), ("fromnodeid", "tonodeid")];
/// Words that head a column of sources, or of targets, but could also name a vertex.
const SOURCES: &[&str] = &["source", "from", "src", "origin", "start", "sender", "parent", "follower", "caller"];
const TARGETS: &[&str] =
    &["target", "to", "dst", "dest", "destination", "end", "receiver", "recipient", "child", "followee", "callee"];
const NOUNS: &[&str] = &["", "node", "id", "nodeid", "nid", "vertex", "name"];
/// Words for categories, which often head a column and seldom name a vertex.
const CATEGORY_WORDS: &str = "account actor airport alter article artist author boss buyer category character citation cited \
    citing city class coauthor company contact country course customer dependency disease drug ego employee entity \
    film follows following friend gene group head id ingredient item link manager member module movie name neighbor \
    neighbour nid node object package page paper partner person place player predator predecessor prerequisite prey \
    product project protein recipe reference seller site species state station student subject successor supplier \
    tag tail task teacher team town url user vertex winner loser word";

pub fn word(cell: &str) -> String {
    cell.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The names of the attributes in `width` columns: their headings, or else `column 3` and so on. No two are equal.
pub fn column_names(header: &[String], width: usize) -> Vec<String> {
    let mut seen = HashSet::default();
    let name = |i: usize| match header.get(i).filter(|heading| !heading.is_empty()) {
        Some(heading) if seen.insert(heading) => unguarded(heading),
        Some(heading) => format!("{heading} (column {})", i + 1),
        None => format!("column {}", i + 1),
    };
    (0..width).map(name).collect()
}

/// The columns of source and target, if `row` names them.
pub fn named_ends(row: &[String]) -> Option<[usize; 2]> {
    let words: Vec<String> = row.iter().map(|cell| word(cell)).collect();
    let column = |name: String| words.iter().position(|word| *word == name);
    let find = |stems: &[&str]| {
        NOUNS.iter().flat_map(|noun| stems.iter().map(move |stem| format!("{stem}{noun}"))).find_map(column)
    };
    // `protein1` and `protein2`, or `node_a` and `node_b`.
    let numbered = |(first, word): (usize, &String)| {
        let (noun, second) = [('1', '2'), ('a', 'b')].iter().find_map(|&(a, b)| Some((word.strip_suffix(a)?, b)))?;
        Some((first, is_category_word(noun).then(|| column(format!("{noun}{second}")))??))
    };
    find(SOURCES).zip(find(TARGETS)).or_else(|| words.iter().enumerate().find_map(numbered)).map(Into::into)
}

pub fn is_certain(row: &[impl AsRef<str>]) -> bool {
    let has = |name: &str| row.iter().any(|cell| word(cell.as_ref()) == name);
    CERTAIN.iter().any(|(source, target)| has(source) && has(target))
}

/// True for `person`, `Friends` and `user_id`.
pub fn is_category_word(cell: &str) -> bool {
    let word = word(cell);
    let mut stems = ["", "s", "id", "name"].iter().filter_map(|ending| word.strip_suffix(ending));
    stems.any(|stem| {
        CATEGORY_WORDS.split_whitespace().chain(SOURCES.iter().chain(TARGETS).copied()).any(|kind| kind == stem)
    })
}

/// A header that is not certain must look unlike the rows below it, and name none of their vertices.
fn is_header(row: &[String], below: &[SampleRow]) -> bool {
    let is_gap = |cell: &String| ["-", "?", "na", "n/a", "nan", "null", "none", "inf"].contains(&&*cell.to_lowercase());
    if row.len() < 2 || row.iter().any(|cell| looks_numeric(cell)) || row[2..].iter().any(is_gap) {
        return false;
    }
    let numbers = |column: usize| {
        !below.is_empty() && below.iter().all(|(_, row)| row.get(column).is_some_and(|c| looks_numeric(c)))
    };
    let names = || below.iter().flat_map(|(_, other)| other.iter().take(2));
    let capital = |name: &String| name.starts_with(char::is_uppercase);
    // `person,pal` above `Ann,Bob`.
    let other_case = row[..2].iter().all(|cell| names().all(|name| capital(name) != capital(cell)));
    let kinds = row[..2].iter().filter(|cell| is_category_word(cell)).count();
    let unnumbered = |name: &String| word(name).trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    // `node1,node2` is an edge above `node3,node4`, and so is `user,group` above `page,tag`.
    let series = names().any(|name| row[..2].iter().any(|cell| unnumbered(cell) == unnumbered(name)));
    let has_category_words =
        kinds + usize::from(other_case) >= 2 && !below.is_empty() && !names().any(|name| is_category_word(name));
    let unlike = (named_ends(row).is_some() || has_category_words) && !series
        || (0..row.len()).any(numbers)
        || row[2..].iter().any(|cell| word(cell) == "weight");
    is_certain(row) || unlike && !names().any(|name| row[..2].contains(name))
}

/// The header, which is empty if there is none, and the place in `sample` of the first edge.
///
/// `commented` is the comment just above the rows, where SNAP puts its header. `wanted` is what the user says.
pub fn find(sample: &[SampleRow], commented: &[String], wanted: Option<bool>) -> (Vec<String>, usize) {
    if wanted == Some(false) {
        return (Vec::new(), 0);
    }
    // Titles are the rows above a certain header, or narrower rows above any other.
    let is_text = |(_, row): &&SampleRow| row.len() < 2 || !row.iter().take(2).all(|cell| looks_numeric(cell));
    let top = sample.iter().take(10).take_while(is_text).count();
    let certain = (0..top).find(|&i| is_certain(&sample[i].1));
    let titles = sample.iter().take_while(|(_, row)| row.len() < 2).count();
    let under_titles = |&i: &usize| sample[..i].iter().all(|(_, title)| title.len() < sample[i].1.len());
    let mut candidates = (titles..top.max(titles + 1).min(sample.len())).filter(under_titles);
    let guessed = || candidates.find(|&i| is_header(&sample[i].1, &sample[i + 1..]));
    let fits = sample.first().is_some_and(|(_, row)| row.len() == commented.len()) && named_ends(commented).is_some();
    let asked = (wanted == Some(true) && !fits && titles < sample.len()).then_some(titles);
    match certain.or_else(guessed).or(asked) {
        Some(i) => (sample[i].1.clone(), i + 1),
        None => (if fits { commented.to_vec() } else { Vec::new() }, 0),
    }
}
