//! Python's `==` and `<` on entries.

use std::cmp::Ordering;

use superstep_language::Relation;

use crate::heap::BatchHeap;
use crate::item::{Tag, Tagged};

const MOST_DEPTH: usize = 16;

/// Exact, even where the integer is no float. `None` for NaN.
#[inline]
fn order_int_and_float(int: i64, float: f64) -> Option<Ordering> {
    Some((int as f64).partial_cmp(&float)?.then_with(|| i128::from(int).cmp(&(float as i128))))
}

/// Of two numbers or two texts. The inner `None` is for NaN.
#[inline(always)]
pub fn order_words(a: Tagged, b: Tagged) -> Option<Option<Ordering>> {
    use Tag::{Bool, Float, Int, Text};
    Some(match (a.tag, b.tag) {
        (Int | Bool, Int | Bool) | (Text, Text) => Some((a.bits as i64).cmp(&(b.bits as i64))),
        (Float, Float) => a.float().partial_cmp(&b.float()),
        (Int | Bool, Float) => order_int_and_float(a.bits as i64, b.float()),
        (Float, Int | Bool) => order_int_and_float(b.bits as i64, a.float()).map(Ordering::reverse),
        _ => return None,
    })
}

fn is_data(tag: Tag) -> bool {
    tag.is_word() || tag.is_tuple() || matches!(tag, Tag::List | Tag::Set | Tag::Dict)
}

fn are_sequences_of_one_kind(a: Tag, b: Tag) -> bool {
    a.is_tuple() && b.is_tuple() || (a, b) == (Tag::List, Tag::List)
}

impl BatchHeap {
    #[inline(always)]
    pub fn holds(&self, relation: Relation, a: Tagged, b: Tagged) -> Option<bool> {
        match order_words(a, b) {
            Some(order) => Some(relation.holds(order)),
            None if relation.is_equality() => Some(self.equal_within(a, b, 0)? == (relation == Relation::Eq)),
            None => Some(relation.holds(Some(self.order_within(a, b, 0)?))),
        }
    }

    /// As a container asks it. That takes a NaN for equal to itself alone, which cannot be told here.
    #[inline(never)]
    pub fn equal(&self, a: Tagged, b: Tagged) -> Option<bool> {
        self.equal_within(a, b, 0)
    }

    #[inline]
    pub fn order(&self, a: Tagged, b: Tagged) -> Option<Ordering> {
        order_words(a, b).unwrap_or_else(|| self.order_within(a, b, 0))
    }

    fn equal_within(&self, a: Tagged, b: Tagged, depth: usize) -> Option<bool> {
        if let Some(order) = order_words(a, b) {
            return Some(order?.is_eq());
        }
        if !is_data(a.tag) || !is_data(b.tag) || depth > MOST_DEPTH {
            return None;
        }
        if are_sequences_of_one_kind(a.tag, b.tag) {
            let (a, b) = (self.sequence(a)?, self.sequence(b)?);
            self.spend(a.len())?;
            for (&a, &b) in a.iter().zip(b) {
                if !self.equal_within(a, b, depth + 1)? {
                    return Some(false);
                }
            }
            return Some(a.len() == b.len());
        }
        if a.tag != b.tag || a.tag.is_word() {
            return Some(a == b);
        }
        let (a, b) = (self.read(a), self.read(b));
        self.spend(a.items.len())?;
        for (place, &key) in a.items.iter().enumerate() {
            match (self.find(b, key)?, a.values.get(place)) {
                (Ok(other), Some(&value)) if self.equal_within(value, b.values[other], depth + 1)? => {}
                (Ok(_), None) => {}
                _ => return Some(false),
            }
        }
        Some(a.items.len() == b.items.len())
    }

    fn order_within(&self, a: Tagged, b: Tagged, depth: usize) -> Option<Ordering> {
        if !are_sequences_of_one_kind(a.tag, b.tag) || depth > MOST_DEPTH {
            return None;
        }
        let (a, b) = (self.sequence(a)?, self.sequence(b)?);
        for (nth, (&a, &b)) in a.iter().zip(b).enumerate() {
            let order = match order_words(a, b) {
                Some(order) => order?,
                None if self.equal_within(a, b, depth + 1)? => Ordering::Equal,
                None => self.order_within(a, b, depth + 1)?,
            };
            if order.is_ne() {
                return self.spend(nth).map(|()| order);
            }
        }
        self.spend(a.len()).map(|()| a.len().cmp(&b.len()))
    }

    /// Whether `item` is made as `model` is. Any two such can be ordered, which a sort needs.
    pub fn sorts_with(&self, model: Tagged, item: Tagged, depth: usize) -> bool {
        if let Some(order) = order_words(model, item) {
            return order.is_some();
        }
        let parts = self.sequence(model).zip(self.sequence(item));
        parts.filter(|_| are_sequences_of_one_kind(model.tag, item.tag) && depth < 4).is_some_and(|(model, item)| {
            model.len() == item.len()
                && self.spend(item.len()).is_some()
                && model.iter().zip(item).all(|(&model, &item)| self.sorts_with(model, item, depth + 1))
        })
    }
}
