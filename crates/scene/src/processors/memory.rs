//! Each processor's lists as strips of cells, and its matrices as grids.

use kurbo::{Point, Rect, Size};
use superstep_wire::{ListCell, ListView, Value};

use super::Lanes;
use crate::builder::SceneBuilder;
use crate::position::Beat;
use crate::scene::Font;

type Targets = Vec<(Rect, u32, Option<ListCell>)>;

const GAP: f64 = 10.0;
const SMALLEST_TEXT: f64 = 9.0;

/// A list's room, which is the same in every lane so that cells line up.
struct ListShape<'a> {
    name: &'a str,
    is_matrix: bool,
    rows: usize,
    columns: usize,
    /// In characters.
    widest: usize,
}

/// As much of a value as a cell has room for.
fn text(value: &Value, most: usize) -> String {
    match value {
        Value::None => String::new(),
        Value::Float(number) if number.fract() != 0.0 && (0.005..1000.0).contains(&number.abs()) => {
            let whole = format!("{:.0}", number.trunc()).len();
            format!("{number:.*}", most.saturating_sub(whole + 1).clamp(1, 2))
        }
        _ => value.brief(most.max(12)),
    }
}

fn shapes<'a>(lanes: &Lanes<'a>) -> Vec<ListShape<'a>> {
    let mut shapes = Vec::<ListShape<'a>>::new();
    for list in lanes.input.step.processors.iter().flat_map(|processor| &processor.lists) {
        let columns = list.columns.unwrap_or(list.cells.len()).max(1);
        let rows = list.cells.len().div_ceil(columns).max(1);
        let widest =
            list.cells.iter().flatten().take(64).map(|value| text(value, 5).chars().count()).max().unwrap_or(1);
        match shapes.iter_mut().find(|shape| shape.name == list.name && shape.is_matrix == list.columns.is_some()) {
            Some(it) => {
                (it.rows, it.columns, it.widest) = (it.rows.max(rows), it.columns.max(columns), it.widest.max(widest))
            }
            None => {
                shapes.push(ListShape { name: &list.name, is_matrix: list.columns.is_some(), rows, columns, widest })
            }
        }
    }
    shapes
}

/// For each shape, its name's place, its first cell's, and the size of a cell. Heights count from the lane's middle.
fn arrange(lanes: &Lanes<'_>, shapes: &[ListShape<'_>], out: &SceneBuilder<'_>) -> Vec<(Option<Point>, Point, Size)> {
    let (mut left, right, font) = (lanes.columns[2] + 14.0, lanes.columns[3] - 8.0, lanes.font);
    let room = lanes.pitch - (0.14 * lanes.pitch).min(12.0);
    let matrices = shapes.iter().filter(|shape| shape.is_matrix).count();
    let strips = shapes.len() - matrices;
    let share = (right - left) * if strips > 0 { 0.55 } else { 1.0 } / matrices.max(1) as f64;
    let row = (room / strips.max(1) as f64).min(2.0 * font.size);
    let longest_name = 0.3 * (right - left);
    let name_width = |shape: &ListShape<'_>| (out.measure(shape.name, font).width + 6.0).min(longest_name);
    let wanted = |shape: &ListShape<'_>, height: f64| height.max(0.64 * font.size * shape.widest as f64 + 10.0);
    let mut places = vec![(None, Point::ZERO, Size::ZERO); shapes.len()];
    for (shape, place) in shapes.iter().zip(&mut places).filter(|(shape, _)| shape.is_matrix) {
        let name = if room > font.size { name_width(shape) } else { 0.0 };
        let height = (room / shape.rows as f64).min(2.0 * font.size);
        let width = ((share - name - GAP) / shape.columns as f64).min(wanted(shape, height)).max(0.1);
        let first = Point::new(left + name, -height * shape.rows as f64 / 2.0);
        *place = ((name > 0.0).then_some(Point::new(left + name - 6.0, 0.0)), first, Size::new(width, height));
        left += name + width * shape.columns as f64 + GAP;
    }
    let is_named = row > SMALLEST_TEXT + 2.0;
    let name = shapes.iter().filter(|it| !it.is_matrix && is_named).map(name_width).fold(0.0, f64::max);
    for (nth, (shape, place)) in shapes.iter().zip(&mut places).filter(|(shape, _)| !shape.is_matrix).enumerate() {
        let (top, height) = (row * (nth as f64 - strips as f64 / 2.0), 0.88 * row);
        let width = ((right - left - name) / shape.columns as f64).min(wanted(shape, height.max(16.0))).max(0.1);
        let label = is_named.then_some(Point::new(left + name - 6.0, top + row / 2.0));
        *place = (label, Point::new(left + name, top + 0.06 * row), Size::new(width, height));
    }
    places
}

pub(super) fn draw(lanes: &Lanes<'_>, out: &mut SceneBuilder<'_>, targets: &mut Targets) {
    let (shapes, theme) = (shapes(lanes), lanes.input.theme);
    if shapes.is_empty() {
        let texts = ["Registered lists will show here".to_owned(), "No lists yet".to_owned()];
        let place = [lanes.columns[2] + 8.0, lanes.columns[3], f64::midpoint(lanes.top, lanes.bottom())];
        return lanes.label(out, &texts, Font::new(lanes.font.size, 400), place, theme.muted);
    }
    let places = arrange(lanes, &shapes, out);
    for (pid, processor) in (0..).zip(&lanes.input.step.processors) {
        let down = (0.0, lanes.middle(pid));
        for list in processor.lists.iter().filter(|list| list.is_registered || lanes.input.beat == Some(Beat::Barrier))
        {
            let is_own = |shape: &ListShape<'_>| shape.name == list.name && shape.is_matrix == list.columns.is_some();
            let Some(&(label, first, cell)) = shapes.iter().position(is_own).map(|nth| &places[nth]) else { continue };
            if let Some(end) = label {
                let font = Font::new(lanes.font.size.min(cell.height + 2.0).max(SMALLEST_TEXT + 1.0), 500);
                let room = end.x - lanes.columns[2] - 7.0;
                let fits = |name: &String| out.measure(name, font).width <= room;
                let mut names = (1..=list.name.chars().count().min(24))
                    .rev()
                    .map(|most| superstep_wire::abridged(&list.name, most));
                let name = names.find(fits).unwrap_or_default();
                let centre = end - (out.measure(&name, font).width / 2.0, 0.0) + down;
                out.text(&name, font, centre, theme.muted, None);
            }
            cells(lanes, pid, list, Rect::from_origin_size(first + down, cell), out, targets);
        }
    }
}

fn cells(lanes: &Lanes<'_>, pid: u32, list: &ListView, first: Rect, out: &mut SceneBuilder<'_>, targets: &mut Targets) {
    let (input, theme, landing) = (lanes.input, lanes.input.theme, lanes.progress(Beat::Barrier));
    let (side, columns) = (usize::from(input.beat == Some(Beat::Barrier)), list.columns.unwrap_or(usize::MAX));
    let font = Font::new(lanes.font.size.min(0.72 * first.height()).min(0.62 * first.width()), 550);
    let texts: Vec<String> = list.cells.iter().map(|cell| text(&cell[side], 5)).collect();
    let widest = texts.iter().max_by_key(|text| text.chars().count()).map_or(0.0, |it| out.measure(it, font).width);
    let font = Font::new(font.size * ((first.width() - 3.0) / widest.max(1.0)).min(1.0), font.weight);
    let has_text = font.size >= SMALLEST_TEXT;
    let magnitude = |value: &Value| value.as_f64().map(f64::abs).filter(|it| it.is_finite());
    let all = input.step.processors.iter().flat_map(|it| &it.lists).filter(|it| it.name == list.name && !has_text);
    let largest = all.flat_map(|it| it.cells.iter().flatten().filter_map(magnitude)).fold(f64::MIN_POSITIVE, f64::max);
    let (gap, mut last) = ((first.width().min(first.height()) / 14.0).min(1.0), first);
    for (nth, ((cell, &landed), text)) in list.cells.iter().zip(&list.landed).zip(&texts).enumerate() {
        let rect =
            first + kurbo::Vec2::new(first.width() * (nth % columns) as f64, first.height() * (nth / columns) as f64);
        // Where no text fits, the shade tells the size of the value.
        let shade = match &cell[side] {
            Value::None => 0.05,
            value => magnitude(value).filter(|_| !has_text).map_or(0.17, |size| 0.17 + 0.7 * size / largest),
        };
        let usual = theme.paper.mix(if cell[side] == Value::None { theme.ink } else { theme.work }, shade);
        let lit = theme.mail.mix(theme.paper, if has_text { 0.0 } else { 0.6 - 0.6 * shade });
        let fill = if landed { usual.mix(lit, landing) } else { usual };
        let shape = out.rect(rect.inset(-gap), 3.0 * gap).fill(fill);
        let own = list.cell(nth);
        if input.selected == Some(pid) && own.is_some() && own.as_ref() == input.selected_cell {
            shape.stroke(theme.ink, 2.0);
        }
        if has_text {
            out.text(text, font, rect.center(), fill.contrast(), None);
        }
        targets.push((rect, pid, own));
        last = rect;
    }
    if list.is_cut && first.height() > 5.0 {
        out.text("…", Font::new(11.0, 600), Point::new(last.x1 + 6.0, last.center().y), theme.muted, None);
    }
}
