//! Standard output and standard error. All printing goes through here, so that text from files and programs cannot
//! send commands to the terminal, and so that a closed or full stream never panics.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use superstep_base::{Error, Result};

use crate::listener::Listener;

pub type ExitStatus = u8;

/// Control characters other than the line feed and the tab, and the marks that reorder the text after them.
fn is_unsafe(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The escape is JSON's, so escaped JSON keeps its meaning.
fn escape(text: &str, needs_escape: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if needs_escape(c) { escaped += &format!("\\u{:04x}", u32::from(c)) } else { escaped.push(c) }
    }
    escaped
}

/// For a cell of a printed table, in which a line break or a tab would move the other cells.
pub fn one_line(text: &str) -> String {
    escape(text, |c| c.is_control() || is_unsafe(c))
}

/// Escapes what is written to it. Each write must hold whole characters, as those of `write!` and `serde_json` do.
pub struct EscapingWriter<W>(pub W);

impl<W: Write> Write for EscapingWriter<W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match bytes.iter().all(|b| matches!(b, b' '..=b'~' | b'\n')) {
            true => self.0.write_all(bytes)?,
            false => self.0.write_all(escape(&String::from_utf8_lossy(bytes), is_unsafe).as_bytes())?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes to standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<ExitStatus> {
    let mut out = EscapingWriter(BufWriter::new(io::stdout().lock()));
    printed(write(&mut out).and_then(|()| out.flush()))
}

pub fn print_json(value: &impl serde::Serialize) -> Result<ExitStatus> {
    print(|out| serde_json::to_writer(&mut *out, value).map_err(Into::into).and_then(|()| writeln!(out)))
}

/// The outcome of a write to standard output. A reader that stops early, as `head` does, is no error.
pub fn printed(written: io::Result<()>) -> Result<ExitStatus> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write the output: {error}")))
        }
        _ => Ok(0),
    }
}

/// Writes a line to standard error. A failure is ignored, since there is nowhere left to report it.
pub fn note(line: impl Display) {
    match Listener::current() {
        Some(listener) => listener.note(escape(&line.to_string(), is_unsafe)),
        None => _ = EscapingWriter(io::stderr()).write_all(format!("{line}\n").as_bytes()),
    }
}

pub fn warn(warning: impl Display) {
    note(format_args!("warning: {warning}"));
}

/// Prints the error, and returns the exit status for it.
pub fn report_error(error: &Error) -> ExitStatus {
    note(format_args!("error: {error}"));
    if error.fault().while_running { 1 } else { 2 }
}

/// A line of progress on a terminal, shown only if the work takes long. With it is the time of the last line in its place.
pub struct Spinner(ProgressBar, Mutex<Duration>);

impl Spinner {
    pub fn new() -> Self {
        Self(ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear), Mutex::default())
    }

    /// With a bar, for work of `parts` parts.
    pub fn with_bar(parts: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
        Self(ProgressBar::new(parts as u64).with_style(style).with_finish(ProgressFinish::AndClear), Mutex::default())
    }

    pub fn show_part(&self, done: usize, message: impl FnOnce() -> String) {
        self.show(|| {
            if Listener::current().is_none() {
                self.0.set_position(done as u64);
            }
            message()
        });
    }

    pub fn show(&self, message: impl FnOnce() -> String) {
        if let Some(listener) = Listener::current() {
            listener.show(|| one_line(&message()));
        } else if !self.0.is_hidden() && self.0.elapsed() > Duration::from_millis(400) {
            self.0.set_message(one_line(&message()));
            self.0.tick();
        }
    }

    /// Where there is no terminal to show progress on, prints a line at most once in an `interval`.
    pub fn note_every(&self, interval: Duration, line: &str) {
        let Ok(mut last) = self.1.lock() else { return };
        if self.0.is_hidden() && Listener::current().is_none() && self.0.elapsed() >= *last + interval {
            *last = self.0.elapsed();
            note(line);
        }
    }

    /// Prints a line to standard error, above the progress.
    pub fn note(&self, line: &str) {
        self.0.suspend(|| note(line));
    }
}
