//! Paints a scene on a canvas.

use std::f64::consts::TAU;
use std::sync::{Arc, Weak};

use js_sys::{Array, Float32Array, Uint8Array};
use leptos::prelude::document;
use superstep_scene::kurbo::{Circle, CubicBez, Line, Point, Rect};
use superstep_scene::{Bitmap, BitmapSlot, Font, Paint, Platform, Primitive, Raster, Scene, SceneItem, SceneText};
use wasm_bindgen::{Clamped, JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

use crate::browser::{now, paint_in_worker};

pub struct CanvasPainter {
    pub canvas: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
    /// Each bitmap is copied to a canvas only once. When it is dropped, the next one takes over its canvas.
    bitmaps: Vec<(Weak<Bitmap>, CanvasPainter)>,
}

impl Platform for CanvasPainter {
    fn now(&self) -> f64 {
        now()
    }

    fn text_width(&self, text: &str, font: Font) -> f64 {
        self.set_font(font);
        self.context.measure_text(text).map_or(0.0, |metrics| metrics.width())
    }
}

/// Has bitmaps painted in a worker, so that no frame waits for one.
pub struct OnScreen<'a>(pub &'a CanvasPainter);

impl Platform for OnScreen<'_> {
    fn now(&self) -> f64 {
        self.0.now()
    }

    fn text_width(&self, text: &str, font: Font) -> f64 {
        self.0.text_width(text, font)
    }

    fn paint(&self, Raster { width, height, line_colour, shapes }: Raster, done: BitmapSlot) {
        let painted = paint_in_worker(width, height, line_colour, Float32Array::from(shapes.as_flattened()));
        leptos::task::spawn_local(async move {
            let (bytes, mut pixels) =
                (JsFuture::from(painted).await.map(Uint8Array::from), vec![[0; 4]; width * height]);
            let whole = bytes.into_iter().filter(|bytes| bytes.length() as usize == 4 * width * height);
            whole.for_each(|bytes| bytes.copy_to(pixels.as_flattened_mut()));
            done.get_or_init(|| Arc::new(Bitmap { width, height, pixels }));
        });
    }
}

impl CanvasPainter {
    pub fn new(canvas: HtmlCanvasElement) -> Option<Self> {
        let context = canvas.get_context("2d").ok()??.dyn_into().ok()?;
        Some(Self { canvas, context, bitmaps: Vec::new() })
    }

    /// On a canvas that is not in the page.
    pub fn detached() -> Option<Self> {
        Self::new(document().create_element("canvas").ok()?.dyn_into().ok()?)
    }

    /// Makes the canvas a copy of the bitmap.
    pub fn put(&self, bitmap: &Bitmap) {
        let (width, height) = (bitmap.width as u32, bitmap.height as u32);
        self.resize(width, height);
        let image = ImageData::new_with_u8_clamped_array_and_sh(Clamped(bitmap.pixels.as_flattened()), width, height);
        _ = image.and_then(|image| self.context.put_image_data(&image, 0.0, 0.0));
    }

    /// `density` is the number of the canvas's pixels to a CSS pixel.
    pub fn show(&mut self, scene: &Scene, density: f64) {
        let pixels = (scene.size * density).round();
        self.resize(pixels.width as u32, pixels.height as u32);
        _ = self.context.set_transform(density, 0.0, 0.0, density, 0.0, 0.0);
        self.context.clear_rect(0.0, 0.0, scene.size.width, scene.size.height);
        self.context.set_text_align("center");
        self.context.set_line_join("round");
        let mut current_opacity = None;
        for &(ref item, opacity) in &scene.items {
            if current_opacity.replace(opacity) != Some(opacity) {
                self.context.set_global_alpha(opacity);
            }
            match item {
                SceneItem::Path(path) => {
                    self.context.begin_path();
                    path.shapes.iter().for_each(|&shape| self.trace(shape));
                    path.paints.iter().for_each(|&paint| self.apply(paint));
                }
                SceneItem::Text(text) => self.write(text),
                SceneItem::Image(bitmap, rect) => _ = self.draw_image(bitmap, *rect),
            }
        }
    }

    /// Setting a canvas's size allocates it anew, even if the size is the same.
    fn resize(&self, width: u32, height: u32) {
        if (self.canvas.width(), self.canvas.height()) != (width, height) {
            self.canvas.set_width(width);
            self.canvas.set_height(height);
        }
    }

    fn trace(&self, shape: Primitive) {
        let context = &self.context;
        let polygon = |first: Point, others: &[Point]| {
            context.move_to(first.x, first.y);
            others.iter().for_each(|at| context.line_to(at.x, at.y));
            context.close_path();
        };
        match shape {
            Primitive::Circle(Circle { center, radius }) => {
                context.move_to(center.x + radius, center.y);
                _ = context.arc(center.x, center.y, radius, 0.0, TAU);
            }
            Primitive::Rect(rect) => {
                let Point { x, y } = rect.origin();
                _ = context.round_rect_with_f64(x, y, rect.width(), rect.height(), rect.radii().top_left);
            }
            Primitive::Curve(CubicBez { p0, p1, p2, p3 }) => {
                context.move_to(p0.x, p0.y);
                context.bezier_curve_to(p1.x, p1.y, p2.x, p2.y, p3.x, p3.y);
            }
            Primitive::Segment(Line { p0, p1 }) => polygon(p0, &[p1]),
            Primitive::Triangle([a, b, c]) => polygon(a, &[b, c]),
        }
    }

    fn apply(&self, paint: Paint) {
        let context = &self.context;
        match paint {
            Paint::Fill(colour) => {
                context.set_fill_style_str(&colour.css());
                context.fill();
            }
            Paint::Stroke { colour, width, dashes } => {
                context.set_stroke_style_str(&colour.css());
                context.set_line_width(width);
                let Some(dashes) = dashes else { return context.stroke() };
                _ = context.set_line_dash(&Array::from_iter(dashes.map(JsValue::from)));
                context.stroke();
                _ = context.set_line_dash(&Array::new());
            }
        }
    }

    fn set_font(&self, Font { size, weight }: Font) {
        self.context.set_font(&format!("{weight} {size:.1}px 'Inter Variable', system-ui, sans-serif"));
    }

    fn write(&self, SceneText { text, font, anchor, colour, halo }: &SceneText) {
        self.set_font(*font);
        if let Some((colour, width)) = halo {
            self.context.set_stroke_style_str(&colour.css());
            self.context.set_line_width(*width);
            _ = self.context.stroke_text(text, anchor.x, anchor.y);
        }
        self.context.set_fill_style_str(&colour.css());
        _ = self.context.fill_text(text, anchor.x, anchor.y);
    }

    fn draw_image(&mut self, bitmap: &Arc<Bitmap>, rect: Rect) -> Option<()> {
        let key = Arc::downgrade(bitmap);
        if !self.bitmaps.iter().any(|(known, _)| known.ptr_eq(&key)) {
            let unused = self.bitmaps.iter().position(|(known, _)| known.strong_count() == 0);
            let copy = unused.map(|index| self.bitmaps.swap_remove(index).1).or_else(Self::detached)?;
            copy.put(bitmap);
            self.bitmaps.push((key.clone(), copy));
        }
        let (_, Self { canvas, .. }) = self.bitmaps.iter().find(|(known, _)| known.ptr_eq(&key))?;
        let (x, y, width, height) = (rect.x0, rect.y0, rect.width(), rect.height());
        self.context.draw_image_with_html_canvas_element_and_dw_and_dh(canvas, x, y, width, height).ok()
    }
}
