//! Colours for labels, such that groups that touch have different ones.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use superstep_wire::{Cell, EdgeLines, Names};

use crate::palette::{HUES, label_key};

/// In a larger graph, finding the groups that touch would hold a frame up.
const MOST_LINES: usize = 300_000;

/// For each group that must give way to a larger one: its key, and the index of its colour.
pub fn recoloured(states: [&[Cell]; 2], lines: &EdgeLines, names: &Names) -> HashMap<u64, u64> {
    let (mut sizes, mut touching) = (HashMap::<u64, usize>::new(), HashMap::<u64, BTreeSet<u64>>::new());
    for cells in states.into_iter().filter(|_| lines.ends.len() <= MOST_LINES) {
        let keys: Vec<Option<u64>> = cells.iter().map(|cell| label_key(cell, names)).collect();
        keys.iter().flatten().for_each(|key| *sizes.entry(*key).or_default() += 1);
        for ends in &lines.ends {
            if let [Some(a), Some(b)] = ends.map(|end| keys.get(end as usize).copied().flatten())
                && a != b
            {
                touching.entry(a).or_default().insert(b);
                touching.entry(b).or_default().insert(a);
            }
        }
    }
    let mut order: Vec<u64> = touching.keys().copied().collect();
    order.sort_unstable_by_key(|key| (Reverse(sizes[key]), *key));
    let mut colours = HashMap::new();
    for key in order {
        let taken: BTreeSet<u64> = touching[&key].iter().filter_map(|other| colours.get(other)).copied().collect();
        let has_free_hue = |colour: &u64| taken.iter().all(|other| other % HUES != colour % HUES);
        // A group keeps its own colour where it can, so that it looks the same in every superstep.
        let own = key % (3 * HUES);
        let free = (own..own + HUES).map(|colour| colour % (3 * HUES)).find(has_free_hue);
        colours.insert(key, free.or_else(|| (0..).find(|colour| !taken.contains(colour))).unwrap_or(own));
    }
    colours
}

#[test]
fn neighbours_differ_even_in_a_large_clique() {
    let cells: Vec<Cell> = (0..45).map(|label| Cell::Number(30.0 * f64::from(label))).collect();
    let ends = (0..45).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    let names = superstep_wire::Graph::built_in("line:45").unwrap().names().clone();
    let colours = recoloured([&cells, &cells], &EdgeLines { ends, ..EdgeLines::default() }, &names);
    let painted: BTreeSet<_> = colours.values().map(|&colour| crate::Theme::LIGHT.distinct(colour).0).collect();
    assert_eq!(painted.len(), 45);
}
