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
        if !self.layer.has_geometry_of(cx) || now > since + REST_MILLISECONDS {
            self.layer.order(cx, key, Some(cx.theme.muted.code()), || lines(cx));
        }
        self.layer.draw(cx, out, key);
    }
}

/// The parts of a sample of the lines that are in view.
fn lines(cx: &DrawContext) -> Vec<[f32; 4]> {
    let (inside, is_bundled) = (Rect::new(0.0, 0.0, cx.size.width - 2.0, cx.size.height - 2.0), cx.is_bundled());
    let part = |line: usize| {
        let ends = Some(cx.geometry.lines.ends[line]).filter(|ends| !(is_bundled && cx.crosses_workers(*ends)))?;
        let [from, to] = ends.map(|end| cx.centre(end));
        let [from, to] = <[f64; 2]>::from(clip(inside, from, to)?).map(|share| from.lerp(to, share));
        Some([from.x, from.y, to.x, to.y].map(|it| it as f32))
    };
    sample(cx.geometry.lines.ends.len(), MAX_LINES).filter_map(part).collect()
}
