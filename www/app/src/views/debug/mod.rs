//! The debugger's panels, and the ways into them.

mod awake;
mod breakpoints;
mod check;
mod compare;
mod gutter;
mod stepper;
mod why;

use leptos::prelude::*;

pub use self::awake::awake;
pub use self::breakpoints::breakpoints;
pub use self::check::{check, finding_title, offer, open_smallest};
pub use self::compare::{compare, programs};
pub use self::gutter::sync_editor_marks;
pub use self::stepper::stepper;
pub use self::why::why;
use super::parts::{close_menus, menu, switch};
use crate::state::{App, Panel};

const PANELS: [(Panel, &str, &str); 3] = [
    (Panel::Check, "Check this program", "Does it halt? Does the order of mail or the combiner matter?"),
    (Panel::Compare, "Compare two runs", "Beside another program, or this one before your edits."),
    (Panel::Breakpoints, "Breakpoints and filters", "Stop at a line, a change or a condition."),
];

pub fn debug_menu(app: App) -> impl IntoView {
    let item = move |(panel, title, about): (Panel, &'static str, &'static str)| {
        let open = move |_| {
            app.debug().panel.set(Some(panel));
            close_menus();
        };
        view! { <button class="item" on:click=open><b>{title}</b> <small>{about}</small></button> }
    };
    let counting = Signal::derive(move || gutter::is_counting(app));
    let panel = view! {
        {PANELS.map(item)}
        {switch("Count lines in the gutter", counting, move |on| app.debug().counts_lines.set(Some(on)))}
        <p class="note">"To ask why, or to step through code, click a " {move || app.subject()} "."</p>
    };
    menu("quiet right", "Debug", panel)
}
