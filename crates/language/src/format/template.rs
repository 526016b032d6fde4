//! `str.format` and `str.format_map`.

use crate::internal::*;

struct TemplateArguments<'a> {
    positional: &'a [Object],
    /// Any mapping, or missing.
    named: Object,
    /// The number of the next `{}`.
    automatic: usize,
    has_manual: bool,
}

/// The first of `wanted` that is outside square brackets.
fn find_outside_brackets(text: &str, wanted: &[char]) -> Option<usize> {
    let mut inside = false;
    text.find(|char| {
        inside = if inside { char != ']' } else { char == '[' };
        !inside && wanted.contains(&char)
    })
}

impl VirtualMachine {
    pub(crate) fn fill_template(&mut self, template: Object, positional: &[Object], named: Object) -> Eval {
        let (template, mut arguments) =
            (self.text_of(template)?, TemplateArguments { positional, named, automatic: 0, has_manual: false });
        self.fill_fields(&template, &mut arguments, 0).and_then(|text| self.new_text(text))
    }

    fn fill_fields(&mut self, mut rest: &str, arguments: &mut TemplateArguments<'_>, depth: usize) -> Eval<String> {
        if depth > 1 {
            throw!(self, VALUE_ERROR, "Max string recursion exceeded");
        }
        let mut out = String::new();
        while let Some(at) = rest.find(['{', '}']) {
            let (brace, after) = rest[at..].split_at(1);
            out.push_str(&rest[..at]);
            rest = after;
            if let Some(after) = rest.strip_prefix(brace) {
                out.push_str(brace);
                rest = after;
            } else if brace == "}" || rest.is_empty() {
                throw!(self, VALUE_ERROR, "Single '{brace}' encountered in format string");
            } else {
                let text = self.fill_field(&mut rest, arguments, depth)?;
                let text = self.heap.str(text.at()).to_owned();
                self.append_text(&mut out, &text)?;
            }
        }
        Ok(out + rest)
    }

    /// `rest` starts after the field's opening brace.
    fn fill_field(&mut self, rest: &mut &str, arguments: &mut TemplateArguments<'_>, depth: usize) -> Eval {
        let Some(end) = find_outside_brackets(rest, &['!', ':', '}', '{']) else {
            throw!(self, VALUE_ERROR, "expected '}}' before end of string")
        };
        let (path, mut chars, mut conversion) = (&rest[..end], rest[end..].chars(), None);
        let mut mark = chars.next();
        if mark == Some('!') {
            (conversion, mark) = (chars.next(), chars.next());
        }
        let (after, mut open) = (chars.as_str(), 1);
        let spec_end = match mark {
            Some('}') => Some(0),
            Some(':') | None => after.find(|char| {
                open += i32::from(char == '{') - i32::from(char == '}');
                open == 0
            }),
            _ if conversion.is_some() => throw!(self, VALUE_ERROR, "expected ':' after conversion specifier"),
            _ => throw!(self, VALUE_ERROR, "unexpected '{{' in field name"),
        };
        let Some(spec_end) = spec_end else { throw!(self, VALUE_ERROR, "unmatched '{{' in format spec") };
        *rest = &after[spec_end + usize::from(mark == Some(':'))..];
        let object = self.follow_path(path, arguments)?;
        if let Some(unknown) = conversion.filter(|conversion| !"sra".contains(*conversion)) {
            throw!(self, VALUE_ERROR, "Unknown conversion specifier {unknown}");
        }
        let spec = &after[..spec_end];
        let spec = if spec.contains('{') { self.fill_fields(spec, arguments, depth + 1)? } else { spec.to_owned() };
        let spec = self.heap.new_str(spec);
        self.format_field(object, conversion.unwrap_or('\0') as u8, spec)
    }

    fn path_key(&mut self, text: &str) -> Object {
        let number = text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()));
        number.map_or_else(|| self.heap.new_str(text), Int)
    }

    /// Follows a field's name, such as `0.edges[2]`.
    fn follow_path(&mut self, path: &str, arguments: &mut TemplateArguments<'_>) -> Eval {
        let (first, mut rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        let key = if first.is_empty() { arguments.automatic.into() } else { self.path_key(first) };
        let mut object = match key {
            Int(_) if first.is_empty() && arguments.has_manual => {
                throw!(self, VALUE_ERROR, "cannot switch from manual field specification to automatic field numbering")
            }
            Int(_) if !first.is_empty() && arguments.automatic > 0 => {
                throw!(self, VALUE_ERROR, "cannot switch from automatic field numbering to manual field specification")
            }
            Int(index) if index < arguments.positional.len() as i64 => {
                (arguments.automatic, arguments.has_manual) =
                    (arguments.automatic + usize::from(first.is_empty()), !first.is_empty());
                arguments.positional[index as usize]
            }
            Int(index) => throw!(self, INDEX_ERROR, "Replacement index {index} out of range for positional args tuple"),
            _ if arguments.named.is_missing() => return Err(self.raise_with(KEY_ERROR, &[key])),
            _ => self.item(arguments.named, key)?,
        };
        while !rest.is_empty() {
            let (is_attribute, part);
            (is_attribute, (part, rest)) =
                match (rest.strip_prefix('.'), rest.strip_prefix('[').and_then(|rest| rest.split_once(']'))) {
                    (Some(after), _) => (true, after.split_at(after.find(['.', '[']).unwrap_or(after.len()))),
                    (_, Some(split)) => (false, split),
                    _ => throw!(self, VALUE_ERROR, "Only '.' or '[' may follow ']' in format field specifier"),
                };
            object = if part.is_empty() {
                throw!(self, VALUE_ERROR, "Empty attribute in format string")
            } else if is_attribute {
                let name = self.heap.intern(part);
                self.attribute(object, name)?
            } else {
                let key = self.path_key(part);
                self.item(object, key)?
            };
        }
        Ok(object)
    }
}
