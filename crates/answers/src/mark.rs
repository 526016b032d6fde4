//! How a program does in an exercise.

use serde::{Deserialize, Serialize};

use crate::{Finding, Smallest};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// The scenario's own, and then those that the exercise lists.
    pub graphs: Vec<MarkedGraph>,
    /// Of the first graph that fails.
    pub smallest: Option<Smallest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkedGraph {
    pub name: String,
    /// The first rule that the program breaks on it.
    pub finding: Option<Finding>,
}

impl Mark {
    /// The number of graphs.
    pub fn passed(&self) -> usize {
        self.graphs.iter().filter(|graph| graph.finding.is_none()).count()
    }

    pub fn is_full(&self) -> bool {
        self.passed() == self.graphs.len()
    }

    pub fn score(&self) -> f64 {
        self.passed() as f64 / self.graphs.len() as f64
    }

    /// With the graph's place.
    pub fn first_failure(&self) -> Option<(usize, &Finding)> {
        self.graphs.iter().enumerate().find_map(|(nth, graph)| Some((nth, graph.finding.as_ref()?)))
    }

    /// As `superstep mark` prints it, and a frame posts it.
    pub fn json<'a>(&'a self, program: &'a str) -> impl Serialize {
        #[derive(Serialize)]
        struct GraphJson<'a> {
            graph: &'a str,
            passed: bool,
            rule: Option<&'static str>,
            why: Option<&'a str>,
        }
        #[derive(Serialize)]
        struct MarkJson<'a> {
            program: &'a str,
            passed: bool,
            score: f64,
            graphs: Vec<GraphJson<'a>>,
        }
        let graph = |MarkedGraph { name, finding }: &'a MarkedGraph| GraphJson {
            graph: name,
            passed: finding.is_none(),
            rule: finding.as_ref().map(|finding| finding.kind.name()),
            why: finding.as_ref().map(|finding| &*finding.text),
        };
        MarkJson {
            program,
            passed: self.is_full(),
            score: self.score(),
            graphs: self.graphs.iter().map(graph).collect(),
        }
    }
}
