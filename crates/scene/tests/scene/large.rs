//! Graphs that go into bitmaps.

use superstep_scene::{BitmapSlot, Raster};

use superstep_scene::Bitmap;
use superstep_scene::kurbo::Vec2;

use super::*;

/// 100 × 100 vertices, each with an edge to the right.
pub fn grid() -> SceneInput {
    let names: Vec<String> = (0..10_000).map(|i| format!("v{i:04}")).collect();
    let points: Vec<[f32; 2]> = (0..10_000).map(|i| [(i % 100) as f32, (i / 100) as f32]).collect();
    let edges: Vec<[u32; 2]> = (0..10_000).filter(|i| i % 100 < 99).map(|i| [i, i + 1]).collect();
    input(&names, &points, &edges)
}

fn images(scene: &Scene) -> Vec<(Arc<Bitmap>, Rect)> {
    let image = |(item, _): &(SceneItem, f64)| match item {
        SceneItem::Image(bitmap, rect) => Some((bitmap.clone(), *rect)),
        _ => None,
    };
    scene.items.iter().filter_map(image).collect()
}

/// The first and last columns in which something is drawn.
fn columns(bitmap: &Bitmap) -> [usize; 2] {
    let drawn = bitmap.pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0).map(|(i, _)| i % bitmap.width);
    [drawn.clone().min().unwrap(), drawn.max().unwrap()]
}

/// Paints nothing by itself.
#[derive(Default)]
struct SlowPlatform(std::cell::RefCell<Vec<(Raster, BitmapSlot)>>);

impl Platform for SlowPlatform {
    fn now(&self) -> f64 {
        0.0
    }

    fn text_width(&self, _: &str, _: Font) -> f64 {
        0.0
    }

    fn paint(&self, raster: Raster, done: BitmapSlot) {
        self.0.borrow_mut().push((raster, done));
    }
}

#[test]
fn bitmaps_are_waited_for_and_then_kept() {
    let (mut screen, slow) = (TestScreen::showing(&grid()), SlowPlatform::default());
    for _ in 0..2 {
        let waiting = screen.renderer.project(0.0).unwrap().scene(&slow);
        assert!(waiting.is_changing && images(&waiting).is_empty() && slow.0.borrow().len() == 2);
    }
    slow.0.take().into_iter().for_each(|(raster, done)| screen.platform.paint(raster, done));
    let (finished, next) = (screen.settled(), screen.after(16.0));
    assert_eq!(images(&finished).len(), 2);
    for ((bitmap, rect), (again, _)) in images(&finished).iter().zip(images(&next)) {
        assert!(Arc::ptr_eq(bitmap, &again) && *rect == SIZE.to_rect());
        // The grid is square, so it is about as wide as the canvas is high.
        let [left, right] = columns(bitmap);
        assert!((170..190).contains(&left) && (610..630).contains(&right), "{left} to {right}");
    }
}

#[test]
fn a_pan_shifts_the_bitmaps_until_new_ones_are_ready() {
    let mut screen = TestScreen::showing(&grid());
    let (before, by) = (images(&screen.settled()), Vec2::new(50.0, 0.0));
    screen.renderer.pan(by);
    let meanwhile = images(&screen.renderer.project(0.0).unwrap().scene(&SlowPlatform::default()));
    screen.renderer.export(&screen.platform);
    let after = images(&screen.settled());
    for layer in 0..2 {
        assert!(Arc::ptr_eq(&before[layer].0, &meanwhile[layer].0));
        assert!(meanwhile[layer].1.origin().distance(by.to_point()) < 1e-6);
        assert_eq!(columns(&after[layer].0), columns(&before[layer].0).map(|x| x + 50));
        assert_eq!(after[layer].1, SIZE.to_rect());
    }
}

#[test]
fn the_largest_values_get_the_names_wherever_they_stand() {
    let (mut input, largest) = (grid(), [1010, 9090, 5050]);
    let mut values: Vec<Cell> = (0..10_000).map(|i| Cell::Number(-10.0 - f64::from(i % 977))).collect();
    largest.iter().zip([-1.0, 2.0, -3.0]).for_each(|(&vertex, value)| values[vertex] = Cell::Number(value));
    let frame = Frame { before: values.clone(), after: values, range: (-1000.0, 2.0), ..Frame::clone(&input.frame) };
    (input.frame, input.look) = (Arc::new(frame), superstep_wire::Look::Size);
    let scene = TestScreen::showing(&input).settled();
    let names: Vec<&str> = texts(&scene).map(|label| &*label.text).filter(|text| text.starts_with('v')).collect();
    assert_eq!(names[..3], ["v9090", "v1010", "v5050"]);
}

#[test]
fn zoomed_in_it_draws_only_what_is_in_view_and_in_detail() {
    let mut screen = TestScreen::showing(&grid());
    screen.settled();
    assert!(screen.renderer.has_many_lines());
    screen.renderer.reveal(5050);
    let scene = screen.settled();
    assert!(!screen.renderer.has_many_lines() && images(&scene).is_empty());
    assert!(vertex(&scene, 5050).center.distance(SIZE.to_rect().center()) < 1e-6);
    assert!(shapes(&scene).count() < 1000);
}
