//! What one superstep of a processor program looks like.

use serde::{Deserialize, Serialize};
use superstep_base::{TracebackFrame, Value};
use superstep_model::{ListCell, TransferKind};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProcessorStep {
    /// `None` before superstep 0.
    pub superstep: Option<u32>,
    /// By pid.
    pub processors: Vec<ProcessorView>,
    /// By sender, and then by receiver. Those of a processor to itself are among them.
    pub flows: Vec<Flow>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProcessorView {
    pub work: u64,
    pub place: Place,
    /// The line that an error names for it, if it has a part in one.
    pub blamed_line: Option<usize>,
    pub lists: Vec<ListView>,
}

/// Where a processor stands at the end of its compute phase. The numbers are lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Place {
    #[default]
    Start,
    Waits(usize),
    Returned(usize),
    Failed(usize),
}

impl Place {
    pub fn line(self) -> Option<usize> {
        match self {
            Self::Start => None,
            Self::Waits(line) | Self::Returned(line) | Self::Failed(line) => Some(line),
        }
    }

    pub fn text(self) -> String {
        match self {
            Self::Start => "not begun".into(),
            Self::Waits(line) => format!("sync() on line {line}"),
            Self::Returned(line) => format!("returns on line {line}"),
            Self::Failed(line) => format!("fails on line {line}"),
        }
    }
}

/// All transfers of one kind from one processor to another. A get goes from the list's owner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    pub from: u16,
    pub to: u16,
    pub kind: TransferKind,
    pub count: u64,
    pub words: u64,
}

/// The start of a registered list, or of what a processor's gets or messages bring.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListView {
    pub name: String,
    pub is_registered: bool,
    /// Whether it has cells that are left out.
    pub is_cut: bool,
    /// For a matrix, the number of cells in a row.
    pub columns: Option<usize>,
    /// Before the barrier, and after it.
    pub cells: Vec<[Value; 2]>,
    /// For each cell, whether data lands there.
    pub landed: Vec<bool>,
}

impl ListView {
    /// `None` unless the list is a registered one.
    pub fn cell(&self, nth: usize) -> Option<ListCell> {
        let (index, column) = self.columns.map_or((nth, None), |columns| (nth / columns, Some(nth % columns)));
        self.is_registered.then(|| ListCell { list: self.name.clone(), index, column })
    }
}

impl ProcessorStep {
    /// The words from each processor to each, row by row.
    pub fn words(&self) -> Vec<u64> {
        let count = self.processors.len();
        let mut words = vec![0; count * count];
        self.flows.iter().for_each(|flow| words[usize::from(flow.from) * count + usize::from(flow.to)] += flow.words);
        words
    }

    pub fn crossing(&self) -> impl Iterator<Item = &Flow> + Clone {
        self.flows.iter().filter(|flow| flow.from != flow.to)
    }

    /// The words that each processor sends to the others, and those that it receives from them.
    pub fn loads(&self) -> Vec<[u64; 2]> {
        let mut loads = vec![[0; 2]; self.processors.len()];
        for flow in self.crossing() {
            loads[usize::from(flow.from)][0] += flow.words;
            loads[usize::from(flow.to)][1] += flow.words;
        }
        loads
    }

    pub fn w(&self) -> u64 {
        self.processors.iter().map(|processor| processor.work).max().unwrap_or(0)
    }

    pub fn h(&self) -> u64 {
        self.loads().into_iter().flatten().max().unwrap_or(0)
    }

    /// The first processor that sets `h`, and whether it does so by sending.
    pub fn busiest(&self) -> Option<(usize, bool)> {
        let (loads, h) = (self.loads(), Some(self.h()).filter(|h| *h > 0)?);
        let sender = loads.iter().position(|[sent, _]| *sent == h).map(|pid| (pid, true));
        sender.or_else(|| Some((loads.iter().position(|[_, received]| *received == h)?, false)))
    }

    /// The pids at each place, in the order of the places.
    pub fn places(&self) -> Vec<(Place, Vec<u32>)> {
        let mut places = std::collections::BTreeMap::<Place, Vec<u32>>::new();
        (0..).zip(&self.processors).for_each(|(pid, processor)| places.entry(processor.place).or_default().push(pid));
        places.into_iter().collect()
    }
}

/// What the inspector shows of a processor besides its mail and its log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProcessorDetails {
    /// Before the barrier and after it: its open calls, outermost first.
    pub calls: [Vec<TracebackFrame>; 2],
    pub lists: Vec<ListView>,
}
