//! The host as `worker.js` sees it, and the signs of life and death that any of its threads gives the page.

mod allocator;
mod heap;

use std::cell::Cell;

use superstep_base::Error;
use superstep_programs::guard;
use superstep_programs::guard::{Guard, Site};
use superstep_wire::{decode, encode};
use wasm_bindgen::prelude::*;
use wasm_bindgen_rayon as _;

use crate::Host;

// Linking it is what exports `initThreadPool`.

#[wasm_bindgen(raw_module = "./signals.js")]
extern "C" {
    #[wasm_bindgen(js_name = openChannel)]
    fn open_channel(name: &str);
    fn beat(superstep: Option<u32>);
    fn rest();
    fn starve();
    fn died(cause: &str, error: Option<Vec<u8>>);
}

struct Signals;

impl Guard for Signals {
    fn watch(&self, site: Option<Site>) {
        thread_local!(static IS_LOADING: Cell<bool> = const { Cell::new(false) });
        match site {
            Some(site) => {
                IS_LOADING.set(site.superstep.is_none() && site.vertex.is_none());
                beat(site.superstep);
            }
            // Preparing a large graph comes next, and must not be taken for a call that hangs.
            None if IS_LOADING.take() => rest(),
            None => {}
        }
    }

    fn abandon(&self, error: Error) -> ! {
        died("", Some(encode(&error)));
        std::process::abort()
    }
}

#[wasm_bindgen]
pub struct EngineHost(Host);

#[wasm_bindgen]
impl EngineHost {
    /// Call it after the pool has started. `send` takes each reply, and `channel` is where the page listens for trouble.
    #[wasm_bindgen(constructor)]
    pub fn new(channel: &str, send: js_sys::Function) -> Self {
        open_channel(channel);
        rayon::broadcast(|_| open_channel(channel));
        guard::install(&Signals);
        std::panic::set_hook(Box::new(|panic| {
            let message = panic.payload_as_str().unwrap_or("a panic");
            guard::on_panic(message);
            died(message, None);
        }));
        Self(Host::new(move |ticket, side, reply| {
            let bytes = js_sys::Uint8Array::from(&encode(&(ticket, side, reply))[..]);
            send.call1(&JsValue::NULL, &bytes).expect("a reply can be posted");
        }))
    }

    pub fn attach(&mut self, key: u32, bytes: Vec<u8>) {
        self.0.attach(key, bytes);
    }

    pub fn receive(&mut self, request: &[u8]) {
        let (side, request) = decode(request);
        self.0.receive(side, request);
    }

    pub fn work(&mut self) -> bool {
        self.0.work()
    }
}
