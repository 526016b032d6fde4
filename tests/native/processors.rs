//! Processor programs, held to a plain reading of the rules, and through failures.

use superstep_base::{Error, Random, Value, test_seed};
use superstep_cluster::FailureRun;
use superstep_graph::GraphBuilder;
use superstep_model::{Failure, FailurePlan, Options, RecoveryMode, Report, Step};
use superstep_partition::Partition;
use superstep_programs::Source;

use crate::support::{Folder, assert_says, graph, on_threads, options, shown, values};

/// A `main` whose `body` starts on line 2.
fn main_of(body: &str) -> Source {
    let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
    Source::new("my.py", &format!("def main(bsp):\n{body}")).unwrap()
}

fn on(workers: usize) -> Options {
    options(|it| it.workers = workers)
}

#[track_caller]
fn run(body: &str, workers: usize) -> Report {
    main_of(body).run_without_graph(&on(workers)).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn failure(body: &str) -> Error {
    main_of(body).run_without_graph(&on(4)).unwrap_err()
}

const LENGTH: usize = 6;

/// Follows a table of actions: for each superstep and processor, a kind, a pid, an offset and a count.
const FOLLOWER: &str = "
def steps(bsp, x, seen, left):
    if not left:
        return
    replies = []
    for kind, pid, offset, count in left[0][bsp.pid]:
        if kind == 0: bsp.put(pid, 'x', [v + 1 for v in x[:count]], offset)
        elif kind == 1: replies.append(bsp.get(pid, 'x', offset, count))
        elif kind == 2: bsp.send(pid, x[offset:offset + count])
        else: x[offset] += 100
        bsp.work(count)
    mail = bsp.sync()
    yield [v for part in mail + [reply.value for reply in replies] for v in part]
    yield from steps(bsp, x, seen, left[1:])

def main(bsp):
    x, seen = bsp.register('x', [10 * bsp.pid + i for i in range(6)]), []
    for part in steps(bsp, x, seen, TABLE):
        seen += part
    return x + seen
";

type Table = Vec<Vec<Vec<[usize; 4]>>>;

/// Each processor's value, and for each superstep and processor its work and the words sent and received.
fn follow(table: &Table, p: usize) -> (Vec<Value>, Vec<Vec<[u64; 3]>>) {
    let mut x: Vec<Vec<i64>> = (0..p).map(|pid| (0..LENGTH).map(|i| (10 * pid + i) as i64).collect()).collect();
    let (mut seen, mut loads) = (vec![Vec::new(); p], Vec::new());
    for superstep in table {
        let (mut puts, mut gets, mut load) = (Vec::new(), Vec::new(), vec![[0; 3]; p]);
        for (own, actions) in superstep.iter().enumerate() {
            for &[kind, pid, offset, count] in actions {
                match kind {
                    0 => puts.push((pid, offset, x[own][..count].iter().map(|v| v + 1).collect::<Vec<_>>())),
                    1 => gets.push((own, pid, offset..offset + count)),
                    2 => seen[pid].extend_from_slice(&x[own][offset..offset + count]),
                    _ => x[own][offset] += 100,
                }
                load[own][0] += count as u64;
                let (from, to) = if kind == 1 { (pid, own) } else { (own, pid) };
                if kind < 3 && from != to {
                    load[from][1] += count as u64;
                    load[to][2] += count as u64;
                }
            }
        }
        gets.into_iter().for_each(|(own, pid, range)| seen[own].extend_from_slice(&x[pid][range]));
        puts.into_iter().for_each(|(pid, offset, items)| x[pid][offset..][..items.len()].copy_from_slice(&items));
        loads.push(load);
    }
    loads.push(vec![[0; 3]; p]);
    let value = |(x, seen): (Vec<i64>, Vec<i64>)| Value::List(x.into_iter().chain(seen).map(Value::Int).collect());
    (x.into_iter().zip(seen).map(value).collect(), loads)
}

fn loads(steps: &[Step]) -> Vec<Vec<[u64; 3]>> {
    steps.iter().map(|step| step.workers.iter().map(|load| [load.w, load.sent, load.received]).collect()).collect()
}

#[test]
fn random_programs_follow_the_rules_with_any_threads_and_failures() {
    let mut random = Random::new(test_seed(16));
    for case in 0..24 {
        let (p, supersteps) = (if case == 0 { 70 } else { 1 + random.below(6) }, 1 + random.below(5));
        let mut actions = || {
            let count = random.below(6);
            let mut action = |_| {
                let offset = random.below(LENGTH);
                [random.below(4), random.below(p), offset, random.below(LENGTH - offset + 1)]
            };
            (0..count).map(&mut action).collect()
        };
        let table: Table = (0..supersteps).map(|_| (0..p).map(|_| actions()).collect()).collect();
        let (source, wanted) =
            (Source::new("my.py", &format!("TABLE = {table:?}{FOLLOWER}")).unwrap(), follow(&table, p));
        let report = on_threads(1 + case % 3, || source.run_without_graph(&on(p)).unwrap());
        assert_eq!((values(&report), loads(&report.steps)), wanted, "{table:?}");

        let failure = |_| Failure { worker: random.below(p) as u32, superstep: random.below(supersteps + 1) as u32 };
        let failures: Vec<_> = (0..3).map(failure).collect();
        for recovery in RecoveryMode::ALL {
            let plan =
                FailurePlan { checkpoint_every: Some(1 + case as u32 % 3), failures: failures.clone(), recovery };
            let start = source.start(&GraphBuilder::new().directed(), &on(p)).unwrap();
            let (mut faulty, mut steps) = (FailureRun::new(&*start, &plan).unwrap(), Vec::new());
            while !faulty.is_done() {
                steps.extend(faulty.advance().unwrap());
            }
            assert_eq!(faulty.failure_log().recoveries.len(), 3);
            assert_eq!((faulty.run().values(), steps), (report.values.clone(), report.steps.clone()), "{plan:?}");
        }
    }
}

#[test]
fn words_count_what_crosses() {
    let sent = |message: &str| run(&format!("bsp.send(0, {message})\nbsp.sync()"), 2).steps[0].h();
    let messages = ["None", "''", "'12345678'", "'é' * 5", "[]", "{'k': (1, 2.5)}", "[[True] * 3, {7}]"];
    assert_eq!(messages.map(sent), [1, 1, 1, 2, 0, 3, 4]);
}

#[test]
fn a_put_is_a_copy_and_only_a_list_is_spread() {
    let body = "x = bsp.register('x', [0] * 3)\nrow = [1]\nbsp.put(0, 'x', [row])\nbsp.put(0, 'x', (1, 2), offset=1)\n\
                row[0] = 9\nbsp.sync()\nx[0].append(2)\nreturn x, row";
    assert_eq!(shown(&run(body, 1)), "0=([[1, 2], (1, 2), 0], [9])");
}

#[test]
fn statements_are_the_work_of_a_text_that_declares_none() {
    let report = run("x = 1\nif bsp.pid:\n    x = 2\nbsp.sync()\nreturn x  # no work", 2);
    assert_eq!(loads(&report.steps), [[[3, 0, 0], [4, 0, 0]], [[1, 0, 0], [1, 0, 0]]]);
}

#[test]
fn replies_are_collected_with_their_values() {
    let body = "bsp.register('x', [0] * 20000)\nbsp.work(0)\nfor _ in range(500):\n    reply = bsp.get(0, 'x', 0, 20000)\n    \
                bsp.sync()\nreturn len(reply.value)";
    assert_eq!(shown(&run(body, 1)), "0=20000");
}

#[test]
fn the_four_errors_name_processors_and_lines() {
    for (body, says, places) in [
        (
            "if bsp.pid == 2:\n    return\nbsp.sync()",
            "my.py:4: processor 2 ended on line 3, while processors 0, 1 and 3 wait at `sync()` on line 4",
            vec![(0, 4), (1, 4), (2, 3), (3, 4)],
        ),
        (
            "bsp.register('x', [0])\nreply = bsp.get(0, 'x')\ntry:\n    bsp.pid > 1 and reply.value\nexcept:\n    pass\nbsp.sync()",
            "my.py:5: processor 2 reads the reply to its get on line 3 before the barrier\n  at processor 2, superstep 0",
            vec![(2, 5), (3, 5)],
        ),
        (
            "bsp.register('x', [0] * 4)\nbsp.get(1, 'x', bsp.pid, 2)\nbsp.sync()",
            "my.py:3: processor 3 gets x[3:5] from processor 1, past the end of that list, which has 4 items",
            vec![(3, 3)],
        ),
        (
            "if bsp.pid:\n    bsp.register('x', [0])\nbsp.put(3 - bsp.pid, 'x', 1)\nbsp.sync()",
            "my.py:4: processor 3 puts to x[0] on processor 0, which has no registered list called `x`",
            vec![(3, 4)],
        ),
        (
            "if bsp.pid % 2:\n    bsp.send(0, 1)\nreturn 1",
            "my.py:3: processor 1 returns on line 4 before its send on line 3 is delivered, and so does processor 3",
            vec![(1, 3), (3, 3)],
        ),
    ] {
        let error = failure(body);
        assert_says(&error, says);
        assert_eq!((&error.fault().processors, error.fault().while_running), (&places, true), "{error}");
    }
}

#[test]
fn slips_get_a_message_that_helps() {
    for (body, says) in [
        ("bsp.send(bsp.pid + 1, 0)\nbsp.sync()", "send takes a pid from 0 to 3, not the int 4"),
        ("bsp.put(0, 'x', 1, -1)", "the offset is a whole number from 0 up"),
        ("bsp.get(0, 'x', 4 / 2)", "write `//`"),
        ("bsp.register('x', (1, 2))", "register takes a list, not the tuple"),
        ("bsp.register([0], 'x')", "a list's name is text"),
        ("bsp.register('parts', [0])\nbsp.put(0, 'part', 1)\nbsp.sync()", "Did you mean `parts`?"),
        ("bsp.barrier()", "Write `bsp.sync()`."),
        ("bsp.pid()", "without brackets"),
        ("for v in bsp.graph: pass", "this run has no graph"),
        ("bsp.register('x', [len])\nbsp.get(0, 'x')\nbsp.sync()", "my.py:3: a value or a message cannot hold"),
        ("return main", "my.py:2: a value or a message cannot hold a function"),
    ] {
        assert_says(failure(body), says);
    }
}

#[test]
fn helpers_can_have_the_names_of_other_models() {
    let text = "PARAMS = {'source': 2}\ndef gather(bsp): return bsp.sync()\ndef init(a, b): pass\ndef combine(a): return a\n\
                def main(bsp):\n    bsp.send(PARAMS['source'], bsp.pid)\n    return combine(gather(bsp))";
    let report = Source::new("my.py", text).unwrap().param("source", "1").run_without_graph(&on(2)).unwrap();
    assert_eq!(shown(&report), "0=[] 1=[0, 1]");
}

#[test]
fn a_processor_has_its_part_of_the_graph() {
    let source =
        main_of("return {v: [(e.target, e.value, bsp.owner(e.target)) for e in out] for v, out in bsp.graph.items()}");
    let by_range = options(|it| (it.workers, it.partition) = (2, Partition::Range));
    let report = source.run(&graph("a c 2, c b 3, d a 1"), &by_range).unwrap();
    assert_eq!(
        shown(&report).replace('"', "'"),
        "0={'a': [('c', 2.0, 1)], 'b': []} 1={'c': [('b', 3.0, 0)], 'd': [('a', 1.0, 0)]}"
    );
    assert_eq!((report.graph.vertices, shown(&run("return bsp.graph", 1))), (4, "0=None".into()));
}

#[test]
fn the_command_runs_checks_and_saves_them_without_a_graph() {
    let text = "def main(bsp):\n    x = bsp.register('x', [0])\n    print('hello')\n    bsp.put(0, 'x', bsp.pid)\n    bsp.sync()\n    return x[0]\n";
    let folder = Folder::with(&[("my.py", text)]);
    let json = folder.json("run my.py --workers 1024");
    assert_eq!((&json["values"]["0"], &json["steps"][0]["h"]), (&1023.into(), &1023.into()));
    let output = folder.superstep("run my.py --save values=v.csv --checkpoint-every 1 --fail 1@1");
    assert_says(
        &output.stdout,
        "my.py on 4 processors\nThe text never mentions `work`, so w is the number of statements",
    );
    assert_says(&output.stderr, "[superstep 0, processor 3] hello");
    assert_says(folder.read("v.csv").unwrap(), "0,3");
    let check = folder.superstep("check my.py");
    assert_says(&check.stdout, "my.py:4: order-dependent\n  In superstep 0, 4 puts write x[0] on processor 0");
    let refused = ["run sssp", "why my.py --vertex 0"].map(|command| folder.superstep(command).status);
    assert_eq!((check.status, refused), (Some(1), [Some(2); 2]));
}
