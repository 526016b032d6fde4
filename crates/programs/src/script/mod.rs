//! Starlark behind the program trait.
//!
//! Invariant: each call gets a heap and an evaluator of its own, and the program's globals are frozen. So calls
//! share nothing, and limits apply to each by itself.

mod caller;
mod condition;
mod convert;
mod draft;
mod edgewise;
mod globals;
pub mod guard;
mod init_log;
mod limits;
mod lint;
mod master;
mod math;
pub mod memory;
mod shortcut;
mod slips;
mod teach;
pub(crate) mod trace;
mod vertex;

use std::sync::Arc;

use starlark::environment::Module;
use starlark::eval::Evaluator;
use starlark::values::Value as Object;
use superstep_base::{Error, Result, Value, counted};
use superstep_engine::{Combiner, Context, Inspectable, Master, NewVertex, Program, Rules, Vertex};

use self::caller::Caller;
use self::convert::{from_object, to_object};
use self::draft::Exports;
use self::edgewise::declared::Body;
use self::init_log::InitLog;
use self::shortcut::Shortcut;
use self::trace::Tracer;
use self::vertex::VertexObject;
use crate::script::convert::raised;

pub(crate) use self::draft::{Draft, read_literal};

/// A loaded program, with its parameters' values.
#[derive(Clone)]
pub struct Script {
    text: Arc<teach::Text>,
    exports: Arc<Exports>,
    rules: Rules,
    pub(crate) params: Vec<(String, Value)>,
    allowance: memory::Allowance,
    init_log: InitLog,
    shortcut: Option<Shortcut>,
    tracer: Option<Tracer>,
}

/// An inbox as an error shows it.
pub fn inbox_text(messages: &[Value]) -> String {
    const SHOWN: usize = 8;
    let start = Value::List(messages.iter().take(SHOWN).cloned().collect()).brief(160);
    if messages.len() <= SHOWN {
        start
    } else {
        format!("{start} and {}", counted(messages.len() - SHOWN, "more message"))
    }
}

/// Adds the call of the vertex in `slot` to an error.
fn at_call(error: Error, context: &Context<'_>, slot: u32) -> Error {
    error.at_vertex(context.ids.id(slot))
}

impl Script {
    pub fn param(&self, name: &str) -> Option<&Value> {
        self.params.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// Puts `error` on the first line that holds `needle`, unless it has a line.
    pub fn at_text(&self, error: Error, needle: &str) -> Error {
        self.text.at_text(error, needle)
    }

    /// Runs `body`, which calls the program's function `name`. `place` adds what is known of the call to an error.
    fn call<R>(
        &self,
        name: &str,
        place: &dyn Fn(Error) -> Error,
        caller: Caller<'_, '_>,
        body: impl for<'v> FnOnce(&mut Evaluator<'v, '_, '_>) -> starlark::Result<R>,
    ) -> Result<R> {
        let place =
            |error: Error| place(self.at_text(error.with(|fault| fault.while_running = true), &format!("def {name}(")));
        let result = guard::call(caller.site(), &place, || {
            Module::with_temp_heap(|module| {
                let mut eval = limits::evaluator(&module);
                if let Some(tracer) = &self.tracer {
                    tracer.attach(&mut eval);
                }
                caller.lend(&self.exports, || body(&mut eval)).map_err(|error| self.text.explain(&error))
            })
        });
        result.and_then(|result| self.allowance.check().map(|()| result)).map_err(place)
    }
}

impl Program for Script {
    type Value = Value;
    type Message = Value;
    type Edge = Value;

    fn init(&self, vertex: &NewVertex<'_>) -> Result<Value> {
        let Some(init) = self.exports.init else { return Ok(vertex.given().clone()) };
        let place = |error| at_call(error, vertex.context, vertex.slot);
        let mut printed = Vec::new();
        let value = self.call("init", &place, Caller::Init(vertex, None, &mut printed), |eval| {
            let object = VertexObject::alloc(vertex.given(), false, eval)?;
            let returned = eval.eval_function(init.to_value(), &[object], &[])?;
            // Finishing also refuses an edge value that was set.
            if VertexObject::finish(object, eval.heap()).map_err(raised)? != *vertex.given() && returned.is_none() {
                let hint = "Write `return …` in place of `vertex.value = …`.".to_owned();
                return Err(raised(Error::fail("init gives the first value by returning it").hint(hint)));
            }
            from_object(returned, eval.heap()).map_err(raised)
        });
        let value = value.map_err(|error| match printed.last() {
            // No superstep will show it.
            Some(line) => error.with(|fault| fault.message += &format!(" (init last printed: {line})")),
            None => error,
        });
        self.init_log.keep(vertex, printed);
        value
    }

    fn compute(&self, vertex: &mut Vertex<'_, Self>, messages: &[Value]) -> Result<()> {
        let Body::Pregel(compute) = self.exports.body else { return Ok(()) };
        self.init_log.lines(vertex.slot, vertex.superstep(), |line| vertex.print(line));
        let (context, slot, value) = (vertex.context, vertex.slot, vertex.value().clone());
        let place = |error| {
            let error = at_call(error, context, slot).in_superstep(context.superstep);
            error.with(|fault| fault.inbox = Some(inbox_text(messages)))
        };
        let rich_edges =
            vertex.has_changed_edges() && vertex.edges().any(|edge| !matches!(edge.value, Value::Float(_)));
        *vertex.value_mut() = self.call("compute", &place, Caller::Compute(vertex), |eval| {
            let object = VertexObject::alloc(&value, rich_edges, eval)?;
            let inbox: Vec<Object<'_>> =
                messages.iter().map(|message| to_object(message, eval)).collect::<Result<_, _>>()?;
            let inbox = eval.heap().alloc(inbox);
            eval.eval_function(compute.to_value(), &[object, inbox], &[])?;
            VertexObject::finish(object, eval.heap()).map_err(raised)
        })?;
        Ok(())
    }

    fn combiner(&self) -> Option<impl Combiner<Value>> {
        self.exports.combine.map(|_| Combine(self))
    }

    fn master(&self, master: &mut Master<'_>) -> Result<()> {
        let Some(function) = self.exports.master else { return Ok(()) };
        let superstep = master.superstep();
        self.call("master", &|error| error.in_superstep(superstep), Caller::Master(master), |eval| {
            let object = eval.heap().alloc_complex_no_freeze(master::MasterObject);
            eval.eval_function(function.to_value(), &[object], &[]).map(drop)
        })
    }

    fn rules(&self) -> Rules {
        self.rules.clone()
    }
}

impl Inspectable for Script {
    fn show_value(&self, value: &Value) -> Value {
        value.clone()
    }

    fn show_message(&self, message: &Value) -> Value {
        message.clone()
    }
}

struct Combine<'a>(&'a Script);

impl Combiner<Value> for Combine<'_> {
    fn fold<'a>(&self, first: &'a Value, rest: impl Iterator<Item = &'a Value>) -> Result<Value> {
        let (mut merged, mut rest) = (first.clone(), rest.peekable());
        if let Some(shortcut) = self.0.shortcut.filter(|_| self.0.tracer.is_none()) {
            while let Some(next) = rest.peek().and_then(|next| shortcut.merge(&merged, next)) {
                merged = next;
                rest.next();
            }
        }
        // One evaluator serves a few merges. All of a hub's would add up to the limits of a single call.
        while let Some((combine, next)) = self.0.exports.combine.zip(rest.peek().copied()) {
            let place =
                |error: Error| error.with(|fault| fault.inbox = Some(inbox_text(&[merged.clone(), next.clone()])));
            merged = self.0.call("combine", &place, Caller::Combine, |eval| {
                let mut total = to_object(&merged, eval)?;
                for next in rest.by_ref() {
                    let next = to_object(next, eval)?;
                    total = eval.eval_function(combine.to_value(), &[total, next], &[])?;
                    // Anything else could be frozen, and the next merge must be free to change its copy.
                    if !convert::is_scalar(total) || eval.get_total_tick_count() > 256 {
                        break;
                    }
                }
                from_object(total, eval.heap()).map_err(raised)
            })?;
        }
        Ok(merged)
    }
}
