//! Wasm's allocator has one lock, for which the threads of a scripted run would fight at every call.
//! So each thread keeps a few freed blocks of each size for itself.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::ptr::{NonNull, null_mut};

/// Sizes up to 2^20 are rounded up to a power of two.
const CLASSES: usize = 21;
const ALIGN: usize = 8;
/// Of each class, a thread keeps this many bytes, or two blocks.
const KEPT_BYTES: usize = 1 << 17;

thread_local! {
    /// For each class, a list through the blocks' first words, and its length.
    static FREE: [Cell<(*mut u8, usize)>; CLASSES] = const { [const { Cell::new((null_mut(), 0)) }; CLASSES] };
}

pub struct CachingHeap;

fn class(layout: Layout) -> Option<usize> {
    (layout.align() <= ALIGN && layout.size() < 1 << (CLASSES - 1))
        .then(|| layout.size().max(ALIGN).next_power_of_two().ilog2() as usize)
}

/// What the system is asked for in place of `layout`.
fn rounded(layout: Layout) -> Layout {
    class(layout).and_then(|class| Layout::from_size_align(1 << class, ALIGN).ok()).unwrap_or(layout)
}

/// The system grows the memory by no more than it needs, and each growth is slow and stops every thread.
/// So when `allocate` has made it grow, it is made to grow by an eighth more, which is then free.
#[expect(unsafe_code)]
fn with_room_ahead(allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let pages = core::arch::wasm32::memory_size::<0>;
    let (before, block) = (pages(), allocate());
    if block.is_null() {
        super::note_out_of_memory();
    } else if pages() > before
        && let Ok(spare) = Layout::from_size_align(pages().max(1024) << 13, ALIGN)
    {
        // SAFETY: the layout is not empty, and the block goes back as it came.
        unsafe {
            NonNull::new(black_box(System.alloc(spare)))
                .inspect(|spare_block| System.dealloc(spare_block.as_ptr(), spare))
        };
    }
    block
}

// SAFETY: a block always comes from `System` with its `rounded` layout, and goes back with the same. It is on at most one
// thread's list, and only while free. It is at least `ALIGN` bytes long and aligned, so its first word can hold a pointer.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for CachingHeap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let kept = class(layout).and_then(|class| {
            FREE.with(|free| {
                let (block, length) = free[class].get();
                free[class].set((unsafe { (length > 0).then(|| block.cast::<*mut u8>().read()) }?, length - 1));
                Some(block)
            })
        });
        kept.unwrap_or_else(|| with_room_ahead(|| unsafe { System.alloc(rounded(layout)) }))
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        FREE.with(|free| match class(layout).map(|class| (class, free[class].get())) {
            Some((class, (next, length))) if length < (KEPT_BYTES >> class).max(2) => {
                unsafe { block.cast::<*mut u8>().write(next) };
                free[class].set((block, length + 1));
            }
            _ => unsafe { System.dealloc(block, rounded(layout)) },
        });
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let wanted = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        match (class(layout), class(wanted)) {
            (None, None) => with_room_ahead(|| unsafe { System.realloc(block, layout, size) }),
            (old, new) if old == new => block,
            _ => unsafe {
                let moved = self.alloc(wanted);
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}
