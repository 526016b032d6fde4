//! A beginner's mistakes. Each error must give the line, and the way to write it.

use superstep_programs::Source;

use crate::support::{assert_says, built_in, failure, program, run, shown};

#[track_caller]
fn assert_error(text: &str, line: usize, wanted: &str) {
    let error = failure(text, &built_in("detour"));
    assert_says(&error, wanted);
    assert_eq!(error.fault().location(), Some(format!("my.py:{line}")), "{error}\n{text}");
}

/// Each mistake is on the last line of a body of `compute`.
#[track_caller]
fn assert_taught(cases: &[(&str, &str)]) {
    for (body, wanted) in cases {
        assert_error(&program("", body), 1 + body.lines().count(), wanted);
    }
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    assert_taught(&[
        ("vertex.send_to_neighbours(1)", "Did you mean `send_to_neighbors`?"),
        ("vertex.voteToHalt()", "Did you mean `vote_to_halt`?"),
        ("vertex.valeu = 1", "Did you mean `value`?"),
        ("x = vertex.edges[0].traget", "Did you mean `target`?"),
        ("x = vertex.edges[0].dst", "There is `target` and `value`."),
        ("x = mesages", "Did you mean `messages`?"),
        ("best = 1\nx = bset", "Did you mean `best`?"),
        ("x = superstep", "Did you mean `vertex.superstep`?"),
        ("x = sqrt(2)", "Did you mean `math.sqrt`?"),
        ("x = math.sqr(2)", "Did you mean `sqrt`?"),
        ("x = true", "Write `True`."),
        ("x = vertex.params['k']", "there is no parameter called \"k\""),
        ("vertex.aggregate('total', 1)", "AGGREGATORS = {\"total\": \"sum\"}"),
    ]);
    assert_error("def Compute(vertex, messages):\n    pass", 1, "Did you mean `compute`?");
    for (top, wanted) in [
        ("def combiner(a, b):\n    return a", "Did you mean `combine`?"),
        ("def initialize(vertex):\n    return 0", "Did you mean `init`?"),
        ("AGGREGATOR = {}", "Did you mean `AGGREGATORS`?"),
        ("MISSING = 'dorp'", "Did you mean `drop`?"),
    ] {
        assert_error(&program(top, ""), 1, wanted);
    }
}

#[test]
fn python_that_starlark_lacks_gets_the_way_to_write_it() {
    assert_taught(&[
        ("while messages: pass", "for _ in range("),
        ("x = vertex.value is None", "`x == None`"),
        ("import math", "`math` is there already"),
        ("class Pair: pass", "Keep fields in a dict"),
        ("try: pass", "table.get(key, default)"),
        ("raise ValueError()", "fail("),
        ("assert messages", "if not condition: fail("),
        ("del messages[0]", "items.pop(index)"),
        ("yield 1", "Build a list"),
        ("with x: pass", "Remove it"),
        ("match vertex.id:", "`if` and `elif`"),
        ("@cache", "decorator"),
        ("x = 2 ** 3", "pow(x, y)"),
        ("x = 0 < 1 < 2", "a < b and b < c"),
        ("a = b = 0", "a, b = 0, 0"),
        ("x = (y := 1)", "Assign on a line of its own"),
        ("x = 1_000", "`_` in a number"),
        ("x = sum(m for m in messages)", "sum([x for x in items])"),
        ("x = {m for m in messages}", "set([x for x in items])"),
        ("x = {1, 2}", "set([1, 2])"),
        ("x = [*messages, 1]", "Use `+` to join lists"),
        ("a, *b = [1, 2]", "items[0], items[1:]"),
        ("messages[0:1] = [5]", "A slice cannot be set"),
        ("for m in messages: pass\nelse: pass", "A loop cannot have one"),
        ("messages.sort()", "sorted(items)"),
        ("messages.reverse()", "reversed(items)"),
        ("x = messages.copy()", "list(items)"),
        ("x = messages.count(1)", "len([x for x in items"),
        ("x = max(messages, default=0)", "Add the default to the list"),
        ("x = set() <= set()", "a.issubset(b)"),
        ("x = list('abc')", "text.elems()"),
        ("x = f'{1.5:.2f}'", "round(x, 2)"),
        ("x = '%.2f' % 1.5", "round(x, 2)"),
        ("x = '{:.2f}'.format(1.5)", "round(x, 2)"),
        ("x = True + 1", "int(flag)"),
        ("x = isinstance(1, int)", "type(x) == \"list\""),
        ("x = random.choice([1])", "vertex.random()"),
        ("x = [1]\nfor y in x: x.append(y)", "Loop over a copy"),
    ]);
}

#[test]
fn slips_of_syntax_are_named() {
    assert_taught(&[
        ("if messages", "must end with a colon"),
        ("if vertex.id = 0: pass", "write `==`"),
        ("if messages && True: pass", "`and`, `or` and `not`"),
        ("if messages: pass\nelse if True: pass", "Write `elif`."),
        ("if messages:\npass", "A block needs an indented line"),
        ("if messages:\n    pass\n  x = 1", "Indent the lines of a block alike"),
        ("x = 1\n  y = 2", "Indent the lines of a block alike"),
        ("x = 0\nx++", "x += 1"),
        ("print 'hi'", "with the brackets"),
        ("x = “a”", "straight quotes"),
        ("x\u{a0}= 1", "no-break space"),
        ("x = 1 // a comment", "starts with `#`"),
    ]);
}

#[test]
fn misreadings_of_the_model_are_explained() {
    assert_taught(&[
        ("vertex.value += 1", "None until `init` returns one"),
        ("vertex.value.append(1)", "None until `init` returns one"),
        ("vertex.value['seen'] = True", "Have `init` return one"),
        ("x = min(messages)", "in superstep 0 it always is"),
        ("x = messages[0]", "test `if messages:` first"),
        ("x = messages < 3", "take its `min`, `max` or `sum`"),
        ("x = vertex.neighbors", "[edge.target for edge in vertex.edges]"),
        ("x = vertex.edges()", "Write `vertex.edges` without the brackets."),
        ("for target, weight in vertex.edges: pass", "`edge.target` and `edge.value`"),
        ("vertex.send(vertex.edges[0], 1)", "Write `edge.target`."),
        ("x = vertex.edges[0].target.value", "must be sent"),
        ("vertex.send(1)", "send(target, message)"),
        ("vertex.send_to_neighbors(vertex)", "Use its parts"),
        ("vertex.halted = True", "vertex.vote_to_halt()"),
        ("vertex.distance = 3", "vertex.value = {\"distance\": …}"),
        ("if vertex.superstep > 0: best = 1\nx = best", "do not last from one superstep to the next"),
        ("max = 3\nx = max(1, 2)", "hides the function"),
        ("x = range(4 / 2)", "Write `//`"),
        ("for sender, x in [1]: pass", "send a tuple"),
    ]);
    assert_error("def compute(self, vertex, messages):\n    pass", 1, "def compute(vertex, messages):");
    assert_error("def compute(messages, vertex):\n    vertex.vote_to_halt()", 2, "the first parameter of compute");
    assert_error(&program("def init(vertex):\n    vertex.value = 0", ""), 1, "Write `return …`");
    assert_error(&program("def init(vertex):\n    vertex.send('A', 0)", ""), 2, "Move it to compute");
    assert_error(&program("AGGREGATORS = {'total': sum}", ""), 1, "in quotes");
    assert_says(Source::new("my.py", "").unwrap_err(), "no compute function");
}

#[test]
fn what_would_silently_do_nothing_is_refused() {
    assert_taught(&[
        ("vertex.vote_to_halt", "Write `vote_to_halt()`"),
        ("vertex.value == 3", "write one `=`"),
        ("x = type(vertex.id) == str", "Write `\"string\"`"),
        ("x = 'B' in vertex.edges", "no id is ever in it"),
    ]);
    assert_error(&program("", "vertex.edges.clear()"), 1, "vertex.remove_edges(target)");
    assert_error(
        &program("def init(vertex):\n    vertex.edges[0].value = 0\n    return 1", ""),
        1,
        "Move it to compute",
    );
    assert_error(&program("def combine(a, b):\n    min(a, b)", ""), 1, "combine returns nothing");
    assert_error(&format!("{}    def combine(a, b):\n        return a", program("", "")), 3, "at the left margin");
}

#[test]
fn code_that_only_looks_like_a_slip_runs() {
    let top = "def combine(a, b):\n    if a < b:\n        return a\n    else:\n        return b";
    let body =
        "def twice(x):\n    return 2 * x\nvertex.value = twice(len([e for e in vertex.edges if e in vertex.edges]))";
    assert_eq!(shown(&run(&program(top, body), &built_in("line:3"))), "0=2 1=4 2=2");
}

#[test]
fn print_is_never_lost_in_silence() {
    assert_error(&program("print('hello')", ""), 1, "it works in compute, init and master");
    let combine = "def combine(a, b):\n    print(a)\n    return a";
    assert_error(&program(combine, "vertex.send('A', 1)"), 2, "it works in compute, init and master");
    assert_error(
        &program("def init(vertex):\n    print('id', vertex.id)\n    fail('no')", ""),
        3,
        "init last printed: id A",
    );
}

#[test]
fn changing_a_global_explains_that_vertices_share_no_memory() {
    let top = "count = 0\nseen = []\ntable = {}\nPARAMS = {'k': 1}";
    for body in [
        "count += 1",
        "global count",
        "seen.append(1)",
        "table[1] = 1",
        "vertex.params['k'] = 2",
        "x = table; x[1] = 1",
    ] {
        assert_error(&program(top, body), 6, "share no memory");
    }
}

#[test]
fn an_error_marks_the_characters_at_fault() {
    let error = Source::new("my.py", &program("", "x = 'é' + mesages")).unwrap_err();
    assert_eq!((error.fault().columns, error.fault().while_running), (Some((14, 21)), false));
}
