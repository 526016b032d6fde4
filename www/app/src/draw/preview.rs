//! A named example, drawn without values while the engine is still on its way.

use std::sync::Arc;

use superstep_wire::{
    Arrangement, Cell, EXAMPLES, Frame, Graph, GraphInfo, Lines, Loaded, Look, Marks, Outline, Quality, RunInfo,
    Scenario, Value,
};

use super::easel::Subject;
use super::geometry::Point;
use super::palette::Theme;
use crate::state::Position;

pub fn preview(scenario: &Scenario, theme: Theme) -> Option<Subject> {
    let example =
        EXAMPLES.iter().find(|example| scenario.graph.is_built_in() && example.name == scenario.graph.name)?;
    let graph = Graph::built_in(example.name).ok().filter(|graph| !graph.points().is_empty())?;
    let (points, summary, workers) =
        (graph.points().to_vec(), Loaded::from(graph.clone()).summary(), scenario.options.workers);
    let is_hashed = scenario.options.partition == superstep_wire::Partition::Hash;
    let place =
        |position: usize| (if is_hashed { position % workers } else { position * workers / points.len() }) as u16;
    let worker_of: Vec<u16> = (0..points.len()).map(place).collect();
    let gaps = points.iter().flat_map(|&a| points.iter().map(move |&b| (Point::from(a) - Point::from(b)).length()));
    let lines = Lines {
        ends: graph.edges().map(|(source, target, _)| [source as u32, target as u32]).collect(),
        kinds: vec![if summary.graph.directed { Lines::DIRECTED } else { 0 }; summary.graph.edges],
        values: graph
            .edges()
            .filter(|_| summary.graph.weighted)
            .map(|(.., weight)| Cell::from(&Value::Float(weight)))
            .collect(),
    };
    let (blanks, marks) = (
        vec![Cell::Text(String::new()); points.len()],
        Marks(Marks::EXISTED | Marks::EXISTS | Marks::WAS_ACTIVE | Marks::ACTIVE),
    );
    let quality = Quality::of(&graph, workers, &worker_of).ok()?;
    Some(Subject {
        frame: Arc::new(Frame {
            marks: vec![marks; points.len()],
            before: blanks.clone(),
            after: blanks,
            ..Frame::default()
        }),
        info: Arc::new(RunInfo {
            outline: Outline::default(),
            aggregators: Vec::new(),
            combines: false,
            asynchronous: false,
            workers,
            worker_of,
            quality,
            lines: None,
        }),
        arrangement: Arc::new(Arrangement {
            spacing: gaps.filter(|gap| *gap > 0.0).fold(f32::MAX, f32::min),
            points,
            ..Arrangement::default()
        }),
        graph: Arc::new(GraphInfo { summary, names: graph.names().clone(), labels: graph.labels().clone() }),
        lines: Arc::new(lines),
        position: Position::START,
        look: Look::Ramp,
        selected: None,
        workers: Default::default(),
        lit: None,
        chain: None,
        is_edited: false,
        theme,
        beat_milliseconds: 0.0,
    })
}
