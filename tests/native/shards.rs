//! A run that is cut into shards, as on Spark, must give what a whole run gives. So must the replay of one call.

use superstep_base::{Random, Value, test_seed};
use superstep_engine::shard::{Coordinator, Globals, Shard, ShardRange};
use superstep_graph::{Graph, GraphBuilder, Id};
use superstep_model::Options;
use superstep_programs::{Script, Source};

use crate::support::{Folder, assert_says};

const RESTLESS: &str = include_str!("../programs/restless.py");
const CALL: &str = include_str!("../formats/call-2.json");

fn slices(all: &[Vec<u8>]) -> Vec<&[u8]> {
    all.iter().map(Vec::as_slice).collect()
}

/// The results and the aggregates of a program whose master halts it. Each shard passes through bytes twice a superstep.
fn sharded(script: &Script, graph: &Graph, options: &Options, bounds: &[Id]) -> (Vec<(Id, Value)>, Vec<Value>) {
    let new =
        |index| Shard::new(script.clone(), graph, options, ShardRange { index, bounds: bounds.to_vec() }).unwrap();
    let through_bytes = |shards: &mut Vec<Shard<Script>>| {
        for (index, shard) in shards.iter_mut().enumerate() {
            let bytes = std::mem::replace(shard, new(index)).save().unwrap();
            shard.restore(&bytes).unwrap();
        }
    };
    let count = |shards: &[Shard<Script>], what: usize| shards.iter().map(|shard| shard.census()[what]).sum::<usize>();
    let (coordinator, mut shards) =
        (Coordinator::new(script.clone(), options).unwrap(), Vec::from_iter((0..=bounds.len()).map(new)));
    let mut globals = Globals { aggregates: coordinator.first_aggregates(), ..Globals::default() };
    loop {
        (globals.num_vertices, globals.num_edges) = (count(&shards, 0), count(&shards, 1));
        for index in (0..shards.len()).filter(|_| globals.superstep == 0) {
            let first_position = count(&shards[..index], 0) as u64;
            shards[index].init(&globals, first_position).unwrap();
        }
        let outcome = coordinator.call_master(&globals, false, &mut Vec::new()).unwrap();
        globals.aggregates = outcome.aggregates;
        if !outcome.goes_on {
            let results = shards.into_iter().flat_map(|shard| shard.results(&globals).unwrap());
            return (results.collect(), globals.aggregates);
        }
        let computed: Vec<_> =
            shards.iter_mut().map(|shard| shard.compute(&globals, &mut Vec::new()).unwrap()).collect();
        through_bytes(&mut shards);
        for (index, shard) in shards.iter_mut().enumerate() {
            shard.barrier(&Vec::from_iter(computed.iter().filter_map(|it| it.parcels[index].as_deref()))).unwrap();
        }
        let rewirings: Vec<_> = shards.iter().map(Shard::rewiring).collect();
        for (index, shard) in shards.iter_mut().enumerate() {
            shard.take_rewiring(&Vec::from_iter(rewirings.iter().map(|all| &*all[index]))).unwrap();
        }
        through_bytes(&mut shards);
        let partials: Vec<_> = computed.into_iter().map(|it| it.partials).collect();
        globals.aggregates = coordinator.fold(&globals, &slices(&partials)).unwrap();
        globals.superstep += 1;
    }
}

#[test]
fn any_number_of_shards_gives_the_bits_of_a_whole_run() {
    let mut random = Random::new(test_seed(0));
    for case in 0..12 {
        let is_text = case % 2 == 1;
        let id = |n: usize| if is_text { Id::Text(format!("v{n}").into()) } else { Id::Int(n as i64) };
        let mut builder = GraphBuilder::new();
        for record in 0..300 {
            let most = [9, 250][random.below(2)];
            let [source, target] = [250, most].map(|most| id(random.below(most)).to_string());
            builder.edge(&source, &target, Some(random.unit())).unwrap();
            builder.edge_attribute("record", Value::Int(record)).unwrap();
        }
        let graph = builder.build(case % 3 != 0);
        let declared = ["\"create\"", "\"drop\"", "\"create\"\nUNDIRECTED = True"][random.below(3)];
        let source = Source::new("restless.py", &RESTLESS.replace("\"create\"", declared)).unwrap();
        let source = source.param("text", if is_text { "True" } else { "False" });
        let mut options = Options::default();
        (options.seed, options.combiner) = (case, case % 4 < 2);
        let mut bounds: Vec<Id> = (0..random.below(9)).map(|_| id(random.below(300))).collect();
        bounds.sort();

        let whole = source.run(&graph, &options).unwrap();
        let aggregates = whole.aggregators.into_iter().map(|(_, total)| total).collect();
        let parts = sharded(&source.script(&graph).unwrap(), &graph, &options, &bounds);
        assert_eq!(parts, (whole.values, aggregates), "case {case}, with bounds {bounds:?}");
    }
}

#[test]
fn a_stored_call_is_replayed_and_can_be_tried_with_a_mended_program() {
    let mended = "AGGREGATORS = {'ran': 'sum'}\ndef compute(vertex, messages):\n    \
        print(vertex.superstep, vertex.num_edges, vertex.aggregated('ran'), [e.value for e in vertex.edges], messages)";
    let folder = Folder::with(&[("call.json", CALL), ("mended.py", mended)]);
    assert_says(&folder.superstep("run call.json").stderr, "program.py:10: ZeroDivisionError");
    assert_says(&folder.superstep("run mended.py call.json").stderr, "57 18 9 [{'seen'}, 2.5] [2, 2]");
}

#[test]
fn a_stored_value_of_any_shape_gets_a_result_or_a_message() {
    let classes = ["deque", "Counter", "defaultdict", "frozenset", "range", "slice", "Unknown", "Own", "Side", ""];
    let program = "import enum\nclass Own: pass\nclass Side(enum.Enum):\n    A = 1\n\
        def compute(vertex, messages):\n    vertex.value = [repr(vertex.value), vertex.value]";
    let source = Source::new("my.py", program).unwrap();
    for class in classes {
        for form in ["instance", "member", "named-tuple", "wrapper", "opaque"] {
            for (content, names, values) in
                [("7", "[]", "[]"), ("[[1]]", r#"["start"]"#, "[[]]"), ("{\"dict\": [[[], 1]]}", "[]", "[]")]
            {
                let value = format!(
                    r#"{{"class": "{class}", "form": "{form}", "content": {content}, "names": {names}, "values": {values}}}"#
                );
                let call = format!(
                    r#""vertex": "1", "superstep": 4294967295, "num-vertices": 0, "num-edges": 0, "value": {value},
                    "inbox": [], "aggregates": {{}}, "edge-values": []"#
                );
                let text = format!(r#"{{"graph": {{"superstep-call": {{{call}}}}}, "edges": [[1, 2]]}}"#);
                let file = superstep::File { name: "call.json", bytes: text.as_bytes() };
                let graph = Graph::read(file, &superstep::ReadOptions::default()).unwrap();
                match source.run(&graph, &Options::default()) {
                    Ok(report) => assert_eq!(report.values[0].1.items().map(<[Value]>::len), Some(2), "{value}"),
                    Err(error) => assert_eq!(error.fault().vertex.as_deref(), Some("1"), "{value}"),
                }
            }
        }
    }
}
