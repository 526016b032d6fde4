//! Vertices: solid if they ran, hollow and dashed if they slept, and with a pause sign once they have voted to halt.

use superstep_wire::{Cell, Marks, Model, abridged};

use super::geometry::{Point, Rect, Room, point};
use super::palette::Rgb;
use super::pen::Font;
use super::picture::{LEGIBLE, Picture, SHAPED};
use super::specks::{Specks, speck};
use crate::state::Beat;

/// With more vertices in view, each is a few pixels.
const MOST_DISCS: usize = 2500;

pub fn paint(picture: &Picture, shown: &[u32], specks: &mut Specks) {
    let Picture { pen, theme, .. } = *picture;
    if shown.len() > MOST_DISCS {
        specks.paint(picture, shown);
    } else {
        specks.forget();
        shown.iter().for_each(|&vertex| disc(picture, vertex));
    }
    pen.alpha(1.0);
    if let Some(vertex) = picture.selected {
        let (at, size) = (picture.spots[vertex as usize], picture.size(vertex));
        pen.begin().disc(at, size * 1.1 + 4.0);
        if picture.radius < LEGIBLE {
            pen.stroke(theme.paper, 5.0);
        }
        pen.stroke(theme.ink, 2.0);
    }
    if picture.radius >= 6.0 && shown.len() <= MOST_DISCS {
        shown.iter().for_each(|&vertex| pause_sign(picture, vertex));
    }
}

fn disc(picture: &Picture, vertex: u32) {
    let Picture { pen, theme, radius, .. } = *picture;
    let (at, presence, vigour) = (picture.spots[vertex as usize], picture.presence(vertex), picture.vigour(vertex));
    let (size, value) = (picture.size(vertex) * (0.4 + 0.6 * presence), picture.value(vertex));
    let colour = picture.scale.colour(value);
    if radius < SHAPED {
        let (size, colour) = speck(picture, vertex);
        pen.begin().disc(at, size).fill(colour);
        return;
    }
    let pulse = picture.played(Beat::Compute, 0.0, 0.9);
    if picture.marks(vertex).has(Marks::RAN) && pulse < 1.0 {
        pen.alpha(0.35 * (1.0 - pulse));
        pen.begin().disc(at, size * (1.0 + 0.6 * pulse)).fill(colour);
    }
    pen.alpha(presence);
    let fill = theme.paper.mix(colour, if radius < LEGIBLE { 0.25 } else { 0.1 }).mix(colour, vigour);
    pen.begin().disc(at, size).fill(fill);
    if vigour < 1.0 {
        pen.dashes(colour, (0.07 * radius).clamp(1.0, 1.8), (0.2 * size).clamp(2.0, 5.0));
    }
    if radius >= LEGIBLE {
        write_within(
            picture,
            value,
            at,
            size,
            if vigour > 0.5 { fill.contrast() } else { theme.ink.mix(theme.muted, 0.5) },
        );
    }
}

fn write_within(picture: &Picture, value: &Cell, at: Point, radius: f32, colour: Rgb) {
    let text = &value.text();
    let largest = (0.74 * radius).max(11.0) * if text == "∞" { 1.25 } else { 1.0 };
    let fitted = |text: &str| largest.min(largest * 1.6 * radius / picture.pen.measure(text, Font(largest, 650)).x);
    let short = text.strip_prefix("0.").map_or(text.to_owned(), |digits| format!(".{digits}"));
    // A fraction is rounded to fit, and anything else is cut.
    let rounded = |digits: usize| {
        value
            .number()
            .filter(|number| (0.005..100.0).contains(&number.abs()))
            .map(|number| format!("{number:.digits$}"))
    };
    let rounded =
        [3, 2].into_iter().filter_map(rounded).map(|text| text.strip_prefix('0').map_or(text.clone(), str::to_owned));
    let forms = [text.to_owned(), short.clone()]
        .into_iter()
        .chain(rounded)
        .chain((3..10).rev().map(|most| abridged(&short, most)));
    if let Some((size, text)) = forms.map(|text| (fitted(&text), text)).find(|(size, _)| *size >= 8.5) {
        picture.pen.write(&text, Font(size, 650), at, colour, None);
    }
}

/// It goes when the vertex runs, comes with its vote, and goes again when mail wakes it.
fn pause_sign(picture: &Picture, vertex: u32) {
    let (Picture { pen, theme, radius, .. }, marks) = (picture, picture.marks(vertex));
    let voted = if marks.has(Marks::RAN) { picture.played(Beat::Compute, 0.6, 1.0) } else { 1.0 };
    let woken = if marks.has(Marks::HAS_MAIL) { picture.played(Beat::Barrier, 0.6, 1.0) } else { 0.0 };
    let shown = match picture.model {
        Model::Pregel => f32::from(!marks.has(Marks::ACTIVE)) * (voted - woken),
        Model::Gas if !picture.is_async => {
            f32::from(!marks.has(if picture.has_scattered() { Marks::ACTIVE } else { Marks::WAS_ACTIVE }))
        }
        _ => 0.0,
    };
    let size = (0.22 * radius + 2.6) * shown * picture.presence(vertex);
    if size <= 0.0 || picture.killed() == Some(picture.scene.worker_of[vertex as usize]) {
        return;
    }
    let at = picture.spots[vertex as usize] + point(0.76, -0.76) * picture.size(vertex);
    pen.begin().disc(at, size).stroke(theme.paper, 0.25 * size).fill(theme.ink.mix(theme.muted, 0.4)).begin();
    for side in [-1.0, 1.0] {
        pen.rect(Rect::around(at + point(0.25 * side * size, 0.0), point(0.24, 0.88) * size), 0.0);
    }
    pen.fill(theme.paper);
}

/// A vertex's name, followed by what it was before this superstep, each with its centre.
pub struct Label {
    pub vertex: u32,
    parts: [(String, Point); 2],
}

fn name_fonts(picture: &Picture) -> [Font; 2] {
    [650, 400].map(|weight| Font((0.46 * picture.radius).clamp(11.0, 15.0), weight))
}

/// Each name goes where it covers nothing, away from the vertex's lines if it can. The selected vertex is always named.
pub fn place_names(picture: &Picture, all: &[u32], room: &mut Room) -> Vec<Label> {
    let (&Picture { pen, scene, radius, .. }, [bold, plain]) = (picture, name_fonts(picture));
    let (size, mut labels) = (bold.0, Vec::new());
    let mut blocked = vec![[0u8; 2]; if all.is_empty() { 0 } else { picture.spots.len() }];
    for &line in picture.curves.unwrap_or_default().iter().filter(|_| !all.is_empty()) {
        let curve = picture.curve(line);
        for (vertex, end) in scene.lines.ends[line].into_iter().zip([curve.0[0], curve.0[3]]) {
            let heading = (end - picture.spots[vertex as usize]).unit();
            let count = &mut blocked[vertex as usize][usize::from(heading.y < 0.0)];
            *count = count.saturating_add((heading.y.abs() > 0.75).into());
        }
    }
    for &vertex in picture.selected.iter().chain(all.iter().filter(|&&vertex| Some(vertex) != picture.selected)) {
        let name = abridged(&picture.name(vertex), 18);
        let tells_past = radius >= 20.0
            && picture.marks(vertex).has(Marks::CHANGED)
            && picture.played(Beat::Compute, 0.1, 0.6) > 0.5;
        let past = format!(" was {}", abridged(&picture.frame.before[vertex as usize].text(), 9));
        let (centre, rim) = (
            picture.spots[vertex as usize],
            picture.size(vertex) * 1.1 + if Some(vertex) == picture.selected { 7.0 } else { 3.0 },
        );
        let down = if blocked.get(vertex as usize).is_some_and(|[below, above]| below > above) { -1.0 } else { 1.0 };
        let name_width = pen.measure(&name, bold).x;
        let mut tries = [past.as_str(), ""].into_iter().skip((!tells_past).into());
        let found = tries.find_map(|past| {
            let extent = point(name_width + pen.measure(past, plain).x, size);
            let (beside, under) = (point(rim + extent.x / 2.0 + 2.0, 0.0), point(0.0, down * (rim + size / 2.0 + 1.0)));
            let places = [centre + under, centre - under, centre + beside, centre - beside].map(|at| ((), at));
            room.find(extent + point(2.0, 1.0), places).map(|((), at)| (past, at, extent))
        });
        let Some((past, at, extent)) = found else { continue };
        let parts = [
            (name, at - point((extent.x - name_width) / 2.0, 0.0)),
            (past.to_owned(), at + point(name_width / 2.0, 0.0)),
        ];
        labels.push(Label { vertex, parts });
    }
    labels
}

pub fn paint_names(picture: &Picture, labels: &[Label]) {
    let (Picture { pen, theme, .. }, [bold, plain]) = (picture, name_fonts(picture));
    for Label { vertex, parts: [(name, name_at), (past, past_at)] } in labels {
        pen.alpha(picture.presence(*vertex).max(if Some(*vertex) == picture.selected { 0.5 } else { 0.0 }));
        let ground = Some(picture.ground(*name_at));
        pen.write(past, plain, *past_at, theme.muted, ground);
        pen.write(name, bold, *name_at, theme.ink, ground);
    }
    pen.alpha(1.0);
}
