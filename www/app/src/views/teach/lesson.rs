//! One step of a lesson: its question, and then its answer.

use leptos::prelude::*;
use superstep_wire::{LessonStep, abridged};
use web_sys::SubmitEvent;

use super::agrees;
use crate::state::{App, LessonPlace};
use crate::views::parts::query_status;

pub fn lesson(app: App) -> impl IntoView {
    let teaching = app.teaching();
    let (title, count) = (
        move || teaching.lesson.read().as_ref().map_or("Lesson".into(), |lesson| lesson.title.clone()),
        move || teaching.lesson.read().as_ref().map_or(0, |lesson| lesson.steps.len()),
    );
    let current = Memo::new(move |_| teaching.step().map(|step| (teaching.place.get().step, step)));
    view! {
        <Show when=move || teaching.name.read().is_some()>
            <section class="side-panel lesson" aria-label="Lesson">
                <div class="heading">
                    <h2>{title}</h2>
                    <span class="note">{move || current.get().map(|(index, _)| format!("{} of {}", index + 1, count()))}</span>
                    <button class="close" aria-label="Close the lesson" on:click=move |_| teaching.close_lesson() />
                </div>
                {teaching.preparing.get().map(|query| query_status(query.status, move || teaching.close_lesson()))}
                <p class="doubt" hidden=move || !app.has_left_lesson()>
                    "This step is about another program or graph. "
                    <button class="link" on:click=move |_| app.go_to_place(teaching.place.get_untracked())>"Go back to it"</button>
                </p>
                {move || current.get().map(|(index, own)| step(app, index, own, index + 1 == count()))}
            </section>
        </Show>
    }
}

fn step(app: App, index: usize, step: LessonStep, is_last: bool) -> impl IntoView {
    let answered = Memo::new(move |_| app.teaching().place.get().answered);
    // Whether the user's own answer was right, if they gave one.
    let (verdict, picked, typed) = (RwSignal::new(None::<bool>), RwSignal::new(None), RwSignal::new(String::new()));
    Effect::new(move |_| (!answered.get()).then(|| (verdict.set(None), picked.set(None))));
    let reveal = move |right: Option<bool>| {
        verdict.set(right);
        app.go_to_place(LessonPlace { step: index, answered: true });
    };
    let is_action = step.choices.is_empty() && step.expected.is_none();
    let own = step.clone();
    Effect::new(move || {
        if is_action && !answered.get() && app.teaching().place.get().step == index && app.has_done(&own) {
            reveal(Some(true));
        }
    });
    let choice = move |(number, (html, right)): (usize, (String, bool))| {
        let pick = move |_| {
            if !answered.get_untracked() {
                picked.set(Some(number));
                reveal(Some(right));
            }
        };
        let mark = move || {
            answered.get().then(|| {
                if right {
                    "right"
                } else if picked.get() == Some(number) {
                    "wrong"
                } else {
                    "other"
                }
            })
        };
        view! { <button class="choice-button" data-mark=mark on:click=pick><span inner_html=html /></button> }
    };
    let guess = step.expected.map(|expected| {
        let check = move |event: SubmitEvent| {
            event.prevent_default();
            reveal(Some(typed.get_untracked()).filter(|typed| !typed.trim().is_empty()).map(|typed| agrees(&typed, &expected)));
        };
        view! {
            <form class="field" hidden=answered on:submit=check>
                <input type="search" aria-label="Your answer" placeholder="Your answer" autocomplete="off" bind:value=typed />
                <button>"Check"</button>
            </form>
        }
    });
    let shown = move || match verdict.get()? {
        true => Some(view! { <p class="sound">{if is_action { "✓ Done." } else { "✓ Right." }.to_owned()}</p> }),
        false => {
            let guess = Some(typed.get_untracked())
                .filter(|it| !it.is_empty())
                .map(|it| format!(" You said {}.", abridged(&it, 24)));
            Some(view! { <p class="unsound">{format!("✗ Not quite.{}", guess.unwrap_or_default())}</p> })
        }
    };
    let following = untrack(|| app.following_lesson());
    let go_on = move |_| match following {
        _ if !answered.get_untracked() => reveal(None),
        _ if !is_last => app.go_to_place(LessonPlace { step: index + 1, answered: false }),
        Some(name) => app.open_lesson(name, LessonPlace::default()),
        None => app.teaching().close_lesson(),
    };
    let label = move || match following {
        _ if !answered.get() && is_action => "Do it for me",
        _ if !answered.get() => "Show the answer",
        _ if !is_last => "Continue",
        Some(_) => "On to the following lesson",
        None => "Finish",
    };
    view! {
        <h3>{step.title}</h3>
        <div class="prose" class:asked=answered inner_html=step.question.html />
        <div class="choices">{step.choices.into_iter().enumerate().map(choice).collect_view()}</div>
        {guess}
        <div aria-live="polite">{shown} {move || answered.get().then(|| view! { <div class="prose" inner_html=step.answer.html.clone() /> })}</div>
        <div class="actions turn">
            <button aria-label="Earlier in the lesson" hidden=move || index == 0 && !answered.get() on:click=move |_| _ = app.turn_page(false)>"←"</button>
            <button class:strong=answered on:click=go_on>{label}</button>
        </div>
    }
}
