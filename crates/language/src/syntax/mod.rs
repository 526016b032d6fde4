//! A program's text and its syntax tree.

mod fact_search;
mod facts;
mod habits;
mod literal;
mod refusals;
mod renaming;
mod size;
mod source;

use std::sync::Arc;

use ruff_python_ast::{Expr, ModModule, PythonVersion, Stmt};
use ruff_python_parser::{Mode, ParseOptions};

pub use self::facts::{Access, AttributeUse, FunctionDefinition, NameUse, Statement, StatementKind, SyntaxFacts};
pub use self::habits::migrate_from_starlark;
pub use self::literal::read_literal;
pub(crate) use self::literal::{big_literal, check_text};
pub(crate) use self::refusals::why_left_out;
pub(crate) use self::source::SourceText;
use crate::failure::{FailureKind, Fallible};

/// A text that is Python, and has nothing in its syntax that is left out here.
pub struct SyntaxTree {
    pub(crate) source: Arc<SourceText>,
    module: ModModule,
}

/// Runs a walk of a syntax tree with enough stack for the deepest that is accepted.
pub fn with_stack<T>(walk: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(3 << 20, 4 << 20, walk)
}

impl SyntaxTree {
    pub fn parse(file: &str, text: &str) -> Fallible<Self> {
        let tree = Self::unchecked(SourceText::new(file, text, None))?;
        with_stack(|| refusals::check(&tree))?;
        Ok(tree)
    }

    pub(crate) fn unchecked(source: SourceText) -> Fallible<Self> {
        size::check(&source)?;
        let options = ParseOptions::from(Mode::Module).with_target_version(PythonVersion::PY311);
        let parsed = ruff_python_parser::parse_unchecked(&source.text, options);
        if let Some(error) = parsed.errors().iter().min_by_key(|error| error.location.start()) {
            if source.text.get(..error.location.start().to_usize()).is_some_and(|before| before.ends_with("\\N{")) {
                let refusal = source.refusal(error.location, FailureKind::Unsupported, "`\\N{...}` is not available");
                return Err(refusal.with_hint("Type the character itself, or its number, as in `\\u00b0`.".to_owned()));
            }
            return Err(source.refusal(error.location, FailureKind::Syntax, error.error.to_string()));
        }
        if let Some(error) = parsed.unsupported_syntax_errors().first() {
            return Err(source.refusal(error.range, FailureKind::Unsupported, error.to_string()));
        }
        let module = parsed.try_into_module().expect("the mode asks for a module").into_syntax();
        Ok(Self { source: Arc::new(source), module })
    }

    /// The statements at the top of the file.
    pub fn body(&self) -> &[Stmt] {
        &self.module.body
    }

    /// Walks the whole tree, with enough stack for the deepest.
    pub fn visit<'a>(&'a self, visitor: &mut impl ruff_python_ast::visitor::Visitor<'a>) {
        with_stack(|| visitor.visit_body(self.body()));
    }

    /// The expression that is the whole text.
    pub(crate) fn expression(&self) -> Fallible<&Expr> {
        match self.body() {
            [Stmt::Expr(statement)] => Ok(&statement.value),
            body => {
                let hint = matches!(body, [Stmt::Assign(_)]).then(|| "To compare, write `==`.".to_owned());
                Err(self
                    .source
                    .refusal(self.module.range, FailureKind::Syntax, "expected one expression")
                    .with_hint(hint))
            }
        }
    }

    pub fn file(&self) -> &str {
        &self.source.file
    }

    /// The text to which the tree's ranges refer. Its lines end with `\n` alone.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The line of a node of the tree, counted from 1, and its columns there as a [`CallFailure`](crate::CallFailure) has them.
    pub fn locate(&self, node: &impl ruff_text_size::Ranged) -> (usize, (usize, usize)) {
        self.source.locate(node.range())
    }
}
