//! Refuses Python that would run without a word, but that cannot be what was meant.

use std::collections::BTreeSet;

use superstep_base::{Error, Result, suggestion};
use superstep_catalogue::{WORDS, names};
use superstep_language::{Access, StatementKind, SyntaxFacts};
use superstep_model::Model;

use super::ParsedText;
use super::body::{COMMON, signatures};

fn refusal(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::input(message).hint(hint.into())
}

/// Inside these, a statement without effect may be there to raise an exception.
fn is_guarded(facts: &SyntaxFacts, statement: usize) -> bool {
    let mut around = std::iter::successors(Some(statement), |&index| facts.statements[index].parent);
    around.any(|index| matches!(facts.statements[index].kind, StatementKind::Try | StatementKind::With))
}

fn is_file_word(name: &str) -> bool {
    names("file").any(|word| word == name)
}

pub(super) fn check_statements(text: &ParsedText) -> Result<()> {
    let facts = &text.facts;
    for attribute in facts.attributes.iter().filter(|attribute| !is_guarded(facts, attribute.statement)) {
        let (name, statement) = (&attribute.name, &facts.statements[attribute.statement]);
        let is_method = || WORDS.iter().any(|word| word.name() == name && word.usage.ends_with(')'));
        let names_an_edge = || {
            let mut used = facts.names.iter().filter(|used| used.statement == attribute.statement);
            used.any(|used| used.name == "e" || used.name.contains("edge"))
        };
        let error = match attribute.access {
            Access::Discarded if is_method() => refusal(
                format!("`{name}` is named here, but not called"),
                format!("Write `{name}()`, with the brackets."),
            ),
            Access::Searched
                if name == "edges" && attribute.receiver.as_deref() == vertex_name(facts) && !names_an_edge() =>
            {
                let hint = "Write `x in [edge.target for edge in vertex.edges]`.";
                refusal("`vertex.edges` holds edges, so no id is ever in it", hint)
            }
            _ if statement.kind == StatementKind::Comparison && name == "value" => {
                refusal("this compares, and throws the answer away", "To assign, write one `=`.")
            }
            _ => continue,
        };
        return Err(text.at(error, attribute.line, attribute.columns));
    }
    for inner in facts.functions.iter().filter(|function| is_file_word(&function.name) && function.name != "main") {
        let outer = facts.statements[inner.statement].function.map(|outer| &facts.functions[outer]);
        let is_used = facts.names.iter().any(|name| name.name == inner.name && name.access != Access::Written);
        if let Some(outer) =
            outer.filter(|_| !is_used && facts.statements[inner.statement].parent == outer.map(|it| it.statement))
        {
            let message = format!("`{}` is defined inside `{}`, and never called", inner.name, outer.name);
            return Err(text.at(refusal(message, "Start its `def` at the left margin."), inner.line, inner.columns));
        }
    }
    Ok(())
}

/// What `compute` calls its vertex.
fn vertex_name(facts: &SyntaxFacts) -> Option<&str> {
    Some(facts.function("compute").and_then(|compute| compute.parameters.first()).map_or("vertex", String::as_str))
}

/// Refuses a function that must return a value and never does, and an unused name that is nearly one of ours.
pub(super) fn check_definitions(text: &ParsedText, model: Model) -> Result<()> {
    let facts = &text.facts;
    for (name, _, example) in signatures(model).iter().chain(COMMON) {
        let Some((function, example)) = facts.function(name).zip(*example) else { continue };
        let lines = function.line..=function.last_line;
        let fails = facts.names.iter().any(|used| used.name == "fail" && lines.contains(&used.line))
            || facts.statements.iter().any(|it| it.kind == StatementKind::Raise && lines.contains(&it.line));
        if !function.returns_value && !fails {
            let error = refusal(format!("{name} returns nothing"), format!("End it like `return {example}`."));
            return Err(text.at(error, function.line, function.columns));
        }
    }
    let (written, read): (Vec<_>, Vec<_>) = facts.names.iter().partition(|name| name.access == Access::Written);
    let read: BTreeSet<&str> = read.iter().map(|name| &*name.name).collect();
    let is_top_level = |statement: usize| facts.statements[statement].parent.is_none();
    let defined: Vec<_> = written.into_iter().filter(|name| is_top_level(name.statement)).collect();
    let fits = |word: &&str| match model {
        Model::Processors => ["PARAMS", "UNDIRECTED"].contains(word),
        _ => *word != "main" || !defined.iter().any(|it| ["compute", "apply", "vprog"].contains(&&*it.name)),
    };
    let absent: Vec<&str> =
        names("file").filter(fits).filter(|word| defined.iter().all(|name| name.name != *word)).collect();
    for name in defined.iter().filter(|name| !read.contains(&*name.name) && !is_file_word(&name.name)) {
        let longhand = ["initialize", "initialise", "initial_value", "setup"].contains(&&*name.name);
        // A spare `outputs` or `idx` is no misspelt function.
        let is_function = facts.function(&name.name).is_some();
        let meant = absent.iter().filter(|word| is_function || !["output", "idle"].contains(word));
        if let Some(hint) = suggestion(if longhand { "init" } else { &name.name }, meant) {
            let error = refusal(format!("`{}` is never used, and means nothing to Superstep", name.name), hint);
            return Err(text.at(error, name.line, name.columns));
        }
    }
    Ok(())
}
