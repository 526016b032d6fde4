//! A text, and the lines and columns of its bytes.

use ruff_text_size::TextRange;

use crate::failure::{Failure, FailureKind};

pub struct SourceText {
    pub file: String,
    pub text: String,
    /// The name of the library module that this is. Tracebacks and the debugger leave such code out.
    pub library: Option<&'static str>,
    line_starts: Vec<usize>,
    /// The bytes that start no character.
    continuations: Vec<usize>,
}

impl SourceText {
    pub fn new(file: &str, text: &str, library: Option<&'static str>) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let continuations = (0..text.len()).filter(|at| !text.is_char_boundary(*at)).collect();
        Self { file: file.to_owned(), text, library, line_starts, continuations }
    }

    /// The value of `__name__`.
    pub fn module_name(&self) -> &'static str {
        self.library.unwrap_or("program")
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// Counted from 1.
    pub fn line_of(&self, offset: impl Into<u32>) -> usize {
        let offset = offset.into() as usize;
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The text up to the end of a line.
    pub fn through_line(&self, line: usize) -> &str {
        &self.text[..self.line_starts.get(line).map_or(self.text.len(), |next| next - 1)]
    }

    pub fn line(&self, line: usize) -> &str {
        &self.through_line(line)[self.line_starts[line - 1]..]
    }

    /// The line on which a range starts, and the columns that it covers there.
    pub fn locate(&self, range: TextRange) -> (usize, (usize, usize)) {
        let line = self.line_of(range.start());
        let chars = |offset: usize| offset - self.continuations.partition_point(|at| *at < offset);
        let column =
            |offset: usize| chars(offset.min(self.through_line(line).len())) - chars(self.line_starts[line - 1]);
        (line, (column(range.start().into()), column(range.end().into())))
    }

    pub fn place(&self, failure: &mut Failure, range: TextRange) {
        let (line, columns) = self.locate(range);
        (failure.file, failure.line, failure.columns) = (Some(self.file.clone()), Some(line), Some(columns));
    }

    pub fn refusal(&self, range: TextRange, kind: FailureKind, message: impl Into<String>) -> Box<Failure> {
        let mut failure = Failure::new(kind, message);
        self.place(&mut failure, range);
        failure
    }
}
