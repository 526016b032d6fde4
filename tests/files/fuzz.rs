//! Seeded damage to the samples. `FUZZ_ROUNDS` asks for a longer search.

use superstep_base::{File, Random, test_seed};
use superstep_formats::{GraphFormat, ReadOptions, probe_format};
use superstep_graph::Graph;

use crate::exports::assert_reads_back;
use crate::samples::SAMPLES;
use crate::{load, load_with};

const SIF: &str = "a\tbinds\tb\tc d\nb\tpp\ta\ne\n";

const PIECES: &[&str] = &[
    "\n",
    "\r",
    " ",
    "\t",
    "\"",
    "'",
    "\\",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    "&",
    ";",
    ",",
    ":",
    "#",
    "%",
    "*",
    "-",
    "=",
    "/*",
    "0",
    "1",
    "-1",
    "1e999",
    "4294967296",
    "18446744073709551616",
    "é",
    "😀",
    "\u{a0}",
    "\u{feff}",
    "null",
    "\\ud800",
    "&#0;",
    "&#1;",
    "\\u0001",
    "",
];

fn damaged(text: &str, random: &mut Random) -> String {
    let mut text: Vec<char> = text.chars().collect();
    for _ in 0..=random.below(3) {
        let at = random.below(text.len() + 1);
        let end = text.len().min(at + [0, 0, 1, 1, 3, 12, 60][random.below(7)]);
        let other: Vec<char> = SAMPLES[random.below(SAMPLES.len())].text.chars().collect();
        let piece: Vec<char> = match random.below(4) {
            0 => other.iter().skip(random.below(other.len())).take(random.below(30)).copied().collect(),
            1 => text[at..end].repeat(2),
            _ => PIECES[random.below(PIECES.len())].chars().collect(),
        };
        text.splice(at..end, piece);
    }
    text.into_iter().collect()
}

/// A graph that can be exported and read back, or a line that exists. Returns whether it was a graph.
fn assert_sound(text: &str, format: Option<GraphFormat>, flags: usize) -> bool {
    probe_format(File { name: "", bytes: text.as_bytes() }, &ReadOptions::default()).ok();
    match load_with("", text, |o| (o.format, o.simple, o.bipartite) = (format, flags == 0, flags == 1)) {
        Ok(loaded) => {
            if loaded.summary().graph.vertices < 100 {
                assert_reads_back(&loaded.graph);
            }
            true
        }
        Err(error) => {
            assert!(error.fault().line <= Some(text.split(['\n', '\r']).count()), "{error}");
            false
        }
    }
}

#[test]
fn damage_gives_a_sound_graph_or_an_error_on_a_line_that_exists() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    let (mut random, mut graphs) = (Random::new(test_seed(7)), 0);
    for round in 0..rounds {
        let sample = &SAMPLES[round % SAMPLES.len()];
        // SIF is known only by its name.
        let (text, own) = if round % 25 == 0 { (SIF, GraphFormat::Sif) } else { (sample.text, sample.format) };
        let (text, flags) = (damaged(text, &mut random), random.below(16));
        let any = GraphFormat::ALL[random.below(GraphFormat::ALL.len())];
        let format = [None, None, Some(own), Some(any)][random.below(4)];
        let sound = std::panic::catch_unwind(|| assert_sound(&text, format, flags));
        graphs += usize::from(sound.unwrap_or_else(|_| panic!("as {format:?} with flags {flags}: {text:?}")));
    }
    assert!(graphs > rounds / 10, "only {graphs} got as far as a graph");
}

#[test]
fn damage_to_a_table_of_vertices_gives_a_sound_graph_or_an_error_on_a_line_that_exists() {
    let (mut random, mut graphs) = (Random::new(test_seed(8)), 0);
    for _ in 0..300 {
        let text = damaged("Id,Label,Kind,value\na,Ann,depot,1\nb,\"B, b\",,0.5\n", &mut random);
        let files = (File { name: "", bytes: b"a b" }, File { name: "", bytes: text.as_bytes() });
        match Graph::read(files, &ReadOptions::default()).inspect(assert_reads_back) {
            Ok(_) => graphs += 1,
            Err(error) => assert!(error.fault().line <= Some(text.split(['\n', '\r']).count()), "{error}"),
        }
    }
    assert!(graphs > 50, "only {graphs} got as far as a graph");
}

#[test]
fn a_file_with_brackets_is_refused_wherever_it_is_cut() {
    use GraphFormat::*;
    for sample in
        SAMPLES.iter().filter(|s| matches!(s.format, Graphml | Gexf | Gml | Dot | NodeLinkJson | CytoscapeJson))
    {
        let (name, text) = (format!("g.{}", sample.format.name()), sample.text.trim_end());
        for (at, _) in text.char_indices() {
            assert!(load(&name, &text[..at]).is_err(), "{}", &text[..at]);
        }
    }
}
