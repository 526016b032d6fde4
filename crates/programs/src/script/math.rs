//! `math`. Every function comes from `libm`, so that native code and wasm agree to the bit.

use starlark::environment::GlobalsBuilder;
use starlark::starlark_module;
use starlark::values::{Heap, Value as Object};
use superstep_base::{Error, Result};

use super::convert::{described, scalar};
use super::globals::whole;
use crate::script::convert::raised;

pub(super) fn number(object: Object<'_>) -> Result<f64> {
    scalar(object)
        .and_then(|value| value.as_f64())
        .ok_or_else(|| Error::fail(format!("a number is needed, not {}", described(object))))
}

pub(super) fn defined(name: &str, result: f64) -> Result<f64> {
    if result.is_nan() { Err(Error::fail(format!("{name} is not defined for this number"))) } else { Ok(result) }
}

fn logarithm(name: &str, function: fn(f64) -> f64, x: Object<'_>) -> Result<f64> {
    let x = number(x)?;
    defined(name, if x == 0.0 { f64::NAN } else { function(x) })
}

/// An integer is left alone, for a float could not hold all its digits.
fn to_whole<'v>(function: fn(f64) -> f64, x: Object<'v>, heap: Heap<'v>) -> starlark::Result<Object<'v>> {
    Ok(if x.get_type() == "int" { x } else { whole(function(number(x).map_err(raised)?), heap).map_err(raised)? })
}

pub(super) fn namespace(builder: &mut GlobalsBuilder) {
    use std::f64::consts::{E, PI, TAU};
    for (name, value) in [("pi", PI), ("tau", TAU), ("e", E), ("inf", f64::INFINITY), ("nan", f64::NAN)] {
        builder.set(name, value);
    }
    of_one_number(builder);
    others(builder);
}

pub(super) fn names() -> Vec<String> {
    GlobalsBuilder::new().with(namespace).build().names().map(|name| name.as_str().to_owned()).collect()
}

macro_rules! of_one_number {
    ($($name:ident)*) => {
        #[starlark_module]
        fn of_one_number(builder: &mut GlobalsBuilder) {
            $(fn $name<'v>(x: Object<'v>) -> starlark::Result<f64> {
                defined(stringify!($name), libm::$name(number(x).map_err(raised)?)).map_err(raised)
            })*
        }
    };
}

of_one_number!(sqrt exp log1p fabs sin cos tan asin acos atan sinh cosh tanh);

#[starlark_module]
fn others(builder: &mut GlobalsBuilder) {
    fn log<'v>(x: Object<'v>, base: Option<Object<'v>>) -> starlark::Result<f64> {
        let divisor = base.map_or(Ok(1.0), |base| logarithm("log", libm::log, base)).map_err(raised)?;
        Ok(logarithm("log", libm::log, x).map_err(raised)? / divisor)
    }

    fn log2<'v>(x: Object<'v>) -> starlark::Result<f64> {
        logarithm("log2", libm::log2, x).map_err(raised)
    }

    fn log10<'v>(x: Object<'v>) -> starlark::Result<f64> {
        logarithm("log10", libm::log10, x).map_err(raised)
    }

    fn pow<'v>(x: Object<'v>, y: Object<'v>) -> starlark::Result<f64> {
        defined("pow", libm::pow(number(x).map_err(raised)?, number(y).map_err(raised)?)).map_err(raised)
    }

    fn atan2<'v>(y: Object<'v>, x: Object<'v>) -> starlark::Result<f64> {
        Ok(libm::atan2(number(y).map_err(raised)?, number(x).map_err(raised)?))
    }

    fn hypot<'v>(x: Object<'v>, y: Object<'v>) -> starlark::Result<f64> {
        Ok(libm::hypot(number(x).map_err(raised)?, number(y).map_err(raised)?))
    }

    fn floor<'v>(x: Object<'v>, heap: Heap<'v>) -> starlark::Result<Object<'v>> {
        to_whole(f64::floor, x, heap)
    }

    fn ceil<'v>(x: Object<'v>, heap: Heap<'v>) -> starlark::Result<Object<'v>> {
        to_whole(f64::ceil, x, heap)
    }

    fn trunc<'v>(x: Object<'v>, heap: Heap<'v>) -> starlark::Result<Object<'v>> {
        to_whole(f64::trunc, x, heap)
    }

    fn gcd(a: i64, b: i64) -> starlark::Result<u64> {
        let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
        while b != 0 {
            (a, b) = (b, a % b);
        }
        Ok(a)
    }

    fn isinf<'v>(x: Object<'v>) -> starlark::Result<bool> {
        Ok(number(x).map_err(raised)?.is_infinite())
    }

    fn isnan<'v>(x: Object<'v>) -> starlark::Result<bool> {
        Ok(number(x).map_err(raised)?.is_nan())
    }

    fn isfinite<'v>(x: Object<'v>) -> starlark::Result<bool> {
        Ok(number(x).map_err(raised)?.is_finite())
    }

    fn isclose<'v>(
        a: Object<'v>,
        b: Object<'v>,
        #[starlark(require = named)] rel_tol: Option<Object<'v>>,
        #[starlark(require = named)] abs_tol: Option<Object<'v>>,
    ) -> starlark::Result<bool> {
        let (a, b) = (number(a).map_err(raised)?, number(b).map_err(raised)?);
        let allowed = (rel_tol.map_or(Ok(1e-9), number).map_err(raised)? * a.abs().max(b.abs()))
            .max(abs_tol.map_or(Ok(0.0), number).map_err(raised)?);
        Ok(a == b || (a - b).is_finite() && (a - b).abs() <= allowed)
    }
}
