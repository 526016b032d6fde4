//! What must be known of a whole module before any function is compiled: its texts, enums and records.

use std::collections::BTreeSet;
use std::sync::Arc;

use superstep_base::{TypedForm, Value};
use superstep_engine::{Codec, Packed};
use superstep_graph::Graph;
use superstep_language::ast::visitor::{self, Visitor};
use superstep_language::ast::{Expr, Parameters, Pattern, Stmt, StmtClassDef};
use superstep_language::{Module, NoEmbedder, Object, TextRange, VirtualMachine};

use crate::item::Tagged;

#[derive(Clone, Copy)]
pub enum FunctionBody<'a> {
    Statements(&'a [Stmt]),
    Expression(&'a Expr),
}

#[derive(Clone, Copy)]
pub struct FunctionSyntax<'a> {
    pub range: TextRange,
    pub parameters: Option<&'a Parameters>,
    pub body: FunctionBody<'a>,
}

impl<'a> FunctionSyntax<'a> {
    pub fn of_lambda(expression: &'a Expr) -> Option<Self> {
        let lambda = expression.as_lambda_expr()?;
        Some(Self {
            range: lambda.range,
            parameters: lambda.parameters.as_deref(),
            body: FunctionBody::Expression(&lambda.body),
        })
    }

    pub fn of_def(statement: &'a Stmt) -> Option<Self> {
        let def = statement.as_function_def_stmt()?;
        Some(Self { range: def.range, parameters: Some(&def.parameters), body: FunctionBody::Statements(&def.body) })
    }

    /// `None` unless each can be given by position and by name.
    pub fn parameter_names(&self) -> Option<Vec<&'a str>> {
        let Some(list) = self.parameters else { return Some(Vec::new()) };
        (list.len() == list.args.len()).then(|| list.args.iter().map(|it| it.name().as_str()).collect())
    }
}

/// A dataclass or a named tuple that does nothing but hold its fields.
pub struct RecordClass {
    pub object: Object,
    /// Those of its last fields.
    pub defaults: Vec<Tagged>,
    pub is_frozen: bool,
}

#[derive(Default)]
pub struct Survey<'a> {
    pub functions: Vec<FunctionSyntax<'a>>,
    /// In the order of the codec's records.
    pub records: Vec<RecordClass>,
    /// Whether reading an item can change a container.
    pub has_default_dicts: bool,
    classes: Vec<&'a StmtClassDef>,
    texts: BTreeSet<Arc<str>>,
    /// Whether the text could change a class after it is defined.
    patches_classes: bool,
}

impl<'a> Survey<'a> {
    pub fn of(module: &'a Module, graph: &Graph) -> (Self, Codec) {
        let (mut survey, mut machine, globals) = (Self::default(), module.machine(), module.globals());
        module.tree().visit(&mut survey);
        for (_, object) in &globals {
            machine.to_value(*object).iter().for_each(|value| survey.add_texts(value));
            survey.has_default_dicts |= Some(*object) == module.library_member("collections", "defaultdict");
        }
        let mut codec = Codec::new(graph, std::mem::take(&mut survey.texts));
        let is_own_class = |(_, object): &(&str, Object)| matches!(object, Object::Class(_));
        for (name, class) in globals.into_iter().filter(is_own_class) {
            survey.admit(module, &mut machine, (name, class), &mut codec);
        }
        (survey, codec)
    }

    fn add_texts(&mut self, value: &Value) {
        match value {
            Value::Text(text) => _ = self.texts.insert(text.clone()),
            Value::Dict(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).for_each(|it| self.add_texts(it)),
            _ => value.items().into_iter().flatten().for_each(|item| self.add_texts(item)),
        }
    }

    /// Adds a class to the codec, if its text shows that it has no behaviour of its own.
    fn admit(
        &mut self,
        module: &Module,
        machine: &mut VirtualMachine,
        (name, class): (&str, Object),
        codec: &mut Codec,
    ) -> Option<()> {
        let own_name = machine.static_attribute(class, "__name__")?;
        let mut written = self.classes.iter().filter(|it| it.name.as_str() == name);
        let syntax = written.next().filter(|_| !self.patches_classes);
        if machine.as_str(own_name) != Some(name) || written.next().is_some() {
            return None;
        }
        let mut is_member = |expression: &Expr, library, member| {
            let object = match expression.as_call_expr().map_or(expression, |call| &call.func) {
                Expr::Name(name) => module.resolve(&name.id),
                Expr::Attribute(of) => {
                    machine.static_attribute(module.resolve(&of.value.as_name_expr()?.id)?, &of.attr)
                }
                _ => None,
            };
            (object? == module.library_member(library, member)?).then_some(())
        };
        let Some(syntax) = syntax else {
            let made = module.tree().body().iter().filter_map(Stmt::as_assign_stmt);
            let mut made =
                made.filter(|it| it.targets.iter().any(|to| to.as_name_expr().is_some_and(|to| to.id == name)));
            is_member(&made.next_back().filter(|_| !self.patches_classes)?.value, "collections", "namedtuple")?;
            return self.admit_record(machine, class, false, codec);
        };
        let is_plain = |statement: &Stmt| match statement {
            Stmt::FunctionDef(method) => !method.name.starts_with('_'),
            Stmt::AnnAssign(field) => field.value.as_ref().is_none_or(|default| !default.is_call_expr()),
            Stmt::Assign(it) => it.targets.iter().all(|to| to.as_name_expr().is_some_and(|to| !to.id.starts_with('_'))),
            _ => statement.is_expr_stmt() || statement.is_pass_stmt(),
        };
        match (syntax.bases(), &syntax.decorator_list[..]) {
            _ if !syntax.body.iter().all(is_plain) || !syntax.keywords().is_empty() => None,
            ([base], []) if is_member(base, "enum", "Enum").is_some() => {
                let members = machine.to_items(class).ok()?;
                codec.members.extend(members.into_iter().filter_map(|member| machine.to_value(member).ok()));
                Some(())
            }
            ([base], []) => {
                is_member(base, "typing", "NamedTuple").and_then(|()| self.admit_record(machine, class, false, codec))
            }
            ([], [decorator]) => {
                is_member(&decorator.expression, "dataclasses", "dataclass")?;
                let keywords = decorator.expression.as_call_expr().map_or(&[][..], |call| &call.arguments.keywords);
                let is_frozen = keywords.iter().any(|it| it.arg.as_ref().is_none_or(|name| name == "frozen"));
                self.admit_record(machine, class, is_frozen, codec)
            }
            _ => None,
        }
    }

    /// Makes instances from numbered arguments, to see which fields they fill and what the others hold.
    fn admit_record(
        &mut self,
        machine: &mut VirtualMachine,
        class: Object,
        is_frozen: bool,
        codec: &mut Codec,
    ) -> Option<()> {
        const MOST_FIELDS: i64 = 16;
        let mut make = |count: i64| {
            let made = machine.call(&mut NoEmbedder, class, &(0..count).map(Object::Int).collect::<Vec<_>>());
            let value = made.and_then(|made| machine.to_value(made));
            machine.reset();
            let Ok(Value::Typed(typed)) = value else { return None };
            let is_in_order = typed.values.iter().take(count as usize).cloned().eq((0..count).map(Value::Int));
            (is_in_order && matches!(typed.form, TypedForm::Instance | TypedForm::NamedTuple)).then_some((count, typed))
        };
        let (required, sample) = (0..=MOST_FIELDS).find_map(&mut make)?;
        make(sample.values.len() as i64).filter(|(_, full)| full.names == sample.names)?;
        let word = |value: &Value| match codec.wrap(value.clone()) {
            Packed::Word(kind, bits) => Some(Tagged { tag: kind.into(), bits }),
            _ => None,
        };
        let defaults = sample.values[required as usize..].iter().map(word).collect::<Option<_>>()?;
        self.records.push(RecordClass { object: class, defaults, is_frozen });
        codec.records.push((*sample).clone());
        Some(())
    }
}

impl<'a> Visitor<'a> for Survey<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.functions.extend(FunctionSyntax::of_def(statement));
        self.classes.extend(statement.as_class_def_stmt());
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.functions.extend(FunctionSyntax::of_lambda(expression));
        match expression {
            Expr::StringLiteral(text) => _ = self.texts.insert(text.value.to_str().into()),
            Expr::Name(name) => self.patches_classes |= name.id == "setattr",
            Expr::Attribute(of) => {
                self.patches_classes |= of.ctx.is_store() && of.attr.starts_with("__");
                self.has_default_dicts |= &of.attr == "defaultdict";
            }
            _ => {}
        }
        visitor::walk_expr(self, expression);
    }
}

/// The names that a function binds. It errs towards more, which then are never set.
#[derive(Default)]
pub struct BoundNames<'a> {
    pub names: Vec<&'a str>,
    /// Whether it is a generator, or binds names in a way that is not followed here.
    pub is_unusual: bool,
}

impl<'a> Visitor<'a> for BoundNames<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(def) => self.names.push(&def.name),
            Stmt::Global(_) | Stmt::Nonlocal(_) | Stmt::ClassDef(_) | Stmt::Import(_) | Stmt::ImportFrom(_) => {
                self.is_unusual = true;
            }
            Stmt::Try(tried) => {
                self.names.extend(tried.handlers.iter().filter_map(|it| it.as_except_handler()?.name.as_deref()));
            }
            _ => {}
        }
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if !name.ctx.is_load() => self.names.push(&name.id),
            Expr::Yield(_) | Expr::YieldFrom(_) => self.is_unusual = true,
            _ => visitor::walk_expr(self, expression),
        }
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        self.names.extend(pattern.as_match_as().and_then(|it| it.name.as_deref()));
        self.names.extend(pattern.as_match_star().and_then(|it| it.name.as_deref()));
        self.names.extend(pattern.as_match_mapping().and_then(|it| it.rest.as_deref()));
        visitor::walk_pattern(self, pattern);
    }
}
