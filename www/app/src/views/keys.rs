//! Keys, pasting, and clicks that close a menu.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::parts::close_menus;
use crate::browser::happened_in;
use crate::state::{App, Panel, Position};

pub fn listen(app: App) {
    // Space presses a control only for someone who has come to it by keyboard.
    let has_tabbed = StoredValue::new(false);
    let plays = move |event: &KeyboardEvent| {
        let is_in_text = happened_in(event, "textarea, .cm-editor, input:is([type=search], [type=text])");
        let is_pressing = has_tabbed.get_value() && happened_in(event, "button, summary, input, select");
        event.key() == " " && !is_in_text && !is_pressing
    };
    window_event_listener(ev::keyup, move |event| {
        if plays(&event) {
            event.prevent_default();
        }
    });
    window_event_listener(ev::pointerdown, move |event| {
        has_tabbed.set_value(false);
        if !happened_in(&event, ".menu") {
            close_menus();
        }
    });
    window_event_listener(ev::paste, move |event| {
        let data = event.clipboard_data().filter(|_| !happened_in(&event, "input, textarea, .cm-editor"));
        let text =
            data.as_ref().and_then(|data| data.get_data("text/plain").ok()).filter(|text| !text.trim().is_empty());
        match text {
            Some(text) => app.open_pasted(&text),
            None => data.and_then(|data| data.files()?.get(0)).into_iter().for_each(|file| app.open_file(file)),
        }
    });
    window_event_listener(ev::keydown, move |event| {
        let is_in_text = happened_in(&event, "textarea, .cm-editor, input[type=search], input[type=text]:not(.weight)");
        let is_editing = untrack(|| app.debug().is_on(Panel::Edit)) && !is_in_text;
        match event.key().to_lowercase().as_str() {
            key @ ("z" | "y") if !is_in_text && !app.is_embedded() && (event.ctrl_key() || event.meta_key()) => {
                event.prevent_default();
                return if key == "z" && !event.shift_key() { app.undo() } else { app.redo() };
            }
            "delete" | "backspace" if is_editing && happened_in(&event, "canvas") => return app.delete_chosen(),
            "tab" => has_tabbed.set_value(true),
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
            " " if plays(&event) => app.play_or_pause(),
            _ if typing => return,
            "ArrowRight" => app.step(beats),
            "ArrowLeft" => app.step(-beats),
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
