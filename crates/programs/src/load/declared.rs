//! Reads what the top of the file has declared.

use superstep_base::{Error, Result, Value, choices, counted};
use superstep_engine::{Aggregator, Fold, Missing, Rules};
use superstep_language::{Module, Object};
use superstep_model::Model;

use super::ParsedText;
use super::body::{Body, COMMON, SETTINGS, check_extras, model_of, signatures, vprog_takes_vertex};
use crate::Params;

/// What the top of the file leaves behind, frozen.
#[derive(Clone)]
pub(crate) struct Declarations {
    pub body: Body,
    pub init: Option<Object>,
    pub combine: Option<Object>,
    pub master: Option<Object>,
    pub idle: Option<Object>,
    pub output: Option<Object>,
    /// An aggregator of the user's own has only its start here.
    pub rules: Rules,
    /// For each of those, its place among the aggregators, and its function.
    pub aggregator_functions: Vec<(usize, Object)>,
    pub params: Params,
    /// `PARAMS` itself.
    pub params_object: Option<Object>,
}

impl Declarations {
    pub(super) fn read(text: &ParsedText, module: &Module) -> Result<Self> {
        let declared = |name: &str| {
            let value = module.global(name).map(|object| module.machine().to_value(object)).transpose();
            let hint = "It holds only plain values. Put a word such as \"sum\" in quotes.".to_owned();
            value.map_err(|_| text.at_definition(Error::input(format!("{name} cannot be read")).hint(hint), name))
        };
        let (aggregators, aggregator_functions) = aggregators(text, module)?;
        let (rules, params) = (rules(text, &declared)?, defaults(text, declared("PARAMS")?)?);
        let defines = |name: &str| module.global(name).is_some();
        let model = model_of(defines);
        check_extras(model, text, defines)?;
        for (name, parameters, _) in
            signatures(model).iter().chain(COMMON.iter().filter(|_| model != Model::Processors))
        {
            if *name != "vprog" || !vprog_takes_vertex(module) {
                check_function(text, module, name, parameters)?;
            }
        }
        let [a, b, c, d] = SETTINGS.map(|name| if model == Model::Pregel { Ok(None) } else { declared(name) });
        let body = Body::read(model, text, module, [a?, b?, c?, d?]);
        let [init, combine, master, idle, output, params_object] =
            ["init", "combine", "master", "idle", "output", "PARAMS"].map(|name| module.global(name));
        let rules = Rules {
            aggregators,
            in_edges: text.may_use("in_edges") || text.may_use("in_degree"),
            barrier_functions: ["master", "idle"].into_iter().filter(|name| defines(name)).collect(),
            ..rules
        };
        Ok(Self {
            body: body.map_err(|error| error.in_file(&text.file))?,
            init,
            combine,
            master,
            idle,
            output,
            rules,
            aggregator_functions,
            params,
            params_object,
        })
    }
}

fn check_function(text: &ParsedText, module: &Module, name: &str, parameters: &str) -> Result<()> {
    let (Some(object), count) = (module.global(name), parameters.split(',').count()) else { return Ok(()) };
    if module.arity(object).map_or_else(|| module.machine().is_callable(object), |arity| arity.contains(&count)) {
        return Ok(());
    }
    let error = Error::input(format!("{name} must be a function of {}", counted(count, "parameter")));
    Err(text.at_definition(
        error.hint(format!("Write `def {name}({parameters}):`, or give a helper of your own another name.")),
        name,
    ))
}

/// The pairs of a dict whose keys are all text.
fn named(value: &Value) -> Option<Params> {
    let Value::Dict(pairs) = value else { return None };
    pairs.iter().map(|(key, value)| matches!(key, Value::Text(_)).then(|| (key.to_string(), value.clone()))).collect()
}

fn misdeclared(text: &ParsedText, name: &str, example: &str, value: &Value) -> Error {
    text.at_definition(
        Error::input(format!("{name} cannot be {}", value.brief(60)))
            .hint(format!("Write it like `{name} = {example}`.")),
        name,
    )
}

fn defaults(text: &ParsedText, declared: Option<Value>) -> Result<Params> {
    declared
        .map_or(Ok(Vec::new()), |value| named(&value).ok_or_else(|| misdeclared(text, "PARAMS", "{\"k\": 2}", &value)))
}

fn one_of(text: &ParsedText, name: &str, word: &str, known: &[&str]) -> Result<usize> {
    known.iter().position(|known| *known == word).ok_or_else(|| {
        text.at_definition(Error::input(format!("{name} has no kind called `{word}`")).hint(choices(word, known)), name)
    })
}

type AggregatorFunctions = Vec<(usize, Object)>;

fn aggregators(text: &ParsedText, module: &Module) -> Result<(Vec<Aggregator>, AggregatorFunctions)> {
    let (mut all, mut functions) = (Vec::new(), Vec::new());
    let Some(declared) = module.global("AGGREGATORS") else { return Ok((all, functions)) };
    let mut machine = module.machine();
    let refusal = |message: String| {
        let hint = "Write it like `AGGREGATORS = {\"total\": \"sum\"}`, with the word in quotes. For one of your own, \
                    give a start and a function of two values: `{\"all\": ([], lambda a, b: a + b)}`.";
        text.at_definition(Error::input(message).hint(hint.to_owned()), "AGGREGATORS")
    };
    let whole = machine.brief(declared, 60);
    let misshapen = || refusal(format!("AGGREGATORS cannot be {whole}"));
    for (name, kind) in machine.as_pairs(declared).ok_or_else(misshapen)? {
        let name = machine.as_str(name).ok_or_else(misshapen)?.to_owned();
        if let Some(kind) = machine.as_str(kind) {
            let fold = kind.strip_prefix("persistent ");
            let index = one_of(text, "AGGREGATORS", fold.unwrap_or(kind), &["sum", "min", "max", "and", "or"])?;
            let aggregator = Aggregator::new(name, [Fold::Sum, Fold::Min, Fold::Max, Fold::And, Fold::Or][index]);
            all.push(if fold.is_some() { aggregator.persistent() } else { aggregator });
            continue;
        }
        let message = format!("the aggregator `{name}` cannot be {}", machine.brief(kind, 60));
        let Some(&[start, function]) = machine.as_items(kind) else { return Err(refusal(message)) };
        let takes_two = module.arity(function).map_or_else(|| machine.is_callable(function), |it| it.contains(&2));
        let start = machine.to_value(start).ok().filter(|_| takes_two).ok_or_else(|| refusal(message))?;
        functions.push((all.len(), function));
        all.push(Aggregator::custom(name, start, |total, _| Ok(total.clone())));
    }
    Ok((all, functions))
}

fn rules(text: &ParsedText, declared: &dyn Fn(&str) -> Result<Option<Value>>) -> Result<Rules> {
    let mut rules = Rules::default();
    if let Some(value) = declared("MISSING")? {
        let index = one_of(text, "MISSING", &value.to_string(), &["error", "drop", "create"])?;
        rules = rules.missing([Missing::Error, Missing::Drop, Missing::Create][index]);
    }
    match declared("UNDIRECTED")? {
        None | Some(Value::Bool(false)) => Ok(rules),
        Some(Value::Bool(true)) => Ok(rules.undirected()),
        Some(value) => Err(misdeclared(text, "UNDIRECTED", "True", &value)),
    }
}
