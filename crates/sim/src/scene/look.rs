//! How a scene asks to be drawn. The simulation carries this and never reads it.

use onigokko_document::{Fault, Table, Value, suggest};
use serde::{Deserialize, Serialize};

use super::{FittedModel, Knob, Tune, Unit};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sky {
    Day,
    Dusk,
    Night,
}

/// What a plain shape seems to be made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
pub enum Surface {
    #[default]
    Matt,
    Gravel,
    Grass,
    Stone,
    Planks,
    Water,
    Glow,
}

/// Red, green and blue in sRGB.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Color(pub [u8; 3]);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Look {
    /// With none, the entity's shape is drawn.
    pub model: Option<FittedModel>,
    pub color: Option<Color>,
    /// The scene gave `color`, and not the kind.
    pub is_color_written: bool,
    pub surface: Surface,
    pub visible: bool,
    pub shadow: bool,
    pub text: Option<String>,
    /// Its face shows how the night stands.
    pub tally: bool,
    pub light: Option<Light>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Light {
    pub color: Color,
    pub strength: f32,
    pub range: f32,
    /// Above the entity's base.
    pub height: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self { color: Color([255, 178, 102]), strength: 3.0, range: 6.0, height: 1.05 }
    }
}

impl Tune for Light {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("strength", Unit::Plain, &mut self.strength),
            ("range", Unit::Range, &mut self.range),
            ("height", Unit::Range, &mut self.height),
        ]
    }

    fn read_words(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        table.update("color", &mut self.color, Color::read)?;
        table.update("colour", &mut self.color, Color::read)
    }
}

impl Sky {
    pub(super) const NAMED: [(&str, Self); 3] =
        [("day", Self::Day), ("dusk", Self::Dusk), ("night", Self::Night)];
}

impl Surface {
    pub(super) const NAMED: [(&str, Self); 7] = [
        ("matt", Self::Matt),
        ("gravel", Self::Gravel),
        ("grass", Self::Grass),
        ("stone", Self::Stone),
        ("planks", Self::Planks),
        ("water", Self::Water),
        ("glow", Self::Glow),
    ];
}

impl Color {
    pub const RED: Self = Self([226, 62, 44]);
    pub const BLUE: Self = Self([64, 130, 232]);
    pub const GOLD: Self = Self([255, 204, 92]);
    const NAMED: [(&str, Self); 7] = [
        ("red", Self::RED),
        ("blue", Self::BLUE),
        ("green", Self([76, 170, 88])),
        ("gold", Self::GOLD),
        ("white", Self([240, 240, 240])),
        ("grey", Self([128, 128, 128])),
        ("black", Self([24, 24, 28])),
    ];

    pub(super) fn read(value: Value<'_>) -> Result<Self, Fault> {
        let Some(text) = value.as_text() else {
            return value
                .numbers(0.0..=1.0)
                .map(|parts: [f32; 3]| Self(parts.map(|part| (part * 255.0).round() as u8)));
        };
        let digits = text.trim().trim_start_matches('#');
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            Ok([_, rgb @ ..]) if digits.len() == 6 => Ok(Self(rgb)),
            _ => value.choice(&Self::NAMED).map_err(|fault| {
                fault.help(format!(
                    "write \"#rrggbb\", or {}",
                    suggest(text, &Self::NAMED.map(|(name, _)| name))
                ))
            }),
        }
    }
}
