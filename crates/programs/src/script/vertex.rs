//! `vertex` and its edges, as a script sees them.

#![expect(unsafe_code, reason = "deriving `Trace` writes an unsafe impl")]

use std::cell::{Cell, RefCell};
use std::fmt;

use allocative::Allocative;
use starlark::environment::{Methods, MethodsBuilder};
use starlark::eval::Evaluator;
use starlark::starlark_module;
use starlark::values::list::{AllocList, ListRef};
use starlark::values::none::NoneType;
use starlark::values::tuple::TupleRef;
use starlark::values::{
    Heap, NoSerialize, ProvidesStaticType, StarlarkValue, Trace, Value as Object, ValueLike, starlark_value,
};
use superstep_base::{Error, Result, Value, suggestion};
use superstep_catalogue::names;
use superstep_engine::{Vertex, VertexId};

use super::caller::{Caller, with_caller, with_exports, with_update, with_vertex};
use super::convert::{described, from_object, id_from, id_object, is_scalar, scalar, to_object};
use crate::Script;
use crate::script::convert::raised;

#[derive(Debug, Trace, ProvidesStaticType, NoSerialize, Allocative)]
#[allocative(skip)]
pub(super) struct VertexObject<'v> {
    value: Cell<Object<'v>>,
    /// An object for each out-edge, made when first asked for and then kept in step with the engine's.
    edges: RefCell<Option<Vec<Object<'v>>>>,
    /// The list that `vertex.edges` gives until an edge is added or removed.
    edge_list: Cell<Option<Object<'v>>>,
    /// The last tuple of scalars that was sent. Sending it again shares the copy.
    last_sent: Cell<Option<Object<'v>>>,
    #[trace(static)]
    last_copy: RefCell<Value>,
}

#[derive(Debug, Trace, ProvidesStaticType, NoSerialize, Allocative)]
#[allocative(skip)]
struct EdgeObject<'v> {
    target: u32,
    #[trace(static)]
    weight: f64,
    /// In place of the weight, once the edge has any other value.
    value: Cell<Option<Object<'v>>>,
}

impl<'v> EdgeObject<'v> {
    fn alloc(target: VertexId, weight: f64, value: Option<Object<'v>>, heap: Heap<'v>) -> Object<'v> {
        heap.alloc_complex_no_freeze(Self { target: target.0, weight, value: Cell::new(value) })
    }
}

impl<'v> VertexObject<'v> {
    /// `rich_edges` says that an edge holds something other than a float. Copying that takes the evaluator.
    pub fn alloc(value: &Value, rich_edges: bool, eval: &mut Evaluator<'v, '_, '_>) -> starlark::Result<Object<'v>> {
        let mut edges = None;
        if rich_edges {
            let own: Vec<_> = with_vertex(|vertex| Ok(vertex.edges().collect())).map_err(raised)?;
            let objects = own
                .iter()
                .map(|edge| Ok(EdgeObject::alloc(edge.target, 0.0, Some(to_object(&edge.value, eval)?), eval.heap())));
            edges = Some(objects.collect::<starlark::Result<_>>()?);
        }
        let (value, edges) = (Cell::new(to_object(value, eval)?), RefCell::new(edges));
        let object = Self {
            value,
            edges,
            edge_list: Cell::new(None),
            last_sent: Cell::new(None),
            last_copy: RefCell::default(),
        };
        Ok(eval.heap().alloc_complex_no_freeze(object))
    }

    fn of(object: Object<'v>) -> &'v Self {
        object.downcast_ref().expect("methods are bound to their own type")
    }

    /// Hands changed edge values to the engine, and returns the vertex's value.
    pub fn finish(object: Object<'v>, heap: Heap<'v>) -> Result<Value> {
        let this = Self::of(object);
        let edges = this.edges.borrow();
        let edges = edges.as_deref().unwrap_or_default();
        if this.edge_list.get().and_then(ListRef::from_value).is_some_and(|list| list.len() != edges.len()) {
            let hint = "Call `vertex.add_edge(target)` or `vertex.remove_edges(target)`, or copy the list first.";
            return Err(Error::fail("changing the list `vertex.edges` does not change the graph").hint(hint.to_owned()));
        }
        for (index, edge) in edges.iter().enumerate() {
            if let Some(value) = edge.downcast_ref::<EdgeObject<'v>>().and_then(|edge| edge.value.get()) {
                let value = from_object(value, heap)?;
                with_vertex(|vertex| {
                    vertex.set_edge_value(index, value);
                    Ok(())
                })?;
            }
        }
        from_object(this.value.get(), heap)
    }

    /// The value, for a trace.
    pub fn value_of(object: Object<'v>) -> Option<Object<'v>> {
        Some(object.downcast_ref::<Self>()?.value.get())
    }

    fn edge_list(&self, heap: Heap<'v>) -> Object<'v> {
        let weighted = |target, weight: Option<f64>| EdgeObject::alloc(target, weight.unwrap_or_default(), None, heap);
        let from_engine = |caller: &mut Caller<'_, '_>| match caller {
            Caller::Init(vertex, ..) => {
                Some(vertex.edges().map(|edge| weighted(edge.target, Some(edge.value))).collect())
            }
            Caller::Compute(vertex) => {
                Some(vertex.edges().map(|edge| weighted(edge.target, edge.value.as_f64())).collect())
            }
            Caller::Update(vertex, _) => {
                let arcs = vertex.context.outgoing;
                Some(arcs.range(vertex.slot).map(|i| weighted(VertexId(arcs.end(i)), Some(arcs.weight(i)))).collect())
            }
            _ => None,
        };
        let list = self.edge_list.get().unwrap_or_else(|| {
            let mut edges = self.edges.borrow_mut();
            heap.alloc(AllocList(
                edges.get_or_insert_with(|| with_caller(from_engine).unwrap_or_default()).iter().copied(),
            ))
        });
        self.edge_list.set(Some(list));
        list
    }

    fn message(&self, object: Object<'v>, heap: Heap<'v>) -> Result<Value> {
        if self.last_sent.get().is_some_and(|last| last.ptr_eq(object)) {
            return Ok(self.last_copy.borrow().clone());
        }
        let copy = from_object(object, heap)?;
        if TupleRef::from_value(object).is_some_and(|tuple| tuple.iter().all(is_scalar)) {
            self.last_sent.set(Some(object));
            self.last_copy.replace(copy.clone());
        }
        Ok(copy)
    }
}

impl fmt::Display for VertexObject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = with_caller(|caller| caller.place().map(|(context, slot)| context.ids.id(slot)));
        write!(f, "<vertex {}>", id.map_or(String::new(), |id| id.to_string()))
    }
}

impl fmt::Display for EdgeObject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = with_caller(|caller| caller.place().map(|(context, _)| context.ids.id(self.target)));
        let value = self.value.get().map_or(Some(Value::Float(self.weight)), scalar);
        let (id, value) =
            (id.map_or(String::new(), |id| id.to_string()), value.map_or("…".into(), |value| value.brief(20)));
        write!(f, "<edge to {id}, value {value}>")
    }
}

/// The error for setting anything but `value`.
fn not_settable(owner: &str, attribute: &str) -> starlark::Error {
    let keep = || format!("Keep more in a dict: `{owner}.value = {{\"{attribute}\": …}}`.");
    let hint = if names(owner).any(|name| name == attribute) {
        None
    } else if ["halted", "active"].contains(&attribute) {
        Some("Call `vertex.vote_to_halt()`.".to_owned())
    } else {
        Some(suggestion(attribute, ["value"]).unwrap_or_else(keep))
    };
    raised(Error::fail(format!("`{owner}.{attribute}` cannot be set: only `{owner}.value` can")).hint(hint))
}

starlark::methods_static!(VERTEX_METHODS = vertex_methods);

#[starlark_value(type = "vertex")]
impl<'v> StarlarkValue<'v> for VertexObject<'v> {
    fn get_methods() -> Option<&'static Methods> {
        Some(VERTEX_METHODS.methods())
    }

    fn get_attr(&self, attribute: &str, heap: Heap<'v>) -> Option<Object<'v>> {
        match attribute {
            "value" => Some(self.value.get()),
            "edges" => Some(self.edge_list(heap)),
            "params" => Some(with_exports(|exports| exports.params.to_value())),
            _ => with_caller(|caller| {
                let (context, slot) = caller.place()?;
                match attribute {
                    "id" => Some(id_object(context.ids.id(slot), heap)),
                    "superstep" => Some(heap.alloc(context.superstep)),
                    "num_vertices" => Some(heap.alloc(context.num_vertices)),
                    "num_edges" => Some(heap.alloc(context.num_edges)),
                    _ => None,
                }
            }),
        }
    }

    fn set_attr(&self, attribute: &str, value: Object<'v>) -> starlark::Result<()> {
        (attribute == "value").then(|| self.value.set(value)).ok_or_else(|| not_settable("vertex", attribute))
    }
}

#[starlark_value(type = "edge")]
impl<'v> StarlarkValue<'v> for EdgeObject<'v> {
    fn get_attr(&self, attribute: &str, heap: Heap<'v>) -> Option<Object<'v>> {
        match attribute {
            "value" => Some(self.value.get().unwrap_or_else(|| heap.alloc(self.weight))),
            "target" => with_caller(|caller| Some(id_object(caller.place()?.0.ids.id(self.target), heap))),
            _ => None,
        }
    }

    fn set_attr(&self, attribute: &str, value: Object<'v>) -> starlark::Result<()> {
        (attribute == "value").then(|| self.value.set(Some(value))).ok_or_else(|| not_settable("edge", attribute))
    }
}

/// Does something for the running vertex, and returns `None` to the script.
fn act(work: impl FnOnce(&mut Vertex<'_, Script>)) -> starlark::Result<NoneType> {
    with_vertex(|vertex| {
        work(vertex);
        Ok(NoneType)
    })
    .map_err(raised)
}

fn handle(id: Object<'_>) -> Result<VertexId> {
    let id = id_from(id)?;
    with_vertex(|vertex| vertex.handle_of(&id))
}

fn edge_value<'v>(value: Option<Object<'v>>, heap: Heap<'v>) -> Result<Value> {
    value.map_or(Ok(Value::Int(1)), |value| from_object(value, heap))
}

#[starlark_module]
fn vertex_methods(builder: &mut MethodsBuilder) {
    fn send<'v>(
        this: Object<'v>,
        target: Object<'v>,
        message: Object<'v>,
        heap: Heap<'v>,
    ) -> starlark::Result<NoneType> {
        let (target, message) =
            (handle(target).map_err(raised)?, VertexObject::of(this).message(message, heap).map_err(raised)?);
        act(|vertex| vertex.send(target, message))
    }

    fn send_to_neighbors<'v>(this: Object<'v>, message: Object<'v>, heap: Heap<'v>) -> starlark::Result<NoneType> {
        let message = VertexObject::of(this).message(message, heap).map_err(raised)?;
        act(|vertex| vertex.send_to_neighbors(message))
    }

    fn vote_to_halt<'v>(#[starlark(this)] _this: Object<'v>) -> starlark::Result<NoneType> {
        act(|vertex| vertex.vote_to_halt())
    }

    fn aggregate<'v>(
        #[starlark(this)] _this: Object<'v>,
        name: &str,
        x: Object<'v>,
        heap: Heap<'v>,
    ) -> starlark::Result<NoneType> {
        let x = from_object(x, heap).map_err(raised)?;
        with_vertex(|vertex| vertex.aggregate(name, x).map(|()| NoneType)).map_err(raised)
    }

    fn aggregated<'v>(
        #[starlark(this)] _this: Object<'v>,
        name: &str,
        eval: &mut Evaluator<'v, '_, '_>,
    ) -> starlark::Result<Object<'v>> {
        to_object(&with_vertex(|vertex| vertex.aggregated(name).cloned()).map_err(raised)?, eval)
    }

    fn add_edge<'v>(
        this: Object<'v>,
        target: Object<'v>,
        value: Option<Object<'v>>,
        eval: &mut Evaluator<'v, '_, '_>,
    ) -> starlark::Result<NoneType> {
        let (this, heap) = (VertexObject::of(this), eval.heap());
        let (target, value) = (handle(target).map_err(raised)?, edge_value(value, heap).map_err(raised)?);
        let object = EdgeObject::alloc(target, 0.0, Some(to_object(&value, eval)?), heap);
        if this.edges.borrow().is_none() {
            this.edge_list(heap);
        }
        let index = with_vertex(|vertex| Ok(vertex.add_edge(target, value))).map_err(raised)?;
        this.edges.borrow_mut().get_or_insert_default().insert(index, object);
        this.edge_list.set(None);
        Ok(NoneType)
    }

    fn remove_edges<'v>(this: Object<'v>, target: Object<'v>) -> starlark::Result<NoneType> {
        let (this, target) = (VertexObject::of(this), handle(target).map_err(raised)?);
        let indices = with_vertex(|vertex| Ok(vertex.remove_edges(target))).map_err(raised)?;
        if let Some(edges) = &mut *this.edges.borrow_mut() {
            edges.drain(indices);
        }
        this.edge_list.set(None);
        Ok(NoneType)
    }

    fn request_add_vertex<'v>(
        #[starlark(this)] _this: Object<'v>,
        id: Object<'v>,
        value: Object<'v>,
        heap: Heap<'v>,
    ) -> starlark::Result<NoneType> {
        let (id, value) = (handle(id).map_err(raised)?, from_object(value, heap).map_err(raised)?);
        act(|vertex| vertex.request_add_vertex(id, value))
    }

    fn request_remove_vertex<'v>(#[starlark(this)] _this: Object<'v>, id: Object<'v>) -> starlark::Result<NoneType> {
        let id = handle(id).map_err(raised)?;
        act(|vertex| vertex.request_remove_vertex(id))
    }

    fn request_add_edge<'v>(
        #[starlark(this)] _this: Object<'v>,
        source: Object<'v>,
        target: Object<'v>,
        value: Option<Object<'v>>,
        heap: Heap<'v>,
    ) -> starlark::Result<NoneType> {
        let (source, target, value) = (
            handle(source).map_err(raised)?,
            handle(target).map_err(raised)?,
            edge_value(value, heap).map_err(raised)?,
        );
        act(|vertex| vertex.request_add_edge(source, target, value))
    }

    fn request_remove_edges<'v>(
        #[starlark(this)] _this: Object<'v>,
        source: Object<'v>,
        target: Object<'v>,
    ) -> starlark::Result<NoneType> {
        let (source, target) = (handle(source).map_err(raised)?, handle(target).map_err(raised)?);
        act(|vertex| vertex.request_remove_edges(source, target))
    }

    fn random<'v>(#[starlark(this)] _this: Object<'v>) -> starlark::Result<f64> {
        let drawn = with_caller(|caller| match caller {
            Caller::Init(vertex, random, _) => {
                Some(random.get_or_insert_with(|| vertex.context.random(vertex.slot)).unit())
            }
            Caller::Update(vertex, _) => Some(vertex.random()),
            _ => None,
        });
        drawn.map_or_else(|| with_vertex(|vertex| Ok(vertex.random())), Ok).map_err(raised)
    }

    fn work<'v>(#[starlark(this)] _this: Object<'v>, units: Object<'v>) -> starlark::Result<NoneType> {
        let whole = scalar(units)
            .and_then(|units| units.as_f64())
            .filter(|units| units.fract() == 0.0 && (0.0..=1e12).contains(units));
        let units = whole
            .ok_or_else(|| {
                let message = format!("work takes a whole number from 0 to a trillion, not {}", described(units));
                Error::fail(message).hint("`round(x)` makes a float whole.".to_owned())
            })
            .map_err(raised)?;
        let declared = with_update(|vertex| vertex.work(units as u64));
        declared.map_or_else(|| act(|vertex| vertex.work(units as u64)), |()| Ok(NoneType))
    }
}
