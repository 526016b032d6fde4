//! Times a run's supersteps, to hold the cost model's prediction against them.

use superstep_answers::{Fit, Prediction};
use superstep_base::Result;
use superstep_engine::Simulation;
use superstep_model::Step;

/// A superstep that takes fewer seconds is timed on several copies of the run.
const LONG_ENOUGH: f64 = 0.001;
const MOST_COPIES: usize = 64;
const MOST_BYTES: usize = 4 << 20;

pub struct StepTimer {
    run: Box<dyn Simulation>,
    copies: usize,
    timed: Vec<(Step, f64)>,
}

impl StepTimer {
    /// For a fair comparison, `start` has as many workers as the pool has threads.
    pub fn new(start: Box<dyn Simulation>) -> Self {
        Self { copies: (MOST_BYTES / start.bytes().max(1)).min(MOST_COPIES), run: start, timed: Vec::new() }
    }

    /// Times one superstep. `clock` gives seconds. Returns whether there is more to do.
    pub fn advance(&mut self, clock: &dyn Fn() -> f64) -> Result<bool> {
        self.run.setup().require_barriers("it has no supersteps to time")?;
        let before = (self.copies > 0).then(|| self.run.fork());
        let started = clock();
        let Some(step) = self.run.step()? else { return Ok(false) };
        let mut seconds = clock() - started;
        if let Some(before) = before.filter(|_| seconds < LONG_ENOUGH) {
            let count = ((2.0 * LONG_ENOUGH / seconds) as usize).clamp(1, self.copies);
            let mut copies: Vec<_> = (0..count).map(|_| before.fork()).collect();
            let started = clock();
            copies.iter_mut().try_for_each(|copy| copy.step().map(drop))?;
            seconds = (clock() - started) / count as f64;
        }
        self.timed.push((step, seconds));
        Ok(self.run.status().is_none())
    }

    /// For the supersteps that have been timed so far.
    pub fn forecast(&self, fit: &Fit) -> Prediction {
        let mail = |step: &Step| step.h() as f64 * fit.g.max(0.0) + fit.l.max(0.0);
        let sum = |of: &dyn Fn(&Step, f64) -> f64| self.timed.iter().map(|(step, time)| of(step, *time)).sum::<f64>();
        let ratio = |a: f64, b: f64| if b > 0.0 { (a / b).max(0.0) } else { 0.0 };
        let w = |step: &Step| step.w() as f64;
        let unit = ratio(sum(&|step, time| w(step) * (time - mail(step))), sum(&|step, _| w(step) * w(step)));
        let predict = |step: &Step| w(step) * unit + mail(step);
        let error = ratio(sum(&|step, time| (predict(step) - time).abs()), sum(&|_, time| time));
        let (predicted, measured) = self.timed.iter().map(|(step, time)| (predict(step), *time)).unzip();
        Prediction { unit, predicted, measured, error }
    }
}
