//! From bytes to text: encodings and workbooks.

use std::borrow::Cow;

use superstep_base::{Error, File, Remedy, Result, abridged, line_at};
use superstep_graph::Limit;

use super::unpack::unpacked;

/// The name and the CSV of each.
pub type Sheets = Vec<(String, String)>;

/// What turns bytes into text. A browser has its own, which keeps these libraries out of the page's download.
#[derive(Clone, Copy)]
pub struct Decoders {
    /// Takes an encoding's label, which a byte-order mark overrules. What it cannot read becomes U+FFFD. `None` if
    /// there is no such label.
    pub text: fn(&[u8], &str) -> Option<String>,
    /// Takes the limit on the size of all sheets.
    pub workbook: fn(&[u8], usize) -> Result<Sheets, String>,
}

impl Decoders {
    pub const LIBRARIES: Self = Self {
        text: |bytes, label| {
            Some(encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())?.decode(bytes).0.into_owned())
        },
        #[cfg(not(target_arch = "wasm32"))]
        workbook: superstep_workbook::sheets,
        #[cfg(target_arch = "wasm32")]
        workbook: |_, _| Err("workbooks are not read in wasm".into()),
    };

    pub(super) fn decode<'a>(self, bytes: Cow<'a, [u8]>, label: Option<&str>) -> Result<Cow<'a, str>> {
        let decoded = |bytes: &[u8]| {
            let label = label.unwrap_or("utf-8");
            let unknown = || Error::input(format!("there is no encoding called `{}`", abridged(label, 40)));
            let hint = "Give a label of the Encoding Standard, such as windows-1252, latin2 or shift_jis.";
            (self.text)(bytes, label).map(Cow::Owned).ok_or_else(|| unknown().hint(hint.to_owned()))
        };
        // Text that needs no decoding is not copied, and may hold U+FFFD itself.
        let (text, is_decoded) = match bytes {
            _ if label.is_some() => (decoded(&bytes)?, true),
            Cow::Borrowed(bytes) => match str::from_utf8(bytes) {
                Ok(text) => (text.into(), false),
                Err(_) => (decoded(bytes)?, true),
            },
            Cow::Owned(bytes) => match String::from_utf8(bytes) {
                Ok(text) => (text.into(), false),
                Err(error) => (decoded(error.as_bytes())?, true),
            },
        };
        let Some(at) = text.find('\0').into_iter().chain(is_decoded.then(|| text.find('\u{fffd}')).flatten()).min()
        else {
            return Ok(text);
        };
        let error = Error::input(format!("the file is not {} text", label.unwrap_or("UTF-8")));
        let remedy = Remedy::new("encoding", Some("NAME"), "read it in another encoding, such as windows-1252");
        Err(error.on_line(line_at(&text, at)).remedy(remedy))
    }

    /// The text of a file that may be gzipped.
    pub(super) fn text_of<'a>(self, file: File<'a>, label: Option<&str>) -> Result<Cow<'a, str>> {
        let text = unpacked(file.bytes, Limit::BYTES).and_then(|(bytes, _)| self.decode(bytes, label));
        text.map_err(|error| file.blame(error))
    }
}

/// Without a byte-order mark, or the fence of text that is copied from Markdown. The lines keep their numbers.
pub fn trimmed(text: &str) -> &str {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let inner = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    inner.map_or(text, |inner| inner.trim_start_matches(|c| c != '\n' && c != '\r'))
}
