//! The textbook picture of a processor program's superstep: a lane for each processor, with its work, its
//! communication, the barrier, and its memory.

mod arrows;
mod memory;

use kurbo::{Point, Rect, Size};
use superstep_wire::{ListCell, Machine, Place, ProcessorStep, ProcessorView, grouped};

use crate::builder::{Platform, SceneBuilder};
use crate::numbers::amount;
use crate::palette::{Rgb, Theme, worker_colour};
use crate::position::Beat;
use crate::scene::{Font, Primitive, Scene};

pub use self::arrows::transfer_colour;

const MARGIN: f64 = 16.0;
const HEADER: f64 = 34.0;
const MOST_PITCH: f64 = 150.0;

#[derive(Clone, Copy)]
pub struct ProcessorInput<'a> {
    pub step: &'a ProcessorStep,
    /// `None` is the start.
    pub beat: Option<Beat>,
    /// The share of the beat's animation that has passed.
    pub progress: f64,
    pub machine: Machine,
    pub selected: Option<u32>,
    pub selected_cell: Option<&'a ListCell>,
    /// The worker that dies in this superstep.
    pub dying: Option<u16>,
    pub has_checkpoint: bool,
    pub theme: Theme,
}

pub struct ProcessorPicture {
    pub scene: Scene,
    /// Later ones lie on top. Each has its processor, and perhaps a cell of it.
    targets: Vec<(Rect, u32, Option<ListCell>)>,
}

impl ProcessorPicture {
    pub fn target_at(&self, point: Point) -> Option<(u32, Option<ListCell>)> {
        self.targets.iter().rfind(|(rect, ..)| rect.contains(point)).map(|(_, pid, cell)| (*pid, cell.clone()))
    }
}

/// Where the parts go. The columns keep their widths from one superstep to the next, so nothing jumps.
struct Lanes<'a> {
    input: ProcessorInput<'a>,
    /// Where work starts, where communication does, the barrier, and the right edge.
    columns: [f64; 4],
    top: f64,
    pitch: f64,
    font: Font,
}

impl Lanes<'_> {
    fn middle(&self, pid: impl Into<f64>) -> f64 {
        self.top + (pid.into() + 0.5) * self.pitch
    }

    fn bottom(&self) -> f64 {
        self.top + self.input.step.processors.len() as f64 * self.pitch
    }

    /// How far this beat has got: 0 before it, and 1 after it.
    fn progress(&self, beat: Beat) -> f64 {
        match self.input.beat {
            Some(now) if now == beat => self.input.progress,
            now => f64::from(u8::from(now > Some(beat))),
        }
    }

    fn has_failed(&self) -> bool {
        self.input.step.processors.iter().any(|processor| processor.blamed_line.is_some())
    }

    /// The first of `texts` that fits between `from` and `to`, centred there.
    fn label(&self, out: &mut SceneBuilder<'_>, texts: &[String], font: Font, [from, to, y]: [f64; 3], colour: Rgb) {
        if let Some(text) = texts.iter().find(|text| out.measure(text, font).width + 6.0 <= to - from) {
            out.text(text, font, Point::new(f64::midpoint(from, to), y), colour, None);
        }
    }
}

pub fn processor_picture(input: ProcessorInput<'_>, size: Size, platform: &dyn Platform) -> ProcessorPicture {
    let (count, theme) = (input.step.processors.len().max(1), input.theme);
    let pitch = ((size.height - HEADER - 6.0) / count as f64).clamp(0.5, MOST_PITCH);
    let font = Font::new((size.width / 52.0).min(0.3 * pitch + 6.0).clamp(10.5, 17.0), 500);
    let (left, right) = (MARGIN + 3.0 * font.size + 8.0, size.width - MARGIN);
    let barrier = left + 0.5 * (right - left);
    let columns = [left, left + 0.52 * (barrier - left), barrier, right];
    let top = HEADER + (size.height - HEADER - 6.0 - pitch * count as f64).max(0.0) / 3.0;
    let lanes = Lanes { input, columns, top, pitch, font };
    let (mut out, mut targets) = (SceneBuilder::new(platform, size, Some(theme.paper)), Vec::new());
    headings(&lanes, &mut out);
    for (pid, processor) in (0..).zip(&input.step.processors) {
        let band = Rect::from_center_size((size.width / 2.0, lanes.middle(pid)), (size.width - MARGIN, pitch));
        lane(&lanes, pid, processor, band, &mut out);
        work(&lanes, pid, processor, &mut out);
        targets.push((band, pid, None));
    }
    arrows::draw(&lanes, &mut out);
    let is_passed = input.beat == Some(Beat::Barrier);
    let bar = Rect::new(barrier - 2.5, top - 2.0, barrier + 2.5, lanes.bottom() + 2.0);
    out.rect(bar, 2.5).fill(if is_passed { theme.ink } else { theme.faint });
    memory::draw(&lanes, &mut out, &mut targets);
    ProcessorPicture { scene: out.finish(), targets }
}

fn headings(lanes: &Lanes<'_>, out: &mut SceneBuilder<'_>) {
    let (ProcessorInput { step, beat, machine, theme, .. }, [left, send, barrier, right]) =
        (lanes.input, lanes.columns);
    let (font, y) = (Font::bold(lanes.font.size.max(12.0)), lanes.top - 16.0);
    let is_known = |own: Beat| beat >= Some(own) && !lanes.has_failed();
    let texts = |own: Beat, name: &str, term: String| match is_known(own) {
        true => vec![format!("{name}: {term}"), term],
        false => vec![name.to_owned()],
    };
    let tone = |own: Beat, colour: Rgb| if is_known(own) { colour } else { theme.muted };
    let work = texts(Beat::Compute, "work", format!("w = {}", grouped(step.w())));
    lanes.label(out, &work, font, [left - 8.0, send + 8.0, y], tone(Beat::Compute, theme.work));
    let words = texts(Beat::Send, "words", format!("h = {}", grouped(step.h())));
    lanes.label(out, &words, font, [send, barrier - 4.0, y], tone(Beat::Send, theme.mail));
    let text = match () {
        () if lanes.has_failed() => format!("superstep {} fails", step.superstep.unwrap_or(0)),
        () if is_known(Beat::Barrier) && lanes.input.has_checkpoint => "barrier and checkpoint".to_owned(),
        () if is_known(Beat::Barrier) => format!("barrier: L = {}", amount(machine.l)),
        () => "barrier".to_owned(),
    };
    let (colour, width) = (tone(Beat::Barrier, theme.ink), out.measure(&text, font).width);
    let colour = if lanes.has_failed() { theme.bad } else { colour };
    out.text(&text, font, Point::new(barrier - 2.0 + width / 2.0, y), colour, None);
    let own = out.measure("memory", font).width;
    if barrier + width + own + 16.0 < right {
        out.text("memory", font, Point::new(right - own / 2.0, y), theme.muted, None);
    }
}

fn lane(lanes: &Lanes<'_>, pid: u32, processor: &ProcessorView, band: Rect, out: &mut SceneBuilder<'_>) {
    let (ProcessorInput { theme, selected, dying, .. }, y) = (lanes.input, lanes.middle(pid));
    let is_bad = processor.blamed_line.is_some() || dying.map(u32::from) == Some(pid);
    let tint = is_bad.then_some(theme.bad).or((selected == Some(pid)).then_some(theme.accent));
    if let Some(tint) = tint {
        let share = if lanes.pitch < 12.0 { 0.3 } else { 0.09 };
        out.rect(band.inset(-band.height().min(20.0) / 10.0), 8.0).fill(theme.paper.mix(tint, share));
    }
    let line = Primitive::segment(Point::new(lanes.columns[0], y), Point::new(lanes.columns[2], y));
    out.path([line]).stroke(theme.faint.mix(theme.paper, 0.55), 1.0);
    // Where lanes are thinner than text, every few have a name.
    let stride = ((lanes.font.size + 1.0) / lanes.pitch).ceil().max(1.0) as u32;
    if pid.is_multiple_of(stride.next_power_of_two()) {
        let (name, font) = (format!("P{pid}"), Font::bold(lanes.font.size));
        let x = MARGIN + 13.0 + out.measure(&name, font).width / 2.0;
        out.circle(Point::new(MARGIN + 4.0, y), 4.0).fill(worker_colour(pid as u16));
        out.text(&name, font, Point::new(x, y), if is_bad { theme.bad } else { theme.ink }, None);
    }
}

fn work(lanes: &Lanes<'_>, pid: u32, processor: &ProcessorView, out: &mut SceneBuilder<'_>) {
    let (ProcessorInput { step, theme, dying, .. }, [left, send, barrier, _]) = (lanes.input, lanes.columns);
    let (progress, y, font) = (lanes.progress(Beat::Compute), lanes.middle(pid), lanes.font);
    let height = (0.7 * lanes.pitch).min(0.3 * lanes.pitch + 8.0).min(2.2 * font.size);
    let bar = |from: f64, to: f64| Rect::new(from, y - height / 2.0, to, y + height / 2.0);
    let done = left + (send - left) * processor.work as f64 / step.w().max(1) as f64;
    let now = left + (send - left) * progress;
    let (has_text, corner) = (height > font.size && progress == 1.0, (height / 4.0).min(4.0));
    if step.w() > 0 && now > done + 0.5 {
        out.rect(bar(done, now), corner).fill(theme.wait.mix(theme.paper, 0.72));
        let idle = [format!("idle {}", grouped(step.w() - processor.work)), "idle".to_owned()];
        lanes.label(out, &idle[..if has_text { 2 } else { 0 }], font, [done, send, y], theme.muted);
    }
    if processor.work > 0 && progress > 0.0 {
        out.rect(bar(left, done.min(now).max(left + 1.0)), corner).fill(theme.work);
        let texts = Vec::from_iter(has_text.then(|| grouped(processor.work)));
        lanes.label(out, &texts, Font::bold(font.size), [left, done, y], theme.work.contrast());
    }
    let (text, colour) = match (processor.blamed_line, processor.place) {
        _ if dying.map(u32::from) == Some(pid) => ("dies, and is restored".to_owned(), theme.bad),
        (Some(line), place) if place.line() == Some(line) => (place.text(), theme.bad),
        (Some(line), _) => (format!("fails for line {line}"), theme.bad),
        (None, Place::Start) => return,
        (None, place) => (place.text(), theme.muted),
    };
    let font = Font::new(0.88 * font.size, if colour == theme.bad { 650 } else { 450 });
    let width = out.measure(&text, font).width;
    if progress == 1.0 && lanes.pitch > height + 2.0 * font.size + 6.0 && left + width < barrier {
        let at = Point::new(left + width / 2.0, y + height / 2.0 + 0.5 * font.size + 3.0);
        out.text(&text, font, at, colour, None);
    }
}
