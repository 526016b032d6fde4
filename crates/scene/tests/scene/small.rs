//! Graphs that are drawn in full detail.

use superstep_scene::kurbo::{CubicBez, ParamCurve, Shape};
use superstep_scene::{Beat, Paint, Position};
use superstep_wire::{DrawnMessage, Hit};

use super::*;

fn curves(scene: &Scene) -> Vec<CubicBez> {
    shapes(scene).filter_map(|shape| if let Primitive::Curve(curve) = shape { Some(curve) } else { None }).collect()
}

/// A sends "x" to B on its own worker, and B sends "y" to C on another.
fn row_with_mail(beat: Beat) -> SceneInput {
    let mut input = row();
    let frame = Arc::make_mut(&mut input.frame);
    frame.messages =
        vec![DrawnMessage { sender: 0, target: 1, payload: 0 }, DrawnMessage { sender: 1, target: 2, payload: 1 }];
    frame.payloads = ["x", "y"].map(|text| Cell::Text(text.into())).into();
    SceneInput { position: Position::at(0, beat), beat_milliseconds: 1000.0, ..input }
}

#[test]
fn a_grid_fits_the_canvas_and_no_name_covers_a_vertex_or_another_name() {
    let names: Vec<String> = ('a'..='x').map(|letter| format!("{letter} long name")).collect();
    let points: Vec<[f32; 2]> = (0..24).map(|i| [(i % 6) as f32, (i / 6) as f32]).collect();
    let scene = TestScreen::showing(&input(&names, &points, &[])).settled();
    let circles: Vec<Circle> = (0..24).map(|slot| vertex(&scene, slot)).collect();
    assert!(circles.iter().all(|circle| SIZE.to_rect().contains_rect(circle.bounding_box())));
    let boxes: Vec<Rect> = texts(&scene).filter(|label| label.text.ends_with("name")).map(text_box).collect();
    assert_eq!(boxes.len(), 24);
    for (i, rect) in boxes.iter().enumerate() {
        assert!(!boxes[..i].iter().any(|other| other.overlaps(*rect)));
        assert!(!circles.iter().any(|circle| circle.bounding_box().overlaps(*rect)));
    }
}

#[test]
fn an_arrow_ends_at_its_target_and_goes_round_a_vertex_in_its_way() {
    let scene =
        TestScreen::showing(&input(&["A", "B", "C"], &[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]], &[[0, 2]])).settled();
    let ([curve], b, c) = (curves(&scene).try_into().unwrap(), vertex(&scene, 1), vertex(&scene, 2));
    assert!((0..=20).all(|i| curve.eval(f64::from(i) / 20.0).distance(b.center) > b.radius));
    let tip =
        shapes(&scene).find_map(|shape| if let Primitive::Triangle([tip, ..]) = shape { Some(tip) } else { None });
    assert!((1.0..1.1).contains(&(tip.unwrap().distance(c.center) / c.radius)));
}

#[test]
fn parallel_and_opposite_edges_are_drawn_apart() {
    let scene =
        TestScreen::showing(&input(&["A", "B"], &[[0.0, 0.0], [1.0, 0.0]], &[[0, 1], [1, 0], [0, 1]])).settled();
    let mut heights: Vec<f64> = curves(&scene).iter().map(|curve| curve.eval(0.5).y).collect();
    heights.sort_by(f64::total_cmp);
    assert!(heights.len() == 3 && heights.windows(2).all(|pair| pair[1] - pair[0] > 20.0), "{heights:?}");
}

#[test]
fn mail_that_crosses_workers_is_solid_and_local_mail_is_hollow() {
    let scene = TestScreen::showing(&row_with_mail(Beat::Send)).settled();
    let tag_fill = |text: &str| {
        let at = find_text(&scene, text).unwrap();
        let is_tag =
            |path: &&ScenePath| matches!(path.shapes[..], [Primitive::Rect(it)] if it.center().distance(at) < 1e-6);
        paths(&scene).find(is_tag).unwrap().paints[0]
    };
    assert_eq!([tag_fill("x"), tag_fill("y")], [Paint::Fill(THEME.paper), Paint::Fill(THEME.mail)]);
}

#[test]
fn a_step_to_the_next_beat_is_animated_and_a_jump_is_not() {
    let sending = row_with_mail(Beat::Send);
    let mut screen = TestScreen::showing(&SceneInput { position: Position::at(0, Beat::Compute), ..sending.clone() });
    assert_eq!(find_text(&screen.after(0.0), "x"), None);
    screen.show(&sending);
    let (early, late) = (screen.after(200.0), screen.settled());
    assert!(early.is_changing);
    let [a, b] = [0, 1].map(|slot| vertex(&late, slot).center.x);
    assert!([a, find_text(&early, "x").unwrap().x, find_text(&late, "x").unwrap().x, b].is_sorted_by(|a, b| a < b));

    screen.show(&SceneInput { position: Position::START, ..sending.clone() });
    screen.show(&sending);
    assert_eq!(screen.after(0.0), late);
}

#[test]
fn vertices_glide_to_a_new_layout_and_then_rest() {
    let before = SceneInput { beat_milliseconds: 1000.0, ..row() };
    let mut after = before.clone();
    Arc::make_mut(&mut after.arrangement).points.reverse();
    let mut screen = TestScreen::showing(&before);
    let start = vertex(&screen.settled(), 0).center.x;
    screen.show(&after);
    let (under_way, end) = (screen.after(150.0), screen.settled());
    assert!([start, vertex(&under_way, 0).center.x, vertex(&end, 0).center.x].is_sorted_by(|a, b| a < b));
    assert_eq!(end, TestScreen::showing(&after).settled());
}

#[test]
fn highlighted_vertices_are_drawn_again_over_the_dimmed_rest() {
    let hit = Hit { slots: vec![1, 77], ..Hit::default() };
    let mut scene = TestScreen::showing(&SceneInput { highlighted: Some(Arc::new(hit)), ..row() }).settled();
    let dimming = scene.items.iter().rposition(|(_, opacity)| *opacity < 1.0).unwrap();
    scene.items.drain(..dimming);
    assert_eq!(texts(&scene).map(|label| &label.text).collect::<Vec<_>>(), ["101", "B"]);
}
