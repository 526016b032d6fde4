//! Hints for a text that does not parse. It has no syntax tree, so these look at the line where the parser stopped.

const BLOCK_WORDS: [&str; 11] =
    ["if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with"];

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// `line` counts from 1, and `column` from 0.
pub(super) fn hint(text: &str, line: usize, column: usize) -> Option<&'static str> {
    let mut earlier: Vec<&str> = text.lines().take(line).collect();
    let whole = earlier.pop()?;
    let above = earlier
        .into_iter()
        .map(|line| line.split('#').next().unwrap_or(line).trim_end())
        .rfind(|line| !line.is_empty());
    let (code, at_fault) = (whole.trim(), whole.chars().skip(column).collect::<String>());
    let first_word = code.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let is_at_start = column <= indent(whole);
    Some(match above {
        _ if at_fault.starts_with(['“', '”', '‘', '’']) => "Write straight quotes: `\"` or `'`.",
        _ if at_fault.starts_with('\u{a0}') => "This is a no-break space. Type a plain one.",
        Some(above) if is_at_start && above.ends_with(':') && indent(whole) <= indent(above) => {
            "A block needs an indented line under its colon. Write `pass` if it is to do nothing."
        }
        Some(above) if is_at_start && !above.ends_with(':') && indent(whole) != indent(above) => {
            "Indent the lines of a block alike, and only after a line that ends with a colon."
        }
        _ if code.starts_with("else if ") => "Write `elif`.",
        _ if code.contains("&&") || code.contains("||") || at_fault.starts_with('!') => "Write `and`, `or` and `not`.",
        _ if code.ends_with("++") || code.ends_with("--") => "Write `x += 1` or `x -= 1`.",
        _ if ["if", "elif", "while"].contains(&first_word) && at_fault.starts_with('=') => "To compare, write `==`.",
        _ if BLOCK_WORDS.contains(&first_word) && !code.contains(':') => "This line must end with a colon.",
        _ if first_word == "print" && !code.contains('(') => "Write `print(x)`, with the brackets.",
        _ if code.starts_with("//") || code.contains(" // ") => "A comment starts with `#`.",
        _ => return None,
    })
}
