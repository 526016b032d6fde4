//! A named example, drawn without values while the engine is still loading.

use std::sync::Arc;

use superstep_wire::{
    Arrangement, Cell, EXAMPLES, EdgeLines, Frame, Graph, GraphInfo, Loaded, Look, Marks, Outline, Partition, Quality,
    RunInfo, Scenario, Value,
};

use crate::geometry::point;
use crate::input::{SceneInput, WorkerHighlights};
use crate::palette::Theme;
use crate::position::Position;

/// `None` unless the scenario's graph is an example that has its own positions.
pub fn preview(scenario: &Scenario, theme: Theme) -> Option<SceneInput> {
    let example =
        EXAMPLES.iter().find(|example| scenario.graph.is_built_in() && example.name == scenario.graph.name)?;
    let graph = Graph::built_in(example.name).ok().filter(|graph| !graph.points().is_empty())?;
    let (points, summary, workers) =
        (graph.points().to_vec(), Loaded::from(graph.clone()).summary(), scenario.options.workers);
    let is_hashed = scenario.options.partition == Partition::Hash;
    let place =
        |position: usize| (if is_hashed { position % workers } else { position * workers / points.len() }) as u16;
    let worker_of: Vec<u16> = (0..points.len()).map(place).collect();
    let gaps = points.iter().flat_map(|&a| points.iter().map(move |&b| point(a).distance(point(b)) as f32));
    let spacing = gaps.filter(|gap| *gap > 0.0).fold(f32::MAX, f32::min);
    let weights = graph.edges().filter(|_| summary.graph.weighted);
    let lines = EdgeLines {
        ends: graph.edges().map(|(source, target, _)| [source as u32, target as u32]).collect(),
        kinds: vec![if summary.graph.directed { EdgeLines::DIRECTED } else { 0 }; summary.graph.edges],
        values: weights.map(|(.., weight)| Cell::from(&Value::Float(weight))).collect(),
    };
    let blanks = vec![Cell::Text(String::new()); points.len()];
    let marks = vec![Marks(Marks::EXISTED | Marks::EXISTS | Marks::WAS_ACTIVE | Marks::ACTIVE); points.len()];
    let quality = Quality::of(&graph, workers, &worker_of).ok()?;
    Some(SceneInput {
        graph: Arc::new(GraphInfo { summary, names: graph.names().clone(), labels: graph.labels().clone() }),
        info: Arc::new(RunInfo {
            captured: None,
            outline: Outline::default(),
            params: Vec::new(),
            aggregators: Vec::new(),
            combines: false,
            asynchronous: false,
            workers,
            worker_of,
            quality,
            lines: None,
        }),
        lines: Arc::new(lines),
        arrangement: Arc::new(Arrangement { spacing, points, ..Arrangement::default() }),
        frame: Arc::new(Frame { marks, before: blanks.clone(), after: blanks, ..Frame::default() }),
        position: Position::START,
        look: Look::Ramp,
        selected: None,
        workers: WorkerHighlights::default(),
        highlighted: None,
        chain: None,
        partitioning: None,
        is_edited: false,
        theme,
        beat_milliseconds: 0.0,
    })
}
