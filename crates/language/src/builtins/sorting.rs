//! The stable sort. It asks only `<`, whose answers need not be consistent.
//!
//! A short list is compared in just the order that CPython uses, so even NaNs and sets end up where they do there.

use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("sorted(iterable, *, key=, reverse=)", |m, a| {
        let list = m.list_of(a[0])?;
        sort(m, &[list, a[1], a[2]]).map(|_| list)
    }),
    Builtin::method(class::LIST, "sort(*, key=, reverse=)", sort),
];

const SHORT: usize = 64;

/// A key, and the position of its item.
type Keyed = (Object, u32);

fn sort(m: &mut Machine, a: &[Object]) -> Eval {
    let (at, reverse) = (a[0].at(), m.small_integer_or(a[2], 0)? != 0);
    // The program's code sees an empty list meanwhile.
    let items = std::mem::take(m.list_mut(at)?);
    let held = m.heap.new_list(items);
    let order = order_of(m, held, a[1].some(), reverse);
    let items = std::mem::take(m.list_mut(held.at())?);
    let sorted = order
        .as_ref()
        .map_or_else(|_| items.clone(), |order| order.iter().map(|(_, index)| items[*index as usize]).collect());
    let added = std::mem::replace(m.list_mut(at)?, sorted);
    if order.is_ok() && !added.is_empty() {
        throw!(m, VALUE_ERROR, "list modified during sort");
    }
    order.map(super::none)
}

fn order_of(m: &mut Machine, items: Object, key: Option<Object>, reverse: bool) -> Eval<Vec<Keyed>> {
    let keys = match key {
        Some(key) => m.invoke(Class(class::MAP), &[key, items]).and_then(|keys| m.list_of(keys))?,
        None => items,
    };
    let mut keyed: Vec<Keyed> = m.heap.items(keys.at()).iter().copied().zip(0..).collect();
    if keyed.len() < m.heap.items(items.at()).len() {
        return Err(m.raise_with(class::STOP_ITERATION, &[]));
    }
    if reverse {
        keyed.reverse();
    }
    m.work(keyed.len())?;
    if !sort_numbers(&mut keyed) {
        merge_sort(m, &mut keyed)?;
    }
    if reverse {
        keyed.reverse();
    }
    Ok(keyed)
}

/// Sorts keys that are all integers, or all floats but NaN.
fn sort_numbers(keyed: &mut Vec<Keyed>) -> bool {
    let are_ints = matches!(keyed.first(), Some((Int(_), _)));
    let rank = |(position, (key, _)): (usize, &Keyed)| match *key {
        Int(int) if are_ints => Some((int, position)),
        Float(float) if !are_ints && !float.get().is_nan() => {
            let bits = (float.get() + 0.0).to_bits() as i64;
            Some((if bits < 0 { bits ^ i64::MAX } else { bits }, position))
        }
        _ => None,
    };
    let Some(mut ranks) = keyed.iter().enumerate().map(rank).collect::<Option<Vec<_>>>() else { return false };
    ranks.sort_unstable();
    *keyed = ranks.into_iter().map(|(_, position)| keyed[position]).collect();
    true
}

#[inline]
fn is_less(m: &mut Machine, a: Keyed, b: Keyed) -> Eval<bool> {
    m.work(1)?;
    m.is_related(Relation::Lt, a.0, b.0)
}

fn merge_sort(m: &mut Machine, keyed: &mut [Keyed]) -> Eval<()> {
    if keyed.len() < SHORT {
        return insertion_sort(m, keyed);
    }
    let middle = keyed.len() / 2;
    merge_sort(m, &mut keyed[..middle])?;
    merge_sort(m, &mut keyed[middle..])?;
    if !is_less(m, keyed[middle], keyed[middle - 1])? {
        return Ok(());
    }
    let (first_half, mut right, mut filled) = (keyed[..middle].to_vec(), middle, 0);
    for left in first_half {
        while right < keyed.len() && is_less(m, keyed[right], left)? {
            keyed[filled] = keyed[right];
            (filled, right) = (filled + 1, right + 1);
        }
        keyed[filled] = left;
        filled += 1;
    }
    Ok(())
}

/// Takes the run at the start as it is, or reversed, and inserts the rest by binary search.
fn insertion_sort(m: &mut Machine, keyed: &mut [Keyed]) -> Eval<()> {
    if keyed.len() < 2 {
        return Ok(());
    }
    let (descends, mut run) = (is_less(m, keyed[1], keyed[0])?, 2);
    while run < keyed.len() && is_less(m, keyed[run], keyed[run - 1])? == descends {
        run += 1;
    }
    if descends {
        keyed[..run].reverse();
    }
    for next in run..keyed.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = low.midpoint(high);
            if is_less(m, keyed[next], keyed[middle])? { high = middle } else { low = middle + 1 }
        }
        keyed[low..=next].rotate_right(1);
    }
    Ok(())
}
