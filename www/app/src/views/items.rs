//! The user's things as a list in a menu, and the notice about those that the browser would not store.

use leptos::prelude::*;
use superstep_wire::counted;
use wasm_bindgen::JsValue;

use super::parts::close_menus;
use crate::state::App;
use crate::store::{Item, ItemKind, SaveState, StorageFailure};

/// Nothing while there is no item of these kinds.
pub fn item_list(app: App, title: &'static str, kinds: &'static [ItemKind]) -> impl IntoView {
    let items = Memo::new(move |_| app.store().list(|item| kinds.contains(&item.kind)));
    view! {
        <Show when=move || !items.read().is_empty()>
            <h2>{title}</h2>
            <ul class="own-items" aria-label=title>{move || items.get().into_iter().map(|item| row(app, item)).collect_view()}</ul>
        </Show>
    }
}

/// Returns whether the user is sure.
pub fn confirm_deletion(name: &str) -> bool {
    window().confirm_with_message(&format!("Delete {name} from this browser?")) == Ok(true)
}

fn row(app: App, item: Item) -> impl IntoView {
    let (name, about, item) = (item.name.clone(), description(&item), StoredValue::new(item));
    let open = move |_| {
        app.open_item(item.get_value());
        close_menus();
    };
    let delete = move |_| {
        let Item { id, name, .. } = item.get_value();
        if confirm_deletion(&name) {
            app.store().delete(id);
        }
    };
    view! {
        <li>
            <button class="item" on:click=open><b>{name.clone()}</b> <small>{about}</small></button>
            <button class="icon download" title="Save as a file" aria-label=format!("Download {name}") on:click=move |_| app.download_item(item.get_value()) />
            <button class="icon delete" title="Delete from this browser" aria-label=format!("Delete {name}") on:click=delete />
        </li>
    }
}

/// `6 vertices · 29 Dec, 14:05`
fn description(item: &Item) -> String {
    let when = match item.saving {
        SaveState::Failed(_) => "not stored".to_owned(),
        _ => {
            let format = r#"{"day": "numeric", "month": "short", "hour": "2-digit", "minute": "2-digit"}"#;
            let date = js_sys::Date::new(&JsValue::from(item.changed_at as f64));
            date.to_locale_string("en-GB", &js_sys::JSON::parse(format).unwrap_or_default()).into()
        }
    };
    let size =
        item.workers.map(|workers| counted(workers, "worker")).or(item.vertices.map(|count| counted(count, "vertex")));
    size.into_iter().chain([when]).collect::<Vec<_>>().join(" · ")
}

pub fn storage_notice(app: App) -> impl IntoView {
    let names =
        Memo::new(move |_| app.items_at_risk().into_iter().map(|item| (item.id, item.name)).collect::<Vec<_>>());
    let is_full = move || app.items_at_risk().iter().any(|item| item.saving == SaveState::Failed(StorageFailure::Full));
    let offer = move |(id, name)| {
        let save = move |_| untrack(|| app.store().get(id)).into_iter().for_each(|item| app.download_item(item));
        view! { <button class="small" on:click=save>{format!("Save {name} as a file")}</button> }
    };
    view! {
        <Show when=move || !names.read().is_empty()>
            <div class="notice problem unstored" role="alert">
                <div>
                    <p class="cause">{move || if is_full() { "This browser's storage is full." } else { "This browser blocks the page's storage." }}</p>
                    <p>"What you made goes when the tab closes. " {move || is_full().then_some("Save it, or delete something that the menus list.")}</p>
                    <div class="actions">{move || names.get().into_iter().map(offer).collect_view()}</div>
                </div>
            </div>
        </Show>
    }
}
