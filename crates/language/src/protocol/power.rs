//! Powers of floats. `libm` can be a last bit out, even for `10.0 ** -5`, so the usual exponents are done with more care.

/// A number with twice a float's precision, as the sum of two.
type Double = (f64, f64);

/// Dekker's exact product.
fn exact_product(a: f64, b: f64) -> Double {
    let split = |x: f64| {
        let high = x * 134_217_729.0 - (x * 134_217_729.0 - x);
        (high, x - high)
    };
    let ((a_high, a_low), (b_high, b_low), product) = (split(a), split(b), a * b);
    (product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low)
}

fn times(a: Double, b: Double) -> Double {
    let (high, low) = exact_product(a.0, b.0);
    let low = low + (a.0 * b.1 + a.1 * b.0);
    (high + low, low - (high + low - high))
}

/// The base is taken between a half and one, where so few factors cannot leave the range of floats.
fn whole_power(base: f64, exponent: i32) -> Option<f64> {
    let ((fraction, scale), count) = (libm::frexp(base), exponent.unsigned_abs());
    let mut power = (fraction, 0.0);
    for bit in (0..count.checked_ilog2()?).rev() {
        power = times(power, power);
        if count >> bit & 1 == 1 {
            power = times(power, (fraction, 0.0));
        }
    }
    let (inverse, mut result) = (1.0 / power.0, power.0);
    if exponent < 0 {
        let near_one = exact_product(inverse, power.0);
        result = inverse + inverse * (1.0 - near_one.0 - near_one.1 - inverse * power.1);
    }
    Some(libm::ldexp(result, scale * exponent)).filter(|result| result.is_normal())
}

pub fn power(base: f64, exponent: f64) -> f64 {
    let careful = match exponent {
        2.0 => Some(base * base),
        0.5 if base > 0.0 => Some(base.sqrt()),
        -700.0..=700.0 if exponent.fract() == 0.0 && base.is_normal() => whole_power(base, exponent as i32),
        _ => None,
    };
    careful.unwrap_or_else(|| libm::pow(base, exponent))
}
