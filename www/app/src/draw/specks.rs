//! Vertices too many for the canvas, each a few pixels. They are painted aside, a slice in each frame, so that a slow
//! machine shows them late and does not stall.

use superstep_wire::{Cell, Look};

use super::geometry::{Camera, Point, point};
use super::palette::Rgb;
use super::picture::Picture;
use super::raster::Layer;
use super::thinning::sample;
use crate::browser::now;
use crate::state::Beat;

const SLICE_MILLISECONDS: f64 = 16.0;
const MOST_SPECKS: usize = 20_000;
const MOST_LARGE: usize = 2500;
/// Large specks cover about this many pixels at most.
const LARGE_PIXELS: f32 = 60_000.0;

/// What specks are a picture of.
#[derive(Clone, Copy, Default, PartialEq)]
struct Subject {
    camera: Camera,
    size: Point,
    version: u32,
    edition: u32,
    /// How far values have changed, and vertices have come and gone.
    played: [f32; 2],
}

#[derive(Default)]
pub struct Specks {
    layer: Layer,
    shown: Option<Subject>,
    making: Subject,
    /// The vertices still to paint, from the last, each with the greatest radius that it may have.
    waiting: Vec<(u32, f32)>,
    /// Whether what is shown is out of date.
    pub is_late: bool,
}

impl Specks {
    pub fn forget(&mut self) {
        (self.shown, self.is_late) = (None, false);
        self.waiting.clear();
    }

    pub fn paint(&mut self, picture: &Picture, vertices: &[u32]) {
        let Picture { camera, view, scene, edition, .. } = *picture;
        let played = [Beat::Compute, Beat::Barrier].map(|beat| picture.played(beat, 0.0, 1.0));
        let subject = Subject { camera, size: view.low + view.high, version: scene.version, edition, played };
        // A picture under way is finished even if it is out of date, or else an animation would show none.
        if self.waiting.is_empty() && self.shown != Some(subject) {
            (self.making, self.waiting) = (subject, choose(picture, vertices));
            self.layer.clear(subject.size);
        }
        let deadline = picture.deadline(SLICE_MILLISECONDS);
        while !self.waiting.is_empty() && now() < deadline {
            self.paint_some(picture);
        }
        if let Some(Subject { camera, size, .. }) = self.shown {
            self.layer.stretch_onto(picture, camera, size);
        }
        self.is_late = self.shown != Some(subject);
    }

    #[inline(never)]
    fn paint_some(&mut self, picture: &Picture) {
        let rest = self.waiting.len().saturating_sub(200);
        for (vertex, widest) in self.waiting.drain(rest..).rev() {
            if let Some(&at) = picture.scene.points.get(vertex as usize) {
                let (radius, colour) = speck(picture, vertex);
                dab(&mut self.layer, self.making.camera.project(at), radius.min(widest), colour);
            }
        }
        if rest == 0 {
            self.layer.publish();
            self.shown = Some(self.making);
        }
    }
}

/// A sample of the small ones looks the same as all. The largest go on top, and shrink if they are many.
fn choose(picture: &Picture, vertices: &[u32]) -> Vec<(u32, f32)> {
    let Picture { frame, scale, radius, .. } = *picture;
    let sample = sample(vertices.len(), MOST_SPECKS).map(|i| vertices[i]);
    let cells = if picture.played(Beat::Compute, 0.1, 0.7) < 0.5 { &frame.before } else { &frame.after };
    let mut large = Vec::new();
    if scale.look == Look::Size {
        let mut numbers: Vec<f64> =
            sample.clone().map(|vertex| cells[vertex as usize].number().unwrap_or(0.0)).collect();
        let rank = numbers.len().saturating_sub(MOST_LARGE * numbers.len() / vertices.len() + 1);
        let bar = numbers.select_nth_unstable_by(rank, f64::total_cmp).1.max(scale.larger_than(1.5 * radius, radius));
        for &vertex in vertices {
            if matches!(cells[vertex as usize], Cell::Number(number) if number > bar) && large.len() < 2 * MOST_LARGE {
                large.push(vertex);
            }
        }
    }
    let widest = (LARGE_PIXELS / large.len() as f32).sqrt().max(radius) / 2.0 + 0.5;
    let [widest, usual] = [widest, 1.5 * radius].map(|most| most.max(radius + 0.85));
    let mut chosen: Vec<_> = sample.map(|vertex| (vertex, usual)).collect();
    chosen.extend(large.into_iter().map(|vertex| (vertex, widest)));
    chosen.reverse();
    chosen
}

/// The radius and colour of a vertex too small for a shape. One that ran is larger and stronger.
pub fn speck(picture: &Picture, vertex: u32) -> (f32, Rgb) {
    let vigour = picture.vigour(vertex);
    let colour = picture.scale.colour(picture.value(vertex)).mix(picture.theme.paper, 0.3 * (1.0 - vigour));
    let boost = if picture.scale.look == Look::Size { 0.0 } else { 0.25 + 0.6 * vigour };
    (picture.size(vertex) + boost, colour)
}

fn dab(layer: &mut Layer, centre: Point, radius: f32, colour: Rgb) {
    let [width, height] = layer.size;
    let span = |middle: f32, limit: usize| (middle - radius) as usize..((middle + radius + 1.0) as usize).min(limit);
    let across = span(centre.x, width);
    for y in span(centre.y, height) {
        for x in across.clone() {
            let cover = radius + 0.5 - (point(x as f32 + 0.5, y as f32 + 0.5) - centre).length();
            if cover > 0.0 {
                lay_over(&mut layer.pixels[y * width + x], colour, cover);
            }
        }
    }
}

fn lay_over(pixel: &mut [u8; 4], colour: Rgb, cover: f32) {
    let [r, g, b, below] = *pixel;
    let alpha = if cover >= 1.0 { 1.0 } else { cover + f32::from(below) / 255.0 * (1.0 - cover) };
    let Rgb([r, g, b]) = if cover >= alpha { colour } else { Rgb([r, g, b]).mix(colour, cover / alpha) };
    *pixel = [r, g, b, (255.0 * alpha) as u8];
}
