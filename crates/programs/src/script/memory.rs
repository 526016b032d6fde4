//! Counts the memory that scripts take.
//!
//! Starlark looks at its limits only every thousand steps, and forty doublings of a string outrun that. So a program
//! that runs scripts installs [`Metered`] as its allocator.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicIsize, AtomicPtr, AtomicUsize};

use superstep_base::{Error, Result};

use super::guard;

const MB: usize = 1 << 20;
pub(super) const CALL_LIMIT: usize = 128 * MB;
/// Where the allocator stops a call that has not noticed its limit.
const CALL_CEILING: isize = 3 * CALL_LIMIT as isize;
/// For the values and mail of a whole run, beside [`RUN_LIMIT_PER_EDGE`].
const RUN_LIMIT: usize = 1024 * MB;
const RUN_LIMIT_PER_EDGE: usize = 256;

/// Bytes held by all threads, less what each has not told yet.
static TOTAL: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    static UNTOLD: Cell<isize> = const { Cell::new(0) };
    /// Bytes held by the call that this thread is running, if it is running one.
    static IN_CALL: Cell<Option<isize>> = const { Cell::new(None) };
}

/// An allocator that counts. A process has just one: its global allocator.
pub struct Metered<A>(pub A);

/// Starlark takes a stack of this size for each call, which an allocator serves from its slowest path.
const STACK: Layout = Layout::new::<[u64; 125_000]>();

/// A freed stack, on a cache line of its own.
#[repr(align(128))]
struct Spare(AtomicPtr<u8>);

/// Where this thread keeps a stack between calls, if `layout` is a stack's. Threads outnumbering the places share them.
#[inline]
fn spare(layout: Layout) -> Option<&'static AtomicPtr<u8>> {
    static SPARES: [Spare; 64] = [const { Spare(AtomicPtr::new(null_mut())) }; 64];
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static PLACE: usize = THREADS.fetch_add(1, Relaxed) % SPARES.len());
    (layout == STACK).then(|| &SPARES[PLACE.with(|place| *place)].0)
}

#[inline]
fn count(bytes: isize) {
    let untold = UNTOLD.get().saturating_add(bytes);
    let tell = untold.unsigned_abs() > 4 * MB;
    UNTOLD.set(if tell { 0 } else { untold });
    if tell {
        TOTAL.fetch_add(untold, Relaxed);
    }
    if let Some(held) = IN_CALL.get() {
        IN_CALL.set(Some(held.saturating_add(bytes)));
        if held.saturating_add(bytes) > CALL_CEILING {
            overrun();
        }
    }
}

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() && IN_CALL.get().is_some() {
        overrun();
    }
    memory
}

// SAFETY: each method passes its arguments on to `A` unchanged and returns what `A` gave. A spare came from `A` with
// the one layout that spares have, and a swap gives it to one owner. A guard never unwinds.
#[expect(unsafe_code)]
unsafe impl<A: GlobalAlloc> GlobalAlloc for Metered<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        let kept = spare(layout).map(|spare| spare.swap(null_mut(), AcqRel)).filter(|kept| !kept.is_null());
        granted(kept.unwrap_or_else(|| unsafe { self.0.alloc(layout) }))
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        granted(unsafe { self.0.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        granted(unsafe { self.0.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        let memory = spare(layout).map_or(memory, |spare| spare.swap(memory, AcqRel));
        if !memory.is_null() {
            unsafe { self.0.dealloc(memory, layout) }
        }
    }
}

#[cold]
fn overrun() {
    IN_CALL.set(None);
    guard::abandon(call_error());
}

pub(super) fn metered<R>(call: impl FnOnce() -> R) -> R {
    struct Ended;
    impl Drop for Ended {
        fn drop(&mut self) {
            IN_CALL.set(None);
        }
    }
    let _ended = Ended;
    IN_CALL.set(Some(0));
    call()
}

pub(super) fn call_is_over_limit() -> bool {
    IN_CALL.get() > Some(CALL_LIMIT as isize)
}

pub(super) fn call_error() -> Error {
    let hint = "Look for a list or a string that grows without end. Memory is given back only when a call returns.";
    Error::fail(format!("this call is past the limit of {} MB of memory", CALL_LIMIT / MB)).hint(hint.to_owned())
}

/// How far the memory in use may grow during one run.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    start: isize,
    bytes: usize,
}

impl Allowance {
    pub fn from_now(edges: usize) -> Self {
        Self { start: TOTAL.load(Relaxed), bytes: RUN_LIMIT.saturating_add(edges.saturating_mul(RUN_LIMIT_PER_EDGE)) }
    }

    pub fn check(self) -> Result<()> {
        if usize::try_from(TOTAL.load(Relaxed) - self.start).is_ok_and(|grown| grown > self.bytes) {
            let message =
                format!("values and mail are past the limit of {} MB of memory for this run", self.bytes / MB);
            return Err(
                Error::fail(message).hint("Look for a value or a message that grows in every superstep.".to_owned())
            );
        }
        Ok(())
    }
}
