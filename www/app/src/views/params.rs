//! The form made from a program's `PARAMS`.

use leptos::prelude::*;
use superstep_wire::{GasSchedule, Model, QueueOrder, Value};

use super::parts::{number_field, select_field, switch};
use crate::state::{App, Panel, Position};

pub fn params(app: App) -> impl IntoView {
    let params = Memo::new(move |_| app.run().outline.read().params.clone());
    let (has_combiner, is_random) = (
        move || app.run().outline.read().has_combiner && !app.is_async(),
        move || {
            app.run().outline.read().reads_random
                || app.is_async() && app.scenario().read().options.order == QueueOrder::Random
        },
    );
    let is_gas = move || app.run().outline.read().model == Model::Gas;
    let options = Memo::new(move |_| app.scenario().read().options.clone());
    let field = move |(name, default): (String, Value)| {
        let key = StoredValue::new(name.clone());
        let given = Memo::new(move |_| {
            app.scenario()
                .read()
                .params
                .iter()
                .find(|(name, _)| *name == key.get_value())
                .map(|(_, value)| value.clone())
        });
        let usual = move || {
            let info =
                app.run().info.get().filter(|_| given.read().is_none() && app.run().not_started.read().is_none());
            let resolved =
                info.and_then(|info| Some(info.params.iter().find(|(name, _)| *name == key.get_value())?.1.clone()));
            resolved.unwrap_or_else(|| default.to_string())
        };
        view! {
            <label class="field">
                <span>{name}</span>
                <input
                    type="text"
                    spellcheck="false"
                    autocomplete="off"
                    placeholder=usual
                    prop:value=move || given.get().unwrap_or_default()
                    on:change=move |event| app.set_param(&key.get_value(), &event_target_value(&event))
                />
            </label>
        }
    };
    view! {
        <div class="params" hidden=move || params.read().is_empty() && !has_combiner() && !is_random() && !is_gas()>
            <h2>"Parameters"</h2>
            <div class="fields">
                {move || params.get().into_iter().map(field).collect_view()}
                <Show when=is_gas>
                    {select_field("schedule", GasSchedule::ALL.map(|it| (it, it.name().to_owned())).to_vec().into(), Signal::derive(move || options.read().schedule), move |schedule| {
                        app.go(Position::START);
                        app.debug().close(Panel::Why);
                        app.change(|scenario| scenario.options.schedule = schedule);
                    })}
                </Show>
                <Show when=move || app.is_async()>
                    {select_field("order", QueueOrder::ALL.map(|it| (it, it.name().to_owned())).to_vec().into(), Signal::derive(move || options.read().order), move |order| app.change(|scenario| scenario.options.order = order))}
                </Show>
                <Show when=is_random>
                    {number_field("seed", 0..=u32::MAX.into(), Signal::derive(move || options.read().seed), move |seed| app.change(|scenario| scenario.options.seed = seed))}
                </Show>
                <Show when=has_combiner>
                    {switch("combiner", Signal::derive(move || options.read().combiner), move |on| app.change(|scenario| scenario.options.combiner = on))}
                </Show>
            </div>
        </div>
    }
}
