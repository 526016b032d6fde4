//! What the page needs of the browser and of its own JavaScript.

use std::time::Duration;

use leptos::html::ElementType;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DataTransfer, Element, File, HtmlCanvasElement, HtmlElement, HtmlInputElement, ResizeObserver};

#[wasm_bindgen(raw_module = "./bridge.js")]
extern "C" {
    pub type Engine;
    #[wasm_bindgen(constructor)]
    pub fn new(threads: u32, on_ready: JsValue, on_reply: JsValue, on_crash: JsValue) -> Engine;
    #[wasm_bindgen(method)]
    pub fn send(this: &Engine, bytes: Vec<u8>);
    #[wasm_bindgen(method)]
    pub fn stop(this: &Engine);
    #[wasm_bindgen(method, js_name = stopIfUnresponsive)]
    pub fn stop_if_unresponsive(this: &Engine);
    #[wasm_bindgen(method)]
    pub fn attach(this: &Engine, key: u32, file: &File);

    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &HtmlElement, words: &str, on_edit: JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn open(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);
    #[wasm_bindgen(method, js_name = setModules)]
    pub fn set_modules(this: &Editor, modules: &str);
    #[wasm_bindgen(method, js_name = goToLine)]
    pub fn go_to_line(this: &Editor, line: usize);
    #[wasm_bindgen(method)]
    pub fn listen(this: &Editor, on_number: JsValue, on_count: JsValue, on_move: JsValue);
    #[wasm_bindgen(method)]
    pub fn mark(this: &Editor, marks: &str);
    #[wasm_bindgen(method)]
    pub fn underline(
        this: &Editor,
        message: Option<&str>,
        line: Option<usize>,
        begin: Option<usize>,
        end: Option<usize>,
    );

    pub fn download(name: &str, text: &str);
    #[wasm_bindgen(js_name = download)]
    pub fn download_file(name: &str, file: &File);
    #[wasm_bindgen(js_name = downloadCanvas)]
    pub fn download_canvas(name: &str, canvas: &HtmlCanvasElement);
    #[wasm_bindgen(js_name = paintInWorker)]
    pub fn paint_in_worker(
        width: usize,
        height: usize,
        line_colour: Option<u32>,
        shapes: js_sys::Float32Array,
    ) -> js_sys::Promise;
    #[wasm_bindgen(js_name = droppedFiles)]
    fn dropped_files(data: &DataTransfer) -> js_sys::Promise;
    async fn decode(blob: &Blob) -> JsValue;
}

/// In milliseconds.
pub fn now() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

pub fn media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

/// Tells `act` whether the query matches, now and whenever that changes.
pub fn follow_media(query: &str, act: impl Fn(bool) + 'static) {
    let Ok(Some(list)) = window().match_media(query) else { return };
    act(list.matches());
    let changed = list.clone();
    let listener = Closure::<dyn Fn()>::new(move || act(changed.matches()));
    list.set_onchange(Some(listener.into_js_value().unchecked_ref()));
}

/// Calls `act` after a while, unless the running effect runs again first.
pub fn debounce(milliseconds: f64, act: impl FnOnce() + 'static) {
    if let Ok(timer) = set_timeout_with_handle(act, Duration::from_secs_f64(milliseconds / 1000.0)) {
        on_cleanup(move || timer.clear());
    }
}

/// The width and height of an element's content.
pub fn size_of<E: ElementType<Output: JsCast + Clone + AsRef<Element>> + 'static>(node: NodeRef<E>) -> Memo<[f32; 2]> {
    let size = RwSignal::new([0.0; 2]);
    Effect::new(move || {
        let Some(element) = node.get() else { return };
        let watched: Element = AsRef::<Element>::as_ref(&element).clone();
        let measure = move || _ = size.try_set([watched.client_width() as f32, watched.client_height() as f32]);
        measure();
        if let Ok(observer) = ResizeObserver::new(Closure::<dyn Fn()>::new(measure).into_js_value().unchecked_ref()) {
            observer.observe(element.as_ref());
        }
    });
    Memo::new(move |_| size.get())
}

/// The files that were picked. The input is cleared, so that the same can be picked again.
pub fn all_picked(event: &web_sys::Event) -> Vec<File> {
    let input = event_target::<HtmlInputElement>(event);
    let files = input.files().map(|list| (0..list.length()).filter_map(|nth| list.get(nth)).collect());
    input.set_value("");
    files.unwrap_or_default()
}

pub fn picked(event: &web_sys::Event) -> Option<File> {
    all_picked(event).pop()
}

/// With the files that stand in a dropped folder. Call it while the event is being handled.
pub fn dropped(data: &DataTransfer) -> impl Future<Output = Vec<File>> + use<> {
    let files = JsFuture::from(dropped_files(data));
    async { files.await.iter().flat_map(js_sys::Array::from).map(JsCast::unchecked_into).collect() }
}

async fn read<T>(
    file: &File,
    most_megabytes: f64,
    reading: impl Future<Output = Option<T>>,
) -> superstep_wire::Result<T> {
    let refusal = |cause: String| superstep_wire::Error::input(cause).with(|fault| fault.file = Some(file.name()));
    if file.size() > most_megabytes * 1e6 {
        return Err(refusal(format!("the file is past the limit of {most_megabytes} MB")));
    }
    reading.await.ok_or_else(|| refusal("the file cannot be read".into()))
}

pub async fn bytes_of(file: &File, most_megabytes: f64) -> superstep_wire::Result<Vec<u8>> {
    let bytes = async { Some(js_sys::Uint8Array::new(&JsFuture::from(file.array_buffer()).await.ok()?).to_vec()) };
    read(file, most_megabytes, bytes).await
}

pub async fn text_of(file: &File, most_megabytes: f64) -> superstep_wire::Result<String> {
    let text = read(file, most_megabytes, async { decode(file).await.as_string() }).await?;
    superstep_wire::File::check_decoded(&file.name(), &text).map(|()| text)
}

/// Its first few thousand characters.
pub async fn start_of(file: &File) -> String {
    let Ok(start) = file.slice_with_i32_and_i32(0, 4096) else { return String::new() };
    decode(&start).await.as_string().unwrap_or_default()
}

pub fn file_of(name: &str, text: &str) -> File {
    File::new_with_str_sequence(&js_sys::Array::of1(&text.into()), name).expect("any text makes a file")
}

/// Returns whether the browser allowed it.
pub async fn copy(text: &str) -> bool {
    window().is_secure_context() && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}

/// Where a pointer is on the element that listens to it, in that element's own pixels, even if the page is zoomed.
pub fn place_of(event: &web_sys::MouseEvent, element: &Element) -> [f64; 2] {
    let rect = element.get_bounding_client_rect();
    let scale = f64::from(element.client_width()) / rect.width().max(1.0);
    [(f64::from(event.client_x()) - rect.left()) * scale, (f64::from(event.client_y()) - rect.top()) * scale]
}

/// Whether the event happened inside an element that matches `selector`.
pub fn happened_in(event: &web_sys::Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}
