//! Rewrites programs of format version 1, before the rest of the page sees them.

use js_sys::{Promise, Uint8Array};
use superstep_scenario::ScenarioFile;
use superstep_wire::{Error, Reply, Request, Result, Side, decode, encode};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::browser::Engine;

pub async fn migrate_scenario(mut scenario: ScenarioFile) -> Result<ScenarioFile> {
    let texts = scenario.outdated_programs().into_iter().map(|text| text.clone()).collect();
    let mut rewritten = migrate_programs(texts).await?.into_iter();
    Ok(scenario.migrate(|_| rewritten.next().expect("the host answers for every text")))
}

/// Only a host has the parser. This starts one of its own, since the page's may be busy, or not yet started.
pub async fn migrate_programs(texts: Vec<String>) -> Result<Vec<String>> {
    if texts.is_empty() {
        return Ok(texts);
    }
    let mut engine = None;
    let reply = Promise::new(&mut |resolve, reject| {
        let on_reply = Closure::once_into_js(move |bytes: JsValue| resolve.call1(&JsValue::NULL, &bytes).is_ok());
        engine = Some(Engine::new(1, Closure::once_into_js(|| {}), on_reply, reject.into()));
    });
    let engine = engine.expect("a promise calls its function at once");
    engine.send(encode(&(Side::Main, Request::Migrate(texts))));
    let reply = JsFuture::from(reply).await;
    engine.stop();
    let bytes = reply.map_err(|cause| {
        let cause = cause.as_string().unwrap_or_default();
        Error::input(format!("a program of an earlier version could not be read, because the engine stopped ({cause})"))
            .hint("Nothing is lost. Reload the page to try again.".to_owned())
    })?;
    match decode::<(u32, Side, Reply)>(&Uint8Array::from(bytes).to_vec()) {
        (_, _, Reply::Migrated(texts)) => Ok(texts),
        _ => unreachable!("this host was asked for nothing else"),
    }
}
