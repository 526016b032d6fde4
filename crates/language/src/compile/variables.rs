//! Reading, writing and deleting variables.

use ruff_python_ast::{Expr, ExprName};
use superstep_base::suggestion;

use super::Compiler;
use super::scopes::{Home, ScopeKind, Variable};
use crate::bytecode::{Op, Reg};
use crate::failure::FailureKind;
use crate::heap::{Name, Object};
use crate::syntax::why_left_out;

enum Storage {
    Register { register: Reg, volatile: bool },
    Cell(Reg),
    Member,
    Global,
}

impl Compiler<'_> {
    /// A variable's or attribute's name, as it is spelled at run time.
    pub fn mangled(&mut self, name: &str) -> Name {
        self.target.heap.intern(&self.scopes.mangle(self.frame.scope, name))
    }

    fn storage(&self, name: &str) -> Storage {
        let name = self.scopes.mangle(self.frame.scope, name);
        match self.scopes.home(self.frame.scope, &name) {
            Home::Global => Storage::Global,
            Home::Member => Storage::Member,
            Home::Variable(owner) => {
                let Variable { captured, volatile, .. } = self.scopes.all[owner].variables[&name];
                let register = self.frame.variables[&(owner, name)];
                if captured { Storage::Cell(register) } else { Storage::Register { register, volatile } }
            }
        }
    }

    pub fn make_cells(&mut self, scope: usize) {
        let shared = self.scopes.all[scope].variables.iter().filter(|(_, variable)| variable.captured);
        let registers: Vec<Reg> = shared.map(|(name, _)| self.frame.variables[&(scope, name.clone())]).collect();
        registers.into_iter().for_each(|local| self.emit(Op::MakeCell { local }));
    }

    /// The built-in object that a name stands for, unless the program has its own.
    pub fn builtin(&mut self, name: &str) -> Option<Object> {
        if !matches!(self.storage(name), Storage::Global) || self.target.globals.contains_key(name) {
            return None;
        }
        match name {
            "__name__" => Some(self.text(self.source.module_name())),
            "__debug__" => Some(Object::True),
            _ if name.starts_with('_') && self.source.library.is_none() => None,
            _ => self.target.builtins.get(name).copied(),
        }
    }

    /// The register of a variable that is sure to keep its value until the end of the statement.
    pub fn steady_register(&mut self, name: &str) -> Option<Reg> {
        let register = self.own_register(name)?;
        if !self.frame.assigned[usize::from(register)] {
            self.emit(Op::CheckBound { local: register });
        }
        Some(register)
    }

    /// The register into which a variable's next value can be computed.
    pub fn own_register(&self, name: &str) -> Option<Reg> {
        if let Storage::Register { register, volatile: false } = self.storage(name) { Some(register) } else { None }
    }

    pub fn register_of_target(&self, target: &Expr) -> Option<Reg> {
        self.own_register(&target.as_name_expr()?.id)
    }

    pub fn load_variable(&mut self, variable: &ExprName, to: Reg) {
        let name = self.mangled(&variable.id);
        match self.storage(&variable.id) {
            Storage::Register { register, volatile } => {
                if volatile || !self.frame.assigned[usize::from(register)] {
                    self.emit(Op::CheckBound { local: register });
                }
                self.copy(to, register);
            }
            Storage::Cell(cell) => self.emit(Op::LoadCell { to, cell }),
            Storage::Member => {
                let found = self.label();
                self.emit(Op::LoadMember { to, name, target: found });
                self.load_global(name, to);
                self.place(found);
            }
            Storage::Global => {
                if !self.target.globals.contains_key(self.target.heap.name(name)) {
                    self.refuse_unknown(variable);
                }
                self.load_global(name, to);
            }
        }
    }

    /// A global without a value falls back to the built-in one as it runs.
    fn load_global(&mut self, name: Name, to: Reg) {
        let known = self.target.globals.get(self.target.heap.name(name)).copied();
        let cell = known.unwrap_or_else(|| self.target.heap.new_cell(Object::Missing));
        self.frame.code.constants.push(Object::Cell(cell));
        self.emit(Op::LoadGlobal { to, cell: cell.0 as u32, name });
    }

    fn refuse_unknown(&mut self, variable: &ExprName) {
        let name = variable.id.as_str();
        if let Some(hint) = why_left_out(name) {
            let message = format!("`{name}` is not available");
            self.refuse(variable.range, FailureKind::Unsupported, message, |_| Some(hint.to_owned()));
        } else if self.frame.info.handler.is_none() && !self.expects_name_error {
            let message = format!("name '{name}' is not defined");
            self.refuse(variable.range, FailureKind::UnknownName, message, |this| this.hint_for_unknown(name));
        }
    }

    fn hint_for_unknown(&self, name: &str) -> Option<String> {
        if let Some(import) = crate::library::import_for(name) {
            return Some(format!("Write `{import}` at the top."));
        }
        let (mut known, mut scope): (Vec<&String>, _) = (Vec::new(), &self.scopes.all[self.frame.scope]);
        while scope.kind != ScopeKind::Module {
            known.extend(scope.variables.keys());
            scope = &self.scopes.all[scope.parent];
        }
        known.extend(
            self.target.globals.keys().chain(self.target.builtins.keys().filter(|name| !name.starts_with('_'))),
        );
        let name = if name == "null" { "None" } else { name };
        suggestion(name, known.into_iter().map(String::as_str).chain(["True", "False", "None"]))
    }

    pub fn store_variable(&mut self, written: &str, from: Reg) {
        let name = self.mangled(written);
        match self.storage(written) {
            Storage::Register { register, .. } => {
                self.copy(register, from);
                self.frame.assigned[usize::from(register)] = true;
            }
            Storage::Cell(cell) => self.emit(Op::StoreCell { from, cell }),
            Storage::Member => {
                let key = self.scratch_constant(name.object());
                self.emit(Op::SetItem { from, object: 0, key });
            }
            Storage::Global => {
                let cell = self.target.globals.get(self.target.heap.name(name)).map_or(0, |cell| cell.0 as u32);
                self.emit(Op::StoreGlobal { from, cell, name });
            }
        }
    }

    /// Takes a variable's value away. A member of a class must have one.
    pub fn unbind_variable(&mut self, written: &str) {
        if let Storage::Member = self.storage(written) {
            let key = self.mangled(written).object();
            let (key, to) = (self.scratch_constant(key), self.temporary());
            return self.call_intrinsic("_delete_item", &[0, key], to);
        }
        let missing = self.scratch_constant(Object::Missing);
        self.store_variable(written, missing);
    }

    /// The module that an expression names, if it can name nothing else.
    pub fn module_of(&mut self, expression: &Expr) -> Option<crate::heap::Ref> {
        let name = expression.as_name_expr()?.id.as_str();
        if let Some(Object::Namespace(module)) = self.builtin(name) {
            return Some(module);
        }
        let owner = match self.scopes.home(self.frame.scope, name) {
            Home::Variable(owner) => owner,
            Home::Global => 0,
            Home::Member => return None,
        };
        let variable = self.scopes.all[owner].variables.get(name).filter(|known| known.imports == known.bindings)?;
        self.target.modules.get(variable.module.as_str()).copied()
    }
}
