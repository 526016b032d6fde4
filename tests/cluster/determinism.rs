use std::collections::BTreeSet;

use superstep_answers::{Conditions, Rerun};
use superstep_cluster::{DeterminismCheck, assorted_conditions};
use superstep_model::Options;
use superstep_programs::Source;

use crate::{assert_travels, graph, pagerank, starter};

fn reruns(source: Source, name: &str, conditions: Vec<Conditions>) -> Vec<Rerun> {
    let mut job = DeterminismCheck::new(starter(source, &graph(name)), &Options::default(), conditions);
    while job.advance() {}
    job.reruns().to_vec()
}

#[test]
fn arrivals_differ_and_barriers_do_not() {
    let reruns = reruns(pagerank(4), "karate", assorted_conditions(4, 0));
    assert_travels(&reruns);
    assert!(reruns.iter().all(Rerun::is_whole));
    assert!(reruns.iter().all(|rerun| rerun.barriers.len() == 5 && rerun.first_difference(&reruns[0]).is_none()));
    assert_eq!(reruns[0].barriers.iter().map(|barrier| barrier.fingerprint).collect::<BTreeSet<_>>().len(), 5);

    let arrivals: Vec<_> = reruns[1..].iter().map(|rerun| &rerun.barriers[1].arrivals).collect();
    assert_eq!(arrivals.iter().map(|arrivals| arrivals.order).collect::<BTreeSet<_>>().len(), 5);
    // One worker that goes up sends in inbox order. Going down, it upsets all but the one vertex with one neighbour.
    assert_eq!([0, 1].map(|i| (arrivals[i].inboxes, arrivals[i].disordered)), [(34, 0), (34, 33)]);
    for other in &arrivals {
        let mut messages = other.messages.clone();
        assert!(messages.len() == 12 && messages.is_sorted_by_key(|letter| letter.tick));
        messages.sort_by_key(|letter| letter.place);
        assert!(
            messages.iter().zip(&arrivals[0].messages).all(|(a, b)| (&a.sender, &a.message) == (&b.sender, &b.message))
        );
    }
}

#[test]
fn without_the_sort_the_order_of_arrival_shows() {
    let text = "
def compute(vertex, messages):
    vertex.value = messages
    if vertex.superstep == 0:
        vertex.send_to_neighbors(vertex.id)
    vertex.vote_to_halt()
";
    let mut conditions = assorted_conditions(4, 0);
    conditions.iter_mut().for_each(|conditions| conditions.network.sorts = false);
    let reruns = reruns(Source::new("echo.py", text).unwrap(), "complete:6", conditions);
    let differences: Vec<_> = reruns[1..].iter().map(|rerun| rerun.first_difference(&reruns[0])).collect();
    assert_eq!(differences, [None, Some(0), Some(0), Some(0), Some(0)]);
}

#[test]
fn a_program_that_fails_does_so_every_time() {
    let text = "def compute(vertex, messages):\n    if vertex.superstep == 2 and vertex.id > 3:\n        fail('no')\n";
    let reruns = reruns(Source::new("bad.py", text).unwrap(), "ring:9", assorted_conditions(4, u64::MAX));
    assert_eq!(reruns[0].end.clone().unwrap().unwrap_err().fault().vertex.as_deref(), Some("4"));
    assert!(reruns.iter().all(|rerun| rerun.end == reruns[0].end && rerun.first_difference(&reruns[0]).is_none()));
    assert!(!reruns.iter().any(Rerun::is_whole));
}
