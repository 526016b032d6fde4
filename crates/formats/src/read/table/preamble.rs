//! What the comments at the top of a SNAP or KONECT file say.

use crate::read::lines::lines;

#[derive(Default)]
pub struct Preamble {
    pub konect: bool,
    /// Whether the graph is directed, and the words that say so.
    pub directed: Option<(bool, String)>,
    /// KONECT numbers each side of a bipartite graph from 1.
    pub bipartite: bool,
    /// KONECT's third column is the weight, even when a time follows it.
    pub third_is_weight: bool,
    /// Whether its rows add and remove edges.
    pub dynamic: bool,
    pub last_comment: Vec<String>,
}

impl Preamble {
    pub fn is_konect(text: &str) -> bool {
        lines(text).next().is_some_and(|first| Self::read(first).konect)
    }

    pub fn read(text: &str) -> Self {
        let mut preamble = Self::default();
        for (i, comment) in lines(text).map_while(|line| line.strip_prefix(['#', '%'])).enumerate() {
            preamble.last_comment =
                comment.split([' ', '\t', ',', ';']).filter(|w| !w.is_empty()).map(str::to_owned).collect();
            match comment.to_lowercase().split([' ', '\t', ':']).filter(|w| !w.is_empty()).collect::<Vec<_>>()[..] {
                [kind @ ("sym" | "asym" | "bip"), ref weights @ ..] if i == 0 => {
                    (preamble.directed, preamble.bipartite) =
                        (Some((kind == "asym", format!("`% {kind}`"))), kind == "bip");
                    (preamble.konect, preamble.third_is_weight) = (true, weights != ["unweighted"]);
                    // Where a file can have no negative weight, a `-1` is a removal whatever the header says.
                    let is_unsigned = matches!(weights, ["unweighted" | "positive"]);
                    preamble.dynamic = weights.contains(&"dynamic") || is_unsigned && has_removal(text);
                }
                ["undirected", "graph", ..] => preamble.directed = Some((false, "`# Undirected graph`".into())),
                ["directed", "graph", ..] => preamble.directed = Some((true, "`# Directed graph`".into())),
                _ => {}
            }
        }
        preamble
    }
}

fn has_removal(text: &str) -> bool {
    let removes = |row: &str| !row.starts_with(['#', '%']) && row.split_ascii_whitespace().nth(2) == Some("-1");
    text.contains("-1") && lines(text).any(removes)
}
