//! How a scene asks to be drawn and heard. The simulation carries this and never reads it.

use glam::{Affine3A, Vec3};
use onigokko_document::{Fault, Table, Value, suggest};
use strum::{IntoStaticStr, VariantArray};

use crate::tune::{Knob, Tune, Unit};

/// The time of day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Sky {
    Day,
    Dusk,
    Night,
}

/// What a plain shape seems to be made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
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
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Color(pub [u8; 3]);

/// A model, and how it is placed on its entity.
#[derive(Debug, Clone)]
pub struct FittedModel {
    /// Into [`Scene::models`](crate::Scene::models).
    pub index: usize,
    /// What it was asked for as.
    pub requested: Option<String>,
    /// Radians that it is turned to the left about its origin, before all else.
    pub yaw: f32,
    /// Its +Z is the entity's +Z. Any other model is turned to face −Z.
    pub is_a_level: bool,
    /// Metres in one of the model's units.
    pub scale: f32,
    /// The point of the model, in its own units, that stands at the entity's `pos`.
    pub base: Vec3,
    /// The ground that one loop of its walk covers, in its own units, where the scene says. At 0
    /// the walk plays at its own pace.
    pub stride: Option<f32>,
    /// What the scene says of its clips and nodes.
    pub rigging: Rigging,
}

impl FittedModel {
    /// From the model, once it has been turned by `yaw`, to its entity.
    pub fn entity_from_model(&self) -> Affine3A {
        let facing = if self.is_a_level { Vec3::ONE } else { Vec3::new(-1.0, 1.0, -1.0) };
        Affine3A::from_scale(facing * self.scale) * Affine3A::from_translation(-self.base)
    }
}

/// What a scene says in place of the guesses about a model's clips and nodes.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rigging {
    /// One of [`ROLES`](crate::scene::ROLES), and its clip or none.
    pub clips: Vec<(String, Option<String>)>,
    /// The clips that rules play on it.
    pub played: Vec<String>,
    /// The nodes that turn as it moves.
    pub wheels: Option<Vec<String>>,
    /// Its clips move it away from its entity, as they were made to.
    pub keeps_root_motion: bool,
}

/// How an entity is drawn.
#[derive(Debug, Clone, Default)]
pub struct Look {
    /// With none, the entity's shape is drawn.
    pub model: Option<FittedModel>,
    /// It tints the model or the shape.
    pub color: Option<Color>,
    /// The scene gave `color`, and not the kind.
    pub is_color_written: bool,
    /// Of a plain shape.
    pub surface: Surface,
    /// Whether its model or shape is drawn.
    pub visible: bool,
    /// Whether it casts one.
    pub shadow: bool,
    /// Words that are written on its front.
    pub text: Option<String>,
    /// A light that it carries.
    pub light: Option<Light>,
    /// A sound that loops at it.
    pub sound: Option<SoundUse>,
}

/// One of a scene's sounds, and how it is played.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SoundUse {
    /// Into [`Scene::sounds`](crate::Scene::sounds).
    pub index: u16,
    /// What its amplitude is multiplied by.
    pub volume: f32,
    /// The distance in metres at which it begins to fade.
    pub reach: f32,
}

/// A point light.
#[derive(Debug, Clone, Copy)]
pub struct Light {
    /// At a strength of 1.
    pub color: Color,
    /// What the colour is multiplied by.
    pub strength: f32,
    /// How far it reaches, in metres.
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

impl Color {
    /// A scene's `red`.
    pub const RED: Self = Self([226, 62, 44]);
    /// A scene's `blue`.
    pub const BLUE: Self = Self([64, 130, 232]);
    /// A scene's `gold`.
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

    pub(crate) fn read(value: Value<'_>) -> Result<Self, Fault> {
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
