//! The page in someone else's frame, which that page can drive by messages.

use std::collections::VecDeque;

use leptos::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};
use superstep_scenario::{BEATS, ScenarioFile};
use superstep_wire::{Cell, Error, Marks, Result};
use wasm_bindgen::JsValue;

use super::App;
use crate::migration::migrate_scenario;

/// The values of a larger graph are left out of the state.
const MOST_VALUES: usize = 10_000;

#[derive(Clone, Deserialize)]
struct EmbedMessage {
    /// What to do. Other scripts send messages too, and theirs lack it.
    superstep: String,
    scenario: Option<Box<RawValue>>,
    beats: Option<i32>,
}

/// The window of the page that has this one in a frame.
pub fn host() -> Option<web_sys::Window> {
    window().parent().ok().flatten().filter(|parent| !js_sys::Object::is(parent, &window()))
}

/// The widget of the Python package marks the page, whose frame has no address.
pub(super) fn is_in_notebook() -> bool {
    document().document_element().is_some_and(|root| root.has_attribute("data-notebook"))
}

pub(super) fn post(message: &Json, origin: &str) {
    host()
        .zip(js_sys::JSON::parse(&message.to_string()).ok())
        .map(|(host, message)| host.post_message(&message, origin));
}

/// `None` until the page shows what it was last asked to.
fn state(app: App) -> Option<Json> {
    let (frame, position) = (app.run().frame.get()?, app.playback().target.get());
    let is_shown = app.connection().is_settled()
        && app.accepted().get() == Some(app.scenario().get())
        && app.connection().has_frame.get();
    (is_shown && app.playback().shown.get() == position).then_some(())?;
    let value = |cell: &Cell| match cell {
        Cell::Blank => Json::Null,
        Cell::Number(number) if number.is_finite() => json!(number),
        Cell::Number(number) => json!(superstep_wire::Value::Float(*number).to_string()),
        Cell::Text(text) => json!(text),
    };
    let existing = (0..).zip(&frame.after).zip(&frame.marks).filter(|(_, marks)| marks.has(Marks::EXISTS));
    let values = existing.map(|((slot, cell), _)| (app.run().name(slot), value(cell)));
    Some(json!({
        "superstep": "state",
        "at": position.superstep(),
        "beat": position.beat().map(|beat| BEATS[beat as usize]),
        "ended": app.at_end(),
        "cut_off": app.at_end() && *app.run().end.read() == Some(superstep_wire::End::Limit),
        "cost": app.step_shown().filter(|_| !app.is_async()).map(|step| app.machine().get().cost(&step)),
        "values": (frame.facts.vertices <= MOST_VALUES).then(|| values.collect::<serde_json::Map<_, _>>()),
        "error": app.run().problem().or(app.notice().get()).map(|error| error.to_string()),
    }))
}

async fn obey(app: App, EmbedMessage { superstep, scenario, beats }: EmbedMessage) -> Result<()> {
    match superstep.as_str() {
        "load" => {
            let saved = migrate_scenario(ScenarioFile::read(scenario.as_ref().map_or("", |json| json.get()))?).await?;
            app.notice().set(None);
            untrack(|| app.open_scenario_file(&saved, None).map(|()| app.resume_lesson_of(&saved)))
        }
        "step" => {
            untrack(|| app.step(beats.unwrap_or(1).into()));
            Ok(())
        }
        "state" => Ok(()),
        _ => Err(Error::input("a message is `load`, `step` or `state`")),
    }
}

pub(super) fn listen(app: App) {
    let Some(host) = host() else { return };
    // The origin that is owed a state.
    let asker = RwSignal::new(None::<String>);
    // Each message with its origin. A migration takes time, and those behind it must wait their turn.
    let queue = StoredValue::new(VecDeque::<(EmbedMessage, String)>::new());
    let work = move || async move {
        while let Some((message, origin)) = queue.with_value(|queue| queue.front().cloned()) {
            match obey(app, message).await {
                Ok(()) => asker.set(Some(origin)),
                Err(error) => post(&json!({"superstep": "error", "error": error.to_string()}), &origin),
            }
            queue.write_value().pop_front();
        }
    };
    window_event_listener(leptos::ev::message, move |event| {
        let is_from_host = event.source().is_some_and(|source| js_sys::Object::is(&source, &host));
        let json = js_sys::JSON::stringify(&event.data())
            .ok()
            .filter(|_| is_from_host)
            .and_then(|json| JsValue::from(json).as_string());
        let Some(message) = json.and_then(|json| serde_json::from_str(&json).ok()) else { return };
        // A page that was opened from a file has no origin to name.
        let origin = Some(event.origin()).filter(|origin| origin != "null").unwrap_or("*".into());
        queue.write_value().push_back((message, origin));
        if queue.read_value().len() == 1 {
            wasm_bindgen_futures::spawn_local(work());
        }
    });
    Effect::new(move || {
        if let Some((origin, state)) = asker.get().and_then(|origin| Some((origin, state(app)?))) {
            asker.set(None);
            post(&state, &origin);
        }
    });
    post(&json!({"superstep": "ready"}), "*");
}
