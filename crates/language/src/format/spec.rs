//! The format specification: `[[fill]align][sign][z][#][0][width][grouping][.precision][type]`.

#[derive(Clone, Copy, Default)]
pub struct FormatSpec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    pub no_negative_zero: bool,
    pub alternate: bool,
    pub zero: bool,
    pub width: usize,
    pub grouping: Option<char>,
    pub precision: Option<usize>,
    pub kind: Option<char>,
}

fn take(rest: &mut &str, choices: &str) -> Option<char> {
    let char = rest.chars().next().filter(|char| choices.contains(*char))?;
    *rest = &rest[1..];
    Some(char)
}

/// A number that is too large for any limit on memory is read as the largest that fits 31 bits.
pub fn take_number(rest: &mut &str) -> Option<usize> {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(i32::MAX) as usize)
}

impl FormatSpec {
    /// The error is a `ValueError`'s message.
    pub fn parse(text: &str, type_name: &str) -> Result<Self, String> {
        let (mut spec, mut rest, mut chars) = (Self::default(), text, text.chars());
        if let (Some(fill), Some('<' | '>' | '=' | '^')) = (chars.next(), chars.next()) {
            (spec.fill, rest) = (Some(fill), &text[fill.len_utf8()..]);
        }
        let rest = &mut rest;
        (spec.align, spec.sign) = (take(rest, "<>=^"), take(rest, "+- "));
        (spec.no_negative_zero, spec.alternate) = (take(rest, "z").is_some(), take(rest, "#").is_some());
        spec.zero = spec.fill.is_none() && take(rest, "0").is_some();
        (spec.width, spec.grouping) = (take_number(rest).unwrap_or(0), take(rest, ",_"));
        if let Some(second) = take(rest, ",_") {
            let both = if spec.grouping == Some(second) {
                format!("'{second}' with '{second}'")
            } else {
                "both ',' and '_'".into()
            };
            return Err(format!("Cannot specify {both}."));
        }
        if take(rest, ".").is_some() {
            spec.precision = Some(take_number(rest).ok_or("Format specifier missing precision")?);
        }
        spec.kind = rest.chars().next();
        match (spec.grouping, spec.kind) {
            _ if rest.chars().count() > 1 => {
                Err(format!("Invalid format specifier '{text}' for object of type '{type_name}'"))
            }
            (None, _)
            | (_, None | Some('d' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%'))
            | (Some('_'), Some('b' | 'o' | 'x' | 'X')) => Ok(spec),
            (Some(grouping), Some(kind)) => Err(format!("Cannot specify '{grouping}' with '{kind}'.")),
        }
    }

    fn fill(&self) -> char {
        self.fill.unwrap_or(if self.zero { '0' } else { ' ' })
    }

    /// `lead` is what `=` puts before the padding.
    pub fn pad(&self, lead: &str, body: &str, usual_align: char) -> String {
        let missing = self.width.saturating_sub(lead.len() + body.chars().count());
        let fill = |count: usize| self.fill().to_string().repeat(count);
        match self.align.unwrap_or(usual_align) {
            _ if missing == 0 => [lead, body].concat(),
            '<' => [lead, body, &fill(missing)].concat(),
            '^' => [&fill(missing / 2), lead, body, &fill(missing - missing / 2)].concat(),
            '=' => [lead, &fill(missing), body].concat(),
            _ => [&fill(missing), lead, body].concat(),
        }
    }

    /// Signs, groups and pads a number, whose `whole` digits come before the `rest`.
    pub fn number(&self, is_negative: bool, prefix: &str, whole: &str, rest: &str) -> String {
        let sign = if is_negative { Some('-') } else { self.sign.filter(|sign| *sign != '-') };
        let (lead, align) =
            (sign.into_iter().chain(prefix.chars()).collect::<String>(), if self.zero { '=' } else { '>' });
        let Some(separator) = self.grouping.filter(|_| !whole.is_empty()) else {
            return self.pad(&lead, &[whole, rest].concat(), align);
        };
        // Zeros that pad a number are grouped with it.
        let pads_with_zeros = self.fill() == '0' && self.align.unwrap_or(align) == '=';
        let least = if pads_with_zeros { self.width.saturating_sub(lead.len() + rest.len()) } else { 0 };
        let size = if matches!(self.kind, Some('b' | 'o' | 'x' | 'X')) { 4 } else { 3 };
        let mut reversed = String::new();
        for (index, digit) in whole.chars().rev().chain(std::iter::repeat('0')).enumerate() {
            if index >= whole.len() && reversed.len() >= least {
                break;
            }
            reversed.extend((index > 0 && index % size == 0).then_some(separator).into_iter().chain([digit]));
        }
        self.pad(&lead, &reversed.chars().rev().chain(rest.chars()).collect::<String>(), align)
    }
}
