//! Keeps labels from covering each other.

use kurbo::{Point, Rect, Size};

#[derive(Default)]
pub struct LabelPlacer {
    taken: Vec<Rect>,
}

impl LabelPlacer {
    pub fn reserve(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    /// Reserves the first of the centres at which a label of this size covers nothing.
    pub fn place(&mut self, size: Size, centres: impl IntoIterator<Item = Point>) -> Option<Point> {
        self.place_by(size, centres, |centre| centre)
    }

    /// The same, for candidates that `centre` turns into points.
    pub fn place_by<T: Copy>(
        &mut self,
        size: Size,
        candidates: impl IntoIterator<Item = T>,
        centre: impl Fn(T) -> Point,
    ) -> Option<T> {
        let mut rects = candidates.into_iter().map(|it| (it, Rect::from_center_size(centre(it), size)));
        let (found, rect) = rects.find(|(_, rect)| !self.taken.iter().any(|taken| taken.overlaps(*rect)))?;
        self.reserve(rect);
        Some(found)
    }
}
