//! Scenes for files.

use quick_xml::events::Event;
use superstep_scene::{Paint, cost_chart};
use superstep_wire::{Machine, Step, WorkerLoad};

use super::*;

/// The name of each element, as an XML parser reads them.
fn elements(svg: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(svg);
    let events = std::iter::from_fn(|| Some(reader.read_event().unwrap()).filter(|event| *event != Event::Eof));
    events
        .filter_map(|event| if let Event::Start(tag) = event { Some(tag.name().0.to_owned()) } else { None })
        .collect()
}

#[test]
fn a_name_stays_text_in_svg() {
    let mut screen = TestScreen::showing(&input(&["<script>&"], &[[0.0, 0.0]], &[]));
    let svg = screen.renderer.export(&screen.platform).unwrap().to_svg(|_| unreachable!());
    assert!(elements(&svg).iter().all(|name| ["svg", "path", "text"].contains(&name.as_str())));
    assert!(svg.contains(">&lt;script&gt;&amp;</text>"));
}

#[test]
fn an_export_has_paper_and_finished_bitmaps_even_if_the_canvas_is_hidden() {
    let mut screen = TestScreen::showing(&large::grid());
    screen.renderer.resize(Size::ZERO);
    let scene = screen.renderer.export(&screen.platform).unwrap();
    assert_eq!(paths(&scene).next().unwrap().paints, [Paint::Fill(THEME.paper)]);
    let svg = scene.to_svg(|bitmap| format!("data:{}x{}", bitmap.width, bitmap.height));
    assert_eq!(elements(&svg)[..5], ["svg", "path", "image", "image", "text"]);
    assert_eq!(svg.matches(&format!("href=\"data:{}x{}\"", crate::SIZE.width, crate::SIZE.height)).count(), 2);
}

#[test]
fn the_bars_of_the_cost_chart_are_in_proportion() {
    let step = |w, sent| {
        let mut load = WorkerLoad::default();
        (load.w, load.sent) = (w, sent);
        Step::new(0, 0, 0, sent, vec![load])
    };
    let scene =
        cost_chart(&[step(30, 5), step(60, 0)], true, Machine { g: 2.0, l: 20.0 }, &THEME, &FakePlatform::default());
    assert!(find_text(&scene, "Cost per superstep, with g = 2 and L = 20. Total 140").is_some());
    let heights = |colour: Rgb| -> Vec<f64> {
        let filled = paths(&scene).filter(|path| path.paints == [Paint::Fill(colour)]);
        // The first is the legend's.
        filled
            .skip(1)
            .map(|path| if let Primitive::Rect(rect) = path.shapes[0] { rect.height() } else { 0.0 })
            .collect()
    };
    let unit = heights(THEME.work)[0] / 30.0;
    let costs = |colour| heights(colour).iter().map(|height| (height / unit).round()).collect::<Vec<_>>();
    assert_eq!([THEME.work, THEME.mail, THEME.wait].map(costs), [vec![30.0, 60.0], vec![10.0], vec![20.0, 20.0]]);
}
