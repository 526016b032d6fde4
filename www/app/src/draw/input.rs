//! What a drawing shows of the page's state.

use std::sync::Arc;

use leptos::prelude::*;
use superstep_scene::{PartitionProgress, Position, SceneInput, Theme, WorkerHighlights, preview};
use superstep_wire::{RunInfo, Side, Step, is_drawn};

use crate::browser::media;
use crate::state::{App, Panel};

pub fn scene_input(app: App, side: Side, theme: Theme) -> Option<SceneInput> {
    if app.run().threads.read().is_none() {
        return preview(&app.scenario().read(), theme).filter(|_| side == Side::Main);
    }
    let (run, position) = match side {
        Side::Main => (app.run(), app.playback().shown.get()),
        Side::Second if app.debug().is_on(Panel::Cuts) => (app.run(), app.playback().shown.get()),
        Side::Second => (app.second_run(), app.second_position()),
    };
    let info = run.info.get().filter(|_| !app.draws_processors())?;
    let partitioning = app.cluster().placing.get().map(|own| if side == Side::Main { own } else { edge_cut(&info) });
    let is_still = media("(prefers-reduced-motion: reduce)");
    Some(SceneInput {
        graph: app.run().graph.get().filter(|graph| is_drawn(&graph.summary.graph))?,
        info,
        lines: run.lines.get()?,
        arrangement: app.run().arrangement.get()?,
        frame: run.frame.get()?,
        position,
        look: app.look(),
        selected: app.display().selected.get().filter(|_| !app.has_processors()),
        workers: worker_highlights(app, side, position, run.step(position)),
        highlighted: app.debug().highlighted(),
        chain: app.debug().chain.answer.get(),
        partitioning,
        is_edited: app.debug().is_on(Panel::Edit)
            && app.accepted().read().as_ref().is_some_and(|scenario| scenario.graph.drawn.is_some()),
        theme,
        beat_milliseconds: if is_still { 0.0 } else { app.playback().beat_milliseconds() },
    })
}

/// The run's own partition, to stand beside a vertex cut.
fn edge_cut(info: &RunInfo) -> Arc<PartitionProgress> {
    Arc::new(PartitionProgress { worker_of: info.worker_of.iter().copied().map(Some).collect(), ..Default::default() })
}

fn worker_highlights(app: App, side: Side, position: Position, step: Option<Step>) -> WorkerHighlights {
    let slowest = step.and_then(|step| {
        let mut slowest = (0..).zip(&step.workers).filter(|(_, load)| load.w == step.w());
        slowest.next().filter(|_| slowest.next().is_none() && step.workers.len() > 1).map(|(worker, _)| worker)
    });
    let (cluster, superstep) = (app.cluster(), position.superstep().filter(|_| side == Side::Main));
    WorkerHighlights {
        slowest,
        outlined: app.highlighted_worker(),
        failing: superstep.and_then(|superstep| cluster.recovery_in(superstep)).map(|recovery| recovery.worker as u16),
        checkpoint: superstep.is_some_and(|superstep| cluster.checkpoint_after(superstep).is_some()),
        marks_cut: cluster.marks_cut.get(),
    }
}
