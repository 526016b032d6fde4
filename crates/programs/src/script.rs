//! A loaded program with its parameters' values, and how one of its functions is called.

use std::sync::{Arc, Mutex, PoisonError};

use superstep_base::{Error, Result, Value};
use superstep_language::{Fallible, Module, SyntaxFacts, VirtualMachine};

use crate::host::{CallHost, Caller};
use crate::init_log::InitLog;
use crate::load::{Declarations, ParsedText};
use crate::trace::Tracer;
use crate::{Params, explain, params};

/// Threads beyond this many share a place in the pool of interpreters.
const POOL_PLACES: usize = 64;

/// A program that is ready to run on one graph. It is cheap to clone.
#[derive(Clone)]
pub struct Script {
    pub(crate) loaded: Arc<LoadedProgram>,
    pub(crate) tracer: Option<Tracer>,
}

pub(crate) struct LoadedProgram {
    pub text: Arc<ParsedText>,
    pub module: Module,
    pub declared: Declarations,
    pub init_log: InitLog,
    /// By thread. An interpreter keeps its buffers and caches from one call to the next.
    pool: Box<[PoolPlace]>,
}

/// Each has a cache line of its own. The function of an aggregator runs inside another call, on a second interpreter.
#[derive(Default)]
#[repr(align(128))]
#[expect(clippy::vec_box, reason = "an interpreter is too large to move for each call")]
struct PoolPlace(Mutex<Vec<Box<VirtualMachine>>>);

impl Script {
    /// `printed` is what the top of the file printed.
    pub(crate) fn new(text: Arc<ParsedText>, module: Module, declared: Declarations, printed: Vec<String>) -> Self {
        let (init_log, pool) =
            (InitLog::after_loading(printed), (0..POOL_PLACES).map(|_| PoolPlace::default()).collect());
        Self { loaded: Arc::new(LoadedProgram { text, module, declared, init_log, pool }), tracer: None }
    }

    /// What `PARAMS` holds.
    pub fn params(&self) -> &Params {
        &self.loaded.declared.params
    }

    pub fn param(&self, name: &str) -> Option<&Value> {
        params::find(self.params(), name)
    }

    /// The text, with `\n` alone at the ends of its lines.
    pub fn code(&self) -> &str {
        &self.loaded.text.code
    }

    /// What the text defines and uses, and where.
    pub fn facts(&self) -> &SyntaxFacts {
        &self.loaded.text.facts
    }

    /// Whether the text might use the attribute `name`. It errs towards yes.
    pub fn may_use(&self, name: &str) -> bool {
        self.loaded.text.may_use(name)
    }

    /// Whether every `send` in the text is to some `edge.target`. It errs towards no.
    pub fn sends_along_edges(&self) -> bool {
        self.loaded.text.sends_along_edges
    }

    /// Puts `error` on the line that defines the function `name`, unless it has a line.
    pub(crate) fn in_function(&self, name: &str, error: Error) -> Error {
        self.loaded.text.at_definition(error.with(|fault| fault.while_running = true), name)
    }

    /// Runs `body`, which calls the program's function `name` for `caller`. Gives the vertex's value too, if the call
    /// may have changed that.
    pub(crate) fn call<'a, 'b, R>(
        &'a self,
        name: &str,
        caller: Caller<'a, 'b>,
        body: impl FnOnce(&mut VirtualMachine, &mut CallHost<'a, 'b>) -> Fallible<R>,
    ) -> Result<(R, Option<Value>)> {
        let place = &self.loaded.pool[rayon::current_thread_index().map_or(0, |index| (index + 1) % POOL_PLACES)].0;
        let kept = || place.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = kept().pop();
        let mut owned = idle.unwrap_or_else(|| Box::new(self.loaded.module.machine()));
        let machine = &mut *owned;
        machine.set_tracing(self.tracer.is_some());
        let mut host = CallHost::new(self, caller);
        let result = body(machine, &mut host).map_err(|failure| {
            let value = host.value_in_brief(machine);
            explain::failure(failure, &self.loaded.text, value)
        });
        // What a failed call printed still belongs in its log.
        let flushed = host.flush_log();
        let result = result.and_then(|result| flushed.and_then(|()| Ok((result, host.finish(machine)?))));
        machine.reset();
        kept().push(owned);
        result.map_err(|error| self.in_function(name, error))
    }
}
