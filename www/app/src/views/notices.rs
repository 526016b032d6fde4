//! The notices over the stage: errors, progress, and what was read from a file.

use leptos::prelude::*;

use super::debug::offer;
use super::graph::{file_summary, remedies};
use super::items::storage_notice;
use super::parts::fault;
use crate::narration::capital;
use crate::state::{App, Panel};

pub fn notices(app: App) -> impl IntoView {
    let error_notice = move |error: superstep_wire::Error| {
        view! {
            <div class="notice problem" role="alert">
                <div>
                    {fault(&error)}
                    {app.refused_file().read().is_some().then(|| remedies(app, error.fault().remedies.clone()))}
                    <button class="small" hidden=move || !matches!(*app.refused_file().read(), Some((_, Some(_)))) || app.debug().is_on(Panel::Reading) on:click=move |_| app.debug().panel.set(Some(Panel::Reading))>"Read it another way"</button>
                </div>
                <button class="close" aria-label="Dismiss" on:click=move |_| { app.notice().set(None); app.refused_file().set(None); } />
            </div>
        }
    };
    let remark = move |text: String| {
        view! { <div class="notice" aria-live="polite"><p>{text}</p> <button class="close" aria-label="Dismiss" on:click=move |_| app.remark().set(None) /></div> }
    };
    let doing = Memo::new(move |_| match () {
        () if app.run().threads.read().is_none() => Some("Starting the engine…".to_owned()),
        () if app.run().reading.read().is_some() => Some(format!("Reading {}…", app.scenario().read().graph.name)),
        () if app.notice().read().is_some() => None,
        () if app.run().frame.read().is_none() && app.sketch().is_none() => Some("Preparing the graph…".to_owned()),
        () => None,
    });
    let progress = move |text| {
        let share = move || app.run().reading.get().filter(|share| *share > 0.0);
        view! { <div class="notice busy"><p>{text}</p> <progress aria-label="Loading" value=share /></div> }
    };
    let missed_tolerance = move || {
        let text = app.run().missed_tolerance.get().filter(|_| app.run().not_started.read().is_none())?;
        Some(view! { <div class="notice"><p>{capital(&text)} "."</p></div> })
    };
    view! {
        <div class="notices">
            {move || app.notice().get().map(error_notice)}
            {move || app.run().problem().filter(|_| app.is_embedded()).map(|error| view! { <div class="notice problem of-program" role="alert"><div>{fault(&error)}</div></div> })}
            {storage_notice(app)}
            {move || app.remark().get().map(remark)}
            {move || doing.get().map(progress)}
            {offer(app)}
            {missed_tolerance}
            {file_summary(app)}
        </div>
    }
}
