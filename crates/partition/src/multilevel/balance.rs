//! Moves that must be made, whatever they do to the cut.

use super::queue::GainQueue;
use super::split::{Move, Split};

/// Moves the cheapest vertices out of overloaded parts. Where all sizes are 1, no overload is left.
pub(super) fn unload(split: &mut Split<'_>) {
    if split.overload == 0 {
        return;
    }
    let level = split.level;
    let roomiest = |split: &Split<'_>| split.parts().max_by_key(|&part| split.room(part)).unwrap_or(0);
    let way_out = |split: &Split<'_>, vertex: usize, spare: u16| {
        let fits = split.room(spare) >= level.sizes[vertex] as i32;
        let anywhere = || Move { gain: -split.inside(vertex), to: spare };
        (fits && split.room(split.part[vertex]) < 0).then(|| split.best_fit(vertex).unwrap_or_else(anywhere))
    };
    let (mut queue, mut spare) = (GainQueue::default(), roomiest(split));
    for vertex in 0..level.len() {
        way_out(split, vertex, spare).into_iter().for_each(|way| queue.push(vertex, way.gain));
    }
    while let Some((vertex, promised)) = queue.pop().filter(|_| split.overload > 0) {
        let Some(way) = way_out(split, vertex, spare) else { continue };
        if way.gain < promised {
            queue.push(vertex, way.gain);
            continue;
        }
        split.shift(vertex, way.to);
        if way.to == spare {
            spare = roomiest(split);
        }
        for other in level.edges(vertex).iter().map(|edge| edge.to as usize) {
            way_out(split, other, spare).into_iter().for_each(|way| queue.push(other, way.gain));
        }
    }
}

/// Gives each empty part the least connected vertex that another can give up.
pub(super) fn fill_empty(split: &mut Split<'_>) {
    let empty: Vec<u16> = split.parts().filter(|&part| split.loads[usize::from(part)] == 0).collect();
    if empty.is_empty() {
        return;
    }
    let mut loosest: Vec<usize> = (0..split.level.len()).collect();
    loosest.sort_by_key(|&vertex| split.inside(vertex));
    let mut loosest = loosest.into_iter();
    for part in empty {
        if let Some(vertex) =
            loosest.find(|&vertex| split.loads[usize::from(split.part[vertex])] > split.level.sizes[vertex])
        {
            split.shift(vertex, part);
        }
    }
}
