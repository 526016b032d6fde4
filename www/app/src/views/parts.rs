//! Small pieces that several views share.

use std::ops::RangeInclusive;

use leptos::prelude::*;
use superstep_wire::Error;

use crate::narration::capital;
use crate::state::QueryStatus;

pub use superstep_scene::{amount, compact};

pub fn bytes(count: u64) -> String {
    let scaled = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")].into_iter().find(|(unit, _)| count as f64 >= *unit);
    scaled.map_or(format!("{count} B"), |(unit, name)| format!("{:.1} {name}", count as f64 / unit))
}

/// Text in which `backticks` mark code.
pub fn with_code(text: &str) -> impl IntoView + use<> {
    let part = |(i, part): (usize, &str)| match i % 2 {
        0 => part.to_owned().into_any(),
        _ => view! { <code>{part.to_owned()}</code> }.into_any(),
    };
    text.split('`').enumerate().map(part).collect_view()
}

pub fn fault(error: &Error) -> impl IntoView + use<> {
    let fault = error.fault();
    // A message that opens with a file's name keeps its case.
    let is_word = fault.message.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
    let cause = if is_word { capital(&fault.message) } else { fault.message.clone() };
    view! {
        {fault.location().map(|location| view! { <p class="place">{location}</p> })}
        <p class="cause">{with_code(&cause)}</p>
        {fault.call().map(|call| view! { <p>"At " {call} "."</p> })}
        {fault.hint.as_deref().map(|hint| view! { <p class="hint">{with_code(hint)}</p> })}
    }
}

pub fn problem(error: &Error) -> impl IntoView + use<> {
    view! { <div class="problem" role="alert">{fault(error)}</div> }
}

/// A query's progress with a Cancel button, or its error.
pub fn query_status(status: QueryStatus, cancel: impl Fn() + Copy + Send + Sync + 'static) -> impl IntoView {
    let progress = move || status.progress.get().unwrap_or_default();
    view! {
        <Show when=move || status.progress.read().is_some()>
            <div class="waiting">
                <p class="note">{move || progress().text} "…"</p>
                <progress aria-label="Working" value=move || progress().share />
                <button class="small" on:click=move |_| cancel()>"Cancel"</button>
            </div>
        </Show>
        {move || status.error.get().map(|error| problem(&error))}
    }
}

/// A button that unfolds a panel. One is open at a time.
pub fn menu(class: &'static str, summary: impl IntoView + 'static, panel: impl IntoView + 'static) -> impl IntoView {
    view! {
        <details class=format!("menu {class}") name="menu">
            <summary class="button">{summary}</summary>
            <div class="popover">{panel}</div>
        </details>
    }
}

pub fn close_menus() {
    document().query_selector(".menu[open]").ok().flatten().map(|menu| menu.remove_attribute("open"));
}

pub fn switch(label: &'static str, on: Signal<bool>, set: impl Fn(bool) + 'static) -> impl IntoView {
    view! {
        <label class="field">
            <span>{label}</span>
            <input type="checkbox" prop:checked=on on:change=move |event| set(event_target_checked(&event)) />
        </label>
    }
}

/// A whole number. One outside the range is pulled in once the user has done typing.
pub fn number_field(
    label: &'static str,
    range: RangeInclusive<u64>,
    value: Signal<u64>,
    set: impl Fn(u64) + Copy + 'static,
) -> impl IntoView {
    let (least, most) = range.into_inner();
    let typed = move |event: web_sys::Event| {
        let number = event_target_value(&event).parse().ok().filter(|number| (least..=most).contains(number));
        number.filter(|&number| number != value.get_untracked()).map(set);
    };
    let done = move |event: web_sys::Event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        let typed =
            input.value().parse::<f64>().map_or(value.get_untracked(), |number| (number as u64).clamp(least, most));
        input.set_value(&typed.to_string());
        set(typed);
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <input type="number" min=least max=most prop:value=move || value.get().to_string() on:input=typed on:change=done />
        </label>
    }
}

/// Moves `at` between 0 and `last`, by buttons or by a slider.
pub fn scrubber(unit: &'static str, at: RwSignal<usize>, last: Signal<usize>) -> impl IntoView {
    view! {
        <div class="field scrubber">
            <button aria-label=format!("Previous {unit}") aria-disabled=move || (at.get() == 0).to_string() on:click=move |_| at.update(|at| *at = at.saturating_sub(1))>"←"</button>
            <button aria-disabled=move || (at.get() >= last.get()).to_string() on:click=move |_| at.set(untrack(|| last.get().min(at.get() + 1)))>"Next " {unit}</button>
            <input type="range" aria-label=format!("Which {unit}") max=last prop:value=at on:input=move |event| at.set(event_target_value(&event).parse().unwrap_or(0)) />
        </div>
    }
}

/// A drop-down list of values, each with its title.
pub fn select_field<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    choices: Signal<Vec<(T, String)>>,
    chosen: Signal<T>,
    set: impl Fn(T) + 'static,
) -> impl IntoView {
    let option = move |(value, title): (T, String)| view! { <option prop:selected=move || chosen.get() == value>{title}</option> };
    let change = move |event: web_sys::Event| {
        let index = event_target::<web_sys::HtmlSelectElement>(&event).selected_index();
        choices.get_untracked().into_iter().nth(index as usize).into_iter().for_each(|(value, _)| set(value));
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <select aria-label=label on:change=change>{move || choices.get().into_iter().map(option).collect_view()}</select>
        </label>
    }
}
