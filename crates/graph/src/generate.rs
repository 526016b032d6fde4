//! Seeded graph generators. Vertices are numbered from 0, and no edge is a loop or a repeat.

use std::f64::consts::TAU;
use std::fmt;
use std::str::FromStr;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use superstep_base::{Error, Random, Result, abridged, choices, grouped};

use crate::{Graph, GraphBuilder};

const MAX_VERTICES: usize = 10_000_000;
const MAX_EDGES: u64 = 50_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Line,
    Ring,
    Star,
    Grid,
    Tree,
    Complete,
    Bipartite,
    Random,
    SmallWorld,
    PowerLaw,
    Clusters,
}

impl Shape {
    /// Each shape, with its name.
    pub const ALL: [(Self, &str); 11] = [
        (Self::Line, "line"),
        (Self::Ring, "ring"),
        (Self::Star, "star"),
        (Self::Grid, "grid"),
        (Self::Tree, "tree"),
        (Self::Complete, "complete"),
        (Self::Bipartite, "bipartite"),
        (Self::Random, "random"),
        (Self::SmallWorld, "small-world"),
        (Self::PowerLaw, "power-law"),
        (Self::Clusters, "clusters"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Whether its edges depend on the degree and the seed.
    pub fn is_random(self) -> bool {
        self as usize >= Self::Bipartite as usize
    }
}

/// The settings of a generated graph, written `ring`, `ring:100` or `power-law:1000,degree=8,seed=2,directed,weighted`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Generator {
    pub shape: Shape,
    pub vertices: usize,
    /// The mean number of edges at a vertex, for the random shapes.
    pub degree: usize,
    pub seed: u64,
    pub directed: bool,
    /// Whether edges get whole weights from 1 to 9.
    pub weighted: bool,
}

impl Generator {
    pub fn new(shape: Shape) -> Self {
        let vertices = match shape {
            Shape::Line | Shape::Complete => 8,
            Shape::Bipartite => 12,
            Shape::Tree => 31,
            _ => 64,
        };
        Self { shape, vertices, degree: 4, seed: 0, directed: false, weighted: false }
    }

    pub fn generate(&self) -> Result<Graph> {
        let n = self.vertices;
        if !(1..=MAX_VERTICES).contains(&n) {
            return Err(Error::input(format!("a generated graph has from 1 to {} vertices", grouped(MAX_VERTICES))));
        }
        let degree = match self.shape {
            Shape::Complete => n - 1,
            shape if shape.is_random() => self.degree.min(n - 1),
            _ => 4,
        };
        if n as u64 * degree as u64 / 2 > MAX_EDGES {
            return Err(Error::input(format!("that is past the limit of {} generated edges", grouped(MAX_EDGES))));
        }
        let mut random = Random::new(self.seed);
        let mut builder = GraphBuilder::numbered(n);
        for [a, b] in edges(self.shape, n as u32, degree, &mut random) {
            builder.edge_by_number([a, b], self.weighted.then(|| 1.0 + random.below(9) as f64))?;
        }
        builder.points = (0..n).filter_map(|v| point(self.shape, n, v)).map(|p| p.map(|x| x as f32)).collect();
        Ok(builder.build(self.directed))
    }
}

fn columns(vertices: usize) -> usize {
    (vertices - 1).isqrt() + 1
}

fn edges(shape: Shape, n: u32, degree: usize, random: &mut Random) -> Vec<[u32; 2]> {
    let wanted = (u64::from(n) * degree as u64 / 2) as usize;
    let mut below = |n: u32| random.below(n as usize) as u32;
    match shape {
        Shape::Line => (1..n).map(|v| [v - 1, v]).collect(),
        Shape::Ring => (0..if n > 2 { n } else { n - 1 }).map(|v| [v, (v + 1) % n]).collect(),
        Shape::Star => (1..n).map(|v| [0, v]).collect(),
        Shape::Tree => (1..n).map(|v| [(v - 1) / 2, v]).collect(),
        Shape::Complete => (0..n).flat_map(|a| (a + 1..n).map(move |b| [a, b])).collect(),
        Shape::Grid => {
            let width = columns(n as usize) as u32;
            let across = (1..n).filter(|v| v % width != 0).map(|v| [v - 1, v]);
            across.chain((width..n).map(|v| [v - width, v])).collect()
        }
        Shape::Bipartite => distinct(wanted, |_| [below(n / 2), n / 2 + below(n - n / 2)]),
        Shape::Random => distinct(wanted, |_| [below(n), below(n)]),
        // Watts and Strogatz: a ring of near neighbours, in which one edge in ten goes anywhere.
        Shape::SmallWorld => distinct(wanted, |i| {
            let (v, hop) = ((i % n as usize) as u32, (i / n as usize) as u32 + 1);
            [v, if i >= wanted || below(10) == 0 { below(n) } else { (v + hop) % n }]
        }),
        // Four runs of ids, which keep most edges to themselves.
        Shape::Clusters => distinct(wanted, |i| {
            let (v, size) = ((i % n as usize) as u32, n.div_ceil(4));
            let first = v / size * size;
            [v, if below(16) == 0 { below(n) } else { first + below(size.min(n - first)) }]
        }),
        Shape::PowerLaw => preferential_attachment(n, degree.div_ceil(2), random),
    }
}

/// Draws until it has `wanted` distinct edges. It gives up on a graph too small to hold them all.
fn distinct(wanted: usize, draw: impl FnMut(usize) -> [u32; 2]) -> Vec<[u32; 2]> {
    let mut seen = HashSet::default();
    (0..wanted * 8).map(draw).filter(|&[a, b]| a != b && seen.insert([a.min(b), a.max(b)])).take(wanted).collect()
}

/// Barabási and Albert: each new vertex links to ends of earlier edges, so a vertex is picked as often as it has edges.
fn preferential_attachment(n: u32, links: usize, random: &mut Random) -> Vec<[u32; 2]> {
    let mut edges: Vec<[u32; 2]> = Vec::new();
    let mut picked_by = vec![0; n as usize];
    for v in 1..n {
        let earlier = edges.len();
        while edges.len() - earlier < links.min(v as usize) {
            let other = match v as usize <= links {
                true => (edges.len() - earlier) as u32,
                false => edges[random.below(earlier)][random.below(2)],
            };
            if std::mem::replace(&mut picked_by[other as usize], v) != v {
                // Pointing every edge at the older end would leave a directed graph without cycles.
                edges.push(if random.below(2) == 0 { [v, other] } else { [other, v] });
            }
        }
    }
    edges
}

/// The position of vertex `v`, for the shapes that have a conventional drawing.
fn point(shape: Shape, n: usize, v: usize) -> Option<[f64; 2]> {
    let around = |i: usize, of: usize| {
        let (sin, cos) = libm::sincos(TAU * i as f64 / of as f64);
        [sin, -cos]
    };
    match shape {
        Shape::Ring | Shape::Complete => Some(around(v, n)),
        Shape::SmallWorld if n <= 100 => Some(around(v, n)),
        Shape::Star if n <= 200 => Some(if v == 0 { [0.0; 2] } else { around(v - 1, n - 1) }),
        Shape::Grid => Some([(v % columns(n)) as f64, (v / columns(n)) as f64]),
        Shape::Line => {
            let width = (columns(n) * 3 / 2).max(8);
            let (row, column) = (v / width, v % width);
            Some([if row % 2 == 0 { column } else { width - 1 - column } as f64, row as f64])
        }
        Shape::Tree if n < 128 => {
            let level = (v + 1).ilog2();
            let across = ((v + 1 - (1 << level)) as f64 + 0.5) / f64::from(1 << level);
            Some([across, f64::from(level) * 0.55 / f64::from(n.ilog2().max(1))])
        }
        Shape::Bipartite if n <= 60 => {
            let (side, place) = if v < n / 2 { (0.0, v) } else { (1.0, v - n / 2) };
            Some([place as f64, side * n as f64 / 5.0])
        }
        _ => None,
    }
}

impl FromStr for Generator {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let (shape, _) = Shape::ALL.iter().find(|(_, known)| *known == name).ok_or_else(|| {
            Error::input(format!("there is no generator called `{name}`")).hint(choices(name, &Shape::ALL.map(|s| s.1)))
        })?;
        let mut generator = Self::new(*shape);
        // In `line:1,000`, the second number would replace the first.
        let is_number = |setting: &&str| setting.starts_with(|c: char| c.is_ascii_digit());
        if settings.split(',').filter(is_number).count() > 1 {
            return Err(Error::input(format!("`{}` has more than one number of vertices", abridged(text, 60)))
                .hint("Write numbers without commas, and name the other settings, as in `degree=4`.".to_owned()));
        }
        for setting in settings.split(',').filter(|setting| !setting.is_empty()) {
            let form = || format!("Write it like `{name}:100,degree=4,seed=1,directed,weighted`.");
            let not_whole = |what: &str, text: &str| {
                let is_digits = !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
                let cause = if is_digits { "is too large" } else { "is not a whole number, 0 or more" };
                Error::input(format!("the {what} `{}` {cause}", abridged(text, 40))).hint(form())
            };
            let is_count = !setting.starts_with(char::is_alphabetic);
            match setting.split_once('=').unwrap_or(if is_count { ("vertices", setting) } else { (setting, "") }) {
                ("vertices", n) => generator.vertices = n.parse().map_err(|_| not_whole("number of vertices", n))?,
                ("degree", n) => generator.degree = n.parse().map_err(|_| not_whole("degree", n))?,
                ("seed", n) => generator.seed = n.parse().map_err(|_| not_whole("seed", n))?,
                _ if setting == "directed" => generator.directed = true,
                _ if setting == "weighted" => generator.weighted = true,
                _ => return Err(Error::input(format!("`{setting}` is not a setting of a generator")).hint(form())),
            }
        }
        Ok(generator)
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{},degree={},seed={}", self.shape.name(), self.vertices, self.degree, self.seed)?;
        f.write_str(if self.directed { ",directed" } else { "" })?;
        f.write_str(if self.weighted { ",weighted" } else { "" })
    }
}
