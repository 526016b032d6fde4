//! Measured times, and the cost model fitted to them.

use serde::{Deserialize, Serialize};

/// The time of one superstep in which each thread sends and receives `h` messages of 8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimingSample {
    pub h: u64,
    pub seconds: f64,
}

/// The line `seconds = h·g + l`. Noise can make either negative.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    pub g: f64,
    pub l: f64,
    /// The share of the times' variance that the line explains.
    pub r_squared: f64,
}

impl Fit {
    /// By least squares. `None` without two different `h`.
    pub fn of(samples: &[TimingSample]) -> Option<Self> {
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            samples.iter().map(|sample| of(sample.h as f64, sample.seconds)).sum::<f64>() / samples.len() as f64
        };
        let (h0, t0) = (mean(&|h, _| h), mean(&|_, t| t));
        let (hh, tt) = (mean(&|h, _| (h - h0) * (h - h0)), mean(&|_, t| (t - t0) * (t - t0)));
        let ht = mean(&|h, t| (h - h0) * (t - t0));
        let (g, r_squared) = (ht / hh, if tt > 0.0 { ht * ht / (hh * tt) } else { 1.0 });
        g.is_finite().then_some(Self { g, l: t0 - g * h0, r_squared })
    }
}

/// In seconds, with an entry for each superstep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    /// The time of one unit of `w`. It depends on the program, so it is fitted to this run by least squares.
    pub unit: f64,
    /// `w·unit + h·g + L`.
    pub predicted: Vec<f64>,
    pub measured: Vec<f64>,
    /// The sum of the differences' sizes, over the sum of the measured times.
    pub error: f64,
}
