//! Sums, minima and the like, over each lane's run of items.

use std::cmp::Ordering;
use std::ops::Range;

use superstep_language::{Operator, Relation};

use super::loops::frame_of_turns;
use super::{LaneFrame, RunningBatch};
use crate::column::{Column, Runs};
use crate::item::{Tag, Tagged};
use crate::lanes::Lanes;
use crate::tree::{FoldStep, KeyPurpose, Keyed, Term};

impl<'a> RunningBatch<'a> {
    /// Takes one item into each total.
    pub(super) fn step(&mut self, step: FoldStep, total: Column, item: Column, roots: &Lanes) -> Option<Column> {
        let count = roots.len();
        match step {
            _ if total.tag() == Some(Tag::Unbound) => Some(item),
            _ if total.has_tag(|tag| tag == Tag::Unbound) => {
                Column::build(count, |lane| self.take_in(step, total.get(lane), item.get(lane), roots.get(lane)))
            }
            FoldStep::Apply(operator) => self.binary(operator, false, (total, item), roots),
            FoldStep::ApplyInPlace(operator) => self.binary(operator, true, (total, item), roots),
            FoldStep::ReplaceIf(relation, when) => {
                let flags = self.compare(relation, &item, &total, count)?;
                Some(Column::select(&flags, if when { [total, item] } else { [item, total] }))
            }
            FoldStep::KeepIf(when) => {
                let flags = self.truth(roots, &total)?;
                Some(Column::select(&flags, if when { [item, total] } else { [total, item] }))
            }
        }
    }

    #[inline]
    fn take_in(&mut self, step: FoldStep, total: Tagged, item: Tagged, root: usize) -> Option<Tagged> {
        match step {
            _ if total == Tagged::NO_TOTAL => Some(item),
            FoldStep::Apply(operator) => self.apply(operator, false, (total, item), root),
            FoldStep::ApplyInPlace(operator) => self.apply(operator, true, (total, item), root),
            FoldStep::ReplaceIf(relation, when) => {
                Some(if self.heap.holds(relation, item, total)? == when { item } else { total })
            }
            FoldStep::KeepIf(when) => Some(if self.is_true(total, root)? == when { total } else { item }),
        }
    }

    pub(super) fn fold(&mut self, step: FoldStep, total: Column, runs: &Runs, roots: &Lanes) -> Option<Column> {
        if runs.offsets.is_none() {
            return self.step(step, total, runs.items.clone(), roots);
        }
        let is_sum = matches!(step, FoldStep::Apply(Operator::Add) | FoldStep::ApplyInPlace(Operator::Add));
        Column::build(roots.len(), |lane| {
            let (mut total, mut range, root) = (total.get(lane), runs.range(lane), roots.get(lane));
            // Once the total has the items' type, a plain loop does the rest.
            while let Some(index) = range.next() {
                total = self.take_in(step, total, runs.items.get(index), root)?;
                let Column::Typed(tag, all) = &runs.items else { continue };
                let rest = all[range.clone()].iter().copied();
                let bits = match (*tag, step) {
                    _ if total.tag != *tag => continue,
                    (Tag::Float, _) if is_sum => {
                        rest.fold(total.float(), |sum, next| sum + f64::from_bits(next)).to_bits()
                    }
                    (Tag::Int, _) if is_sum => {
                        rest.into_iter().try_fold(total.bits as i64, |sum, next| sum.checked_add(next as i64))? as u64
                    }
                    (Tag::Int | Tag::Text, FoldStep::MIN) => {
                        rest.fold(total.bits as i64, |best, next| best.min(next as i64)) as u64
                    }
                    (Tag::Int | Tag::Text, FoldStep::MAX) => {
                        rest.fold(total.bits as i64, |best, next| best.max(next as i64)) as u64
                    }
                    (Tag::Float, FoldStep::MIN) => {
                        rest.fold(
                            total.bits,
                            |best, next| if f64::from_bits(next) < f64::from_bits(best) { next } else { best },
                        )
                    }
                    _ => continue,
                };
                return Some(Tagged { bits, ..total });
            }
            Some(total)
        })
    }

    /// `totals`, with the default for each that has had no item.
    pub(super) fn or_default(&self, totals: Column, count: usize, default: Option<Column>) -> Option<Column> {
        match totals.tag() {
            Some(Tag::Unbound) => default,
            _ if !totals.has_tag(|tag| tag == Tag::Unbound) => Some(totals),
            _ => {
                let default = default?;
                Column::build(count, |lane| {
                    Some(totals.get(lane)).filter(|it| it.tag != Tag::Unbound).or(Some(default.get(lane)))
                })
            }
        }
    }

    pub(super) fn keyed(&mut self, frame: &mut LaneFrame<'a>, keyed: &'a Keyed, lanes: &Lanes) -> Option<Column> {
        let iterable = self.term(frame, &keyed.iterable, lanes)?;
        let (runs, count) = (self.items(&frame.roots.at(lanes), &iterable)?, lanes.len());
        let (mut turns, _) = frame_of_turns(frame, lanes, &runs, &keyed.inputs);
        let all = turns.all();
        turns.write(keyed.item, &all, runs.items.clone());
        match &keyed.purpose {
            KeyPurpose::Best(better, default) => {
                let keys = if all.is_empty() { Vec::new() } else { self.key_parts(&mut turns, &keyed.key)? };
                let default = self.optional(frame, default.as_ref(), lanes)?;
                Column::build(count, |lane| match self.best(*better, &keys, runs.range(lane))? {
                    Some(index) => Some(runs.items.get(index)),
                    None => Some(default.as_ref()?.get(lane)),
                })
            }
            KeyPurpose::Sort(reverse) => {
                let keys = if all.is_empty() { Column::NONE } else { self.term(&mut turns, &keyed.key, &all)? };
                Column::build(count, |lane| {
                    let pairs = runs.range(lane).map(|index| (keys.get(index), runs.items.get(index)));
                    self.sorted(pairs.collect(), *reverse)
                        .and_then(|items| self.heap.new_container(Tag::List, 0, &items))
                })
            }
        }
    }

    /// The keys as one column, or as two where they are written as pairs of integers or texts.
    fn key_parts(&mut self, turns: &mut LaneFrame<'a>, key: &'a Term) -> Option<Vec<Column>> {
        let all = turns.all();
        let Some((lines, [first, second])) = key.as_pair() else { return Some(vec![self.term(turns, key, &all)?]) };
        self.lines(turns, lines, all.clone())?;
        let parts = vec![self.term(turns, first, &all)?, self.term(turns, second, &all)?];
        match parts.iter().all(|part| matches!(part, Column::Typed(Tag::Int | Tag::Text, _))) {
            true => Some(parts),
            false => Some(vec![self.heap.new_tuples(all.len(), parts.iter())?]),
        }
    }

    /// The first of these places whose key no other beats.
    fn best(&self, better: Relation, keys: &[Column], mut places: Range<usize>) -> Option<Option<usize>> {
        let Some(first) = places.next() else { return Some(None) };
        if let [Column::Typed(_, firsts), Column::Typed(_, seconds)] = keys {
            let key = |place: usize| (firsts[place] as i64, seconds[place] as i64);
            let step = |best, next| if better.holds(Some(key(next).cmp(&key(best)))) { next } else { best };
            return Some(Some(places.fold(first, step)));
        }
        let step =
            |best, next| Some(if self.heap.holds(better, keys[0].get(next), keys[0].get(best))? { next } else { best });
        places.try_fold(first, step).map(Some)
    }

    /// The items of these keys and items, in the order of the keys. The sort is stable.
    pub(super) fn sorted(&self, mut pairs: Vec<(Tagged, Tagged)>, reverse: bool) -> Option<Vec<Tagged>> {
        self.heap.spend(pairs.len() * (1 + pairs.len().max(1).ilog2() as usize))?;
        (pairs.len() < 2 || pairs.iter().all(|(key, _)| self.heap.sorts_with(pairs[0].0, *key, 0))).then_some(())?;
        // Running out of fuel half-way would make the order inconsistent.
        self.heap.without_fuel(|heap| {
            let order = |a: Tagged, b: Tagged| heap.order(a, b).unwrap_or(Ordering::Equal);
            pairs.sort_by(|a, b| if reverse { order(b.0, a.0) } else { order(a.0, b.0) });
        });
        Some(pairs.into_iter().map(|(_, item)| item).collect())
    }
}
