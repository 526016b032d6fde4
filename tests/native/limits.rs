//! A runaway program meets a stated limit.

use superstep_programs::Source;

use crate::support::{Folder, assert_says, built_in, failure, graph, program, run, shown};

#[test]
fn a_runaway_loop_is_stopped() {
    let text = program("", "for i in range(2000000000):\n    pass");
    let error = failure(&text, &built_in("line:1"));
    assert_says(
        &error,
        "past the limit of 10,000,000 steps
  at vertex 0, superstep 0",
    );
    assert_eq!((error.fault().line, error.fault().is_limit), (Some(2), true));
}

#[test]
fn runaway_memory_ends_the_command_with_a_message() {
    for body in ["s = 'x' * 1000000\nfor i in range(64):\n    s += s", "x = [0] * 2000000000"] {
        let output = Folder::with(&[("my.py", &program("", body))]).superstep("run my.py line:2 --threads 1");
        assert_says(&output.stderr, "past the limit of 128 MB\n  at vertex 0, superstep 0");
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
        ("", "x = []\nx.append(x)\nvertex.send(1, x)", "cannot hold itself"),
        ("def f(n):\n    return f(n + 1)", "f(0)", "1,000"),
        ("", "x = pow(3, 100000000)", "past the limit of"),
    ] {
        assert_says(failure(&program(top, body), &graph("1 1")), wanted);
    }
}

#[test]
fn text_that_would_overflow_the_parser_is_refused() {
    for (body, wanted) in [
        (
            format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000)),
            "my.py:2: the program is past the limit of 60 levels",
        ),
        (format!("x = 1{}", " + 1".repeat(5000)), "my.py:2: the program is past the limit of 400 operators"),
        (format!("x = {}1", "-".repeat(5000)), "past the limit of 400 operators"),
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

#[test]
fn values_that_each_fit_a_call_meet_the_limit_of_the_run() {
    let error = failure(&program("", "vertex.value = 'x' * 60000000"), &built_in("line:20"));
    assert_says(&error, "the run is past the limit of 1024 MB of values and messages\n  at superstep 0");
}

#[test]
fn a_call_that_sends_or_prints_without_end_is_stopped() {
    for (body, wanted) in [("vertex.send(1, [text])", "of messages and requests"), ("print(text)", "of printed text")] {
        let text = program("", &format!("text = 'x' * 1000000\nfor _ in range(200):\n    {body}"));
        assert_says(failure(&text, &graph("1 1")), wanted);
    }
}
