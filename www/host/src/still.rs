//! What one picture of a run is made from, for the command, which has no page to ask piece by piece.

use superstep_base::Result;
use superstep_debug::History;
use superstep_engine::Simulation;
use superstep_formats::Loaded;
use superstep_programs::Source;
use superstep_wire::{Arrangement, Frame, GraphInfo, RunInfo};

use crate::layout::GraphLayout;
use crate::session::{HISTORY_BYTES, run_info};
use crate::view::{self, ViewedStep};

pub struct Still {
    pub graph: GraphInfo,
    pub info: RunInfo,
    pub arrangement: Arrangement,
    pub frame: Frame,
}

/// Runs from `start` to the end. The frame is that of `superstep`, or of the last if there is none such.
pub fn still(source: &Source, start: Box<dyn Simulation>, superstep: Option<u32>) -> Result<Still> {
    let graph = start.setup().input().clone();
    let info = run_info(source, &source.params(start.setup().input())?, &*start, false);
    let (mut layout, mut arrangement) = (GraphLayout::new(&graph, false), Arrangement::default());
    layout.restyle(None, &*start);
    while layout.is_stale() || layout.is_settling() {
        arrangement = layout.work().unwrap_or(arrangement);
    }
    let mut history = History::new(start, HISTORY_BYTES);
    while history.extend() {}
    let superstep = superstep.min(history.supersteps().checked_sub(1));
    let (viewed, last) = (ViewedStep::new(&mut history, superstep, None), history.last());
    let frame = view::frame(&viewed, &[last], None, &mut layout);
    Ok(Still { graph: crate::graph_info(&Loaded::from(graph)), info, arrangement, frame })
}
