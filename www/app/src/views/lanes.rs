//! Why a superstep costs what it does: every worker waits for the one with the most work, and then for the most mail.

use leptos::html::Div;
use leptos::prelude::*;
use superstep_scene::worker_colour;
use superstep_wire::{Step, WorkerLoad, counted, grouped};

use super::parts::{amount, compact};
use crate::browser::size_of;
use crate::state::App;

/// The style sheet gives a lane's name this many pixels.
const NAME_WIDTH: f64 = 74.0;
/// With more workers, lanes are too thin for text.
const MOST_NAMED: usize = 6;

pub fn lanes(app: App) -> impl IntoView {
    let frame = NodeRef::<Div>::new();
    let size = size_of(frame);
    // Before the start, the first superstep is the one to look forward to.
    let is_hidden = Memo::new(move |_| {
        let is_pointed_at = app.teaching().page().is_some_and(|page| page.point == "lanes");
        app.awaits_answer() && !is_pointed_at || app.hides_future() && app.step_shown().is_none()
    });
    let step = Memo::new(move |_| {
        app.step_shown().or_else(|| app.run().steps.read().first().cloned()).filter(|_| !is_hidden.get())
    });
    let title = move || match step.get() {
        Some(step) => format!("Why superstep {} costs {}", step.superstep, amount(app.machine().get().cost(&step))),
        None if is_hidden.get() => "Hidden until the answer".to_owned(),
        None => "No superstep has run".to_owned(),
    };
    let crossing = move |step: Step| {
        format!(
            "{} {} workers",
            counted(step.remote(), app.traffic_unit()),
            if step.remote() == 1 { "crosses" } else { "cross" }
        )
    };
    view! {
        <section class="why-cost" aria-label="Lanes">
            <div class="heading"><h2>{title}</h2> <span class="note">{move || step.get().map(crossing)}</span></div>
            <div class="lanes" node_ref=frame>
                {move || step.get().map(|step| chart(app, &step, f64::from(size.get()[0]) - NAME_WIDTH))}
            </div>
        </section>
    }
}

fn chart(app: App, step: &Step, width: f64) -> impl IntoView + use<> {
    let (machine, superstep) = (app.machine().get(), step.superstep);
    let (w, h) = (step.w() as f64, step.h() as f64 * machine.g);
    let pixels = |cost: f64| width * cost / machine.cost(step).max(1e-9);
    let share = |cost: f64| format!("{:.1}px", pixels(cost));
    let named = step.workers.len() <= MOST_NAMED;
    // A phase lasts as long as its slowest worker takes. The label goes where it fits, in the longest form that does.
    let phase = |worker: u16, class: &'static str, own: f64, whole: f64, labels: [String; 2]| {
        let fitting =
            |room: f64| labels.iter().find(|label| named && 6.8 * label.len() as f64 + 10.0 < pixels(room)).cloned();
        let inside = fitting(own);
        let outside = if inside.is_some() {
            (pixels(whole - own) > 40.0 && named).then(|| "idle".into())
        } else {
            fitting(whole - own)
        };
        view! {
            <span class=format!("part {class}") style:width=share(own) title=labels[0].clone() on:click=move |_| app.highlight_share(superstep, worker, class == "w")>{inside}</span>
            <span class="part idle" style:width=share(whole - own) hidden={own >= whole}>{outside}</span>
        }
    };
    let lane = |(worker, load): (usize, &WorkerLoad)| {
        let verb = if load.sent >= load.received { "sends" } else { "receives" };
        view! {
            <div class="lane" class:lit=move || app.highlighted_worker() == Some(worker as u16) role="group" aria-label=format!("Worker {worker}: work {}, sends {}, receives {}", load.w, load.sent, load.received)>
                <span class="name"><i style:background=worker_colour(worker as u16).css() /> {named.then(|| format!("Worker {worker}"))}</span>
                {phase(worker as u16, "w", load.w as f64, w, [grouped(load.w), compact(load.w as f64)])}
                {phase(worker as u16, "h", load.h() as f64 * machine.g, h, [format!("{verb} {}", grouped(load.h())), grouped(load.h())])}
                <span class="part l" />
            </div>
        }
    };
    view! {
        <div class="terms">
            <span class="w" style:flex-basis=share(w)>{format!("w = {}", grouped(step.w()))}</span>
            <span class="h" style:flex-basis=share(h)>{format!("h·g = {} × {}", grouped(step.h()), amount(machine.g))}</span>
            <span class="l" style:flex-basis=share(machine.l)>{format!("L = {}", amount(machine.l))}</span>
        </div>
        <div class="stack" class:thin=!named>{step.workers.iter().enumerate().map(lane).collect_view()}</div>
        <div class="finish"><span>{(!named).then(|| counted(step.workers.len(), "worker"))}</span> "barrier"</div>
    }
}
