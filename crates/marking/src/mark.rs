//! One program's mark.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use superstep_answers::{Finding, FindingKind, Mark, MarkedGraph, Smallest};
use superstep_base::{Error, Result, counted};
use superstep_debug::job::pause;
use superstep_debug::{Criteria, Debugger, History, Job};
use superstep_model::Model;
use superstep_programs::Source;
use web_time::Instant;

use crate::assignment::{Assignment, Case, with_params};

const HISTORY_BYTES: usize = 32 << 20;

#[derive(Clone, Copy)]
pub struct TimeLimits {
    /// For each graph. It is looked at between supersteps.
    pub run: Duration,
    /// For the search for a counterexample. With zero there is none.
    pub shrink: Duration,
}

/// `None` if the time runs out.
async fn within<T>(time: Duration, mut job: Job<T>, history: &mut History) -> Option<Result<T>> {
    let started = Instant::now();
    loop {
        match job.work(history) {
            None if started.elapsed() < time => pause().await,
            answer => return answer,
        }
    }
}

fn at_limit(text: String) -> Finding {
    Finding { kind: FindingKind::Limit, text, ..Finding::of_error(&Error::fail("")) }
}

impl Assignment {
    /// `progress` is told each graph's name, and how many are done.
    pub async fn mark(&self, file: &str, text: &str, limits: TimeLimits, progress: impl Fn(&str, usize)) -> Mark {
        let source = match Source::new(file, text).and_then(|source| self.of_right_kind(source)) {
            Ok(source) => source,
            Err(error) => return self.refuse(&error),
        };
        let (mut mark, mut is_too_slow) = (Mark::default(), false);
        for (done, case) in self.cases.iter().enumerate() {
            progress(&case.name, done);
            let is_first_failure = mark.passed() == done;
            let limits = TimeLimits { shrink: if is_first_failure { limits.shrink } else { Duration::ZERO }, ..limits };
            let tried = if is_too_slow { Ok(None) } else { case.try_program(&source, limits).await };
            let finding = match tried {
                Ok(Some((finding, smallest))) => {
                    mark.smallest = mark.smallest.or(smallest);
                    finding
                }
                Ok(None) if std::mem::replace(&mut is_too_slow, true) => {
                    Some(at_limit("It was not tried, since it ran out of time on an earlier graph.".into()))
                }
                Ok(None) => {
                    Some(at_limit(format!("It has not ended after {}.", counted(limits.run.as_secs(), "second"))))
                }
                Err(error) => Some(Finding::of_error(&error)),
            };
            mark.graphs.push(MarkedGraph { name: case.name.clone(), finding });
        }
        mark
    }

    /// The mark of a program that cannot be read, or does not load.
    pub fn refuse(&self, error: &Error) -> Mark {
        let mut finding = Finding::of_error(error);
        finding.text = finding.text.replacen("fails", "is refused", 1);
        let marked = |case: &Case| MarkedGraph { name: case.name.clone(), finding: Some(finding.clone()) };
        Mark { graphs: self.cases.iter().map(marked).collect(), smallest: None }
    }

    fn of_right_kind(&self, source: Source) -> Result<Source> {
        match (self.has_processors, source.outline().model == Model::Processors) {
            (Some(true), false) => Err(Error::input("the exercise asks for a processor program, with `main(bsp)`")),
            (Some(false), true) => Err(Error::input("the exercise asks for a vertex program")),
            _ => Ok(source),
        }
    }
}

impl Case {
    /// What is wrong, and the smallest graph that shows it. `None` if the time runs out.
    async fn try_program(
        &self,
        source: &Source,
        limits: TimeLimits,
    ) -> Result<Option<(Option<Finding>, Option<Smallest>)>> {
        let source = with_params(source, &self.params);
        let mut history = History::new(source.start(&self.graph, &self.options)?, HISTORY_BYTES);
        let debugger = Debugger::new(&source, &history)?;
        let Some(finding) = within(limits.run, debugger.judge(self.criteria.clone()), &mut history).await else {
            return Ok(None);
        };
        let finding = finding?;
        let wanted = finding.clone().filter(|it| !limits.shrink.is_zero() && self.criteria.can_shrink(it.kind));
        let Some(wanted) = wanted else { return Ok(Some((finding, None))) };
        let (so_far, criteria) = (Rc::new(Cell::new(None)), Criteria::clone(&self.criteria));
        let shared = so_far.clone();
        let job = debugger.shrink(vec![wanted], criteria, move |smallest| shared.set(Some(smallest)));
        let smallest = within(limits.shrink, job, &mut history).await.map_or_else(|| so_far.take(), Result::ok);
        Ok(Some((finding, smallest)))
    }
}
