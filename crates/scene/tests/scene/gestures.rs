//! The camera and the pointer.

use superstep_scene::EditGesture;
use superstep_scene::kurbo::Vec2;

use super::*;

#[test]
fn zooming_keeps_the_point_under_the_pointer_and_fit_undoes_it() {
    let mut screen = TestScreen::showing(&row());
    let fitted = screen.settled();
    let [a, b] = [0, 1].map(|slot| vertex(&fitted, slot).center);
    screen.renderer.zoom(a, 1.5);
    screen.renderer.pan(Vec2::new(10.0, 20.0));
    let moved = screen.settled();
    assert!(vertex(&moved, 0).center.distance(a + (10.0, 20.0)) < 1e-6);
    assert!(vertex(&moved, 1).center.distance(a.lerp(b, 1.5) + (10.0, 20.0)) < 1e-6);
    screen.renderer.fit();
    assert_eq!(screen.settled(), fitted);
}

#[test]
fn a_far_outlier_is_left_out_until_fit_unless_no_line_leads_to_it() {
    let names: Vec<String> = (0..101).map(|i| format!("v{i:03}")).collect();
    let points: Vec<[f32; 2]> = (0..100).map(|i| [(i % 10) as f32, (i / 10) as f32]).chain([[5.0, 60.0]]).collect();
    let is_shown = |screen: &mut TestScreen| {
        screen.settled();
        (0..500).any(|y| screen.renderer.vertex_at(Point::new(404.0, y.into())).is_some_and(|it| it.slot == 100))
    };
    let mut linked = TestScreen::showing(&input(&names, &points, &[[55, 100]]));
    assert!(!is_shown(&mut linked));
    linked.renderer.fit();
    assert!(is_shown(&mut linked));
    assert!(is_shown(&mut TestScreen::showing(&input(&names, &points, &[[0, 1]]))));
}

#[test]
fn a_vertex_out_of_view_is_revealed_in_the_middle() {
    let mut screen = TestScreen::showing(&row());
    screen.renderer.pan(Vec2::new(5000.0, 0.0));
    assert_eq!(find_text(&screen.settled(), "102"), None);
    screen.renderer.reveal(2);
    assert!(vertex(&screen.settled(), 2).center.distance(SIZE.to_rect().center()) < 1e-6);
}

#[test]
fn a_vertex_changes_worker_only_if_it_is_dropped_in_another_region() {
    let mut screen = TestScreen::showing(&row());
    let scene = screen.settled();
    let [b, c] = [1, 2].map(|slot| vertex(&scene, slot));
    assert_eq!(screen.renderer.vertex_at(b.center + (b.radius, 0.0)).map(|vertex| vertex.slot), Some(1));
    assert_eq!(screen.renderer.vertex_at(b.center.midpoint(c.center)), None);
    screen.renderer.drag(1, Vec2::new(0.0, 5.0));
    assert_eq!(screen.renderer.end_drag(), None);
    screen.renderer.drag(1, c.center - b.center);
    assert_eq!(screen.renderer.end_drag(), Some((1, 1)));
}

#[test]
fn presses_on_an_edited_graph_become_edits() {
    let mut screen = TestScreen::showing(&SceneInput { is_edited: true, ..row() });
    let scene = screen.settled();
    let [a, b, c] = [0, 1, 2].map(|slot| vertex(&scene, slot).center);
    let (renderer, below_b) = (&mut screen.renderer, b + (0.0, b.x - a.x));
    assert_eq!(renderer.end_edit(b, true), Some(EditGesture::Pick(1)));
    assert_eq!(renderer.end_edit(b.midpoint(c), true), Some(EditGesture::PickEdge([1, 2])));
    assert_eq!(renderer.end_edit(below_b, true), Some(EditGesture::Add([1.0, 1.0])));
    assert_eq!(renderer.end_edit(below_b, false), None);
    renderer.edit_drag(0, c);
    assert_eq!(renderer.end_edit(c, false), Some(EditGesture::Link([0, 2])));
    renderer.edit_drag(0, below_b);
    assert_eq!(renderer.end_edit(below_b, false), Some(EditGesture::Move(0, [1.0, 1.0])));
}
