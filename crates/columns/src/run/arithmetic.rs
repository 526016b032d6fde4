//! Operators. Columns of one type of number get a plain loop, and the rest go entry by entry.

use std::rc::Rc;

use superstep_language::{Operator, Relation, quick_arithmetic};

use super::RunningBatch;
use crate::column::Column;
use crate::item::{Tag, Tagged};
use crate::lanes::Lanes;

/// Integers up to this size are floats exactly.
const EXACT: u64 = 1 << 53;

/// Applies `f` to the bits of two columns that are not mixed. It writes over one that nothing else holds.
#[inline(always)]
fn zip(tag: Tag, a: Column, b: Column, mut f: impl FnMut(u64, u64) -> u64) -> Option<Column> {
    let mut over = |mut all: Rc<Vec<u64>>, other: u64, is_left: bool| {
        let mut apply = |own| if is_left { f(own, other) } else { f(other, own) };
        match Rc::get_mut(&mut all) {
            Some(all) => all.iter_mut().for_each(|own| *own = apply(*own)),
            None => all = Rc::new(all.iter().map(|&own| apply(own)).collect()),
        }
        Column::Typed(tag, all)
    };
    Some(match (a, b) {
        (Column::Typed(_, a), Column::Same(b)) => over(a, b.bits, true),
        (Column::Same(a), Column::Typed(_, b)) => over(b, a.bits, false),
        (Column::Typed(_, a), Column::Typed(_, b)) => {
            Column::typed(tag, a.iter().zip(&*b).map(|(&a, &b)| f(a, b)).collect())
        }
        _ => return None,
    })
}

#[inline(always)]
fn zip_floats(a: Column, b: Column, f: impl Fn(f64, f64) -> f64) -> Option<Column> {
    zip(Tag::Float, a, b, |a, b| f(f64::from_bits(a), f64::from_bits(b)).to_bits())
}

#[inline(always)]
fn zip_ints(a: Column, b: Column, f: impl Fn(i64, i64) -> (i64, bool)) -> Option<Column> {
    let mut has_overflowed = false;
    let results = zip(Tag::Int, a, b, |a, b| {
        let (result, overflows) = f(a as i64, b as i64);
        has_overflowed |= overflows;
        result as u64
    });
    results.filter(|_| !has_overflowed)
}

/// A column of numbers, as Python converts each beside a float.
fn as_floats(column: Column) -> Column {
    let float = |item: Tagged| if item.tag == Tag::Float { item.bits } else { (item.bits as i64 as f64).to_bits() };
    match column {
        _ if column.tag() == Some(Tag::Float) => column,
        Column::Same(item) => Column::Same(Tagged { tag: Tag::Float, bits: float(item) }),
        Column::Typed(_, all) => {
            Column::typed(Tag::Float, all.iter().map(|&int| (int as i64 as f64).to_bits()).collect())
        }
        Column::Mixed(all) => Column::typed(Tag::Float, all.iter().map(|&item| float(item)).collect()),
    }
}

/// Whether it holds nothing but numbers that are floats exactly.
fn is_exact(column: &Column) -> bool {
    let fits = |bits: u64| (bits as i64).unsigned_abs() <= EXACT;
    let is_exact = |item: &Tagged| (item.tag == Tag::Float) | item.tag.is_number() & fits(item.bits);
    match column {
        Column::Same(item) => is_exact(item),
        Column::Typed(tag, all) => {
            *tag == Tag::Float || tag.is_number() && all.iter().fold(true, |all, &bits| all & fits(bits))
        }
        Column::Mixed(all) => all.iter().fold(true, |all, item| all & is_exact(item)),
    }
}

impl RunningBatch<'_> {
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        in_place: bool,
        (a, b): (Column, Column),
        roots: &Lanes,
    ) -> Option<Column> {
        use Operator::{Add, Div, Mul, Sub};
        let (tags, is_number) = ((a.tag(), b.tag()), |column: &Column| !column.has_tag(|tag| !tag.is_number()));
        if let (Column::Same(a), Column::Same(b), true) = (&a, &b, is_number(&a) && is_number(&b)) {
            return self.apply(operator, false, (*a, *b), 0).map(Column::Same);
        }
        let has_floats = tags.0 == Some(Tag::Float) && is_number(&b) || tags.1 == Some(Tag::Float) && is_number(&a);
        match operator {
            Add if has_floats => zip_floats(as_floats(a), as_floats(b), |a, b| a + b),
            Sub if has_floats => zip_floats(as_floats(a), as_floats(b), |a, b| a - b),
            Mul if has_floats => zip_floats(as_floats(a), as_floats(b), |a, b| a * b),
            Div if has_floats || is_exact(&a) && is_exact(&b) => {
                let b = as_floats(b);
                let has_zero = match &b {
                    Column::Typed(_, all) => all.iter().fold(false, |any, &bits| any | (f64::from_bits(bits) == 0.0)),
                    same => same.get(0).float() == 0.0,
                };
                zip_floats(as_floats(a), b, |a, b| a / b).filter(|_| !has_zero)
            }
            Add if tags == (Some(Tag::Int), Some(Tag::Int)) => zip_ints(a, b, i64::overflowing_add),
            Sub if tags == (Some(Tag::Int), Some(Tag::Int)) => zip_ints(a, b, i64::overflowing_sub),
            _ => Column::build(roots.len(), |lane| {
                self.apply(operator, in_place, (a.get(lane), b.get(lane)), roots.get(lane))
            }),
        }
    }

    #[inline]
    pub(super) fn apply(
        &mut self,
        operator: Operator,
        in_place: bool,
        (a, b): (Tagged, Tagged),
        root: usize,
    ) -> Option<Tagged> {
        let Some((a, b)) = a.to_object().zip(b.to_object()) else {
            return self.apply_to_containers(operator, in_place, (a, b), root);
        };
        quick_arithmetic(operator, a, b).map_or_else(
            || {
                let result = self.machine.number_operation(operator, a, b).and_then(Tagged::from_object);
                if result.is_none() {
                    self.machine.reset();
                }
                result
            },
            Tagged::from_object,
        )
    }

    pub(super) fn compare(&mut self, relation: Relation, a: &Column, b: &Column, count: usize) -> Option<Column> {
        use Relation::{Eq, Ge, Gt, Le, Lt, Ne};
        let ((left, right), invert) =
            (if matches!(relation, Gt | Ge) { (b, a) } else { (a, b) }, u64::from(relation == Ne));
        match (a, b) {
            (Column::Same(a), Column::Same(b)) => Some(Column::Same(self.heap.holds(relation, *a, *b)?.into())),
            _ if a.tag() == b.tag() && matches!(a.tag(), Some(Tag::Int | Tag::Text)) => match relation {
                Eq | Ne => zip(Tag::Bool, a.clone(), b.clone(), |a, b| u64::from(a == b) ^ invert),
                Lt | Gt => zip(Tag::Bool, left.clone(), right.clone(), |a, b| ((a as i64) < b as i64).into()),
                Le | Ge => zip(Tag::Bool, left.clone(), right.clone(), |a, b| (a as i64 <= b as i64).into()),
            },
            _ if is_exact(a) && is_exact(b) => {
                let (left, right, float) = (as_floats(left.clone()), as_floats(right.clone()), f64::from_bits);
                match relation {
                    Eq | Ne => zip(Tag::Bool, left, right, |a, b| u64::from(float(a) == float(b)) ^ invert),
                    Lt | Gt => zip(Tag::Bool, left, right, |a, b| (float(a) < float(b)).into()),
                    Le | Ge => zip(Tag::Bool, left, right, |a, b| (float(a) <= float(b)).into()),
                }
            }
            _ => Column::build(count, |lane| self.heap.holds(relation, a.get(lane), b.get(lane)).map(Tagged::from)),
        }
    }
}
