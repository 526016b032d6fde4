//! A scene as an SVG file.

use std::fmt::Write;

use kurbo::{Circle, CubicBez, Line, Point, Rect, Size};

use crate::scene::{Bitmap, Paint, Primitive, Scene, SceneItem, SceneText};

const STYLE: &str = r#"font-family="Inter, Helvetica, Arial, sans-serif" text-anchor="middle" stroke-linejoin="round" xml:space="preserve""#;

impl Scene {
    /// `image_url` encodes a bitmap as a data URL.
    pub fn to_svg(&self, image_url: impl Fn(&Bitmap) -> String) -> String {
        let Size { width, height } = self.size;
        let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
        let mut svg = format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size} {STYLE}>\n");
        for (item, opacity) in &self.items {
            let opacity = if *opacity < 1.0 { format!(r#" opacity="{opacity:.2}""#) } else { String::new() };
            let mut element = |tag: &str, attributes: String, content: &str| {
                _ = writeln!(svg, "<{tag} {attributes}{opacity}>{content}</{tag}>");
            };
            match item {
                SceneItem::Path(path) => {
                    let mut data = String::new();
                    path.shapes.iter().for_each(|&shape| trace(shape, &mut data));
                    for &paint in &path.paints {
                        element("path", format!(r#"d="{}" {}"#, data.trim_end(), paint_attributes(paint)), "");
                    }
                }
                SceneItem::Text(label) => element("text", text_attributes(label), &escaped(&label.text)),
                SceneItem::Image(bitmap, rect) => {
                    let [x, y, width, height] = [rect.x0, rect.y0, rect.width(), rect.height()].map(rounded);
                    let place = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#);
                    element("image", format!(r#"{place} href="{}""#, image_url(bitmap)), "");
                }
            }
        }
        svg + "</svg>\n"
    }
}

fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

/// Appends a shape to a path's data.
fn trace(shape: Primitive, data: &mut String) {
    let mut command = |letter: char, numbers: &[f64]| {
        data.push(letter);
        numbers.iter().for_each(|&number| _ = write!(data, "{} ", rounded(number)));
    };
    let mut polygon = |corners: &[Point]| {
        corners.iter().enumerate().for_each(|(i, at)| command(if i == 0 { 'M' } else { 'L' }, &[at.x, at.y]));
        command('Z', &[]);
    };
    match shape {
        Primitive::Segment(Line { p0, p1 }) => polygon(&[p0, p1]),
        Primitive::Triangle(corners) => polygon(&corners),
        Primitive::Curve(CubicBez { p0, p1, p2, p3 }) => {
            command('M', &[p0.x, p0.y]);
            command('C', &[p1.x, p1.y, p2.x, p2.y, p3.x, p3.y]);
        }
        Primitive::Circle(Circle { center, radius: r }) => {
            command('M', &[center.x + r, center.y]);
            [-r, r].iter().for_each(|side| command('A', &[r, r, 0.0, 0.0, 1.0, center.x + side, center.y]));
        }
        Primitive::Rect(rect) => {
            let (Rect { x0, y0, x1, y1 }, r) = (rect.rect(), rect.radii().top_left);
            command('M', &[x0 + r, y0]);
            for [x, y, dx, dy] in [[x1 - r, y0, r, r], [x1, y1 - r, -r, r], [x0 + r, y1, -r, -r], [x0, y0 + r, r, -r]] {
                command('L', &[x, y]);
                command('a', &[r, r, 0.0, 0.0, 1.0, dx, dy]);
            }
            command('Z', &[]);
        }
    }
}

fn paint_attributes(paint: Paint) -> String {
    match paint {
        Paint::Fill(colour) => format!(r#"fill="{}""#, colour.css()),
        Paint::Stroke { colour, width, dashes } => {
            let dashes = dashes.map(|[dash, gap]| format!(r#" stroke-dasharray="{dash:.1} {gap:.1}""#));
            format!(r#"fill="none" stroke="{}" stroke-width="{width:.2}"{}"#, colour.css(), dashes.unwrap_or_default())
        }
    }
}

fn text_attributes(SceneText { font, anchor: Point { x, y }, colour, halo, .. }: &SceneText) -> String {
    // SVG 1.1 has weights only in hundreds.
    let (size, weight, colour) = (font.size, (font.weight + 49) / 100 * 100, colour.css());
    let halo = halo.map_or(String::new(), |(colour, width)| {
        format!(r#" stroke="{}" stroke-width="{width:.1}" paint-order="stroke""#, colour.css())
    });
    format!(r#"x="{x:.1}" y="{y:.1}" font-size="{size:.1}" font-weight="{weight}" fill="{colour}"{halo}"#)
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        // XML cannot hold these at all.
        c if c.is_control() || c == '\u{fffe}' || c == '\u{ffff}' => '\u{fffd}'.into(),
        c => String::from(c),
    };
    text.chars().map(escape).collect()
}
