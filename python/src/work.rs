//! Runs the engine's work beside the interpreter, which stays free to show progress and to hear Ctrl+C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use superstep_base::Result;
use superstep_command::{Heard, Listener, thread_pool};

use crate::error::Fallible;

const INTERVAL: Duration = Duration::from_millis(50);

/// For short work. A program needs a deeper stack than Python's threads have.
pub fn on_one_thread<R: Send>(py: Python<'_>, work: impl FnOnce() -> R + Send) -> Result<R> {
    py.detach(|| Ok(thread_pool(Some(1))?.install(work)))
}

/// Calls `watch(lines, progress)` while `work` goes on. If that or a signal handler raises, the work is left to end
/// at its next barrier.
pub fn watched<R: Send + 'static>(
    watch: &Bound<'_, PyAny>,
    work: impl FnOnce(&Arc<Listener>) -> Result<R> + Send + 'static,
) -> Fallible<R> {
    let (listener, (sender, outcome)) = (Arc::new(Listener::default()), mpsc::channel());
    let (own, outcome) = (listener.clone(), Mutex::new(outcome));
    std::thread::spawn(move || drop(sender.send(work(&own))));
    loop {
        let wait = || outcome.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(INTERVAL);
        let outcome = watch.py().detach(wait);
        let Heard { lines, progress } = listener.take();
        watch.py().check_signals().and_then(|()| watch.call1((lines, progress))).inspect_err(|_| listener.cancel())?;
        match outcome {
            Ok(outcome) => return Ok(outcome?),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => Err(PyRuntimeError::new_err("the engine has met a bug of its own"))?,
        }
    }
}
