//! Makes the tree from Python's syntax. It never fails: what has no column form becomes a term that stops a batch
//! which reaches it.

mod builtins;
mod calls;
mod expressions;
mod idioms;
mod loops;
mod methods;
mod patterns;
mod statements;
mod survey;

use superstep_engine::Codec;
use superstep_language::ast::visitor::Visitor;
use superstep_language::{Module, Object, VirtualMachine};

pub use self::idioms::merge_step;
pub use self::survey::Survey;
use self::survey::{BoundNames, FunctionBody, FunctionSyntax};
use crate::heap::BatchHeap;
use crate::item::{Tag, Tagged};
use crate::tree::{Action, FoldStep, Line, Local, Place, Routine, Term};

const MOST_NESTING: usize = 80;

pub struct ColumnCompiler<'a> {
    module: &'a Module,
    survey: &'a Survey<'a>,
    codec: &'a Codec,
    machine: VirtualMachine,
    pub heap: BatchHeap,
    pub routines: Vec<Routine>,
    /// For each loop, whether its turns must run one after another.
    pub in_lockstep: Vec<bool>,
    /// The function of each routine, and whether it is compiled as `send_msg`.
    compiled: Vec<Option<(Object, bool)>>,
    constants: Vec<(Object, Option<Tagged>)>,
    scope: RoutineScope<'a>,
    nesting: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum LocalUse {
    Read,
    Write,
    Accumulate(FoldStep),
}

/// The function that is being compiled. What a part of it does is told by comparing these before and after.
#[derive(Default)]
struct RoutineScope<'a> {
    /// Later ones hide earlier ones.
    names: Vec<(&'a str, Local)>,
    /// How many of those are the function's own, and not those of comprehensions and lambdas.
    own_names: usize,
    locals: usize,
    /// The functions of one expression that are written inside it, each with its variable.
    inner_functions: Vec<(Local, FunctionSyntax<'a>)>,
    uses: Vec<(Local, LocalUse)>,
    side_effects: usize,
    returns: usize,
    /// Those of the innermost loop.
    breaks: usize,
    open_loops: usize,
    sends_result: bool,
    line: usize,
}

impl<'a> ColumnCompiler<'a> {
    pub fn new(module: &'a Module, survey: &'a Survey<'a>, codec: &'a Codec) -> Self {
        let (heap, routines, in_lockstep, compiled, constants, scope) = Default::default();
        let machine = module.machine();
        Self { module, survey, codec, machine, heap, routines, in_lockstep, compiled, constants, scope, nesting: 0 }
    }

    /// A routine that calls `function` with so many arguments. With `sends_result`, it sends the pairs that that gives.
    pub fn entry(&mut self, function: Object, arguments: usize, sends_result: bool) -> usize {
        let line = self.syntax_of(function).map_or(0, |syntax| self.module.tree().locate(&syntax.range).0);
        self.scope = RoutineScope { locals: arguments, line, ..RoutineScope::default() };
        let arguments = (0..arguments).map(Term::Local).collect();
        let call = match sends_result {
            true => self.call_function(function, arguments, Vec::new(), true),
            false => self.call_object(function, arguments),
        };
        let body = vec![self.line(Action::Return(call.unwrap_or(Term::Unsupported)))];
        self.compiled.push(None);
        self.routines.push(Routine { body, locals: self.scope.locals, is_pure: false });
        self.routines.len() - 1
    }

    pub fn constant(&mut self, object: Object) -> Option<Tagged> {
        if let Some((_, known)) = self.constants.iter().find(|(known, _)| *known == object) {
            return *known;
        }
        let constant = self.machine.to_value(object).ok().and_then(|value| self.heap.constant(self.codec, &value));
        self.constants.push((object, constant));
        constant
    }

    fn syntax_of(&self, function: Object) -> Option<FunctionSyntax<'a>> {
        let (range, _) = self.module.definition(function)?;
        self.survey.functions.iter().copied().find(|syntax| syntax.range == range)
    }

    fn routine(&mut self, function: Object, sends_result: bool) -> Option<usize> {
        if let Some(index) = self.compiled.iter().position(|known| *known == Some((function, sends_result))) {
            return Some(index);
        }
        let (syntax, mut bound, index) = (self.syntax_of(function)?, BoundNames::default(), self.routines.len());
        match syntax.body {
            FunctionBody::Statements(body) => bound.visit_body(body),
            FunctionBody::Expression(body) => bound.visit_expr(body),
        }
        let mut names = syntax.parameter_names().filter(|_| !bound.is_unusual)?;
        bound.names.sort_unstable();
        bound.names.dedup();
        bound.names.retain(|name| !names.contains(name));
        names.extend(bound.names);
        // A call of a routine that is still being compiled counts as one with side effects.
        self.compiled.push(Some((function, sends_result)));
        self.routines.push(Routine::default());

        let (locals, line) = (names.len(), self.module.tree().locate(&syntax.range).0);
        let names = names.into_iter().zip(0..).collect();
        let own = RoutineScope { names, own_names: locals, locals, sends_result, line, ..RoutineScope::default() };
        let outer = std::mem::replace(&mut self.scope, own);
        let body = match syntax.body {
            FunctionBody::Statements(body) => self.statements(body),
            FunctionBody::Expression(body) => self.return_lines(Some(body)),
        };
        let own = std::mem::replace(&mut self.scope, outer);
        self.routines[index] = Routine { body, locals: own.locals, is_pure: own.side_effects == 0 };
        Some(index)
    }

    /// Compiles something that can hold more of its kind.
    fn nested<T>(&mut self, compile: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.nesting += 1;
        let compiled = if self.nesting > MOST_NESTING { None } else { compile(self) };
        self.nesting -= 1;
        compiled
    }

    /// `None` if what is compiled has side effects.
    fn pure<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let before = self.scope.side_effects;
        Some(compile(self)).filter(|_| self.scope.side_effects == before)
    }

    fn line(&self, action: Action) -> Line {
        Line { number: self.scope.line, action }
    }

    fn local(&self, name: &str) -> Option<Local> {
        self.scope.names.iter().rfind(|(known, _)| *known == name).map(|(_, local)| *local)
    }

    fn new_local(&mut self) -> Local {
        self.scope.locals += 1;
        self.scope.locals - 1
    }

    fn read(&mut self, local: Local) -> Term {
        self.scope.uses.push((local, LocalUse::Read));
        Term::Local(local)
    }

    fn written(&mut self, local: Local) -> Place {
        self.scope.uses.push((local, LocalUse::Write));
        Place::Local(local)
    }

    fn assign(&mut self, local: Local, value: Term) -> Line {
        let place = self.written(local);
        self.line(Action::Assign(vec![place], value))
    }

    /// Adds a line that keeps `value` in a new local.
    fn keep(&mut self, value: Term, lines: &mut Vec<Line>) -> Local {
        let local = self.new_local();
        lines.push(self.assign(local, value));
        local
    }

    fn accumulate(&mut self, local: Local, step: FoldStep, item: Term) -> Line {
        self.scope.uses.push((local, LocalUse::Accumulate(step)));
        self.line(Action::Accumulate(local, step, item))
    }

    /// What the variable of an inner function holds, so that a call can tell that it still means that function.
    fn inner_function_mark(index: usize) -> Term {
        Term::Constant(Tagged { tag: Tag::Opaque, bits: index as u64 + 1 })
    }
}
