//! The `edge` of `gather` and `scatter`, and the `triplet` of `send_msg`, as a script sees them.

#![expect(unsafe_code, reason = "deriving `Trace` writes an unsafe impl")]

use std::fmt;

use allocative::Allocative;
use starlark::eval::Evaluator;
use starlark::values::{Heap, NoSerialize, ProvidesStaticType, StarlarkValue, Trace, Value as Object, starlark_value};
use superstep_base::{Error, Value};
use superstep_engine::Triplet;
use superstep_graph::Id;

use crate::script::caller::with_caller;
use crate::script::convert::{id_object, raised, scalar, to_object};

/// End 0 is the source, and end 1 the target.
#[derive(Debug, Trace)]
struct Ends<'v> {
    #[trace(static)]
    slots: [u32; 2],
    source_value: Object<'v>,
    target_value: Object<'v>,
    #[trace(static)]
    weight: f64,
}

impl<'v> Ends<'v> {
    fn of(edge: &Triplet<'_, Value>, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<Self> {
        let (source_value, target_value) = (to_object(edge.source_value, eval)?, to_object(edge.target_value, eval)?);
        Ok(Self { slots: [edge.source.0, edge.target.0], source_value, target_value, weight: edge.value })
    }

    fn value(&self, end: usize) -> Object<'v> {
        [self.source_value, self.target_value][end]
    }

    fn id(&self, end: usize) -> Option<Id> {
        with_caller(|caller| Some(caller.place()?.0.ids.id(self.slots[end])))
    }

    /// `names` are those of the ends. Each with `_value` after it is that end's value.
    fn attribute(&self, attribute: &str, names: &[(&str, usize)], heap: Heap<'v>) -> Option<Object<'v>> {
        let (stem, end) = (attribute.strip_suffix("_value"), |name| names.iter().find(|known| known.0 == name));
        match stem {
            _ if attribute == "value" => Some(heap.alloc(self.weight)),
            Some(stem) => Some(self.value(end(stem)?.1)),
            None => Some(id_object(self.id(end(attribute)?.1)?, heap)),
        }
    }
}

impl fmt::Display for Ends<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [source, target] = [0, 1].map(|end| {
            let value = scalar(self.value(end)).map_or("…".into(), |value| value.brief(20));
            format!("{} ({value})", self.id(end).map_or(String::new(), |id| id.to_string()))
        });
        write!(f, "<{source} to {target}, value {}>", Value::Float(self.weight))
    }
}

#[derive(Debug, Trace, ProvidesStaticType, NoSerialize, Allocative)]
#[allocative(skip)]
struct GasEdgeObject<'v> {
    ends: Ends<'v>,
    source_degree: usize,
    /// Which end is the far one.
    other: usize,
}

#[derive(Debug, Trace, ProvidesStaticType, NoSerialize, Allocative)]
#[allocative(skip)]
struct TripletObject<'v>(Ends<'v>);

pub fn gas_edge<'v>(edge: &Triplet<'_, Value>, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<Object<'v>> {
    let (ends, other) = (Ends::of(edge, eval)?, usize::from(!edge.inward));
    Ok(eval.heap().alloc_complex_no_freeze(GasEdgeObject { ends, source_degree: edge.source_degree, other }))
}

pub fn triplet<'v>(edge: &Triplet<'_, Value>, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<Object<'v>> {
    let ends = Ends::of(edge, eval)?;
    Ok(eval.heap().alloc_complex_no_freeze(TripletObject(ends)))
}

impl fmt::Display for GasEdgeObject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ends.fmt(f)
    }
}

impl fmt::Display for TripletObject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn read_only(owner: &str, attribute: &str, hint: &str) -> starlark::Result<()> {
    Err(raised(Error::fail(format!("`{owner}.{attribute}` cannot be set")).hint(hint.to_owned())))
}

#[starlark_value(type = "gas_edge")]
impl<'v> StarlarkValue<'v> for GasEdgeObject<'v> {
    fn get_attr(&self, attribute: &str, heap: Heap<'v>) -> Option<Object<'v>> {
        match attribute {
            "source_degree" => Some(heap.alloc(self.source_degree)),
            _ => self.ends.attribute(attribute, &[("source", 0), ("target", 1), ("other", self.other)], heap),
        }
    }

    fn set_attr(&self, attribute: &str, _: Object<'v>) -> starlark::Result<()> {
        read_only("edge", attribute, "Only apply changes anything, by setting `vertex.value`.")
    }
}

#[starlark_value(type = "triplet")]
impl<'v> StarlarkValue<'v> for TripletObject<'v> {
    fn get_attr(&self, attribute: &str, heap: Heap<'v>) -> Option<Object<'v>> {
        self.0.attribute(attribute, &[("src", 0), ("dst", 1)], heap)
    }

    fn set_attr(&self, attribute: &str, _: Object<'v>) -> starlark::Result<()> {
        read_only("triplet", attribute, "Send a message to that end, and let vprog return its new value.")
    }
}
