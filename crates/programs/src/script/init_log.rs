//! Keeps what `init` prints. A log belongs to a superstep, so the lines wait for the vertex's first turn.

use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use foldhash::HashMap;
use superstep_engine::NewVertex;

/// By slot, and by the superstep of that first call.
type Lines = HashMap<(u32, u32), Vec<String>>;

/// Lines are never taken out, for a replay must show them again. Until there are any, no call takes the lock.
#[derive(Clone, Default)]
pub(super) struct InitLog(Arc<OnceLock<RwLock<Lines>>>);

impl InitLog {
    pub fn keep(&self, vertex: &NewVertex<'_>, printed: Vec<String>) {
        if printed.is_empty() {
            return;
        }
        let mut lines = self.0.get_or_init(RwLock::default).write().unwrap_or_else(PoisonError::into_inner);
        let at_start = vertex.context.superstep == 0 && vertex.position().is_some();
        lines.entry((vertex.slot, vertex.context.superstep + u32::from(!at_start))).or_insert(printed);
    }

    /// Prints those that wait for this turn.
    pub fn lines(&self, slot: u32, superstep: u32, mut print: impl FnMut(String)) {
        let Some(lines) = self.0.get() else { return };
        let lines = lines.read().unwrap_or_else(PoisonError::into_inner);
        for line in lines.get(&(slot, superstep)).into_iter().flatten() {
            print(format!("init: {line}"));
        }
    }
}
