//! Three habits of programs that were written for Starlark: comparing `type(x)` with text, calling methods that only
//! Starlark has, and using the result of `zip` and the like as a list. This refuses the first two, and rewrites all.

use std::collections::HashSet;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{CmpOp, Comprehension, Expr, ExprCall, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::refusals::OwnNames;
use super::renaming::rename_global;
use super::{SourceText, SyntaxTree, with_stack};
use crate::failure::{CallFailure, FailureKind};

/// Names that were free for helpers then, and that a run now calls.
const RESERVED_SINCE: [&str; 2] = ["output", "idle"];
const LAZY_FUNCTIONS: [&str; 5] = ["reversed", "zip", "map", "filter", "enumerate"];
const LAZY_METHODS: [&str; 3] = ["keys", "values", "items"];
/// These read their one argument to its end, and run none of the program's code meanwhile.
const CONSUMERS: [&str; 10] = ["list", "tuple", "set", "dict", "sorted", "sum", "min", "max", "any", "all"];

/// The argument, if this is a call of the built-in `type`.
fn type_argument<'a>(own: &OwnNames<'_>, expression: &'a Expr) -> Option<&'a Expr> {
    let call = expression.as_call_expr().filter(|call| built_in(own, call) == Some("type"))?;
    if let [argument] = &*call.arguments.args { Some(argument) } else { None }
}

fn built_in<'a>(own: &OwnNames<'_>, call: &'a ExprCall) -> Option<&'a str> {
    call.func.as_name_expr().map(|name| name.id.as_str()).filter(|name| !own.0.contains(name))
}

/// If this compares `type(x)` with text, then `x` and those texts.
fn compared_type<'a>(own: &OwnNames<'_>, expression: &'a Expr) -> Option<(&'a Expr, Vec<&'a Expr>)> {
    let compare = expression.as_compare_expr()?;
    let operands: Vec<&Expr> = std::iter::once(&*compare.left).chain(&compare.comparators).collect();
    let subject = operands.iter().find_map(|operand| type_argument(own, operand))?;
    let has_members = matches!(&*compare.ops, [CmpOp::In | CmpOp::NotIn]);
    let choices = operands.iter().flat_map(|operand| match operand {
        Expr::List(list) if has_members => &list.elts[..],
        Expr::Tuple(tuple) if has_members => &tuple.elts[..],
        _ => std::slice::from_ref(*operand),
    });
    let texts: Vec<&Expr> = choices.filter(|choice| choice.is_string_literal_expr()).collect();
    (!texts.is_empty()).then_some((subject, texts))
}

/// The Python type that Starlark names with this text.
fn python_type(text: &Expr) -> &str {
    match text.as_string_literal_expr().map_or("", |text| text.value.to_str()) {
        "string" => "str",
        "NoneType" => "type(None)",
        "function" => "type(lambda: None)",
        name @ ("bool" | "int" | "float" | "list" | "tuple" | "dict" | "set" | "range") => name,
        // No value had such a type, and none has `object` itself.
        _ => "object",
    }
}

/// If this calls a method that only Starlark has, then its receiver, and the text to put around that in Python.
fn starlark_method<'a>(own: &OwnNames<'_>, expression: &'a Expr) -> Option<(&'a Expr, [&'static str; 2])> {
    let dot = expression.as_call_expr().filter(|call| call.arguments.is_empty())?.func.as_attribute_expr()?;
    let around = match dot.attr.as_str() {
        name if own.0.contains(name) => return None,
        "elems" => ["list(", ")"],
        "codepoints" | "codepoint_ords" | "elem_ords" => ["list(map(ord, ", "))"],
        _ => return None,
    };
    Some((&dot.value, around))
}

pub fn refusal(tree: &SyntaxTree, own: &OwnNames<'_>, expression: &Expr) -> Option<Box<CallFailure>> {
    let (message, python) = if let Some((subject, texts)) = compared_type(own, expression) {
        let types: Vec<&str> = texts.iter().map(|text| python_type(text)).collect();
        let types = if let [one] = types[..] { one.to_owned() } else { format!("({})", types.join(", ")) };
        let python = format!("isinstance({}, {types})", &tree.text()[subject.range()]);
        ("`type` gives a class, which never equals text", python)
    } else {
        let (receiver, [before, after]) = starlark_method(own, expression)?;
        ("only Starlark has this method", format!("{before}{}{after}", &tree.text()[receiver.range()]))
    };
    let failure = tree.source.refusal(expression.range(), FailureKind::StarlarkHabit, message);
    Some(failure.with_hint(format!("Write `{python}`.")))
}

/// Rewrites a program of the Starlark release so that it means the same in Python. Every line keeps its number, and a
/// text that needs no change, or that does not parse, comes back as it is.
pub fn migrate_from_starlark(text: &str) -> String {
    RESERVED_SINCE.into_iter().fold(rewrite_habits(text), rename_global)
}

fn rewrite_habits(text: &str) -> String {
    let Ok(tree) = SyntaxTree::unchecked(SourceText::new("", text, None)) else { return text.to_owned() };
    let mut rewrite = HabitRewrite::default();
    with_stack(|| {
        rewrite.own.visit_body(tree.body());
        rewrite.visit_body(tree.body());
    });
    if rewrite.edits.is_empty() {
        return text.to_owned();
    }
    rewrite.edits.sort_by_key(|(range, _)| range.start());
    let (mut migrated, mut done) = (String::new(), TextSize::default());
    for (range, replacement) in rewrite.edits {
        migrated.extend([&tree.text()[TextRange::new(done, range.start())], replacement]);
        migrated.extend(tree.text()[range].matches('\n'));
        done = range.end();
    }
    migrated + &tree.text()[done.into()..]
}

#[derive(Default)]
struct HabitRewrite<'a> {
    own: OwnNames<'a>,
    /// Expressions that are only looped over, where an iterator does what the list did.
    looped: HashSet<TextRange>,
    edits: Vec<(TextRange, &'a str)>,
}

/// Finds whether code could change a container: by a method, an item, a variable or a function of the program's.
struct ChangeSearch<'a, 'b> {
    own: &'b OwnNames<'a>,
    /// The names in the expression that is looped over.
    names: HashSet<&'a str>,
    collecting: bool,
    found: bool,
}

impl<'a> Visitor<'a> for ChangeSearch<'a, '_> {
    fn visit_expr(&mut self, expression: &'a Expr) {
        const CHANGES: [&str; 13] = [
            "pop",
            "popitem",
            "clear",
            "update",
            "setdefault",
            "append",
            "extend",
            "insert",
            "remove",
            "add",
            "discard",
            "add_edge",
            "remove_edges",
        ];
        match expression {
            Expr::Name(name) if self.collecting => drop(self.names.insert(&name.id)),
            Expr::Subscript(item) => self.found |= item.ctx.is_store(),
            Expr::Attribute(dot) => self.found |= CHANGES.contains(&dot.attr.as_str()),
            Expr::Call(call) => self.found |= call.func.is_name_expr() && built_in(self.own, call).is_none(),
            _ => {}
        }
        visitor::walk_expr(self, expression);
    }

    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if let Stmt::AugAssign(change) = statement {
            self.found |= change.target.as_name_expr().is_some_and(|name| self.names.contains(name.id.as_str()));
        }
        visitor::walk_stmt(self, statement);
    }
}

impl<'a> HabitRewrite<'a> {
    /// Starlark looped over a copy, so the loop keeps one if its body could change the original.
    fn note_loop(&mut self, source: &'a Expr, visit_body: impl FnOnce(&mut ChangeSearch<'a, '_>)) {
        let mut search = ChangeSearch { own: &self.own, names: HashSet::new(), collecting: true, found: false };
        search.visit_expr(source);
        (search.collecting, search.found) = (false, false);
        visit_body(&mut search);
        if !search.found {
            self.looped.insert(source.range());
        }
    }

    fn note_clauses(&mut self, whole: &'a Expr, clauses: &'a [Comprehension]) {
        for clause in clauses {
            self.note_loop(&clause.iter, |search| search.visit_expr(whole));
        }
    }

    fn is_lazy(&self, call: &ExprCall) -> bool {
        let method = call.func.as_attribute_expr().filter(|_| call.arguments.is_empty());
        method.is_some_and(|dot| LAZY_METHODS.contains(&dot.attr.as_str()))
            || built_in(&self.own, call).is_some_and(|name| LAZY_FUNCTIONS.contains(&name))
    }
}

impl<'a> Visitor<'a> for HabitRewrite<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if let Stmt::For(each) = statement {
            self.note_loop(&each.iter, |search| search.visit_body(&each.body));
        }
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let mut closing = None;
        match expression {
            Expr::ListComp(list) => self.note_clauses(expression, &list.generators),
            Expr::DictComp(dict) => self.note_clauses(expression, &dict.generators),
            Expr::Compare(_) => {
                let texts = compared_type(&self.own, expression).into_iter().flat_map(|(_, texts)| texts);
                self.edits.extend(texts.map(|text| (text.range(), python_type(text))));
            }
            Expr::Call(call) => {
                if let ([only], Some(name)) = (&*call.arguments.args, built_in(&self.own, call))
                    && CONSUMERS.contains(&name)
                {
                    self.looped.insert(only.range());
                }
                let (start, end) = (TextRange::empty(call.start()), call.end());
                if let Some((_, [before, after])) = starlark_method(&self.own, expression) {
                    self.edits.push((start, before));
                    let name = call.func.as_attribute_expr().map_or(end, |dot| dot.attr.start());
                    closing = Some((TextRange::new(name - TextSize::new(1), end), after));
                } else if self.is_lazy(call) && !self.looped.contains(&call.range()) {
                    self.edits.push((start, "list("));
                    closing = Some((TextRange::empty(end), ")"));
                }
            }
            _ => {}
        }
        visitor::walk_expr(self, expression);
        self.edits.extend(closing);
    }
}
