//! The cost of each superstep as a bar chart, for export.

use kurbo::{Point, Rect, Size};
use superstep_wire::{Machine, Step, Value};

use crate::builder::{Platform, SceneBuilder};
use crate::geometry::square;
use crate::palette::Theme;
use crate::scene::{Font, Primitive, Scene};

const SIZE: Size = Size::new(760.0, 380.0);
const PLOT: Rect = Rect::new(76.0, 64.0, SIZE.width - 20.0, SIZE.height - 48.0);
const PLAIN: Font = Font::new(12.0, 400);
const BOLD: Font = Font::bold(13.0);
/// With more supersteps, each bar is the mean of several.
const MAX_BARS: usize = 200;

fn number(number: f64) -> String {
    Value::Float(number).brief(12)
}

/// `is_whole` says that the run has halted, so that the steps add up to its total.
pub fn cost_chart(steps: &[Step], is_whole: bool, machine: Machine, theme: &Theme, platform: &dyn Platform) -> Scene {
    let per_bar = steps.len().div_ceil(MAX_BARS).max(1);
    let mean =
        |some: &[Step], of: fn(&Step) -> u64| some.iter().map(|step| of(step) as f64).sum::<f64>() / some.len() as f64;
    let bars: Vec<[f64; 3]> =
        steps.chunks(per_bar).map(|some| [mean(some, Step::w), mean(some, Step::h) * machine.g, machine.l]).collect();
    let most = bars.iter().map(|bar| bar.iter().sum()).fold(1e-9, f64::max);
    let colours = [theme.work, theme.mail, theme.wait];
    let mut out = SceneBuilder::new(platform, SIZE, Some(theme.paper));

    let total = number(machine.total(steps));
    let total = if is_whole { format!("Total {total}") } else { format!("Unfinished, at {total}") };
    let title = format!("Cost per superstep, with g = {} and L = {}. {total}", machine.g, machine.l);
    out.text(&title, BOLD, Point::new(20.0 + out.measure(&title, BOLD).width / 2.0, 24.0), theme.ink, None);
    for (i, name) in ["w", "h·g", "L"].into_iter().enumerate() {
        let at = Point::new(SIZE.width - 150.0 + 50.0 * i as f64, 24.0);
        out.rect(square(at, 10.0), 2.0).fill(colours[i]);
        out.text(name, PLAIN, at + (10.0 + out.measure(name, PLAIN).width / 2.0, 0.0), theme.muted, None);
    }
    for share in [0.0, 0.5, 1.0] {
        let (y, text) = (PLOT.y1 - PLOT.height() * share, number(most * share));
        let grid_line = Primitive::segment(Point::new(PLOT.x0, y), Point::new(PLOT.x1, y));
        out.path([grid_line]).stroke(theme.faint.mix(theme.paper, 0.6), 1.0);
        out.text(&text, PLAIN, Point::new(PLOT.x0 - 8.0 - out.measure(&text, PLAIN).width / 2.0, y), theme.muted, None);
    }

    let pitch = PLOT.width() / bars.len().max(1) as f64;
    let totals_fit = out.measure(&number(most), BOLD).width + 8.0 < pitch;
    for (i, bar) in bars.iter().enumerate() {
        let (x, mut y) = (PLOT.x0 + pitch * (i as f64 + 0.5), PLOT.y1);
        for (cost, colour) in bar.iter().zip(colours).filter(|(cost, _)| **cost > 0.0) {
            let height = PLOT.height() * cost / most;
            out.rect(Rect::from_center_size((x, y - height / 2.0), ((0.74 * pitch).min(90.0), height)), 0.0)
                .fill(colour);
            y -= height;
        }
        if totals_fit {
            out.text(&number(bar.iter().sum()), BOLD, Point::new(x, y - 11.0), theme.ink, Some(theme.paper));
        }
        if i % (44.0 / pitch).ceil() as usize == 0 {
            out.text(&(i * per_bar).to_string(), PLAIN, Point::new(x, PLOT.y1 + 14.0), theme.muted, None);
        }
    }
    out.text("superstep", PLAIN, Point::new(PLOT.center().x, SIZE.height - 14.0), theme.muted, None);
    out.finish()
}
