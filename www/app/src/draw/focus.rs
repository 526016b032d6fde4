//! What the debugger points at: vertices in a spotlight, and a chain of causes. All else goes behind a veil.

use superstep_wire::Chain;

use super::geometry::{Rect, Room, point};
use super::pen::Font;
use super::picture::{LEGIBLE, Picture};
use super::specks::Specks;
use super::vertices::{self, Label};

/// More vertices than this get no ring, and more than this no name while they are small.
const MOST_RINGS: usize = 600;
const MOST_NAMED: usize = 40;

pub fn paint(picture: &Picture, mut names: Vec<Label>, specks: &mut Specks) {
    let Picture { pen, theme, chain, lit, view, radius, .. } = *picture;
    let links = chain.map_or(&[][..], |Chain { links }| links);
    if lit.is_none() && links.is_empty() {
        return specks.forget();
    }
    pen.alpha(0.64);
    pen.begin().rect(view, 0.0).fill(theme.paper).alpha(1.0);

    let is_known = |vertex: &u32| (*vertex as usize) < picture.spots.len();
    let on_chain = links.iter().map(|link| link.vertex.slot);
    let mut shown: Vec<u32> = lit.into_iter().flatten().copied().chain(on_chain).filter(is_known).collect();
    shown.retain(|&vertex| view.holds(picture.spots[vertex as usize]) && picture.presence(vertex) > 0.0);
    shown.sort_unstable();
    shown.dedup();

    let (width, head) = ((0.12 * radius).clamp(2.0, 3.5), (0.25 * radius + 7.0).min(15.0));
    for pair in links.windows(2) {
        let [from, to] = [pair[0].vertex.slot, pair[1].vertex.slot];
        if from == to || !is_known(&from) || !is_known(&to) {
            continue;
        }
        let curve = picture.along([from, to]);
        let head = head.min(0.6 * curve.span());
        pen.begin().shaft(curve, head).stroke(theme.accent, width).begin().head(curve, head).fill(theme.accent);
        let message = pair[1].causes.iter().find(|cause| cause.vertex.as_ref() == Some(&pair[0].vertex));
        if let Some(text) = message.filter(|_| radius >= LEGIBLE).map(|cause| cause.value.brief(9)) {
            let font = Font((0.46 * radius).clamp(10.0, 14.0), 650);
            let size = pen.measure(&text, font) + point(0.9, 0.6) * font.0;
            if size.x + 2.0 * head < curve.span() {
                pen.begin().rect(Rect::around(curve.at(0.45), size), size.y).fill(theme.accent);
                pen.write(&text, font, curve.at(0.45), theme.accent.contrast(), None);
            }
        }
    }
    if shown.len() <= MOST_RINGS {
        for &vertex in &shown {
            let size = picture.size(vertex).max(2.5);
            pen.begin()
                .disc(picture.spots[vertex as usize], size * 1.04 + 2.0)
                .fill(theme.paper)
                .stroke(theme.accent, 2.0);
        }
    }
    vertices::paint(picture, &shown, specks);
    if radius < LEGIBLE && shown.len() <= MOST_NAMED {
        let mut room = Room::default();
        shown.iter().for_each(|&vertex| room.take(Rect::around(picture.spots[vertex as usize], point(6.0, 6.0))));
        names = vertices::place_names(picture, &shown, &mut room);
    }
    names.retain(|label| shown.binary_search(&label.vertex).is_ok());
    vertices::paint_names(picture, &names);
}
