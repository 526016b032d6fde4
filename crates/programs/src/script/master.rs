//! `master`, as a script sees it.

#![expect(unsafe_code, reason = "deriving `Trace` writes an unsafe impl")]

use std::fmt;

use allocative::Allocative;
use starlark::environment::{Methods, MethodsBuilder};
use starlark::eval::Evaluator;
use starlark::starlark_module;
use starlark::values::none::NoneType;
use starlark::values::{Heap, NoSerialize, ProvidesStaticType, StarlarkValue, Trace, Value as Object, starlark_value};

use super::caller::{with_exports, with_master};
use super::convert::{from_object, to_object};
use crate::script::convert::raised;

#[derive(Debug, Trace, ProvidesStaticType, NoSerialize, Allocative)]
pub(super) struct MasterObject;

impl fmt::Display for MasterObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<master>")
    }
}

starlark::methods_static!(MASTER_METHODS = master_methods);

#[starlark_value(type = "master")]
impl<'v> StarlarkValue<'v> for MasterObject {
    fn get_methods() -> Option<&'static Methods> {
        Some(MASTER_METHODS.methods())
    }

    fn get_attr(&self, attribute: &str, heap: Heap<'v>) -> Option<Object<'v>> {
        match attribute {
            "superstep" => with_master(|master| Ok(heap.alloc(master.superstep()))).ok(),
            "num_vertices" => with_master(|master| Ok(heap.alloc(master.num_vertices()))).ok(),
            "params" => Some(with_exports(|exports| exports.params.to_value())),
            _ => None,
        }
    }
}

#[starlark_module]
fn master_methods(builder: &mut MethodsBuilder) {
    fn aggregated<'v>(
        #[starlark(this)] _this: Object<'v>,
        name: &str,
        eval: &mut Evaluator<'v, '_, '_>,
    ) -> starlark::Result<Object<'v>> {
        to_object(&with_master(|master| master.aggregated(name).cloned()).map_err(raised)?, eval)
    }

    fn set<'v>(
        #[starlark(this)] _this: Object<'v>,
        name: &str,
        x: Object<'v>,
        heap: Heap<'v>,
    ) -> starlark::Result<NoneType> {
        let x = from_object(x, heap).map_err(raised)?;
        with_master(|master| master.set(name, x)).map_err(raised)?;
        Ok(NoneType)
    }

    fn halt<'v>(#[starlark(this)] _this: Object<'v>) -> starlark::Result<NoneType> {
        with_master(|master| {
            master.halt();
            Ok(NoneType)
        })
        .map_err(raised)
    }
}
