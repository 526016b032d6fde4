//! Messages in flight and in inboxes. One that crosses workers is solid and square, and one that does not is hollow and round.

use std::collections::HashMap;

use superstep_wire::{Letter, Model, abridged};

use super::geometry::{Curve, Point, Rect, Room, point};
use super::pen::Font;
use super::picture::{LEGIBLE, Picture};
use super::thinning::sample;
use crate::state::Beat;

const MOST_PAYLOADS: usize = 70;
const MOST_DOTS: usize = 1600;
/// How far along its way a message waits for the barrier, in order of liking.
const STOPS: [f32; 7] = [0.58, 0.68, 0.48, 0.77, 0.38, 0.86, 0.28];

pub struct Route {
    letter: Letter,
    /// `None` if no edge leads there, or if the graph has too many to look for it.
    pub line: Option<usize>,
    /// Whether it is known that no edge leads there.
    pub strays: bool,
    pub curve: Curve,
}

/// Where a message waits, and its payload with the size that it takes, if there is room for that.
pub type Rest = (f32, Option<(String, Point)>);

/// The ways of the messages in view, or of an even sample of them.
pub fn routes(picture: &Picture) -> Vec<Route> {
    let Picture { scene, view, spots, .. } = *picture;
    if picture.played(Beat::Send, 0.0, 1.0) == 0.0 || picture.played(Beat::Barrier, 0.0, 0.9) == 1.0 {
        return Vec::new();
    }
    let in_view = |&&Letter { sender, target, .. }: &&Letter| {
        [sender, target].iter().any(|&end| view.holds(spots[end as usize]))
            && !(picture.is_bundled() && picture.crosses(sender, target))
    };
    let all = picture.letters();
    let (looked_at, most) = if picture.curves.is_some() { (usize::MAX, MOST_DOTS) } else { (20_000, MOST_DOTS / 4) };
    let letters: Vec<&Letter> = sample(all.len(), looked_at).map(|i| &all[i]).filter(in_view).collect();
    let mut earlier = HashMap::new();
    let route = |&letter: &Letter| {
        let ends = [letter.sender, letter.target];
        let Some(ways) = scene.ways(letter.sender, letter.target).filter(|_| picture.curves.is_some()) else {
            return Route { letter, line: None, strays: false, curve: picture.way(ends, 0.0) };
        };
        // Gathers, signals and GraphX's messages can run against an edge.
        let against =
            (ways.is_empty() && picture.model != Model::Pregel).then(|| scene.ways(letter.target, letter.sender));
        let ways = against.flatten().unwrap_or(ways);
        let rank: &mut usize = earlier.entry(ends).and_modify(|rank| *rank += 1).or_default();
        let line = ways.get(*rank % ways.len().max(1)).copied();
        let length = (scene.points[ends[0] as usize] - scene.points[ends[1] as usize]).length();
        let curve = match line {
            Some(line) if scene.lines.ends[line] == ends => picture.curve(line),
            Some(line) => picture.curve(line).reversed(),
            None => picture.way(ends, if ends[0] == ends[1] { 0.0 } else { 0.3 * scene.spacing + 0.16 * length }),
        };
        Route { letter, line, strays: line.is_none(), curve }
    };
    sample(letters.len(), most).map(|i| letters[i]).map(route).collect()
}

fn font(picture: &Picture) -> Font {
    Font((0.46 * picture.radius).clamp(10.0, 15.0), 650)
}

pub fn place(picture: &Picture, routes: &[Route], room: &mut Room) -> Vec<Rest> {
    let legible = picture.radius >= LEGIBLE && routes.len() <= MOST_PAYLOADS;
    let rest = |(i, route): (usize, &Route)| {
        // Spread out, so that dots on one line do not hide each other.
        let dot = (0.56 + 0.2 * (i as f32 * 0.618).fract(), None);
        if !legible {
            return dot;
        }
        let text = abridged(&picture.frame.payloads[route.letter.payload as usize].text(), 11);
        let size = picture.pen.measure(&text, font(picture));
        let size = point(size.x.max(size.y) + 0.9 * size.y, 1.7 * size.y);
        // Whatever comes the other way along the same line needs room too.
        let shared = route.line.is_some_and(|line| routes.iter().filter(|other| other.line == Some(line)).count() > 1);
        let apart = (0.5 + 0.55 * size.x / route.curve.span()).clamp(0.66, 0.82);
        let stops = shared.then_some(apart).into_iter().chain(STOPS);
        room.find(size, stops.map(|t| (t, route.curve.at(t)))).map_or(dot, |(t, _)| (t, Some((text, size))))
    };
    routes.iter().enumerate().map(rest).collect()
}

pub fn paint(picture: &Picture, routes: &[Route], resting: &[Rest]) {
    let Picture { pen, theme, radius, .. } = *picture;
    let (left, landed) = (picture.played(Beat::Send, 0.0, 1.0), picture.played(Beat::Barrier, 0.0, 0.7));
    pen.alpha(picture.played(Beat::Send, 0.0, 0.25) - picture.played(Beat::Barrier, 0.55, 0.8));
    let dot = (0.16 * radius + 1.3).min(4.5) * if routes.len() > MOST_PAYLOADS { 0.85 } else { 1.0 };
    let all = || {
        routes.iter().zip(resting).map(|(route, (stop, payload))| {
            let at = route.curve.at(stop * left + (1.0 - stop) * landed);
            (at, picture.crosses(route.letter.sender, route.letter.target), payload)
        })
    };
    for (at, crosses, _) in all().filter(|(.., payload)| payload.is_none()) {
        match crosses {
            true => pen.begin().rect(Rect::around(at, point(1.8, 1.8) * dot), 0.0).fill(theme.mail),
            false => pen.begin().disc(at, dot * 0.9).fill(theme.paper).stroke(theme.mail, (0.4 * dot).max(0.9)),
        };
    }
    for (at, crosses, (text, size)) in all().filter_map(|(at, crosses, payload)| Some((at, crosses, payload.as_ref()?)))
    {
        match crosses {
            true => pen.begin().rect(Rect::around(at, *size), 4.0).fill(theme.mail),
            false => {
                pen.begin().rect(Rect::around(at, *size).grown(-0.8), size.y).fill(theme.paper).stroke(theme.mail, 1.6)
            }
        };
        pen.write(text, font(picture), at, if crosses { theme.mail.contrast() } else { theme.mail }, None);
    }
    pen.alpha(1.0);
}

/// The mail that has landed, as a tag on its vertex. Mail that the combiner has merged shows as a stack.
pub fn paint_inboxes(picture: &Picture, room: &mut Room) {
    let Picture { pen, theme, frame, radius, .. } = *picture;
    let landed = picture.played(Beat::Barrier, 0.55, 0.85);
    if landed == 0.0 || radius < 6.0 {
        return;
    }
    pen.alpha(landed);
    let merged = frame.facts.waiting < frame.facts.delivered;
    let font = Font(font(picture).0 - 1.5, 650);
    for (vertex, arrived, text) in
        frame.inboxes.iter().filter(|(vertex, ..)| picture.view.holds(picture.spots[*vertex as usize]))
    {
        let (centre, rim) = (picture.spots[*vertex as usize], picture.size(*vertex));
        let corner = centre + point(-0.76, -0.76) * rim;
        let size = pen.measure(text, font) + point(0.9, 0.7) * font.0;
        let (across, up) = (0.95 * rim + 0.5 * size.x, 0.95 * rim + 0.5 * size.y);
        let (near, high) = (0.3 * rim + 0.5 * size.x, 0.3 * rim + 0.5 * size.y);
        let places =
            [point(-across, -high), point(-near, -up), point(across, -high), point(-across, high), point(across, high)];
        let free = (radius >= 18.0).then(|| room.find(size, places.map(|offset| ((), centre + offset)))).flatten();
        let Some(((), at)) = free else {
            pen.begin().disc(corner, 0.2 * radius + 1.8).stroke(theme.paper, 2.0).fill(theme.mail);
            continue;
        };
        let under = if merged { (*arrived).min(3) } else { 1 };
        for sheet in (0..under).rev() {
            let rect = Rect::around(at - point(3.0, 3.0) * sheet as f32, size);
            pen.begin().rect(rect, 4.0).fill(theme.paper.mix(theme.mail, 0.13)).stroke(theme.mail, 1.2);
        }
        pen.write(text, font, at, theme.mail.mix(theme.ink, 0.25), None);
    }
    pen.alpha(1.0);
}
