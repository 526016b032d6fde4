//! What a scaling study varies, as it is typed: `workers=1,2,4`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use superstep_base::{Error, Result, Value, abridged, grouped};
use superstep_partition::{MAX_WORKERS, Partition};

/// Of one variable, and of all combinations.
pub const MOST_VALUES: usize = 1000;

/// A parameter with one of these names is written `param.NAME`, since a variable or a column has that name.
const RESERVED: [&str; 13] = [
    "workers",
    "partition",
    "seed",
    "g",
    "L",
    "status",
    "supersteps",
    "w",
    "h",
    "cost",
    "speed_up",
    "efficiency",
    "formula",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Variable {
    Workers,
    Partition,
    Seed,
    G,
    L,
    Param(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variation {
    pub variable: Variable,
    /// As typed, with ranges spelt out. There is at least one.
    pub values: Vec<String>,
}

impl Variable {
    pub fn named(name: &str) -> Self {
        match name.trim() {
            "workers" => Self::Workers,
            "partition" => Self::Partition,
            "seed" => Self::Seed,
            "g" => Self::G,
            "L" => Self::L,
            name => Self::Param(name.strip_prefix("param.").unwrap_or(name).to_owned()),
        }
    }

    /// Whether a value changes only what the counts cost, so that nothing runs again.
    pub fn is_price(&self) -> bool {
        matches!(self, Self::G | Self::L)
    }

    fn check(&self, value: &str) -> Result<()> {
        let wanted = match self {
            Self::Workers if !value.parse().is_ok_and(|workers| (1..=MAX_WORKERS).contains(&workers)) => {
                format!("a whole number from 1 to {}", grouped(MAX_WORKERS))
            }
            Self::Seed if value.parse::<u64>().is_err() => "a whole number of 0 or more".into(),
            Self::G | Self::L if !value.parse().is_ok_and(|price| (0.0..=1e12).contains(&price)) => {
                "a number from 0 to 1e12".into()
            }
            Self::Partition => return value.parse::<Partition>().map(drop),
            _ => return Ok(()),
        };
        Err(Error::input(format!("`{self}` takes {wanted}, not `{}`", abridged(value, 40))))
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Workers => "workers",
            Self::Partition => "partition",
            Self::Seed => "seed",
            Self::G => "g",
            Self::L => "L",
            Self::Param(name) if RESERVED.contains(&&**name) || name == "error" || name.starts_with("against_") => {
                return write!(f, "param.{name}");
            }
            Self::Param(name) => name,
        })
    }
}

impl FromStr for Variation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let form = || Error::input("what is varied is a name and its values, such as `workers=1,2,4`");
        let (name, list) = text.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or_else(form)?;
        let (variable, mut values) = (Variable::named(name), Vec::new());
        let mut items = split(list).into_iter();
        while let Some(item) = items.next() {
            let ends = item.split_once("..").and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
            match (item, ends) {
                ("..." | "…", _) => continue_to(&mut values, items.next())?,
                (_, Some((first, last))) if first > last => {
                    return Err(Error::input(format!("the range `{item}` goes backwards")));
                }
                (_, Some((first, last))) => {
                    values.extend((first..=last).take(MOST_VALUES + 1).map(|value: i64| value.to_string()));
                }
                _ => values.push(item.to_owned()),
            }
            if values.len() > MOST_VALUES {
                return Err(Error::input(format!("`{variable}` is past the limit of {} values", grouped(MOST_VALUES))));
            }
        }
        if values.is_empty() {
            return Err(Error::input(format!("`{variable}` has no values to take")));
        }
        let is_group = |value: &&String| value.len() == 3 && value.starts_with('0') && value.parse::<u8>().is_ok();
        if let Some(group) = values[1..].iter().find(is_group).filter(|_| variable != Variable::Param("source".into()))
        {
            return Err(Error::input(format!("`{group}` looks like the thousands of the number before it"))
                .hint("Commas part the values, so write 1000 for 1,000.".to_owned()));
        }
        values.iter().try_for_each(|value| variable.check(value))?;
        Ok(Self { variable, values })
    }
}

/// At each comma or semicolon outside brackets, since a parameter can be a list.
fn split(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let parts = list.split(|c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        matches!(c, ',' | ';') && depth <= 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// Goes on from the last three values, by their difference or by their ratio, up to `last`.
fn continue_to(values: &mut Vec<String>, last: Option<&str>) -> Result<()> {
    let unclear = || {
        Error::input("`...` needs three numbers before it that rise by one step or one factor, and the last after it")
            .hint("Write it as in 1,2,4,...,64 or 10,20,30,...,100.".to_owned())
    };
    let number = |text: &str| Value::parse(text).as_f64().filter(|number| number.is_finite());
    let before = values.last_chunk::<3>().map(|three| three.each_ref().map(|value| number(value)));
    let (Some([Some(a), Some(b), Some(c)]), Some(end)) = (before, last.and_then(number)) else { return Err(unclear()) };
    let is_close = |x: f64, y: f64| (x - y).abs() <= 1e-9 * x.abs().max(y.abs());
    let (factor, step) = match () {
        _ if !(a < b && b < c && c < end) => return Err(unclear()),
        _ if is_close(b - a, c - b) => (1.0, c - b),
        _ if a > 0.0 && is_close(b / a, c / b) => (c / b, 0.0),
        _ => return Err(unclear()),
    };
    let mut value = c * factor + step;
    while value < end && !is_close(value, end) && values.len() <= MOST_VALUES {
        // Twelve digits drop what rounding has added, as in 0.1 + 0.2.
        value = format!("{value:.11e}").parse().unwrap_or(value);
        values.push(value.to_string());
        value = value * factor + step;
    }
    values.extend(last.map(str::to_owned));
    Ok(())
}
