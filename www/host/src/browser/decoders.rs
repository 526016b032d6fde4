//! The browser's own text decoders, and the workbook reader, which is a wasm module of its own.

use superstep_formats::Decoders;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./decoders.js")]
extern "C" {
    #[wasm_bindgen(js_name = textInEncoding)]
    fn decode_text(bytes: &[u8], label: &str) -> Option<String>;
    #[wasm_bindgen(js_name = readSheets, catch)]
    fn read_sheets(bytes: &[u8], most_bytes: usize) -> Result<Vec<String>, JsValue>;
}

pub const DECODERS: Decoders = Decoders {
    text: decode_text,
    workbook: |bytes, most_bytes| {
        let damaged = |error: JsValue| error.as_string().unwrap_or_else(|| "the workbook is damaged".into());
        let mut texts = read_sheets(bytes, most_bytes).map_err(damaged)?.into_iter();
        Ok(std::iter::from_fn(|| texts.next().zip(texts.next())).collect())
    },
};
