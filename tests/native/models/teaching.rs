//! Slips in GAS and GraphX programs, and what is said about them.

use superstep_catalogue::entry;
use superstep_model::{Options, QueueOrder};
use superstep_programs::Source;

use super::asynchronous;
use crate::support::{assert_says, built_in, failure, run, shown};

fn edited(name: &str, right: &str, wrong: &str) -> String {
    let text = entry(name).unwrap().text;
    assert!(text.contains(right), "{right}");
    text.replacen(right, wrong, 1)
}

#[test]
fn each_slip_is_told_what_to_write() {
    let gas = [
        ("def merge(a, b):\n    return min(a, b)", "", "unless it says `GATHER_EDGES = \"none\"`"),
        ("def merge(", "def combine(", "`merge` does its job here"),
        ("def scatter(", "def scater(", "Did you mean `scatter`?"),
        ("edge, old)", "edge)", "Write `def scatter(vertex, edge, old):`"),
        ("return min(a, b)", "min(a, b)", "my.py:10: merge returns nothing"),
        ("PARAMS = ", "GATHER_EDGES = 'both'\nPARAMS = ", "There is `in`, `out`, `all` and `none`"),
        ("vertex.value = total", "return total", "apply sets the value"),
        ("total is not None and ", "", "for a vertex without gather edges"),
        ("return add(edge.source", "vertex.value = 1\n    return add(edge.source", "gather cannot change"),
        (", edge.value)\n", ", edge.src)\n", "Here the ends are `edge.source`"),
        ("vertex.value = total", "vertex.vote_to_halt()", "returning True from scatter"),
        ("return add(vertex", "edge.value = 2\n    return add(vertex", "in compute `edge.value`, can be set"),
    ];
    let graphx = [
        ("INITIAL_MESSAGE = inf", "", "the program has no INITIAL_MESSAGE"),
        ("return min(value, message)", "value = message", "vprog returns nothing"),
        ("[(triplet.dst, distance)]", "(triplet.dst, distance)", "send_msg returns a list of (id, message)"),
        ("(triplet.dst, distance)", "('F', distance)", "the triplet from A to B cannot send to"),
        ("triplet.src_value", "triplet.srcAttr", "Write `triplet.src_value`"),
    ];
    for (name, slips) in [("gas-sssp", &gas[..]), ("graphx-sssp", &graphx[..])] {
        for (right, wrong, wanted) in slips {
            assert_says(failure(&edited(name, right, wrong), &built_in("detour")), wanted);
        }
    }
}

#[test]
fn a_failure_names_the_lowest_vertex_and_its_superstep_or_update() {
    let source = Source::new("my.py", &edited("gas-sssp", "vertex.value = total", "fail('no')")).unwrap();
    let error = |options: Options| source.run(&built_in("detour"), &options).unwrap_err();
    assert_says(error(Options::default()), "my.py:15: no\n  at vertex B, superstep 0");
    assert_says(error(asynchronous(QueueOrder::Fifo, 0)), "at vertex B, update 1");
}

#[test]
fn a_pregel_program_may_use_the_names_for_helpers() {
    let text = "def merge(all): all.append(1)\ndef apply(): return 3\ndef compute(vertex, messages):
    merge([])\n    vertex.value = apply()\n    vertex.vote_to_halt()\n";
    assert_eq!(shown(&run(text, &built_in("line:2"))), "0=3 1=3");
}
