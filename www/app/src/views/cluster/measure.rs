//! This browser as a BSP machine: its own `g` and `L`, and how well they predict a run.

use leptos::prelude::*;
use superstep_wire::query::MeasureMachine;
use superstep_wire::{Machine, Measurement, counted};

use crate::state::App;
use crate::views::parts::{amount, problem, query_status};
use crate::views::plot::{Plot, plot, series};

pub fn measure(app: App) -> impl IntoView {
    let outcome = RwSignal::new(None);
    let query = app.manual_query::<MeasureMachine>(move |_, measured| outcome.set(Some(measured)));
    Effect::watch(move || app.scenario().track(), move |(), _, _| outcome.set(None), false);
    let shown = move || {
        outcome.get().map(|outcome| match outcome {
            Ok(measured) => results(app, &measured).into_any(),
            Err(error) => problem(&error).into_any(),
        })
    };
    view! {
        <div class="whole">
            <h2>"The real machine"</h2>
            <div class="beside">
                <p class="note">"Each thread of the pool sends and receives h messages, and all wait. A line through the times has slope g and intercept L."</p>
                <button class="small" on:click=move |_| query.start(MeasureMachine)>"Measure this browser"</button>
            </div>
            {query_status(query.status, move || query.cancel())}
        </div>
        {shown}
    }
}

fn results(app: App, Measurement { threads, samples, fit, forecast }: &Measurement) -> impl IntoView + use<> {
    let line = samples.iter().map(|sample| [sample.h as f64, 1e6 * (fit.g * sample.h as f64 + fit.l)]);
    let times = samples.iter().map(|sample| [sample.h as f64, 1e6 * sample.seconds]);
    let relations = vec![series("fit", "h", line), series("measured", "ink dots", times)];
    let by_superstep =
        |seconds: &[f64]| seconds.iter().zip(0..).map(|(seconds, i)| [f64::from(i), 1e6 * seconds]).collect::<Vec<_>>();
    let supersteps = vec![
        series("predicted", "w", by_superstep(&forecast.predicted)),
        series("measured", "ink dots", by_superstep(&forecast.measured)),
    ];
    let in_units = |seconds: f64| (100.0 * seconds.max(0.0) / forecast.unit).round().min(1e14) / 100.0;
    let machine = Machine { g: in_units(fit.g), l: in_units(fit.l) };
    view! {
        <div>
            {plot(Plot { x: "h", y: "Microseconds", series: relations, ..Plot::default() })}
            <p>{format!("On {}, g = {} ns and L = {} µs. The line has R² = {:.3}.", counted(*threads, "thread"), amount(1e9 * fit.g), amount(1e6 * fit.l), fit.r_squared)}</p>
        </div>
        <div>
            {plot(Plot { x: "superstep", y: "Microseconds", series: supersteps, ..Plot::default() })}
            <p>
                {format!("With a unit of work fitted at {} ns, the prediction is off by {:.0}%. ", amount(1e9 * forecast.unit), 100.0 * forecast.error)}
                {match forecast.unit > 0.0 {
                    true => view! { <button class="link" on:click=move |_| app.machine().set(machine)>"Use these prices"</button> }.into_any(),
                    false => "This run is so small that the engine never wakes the pool, and pays no L. Try a larger graph.".into_any(),
                }}
            </p>
        </div>
    }
}
