//! The host as `worker.js` sees it, and the crash reports that its threads send to the page.

mod allocator;
mod decoders;
mod heap;

use superstep_wire::{decode, encode};
use wasm_bindgen::prelude::*;
// Linking it is what exports `initThreadPool`.
use wasm_bindgen_rayon as _;

pub use self::decoders::DECODERS;
use crate::Host;

#[wasm_bindgen(raw_module = "./signals.js")]
extern "C" {
    #[wasm_bindgen(js_name = openChannel)]
    fn open_channel(name: &str);
    #[wasm_bindgen(js_name = noteOutOfMemory)]
    fn note_out_of_memory();
    fn died(cause: &str);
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
        std::panic::set_hook(Box::new(|panic| died(panic.payload_as_str().unwrap_or("a panic"))));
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
