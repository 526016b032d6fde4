//! Paints the parts of a scene that have too many shapes for a canvas: the lines and the dots of a large graph.
//!
//! In a browser this crate is a wasm module of its own, which runs in a worker.

/// All that a bitmap is made from. It is flat, so that it crosses to a worker as it is.
pub struct Raster {
    pub width: usize,
    pub height: usize,
    /// As `0xrrggbb`, for lines. `None` for dots.
    pub line_colour: Option<u32>,
    /// For a line, both its ends, which lie in the bitmap. For a dot, its centre, its radius and its colour as a number.
    pub shapes: Vec<[f32; 4]>,
}

/// RGBA, row by row, not premultiplied.
type Pixels = Vec<[u8; 4]>;

impl Raster {
    pub fn paint(&self) -> Pixels {
        self.line_colour.map_or_else(|| self.dots(), |colour| self.lines(colour))
    }

    /// Opacity is relative to the mean density, so that a lone line shows and dense parts keep their structure.
    fn lines(&self, colour: u32) -> Pixels {
        let mut density = vec![0.0; self.width * self.height];
        self.shapes.iter().for_each(|&line| self.add_line(&mut density, line));
        let covered = density.iter().filter(|&&density| density > 0.0);
        let (count, sum) = covered.fold((1.0, 1.0), |(count, sum), &density| (count + 1.0, sum + f64::from(density)));
        let (mean, [_, r, g, b]) = ((sum / count) as f32, colour.to_be_bytes());
        let pixel =
            |density: f32| [r, g, b, (20.0 * density.min(1.0) + 100.0 * density / (density + 2.5 * mean)) as u8];
        density.into_iter().map(pixel).collect()
    }

    /// Wu's algorithm: each step is shared between the two nearest pixels.
    #[inline(never)]
    fn add_line(&self, density: &mut [f32], [x0, y0, x1, y1]: [f32; 4]) {
        let steep = (y1 - y0).abs() > (x1 - x0).abs();
        let [from, to] = if steep { [[y0, x0], [y1, x1]] } else { [[x0, y0], [x1, y1]] };
        let (from, to) = if from[0] < to[0] { (from, to) } else { (to, from) };
        let (along, across) = if steep { (self.width, 1) } else { (1, self.width) };
        let (slope, mut y) = ((to[1] - from[1]) / (to[0] - from[0]).max(1.0), from[1]);
        for x in from[0] as usize..to[0] as usize {
            let (at, share) = (x * along + y as usize * across, y.fract());
            if at + across < density.len() {
                density[at] += 1.0 - share;
                density[at + across] += share;
            }
            y += slope;
        }
    }

    fn dots(&self) -> Pixels {
        let mut pixels = vec![[0; 4]; self.width * self.height];
        self.shapes.iter().for_each(|&dot| self.add_dot(&mut pixels, dot));
        pixels
    }

    #[inline(never)]
    fn add_dot(&self, pixels: &mut Pixels, [x0, y0, radius, colour]: [f32; 4]) {
        let span =
            |middle: f32, limit: usize| (middle - radius) as usize..((middle + radius + 1.0) as usize).min(limit);
        let [_, colour @ ..] = (colour as u32).to_be_bytes();
        for y in span(y0, self.height) {
            for x in span(x0, self.width) {
                let distance = ((x as f32 + 0.5 - x0).powi(2) + (y as f32 + 0.5 - y0).powi(2)).sqrt();
                blend(&mut pixels[y * self.width + x], colour, (radius + 0.5 - distance).min(1.0));
            }
        }
    }
}

/// Porter and Duff's "over".
fn blend(pixel: &mut [u8; 4], colour: [u8; 3], coverage: f32) {
    if coverage > 0.0 {
        let alpha = coverage + f32::from(pixel[3]) / 255.0 * (1.0 - coverage);
        let mixed = |i: usize| f32::from(pixel[i]) + (f32::from(colour[i]) - f32::from(pixel[i])) * coverage / alpha;
        *pixel = [mixed(0), mixed(1), mixed(2), 255.0 * alpha].map(|part| (part + 0.5) as u8);
    }
}

#[cfg(feature = "worker")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn paint(width: usize, height: usize, line_colour: Option<u32>, shapes: &[f32]) -> Vec<u8> {
    Raster { width, height, line_colour, shapes: shapes.as_chunks().0.to_vec() }.paint().into_flattened()
}

#[test]
fn shapes_cover_their_own_pixels_and_no_others() {
    let covered = |line_colour, shape| {
        let pixels = Raster { width: 8, height: 8, line_colour, shapes: vec![shape] }.paint();
        (0..64).filter(|&at| pixels[at][3] > 0).map(|at| (at, pixels[at])).collect::<Vec<_>>()
    };
    assert_eq!(covered(Some(0), [1.0, 2.0, 4.0, 2.0]).iter().map(|it| it.0).collect::<Vec<_>>(), [17, 18, 19]);
    assert_eq!(covered(None, [3.5, 1.5, 0.5, 0x10_2030 as f32]), [(11, [0x10, 0x20, 0x30, 255])]);
}
