//! DOT's rules. `tests/interop` holds the reader to Graphviz itself.

use crate::{assert_reads, assert_says, doubts, load, vertices};

#[test]
fn a_subgraph_keeps_its_vertices_and_its_defaults() {
    assert_reads(
        "",
        &[
            ("digraph { subgraph s { edge [weight=5] } edge [weight=2] subgraph s { a -> b } c -> d }", "a>b:5 c>d:2"),
            ("digraph { edge [weight=1] subgraph s { x } edge [weight=2] subgraph s { a -> b } }", "a>b:2"),
            ("digraph { subgraph s { a } subgraph t { subgraph s { b } -> c } subgraph s {} -> d }", "b>c a>d"),
            ("digraph { subgraph s { a } -> subgraph s { b } }", "a>a a>b b>a b>b"),
        ],
    );
}

#[test]
fn a_key_names_an_edge() {
    assert_reads(
        "",
        &[
            (
                "digraph { a -> b [key=k, weight=2]; a -> b [key=k, weight=3]; a -> b [key=j]; a -> b }",
                "a>b:3 a>b:1 a>b:1",
            ),
            ("graph { a -- b [key=k, weight=2]; b -- a [key=k, weight=3] }", "a-b:3"),
            ("digraph { a -> {b c} [key=k, weight=2]; a -> b [key=k, weight=3] }", "a>b:3 a>c:2"),
            ("digraph { edge [key=k]; a -> b; a -> b }", "a>b a>b"),
            ("strict digraph { a -> b [key=k, weight=2]; a -> b [key=j, weight=3] }", "a>b:2"),
        ],
    );
}

#[test]
fn names_and_labels_are_graphviz_s() {
    let of = |statements: &str| vertices(&load("", format!("digraph G {{ {statements} }}")).unwrap().graph);
    assert_eq!(of(r#""" -> a; <a> + "b"; "p\q"; "p\\q""#), r" a ab p\\q p\q");
    assert_eq!(of(r#"" a"; "b "; b; "  "; """#), r#" "  " "b " a b"#);
    assert_eq!(
        of(r#"a [label="A &amp; \G\n\N"]; {b} [label=x]; node [label="\N"]; 0 [name=Ann]"#),
        "0(Ann) a(A & G a) b"
    );
    assert_says(doubts("", "digraph { 2nd -> 1.5 }"), "`2nd` was read as one name, but without quotes Graphviz splits");
}
