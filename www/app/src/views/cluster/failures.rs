//! Checkpoints and killed workers: the plan, what recovery took, and how often checkpoints pay.

use leptos::prelude::*;
use superstep_wire::{Failure, FailurePlan, FailureRisk, Recovery, RecoveryMode, counted, grouped};

use super::gantt::gantt;
use super::swatch;
use crate::state::App;
use crate::views::parts::{amount, bytes, number_field, problem, query_status, select_field};
use crate::views::plot::{Plot, plot, series};

pub fn failures(app: App) -> impl IntoView {
    let (plan, failure_run) = (app.cluster().plan, app.cluster().failure_run);
    let superstep = Memo::new(move |_| app.playback().target.get().superstep().unwrap_or(0));
    let workers = Memo::new(move |_| app.run().info.get().map_or(0, |info| info.workers as u16));
    let kill_button = move |worker: u16| {
        let failure = move || Failure { worker: worker.into(), superstep: superstep.get() };
        let is_dead = move || plan.read().failures.contains(&failure()).to_string();
        view! { <button aria-label=format!("Kill worker {worker}") aria-pressed=is_dead on:click=move |_| app.cluster().toggle_failure(untrack(failure))>{swatch(worker)} {worker}</button> }
    };
    let typed = move |event| {
        let text = event_target_value(&event);
        match text.split([',', ' ']).filter(|word| !word.is_empty()).map(str::parse).collect() {
            Ok(failures) => {
                plan.write().failures = failures;
                app.notice().set(None);
            }
            Err(error) => app.notice().set(Some(error)),
        }
    };
    let written = move || plan.read().failures.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    let modes = vec![
        (RecoveryMode::Full, "full: all go back".to_owned()),
        (RecoveryMode::Confined, "confined: the lost one".to_owned()),
    ];
    let every = Signal::derive(move || plan.read().checkpoint_every.unwrap_or(0).into());
    view! {
        <div>
            <h2>"Kill a worker in superstep " {superstep}</h2>
            <div class="actions">{move || (0..workers.get()).map(kill_button).collect_view()}</div>
            <label class="field"><span>"Plan"</span> <input class="long" type="text" placeholder="worker@superstep" prop:value=written on:change=typed /></label>
            {number_field("Checkpoint every K", 0..=10_000, every, move |every| plan.write().checkpoint_every = Some(every as u32).filter(|every| *every > 0))}
            {select_field("Recovery", modes.into(), Signal::derive(move || plan.read().recovery), move |mode| plan.write().recovery = mode)}
        </div>
        <div aria-live="polite">
            <h2>"What happens"</h2>
            {query_status(failure_run.status, move || plan.set(FailurePlan::default()))}
            {move || plan.get().failures.into_iter().find(|failure| failure.worker >= workers.get().into()).map(|failure| {
                view! { <p class="doubt">{format!("There is no worker {}, so {failure} is left out.", failure.worker)}</p> }
            })}
            {move || outcome(app)}
        </div>
        <div class="whole">{gantt(app)}</div>
        {interval(app)}
    }
}

fn outcome(app: App) -> impl IntoView {
    let Some(outcome) = app.cluster().failure_run.answer.get() else {
        return view! { <p class="note">"Go to a superstep and click a worker. Its state is thrown away, and read back from the last checkpoint. With K = 0, the only one is at the start."</p> }.into_any();
    };
    let failure_log = &outcome.failure_log;
    let recovery = |recovery: &Recovery| {
        let Recovery { worker, superstep, checkpoint, lost, restored, .. } = *recovery;
        let (lost, calls) = (counted(lost, "vertex"), counted(recovery.recomputed(), "call"));
        let cost = amount(
            recovery.repeated.iter().map(|step| app.machine().get().cost(&app.run().slowed(step.clone()))).sum(),
        );
        let text = format!(
            ": {lost} lost, {} read back from the checkpoint at {checkpoint}, and {calls} made again, for a cost of {cost}.",
            bytes(restored)
        );
        view! { <p><button class="link" on:click=move |_| app.show_call(None, Some(superstep), None)>{format!("Worker {worker} dies in superstep {superstep}")}</button> {text}</p> }
    };
    let missed = |failure: &Failure| view! { <p class="note">{format!("The run has not reached superstep {}, so worker {} lives.", failure.superstep, failure.worker)}</p> };
    let [with, without] = outcome.fingerprints;
    let verdict = match app.run_cost() {
        Err(reason) => view! { <p class="doubt">{reason} " So it has no result to compare."</p> }.into_any(),
        Ok(_) => {
            let (class, verdict) = if with == without {
                ("sound", "The same result as without failures")
            } else {
                ("unsound", "The result differs")
            };
            let when = format!(": after {} the fingerprint is ", counted(outcome.supersteps, "superstep"));
            view! { <p><b class=class>{verdict}</b> {when} <code>{format!("{:08x}", with >> 32)}</code> "."</p> }
                .into_any()
        }
    };
    let written = failure_log.checkpoints.iter().map(|checkpoint| checkpoint.bytes()).sum();
    view! {
        {failure_log.recoveries.iter().map(recovery).collect_view()}
        {failure_log.pending.iter().map(missed).collect_view()}
        {(!failure_log.recoveries.is_empty()).then_some(verdict)}
        <p class="note">{format!("{}, {} in all.", counted(failure_log.checkpoints.len(), "checkpoint"), bytes(written))}</p>
    }
    .into_any()
}

fn interval(app: App) -> impl IntoView {
    let (percent, price) = (RwSignal::new(10), RwSignal::new(None));
    // Until the user names one, a checkpoint costs as much as a mean superstep.
    let usual = Memo::new(move |_| {
        app.run().steps.with(|steps| app.machine().get().total(steps) / steps.len().max(1) as f64) as u64
    });
    let price_shown = Signal::derive(move || price.get().unwrap_or_else(|| usual.get()));
    let curve = Memo::new(move |_| {
        let (failure_rate, recovery) = (percent.get() as f64 / 100.0, app.cluster().plan.read().recovery);
        FailureRisk { failure_rate, checkpoint_cost: price_shown.get() as f64, recovery }
            .curve(&app.run().steps.read(), app.machine().get())
    });
    let best = move || {
        curve.get().ok().filter(|_| app.is_whole_run())?.into_iter().min_by(|a, b| a.total().total_cmp(&b.total()))
    };
    let chart = move || match curve.get() {
        _ if let Some(reason) = app.why_not_whole() => {
            view! { <p class="note">{reason} " The best K depends on the whole run."</p> }.into_any()
        }
        Err(error) => problem(&error).into_any(),
        Ok(curve) => {
            // Far beyond the best interval the cost only soars.
            let (reach, ceiling) =
                best().map_or((0, 1.0), |best| (best.every.saturating_mul(6).max(10), 3.0 * best.total()));
            let curve: Vec<_> = curve.into_iter().filter(|point| point.every <= reach).collect();
            let line = |name, class, of: fn(&superstep_wire::ExpectedCost) -> f64| {
                series(name, class, curve.iter().map(|point| [point.every.into(), of(point)]))
            };
            let lines = vec![
                line("total", "ink", |point| point.total()),
                line("checkpoints", "w dashed", |point| point.checkpoints),
                line("recovery", "again dotted", |point| point.recoveries),
                series("", "ink dots", best().map(|best| [best.every.into(), best.total()])),
            ];
            let top = Some(curve.iter().map(|point| point.total()).fold(0.0, f64::max).min(ceiling));
            plot(Plot {
                x: "K, supersteps between checkpoints",
                y: "Expected cost",
                series: lines,
                top,
                ..Plot::default()
            })
            .into_any()
        }
    };
    view! {
        <div>
            <h2>"How often to take a checkpoint"</h2>
            {number_field("Failures in 100 supersteps", 0..=99, percent.into(), move |rate| percent.set(rate))}
            {number_field("Cost of a checkpoint", 0..=1_000_000_000_000, price_shown, move |cost| price.set(Some(cost)))}
            <p>{move || best().map(|best| view! { <b>"K = " {grouped(best.every)}</b> " is cheapest, at an expected " {amount(best.total())} "." })}</p>
            <p class="note">"Frequent checkpoints cost more to write. Rare ones leave more to do again."</p>
        </div>
        <div>{chart}</div>
    }
}
