//! `float`.

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::integers::{itself, round_to_tens};
use super::text::ascii_number;
use crate::format::{float_digits, float_repr};
use crate::internal::*;
use crate::protocol::big_to_float;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("float(x?)", new),
    Builtin::method(class::FLOAT, "is_integer()", |m, a| Ok((m.float(a[0])?.fract() == 0.0).into())),
    Builtin::method(class::FLOAT, "as_integer_ratio()", ratio),
    Builtin::method(class::FLOAT, "hex()", hex),
    Builtin::method(class::FLOAT, "conjugate()", itself),
    Builtin::method(class::FLOAT, "__float__()", itself),
    Builtin::method(class::FLOAT, "__int__()", |m, a| whole(m, a[0], f64::trunc)),
    Builtin::method(class::FLOAT, "__trunc__()", |m, a| whole(m, a[0], f64::trunc)),
    Builtin::method(class::FLOAT, "__floor__()", |m, a| whole(m, a[0], f64::floor)),
    Builtin::method(class::FLOAT, "__ceil__()", |m, a| whole(m, a[0], f64::ceil)),
    Builtin::method(class::FLOAT, "__round__(ndigits?)", round),
    Builtin::attribute(class::FLOAT, "real", itself),
    Builtin::attribute(class::FLOAT, "imag", |_, _| Ok(0.0.into())),
];

fn whole(m: &mut Machine, float: Object, round: fn(f64) -> f64) -> Eval {
    m.float(float).and_then(|float| m.truncate_float(round(float)))
}

fn new(m: &mut Machine, a: &[Object]) -> Eval {
    match (m.try_float(a[0].given().unwrap_or(Int(0)))?, m.heap.plain(a[0])) {
        (Some(float), _) => Ok(float.into()),
        (None, Str(at)) => match m.work(m.heap.str(at).len()).map(|()| parse(m.heap.str(at)))? {
            // Floats are identical if their bits are, and each new NaN is an object of its own.
            Some(float) if float.is_nan() => Ok(f64::from_bits(float.to_bits() | m.fuel as u64 & 0xffff_ffff).into()),
            Some(float) => Ok(float.into()),
            None => throw!(m, VALUE_ERROR, "could not convert string to float: {}", m.brief(Str(at), 200)),
        },
        _ => throw!(m, TYPE_ERROR, "float() argument must be a string or a real number, not '{}'", m.type_name(a[0])),
    }
}

fn parse(text: &str) -> Option<f64> {
    let text = ascii_number(text);
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let is_valid = text.match_indices('_').all(|(at, _)| is_digit(at.wrapping_sub(1)) && is_digit(at + 1));
    text.replace('_', "").parse().ok().filter(|_| is_valid)
}

fn round(m: &mut Machine, a: &[Object]) -> Eval {
    let Some(places) = a[1].some() else { return whole(m, a[0], f64::round_ties_even) };
    let (float, places) = (m.float(a[0])?, m.integer(places).and_then(|places| m.slice_bound(places))?.unwrap_or(0));
    let rounded = match (BigInt::from_f64(float), places) {
        (None, _) | (_, 324..) => Some(float),
        (_, 0..) => m
            .work(8 + places as usize)
            .map(|()| float_digits(float.abs(), Some('f'), Some(places as usize), false).parse().ok())?,
        (Some(whole), _) => big_to_float(&round_to_tens(m, &whole, places.unsigned_abs(), float.fract() != 0.0)?),
    };
    rounded
        .map(|rounded| rounded.copysign(float).into())
        .ok_or_else(|| m.raise(OVERFLOW_ERROR, "rounded value too large to represent"))
}

fn ratio(m: &mut Machine, a: &[Object]) -> Eval {
    let float = m.float(a[0])?;
    if float.is_nan() {
        throw!(m, VALUE_ERROR, "cannot convert NaN to integer ratio");
    } else if float.is_infinite() {
        throw!(m, OVERFLOW_ERROR, "cannot convert Infinity to integer ratio");
    }
    let (mantissa, exponent, sign) = num_traits::Float::integer_decode(float);
    let zeros = mantissa.trailing_zeros().min(63);
    let exponent = if mantissa == 0 { 0 } else { i32::from(exponent) + zeros as i32 };
    let numerator = (BigInt::from(mantissa >> zeros) * sign) << exponent.max(0);
    let pair = [m.heap.new_int(numerator), m.heap.new_int(BigInt::from(1) << (-exponent).max(0))];
    Ok(m.heap.new_tuple(&pair))
}

fn hex(m: &mut Machine, a: &[Object]) -> Eval {
    let float = m.float(a[0])?;
    let (sign, fraction) = (if float.is_sign_negative() { "-" } else { "" }, float.to_bits() & ((1 << 52) - 1));
    m.new_text(match (float.to_bits() >> 52 & 0x7ff) as i32 {
        0x7ff => float_repr(float),
        0 if fraction == 0 => format!("{sign}0x0.0p+0"),
        0 => format!("{sign}0x0.{fraction:013x}p-1022"),
        biased => format!("{sign}0x1.{fraction:013x}p{:+}", biased - 1023),
    })
}
