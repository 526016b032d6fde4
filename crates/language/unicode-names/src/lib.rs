//! Takes the place of the parser's table of character names, which would be an eighth of the page's download.
//! A text with `\N{...}` is then refused with its line, natively and in the browser alike.

/// No name is known.
pub fn character(_name: &str) -> Option<char> {
    None
}
