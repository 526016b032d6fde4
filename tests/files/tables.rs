//! Edge lists, CSV and lists of vertices, as people and programs write them.

use superstep_base::{File, Random, test_seed};
use superstep_formats::{GraphFormat, ReadOptions, probe_format, read};
use superstep_graph::Id;

use crate::{assert_reads, assert_says, doubts, load, load_with, records, vertices};

#[test]
fn edge_lists() {
    assert_reads(
        "g.txt",
        &[
            ("1 2\n2 3", "1>2 2>3"),
            ("\u{feff}1\t2\r\n\r\n  2   3  \r\n", "1>2 2>3"),
            ("1 2\r2\t3\r", "1>2 2>3"),
            ("1 1\n1 2\n1 2\n", "1>1 1>2 1>2"),
            ("a b 2.5\nb c -1e-3\nc a\n", "a>b:2.5 b>c:-0.001 c>a:1"),
            ("1 2 0,5\n2 3 4\n", "1>2:0.5 2>3:4"),
            ("a b 2 # toll\n// closed\n% old\nb c 3\n", "a>b:2 b>c:3"),
            ("\"New York\" Boston 3\n", "New York>Boston:3"),
            ("a b {}\nb c {'year': 1999, 'weight': 2}\n", "a>b:1 b>c:2"),
            ("a b {'weight': np.float64(2.5)}\n", "a>b:2.5"),
            ("from to km\na b 3\n", "a>b:3"),
            ("start end\nend start\n", "start>end end>start"),
            ("1 2 7 1300000000\n", "1>2"),
        ],
    );
}

#[test]
fn snap_and_konect_headers() {
    assert_reads(
        "g.txt",
        &[
            ("# Directed graph (each unordered pair of nodes is saved once)\n# FromNodeId\tToNodeId\n3\t1\n", "3>1"),
            ("# Undirected graph: g.txt\n# Nodes: 2 Edges: 1\n3\t1\n", "3-1"),
            ("% sym unweighted\n1\t2\n", "1-2"),
            ("% asym posweighted\n% 2 3 3\n1 2  1.6e-2\n2 3  4\n", "1>2:0.016 2>3:4"),
            ("% asym posweighted\n1 2 5 1300000000\n", "1>2:5"),
            ("% sym unweighted\n1 2 1 1300000000\n2 3\n", "1-2 2-3"),
            ("% bip unweighted\n1 1\n1 2\n", "L1-R1 L1-R2"),
        ],
    );
}

#[test]
fn csv() {
    assert_reads(
        "g.csv",
        &[
            ("1,2\n3,4\n", "1>2 3>4"),
            ("1,2,0.5\n3,4,2\n", "1>2:0.5 3>4:2"),
            ("ann,bob\nbob,cy\n", "ann>bob bob>cy"),
            ("\u{feff}Source,Target,Weight\r\na, b ,2\r\n,,\r\n", "a>b:2"),
            ("VALUE,Target,Year,Source\n2,b,1999,a\n", "a>b:2"),
            ("source,target,value,weight\na,b,1,2\n", "a>b:2"),
            ("origin,destination,count\nABE,ATL,853\n", "ABE>ATL:853"),
            ("source,target,year,km\na,b,1999,3\n", "a>b"),
            ("source,target\n\"Poe, E. \"\"A.\"\"\",b\n", "Poe, E. \"A.\">b"),
            ("Roads\n\nSOURCE;TARGET;WEIGHT\nZürich;Köln;1,5\n", "Zürich>Köln:1.5"),
            ("Source,Target,Type\na,b,Undirected\nb,c,undirected\n", "a-b b-c"),
            ("#rust,#wasm\n#wasm,#web\n", "#rust>#wasm #wasm>#web"),
            ("#Exported by me, today\n1,2\n3,4\n", "1>2 3>4"),
            (",u,v\n0,a,b\n1,b,c\n", "a>b b>c"),
            ("weight,u,v\n2,a,b\n", "a>b:2"),
            ("source,target\na,b\nsource,target\nc,d\n", "a>b c>d"),
            ("a,b,NA\nc,d,4\n", "a>b c>d"),
        ],
    );
    assert_reads("g.txt", &[("1,2\n3,4\n", "1>2 3>4"), ("a|b\nb|c\n", "a>b b>c")]);
    assert_reads("g.tsv", &[("New York\tLos Angeles\t3\n", "New York>Los Angeles:3")]);
    assert_reads("g.tsv", &[("#node1\tnode2\tid\tscore\nA\tB\t17\t0.9\n", "A>B")]);
}

#[test]
fn a_hashtag_is_a_name_and_not_a_comment() {
    for name in ["g.csv", "g.txt"] {
        assert_reads(
            name,
            &[
                ("#2024goals,#rust\n#1,#🦀\n", "#2024goals>#rust #1>#🦀"),
                ("source,target\n# a note, with a comma\n#2024,ann\n%20x,bob\n#----,----\n", "#2024>ann %20x>bob"),
                ("1,2\n#2,3\n3,4\n", "1>2 3>4"),
                (
                    "#rust #wasm\n# a note\nann #rust\n#2024goals bob\n#three word note\n",
                    "#rust>#wasm ann>#rust #2024goals>bob",
                ),
                ("#nodes #edges\n1 2\n#2 3\n#it's \"open\n3 4\n", "1>2 3>4"),
            ],
        );
    }
    assert_says(
        doubts("g.txt", "ann bob\n#rust ann\n"),
        "`#rust ann` was skipped as a comment, but it could be an edge",
    );
    assert_says(doubts("g.txt", "#rust ann\nann bob\n"), "`#rust ann` was skipped as a comment");
    assert_eq!([doubts("g.txt", "1 2\n#2 3\n"), doubts("g.txt", "# my note\n#from to\nann bob\n")], ["", ""]);
}

#[test]
fn a_dynamic_network_is_read_as_it_stands_after_its_last_event() {
    assert_reads(
        "out.g",
        &[
            ("% sym dynamic\n1 2 +1 100\n2 3 +1 200\n2 1 -1 300\n", "2-3"),
            ("% asym dynamic\n1 2 +1 100\n2 1 +1 200\n2 1 -1 300\n", "1>2"),
            ("% asym dynamic\n1 2 -1 300\n1 2 +1 100\n2 3 +1 400\n2 3 -1 200\n", "2>3"),
            ("% asym dynamic\n1 2 1\n1 2 -1\n1 2 1\n1 2 1\n3 4 -1\n", "1>2"),
            ("% asym unweighted\n1 2 1 100\n2 3 1 150\n1 2 -1 200\n", "2>3"),
            ("% bip dynamic\n1 2 +1 1\n2 1 -1 2\n", "L1-R2"),
            ("% asym signed\n1 2 -1 100\n", "1>2:-1"),
        ],
    );
    assert_eq!(vertices(&load("", "% sym dynamic\n1 2 +1 1\n1 2 -1 2\n").unwrap().graph), "1 2");
}

#[test]
fn networkx_attributes_are_read_whatever_the_separator() {
    let rows = [
        [
            "a",
            "b",
            r#"{'note': "it's {'weight': 9}, or so", 'inner': {'weight': 8, 'x': [1, 2]}, 'weight': 4, 'km': 1}"#,
        ],
        ["b", "c", r#"{"name": "x", "other": "y", "weight":7.5,"km":2}"#],
        ["c", "d", "{'weight': None, 'length': 3}"],
    ];
    for separator in [" ", ",", ", ", ";", "\t", "|"] {
        let text = rows.map(|row| row.join(separator)).join("\n");
        assert_eq!((&*records(load("g.csv", &text)), &*doubts("g.csv", &text)), ("a>b:4 b>c:7.5 c>d:1", ""), "{text}");
        assert_eq!(records(load_with("g.csv", &text, |o| o.weight = Some("km".into()))), "a>b:1 b>c:2 c>d:1");
        assert_says(records(load_with("g.csv", &text, |o| o.weight = Some("mk".into()))), "no edge has an attribute");
    }
    assert_reads(
        "g.csv",
        &[
            ("a,b,{'year': 1990, 'weight': 4},\n", "a>b:4"),
            (r#""a","b","{'year': 1990"," 'weight': 4}""#, "a>b:4"),
            (r#"a,b,"{'year': 1990, 'weight': 4}""#, "a>b:4"),
        ],
    );
}

#[test]
fn words_after_the_ends_are_not_dropped_in_silence() {
    assert_says(doubts("g.txt", "Ann Lee Bob Ray\n"), "from `Ann` to `Lee`, with `Bob Ray` as data; put quotes");
    assert_says(doubts("g.txt", "New York Boston\n"), "with `Boston` as data");
    assert_says(doubts("g.csv", "oak,elm,ash,yew\nelm,oak,ash,yew\n"), "with `ash yew` as data");
    assert_eq!(doubts("g.csv", "source,target,kind\nann,bob,friend\n"), "");
}

#[test]
fn utf_16_is_read_behind_its_mark() {
    let bytes: Vec<u8> = "\u{feff}Zoë\tBo\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(records(load("g.txt", bytes)), "Zoë>Bo");
}

#[test]
fn a_file_of_both_kinds_is_directed_with_some_arcs_each_way() {
    let graph = load("g.csv", "Source,Target,Type\nd,a,\na,b,Directed\nb,c,Undirected\n").unwrap().graph;
    assert_eq!((graph.summary().directed, graph.summary().edges), (true, 3));
    assert_eq!(graph.to_petgraph().edge_count(), 4);
}

#[test]
fn ids_are_integers_only_if_all_names_are_plain() {
    let ids = |text: &str| {
        let graph = load("g.txt", text).unwrap().graph;
        (0..graph.num_vertices()).map(|v| graph.id(v)).collect::<Vec<_>>()
    };
    let texts = |names: &[&str]| names.iter().map(|&name| Id::Text(name.into())).collect::<Vec<_>>();
    assert_eq!(ids("10 9\n-1 9223372036854775807"), [-1, 9, 10, i64::MAX].map(Id::Int));
    assert_eq!(ids("10 9\n007 7"), texts(&["007", "10", "7", "9"]));
    assert_eq!(ids("NA nan\né Z\n7.0 null"), texts(&["7.0", "NA", "Z", "nan", "null", "é"]));
    assert_eq!(ids("1 9223372036854775808"), texts(&["1", "9223372036854775808"]));
}

#[test]
fn the_user_overrules_the_file() {
    let table = "source,target,year,km\na,b,1999,3\n";
    let weight = |name: &str, text| records(load_with("g.csv", text, |o| o.weight = Some(name.into())));
    assert_eq!(weight("KM", table), "a>b:3");
    assert_eq!(weight("4", "a,b,1999,3\n"), "a>b:3");
    assert_says(weight("yaer", table), "Did you mean `year`?");
    assert_says(weight("km", "a,b,3\n"), "give the column's number, from 1 to 3");
    assert_eq!(records(load_with("g.csv", table, |o| o.directed = Some(false))), "a-b");
    let format = |name: &str| records(load_with("g.graph", "a,x b\n", |o| o.format = name.parse().ok()));
    assert_eq!([format("edgelist"), format("csv")], ["a,x>b", "a>x b"]);
    assert_says("cvs".parse::<GraphFormat>().unwrap_err(), "Did you mean `csv`?");
}

#[test]
fn the_user_chooses_ends_header_and_direction() {
    let table = "year,a,b,km\n1999,x,y,3\n";
    let with = |text, change: fn(&mut ReadOptions)| records(load_with("g.csv", text, change));
    assert_eq!(with(table, |o| (o.source, o.target) = (Some("B".into()), Some("2".into()))), "y>x");
    assert_eq!(with("from,to\na,b\n", |o| o.source = Some("to".into())), "b>a");
    assert_says(with(table, |o| (o.source, o.target) = (Some("a".into()), Some("2".into()))), "both ends");
    assert_eq!(with("from,to\na,b\n", |o| o.header = Some(false)), "from>to a>b");
    assert_eq!(with("x,y\na,b\n", |o| o.header = Some(true)), "a>b");
    assert_eq!(with("# from,to\na,b\n", |o| o.header = Some(true)), "a>b");
    assert_eq!(with("a,b,1\nb,c,heavy\n", |o| o.unweighted = true), "a>b b>c");
    assert_eq!(with("% sym\n1 2\n", |o| o.directed = Some(true)), "1>2");
}

#[test]
fn a_header_is_told_from_an_edge_between_names() {
    assert_reads(
        "g.csv",
        &[
            ("person,friend\nann,bob\n", "ann>bob"),
            ("Employee ID,Manager ID\ne7,e9\n", "e7>e9"),
            ("person,pal\nAnn,Bob\n", "Ann>Bob"),
            ("score,protein1,protein2,x\n9,p53,mdm2,1\n", "p53>mdm2"),
            ("id,u,v\n1,a,b\n2,b,c\n", "a>b b>c"),
            ("Exported,today\norigin,destination,km\na,b,3\n", "a>b:3"),
            ("from,to,km\n-,-,-\na,b,3\n", "a>b:3"),
            ("from,to\n\u{feff}a,b\n", "\u{feff}a>b"),
            ("Title\nSource,Target,Source Value,Target Value\n'=a,b,1,2\nc,,3\n", "=a>b"),
            ("sep=;\na;b\n", "a>b"),
            ("| from | to |\n|---|---|\n| a | b |\n", "a>b"),
            ("node1,node2\nnode3,node4\n", "node1>node2 node3>node4"),
            ("teacher,student\nstudent,school\n", "teacher>student student>school"),
        ],
    );
}

#[test]
fn what_could_mean_something_else_is_doubted() {
    assert_says(
        doubts("g.csv", "wer,wen\nann,bob\nbob,cy\n"),
        "`wer wen`, was read as an edge, but it could be a header",
    );
    assert_says(doubts("g.txt", "4 3\n1 2\n2 3\n3 4\n"), "could be the numbers of vertices and edges");
    assert_says(doubts("g.csv", "a;b;1.250\nb;c;3\n"), "`1.250`, the point was read as a decimal point");
    assert_says(doubts("g.txt", "go from\nfrom to\nto be\n"), "`go from` stands above the header");
    assert_says(doubts("g.csv", "from,to,km\na,b,n/a\nb,c,3\n"), "there are numbers in column “km”");
    assert_says(doubts("g.csv", "from,to\nBern,b\nb,BERN\n"), "`BERN` and `Bern` are two vertices");
    assert_says(doubts("g.txt", "Zo\u{eb} b\nb Zoe\u{308}\n"), "are two vertices");
    assert_says(doubts("g.txt", "1.0 2.0\n"), "`1.0` is not a plain whole number");
    for text in ["ann,bob\nbob,cy\ncy,di\n", "a;b;1.250\nb;c;0.5\n", "1,2\n3,4\n5,6\n"] {
        assert_eq!(doubts("g.csv", text), "");
    }
}

#[test]
fn a_refused_table_still_shows_its_columns() {
    let file = File { name: "", bytes: b"from;to;weight\na;b;heavy\n" };
    assert_says(read(file, None, &ReadOptions::default(), &mut |_| {}).unwrap_err(), "line 2: the weight `heavy`");
    let found = probe_format(file, &ReadOptions::default()).unwrap().columns.found;
    assert_eq!((&*found[2].title, &*found[2].key, &*found[2].samples[0]), ("weight", "3", "heavy"));
}

/// A space before each row keeps the fast path from it.
#[test]
fn the_fast_path_reads_as_the_general_one() {
    let mut random = Random::new(test_seed(2));
    for round in 0..400 {
        let (separator, end) = ([" ", "\t", ",", ";"][round % 4], ["\n", "\r\n", "\r"][round % 3]);
        let name = |random: &mut Random| match random.below(60) {
            0 => ["007", "-3", "x", "9223372036854775808", "1.0", "00"][random.below(6)].to_owned(),
            _ => (random.bits() >> (1 + random.below(63))).to_string(),
        };
        let row = |_| {
            let weight = ["2", "0.5", "-1e3", "1.250", "7"][random.below(5)];
            let words = ["rail", "12", "2019-01-05", "a/b", "007", "", "é", "\"q\""];
            let [kind, code] =
                [(); 2].map(|()| words[random.below(if round % 7 == 0 && round % 4 > 0 { 8 } else { 5 })]);
            [&*name(&mut random), &name(&mut random), weight, kind, code][..2 + round / 4 % 4].join(separator) + end
        };
        let rows: Vec<String> = (0..if round < 8 { 600 } else { 20 }).map(row).collect();
        let format = [GraphFormat::Edgelist, GraphFormat::Tsv, GraphFormat::Csv, GraphFormat::Csv][round % 4];
        let weight = (round / 4 % 4 > 1 && round % 5 < 3).then(|| "3".to_owned());
        let read = |text: String| {
            let loaded =
                load_with("", text, |o| (o.format, o.header, o.weight) = (Some(format), Some(false), weight.clone()));
            let data = |record| loaded.as_ref().ok().map(|loaded| loaded.graph.edge_data(record));
            ((0..rows.len()).map(data).collect::<Vec<_>>(), records(loaded))
        };
        assert_eq!(read(rows.concat()), read(format!(" {}", rows.join(" "))), "{rows:?}");
    }
}

#[test]
fn the_notes_tell_what_was_decided() {
    let notes = |text: &str| load("g.csv", text).unwrap().notes.join(", ");
    assert_eq!(notes("to,from,km\na,b,3\n"), "edges from column “from” to column “to”, weights from column “km”");
    assert_eq!(notes("a,b,3\nb,c,\n"), "weights from column 3, weight 1 for 1 edge with none, no header");
    assert_eq!(notes("ann,bob\nbob,cy\n"), "no weights, no header");
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    let cases: &[(&str, &[u8], &str)] = &[
        ("g.txt", b"# c\n\na b 1\nb c heavy\n", "g.txt:4: the weight `heavy` is not a number"),
        ("g.txt", b"a b 1\r\nb c NaN\r\n", "g.txt:2: the weight `NaN` is not a number"),
        ("g.txt", b"a b\rc\r", "g.txt:2: an edge needs a source and a target"),
        ("g.txt", b"a b\nb c 2\n", "g.txt:2: this row has 3 columns"),
        ("g.txt", b"New York Boston\nBoston Chicago\n", "g.txt:2: this row has 2 columns"),
        ("g.txt", b"1 2 5 4\n2 3\n", "g.txt:2: this row has 2 columns"),
        ("g.txt", b"a b 1,000\n", "g.txt:1: in the weight `1,000`, `,` could mark decimals or thousands"),
        ("g.txt", b"a b\n\"c d\n", "g.txt:2: a quotation mark is never closed"),
        ("g.txt", b"a b\nK\xf6ln b\n", "g.txt:2: the file is not UTF-8 text"),
        ("g.csv", b"source,target\n\"a\nb\",c\n\n,d\n", "g.csv:5: an edge needs a source and a target"),
        ("g.csv", b"a,b\n\"c,d\ne,f\n", "g.csv:2: a quotation mark is never closed"),
        ("g.csv", b"a,b\n# see,\"this\nc,d\n", "g.csv:2: a quotation mark is never closed"),
        ("g.csv", b"Source,Target,Type\na,b,Directed\nb,c,Both\n", "g.csv:3: an edge's type is Directed or Undirected"),
        ("g.csv", b"a;b;250\nb;c;1,000\n", "g.csv:2: in the weight `1,000`, `,` could mark decimals or thousands"),
        ("g.txt", b"a b {'weight': 1}\nb c {'weight': 2\n", "g.txt:2: `{'weight': 2` is not a dict of attributes"),
        ("g.txt", b"% sym dynamic\n1 2 +1 5\n1 2 2 6\n", "g.txt:3: `2` is not +1 or -1"),
        ("g.txt", b"", "g.txt: the file is empty"),
    ];
    for (name, text, wanted) in cases {
        let error = load(name, text).unwrap_err();
        assert_says(&error, wanted);
        assert!(!error.fault().while_running);
    }
}

#[test]
fn what_would_pass_for_an_edge_list_is_refused() {
    for (text, wanted) in [
        ("a -> b\nb -> c\n", "`->` between the names"),
        ("(1, 2)\n(2, 3)\n", "in brackets"),
        ("0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n", "adjacency matrix"),
    ] {
        assert_says(load("g.txt", text).unwrap_err(), wanted);
    }
}

fn first_values(edges: &str, list: &str) -> String {
    let (edges, list) =
        (File { name: "e.csv", bytes: edges.as_bytes() }, File { name: "v.txt", bytes: list.as_bytes() });
    match read(edges, Some(list), &ReadOptions::default(), &mut |_| {}) {
        Ok(loaded) => vertices(&loaded.graph),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_list_of_vertices_adds_lone_ones_and_first_values() {
    assert_eq!(first_values("a,b", "a 3\nc\nd 2.5\ne red\n"), "a=3 b c d=2.5 e=red");
    assert_eq!(first_values("1,2", "1,30\n2,40\n"), "1=30 2=40");
    assert_eq!(first_values("1,2", "id;value\n1;0,5\n"), "1=0.5 2");
    assert_eq!(first_values("New York,b", "New York\nb\n"), "New York b");
    assert_eq!(first_values("", "7\n"), "7");
    assert_says(first_values("a,b", "a 1\na 2\n"), "v.txt:2: vertex `a` is given two first values");
    assert_says(first_values("a,b", "a\nb 1 2\n"), "v.txt:2: a row holds a vertex and perhaps its first value");
    assert_says(first_values("a,b", "a 1,000\n"), "v.txt:1: the comma in `a 1,000`");
    assert_says(first_values("a,b", "a;1,000\n"), "v.txt:1: in the value `1,000`");
    assert_says(first_values("a,b", "a\t1,000\n"), "v.txt:1: in the value `1,000`");
}

#[test]
fn any_jumble_gives_a_graph_or_a_line_that_exists() {
    let pieces = [
        "a",
        "é",
        "1",
        "0",
        "2.5",
        " ",
        " ",
        "\t",
        ",",
        ",",
        ";",
        "|",
        "\n",
        "\n",
        "\r",
        "\"",
        "#",
        "%",
        "{",
        "\u{feff}",
        "source",
        "target",
        "weight",
        "type",
        "undirected",
        "% bip x\n",
        "{'weight':",
        "->",
        "\u{a0}",
    ];
    let (mut random, mut graphs) = (Random::new(test_seed(1)), 0);
    for round in 0..3000 {
        let text: String = (0..random.below(16)).map(|_| pieces[random.below(pieces.len())]).collect();
        let file = File { name: ["g.txt", "g.csv"][round % 2], bytes: text.as_bytes() };
        let edges = if round % 3 == 0 { File { name: "e.txt", bytes: b"a b" } } else { file };
        match read(edges, (round % 3 == 0).then_some(file), &ReadOptions::default(), &mut |_| {}) {
            Ok(loaded) => graphs += usize::from(loaded.graph.components() > 0),
            Err(error) => assert!(error.fault().line <= Some(text.split(['\n', '\r']).count()), "{text:?}: {error}"),
        }
    }
    assert!(graphs > 300, "only {graphs} jumbles got as far as a graph");
}
