//! The digits of floats. Rust's own are exact, and round ties to even as CPython's do.

/// A float has no digit but zero past this place.
const EXACT_PLACES: usize = 1100;

pub fn float_repr(float: f64) -> String {
    let sign = if float.is_sign_negative() && !float.is_nan() { "-" } else { "" };
    sign.to_owned() + &float_digits(float.abs(), None, None, false)
}

/// The digits, with one before the point, and the power of ten. Without `places`, the fewest that tell the float apart.
fn scientific(size: f64, places: Option<usize>) -> (String, i64) {
    let text = places.map_or_else(|| format!("{size:e}"), |places| format!("{size:.*e}", places.min(EXACT_PLACES)));
    let (digits, power) = text.split_once('e').unwrap_or_default();
    (
        digits.replace('.', "") + &"0".repeat(places.unwrap_or(0).saturating_sub(EXACT_PLACES)),
        power.parse().unwrap_or(0),
    )
}

fn with_point(whole: &str, fraction: &str, keep_point: bool) -> String {
    [whole, if fraction.is_empty() && !keep_point { "" } else { "." }, fraction].concat()
}

fn with_exponent(digits: &str, power: i64, keep_point: bool) -> String {
    format!("{}e{power:+03}", with_point(&digits[..1], &digits[1..], keep_point))
}

/// The style `f`, where 128 bits hold the exact product. Rust's general way is slow for floats such as 2.5.
fn short_fixed(size: f64, places: usize) -> Option<String> {
    let (mantissa, exponent, _) = num_traits::Float::integer_decode(size);
    let shift = Some(-exponent).filter(|shift| (1..120).contains(shift) && (1..16).contains(&places))?;
    let unit = 10u64.pow(places as u32);
    let scaled = u128::from(mantissa) * u128::from(unit);
    // Just under a half is added to an even result, and a half to an odd one.
    let rounded = u64::try_from((scaled + (1 << (shift - 1)) - 1 + (scaled >> shift & 1)) >> shift).ok()?;
    Some(format!("{}.{:0places$}", rounded / unit, rounded % unit))
}

/// A float that is not negative, in the style `e`, `f` or `g`, or as `str` has it.
pub fn float_digits(size: f64, style: Option<char>, precision: Option<usize>, alternate: bool) -> String {
    let places = precision.unwrap_or(6);
    match style {
        _ if size.is_nan() => "nan".into(),
        _ if size.is_infinite() => "inf".into(),
        Some('f') if let Some(text) = short_fixed(size, places) => text,
        Some('f') => {
            let zeros = "0".repeat(places.saturating_sub(EXACT_PLACES));
            format!("{size:.*}{zeros}{}", places.min(EXACT_PLACES), if alternate && places == 0 { "." } else { "" })
        }
        Some('e') => {
            let (digits, power) = scientific(size, Some(places));
            with_exponent(&digits, power, alternate)
        }
        _ => {
            let significant = (style.is_some() || precision.is_some()).then_some(places.max(1));
            let (digits, power) = scientific(size, significant.map(|digits| digits - 1));
            let digits = if alternate { &digits } else { &digits[..digits.trim_end_matches('0').len().max(1)] };
            // `str` adds a zero after the point, and counts it.
            let longest = significant.map_or(16, |digits| digits as i64 - i64::from(style.is_none()));
            if power < -4 || power >= longest {
                return with_exponent(digits, power, alternate);
            }
            let padded = "0".repeat((-power).max(0) as usize)
                + digits
                + &"0".repeat((power + 1 - digits.len() as i64).max(0) as usize);
            let (whole, fraction) = padded.split_at(power.max(0) as usize + 1);
            with_point(whole, if fraction.is_empty() && style.is_none() { "0" } else { fraction }, alternate)
        }
    }
}
