//! The projector: full screen, with everything drawn larger.

use leptos::ev;
use leptos::prelude::*;

use crate::state::App;

/// The page is laid out as if the screen had this size.
const SIZE: [f64; 2] = [720.0, 405.0];

pub fn start(app: App) {
    app.teaching().presenting.set(true);
    // A browser that refuses still gets the large type.
    document().document_element().map(|root| root.request_fullscreen());
}

/// How many times as large everything is.
pub fn zoom(app: App) -> Memo<f64> {
    let resized = Trigger::new();
    window_event_listener(ev::resize, move |_| resized.notify());
    window_event_listener(ev::fullscreenchange, move |_| {
        if document().fullscreen_element().is_none() {
            app.teaching().presenting.set(false);
        }
    });
    Memo::new(move |_| {
        resized.track();
        let [width, height] = [window().inner_width(), window().inner_height()]
            .map(|side| side.ok().and_then(|side| side.as_f64()).unwrap_or(0.0));
        if app.teaching().presenting.get() { (width / SIZE[0]).min(height / SIZE[1]).max(1.0) } else { 1.0 }
    })
}

pub fn leave_button(app: App) -> impl IntoView {
    let leave = move |_| {
        app.teaching().presenting.set(false);
        if document().fullscreen_element().is_some() {
            document().exit_fullscreen();
        }
    };
    view! { <button class="leave" hidden=move || !app.teaching().presenting.get() on:click=leave>"Stop presenting"</button> }
}
