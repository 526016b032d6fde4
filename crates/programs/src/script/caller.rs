//! Lets the objects of a running script reach the engine.
//!
//! Starlark's values cannot borrow, and reading an attribute passes no evaluator. So the call is lent to the thread.

use scoped_tls_hkt::{ReborrowMut, scoped_thread_local};
use superstep_base::{Error, Random, Result};
use superstep_engine::{Context, Master, NewVertex, Update, Vertex};

use super::draft::Exports;
use super::guard::Site;
use crate::Script;

/// On whose behalf the script runs.
pub(super) enum Caller<'a, 'b> {
    /// With its random numbers, and the lines that it has printed.
    Init(&'a NewVertex<'b>, Option<Random>, &'a mut Vec<String>),
    Compute(&'a mut Vertex<'b, Script>),
    Master(&'a mut Master<'b>),
    Combine,
    /// A function of a GAS or GraphX program, with the number of the step.
    Update(&'a mut Update<'b>, u32),
    /// `merge` or `merge_msg`.
    Merge,
}

/// Hides the lifetimes of a [`Caller`].
trait Lent {
    fn visit(&mut self, visitor: &mut dyn FnMut(&mut Caller<'_, '_>));
}

impl Lent for Caller<'_, '_> {
    fn visit(&mut self, visitor: &mut dyn FnMut(&mut Caller<'_, '_>)) {
        visitor(self);
    }
}

struct Loan<'a>(&'a mut (dyn Lent + 'a));

impl<'a> ReborrowMut<'a> for Loan<'_> {
    type Result = Loan<'a>;

    fn reborrow_mut(&'a mut self) -> Loan<'a> {
        Loan(self.0)
    }
}

scoped_thread_local!(static mut CALLER: for<'a> Loan<'a>);
scoped_thread_local!(static EXPORTS: Exports);

impl Caller<'_, '_> {
    pub fn lend<R>(mut self, exports: &Exports, body: impl FnOnce() -> R) -> R {
        EXPORTS.set(exports, || CALLER.set(Loan(&mut self), body))
    }

    pub fn site(&self) -> Site {
        match self {
            Self::Master(master) => Site { superstep: Some(master.superstep()), vertex: None },
            Self::Init(vertex, ..) => Site { superstep: None, vertex: Some(vertex.id()) },
            Self::Compute(vertex) => Site { superstep: Some(vertex.superstep()), vertex: Some(vertex.id()) },
            Self::Update(vertex, step) => Site { superstep: Some(*step), vertex: Some(vertex.id()) },
            Self::Combine | Self::Merge => Site::default(),
        }
    }

    /// The superstep and slot of a vertex's call.
    pub fn place(&self) -> Option<(&Context<'_>, u32)> {
        match self {
            Self::Init(vertex, ..) => Some((vertex.context, vertex.slot)),
            Self::Compute(vertex) => Some((vertex.context, vertex.slot)),
            Self::Update(vertex, _) => Some((&vertex.context, vertex.slot)),
            _ => None,
        }
    }

    /// The messages or signals of this turn so far.
    pub fn sent(&self) -> usize {
        match self {
            Self::Compute(vertex) => vertex.sent as usize,
            Self::Update(vertex, _) => vertex.totals.sent,
            _ => 0,
        }
    }
}

/// `None` while the top of the file is running.
pub(super) fn with_caller<R>(work: impl FnOnce(&mut Caller<'_, '_>) -> Option<R>) -> Option<R> {
    let (mut work, mut result) = (Some(work), None);
    if CALLER.is_set() {
        CALLER.with(|loan| loan.0.visit(&mut |caller| result = work.take().and_then(|work| work(caller))));
    }
    result
}

/// Does what only `compute` may do.
pub(super) fn with_vertex<R>(work: impl FnOnce(&mut Vertex<'_, Script>) -> Result<R>) -> Result<R> {
    let done = with_caller(|caller| if let Caller::Compute(vertex) = caller { Some(work(vertex)) } else { None });
    done.unwrap_or_else(|| {
        if with_update(|_| ()).is_some() {
            let hint = "A GAS vertex reads its neighbours in gather, and wakes one by returning True from scatter. \
                        It has no mail, votes or aggregators, and cannot change the graph.";
            return Err(Error::fail("only a program with `compute` can do this").hint(hint.to_owned()));
        }
        let hint = "Move it to compute, under `if vertex.superstep == 0:`.".to_owned();
        Err(Error::fail("init only returns a first value, and cannot do this").hint(hint))
    })
}

/// `None` outside the functions of a GAS or GraphX program.
pub(super) fn with_update<R>(work: impl FnOnce(&mut Update<'_>) -> R) -> Option<R> {
    with_caller(|caller| if let Caller::Update(vertex, _) = caller { Some(work(vertex)) } else { None })
}

pub(super) fn with_master<R>(work: impl FnOnce(&mut Master<'_>) -> Result<R>) -> Result<R> {
    let done = with_caller(|caller| if let Caller::Master(master) = caller { Some(work(master)) } else { None });
    done.unwrap_or_else(|| Err(Error::fail("only the master can do this")))
}

/// Only during a call.
pub(super) fn with_exports<R>(work: impl FnOnce(&Exports) -> R) -> R {
    EXPORTS.with(work)
}
