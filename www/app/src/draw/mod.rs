//! The parts of drawing that need a browser. What to draw is decided in `superstep_scene`.

mod canvas;
mod export;
mod input;
mod painter;
mod processors;
mod surface;
mod theme;

pub use canvas::drawing;
pub use export::{save_cost_chart, save_scene, scene_as_svg};
pub use processors::processor_drawing;
pub use theme::read_theme;
