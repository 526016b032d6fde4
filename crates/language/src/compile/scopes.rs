//! Which scope each name belongs to, and which variables closures share.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use ruff_text_size::TextRange;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ScopeKind {
    Module,
    Function,
    Class,
    /// A generator expression.
    Generator,
    /// Any other comprehension. It runs in the frame around it.
    Inline,
}

#[derive(Default)]
pub struct Variable {
    /// Whether a closure shares it.
    pub captured: bool,
    /// Whether it can lose its value, or change in the middle of an expression.
    pub volatile: bool,
    pub bindings: usize,
    /// The number of bindings that import a module, and that module.
    pub imports: usize,
    pub module: String,
}

pub struct LexicalScope {
    pub kind: ScopeKind,
    pub parent: usize,
    /// The innermost scope that has a frame, which can be this one.
    pub frame: usize,
    /// The innermost class, for private names.
    pub class_name: Option<String>,
    pub variables: IndexMap<String, Variable>,
    pub globals: HashSet<String>,
    pub nonlocals: IndexMap<String, TextRange>,
    pub used: IndexSet<String>,
    /// The inline scopes that run in this one's frame.
    pub inline: Vec<usize>,
    /// The variables of outer frames that this one needs.
    pub free: IndexSet<(usize, String)>,
    /// The texts of the literals that are operands in this frame.
    pub operands: HashSet<String>,
    pub is_generator: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Global,
    /// In the dict of the class body that is running.
    Member,
    Variable(usize),
}

/// The module's scope is the first.
#[derive(Default)]
pub struct ScopeTree {
    pub all: Vec<LexicalScope>,
    pub by_node: HashMap<(TextRange, ScopeKind), usize>,
}

impl ScopeTree {
    pub fn open(&mut self, kind: ScopeKind, parent: usize, node: TextRange) -> usize {
        let index = self.all.len();
        let frame = if kind == ScopeKind::Inline { self.all[parent].frame } else { index };
        self.all.push(LexicalScope {
            kind,
            parent,
            frame,
            class_name: self.all.get(parent).and_then(|parent| parent.class_name.clone()),
            variables: IndexMap::new(),
            globals: HashSet::new(),
            nonlocals: IndexMap::new(),
            used: IndexSet::new(),
            inline: Vec::new(),
            free: IndexSet::new(),
            operands: HashSet::new(),
            is_generator: kind == ScopeKind::Generator,
        });
        if kind == ScopeKind::Inline {
            self.all[frame].inline.push(index);
        }
        self.by_node.insert((node, kind), index);
        index
    }

    /// Inside `class A`, `__x` stands for `_A__x`.
    pub fn mangle(&self, scope: usize, name: &str) -> String {
        match self.all[scope].class_name.as_deref().map(|class| class.trim_start_matches('_')) {
            Some(class) if name.starts_with("__") && !name.ends_with("__") && !class.is_empty() => {
                format!("_{class}{name}")
            }
            _ => name.to_owned(),
        }
    }

    pub fn home(&self, from: usize, name: &str) -> Home {
        let mut index = from;
        loop {
            let scope = &self.all[index];
            let binds = scope.variables.contains_key(name) && !scope.nonlocals.contains_key(name);
            match scope.kind {
                ScopeKind::Module => return Home::Global,
                ScopeKind::Class if index != from && name == "__class__" => return Home::Variable(index),
                ScopeKind::Class if index != from => {}
                _ if scope.globals.contains(name) => return Home::Global,
                ScopeKind::Class if binds => return Home::Member,
                _ if binds => return Home::Variable(index),
                _ => {}
            }
            index = scope.parent;
        }
    }

    /// Marks the variables that are used outside their own frame, and passes them down to where they are used.
    pub fn link(&mut self) {
        for user in 0..self.all.len() {
            for name in std::mem::take(&mut self.all[user].used) {
                let Home::Variable(owner) = self.home(user, &name) else { continue };
                let mut frame = self.all[user].frame;
                while frame != self.all[owner].frame {
                    self.all[owner].variables.entry(name.clone()).or_default().captured = true;
                    self.all[frame].free.insert((owner, name.clone()));
                    frame = self.all[self.all[frame].parent].frame;
                }
            }
        }
    }
}
