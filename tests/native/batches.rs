//! Batches must give what the general interpreter gives at every barrier, and must take on what people usually write.

use superstep_base::{Random, Value, test_seed};
use superstep_catalogue::CATALOGUE;
use superstep_engine::{Record, Simulation};
use superstep_graph::{Graph, Id};
use superstep_model::{Model, Options};
use superstep_partition::Partition;
use superstep_programs::Source;

use crate::generator::ProgramGenerator;
use crate::samples::{Sample, samples};
use crate::support::{Barrier, Folder, assert_says, built_in, catalogue, on_threads, options, program};

/// Sender, target and message, however the sends were made.
fn mail(run: &dyn Simulation, record: &Record) -> Vec<(u32, Id, Value)> {
    let sends = record.mail.iter();
    sends
        .flat_map(|send| {
            send.targets(run.setup()).iter().map(|&target| (send.sender, run.setup().id(target), send.message.clone()))
        })
        .collect()
}

/// Gives the note on the general interpreter, or the error that both ways have ended with.
#[track_caller]
fn assert_alike(source: &Source, graph: &Graph, options: &Options, case: &str) -> Result<Option<String>, String> {
    let (batched, general) = (source.start(graph, options), source.clone().interpreted().start(graph, options));
    assert_eq!(batched.as_ref().err(), general.as_ref().err(), "{case}");
    let (mut batched, mut general) = batched.and_then(|one| Ok((one, general?))).map_err(|error| error.to_string())?;
    loop {
        assert_eq!((Barrier::of(&*batched), batched.status()), (Barrier::of(&*general), general.status()), "{case}");
        // A recorded step takes other routes.
        let (mut recorded, mut record, mut wanted_record) = (batched.fork(), Record::default(), Record::default());
        let wanted = general.recorded_step(&mut wanted_record);
        assert_eq!(batched.step(), wanted, "{case}");
        assert_eq!(recorded.recorded_step(&mut record), wanted, "{case}");
        assert_eq!(batched.log(), general.log(), "{case}");
        if wanted.map_err(|error| error.to_string())?.is_none() {
            assert_eq!(batched.values(), general.values(), "{case}");
            return Ok(source.interpreter_note(&*batched));
        }
        assert_eq!(mail(&*recorded, &record), mail(&*general, &wanted_record), "{case}");
    }
}

fn varied_options(nth: usize) -> Options {
    let partition = if nth.is_multiple_of(3) { Partition::Range } else { Partition::Hash };
    let workers = [4, 1, 3, 40, 7, 70, 2][nth % 7];
    options(|o| (o.workers, o.partition, o.combiner, o.max_supersteps) = (workers, partition, nth % 4 != 3, 6))
}

#[test]
fn the_catalogue_is_alike_at_every_barrier() {
    for (index, entry) in CATALOGUE.iter().enumerate() {
        let source = catalogue(entry.name);
        for (nth, sample) in samples().enumerate().skip(index % 4).step_by(4) {
            if source.outline().model != Model::Processors {
                let case = format!("{}, {}", entry.name, sample.name);
                assert_alike(&source, &sample.graph, &varied_options(nth), &case).ok();
            }
        }
    }
}

#[test]
fn the_usual_programs_never_need_the_general_interpreter() {
    let names = "pagerank pagerank-ldbc pagerank-graphx sssp bfs wcc max-value label-propagation hits triangles \
                 clustering gas-pagerank gas-sssp gas-wcc gas-coloring graphx-sssp graphx-wcc";
    let written = include_str!("wordings.txt").split("\n\n").map(|text| (text, Source::new("my.py", text).unwrap()));
    for (name, source) in names.split_whitespace().map(|name| (name, catalogue(name))).chain(written) {
        for (nth, sample) in samples().enumerate().skip(9) {
            let case = format!("{name}, {}", sample.name);
            assert_eq!(assert_alike(&source, &sample.graph, &varied_options(nth), &case), Ok(None), "{case}");
        }
    }
}

#[test]
fn large_graphs_are_alike_in_several_batches_and_tasks() {
    for (nth, name) in
        ["pagerank-ldbc", "sssp", "label-propagation", "gas-wcc", "gas-pagerank", "graphx-wcc"].iter().enumerate()
    {
        let graph = built_in(["power-law:2200,degree=6,directed,weighted", "grid:2209,weighted"][nth % 2]);
        let options = options(|o| o.max_supersteps = 3);
        assert_eq!(on_threads(2, || assert_alike(&catalogue(name), &graph, &options, name)), Ok(None));
    }
}

#[test]
fn generated_programs_are_alike_even_where_they_overflow_change_type_or_fail() {
    let count = std::env::var("SUPERSTEP_PROGRAMS").map_or(500, |count| count.parse().unwrap());
    let (mut batched, mut fell_back, mut failed) = (0, 0, 0);
    for seed in 0..count {
        let text = ProgramGenerator::new(Random::new(test_seed(seed))).program();
        let sample =
            Sample::new(seed, [3, 9, 20, 80][seed as usize / 4 % 4], [5, 30, 60][seed as usize % 3], |_, _| true);
        let source = Source::new("my.py", &text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        *match assert_alike(&source, &sample.graph, &varied_options(seed as usize), &format!("seed {seed}\n{text}")) {
            Ok(None) => &mut batched,
            Ok(Some(_)) => &mut fell_back,
            Err(_) => &mut failed,
        } += 1;
    }
    assert!(batched > count / 3 && fell_back > count / 50 && failed > count / 50, "{batched}, {fell_back}, {failed}");
}

#[test]
fn a_checkpoint_has_the_same_bytes_either_way() {
    let saved = |source: Source| {
        let mut run = source.start(&built_in("karate"), &Options::default()).unwrap();
        run.step().unwrap();
        run.phased().checkpoint().unwrap().workers
    };
    for name in ["pagerank", "triangles", "graphx-wcc"] {
        assert_eq!(saved(catalogue(name)), saved(catalogue(name).interpreted()), "{name}");
    }
}

#[test]
fn the_summary_names_the_line_that_needs_the_general_interpreter() {
    let text = program("", "vertex.value = 1\nif vertex.id == 2:\n    vertex.value = f'at {vertex.id}'");
    let folder = Folder::with(&[("my.py", &text)]);
    let wanted =
        "general interpreter took over some calls, first in superstep 0, because of line 4: `vertex.value = f'at";
    assert_says(folder.superstep("run my.py line:5").stdout, wanted);
    assert_says(folder.superstep("run pagerank line:5 --words").stdout, "since traffic is counted in words");
    for arguments in ["run my.py line:2", "run my.py line:5 --interpret"] {
        assert!(!folder.superstep(arguments).stdout.contains("interpreter"), "{arguments}");
    }
}

#[test]
fn a_hub_sends_no_more_words_than_it_has_edges() {
    for name in ["triangles", "clustering"] {
        let report = catalogue(name).run(&built_in("star:500"), &options(|o| o.words = true)).unwrap();
        let words: u64 = report.steps.iter().map(|step| step.remote()).sum();
        assert!(words < 10 * 500, "{name} sent {words} words");
    }
}
