//! The one error type: a cause, and as much of the place as is known.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A result whose failure is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input, or a program that failed while running.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Error(Box<Fault>);

/// What went wrong, and where.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// The cause, as one sentence.
    pub message: String,
    /// How to mend it.
    pub hint: Option<String>,
    /// Whether a program failed while running. Otherwise the input was bad.
    pub while_running: bool,
    pub file: Option<String>,
    /// Counted from 1.
    pub line: Option<usize>,
    /// The characters of that line that are at fault: the first, and one past the last.
    pub columns: Option<(usize, usize)>,
    pub superstep: Option<u32>,
    /// Whether the run was asynchronous, so that `superstep` counts updates.
    #[serde(default)]
    pub asynchronous: bool,
    /// The name of the vertex whose call failed.
    pub vertex: Option<String>,
    /// That vertex's label, if it has one.
    #[serde(default)]
    pub label: Option<String>,
    /// That vertex's inbox, abridged.
    pub inbox: Option<String>,
    /// Whether the run met a limit on steps, depth, memory or mail.
    #[serde(default)]
    pub is_limit: bool,
    /// In a processor program: each processor that has a part in the failure, with its line. `vertex` is then a pid.
    #[serde(default)]
    pub processors: Vec<(u32, usize)>,
    /// The program's calls that were open, outermost first.
    #[serde(default)]
    pub traceback: Vec<TracebackFrame>,
    /// Other ways to read a file that was refused.
    #[serde(default)]
    #[doc(hidden)]
    pub remedies: Vec<Remedy>,
}

/// A way to settle what a file means: a flag for the command, and a button for the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remedy {
    /// Without its dashes.
    pub flag: String,
    pub value: Option<String>,
    /// An imperative, such as `count each pair once`.
    pub effect: String,
}

impl Remedy {
    pub fn new(flag: &str, value: Option<&str>, effect: &str) -> Self {
        Self { flag: flag.into(), value: value.map(Into::into), effect: effect.into() }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "To {}, add --{}", self.effect, self.flag)?;
        match &self.value {
            Some(value) if value.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) => write!(f, " {value}"),
            Some(value) => write!(f, " '{}'", value.replace('\'', r"'\''")),
            None => Ok(()),
        }
    }
}

/// One open call of a program that failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TracebackFrame {
    pub function: String,
    pub line: usize,
    /// That line of the text, trimmed.
    pub source: String,
    /// Names, with their values in brief.
    pub locals: Vec<(String, String)>,
    /// The number of calls that were left out before this one.
    pub skipped: usize,
}

impl Error {
    /// Stops the run as a program error. The engine adds the vertex and the superstep.
    pub fn fail(message: impl Into<String>) -> Self {
        Self::input(message).with(|fault| fault.while_running = true)
    }

    /// Stops the run because it has met a limit.
    #[doc(hidden)]
    pub fn limit(message: impl Into<String>) -> Self {
        Self::fail(message).with(|fault| fault.is_limit = true)
    }

    /// The cause and the place.
    pub fn fault(&self) -> &Fault {
        &self.0
    }

    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        Self(Box::new(Fault { message: message.into(), ..Fault::default() }))
    }

    #[doc(hidden)]
    pub fn with(mut self, change: impl FnOnce(&mut Fault)) -> Self {
        change(&mut self.0);
        self
    }

    #[doc(hidden)]
    pub fn hint(self, hint: impl Into<Option<String>>) -> Self {
        self.with(|fault| fault.hint = hint.into().or(fault.hint.take()))
    }

    #[doc(hidden)]
    pub fn remedy(self, remedy: Remedy) -> Self {
        self.with(|fault| fault.remedies.push(remedy))
    }

    #[doc(hidden)]
    pub fn in_file(self, file: &str) -> Self {
        self.with(|fault| fault.file = Some(file.to_owned()))
    }

    #[doc(hidden)]
    pub fn on_line(self, line: usize) -> Self {
        self.with(|fault| fault.line = Some(line))
    }

    #[doc(hidden)]
    pub fn at_vertex(self, name: impl ToString) -> Self {
        self.with(|fault| fault.vertex = fault.vertex.take().or(Some(name.to_string())))
    }

    #[doc(hidden)]
    pub fn in_superstep(self, superstep: u32) -> Self {
        self.in_step(superstep, false)
    }

    #[doc(hidden)]
    pub fn in_step(self, step: u32, asynchronous: bool) -> Self {
        self.with(|fault| (fault.superstep, fault.asynchronous) = (Some(step), asynchronous))
    }
}

impl Fault {
    /// `file:line`, or as much of it as is known.
    pub fn location(&self) -> Option<String> {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => Some(format!("{file}:{line}")),
            (None, Some(line)) => Some(format!("line {line}")),
            (file, None) => file.clone(),
        }
    }

    /// The call that failed, such as `vertex B, superstep 2, inbox [5]`.
    pub fn call(&self) -> Option<String> {
        let unit = if self.asynchronous { "update" } else { "superstep" };
        let who = if self.processors.is_empty() { "vertex" } else { "processor" };
        let parts = [
            self.label.as_ref().or(self.vertex.as_ref()).map(|name| format!("{who} {name}")),
            self.superstep.map(|superstep| format!("{unit} {superstep}")),
            self.inbox.as_ref().map(|inbox| format!("inbox {inbox}")),
        ];
        parts.into_iter().flatten().reduce(|a, b| format!("{a}, {b}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.0.location() {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.0.message)?;
        if let Some(call) = self.0.call() {
            write!(f, "\n  at {call}")?;
        }
        self.0.hint.iter().try_for_each(|hint| write!(f, "\n  {hint}"))?;
        self.0.remedies.iter().try_for_each(|remedy| write!(f, "\n  {remedy}"))?;
        if !self.0.traceback.is_empty() {
            f.write_str("\nTraceback (most recent call last):")?;
        }
        for TracebackFrame { function, line, source, locals, skipped } in &self.0.traceback {
            if *skipped > 0 {
                write!(f, "\n  [{skipped} more calls]")?;
            }
            let file = self.0.file.as_deref().unwrap_or_default();
            write!(f, "\n  File \"{file}\", line {line}, in {function}\n    {source}")?;
            locals.iter().try_for_each(|(name, value)| write!(f, "\n      {name} = {value}"))?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
