//! Where vertices are drawn. Each component is laid out by itself, by the method that suits its size, and then all
//! are packed. Everything is seeded, so a graph always looks the same.

mod component;
mod distances;
mod groups;
mod multilevel;
mod simple;

use std::time::Duration;

use superstep_base::Random;
use superstep_engine::Simulation;
use superstep_graph::Graph;
use superstep_wire::{Arrangement, EdgeLines, LayoutStyle, Model, Point, is_drawn};
use web_time::Instant;

use self::component::Component;
use crate::view::worker_of;

/// The shape of the space that a drawing usually gets.
const ASPECT: f32 = 1.75;
const SLICE: Duration = Duration::from_millis(30);
/// While forces settle, the page gets a picture this often.
const REFRESH: Duration = Duration::from_millis(700);

pub struct GraphLayout {
    graph: Graph,
    /// Whether its positions were given by hand, with 1 for the usual distance.
    is_sketch: bool,
    style: LayoutStyle,
    /// The positions, unless they come from the components.
    fixed: Vec<Point>,
    /// Laid out when they are first needed.
    components: Vec<Component>,
    /// The number of workers and the worker of each vertex, when they are drawn apart.
    groups: Option<(usize, Vec<u16>)>,
    shown: Arrangement,
    /// `None` if the page's picture is out of date.
    shown_at: Option<Instant>,
    added: Vec<Point>,
}

pub fn distance(a: Point, b: Point) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

pub fn bounds(points: &[Point]) -> [Point; 2] {
    let first = points.first().copied().unwrap_or_default();
    points.iter().fold([first; 2], |[low, high], p| {
        [[low[0].min(p[0]), low[1].min(p[1])], [high[0].max(p[0]), high[1].max(p[1])]]
    })
}

/// How close vertices come to each other, the closest few of a large graph aside.
fn spacing(points: &[Point]) -> f32 {
    let stride = points.len().div_ceil((20_000_000 / points.len().max(1)).clamp(20, 200)).max(1);
    let nearest =
        |&a: &Point| points.iter().map(|&b| distance(a, b)).filter(|&d| d > 0.0).fold(f32::INFINITY, f32::min);
    let mut gaps: Vec<f32> = points.iter().step_by(stride).map(nearest).filter(|gap| gap.is_finite()).collect();
    gaps.sort_by(f32::total_cmp);
    gaps.get(gaps.len() / if points.len() > 300 { 3 } else { 12 }).copied().unwrap_or(1.0)
}

impl GraphLayout {
    pub fn new(graph: &Graph, is_sketch: bool) -> Self {
        Self {
            graph: graph.clone(),
            is_sketch,
            style: LayoutStyle::Own,
            fixed: graph.points().to_vec(),
            components: Vec::new(),
            groups: None,
            shown: Arrangement::default(),
            shown_at: None,
            added: Vec::new(),
        }
    }

    /// Follows a new run, or a new choice of style.
    pub fn restyle(&mut self, style: Option<LayoutStyle>, start: &dyn Simulation) {
        if !is_drawn(&self.graph.summary()) {
            return;
        }
        let count = self.graph.num_vertices();
        let style = style.unwrap_or_default();
        let groups = (style == LayoutStyle::ByWorker).then(|| (start.setup().options.workers, worker_of(start)));
        if style != self.style || groups != self.groups {
            self.fixed = match style {
                LayoutStyle::Own | LayoutStyle::ByWorker => self.graph.points().to_vec(),
                LayoutStyle::Force => Vec::new(),
                LayoutStyle::Circle => simple::circle(count),
                LayoutStyle::Grid => simple::grid(count),
                LayoutStyle::Layers(_) if start.setup().model == Model::Processors => Vec::new(),
                LayoutStyle::Layers(source) => simple::layers(start, source),
            };
            (self.style, self.groups, self.shown_at) = (style, groups, None);
        }
        self.added.clear();
    }

    pub fn is_stale(&self) -> bool {
        self.shown_at.is_none()
    }

    pub fn is_settling(&self) -> bool {
        self.fixed.is_empty() && self.components.iter().any(Component::is_settling)
    }

    /// Works for a slice, and gives a new picture if one is due.
    pub fn work(&mut self) -> Option<Arrangement> {
        if let Some(shown_at) = self.shown_at {
            self.is_settling().then_some(())?;
            let started = Instant::now();
            while started.elapsed() < SLICE && self.components.iter_mut().any(Component::settle) {}
            (shown_at.elapsed() > REFRESH || !self.is_settling()).then_some(())?;
        }
        if !is_drawn(&self.graph.summary()) {
            self.shown_at = Some(Instant::now());
            return Some(Arrangement::default());
        }
        if self.fixed.is_empty() && self.components.is_empty() {
            self.components = component::split(&self.graph);
        }
        let mut points = if self.fixed.is_empty() { pack(&self.components) } else { self.fixed.clone() };
        let is_by_hand = self.is_sketch && self.style == LayoutStyle::Own && !self.fixed.is_empty();
        let boxes = self.groups.as_ref().map(|(workers, worker_of)| groups::arrange(&mut points, *workers, worker_of));
        self.shown = Arrangement {
            spacing: if is_by_hand { 1.0 } else { spacing(&points) },
            style: self.style,
            points,
            boxes: boxes.unwrap_or_default(),
            settling: self.is_settling(),
        };
        self.shown_at = Some(Instant::now());
        Some(self.shown.clone())
    }

    /// Finds room for the vertices that the run has named, each near a neighbour if it has one. No other vertex moves.
    pub fn place_added(&mut self, last: &dyn Simulation, lines: Option<&EdgeLines>) -> &[Point] {
        let Arrangement { points, spacing, boxes, .. } = &self.shown;
        let [low, high] = bounds(points);
        let whole =
            [[low[0], low[1].min(high[1] - spacing)], [high[0].max(low[0] + spacing), high[1].max(low[1] + spacing)]];
        for slot in (points.len() + self.added.len()) as u32..last.setup().slots() {
            let mut random = Random::new(slot.into());
            let [low, high] = last.worker(slot).and_then(|worker| boxes.get(worker as usize)).copied().unwrap_or(whole);
            let mut anywhere = || [0, 1].map(|i| low[i] + (high[i] - low[i]) * random.unit() as f32);
            // Looking for the best place takes time for each vertex, which only a small graph can afford.
            if slot > 1000 {
                self.added.push(anywhere());
                continue;
            }
            let placed = || points.iter().chain(&self.added).copied();
            let linked = lines
                .into_iter()
                .flat_map(|lines| &lines.ends)
                .filter(|ends| ends.contains(&slot))
                .map(|[a, b]| a + b - slot);
            let neighbour =
                linked.chain(last.edges(slot).iter().map(|edge| edge.0)).find_map(|other| placed().nth(other as usize));
            let merit = |&point: &Point| {
                let room = placed().map(|other| distance(point, other)).fold(*spacing, f32::min);
                room - neighbour.map_or(0.0, |neighbour| 0.1 * distance(point, neighbour))
            };
            let best =
                (0..200).map(|_| anywhere()).map(|point| (merit(&point), point)).max_by(|a, b| a.0.total_cmp(&b.0));
            self.added.extend(best.map(|(_, point)| point));
        }
        &self.added
    }
}

/// Puts the components on shelves, the largest first. Small ones fill the room beside it.
fn pack(components: &[Component]) -> Vec<Point> {
    let drawn: Vec<Vec<Point>> = components.iter().map(Component::points).collect();
    let gap = drawn.first().map_or(1.0, |largest| (distance(bounds(largest)[0], bounds(largest)[1]) / 40.0).max(1.0));
    let sizes: Vec<Point> =
        drawn.iter().map(|points| bounds(points)).map(|[low, high]| [0, 1].map(|i| high[i] - low[i] + gap)).collect();
    let area: f32 = sizes.iter().map(|[width, height]| width * height).sum();
    let height = sizes.iter().fold((area / ASPECT).sqrt(), |most, size| most.max(size[1]));
    let (mut at, mut shelf_width) = ([0.0f32; 2], 0.0f32);
    let mut all = vec![[0.0; 2]; drawn.iter().map(Vec::len).sum()];
    for ((component, points), size) in components.iter().zip(&drawn).zip(sizes) {
        if at[1] + size[1] > height * 1.01 {
            (at, shelf_width) = ([at[0] + shelf_width, 0.0], 0.0);
        }
        let [low, _] = bounds(points);
        for (&vertex, point) in component.vertices.iter().zip(points) {
            all[vertex as usize] = [0, 1].map(|i| point[i] - low[i] + at[i]);
        }
        at[1] += size[1];
        shelf_width = shelf_width.max(size[0]);
    }
    // Most graphs come out round, and the stage is wide.
    let [low, high] = bounds(&all);
    let stretch = (ASPECT * (high[1] - low[1]) / (high[0] - low[0]).max(1e-6)).clamp(1.0, 1.4);
    all.iter_mut().for_each(|point| point[0] *= stretch);
    all
}

#[cfg(test)]
mod tests {
    use superstep_graph::GraphBuilder;

    use super::*;

    /// The graph without the drawing that its generator brings.
    fn laid_out(name: &str) -> (Graph, Arrangement) {
        let mut builder = GraphBuilder::new();
        Graph::built_in(name)
            .unwrap()
            .edges()
            .for_each(|(a, b, _)| builder.edge(&a.to_string(), &b.to_string(), None).unwrap());
        let graph = builder.undirected();
        let arrangement = GraphLayout::new(&graph, false).work().unwrap();
        (graph, arrangement)
    }

    #[test]
    fn rings_and_grids_unfold() {
        for name in ["ring:64", "grid:100", "grid:2500"] {
            let (graph, Arrangement { points, .. }) = laid_out(name);
            let longest = graph.edges().map(|(a, b, _)| distance(points[a], points[b])).fold(0.0, f32::max);
            let [low, high] = bounds(&points);
            assert!(longest * 8.0 < distance(low, high), "{name} is folded");
        }
    }

    #[test]
    fn communities_stand_apart() {
        let (graph, mut arrangement) = laid_out("clusters:1200,degree=12");
        let mut layout = GraphLayout::new(&graph, false);
        while layout.is_stale() || layout.is_settling() {
            arrangement = layout.work().unwrap_or(arrangement);
        }
        let points = arrangement.points;
        let nearest =
            |a: usize| (0..1200).filter(|&b| b != a).min_by_key(|&b| distance(points[a], points[b]).to_bits());
        let with_their_own = (0..1200).filter(|&a| nearest(a).is_some_and(|b| a / 300 == b / 300)).count();
        assert!(with_their_own > 1080, "{with_their_own}");
    }

    #[test]
    fn vertices_of_small_graphs_keep_apart() {
        for name in ["karate", "kite", "star:64", "complete:12", "random:80,degree=1"] {
            let (_, Arrangement { points, spacing, .. }) = laid_out(name);
            let pairs = (0..points.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            assert!(pairs.into_iter().all(|(a, b)| distance(points[a], points[b]) > 0.6 * spacing), "{name} overlaps");
        }
    }
}
