//! For the classroom: lessons, predictions, exercises and the projector.

mod composer;
mod exercise;
mod lesson;
mod predict;
mod present;

use leptos::prelude::*;
use superstep_scenario::EXERCISES;
use superstep_wire::Value;

use super::items::item_list;
use super::parts::{close_menus, menu};
use crate::browser::picked;
use crate::state::{App, LESSONS, LessonPlace, Panel};
use crate::store::ItemKind;

pub use self::composer::composer;
pub use self::exercise::task;
pub use self::lesson::lesson;
pub use self::predict::predict;
pub use self::present::{leave_button, zoom};

/// Whether what was typed is `value`. A fraction need only be right to about two digits, or to the decimals that were typed.
fn agrees(typed: &str, value: &Value) -> bool {
    let plain = |text: &str| text.to_lowercase().replace('∞', "inf").replace('−', "-").replace([' ', '"', '\''], "");
    let (typed, exact) = (plain(typed), value.as_f64());
    let quotient = typed.split_once('/').and_then(|(a, b)| Some(a.parse::<f64>().ok()? / b.parse::<f64>().ok()?));
    let readings = [typed.replace(',', "").parse::<f64>().ok(), typed.replace(',', ".").parse().ok(), quotient];
    let decimals = typed.rsplit_once(['.', ',']).map_or(0, |(_, digits)| digits.len() as i32);
    let is_near = |(number, exact): (f64, f64)| {
        let rounding = if decimals > 1 && number != 0.0 { 0.500001 * 0.1f64.powi(decimals) } else { 0.0 };
        let is_close = (number - exact).abs() <= rounding.max(0.025 * exact.abs());
        number == exact || exact.fract() != 0.0 && exact.is_finite() && is_close
    };
    readings.into_iter().any(|number| number.zip(exact).is_some_and(is_near)) || typed == plain(&value.to_string())
}

pub fn teach_menu(app: App) -> impl IntoView {
    let lesson = move |(name, markdown): (&'static str, &'static str)| {
        let open = move |_| {
            app.open_lesson(name, LessonPlace::default());
            close_menus();
        };
        let current = move || (app.teaching().name.read().as_deref() == Some(name)).to_string();
        view! { <li><button class="item" aria-current=current on:click=open><b>{markdown.lines().next().map(|title| title.trim_start_matches("# "))}</b></button></li> }
    };
    let exercise = move |(name, title, _): (&'static str, &'static str, &str)| {
        let open = move |_| {
            app.open_ready_exercise(name);
            close_menus();
        };
        view! { <li><button class="item" on:click=open><b>{title}</b></button></li> }
    };
    let item = move |title: &'static str, about: &'static str, act: fn(App)| {
        let click = move |_| {
            close_menus();
            act(app);
        };
        view! { <button class="item" on:click=click><b>{title}</b> <small>{about}</small></button> }
    };
    let open = move |event| {
        picked(&event).into_iter().for_each(|file| app.open_file(file));
        close_menus();
    };
    let panel = view! {
        <div>
            {item_list(app, "Your lessons", &[ItemKind::Lesson])}
            <h2>"Five minutes each"</h2>
            <ol class="lessons">{LESSONS.map(lesson)}</ol>
        </div>
        <div>
            <h2>"For the teacher"</h2>
            {item("Present", "Full screen, large type, and a clicker.", present::start)}
            {item("Predict, then reveal", "Hide the next superstep, and ask what it holds.", |app| app.debug().panel.set(Some(Panel::Predict)))}
            {item("Make an exercise", "A prediction, a bug to find or a program to write, as a link.", |app| app.debug().panel.set(Some(Panel::Compose)))}
            <label class="button item"><b>"Open your own lesson"</b> <small>"A Markdown file with scenarios in it."</small> <input class="unseen" type="file" accept=".md" on:change=open /></label>
            <h2>"Exercises"</h2>
            <ol class="lessons">{EXERCISES.map(exercise)}</ol>
            {item_list(app, "Your exercises", &[ItemKind::Exercise])}
        </div>
    };
    menu("right double teach", "Lessons", panel)
}
