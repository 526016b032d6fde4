//! Letter case, and the classes of characters.

use super::{decimal_value, is_space, rewrite};
use crate::format::is_printable;
use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::method(class::STR, "lower()", |m, a| rewrite(m, a[0], str::to_lowercase)),
    Builtin::method(class::STR, "upper()", |m, a| rewrite(m, a[0], str::to_uppercase)),
    Builtin::method(class::STR, "casefold()", |m, a| rewrite(m, a[0], |text| text.chars().flat_map(fold).collect())),
    Builtin::method(class::STR, "swapcase()", |m, a| rewrite(m, a[0], swap_case)),
    Builtin::method(class::STR, "capitalize()", |m, a| {
        rewrite(m, a[0], |text| titled(text, |before| before.is_none()))
    }),
    Builtin::method(class::STR, "title()", |m, a| {
        rewrite(m, a[0], |text| titled(text, |before| !before.is_some_and(is_cased)))
    }),
    Builtin::method(class::STR, "isalpha()", |m, a| all(m, a[0], is_letter)),
    Builtin::method(class::STR, "isalnum()", |m, a| all(m, a[0], char::is_alphanumeric)),
    Builtin::method(class::STR, "isdecimal()", |m, a| all(m, a[0], |char| decimal_value(char).is_some())),
    Builtin::method(class::STR, "isdigit()", |m, a| all(m, a[0], is_digit)),
    Builtin::method(class::STR, "isnumeric()", |m, a| {
        all(m, a[0], |char| char.is_numeric() || "零一二三四五六七八九十百千万億".contains(char))
    }),
    Builtin::method(class::STR, "isspace()", |m, a| all(m, a[0], is_space)),
    Builtin::method(class::STR, "isascii()", |m, a| Ok(m.heap.str_data(a[0].at()).is_ascii().into())),
    Builtin::method(class::STR, "isprintable()", |m, a| test(m, a[0], |text| text.chars().all(is_printable))),
    Builtin::method(class::STR, "islower()", |m, a| test(m, a[0], |text| has_only_case(text, char::is_lowercase))),
    Builtin::method(class::STR, "isupper()", |m, a| test(m, a[0], |text| has_only_case(text, char::is_uppercase))),
    Builtin::method(class::STR, "istitle()", |m, a| test(m, a[0], is_title)),
    Builtin::method(class::STR, "isidentifier()", |m, a| test(m, a[0], is_identifier)),
];

fn test(m: &mut VirtualMachine, receiver: Object, holds: impl FnOnce(&str) -> bool) -> Eval {
    m.work(m.heap.str(receiver.at()).len() / 4)?;
    Ok(holds(m.heap.str(receiver.at())).into())
}

fn all(m: &mut VirtualMachine, receiver: Object, holds: fn(char) -> bool) -> Eval {
    test(m, receiver, |text| !text.is_empty() && text.chars().all(holds))
}

/// Rust counts numerals and some marks as alphabetic. Only a letter can start a name.
fn is_letter(char: char) -> bool {
    char.is_alphabetic() && !char.is_numeric() && (char.is_ascii() || unicode_ident::is_xid_start(char))
}

fn is_digit(char: char) -> bool {
    decimal_value(char).is_some()
        || matches!(char, '²' | '³' | '¹' | '⁰' | '⁴'..='⁹' | '₀'..='₉' | '①'..='⑨' | '⑴'..='⑼' | '⒈'..='⒐' | '⓪')
}

fn is_cased(char: char) -> bool {
    char.is_lowercase() || char.to_lowercase().ne([char])
}

fn has_only_case(text: &str, has_case: fn(char) -> bool) -> bool {
    text.contains(has_case) && text.chars().all(|char| has_case(char) || !is_cased(char))
}

fn with_previous(text: &str) -> impl Iterator<Item = (Option<char>, char)> {
    std::iter::once(None).chain(text.chars().map(Some)).zip(text.chars())
}

fn is_title(text: &str) -> bool {
    let fits =
        |(before, char): (Option<char>, char)| !is_cased(char) || char.is_lowercase() == before.is_some_and(is_cased);
    text.contains(is_cased) && with_previous(text).all(fits)
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first))
        && text.chars().all(unicode_ident::is_xid_continue)
}

fn fold(char: char) -> impl Iterator<Item = char> {
    char.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase)
}

/// Calls `visit` with each character, the one before it, and its lower case, which for a sigma depends on its place.
fn recased(text: &str, visit: impl Fn(Option<char>, char, &str, &mut String)) -> String {
    let (lowered, mut out) = (text.to_lowercase(), String::new());
    let mut rest = lowered.as_str();
    for (before, char) in with_previous(text) {
        let lower;
        (lower, rest) = rest.split_at(char.to_lowercase().map(char::len_utf8).sum());
        visit(before, char, lower, &mut out);
    }
    out
}

fn swap_case(text: &str) -> String {
    recased(
        text,
        |_, char, lower, out| if char.is_uppercase() { *out += lower } else { out.extend(char.to_uppercase()) },
    )
}

fn titled(text: &str, starts_word: fn(Option<char>) -> bool) -> String {
    recased(text, |before, char, lower, out| {
        let mut upper = char.to_uppercase();
        if starts_word(before) {
            out.extend(upper.next().into_iter().chain(upper.flat_map(char::to_lowercase)))
        } else {
            *out += lower
        }
    })
}
