//! What one superstep looks like.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use superstep_base::{TypedForm, Value};
use superstep_catalogue::Look;

use crate::{Point, ProcessorDetails, ProcessorStep};

/// Which superstep to look at, and at which part of each value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// `None` is before superstep 0. One past the end stands for the last.
    pub superstep: Option<u32>,
    /// A dict's key, or an index. `None` leaves the choice to the host, and an empty one means the whole value.
    pub field: Option<String>,
}

/// A value, cut down to what a picture needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    #[default]
    Blank,
    Number(f64),
    Text(String),
}

impl From<&Value> for Cell {
    fn from(value: &Value) -> Self {
        match value {
            Value::None => Self::Blank,
            Value::Float(number) => Self::Number(*number),
            Value::Int(int) if int.unsigned_abs() < 1_000_000_000 => Self::Number(*int as f64),
            // A vertex has room for a member's name, and its class is the same all over the picture.
            Value::Typed(typed) if typed.form == TypedForm::Member => Self::from(&typed.content),
            _ => Self::Text(value.brief(24)),
        }
    }
}

impl Cell {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number).filter(|number| number.is_finite()) } else { None }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Blank => "None".into(),
            Self::Number(number) => Value::Float(*number).brief(12),
            Self::Text(text) => text.clone(),
        }
    }
}

/// What one vertex did in one superstep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(transparent)]
pub struct Marks(pub u8);

impl Marks {
    pub const EXISTED: u8 = 1;
    pub const WAS_ACTIVE: u8 = 1 << 1;
    pub const RAN: u8 = 1 << 2;
    pub const CHANGED: u8 = 1 << 3;
    pub const EXISTS: u8 = 1 << 4;
    pub const ACTIVE: u8 = 1 << 5;
    pub const HAS_MAIL: u8 = 1 << 6;

    pub fn has(self, mark: u8) -> bool {
        self.0 & mark != 0
    }
}

/// Edges as they are drawn: an undirected one is one line.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EdgeLines {
    #[serde(with = "crate::bulk")]
    pub ends: Vec<[u32; 2]>,
    #[serde(with = "crate::bulk")]
    pub kinds: Vec<u8>,
    /// Empty if there is none worth showing.
    pub values: Vec<Cell>,
}

impl EdgeLines {
    pub const DIRECTED: u8 = 1;
    pub const ADDED: u8 = 1 << 1;
    pub const REMOVED: u8 = 1 << 2;
}

/// A message in flight.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct DrawnMessage {
    pub sender: u32,
    pub target: u32,
    /// An index into [`Frame::payloads`].
    pub payload: u32,
}

/// A vertex that a program has named.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AddedVertex {
    pub name: String,
    pub point: Point,
    pub worker: Option<u16>,
}

/// Some vertices: how many, and the names of the first few.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct VertexSample {
    pub count: usize,
    pub names: Vec<String>,
}

/// What one worker holds in a superstep.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WorkerQueues {
    pub vertices: VertexSample,
    /// Messages that wait when it starts.
    pub inbox: u64,
    /// Messages that it sends, before combining.
    pub outbox: u64,
}

/// What the narrating sentence is made from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StepFacts {
    pub vertices: usize,
    pub ran: VertexSample,
    pub changed: usize,
    /// Of those that ran, how many voted to halt or were removed.
    pub voted: usize,
    /// Not halted after the barrier.
    pub active: VertexSample,
    /// Halted, but with mail.
    pub woken: VertexSample,
    pub appeared: VertexSample,
    pub vanished: VertexSample,
    pub sent: u64,
    /// Calls of `gather`, or of `send_msg`.
    pub edges_called: usize,
    /// Messages for a vertex of another worker, before combining.
    pub leaving: u64,
    /// Whether what crosses is counted in words.
    pub in_words: bool,
    /// Messages that reached a vertex, and what is left of them after combining.
    pub delivered: u64,
    pub waiting: u64,
}

/// Of a graph that is not drawn, it has only the sums.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    pub superstep: Option<u32>,
    #[serde(with = "crate::bulk")]
    pub marks: Vec<Marks>,
    #[serde(with = "crate::bulk::cells")]
    pub before: Vec<Cell>,
    #[serde(with = "crate::bulk::cells")]
    pub after: Vec<Cell>,
    /// The least and the greatest number, here and elsewhere in the run.
    pub range: (f64, f64),
    /// How such values would best be drawn.
    pub look: Look,
    /// The parts of the values that can be drawn, and the one that is.
    pub fields: Vec<String>,
    pub field: String,
    /// An even sample, if there are very many.
    #[serde(with = "crate::bulk")]
    pub messages: Vec<DrawnMessage>,
    /// For GAS: what each gather gives, as a message from the far end. Then `messages` are the signals, and `inboxes` the totals.
    #[serde(with = "crate::bulk")]
    pub gathers: Vec<DrawnMessage>,
    #[serde(with = "crate::bulk::cells")]
    pub payloads: Vec<Cell>,
    /// For GraphX: the first of the edges that `send_msg` was called for.
    pub triplets: Vec<[u32; 2]>,
    /// Under `async`: the vertex that is updated, and then its neighbours.
    pub locked: Vec<u32>,
    /// Under `async`, before the update and after it: the first in the queue, and the number of all.
    pub queue: [(Vec<u32>, usize); 2],
    /// For some of the vertices with mail: the slot, how many messages came, and the inbox in brief.
    pub inboxes: Vec<(u32, u32, String)>,
    /// Messages from worker to worker as they cross, row by row. The diagonal counts those that stay.
    pub traffic: Vec<u64>,
    /// One for each worker.
    pub queues: Vec<WorkerQueues>,
    /// In place of the run's, once the program has changed the graph.
    pub lines: Option<Arc<EdgeLines>>,
    pub added: Vec<AddedVertex>,
    pub facts: StepFacts,
    /// The aggregates that the master set.
    pub decisions: Vec<(String, String)>,
    /// Who printed, and what: the first lines, and the number of all.
    pub log: (Vec<(String, String)>, usize),
    /// For a processor program.
    pub processors: Option<ProcessorStep>,
    /// The superstep after this one, if that is where a processor program fails.
    pub failing: Option<ProcessorStep>,
}

/// A message as the inspector lists it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InspectedMessage {
    /// The sender, or the target.
    pub vertex: u32,
    pub name: String,
    /// That vertex's worker, if it is another.
    pub worker: Option<u16>,
    pub payload: String,
    /// An edge's attributes, in brief.
    pub data: String,
}

/// One vertex, or one processor, in one superstep.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inspection {
    pub vertex: u32,
    pub superstep: Option<u32>,
    pub name: String,
    pub worker: Option<u16>,
    pub marks: Marks,
    /// In brief and exactly.
    pub before: (String, String),
    pub after: (String, String),
    /// The first messages, and the number of all.
    pub read: (Vec<InspectedMessage>, usize),
    pub combined: Option<String>,
    pub sent: (Vec<InspectedMessage>, usize),
    pub edges: (Vec<InspectedMessage>, usize),
    /// For GraphX: those of its edges that `send_msg` was called for, each with what that saw.
    pub triplets: Vec<String>,
    pub log: Vec<String>,
    /// Its latest values, each with the superstep that set it, and whether earlier ones are left out.
    pub history: (Vec<(Option<u32>, String)>, bool),
    /// Its attributes, in brief.
    pub data: Vec<(String, String)>,
    pub processor: Option<ProcessorDetails>,
}

/// A part of the table. Column `s` is the state at the start of superstep `s`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableWindow {
    pub rows: Range<usize>,
    pub columns: Range<u32>,
    pub order: TableOrder,
    pub selected: Option<u32>,
}

/// Which rows the table has, and in what order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableOrder {
    pub field: String,
    /// The only vertices that have rows, ascending.
    pub only: Option<Arc<Vec<u32>>>,
    /// What their names or labels must hold.
    pub filter: String,
    /// `None` is that of the names.
    pub column: Option<u32>,
    pub descending: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TablePage {
    pub first_row: usize,
    pub all_rows: usize,
    pub columns: Range<u32>,
    pub rows: Vec<TableRow>,
    /// The window's `selected`, and its row, if it has one.
    pub selected_row: Option<(u32, usize)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TableRow {
    pub vertex: u32,
    /// Its label, if it has one.
    pub name: String,
    pub cells: Vec<(String, Marks)>,
}
