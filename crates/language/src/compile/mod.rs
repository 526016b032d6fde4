//! From a syntax tree to bytecode.
//!
//! Invariant: code that computes an expression into a register writes that register last. So `x = f(x)` needs no copy,
//! and an exception leaves `x` as it was.

mod bindings;
mod builder;
mod calls;
mod comprehensions;
mod conditions;
mod control;
mod definitions;
mod displays;
mod exceptions;
mod expressions;
mod imports;
mod patterns;
mod scopes;
mod statements;
mod variables;

use std::sync::Arc;

use indexmap::IndexMap;
use ruff_python_ast::visitor::Visitor;
use ruff_text_size::{Ranged, TextRange};

use self::bindings::BindingSearch;
use self::builder::FrameBuilder;
pub use self::imports::imported_modules;
use self::scopes::{Home, ScopeKind, ScopeTree};
use crate::bytecode::{Code, Op};
use crate::failure::{Failure, FailureKind, Fallible};
use crate::heap::{Heap, Object, Ref};
use crate::syntax::{SourceText, SyntaxTree, with_stack};

/// A module's global variables, each with its cell.
pub type GlobalCells = IndexMap<String, Ref>;

/// What a text is compiled into, and what it can refer to.
pub struct CompileTarget<'a> {
    pub heap: &'a mut Heap,
    pub codes: &'a mut Vec<Arc<Code>>,
    pub globals: &'a mut GlobalCells,
    /// Those that start with an underscore are for the compiler and for library modules.
    pub builtins: &'a IndexMap<String, Object>,
    /// Has every module that the text imports.
    pub modules: &'a IndexMap<&'static str, Ref>,
}

struct Compiler<'a> {
    target: CompileTarget<'a>,
    source: Arc<SourceText>,
    scopes: ScopeTree,
    frame: FrameBuilder,
    expects_name_error: bool,
    /// Compiling goes on after a refusal, but only the earliest is reported.
    refusal: Option<(TextRange, Box<Failure>)>,
}

/// Returns the code of the module's top level.
pub fn compile_module(target: CompileTarget<'_>, tree: &SyntaxTree) -> Fallible<u32> {
    with_stack(|| {
        let mut compiler = Compiler::new(target, tree, |search| search.visit_body(tree.body()));
        compiler.open_frame(0, "<module>", 0);
        compiler.body(tree.body());
        compiler.return_none();
        compiler.finish()
    })
}

/// Returns the code of a function that has these parameters, and gives the value of the text.
pub fn compile_expression(target: CompileTarget<'_>, tree: &SyntaxTree, parameters: &[&str]) -> Fallible<u32> {
    let expression = tree.expression()?;
    with_stack(|| {
        let mut compiler = Compiler::new(target, tree, |search| {
            search.inside(ScopeKind::Function, TextRange::default(), |search| {
                for name in parameters {
                    search.bind(name);
                }
                search.visit_expr(expression);
            });
        });
        compiler.open_frame(1, "<expression>", 0);
        compiler.take_positional(parameters);
        compiler.frame.info.span = expression.range().into_span();
        let from = compiler.operand(expression);
        compiler.emit(Op::Return { from });
        compiler.finish()
    })
}

trait IntoSpan {
    fn into_span(self) -> std::ops::Range<u32>;
}

impl IntoSpan for TextRange {
    fn into_span(self) -> std::ops::Range<u32> {
        self.start().into()..self.end().into()
    }
}

impl<'a> Compiler<'a> {
    fn new(target: CompileTarget<'a>, tree: &SyntaxTree, visit: impl FnOnce(&mut BindingSearch<'_>)) -> Self {
        let exports = |module: &str| imports::exports(&target, module).into_iter().map(|(name, _)| name).collect();
        let mut search = BindingSearch::new(tree.text(), &exports);
        visit(&mut search);
        let BindingSearch { mut scopes, expects_name_error, misplaced, .. } = search;
        scopes.link();
        for name in scopes.all[0].variables.keys() {
            target.globals.entry(name.clone()).or_insert_with(|| target.heap.new_cell(Object::Missing));
        }
        let (source, frame) = (tree.source.clone(), FrameBuilder::new(tree.source.clone()));
        let mut compiler = Self { target, source, scopes, frame, expects_name_error, refusal: None };
        for (range, message) in misplaced.into_iter().chain(compiler.unbound_nonlocal()) {
            compiler.syntax_error(range, message);
        }
        compiler
    }

    fn unbound_nonlocal(&self) -> Option<(TextRange, String)> {
        self.scopes.all.iter().enumerate().find_map(|(index, scope)| {
            let (name, range) =
                scope.nonlocals.iter().find(|(name, _)| self.scopes.home(index, name) == Home::Global)?;
            Some((*range, format!("no binding for nonlocal '{name}' found")))
        })
    }

    fn finish(mut self) -> Fallible<u32> {
        let code = self.close_frame(FrameBuilder::new(self.source.clone()));
        self.refusal.map_or(Ok(code), |(_, failure)| Err(failure))
    }

    fn refuse(
        &mut self,
        range: TextRange,
        kind: FailureKind,
        message: String,
        hint: impl FnOnce(&Self) -> Option<String>,
    ) {
        if self.refusal.as_ref().is_none_or(|(known, _)| range.start() < known.start()) {
            self.refusal = Some((range, self.source.refusal(range, kind, message).with_hint(hint(self))));
        }
    }

    fn syntax_error(&mut self, range: TextRange, message: impl Into<String>) {
        self.refuse(range, FailureKind::Syntax, message.into(), |_| None);
    }
}
