//! Tables that are not one edge a row, and the doubts that a flag settles.

use superstep_base::{Random, Remedy, test_seed};
use superstep_formats::{GraphFormat, ReadOptions};

use crate::{assert_reads, assert_says, doubts, load, load_with, records, vertices};

#[test]
fn adjacency_lists() {
    assert_reads("g.adjlist", &[("# by networkx\n1 2 3\n2 3\n3\n", "1>2 1>3 2>3"), ("a b\nb c\n", "a>b b>c")]);
    assert_reads(
        "",
        &[
            ("1 2 3\n2 4\n3 4 5\n4\n5 1\n", "1>2 1>3 2>4 3>4 3>5 5>1"),
            ("oak,elm,ash,yew\nelm,ash,,\nfir,,,\n", "oak>elm oak>ash oak>yew elm>ash"),
            ("a;b;c\nb;c\n", "a>b a>c b>c"),
            ("a b c d\nb c\nc\nd a\n", "a>b a>c a>d b>c d>a"),
            ("node,neighbours\na,b,c\nb,d\n", "a>b a>c b>d"),
            ("1: 2 3\n2: 3\n3:\n", "1>2 1>3 2>3"),
            ("New York: Boston, Los Angeles\nBoston:\n", "New York>Boston New York>Los Angeles"),
            ("a: ['b', 'c']\nb: []\n", "a>b a>c"),
        ],
    );
    assert_eq!(vertices(&load("g.adjlist", "a b\nc\n").unwrap().graph), "a b c");
}

#[test]
fn an_optional_weight_or_a_name_with_spaces_makes_no_adjacency_list() {
    assert_reads("", &[("1 2 3\n2 3\n", "1>2:3 2>3:1"), ("a,b,friend\nb,c\n", "a>b b>c")]);
    assert_says(doubts("", "1 2 3\n2 3\n"), "add --format adjacency-list");
    assert_says(doubts("", "1 2 3\n2 3\n3\n"), "with no weights\n  To read one edge a row, add --format edgelist");
    for text in ["New York Los Angeles\nLos Angeles Chicago\n", "1 2 5 1300000000\n2 3\n", "a b 1.5\nb c 2\nc\n"] {
        assert_says(records(load("", text)), "To read it as an adjacency list, add --format adjacency-list");
    }
}

#[test]
fn square_matrices() {
    assert_reads(
        "",
        &[
            (",a,b,c\na,0,2,0\nb,0,0,3\nc,4,0,0\n", "a>b:2 b>c:3 c>a:4"),
            ("Who knows whom\n\nname;a;b;c\na;1;1;\nb;1;;1\nc;;1;\n", "a-a a-b b-c"),
            ("\ta\tb\nb\t0,5\t-\na\t-\t0,5\n", "b-a:0.5"),
            ("\"a\" \"b\"\n\"a\" 0 1\n\"b\" 0 0\n", "a>b"),
            ("\"\",\"X1\",\"X2\"\n\"1\",NA,1\n\"2\",0,NA\n", "1>2"),
            (",0,1,2\n0,0.0,1.0,0.0\n1,1.0,0.0,0.0\n2,0.0,0.0,0.0\n", "0-1"),
            ("a,b,c,d\n0,1,0,0\n0,0,1,0\n0,0,0,1\n0,0,0,0\n", "a>b b>c c>d"),
        ],
    );
    assert_eq!(records(load_with("", ",a,b\na,0,1\nb,1,0\n", |o| o.directed = Some(true))), "a>b b>a");
    let as_matrix = |text| records(load_with("", text, |o| o.format = Some(GraphFormat::AdjacencyMatrix)));
    assert_eq!(as_matrix("0 1 0\n0 0 1\n0 0 0\n"), "1>2 2>3");
    assert_says(as_matrix(",a,b\na,0,1\nb,x,0\n"), "line 3: the weight `x` is not a number");
    assert_says(as_matrix(",a,b\na,0,1\nb,1,0,1\n"), "line 3: this row has 3 cells, but the matrix has 2 columns");
    assert_says(as_matrix(",a,a\na,0,1\nb,1,0\n"), "two columns of the matrix are labelled `a`");
}

#[test]
fn two_mode_matrices() {
    assert_reads(
        "",
        &[
            (",x,y,z\nann,1,0,1\nbo,0,2,0\n", "ann-x:1 ann-z:1 bo-y:2"),
            ("person,chess,choir\nann,1,0\nbo,1,1\n", "ann-chess bo-chess bo-choir"),
            (",2019,2020\nann,3,0\n", "ann-2019:3"),
            (",1,2,3\n1,1,0,0\n2,0,1,1\n", "L1-R1 L2-R2 L2-R3"),
            // pandas numbers the rows of an edge list.
            (",u,v\n0,1,2\n1,2,3\n", "1>2 2>3"),
            (",u,v,weight\n0,0,1,1\n1,1,0,1\n", "0>1:1 1>0:1"),
        ],
    );
    assert_says(doubts("", ",a,b,c\na,0,1,1\nx,1,0,0\n"), "To keep rows and columns apart, add --bipartite");
    assert_says(doubts("", "who,p,q,r\nann,3,4,5\nbo,5,2,1\n"), "add --format adjacency-matrix");
}

/// Larger than the sample from which the layout is told.
#[test]
fn every_layout_gives_the_edge_list_s_graph() {
    let mut random = Random::new(test_seed(5));
    for (round, n) in [5, 9, 30, 230, 6, 12, 40, 210].into_iter().enumerate() {
        let (gap, name) =
            ([",", "\t", ";"][round % 3], |v: usize| if round < 4 { format!("v{v}") } else { v.to_string() });
        let mut joined = vec![vec![false; n]; n];
        (0..n).for_each(|v| (0..=v % 4).for_each(|step| joined[v][(v + 1 + step) % n] = true));
        (0..n).for_each(|_| joined[random.below(n / 2)][random.below(n)] = true);
        let targets = |v: usize| (0..n).filter(|&w| joined[v][w]).map(name).collect::<Vec<_>>();
        let rows = |row: &dyn Fn(usize) -> Vec<String>| (0..n).map(|v| row(v).join(gap) + "\n").collect::<String>();
        let edges = rows(&|v| vec![targets(v).iter().map(|w| format!("{} {w}\n", name(v))).collect()]);
        let matrix =
            rows(&|v| [name(v)].into_iter().chain(joined[v].iter().map(|&it| u8::from(it).to_string())).collect());
        for (file, text) in [
            ("g.csv", format!("{gap}{}\n{matrix}", (0..n).map(name).collect::<Vec<_>>().join(gap))),
            ("g.txt", rows(&|v| [vec![name(v)], targets(v)].concat())),
            ("g.sif", rows(&|v| [vec![name(v), "pp".into()], targets(v)].concat()).replace(gap, " ")),
        ] {
            assert_eq!(
                records(load_with(file, &text, |o| o.directed = Some(true))),
                records(load("", &edges)),
                "{text}"
            );
        }
    }
}

#[test]
fn sif() {
    assert_reads("g.sif", &[("a pp b c\nd\n", "a>b a>c"), ("p 53\tbinds to\tq\r\n", "p 53>q")]);
    assert_says(records(load("g.sif", "a pp b\na b\n")), "g.sif:2: the interaction `b` has no target");
    assert_says(doubts("", "a pp b\nb pd c\n"), "To read it as SIF, add --format sif");
}

#[test]
fn tuples_are_names_whatever_the_separator() {
    for gap in [" ", ",", "\t", ";"] {
        for (third, weights) in
            [("", ["", ""]), ("{}", ["", ""]), ("{'a': (1, 2), 'weight': 2}", [":2"; 2]), ("2", [":2"; 2])]
        {
            let rows = [["(0, 0)", "(0, 1)", third], ["(0, 1)", "((1, 'a b'), 2)", third]];
            let text = rows.map(|row| row.join(gap).trim_end_matches(gap).to_owned()).join("\n");
            let wanted = format!("(0, 0)>(0, 1){} (0, 1)>((1, 'a b'), 2){}", weights[0], weights[1]);
            assert_eq!(records(load("", &text)), wanted, "{text}");
        }
    }
    assert_reads("g.adjlist", &[("(0, 0) (1, 0) (0, 1)\n(1, 0)\n", "(0, 0)>(1, 0) (0, 0)>(0, 1)")]);
    assert_reads(
        "",
        &[("Paris (France),Rome (Italy)\nRome (Italy),Bern\n", "Paris (France)>Rome (Italy) Rome (Italy)>Bern")],
    );
}

#[test]
fn ids_of_two_kinds_that_overlap_are_doubted() {
    for header in ["userId,itemId", "user_id,movie_id", "Author,Paper"] {
        assert_says(doubts("", &format!("{header}\n1,2\n2,1\n")), "To keep the two sides apart, add --bipartite");
        assert_eq!(doubts("", &format!("{header}\n1,7\n2,8\n")), "");
    }
    for header in ["user_id,friend_id", "Employee ID,Manager ID", "from_id,to_id", "user1_id,user2_id", "id1,id2"] {
        assert_eq!(doubts("", &format!("{header}\n1,2\n2,1\n")), "", "{header}");
    }
    assert_says(records(load_with("", "graph { 1 -- 2 }", |o| o.bipartite = true)), "no sides to number apart");
}

#[test]
fn a_simple_graph_keeps_the_first_of_each_pair() {
    let simple = |text, directed| records(load_with("", text, |o| (o.simple, o.directed) = (true, directed)));
    let text = "a b 1\nb a 2\nb b 3\na b 4\nb c 5\n";
    assert_eq!([simple(text, None), simple(text, Some(false))], ["a>b:1 b>a:2 b>c:5", "a-b:1 b-c:5"]);
    assert_eq!(
        simple("from,to,type\na,b,directed\na,b,undirected\nb,c,undirected\nc,b,directed\n", None),
        "a>b b>a b-c"
    );
    assert_eq!([doubts("", text), doubts("", "% sym\n1 2\n1 2\n2 2\n")], ["", ""]);
    let many: String = (0..60_000).map(|v| format!("{v} {0}\n{0} {v}\n", v + 1)).collect();
    assert_says(doubts("", &format!("% sym\n{many}")), "listed both ways");
}

/// The page's buttons go through `apply`.
#[test]
fn each_remedy_settles_its_doubt() {
    for (text, wanted) in [
        ("userId,itemId\n1,1\n", "L1>R1"),
        ("% sym\n1 2\n2 1\n", "1-2"),
        ("1 2 3\n2 3\n", "1>2 1>3 2>3"),
        ("1 2\n2 3 1\n", "1>2 2>3 2>1"),
        ("who,p,q,r\nann,3,4,5\n", "ann-p:3 ann-q:4 ann-r:5"),
        ("0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n", "1-2 2-3 3-4"),
        ("a b 1,000\n", "a>b:1000"),
        ("a;b;1.250\n", "a>b:1.25"),
        ("a b 1400000100\n", "a>b:1400000100"),
        ("a b 2019\n", "a>b"),
        ("wer,wen\nann,bob\nbob,cy\n", "ann>bob bob>cy"),
    ] {
        let remedies = |options: &ReadOptions| -> Vec<Remedy> {
            match load_with("", text, |o| *o = options.clone()) {
                Ok(loaded) => loaded.reading.unwrap().doubts.into_iter().flat_map(|doubt| doubt.remedies).collect(),
                Err(error) => error.fault().remedies.clone(),
            }
        };
        let mut options = ReadOptions::default();
        options.apply(&remedies(&options)[0]);
        assert_eq!((&*records(load_with("", text, |o| *o = options.clone())), remedies(&options)), (wanted, vec![]));
    }
}
