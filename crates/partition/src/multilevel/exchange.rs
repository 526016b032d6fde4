//! Fiduccia and Mattheyses's refinement, for parts that are full: a move may overload a part, which must then pass a
//! vertex on. The best state on the way is kept.

use superstep_base::Random;

use super::queue::GainQueue;
use super::split::Split;

/// Goes on for `patience` moves past the best state. Returns whether that is better than the first.
pub(super) fn pass(split: &mut Split<'_>, patience: usize, random: &mut Random) -> bool {
    let level = split.level;
    let mut queues = vec![GainQueue::default(); split.loads.len()];
    let offer = |split: &Split<'_>, queues: &mut [GainQueue], vertex: usize| {
        if let Some(best) = split.best_move(vertex, i32::MIN) {
            queues[usize::from(split.part[vertex])].push(vertex, best.gain);
        }
    };
    let mut border = split.border();
    random.shuffle(&mut border);
    border.into_iter().for_each(|vertex| offer(split, &mut queues, vertex as usize));

    let (mut moved, mut moves) = (vec![false; level.len()], Vec::new());
    let (mut best, mut kept) = (split.score(), 0);
    while moves.len() - kept < patience {
        let urgency = |part: u16| Some((-split.room(part).min(0), queues[usize::from(part)].best_gain()?, part));
        let Some((_, promised, from)) = split.parts().filter_map(urgency).max() else { break };
        let queue = &mut queues[usize::from(from)];
        let mut waiting = std::iter::from_fn(|| queue.pop()).filter(|&(vertex, _)| !moved[vertex]);
        let movable = waiting.find_map(|(vertex, _)| Some((vertex, split.best_move(vertex, 0)?)));
        let Some((vertex, mut next)) = movable else { continue };
        // The excess could otherwise pass between full parts for ever.
        if split.room(from) < 0 {
            next = split.best_fit(vertex).unwrap_or(next);
        }
        if next.gain < promised {
            queues[usize::from(from)].push(vertex, next.gain);
            continue;
        }
        split.shift(vertex, next.to);
        moved[vertex] = true;
        moves.push((vertex as u32, from));
        if split.score() < best {
            (best, kept) = (split.score(), moves.len());
        }
        for other in level.edges(vertex).iter().map(|edge| edge.to as usize) {
            if !moved[other] && split.part[other] != next.to {
                offer(split, &mut queues, other);
            }
        }
    }
    split.undo(moves.drain(kept..));
    kept > 0
}
