//! Explains text that does not parse.

use starlark::codemap::FileSpan;
use superstep_base::Error;

use super::Text;
use super::hints::KEYWORDS;

impl Text {
    pub(super) fn syntax(&self, message: &str, span: &FileSpan) -> Error {
        let message = message.trim_start_matches("Parse error: ");
        let at = span.resolve_span().begin;
        let line = self.code.lines().nth(at.line).unwrap_or_default();
        let (before, rest) = line.split_at(line.char_indices().nth(at.column).map_or(line.len(), |(byte, _)| byte));
        let token = span.source_span();
        if message.contains("reserved keyword")
            && let Some((_, hint)) = KEYWORDS.iter().find(|(words, _)| words.contains(&token))
        {
            return Error::fail(format!("there is no `{token}` in this dialect of Python")).hint(hint.to_string());
        }
        let in_braces = before.rfind('{') > before.rfind('}');
        let (lacks, hint) = match token {
            "**" => ("`**`", "Write `pow(x, y)`."),
            "for" => (
                "generator expression or set comprehension",
                "Use a list: `sum([x for x in items])`, `set([x for x in items])`.",
            ),
            "," | "}" if in_braces && message.contains(':') => ("set literal", "Write `set([1, 2])`."),
            "<" | ">" | "<=" | ">=" | "==" | "!=" if before.contains(['<', '>', '=']) => {
                ("chained comparison", "Write `a < b and b < c`.")
            }
            ":" if rest.starts_with(":=") => ("`:=`", "Assign on a line of its own."),
            _ if in_braces && (before.contains("f\"") || before.contains("f'")) => {
                ("format such as `:.2f` or `=`", "Write `f\"x={round(x, 2)}\"`.")
            }
            "*" => ("`*` unpacking", "Use `+` to join lists, and slices such as `items[1:]` to split them."),
            "&" | "|" | "!" => ("`&&`, `||` or `!`", "Write `and`, `or` and `not`."),
            "@" => ("decorator", "Remove this line."),
            "else" => ("`else` here", "An `else` belongs to an `if` at the same indentation. A loop cannot have one."),
            "=" if before.contains(" = ") && message.contains("expected new line") => {
                ("chained assignment", "Write `a, b = 0, 0`.")
            }
            _ if token.starts_with('_') && before.ends_with(|c: char| c.is_ascii_digit()) => {
                ("`_` in a number", "Write `1000000`.")
            }
            _ if before.trim() == "match" => ("`match`", "Write `if` and `elif`."),
            _ => return Error::fail(message).hint(slip(message, line, before, token).to_owned()),
        };
        Error::fail(format!("there is no {lacks} in this dialect of Python")).hint(hint.to_owned())
    }
}

/// How to mend what Python would refuse too.
fn slip(message: &str, line: &str, before: &str, token: &str) -> &'static str {
    let opens_block = ["def ", "if ", "elif ", "else", "for "].iter().any(|word| line.trim_start().starts_with(word));
    match token {
        "=" if opens_block => "To compare, write `==`.",
        "if" if before.trim() == "else" => "Write `elif`.",
        "“" | "”" | "‘" | "’" => "Write straight quotes: \" or '.",
        "\u{a0}" => "This is a no-break space, as copied from a web page. Type the line's spaces again.",
        _ if message.contains("unfinished string") => "Close the text with the quote that opened it.",
        _ if before.trim_end().ends_with("++") => "Write `x += 1`.",
        _ if line.trim_start().starts_with("print ") => "Write `print(…)`, with the brackets.",
        _ if message.contains(", expected new indentation") => {
            "A block needs an indented line, even if that is `pass`."
        }
        _ if message.contains("indent") => "Indent the lines of a block alike, and further than the line above it.",
        _ if before.contains("// ") && !opens_block || token == "//" => "A comment starts with `#`.",
        _ if opens_block && !line.contains(':') => "This line must end with a colon.",
        _ => "Check this line and the one before it for a missing bracket, comma or colon.",
    }
}
