//! Turns Starlark's errors into ones that say where, why, and what to write instead.

mod hints;
mod meaning;
mod syntax;

use starlark::ErrorKind;
use starlark::codemap::FileSpan;
use starlark::syntax::AstModule;
use superstep_base::{Error, Result, abridged};

use super::draft::DIALECT;
use super::limits;

/// A program's text and its file's name.
#[derive(Debug)]
pub(super) struct Text {
    pub file: String,
    pub code: String,
}

impl Text {
    /// Starlark refuses tabs, which many editors indent with.
    pub fn new(file: &str, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let lines = text.split_inclusive('\n').map(|line| {
            let (indent, rest) = line.split_at(line.len() - line.trim_start_matches([' ', '\t']).len());
            indent.replace('\t', "    ") + rest
        });
        Self { file: file.to_owned(), code: lines.collect() }
    }

    pub fn parse(&self, code: String) -> Result<AstModule> {
        AstModule::parse(&self.file, code, &DIALECT)
            .map_err(|error| self.explain(&error).with(|fault| fault.while_running = false))
    }

    pub fn at_span(&self, error: Error, span: &FileSpan) -> Error {
        let span = span.resolve_span();
        let width = self.code.lines().nth(span.begin.line).map_or(0, |line| line.chars().count());
        let end = if span.end.line == span.begin.line { span.end.column } else { width };
        let line = (span.begin.line + 1).min(self.code.lines().count().max(1));
        error.in_file(&self.file).on_line(line).with(|fault| fault.columns = Some((span.begin.column, end)))
    }

    /// Puts `error` on the first line that holds `needle`, unless it has a line.
    pub fn at_text(&self, error: Error, needle: &str) -> Error {
        let line = self.code.lines().position(|line| line.contains(needle)).map(|index| index + 1);
        error.in_file(&self.file).with(|fault| fault.line = fault.line.or(line))
    }

    pub fn explain(&self, error: &starlark::Error) -> Error {
        let message = abridged(&error.without_diagnostic().to_string(), 300);
        let own = match error.kind() {
            ErrorKind::Native(inner) => inner.downcast_ref::<Error>().cloned(),
            _ => None,
        };
        let explained =
            own.or_else(|| limits::reached(&message)).unwrap_or_else(|| match (error.kind(), error.span()) {
                (ErrorKind::Parser(_), Some(span)) => self.syntax(&message, span),
                (_, Some(span)) if message.starts_with("Parse error") => self.syntax(&message, span),
                _ => self.meaning(&message, error.span().map_or("", FileSpan::source_span)),
            });
        match error.span() {
            // This span starts at the end of the line above.
            Some(span) if message.contains("incorrect indentation") => {
                explained.in_file(&self.file).on_line(span.resolve_span().end.line + 1)
            }
            Some(span) => self.at_span(explained, span),
            None => explained.in_file(&self.file),
        }
    }
}
