//! `int`.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use super::text::ascii_number;
use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("int(x?, base=)", new),
    Builtin::function("bin(number)", |m, a| m.format_in_base(a[0], 'b')),
    Builtin::function("oct(number)", |m, a| m.format_in_base(a[0], 'o')),
    Builtin::function("hex(number)", |m, a| m.format_in_base(a[0], 'x')),
    Builtin::method(class::INT, "bit_length()", |m, a| Ok(Int(m.big_integer(a[0])?.bits() as i64))),
    Builtin::method(class::INT, "bit_count()", |m, a| Ok(Int(m.big_integer(a[0])?.magnitude().count_ones() as i64))),
    Builtin::method(class::INT, "as_integer_ratio()", |m, a| Ok(m.heap.new_tuple(&[a[0], Int(1)]))),
    Builtin::method(class::INT, "conjugate()", itself),
    Builtin::method(class::INT, "__int__()", itself),
    Builtin::method(class::INT, "__index__()", itself),
    Builtin::method(class::INT, "__trunc__()", itself),
    Builtin::method(class::INT, "__floor__()", itself),
    Builtin::method(class::INT, "__ceil__()", itself),
    Builtin::method(class::INT, "__float__()", |m, a| m.number_to_float(a[0]).map(Object::from)),
    Builtin::method(class::INT, "__round__(ndigits?)", round),
    Builtin::attribute(class::INT, "real", itself),
    Builtin::attribute(class::INT, "numerator", itself),
    Builtin::attribute(class::INT, "imag", |_, _| Ok(Int(0))),
    Builtin::attribute(class::INT, "denominator", |_, _| Ok(Int(1))),
];

pub fn itself(_: &mut Machine, a: &[Object]) -> Eval {
    Ok(a[0])
}

fn new(m: &mut Machine, a: &[Object]) -> Eval {
    match (a[0], m.heap.plain(a[0]), a[1]) {
        (Missing, _, Missing) => return Ok(Int(0)),
        (Missing, ..) => throw!(m, TYPE_ERROR, "int() missing string argument"),
        (Int(_) | Big(_), _, Missing) => return Ok(a[0]),
        (Float(float), _, Missing) => return m.truncate_float(float.get()),
        (_, Str(at), base) => {
            return m
                .integer(base.given().unwrap_or(Int(10)))
                .and_then(|base| parse(m, at, base.as_int().unwrap_or(-1)));
        }
        (_, _, Missing) => {}
        _ => throw!(m, TYPE_ERROR, "int() can't convert non-string with explicit base"),
    }
    for method in [names::INT, names::INDEX, names::TRUNC] {
        match m.invoke_special(a[0], method, &[])? {
            Some(int) if m.heap.plain(int).is_integer() => return m.integer(int),
            Some(other) => {
                throw!(m, TYPE_ERROR, "{} returned non-int (type {})", m.heap.name(method), m.type_name(other))
            }
            None => {}
        }
    }
    throw!(
        m,
        TYPE_ERROR,
        "int() argument must be a string, a bytes-like object or a real number, not '{}'",
        m.type_name(a[0])
    )
}

/// The digits without their underscores, and their base.
fn digits_of(text: &str, base: u32) -> Option<(String, u32)> {
    let marked = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find(|(mark, own)| text.starts_with(mark) && (base == 0 || base == *own));
    let (digits, radix) = match marked {
        Some((_, own)) => (text[2..].strip_prefix('_').unwrap_or(&text[2..]), own),
        None if base == 0 && text.starts_with('0') && text.contains(|digit| !matches!(digit, '0' | '_')) => {
            return None;
        }
        None => (text, if base == 0 { 10 } else { base }),
    };
    let is_valid = digits.split('_').all(|group| !group.is_empty() && group.chars().all(|digit| digit.is_digit(radix)));
    is_valid.then(|| (digits.replace('_', ""), radix))
}

fn parse(m: &mut Machine, at: Ref, base: i64) -> Eval {
    if base != 0 && !(2..=36).contains(&base) {
        throw!(m, VALUE_ERROR, "int() base must be >= 2 and <= 36, or 0");
    }
    m.work(m.heap.str(at).len())?;
    if let Some(small) = m.heap.str(at).parse().ok().filter(|_| base == 10) {
        return Ok(Int(small));
    }
    let text = ascii_number(m.heap.str(at));
    let Some((digits, radix)) = digits_of(text.strip_prefix(['+', '-']).unwrap_or(&text), base as u32) else {
        throw!(m, VALUE_ERROR, "invalid literal for int() with base {base}: {}", m.brief(Str(at), 200))
    };
    if digits.len() > 4300 && !radix.is_power_of_two() {
        let advice = "use sys.set_int_max_str_digits() to increase the limit";
        throw!(
            m,
            VALUE_ERROR,
            "Exceeds the limit (4300 digits) for integer string conversion: value has {} digits; {advice}",
            digits.len()
        );
    }
    let size = BigInt::parse_bytes(digits.as_bytes(), radix).unwrap_or_default();
    Ok(m.heap.new_int(if text.starts_with('-') { -size } else { size }))
}

/// Rounds to a multiple of ten to the `places`. A tie goes to the even one, unless `inexact` says that it is no tie.
pub fn round_to_tens(m: &mut Machine, int: &BigInt, places: u64, inexact: bool) -> Eval<BigInt> {
    if places > int.bits() {
        return Ok(BigInt::default());
    }
    m.spend(crate::protocol::words(int).pow(2))?;
    let unit = BigInt::from(10).pow(places as u32);
    let (units, rest) = int.abs().div_rem(&unit);
    let twice = rest * 2;
    let goes_up = twice > unit || twice == unit && (inexact || units.is_odd());
    Ok((units + u8::from(goes_up)) * unit * int.signum())
}

fn round(m: &mut Machine, a: &[Object]) -> Eval {
    let places = a[1].some().map(|places| m.integer(places)).transpose()?;
    let Some(places @ ..0) = m.slice_bound(places.unwrap_or(Missing))? else { return Ok(a[0]) };
    let int = m.big_integer(a[0])?;
    round_to_tens(m, &int, places.unsigned_abs(), false).map(|rounded| m.heap.new_int(rounded))
}
