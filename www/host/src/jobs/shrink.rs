//! Shrinking within a time limit.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use superstep_answers::{Finding, Smallest};
use superstep_base::Result;
use superstep_debug::Debugger;
use superstep_debug::job::history;
use superstep_programs::Source;
use web_time::Instant;

use super::report;

const BUDGET: Duration = Duration::from_secs(20);

/// Gives the smallest graph so far when the time is up.
pub async fn shrink(debugger: Debugger, findings: Vec<Finding>, against: Option<Source>) -> Result<Smallest> {
    let (started, so_far) = (Instant::now(), Rc::new(Cell::new(None)));
    let shared = so_far.clone();
    let mut job = debugger.shrink(findings, against, move |smallest| shared.set(Some(smallest)));
    loop {
        if let Some(answer) = history(|history| job.work(history))
            .or_else(|| (started.elapsed() > BUDGET).then(|| so_far.take())?.map(Ok))
        {
            return answer;
        }
        report(&*job.progress().text).await;
    }
}
