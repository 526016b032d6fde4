//! Collects the items of a scene.

use std::sync::Arc;

use kurbo::{CubicBez, Point, Rect, Size};
use superstep_raster::Raster;

use crate::geometry::{arrow_head, arrow_shaft};
use crate::palette::Rgb;
use crate::scene::{Bitmap, BitmapSlot, Font, Primitive, Scene, SceneItem, ScenePath, SceneText};

/// What making a scene needs from its surroundings.
pub trait Platform {
    /// In milliseconds, from any fixed moment.
    fn now(&self) -> f64;

    fn text_width(&self, text: &str, font: Font) -> f64;

    /// Sets `done`, now or later.
    fn paint(&self, raster: Raster, done: BitmapSlot) {
        done.get_or_init(|| Arc::new(Bitmap { width: raster.width, height: raster.height, pixels: raster.paint() }));
    }
}

/// For a still picture that is made without a browser. The widths are estimates for a sans-serif font.
pub struct Headless;

impl Platform for Headless {
    fn now(&self) -> f64 {
        0.0
    }

    fn text_width(&self, text: &str, font: Font) -> f64 {
        let width = |c: char| match c {
            'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | '·' => 0.28,
            'f' | 't' | 'r' | '(' | ')' | '-' | '/' => 0.37,
            'm' | 'w' | 'M' | 'W' | '%' => 0.85,
            'A'..='Z' => 0.68,
            '\u{2e80}'.. => 1.0,
            _ => 0.58,
        };
        text.chars().map(width).sum::<f64>() * font.size * if font.weight > 500 { 1.05 } else { 1.0 }
    }
}

pub struct SceneBuilder<'a> {
    platform: &'a dyn Platform,
    scene: Scene,
    /// Applies to the items that are added next.
    pub opacity: f64,
}

impl<'a> SceneBuilder<'a> {
    pub fn new(platform: &'a dyn Platform, size: Size, background: Option<Rgb>) -> Self {
        let mut builder = Self { platform, scene: Scene { size, ..Scene::default() }, opacity: 1.0 };
        if let Some(colour) = background {
            builder.rect(size.to_rect(), 0.0).fill(colour);
        }
        builder
    }

    fn push(&mut self, item: SceneItem) {
        self.scene.items.push((item, self.opacity.min(1.0)));
    }

    pub fn path(&mut self, shapes: impl IntoIterator<Item = Primitive>) -> &mut ScenePath {
        self.push(SceneItem::Path(ScenePath { shapes: shapes.into_iter().collect(), paints: Vec::new() }));
        let Some((SceneItem::Path(path), _)) = self.scene.items.last_mut() else { unreachable!("it was just pushed") };
        path
    }

    pub fn circle(&mut self, centre: Point, radius: f64) -> &mut ScenePath {
        self.path([Primitive::circle(centre, radius)])
    }

    pub fn rect(&mut self, rect: Rect, corner_radius: f64) -> &mut ScenePath {
        self.path([Primitive::rect(rect, corner_radius)])
    }

    pub fn arrow(&mut self, curve: CubicBez, colour: Rgb, width: f64, head_length: f64) {
        self.path([Primitive::Curve(arrow_shaft(curve, head_length))]).stroke(colour, width);
        self.path([Primitive::Triangle(arrow_head(curve, head_length))]).fill(colour);
    }

    pub fn measure(&self, text: &str, font: Font) -> Size {
        Size::new(self.platform.text_width(text, font), font.size)
    }

    pub fn text(&mut self, text: &str, font: Font, centre: Point, colour: Rgb, halo: Option<Rgb>) {
        let (anchor, halo) = (centre + (0.0, 0.36 * font.size), halo.map(|colour| (colour, 0.45 * font.size)));
        self.push(SceneItem::Text(SceneText { text: text.to_owned(), font, anchor, colour, halo }));
    }

    pub fn image(&mut self, bitmap: Arc<Bitmap>, rect: Rect) {
        self.push(SceneItem::Image(bitmap, rect));
    }

    /// Notes whether a part of the scene is still changing.
    pub fn note_changing(&mut self, is_changing: bool) {
        self.scene.is_changing |= is_changing;
    }

    /// Leaves out what would not show.
    pub fn finish(mut self) -> Scene {
        self.scene.items.retain(|(item, opacity)| match item {
            SceneItem::Path(path) if path.shapes.is_empty() => false,
            SceneItem::Text(label) if label.text.is_empty() => false,
            _ => *opacity > 0.0,
        });
        self.scene
    }
}
