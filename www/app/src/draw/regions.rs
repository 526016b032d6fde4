//! The workers in the drawing: their regions, the traffic between them, and the barrier that they wait at.

use superstep_wire::grouped;

use super::geometry::{Camera, Curve, Point, Rect, Room, point};
use super::palette::{Rgb, worker_colour};
use super::pen::Font;
use super::picture::{Picture, SHAPED};
use super::scene::Scene;
use crate::state::Beat;

/// With more workers, arrows would cover the boxes. Only the heaviest are drawn.
const MOST_ARROWS: usize = 12;

/// A box for each worker, unless its vertices mingle with another's.
pub fn boxes(scene: &Scene, spots: &[Point], camera: Camera) -> Vec<Rect> {
    if !scene.boxes.is_empty() {
        return scene
            .boxes
            .iter()
            .map(|rect| Rect { low: camera.project(rect.low), high: camera.project(rect.high) })
            .collect();
    }
    if spots.len() > 2000 {
        return Vec::new();
    }
    let radius = scene.radius(camera);
    let own = |worker| {
        spots.iter().zip(&scene.worker_of).filter(move |(_, own)| usize::from(**own) == worker).map(|(at, _)| *at)
    };
    let padded = |rect: Rect| Rect {
        low: rect.low - point(1.75 * radius, 1.25 * radius + 38.0),
        high: rect.high + point(1.75 * radius, 1.25 * radius + 30.0),
    };
    let boxes: Vec<Rect> = (0..scene.workers).filter_map(|worker| Rect::holding(own(worker))).map(padded).collect();
    let apart = (0..boxes.len()).all(|a| (0..a).all(|b| !boxes[a].meets(boxes[b])));
    if !apart || boxes.len() < scene.workers {
        return Vec::new();
    }
    // Side by side, they look best equally tall.
    let all = Rect::holding(boxes.iter().flat_map(|rect| [rect.low, rect.high])).unwrap_or_default();
    let tall: Vec<Rect> = boxes
        .iter()
        .map(|rect| Rect { low: point(rect.low.x, all.low.y), high: point(rect.high.x, all.high.y) })
        .collect();
    if (0..tall.len()).all(|a| (0..a).all(|b| !tall[a].meets(tall[b]))) { tall } else { boxes }
}

pub fn tint(picture: &Picture, worker: u16) -> Rgb {
    let strength = if picture.regions.is_empty() { 0.19 } else { 0.07 };
    picture.theme.paper.mix(worker_colour(worker), strength * if picture.theme.dark { 1.25 } else { 1.0 })
}

pub fn paint(picture: &Picture, shown: &[u32], room: &mut Room) {
    let Picture { pen, theme, scene, radius, .. } = *picture;
    for (worker, &region) in picture.regions.iter().enumerate() {
        pen.begin().rect(region, 14.0).fill(tint(picture, worker as u16));
        let slowest = if picture.workers.slowest == Some(worker as u16) { " · slowest" } else { "" };
        let (font, names) =
            (Font(12.0, 600), [format!("Worker {worker}{slowest}"), format!("Worker {worker}"), worker.to_string()]);
        let Some(name) = names.iter().find(|name| pen.measure(name, font).x + 20.0 < region.size().x) else { continue };
        let size = pen.measure(name, font);
        // A box that the layout made is full to its edges, and arrows fill the room between boxes.
        let in_last_row = picture
            .regions
            .last()
            .is_some_and(|last| last.low.y == region.low.y && picture.regions[0].low.y < last.low.y);
        let at = match scene.boxes.is_empty() {
            true => region.low + point(14.0 + size.x / 2.0, 17.0),
            false => point(
                region.low.x + 6.0 + size.x / 2.0,
                if in_last_row { region.high.y + 11.0 } else { region.low.y - 10.0 },
            ),
        };
        pen.write(name, font, at, theme.muted, None);
        room.take(Rect::around(at, size));
    }
    if picture.regions.is_empty() && scene.workers > 1 && radius >= SHAPED && shown.len() <= 2500 {
        for worker in 0..scene.workers as u16 {
            pen.begin();
            for &vertex in shown.iter().filter(|&&vertex| scene.worker_of[vertex as usize] == worker) {
                pen.disc(
                    picture.spots[vertex as usize],
                    (picture.size(vertex) + (0.45 * radius).min(8.0)) * picture.presence(vertex),
                );
            }
            pen.fill(tint(picture, worker));
        }
    }
}

/// One arrow for all the mail from one worker to another, as thick as its share.
pub fn paint_traffic(picture: &Picture) {
    let Picture { pen, theme, frame, ref regions, .. } = *picture;
    let workers = regions.len();
    let (grown, left) = (picture.played(Beat::Send, 0.0, 0.8), 1.0 - picture.played(Beat::Barrier, 0.0, 0.6));
    if !picture.is_bundled() || picture.is_async || frame.traffic.len() != workers * workers || grown * left == 0.0 {
        return;
    }
    let pairs =
        (0..workers).flat_map(|from| (0..workers).map(move |to| (frame.traffic[from * workers + to], from, to)));
    let mut flows: Vec<_> = pairs.filter(|&(count, from, to)| count > 0 && from != to).collect();
    flows.sort_by_key(|(count, ..)| std::cmp::Reverse(*count));
    flows.truncate(MOST_ARROWS);
    let (mut room, mut labels) = (Room::default(), Vec::new());
    for &(count, from, to) in &flows {
        let (a, b) = (regions[from].centre(), regions[to].centre());
        let diagonal = (a.x - b.x).abs() > 1.0 && (a.y - b.y).abs() > 1.0;
        let aside = (b - a).unit().turned() * if diagonal { 9.0 } else { 0.14 * regions[from].size().y };
        let (a, b) = (a + aside, b + aside);
        let leaves = regions[from].grown(-6.0).clip(a, b).map_or(0.0, |(_, leave)| leave);
        let enters = regions[to].grown(-6.0).clip(a, b).map_or(1.0, |(enter, _)| enter);
        let (start, end) = (a.towards(b, leaves), a.towards(b, enters));
        let (width, curve) = (
            1.5 + 6.0 * count as f32 / flows[0].0.max(30) as f32,
            Curve::between((start, 0.0), (start.towards(end, 0.3 + 0.7 * grown), 0.0), 0.0),
        );
        pen.alpha(0.9 * grown * left);
        pen.begin().shaft(curve, 7.0 + 1.3 * width).stroke(theme.mail, width);
        pen.begin().head(curve, 7.0 + 1.3 * width).fill(theme.mail);
        let behind = start + (start - end).unit() * 16.0;
        labels.push((grouped(count), start.towards(end, 0.5) + aside.unit() * 8.0, behind, aside.unit(), diagonal));
    }
    for (text, middle, behind, aside, diagonal) in labels {
        let size = pen.measure(&text, Font(12.0, 650)) + point(6.0, 6.0);
        let place = if diagonal { behind } else { middle + point(aside.x * size.x, aside.y * size.y) * 0.5 };
        if let Some(((), at)) = room.find(size, [((), place)]) {
            pen.write(&text, Font(12.0, 650), at, theme.mail, Some(theme.paper));
        }
    }
    pen.alpha(1.0);
}

/// The barrier sweeps the drawing, and stands at its edge.
pub fn paint_barrier(picture: &Picture) {
    let (Picture { pen, theme, .. }, Some(Beat::Barrier)) = (picture, picture.beat.filter(|_| !picture.is_async))
    else {
        return;
    };
    let size = picture.view.low + picture.view.high;
    let x = (size.x - 12.0) * picture.elapsed(Beat::Barrier, 0.0, 0.9);
    pen.alpha(0.07 * (1.0 - picture.elapsed(Beat::Barrier, 0.5, 1.0)));
    pen.begin().rect(Rect { low: point(0.0, 0.0), high: point(x, size.y) }, 0.0).fill(theme.ink);
    pen.alpha(1.0);
    pen.begin().rect(Rect { low: point(x - 2.0, 20.0), high: point(x + 2.0, size.y - 44.0) }, 2.0).fill(theme.ink);
    let (text, font) = (if picture.workers.checkpoint { "barrier · checkpoint" } else { "barrier" }, Font(12.0, 600));
    pen.write(text, font, point(x + 3.0 - pen.measure(text, font).x / 2.0, 9.0), theme.ink, None);
}

/// An outline for the worker that is pointed at, and a cross for each vertex of the one that dies.
pub fn paint_fates(picture: &Picture, shown: &[u32]) {
    let Picture { pen, theme, workers, .. } = *picture;
    let killed = picture.killed();
    for (worker, colour) in [(workers.lit, theme.accent), (killed, theme.bad)] {
        if let Some(&region) = worker.and_then(|worker| picture.regions.get(usize::from(worker))) {
            pen.begin().rect(region, 14.0).stroke(colour, 2.0);
        }
    }
    let lost = shown.iter().filter(|&&vertex| Some(picture.scene.worker_of[vertex as usize]) == killed);
    for &vertex in lost.take(if picture.radius >= SHAPED { 2500 } else { 0 }) {
        let (at, size) = (picture.spots[vertex as usize], picture.size(vertex));
        pen.begin().disc(at, size + 1.0).fill(theme.paper.mix(theme.bad, 0.12)).begin();
        for arm in [point(0.42, 0.42) * size, point(0.42, -0.42) * size] {
            pen.polygon(&[at - arm, at + arm]);
        }
        pen.stroke(theme.bad, (0.12 * size).max(1.5));
    }
}
