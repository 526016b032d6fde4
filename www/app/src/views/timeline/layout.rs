//! Where the bars of the timeline go.

use std::ops::Range;

/// A superstep's slot is never narrower. A longer run shows a window of bars, and an overview of all.
const NARROWEST: f64 = 13.0;
const WIDEST: f64 = 104.0;
pub const OVERVIEW: f64 = 24.0;
pub const AXIS: f64 = 20.0;
pub const HEADROOM: f64 = 22.0;

/// Which supersteps have bars, and where.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BarLayout {
    pub shown: Range<usize>,
    pub all: usize,
    pub slot: f64,
    pub width: f64,
    /// The line that the bars stand on.
    pub floor: f64,
}

impl BarLayout {
    /// The window stays where it `was` until the `current` superstep leaves it.
    pub fn new(all: usize, current: usize, [width, height]: [f64; 2], was: Option<usize>) -> Self {
        let room = ((width / NARROWEST) as usize).max(1);
        let count = if all <= room { all } else { (room * 2).div_ceil(3) };
        let first = was.filter(|&was| (was..was + count).contains(&current));
        let first = first.unwrap_or(current.saturating_sub(count / 2)).min(all - count);
        let floor = height - AXIS - if count < all { OVERVIEW + 2.0 } else { 0.0 };
        Self { shown: first..first + count, all, slot: (width / count.max(1) as f64).min(WIDEST), width, floor }
    }

    pub fn left(&self, superstep: usize) -> f64 {
        (superstep - self.shown.start) as f64 * self.slot
    }
}
