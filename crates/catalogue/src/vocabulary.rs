//! The names that programs define and use, with a line of help for each.

use serde::Serialize;

/// A name that the language provides, or looks for.
#[derive(Serialize)]
pub struct Word {
    /// `vertex`, `edge`, `master` or `bsp` for what follows a dot, `file` for what a program defines, or `global`.
    /// The `edge` of `gather` and `scatter` is a `gas_edge`, and `send_msg` gets a `triplet`.
    /// An item of `vertex.in_edges` is an `in_edge`.
    pub owner: &'static str,
    /// The name, with its parameters if it is a function.
    pub usage: &'static str,
    pub help: &'static str,
}

impl Word {
    pub fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or(self.usage)
    }
}

/// The names that belong to `owner`.
pub fn names(owner: &str) -> impl Iterator<Item = &'static str> + '_ {
    WORDS.iter().filter(move |word| word.owner == owner).map(Word::name)
}

macro_rules! words {
    ($($owner:ident { $($usage:literal: $help:literal,)* })*) => {
        &[$($(Word { owner: stringify!($owner), usage: $usage, help: $help },)*)*]
    };
}

pub const WORDS: &[Word] = words! {
    file {
        "compute(vertex, messages)": "Runs in each superstep for each vertex that is active or has mail. `messages` is a list, ordered by sender.",
        "init(vertex)": "Returns a vertex's first value. Without it, that is the graph's value for the vertex, or None.",
        "combine(a, b)": "Merges two messages for the same vertex into one.",
        "master(master)": "Runs before the vertices in each superstep.",
        "idle(master)": "Runs when the run would end. If it calls `master.wake()`, the run goes on.",
        "output(vertex)": "Returns a vertex's result once the run has ended, without its scratch state. A dict gives named columns.",
        "PARAMS": "The parameters and their defaults. It holds the run's values. `source` names a vertex.",
        "AGGREGATORS": "Maps each name to \"sum\", \"min\", \"max\", \"and\" or \"or\", perhaps after \"persistent \". Or to a pair (start, function) of your own.",
        "UNDIRECTED": "If True, adds the reverse of every edge of a directed graph.",
        "MISSING": "What becomes of mail for a missing vertex: \"error\", \"drop\" or \"create\".",
        "gather(vertex, edge)": "GAS: returns what one gather edge gives.",
        "merge(a, b)": "GAS: merges two gathered values into one.",
        "apply(vertex, total)": "GAS: sets `vertex.value`. `total` is the merged gathers, or None without gather edges.",
        "scatter(vertex, edge, old)": "GAS: returns True to schedule `edge.other`. `old` is the value before apply.",
        "GATHER_EDGES": "GAS: the edges that gather is called for: \"in\" (the default), \"out\", \"all\" or \"none\".",
        "SCATTER_EDGES": "GAS: the edges that scatter is called for: \"out\" (the default), \"in\", \"all\" or \"none\".",
        "vprog(id, value, message)": "GraphX: returns the new value of a vertex that has mail. A fourth parameter gets the vertex.",
        "send_msg(triplet)": "GraphX: returns a list of (id, message), each for one end of the triplet.",
        "merge_msg(a, b)": "GraphX: merges two messages for the same vertex into one.",
        "INITIAL_MESSAGE": "GraphX: the message that vprog gets for every vertex in superstep 0.",
        "ACTIVE_DIRECTION": "GraphX: which ends must have had mail for send_msg to run: \"either\" (the default), \"out\" (src), \"in\" (dst) or \"both\".",
        "main(bsp)": "A processor program: every processor runs this once, and they meet at each `bsp.sync()`.",
    }
    bsp {
        "pid": "This processor's number, from 0.",
        "nprocs": "The number of processors, p.",
        "superstep": "The number of this superstep, from 0.",
        "params": "The run's parameters, as in PARAMS.",
        "graph": "This processor's vertices, as a dict from id to a list of edges. None without a graph.",
        "register(name, items)": "Lets the others reach this list by that name from the coming barrier on, and returns it.",
        "put(pid, name, items, offset=0)": "Overwrites part of that processor's list at the barrier. Anything but a list is one item.",
        "get(pid, name, offset=0, count=1)": "Returns a reply, whose `value` is that slice once the barrier has passed.",
        "send(pid, message)": "Sends a copy of the message, which that processor's `sync()` returns.",
        "sync()": "The barrier. Returns the messages that arrived, by sender and then in the order sent.",
        "owner(id)": "The processor that has this vertex of the graph.",
        "random()": "A number in [0, 1), decided by the seed, the pid, the superstep and the earlier draws in it.",
        "work(units)": "Declares local work. A text that never does has the statements that it runs counted as w.",
    }
    vertex {
        "id": "This vertex's id: an integer, or text.",
        "value": "This vertex's value. Set it, or change it in place.",
        "edges": "The out-edges, ordered by target. Each has a `target` and a `value`.",
        "neighbors": "A new list of the out-edges' targets.",
        "out_degree": "The number of out-edges.",
        "in_edges": "The in-edges at the start of this superstep, ordered by source. Each has a `source` and a `weight`.",
        "in_degree": "The number of in-edges at the start of this superstep.",
        "label": "What the graph's file calls this vertex, or else its id as text.",
        "data": "A dict of the other attributes that the graph's file gives this vertex.",
        "superstep": "The number of this superstep, from 0.",
        "num_vertices": "The number of vertices at the start of this superstep.",
        "num_edges": "The number of arcs at the start of this superstep.",
        "params": "The run's parameters, as in PARAMS.",
        "send(target, message)": "Sends a copy of the message to any vertex. It arrives in the next superstep.",
        "send_to_neighbors(message)": "Sends a copy of the message along each out-edge.",
        "vote_to_halt()": "Sleeps from the next superstep on, until mail comes. The rest of this call still runs.",
        "aggregate(name, x)": "Contributes to an aggregator. All vertices see the result in the next superstep.",
        "aggregated(name)": "What the aggregator came to in the last superstep, or what the master set it to.",
        "add_edge(target, value=1)": "Adds an out-edge, at once.",
        "remove_edges(target)": "Removes all out-edges to the target, at once.",
        "request_add_vertex(id, value)": "Adds an active vertex at the barrier, unless it exists.",
        "request_remove_vertex(id)": "Removes a vertex and its out-edges at the barrier. Edges into it stay.",
        "request_add_edge(source, target, value=1)": "Adds an edge at the barrier.",
        "request_remove_edges(source, target)": "Removes all edges from source to target at the barrier.",
        "random()": "A number in [0, 1), decided by the seed, the id, the superstep and the earlier draws of this call.",
        "work(units)": "Declares extra local work, which counts towards w.",
    }
    edge {
        "target": "The id of the vertex that this edge leads to.",
        "value": "The edge's weight at first. It can be set.",
        "weight": "The weight that the edge was loaded or added with.",
        "data": "A dict of the other attributes that the graph's file gives this edge.",
    }
    in_edge {
        "source": "The id of the vertex that this edge comes from.",
        "weight": "The weight that the edge was loaded or added with.",
        "data": "A dict of the other attributes that the graph's file gives this edge.",
    }
    gas_edge {
        "source": "The id of the vertex that this edge comes from.",
        "target": "The id of the vertex that this edge leads to.",
        "value": "The edge's weight.",
        "weight": "The same as `value`.",
        "data": "A dict of the other attributes that the graph's file gives this edge.",
        "source_value": "The source's value.",
        "target_value": "The target's value.",
        "source_degree": "The number of the source's out-edges.",
        "other": "The id of the far end.",
        "other_value": "The far end's value.",
    }
    triplet {
        "src": "The id of the vertex that this edge comes from.",
        "dst": "The id of the vertex that this edge leads to.",
        "src_value": "The source's value, after this superstep's vprog.",
        "dst_value": "The destination's value, after this superstep's vprog.",
        "value": "The edge's weight.",
        "weight": "The same as `value`.",
        "data": "A dict of the other attributes that the graph's file gives this edge.",
        "aggregate(name, x)": "Contributes to an aggregator. All see the result in the next superstep.",
        "aggregated(name)": "What the aggregator came to in the last superstep, or what the master set it to.",
        "random()": "A number in [0, 1), from the stream of the vertex that this triplet is evaluated for.",
    }
    master {
        "superstep": "The number of the superstep that is about to run.",
        "num_vertices": "The number of vertices.",
        "params": "The run's parameters, as in PARAMS.",
        "aggregated(name)": "What the aggregator came to in the last superstep.",
        "set(name, x)": "Replaces what vertices see in this superstep, and what a persistent aggregator goes on from.",
        "halt()": "Ends the run. No vertex runs, and this superstep is not counted.",
        "wake()": "In idle: makes every vertex active again, so that the run goes on.",
        "random()": "A number in [0, 1), decided by the seed, the superstep and the earlier draws of this call.",
    }
    global {
        "inf": "Infinity, as `math.inf`.",
        "math": "Python's math module, which needs no import here.",
        "set(items)": "A set. Here it keeps insertion order, as a dict does.",
        "print(*things)": "Adds one line to this call's log. It works in every function but those that merge.",
        "fail(text)": "Stops the run as a program error.",
    }
};
