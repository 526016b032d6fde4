//! Gives a global another name wherever a text uses it.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Parameters, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::{SourceText, SyntaxTree, with_stack};

/// Calls the global `name` of a Starlark program `my_name`. A text that has no such global comes back as it is.
pub fn rename_global(text: String, name: &str) -> String {
    let Ok(tree) = SyntaxTree::unchecked(SourceText::new("", &text, None)) else { return text };
    let mut search = NameSearch { name, uses: Vec::new(), depth: 0, is_global: false };
    with_stack(|| search.visit_body(tree.body()));
    if !search.is_global {
        return text;
    }
    let (mut renamed, mut new) = (tree.text().to_owned(), format!("my_{name}"));
    while renamed.contains(&new) {
        new.push('_');
    }
    search.uses.sort_by_key(Ranged::start);
    let (old, mut done) = (std::mem::take(&mut renamed), 0);
    for range in search.uses {
        renamed.extend([&old[done..range.start().into()], &new]);
        done = range.end().into();
    }
    renamed + &old[done..]
}

/// Local variables of the name are found too, since renaming those changes nothing. Parameters are not: a call may
/// give them by name.
struct NameSearch<'a> {
    name: &'a str,
    uses: Vec<TextRange>,
    /// The number of functions around the node.
    depth: usize,
    is_global: bool,
}

impl NameSearch<'_> {
    fn note(&mut self, range: TextRange, binds: bool) {
        self.uses.push(range);
        self.is_global |= binds && self.depth == 0;
    }

    fn visit_function(&mut self, parameters: Option<&Parameters>, visit_body: impl FnOnce(&mut Self)) {
        parameters.into_iter().for_each(|parameters| self.visit_parameters(parameters));
        if parameters.is_none_or(|parameters| !parameters.includes(self.name)) {
            self.depth += 1;
            visit_body(self);
            self.depth -= 1;
        }
    }
}

impl<'a> Visitor<'a> for NameSearch<'_> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let Stmt::FunctionDef(function) = statement else { return visitor::walk_stmt(self, statement) };
        if function.name.as_str() == self.name {
            self.note(function.name.range(), true);
        }
        self.visit_function(Some(&function.parameters), |search| search.visit_body(&function.body));
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(used) if used.id == self.name => self.note(used.range(), used.ctx.is_store()),
            Expr::Lambda(lambda) => {
                self.visit_function(lambda.parameters.as_deref(), |search| search.visit_expr(&lambda.body));
            }
            _ => visitor::walk_expr(self, expression),
        }
    }
}
