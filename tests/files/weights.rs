//! Which column or attribute gives the weights.

use superstep_graph::Sketch;

use crate::{assert_reads, assert_says, doubts, load, load_with, records};

const NAMES: [&str; 5] = ["weight", "Value", "LENGTH", "distance", "Cost"];

#[test]
fn the_first_of_the_five_names_wins_in_every_format() {
    for (rank, better) in NAMES.iter().enumerate() {
        // The edge that comes first has only an attribute of a worse rank.
        for worse in NAMES[rank + 1..].iter().chain(&["lanes"]) {
            for text in [
                format!("{worse},source,target,{better}\nx,a,b,\n9,b,c,2\n"),
                format!("a b {{'{worse}': 'x'}}\nb c {{'{better}': 2, '{worse}': 9}}\n"),
                format!("digraph {{ a -> b [{worse}=x]; b -> c [{better}=2, {worse}=9] }}"),
                format!(r#"[["a", "b", {{"{worse}": 7}}], ["b", "c", {{"{better}": 2, "{worse}": 9}}]]"#),
                format!(
                    "graph [ directed 1 edge [ source \"a\" target \"b\" {worse} 7 ]
                     edge [ source \"b\" target \"c\" {better} 2 {worse} 9 ] ]"
                ),
                format!(
                    "<graphml><graph><edge source='a' target='b'><data key='{worse}'>7</data></edge>
                     <edge source='b' target='c'><data key='{better}'>2</data></edge></graph></graphml>"
                ),
            ] {
                assert_eq!(records(load("", &text)), "a>b:1 b>c:2", "{text}");
            }
        }
    }
    assert_reads("g.csv", &[("length,u,v\n2,a,b\n", "a>b:2"), ("key,value\na,b\n", "key>value a>b")]);
    assert_reads("", &[(r#"digraph { edge [weight=""]; a -> b [cost=3] }"#, "a>b:3")]);
    for text in ["digraph { a -> b [cost=1]\nb -> c [cost=high] }", "from,to,x,cost\nb,c,1,high\n"] {
        assert_says(records(load("", text)), "line 2: the weight `high` is not a number");
        assert_says(records(load("", text)), "“cost”. Choose others with --weight, or none with --unweighted.");
    }
}

#[test]
fn a_heading_tells_a_point_in_time_from_a_duration() {
    let read = |heading: &str| records(load("g.csv", format!("from,to,{heading}\na,b,2019\n")));
    for heading in ["year", "Date", "TIMESTAMP", "time_stamp", "startDate", "Birth Year", "created_at", "Date/Time"] {
        assert_eq!(read(heading), "a>b", "{heading}");
    }
    for heading in ["time", "years", "days", "duration", "update", "candidates", "trips per year", "km/year"] {
        assert_eq!(read(heading), "a>b:2019", "{heading}");
    }
    assert_eq!(doubts("g.csv", "from,to,year\na,b,2019\n"), "");
    assert_reads("g.csv", &[("year,u,v\n2019,a,b\n", "a>b"), ("a,b,2019-01-05\n", "a>b"), ("a;b;05.01.2019\n", "a>b")]);
    assert_says(doubts("g.txt", "a b 2019\nb c 2021\n"), "column 3 was read as weights, but it could hold years");
}

#[test]
fn a_column_of_only_unix_times_is_not_weights() {
    assert_reads(
        "g.txt",
        &[
            ("1 2 1400000100\n2 3 999999999\n", "1>2 2>3"),
            ("from,to,time\na,b,1400000100.25\n", "a>b"),
            ("a b 1400000100000\nb c 1400000100000000000\n", "a>b:1400000100000 b>c:1400000100000000000"),
            ("a b 1400000100000\n", "a>b"),
            ("a b 5000000000\n", "a>b:5000000000"),
            ("from,to,cost\na,b,1400000100\n", "a>b:1400000100"),
            ("% asym posweighted\n1 2 1400000100\n", "1>2:1400000100"),
        ],
    );
    let times = "1 2 1400000100\n".repeat(1000);
    assert_says(doubts("g.txt", &times), "column 3 holds only Unix times");
    assert!(!load("g.txt", &times).unwrap().graph.summary().weighted);
    assert!(load_with("g.txt", &times, |o| o.weight = Some("3".into())).unwrap().graph.summary().weighted);
    assert!(load("g.txt", times + "2 3 7\n").unwrap().graph.summary().weighted);
}

#[test]
fn a_comma_that_could_group_thousands_is_never_taken_for_a_point_in_silence() {
    let mut sketch = Sketch::new(true).with_text("a b").unwrap();
    for (typed, weight) in [("1,5", Some(1.5)), ("0,125", Some(0.125)), (" ", None), ("1.000", Some(1.0))] {
        sketch.set_typed_weight(0, typed).unwrap();
        assert_eq!(sketch.edges[0].weight, weight);
    }
    let cause = "in the weight `1,000`, `,` could mark decimals or thousands";
    assert_says(sketch.set_typed_weight(0, "1,000").unwrap_err(), cause);
    assert_says(sketch.with_text("a b 1,000").unwrap_err(), cause);
    for text in ["a;b;1,000\nb;c;2,125\n", "a,b,\"1,000\"\n", "a\tb\t1,000\n", "graph { a -- b [weight=\"1,000\"] }"] {
        assert_says(records(load("", text)), cause);
    }
    assert_says(doubts("g.csv", "a;b;1,125\n"), "the comma was read as a decimal comma, but it could mark thousands");
    assert_eq!(records(load("g.csv", "a;b;1,000\nb;c;0,500\n")), "a>b:1 b>c:0.5");
}

#[test]
fn digits_may_be_grouped() {
    let read = |weights: &[&str]| {
        let text: String = weights.iter().map(|weight| format!("a\tb\t{weight}\n")).collect();
        records(load("g.tsv", text)).replace("a>b:", "")
    };
    assert_eq!(read(&["1,250.5", "2,000", "1.125"]), "1250.5 2000 1.125");
    assert_eq!(read(&["1 250,5", "1\u{a0}000", "1'000", "−1.250,5"]), "1250.5 1000 1000 -1250.5");
    // A later weight shows how an earlier one was meant.
    assert_eq!(read(&["2.000", "7", "1.250,5"]), "2000 7 1250.5");
    assert_eq!(read(&["2,000", "1,000,000"]), "2000 1000000");
    assert_says(
        read(&["1.5", "2,5"]),
        "g.tsv:2: the weight `2,5` does not fit the decimal point of the weights above it",
    );
    assert_says(read(&["1.250", "2,125"]), "g.tsv:2: in the weight `2,125`, `,` could mark decimals or thousands");
    assert_eq!(records(load_with("", "a b 1.250\n", |o| o.decimal = "comma".parse().ok())), "a>b:1250");
}
