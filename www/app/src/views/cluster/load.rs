//! The master and each worker in one superstep, and who sent how much to whom.

use leptos::prelude::*;
use superstep_wire::{End, Failure, Frame, Step, WorkerLoad, WorkerQueues, counted, grouped};

use super::gantt::gantt;
use super::swatch;
use crate::narration::who;
use crate::state::{App, WorkersPage};
use crate::views::parts::compact;

/// With more workers, the matrix has only its shades.
const MOST_NUMBERED: usize = 12;

const COLUMNS: [(&str, &str); 8] = [
    ("Worker", ""),
    ("Vertices", ""),
    ("Inbox", "Messages that wait for its vertices when the superstep starts"),
    ("Outbox", "Messages that its vertices send, before combining"),
    ("Work", "The largest is w"),
    ("Sent", "What leaves for another worker"),
    ("Received", "What arrives from another worker"),
    ("", ""),
];

fn master(app: App, frame: &Frame) -> String {
    if app.run().not_started.read().is_some() {
        return "has no program that starts.".into();
    }
    let Some(superstep) = frame.superstep else { return "is about to start superstep 0 on every worker.".into() };
    if frame.processors.is_some() {
        return format!("waits until every processor has finished superstep {superstep}.");
    }
    let (active, waiting) =
        (counted(frame.facts.active.count, "active vertex"), counted(frame.facts.waiting, "waiting message"));
    let verdict = match app.run().end.get().filter(|_| superstep as usize + 1 == app.run().supersteps()) {
        Some(End::Halted) => "so it ends the run",
        Some(End::HaltedByMaster(_)) => "and its own code ends the run",
        Some(End::Limit) => "and stops at the limit",
        _ => "so it starts another",
    };
    format!("finds {active} and {waiting} at this barrier, {verdict}.")
}

pub fn load(app: App) -> impl IntoView {
    let rows = move || {
        let (frame, step) = (app.run().frame.get()?, app.step_shown());
        let row = |(worker, queues): (usize, &WorkerQueues)| worker_row(app, worker as u16, queues, step.as_ref());
        Some(frame.queues.iter().enumerate().map(row).collect_view())
    };
    view! {
        <div class="whole">
            <p class="master"><b>"The master "</b> {move || app.run().frame.get().map(|frame| master(app, &frame))}</p>
            <table aria-label="Each worker's load">
                <thead><tr>{COLUMNS.map(|(title, about)| view! { <th scope="col" title=about>{title}</th> })}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
            <p class="note">"The most work is " <b class="w">"w"</b> ". The most that one worker sends or receives is " <b class="h">"h"</b> "."</p>
        </div>
        <div class="whole">{gantt(app)}</div>
        <div>
            <h2>"Who sends to whom"</h2>
            {move || app.run().frame.get().map(|frame| matrix(&frame.traffic))}
            <p class="note">"A row sends, and a column receives. Mail on the diagonal stays with its worker. All is counted in " {move || app.traffic_unit()} "s."</p>
        </div>
    }
}

fn worker_row(app: App, worker: u16, queues: &WorkerQueues, step: Option<&Step>) -> impl IntoView + use<> {
    let load = step.and_then(|step| step.workers.get(usize::from(worker)));
    let cell = |count: fn(&WorkerLoad) -> u64, most: Option<u64>, class| {
        let count = load.map(count);
        view! { <td class=(count == most && most > Some(0)).then_some(class)>{count.map_or("–".into(), grouped)}</td> }
    };
    let (w, h) = (step.map(Step::w), step.map(Step::h));
    let failure = Failure { worker: worker.into(), superstep: step.map_or(0, |step| step.superstep) };
    let kill = move |_| {
        app.cluster().plan.write().failures.retain(|other| *other != failure);
        app.cluster().toggle_failure(failure);
        app.cluster().page.set(WorkersPage::Failures);
    };
    let held = match &queues.vertices {
        few if few.count == 0 => "none".into(),
        few => who(few),
    };
    view! {
        <tr class:selected=move || app.highlighted_worker() == Some(worker)>
            <th scope="row">{swatch(worker)} {worker}</th>
            <td>{held}</td>
            <td>{grouped(queues.inbox)}</td>
            <td>{grouped(queues.outbox)}</td>
            {cell(|load| load.w, w, "sets-w")}
            {cell(|load| load.sent, h, "sets-h")}
            {cell(|load| load.received, h, "sets-h")}
            <td><button class="link" aria-label=format!("Kill worker {worker}") on:click=kill>"Kill"</button></td>
        </tr>
    }
}

fn matrix(traffic: &[u64]) -> impl IntoView + use<> {
    let (workers, most) = (traffic.len().isqrt(), traffic.iter().copied().max().unwrap_or(0).max(1));
    let numbered = workers <= MOST_NUMBERED;
    let row = |(from, counts): (usize, &[u64])| {
        let cell = |(to, &count): (usize, &u64)| {
            let (title, share) = (format!("{from} to {to}: {}", grouped(count)), count as f64 / most as f64);
            view! { <td class:own=from == to title=title style=format!("--share: {share:.2}")>{numbered.then(|| compact(count as f64))}</td> }
        };
        view! { <tr><th scope="row">{numbered.then_some(from)}</th> {counts.iter().enumerate().map(cell).collect_view()}</tr> }
    };
    view! {
        <table class="matrix" class:dense=!numbered aria-label="Messages from worker to worker">
            <thead><tr><td /> {(0..workers).map(|to| view! { <th scope="col">{numbered.then_some(to)}</th> }).collect_view()}</tr></thead>
            <tbody>{traffic.chunks(workers.max(1)).enumerate().map(row).collect_view()}</tbody>
        </table>
    }
}
