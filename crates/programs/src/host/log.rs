//! Turns what `print` writes into lines of a log.

use superstep_base::{Error, Result};

use super::CALL_OUTPUT_BYTES;

/// What a line costs beside its text.
const LINE_BYTES: usize = 64;

#[derive(Default)]
pub(crate) struct PrintedLines {
    lines: Vec<String>,
    /// Whether the last line was printed without its end.
    is_open: bool,
    bytes: usize,
}

impl PrintedLines {
    pub fn write(&mut self, text: &str) {
        self.bytes = self.bytes.saturating_add(text.len() + LINE_BYTES);
        if self.bytes > CALL_OUTPUT_BYTES || text.is_empty() {
            return;
        }
        let content = text.strip_suffix('\n').unwrap_or(text);
        match self.lines.last_mut().filter(|_| self.is_open) {
            Some(line) => line.push_str(content),
            None => self.lines.push(content.to_owned()),
        }
        self.is_open = content.len() == text.len();
    }

    pub fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    pub fn finish(self) -> Result<Vec<String>> {
        match self.bytes > CALL_OUTPUT_BYTES {
            true => Err(Error::limit(format!(
                "this call is past the limit of {} MB of printed text",
                CALL_OUTPUT_BYTES >> 20
            ))),
            false => Ok(self.lines),
        }
    }
}
