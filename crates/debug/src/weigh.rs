//! Finds which messages mattered to a call, by making it again without them.

use superstep_base::Value;

use crate::job::pause;
use crate::minimise::minimise;
use crate::tolerance::distance;

/// How hard to look.
#[derive(Clone, Copy)]
pub struct Effort {
    /// In an inbox of up to this many, each message is left out in turn. That takes quadratic time.
    pub singly: usize,
    /// The most messages to list.
    pub listed: usize,
    /// The most calls to spend on each of the two searches.
    pub calls: usize,
}

/// A message that mattered.
pub struct Weight {
    /// Its place in the mail.
    pub place: usize,
    /// 0 if it is not needed so long as all the others come.
    pub strength: f64,
    /// The result without it. `None` if the call then fails.
    pub without: Option<Value>,
}

/// How far `other` is from the `actual` result.
pub fn strength(actual: &Value, other: &Option<Value>) -> f64 {
    other.as_ref().map_or(f64::INFINITY, |other| distance(actual, other))
}

/// The messages that mattered, strongest first, and whether there may be more.
/// `result` makes the call with the messages at the given places.
pub async fn weigh(
    mail: &[(u32, Value)],
    actual: &Value,
    result: impl Fn(&[usize]) -> Option<Value>,
    effort: Effort,
) -> (Vec<Weight>, bool) {
    let leave_out = async |group: &[usize]| {
        let mut kept = vec![true; mail.len()];
        group.iter().for_each(|&place| kept[place] = false);
        let without = result(&(0..mail.len()).filter(|&place| kept[place]).collect::<Vec<_>>());
        pause().await;
        Weight { place: group[0], strength: strength(actual, &without), without }
    };

    // A large inbox is searched by halves. Sorting it first puts messages that act alike in the same half.
    let mut places: Vec<usize> = (0..mail.len()).collect();
    let mut untried: Vec<&[usize]> = if mail.len() <= effort.singly {
        places.chunks(1).collect()
    } else {
        places.sort_by(|&a, &b| mail[a].1.sort_order(&mail[b].1).then(b.cmp(&a)));
        let last = places.len() - 1;
        vec![&places[..1], &places[last..], &places[1..last]]
    };
    let (mut needed, mut open, mut calls) = (Vec::new(), Vec::new(), 0);
    loop {
        for group in untried.drain(..) {
            calls += 1;
            match leave_out(group).await {
                weight if weight.strength == 0.0 => {}
                weight if group.len() == 1 => needed.push(weight),
                weight => open.push((weight.strength / group.len() as f64, group)),
            }
        }
        let best = (0..open.len()).max_by(|&a, &b| open[a].0.total_cmp(&open[b].0));
        let Some(best) = best.filter(|_| needed.len() <= effort.listed && calls < effort.calls) else { break };
        let (_, group) = open.swap_remove(best);
        untried.extend(group.chunks(group.len().div_ceil(2)));
    }
    needed.sort_by(|a, b| b.strength.total_cmp(&a.strength).then(a.place.cmp(&b.place)));

    // Messages that can stand in for each other, as in a tie, do not show when left out alone.
    if needed.is_empty() || open.is_empty() && needed.len() < mail.len() {
        let sure: Vec<usize> = needed.iter().map(|weight| weight.place).collect();
        let mut calls = 0;
        let mut suffices = async |others: &[usize]| {
            let mut kept = [&sure, others].concat();
            kept.sort_unstable();
            calls += 1;
            pause().await;
            (calls <= effort.calls).then(|| strength(actual, &result(&kept)) == 0.0)
        };
        if !mail.is_empty() && suffices(&[]).await == Some(false) {
            let others = minimise((0..mail.len()).filter(|place| !sure.contains(place)).collect(), suffices).await;
            needed.extend(others.into_iter().map(|place| Weight { place, strength: 0.0, without: None }));
        }
    }
    let more = needed.len() > effort.listed || !open.is_empty();
    needed.truncate(effort.listed);
    (needed, more)
}
