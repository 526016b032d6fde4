//! Scenes as SVG and PNG files.

use leptos::prelude::*;
use superstep_scene::{Bitmap, Platform, Scene, cost_chart};

use super::painter::CanvasPainter;
use super::theme::read_theme;
use crate::browser::{download, download_canvas};
use crate::state::{App, PrintAs};

/// A PNG's pixels to a CSS pixel.
const PNG_DENSITY: f64 = 2.0;

pub fn save_scene(stem: &str, format: PrintAs, make: impl FnOnce(&dyn Platform) -> Option<Scene>) {
    let Some(mut painter) = CanvasPainter::detached() else { return };
    let Some(scene) = make(&painter) else { return };
    match format {
        PrintAs::Svg => {
            let data_url = |bitmap: &Bitmap| {
                painter.put(bitmap);
                painter.canvas.to_data_url().unwrap_or_default()
            };
            download(&format!("{stem}.svg"), &scene.to_svg(data_url));
        }
        PrintAs::Png => {
            painter.show(&scene, PNG_DENSITY);
            download_canvas(&format!("{stem}.png"), &painter.canvas);
        }
    }
}

/// For a scene without bitmaps, to stand in the page. Its texts are escaped.
pub fn scene_as_svg(make: impl FnOnce(&dyn Platform) -> Scene) -> Option<String> {
    Some(make(&CanvasPainter::detached()?).to_svg(|_| String::new()))
}

pub fn save_cost_chart(app: App, format: PrintAs) {
    let (machine, steps, theme) = (app.machine().get(), app.run().steps.get(), read_theme(app.display().dark.get()));
    save_scene(&app.file_stem("cost"), format, |platform| {
        Some(cost_chart(&steps, app.is_whole_run(), machine, &theme, platform))
    });
}
