//! The handles that resize and fold the panes around the stage.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use web_sys::{Element, KeyboardEvent, PointerEvent};

use crate::state::App;
use crate::store::{preference, set_preference};

const KEY: &str = "superstep.panes";
/// A pane that is dragged smaller than this folds.
const LEAST: f64 = 110.0;
const KEY_STEP: f64 = 24.0;
/// Each with its class and its name.
const PANES: [(&str, &str); 3] = [("code", "the code"), ("side", "the details"), ("costs", "the costs")];

/// In pixels, in the order of [`PANES`]. `None` leaves a size to the page.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PaneSizes {
    sizes: [Option<f64>; 3],
    folded: [bool; 3],
}

impl PaneSizes {
    pub fn style(&self) -> String {
        let size = |(nth, (class, _)): (usize, &(&str, &str))| {
            let pixels = if self.folded[nth] { 0.0 } else { self.sizes[nth]?.max(LEAST) };
            Some(format!("--{class}-size: {pixels}px;"))
        };
        PANES.iter().enumerate().filter_map(size).collect()
    }

    pub fn folded(&self) -> String {
        PANES
            .iter()
            .zip(self.folded)
            .filter(|(_, folded)| *folded)
            .map(|((class, _), _)| *class)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// They are remembered. A folded pane opens when it has something new to show.
pub fn pane_sizes(app: App) -> RwSignal<PaneSizes> {
    let panes = RwSignal::new(
        preference(KEY).and_then(|json| serde_json::from_str::<PaneSizes>(&json).ok()).unwrap_or_default(),
    );
    Effect::watch(
        move || panes.get(),
        |panes, _, _| _ = set_preference(KEY, serde_json::to_string(panes).ok().as_deref()),
        false,
    );
    let unfold = move |nth: usize, is_wanted: bool| {
        if is_wanted && panes.get_untracked().folded[nth] {
            panes.write().folded[nth] = false;
        }
    };
    let details = Memo::new(move |_| (app.debug().panel.get(), app.teaching().name.get()));
    Effect::new(move || unfold(1, details.get() != (None, None)));
    Effect::new(move || unfold(0, app.debug().stepping.get() || app.run().problem().is_some()));
    panes
}

pub fn handles(panes: RwSignal<PaneSizes>) -> impl IntoView {
    let handle = move |nth: usize| {
        let (class, name) = PANES[nth];
        let resize = move |size: f64| {
            panes.update(|panes| {
                panes.folded[nth] = size < LEAST;
                panes.sizes[nth] = Some(size.round()).filter(|size| *size >= LEAST).or(panes.sizes[nth]);
            })
        };
        // From the edge of the page that the pane stands at.
        let size_at = move |handle: &Element, [x, y]: [f64; 2]| {
            let main = handle.closest("main").ok()??.get_bounding_client_rect();
            Some([x - main.left(), main.right() - x, main.bottom() - y][nth])
        };
        let dragged = move |event: PointerEvent| {
            let handle: Element = event_target(&event);
            let at = [event.client_x(), event.client_y()].map(f64::from);
            size_at(&handle, at)
                .filter(|_| handle.has_pointer_capture(event.pointer_id()))
                .into_iter()
                .for_each(resize);
        };
        let pressed = move |event: KeyboardEvent| {
            let keys = [["ArrowLeft", "ArrowRight"], ["ArrowRight", "ArrowLeft"], ["ArrowDown", "ArrowUp"]][nth];
            let Some(grows) = keys.iter().position(|key| *key == event.key()) else { return };
            let handle: Element = event_target(&event);
            let rect = handle.get_bounding_client_rect();
            let size = size_at(&handle, [rect.x() + rect.width() / 2.0, rect.y() + rect.height() / 2.0]).unwrap_or(0.0);
            resize(if grows == 1 { (size + KEY_STEP).max(LEAST) } else { size - KEY_STEP });
            event.prevent_default();
        };
        let grab = |event: PointerEvent| _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
        let is_folded = move || panes.get().folded[nth];
        let label = move || format!("{} {name}", if is_folded() { "Show" } else { "Hide" });
        view! {
            <div class="handle" data-pane=class>
                <div
                    role="separator"
                    tabindex="0"
                    aria-label=format!("Size of {name}")
                    aria-orientation=if nth == 2 { "horizontal" } else { "vertical" }
                    aria-valuemax="4000"
                    aria-valuenow=move || panes.get().sizes[nth].unwrap_or(0.0)
                    title="Drag to resize, or click twice to reset"
                    on:pointerdown=grab
                    on:pointermove=dragged
                    on:keydown=pressed
                    on:dblclick=move |_| panes.update(|panes| (panes.sizes[nth], panes.folded[nth]) = (None, false))
                />
                <button aria-label=label title=label aria-expanded=move || (!is_folded()).to_string() on:click=move |_| panes.write().folded[nth] ^= true />
            </div>
        }
    };
    [0, 1, 2].map(handle)
}
