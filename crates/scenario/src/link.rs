//! A scenario as the fragment of a link: its JSON, compressed by zlib, in URL-safe Base64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use superstep_base::{Error, Result, grouped};

use crate::ScenarioFile;

/// Browsers take far longer links, but mail and chat programs do not.
pub const MOST_LINK_CHARACTERS: usize = 16_000;
const MOST_BYTES: usize = 2_000_000;

impl ScenarioFile {
    /// `None` if it is too large for a link.
    pub fn to_link(&self) -> Option<String> {
        let json = Some(self.write()).filter(|json| json.len() <= MOST_BYTES)?;
        let link = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 9));
        (link.len() <= MOST_LINK_CHARACTERS).then_some(link)
    }

    pub fn from_link(link: &str) -> Result<Self> {
        let too_large = |limit: String| Error::input(format!("the link is past the limit of {limit}"));
        let damaged =
            || Error::input("the link is damaged").hint("It may have been cut short. Ask for it again.".to_owned());
        if link.len() > MOST_LINK_CHARACTERS {
            return Err(too_large(format!("{} characters", grouped(MOST_LINK_CHARACTERS))));
        }
        let packed = URL_SAFE_NO_PAD.decode(link).map_err(|_| damaged())?;
        let bytes = decompress_to_vec_zlib_with_limit(&packed, MOST_BYTES).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => too_large(format!("{} bytes, once it is unpacked", grouped(MOST_BYTES))),
            _ => damaged(),
        })?;
        Self::read(str::from_utf8(&bytes).map_err(|_| damaged())?)
    }
}
