//! A beginner's mistakes. Each error must give the line, and the way to write it.

use superstep_programs::Source;

use crate::support::{Folder, assert_says, built_in, failure, program, run, shown};

#[track_caller]
fn assert_error(text: &str, line: usize, wanted: &str) {
    let error = failure(text, &built_in("detour"));
    assert_says(&error, wanted);
    assert_eq!(error.fault().location(), Some(format!("my.py:{line}")), "{error}\n{text}");
}

/// Each mistake is on the last line of a body of `compute`.
#[track_caller]
fn assert_taught(cases: &[(&str, &str)]) {
    let untaught = cases.iter().filter_map(|(body, wanted)| {
        let error = failure(&program("", body), &built_in("detour"));
        let is_taught = error.to_string().contains(wanted) && error.fault().line == Some(1 + body.lines().count());
        (!is_taught).then(|| {
            format!(
                "{body}
wanted {wanted:?} in: {error}
"
            )
        })
    });
    let untaught: String = untaught.collect();
    assert!(untaught.is_empty(), "{untaught}");
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    assert_taught(&[
        ("vertex.send_to_neighbours(1)", "Did you mean `send_to_neighbors`?"),
        ("vertex.voteToHalt()", "Did you mean `vote_to_halt`?"),
        ("vertex.valeu = 1", "Did you mean `value`?"),
        ("x = vertex.edges[0].traget", "Did you mean `target`?"),
        ("x = vertex.edges[0].dst", "There is `target`, `value`, `weight` and `data`."),
        ("x = mesages", "Did you mean `messages`?"),
        ("best = 1\nx = bset", "Did you mean `best`?"),
        ("x = superstep", "Did you mean `vertex.superstep`?"),
        ("x = sqrt(2)", "from math import sqrt"),
        ("x = math.sqr(2)", "Did you mean `sqrt`?"),
        ("x = true", "Write `True`."),
        ("x = vertex.params['k']", "declare it at the top"),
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
fn what_is_left_out_is_refused_when_the_text_loads() {
    for (body, wanted) in [
        ("import numpy", "numpy"),
        ("x = open('f')", "open"),
        ("x = b'a'", "bytes"),
        ("import random; random.seed(1)", "--seed"),
        ("x = type(messages) == 'list'", "isinstance("),
        ("x = 'ab'.elems()", "list('ab')"),
    ] {
        let error = Source::new("my.py", &program("", body)).unwrap_err();
        assert_eq!((error.fault().line, error.fault().while_running), (Some(2), false), "{error}");
        assert_says(error, wanted);
    }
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
        ("vertex.value['seen'] = True", "None until `init` returns one"),
        ("x = min(messages)", "in superstep 0 it always is"),
        ("x = messages[0]", "test `if messages:` first"),
        ("x = messages < 3", "take its `min`, `max` or `sum`"),
        ("x = vertex.successors", "Write `vertex.neighbors`."),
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
        ("messages = [1]\nfor sender, x in messages: pass", "send a tuple"),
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
        ("x = 'B' in vertex.edges", "no id is ever in it"),
    ]);
    assert_error(&program("", "vertex.edges.clear()"), 1, "vertex.remove_edges(target)");
    assert_error(
        &program("def init(vertex):\n    vertex.edges[0].value = 0\n    return 1", ""),
        2,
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
    let output =
        Folder::with(&[("my.py", &program("print('hello', end=' ')\nprint('you')", ""))]).superstep("run my.py line:2");
    assert_eq!(output.stderr, "[superstep 0, vertex 0] load: hello you\n");
    let combine = "def combine(a, b):\n    print(a)\n    return a";
    assert_error(&program(combine, "vertex.send('A', 1)"), 1, "print has no log in a function that merges");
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
        "global count; count = 1",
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

#[test]
fn a_failure_has_a_traceback_with_the_locals() {
    let top = "def share(rank, parts):\n    return rank / parts";
    let error = failure(&program(top, "vertex.value = 2\nshare(vertex.value, len(messages))"), &built_in("detour"));
    let wanted = "my.py:2: ZeroDivisionError: division by zero
  at vertex A, superstep 0, inbox []
Traceback (most recent call last):
  File \"my.py\", line 5, in compute
    share(vertex.value, len(messages))
      vertex.value = 2
      messages = []
  File \"my.py\", line 2, in share
    return rank / parts
      rank = 2
      parts = 0";
    assert_eq!(error.to_string(), wanted);
}
