//! The buttons that move through the run, and the sentence that tells where it stands.

use leptos::prelude::*;
use superstep_wire::{Model, counted};

use super::parts::bytes;
use crate::narration::{self, Sentence, capital, sentence};
use crate::state::{App, Beat, Position};

const SPEEDS: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 10.0, 30.0];

fn current_sentence(app: App) -> Option<Sentence> {
    if app.is_catching_up() {
        return Some(sentence("Running: ", counted(app.run().supersteps(), app.unit()), " so far."));
    }
    if app.run().not_started.read().is_some() {
        return Some(sentence("", "The program does not start", ": the message under it says why."));
    }
    if app.awaits_answer() && app.playback().shown.get() != Position::START {
        return Some(sentence("The lesson has a ", "question", ". This beat is told once it is answered."));
    }
    let (frame, position) = (app.run().frame.get()?, app.playback().shown.get());
    let is_last = position.superstep().map_or(0, |superstep| superstep as usize + 1) == app.run().supersteps();
    let end = app.run().end.get().filter(|_| is_last);
    let recovery = position.superstep().and_then(|superstep| app.cluster().recovery_in(superstep));
    let checkpoint = position.superstep().and_then(|superstep| app.cluster().checkpoint_after(superstep));
    let mut shown = match position.beat() {
        Some(Beat::Compute) if let Some(recovery) = recovery => {
            narration::failure(&recovery, app.cluster().plan.read().recovery)
        }
        beat if let Some(step) = &frame.processors => narration::processors(beat, step, end.as_ref()),
        Some(beat) => match (app.model(), app.step_shown()?) {
            (Model::Pregel | Model::Processors, step) => narration::beat(beat, &frame.facts, &step, end.as_ref()),
            (Model::Gas, step) => narration::gas(beat, &frame.facts, app.is_async(), step.superstep + 1, end.as_ref()),
            (Model::Graphx, step) => narration::graphx(beat, &frame.facts, step.superstep + 1, end.as_ref()),
        },
        None if let Some(call) = app.run().captured().filter(|_| end.is_none()) => narration::replay(&call),
        None => narration::start(&frame.facts, app.is_async(), end.as_ref()),
    };
    if let Some(checkpoint) = checkpoint.filter(|_| position.beat() == Some(Beat::Barrier)) {
        shown[2] += &format!(" A checkpoint of {} is taken.", bytes(checkpoint.bytes()));
    }
    Some(shown)
}

pub fn transport(app: App) -> impl IntoView {
    let playback = app.playback();
    let shown = Memo::new(move |earlier: Option<&Sentence>| {
        current_sentence(app).or(earlier.cloned()).unwrap_or(sentence("Loading…", "", ""))
    });
    let step =
        move |sign: i64| move |event: web_sys::MouseEvent| app.step(sign * if event.shift_key() { 3 } else { 1 });
    let beat = move |beat: Beat| {
        let go = move |_| app.go(Position::at(playback.target.get_untracked().superstep().unwrap_or(0), beat));
        let current = move || (playback.shown.get().beat() == Some(beat)).then_some("step");
        view! { <button data-beat=beat.name(Model::Pregel) aria-current=current on:click=go>{move || beat.name(app.model())}</button> }
    };
    let speed = move |speed: f64| view! { <option value=speed prop:selected=move || playback.speed.get() == speed>{speed} "×"</option> };
    let at_end = move || app.at_end().to_string();
    view! {
        <section class="transport" aria-label="Controls">
            <div class="buttons">
                <button title="← or Page Up. With Shift, a whole superstep" aria-disabled=move || (playback.target.get() == Position::START).to_string() on:click=step(-1)>"Back"</button>
                <button class="primary" title="→ or Page Down. With Shift, a whole superstep" aria-disabled=at_end on:click=step(1)>"Next"</button>
                <div class="joined">
                    <button class="play" title="Space" on:click=move |_| app.play_or_pause()>{move || if playback.playing.get() { "Pause" } else { "Play" }}</button>
                    <select aria-label="Speed" on:change=move |event| playback.speed.set(event_target_value(&event).parse().unwrap_or(1.0))>{SPEEDS.map(speed)}</select>
                </div>
                <button class="to-end" title="End. Esc stops" aria-disabled=at_end on:click=move |_| untrack(|| if app.is_catching_up() { app.stop() } else { app.run_to_end() })>
                    {move || if app.is_catching_up() { "Stop" } else { "Run to end" }}
                </button>
            </div>
            <div class="beats">
                <b>{move || playback.shown.get().superstep().map_or("Start".to_owned(), |superstep| format!("{} {superstep}", capital(app.unit())))}</b>
                {Beat::ALL.map(beat)}
            </div>
            <p role="status">{move || shown.with(|[before, stressed, after]| view! { {before.clone()} <b>{stressed.clone()}</b> {after.clone()} })}</p>
        </section>
    }
}
