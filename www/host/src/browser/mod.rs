//! The host as `worker.js` sees it, and the heartbeats and crash reports that its threads send to the page.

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
    fn heartbeat(superstep: Option<u32>);
    #[wasm_bindgen(js_name = endHeartbeat)]
    fn end_heartbeat();
    #[wasm_bindgen(js_name = noteOutOfMemory)]
    fn note_out_of_memory();
    fn died(cause: &str, error: Option<Vec<u8>>);
}

struct WorkerGuard;

impl Guard for WorkerGuard {
    fn watch(&self, site: Option<Site>) {
        thread_local!(static IS_LOADING: Cell<bool> = const { Cell::new(false) });
        match site {
            Some(site) => {
                IS_LOADING.set(site.superstep.is_none() && site.vertex.is_none());
                heartbeat(site.superstep);
            }
            // Preparing a large graph comes next, and must not be taken for a call that hangs.
            None if IS_LOADING.take() => end_heartbeat(),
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
        guard::install(&WorkerGuard);
        std::panic::set_hook(Box::new(|panic| {
            let message = panic.payload_as_str().unwrap_or("a panic");
            guard::on_panic(message);
            died(message, None);
        }));
        Self(Host::new(move |scenario_id, side, reply| {
            let bytes = js_sys::Uint8Array::from(&encode(&(scenario_id, side, reply))[..]);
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
