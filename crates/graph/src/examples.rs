//! Small graphs with names.

use superstep_base::{Error, Result, Value, suggestion};

use crate::{Generator, Graph, GraphBuilder, Shape};

/// A named graph that is built in.
pub struct Example {
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    directed: bool,
    /// `source>target,target:weight` for each source.
    edges: &'static str,
    /// Name, first value and place in the drawing.
    vertices: &'static [(&'static str, Option<i64>, [f32; 2])],
}

pub const EXAMPLES: &[Example] = &[
    Example {
        name: "detour",
        title: "Detour",
        about: "Six towns, where the direct road is never the shortest.",
        directed: true,
        edges: "A>B:7,C:2,D:9 C>B:3,E:8 B>D:1,E:2 D>F:4 E>F:1",
        vertices: &[
            ("A", None, [0.0, 1.3]),
            ("B", None, [1.8, 0.1]),
            ("C", None, [1.5, 2.55]),
            ("D", None, [4.1, 0.0]),
            ("E", None, [4.1, 2.35]),
            ("F", None, [5.8, 1.2]),
        ],
    },
    Example {
        name: "figure2",
        title: "Pregel's Figure 2",
        about: "The maximum value example of Malewicz et al., “Pregel”, SIGMOD 2010.",
        directed: true,
        edges: "A>B B>A,D C>B,D D>C",
        vertices: &[
            ("A", Some(3), [0.0, 0.0]),
            ("B", Some(6), [1.0, 0.0]),
            ("C", Some(2), [2.0, 0.0]),
            ("D", Some(1), [3.0, 0.0]),
        ],
    },
    Example {
        name: "karate",
        title: "Karate club",
        about: "Friendships in a club that split in two. W. W. Zachary, J. Anthropological Research 33(4), 1977.",
        directed: false,
        edges: "1>2,3,4,5,6,7,8,9,11,12,13,14,18,20,22,32 2>3,4,8,14,18,20,22,31 3>4,8,9,10,14,28,29,33 4>8,13,14 \
                5>7,11 6>7,11,17 7>17 9>31,33,34 10>34 14>34 15>33,34 16>33,34 19>33,34 20>34 21>33,34 23>33,34 \
                24>26,28,30,33,34 25>26,28,32 26>32 27>30,34 28>34 29>32,34 30>33,34 31>33,34 32>33,34 33>34",
        vertices: &[],
    },
    Example {
        name: "web",
        title: "Little web",
        about: "Eight pages in two loops of links, with a dead end and a page that nobody links to.",
        directed: true,
        edges: "ad>home home>news,shop news>blog blog>home shop>cart cart>pay pay>shop,done",
        vertices: &[
            ("ad", None, [0.0, 0.0]),
            ("home", None, [1.5, 0.0]),
            ("news", None, [2.2, 1.7]),
            ("blog", None, [0.6, 1.7]),
            ("shop", None, [3.4, 0.0]),
            ("cart", None, [3.7, 1.7]),
            ("pay", None, [4.9, 0.3]),
            ("done", None, [5.4, 1.7]),
        ],
    },
    Example {
        name: "kite",
        title: "Kite and island",
        about: "Triangles with a tail, and two vertices off on their own.",
        directed: false,
        edges: "1>2,3,4 2>4 3>4 4>5 5>6 6>7 8>9",
        vertices: &[
            ("1", None, [0.0, 1.1]),
            ("2", None, [1.0, 0.0]),
            ("3", None, [1.0, 2.2]),
            ("4", None, [2.1, 1.1]),
            ("5", None, [3.2, 0.3]),
            ("6", None, [4.4, 0.7]),
            ("7", None, [5.5, 0.0]),
            ("8", None, [3.7, 2.2]),
            ("9", None, [5.2, 2.2]),
        ],
    },
    Example {
        name: "circle",
        title: "One-way ring",
        about: "Eight processes, each of which can only send to the next. Their ids are in no order.",
        directed: true,
        edges: "3>7 7>1 1>5 5>8 8>2 2>6 6>4 4>3",
        vertices: &[
            ("3", None, [3.59, 0.12]),
            ("7", None, [5.00, 0.99]),
            ("1", None, [5.00, 2.21]),
            ("5", None, [3.59, 3.08]),
            ("8", None, [1.61, 3.08]),
            ("2", None, [0.20, 2.21]),
            ("6", None, [0.20, 0.99]),
            ("4", None, [1.61, 0.12]),
        ],
    },
];

impl Example {
    fn build(&self) -> Result<Graph> {
        let mut builder = GraphBuilder::new();
        for (name, first_value, point) in self.vertices {
            builder.vertex(name, first_value.map_or(Value::None, Value::Int))?;
            builder.points.push(*point);
        }
        for (source, targets) in self.edges.split(' ').filter_map(|group| group.split_once('>')) {
            for target in targets.split(',') {
                let (target, weight) = target.split_once(':').unwrap_or((target, ""));
                builder.edge(source, target, weight.parse().ok())?;
            }
        }
        Ok(builder.build(self.directed))
    }
}

impl Graph {
    /// A named example such as `karate`, or a generated graph such as `grid:100` or `power-law:1000,degree=8,seed=2`.
    pub fn built_in(name: &str) -> Result<Self> {
        if let Some(example) = EXAMPLES.iter().find(|example| example.name == name) {
            return example.build();
        }
        let shapes = Shape::ALL.map(|(_, name)| name);
        let stem = name.split(':').next().unwrap_or(name);
        if !shapes.contains(&stem) {
            let known = EXAMPLES.iter().map(|example| example.name).chain(shapes);
            return Err(
                Error::input(format!("there is no built-in graph called `{name}`")).hint(suggestion(stem, known))
            );
        }
        name.parse::<Generator>()?.generate()
    }
}
