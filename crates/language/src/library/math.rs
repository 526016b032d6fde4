//! The part of `math` that is not written in Python. It is `libm`'s, so that it is the same on every machine.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use crate::internal::*;
use crate::protocol::{big_to_float, power, words};

macro_rules! functions {
    ($($bounded:ident)*; $($growing:ident $function:ident)*; $($other:expr,)*) => {
        &[
            $(Builtin::function(concat!(stringify!($bounded), "(x)"), |m, a| unary(m, a[0], libm::$bounded, false)),)*
            $(Builtin::function(concat!(stringify!($growing), "(x)"), |m, a| unary(m, a[0], libm::$function, true)),)*
            $($other,)*
        ]
    };
}

pub static FUNCTIONS: &[Builtin] = functions! {
    sqrt cbrt fabs sin cos tan asin acos atan tanh asinh acosh atanh log1p erf erfc;
    exp exp exp2 exp2 expm1 expm1 sinh sinh cosh cosh;
    Builtin::function("gamma(x)", |m, a| gamma(m, a[0], libm::tgamma)),
    Builtin::function("lgamma(x)", |m, a| gamma(m, a[0], libm::lgamma)),
    Builtin::function("log(x, base?)", log),
    Builtin::function("log2(x)", |m, a| logarithm(m, a[0], libm::log2).map(Object::from)),
    Builtin::function("log10(x)", |m, a| logarithm(m, a[0], libm::log10).map(Object::from)),
    Builtin::function("atan2(y, x)", |m, a| binary(m, a, libm::atan2)),
    Builtin::function("copysign(x, y)", |m, a| binary(m, a, libm::copysign)),
    Builtin::function("fmod(x, y)", |m, a| binary(m, a, libm::fmod)),
    Builtin::function("remainder(x, y)", |m, a| binary(m, a, libm::remainder)),
    Builtin::function("pow(x, y)", |m, a| binary(m, a, power)),
    Builtin::function("nextafter(x, y)", |m, a| Ok(libm::nextafter(m.float(a[0])?, m.float(a[1])?).into())),
    Builtin::function("hypot(*coordinates)", hypot),
    Builtin::function("degrees(x)", |m, a| Ok((m.float(a[0])? * (180.0 / std::f64::consts::PI)).into())),
    Builtin::function("radians(x)", |m, a| Ok((m.float(a[0])? * (std::f64::consts::PI / 180.0)).into())),
    Builtin::function("isnan(x)", |m, a| Ok(m.float(a[0])?.is_nan().into())),
    Builtin::function("isinf(x)", |m, a| Ok(m.float(a[0])?.is_infinite().into())),
    Builtin::function("isfinite(x)", |m, a| Ok(m.float(a[0])?.is_finite().into())),
    Builtin::function("floor(x)", |m, a| whole(m, a[0], names::FLOOR, f64::floor)),
    Builtin::function("ceil(x)", |m, a| whole(m, a[0], names::CEIL, f64::ceil)),
    Builtin::function("trunc(x)", |m, a| whole(m, a[0], names::TRUNC, f64::trunc)),
    Builtin::function("frexp(x)", frexp),
    Builtin::function("ldexp(x, i)", ldexp),
    Builtin::function("modf(x)", |m, a| m.float(a[0]).map(libm::modf).map(|parts| m.heap.new_tuple(&[parts.0.into(), parts.1.into()]))),
    Builtin::function("gcd(*integers)", |m, a| fold(m, a, 0, BigInt::gcd)),
    Builtin::function("lcm(*integers)", |m, a| fold(m, a, 1, BigInt::lcm)),
    Builtin::function("isqrt(n)", isqrt),
    Builtin::function("_real(x)", |m, a| m.float(a[0]).map(Object::from)),
};

fn checked(m: &mut Machine, result: f64, inputs: &[f64], can_overflow: bool) -> Eval<f64> {
    let is_new_infinity = result.is_infinite() && inputs.iter().all(|input| input.is_finite());
    if is_new_infinity && can_overflow {
        throw!(m, OVERFLOW_ERROR, "math range error");
    } else if is_new_infinity || result.is_nan() && !inputs.iter().any(|input| input.is_nan()) {
        throw!(m, VALUE_ERROR, "math domain error");
    }
    Ok(result)
}

fn unary(m: &mut Machine, x: Object, function: fn(f64) -> f64, can_overflow: bool) -> Eval {
    let x = m.float(x)?;
    checked(m, function(x), &[x], can_overflow).map(Object::from)
}

fn binary(m: &mut Machine, a: &[Object], function: fn(f64, f64) -> f64) -> Eval {
    let (x, y) = (m.float(a[0])?, m.float(a[1])?);
    checked(m, function(x, y), &[x, y], x != 0.0).map(Object::from)
}

fn gamma(m: &mut Machine, x: Object, function: fn(f64) -> f64) -> Eval {
    let x = m.float(x)?;
    checked(m, function(x), &[x], x > 0.0 || x.fract() != 0.0).map(Object::from)
}

fn logarithm(m: &mut Machine, x: Object, function: fn(f64) -> f64) -> Eval<f64> {
    if let Big(at) = m.heap.plain(x)
        && let big = m.heap.big(at)
        && big_to_float(big).is_none()
    {
        let fraction = big_to_float(&(big >> (big.bits() - 64))).map_or(0.0, |top| libm::ldexp(top, -64));
        return checked(m, function(fraction) + function(2.0) * big.bits() as f64, &[], false);
    }
    let x = m.float(x)?;
    checked(m, function(x), &[x], false)
}

fn log(m: &mut Machine, a: &[Object]) -> Eval {
    let natural = logarithm(m, a[0], libm::log)?.into();
    match a[1].given() {
        Some(base) => {
            logarithm(m, base, libm::log).and_then(|base| m.binary(Operator::Div, false, natural, base.into()))
        }
        None => Ok(natural),
    }
}

/// Sums the squares with twice a float's precision, after scaling them, and then corrects the root.
fn hypot(m: &mut Machine, a: &[Object]) -> Eval {
    let sizes = a.iter().map(|x| m.float(*x).map(f64::abs)).collect::<Eval<Vec<_>>>()?;
    let largest = sizes.iter().copied().fold(0.0, f64::max);
    if largest.is_infinite() || largest == 0.0 {
        return Ok(if largest == 0.0 { sizes.iter().fold(0.0, |sum, size| sum + size) } else { largest }.into());
    }
    let (scale, mut high, mut low) = (libm::frexp(largest).1, 0.0, 0.0);
    for x in sizes.into_iter().map(|size| libm::ldexp(size, -scale)) {
        let (square, sum) = (x * x, high + x * x);
        low += libm::fma(x, x, -square) + (high - (sum - (sum - high))) + (square - (sum - high));
        high = sum;
    }
    let root = libm::sqrt(high);
    Ok(libm::ldexp(root + (libm::fma(-root, root, high) + low) / (2.0 * root), scale).into())
}

fn whole(m: &mut Machine, x: Object, method: Name, round: fn(f64) -> f64) -> Eval {
    if !matches!(x, Float(_)) {
        match m.invoke_special(x, method, &[])? {
            Some(result) => return Ok(result),
            None if method == names::TRUNC => {
                throw!(m, TYPE_ERROR, "type {} doesn't define __trunc__ method", m.type_name(x))
            }
            None => {}
        }
    }
    m.float(x).and_then(|x| m.truncate_float(round(x)))
}

fn frexp(m: &mut Machine, a: &[Object]) -> Eval {
    let (fraction, exponent) = libm::frexp(m.float(a[0])?);
    Ok(m.heap.new_tuple(&[fraction.into(), Int(exponent.into())]))
}

fn ldexp(m: &mut Machine, a: &[Object]) -> Eval {
    if !m.heap.plain(a[1]).is_integer() {
        throw!(m, TYPE_ERROR, "Expected an int as second argument to ldexp.");
    }
    let (x, exponent) = (m.float(a[0])?, m.slice_bound(a[1])?.unwrap_or(0).clamp(-5000, 5000));
    checked(m, libm::ldexp(x, exponent as i32), &[x], true).map(Object::from)
}

fn fold(m: &mut Machine, a: &[Object], start: u8, join: fn(&BigInt, &BigInt) -> BigInt) -> Eval {
    let mut result = BigInt::from(start);
    for int in a {
        let int = m.big_integer(*int)?;
        m.spend(8 * (words(&result) + words(&int)).pow(2))?;
        result = join(&result, &int);
    }
    Ok(m.heap.new_int(result))
}

fn isqrt(m: &mut Machine, a: &[Object]) -> Eval {
    let int = m.big_integer(a[0])?;
    if int.is_negative() {
        throw!(m, VALUE_ERROR, "isqrt() argument must be nonnegative");
    }
    m.spend(2 * words(&int).pow(2)).map(|()| m.heap.new_int(int.sqrt()))
}
