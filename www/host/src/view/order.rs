//! Finding and ordering names as a person would.

use std::cmp::Ordering;

use superstep_base::Value;
use superstep_engine::Simulation;
use superstep_wire::TableOrder;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{field, vertex_title};

/// Without case and accents.
fn folded(text: &str) -> String {
    text.trim().nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase).collect()
}

/// Runs of digits compare as numbers, so `v2` comes before `v10`.
fn natural_key(name: &str) -> Vec<(usize, String)> {
    let letters: Vec<char> = folded(name).chars().collect();
    let part = |run: &[char]| match String::from_iter(run) {
        digits if run[0].is_ascii_digit() => {
            (digits.trim_start_matches('0').len(), digits.trim_start_matches('0').to_owned())
        }
        word => (usize::MAX, word),
    };
    letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(part).collect()
}

/// 0 for a whole match of its name or its label, 1 for a beginning, and 2 for any other.
fn likeness(state: &dyn Simulation, slot: u32, wanted: &str) -> Option<usize> {
    let rank = |text: String| text.find(wanted).map(|at| usize::from(at > 0) + usize::from(text != wanted));
    [vertex_title(state, slot), state.setup().id(slot).to_string()].iter().filter_map(|text| rank(folded(text))).min()
}

pub fn find(state: &dyn Simulation, text: &str) -> Option<u32> {
    let wanted = Some(folded(text)).filter(|wanted| !wanted.is_empty())?;
    // A part of a number is another number.
    let is_number = wanted.parse::<i64>().is_ok() && state.setup().graph().labels().count() == 0;
    let ranked = (0..state.setup().slots()).filter_map(|slot| Some((likeness(state, slot, &wanted)?, slot)));
    ranked.filter(|(rank, _)| *rank == 0 || !is_number).min().map(|(_, slot)| slot)
}

/// The table's rows. `sorted_by` is the state of the column that the order names.
pub fn rows(last: &dyn Simulation, sorted_by: Option<&dyn Simulation>, order: &TableOrder) -> Vec<u32> {
    let (setup, wanted) = (last.setup(), folded(&order.filter));
    let mut slots: Vec<u32> = order.only.as_ref().map_or_else(|| (0..setup.slots()).collect(), |only| only.to_vec());
    slots.retain(|&slot| slot < setup.slots() && last.worker(slot).is_some());
    slots.retain(|&slot| wanted.is_empty() || likeness(last, slot, &wanted).is_some());
    let is_numbered = slots.iter().all(|&slot| matches!(Value::from(setup.id(slot)), Value::Int(_)));
    match is_numbered && setup.graph().labels().count() == 0 {
        true if setup.slots() as usize == setup.graph().num_vertices() => {}
        true => slots.sort_by_cached_key(|&slot| setup.id(slot)),
        false => slots.sort_by_cached_key(|&slot| natural_key(&vertex_title(last, slot))),
    }
    let Some(state) = sorted_by else {
        return if order.descending { slots.into_iter().rev().collect() } else { slots };
    };
    let mut keyed: Vec<_> = slots.into_iter().map(|slot| (field::read(state, slot, &order.field), slot)).collect();
    let turn = |ordering: Ordering| if order.descending { ordering.reverse() } else { ordering };
    // What has no value comes last either way.
    keyed.sort_by(|(a, _), (b, _)| (*a == Value::None).cmp(&(*b == Value::None)).then_with(|| turn(a.sort_order(b))));
    keyed.into_iter().map(|(_, slot)| slot).collect()
}

#[test]
fn names_are_ordered_and_found_as_a_person_would() {
    let mut builder = superstep_graph::GraphBuilder::new();
    for [a, b] in [["v10", "Zoë"], ["v2", "Émile"], ["adam", "V3"]] {
        builder.edge(a, b, None).unwrap();
    }
    let run =
        superstep_programs::Source::catalogue("bfs").unwrap().start(&builder.directed(), &Default::default()).unwrap();
    let names =
        |order: &TableOrder| rows(&*run, None, order).iter().map(|&slot| vertex_title(&*run, slot)).collect::<Vec<_>>();
    assert_eq!(names(&TableOrder::default()), ["adam", "Émile", "v2", "V3", "v10", "Zoë"]);
    assert_eq!(names(&TableOrder { filter: "E".into(), descending: true, ..TableOrder::default() }), ["Zoë", "Émile"]);
    assert_eq!(find(&*run, " ZOE").map(|slot| vertex_title(&*run, slot)).as_deref(), Some("Zoë"));
}
