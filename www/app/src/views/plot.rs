//! A small chart of lines and dots, with axes.

use leptos::prelude::*;
use superstep_scene::ticks;

use super::parts::compact;

const SIZE: [f64; 2] = [320.0, 176.0];
/// Left, top, right and bottom.
const MARGINS: [f64; 4] = [42.0, 8.0, 12.0, 34.0];

pub struct Series {
    pub name: String,
    /// Its colour and its kind of line, in the style sheet. With `dots` there is no line.
    pub class: &'static str,
    pub points: Vec<[f64; 2]>,
}

pub fn series(name: impl Into<String>, class: &'static str, points: impl IntoIterator<Item = [f64; 2]>) -> Series {
    let points = points.into_iter().filter(|point| point.iter().all(|part| part.is_finite())).collect();
    Series { name: name.into(), class, points }
}

#[derive(Default)]
pub struct Plot {
    pub x: &'static str,
    pub y: &'static str,
    pub series: Vec<Series>,
    /// Where the y axis ends, if not at the highest point.
    pub top: Option<f64>,
    /// Whether y holds powers of ten, below 0 too.
    pub powers: bool,
}

pub fn plot(Plot { x, y, series, top, powers }: Plot) -> impl IntoView {
    let all = |axis: usize| series.iter().flat_map(|series| &series.points).map(move |point| point[axis]);
    let xs = ticks(0.0, all(0).fold(0.0, f64::max), all(0).all(|x| x.fract() == 0.0));
    let least = if powers { all(1).fold(0.0, f64::min) } else { 0.0 };
    let ys = ticks(least, top.unwrap_or_else(|| all(1).fold(least, f64::max)), powers);
    let [left, upper, right, lower] = [MARGINS[0], MARGINS[1], SIZE[0] - MARGINS[2], SIZE[1] - MARGINS[3]];
    let share = |ticks: &[f64], value: f64| (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0]);
    let (across, up) =
        (|x| left + (right - left) * share(&xs, x), |y| lower - (lower - upper) * share(&ys, y).min(1e3));
    let draw = |Series { class, points, .. }: &Series| {
        let is_dots = class.contains("dots");
        let step = |(i, &[x, y]): (usize, &[f64; 2])| {
            format!(
                "{}{:.1},{:.1}{}",
                if is_dots || i == 0 { 'M' } else { 'L' },
                across(x),
                up(y),
                if is_dots { "h0" } else { "" }
            )
        };
        view! { <path class={*class} d={points.iter().enumerate().map(step).collect::<String>()} /> }
    };
    let level = |&y: &f64| {
        let label = if powers && y != 0.0 { format!("1e{y}") } else { compact(if powers { 1.0 } else { y }) };
        view! { <path class="grid" d=format!("M{left},{:.1}H{right}", up(y)) /> <text class="level" x={left - 6.0} y={up(y) + 4.0}>{label}</text> }
    };
    let key = |Series { name, class, .. }: &Series| {
        (!name.is_empty()).then(|| view! { <li class={*class}>{name.clone()}</li> })
    };
    view! {
        <figure class="plot">
            <figcaption><span>{y}</span> <ul>{series.iter().map(key).collect_view()}</ul></figcaption>
            <svg viewBox=format!("0 0 {} {}", SIZE[0], SIZE[1]) role="img" aria-label=format!("{y} against {x}")>
                {ys.iter().map(level).collect_view()}
                {xs.iter().map(|&x| view! { <text x=across(x) y={lower + 15.0}>{compact(x)}</text> }).collect_view()}
                <text x={(left + right) / 2.0} y={SIZE[1] - 3.0}>{x}</text>
                <svg y={upper - 4.0} height={lower - upper + 8.0}><g transform=format!("translate(0 {})", 4.0 - upper)>{series.iter().map(draw).collect_view()}</g></svg>
            </svg>
        </figure>
    }
}
