//! Colours: the theme's, and those that stand for values.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use superstep_wire::{Cell, Look, Names};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    const WHITE: Self = Self([255; 3]);
    const BLACK: Self = Self([0; 3]);

    const fn hex(code: u32) -> Self {
        Self([(code >> 16) as u8, (code >> 8) as u8, code as u8])
    }

    /// Reads `#rrggbb`, or the `#rgb` that a minifier may make of it.
    pub fn from_css(text: &str) -> Option<Self> {
        let digits = text.trim().strip_prefix('#').filter(|digits| matches!(digits.len(), 3 | 6))?;
        let digits: String = digits.chars().flat_map(|digit| std::iter::repeat_n(digit, 6 / digits.len())).collect();
        u32::from_str_radix(&digits, 16).ok().map(Self::hex)
    }

    pub(crate) fn code(self) -> u32 {
        u32::from_be_bytes([0, self.0[0], self.0[1], self.0[2]])
    }

    pub fn css(self) -> String {
        format!("#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }

    pub(crate) fn mix(self, Self([r, g, b]): Self, share: f64) -> Self {
        let part = |from: u8, to: u8| (f32::from(from) + (f32::from(to) - f32::from(from)) * share as f32 + 0.5) as u8;
        Self([part(self.0[0], r), part(self.0[1], g), part(self.0[2], b)])
    }

    /// The colour for text on this one.
    pub(crate) fn contrast(self) -> Self {
        let [r, g, b] = self.0.map(|part| (f32::from(part) / 255.0).powi(2));
        if 0.21 * r + 0.72 * g + 0.07 * b > 0.3 { Self::hex(0x0b1220) } else { Self::WHITE }
    }
}

/// After Okabe and Ito, and Tol, without the orange that stands for mail.
const DISTINCT: [u32; 10] =
    [0x0072b2, 0x009e73, 0xcc79a7, 0xe0b400, 0x5b4bc4, 0x56b4e9, 0x882255, 0x8a9a2b, 0x44aa99, 0x8c613c];
pub const HUES: u64 = DISTINCT.len() as u64;
/// For the light theme, and the dark.
const RAMP: [[u32; 4]; 2] = [[0x1e3a8a, 0x0072b2, 0x0a9396, 0x8fcf6b], [0xc5f08a, 0x3fd0b0, 0x3aa0e6, 0x4f5fd6]];

pub fn worker_colour(worker: u16) -> Rgb {
    Rgb::hex([0x3b82f6, 0xa855f7, 0x10b981, 0xeab308, 0xec4899, 0x06b6d4, 0x84cc16, 0x78716c][usize::from(worker) % 8])
}

/// The colours are named as in the style sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Theme {
    pub dark: bool,
    pub paper: Rgb,
    pub ink: Rgb,
    pub muted: Rgb,
    pub faint: Rgb,
    pub mail: Rgb,
    pub accent: Rgb,
    pub bad: Rgb,
    pub work: Rgb,
    pub wait: Rgb,
}

impl Theme {
    /// The style sheet's light theme, for pictures that are made without the page.
    pub const LIGHT: Self = Self {
        dark: false,
        paper: Rgb::WHITE,
        ink: Rgb::hex(0x0f172a),
        muted: Rgb::hex(0x5b6b83),
        faint: Rgb::hex(0xb3bece),
        mail: Rgb::hex(0xbf5000),
        accent: Rgb::hex(0x7c3aed),
        bad: Rgb::hex(0xb42318),
        work: Rgb::hex(0x0072b2),
        wait: Rgb::hex(0xa3aebf),
    };

    pub(crate) fn distinct(&self, index: u64) -> Rgb {
        let base = Rgb::hex(DISTINCT[(index % 10) as usize]);
        let (shade, share) = match index / HUES {
            round @ ..3 => [(base, 0.0), (Rgb::WHITE, 0.4), (Rgb::BLACK, 0.35)][round as usize],
            _ => (Rgb::hex(hash(index) as u32), 0.45),
        };
        base.mix(shade, share).mix(Rgb::WHITE, if self.dark { 0.18 } else { 0.0 })
    }

    /// The colour for a share from 0 to 1. That for 0 stands out most.
    pub fn ramp(&self, share: f64) -> Rgb {
        // It has 48 steps, so that a large graph has few colours to switch between.
        let (stops, at) = (RAMP[usize::from(self.dark)], (share.clamp(0.0, 1.0) * 48.0 + 0.5).floor() / 16.0);
        let index = (at as usize).min(2);
        Rgb::hex(stops[index]).mix(Rgb::hex(stops[index + 1]), at - index as f64)
    }
}

/// Gives each value its colour and size.
#[derive(Clone, Copy)]
pub struct ValueScale<'a> {
    pub theme: &'a Theme,
    pub look: Look,
    pub range: (f64, f64),
    pub names: &'a Names,
    /// From a label's key to its colour, where that is not the usual one.
    pub recoloured: &'a HashMap<u64, u64>,
}

/// Equal for equal labels. `None` for those that are drawn in grey.
pub fn label_key(cell: &Cell, names: &Names) -> Option<u64> {
    match (cell, cell.number()) {
        (_, Some(number)) if number.fract() == 0.0 => Some(number as i64 as u64),
        (_, Some(number)) => Some(hash(number.to_bits())),
        (Cell::Text(text), _) if text == "True" => Some(0),
        (Cell::Text(text), _) if !matches!(text.as_str(), "False" | "") => {
            Some(names.find(text).map_or_else(|| hash(text), |position| position as u64))
        }
        _ => None,
    }
}

impl ValueScale<'_> {
    fn share(&self, number: f64) -> f64 {
        let (least, most) = self.range;
        if most > least { (number - least) / (most - least) } else { 0.33 }
    }

    pub fn colour(&self, cell: &Cell) -> Rgb {
        let theme = self.theme;
        match (cell, cell.number(), self.look) {
            (_, Some(number), Look::Ramp) => theme.ramp(self.share(number)),
            (_, Some(number), Look::Size) => {
                let (share, middle) =
                    (self.share(number).max(0.0).sqrt(), theme.ramp(if theme.dark { 0.67 } else { 0.33 }));
                middle.mix(theme.paper, (0.5 - share).max(0.0)).mix(theme.ramp(0.0), (share - 0.5).max(0.0))
            }
            _ => match label_key(cell, self.names) {
                Some(key) => theme.distinct(self.recoloured.get(&key).copied().unwrap_or(key % (3 * HUES))),
                None => theme.muted.mix(theme.faint, 0.45),
            },
        }
    }

    /// Under `Look::Size` the area grows with the value, from a size in which text still fits.
    pub fn radius(&self, cell: &Cell, usual: f64) -> f64 {
        let Some(number) = cell.number().filter(|_| self.look == Look::Size) else { return usual };
        let (least, most) = radius_range(usual);
        least + (most - least) * self.share(number).max(0.0).sqrt()
    }

    /// The inverse of [`Self::radius`] under `Look::Size`.
    pub fn value_of_radius(&self, radius: f64, usual: f64) -> f64 {
        let ((least, most), floor) = (radius_range(usual), self.range.0);
        floor + ((radius - least) / (most - least)).powi(2) * (self.range.1 - floor)
    }
}

fn radius_range(usual: f64) -> (f64, f64) {
    (usual * 0.55, (usual * 1.25).max(usual.min(18.0) * 1.55).max(usual.min(9.0) + 9.0))
}

fn hash(key: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish()
}
