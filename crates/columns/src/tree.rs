//! A function as the batches run it: Python's syntax, with names resolved and idioms recognised.

use superstep_language::{Object, Operator, Relation};

use crate::item::{Tag, Tagged};

/// The index of a local variable.
pub type Local = usize;

#[derive(Default)]
pub struct Routine {
    pub body: Vec<Line>,
    /// Their number. The parameters come first.
    pub locals: usize,
    /// Whether a call does nothing but give a result.
    pub is_pure: bool,
}

#[derive(Clone, PartialEq)]
pub struct Line {
    pub number: usize,
    pub action: Action,
}

#[derive(Clone, PartialEq)]
pub enum Action {
    Evaluate(Term),
    Assign(Vec<Place>, Term),
    /// `x += e`, `x = min(x, e)` and the like.
    Accumulate(Local, FoldStep, Term),
    If(Term, Vec<Line>, Vec<Line>),
    For(Box<ForLoop>),
    /// With the lines of its `else`.
    While(Term, Vec<Line>, Vec<Line>),
    Break,
    Continue,
    Return(Term),
}

#[derive(Clone, PartialEq)]
pub enum Place {
    Local(Local),
    Item(Term, Term),
    Attribute(Term, AttributeName),
    Unpack(Vec<Place>),
    Unsupported,
}

#[derive(Clone, PartialEq)]
pub struct ForLoop {
    /// Among the program's loops.
    pub index: usize,
    pub place: Place,
    pub iterable: Term,
    pub body: Vec<Line>,
    pub otherwise: Vec<Line>,
    /// The locals that it only reads.
    pub inputs: Vec<Local>,
    /// Those that it only accumulates into.
    pub totals: Vec<Local>,
    /// The others that it sets.
    pub own: Vec<Local>,
    /// Whether each turn would work out the same message, and end by sending it to the item or to an attribute of that.
    pub repeats_send: bool,
    /// If that goes along each edge of this list: the body, to be run once as a broadcast.
    pub broadcast: Option<(Tag, Vec<Line>)>,
}

/// The lines before a last `send`, and its vertex, target and message.
pub fn split_last_send(body: &[Line]) -> Option<(&[Line], &[Term; 3])> {
    let (last, before) = body.split_last()?;
    let Action::Evaluate(Term::Vertex(VertexMethod::Send, arguments)) = &last.action else { return None };
    Some((before, arguments.as_array()?))
}

/// How a total takes in the next item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FoldStep {
    Apply(Operator),
    /// The same, but a list or a set is changed and not replaced.
    ApplyInPlace(Operator),
    /// The item replaces the total if `item relation total` is this.
    ReplaceIf(Relation, bool),
    /// `total or item` for true, and `total and item` for false.
    KeepIf(bool),
}

impl FoldStep {
    pub const SUM: Self = Self::Apply(Operator::Add);
    pub const MIN: Self = Self::ReplaceIf(Relation::Lt, true);
    pub const MAX: Self = Self::ReplaceIf(Relation::Gt, true);
}

#[derive(Clone, PartialEq)]
pub enum Term {
    Unsupported,
    Constant(Tagged),
    Local(Local),
    /// Runs the lines, and then gives the term.
    After(Vec<Line>, Box<Term>),
    /// One step of a fold, with the total and the item. Both are always worked out.
    Step(FoldStep, Box<[Term; 2]>),
    Compare(Relation, Box<[Term; 2]>),
    Not(Box<Term>),
    /// `a or b` for true, and `a and b` for false.
    Either(bool, Box<[Term; 2]>),
    /// The test, and the terms for true and for false.
    Choice(Box<[Term; 3]>),
    Attribute(Box<Term>, AttributeName),
    /// A tuple, list or set.
    Build(Tag, Vec<Part>),
    /// A fold over all the parts, and what it gives if they have no item.
    Fold(FoldStep, Vec<Part>, Option<Box<Term>>),
    /// The total that has been accumulated in a local, and what it gives if there was no item.
    Total(Local, Option<Box<Term>>),
    Keyed(Box<Keyed>),
    Call(usize, Vec<Term>),
    /// A function of numbers, which the general interpreter works out for each lane.
    Numeric(Object, Vec<Term>),
    Primitive(Primitive, Vec<Term>),
    /// The arguments of each follow the vertex.
    Vertex(VertexMethod, Vec<Term>),
    /// Its arguments are the container, a key, a value, and what a missing key starts from.
    Change(ContainerChange, Box<[Term; 4]>),
}

impl Term {
    pub const NONE: Self = Self::Constant(Tagged::NONE);

    pub fn int(int: i64) -> Self {
        Self::Constant(int.into())
    }

    pub fn step(step: FoldStep, total: Self, item: Self) -> Self {
        Self::Step(step, Box::new([total, item]))
    }

    pub fn primitive<const N: usize>(primitive: Primitive, arguments: [Self; N]) -> Self {
        Self::Primitive(primitive, arguments.into())
    }

    /// Its lines and its two items, if it is an inlined function that gives a pair.
    pub fn as_pair(&self) -> Option<(&[Line], [&Self; 2])> {
        let Self::After(lines, term) = self else { return None };
        let Self::Build(Tag::Tuple, parts) = &**term else { return None };
        let [Part { term: first, spread: Spread::No }, Part { term: second, spread: Spread::No }] = &parts[..] else {
            return None;
        };
        Some((lines, [first, second]))
    }

    /// A new tuple, list or set with the items of `iterable`.
    pub fn collect(tag: Tag, iterable: Self) -> Self {
        Self::Build(tag, vec![Part { term: iterable, spread: Spread::Iterable }])
    }
}

/// `min`, `max` or `sorted`, with a function for the key.
#[derive(Clone, PartialEq)]
pub struct Keyed {
    pub iterable: Term,
    /// Where `key` finds the item, and the other locals that it reads.
    pub item: Local,
    pub inputs: Vec<Local>,
    pub key: Term,
    pub purpose: KeyPurpose,
}

#[derive(Clone, PartialEq)]
pub enum KeyPurpose {
    /// The relation in which a better key stands to a worse, and the default.
    Best(Relation, Option<Term>),
    /// With whether to reverse.
    Sort(bool),
}

#[derive(Clone, PartialEq)]
pub struct Part {
    pub term: Term,
    pub spread: Spread,
}

impl Part {
    pub fn as_item(&self) -> Option<Term> {
        (self.spread == Spread::No).then(|| self.term.clone())
    }
}

impl From<Term> for Part {
    fn from(term: Term) -> Self {
        Self { term, spread: Spread::No }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spread {
    /// The term is one item.
    No,
    Iterable,
    /// It is an operand of `+` beside a list.
    List,
}

#[derive(Clone, PartialEq)]
pub struct AttributeName {
    pub text: Box<str>,
    pub member: Option<HostAttribute>,
}

impl AttributeName {
    pub fn new(text: &str) -> Self {
        use HostAttribute::*;
        const NAMES: &str = "id value edges in_edges neighbors out_degree in_degree superstep num_vertices num_edges \
            params weight source target other source_value target_value other_value source_degree src dst src_value \
            dst_value";
        #[rustfmt::skip]
        let all = [
            Id, Value, Edges, InEdges, Neighbors, OutDegree, InDegree, Superstep, NumVertices, NumEdges,
            Params, Weight, Source, Target, Other, SourceValue, TargetValue, OtherValue, SourceDegree, Src, Dst, SrcValue,
            DstValue,
        ];
        Self { text: text.into(), member: NAMES.split(' ').position(|name| name == text).map(|index| all[index]) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HostAttribute {
    Id,
    Value,
    Edges,
    InEdges,
    Neighbors,
    OutDegree,
    InDegree,
    Superstep,
    NumVertices,
    NumEdges,
    Params,
    Weight,
    Source,
    Target,
    Other,
    SourceValue,
    TargetValue,
    OtherValue,
    SourceDegree,
    Src,
    Dst,
    SrcValue,
    DstValue,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VertexMethod {
    Send,
    SendToNeighbors,
    /// A pair that `send_msg` returns.
    SendFromTriplet,
    VoteToHalt,
    Aggregate,
    Aggregated,
    Random,
    Work,
}

/// What a loop can put off until all its turns have run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ContainerChange {
    Append,
    Add,
    SetItem,
    /// `d[k] += v`.
    Update(Operator),
    /// `d[k] = d.get(k, first) + v`.
    UpdateFrom(Operator),
    /// `d[k] += v` if `k in d`, and otherwise `d[k] = first`.
    UpdateOrSet(Operator),
}

impl ContainerChange {
    /// Changes of several kinds are kept in order, with their kinds as a column.
    pub fn to_bits(self) -> u64 {
        match self {
            Self::Append => 0,
            Self::Add => 1,
            Self::SetItem => 2,
            Self::Update(operator) => 3 | (operator as u64) << 3,
            Self::UpdateFrom(operator) => 4 | (operator as u64) << 3,
            Self::UpdateOrSet(operator) => 5 | (operator as u64) << 3,
        }
    }

    pub fn from_bits(bits: u64) -> Self {
        let operator = Operator::ALL[bits as usize >> 3];
        match bits & 7 {
            0 => Self::Append,
            1 => Self::Add,
            2 => Self::SetItem,
            3 => Self::Update(operator),
            4 => Self::UpdateFrom(operator),
            _ => Self::UpdateOrSet(operator),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    Negate,
    Abs,
    /// Against `None`, a boolean or a member of an enum.
    Is,
    /// One bit for each tag that passes.
    HasTag(u32),
    IsOfClass(u16),
    /// Whether it is a list or a tuple of so many items.
    IsSequenceOf(usize),
    Len,
    /// The item, and the container.
    Contains,
    Index,
    Slice,
    Range,
    /// From keys and values by turns.
    NewDict,
    /// From a dict, or from pairs.
    DictOf,
    NewDefaultDict(Tag),
    NewCounter,
    NewRecord(u16),
    /// These six give lists that stand for views and iterators, where the program cannot tell.
    Keys,
    Values,
    Items,
    Zip,
    Enumerate,
    Reversed,
    /// Its argument if that is a list or a tuple, and no items for `None`.
    Sequence,
    Get,
    SetDefault,
    Count,
    Position,
    Copy,
    MostCommon,
    /// Of a set, and any iterable.
    SetOperation(Operator),
    Extend,
    Update,
    Pop,
    Discard,
    Remove,
    /// Gives a list the items of another.
    Refill,
}

impl Primitive {
    pub fn is_view(self) -> bool {
        matches!(self, Self::Keys | Self::Values | Self::Items | Self::Zip | Self::Enumerate | Self::Reversed)
    }

    pub fn is_pure(self) -> bool {
        use Primitive::{Discard, Extend, Pop, Refill, Remove, SetDefault, Update};
        !matches!(self, SetDefault | Extend | Update | Pop | Discard | Remove | Refill)
    }
}
