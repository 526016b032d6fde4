//! `sum`, `min`, `max`, `any` and `all`.

use super::shortcuts;
use crate::internal::*;
use crate::protocol::{quick_arithmetic, quick_order};

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("sum(iterable, start=)", sum),
    Builtin::function("min(*items, key=, default=)", |m, a| extreme(m, a, Relation::Lt)).with_shortcut(shortcuts::min),
    Builtin::function("max(*items, key=, default=)", |m, a| extreme(m, a, Relation::Gt)).with_shortcut(shortcuts::max),
    Builtin::function("any(iterable)", |m, a| has_item(m, a[0], true).map(Object::from)),
    Builtin::function("all(iterable)", |m, a| has_item(m, a[0], false).map(|found| (!found).into())),
];

fn sum(m: &mut Machine, a: &[Object]) -> Eval {
    let mut total = a[1].given().unwrap_or(Int(0));
    if let Str(_) = total {
        throw!(m, TYPE_ERROR, "sum() can't sum strings [use ''.join(seq) instead]");
    }
    if let List(at) | Tuple(at) = a[0]
        && let Some(total) =
            m.heap.items(at).iter().try_fold(total, |total, item| quick_arithmetic(Operator::Add, total, *item))
    {
        return m.work(m.heap.items(at).len() / 4).map(|()| total);
    }
    let pass = m.pass_over(a[0])?;
    while let Some(item) = m.advance(pass, &[total])? {
        total = quick_arithmetic(Operator::Add, total, item)
            .map_or_else(|| m.binary(Operator::Add, false, total, item), Ok)?;
    }
    Ok(total)
}

/// The first of some numbers that none of the others beats.
#[inline]
pub fn extreme_number(items: &[Object], beats: Relation) -> Option<Object> {
    let (first, rest) = items.split_first()?;
    rest.iter().try_fold(*first, |best, item| Some(if beats.holds(quick_order(*item, best)?) { *item } else { best }))
}

fn extreme(m: &mut Machine, a: &[Object], beats: Relation) -> Eval {
    let (key, default, name) = (a[0].some(), a[1], if beats == Relation::Lt { "min" } else { "max" });
    let items = match a[2..] {
        [] => throw!(m, TYPE_ERROR, "{name} expected at least 1 argument, got 0"),
        [List(at) | Tuple(at)] => m.heap.items(at),
        [_] => &[],
        _ if !default.is_missing() => {
            throw!(m, TYPE_ERROR, "Cannot specify a default for {name}() with multiple positional arguments")
        }
        _ => &a[2..],
    };
    if let Some(best) = key.map_or_else(|| extreme_number(items, beats), |_| None) {
        return m.work(items.len() / 4).map(|()| best);
    }
    let iterable = if a.len() == 3 { a[2] } else { m.heap.new_tuple(&a[2..]) };
    let (pass, mut best) = (m.pass_over(iterable)?, [Missing; 2]);
    while let Some(item) = m.advance(pass, &best)? {
        let score = key.map_or(Ok(item), |key| m.invoke(key, &[item]))?;
        if best[0].is_missing() || m.is_related(beats, score, best[1])? {
            best = [item, score];
        }
    }
    best[0]
        .given()
        .or(default.given())
        .ok_or_else(|| m.raise(VALUE_ERROR, &format!("{name}() arg is an empty sequence")))
}

fn has_item(m: &mut Machine, iterable: Object, truth: bool) -> Eval<bool> {
    let pass = m.pass_over(iterable)?;
    while let Some(item) = m.advance(pass, &[])? {
        if m.truth(item)? == truth {
            return Ok(true);
        }
    }
    Ok(false)
}
