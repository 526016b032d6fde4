//! A program's text, with what its syntax tree says of it.

use superstep_base::{Error, Result};
use superstep_language::ast::visitor::{self, Visitor};
use superstep_language::ast::{Expr, Stmt};
use superstep_language::{Access, AttributeUse, SyntaxFacts, SyntaxTree};
use superstep_model::Model;

use crate::explain;

/// Those whose first parameter is the vertex.
pub(crate) const VERTEX_FUNCTIONS: [&str; 6] = ["init", "compute", "output", "gather", "apply", "scatter"];

#[derive(Debug)]
pub(crate) struct ParsedText {
    pub file: String,
    /// Its lines end with `\n` alone.
    pub code: String,
    pub facts: SyntaxFacts,
    pub imports_random: bool,
    /// Whether every `send` is to some `edge.target`. It errs towards no.
    pub sends_along_edges: bool,
}

pub(super) fn parse(file: &str, text: &str) -> Result<SyntaxTree> {
    SyntaxTree::parse(file, text).map_err(|failure| explain::unparsed(failure, text))
}

impl ParsedText {
    pub fn of(tree: &SyntaxTree) -> Self {
        let mut uses = TreeSearch::default();
        tree.visit(&mut uses);
        let facts = tree.facts();
        let sends = facts.attributes.iter().filter(|attribute| attribute.name == "send").count();
        let (file, code) = (tree.file().to_owned(), tree.text().to_owned());
        let mut text = Self { file, code, facts, imports_random: uses.imports_random, sends_along_edges: false };
        text.sends_along_edges = sends == uses.sends_to_targets && !text.looks_up_by_name();
        text
    }

    /// Whether it might use the attribute `name`. It errs towards yes.
    pub fn may_use(&self, name: &str) -> bool {
        self.facts.attributes.iter().any(|attribute| attribute.name == name) || self.looks_up_by_name()
    }

    /// Whether it might read an edge's weight. It errs towards yes.
    pub fn may_read_weights(&self, model: Model) -> bool {
        let sees_edges = model != Model::Pregel || self.may_use("edges") || self.may_use("in_edges");
        let mut values = self.facts.attributes.iter().filter(|it| it.name == "value" && it.access != Access::Written);
        sees_edges && (self.may_use("weight") || values.any(|value| !self.is_of_vertex(value)))
    }

    /// Whether what stands before the dot is sure to be the vertex: a parameter that is never set again, and that
    /// the run fills with the vertex or that is called `vertex`.
    fn is_of_vertex(&self, attribute: &AttributeUse) -> bool {
        let (facts, function) = (&self.facts, self.facts.statements[attribute.statement].function);
        let (Some(receiver), Some(around)) = (&attribute.receiver, function.map(|it| &facts.functions[it])) else {
            return false;
        };
        let gets_vertex = around.is_top_level && VERTEX_FUNCTIONS.contains(&&*around.name);
        let place = around.parameters.iter().position(|name| name == receiver);
        let mut written = facts.names.iter().filter(|name| name.name == *receiver && name.access == Access::Written);
        place.is_some_and(|place| receiver == "vertex" || place == 0 && gets_vertex)
            && !written
                .any(|name| name.statement != around.statement && facts.statements[name.statement].function == function)
    }

    fn looks_up_by_name(&self) -> bool {
        let names = self.facts.names.iter().map(|name| &name.name);
        let mut all = names.chain(self.facts.attributes.iter().map(|attribute| &attribute.name));
        all.any(|name| ["getattr", "attrgetter", "methodcaller"].contains(&name.as_str()))
    }

    /// Puts `error` where the top of the file defines `name`, unless it has a line.
    pub fn at_definition(&self, error: Error, name: &str) -> Error {
        let is_top_level = |statement: usize| self.facts.statements[statement].function.is_none();
        let mut written = self.facts.names.iter().filter(|it| it.name == name && it.access == Access::Written);
        let line = written.rfind(|it| is_top_level(it.statement)).map(|it| it.line);
        error.in_file(&self.file).with(|fault| fault.line = fault.line.or(line))
    }

    pub fn at(&self, error: Error, line: usize, columns: (usize, usize)) -> Error {
        error.in_file(&self.file).on_line(line).with(|fault| fault.columns = Some(columns))
    }
}

#[derive(Default)]
struct TreeSearch {
    imports_random: bool,
    sends_to_targets: usize,
}

impl<'a> Visitor<'a> for TreeSearch {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.imports_random |= match statement {
            Stmt::Import(import) => import.names.iter().any(|alias| alias.name.as_str() == "random"),
            Stmt::ImportFrom(import) => import.module.as_deref() == Some("random"),
            _ => false,
        };
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let is_attribute = |expression: &Expr, name| expression.as_attribute_expr().is_some_and(|it| &it.attr == name);
        if let Expr::Call(call) = expression
            && is_attribute(&call.func, "send")
            && call.arguments.args.first().is_some_and(|first| is_attribute(first, "target"))
        {
            self.sends_to_targets += 1;
        }
        visitor::walk_expr(self, expression);
    }
}
