//! Edges that are too many to draw one by one. A canvas cannot stroke 100,000 lines in a frame, so this sums how many
//! pass through each pixel.

use kurbo::Rect;

use super::context::DrawContext;
use super::layer::{Layer, LayerKey};
use crate::builder::SceneBuilder;
use crate::geometry::clip;
use crate::palette::Rgb;
use crate::sampling::sample;

/// The camera must be still for this long before the edges of a large graph are drawn again.
pub const REST_MILLISECONDS: f64 = 90.0;
/// More lines than this do not change the picture, so an even sample stands for them.
const MAX_LINES: usize = 150_000;
/// A graph with more has so many vertices that the sample must be smaller, and wait for a frame of its own.
const MANY_LINES: usize = 500_000;

#[derive(Default)]
pub struct EdgeDensity {
    layer: Layer<Rgb>,
    /// The bitmap that is wanted, and since when.
    wanted: Option<(LayerKey<Rgb>, f64)>,
}

impl EdgeDensity {
    pub fn draw(&mut self, cx: &DrawContext, out: &mut SceneBuilder) {
        let (key, now) = (LayerKey::new(cx, cx.theme.muted), cx.platform.now());
        self.wanted.take_if(|(wanted, _)| *wanted != key);
        let (_, since) = *self.wanted.get_or_insert((key, now));
        let is_urgent = !self.layer.has_geometry_of(cx) && (cx.geometry.lines.ends.len() <= MANY_LINES || now > since);
        if is_urgent || now > since + REST_MILLISECONDS {
            self.layer.order(cx, key, Some(cx.theme.muted.code()), || lines(cx));
        }
        self.layer.draw(cx, out, key);
    }
}

/// The parts of a sample of the lines that are in view.
fn lines(cx: &DrawContext) -> Vec<[f32; 4]> {
    let (inside, is_bundled) = (Rect::new(0.0, 0.0, cx.size.width - 2.0, cx.size.height - 2.0), cx.is_bundled());
    let all = &cx.geometry.lines.ends;
    let most = if all.len() > MANY_LINES { MAX_LINES / 3 } else { MAX_LINES };
    let mut parts = Vec::with_capacity(most.min(all.len()));
    for ends in sample(all.len(), most).map(|line| all[line]) {
        if is_bundled && cx.crosses_workers(ends) {
            continue;
        }
        let (mut from, mut to) = (cx.centre(ends[0]), cx.centre(ends[1]));
        if !inside.contains(from) || !inside.contains(to) {
            let Some((enters, leaves)) = clip(inside, from, to) else { continue };
            (from, to) = (from.lerp(to, enters), from.lerp(to, leaves));
        }
        parts.push([from.x as f32, from.y as f32, to.x as f32, to.y as f32]);
    }
    parts
}
