//! Works the answers out. Each question starts a [`Job`], which is then driven piece by piece.

use std::sync::Arc;

use superstep_answers::{
    AwakeReason, Breakpoint, BreakpointReport, CallSite, CellWriter, Chain, ChainLink, Comparison, Diagnosis, Finding,
    FindingKind, Hit, LineCount, Question, Smallest, Trace,
};
use superstep_base::Result;
use superstep_model::ListCell;
use superstep_programs::Source;

use crate::debuggee::Debuggee;
use crate::{
    Criteria, History, Job, awake, breakpoints, check, compare, edgewise, lines, processors, shrink, trace, why,
};

const NO_CHAIN: &str = "there is no chain of them to follow";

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

    /// A job that a processor program is refused. `lack` says why.
    fn vertex_job<T>(&self, lack: &'static str, work: impl AsyncFnOnce(&Debuggee) -> Result<T> + 'static) -> Job<T> {
        self.job(async move |debuggee| {
            debuggee.require_vertices(lack)?;
            work(debuggee).await
        })
    }

    /// Who last wrote a cell of the processor `pid`, by the end of a superstep's compute phase or else of its barrier.
    pub fn writer(&self, pid: u32, cell: ListCell, superstep: u32, after_barrier: bool) -> Job<CellWriter> {
        self.job(async move |_| processors::writer(pid, &cell, superstep, after_barrier).await)
    }

    /// The chain that follows the strongest cause of each link.
    pub fn why(&self, question: Question) -> Job<Chain> {
        self.vertex_job(NO_CHAIN, async move |debuggee| why::chain(debuggee, question).await)
    }

    /// One link, with a longer list of causes than a chain gives it.
    pub fn causes(&self, question: Question) -> Job<ChainLink> {
        self.vertex_job(NO_CHAIN, async move |debuggee| why::one_link(debuggee, question).await)
    }

    pub fn why_awake(&self, vertex: u32, superstep: u32) -> Job<AwakeReason> {
        self.vertex_job("none sleeps", async move |debuggee| match debuggee.is_edgewise() {
            true => edgewise::awake::why_awake(debuggee, vertex, superstep).await,
            false => awake::why_awake(debuggee, vertex, superstep).await,
        })
    }

    /// `None` if there is no such call. The superstep in which a run failed can be traced too.
    pub fn trace(&self, site: CallSite) -> Job<Option<Trace>> {
        self.job(async move |debuggee| trace::trace(debuggee, site).await)
    }

    /// The lines that ran, ascending. Here and below, a superstep of `None` is the start, where `init` runs.
    pub fn line_counts(&self, superstep: Option<u32>) -> Job<Vec<LineCount>> {
        self.job(async move |debuggee| lines::count(debuggee, superstep).await)
    }

    /// The vertices that took a line, changed, or meet a condition. Here those that slept can meet any condition.
    pub fn filter(&self, test: Breakpoint, superstep: Option<u32>) -> Job<Hit> {
        self.job(async move |debuggee| breakpoints::filter(debuggee, &test, superstep).await)
    }

    /// What each breakpoint does in one superstep.
    pub fn hits(&self, breakpoints: Vec<Breakpoint>, superstep: Option<u32>) -> Job<BreakpointReport> {
        self.job(async move |debuggee| breakpoints::report(debuggee, &breakpoints, superstep).await)
    }

    /// The same for the nearest superstep with a hit, from `first` on or back. If there is none the report has no hit,
    /// and after a search forwards it says which breakpoints hit nowhere in the run.
    pub fn seek(&self, breakpoints: Vec<Breakpoint>, first: Option<u32>, forwards: bool) -> Job<BreakpointReport> {
        self.job(async move |debuggee| breakpoints::seek(debuggee, &breakpoints, first, forwards).await)
    }

    /// Looks for every kind of finding. Those about the result need `criteria`.
    pub fn check(&self, criteria: impl Into<Criteria>) -> Job<Diagnosis> {
        let criteria = criteria.into();
        self.job(async move |debuggee| check::check(debuggee, &criteria, |_| true).await)
    }

    /// Why the run does not halt, or else the first of `criteria` that it breaks. The order of mail is not varied.
    pub fn judge(&self, criteria: Criteria) -> Job<Option<Finding>> {
        self.job(async move |debuggee| {
            let findings = check::check(debuggee, &criteria, |_| false).await?.findings;
            Ok(findings.into_iter().find(|finding| finding.kind != FindingKind::OrderDependent))
        })
    }

    /// Runs `other` in step, on the same graph and with the same options.
    pub fn compare(&self, other: Source) -> Job<Comparison> {
        self.job(async move |debuggee| Ok(compare::compare(debuggee, &other, u32::MAX).await?.comparison))
    }

    /// A smallest graph that still shows all of `findings`, which `check` gave for the same `criteria`.
    /// `keep` is given the smallest so far, whenever that changes, for a caller that stops the job early.
    pub fn shrink(
        &self,
        findings: Vec<Finding>,
        criteria: impl Into<Criteria>,
        keep: impl Fn(Smallest) + 'static,
    ) -> Job<Smallest> {
        let criteria = criteria.into();
        self.vertex_job("there is no graph to cut down", async move |debuggee| {
            shrink::shrink(debuggee, &findings, criteria, &keep).await
        })
    }
}
