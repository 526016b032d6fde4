//! Keys, pasting, and clicks that close a menu.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::parts::close_menus;
use crate::browser::{file_of, happened_in};
use crate::state::{App, Panel, Position};

pub fn listen(app: App) {
    window_event_listener(ev::pointerdown, |event| {
        if !happened_in(&event, ".menu") {
            close_menus();
        }
    });
    window_event_listener(ev::paste, move |event| {
        let data = event.clipboard_data().filter(|_| !happened_in(&event, "input, textarea, .cm-editor"));
        let text =
            data.as_ref().and_then(|data| data.get_data("text/plain").ok()).filter(|text| !text.trim().is_empty());
        let file = text.map(|text| file_of("Pasted text", &text)).or_else(|| data?.files()?.get(0));
        file.into_iter().for_each(|file| app.open_file(file));
    });
    window_event_listener(ev::keydown, move |event| {
        let is_in_text = happened_in(&event, "textarea, .cm-editor, input[type=search], input[type=text]:not(.weight)");
        let is_editing = untrack(|| app.debug().is_on(Panel::Edit)) && !is_in_text;
        match event.key().to_lowercase().as_str() {
            key @ ("z" | "y") if !is_in_text && !app.is_embedded() && (event.ctrl_key() || event.meta_key()) => {
                event.prevent_default();
                return if key == "z" && !event.shift_key() { app.undo() } else { app.redo() };
            }
            "delete" | "backspace" if is_editing && !happened_in(&event, "input") => return app.delete_chosen(),
            _ => {}
        }
        if event.default_prevented() && !event.key().starts_with("Page")
            || event.ctrl_key()
            || event.meta_key()
            || event.alt_key()
        {
            return;
        }
        let beats = if event.shift_key() { 3 } else { 1 };
        let typing = happened_in(&event, "input:not([type=checkbox], [type=file]), select, textarea, .cm-editor");
        match event.key().as_str() {
            "Escape" if matches!(document().query_selector(".menu[open]"), Ok(Some(_))) => close_menus(),
            // A clicker must work wherever the focus was left.
            key @ ("PageDown" | "PageUp") if app.turn_page(key == "PageDown") => {}
            "PageDown" => app.step(beats),
            "PageUp" => app.step(-beats),
            _ if typing => return,
            "ArrowRight" => app.step(beats),
            "ArrowLeft" => app.step(-beats),
            " " if !happened_in(&event, "button, summary, input") => app.play_or_pause(),
            "Home" => app.go(Position::START),
            "End" => app.run_to_end(),
            "Escape" if untrack(|| app.is_catching_up()) => app.stop(),
            "Escape" if app.debug().highlight.read_untracked().is_some() => app.debug().highlight.set(None),
            "Escape" => app.display().selected.set(None),
            "/" => _ = document().get_element_by_id("find").map(|input| input.unchecked_into::<HtmlElement>().focus()),
            _ => return,
        }
        event.prevent_default();
    });
}
