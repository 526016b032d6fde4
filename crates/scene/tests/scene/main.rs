//! Scenes of hand-made frames, under a clock and a font that the tests control.

mod export;
mod gestures;
mod large;
mod small;

use std::cell::Cell as Shared;
use std::sync::Arc;

use superstep_graph::GraphBuilder;
use superstep_scene::kurbo::{Circle, Point, Rect, Size};
use superstep_scene::{
    Font, Platform, Primitive, Renderer, Rgb, Scene, SceneInput, SceneItem, ScenePath, SceneText, Theme, preview,
};
use superstep_wire::{
    Arrangement, Cell, EdgeLines, Frame, GraphChoice, GraphInfo, Loaded, Marks, Options, ProgramText, RunInfo,
    Scenario, Value,
};

const SIZE: Size = Size::new(800.0, 500.0);
const AWAKE: Marks = Marks(Marks::EXISTED | Marks::EXISTS | Marks::WAS_ACTIVE | Marks::ACTIVE | Marks::RAN);
const THEME: Theme = Theme {
    dark: false,
    paper: Rgb([255, 255, 255]),
    ink: Rgb([10, 10, 10]),
    muted: Rgb([100, 100, 100]),
    faint: Rgb([180, 180, 180]),
    mail: Rgb([230, 100, 0]),
    accent: Rgb([0, 0, 255]),
    bad: Rgb([255, 0, 0]),
    work: Rgb([0, 200, 200]),
    wait: Rgb([200, 200, 0]),
};

/// Each reading of the clock takes a millisecond, and each letter is 0.6 em wide.
#[derive(Default)]
struct FakePlatform(Shared<f64>);

impl Platform for FakePlatform {
    fn now(&self) -> f64 {
        self.0.replace(self.0.get() + 1.0)
    }

    fn text_width(&self, text: &str, font: Font) -> f64 {
        0.6 * font.size * text.chars().count() as f64
    }
}

#[derive(Default)]
struct TestScreen {
    renderer: Renderer,
    platform: FakePlatform,
}

impl TestScreen {
    fn showing(input: &SceneInput) -> Self {
        let mut screen = Self::default();
        screen.renderer.size = SIZE;
        screen.show(input);
        screen
    }

    fn show(&mut self, input: &SceneInput) {
        self.renderer.set_input(input.clone(), self.platform.now());
    }

    fn after(&mut self, milliseconds: f64) -> Scene {
        self.platform.0.update(|now| now + milliseconds);
        self.renderer.project(self.platform.now()).unwrap().scene(&self.platform)
    }

    fn settled(&mut self) -> Scene {
        (0..1000).map(|_| self.after(16.0)).find(|scene| !scene.is_changing).expect("the scene should settle")
    }
}

/// Vertex `i` has the name `names[i]`, which must be in vertex order, and the value `100 + i`. There is one worker.
fn input(names: &[impl AsRef<str>], points: &[[f32; 2]], edges: &[[u32; 2]]) -> SceneInput {
    let scenario = Scenario {
        graph: GraphChoice::built_in("figure2"),
        program: ProgramText { file: String::new(), text: String::new() },
        params: Vec::new(),
        options: Options::default(),
    };
    let base = preview(&scenario, THEME).unwrap();
    let mut builder = GraphBuilder::new();
    names.iter().for_each(|name| builder.vertex(name.as_ref(), Value::None).unwrap());
    let graph = builder.directed();
    let values: Vec<Cell> = (0..names.len()).map(|i| Cell::Number(100.0 + i as f64)).collect();
    SceneInput {
        graph: Arc::new(GraphInfo {
            names: graph.names().clone(),
            labels: graph.labels().clone(),
            summary: Loaded::from(graph).summary(),
        }),
        info: Arc::new(RunInfo { workers: 1, worker_of: vec![0; names.len()], ..RunInfo::clone(&base.info) }),
        lines: Arc::new(EdgeLines {
            ends: edges.to_vec(),
            kinds: vec![EdgeLines::DIRECTED; edges.len()],
            values: Vec::new(),
        }),
        arrangement: Arc::new(Arrangement { points: points.to_vec(), spacing: 1.0, ..Arrangement::default() }),
        frame: Arc::new(Frame {
            marks: vec![AWAKE; names.len()],
            before: values.clone(),
            after: values,
            ..Frame::default()
        }),
        ..base
    }
}

/// A → B → C in a row, with C on a second worker.
fn row() -> SceneInput {
    let mut input = input(&["A", "B", "C"], &[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]], &[[0, 1], [1, 2]]);
    input.info = Arc::new(RunInfo { workers: 2, worker_of: vec![0, 0, 1], ..RunInfo::clone(&input.info) });
    input
}

fn paths(scene: &Scene) -> impl Iterator<Item = &ScenePath> {
    scene.items.iter().filter_map(|(item, _)| if let SceneItem::Path(path) = item { Some(path) } else { None })
}

fn shapes(scene: &Scene) -> impl Iterator<Item = Primitive> {
    paths(scene).flat_map(|path| path.shapes.iter().copied())
}

fn texts(scene: &Scene) -> impl Iterator<Item = &SceneText> {
    scene.items.iter().filter_map(|(item, _)| if let SceneItem::Text(text) = item { Some(text) } else { None })
}

fn text_box(label: &SceneText) -> Rect {
    let size = (FakePlatform::default().text_width(&label.text, label.font), label.font.size);
    Rect::from_center_size(label.anchor - (0.0, 0.36 * label.font.size), size)
}

/// The middle of the last text that reads so.
fn find_text(scene: &Scene, text: &str) -> Option<Point> {
    texts(scene).filter(|label| label.text == text).last().map(|label| text_box(label).center())
}

/// The smallest circle around the value that [`input`] gives a vertex.
fn vertex(scene: &Scene, slot: u32) -> Circle {
    let at = find_text(scene, &(100 + slot).to_string()).expect("the value should be written");
    let circles =
        shapes(scene).filter_map(|shape| if let Primitive::Circle(circle) = shape { Some(circle) } else { None });
    circles.filter(|circle| circle.center.distance(at) < 1e-6).min_by(|a, b| a.radius.total_cmp(&b.radius)).unwrap()
}
