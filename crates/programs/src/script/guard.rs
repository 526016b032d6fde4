//! The last line of defence, for a call that cannot be stopped from within: one that is stuck inside a single
//! operation, asks for too much memory at once, or makes the interpreter panic. Only ending the process, or the web
//! worker, stops those. A library must not do that, so the program that runs scripts installs a [`Guard`].

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use scoped_tls_hkt::scoped_thread_local;
use superstep_base::{Error, Result};
use superstep_graph::{Id, plain_integer};

use super::memory;

/// Which call is running.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub superstep: Option<u32>,
    pub vertex: Option<Id>,
}

pub trait Guard: Sync {
    /// This thread starts a call, or with `None` has ended it.
    fn watch(&self, site: Option<Site>);
    /// Reports the error and ends the process. It must not unwind.
    fn abandon(&self, error: Error) -> !;
}

static GUARD: OnceLock<&'static dyn Guard> = OnceLock::new();

scoped_thread_local!(static PLACE: for<'a> &'a dyn Fn(Error) -> Error);

pub fn install(guard: &'static dyn Guard) {
    GUARD.get_or_init(|| guard);
}

/// Runs one call. `place` adds what is known of the call to an error.
pub(super) fn call<R>(site: Site, place: &dyn Fn(Error) -> Error, call: impl FnOnce() -> Result<R>) -> Result<R> {
    GUARD.get().inspect(|guard| guard.watch(Some(site)));
    let result = PLACE.set(place, || memory::metered(call));
    GUARD.get().inspect(|guard| guard.watch(None));
    result
}

pub fn too_long(limit: &str) -> Error {
    let hint = "A call should do a little, and leave the rest to later supersteps. Look for a loop that never ends.";
    Error::fail(format!("this call is past the limit of {limit}")).hint(hint.to_owned())
}

/// For a panic hook. It returns only if this thread was not running a script.
pub fn on_panic(message: &str) {
    let too_large = ["must not exceed", "overflow", "from_size_align"].iter().any(|sign| message.contains(sign));
    abandon(if too_large { memory::call_error() } else { Error::fail(format!("the interpreter gave up: {message}")) });
}

pub(super) fn abandon(error: Error) {
    static ERRORS: Mutex<Vec<Error>> = Mutex::new(Vec::new());
    let Some(guard) = GUARD.get().filter(|_| PLACE.is_set()) else { return };
    let errors = || ERRORS.lock().unwrap_or_else(PoisonError::into_inner);
    let error = PLACE.with(|place| place(error));
    errors().push(error.clone());
    // Other threads are likely on the same line, and it is the lowest vertex that should be named.
    if rayon::current_num_threads() > 1 {
        std::thread::sleep(Duration::from_millis(300));
    }
    let id = |name: &str| plain_integer(name).map_or_else(|| Id::Text(name.into()), Id::Int);
    let errors = errors();
    guard.abandon(errors.iter().min_by_key(|error| error.fault().vertex.as_deref().map(id)).cloned().unwrap_or(error))
}
