//! Refuses the parts of Python that are left out, and says what to write in their place.

use std::collections::HashSet;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprContext, Number, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::{SyntaxTree, check_text, habits};
use crate::failure::{Failure, FailureKind, Fallible};

const NO_BYTES: &str = "Use text, or a list of integers.";
const NO_COMPLEX: &str = "Keep the real and imaginary parts in a tuple or a class.";
const NO_ASYNC: &str = "Write a plain function or a generator.";

/// What to write in place of one of Python's built-in names that is left out.
pub fn why_left_out(name: &str) -> Option<&'static str> {
    Some(match name {
        "bytes" | "bytearray" | "memoryview" => NO_BYTES,
        "complex" => NO_COMPLEX,
        "eval" | "exec" | "compile" | "__import__" => "Write the code itself, or a function.",
        "id" => "To ask whether two objects are the same one, write `a is b`.",
        "input" | "open" => "A program takes its input from the graph and from `PARAMS`.",
        "globals" | "locals" | "dir" | "__builtins__" | "__file__" => {
            "Keep what you need to look up by name in a dict."
        }
        "aiter" | "anext" => NO_ASYNC,
        "exit" | "quit" => "To stop the run, call `fail(text)`.",
        "help" | "breakpoint" => "Use `print`, or set a breakpoint in the debugger.",
        "ExceptionGroup" | "BaseExceptionGroup" => "Raise one exception at a time.",
        _ => return None,
    })
}

fn why_attribute_is_left_out(name: &str) -> Option<&'static str> {
    Some(match name {
        "encode" | "decode" | "to_bytes" | "from_bytes" | "randbytes" => NO_BYTES,
        "__code__"
        | "__globals__"
        | "__closure__"
        | "__defaults__"
        | "__kwdefaults__"
        | "__annotations__"
        | "__traceback__"
        | "gi_frame"
        | "gi_code"
        | "gi_yieldfrom"
        | "__subclasses__"
        | "__sizeof__"
        | "__reduce__"
        | "__reduce_ex__"
        | "__dir__"
        | "__length_hint__"
        | "__setstate__"
        | "__getstate__"
        | "__getnewargs__"
        | "gi_running"
        | "gi_suspended"
        | "__objclass__"
        | "__parameters__"
        | "__itemsize__"
        | "__basicsize__"
        | "__getformat__"
        | "__isabstractmethod__"
        | "__weakref__" => "A program cannot look inside functions, frames or the interpreter.",
        _ => return None,
    })
}

/// The names that a text binds itself, as variables, attributes or methods.
#[derive(Default)]
pub struct OwnNames<'a>(pub HashSet<&'a str>);

impl<'a> Visitor<'a> for OwnNames<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if let Stmt::FunctionDef(function) = statement {
            self.0.insert(&function.name);
            self.0.extend(function.parameters.iter().map(|parameter| parameter.name().as_str()));
        }
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if name.ctx == ExprContext::Store => drop(self.0.insert(&name.id)),
            Expr::Attribute(dot) if dot.ctx == ExprContext::Store => drop(self.0.insert(&dot.attr)),
            _ => {}
        }
        visitor::walk_expr(self, expression);
    }
}

struct RefusalSearch<'a> {
    tree: &'a SyntaxTree,
    own: OwnNames<'a>,
    first: Option<Box<Failure>>,
}

pub fn check(tree: &SyntaxTree) -> Fallible<()> {
    let mut search = RefusalSearch { tree, own: OwnNames::default(), first: None };
    search.own.visit_body(tree.body());
    search.visit_body(tree.body());
    search.first.map_or(Ok(()), Err)
}

impl RefusalSearch<'_> {
    fn refuse(&mut self, range: TextRange, what: &str, hint: &str) {
        self.first.get_or_insert_with(|| {
            let message = format!("{what} is not available");
            self.tree.source.refusal(range, FailureKind::Unsupported, message).with_hint(hint.to_owned())
        });
    }
}

impl<'a> Visitor<'a> for RefusalSearch<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let range = statement.range();
        match statement {
            Stmt::FunctionDef(function) if function.is_async => self.refuse(range, "`async`", NO_ASYNC),
            Stmt::For(each) if each.is_async => self.refuse(range, "`async`", NO_ASYNC),
            Stmt::With(with) if with.is_async => self.refuse(range, "`async`", NO_ASYNC),
            Stmt::Try(attempt) if attempt.is_star => self.refuse(range, "`except*`", "Write a plain `except`."),
            Stmt::FunctionDef(function) if &function.name == "__del__" => {
                self.refuse(function.name.range, "`__del__`", "Clean up with `with` or `finally`.");
            }
            Stmt::FunctionDef(function)
                if matches!(
                    function.name.as_str(),
                    "__getstate__" | "__setstate__" | "__reduce__" | "__reduce_ex__"
                ) =>
            {
                self.refuse(
                    function.name.range,
                    &format!("`{}`", function.name),
                    "Define `__copy__` or `__deepcopy__`.",
                );
            }
            Stmt::ClassDef(class) => {
                let is_meta = |base: &&Expr| base.as_name_expr().is_some_and(|name| name.id == "type");
                let keyword = class.arguments.as_ref().and_then(|arguments| arguments.find_keyword("metaclass"));
                if let Some(range) =
                    keyword.map(Ranged::range).or(class.bases().iter().find(is_meta).map(Ranged::range))
                {
                    self.refuse(range, "a metaclass", "Use a class decorator, or `__init_subclass__`.");
                }
            }
            _ => {}
        }
        visitor::walk_stmt(self, statement);
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_comprehension(&mut self, clause: &'a ruff_python_ast::Comprehension) {
        if clause.is_async {
            self.refuse(clause.range, "`async`", NO_ASYNC);
        }
        visitor::walk_comprehension(self, clause);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let range = expression.range();
        match expression {
            Expr::Await(_) => self.refuse(range, "`await`", NO_ASYNC),
            Expr::BytesLiteral(_) => self.refuse(range, "`bytes`", NO_BYTES),
            Expr::NumberLiteral(number) if matches!(number.value, Number::Complex { .. }) => {
                self.refuse(range, "`complex`", NO_COMPLEX);
            }
            Expr::StringLiteral(text) if !check_text(text, self.tree.text()) => {
                self.refuse(range, "half of a surrogate pair", "Write the whole character, as in `\\U0001F600`.");
            }
            Expr::Attribute(dot) if !self.own.0.contains(dot.attr.as_str()) => {
                if let Some(hint) = why_attribute_is_left_out(&dot.attr) {
                    self.refuse(dot.attr.range, &format!("`{}`", dot.attr), hint);
                }
            }
            _ => {}
        }
        if self.first.is_none() {
            self.first = habits::refusal(self.tree, &self.own, expression);
        }
        visitor::walk_expr(self, expression);
    }
}
