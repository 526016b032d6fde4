//! The host's allocator. A new thread gets its stack and its thread-locals from it, so the first requests that a
//! thread makes must touch none.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

use super::heap::CachingHeap;

const PAGE: usize = 1 << 16;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

struct Allocator;

/// Before a thread's locals are set up, their addresses count from 0.
fn has_thread_locals() -> bool {
    thread_local!(static ANY: u8 = const { 0 });
    ANY.try_with(|any| black_box(std::ptr::from_ref(any)).addr() >= PAGE) == Ok(true)
}

// SAFETY: each method passes its arguments on unchanged. What `System` gives is never freed, for no thread ends
// before the whole memory goes.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { if has_thread_locals() { CachingHeap.alloc(layout) } else { System.alloc(layout) } }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { CachingHeap.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe { CachingHeap.realloc(block, layout, size) }
    }
}
