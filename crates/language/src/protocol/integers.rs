//! Arithmetic on integers of any size. Work and bytes are counted before they are spent.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};

use crate::internal::*;

/// The size of an integer, in 64-bit words on every machine.
pub fn words(big: &BigInt) -> u64 {
    big.bits() / 64 + 1
}

/// The work of a product, which is less than quadratic for long factors.
fn product_work(a: u64, b: u64) -> u64 {
    let (short, long) = (a.min(b), a.max(b));
    long.saturating_mul(short.min(8 * short.isqrt())) / 4
}

/// `magnitude` times two to the `exponent`, rounded once. `inexact` says that the true value is a little larger.
fn round_to_float(magnitude: &BigUint, exponent: i64, inexact: bool) -> Option<f64> {
    let dropped = (magnitude.bits() as i64 - 53).max(-1074 - exponent).max(0) as u64;
    let mut kept = (magnitude >> dropped).to_u64()?;
    if dropped > 0 && magnitude.bit(dropped - 1) {
        kept += u64::from(inexact || kept % 2 == 1 || magnitude.trailing_zeros() < Some(dropped - 1));
    }
    Some(libm::ldexp(kept as f64, (exponent + dropped as i64).clamp(-5000, 5000) as i32))
        .filter(|float| float.is_finite())
}

/// The nearest float, if there is a finite one.
pub fn big_to_float(big: &BigInt) -> Option<f64> {
    let size = round_to_float(Some(big.magnitude()).filter(|size| size.bits() <= 1024)?, 0, false)?;
    Some(if big.is_negative() { -size } else { size })
}

/// The float that is nearest to the exact quotient.
fn true_quotient(a: &BigInt, b: &BigInt) -> Option<f64> {
    let shift = 56 - (a.bits() as i64 - b.bits() as i64);
    let (quotient, rest) = (a.magnitude() << shift.max(0) as u64).div_rem(&(b.magnitude() << (-shift).max(0) as u64));
    let size = round_to_float(&quotient, -shift, !rest.is_zero())?;
    Some(if a.is_negative() != b.is_negative() { -size } else { size })
}

impl VirtualMachine {
    pub(super) fn integer_arithmetic(&mut self, operator: Operator, a: Object, b: Object) -> Eval {
        let (x, y) = (self.heap.to_big(a).unwrap_or_default(), self.heap.to_big(b).unwrap_or_default());
        self.spend(4 + (words(&x) + words(&y)) / 4)?;
        let result = match operator {
            Operator::Add => x + y,
            Operator::Sub => x - y,
            Operator::And => x & y,
            Operator::Or => x | y,
            Operator::Xor => x ^ y,
            Operator::Mul => {
                self.reserve((words(&x) + words(&y)) * 8)?;
                self.spend(product_work(words(&x), words(&y)))?;
                x * y
            }
            Operator::Pow if y.is_negative() => {
                let (x, y) = (self.number_to_float(a)?, self.number_to_float(b)?);
                return self.float_arithmetic(operator, x, y);
            }
            Operator::Pow => self.integer_power(x, &y)?,
            Operator::ShiftLeft | Operator::ShiftRight if y.is_negative() => {
                throw!(self, VALUE_ERROR, "negative shift count")
            }
            Operator::ShiftRight => &x >> y.to_u64().unwrap_or(u64::MAX).min(x.bits()),
            Operator::ShiftLeft if x.is_zero() => x,
            Operator::ShiftLeft => {
                let Some(bits) = y.to_u64() else { throw!(self, OVERFLOW_ERROR, "too many digits in integer") };
                self.reserve(bits / 8)?;
                x << bits
            }
            _ => return self.divide_integers(operator, &x, &y),
        };
        Ok(self.heap.new_int(result))
    }

    fn divide_integers(&mut self, operator: Operator, x: &BigInt, y: &BigInt) -> Eval {
        match operator {
            Operator::Div if y.is_zero() => throw!(self, ZERO_DIVISION_ERROR, "division by zero"),
            Operator::Mod if y.is_zero() => throw!(self, ZERO_DIVISION_ERROR, "integer modulo by zero"),
            _ if y.is_zero() => throw!(self, ZERO_DIVISION_ERROR, "integer division or modulo by zero"),
            Operator::Div => {
                let too_large = "integer division result too large for a float";
                return true_quotient(x, y).map(Object::from).ok_or_else(|| self.raise(OVERFLOW_ERROR, too_large));
            }
            _ => self.spend((words(x).saturating_sub(words(y)) + 1) * words(y) / 2)?,
        }
        let (quotient, rest) = x.div_mod_floor(y);
        Ok(match operator {
            Operator::FloorDiv => self.heap.new_int(quotient),
            Operator::Mod => self.heap.new_int(rest),
            _ => {
                let pair = [self.heap.new_int(quotient), self.heap.new_int(rest)];
                self.heap.new_tuple(&pair)
            }
        })
    }

    fn integer_power(&mut self, base: BigInt, exponent: &BigInt) -> Eval<BigInt> {
        if base.bits() <= 1 {
            return Ok(base.pow(if exponent.is_zero() { 0 } else { 2 - u32::from(exponent.is_odd()) }));
        }
        let exponent = exponent.to_u32().unwrap_or(u32::MAX);
        let size = base.bits().saturating_mul(exponent.into()) / 64 + 1;
        self.reserve(size.saturating_mul(8))?;
        self.spend(product_work(size, size) / 4)?;
        Ok(base.pow(exponent))
    }

    pub(crate) fn modular_power(&mut self, base: BigInt, exponent: BigInt, modulus: BigInt) -> Eval {
        if modulus.is_zero() {
            throw!(self, VALUE_ERROR, "pow() 3rd argument cannot be 0");
        }
        let rounds = exponent.bits() + words(&base) + if exponent.is_negative() { modulus.bits() } else { 0 };
        self.spend(rounds.saturating_mul(words(&modulus).pow(2)))?;
        let base = match exponent.is_negative() {
            true if modulus.magnitude().is_one() => return Ok(Int(0)),
            true => base
                .modinv(&modulus)
                .ok_or_else(|| self.raise(VALUE_ERROR, "base is not invertible for the given modulus"))?,
            false => base,
        };
        Ok(self.heap.new_int(base.modpow(&exponent.abs(), &modulus)))
    }

    /// Drops a float's fraction.
    pub(crate) fn truncate_float(&mut self, float: f64) -> Eval {
        match BigInt::from_f64(float) {
            _ if float.abs() < 9e18 => Ok(Int(float as i64)),
            Some(big) => Ok(self.heap.new_int(big)),
            None if float.is_nan() => throw!(self, VALUE_ERROR, "cannot convert float NaN to integer"),
            None => throw!(self, OVERFLOW_ERROR, "cannot convert float infinity to integer"),
        }
    }
}
