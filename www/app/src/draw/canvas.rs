//! The canvas element: it is painted when the state changes, and turns gestures into moves of the camera.

use std::cell::RefCell;

use leptos::html::{Canvas, Div};
use leptos::prelude::*;
use superstep_scene::kurbo::{Point, Size};
use superstep_scene::{PointedVertex, Renderer, Theme};
use superstep_wire::Side;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, MouseEvent, PointerEvent, WheelEvent};

use super::export::save_scene;
use super::input::scene_input;
use super::painter::CanvasPainter;
use super::surface::Surface;
use crate::browser::{now, place_of, size_of};
use crate::state::App;

/// A press that moves less than this many pixels is a click.
const CLICK_PIXELS: f64 = 4.0;

/// From when the first pointer goes down until the last comes up.
#[derive(Default)]
struct Press {
    /// Each one's id and place.
    pointers: Vec<(i32, Point)>,
    /// The vertex that it began on.
    vertex: Option<PointedVertex>,
    travelled: f64,
}

impl Press {
    fn move_pointer(&mut self, surface: &'static Surface, pointer: i32, to: Point) {
        let Some(index) = self.pointers.iter().position(|(id, _)| *id == pointer) else { return };
        let from = std::mem::replace(&mut self.pointers[index].1, to);
        self.travelled += from.distance(to);
        let is_edited = surface.renderer.borrow().is_edited();
        match (self.pointers.get(usize::from(index == 0)), self.vertex) {
            (Some(&(_, other)), _) => {
                let pinch = to.distance(other).max(1.0) / from.distance(other).max(1.0);
                surface.change(|renderer| renderer.zoom(other, pinch));
            }
            _ if self.travelled < CLICK_PIXELS => {}
            (None, Some(vertex)) if is_edited => surface.change(|renderer| renderer.edit_drag(vertex.slot, to)),
            (None, Some(vertex)) if vertex.is_draggable => {
                surface.change(|renderer| renderer.drag(vertex.slot, to - from));
            }
            (None, _) => surface.pan(to - from),
        }
    }
}

/// Measured in the canvas's parent, because the canvas itself may be shifted.
fn place(event: &MouseEvent) -> Point {
    let canvas: Element = event_target(event);
    let [x, y] = place_of(event, &canvas.parent_element().unwrap_or(canvas));
    Point { x, y }
}

fn zoom_factor(event: &WheelEvent) -> f64 {
    let pixels_per_unit = match event.delta_mode() {
        // A pinch on a touchpad comes as a wheel with Ctrl, in far smaller steps.
        WheelEvent::DOM_DELTA_PIXEL if event.ctrl_key() => 5.0,
        WheelEvent::DOM_DELTA_PIXEL => 1.0,
        _ => 30.0,
    };
    (-(event.delta_y() * pixels_per_unit).clamp(-300.0, 300.0) / 400.0).exp()
}

pub fn drawing(app: App, side: Side, theme: Memo<Theme>) -> impl IntoView {
    let (frame, canvas) = (NodeRef::<Div>::new(), NodeRef::<Canvas>::new());
    let (surface, press): &'static (Surface, RefCell<Press>) = Box::leak(Box::default());
    let (size, cursor) = (size_of(frame), RwSignal::new("grab"));
    Effect::new(move || {
        surface.painter.replace(canvas.get().and_then(CanvasPainter::new));
        surface.request_frame();
    });
    Effect::new(move || {
        let [width, height] = size.get().map(f64::from);
        surface.change(|renderer| renderer.resize(Size { width, height }));
    });
    Effect::new(move || {
        if let Some(input) = scene_input(app, side, theme.get()) {
            surface.change(|renderer| renderer.set_input(input, now()));
        }
    });
    Effect::watch(
        move || app.display().reveal.track(),
        move |(), _, _| app.display().selected.get_untracked().map(|vertex| surface.change(|it| it.reveal(vertex))),
        false,
    );
    Effect::watch(move || app.display().tab.get(), move |_, _, _| app.display().reveal.notify(), false);
    Effect::new(move || {
        if let Some(format) =
            app.display().print.get().filter(|_| side == Side::Main && !untrack(|| app.draws_processors()))
        {
            app.display().print.set(None);
            let stem = untrack(|| app.file_stem_at_beat("picture"));
            surface.change(|renderer| save_scene(&stem, format, |platform| renderer.export(platform)));
        }
    });
    leptos::task::spawn_local(async move {
        _ = JsFuture::from(document().fonts().load("600 12px 'Inter Variable'")).await;
        surface.request_frame();
    });

    let vertex_under = move |event: &PointerEvent| surface.renderer.borrow().vertex_at(place(event));
    let down = move |event: PointerEvent| {
        let mut press = press.borrow_mut();
        if press.pointers.is_empty() {
            *press = Press { vertex: vertex_under(&event), ..Press::default() };
        }
        press.pointers.push((event.pointer_id(), place(&event)));
        canvas.get_untracked().map(|canvas| canvas.set_pointer_capture(event.pointer_id()));
    };
    let moved = move |event: PointerEvent| {
        if event.buttons() == 0 {
            cursor.set(if vertex_under(&event).is_some() { "pointer" } else { "grab" });
        }
        press.borrow_mut().move_pointer(surface, event.pointer_id(), place(&event));
    };
    let up = move |event: PointerEvent| {
        let mut press = press.borrow_mut();
        let (vertex, is_released) = (press.vertex.map(|vertex| vertex.slot), event.type_() == "pointerup");
        let is_click = press.travelled < CLICK_PIXELS && press.pointers.len() == 1 && is_released;
        if surface.renderer.borrow().is_edited() {
            let gesture = surface.renderer.borrow_mut().end_edit(place(&event), is_click).filter(|_| is_released);
            gesture.into_iter().for_each(|gesture| untrack(|| app.take_gesture(gesture)));
        } else if is_click && !app.follow_link(|link| Some(link.vertex.slot) == vertex) {
            app.display().selected.set(vertex);
        }
        press.pointers.retain(|(id, _)| *id != event.pointer_id());
        surface.change(|it| it.end_drag().into_iter().for_each(|(vertex, worker)| app.move_vertex(vertex, worker)));
    };
    let wheel = move |event: WheelEvent| {
        event.prevent_default();
        surface.change(|renderer| renderer.zoom(place(&event), zoom_factor(&event)));
    };
    let zoom = move |factor| move |_| surface.change(|renderer| renderer.zoom(renderer.middle(), factor));
    view! {
        <div class="drawing" node_ref=frame>
            <canvas
                node_ref=canvas
                role="img"
                tabindex="-1"
                aria-label="The graph, drawn. The Table tab has the same values as text."
                style:cursor=cursor
                on:pointerdown=down
                on:pointermove=moved
                on:pointerup=up
                on:pointercancel=up
                on:wheel=wheel
            />
        </div>
        <div class="zoom" hidden=side == Side::Second>
            <button aria-label="Zoom out" on:click=zoom(1.0 / 1.6)>"−"</button>
            <button aria-label="Zoom in" on:click=zoom(1.6)>"+"</button>
            <button on:click=move |_| surface.change(Renderer::fit)>"Fit"</button>
        </div>
    }
}
