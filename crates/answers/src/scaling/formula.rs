//! A cost formula as a textbook writes it, such as `2n/p + (p − 1)g + 2L`.

use superstep_base::{Error, Result, abridged, choices};

/// This also bounds the depth of brackets.
const MOST_CHARACTERS: usize = 400;

const FUNCTIONS: [&str; 9] = ["sqrt", "log", "log2", "lg", "ln", "ceil", "floor", "min", "max"];

#[derive(Clone, Copy, PartialEq)]
enum FormulaToken {
    Number(f64),
    /// With its value.
    Name(f64),
    Function(&'static str),
    Sign(char),
}

use FormulaToken::{Function, Name, Number, Sign};

/// The formula's value, where each of `names` has its number.
pub fn evaluate(formula: &str, names: &[(String, f64)]) -> Result<f64> {
    if formula.chars().count() > MOST_CHARACTERS {
        return Err(Error::input(format!("the formula is past the limit of {MOST_CHARACTERS} characters")));
    }
    let mut reader = FormulaReader { formula, tokens: tokens(formula, names)?, next: 0 };
    let value = reader.sum()?;
    if reader.peek().is_some() { Err(reader.unexpected("an operator")) } else { Ok(value) }
}

/// Each with the byte at which it starts.
fn tokens(formula: &str, names: &[(String, f64)]) -> Result<Vec<(FormulaToken, usize)>> {
    let (mut all, mut rest) = (Vec::new(), formula.trim_start());
    while let Some(first) = rest.chars().next() {
        let at = formula.len() - rest.len();
        let run = |is_part: fn(char) -> bool| &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
        let mut length = first.len_utf8();
        match first {
            '0'..='9' | '.' => {
                let run = run(|c| c.is_ascii_digit() || matches!(c, '.' | 'e' | '-'));
                let number = (1..=run.len()).rev().find_map(|end| Some((end, run[..end].parse().ok()?)));
                let (end, token) = number.map_or((1, Sign('.')), |(end, number)| (end, Number(number)));
                length = end;
                all.push((token, at));
            }
            _ if first.is_alphabetic() || first == '_' => {
                let word = run(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_');
                length = word.len();
                all.extend(split_word(word, names)?.into_iter().map(|token| (token, at)));
            }
            '*' if rest.starts_with("**") => {
                length = 2;
                all.push((Sign('^'), at));
            }
            '²' => all.extend([(Sign('^'), at), (Number(2.0), at)]),
            '³' => all.extend([(Sign('^'), at), (Number(3.0), at)]),
            '₂' if all.last().is_some_and(|last| last.0 == Function("log")) => {}
            '√' => all.push((Function("sqrt"), at)),
            '·' | '×' | '⋅' => all.push((Sign('*'), at)),
            '−' | '–' => all.push((Sign('-'), at)),
            _ => all.push((Sign(first), at)),
        }
        rest = rest[length..].trim_start();
    }
    Ok(all)
}

/// Names may stand side by side, as in `ng` or `nlogn`.
fn split_word(word: &str, names: &[(String, f64)]) -> Result<Vec<FormulaToken>> {
    let functions = FUNCTIONS.iter().map(|name| (*name, Function(name)));
    let known: Vec<_> = functions.chain(names.iter().map(|(name, value)| (&**name, Name(*value)))).collect();
    let (mut all, mut rest) = (Vec::new(), word);
    while !rest.is_empty() {
        let starts = known.iter().filter(|(name, _)| !name.is_empty() && rest.starts_with(name));
        let Some((name, token)) = starts.max_by_key(|(name, _)| name.len()) else {
            let known: Vec<_> = known.iter().rev().map(|(name, _)| name).collect();
            let message = format!("the formula has `{}`, which is no name that it can use", abridged(word, 40));
            return Err(Error::input(message).hint(choices(word, &known)));
        };
        all.push(*token);
        rest = &rest[name.len()..];
    }
    Ok(all)
}

struct FormulaReader<'a> {
    formula: &'a str,
    tokens: Vec<(FormulaToken, usize)>,
    next: usize,
}

impl FormulaReader<'_> {
    fn peek(&self) -> Option<FormulaToken> {
        self.tokens.get(self.next).map(|token| token.0)
    }

    fn take(&mut self, sign: char) -> bool {
        let is_next = self.peek() == Some(Sign(sign));
        self.next += usize::from(is_next);
        is_next
    }

    /// The text from a token on.
    fn text_from(&self, token: usize) -> Option<String> {
        self.tokens.get(token).map(|(_, at)| abridged(&self.formula[*at..], 16))
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let place = self.text_from(self.next).map_or("at its end".into(), |text| format!("before `{text}`"));
        Error::input(format!("the formula needs {wanted} {place}"))
    }

    fn close(&mut self, bracket: char) -> Result<()> {
        if self.take(bracket) { Ok(()) } else { Err(self.unexpected(&format!("a `{bracket}`"))) }
    }

    fn sum(&mut self) -> Result<f64> {
        let mut sum = self.product()?;
        while matches!(self.peek(), Some(Sign('+' | '-'))) {
            sum += self.product()?;
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<f64> {
        let (mut product, mut slash) = (self.power()?, None);
        loop {
            let is_beside = matches!(self.peek(), Some(Name(_) | Function(_) | Sign('(' | '[' | '⌈' | '⌊')));
            if let Some(text) = slash.filter(|_| is_beside).and_then(|slash| self.text_from(slash)) {
                return Err(Error::input(format!("it is not clear how much of `{text}` is the divisor"))
                    .hint("Write `n/(2p)` or `(n/2)p`, and not `n/2p`.".to_owned()));
            } else if is_beside || self.take('*') {
                (product, slash) = (product * self.power()?, None);
            } else if self.take('/') {
                slash = Some(self.next - 1);
                product /= self.power()?;
            } else {
                return Ok(product);
            }
        }
    }

    fn power(&mut self) -> Result<f64> {
        if self.take('-') {
            return Ok(-self.power()?);
        } else if self.take('+') {
            return self.power();
        }
        let base = self.atom()?;
        Ok(if self.take('^') { libm::pow(base, self.power()?) } else { base })
    }

    fn atom(&mut self) -> Result<f64> {
        let token = self.peek();
        self.next += 1;
        let (bracket, function) = match token {
            Some(Number(value) | Name(value)) => return Ok(value),
            Some(Function(name)) if matches!(self.peek(), Some(Name(_))) => return Ok(apply(name, &[self.power()?])),
            Some(Function(name)) => self.close('(').map(|()| (')', name))?,
            Some(Sign('(')) => (')', ""),
            Some(Sign('[')) => (']', ""),
            Some(Sign('⌈')) => ('⌉', "ceil"),
            Some(Sign('⌊')) => ('⌋', "floor"),
            _ => {
                self.next -= 1;
                return Err(self.unexpected("a number or a name"));
            }
        };
        let mut arguments = vec![self.sum()?];
        while matches!(function, "min" | "max") && self.take(',') {
            arguments.push(self.sum()?);
        }
        self.close(bracket).map(|()| apply(function, &arguments))
    }
}

fn apply(function: &str, arguments: &[f64]) -> f64 {
    let x = arguments[0];
    // Rounding must not carry a whole number past itself.
    let settled = if (x - x.round()).abs() < 1e-9 { x.round() } else { x };
    match function {
        "sqrt" => x.sqrt(),
        "log" | "log2" | "lg" => libm::log2(x),
        "ln" => libm::log(x),
        "ceil" => settled.ceil(),
        "floor" => settled.floor(),
        "min" => arguments.iter().copied().fold(x, f64::min),
        "max" => arguments.iter().copied().fold(x, f64::max),
        _ => x,
    }
}
