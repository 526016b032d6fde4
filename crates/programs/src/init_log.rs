//! Keeps what `init` and the top of the file print. A log belongs to a superstep, so the lines wait for the vertex's first call.

use std::sync::{OnceLock, PoisonError, RwLock};

use foldhash::HashMap;
use superstep_engine::NewVertex;

/// By slot, and by the superstep of that first call.
type WaitingLines = HashMap<(u32, u32), Vec<String>>;

/// Lines are never taken out, for a replay must show them again. Until there are any, no call takes the lock.
pub(crate) struct InitLog {
    /// These wait for the first vertex.
    of_loading: Vec<String>,
    of_init: OnceLock<RwLock<WaitingLines>>,
}

impl InitLog {
    pub fn after_loading(printed: Vec<String>) -> Self {
        Self { of_loading: printed, of_init: OnceLock::new() }
    }

    pub fn keep(&self, vertex: &NewVertex<'_>, printed: Vec<String>) {
        if printed.is_empty() {
            return;
        }
        let mut lines = self.of_init.get_or_init(RwLock::default).write().unwrap_or_else(PoisonError::into_inner);
        let at_start = vertex.context.superstep == 0 && vertex.position().is_some();
        lines.entry((vertex.slot, vertex.context.superstep + u32::from(!at_start))).or_insert(printed);
    }

    pub fn is_empty(&self) -> bool {
        self.of_loading.is_empty() && self.of_init.get().is_none()
    }

    /// Prints those that wait for this call.
    pub fn lines(&self, slot: u32, superstep: u32, mut print: impl FnMut(String)) {
        if (slot, superstep) == (0, 0) {
            self.of_loading.iter().for_each(|line| print(format!("load: {line}")));
        }
        let Some(lines) = self.of_init.get() else { return };
        let lines = lines.read().unwrap_or_else(PoisonError::into_inner);
        for line in lines.get(&(slot, superstep)).into_iter().flatten() {
            print(format!("init: {line}"));
        }
    }
}
