//! Makes the page's memory ready for a long reply, over several tasks, so that none of them is long.

use std::hint::black_box;

use crate::browser::now;

const SLICE_MILLISECONDS: f64 = 15.0;
const PAGE: usize = 4096;

/// Growing the memory once is far quicker than growing it in the steps that decoding would take.
pub fn reserve(bytes: usize) -> Vec<u8> {
    black_box(Vec::with_capacity(bytes))
}

/// The first write to a page is slow: ten megabytes can take 80 ms. Each call writes to as many as a slice allows.
pub fn is_ready_for(reply_bytes: usize) -> bool {
    let started = now();
    let mut room = reserve((12 * reply_bytes.min(1 << 20)).max(4 * reply_bytes));
    room.spare_capacity_mut().chunks_exact_mut(256 * PAGE).all(|pages| {
        pages.iter_mut().step_by(PAGE).for_each(|byte| _ = black_box(byte.write(0)));
        now() < started + SLICE_MILLISECONDS
    })
}
