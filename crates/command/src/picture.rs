//! The graph, or the processors, as the page draws them, as SVG.

use std::sync::Arc;

use superstep_base::{Error, Result};
use superstep_catalogue::entry;
use superstep_engine::Simulation;
use superstep_host::{Still, still};
use superstep_model::Machine;
use superstep_programs::Source;
use superstep_scene::kurbo::Size;
use superstep_scene::{
    Beat, Headless, Position, ProcessorInput, Renderer, SceneInput, Theme, WorkerHighlights, processor_picture,
};

const SIZE: Size = Size::new(960.0, 640.0);
/// A larger graph is painted as a bitmap.
const MOST_VERTICES: usize = 2000;
const MOST_EDGES: usize = 2500;

/// Refuses a run that has no such picture.
pub fn check(start: &dyn Simulation) -> Result<()> {
    let graph = start.setup().graph().summary();
    let refusal = || Error::input("a picture as SVG is for up to 2,000 vertices and 2,500 edges");
    (graph.vertices <= MOST_VERTICES && graph.edges <= MOST_EDGES).then_some(()).ok_or_else(refusal)
}

/// With the mail of the superstep `at` on its way, or else at the end of the run. The inner `None` is the start.
pub fn svg(source: &Source, start: &dyn Simulation, at: Option<Option<u32>>, machine: Machine) -> Result<String> {
    let Still { graph, mut info, arrangement, frame } = still(source, start.fork(), at.unwrap_or(Some(u32::MAX)))?;
    let beat = if at.is_some() { Beat::Send } else { Beat::Barrier };
    if let Some(step) = frame.failing.as_ref().or(frame.processors.as_ref()) {
        let input = ProcessorInput {
            step,
            beat: step.superstep.map(|_| Beat::Barrier),
            progress: 1.0,
            machine,
            selected: None,
            selected_cell: None,
            dying: None,
            has_checkpoint: false,
            theme: Theme::LIGHT,
        };
        return Ok(processor_picture(input, SIZE, &Headless).scene.to_svg(|_| String::new()));
    }
    let known = source.file().strip_suffix(".py").and_then(entry).filter(|_| frame.field.is_empty());
    let input = SceneInput {
        position: frame.superstep.map_or(Position::START, |superstep| Position::at(superstep, beat)),
        look: known.map_or(frame.look, |entry| entry.look),
        lines: frame.lines.clone().unwrap_or_else(|| Arc::new(info.lines.take().unwrap_or_default())),
        graph: Arc::new(graph),
        info: Arc::new(info),
        arrangement: Arc::new(arrangement),
        frame: Arc::new(frame),
        selected: None,
        workers: WorkerHighlights::default(),
        highlighted: None,
        chain: None,
        partitioning: None,
        is_edited: false,
        theme: Theme::LIGHT,
        beat_milliseconds: 0.0,
    };
    let mut renderer = Renderer::default();
    renderer.size = SIZE;
    renderer.set_input(input, 0.0);
    let scene = renderer.export(&Headless).ok_or_else(|| Error::input("there is nothing to draw"))?;
    Ok(scene.to_svg(|_| String::new()))
}
