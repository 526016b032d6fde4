//! The plots of a scaling study: its costs, its speed-up and its efficiency.
//!
//! The varied values stand at equal distances, so that doublings read as on a logarithmic axis.

use kurbo::{Point, Rect, Size};
use superstep_wire::{Study, StudyPoint, StudySeries, abridged};

use crate::builder::{Platform, SceneBuilder};
use crate::geometry::{clip, square};
use crate::numbers::{amount, compact, ticks};
use crate::palette::{Rgb, Theme};
use crate::scene::{Font, Primitive, Scene};

const PLAIN: Font = Font::new(12.0, 400);
const BOLD: Font = Font::bold(12.5);
const LINE_HEIGHT: f64 = 18.0;
/// The second program's bars are paler.
const SECOND_OPACITY: f64 = 0.55;
const LETTERS: [&str; 2] = ["A", "B"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScalingPlot {
    Cost,
    SpeedUp,
    Efficiency,
}

impl ScalingPlot {
    pub const ALL: [Self; 3] = [Self::Cost, Self::SpeedUp, Self::Efficiency];

    pub fn title(self) -> &'static str {
        ["Cost", "Speed-up", "Efficiency"][self as usize]
    }

    fn value(self, point: &StudyPoint, program: usize) -> Option<f64> {
        match self {
            Self::Cost => point.cost(program),
            Self::SpeedUp => point.speed_up(program),
            Self::Efficiency => point.efficiency(program).map(|share| 100.0 * share),
        }
    }
}

/// What an entry of a legend shows before its text.
#[derive(Clone, Copy)]
enum LegendMark {
    None,
    Swatch(Rgb),
    Line(LineStyle),
}

#[derive(Clone, Copy, PartialEq)]
enum LineStyle {
    Program(usize),
    Formula,
    Ideal,
}

/// One plot that fills `size`, on no background.
pub fn scaling_plot(series: StudySeries<'_>, kind: ScalingPlot, size: Size, theme: &Theme, on: &dyn Platform) -> Scene {
    let mut out = SceneBuilder::new(on, size, None);
    PlotPainter::new(&mut out, series, theme, size.to_rect()).paint(kind);
    out.finish()
}

/// For export: all three plots of each series, under what was run and above the verdicts.
pub fn scaling_figure(study: &Study, caption: &str, theme: &Theme, platform: &dyn Platform) -> Scene {
    const WIDTH: f64 = 1180.0;
    const PLOTS: f64 = 330.0;
    let all: Vec<_> = study.series().into_iter().map(|series| (series, series.verdicts())).collect();
    let heights = all.iter().map(|(_, verdicts)| PLOTS + 60.0 + LINE_HEIGHT * verdicts.len() as f64);
    let mut out = SceneBuilder::new(platform, Size::new(WIDTH, 16.0 + heights.sum::<f64>()), Some(theme.paper));
    let mut y = 26.0;
    for (series, verdicts) in all {
        let heading = [caption.to_owned(), series.others()].join("; ");
        left_text(&mut out, &abridged(heading.trim_end_matches("; "), 140), Font::bold(14.0), (20.0, y), theme.ink);
        for (kind, [x0, x1]) in ScalingPlot::ALL.into_iter().zip([[20.0, 520.0], [544.0, 840.0], [864.0, 1160.0]]) {
            PlotPainter::new(&mut out, series, theme, Rect::new(x0, y + 20.0, x1, y + 20.0 + PLOTS)).paint(kind);
        }
        y += PLOTS + 36.0;
        for verdict in verdicts {
            left_text(&mut out, &abridged(&verdict, 180), PLAIN, (20.0, y), theme.ink);
            y += LINE_HEIGHT;
        }
        y += 24.0;
    }
    out.finish()
}

/// Returns its width.
fn left_text(out: &mut SceneBuilder<'_>, text: &str, font: Font, (x, y): (f64, f64), colour: Rgb) -> f64 {
    let width = out.measure(text, font).width;
    out.text(text, font, Point::new(x + width / 2.0, y), colour, None);
    width
}

struct PlotPainter<'a, 'b> {
    out: &'a mut SceneBuilder<'b>,
    series: StudySeries<'a>,
    theme: &'a Theme,
    /// It shrinks to the area inside the axes as the legend and the labels are drawn.
    area: Rect,
    /// The value at the top of that area.
    top: f64,
}

impl<'a, 'b> PlotPainter<'a, 'b> {
    fn new(out: &'a mut SceneBuilder<'b>, series: StudySeries<'a>, theme: &'a Theme, area: Rect) -> Self {
        Self { out, series, theme, area, top: 1.0 }
    }

    fn programs(&self) -> usize {
        self.series.study.programs.len()
    }

    fn pitch(&self) -> f64 {
        self.area.width() / self.series.points.len() as f64
    }

    fn at(&self, point: f64, value: f64) -> Point {
        let share = (value / self.top).clamp(-1e3, 1e3);
        Point::new(self.area.x0 + self.pitch() * (point + 0.5), self.area.y1 - self.area.height() * share)
    }

    fn paint(mut self, kind: ScalingPlot) {
        let points = self.series.points;
        let of = |program: usize| points.iter().map(|point| kind.value(point, program)).collect::<Vec<_>>();
        let most = (0..self.programs()).flat_map(of).flatten().fold(0.0, f64::max);
        let predicted: Vec<_> = points.iter().map(|point| point.predicted).collect();
        self.legend(kind);
        let top = match kind {
            // A formula that is far off leaves the plot, and does not flatten the bars.
            ScalingPlot::Cost => predicted.iter().flatten().fold(1.06 * most, |top, it| top.max(it.min(2.0 * most))),
            ScalingPlot::SpeedUp => 1.1 * most.max(1.0),
            ScalingPlot::Efficiency => most.max(100.0),
        };
        self.axes(kind, top);
        if kind == ScalingPlot::Cost {
            self.overtakings();
            self.bars();
            return self.line(LineStyle::Formula, &predicted, self.bar(0).0);
        }
        let ideal = |point: &StudyPoint| Some(if kind == ScalingPlot::SpeedUp { point.workers as f64 } else { 100.0 });
        self.line(LineStyle::Ideal, &points.iter().map(ideal).collect::<Vec<_>>(), 0.0);
        (0..self.programs()).rev().for_each(|program| self.line(LineStyle::Program(program), &of(program), 0.0));
    }

    fn legend(&mut self, kind: ScalingPlot) {
        let (theme, study, mut entries) = (self.theme, self.series.study, Vec::new());
        let letters = LETTERS.iter().zip(&study.programs).enumerate().filter(|_| study.programs.len() > 1);
        if kind == ScalingPlot::Cost {
            let parts = [(theme.work, "w"), (theme.mail, "h·g"), (theme.wait, "L")];
            entries.extend(parts.map(|(colour, name)| (LegendMark::Swatch(colour), name.to_owned())));
            entries.extend(study.formula.iter().map(|it| (LegendMark::Line(LineStyle::Formula), abridged(it, 36))));
            entries.extend(letters.map(|(_, (letter, title))| (LegendMark::None, format!("{letter}: {title}"))));
            let runs = self.series.points.iter().flat_map(|point| &point.runs);
            let is_missing = runs.into_iter().any(|run| run.outcome.is_err());
            entries.extend(is_missing.then(|| (LegendMark::None, "× failed or cut off".to_owned())));
        } else {
            entries.extend(letters.map(|(i, (&letter, _))| (LegendMark::Line(LineStyle::Program(i)), letter.into())));
            entries.push((LegendMark::Line(LineStyle::Ideal), "ideal".to_owned()));
        }
        let (mut x, mut y) = (self.area.x0, self.area.y0 + 9.0);
        x += left_text(self.out, kind.title(), BOLD, (x, y), theme.ink) + 14.0;
        for (mark, text) in entries {
            let indent = match mark {
                LegendMark::None => 0.0,
                LegendMark::Swatch(_) => 14.0,
                LegendMark::Line(_) => 27.0,
            };
            let text = abridged(&text, (self.area.width() / 7.0) as usize);
            if x + indent + self.out.measure(&text, PLAIN).width > self.area.x1 {
                (x, y) = (self.area.x0, y + LINE_HEIGHT);
            }
            match mark {
                LegendMark::None => {}
                LegendMark::Swatch(colour) => _ = self.out.rect(square(Point::new(x + 5.0, y), 10.0), 2.0).fill(colour),
                LegendMark::Line(style) => {
                    self.stroke(style, vec![[Point::new(x, y), Point::new(x + 22.0, y)]], vec![(x + 11.0, y).into()]);
                }
            }
            x += indent + left_text(self.out, &text, PLAIN, (x + indent, y), theme.muted) + 13.0;
        }
        self.area.y0 = y + 24.0;
    }

    fn axes(&mut self, kind: ScalingPlot, most: f64) {
        let (theme, levels) = (self.theme, ticks(0.0, most, false));
        let label = |level: f64| compact(level) + if kind == ScalingPlot::Efficiency { "%" } else { "" };
        let widest = levels.iter().map(|&level| self.out.measure(&label(level), PLAIN).width).fold(0.0, f64::max);
        let has_letters = kind == ScalingPlot::Cost && self.programs() > 1;
        let (bottom, letters) = (self.area.y1, if has_letters { 12.0 } else { 0.0 });
        self.top = levels[levels.len() - 1];
        self.area = Rect::new(self.area.x0 + widest + 8.0, self.area.y0, self.area.x1 - 2.0, bottom - 40.0 - letters);
        for level in levels {
            let (y, text) = (self.at(0.0, level).y, label(level));
            let colour = theme.faint.mix(theme.paper, if level == 0.0 { 0.0 } else { 0.6 });
            self.out.path([Primitive::segment((self.area.x0, y).into(), (self.area.x1, y).into())]).stroke(colour, 1.0);
            let x = self.area.x0 - 7.0 - self.out.measure(&text, PLAIN).width;
            left_text(self.out, &text, PLAIN, (x, y), theme.muted);
        }
        // Names cannot be guessed from their neighbours, so they are shortened where numbers are left out.
        let room = if self.series.is_ordered() { 12 } else { ((self.pitch() / 6.4) as usize).max(4) };
        let values: Vec<_> = (0..self.series.points.len()).map(|i| abridged(self.series.value(i), room)).collect();
        let widest = values.iter().map(|value| self.out.measure(value, PLAIN).width).fold(0.0, f64::max);
        let every = ((widest + if self.series.is_ordered() { 6.0 } else { 0.0 }) / self.pitch()).ceil().max(1.0);
        for (i, value) in values.iter().enumerate().step_by(every as usize) {
            self.out.text(value, PLAIN, Point::new(self.at(i as f64, 0.0).x, bottom - 27.0), theme.muted, None);
        }
        let name = abridged(&self.series.variable().to_string(), 30);
        self.out.text(&name, PLAIN, Point::new(self.area.center().x, bottom - 9.0), theme.muted, None);
    }

    /// How far the middle of a program's bar is from its point, and the bar's width.
    fn bar(&self, program: usize) -> (f64, f64) {
        let programs = self.programs() as f64;
        let width = (0.76 * self.pitch() / programs).min(56.0);
        ((program as f64 - (programs - 1.0) / 2.0) * width * 1.06, width)
    }

    fn bars(&mut self) {
        let (theme, points, programs) = (self.theme, self.series.points, self.programs());
        let costs = points.iter().flat_map(|point| (0..programs).filter_map(|program| point.cost(program)));
        let widest = costs.map(|cost| self.out.measure(&compact(cost), PLAIN).width).fold(0.0, f64::max);
        let totals_fit = widest + 3.0 < if programs == 1 { self.pitch() } else { self.bar(0).1 * 1.06 };
        for (program, (i, point)) in (0..programs).flat_map(|it| points.iter().enumerate().map(move |at| (it, at))) {
            let (shift, width) = self.bar(program);
            let foot = self.at(i as f64, 0.0) + (shift, 0.0);
            if programs > 1 && width > 8.0 {
                self.out.text(LETTERS[program], Font::new(10.0, 500), foot + (0.0, 9.0), theme.muted, None);
            }
            let Some(sums) = point.sums(program) else {
                self.out.text("×", Font::bold(16.0), foot - (0.0, 10.0), theme.bad, None);
                continue;
            };
            let parts = [sums.w, sums.h * point.machine.g, f64::from(sums.supersteps) * point.machine.l];
            let mut y = foot.y;
            self.out.opacity = if program == 0 { 1.0 } else { SECOND_OPACITY };
            for (part, colour) in parts.into_iter().zip([theme.work, theme.mail, theme.wait]).filter(|it| it.0 > 0.0) {
                let height = self.area.height() * part / self.top;
                self.out.rect(Rect::new(foot.x - width / 2.0, y - height, foot.x + width / 2.0, y), 0.0).fill(colour);
                y -= height;
            }
            self.out.opacity = 1.0;
            if totals_fit {
                // It stands clear of the formula's mark, if that is just above the bar.
                let mark = point.predicted.filter(|_| program == 0).map(|it| self.at(0.0, it).y);
                let y = mark.filter(|mark| (y - 24.0..y + 4.0).contains(mark)).map_or(y, |mark| mark.min(y) - 4.0);
                let total = compact(sums.cost(point.machine));
                self.out.text(&total, PLAIN, Point::new(foot.x, y - 9.0), theme.ink, Some(theme.paper));
            }
        }
    }

    fn overtakings(&mut self) {
        let mut free_from = f64::NEG_INFINITY;
        for overtaking in self.series.overtakings() {
            let [before, after] = overtaking.between.map(|point| point as f64);
            // The line goes between two groups of bars, and the label has the exact price.
            let x = self.at((before + overtaking.share * (after - before)).floor().min(after - 1.0) + 0.5, 0.0).x;
            let line = Primitive::segment((x, self.area.y0).into(), (x, self.area.y1).into());
            self.out.path([line]).stroke(self.theme.accent, 1.5);
            let price = overtaking.price.map(|price| format!(" at {} = {}", self.series.variable(), amount(price)));
            let label = format!("crossover{}", price.unwrap_or_default());
            let width = self.out.measure(&label, BOLD).width;
            let left = (x - width / 2.0).min(self.area.x1 - width).max(self.area.x0);
            if left > free_from {
                free_from = left + left_text(self.out, &label, BOLD, (left, self.area.y0 - 8.0), self.theme.accent);
            }
        }
    }

    /// Through the values that there are. Values that are only names are not joined.
    fn line(&mut self, style: LineStyle, values: &[Option<f64>], shift: f64) {
        let place = |(i, value): (usize, &Option<f64>)| Some(self.at(i as f64, (*value)?) + (shift, 0.0));
        let (mut places, frame): (Vec<_>, _) =
            (values.iter().enumerate().filter_map(place).collect(), self.area.inflate(0.0, 0.5));
        let is_joined = self.series.is_ordered() || style == LineStyle::Ideal;
        let inside = |pair: &[Point]| {
            clip(frame, pair[0], pair[1]).map(|(from, to)| [from, to].map(|share| pair[0].lerp(pair[1], share)))
        };
        let segments = places.windows(2).filter(|_| is_joined).filter_map(inside).collect();
        places.retain(|place| frame.contains(*place) && (self.pitch() > 9.0 || !is_joined));
        self.stroke(style, segments, places);
    }

    fn stroke(&mut self, style: LineStyle, segments: Vec<[Point; 2]>, marks: Vec<Point>) {
        let Theme { paper, ink, accent, muted, .. } = *self.theme;
        // A segment is traced there and back, which would fill the gaps between its dashes.
        let open = |[from, to]: [Point; 2]| Primitive::Curve(kurbo::CubicBez::new(from, from, to, to));
        let (line, marks) = (self.out.path(segments.into_iter().map(open)), marks.into_iter());
        match style {
            LineStyle::Ideal => _ = line.dashed(muted, 1.2, 4.0),
            LineStyle::Formula => {
                line.dashed(ink, 1.5, 5.0);
                self.out.path(marks.map(|at| Primitive::circle(at, 3.5))).fill(paper).stroke(ink, 1.5);
            }
            LineStyle::Program(0) => {
                line.stroke(ink, 2.0);
                self.out.path(marks.map(|at| Primitive::circle(at, 3.5))).fill(ink);
            }
            LineStyle::Program(_) => {
                line.stroke(accent, 2.0);
                self.out.path(marks.map(|at| Primitive::rect(square(at, 7.0), 1.0))).fill(paper).stroke(accent, 2.0);
            }
        }
    }
}
