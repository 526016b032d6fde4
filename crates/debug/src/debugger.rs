//! Works the answers out. Each question starts a [`Job`], which is then driven piece by piece.

use std::sync::Arc;

use superstep_answers::{
    AwakeReason, Breakpoint, Chain, ChainLink, Comparison, Diagnosis, Finding, Hit, LineCount, Question, Smallest,
    Trace,
};
use superstep_base::Result;
use superstep_programs::Source;

use crate::debuggee::Debuggee;
use crate::{History, Job, awake, breakpoints, check, compare, edgewise, lines, shrink, why};

/// Answers questions about one run. Each job must be driven with the [`History`] that this was made for,
/// and takes the run as much further as it needs.
#[derive(Clone)]
pub struct Debugger(Arc<Debuggee>);

impl Debugger {
    /// `history` is of a run that `source` started.
    pub fn new(source: &Source, history: &History) -> Result<Self> {
        Ok(Self(Arc::new(Debuggee::new(source, history.start())?)))
    }

    fn job<T>(&self, work: impl AsyncFnOnce(&Debuggee) -> Result<T> + 'static) -> Job<T> {
        let debuggee = self.0.clone();
        Job::new(async move { work(&debuggee).await })
    }

    /// The chain that follows the strongest cause of each link.
    pub fn why(&self, question: Question) -> Job<Chain> {
        self.job(async move |debuggee| why::chain(debuggee, question).await)
    }

    /// One link, with a longer list of causes than a chain gives it.
    pub fn causes(&self, question: Question) -> Job<ChainLink> {
        self.job(async move |debuggee| why::one_link(debuggee, question).await)
    }

    pub fn why_awake(&self, vertex: u32, superstep: u32) -> Job<AwakeReason> {
        self.job(async move |debuggee| match debuggee.is_edgewise() {
            true => edgewise::awake::why_awake(debuggee, vertex, superstep).await,
            false => awake::why_awake(debuggee, vertex, superstep).await,
        })
    }

    /// `None` if the vertex did not run. The superstep in which a run failed can be traced too.
    pub fn trace(&self, vertex: u32, superstep: u32) -> Job<Option<Trace>> {
        self.job(async move |debuggee| lines::trace(debuggee, vertex, superstep).await)
    }

    /// The lines that ran, ascending.
    pub fn line_counts(&self, superstep: u32) -> Job<Vec<LineCount>> {
        self.job(async move |debuggee| Ok(lines::count(debuggee, superstep, None).await?.0))
    }

    /// The vertices that took a line, changed, or meet a condition. Here those that slept can meet it too.
    pub fn filter(&self, test: Breakpoint, superstep: u32) -> Job<Hit> {
        self.job(async move |debuggee| breakpoints::filter(debuggee, &test, superstep).await)
    }

    /// The nearest hit of any of `breakpoints` after `from`, or before it. `None` stands before superstep 0.
    pub fn seek(&self, breakpoints: Vec<Breakpoint>, from: Option<u32>, forwards: bool) -> Job<Option<Hit>> {
        self.job(async move |debuggee| breakpoints::seek(debuggee, &breakpoints, from, forwards).await)
    }

    /// Looks for every kind of finding. `Differs` needs a program to go `against`.
    pub fn check(&self, against: Option<Source>) -> Job<Diagnosis> {
        self.job(async move |debuggee| check::check(debuggee, against.as_ref(), |_| true).await)
    }

    /// Runs `other` in step, on the same graph and with the same options.
    pub fn compare(&self, other: Source) -> Job<Comparison> {
        self.job(async move |debuggee| Ok(compare::compare(debuggee, &other, u32::MAX).await?.comparison))
    }

    /// A smallest graph that still shows all of `findings`, which `check` gave for the same `against`.
    pub fn shrink(&self, findings: Vec<Finding>, against: Option<Source>) -> Job<Smallest> {
        self.job(async move |debuggee| shrink::shrink(debuggee, &findings, against).await)
    }
}
