//! A picture as a list of things to paint. Lengths are in CSS pixels.

use std::sync::{Arc, OnceLock};

use kurbo::{Circle, CubicBez, Line, Point, Rect, RoundedRect, Size};

use crate::palette::Rgb;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub size: Size,
    /// From back to front, each with its opacity, which is above 0.
    pub items: Vec<(SceneItem, f64)>,
    /// Whether an animation or a bitmap is unfinished, so that another scene should follow.
    pub is_changing: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SceneItem {
    Path(ScenePath),
    Text(SceneText),
    /// Stretched over the rectangle. An unchanged bitmap keeps its `Arc`, so a painter can cache it.
    Image(Arc<Bitmap>, Rect),
}

/// Shapes that are painted as one, so that their overlaps do not show. Corners are joined round.
#[derive(Clone, Debug, PartialEq)]
pub struct ScenePath {
    pub shapes: Vec<Primitive>,
    /// Applied in order.
    pub paints: Vec<Paint>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    Circle(Circle),
    /// All four corners have the same radius.
    Rect(RoundedRect),
    Curve(CubicBez),
    /// Traced as a closed path, which gives it round ends.
    Segment(Line),
    Triangle([Point; 3]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    Fill(Rgb),
    /// `dashes` has the lengths of a dash and of a gap.
    Stroke {
        colour: Rgb,
        width: f64,
        dashes: Option<[f64; 2]>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct SceneText {
    pub text: String,
    pub font: Font,
    /// The middle of the baseline.
    pub anchor: Point,
    pub colour: Rgb,
    /// The colour and width of an outline behind the letters, which keeps lines out of them.
    pub halo: Option<(Rgb, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f64,
    pub weight: u16,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bitmap {
    pub width: usize,
    pub height: usize,
    /// RGBA, row by row, not premultiplied.
    pub pixels: Vec<[u8; 4]>,
}

/// Where a bitmap is put once it has been painted.
pub type BitmapSlot = Arc<OnceLock<Arc<Bitmap>>>;

impl ScenePath {
    pub(crate) fn fill(&mut self, colour: Rgb) -> &mut Self {
        self.paints.push(Paint::Fill(colour));
        self
    }

    pub(crate) fn stroke(&mut self, colour: Rgb, width: f64) -> &mut Self {
        self.paints.push(Paint::Stroke { colour, width, dashes: None });
        self
    }

    pub(crate) fn dashed(&mut self, colour: Rgb, width: f64, dash: f64) -> &mut Self {
        self.paints.push(Paint::Stroke { colour, width, dashes: Some([dash, 0.8 * dash]) });
        self
    }
}

impl Primitive {
    pub(crate) fn circle(centre: Point, radius: f64) -> Self {
        Self::Circle(Circle::new(centre, radius.max(0.0)))
    }

    pub(crate) fn rect(rect: Rect, corner_radius: f64) -> Self {
        Self::Rect(rect.to_rounded_rect(corner_radius))
    }

    pub(crate) fn segment(from: Point, to: Point) -> Self {
        Self::Segment(Line::new(from, to))
    }
}

impl Font {
    pub(crate) const fn new(size: f64, weight: u16) -> Self {
        Self { size, weight }
    }

    pub(crate) const fn bold(size: f64) -> Self {
        Self::new(size, 650)
    }
}

impl Bitmap {
    /// The width and height of one that covers `size`.
    pub(crate) fn sides(size: Size) -> [usize; 2] {
        [size.width, size.height].map(|side| (side.ceil() as usize).max(1))
    }
}
