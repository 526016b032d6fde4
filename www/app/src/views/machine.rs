//! The prices `g` and `L`, and the real threads under the simulated workers.

use leptos::prelude::*;
use superstep_wire::{Machine, counted};

use crate::state::App;

/// A slider's stops. They spread out, since a large graph needs a far larger `L` to feel it.
fn stops(decades: i32) -> Vec<f64> {
    let decade =
        |power| [1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0].map(|digits| (digits * 10f64.powi(power)).round());
    (0..10).map(f64::from).chain((1..decades).flat_map(decade)).chain([10f64.powi(decades)]).collect()
}

fn price(
    app: App,
    class: &'static str,
    label: Signal<String>,
    decades: i32,
    of: fn(&mut Machine) -> &mut f64,
) -> impl IntoView {
    let (value, stops) = (Memo::new(move |_| *of(&mut app.machine().get())), StoredValue::new(stops(decades)));
    let set = move |price: Option<f64>| _ = price.map(|price| *of(&mut app.machine().write()) = price);
    let stop = move || stops.read_value().partition_point(|stop| *stop < value.get());
    let typed = move |event| set(event_target_value(&event).parse().ok().filter(|price| (0.0..=1e12).contains(price)));
    let done =
        move |event| event_target::<web_sys::HtmlInputElement>(&event).set_value_as_number(value.get_untracked());
    let slid = move |event| {
        set(event_target_value(&event).parse().ok().and_then(|stop: usize| stops.read_value().get(stop).copied()))
    };
    let last = stops.read_value().len() - 1;
    view! {
        <label class="field">
            <span>{label}</span>
            <input type="number" min="0" step="any" prop:value=value on:input=typed on:change=done />
        </label>
        <input type="range" class=class aria-label=format!("{} slider", &label.read_untracked()[..1]) aria-valuetext=value max=last prop:value=stop on:input=slid />
    }
}

pub fn machine(app: App) -> impl IntoView {
    let isolated = js_sys::Reflect::get(&window(), &"crossOriginIsolated".into()).is_ok_and(|flag| flag.is_truthy());
    let threads = move |threads: u32| {
        view! {
            <p class="note" data-threads-used=app.run().threads_used>
                "The engine runs on " <span>{counted(threads, "thread")}</span>
                {if isolated { "." } else { ", as this page is not cross-origin isolated." }}
            </p>
        }
    };
    view! {
        <section class="machine">
            <h2>"Machine"</h2>
            <Show when=move || !app.is_async() fallback=|| view! { <p>"Async has no barriers, so nothing here costs w + h·g + L. Count the updates."</p> }>
                {price(app, "h", Signal::derive(move || format!("g, per {}", app.traffic_unit())), 2, |machine| &mut machine.g)}
                {price(app, "l", "L, per barrier".to_owned().into(), 5, |machine| &mut machine.l)}
            </Show>
            {move || app.run().slow.get().map(|slow| view! { <p class="note">{format!("Worker {} is {} times as slow.", slow.worker, slow.factor)}</p> })}
            {move || app.run().threads.get().map(threads)}
        </section>
    }
}
