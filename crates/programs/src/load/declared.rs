//! Reads what the top of the file has declared.

use superstep_base::{Error, Result, Value, choices, counted};
use superstep_engine::{Aggregator, Fold, Missing, Rules};
use superstep_language::{Module, Object};
use superstep_model::Model;

use super::ParsedText;
use super::body::{Body, SETTINGS, check_extras, model_of, signatures};
use crate::Params;

/// What the top of the file leaves behind, frozen.
#[derive(Clone)]
pub(crate) struct Declarations {
    pub body: Body,
    pub init: Option<Object>,
    pub combine: Option<Object>,
    pub master: Option<Object>,
    pub rules: Rules,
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
        let (rules, params) = (rules(text, &declared)?, defaults(text, declared("PARAMS")?)?);
        let defines = |name: &str| module.global(name).is_some();
        let model = model_of(defines);
        check_extras(model, text, defines)?;
        let of_vertices = [("init", "vertex", None)];
        for (name, parameters, _) in
            signatures(model).iter().chain(of_vertices.iter().filter(|_| model != Model::Processors))
        {
            check_function(text, module, name, parameters)?;
        }
        let [a, b, c, d] = SETTINGS.map(|name| if model == Model::Pregel { Ok(None) } else { declared(name) });
        let body = Body::read(model, text, |name| module.global(name), [a?, b?, c?, d?]);
        let [init, combine, master, params_object] =
            ["init", "combine", "master", "PARAMS"].map(|name| module.global(name));
        Ok(Self {
            body: body.map_err(|error| error.in_file(&text.file))?,
            init,
            combine,
            master,
            rules,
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
    Err(text.at_definition(error.hint(format!("Write `def {name}({parameters}):`.")), name))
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

fn rules(text: &ParsedText, declared: &dyn Fn(&str) -> Result<Option<Value>>) -> Result<Rules> {
    let one_of = |name: &str, word: &str, known: &[&str]| {
        let index = known.iter().position(|known| *known == word);
        index.ok_or_else(|| {
            text.at_definition(
                Error::input(format!("{name} has no kind called `{word}`")).hint(choices(word, known)),
                name,
            )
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
