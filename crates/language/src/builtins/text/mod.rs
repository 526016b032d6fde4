//! The methods of `str`.

pub mod cases;
pub mod editing;
pub mod searching;
pub mod splitting;

use crate::internal::*;

/// The first digit of each run of ten decimal digits that Unicode 14 has below U+10000.
const ZEROS: [u32; 37] = [
    0x30, 0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6, 0xe50, 0xed0,
    0xf20, 0x1040, 0x1090, 0x17e0, 0x1810, 0x1946, 0x19d0, 0x1a80, 0x1a90, 0x1b50, 0x1bb0, 0x1c40, 0x1c50, 0xa620,
    0xa8d0, 0xa900, 0xa9d0, 0xa9f0, 0xaa50, 0xabf0, 0xff10,
];

fn decimal_value(char: char) -> Option<u32> {
    match u32::from(char) {
        mathematical @ 0x1d7ce..=0x1d7ff => Some((mathematical - 0x1d7ce) % 10),
        code => ZEROS.iter().find_map(|zero| code.checked_sub(*zero).filter(|value| *value < 10)),
    }
}

fn is_space(char: char) -> bool {
    !('!'..'\u{85}').contains(&char) && (char.is_whitespace() || ('\x1c'..='\x1f').contains(&char))
}

/// The text of a number: trimmed, in lower case, and with the digits of other scripts in ASCII.
pub fn ascii_number(text: &str) -> String {
    let plain = |char: char| {
        decimal_value(char).and_then(|value| char::from_digit(value, 10)).unwrap_or(char.to_ascii_lowercase())
    };
    text.trim_matches(is_space).chars().map(plain).collect()
}

/// New text, which is computed from the receiver's.
fn rewrite(m: &mut Machine, receiver: Object, change: impl FnOnce(&str) -> String) -> Eval {
    m.work(m.heap.str(receiver.at()).len() / 4)?;
    m.new_text(change(m.heap.str(receiver.at())))
}

/// The receiver's text in this range of bytes.
fn part(m: &mut Machine, receiver: Object, range: std::ops::Range<usize>) -> Object {
    m.heap.new_str(compact_str::CompactString::new(&m.heap.str(receiver.at())[range]))
}
