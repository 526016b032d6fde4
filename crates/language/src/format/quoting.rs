//! Text in quotes, as `repr` and `ascii` write it.

use std::fmt::Write;

pub fn is_printable(char: char) -> bool {
    // Rust leaves the same categories of characters unescaped, unless one starts the text.
    if char.is_ascii() { !char.is_ascii_control() } else { format!("a{char}").escape_debug().count() == 2 }
}

fn escape(char: char, out: &mut String) {
    _ = match u32::from(char) {
        code @ ..0x100 => write!(out, "\\x{code:02x}"),
        code @ ..0x1_0000 => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08x}"),
    };
}

pub fn quote(text: &str, out: &mut String) {
    let mark = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    out.push(mark);
    for char in text.chars() {
        match char {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if char == mark || char == '\\' => out.extend(['\\', char]),
            _ if is_printable(char) => out.push(char),
            _ => escape(char, out),
        }
    }
    out.push(mark);
}

pub fn escape_non_ascii(text: &str) -> String {
    let mut out = String::new();
    text.chars().for_each(|char| if char.is_ascii() { out.push(char) } else { escape(char, &mut out) });
    out
}
