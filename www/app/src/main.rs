//! The page. A gesture changes `state`, the engine's host answers, and `views` and `draw` show the answer.

mod browser;
mod bundle;
mod draw;
mod migration;
mod narration;
mod state;
mod store;
mod views;

fn main() {
    console_error_panic_hook::set_once();
    wasm_bindgen_futures::spawn_local(async {
        let startup = state::Startup::read().await;
        leptos::mount::mount_to_body(|| views::page(state::App::start(startup)));
    });
}
