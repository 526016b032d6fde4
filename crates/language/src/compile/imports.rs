//! Imports. Modules are loaded before a text is compiled, so what it takes from them are constants.

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::{Identifier, Stmt, StmtImport, StmtImportFrom};
use ruff_text_size::TextRange;
use superstep_base::{listed, suggestion};

use super::{CompileTarget, Compiler};
use crate::failure::FailureKind;
use crate::heap::{Object, Ref};
use crate::library::MODULES;
use crate::syntax::SyntaxTree;

/// The modules that a text imports anywhere.
pub fn imported_modules(tree: &SyntaxTree) -> Vec<&str> {
    struct ImportSearch<'a>(Vec<&'a str>);
    impl<'a> StatementVisitor<'a> for ImportSearch<'a> {
        fn visit_stmt(&mut self, statement: &'a Stmt) {
            match statement {
                Stmt::Import(import) => self.0.extend(import.names.iter().map(|alias| alias.name.as_str())),
                Stmt::ImportFrom(import) => self.0.extend(import.module.as_deref()),
                _ => statement_visitor::walk_stmt(self, statement),
            }
        }
    }
    let mut search = ImportSearch(Vec::new());
    search.visit_body(tree.body());
    search.0
}

fn members(target: &CompileTarget<'_>, module: Ref) -> Vec<(String, Object)> {
    let all = target.heap.namespace(module).members.iter();
    let named = all.map(|(name, member)| (target.heap.name(*name).to_owned(), *member));
    named.filter(|(name, _)| !name.starts_with('_')).collect()
}

/// What `from module import *` binds.
pub fn exports(target: &CompileTarget<'_>, module: &str) -> Vec<(String, Object)> {
    target.modules.get(module).map(|module| members(target, *module)).unwrap_or_default()
}

impl Compiler<'_> {
    fn module(&mut self, name: &str, range: TextRange) -> Option<Ref> {
        let module = self.target.modules.get(name).copied();
        if module.is_none() {
            let names = MODULES.map(|module| module.name);
            self.refuse(range, FailureKind::Unsupported, format!("the module `{name}` is not available"), |_| {
                Some(match name {
                    "collections.abc" => "Import its names from `typing`.".to_owned(),
                    _ => suggestion(name, names).unwrap_or_else(|| format!("A program can import {}.", listed(names))),
                })
            });
        }
        module
    }

    pub fn module_member(&mut self, module: Ref, name: &Identifier) -> Object {
        let key = self.target.heap.intern(name);
        let namespace = self.target.heap.namespace(module);
        if let Some(member) = namespace.members.get(&key) {
            return *member;
        }
        let is_seed =
            namespace.name == "random" && matches!(name.as_str(), "seed" | "Random" | "setstate" | "getstate");
        self.refuse(
            name.range,
            FailureKind::Unsupported,
            format!("`{}.{name}` is not available", namespace.name),
            |this| {
                if is_seed {
                    return Some("The run's seed decides every draw. Choose it with `--seed`.".to_owned());
                }
                suggestion(name, members(&this.target, module).iter().map(|(name, _)| name))
            },
        );
        Object::None
    }

    fn bind_constant(&mut self, name: &str, constant: Object) {
        let top = self.frame.top;
        let from = self.scratch_constant(constant);
        self.store_variable(name, from);
        self.frame.top = top;
    }

    pub fn import(&mut self, import: &StmtImport) {
        for alias in &import.names {
            if let Some(module) = self.module(&alias.name, alias.name.range) {
                self.bind_constant(alias.asname.as_ref().unwrap_or(&alias.name), Object::Namespace(module));
            }
        }
    }

    pub fn import_from(&mut self, import: &StmtImportFrom) {
        let name = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
        let Some(module) = self.module(&name, import.module.as_ref().map_or(import.range, |name| name.range)) else {
            return;
        };
        for alias in &import.names {
            if &alias.name != "*" {
                let member = self.module_member(module, &alias.name);
                self.bind_constant(alias.asname.as_ref().unwrap_or(&alias.name), member);
            } else if self.frame.scope == 0 {
                members(&self.target, module).into_iter().for_each(|(name, member)| self.bind_constant(&name, member));
            } else {
                self.syntax_error(alias.range, "import * only allowed at module level");
            }
        }
    }
}
