//! Pictures as files: the drawing, and the cost chart.

use leptos::prelude::*;

use super::geometry::{Point, Rect, point};
use super::palette::Theme;
use super::pen::{Font, Pen};
use crate::browser::{download, download_canvas};
use crate::state::{App, PrintAs};

const CHART: Point = point(760.0, 380.0);
/// With more supersteps, each bar is the mean of several.
const MOST_BARS: usize = 200;

pub fn print(stem: &str, kind: PrintAs, theme: &Theme, paint: impl FnOnce(&Pen)) {
    let Some(pen) = Pen::on_paper(theme.paper) else { return };
    paint(&pen);
    match kind {
        PrintAs::Svg => download(&format!("{stem}.svg"), &pen.svg()),
        PrintAs::Png => pen.canvas().into_iter().for_each(|canvas| download_canvas(&format!("{stem}.png"), &canvas)),
    }
}

pub fn print_chart(app: App, kind: PrintAs) {
    let (machine, steps, theme) = (app.machine.get(), app.run.steps.get(), Theme::read(app.gaze.dark.get()));
    let each = steps.len().div_ceil(MOST_BARS).max(1);
    let mean = |some: &[superstep_wire::Step], of: fn(&superstep_wire::Step) -> u64| {
        some.iter().map(|step| of(step) as f64).sum::<f64>() / some.len() as f64
    };
    let bars: Vec<[f64; 3]> = steps
        .chunks(each)
        .map(|some| [mean(some, |step| step.w()), mean(some, |step| step.h()) * machine.g, machine.l])
        .collect();
    let most = bars.iter().map(|bar| bar.iter().sum()).fold(1e-9, f64::max);
    let number = |number: f64| superstep_wire::Value::Float(number).brief(12);
    let title = format!(
        "Cost per superstep, with g = {} and L = {}. Total {}",
        machine.g,
        machine.l,
        number(machine.total(&steps))
    );
    print("cost", kind, &theme, |pen| {
        pen.start(CHART);
        let (plain, bold, colours) = (Font(12.0, 400), Font(13.0, 650), [theme.work, theme.mail, theme.wait]);
        let (left, top, floor) = (76.0, 64.0, CHART.y - 48.0);
        pen.write(&title, bold, point(20.0 + pen.measure(&title, bold).x / 2.0, 24.0), theme.ink, None);
        for (i, name) in ["w", "h·g", "L"].into_iter().enumerate() {
            let at = point(CHART.x - 150.0 + 50.0 * i as f32, 24.0);
            pen.begin().rect(Rect::around(at, point(10.0, 10.0)), 2.0).fill(colours[i]);
            pen.write(name, plain, at + point(10.0 + pen.measure(name, plain).x / 2.0, 0.0), theme.muted, None);
        }
        for share in [0.0, 0.5, 1.0] {
            let (y, text) = (floor - (floor - top) * share as f32, number(most * share));
            pen.begin()
                .polygon(&[point(left, y), point(CHART.x - 20.0, y)])
                .stroke(theme.faint.mix(theme.paper, 0.6), 1.0);
            pen.write(&text, plain, point(left - 8.0 - pen.measure(&text, plain).x / 2.0, y), theme.muted, None);
        }
        let slot = (CHART.x - 20.0 - left) / bars.len().max(1) as f32;
        for (i, bar) in bars.iter().enumerate() {
            let (x, mut y, total) = (left + slot * (i as f32 + 0.5), floor, number(bar.iter().sum()));
            for (cost, colour) in bar.iter().zip(colours).filter(|(cost, _)| **cost > 0.0) {
                let height = (floor - top) * (cost / most) as f32;
                pen.begin()
                    .rect(Rect::around(point(x, y - height / 2.0), point((0.74 * slot).min(90.0), height)), 0.0)
                    .fill(colour);
                y -= height;
            }
            if pen.measure(&number(most), bold).x + 8.0 < slot {
                pen.write(&total, bold, point(x, y - 11.0), theme.ink, Some(theme.paper));
            }
            if i % (44.0 / slot).ceil() as usize == 0 {
                pen.write(&(i * each).to_string(), plain, point(x, floor + 14.0), theme.muted, None);
            }
        }
        pen.write("superstep", plain, point((left + CHART.x - 20.0) / 2.0, CHART.y - 14.0), theme.muted, None);
    });
}
