//! The built-in programs. Each is its `.py` text.

use serde::{Deserialize, Serialize};

/// How values are best drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Look {
    /// A colour ramp, for distances and counts.
    #[default]
    Ramp,
    /// Size, for ranks.
    Size,
    /// A colour for each distinct value.
    Labels,
}

pub struct Entry {
    pub name: &'static str,
    pub title: &'static str,
    pub text: &'static str,
    pub look: Look,
    /// A built-in graph that shows it off. Most processor programs never read it.
    pub graph: &'static str,
    /// What to watch for.
    pub watch: &'static str,
}

impl Entry {
    pub fn has_processors(&self) -> bool {
        self.name.starts_with("bsp-")
    }
}

macro_rules! entry {
    ($name:literal, $title:literal, $look:ident, $graph:literal, $watch:literal) => {
        Entry {
            name: $name,
            title: $title,
            text: include_str!(concat!("../programs/", $name, ".py")),
            look: Look::$look,
            graph: $graph,
            watch: $watch,
        }
    };
}

pub const CATALOGUE: &[Entry] = &[
    entry!(
        "sssp",
        "Shortest paths",
        Ramp,
        "detour",
        "Every vertex votes to halt in every superstep. Only mail keeps the run alive, and a vertex can be woken \
         again by a shorter way."
    ),
    entry!(
        "bfs",
        "Breadth-first search",
        Ramp,
        "grid:64",
        "The wavefront moves one hop in each superstep. The work follows its length, but each barrier costs L all the same."
    ),
    entry!(
        "max-value",
        "Largest value",
        Ramp,
        "figure2",
        "A vertex that learns nothing new votes to halt, and a message wakes it. The run ends when all have halted \
         and no mail waits."
    ),
    entry!(
        "wcc",
        "Connected components",
        Labels,
        "kite",
        "The smallest id floods each component. Labels must also travel against the edges, so the program asks for \
         their reverses."
    ),
    entry!(
        "scc",
        "Strong components",
        Labels,
        "web",
        "Labels travel with the edges and against them. The master starts a new round whenever nothing has moved."
    ),
    entry!(
        "pagerank",
        "PageRank",
        Size,
        "web",
        "Every vertex runs and sends in every superstep. Set a tolerance such as 0.001, and the master ends the run \
         once the summed change is below it."
    ),
    entry!(
        "pagerank-ldbc",
        "PageRank (LDBC)",
        Size,
        "web",
        "A vertex without out-edges gives its rank to an aggregator, and all get a share. The ranks sum to 1."
    ),
    entry!(
        "pagerank-graphx",
        "PageRank (Spark)",
        Size,
        "web",
        "Ranks start at 1 and leak through dead ends. One last superstep scales them to sum to the number of vertices."
    ),
    entry!(
        "pagerank-networkx",
        "PageRank (NetworkX)",
        Size,
        "web",
        "The master stops the run once the ranks have settled. Set sources to [\"blog\"], and every jump lands there."
    ),
    entry!(
        "hits",
        "Hubs and authorities",
        Size,
        "web",
        "Mail goes with the edges in one superstep and against them in the next. An aggregator keeps each sum at 1."
    ),
    entry!(
        "betweenness",
        "Betweenness",
        Size,
        "kite",
        "Path counts spread out from every source, and credit flows back. The scratch state is gone from the result."
    ),
    entry!(
        "label-propagation",
        "Label propagation",
        Labels,
        "clusters:48,degree=6,seed=1",
        "Dense groups agree on a label within a few supersteps. Votes are counted, so no combiner can merge them."
    ),
    entry!(
        "clustering",
        "Clustering coefficient",
        Ramp,
        "kite",
        "Three supersteps: learn who points at you, swap lists of links, count. The lists make for large messages."
    ),
    entry!(
        "triangles",
        "Triangles",
        Ramp,
        "kite",
        "Each vertex tells its neighbours who its neighbours are. A name on both lists closes a triangle."
    ),
    entry!(
        "k-core",
        "k-core",
        Ramp,
        "kite",
        "Vertices remove themselves at the barrier. Each tells its neighbours first, so the tail unravels one vertex at a time."
    ),
    entry!(
        "core-number",
        "Core number",
        Ramp,
        "karate",
        "Estimates start at the degree and only fall. A vertex speaks when its own has dropped."
    ),
    entry!(
        "spanning-tree",
        "Minimum spanning tree",
        Labels,
        "detour",
        "Each phase runs until all is quiet, and idle then wakes everyone for the next. A round at least halves the trees."
    ),
    entry!(
        "leader-election",
        "Leader election",
        Labels,
        "circle",
        "Most ids are swallowed within a few hops. The largest needs a whole lap, and the news another."
    ),
    entry!(
        "bipartite-matching",
        "Bipartite matching",
        Labels,
        "bipartite:10,degree=3,seed=1",
        "Once the sides are known, the master calls four phases in turn. Another seed gives another matching."
    ),
    entry!(
        "semi-clustering",
        "Semi-clustering",
        Labels,
        "kite",
        "Clusters travel as messages and grow by the vertices that they visit. A vertex can be in several."
    ),
    entry!(
        "independent-set",
        "Independent set",
        Labels,
        "karate",
        "Undecided vertices draw tickets. The lowest around joins the set, and its neighbours drop out."
    ),
    entry!(
        "prefix-sum",
        "Prefix sums",
        Ramp,
        "line:8",
        "Messages ignore the edges and jump twice as far in each superstep."
    ),
    entry!(
        "broadcast",
        "Broadcast",
        Labels,
        "line:16",
        "A large fanout needs few barriers but a large h. Which is cheaper depends on g and L: compare two under Workers, in the Cost lab."
    ),
    entry!(
        "gas-pagerank",
        "PageRank (GAS)",
        Size,
        "web",
        "A vertex gathers from its in-neighbours, and signals only while its rank still moves. Under async the \
         same text needs fewer updates."
    ),
    entry!(
        "gas-sssp",
        "Shortest paths (GAS)",
        Ramp,
        "detour",
        "Nothing is sent: a vertex reads its in-edges, and a signal only says “look again”."
    ),
    entry!(
        "gas-wcc",
        "Connected components (GAS)",
        Labels,
        "kite",
        "A label moves one edge in each superstep. Under async it can cross the whole tail in one pass."
    ),
    entry!(
        "gas-coloring",
        "Greedy colouring (GAS)",
        Labels,
        "ring:8",
        "Under sync all change colour at once, and clash again for ever. Switch to async, and they settle."
    ),
    entry!(
        "graphx-sssp",
        "Shortest paths (GraphX)",
        Ramp,
        "detour",
        "A triplet sees both its ends, so it sends only what is an improvement. Compare the mail with that of sssp."
    ),
    entry!(
        "graphx-wcc",
        "Connected components (GraphX)",
        Labels,
        "kite",
        "Only the triplets at a vertex that had mail are evaluated, and each can send to either of its ends."
    ),
    entry!(
        "bsp-inner-product",
        "Inner product",
        Ramp,
        "detour",
        "Each processor multiplies its own share, and puts one word to each of the others. More processors cut w, and raise h."
    ),
    entry!(
        "bsp-broadcast",
        "Broadcast of n words",
        Ramp,
        "detour",
        "Set phases to 1, and processor 0 alone sends every copy. With 2 all share the sending, at the price of a barrier."
    ),
    entry!(
        "bsp-prefix-sum",
        "Prefix sums of blocks",
        Ramp,
        "detour",
        "Doubling sends one word in each of log p supersteps. Set doubling to False, and one superstep sends p − 1."
    ),
    entry!(
        "bsp-sample-sort",
        "Sample sort",
        Ramp,
        "detour",
        "The samples tell everyone where each key belongs, so a key moves once. There are three supersteps, whatever n and p."
    ),
    entry!(
        "bsp-matrix-product",
        "Matrix product (Cannon)",
        Ramp,
        "detour",
        "Blocks of A move left and blocks of B move up, while C stays. Work grows as n³, and words only as n²."
    ),
    entry!(
        "bsp-lu",
        "LU decomposition",
        Ramp,
        "detour",
        "Each column takes three supersteps: pick the pivot, swap two rows, fetch a row and a column. The cyclic layout keeps all busy as the matrix shrinks."
    ),
    entry!(
        "bsp-fft",
        "Fast Fourier transform",
        Ramp,
        "detour",
        "All the butterflies are local, before and after one exchange of all with all. A point is two words."
    ),
    entry!(
        "bsp-stencil",
        "Heat on a grid",
        Ramp,
        "detour",
        "Only the rim of a block travels. Set blocks to False: from 9 processors on, strips have the longer rim."
    ),
    entry!(
        "bsp-spmv",
        "Sparse matrix times vector",
        Ramp,
        "kite",
        "The open graph is the matrix, and only cut edges need a get. Change the partition under Cluster, and watch h."
    ),
];

pub fn entry(name: &str) -> Option<&'static Entry> {
    CATALOGUE.iter().find(|entry| entry.name == name)
}
