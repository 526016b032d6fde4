//! Bad files: each is refused with its line and the cause.

use crate::formats::gzipped;
use crate::{assert_says, load};

#[track_caller]
fn assert_refused(name: &str, cases: &[(&str, &str)]) {
    for (text, wanted) in cases {
        assert_says(load(name, text).err().unwrap_or_else(|| panic!("this was read: {text}")), wanted);
    }
}

#[test]
fn xml() {
    let graph = |body: &str| format!("<graphml><graph>\n{body}</graph></graphml>");
    let entities = "<!DOCTYPE graphml [<!ENTITY a \"aaaa\"><!ENTITY b \"&a;&a;\">]>\n";
    assert_refused(
        "g",
        &[
            ("<graphml><graph>\n<node id='a'/>\n", "g:2: the XML is cut short"),
            (&graph("<node id='a'></edge>"), "g:2: the XML is malformed"),
            (&graph("<edge source='a'/>"), "g:2: this <edge> has no `target`"),
            (&graph("<node id='a'/>\n<node id='a'/>"), "g:3: two vertices have the id `a`"),
            (&graph("<hyperedge/>"), "g:2: a <hyperedge>"),
            (&graph("</graph><graph>"), "g:2: the file holds more than one graph"),
            (&graph("<edge source='a' target='b'><data key='value'>x</data></edge>"), "g:2: the weight `x` is not"),
            (&(entities.to_owned() + &graph("<node id='&b;'/>")), "g:3: `&b;` is not one of XML's own entities"),
            (
                &(entities.to_owned() + &graph("<node id='n'><data key='k'>&b;</data></node>")),
                "none is taken from a DTD",
            ),
            ("<!DOCTYPE html><html>", "this is a web page"),
            ("<?xml version='1.0'?><svg/>", "this XML is <svg>"),
        ],
    );
}

#[test]
fn dot_and_gml() {
    assert_refused(
        "g",
        &[
            ("digraph {\na -- b }", "g:2: the edges of a `digraph` are `->`"),
            ("digraph {\na -> b\n", "g:2: the file is cut short"),
            ("digraph {\nnode-1 -> b }", "g:2: `[` should stand here"),
            ("digraph {\nn-1 -> b }", "Put quotes round a name"),
            ("graph {\n\"a -- b }", "g:2: a quotation mark is never closed"),
            ("graph { a }\ngraph { b }", "g:2: the file goes on"),
            ("graph [\nedge [ source 1 ] ]", "g:2: this edge has no `target`"),
            ("graph [\nnode [ id ] ]", "g:2: the value of `id` should stand here"),
        ],
    );
}

#[test]
fn numbered_formats() {
    let banner = "%%MatrixMarket matrix coordinate real general\n";
    assert_refused(
        "g.graph",
        &[
            (&format!("{banner}2 2 2\n1 2 1\n"), ":2: the header promises 2 records, but the file has 1"),
            (&format!("{banner}2 2 1\n0 1 1\n"), ":3: `0` is not a vertex: they are numbered from 1 to 2"),
            (&banner.replace("real", "complex"), ":1: a complex number"),
            ("p sp 2 2\na 1 2 1\n", ":1: the header promises 2 edges"),
            ("*Vertices 2\n*Edges\n1 3\n", ":3: `3` is not a vertex"),
            ("*Vertices 2\n*Edges\n1 2 heavy\n", ":3: the weight `heavy`"),
            ("*Vertices 2\n*Matrix\n0 1\n1\n", ":4: the matrix has 3 cells, not 2 × 2"),
            ("3 1\n2\n\n1\n", ":2: the lines of vertices 1 and 2 disagree"),
            ("1 2\n2 3\n", "If it is an edge list, choose that format"),
        ],
    );
}

#[test]
fn json() {
    assert_refused(
        "g.json",
        &[
            ("{\"links\": [\r[1, 2],\r]}", ":3: the JSON is malformed"),
            ("{\"links\": [\n[1, 2]", ":2: the JSON is cut short"),
            ("{\"nodes\": [], \"adjacency\": []}", "no list of `links` or `edges`"),
            ("{\"nodes\": [1, 2], \"links\": [\n[0, 1]]}", ":2: an edge ends at `0`, which is not among the nodes"),
            ("{\"links\": [\n{\"source\": 1}]}", ":2: an edge needs a source and a target"),
            (
                "[{\"data\": {\"id\": 1}},\n{\"data\": {\"id\": 2, \"source\": 1}}]",
                ":2: this element's `data` has no `target`",
            ),
            ("[0, 0, []]\n[1, [[0, 1]]]", ":2: a line of Giraph's JSON"),
        ],
    );
}

#[test]
fn limits_hold_before_anything_is_made() {
    let many: String = (0..23_000).map(|v| format!("{v} ")).collect();
    assert_refused(
        "g.graph",
        &[
            ("%%MatrixMarket matrix coordinate pattern general\n4000000000 4000000000 1\n", "50,000,000 vertices"),
            ("%%MatrixMarket matrix array real general\n40000000 40000000\n", "500,000,000 edges"),
            ("*Vertices 99999999999999999999999\n", "50,000,000 vertices"),
            ("p sp 1 999999999999\n", "500,000,000 edges"),
            ("999999999 1\n", "50,000,000 vertices"),
            (&format!("graph {{ {{{many}}} -- {{{many}}} }}"), "500,000,000 edges"),
            (&format!("graph {{ edge [{}] }}", many.replace(' ', "=1 ")), "200 default attributes"),
            (&format!("graph {}", "{".repeat(9999)), "100 levels of nesting"),
            (&"graph [ ".repeat(9999), "100 levels of nesting"),
            (&"<graphml><graph><node id='a'>".repeat(9999), "100 levels of nesting"),
            (&format!("<graphml>{}", "<graph><node id='a'>".repeat(9999)), "100 levels of nesting"),
            (&format!("[0, {}{}, []]", "[".repeat(9999), "]".repeat(9999)), "100 levels of nesting"),
        ],
    );
}

#[test]
fn containers() {
    let packed = gzipped("1 2\n".repeat(50).as_bytes());
    assert_says(load("g.gz", &packed[..packed.len() - 9]).unwrap_err(), "g.gz: the gzip data is damaged or cut short");
    assert_says(load("g.xlsx", b"PK\x03\x04...").unwrap_err(), "a zip archive, or a workbook");
    assert_says(
        load("g.tgz", gzipped(&[&[b'x'; 257][..], b"ustar\0"].concat())).unwrap_err(),
        "the tar archive is damaged",
    );
}
