//! Slots for vertices, including those that a program names before they exist.

use std::cmp::Ordering;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use indexmap::IndexSet;
use superstep_base::{Error, Result, grouped};
use superstep_graph::{Graph, Id, Names};

const MAX_ADDED: usize = 2_000_000;

/// Gives each id a slot: its position for the graph's own vertices, and the next free one for any other.
///
/// All copies of a run share this, so a slot means the same vertex in each checkpoint and replay.
#[derive(Debug)]
pub struct Ids {
    pub graph: Graph,
    /// The number of the graph's own vertices.
    pub own: u32,
    added: RwLock<IndexSet<Id, foldhash::fast::RandomState>>,
}

impl Ids {
    pub fn new(graph: &Graph) -> Self {
        Self { graph: graph.clone(), own: graph.num_vertices() as u32, added: RwLock::default() }
    }

    fn added(&self) -> RwLockReadGuard<'_, IndexSet<Id, foldhash::fast::RandomState>> {
        self.added.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn slots(&self) -> u32 {
        self.own + self.added().len() as u32
    }

    /// What the vertex is called in a drawing: its label, or else its name.
    pub fn label(&self, slot: u32) -> String {
        self.graph.label(slot as usize).map_or_else(|| self.id(slot).to_string(), str::to_owned)
    }

    #[inline]
    pub fn id(&self, slot: u32) -> Id {
        slot.checked_sub(self.own).map_or_else(|| self.graph.id(slot as usize), |i| self.added()[i as usize].clone())
    }

    /// The slot of `id`, if it has one.
    pub fn find(&self, id: &Id) -> Option<u32> {
        let own = match id {
            Id::Int(int) => self.graph.names().find_int(*int),
            Id::Text(text) => self.graph.names().find_text(text),
        };
        own.or_else(|| Some(self.own as usize + self.added().get_index_of(id)?)).map(|slot| slot as u32)
    }

    /// The slot of `id`, given out now if need be.
    pub fn slot(&self, id: &Id) -> Result<u32> {
        if let Some(slot) = self.find(id) {
            return Ok(slot);
        }
        match (id, self.graph.names()) {
            (Id::Text(text), Names::Ints(_)) => {
                Err(Error::fail(format!("the id {text:?} is text, but this graph's ids are integers")))
            }
            (Id::Int(int), Names::Texts(_)) => {
                Err(Error::fail(format!("the id {int} is an integer, but this graph's ids are text")))
            }
            _ => {
                let mut added = self.added.write().unwrap_or_else(PoisonError::into_inner);
                if added.len() == MAX_ADDED {
                    return Err(Error::limit(format!("the run is past the limit of {} new ids", grouped(MAX_ADDED))));
                }
                Ok(self.own + added.insert_full(id.clone()).0 as u32)
            }
        }
    }

    /// Vertex order.
    #[inline]
    pub fn order(&self, a: u32, b: u32) -> Ordering {
        if a == b || a.max(b) < self.own { a.cmp(&b) } else { self.id(a).cmp(&self.id(b)) }
    }

    /// The order in which aggregates fold: the graph's own vertices, then the added ones.
    pub fn fold_order(&self, a: u32, b: u32) -> Ordering {
        (a >= self.own).cmp(&(b >= self.own)).then_with(|| self.order(a, b))
    }
}
