//! What the engine asks of a program that can make many calls at once, and what it gets back.

use super::{Codec, PackedColumn};
use crate::Context;

/// As the target of a message: along each of the sender's out-edges.
pub const EVERY_NEIGHBOR: u32 = crate::mail::ALL_NEIGHBORS;

/// A column that is made when it is asked for.
type Lazy<'a, T> = Option<&'a dyn Fn() -> T>;

/// The function to call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BatchRole {
    Init,
    Compute,
    /// `combine`, `merge` or `merge_msg`, folded over each run of the argument. An empty run gives `None`.
    Merge,
    Gather,
    Apply,
    Scatter,
    Vprog,
    SendMsg,
}

/// Calls of one function. Each has a *lane*, which is its index in all of these.
///
/// A function that asks for something which is left out declines. That is how the engine learns that it can be
/// called once for a vertex in place of once for each edge.
#[derive(Clone, Copy)]
pub struct BatchCalls<'a> {
    pub role: BatchRole,
    pub context: &'a Context<'a>,
    pub lanes: usize,
    /// The vertex of each call. For `send_msg`, the triplet's source.
    pub slots: Option<&'a [u32]>,
    pub values: Lazy<'a, PackedColumn>,
    /// The messages, the total, or the old value.
    pub argument: Lazy<'a, PackedColumn>,
    /// Where each lane's run of the argument starts, and where the last ends. Empty if each lane has one value.
    pub offsets: &'a [u32],
    pub edges: BatchEdges<'a>,
}

impl<'a> BatchCalls<'a> {
    pub(super) fn new(role: BatchRole, context: &'a Context<'a>, lanes: usize) -> Self {
        let edges = BatchEdges::default();
        Self { role, context, lanes, slots: None, values: None, argument: None, offsets: &[], edges }
    }

    pub(super) fn of_vertices(
        role: BatchRole,
        context: &'a Context<'a>,
        slots: &'a [u32],
        values: &'a dyn Fn() -> PackedColumn,
    ) -> Self {
        Self { slots: Some(slots), values: Some(values), ..Self::new(role, context, slots.len()) }
    }
}

/// The edge of each call.
#[derive(Clone, Copy, Default)]
pub struct BatchEdges<'a> {
    pub far_ends: Option<&'a [u32]>,
    pub far_values: Lazy<'a, PackedColumn>,
    /// Whether the far end is the source, if that is the same for all.
    pub inward: Option<bool>,
    /// Otherwise 1 where it is, and 0 where not.
    pub each_inward: Lazy<'a, Vec<u64>>,
    /// The bits of floats.
    pub weights: Lazy<'a, Vec<u64>>,
}

/// Values that belong to some of the lanes, in ascending order of lane, and then in the order of the program.
pub struct LaneValues {
    /// `None` if each lane has one.
    pub lanes: Option<Vec<u32>>,
    pub values: PackedColumn,
}

impl LaneValues {
    #[inline(always)]
    pub fn lane(&self, index: usize) -> usize {
        self.lanes.as_ref().map_or(index, |lanes| lanes[index] as usize)
    }
}

pub struct BatchMail {
    pub messages: LaneValues,
    /// Slots. Empty if all go to every neighbour.
    pub targets: Vec<u32>,
}

#[derive(Default)]
pub struct BatchEffects {
    pub returned: Option<PackedColumn>,
    /// The lanes that voted to halt, or for which `scatter` was true, ascending and without repeats.
    pub chosen: Vec<u32>,
    pub new_values: Option<LaneValues>,
    pub mail: Option<BatchMail>,
    /// By aggregator.
    pub contributions: Vec<(usize, LaneValues)>,
    /// What each lane declared. Empty if none did.
    pub work: Vec<u64>,
}

/// What a merging function is known to do with words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KnownMerge {
    Sum,
    Least,
    Greatest,
    /// These two are known for booleans alone.
    Any,
    All,
}

/// The general interpreter must make these calls: for an error, an overflow, or anything else that has no column.
#[derive(Clone, Copy, Debug)]
pub struct Declined {
    /// `None` if no line is to blame.
    pub line: Option<usize>,
}

pub trait BatchProgram: Send + Sync {
    fn codec(&self) -> &Codec;

    fn known_merge(&self) -> Option<KnownMerge>;

    /// Changes nothing itself.
    fn call(&self, calls: BatchCalls<'_>) -> Result<BatchEffects, Declined>;
}
