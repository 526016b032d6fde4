//! The values that the built-in programs' parameters can take.

/// The numbers that a parameter can be.
#[derive(Clone, Copy, Debug)]
pub struct ParamRange {
    pub least: f64,
    pub most: f64,
    pub whole: bool,
}

const SHARE: ParamRange = ParamRange { least: 0.0, most: 1.0, whole: false };
const SIZE: ParamRange = ParamRange { least: 0.0, most: f64::MAX, whole: false };
const COUNT: ParamRange = ParamRange { least: 0.0, most: u32::MAX as f64, whole: true };
const POSITIVE_COUNT: ParamRange = ParamRange { least: 1.0, ..COUNT };

/// A name means the same in every program of the catalogue.
pub fn param_range(name: &str) -> Option<ParamRange> {
    Some(match name {
        "damping" | "boundary" => SHARE,
        "tolerance" => SIZE,
        "iterations" | "k" => COUNT,
        "fanout" | "clusters" | "size" | "n" => POSITIVE_COUNT,
        "phases" => ParamRange { most: 2.0, ..COUNT },
        _ => return None,
    })
}

impl ParamRange {
    pub fn contains(&self, number: f64) -> bool {
        (self.least..=self.most).contains(&number) && (!self.whole || number.fract() == 0.0)
    }

    /// Such as `a number from 0 to 1`.
    pub fn describe(&self) -> String {
        let Self { least, most, whole } = *self;
        let kind = if whole { "a whole number" } else { "a number" };
        if most == f64::MAX { format!("{kind} of {least} or more") } else { format!("{kind} from {least} to {most}") }
    }
}
