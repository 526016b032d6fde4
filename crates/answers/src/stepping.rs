//! Breakpoints, and calls followed line by line.

use serde::{Deserialize, Serialize};
use superstep_base::Error;

use crate::NamedVertex;

/// One call of one of the program's functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallSite {
    /// `init`: before superstep 0, or at the barrier of the superstep in which mail created the vertex.
    Init {
        vertex: u32,
        superstep: Option<u32>,
    },
    /// `compute`, or in the other models all the calls of the vertex's turn.
    Compute {
        vertex: u32,
        superstep: u32,
    },
    /// `combine` or `merge_msg`, over all the mail that is sent to the vertex in this superstep.
    Combine {
        vertex: u32,
        superstep: u32,
    },
    Master {
        superstep: u32,
    },
}

impl CallSite {
    pub fn vertex(self) -> Option<u32> {
        match self {
            Self::Init { vertex, .. } | Self::Compute { vertex, .. } | Self::Combine { vertex, .. } => Some(vertex),
            Self::Master { .. } => None,
        }
    }
}

/// One call, line by line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub site: CallSite,
    /// `None` for the master.
    pub vertex: Option<NamedVertex>,
    pub moments: Vec<TraceStep>,
    /// Whether the call went on after the last moment.
    pub cut: bool,
    /// Target and message, in the order of sending. A very long list is cut.
    pub sent: Vec<(NamedVertex, String)>,
    pub all_sent: usize,
    /// The vertex's value at the end, if the call sets it.
    pub value: Option<String>,
    pub error: Option<Error>,
    /// How the call ended.
    pub text: String,
}

/// The moment before a statement runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceStep {
    pub line: usize,
    /// 0 in the traced function itself, and one more in each function that it calls.
    pub depth: usize,
    /// Names and values, `vertex.value` among them.
    pub locals: Vec<(String, String)>,
    /// The number of messages sent so far.
    pub sent: usize,
}

/// How often a line ran in one superstep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineCount {
    pub line: usize,
    pub times: u64,
    /// How many vertices took it. A line of `combine` counts for the receiver, and one of `master` for nobody.
    pub vertices: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Breakpoint {
    /// This line runs. The line of a `def` stands for the function's first statement.
    Line(usize),
    /// The value of the vertex in this slot changes, or it is added or removed.
    Changes(u32),
    /// This expression is true of a vertex that has just run, or of any vertex if it reads `ran`. It sees `vertex` as
    /// the superstep leaves it, the `messages` that it read, its `old` value, whether it `ran` and is `halted`, and the
    /// program's own names.
    Condition(String),
}

/// The vertices that meet a test in one superstep.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// Ascending.
    pub slots: Vec<u32>,
    pub first: Option<NamedVertex>,
    pub text: String,
    /// For a line: the first call that takes it, and the line that the call stops before.
    pub call: Option<(CallSite, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BreakpointOutcome {
    Hit(Hit),
    Miss,
    /// With the reason.
    CannotHit(String),
}

/// What some breakpoints do in one superstep.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BreakpointReport {
    /// `None` is before superstep 0, where `init` runs.
    pub superstep: Option<u32>,
    pub outcomes: Vec<(Breakpoint, BreakpointOutcome)>,
}

impl BreakpointReport {
    pub fn hits(&self) -> impl Iterator<Item = &Hit> {
        self.outcomes.iter().filter_map(|(_, it)| if let BreakpointOutcome::Hit(hit) = it { Some(hit) } else { None })
    }
}
