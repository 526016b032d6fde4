//! Bytes with a name, and their text.

use std::borrow::Cow;

use crate::{Error, Result};

/// A file's name and contents. Pasted text can have any name, or an empty one.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

impl<'a> File<'a> {
    /// The contents as text: UTF-8, or UTF-16 behind a byte-order mark.
    #[doc(hidden)]
    pub fn text(self) -> Result<Cow<'a, str>> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(self.bytes);
        self.refuse_at(&text, if malformed { text.find('\u{fffd}') } else { text.find('\0') })?;
        Ok(text)
    }

    /// For text that a browser has decoded, which marks what it could not read.
    #[doc(hidden)]
    pub fn check_decoded(name: &'a str, text: &str) -> Result<()> {
        Self { name, bytes: &[] }.refuse_at(text, text.find(['\u{fffd}', '\0']))
    }

    fn refuse_at(self, text: &str, fault: Option<usize>) -> Result<()> {
        let Some(at) = fault else { return Ok(()) };
        let hint = "Save it again with the encoding UTF-8.".to_owned();
        Err(self.blame(Error::input("the file is not UTF-8 text").hint(hint).on_line(line_at(text, at))))
    }

    #[doc(hidden)]
    pub fn blame(self, error: Error) -> Error {
        if self.name.is_empty() { error } else { error.in_file(self.name) }
    }
}

/// The number of the line that holds byte `at`, whichever way lines end.
pub fn line_at(text: &str, at: usize) -> usize {
    let bytes = text.as_bytes();
    let ends_line = |&i: &usize| bytes[i] == b'\n' || bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n');
    1 + (0..at.min(bytes.len())).filter(ends_line).count()
}
