//! The theme's colours, from the style sheet.

use leptos::prelude::{document, window};
use superstep_scene::{Rgb, Theme};

pub fn read_theme(dark: bool) -> Theme {
    let style = document().body().and_then(|body| window().get_computed_style(&body).ok()?);
    let colour = |name: &str| Rgb::from_css(&style.as_ref()?.get_property_value(name).ok()?);
    let [paper, ink, muted, faint, mail, accent, bad, work, wait] =
        ["--paper", "--ink", "--muted", "--faint", "--mail", "--accent", "--bad", "--work", "--wait"]
            .map(|name| colour(name).unwrap_or_default());
    Theme { dark, paper, ink, muted, faint, mail, accent, bad, work, wait }
}
