//! Hashes and equality of the objects for which no program's code can run. Numbers and tuples hash as in CPython.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Float, Signed, ToPrimitive};

use super::{HashTable, Heap, Object, Probe, Ref};

/// Equal numbers have equal remainders by this prime, whatever their types.
const MODULUS: u64 = (1 << 61) - 1;
/// Larger keys go the slow way, where their work is counted.
const QUICK_BYTES: usize = 256;
const QUICK_ITEMS: usize = 8;

#[inline(always)]
fn signed(remainder: u64, negative: bool) -> i64 {
    match if negative { -(remainder as i64) } else { remainder as i64 } {
        -1 => -2,
        hash => hash,
    }
}

#[inline(always)]
pub fn hash_int(int: i64) -> i64 {
    if (int as u64) < MODULUS { int } else { signed(int.unsigned_abs() % MODULUS, int < 0) }
}

pub fn hash_big(big: &BigInt) -> i64 {
    signed(big.magnitude().mod_floor(&MODULUS.into()).to_u64().unwrap_or(0), big.is_negative())
}

fn hash_float(float: f64) -> i64 {
    if !float.is_finite() {
        return if float.is_nan() { 0 } else { signed(314_159, float < 0.0) };
    }
    let (mantissa, exponent, sign) = float.integer_decode();
    signed(((u128::from(mantissa) << exponent.rem_euclid(61)) % u128::from(MODULUS)) as u64, sign < 0)
}

fn hash_text(text: &str) -> i64 {
    let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let (words, rest) = text.as_bytes().as_chunks();
    let hash = words.iter().fold(text.len() as u64, |hash, word| mix(hash, u64::from_le_bytes(*word)));
    let hash = mix(hash, rest.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)));
    (mix(hash, 0) >> 1) as i64
}

/// The xxHash round, with which CPython joins the hashes of a tuple's items.
pub struct TupleHasher(u64);

impl TupleHasher {
    const PRIMES: [u64; 3] = [11_400_714_785_074_694_791, 14_029_467_366_897_019_727, 2_870_177_450_012_600_261];

    pub fn new() -> Self {
        Self(Self::PRIMES[2])
    }

    #[inline]
    pub fn add(&mut self, hash: i64) {
        let sum = self.0.wrapping_add((hash as u64).wrapping_mul(Self::PRIMES[1]));
        self.0 = sum.rotate_left(31).wrapping_mul(Self::PRIMES[0]);
    }

    pub fn finish(self, len: usize) -> i64 {
        match self.0.wrapping_add(len as u64 ^ Self::PRIMES[2] ^ 3_527_539) as i64 {
            -1 => 1_546_275_796,
            hash => hash,
        }
    }
}

impl Heap {
    pub fn hash_str(&self, at: Ref) -> i64 {
        hash_text(self.str(at))
    }

    #[inline(always)]
    fn hash_scalar(&self, key: Object) -> Option<i64> {
        match key {
            Object::Int(int) => Some(hash_int(int)),
            Object::Str(at) => Some(self.str(at)).filter(|text| text.len() <= QUICK_BYTES).map(hash_text),
            Object::Float(float) => Some(hash_float(float.get())),
            Object::None => Some(0x5eed_0000),
            _ => key.as_int(),
        }
    }

    /// The hash of a small scalar, or of a short tuple of them.
    #[inline(always)]
    pub fn quick_hash(&self, key: Object) -> Option<i64> {
        if let Object::Tuple(at) = key { self.quick_tuple_hash(self.items(at)) } else { self.hash_scalar(key) }
    }

    fn quick_tuple_hash(&self, items: &[Object]) -> Option<i64> {
        let mut hasher = Some(TupleHasher::new()).filter(|_| items.len() <= QUICK_ITEMS)?;
        for item in items {
            hasher.add(self.hash_scalar(*item)?);
        }
        Some(hasher.finish(items.len()))
    }

    #[inline(always)]
    fn same_scalar(&self, a: Object, b: Object) -> Option<bool> {
        match (a, b) {
            (Object::Int(a), Object::Int(b)) => Some(a == b),
            (Object::Str(a), Object::Str(b)) if a == b => Some(true),
            (Object::Str(a), Object::Str(b)) => {
                Some(self.str(a)).filter(|a| a.len() <= QUICK_BYTES).map(|a| a == self.str(b))
            }
            (Object::Float(x), Object::Float(y)) => Some(x == y || x.get() == y.get()),
            (Object::None, Object::None) => Some(true),
            _ => None,
        }
    }

    /// Whether two objects are the same or equal, as containers ask it. `None` if that takes the slow way.
    #[inline(always)]
    pub fn quick_same(&self, a: Object, b: Object) -> Option<bool> {
        match (a, b) {
            (Object::Tuple(a), Object::Tuple(b)) => self.quick_same_items(self.items(a), self.items(b)),
            _ => self.same_scalar(a, b),
        }
    }

    fn quick_same_items(&self, a: &[Object], b: &[Object]) -> Option<bool> {
        if a.len() != b.len() || a.len() > QUICK_ITEMS {
            return None;
        }
        a.iter().zip(b).map(|(a, b)| self.same_scalar(*a, *b)).find(|same| *same != Some(true)).unwrap_or(Some(true))
    }

    #[inline(always)]
    fn rank_scalars(&self, a: Object, b: Object) -> Option<Ordering> {
        match (a, b) {
            (Object::Int(a), Object::Int(b)) => Some(a.cmp(&b)),
            (Object::Float(a), Object::Float(b)) => a.get().partial_cmp(&b.get()),
            (Object::Str(a), Object::Str(b)) => {
                Some(self.str(a)).filter(|a| a.len() <= QUICK_BYTES).map(|a| a.cmp(self.str(b)))
            }
            _ => None,
        }
    }

    /// The order of two small scalars, or of two short tuples of them. `None` if that takes the slow way.
    pub fn quick_rank(&self, a: Object, b: Object) -> Option<Ordering> {
        let (Object::Tuple(a), Object::Tuple(b)) = (a, b) else { return self.rank_scalars(a, b) };
        let (a, b) = (Some(self.items(a)).filter(|a| a.len() <= QUICK_ITEMS)?, self.items(b));
        let mut orders = a.iter().zip(b).map(|(a, b)| self.rank_scalars(*a, *b));
        orders.find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(a.len().cmp(&b.len())))
    }

    /// A key's hash, and its position if the table has it. `None` if that takes the slow way.
    #[inline(always)]
    pub fn quick_find(&self, table: &HashTable, key: Object) -> Option<(i64, Option<usize>)> {
        let hash = self.quick_hash(key)?;
        match table.candidate(&mut Probe::new(hash)) {
            Some((position, known)) => self.quick_same(known, key)?.then_some((hash, Some(position))),
            None => Some((hash, None)),
        }
    }
}
