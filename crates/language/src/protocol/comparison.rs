//! Identity, equality, order and hashes.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use crate::heap::{Heap, TupleHasher, hash_big, hash_int};
use crate::internal::*;

/// How two machine numbers compare, where a NaN is unordered. The outer `None` is for all other objects.
#[inline(always)]
pub fn quick_order(a: Object, b: Object) -> Option<Option<Ordering>> {
    let exact = |int: i64| (int.unsigned_abs() <= 1 << 53).then_some(int as f64);
    Some(match (a, b) {
        (Int(a), Int(b)) => Some(a.cmp(&b)),
        (Float(a), Float(b)) => a.get().partial_cmp(&b.get()),
        (Float(a), Int(b)) => a.get().partial_cmp(&exact(b)?),
        (Int(a), Float(b)) => exact(a)?.partial_cmp(&b.get()),
        _ => return None,
    })
}

fn integer_and_float(int: &BigInt, float: f64) -> Option<Ordering> {
    match BigInt::from_f64(float) {
        Some(whole) => Some(int.cmp(&whole).then(0f64.partial_cmp(&float.fract())?)),
        None => 0f64.partial_cmp(&float),
    }
}

impl Heap {
    /// Python's `is`. Equal short texts are one object, as they mostly are in CPython, and so are empty tuples.
    #[inline(always)]
    pub fn is_identical(&self, a: Object, b: Object) -> bool {
        match (a, b) {
            (_, Object::None) => matches!(a, Object::None),
            (Str(_), Str(_)) => self.quick_same(a, b) == Some(true),
            (Tuple(x), Tuple(y)) => x == y || self.items(x).is_empty() && self.items(y).is_empty(),
            _ => a == b,
        }
    }
}

impl Machine {
    #[inline]
    pub(crate) fn is_related(&mut self, relation: Relation, a: Object, b: Object) -> Eval<bool> {
        match quick_order(a, b).or_else(|| self.heap.quick_rank(a, b).map(Some)) {
            Some(order) => Ok(relation.holds(order)),
            None => self.compare(relation, a, b).and_then(|answer| self.truth(answer)),
        }
    }

    /// Whether two objects are the same or equal, as containers ask it.
    #[inline]
    pub(crate) fn is_same(&mut self, a: Object, b: Object) -> Eval<bool> {
        match self.heap.quick_same(a, b) {
            Some(same) => Ok(same),
            None => Ok(a == b || self.is_related(Relation::Eq, a, b)?),
        }
    }

    pub(crate) fn compare(&mut self, relation: Relation, a: Object, b: Object) -> Eval {
        let answer = match a.is_custom() || b.is_custom() {
            true => self.custom_compare(relation, a, b)?,
            false => self.plain_compare(relation, a, b)?,
        };
        match answer {
            NotImplemented if relation.is_equality() => Ok(((a == b) == (relation == Relation::Eq)).into()),
            NotImplemented => {
                let (symbol, a, b) = (relation.symbol(), self.type_name(a), self.type_name(b));
                throw!(self, TYPE_ERROR, "'{symbol}' not supported between instances of '{a}' and '{b}'")
            }
            _ => Ok(answer),
        }
    }

    fn custom_compare(&mut self, relation: Relation, a: Object, b: Object) -> Eval {
        let (left, right) = (self.class_of(a), self.class_of(b));
        let mut attempts = [(a, relation, b), (b, relation.reflected(), a)];
        if left != right && self.heap.is_subclass(right, left) {
            attempts.reverse();
        }
        for (receiver, relation, other) in attempts {
            let method = match relation {
                Relation::Lt => names::LT,
                Relation::Le => names::LE,
                Relation::Eq => names::EQ,
                Relation::Ne => names::NE,
                Relation::Gt => names::GT,
                Relation::Ge => names::GE,
            };
            match self.invoke_special(receiver, method, &[other])? {
                None | Some(NotImplemented) => {}
                Some(answer) => return Ok(answer),
            }
        }
        Ok(NotImplemented)
    }

    /// `NotImplemented` if these types do not compare by value.
    pub(crate) fn plain_compare(&mut self, relation: Relation, a: Object, b: Object) -> Eval {
        use Object::{Items, Keys};
        let equal = |is_equal: bool| Ok((is_equal == (relation == Relation::Eq)).into());
        match (a, b) {
            _ if a.is_number() && b.is_number() => Ok(relation.holds(self.order_numbers(a, b)?).into()),
            (Str(x), Str(y)) => {
                self.scan(self.heap.str(x).len().min(self.heap.str(y).len()) / 4)?;
                Ok(relation.holds(Some(self.heap.str(x).cmp(self.heap.str(y)))).into())
            }
            (List(x), List(y)) | (Tuple(x), Tuple(y)) | (Slice(x), Slice(y)) => {
                let differ = matches!(a, List(_)) && self.heap.items(x).len() != self.heap.items(y).len();
                if differ && relation.is_equality() {
                    equal(false)
                } else {
                    self.nested(|this| this.compare_items(relation, x, y))
                }
            }
            (Deque(_), Deque(_)) => {
                let (x, y) = (self.list_of(a)?, self.list_of(b)?);
                self.plain_compare(relation, x, y)
            }
            (Set(_) | FrozenSet(_) | Keys(_) | Items(_), Set(_) | FrozenSet(_) | Keys(_) | Items(_)) => {
                self.nested(|this| this.compare_sets(relation, a, b)).map(Object::from)
            }
            _ if !relation.is_equality() => Ok(NotImplemented),
            (Dict(x), Dict(y)) => self.nested(|this| this.compare_sets(relation, Items(x), Items(y))).map(Object::from),
            (Range(x), Range(y)) => equal(self.range_identity(x) == self.range_identity(y)),
            (Bound(x), Bound(y)) => equal(self.heap.pair(x) == self.heap.pair(y)),
            _ => Ok(NotImplemented),
        }
    }

    /// What equal ranges have in common.
    fn range_identity(&self, at: Ref) -> [Option<i64>; 3] {
        let range = self.heap.range(at);
        let count = range.count();
        [Some(count as i64), (count > 0).then_some(range.start), (count > 1).then_some(range.step)]
    }

    fn order_numbers(&mut self, a: Object, b: Object) -> Eval<Option<Ordering>> {
        let as_int = |number: Object| number.as_int().map_or(number, Int);
        if let Some(order) = quick_order(as_int(a), as_int(b)) {
            return Ok(order);
        }
        let (x, y) = (self.heap.to_big(a), self.heap.to_big(b));
        self.spend(x.iter().chain(&y).map(super::words).sum::<u64>() / 4)?;
        Ok(match (x, y, a, b) {
            (Some(x), None, _, Float(y)) => integer_and_float(&x, y.get()),
            (None, Some(y), Float(x), _) => integer_and_float(&y, x.get()).map(Ordering::reverse),
            (x, y, ..) => Some(x.cmp(&y)),
        })
    }

    fn compare_items(&mut self, relation: Relation, x: Ref, y: Ref) -> Eval {
        for index in 0.. {
            let (left, right) = (self.heap.items(x), self.heap.items(y));
            let (Some(&a), Some(&b)) = (left.get(index), right.get(index)) else { break };
            self.work(1)?;
            if !self.is_same(a, b)? {
                return if relation.is_equality() {
                    Ok((relation == Relation::Ne).into())
                } else {
                    self.compare(relation, a, b)
                };
            }
        }
        Ok(relation.holds(Some(self.heap.items(x).len().cmp(&self.heap.items(y).len()))).into())
    }

    #[inline]
    pub(crate) fn hash(&mut self, object: Object) -> Eval<i64> {
        if let Some(hash) = self.heap.quick_hash(object) {
            return Ok(hash);
        }
        let Instance(at) = object else { return self.plain_hash(object) };
        match self.lookup(self.heap.instance(at).class, names::HASH) {
            Some(Object::None) | None => throw!(self, TYPE_ERROR, "unhashable type: '{}'", self.type_name(object)),
            Some(method) => match self.invoke_member(method, object, &[]).map(|hash| self.heap.plain(hash))? {
                Int(-1) => Ok(-2),
                Int(hash) => Ok(hash),
                hash if hash.is_integer() => self.plain_hash(hash),
                _ => throw!(self, TYPE_ERROR, "__hash__ method should return an integer"),
            },
        }
    }

    pub(crate) fn plain_hash(&mut self, object: Object) -> Eval<i64> {
        let mut hasher = TupleHasher::new();
        Ok(match object {
            _ if let Some(hash) = self.heap.quick_hash(object) => hash,
            Big(at) => self.spend(super::words(self.heap.big(at))).map(|()| hash_big(self.heap.big(at)))?,
            Str(at) => self.scan(self.heap.str(at).len()).map(|()| self.heap.hash_str(at))?,
            Tuple(at) => self.nested(|this| {
                let len = this.heap.items(at).len();
                this.work(len)?;
                for index in 0..len {
                    hasher.add(this.hash(this.heap.items(at)[index])?);
                }
                Ok(hasher.finish(len))
            })?,
            FrozenSet(at) => {
                self.work(self.heap.table(at).len())?;
                let spread = |hash: i64| (hash ^ hash << 16 ^ 89_869_747).wrapping_mul(3_644_798_167);
                hasher.add(self.heap.table(at).iter().fold(0, |all, entry| all ^ spread(entry.hash)));
                hasher.finish(self.heap.table(at).len())
            }
            Range(at) => {
                self.range_identity(at).into_iter().for_each(|part| hasher.add(part.unwrap_or(0)));
                hasher.finish(3)
            }
            List(_) | Dict(_) | Set(_) | Deque(_) | Slice(_) | Object::Keys(_) | Object::Items(_) => {
                throw!(self, TYPE_ERROR, "unhashable type: '{}'", self.type_name(object))
            }
            Bound(at) => self.heap.pair(at).0.identity_hash() ^ self.heap.pair(at).1.identity_hash(),
            _ => object.identity_hash(),
        })
    }
}

impl Object {
    /// Places in the heap are the same in every run, so this is too.
    pub(crate) fn identity_hash(self) -> i64 {
        match self {
            Self::Host(object) => hash_int(object.index().into()),
            _ => self.place().map_or(0, |at| at.0 as i64),
        }
    }
}
