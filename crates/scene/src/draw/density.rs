//! Edges that are too many to draw one by one. A canvas cannot stroke 100,000 lines in a frame, so this sums how many
//! pass through each pixel.

use kurbo::{Point, Rect};

use super::context::DrawContext;
use super::layer::{Layer, LayerKey, RasterJob};
use crate::builder::SceneBuilder;
use crate::geometry::clip;
use crate::palette::Rgb;
use crate::sampling::sample;
use crate::scene::Bitmap;

/// The camera must be still for this long before the edges of a large graph are drawn again.
pub const REST_MILLISECONDS: f64 = 90.0;
/// More lines than this do not change the picture, so an even sample stands for them.
const MAX_LINES: usize = 250_000;

#[derive(Default)]
pub struct EdgeDensity {
    layer: Layer<DensityJob>,
    /// The bitmap that is wanted, and since when.
    wanted: Option<(LayerKey<Rgb>, f64)>,
}

impl EdgeDensity {
    pub fn draw(&mut self, cx: &DrawContext, out: &mut SceneBuilder) {
        let (key, now) = (LayerKey::new(cx, cx.theme.muted), cx.platform.now());
        if self.wanted.take_if(|(wanted, _)| *wanted != key).is_some() {
            self.layer.cancel();
        }
        let (_, since) = *self.wanted.get_or_insert((key, now));
        if !self.layer.has_geometry_of(cx) || now > since + REST_MILLISECONDS {
            self.layer.work(cx, key, || DensityJob::new(cx));
        }
        self.layer.draw(cx, out, key);
    }
}

struct DensityJob {
    width: usize,
    height: usize,
    density: Vec<f32>,
    remaining: Vec<usize>,
}

impl DensityJob {
    fn new(cx: &DrawContext) -> Self {
        let [width, height] = Bitmap::sides(cx.size);
        let remaining = sample(cx.geometry.lines.ends.len(), MAX_LINES).collect();
        Self { width, height, density: vec![0.0; width * height], remaining }
    }

    /// Wu's algorithm: each step is shared between the two nearest pixels.
    #[inline(never)]
    fn add_line(&mut self, from: Point, to: Point) {
        let steep = (to.y - from.y).abs() > (to.x - from.x).abs();
        let [from, to] = [from, to].map(|at| if steep { Point::new(at.y, at.x) } else { at });
        let (from, to) = if from.x < to.x { (from, to) } else { (to, from) };
        let (along, across) = if steep { (self.width, 1) } else { (1, self.width) };
        let (slope, mut y) = (((to.y - from.y) / (to.x - from.x).max(1.0)) as f32, from.y as f32);
        for x in from.x as usize..to.x as usize {
            let (at, share) = (x * along + y as usize * across, y.fract());
            if at + across < self.density.len() {
                self.density[at] += 1.0 - share;
                self.density[at + across] += share;
            }
            y += slope;
        }
    }

    /// Opacity is relative to the mean density, so that a lone line shows and dense parts keep their structure.
    fn to_bitmap(&self, cx: &DrawContext) -> Bitmap {
        let covered = self.density.iter().filter(|&&density| density > 0.0);
        let (count, sum) = covered.fold((1.0, 1.0), |(count, sum), &density| (count + 1.0, sum + f64::from(density)));
        let (mean, Rgb([r, g, b])) = ((sum / count) as f32, cx.theme.muted);
        let mut bitmap = Bitmap::blank(cx.size);
        for (pixel, &density) in bitmap.pixels.iter_mut().zip(&self.density).filter(|(_, density)| **density > 0.0) {
            *pixel = [r, g, b, (20.0 * density.min(1.0) + 100.0 * density / (density + 2.5 * mean)) as u8];
        }
        bitmap
    }
}

impl RasterJob for DensityJob {
    type Style = Rgb;
    const SLICE_MILLISECONDS: f64 = 9.0;

    fn advance(&mut self, cx: &DrawContext, deadline: f64) -> Option<Bitmap> {
        // Colouring visits every pixel, so it gets a frame to itself.
        if self.remaining.is_empty() {
            return Some(self.to_bitmap(cx));
        }
        let (inside, is_bundled) =
            (Rect::new(0.0, 0.0, self.width as f64 - 2.0, self.height as f64 - 2.0), cx.is_bundled());
        while !self.remaining.is_empty() && cx.platform.now() < deadline {
            for line in self.remaining.split_off(self.remaining.len().saturating_sub(256)) {
                let [a, b] = cx.geometry.lines.ends[line];
                let (from, to) = (cx.centre(a), cx.centre(b));
                if !(is_bundled && cx.crosses_workers([a, b]))
                    && let Some((enter, leave)) = clip(inside, from, to)
                {
                    self.add_line(from.lerp(to, enter), from.lerp(to, leave));
                }
            }
        }
        None
    }
}
