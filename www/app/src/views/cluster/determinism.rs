//! The scenario again under other conditions: mail arrives in another order, and no barrier differs.

use leptos::prelude::*;
use superstep_wire::query::CheckDeterminism;
use superstep_wire::{BarrierDigest, CallOrder, Conditions, Rerun, abridged, counted, grouped};

use crate::state::App;
use crate::views::parts::{problem, query_status, switch};

fn circumstances(conditions: Option<&Conditions>) -> [String; 2] {
    let Some(Conditions { workers, partition, schedule, network }) = conditions else {
        return ["This scenario".into(), "as the engine runs it".into()];
    };
    let order = match schedule.order {
        CallOrder::Ascending => "ids up",
        CallOrder::Descending => "ids down",
        CallOrder::Shuffled => "shuffled",
    };
    let delay = if network.delay == 0 { "no delay".into() } else { format!("delay ≤ {}", grouped(network.delay)) };
    [
        format!("{} · {}", counted(*workers, "worker"), counted(schedule.threads, "thread")),
        format!("{} · {order} · {delay}", partition.name()),
    ]
}

pub fn determinism(app: App) -> impl IntoView {
    let (wanted, sorts) = (RwSignal::new(false), RwSignal::new(true));
    let query = app.live_query(move || wanted.get().then(|| CheckDeterminism { sorts: sorts.get() }));
    view! {
        <div class="whole">
            <Show when=move || !wanted.get()>
                <p>"Run this scenario again with other threads, workers, vertex schedules and network delays. Mail will arrive in other orders. Will any value differ?"</p>
                <div class="actions"><button on:click=move |_| wanted.set(true)>"Run it five other ways"</button></div>
            </Show>
            {query_status(query.status, move || wanted.set(false))}
            {move || query.answer.get().map(|reruns| no_verdict(&reruns).unwrap_or_else(|| table(app, &reruns).into_any()))}
            <div class="beside" hidden=move || !wanted.get()>
                <p class="note">"A fingerprint is made from every value, vote, inbox and aggregate. It stays equal because each inbox is sorted by sender."</p>
                {switch("Sort inboxes", sorts.into(), move |on| sorts.set(on))}
            </div>
        </div>
    }
}

/// Why there is nothing to compare, unless the scenario's own run has halted.
fn no_verdict(reruns: &[Rerun]) -> Option<AnyView> {
    let own = reruns.first().filter(|own| !own.is_whole())?;
    let (took, error) = (counted(own.barriers.len(), "superstep"), own.end.clone()?.err());
    let what = if error.is_some() { "fails" } else { "is cut off" };
    let text = format!("The run {what} after {took}, so it has no result to compare.");
    Some(view! { <p class="doubt">{text}</p> {error.map(|error| problem(&error))} }.into_any())
}

fn table(app: App, reruns: &[Rerun]) -> Option<impl IntoView + use<>> {
    let own = reruns.first()?;
    let at = |rerun: &Rerun, superstep: usize| rerun.barriers.get(superstep).cloned();
    let disorder = |superstep: &usize| {
        reruns.iter().filter_map(|rerun| at(rerun, *superstep)).map(|it| it.arrivals.disordered).sum::<u32>()
    };
    let current = app
        .playback()
        .target
        .get()
        .superstep()
        .map(|superstep| superstep as usize)
        .filter(|it| *it < own.barriers.len());
    let superstep = current.or_else(|| (0..own.barriers.len()).rev().max_by_key(disorder)).unwrap_or(0);
    let receiver = reruns.iter().find_map(|rerun| at(rerun, superstep)?.arrivals.receiver);
    let row = |rerun: &Rerun| {
        let ([title, detail], differs) = (circumstances(rerun.conditions.as_ref()), rerun.first_difference(own));
        let BarrierDigest { fingerprint, arrivals } =
            at(rerun, superstep).unwrap_or(BarrierDigest { fingerprint: 0, arrivals: Default::default() });
        let senders = arrivals.messages.iter().take(6).map(|arrival| view! { <span class="sender" title=format!("{}, at tick {}", arrival.message, arrival.tick)>{abridged(&arrival.sender, 5)}</span> });
        let is_own = rerun.conditions.is_none();
        view! {
            <tr>
                <th scope="row">{title} <small>{detail}</small></th>
                <td>{senders.collect_view()}</td>
                <td>{(!is_own).then(|| format!("{} of {}", grouped(arrivals.disordered), grouped(arrivals.inboxes)))}</td>
                <td><code>{format!("{:08x}", fingerprint >> 32)}</code></td>
                <td class=if differs.is_some() { "unsound" } else { "sound" }>{(!is_own).then(|| differs.map_or("✓ equal".into(), |superstep| format!("✗ from {superstep}")))}</td>
            </tr>
        }
    };
    let barriers = counted(own.barriers.len(), "barrier");
    let verdict = match reruns.iter().filter(|rerun| rerun.first_difference(own).is_some()).count() {
        0 => view! { <b class="sound">{format!("The fingerprints are equal at all {barriers}.")}</b> },
        count => view! { <b class="unsound">{format!("The fingerprints differ in {}.", counted(count, "run"))}</b> },
    };
    let arrivals =
        receiver.map_or("No mail".into(), |name| format!("Senders to {}, as they arrive", abridged(&name, 10)));
    Some(view! {
        <p>{verdict} {format!(" Here is superstep {superstep}.")}</p>
        <table class="reruns" aria-label="Reruns">
            <thead><tr>{["Run".to_owned(), arrivals, "Out of order".into(), "Fingerprint".into(), "Barriers".into()].map(|title| view! { <th scope="col">{title}</th> })}</tr></thead>
            <tbody>{reruns.iter().map(row).collect_view()}</tbody>
        </table>
    })
}
