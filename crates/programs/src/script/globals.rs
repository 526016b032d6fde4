//! The global functions: Starlark's own, and those of Python that vertex programs reach for.

use std::sync::LazyLock;

use num_bigint::BigInt;
use num_traits::FromPrimitive;
use starlark::environment::{Globals, GlobalsBuilder, LibraryExtension};
use starlark::eval::Evaluator;
use starlark::starlark_module;
use starlark::values::none::{NoneOr, NoneType};
use starlark::values::tuple::UnpackTuple;
use starlark::values::{FrozenValue, Heap, UnpackValue, Value as Object};
use superstep_base::{Error, Result, Value, abridged, grouped};

use super::caller::{Caller, with_caller};
use super::convert::{from_object, scalar};
use super::limits::MAX_STEPS;
use super::math::{self, number};
use crate::script::convert::raised;

const MAX_PRINTED: usize = 2000;
const MAX_POWER_BITS: u64 = 1 << 20;

pub(super) static GLOBALS: LazyLock<Globals> = LazyLock::new(|| {
    let mut builder = GlobalsBuilder::extended_by(&[LibraryExtension::SetType, LibraryExtension::Map]);
    builder.set("inf", f64::INFINITY);
    builder.with(python).with_namespace("math", math::namespace).build()
});

pub(super) fn set_function<'v>() -> Object<'v> {
    static SET: LazyLock<Option<FrozenValue>> =
        LazyLock::new(|| GLOBALS.iter().find(|(name, _)| *name == "set").map(|(_, set)| set));
    SET.expect("the set extension is on").to_value()
}

/// As Python writes it, with every digit of a float. Starlark's own text serves for functions and the like.
pub(super) fn text<'v>(object: Object<'v>, heap: Heap<'v>, write: fn(&Value) -> String) -> Result<String> {
    match from_object(object, heap) {
        Ok(value) => Ok(write(&value)),
        // Starlark's writer has no limit on nesting.
        Err(error) if error.fault().message.contains("limit") => Err(error),
        Err(_) => Ok(object.to_str()),
    }
}

fn joined<'v>(things: UnpackTuple<Object<'v>>, separator: &str, heap: Heap<'v>) -> Result<String> {
    let texts = things.items.into_iter().map(|thing| text(thing, heap, Value::to_string));
    Ok(abridged(&texts.collect::<Result<Vec<_>>>()?.join(separator), MAX_PRINTED))
}

pub(super) fn whole(float: f64, heap: Heap<'_>) -> Result<Object<'_>> {
    let big =
        BigInt::from_f64(float).ok_or_else(|| Error::fail(format!("{} is no whole number", Value::Float(float))))?;
    Ok(heap.alloc(big))
}

#[starlark_module]
fn python(builder: &mut GlobalsBuilder) {
    fn sum<'v>(items: Object<'v>, start: Option<Object<'v>>, heap: Heap<'v>) -> starlark::Result<Object<'v>> {
        let mut total = start.unwrap_or_else(|| heap.alloc(0));
        for (count, item) in items.iterate(heap)?.enumerate() {
            if count as u64 == MAX_STEPS {
                return Err(raised(Error::fail(format!("this sum is past the limit of {} steps", grouped(MAX_STEPS)))));
            }
            total = total.add(item.unpack_bool().map_or(item, |flag| heap.alloc(i32::from(flag))), heap)?;
        }
        Ok(total)
    }

    fn round<'v>(
        x: Object<'v>,
        #[starlark(default = NoneOr::None)] ndigits: NoneOr<i32>,
        heap: Heap<'v>,
    ) -> starlark::Result<Object<'v>> {
        let (float, is_float) = (number(x).map_err(raised)?, matches!(scalar(x), Some(Value::Float(_))));
        Ok(match ndigits.into_option() {
            None | Some(0..) if !is_float => x,
            None => whole(float.round_ties_even(), heap).map_err(raised)?,
            // Formatting rounds the exact binary value, as Python does.
            Some(digits @ 0..) => heap.alloc(format!("{float:.*}", digits.min(400) as usize).parse().unwrap_or(float)),
            Some(digits) => {
                let unit = libm::pow(10.0, -f64::from(digits.max(-308)));
                let rounded = (float / unit).round_ties_even() * unit;
                if is_float { heap.alloc(rounded) } else { whole(rounded, heap).map_err(raised)? }
            }
        })
    }

    fn pow<'v>(x: Object<'v>, y: Object<'v>, heap: Heap<'v>) -> starlark::Result<Object<'v>> {
        match (BigInt::unpack_value(x)?, y.unpack_i32().and_then(|y| u32::try_from(y).ok())) {
            (Some(base), Some(power)) if base.bits().saturating_sub(1) * u64::from(power) > MAX_POWER_BITS => {
                Err(raised(Error::fail(format!("this power is past the limit of {} bits", grouped(MAX_POWER_BITS)))))
            }
            (Some(base), Some(power)) => Ok(heap.alloc(base.pow(power))),
            _ => Ok(heap.alloc(
                math::defined("pow", libm::pow(number(x).map_err(raised)?, number(y).map_err(raised)?))
                    .map_err(raised)?,
            )),
        }
    }

    fn divmod<'v>(a: Object<'v>, b: Object<'v>, heap: Heap<'v>) -> starlark::Result<(Object<'v>, Object<'v>)> {
        Ok((a.floor_div(b, heap)?, a.percent(b, heap)?))
    }

    /// Starlark's own keeps false items when it is given `None`.
    fn filter<'v>(
        test: NoneOr<Object<'v>>,
        items: Object<'v>,
        eval: &mut Evaluator<'v, '_, '_>,
    ) -> starlark::Result<Vec<Object<'v>>> {
        let mut kept = Vec::new();
        for item in items.iterate(eval.heap())? {
            let verdict = test.into_option().map_or(Ok(item), |test| eval.eval_function(test, &[item], &[]))?;
            kept.extend(verdict.to_bool().then_some(item));
        }
        Ok(kept)
    }

    fn str<'v>(x: Object<'v>, heap: Heap<'v>) -> starlark::Result<String> {
        text(x, heap, Value::to_string).map_err(raised)
    }

    fn repr<'v>(x: Object<'v>, heap: Heap<'v>) -> starlark::Result<String> {
        text(x, heap, Value::repr).map_err(raised)
    }

    fn print<'v>(
        #[starlark(args)] things: UnpackTuple<Object<'v>>,
        #[starlark(require = named, default = " ")] sep: &str,
        eval: &mut Evaluator<'v, '_, '_>,
    ) -> starlark::Result<NoneType> {
        let line = joined(things, sep, eval.heap()).map_err(raised)?;
        let logged = with_caller(|caller| {
            match caller {
                Caller::Compute(vertex) => vertex.print(line),
                Caller::Master(master) => master.print(line),
                Caller::Init(_, _, printed) => printed.push(line),
                Caller::Update(vertex, _) => vertex.print(line),
                Caller::Merge => {
                    let hint = "Print where the values are made, or where their total is used.".to_owned();
                    return Some(Err(Error::fail("print has no log in a function that merges").hint(hint)));
                }
                Caller::Combine => return None,
            }
            Some(Ok(NoneType))
        });
        logged
            .ok_or_else(|| {
                let hint =
                    "Print in compute instead. With the combiner switched off, `print(messages)` shows all the mail.";
                Error::fail("print has no log here: it works in compute, init and master").hint(hint.to_owned())
            })
            .map_err(raised)?
            .map_err(raised)
    }

    fn fail<'v>(#[starlark(args)] things: UnpackTuple<Object<'v>>, heap: Heap<'v>) -> starlark::Result<NoneType> {
        Err(raised(Error::fail(joined(things, " ", heap).map_err(raised)?)))
    }
}
