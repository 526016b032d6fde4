//! The chain of causes behind a value, from the latest back to the first.

use leptos::prelude::*;
use superstep_wire::query::RankCauses;
use superstep_wire::{Cause, Chain, ChainLink, Question, abridged, counted};

use crate::state::App;
use crate::views::parts::{query_status, with_code};

/// Of a longer chain, this many links are listed on either side of the open one.
const NEAR: usize = 20;

pub fn why(app: App) -> impl IntoView {
    let (debug, chain) = (app.debug(), app.debug().chain);
    let back = move |_| debug.questions.update(|all| _ = all.pop());
    view! {
        <Show when=move || { debug.questions.read().len() > 1 }>
            <button class="link" on:click=back>"← Back to the earlier question"</button>
        </Show>
        {query_status(chain.status, move || debug.panel.set(None))}
        {move || chain.answer.get().map(|chain| links(app, Chain::clone(&chain)))}
    }
}

fn links(app: App, Chain { links }: Chain) -> impl IntoView {
    let (count, links) = (links.len(), StoredValue::new(links));
    // The link on the screen is open, or else the one that was.
    let open = Memo::new(move |earlier: Option<&usize>| {
        let (vertex, superstep) = (app.display().selected.get(), app.playback().target.get().superstep());
        let is_shown = |link: &ChainLink| Some(link.vertex.slot) == vertex && link.superstep == superstep;
        links.read_value().iter().rposition(is_shown).or(earlier.copied()).unwrap_or(count.saturating_sub(1))
    });
    let listed = Memo::new(move |_| {
        let first = (open.get() / NEAR).saturating_sub(1) * NEAR;
        first..count.min(first + 3 * NEAR)
    });
    let go = move |index: usize| {
        let link = links.read_value()[index].clone();
        app.show_call(Some(&link.vertex), link.superstep, link.line);
    };
    let item = move |index: usize| {
        let link = links.read_value()[index].clone();
        let when = link.superstep.map_or("start".to_owned(), |superstep| format!("{} {superstep}", app.unit()));
        view! {
            <li>
                <button class="stop" aria-expanded=move || (open.get() == index).to_string() on:click=move |_| go(index)>
                    <b>{abridged(&link.vertex.label, 16)} " = " {link.value.brief(14)}</b>
                    <span class="note">{when}</span>
                </button>
                <Show when=move || open.get() == index>{causes(app, &link)}</Show>
            </li>
        }
    };
    let gap = move |hidden: usize, word: &'static str, index: usize| {
        (hidden > 0).then(
            || view! { <li><button class="link" on:click=move |_| go(index)>{counted(hidden, word)}</button></li> },
        )
    };
    move || {
        let listed = listed.get();
        view! {
            <ol class="chain">
                {gap(count - listed.end, "later link", listed.end)}
                {listed.clone().rev().map(item).collect_view()}
                {gap(listed.start, "earlier link", listed.start.saturating_sub(1))}
            </ol>
        }
    }
}

fn causes(app: App, link: &ChainLink) -> impl IntoView + use<> {
    let (all, question, own) = (RwSignal::new(false), link.question, link.clone());
    let longer = app.live_query(move || all.get().then_some(RankCauses { question }));
    let list = move || {
        let ChainLink { causes, more, .. } =
            longer.answer.get().map_or_else(|| own.clone(), |link| ChainLink::clone(&link));
        let strongest = causes.iter().map(|cause| cause.strength).filter(|it| it.is_finite()).fold(0.0, f64::max);
        let ranked = causes.len() > 1 && strongest > 0.0;
        let cause = |Cause { strength, text, question, .. }: Cause| {
            let open = move |question: Question| {
                view! { " " <button class="link" on:click=move |_| app.debug().questions.write().push(question)>"Why?"</button> }
            };
            let bar =
                ranked.then(|| view! { <i style:width=format!("{:.0}%", 100.0 * (strength / strongest).min(1.0)) /> });
            view! { <li>{with_code(&text)} {question.map(open)} {bar}</li> }
        };
        let offer = (more && !all.get()).then(
            || view! { <li><button class="link" on:click=move |_| all.set(true)>"Rank more messages"</button></li> },
        );
        view! { <ul class="causes">{causes.into_iter().map(cause).collect_view()} {offer}</ul> }
    };
    view! { <p>{with_code(&link.text)}</p> {list} {query_status(longer.status, move || all.set(false))} }
}
