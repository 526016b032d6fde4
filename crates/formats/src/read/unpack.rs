//! Gzip, within the limit on size.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;
use superstep_base::{Error, Result};
use superstep_graph::Limit;

/// Real files seldom shrink more than this. One that did is measured before any more of it is kept.
const USUAL_RATIO: u64 = 16;

/// The offset and the bytes by which other containers are known.
const OTHERS: [(usize, &[u8], &str); 5] = [
    (0, b"PAR1\x15", "Parquet"),
    (0, b"\xff\x06\0\0sNaPpY", "packed with Snappy"),
    (4, b"1AY&SY", "packed with bzip2"),
    (0, b"\xfd7zXZ", "packed with xz"),
    (0, b"\x28\xb5\x2f\xfd", "packed with zstd"),
];

/// The bytes, and whether they were gzipped.
pub fn unpacked(bytes: &[u8], limit: Limit) -> Result<(Cow<'_, [u8]>, bool)> {
    let gzipped = bytes.starts_with(b"\x1f\x8b");
    let bytes = if gzipped { Cow::Owned(gunzip(bytes, limit)?) } else { Cow::Borrowed(bytes) };
    limit.check(bytes.len() as u64)?;
    let holds = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    match OTHERS.iter().find(|(at, mark, _)| holds(*at, mark)).map(|(.., kind)| *kind) {
        Some(kind) => Err(Error::input(format!("this file is {kind}"))
            .hint("Unpack it first, or save it as CSV. Of packed files, only gzip is read.".to_owned())),
        None => Ok((bytes, gzipped)),
    }
}

fn gunzip(packed: &[u8], limit: Limit) -> Result<Vec<u8>> {
    let damaged = |error: io::Error| Error::input(format!("the gzip data is damaged or cut short ({error})"));
    let usual = limit.most.min(packed.len() as u64 * USUAL_RATIO);
    let (mut decoder, mut bytes) = (MultiGzDecoder::new(packed), Vec::new());
    decoder.by_ref().take(usual).read_to_end(&mut bytes).map_err(damaged)?;
    let rest = io::copy(&mut decoder.take(limit.most - usual + 1), &mut io::sink()).map_err(damaged)?;
    let size = bytes.len() as u64 + rest;
    limit.check(size).map_err(|error| error.with(|fault| fault.message += " once it is unpacked"))?;
    if rest > 0 {
        bytes = Vec::with_capacity(size as usize);
        MultiGzDecoder::new(packed).read_to_end(&mut bytes).map_err(damaged)?;
    }
    Ok(bytes)
}

#[test]
fn the_limit_is_on_the_unpacked_size() {
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(io::repeat(b'\n').take(50_000), Default::default()).read_to_end(&mut packed).unwrap();
    assert_eq!(unpacked(&packed, Limit::new(50_000, "bytes")).unwrap().0.len(), 50_000);
    let refusal = unpacked(&packed, Limit::new(49_999, "bytes")).unwrap_err().to_string();
    assert_eq!(refusal, "the graph is past the limit of 49,999 bytes once it is unpacked");
}
