//! Turns states of a run into what the page draws.

pub mod field;
mod frame;
mod inspect;
pub mod lines;
pub mod mail;
pub mod order;
pub mod processors;
mod table;

use superstep_base::Value;
use superstep_debug::{History, ReplayedStep};
use superstep_engine::{Record, Simulation, VertexStatus};
use superstep_model::Model;
use superstep_wire::Marks;

pub use self::frame::frame;
pub use self::inspect::inspect;
pub use self::table::{SortedRows, table, whole_table};

/// A vertex's label, or else its name.
pub fn vertex_title(state: &dyn Simulation, slot: u32) -> String {
    state.setup().graph().label(slot as usize).map_or_else(|| state.setup().id(slot).to_string(), str::to_owned)
}

/// The worker of each of the graph's own vertices. A processor program's slots are not those.
pub fn worker_of(start: &dyn Simulation) -> Vec<u16> {
    let setup = start.setup();
    match setup.model {
        Model::Processors => {
            let count = setup.input().num_vertices();
            setup.options.assign(setup.input()).unwrap_or_else(|_| vec![0; count])
        }
        _ => (0..setup.graph().num_vertices() as u32).map(|slot| start.worker(slot).unwrap_or(0)).collect(),
    }
}

/// The superstep that the page is looking at.
pub struct ViewedStep {
    /// `None` before superstep 0, when both states are the first.
    superstep: Option<u32>,
    before: Box<dyn Simulation>,
    after: Box<dyn Simulation>,
    record: Record,
    /// The record of the superstep before, which tells who sent the mail that this one reads.
    earlier: Option<Record>,
    /// Under `async`, whether each vertex is in the queue afterwards.
    queued: Vec<bool>,
}

impl ViewedStep {
    /// Keeps what it can of the `last` one.
    pub fn new(history: &mut History, superstep: Option<u32>, last: Option<Self>) -> Self {
        let earlier = match last {
            Some(last) if last.superstep == superstep => return last,
            Some(last) if Some(last.superstep.map_or(0, |s| s + 1)) == superstep => Some(last.record),
            _ => None,
        };
        let (before, after, record) = match superstep.map(|superstep| history.watch(superstep)) {
            Some(ReplayedStep { before, after, record, .. }) => (before, after, record),
            None => (history.state(0), history.state(0), Record::default()),
        };
        let mut queued = vec![false; if after.setup().asynchronous { after.setup().slots() as usize } else { 0 }];
        after
            .setup()
            .asynchronous
            .then(|| after.queue())
            .into_iter()
            .flatten()
            .for_each(|slot| queued[slot as usize] = true);
        Self { superstep, before, after, record, earlier, queued }
    }

    fn marks(&self, slot: u32) -> Marks {
        let Self { before, after, .. } = self;
        let marks =
            marks((before.vertex_status(slot), &before.value(slot)), (after.vertex_status(slot), &after.value(slot)));
        let marks = marks.0 | if self.queued.get(slot as usize) == Some(&true) { Marks::ACTIVE } else { 0 };
        Marks(if self.superstep.is_some() { marks } else { marks & !Marks::RAN })
    }
}

fn marks((was, old): (VertexStatus, &Value), (is, new): (VertexStatus, &Value)) -> Marks {
    let all = [
        (was.exists, Marks::EXISTED),
        (was.active, Marks::WAS_ACTIVE),
        (was.due(), Marks::RAN),
        (was.due() && is.exists && old != new, Marks::CHANGED),
        (is.exists, Marks::EXISTS),
        (is.active, Marks::ACTIVE),
        (is.mail > 0, Marks::HAS_MAIL),
    ];
    Marks(all.iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark).sum())
}
