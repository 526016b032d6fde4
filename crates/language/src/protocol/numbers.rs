//! Arithmetic on machine integers and floats.

use super::{big_to_float, power};
use crate::internal::*;

/// Integers up to this size are floats exactly.
const EXACT: u64 = 1 << 53;

/// `None` if the result is an error, needs more than 64 bits, or is not for numbers.
#[inline(always)]
pub fn quick_arithmetic(operator: Operator, a: Object, b: Object) -> Option<Object> {
    match (a, b) {
        (Int(a), Int(b)) => small_integers(operator, a, b),
        (Float(a), Float(b)) => quick_floats(operator, a.get(), b.get()),
        (Float(a), Int(b)) => quick_floats(operator, a.get(), b as f64),
        (Int(a), Float(b)) => quick_floats(operator, a as f64, b.get()),
        (Int(a), Object::False | Object::True) => count(operator, a, b == Object::True),
        _ => None,
    }
}

/// For `total += a < b`.
fn count(operator: Operator, total: i64, flag: bool) -> Option<Object> {
    total.checked_add(flag.into()).filter(|_| operator == Operator::Add).map(Int)
}

#[inline(always)]
fn small_integers(operator: Operator, a: i64, b: i64) -> Option<Object> {
    Some(Int(match operator {
        Operator::Add => a.checked_add(b)?,
        Operator::Sub => a.checked_sub(b)?,
        Operator::Mul => a.checked_mul(b)?,
        Operator::Div if b != 0 && a.unsigned_abs() <= EXACT && b.unsigned_abs() <= EXACT => {
            return Some((a as f64 / b as f64).into());
        }
        Operator::FloorDiv => a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)),
        Operator::Mod => match a.checked_rem(b)? {
            rest if rest != 0 && (rest < 0) != (b < 0) => rest + b,
            rest => rest,
        },
        Operator::Pow => a.checked_pow(u32::try_from(b).ok()?)?,
        Operator::ShiftLeft if (0..63).contains(&b) && a << b >> b == a => a << b,
        Operator::ShiftRight if b >= 0 => a >> b.min(63),
        Operator::And => a & b,
        Operator::Or => a | b,
        Operator::Xor => a ^ b,
        _ => return None,
    }))
}

#[inline(always)]
fn quick_floats(operator: Operator, a: f64, b: f64) -> Option<Object> {
    Some(Object::from(match operator {
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mul => a * b,
        Operator::Div if b != 0.0 => a / b,
        _ => return None,
    }))
}

/// The floored quotient, and the remainder with the divisor's sign.
fn divide_floats(a: f64, b: f64) -> (f64, f64) {
    let mut rest = libm::fmod(a, b);
    let mut quotient = (a - rest) / b;
    if rest == 0.0 {
        rest = 0f64.copysign(b);
    } else if (rest < 0.0) != (b < 0.0) {
        (rest, quotient) = (rest + b, quotient - 1.0);
    }
    // The quotient is whole but for rounding.
    let whole = quotient.floor() + f64::from(u8::from(quotient - quotient.floor() > 0.5));
    (if quotient == 0.0 { 0f64.copysign(a / b) } else { whole }, rest)
}

impl Machine {
    /// The value of a number of a built-in type.
    pub(crate) fn number_to_float(&mut self, number: Object) -> Eval<f64> {
        match number {
            Float(float) => Ok(float.get()),
            Big(at) => big_to_float(self.heap.big(at))
                .ok_or_else(|| self.raise(OVERFLOW_ERROR, "int too large to convert to float")),
            _ => Ok(number.as_int().unwrap_or(0) as f64),
        }
    }

    /// Both operands are numbers of built-in types.
    pub(super) fn arithmetic(&mut self, operator: Operator, a: Object, b: Object) -> Eval {
        let is_bool = |object| matches!(object, Object::True | Object::False);
        if let Some(result) = a.as_int().zip(b.as_int()).and_then(|(a, b)| small_integers(operator, a, b)) {
            let is_logical =
                is_bool(a) && is_bool(b) && matches!(operator, Operator::And | Operator::Or | Operator::Xor);
            return Ok(if is_logical { (result != Int(0)).into() } else { result });
        }
        match operator {
            Operator::MatMul => Ok(NotImplemented),
            _ if a.is_integer() && b.is_integer() => self.integer_arithmetic(operator, a, b),
            Operator::ShiftLeft | Operator::ShiftRight | Operator::And | Operator::Or | Operator::Xor => {
                Ok(NotImplemented)
            }
            _ => {
                let (a, b) = (self.number_to_float(a)?, self.number_to_float(b)?);
                self.float_arithmetic(operator, a, b)
            }
        }
    }

    pub(super) fn float_arithmetic(&mut self, operator: Operator, a: f64, b: f64) -> Eval {
        let problem = match operator {
            _ if let Some(result) = quick_floats(operator, a, b) => return Ok(result),
            Operator::Pow => return self.float_power(a, b),
            Operator::FloorDiv if b != 0.0 => return Ok(divide_floats(a, b).0.into()),
            Operator::Mod if b != 0.0 => return Ok(divide_floats(a, b).1.into()),
            Operator::DivMod if b != 0.0 => {
                let (quotient, rest) = divide_floats(a, b);
                return Ok(self.heap.new_tuple(&[quotient.into(), rest.into()]));
            }
            Operator::FloorDiv => "float floor division by zero",
            Operator::Mod => "float modulo",
            Operator::DivMod => "float divmod()",
            _ => "float division by zero",
        };
        Err(self.raise(ZERO_DIVISION_ERROR, problem))
    }

    fn float_power(&mut self, base: f64, exponent: f64) -> Eval {
        let result = power(base, exponent);
        if result.is_finite() || !base.is_finite() || !exponent.is_finite() {
            return Ok(result.into());
        }
        if base == 0.0 {
            throw!(self, ZERO_DIVISION_ERROR, "0.0 cannot be raised to a negative power");
        }
        if result.is_nan() {
            let message = "a negative number to a fractional power is complex, and `complex` is not available";
            return Err(self.stop(crate::FailureKind::Unsupported, message, "Take `abs` of the base first."));
        }
        let text = self.heap.new_str("Numerical result out of range");
        Err(self.raise_with(OVERFLOW_ERROR, &[Int(34), text]))
    }
}
