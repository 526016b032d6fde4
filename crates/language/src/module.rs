//! Loading a text: compiling it, running its top level, and freezing what that made.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use superstep_base::Value;

use crate::compile::{CompileTarget, GlobalCells, compile_expression, compile_module, imported_modules};
use crate::failure::Fallible;
use crate::heap::{FunctionData, HostObject, NamespaceData};
use crate::internal::*;
use crate::library::{LibraryModule, MODULES, PRELUDE};
use crate::machine::{CallLimits, Embedder, HostType, NoEmbedder};
use crate::syntax::{SourceText, SyntaxTree};

#[derive(Clone, Copy, Default)]
pub struct LoadOptions<'a> {
    /// A [`HostObject`]'s kind is an index into these.
    pub host_types: &'static [HostType],
    /// For the top level, and for each call.
    pub limits: CallLimits,
    /// A global dict, and entries that replace its own as soon as the top level has set those.
    pub overrides: Option<(&'a str, &'a [(String, Value)])>,
}

/// A loaded program. It is frozen, so threads can share it, and it is cheap to clone.
#[derive(Clone)]
pub struct Module {
    tree: Arc<SyntaxTree>,
    pub(crate) globals: Arc<GlobalCells>,
    /// Holds nothing but what is frozen.
    pub(crate) machine: Arc<VirtualMachine>,
}

/// The built-in classes and functions, which every module starts from.
static BASE: LazyLock<VirtualMachine> = LazyLock::new(|| {
    let mut machine = VirtualMachine::empty();
    machine.load_prelude().unwrap_or_else(|failure| panic!("the prelude does not load: {failure}"));
    machine.freeze();
    machine
});

impl Module {
    /// The embedder hears what the top level prints.
    pub fn load(tree: SyntaxTree, options: LoadOptions<'_>, embedder: &mut dyn Embedder) -> Fallible<Self> {
        let (mut machine, mut globals) = (BASE.clone(), GlobalCells::new());
        machine.add_host_types(options.host_types).map_err(|Raised| machine.failure())?;
        machine.import_all_of(&tree)?;
        // The library's objects do not count towards the program's limit.
        machine.freeze();
        let top_level = machine.compile_text(&tree, &mut globals)?;
        machine.limits = options.limits;
        match options.overrides.and_then(|(name, entries)| Some((*globals.get(name)?, entries))) {
            Some((cell, entries @ [_, ..])) => machine.run_overriding(embedder, top_level, cell, entries)?,
            _ => _ = machine.call(embedder, top_level, &[])?,
        }
        machine.freeze();
        Ok(Self { tree: Arc::new(tree), globals: Arc::new(globals), machine: Arc::new(machine) })
    }

    pub fn tree(&self) -> &SyntaxTree {
        &self.tree
    }

    /// A new machine for calls. It is worth keeping, since it grows caches and buffers.
    pub fn machine(&self) -> VirtualMachine {
        (*self.machine).clone()
    }

    /// A global that has a value. The object is valid in every machine of this module, and of those made from it.
    pub fn global(&self, name: &str) -> Option<Object> {
        self.machine.heap.cell(*self.globals.get(name)?).given()
    }

    /// The numbers of positional arguments that an object takes, if it is a function written in Python.
    pub fn arity(&self, function: Object) -> Option<RangeInclusive<usize>> {
        let Function(at) = function else { return None };
        let list = &self.machine.code_of(at).parameters;
        let optional = list.defaults.iter().filter(|index| usize::from(**index) < list.positional).count();
        Some(list.positional - optional..=if list.has_rest { usize::MAX } else { list.positional })
    }

    /// This module, with another value for a global. It stays as it is if the text never binds that name.
    pub fn with_global(&self, name: &str, value: &Value) -> Fallible<Self> {
        let Some(cell) = self.globals.get(name) else { return Ok(self.clone()) };
        let mut machine = self.machine();
        let object = machine.to_object(value)?;
        machine.heap.replace_cell(*cell, object);
        Ok(self.frozen(machine))
    }

    /// This module with one more function, which gives the value of an expression that can use the module's globals.
    /// A failure in the expression itself has `file` as its file.
    pub fn with_expression(&self, file: &str, text: &str, parameters: &[&str]) -> Fallible<(Self, Object)> {
        let (tree, mut machine) = (SyntaxTree::parse(file, text.trim())?, self.machine());
        let code = compile_expression(machine.target(&mut (*self.globals).clone()), &tree, parameters)?;
        let function = machine.function_of(code);
        Ok((self.frozen(machine), function))
    }

    fn frozen(&self, mut machine: VirtualMachine) -> Self {
        machine.freeze();
        Self { machine: Arc::new(machine), ..self.clone() }
    }
}

/// The modules that a program can import, each with the names that it has. This compiles all of them.
pub fn library_modules() -> Fallible<Vec<(&'static str, Vec<String>)>> {
    let mut machine = BASE.clone();
    let names = |module: &'static LibraryModule| {
        let namespace = machine.import(module)?;
        let names = machine.heap.namespace(namespace).members.keys().map(|name| machine.heap.name(*name));
        Ok((module.name, names.filter(|name| !name.starts_with('_')).map(str::to_owned).collect()))
    };
    MODULES.iter().map(names).collect()
}

impl VirtualMachine {
    fn target<'a>(&'a mut self, globals: &'a mut GlobalCells) -> CompileTarget<'a> {
        let image = Arc::make_mut(&mut self.image);
        CompileTarget {
            heap: &mut self.heap,
            codes: &mut image.codes,
            globals,
            builtins: &image.builtins,
            modules: &image.modules,
        }
    }

    fn function_of(&mut self, code: u32) -> Object {
        Function(self.heap.add(HeapData::Function(FunctionData { code, captured: Box::default(), fields: Vec::new() })))
    }

    fn import_all_of(&mut self, tree: &SyntaxTree) -> Fallible<()> {
        for name in imported_modules(tree) {
            MODULES.iter().find(|module| module.name == name).map(|module| self.import(module)).transpose()?;
        }
        Ok(())
    }

    /// Returns a function that runs the text's top level.
    fn compile_text(&mut self, tree: &SyntaxTree, globals: &mut GlobalCells) -> Fallible<Object> {
        let code = compile_module(self.target(globals), tree)?;
        Ok(self.function_of(code))
    }

    /// Runs a library's text, and returns its globals.
    pub(crate) fn run_library(
        &mut self,
        name: &'static str,
        text: &str,
        natives: &[&'static [Builtin]],
    ) -> Fallible<Vec<(String, Object)>> {
        let natives = natives.iter().copied().flatten();
        let mut globals = natives
            .map(|native| (native.shape.name().to_owned(), self.heap.new_cell(Object::Builtin(native))))
            .collect();
        let tree = SyntaxTree::unchecked(SourceText::new(name, text, Some(name)))?;
        let top_level = self.import_all_of(&tree).and_then(|()| self.compile_text(&tree, &mut globals))?;
        self.call(&mut NoEmbedder, top_level, &[])?;
        Ok(globals.into_iter().filter_map(|(name, cell)| Some((name, self.heap.cell(cell).given()?))).collect())
    }

    fn import(&mut self, module: &LibraryModule) -> Fallible<Ref> {
        if let Some(loaded) = self.image.modules.get(module.name) {
            return Ok(*loaded);
        }
        let mut globals = self.run_library(module.name, module.text, module.natives)?;
        globals.push(("__name__".to_owned(), self.heap.new_str(module.name)));
        let members = globals.into_iter().map(|(name, member)| (self.heap.intern(&name), member)).collect();
        let namespace = self.heap.add(HeapData::Namespace(Box::new(NamespaceData { name: module.name, members })));
        Arc::make_mut(&mut self.image).modules.insert(module.name, namespace);
        Ok(namespace)
    }

    fn load_prelude(&mut self) -> Fallible<()> {
        self.install_builtins().map_err(|Raised| self.failure())?;
        let globals = self.run_library("builtins", PRELUDE, &[])?;
        Arc::make_mut(&mut self.image).builtins.extend(globals);
        let math = Object::Namespace(self.import(&MODULES[0])?);
        Arc::make_mut(&mut self.image).builtins.insert(MODULES[0].name.to_owned(), math);
        Ok(())
    }

    fn add_host_types(&mut self, types: &'static [HostType]) -> Eval<()> {
        for (kind, host) in types.iter().enumerate() {
            let class = self.new_class(host.name, vec![class::OBJECT], vec![class::OBJECT])?;
            self.class_mut(class)?.layout = class::MODULE;
            for (index, member) in (0..).zip(host.members) {
                let name = self.heap.intern(member.shape.name());
                self.set_member(class, name, Object::HostSlot(HostObject::new(kind, index)))?;
            }
            Arc::make_mut(&mut self.image).host_classes.push(class);
        }
        Arc::make_mut(&mut self.image).host_types = types;
        Ok(())
    }
}
