//! A program that calls the command's work in its own process. It gets what would go to standard error.

use std::cell::RefCell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use superstep_base::{Error, Result};

#[derive(Default)]
pub struct Listener {
    heard: Mutex<Heard>,
    wants_progress: AtomicBool,
    is_cancelled: AtomicBool,
}

#[derive(Default)]
pub struct Heard {
    /// Warnings, and what the program has printed.
    pub lines: Vec<String>,
    pub progress: Option<String>,
}

thread_local! {
    static LISTENER: RefCell<Option<Arc<Listener>>> = const { RefCell::new(None) };
}

impl Listener {
    /// Listens to what `work` says on this thread.
    pub fn listen_to<R>(self: &Arc<Self>, work: impl FnOnce() -> R) -> R {
        let earlier = LISTENER.replace(Some(self.clone()));
        let outcome = work();
        LISTENER.set(earlier);
        outcome
    }

    /// What has been said since the last call.
    pub fn take(&self) -> Heard {
        self.wants_progress.store(true, Relaxed);
        std::mem::take(&mut self.heard())
    }

    /// The work ends at its next barrier.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    fn heard(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn current() -> Option<Arc<Self>> {
        LISTENER.with_borrow(Clone::clone)
    }

    pub(crate) fn note(&self, line: String) {
        self.heard().lines.push(line);
    }

    pub(crate) fn show(&self, progress: impl FnOnce() -> String) {
        if self.wants_progress.swap(false, Relaxed) {
            self.heard().progress = Some(progress());
        }
    }
}

/// Each long loop asks this.
pub(crate) fn check_cancelled() -> Result<()> {
    let is_cancelled =
        LISTENER.with_borrow(|listener| listener.as_ref().is_some_and(|it| it.is_cancelled.load(Relaxed)));
    if is_cancelled { Err(Error::input("the work was cancelled")) } else { Ok(()) }
}
