//! What to write in place of the Pregel, Giraph or other language that a program reaches for.

pub const NO_SHARED_MEMORY: &str = "Vertices share no memory, so globals cannot change once the program has loaded. \
    Keep state in `vertex.value`, send it in a message, or collect it with an aggregator.";

pub const IS_NONE: &str = "Something here is None. A vertex's value is None until `init` returns one. \
    So is the `total` of apply, for a vertex without gather edges.";
pub const EDGE_PARTS: &str = "An edge is no pair or id: use `edge.target` and `edge.value`.";

/// Names from other languages and libraries, and what stands for them here.
pub const NAMES: &[(&[&str], &str)] = &[
    (&["true"], "Write `True`."),
    (&["false"], "Write `False`."),
    (&["null", "nil", "none"], "Write `None`."),
    (&["Infinity", "INF", "infinity"], "Write `inf`."),
    (&["self", "this"], "The vertex is the function's first parameter: write `vertex`."),
    (&["Vertex"], "If this is a type annotation, leave it out."),
    (&["PARAMS"], "Declare the parameters at the top: `PARAMS = {\"k\": 2}`."),
    (
        &["vertex", "messages"],
        "It exists only inside a function that has a parameter of this name. Check the `def` line and the indentation.",
    ),
    (&["graph", "vertices", "nodes"], "No call sees the whole graph. Vertices learn of each other by message."),
    (&["exit", "quit"], "Write `return` to end this call, or `fail(\"why\")` to stop the run."),
];

/// Attributes that one of our objects lacks, and what to write.
pub const ATTRIBUTES: &[(&str, &[&str], &str)] = &[
    ("vertex", &["neighbours", "out_neighbors", "successors", "targets"], "Write `vertex.neighbors`."),
    ("vertex", &["out_edges", "getEdges"], "Write `vertex.edges`."),
    (
        "vertex",
        &["in_neighbors", "in_neighbours", "predecessors", "sources"],
        "Write `[edge.source for edge in vertex.in_edges]`.",
    ),
    ("vertex", &["degree", "num_neighbors", "getNumEdges"], "Write `vertex.out_degree` or `vertex.in_degree`."),
    (
        "vertex",
        &["attributes", "attrs", "attr", "properties"],
        "What the file says of it is in the dict `vertex.data`.",
    ),
    ("vertex", &["wake"], "Mail wakes one vertex, and `master.wake()` in `idle(master)` wakes all."),
    ("vertex", &["halt", "vote"], "Write `vertex.vote_to_halt()`."),
    ("vertex", &["send_message", "sendMessage", "send_to", "SendMessageTo"], "Write `vertex.send(target, message)`."),
    (
        "vertex",
        &["sendMessageToAllEdges", "SendMessageToAllNeighbors", "broadcast"],
        "Write `vertex.send_to_neighbors(message)`.",
    ),
    ("vertex", &["getValue", "GetValue", "setValue", "MutableValue"], "Read and set `vertex.value`."),
    ("vertex", &["name", "getId", "vertex_id"], "Write `vertex.id`, or `vertex.label`."),
    ("master", &["vote_to_halt"], "Write `master.halt()`."),
    ("master", &["aggregate"], "Write `master.set(name, x)`."),
    ("vertex", &["messages", "inbox"], "The mail is the second parameter of compute."),
    ("master", &["wake_all", "wake_up", "activate", "resume", "restart"], "Write `master.wake()`, in `idle(master)`."),
    ("edge", &["attributes", "attrs", "attr", "properties"], "What the file says of it is in the dict `edge.data`."),
    ("in_edge", &["value"], "Write `edge.weight`. Only an edge's source sees the value that it has set."),
    ("in_edge", &["target"], "An in-edge's target is the vertex itself. Its far end is `edge.source`."),
    ("edge", &["source"], "An edge's source is the vertex itself: `vertex.id`."),
    ("gas_edge", &["src", "dst", "src_value", "dst_value"], "Here the ends are `edge.source` and `edge.target`."),
    ("triplet", &["attr"], "Write `triplet.value`."),
    ("triplet", &["source", "target", "srcId", "dstId"], "Write `triplet.src` or `triplet.dst`."),
    (
        "triplet",
        &["source_value", "target_value", "srcAttr", "dstAttr"],
        "Write `triplet.src_value` or `triplet.dst_value`.",
    ),
    ("vertex", &["halted", "active"], "Call `vertex.vote_to_halt()`."),
];
