//! One number for all that a barrier holds.

use std::hash::{Hash, Hasher};

use superstep_base::{Random, Value};

use crate::block::{has, locate};
use crate::driver::Driver;
use crate::simulation::DynamicModel;

/// A hasher that gives the same whatever the width of a pointer.
#[derive(Default)]
pub(crate) struct Fingerprint(u64);

impl Hasher for Fingerprint {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = Random::new(self.0 ^ word).bits();
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }
}

/// Covers ids, values, votes, inboxes, edges that have changed, and aggregates. Slots and workers do not affect it.
pub(super) fn fingerprint<P: DynamicModel>(run: &Driver<P>) -> u64 {
    let (program, ids, mut state) = (&run.shared.program, &run.shared.setup.ids, Fingerprint::default());
    for slot in run.vertices.in_order(ids) {
        let (index, i) = locate(slot);
        let block = &run.vertices.blocks[index];
        let (inbox, edges) = (block.inboxes.of(i), block.edges.get(i).and_then(Option::as_ref));
        (ids.id(slot), program.show_value(&block.values[i]), has(block.active, i)).hash(&mut state);
        (inbox.len(), edges.map(|edges| edges.len())).hash(&mut state);
        inbox.iter().for_each(|message| program.show_message(message).hash(&mut state));
        for edge in edges.into_iter().flat_map(|edges| edges.iter()) {
            (ids.id(edge.target.0), Into::<Value>::into(edge.value.clone())).hash(&mut state);
        }
    }
    run.vertices.queue.iter().flat_map(|queue| queue.waiting()).for_each(|slot| state.write_u32(slot));
    run.aggregates.hash(&mut state);
    state.finish()
}
