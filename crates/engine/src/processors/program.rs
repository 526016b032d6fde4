//! What the engine asks of a processor program, and of each of its processors.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use superstep_base::{Error, Result, Value};
use superstep_model::{ListCell, ProcessorContents};

use super::{Bundle, Transfer};
use crate::Context;

pub trait ProcessorProgram: Send + Sync {
    /// What errors call the text.
    fn file(&self) -> &str;
    /// A processor that has not begun `main`.
    fn processor(&self, pid: u32) -> Box<dyn Processor>;
}

/// Is given the line of each statement, before that runs.
pub type LineWatcher<'a> = &'a mut dyn FnMut(usize, &dyn RunningProcessor);

/// A processor between two statements.
pub trait RunningProcessor {
    /// The number of transfers that it has made in this superstep.
    fn transfers(&self) -> usize;
    /// The number of open calls.
    fn depth(&self) -> usize;
    /// Those of the innermost call, in brief.
    fn locals(&self) -> Vec<(String, String)>;
    fn cell(&self, cell: &ListCell) -> Option<Value>;
}

/// One call of `main`, between two of its supersteps.
pub trait Processor: Send + Sync {
    fn fork(&self) -> Box<dyn Processor>;
    /// Takes in a put, a reply or a message.
    fn receive(&mut self, transfer: &Transfer) -> Result<()>;
    /// Runs on to the next `sync()`, or to the end. The turn's transfers are in the order made.
    fn run(&mut self, context: &Context<'_>, watcher: Option<LineWatcher<'_>>) -> Turn;
    /// The length of each registered list.
    fn lists(&self) -> BTreeMap<Arc<str>, usize>;
    /// A copy of these items of a registered list, which has them.
    fn read(&mut self, list: &str, range: Range<usize>) -> Result<Value>;
    /// What `main` returned. [`Value::None`] before that.
    fn result(&self) -> Value;
    /// About how much memory a fork takes.
    fn bytes(&self) -> usize;
    /// The bytes of the objects that it can still reach.
    fn reachable_bytes(&self) -> u64;
    /// With at most `most` cells of each list.
    fn contents(&self, most: usize) -> ProcessorContents;
    /// In brief. `None` if there is no such cell.
    fn cell(&self, cell: &ListCell) -> Option<Value>;
    /// Whether a Python expression is true of its locals.
    fn meets(&self, condition: &str, context: &Context<'_>) -> Result<bool>;
}

/// What one processor did in one superstep.
#[derive(Clone, Debug)]
pub struct Turn {
    pub pid: u32,
    /// By target, and then in the order made.
    pub transfers: Arc<Vec<Transfer>>,
    /// For the gets that named it, in the same order.
    pub replies: Arc<Vec<Transfer>>,
    pub work: u64,
    pub log: Vec<String>,
    pub end: TurnEnd,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TurnEnd {
    /// It waits at the `sync()` on this line.
    Waits(usize),
    /// `main` returned on this line.
    Returned(usize),
    Failed(Error),
}

impl TurnEnd {
    pub fn line(&self) -> Option<usize> {
        match self {
            Self::Waits(line) | Self::Returned(line) => Some(*line),
            Self::Failed(error) => error.fault().line,
        }
    }
}

/// A processor as its compute phase left it, and what the barrier has for it.
#[derive(Clone)]
pub struct ProcessorAtBarrier {
    pub processor: Arc<dyn Processor>,
    pub(super) inbox: Vec<Bundle>,
}

impl ProcessorAtBarrier {
    /// A copy of it, as the barrier leaves it.
    pub fn landed(&self) -> Result<Box<dyn Processor>> {
        let mut processor = self.processor.fork();
        land(&mut *processor, &self.inbox).map(|()| processor)
    }
}

/// An inbox is by sender, so puts land by sender and then in the order made.
pub(super) fn land(processor: &mut dyn Processor, inbox: &[Bundle]) -> Result<()> {
    inbox.iter().flat_map(|bundle| bundle.iter()).try_for_each(|transfer| processor.receive(transfer))
}
