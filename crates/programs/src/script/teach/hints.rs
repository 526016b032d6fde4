//! What to write in place of the Python, Pregel or Giraph that a program reaches for.

pub const NO_SHARED_MEMORY: &str = "Vertices share no memory, so globals cannot change once the program has loaded. \
    Keep state in `vertex.value`, send it in a message, or collect it with an aggregator.";

pub const IS_NONE: &str = "Something here is None. A vertex's value is None until `init` returns one. \
    So is the `total` of apply, for a vertex without gather edges.";
const EDGE_PARTS: &str = "An edge is no pair or id: use `edge.target` and `edge.value`.";
const WHOLE: &str = "`/` always gives a float, and so does a weight. Write `//`, or `int(x)`.";

/// Keywords that Starlark reserves but lacks, and the way round each.
pub const KEYWORDS: &[(&[&str], &str)] = &[
    (&["while"], "Write `for _ in range(1000):` with a bound that is large enough, and `break` when done."),
    (&["is"], "Write `x == None` or `x != None`."),
    (&["import", "from"], "`math` is there already, and `vertex.random()` draws random numbers. Remove this line."),
    (&["class"], "Keep fields in a dict, such as `{\"distance\": 0, \"parent\": None}`, and write plain functions."),
    (&["try", "except", "finally"], "Test first, as in `if key in table:`, or use `table.get(key, default)`."),
    (&["raise"], "Write `fail(\"what went wrong\")`."),
    (&["assert"], "Write `if not condition: fail(\"what went wrong\")`."),
    (&["del"], "Write `items.pop(index)` or `table.pop(key)`."),
    (&["global", "nonlocal"], NO_SHARED_MEMORY),
    (&["yield"], "Build a list and return it."),
    (&["with", "as", "async", "await"], "A vertex program reads no files and waits for nothing. Remove it."),
];

/// Names from Python or other languages, and what stands for them here.
pub const NAMES: &[(&[&str], &str)] = &[
    (&["true"], "Write `True`."),
    (&["false"], "Write `False`."),
    (&["null", "nil", "none"], "Write `None`."),
    (&["Infinity", "INF", "infinity"], "Write `inf`."),
    (&["self", "this"], "The vertex is the function's first parameter: write `vertex`."),
    (&["isinstance"], "Write `type(x) == \"list\"`. The types are \"int\", \"float\", \"string\", \"dict\" and so on."),
    (&["Counter", "defaultdict"], "Use a dict: `counts[key] = counts.get(key, 0) + 1`."),
    (&["PARAMS"], "Declare the parameters at the top: `PARAMS = {\"k\": 2}`."),
    (&["Vertex", "List", "Dict", "Any"], "If this is a type annotation, leave it out."),
    (&["frozenset"], "Write `tuple(sorted(items))`."),
    (&["next", "iter"], "Write `list(items)[0]`."),
    (&["format"], "Write `str(round(x, 2))`, or an f-string."),
    (
        &["vertex", "messages"],
        "It exists only inside a function that has a parameter of this name. Check the `def` line and the indentation.",
    ),
    (&["graph", "vertices", "nodes"], "No call sees the whole graph. Vertices learn of each other by message."),
    (&["random"], "Write `vertex.random()`. To pick an item: `items[int(vertex.random() * len(items))]`."),
    (&["sys"], "There are no modules but `math`. For a largest number, write `inf`."),
    (&["np", "numpy", "nx", "heapq", "collections", "itertools"], "There are no modules but `math`."),
    (&["__name__"], "Superstep calls the program's functions itself. Remove this block."),
    (&["exit", "quit"], "Write `return` to end this call, or `fail(\"why\")` to stop the run."),
    (&["open", "input"], "A vertex program reads no files. Pass settings in `PARAMS`."),
];

/// Attributes that a type lacks, and what to write. An empty type or list stands for any.
pub const ATTRIBUTES: &[(&str, &[&str], &str)] = &[
    ("list", &["sort"], "Write `items = sorted(items)`."),
    ("list", &["reverse"], "Write `items = reversed(items)`, which gives a list."),
    ("", &["copy"], "Write `list(items)`, `dict(table)` or `set(items)`."),
    ("", &["count"], "Write `len([x for x in items if x == wanted])`."),
    ("", &["length", "size"], "Write `len(items)`."),
    ("set", &["isdisjoint"], "Write `not (a & b)`."),
    ("dict", &["has_key"], "Write `key in table`."),
    ("list", &["add", "push"], "Write `items.append(x)`."),
    ("set", &["append"], "Write `items.add(x)`."),
    (
        "vertex",
        &["neighbors", "neighbours", "num_neighbors", "out_edges"],
        "Write `[edge.target for edge in vertex.edges]`.",
    ),
    (
        "vertex",
        &["in_edges"],
        "A vertex knows only its out-edges. Have neighbours send their ids, or set `UNDIRECTED = True`.",
    ),
    ("vertex", &["degree", "out_degree"], "Write `len(vertex.edges)`."),
    ("vertex", &["halt", "vote"], "Write `vertex.vote_to_halt()`."),
    ("vertex", &["send_message", "sendMessage", "send_to", "SendMessageTo"], "Write `vertex.send(target, message)`."),
    (
        "vertex",
        &["sendMessageToAllEdges", "SendMessageToAllNeighbors", "broadcast"],
        "Write `vertex.send_to_neighbors(message)`.",
    ),
    ("vertex", &["getValue", "GetValue", "setValue", "MutableValue"], "Read and set `vertex.value`."),
    ("vertex", &["name", "getId", "vertex_id"], "Write `vertex.id`."),
    ("master", &["vote_to_halt"], "Write `master.halt()`."),
    ("master", &["aggregate"], "Write `master.set(name, x)`."),
    ("vertex", &["messages", "inbox"], "The mail is the second parameter of compute."),
    ("edge", &["weight"], "Write `edge.value`."),
    ("edge", &["source"], "An edge's source is the vertex itself: `vertex.id`."),
    ("gas_edge", &["weight", "data"], "Write `edge.value`."),
    ("gas_edge", &["src", "dst", "src_value", "dst_value"], "Here the ends are `edge.source` and `edge.target`."),
    ("triplet", &["weight", "attr"], "Write `triplet.value`."),
    ("triplet", &["source", "target", "srcId", "dstId"], "Write `triplet.src` or `triplet.dst`."),
    (
        "triplet",
        &["source_value", "target_value", "srcAttr", "dstAttr"],
        "Write `triplet.src_value` or `triplet.dst_value`.",
    ),
    ("", &["sender", "source"], "A message is only what was sent. To know the sender, send `(vertex.id, x)`."),
    ("NoneType", &[], IS_NONE),
    ("dict", &[], "Read a dict with brackets: `table[\"key\"]`."),
];

/// Words in one of Starlark's messages, and the hint that goes with them. The first match counts.
pub const PHRASES: &[(&[&str], &str)] = &[
    (&["(iter)", "`string`"], "Write `for c in text.elems():`."),
    (&["(iter)", "`int`"], "To count up to a number, write `for i in range(n):`."),
    (&["`edge` and `edge`"], "Say what to compare, as in `min(vertex.edges, key=lambda edge: edge.value)`."),
    (&["not supported", "`edge`"], EDGE_PARTS),
    (&["not supported", "`NoneType`"], IS_NONE),
    (&["not supported", "`bool`"], "True and False are not numbers here: write `int(flag)`."),
    (&["`+`", "`string`"], "Write `str(x)` or an f-string to join text and numbers."),
    (&["`set` and `set`"], "Write `a.issubset(b)`."),
    (
        &["not supported for", "`list`"],
        "A list such as `messages` holds many values. Loop over it, or take its `min`, `max` or `sum`.",
    ),
    (
        &["not supported for", "`string`"],
        "Text and numbers do not mix. Ids are text unless all of them are whole numbers.",
    ),
    (&["=` not supported", "`dict`"], "Set a key with brackets: `table[\"key\"] = x`."),
    (&["xpected `int`", "`float"], WHOLE),
    (&["Float `inf`"], "Infinity is a float, and no integer stands for it. Test `x == inf` first."),
    (&["nsupported format character"], "There are no formats such as `%.2f`: write `str(round(x, 2))`."),
    (&["replacement field"], "There are no formats such as `.2f`: write `\"{}\".format(round(x, 2))`."),
    (&["unparenthesized tuple"], "There is no `*` unpacking: write `first, rest = items[0], items[1:]`."),
    (&["left-hand-side"], "A slice cannot be set: write `items = items[:i] + new + items[j:]`."),
    (&["Unpacked"], "There must be one name for each item. To loop over a dict's pairs, write `table.items()`."),
    (&["`default`", "call to m"], "Add the default to the list: `min(messages + [inf])`."),
    (&["extra named"], "Leave this argument out, or give it without its name."),
    (&["Key", "not found"], "Test `if key in table:` first, or write `table.get(key, default)`."),
    (
        &["out of bound"],
        "The list is too short. `messages` and `vertex.edges` can be empty: test `if messages:` first.",
    ),
    (&["mutates an iterable"], "Loop over a copy: `for x in list(items):`."),
    (&["by zero"], "If this divides by `len(vertex.edges)`, mind the vertices that have no out-edges."),
    (&["not hashable"], "Keys and set members cannot be lists, sets or dicts: write `tuple(x)`."),
    (&["call stack overflow"], "Calls nest up to a limit of 50 deep. Write a loop."),
];
