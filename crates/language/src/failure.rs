//! Why a text was refused, or why a call failed.

use std::fmt;

use superstep_base::Error;

/// A result whose error is a [`CallFailure`].
pub type Fallible<T> = Result<T, Box<CallFailure>>;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FailureKind {
    /// The text is not Python.
    Syntax,
    /// The text is Python, but uses something that is left out here.
    Unsupported,
    /// The text uses a name that nothing defines.
    UnknownName,
    /// The text has a habit from Starlark, which would mean something else in Python.
    StarlarkHabit,
    /// The text is too long, or nests too deeply.
    TooLarge,
    /// An exception that nothing caught, with the name of its class.
    Exception(String),
    /// The program called `fail`.
    Fail,
    /// The program changed something that is frozen.
    Frozen,
    /// An object cannot be a [`Value`](superstep_base::Value).
    NotAValue,
    Steps,
    Depth,
    Memory,
    /// The embedder stopped the call with this error.
    Host(Error),
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CallFailure {
    pub kind: FailureKind,
    /// The cause. For an exception this is its text, without the name of its class.
    pub message: String,
    /// How to mend it.
    pub hint: Option<String>,
    pub file: Option<String>,
    /// Counted from 1.
    pub line: Option<usize>,
    /// The characters of that line that are at fault, counted from 0: the first, and one past the last.
    pub columns: Option<(usize, usize)>,
    /// The program's calls that were open, outermost first. Of very many, only those at both ends are kept.
    pub traceback: Vec<TracebackEntry>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TracebackEntry {
    pub function: String,
    pub line: usize,
    /// That line of the text, trimmed.
    pub source: String,
    /// Names, with their values as short texts.
    pub locals: Vec<(String, String)>,
    /// The number of calls that were left out before this one.
    pub skipped: usize,
}

impl CallFailure {
    pub(crate) fn new(kind: FailureKind, message: impl Into<String>) -> Box<Self> {
        let message = message.into();
        Box::new(Self { kind, message, hint: None, file: None, line: None, columns: None, traceback: Vec::new() })
    }

    pub(crate) fn with_hint(mut self: Box<Self>, hint: impl Into<Option<String>>) -> Box<Self> {
        self.hint = hint.into();
        self
    }

    /// Whether the text was refused before any of it ran.
    pub fn is_refusal(&self) -> bool {
        use FailureKind::*;
        matches!(self.kind, Syntax | Unsupported | UnknownName | StarlarkHabit | TooLarge) && self.traceback.is_empty()
    }

    /// The message, after the name of the class if this is an exception: `KeyError: 'a'`.
    pub fn summary(&self) -> String {
        match &self.kind {
            FailureKind::Exception(class) if self.message.is_empty() => class.clone(),
            FailureKind::Exception(class) => format!("{class}: {}", self.message),
            _ => self.message.clone(),
        }
    }

    /// The traceback as Python prints it, without the line of the exception. Empty if there is none.
    pub fn traceback_text(&self) -> String {
        let mut text =
            String::from(if self.traceback.is_empty() { "" } else { "Traceback (most recent call last):\n" });
        let file = self.file.as_deref().unwrap_or_default();
        for TracebackEntry { function, line, source, skipped, .. } in &self.traceback {
            if *skipped > 0 {
                text += &format!("  [{skipped} more calls]\n");
            }
            text += &format!("  File \"{file}\", line {line}, in {function}\n    {source}\n");
        }
        text
    }
}

impl From<Box<CallFailure>> for Error {
    fn from(failure: Box<CallFailure>) -> Self {
        let error = match &failure.kind {
            FailureKind::Host(error) => error.clone(),
            _ if failure.is_refusal() => Self::input(failure.summary()),
            _ => Self::fail(failure.summary()),
        };
        let CallFailure { hint, file, line, columns, .. } = *failure;
        error.hint(hint).with(|fault| (fault.file, fault.line, fault.columns) = (file, line, columns))
    }
}

impl fmt::Display for CallFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.traceback_text(), Error::from(Box::new(self.clone())))
    }
}

impl std::error::Error for CallFailure {}
