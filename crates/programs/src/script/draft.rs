//! Loads a program's text: parses it, runs the top of the file, and reads what that declares.

use std::sync::Arc;

use starlark::environment::{FrozenModule, Module};
use starlark::syntax::{AstModule, Dialect, DialectTypes};
use starlark::values::dict::AllocDict;
use starlark::values::{FrozenValue, Value as Object};
use starlark_syntax::syntax::ast::StmtP;
use starlark_syntax::syntax::top_level_stmts::top_level_stmts;
use superstep_base::{Error, Result, Value, choices, counted};
use superstep_engine::{Aggregator, Fold, Missing, Rules};
use superstep_graph::Graph;
use superstep_model::{Model, Outline};

use super::convert::{from_object, to_object};
use super::edgewise::declared::{Body, SETTINGS, check_extras, model_of, signatures};
use super::globals::GLOBALS;
use super::guard::Site;
use super::shortcut::Shortcut;
use super::teach::Text;
use super::{guard, limits, lint, memory};
use crate::params::overrides;
use crate::{Params, Script};

pub(super) const DIALECT: Dialect = Dialect {
    enable_load: false,
    enable_keyword_only_arguments: true,
    enable_types: DialectTypes::ParseOnly,
    enable_top_level_stmt: true,
    enable_f_strings: true,
    ..Dialect::Standard
};

/// Holds the run's parameters while the top of the file runs.
const GIVEN: &str = "_given_params";

/// What the top of the file leaves behind, frozen.
pub(super) struct Exports {
    pub body: Body,
    pub init: Option<FrozenValue>,
    pub combine: Option<FrozenValue>,
    pub master: Option<FrozenValue>,
    pub params: FrozenValue,
    /// Owns the memory of the values above.
    _module: FrozenModule,
}

/// A program that loads, but has no parameter values yet.
#[derive(Clone, Debug)]
pub struct Draft {
    text: Arc<Text>,
    /// The ends of the top-level statements that use `PARAMS`.
    params_at: Vec<usize>,
    shortcut: Option<Shortcut>,
    pub outline: Outline,
}

impl Draft {
    pub fn load(file: &str, text: &str) -> Result<Self> {
        let text = Arc::new(Text::new(file, text));
        lint::check_size(&text)?;
        let ast = text.parse(text.code.clone())?;
        let attributes = lint::check_names(&text, &ast)?;
        let statements = top_level_stmts(ast.statement()).into_iter().filter(|statement| {
            matches!(statement.node, StmtP::Assign(_) | StmtP::AssignModify(..) | StmtP::Expression(_))
        });
        let spans =
            statements.map(|statement| statement.span.begin().get() as usize..statement.span.end().get() as usize);
        let params_at =
            spans.filter(|span| text.code[span.clone()].starts_with("PARAMS")).map(|span| span.end).collect();
        let (exports, Rules { undirected, .. }, params) = evaluate(&text, ast.clone(), None)?;
        let model = exports.body.model();
        let (functions, has_combiner) =
            (lint::functions(&text, &ast, model)?, model != Model::Pregel || exports.combine.is_some());
        let reads = |name: &str| attributes.contains(name) || attributes.contains("getattr");
        let (reads_superstep, reads_random) = (reads("superstep"), reads("random"));
        let statement_lines = lint::statement_lines(&ast);
        let outline = Outline {
            params,
            has_combiner,
            undirected,
            reads_superstep,
            reads_random,
            model,
            functions,
            statement_lines,
        };
        Ok(Self { shortcut: Shortcut::of(&ast, &text.code), text, params_at, outline })
    }

    pub fn file(&self) -> &str {
        &self.text.file
    }

    pub fn text(&self) -> &str {
        &self.text.code
    }

    /// Loads the text again with the parameters that the user has `given`.
    pub fn bind(&self, given: &[(String, String)], graph: &Graph) -> Result<Script> {
        let given = overrides(&self.text.file, &self.outline.params, given, graph)?;
        let mut code = self.text.code.clone();
        // Swapping the values in where they are assigned lets `D = PARAMS["damping"]` below see them too.
        for &end in self.params_at.iter().rev() {
            code.insert_str(end, &format!("; PARAMS.update({{k: v for k, v in {GIVEN}.items() if k in PARAMS}})"));
        }
        let (exports, rules, params) = evaluate(&self.text, self.text.parse(code)?, Some(&given))?;
        let allowance = memory::Allowance::from_now(graph.summary().edges);
        let (text, exports, init_log) = (self.text.clone(), Arc::new(exports), Default::default());
        Ok(Script { text, exports, rules, params, allowance, init_log, shortcut: self.shortcut, tracer: None })
    }
}

/// The value of a Python literal.
pub fn read_literal(text: &str) -> Option<Value> {
    let text = Text::new(
        "",
        &format!(
            "PARAMS = {{'literal': ({text}
)}}
def compute(a, b):
    pass
"
        ),
    );
    lint::check_size(&text).ok()?;
    Some(evaluate(&text, text.parse(text.code.clone()).ok()?, None).ok()?.2.pop()?.1)
}

fn evaluate(text: &Text, ast: AstModule, given: Option<&Params>) -> Result<(Exports, Rules, Params)> {
    let not_loaded = |error: Error| error.with(|fault| fault.while_running = false).in_file(&text.file);
    let loaded = guard::call(Site::default(), &not_loaded, || {
        Module::with_temp_heap(|module| {
            let run = || {
                let mut eval = limits::evaluator(&module);
                let given =
                    given.map(|given| Value::Dict(given.iter().map(|(k, v)| (k.as_str().into(), v.clone())).collect()));
                module.set(
                    GIVEN,
                    given.map_or(Ok(module.heap().alloc(AllocDict::EMPTY)), |given| to_object(&given, &mut eval))?,
                );
                eval.eval_module(ast, &GLOBALS).map(drop)
            };
            run().map_err(|error| text.explain(&error))?;
            let declared = |name: &str| {
                let value = module.get(name).map(|object| from_object(object, module.heap())).transpose();
                let hint = "It holds only plain values. Put a word such as \"sum\" in quotes.".to_owned();
                value.map_err(|_| text.at_text(Error::input(format!("{name} cannot be read")).hint(hint), name))
            };
            let (rules, params) = (rules(text, &declared)?, defaults(text, declared("PARAMS")?)?);
            let model = model_of(|name| module.get(name).is_some());
            check_extras(model, text, |name| module.get(name).is_some())?;
            for (name, parameters, _) in signatures(model).iter().chain(&[("init", "vertex", None)]) {
                check_function(text, name, parameters, module.get(name))?;
            }
            let [a, b, c, d] = SETTINGS.map(|name| if model == Model::Pregel { Ok(None) } else { declared(name) });
            let settings = [a?, b?, c?, d?];
            if module.get("PARAMS").is_none() {
                module.set("PARAMS", module.heap().alloc(AllocDict::EMPTY));
            }
            let module = module.freeze().map_err(|error| text.explain(&error.into()))?;
            let frozen = |name| module.get(name).ok().and_then(|owned| owned.value().unpack_frozen());
            let (body, frozen_params) =
                (Body::read(model, text, frozen, settings)?, frozen("PARAMS").unwrap_or_default());
            let (init, combine, master) = (frozen("init"), frozen("combine"), frozen("master"));
            Ok((Exports { body, init, combine, master, params: frozen_params, _module: module }, rules, params))
        })
    });
    loaded.map_err(not_loaded)
}

fn check_function(text: &Text, name: &str, parameters: &str, object: Option<Object<'_>>) -> Result<()> {
    let count = parameters.split(',').count();
    match object.map(|object| object.parameters_spec().is_some_and(|spec| spec.can_fill_with_args(count, &[]))) {
        Some(false)
            if object.is_some_and(|object| object.get_type() != "function" || object.parameters_spec().is_some()) =>
        {
            let error = Error::input(format!("{name} must be a function of {}", counted(count, "parameter")));
            Err(text.at_text(error.hint(format!("Write `def {name}({parameters}):`.")), &format!("def {name}(")))
        }
        _ => Ok(()),
    }
}

/// The pairs of a dict whose keys are all text.
fn named(value: &Value) -> Option<Params> {
    let Value::Dict(pairs) = value else { return None };
    pairs.iter().map(|(key, value)| matches!(key, Value::Text(_)).then(|| (key.to_string(), value.clone()))).collect()
}

fn misdeclared(text: &Text, name: &str, example: &str, value: &Value) -> Error {
    text.at_text(
        Error::input(format!("{name} cannot be {}", value.brief(60)))
            .hint(format!("Write it like `{name} = {example}`.")),
        name,
    )
}

fn defaults(text: &Text, declared: Option<Value>) -> Result<Params> {
    declared
        .map_or(Ok(Vec::new()), |value| named(&value).ok_or_else(|| misdeclared(text, "PARAMS", "{\"k\": 2}", &value)))
}

fn rules(text: &Text, declared: &dyn Fn(&str) -> Result<Option<Value>>) -> Result<Rules> {
    let one_of = |name: &str, word: &str, known: &[&str]| {
        let index = known.iter().position(|known| *known == word);
        index.ok_or_else(|| {
            text.at_text(Error::input(format!("{name} has no kind called `{word}`")).hint(choices(word, known)), name)
        })
    };
    let mut rules = Rules::default();
    if let Some(value) = declared("AGGREGATORS")? {
        for (name, kind) in
            named(&value).ok_or_else(|| misdeclared(text, "AGGREGATORS", "{\"total\": \"sum\"}", &value))?
        {
            let kind = kind.to_string();
            let fold = kind.strip_prefix("persistent ");
            let index = one_of("AGGREGATORS", fold.unwrap_or(&kind), &["sum", "min", "max", "and", "or"])?;
            let aggregator = Aggregator::new(name, [Fold::Sum, Fold::Min, Fold::Max, Fold::And, Fold::Or][index]);
            rules = rules.aggregator(if fold.is_some() { aggregator.persistent() } else { aggregator });
        }
    }
    if let Some(value) = declared("MISSING")? {
        let index = one_of("MISSING", &value.to_string(), &["error", "drop", "create"])?;
        rules = rules.missing([Missing::Error, Missing::Drop, Missing::Create][index]);
    }
    match declared("UNDIRECTED")? {
        None | Some(Value::Bool(false)) => Ok(rules),
        Some(Value::Bool(true)) => Ok(rules.undirected()),
        Some(value) => Err(misdeclared(text, "UNDIRECTED", "True", &value)),
    }
}
