//! What a scene is made from.

use std::sync::Arc;

use superstep_wire::{Arrangement, Chain, EdgeLines, Frame, GraphInfo, Hit, Look, RunInfo};

use crate::palette::Theme;
use crate::position::Position;

/// A part counts as unchanged for as long as it keeps its `Arc`.
#[derive(Clone)]
pub struct SceneInput {
    pub graph: Arc<GraphInfo>,
    pub info: Arc<RunInfo>,
    pub lines: Arc<EdgeLines>,
    pub arrangement: Arc<Arrangement>,
    pub frame: Arc<Frame>,
    pub position: Position,
    pub look: Look,
    pub selected: Option<u32>,
    pub workers: WorkerHighlights,
    /// The vertices that a filter or a breakpoint picks out. All others are dimmed.
    pub highlighted: Option<Arc<Hit>>,
    /// An answer of Why.
    pub chain: Option<Arc<Chain>>,
    /// Drawn in place of the run.
    pub partitioning: Option<Arc<PartitionProgress>>,
    /// Whether the graph is being edited by hand.
    pub is_edited: bool,
    pub theme: Theme,
    /// 0 for no animation.
    pub beat_milliseconds: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct WorkerHighlights {
    pub slowest: Option<u16>,
    pub outlined: Option<u16>,
    /// The worker that fails in this superstep.
    pub failing: Option<u16>,
    /// Whether a checkpoint is taken at this barrier.
    pub checkpoint: bool,
    /// Whether edges between workers are marked.
    pub marks_cut: bool,
}

/// A partitioner's work so far. Each list by vertex has an entry for every vertex, or is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartitionProgress {
    pub worker_of: Vec<Option<u16>>,
    pub group_of: Vec<u32>,
    /// The vertex that has just been placed.
    pub latest: Option<u32>,
    /// In a vertex cut: each edge with its worker.
    pub edges: Vec<([u32; 2], u16)>,
    /// In a vertex cut: for each vertex, the other workers that have a copy.
    pub mirrors: Vec<Vec<u16>>,
}
