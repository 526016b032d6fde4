//! The canvas that holds the picture of a processor program.

use leptos::html::{Canvas, Div};
use leptos::prelude::*;
use superstep_scene::kurbo::{Point, Size};
use superstep_scene::{Platform, ProcessorInput, ProcessorPicture, Theme, processor_picture};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, MouseEvent};

use super::export::save_scene;
use super::painter::CanvasPainter;
use crate::browser::{media, now, place_of, size_of};
use crate::state::App;

/// The share of a beat that its animation takes.
const MOVING_SHARE: f64 = 0.6;
/// With more arrows, a frame takes too long to paint for them to move.
const MOST_MOVING: usize = 1000;

fn picture(app: App, theme: Theme, size: Size, progress: f64, platform: &dyn Platform) -> Option<ProcessorPicture> {
    let ((step, beat), cell, cluster) = (app.processor_step()?, app.display().selected_cell.get(), app.cluster());
    let input = ProcessorInput {
        step: &step,
        beat,
        progress,
        machine: app.machine().get(),
        selected: app.display().selected.get(),
        selected_cell: cell.as_ref(),
        dying: step.superstep.and_then(|it| cluster.recovery_in(it)).map(|recovery| recovery.worker as u16),
        has_checkpoint: step.superstep.is_some_and(|it| cluster.checkpoint_after(it).is_some()),
        theme,
    };
    Some(processor_picture(input, size, platform))
}

/// How much of the beat's animation has passed. Only a step forwards is animated.
fn animation(app: App) -> RwSignal<f64> {
    fn advance(progress: RwSignal<f64>, span: StoredValue<[f64; 2]>) {
        let Some([start, length]) = span.try_get_value() else { return };
        let share = ((now() - start) / length).min(1.0);
        progress.set(share * (2.0 - share));
        if share < 1.0 {
            request_animation_frame(move || advance(progress, span));
        }
    }
    let (progress, span) = (RwSignal::new(1.0), StoredValue::new([0.0, 1.0]));
    let restart = move |&position: &crate::state::Position, earlier: Option<&crate::state::Position>, _| {
        let is_light = untrack(|| app.processor_step()).is_some_and(|(step, _)| step.flows.len() <= MOST_MOVING);
        let moves = earlier.is_some_and(|it| it.moved(1) == position) && !media("(prefers-reduced-motion: reduce)");
        span.set_value([
            if moves && is_light { now() } else { f64::MIN },
            MOVING_SHARE * app.playback().beat_milliseconds(),
        ]);
        advance(progress, span);
    };
    Effect::watch(move || app.playback().shown.get(), restart, true);
    progress
}

pub fn processor_drawing(app: App, theme: Memo<Theme>) -> impl IntoView {
    let (frame, canvas, font_loaded) = (NodeRef::<Div>::new(), NodeRef::<Canvas>::new(), Trigger::new());
    let (size, progress, shown) = (size_of(frame), animation(app), StoredValue::new(None::<ProcessorPicture>));
    let size = move || Size::new(size.get()[0].into(), size.get()[1].into());
    Effect::new(move |_| {
        font_loaded.track();
        let mut painter = canvas.get().and_then(CanvasPainter::new).filter(|_| size().width > 0.0)?;
        let picture = picture(app, theme.get(), size(), progress.get(), &painter)?;
        // The page may be zoomed, as it is on a projector.
        let zoom = (painter.canvas.get_bounding_client_rect().width() / size().width).max(1.0);
        painter.show(&picture.scene, window().device_pixel_ratio() * zoom);
        shown.set_value(Some(picture));
        Some(())
    });
    Effect::new(move || {
        if let Some(format) = app.display().print.get() {
            app.display().print.set(None);
            let size = Size::new(960.0, 540.0);
            untrack(|| {
                save_scene(&app.file_stem_at_beat("picture"), format, |platform| {
                    Some(picture(app, theme.get(), size, 1.0, platform)?.scene)
                })
            });
        }
    });
    leptos::task::spawn_local(async move {
        _ = JsFuture::from(document().fonts().load("600 12px 'Inter Variable'")).await;
        font_loaded.notify();
    });
    let click = move |event: MouseEvent| {
        let [x, y] = place_of(&event, &event_target::<Element>(&event));
        let (pid, cell) = shown.read_value().as_ref().and_then(|picture| picture.target_at(Point { x, y })).unzip();
        let is_again = pid == app.display().selected.get_untracked() && cell == Some(None);
        app.display().selected.set(pid.filter(|_| !is_again));
        app.display().selected_cell.set(cell.flatten());
    };
    view! {
        <div class="drawing" node_ref=frame>
            <canvas node_ref=canvas role="img" aria-label="The processors, drawn. The table of words and the inspector have the same as text." style:cursor="pointer" on:click=click />
        </div>
    }
}
