//! A runaway program meets a stated limit. Memory is tested through the command, whose allocator counts it.

use superstep_programs::Source;

use crate::support::{Folder, assert_says, built_in, failure, graph, program, run, shown};

#[test]
fn a_runaway_loop_is_stopped() {
    let text = program("", "for i in range(2000000000):\n    pass");
    // The library has no limit on time, so only the steps can run out.
    assert_says(
        failure(&text, &built_in("line:1")),
        "past the limit of 10,000,000 steps
  at vertex 0, superstep 0",
    );
}

#[test]
fn runaway_memory_ends_the_command_with_a_message() {
    for body in ["s = 'x' * 1000000\nfor i in range(64):\n    s += s", "x = [0] * 2000000000"] {
        let output = Folder::with(&[("my.py", &program("", body))]).superstep("run my.py line:2 --threads 1");
        assert_says(&output.stderr, "this call is past the limit of 128 MB of memory\n  at vertex 0, superstep 0");
        assert_eq!(output.status, Some(1));
    }
}

#[test]
fn memory_is_counted_for_each_call_by_itself() {
    let folder = Folder::with(&[("my.py", &program("", "vertex.value = len('x' * 1000 * 20000)"))]);
    assert_eq!(folder.json("run my.py line:30 --threads 1")["values"]["29"], 20_000_000);
}

#[test]
fn deep_values_and_deep_calls_are_stopped() {
    let nested = |depth| format!("x = 0\nfor i in range({depth}):\n    x = [x]\nvertex.value = x");
    assert_says(shown(&run(&program("", &nested(64)), &graph("1 1"))), &"[".repeat(64));
    for (top, body, wanted) in [
        ("", &*nested(65), "past the limit of 64 levels"),
        ("", "x = []\nx.append(x)\nvertex.send(1, x)", "or holds itself"),
        ("", "x = []\nx.append(x)\nprint(x)", "or holds itself"),
        ("def f(n):\n    return f(n + 1)", "f(0)", "a limit of 50 deep"),
        ("", "x = pow(3, 100000000)", "past the limit of 1,048,576 bits"),
    ] {
        assert_says(failure(&program(top, body), &graph("1 1")), wanted);
    }
}

#[test]
fn text_that_would_overflow_the_parser_is_refused() {
    for (body, wanted) in [
        (
            format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000)),
            "my.py:2: the program is past the limit of 40 levels",
        ),
        (format!("x = 1{}", " + 1".repeat(5000)), "my.py:2: the program is past the limit of 400 parts"),
        (format!("x = {}1", "-".repeat(5000)), "past the limit of 400 parts"),
        ("#".repeat(1 << 20), "past the limit of 1 MB"),
    ] {
        assert_says(Source::new("my.py", &program("", &body)).unwrap_err(), wanted);
    }
}

#[test]
fn a_flood_of_messages_is_stopped() {
    let text = program("", "for i in range(6000 if vertex.edges else 0):\n    vertex.send_to_neighbors(i)");
    assert_says(failure(&text, &built_in("star:1000,directed")), "past the limit of 5,000,000 messages");
}
