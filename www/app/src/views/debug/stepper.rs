//! One call of the selected vertex, line by line. It stands under the editor, which lights the line.

use leptos::prelude::*;
use superstep_wire::query::TraceCall;
use superstep_wire::{Breakpoint, CallSite, Trace, abridged, grouped};

use crate::state::App;
use crate::views::parts::{query_status, scrubber};

/// At the end of a run that failed, the failing vertex's call is the one to look at.
fn superstep(app: App) -> u32 {
    let fault = app.run().problem().filter(|_| app.at_end()).map(|error| error.fault().clone()).unwrap_or_default();
    let is_failing = fault.vertex.is_some_and(|name| app.run().find(&name) == app.display().selected.get());
    fault.superstep.filter(|_| is_failing).or(app.playback().shown.get().superstep()).unwrap_or(0)
}

/// The moment of the hit that the user was taken to, or else the first that has a breakpoint.
fn first_moment(app: App, trace: &Trace) -> usize {
    let (hit, breakpoints) = (app.call_at_hit(), app.debug().breakpoints.get());
    let stops_at = |line| hit.map_or(breakpoints.contains(&Breakpoint::Line(line)), |(_, hit)| hit == line);
    trace.moments.iter().position(|moment| stops_at(moment.line)).unwrap_or(0)
}

fn heading(app: App, trace: &Trace) -> impl IntoView + use<> {
    let (before, superstep) = match trace.site {
        CallSite::Init { superstep, .. } => ("Init of ", superstep),
        CallSite::Compute { superstep, .. } if app.has_processors() => ("Processor ", Some(superstep)),
        CallSite::Compute { superstep, .. } => ("Call of ", Some(superstep)),
        CallSite::Combine { superstep, .. } => ("Combining for ", Some(superstep)),
        CallSite::Master { superstep } => ("The master", Some(superstep)),
    };
    let name = trace.vertex.as_ref().map(|vertex| view! { <span class="name">{abridged(&vertex.label, 16)}</span> });
    view! { {before} {name} {superstep.map(|superstep| format!(" · {} {superstep}", app.unit()))} }
}

pub fn stepper(app: App) -> impl IntoView {
    let hit = Memo::new(move |_| app.call_at_hit());
    let own_call = move || Some(CallSite::Compute { vertex: app.display().selected.get()?, superstep: superstep(app) });
    let query =
        app.live_query(move || hit.get().map(|(site, _)| site).or_else(own_call).map(|site| TraceCall { site }));
    let trace = Memo::new(move |_| query.answer.get().and_then(|trace| Option::clone(&trace)));
    // One past the last moment is the end of the call.
    let (at, last) = (RwSignal::new(0), move || trace.read().as_ref().map_or(0, |trace| trace.moments.len()));
    Effect::new(move || {
        hit.track();
        at.set(trace.with(|trace| trace.as_ref().map_or(0, |trace| untrack(|| first_moment(app, trace)))));
    });
    Effect::new(move || {
        app.debug().stepped_to.set(trace.with(|trace| Some(trace.as_ref()?.moments.get(at.get())?.line)))
    });
    let title = move || match &*trace.read() {
        Some(trace) => heading(app, trace).into_any(),
        None => "Step through code".into_any(),
    };
    let absent = move || match app.display().selected.get() {
        None => hit.read().is_none().then(|| format!("Click a {} to step through its call.", app.subject())),
        Some(_) => query
            .fresh()
            .filter(|trace| trace.is_none())
            .map(|_| format!("This vertex does not run in {} {}.", app.unit(), superstep(app))),
    };
    let stop = move || app.debug().stepping.set(false);
    view! {
        <section class="stepper" aria-label="Step through code">
            <div class="heading">
                <h2>{title}</h2>
                <button class="close" aria-label="Stop stepping" on:click=move |_| stop() />
            </div>
            <div hidden=move || trace.read().is_none()>{scrubber("line", at, Signal::derive(last))}</div>
            {query_status(query.status, stop)}
            {move || absent().map(|text| view! { <p class="note">{text}</p> })}
            {move || trace.with(|trace| trace.as_ref().map(|trace| moment(trace, at.get(), app.has_processors())))}
        </section>
    }
}

fn moment(trace: &Trace, at: usize, is_processor: bool) -> impl IntoView + use<> {
    let name = if is_processor { "returned" } else { "vertex.value" };
    let end = Vec::from_iter(trace.value.clone().map(|value| (name.to_owned(), value)));
    let (locals, sent) = trace.moments.get(at).map_or((&end[..], trace.all_sent), |now| (&now.locals[..], now.sent));
    let before = at.checked_sub(1).and_then(|at| trace.moments.get(at));
    let local = |local: &(String, String)| {
        let is_new = before.is_some_and(|before| !before.locals.contains(local));
        view! { <dt>{local.0.clone()}</dt> <dd class:new=is_new>{local.1.clone()}</dd> }
    };
    let mut mail: Vec<String> =
        trace.sent.iter().take(sent).map(|(target, message)| format!("{message} to {}", target.label)).collect();
    mail.extend((sent > mail.len()).then(|| format!("and {} more", grouped(sent - mail.len()))));
    let mail = if sent == 0 { "nothing".to_owned() } else { mail.join(", ") };
    let cannot_send = !matches!(trace.site, CallSite::Compute { .. });
    view! {
        <div class="moment" tabindex="0">
            {(at >= trace.moments.len()).then(|| view! { <p>{trace.text.clone()}</p> })}
            <dl>
                {locals.iter().map(local).collect_view()}
                <dt class="plain" hidden=cannot_send>"sent so far"</dt>
                <dd hidden=cannot_send class:new=before.is_some_and(|before| before.sent < sent)>{mail}</dd>
            </dl>
        </div>
    }
}
