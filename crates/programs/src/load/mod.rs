//! Loads a program's text: parses it, runs the top of the file, and reads what that declares.

mod body;
mod declared;
mod lint;
mod text;

use std::sync::Arc;

use superstep_base::{Error, Result};
use superstep_graph::Graph;
use superstep_language::{Embedder, LoadOptions, Module, StatementKind, SyntaxTree};
use superstep_model::{Function, Model, Outline};

pub(crate) use self::body::{Body, GasBody, GraphxBody};
pub(crate) use self::declared::Declarations;
pub(crate) use self::text::{ParsedText, VERTEX_FUNCTIONS};
use crate::host::{HOST_TYPES, PrintedLines};
use crate::params::overrides;
use crate::{Params, Script, explain};

/// A program that loads, but has no parameter values yet.
#[derive(Clone, Debug)]
pub(crate) struct CheckedProgram {
    pub text: Arc<ParsedText>,
    pub outline: Outline,
}

impl CheckedProgram {
    pub fn load(file: &str, text: &str) -> Result<Self> {
        let tree = text::parse(file, text)?;
        let text = ParsedText::of(&tree);
        lint::check_statements(&text)?;
        let (module, _) = run_top_level(&text, tree, &Params::new())?;
        let model = body::model_of(|name| module.global(name).is_some());
        lint::check_definitions(&text, model)?;
        let declared = Declarations::read(&text, &module)?;
        let functions = text.facts.functions.iter().filter(|function| function.is_top_level);
        let is_processors = model == Model::Processors;
        let outline = Outline {
            has_combiner: !is_processors && (model != Model::Pregel || declared.combine.is_some()),
            has_output: !is_processors && declared.output.is_some(),
            params: declared.params,
            undirected: declared.rules.undirected,
            reads_superstep: text.may_use("superstep"),
            reads_random: text.may_use("random") || text.imports_random,
            reads_weights: text.may_read_weights(model),
            model,
            reads_graph: !is_processors || text.may_use("graph") || text.may_use("owner"),
            counts_statements: is_processors && text.facts.attributes.iter().all(|it| it.name != "work"),
            functions: functions
                .map(|it| Function { name: it.name.clone(), first: it.line, last: it.last_line })
                .collect(),
            statement_lines: statement_lines(&text),
        };
        Ok(Self { text: Arc::new(text), outline })
    }

    /// Loads the text again with the parameters that the user has `typed`.
    pub fn bind(&self, typed: &[(String, String)], graph: &Graph) -> Result<Script> {
        let graph = Some(graph).filter(|_| self.outline.reads_graph);
        let given = overrides(&self.text.file, &self.outline.params, typed, graph)?;
        let (module, printed) = run_top_level(&self.text, text::parse(&self.text.file, &self.text.code)?, &given)?;
        let declared = Declarations::read(&self.text, &module)?;
        Ok(Script::new(self.text.clone(), module, declared, printed))
    }
}

/// The lines at which a call can stop.
fn statement_lines(text: &ParsedText) -> Vec<usize> {
    let inside = text.facts.statements.iter().filter(|it| it.function.is_some() && it.kind != StatementKind::Docstring);
    let mut lines: Vec<usize> = inside.map(|statement| statement.line).collect();
    lines.dedup();
    lines
}

/// Gives the frozen module, and what it printed.
fn run_top_level(text: &ParsedText, tree: SyntaxTree, given: &Params) -> Result<(Module, Vec<String>)> {
    struct TopLevel(PrintedLines);

    impl Embedder for TopLevel {
        fn print(&mut self, text: &str) {
            self.0.write(text);
        }
    }

    let options = LoadOptions { host_types: HOST_TYPES, overrides: Some(("PARAMS", given)), ..LoadOptions::default() };
    let mut top_level = TopLevel(PrintedLines::default());
    let not_loaded = |error: Error| error.with(|fault| fault.while_running = false);
    let module = Module::load(tree, options, &mut top_level);
    let module = module.map_err(|failure| not_loaded(explain::failure(failure, text, None)))?;
    Ok((module, top_level.0.finish().map_err(|error| not_loaded(error.in_file(&text.file)))?))
}
