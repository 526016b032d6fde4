//! The instruction set, and the compiled form of a function.

use std::ops::Range;
use std::sync::Arc;

use ruff_text_size::TextRange;

use crate::heap::{Name, Object};
use crate::operator::{Operator, Relation, UnaryOperator};
use crate::syntax::SourceText;

/// A register of the current frame.
pub type Reg = u16;

/// An instruction. `to` is the register that it writes, and `target` is where it jumps.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    Nop,
    Move {
        to: Reg,
        from: Reg,
    },
    Constant {
        to: Reg,
        index: u32,
    },
    /// Fails if the local variable has no value.
    CheckBound {
        local: Reg,
    },
    /// A global is a cell in the heap.
    LoadGlobal {
        to: Reg,
        cell: u32,
        name: Name,
    },
    StoreGlobal {
        from: Reg,
        cell: u32,
        name: Name,
    },
    /// Moves a local variable into a cell, for closures to share.
    MakeCell {
        local: Reg,
    },
    LoadCell {
        to: Reg,
        cell: Reg,
    },
    StoreCell {
        from: Reg,
        cell: Reg,
    },
    /// Jumps if the class body, whose dict is in register 0, has bound this name.
    LoadMember {
        to: Reg,
        name: Name,
        target: u32,
    },

    Binary {
        operator: Operator,
        in_place: bool,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    Unary {
        operator: UnaryOperator,
        to: Reg,
        from: Reg,
    },
    Not {
        to: Reg,
        from: Reg,
    },
    Compare {
        relation: Relation,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    Is {
        negated: bool,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    In {
        negated: bool,
        to: Reg,
        item: Reg,
        container: Reg,
    },

    Jump {
        target: u32,
    },
    /// A jump that costs a step.
    Loop {
        target: u32,
    },
    JumpIf {
        when: bool,
        test: Reg,
        target: u32,
    },
    JumpIfCompare {
        when: bool,
        relation: Relation,
        a: Reg,
        b: Reg,
        target: u32,
    },
    JumpIfIs {
        when: bool,
        a: Reg,
        b: Reg,
        target: u32,
    },
    /// Starts a loop, whose state takes three registers.
    StartLoop {
        state: Reg,
        from: Reg,
    },
    /// Jumps into the loop's body if there is another item.
    NextItem {
        to: Reg,
        state: Reg,
        target: u32,
    },

    GetAttr {
        to: Reg,
        object: Reg,
        name: Name,
    },
    SetAttr {
        from: Reg,
        object: Reg,
        name: Name,
    },
    /// Writes a function to `to`, and its receiver, which can be missing, to the register after it.
    GetMethod {
        to: Reg,
        object: Reg,
        name: Name,
    },
    GetItem {
        to: Reg,
        object: Reg,
        key: Reg,
    },
    SetItem {
        from: Reg,
        object: Reg,
        key: Reg,
    },

    Build {
        kind: BuildKind,
        to: Reg,
        first: Reg,
        count: u16,
    },
    /// Adds to a list or a set.
    Append {
        container: Reg,
        item: Reg,
    },
    Unpack {
        first: Reg,
        from: Reg,
        count: u16,
    },
    /// `conversion` is `s`, `r`, `a` or zero, and the register `spec` can hold `None`.
    Format {
        conversion: u8,
        to: Reg,
        from: Reg,
        spec: Reg,
    },
    /// Captures the registers from `first` on: the default arguments, and then the cells.
    MakeFunction {
        to: Reg,
        first: Reg,
        code: u32,
    },

    /// The arguments follow the function, after a receiver if this is a method. `keywords` indexes the last ones' names.
    Call {
        method: bool,
        to: Reg,
        function: Reg,
        count: u16,
        keywords: u16,
    },
    /// A list of arguments and a dict of keyword arguments follow the function.
    CallSpread {
        to: Reg,
        function: Reg,
    },
    Return {
        from: Reg,
    },
    /// A `yield from` is delegated, and has its iterator in the register after `to`.
    Yield {
        delegated: bool,
        to: Reg,
        from: Reg,
    },
    /// Sends `value` to the iterator after it, and overwrites it with the reply. Jumps if that is the iterator's end.
    Send {
        value: Reg,
        target: u32,
    },

    /// Raises an exception, or a new instance of an exception class.
    Raise {
        from: Reg,
    },
    /// Lets a caught exception go on, with its traceback.
    Reraise {
        from: Reg,
    },
    /// Runs a `finally` block, and notes in `link` where to come back to.
    EnterFinally {
        link: Reg,
        target: u32,
    },
    /// Goes back to where `link` says, or lets the exception that it holds go on.
    LeaveFinally {
        link: Reg,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuildKind {
    Tuple,
    List,
    Set,
    /// From keys and values by turns.
    Dict,
    Slice,
    /// Joins texts.
    Text,
}

/// What is known about an instruction, for errors and for the debugger.
#[derive(Clone, Default)]
pub struct OpInfo {
    /// The bytes of the text that it comes from.
    pub span: Range<u32>,
    /// The line of the statement that starts here, or zero.
    pub statement: u32,
    /// Where an exception jumps, and the register that receives it.
    pub handler: Option<(u32, Reg)>,
    /// The register of the exception that is being handled here.
    pub handling: Option<Reg>,
    /// The innermost loop, as an index into [`Code::loops`].
    pub in_loop: Option<u32>,
}

#[derive(Clone)]
pub struct LoopInfo {
    /// The bytes of its header.
    pub span: Range<u32>,
    pub outer: Option<u32>,
    pub is_while: bool,
}

/// The parameters have the first registers: positional ones, keyword-only ones, `*args` and `**kwargs`.
#[derive(Clone, Default)]
pub struct ParameterList {
    pub names: Vec<Name>,
    pub positional_only: usize,
    pub positional: usize,
    pub has_rest: bool,
    pub has_keywords: bool,
    /// The parameters that have defaults, in the order in which a function captures those.
    pub defaults: Vec<Reg>,
}

#[derive(Clone)]
pub struct Code {
    pub name: String,
    pub qualified: String,
    pub doc: Object,
    /// Where in the source a function or a lambda is written.
    pub definition: Option<TextRange>,
    pub source: Arc<SourceText>,
    pub ops: Vec<Op>,
    pub info: Vec<OpInfo>,
    pub loops: Vec<LoopInfo>,
    pub constants: Vec<Object>,
    /// The first list is empty.
    pub keywords: Vec<Box<[Name]>>,
    pub parameters: ParameterList,
    /// The number of arguments with which a call needs no binding, if there is one.
    pub plain_arity: Option<usize>,
    /// The registers of a new frame. Some hold the constants that operators use.
    pub registers: Vec<Object>,
    /// The names of the first registers.
    pub locals: Vec<String>,
    /// The registers that receive the closure's cells.
    pub closure: Range<usize>,
    pub is_generator: bool,
}
