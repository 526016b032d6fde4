//! What to draw, as plain data, with no DOM.
//!
//! A [`Renderer`] takes a [`SceneInput`] (one frame of a run, and what the user has picked out of it), keeps the camera
//! and the animations, and makes a [`Scene`]: a list of paths, texts and bitmaps. The page's canvas, PNG files and SVG
//! files all paint that list. The clock, the width of text and the painting of bitmaps come from a [`Platform`].

mod builder;
mod chart;
mod draw;
mod geometry;
mod groups;
mod input;
mod labels;
mod numbers;
mod outliers;
mod palette;
mod position;
mod preview;
mod processors;
mod renderer;
mod routing;
mod sampling;
mod scaling;
mod scene;
mod svg;

pub use builder::{Headless, Platform};
pub use chart::cost_chart;
pub use draw::REST_MILLISECONDS;
pub use input::{PartitionProgress, SceneInput, WorkerHighlights};
pub use kurbo;
pub use numbers::{amount, compact, ticks};
pub use palette::{Rgb, Theme, worker_colour};
pub use position::{Beat, Position};
pub use preview::preview;
pub use processors::{ProcessorInput, ProcessorPicture, processor_picture, transfer_colour};
pub use renderer::{EditGesture, PointedVertex, Projected, Renderer};
pub use scaling::{ScalingPlot, scaling_figure, scaling_plot};
pub use scene::{Bitmap, BitmapSlot, Font, Paint, Primitive, Scene, SceneItem, ScenePath, SceneText};
pub use superstep_raster::Raster;
