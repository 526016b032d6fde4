//! How large a graph and its file may be. A browser has 2 GB of memory for everything, so its limits are lower.

use superstep_base::{Error, Result, grouped};

const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

/// The most that there may be of something.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: u64,
    unit: &'static str,
}

impl Limit {
    pub const VERTICES: Self = Self::new(if IN_BROWSER { 10_000_000 } else { 50_000_000 }, "vertices");
    pub const EDGES: Self = Self::new(if IN_BROWSER { 50_000_000 } else { 500_000_000 }, "edges");
    /// Of a file, once it is unpacked.
    pub const BYTES: Self = Self::new(if IN_BROWSER { 500_000_000 } else { 8_000_000_000 }, "bytes");
    pub const NESTING: Self = Self::new(100, "levels of nesting");

    pub const fn new(most: u64, unit: &'static str) -> Self {
        Self { most, unit }
    }

    #[inline]
    pub fn check(self, count: u64) -> Result<()> {
        if count <= self.most { Ok(()) } else { Err(self.exceeded()) }
    }

    #[cold]
    fn exceeded(self) -> Error {
        Error::input(format!("the graph is past the limit of {} {}", grouped(self.most), self.unit))
    }
}
