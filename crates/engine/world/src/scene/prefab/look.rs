//! How a scene is drawn and heard. The simulation stores these settings but does not use them.

use glam::{Affine3A, Vec3};
use onigokko_document::{Fault, Value, suggest};
use strum::{IntoStaticStr, VariantArray};

use crate::scene::keys::{Field, Schema, Unit, ValueType};
use crate::scene::tune::Tune;

/// The time of day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Sky {
    Day,
    Dusk,
    Night,
}

/// The material pattern that is drawn on a shape with no model.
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
    /// An index into [`Scene::models`](crate::Scene::models).
    pub index: usize,
    /// The path or built-in name by which the model was requested.
    pub(crate) requested: Option<String>,
    /// The angle in radians by which the model is turned to the left about its origin, before any
    /// other transform.
    pub yaw: f32,
    /// A level keeps its axes, so its +Z is the entity's +Z. Any other model is turned to face −Z.
    #[doc(hidden)]
    pub is_a_level: bool,
    /// Metres per model unit.
    pub scale: f32,
    /// The point of the model, in model units, that is placed at the entity's `pos`.
    #[doc(hidden)]
    pub base: Vec3,
    /// The distance that one walk cycle covers in model units, if the scene gives it. At 0 the walk
    /// plays at its authored speed.
    #[doc(hidden)]
    pub stride: Option<f32>,
    /// The scene's settings for the model's clips and nodes.
    #[doc(hidden)]
    pub rigging: Rigging,
}

impl FittedModel {
    /// The transform from the model's space to its entity's. It leaves out the model's `yaw`, so
    /// the caller must rotate the model by that angle before applying this.
    pub fn entity_from_model(&self) -> Affine3A {
        // Negating X and Z is a half turn about Y, which makes a model that faces +Z face −Z. A
        // level keeps its own axes.
        let facing = if self.is_a_level { Vec3::ONE } else { Vec3::new(-1.0, 1.0, -1.0) };
        Affine3A::from_scale(facing * self.scale) * Affine3A::from_translation(-self.base)
    }
}

/// A scene's choices of a model's clips and nodes, which override the automatic guesses.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rigging {
    /// Pairs of a [role](crate::TypeRegistry::clip_roles) and its clip. `None` switches the role off.
    pub clips: Vec<(String, Option<String>)>,
    /// The clips that rules play on the model.
    pub played: Vec<String>,
    /// The nodes that turn as the entity moves. `None` leaves them to be guessed.
    pub wheels: Option<Vec<String>>,
    /// Whether clips keep their root motion, which can move the model away from its entity.
    pub keeps_root_motion: bool,
}

/// How an entity is drawn.
#[derive(Debug, Clone, Default)]
pub struct Look {
    /// If this is `None`, the entity's shape is drawn.
    pub model: Option<FittedModel>,
    /// A tint for the model or the shape.
    pub color: Option<Color>,
    /// Whether `color` comes from the scene, and not from the kind.
    #[doc(hidden)]
    pub is_color_written: bool,
    /// The pattern that is drawn if there is no model.
    pub surface: Surface,
    /// Whether its model or shape is drawn.
    pub visible: bool,
    /// Whether the entity casts a shadow.
    pub shadow: bool,
    /// Text that is written on the entity's front.
    pub text: Option<String>,
    /// A light that moves with the entity.
    pub light: Option<Light>,
    /// A sound that loops at the entity.
    #[doc(hidden)]
    pub sound: Option<SoundUse>,
}

/// One of a scene's sounds, and how it is played.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SoundUse {
    /// An index into [`Scene::sounds`](crate::Scene::sounds).
    pub index: u16,
    /// A multiplier for the sound's amplitude.
    pub volume: f32,
    /// The distance in metres at which the sound begins to fade.
    pub reach: f32,
}

/// A point light.
#[derive(Debug, Clone, Copy)]
pub struct Light {
    /// The colour at a strength of 1.
    pub color: Color,
    /// A multiplier for the colour.
    pub strength: f32,
    /// How far the light reaches, in metres.
    pub range: f32,
    /// The height above the entity's base, in metres.
    pub height: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self { color: Color([255, 178, 102]), strength: 3.0, range: 6.0, height: 1.05 }
    }
}

impl Tune for Light {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("color", Rgb, &mut self.color).also_spelt("colour").help("Its colour"),
            Field::new("strength", Unit::Plain, &mut self.strength).help("Multiplies the colour"),
            Field::new("range", Unit::Range, &mut self.range).help("How far it reaches"),
            Field::new("height", Unit::Range, &mut self.height).help("Above the entity's base"),
        ]
    }
}

impl Color {
    /// The colour that scenes call `red`.
    pub const RED: Self = Self([226, 62, 44]);
    /// The colour that scenes call `blue`.
    pub const BLUE: Self = Self([64, 130, 232]);
    /// The colour that scenes call `gold`.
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
}

/// A colour, written as a name, as `"#rrggbb"`, or as a list of three numbers from 0 to 1.
pub(crate) struct Rgb;

impl ValueType<Color> for Rgb {
    fn read(&self, value: Value<'_>) -> Result<Color, Fault> {
        let Some(text) = value.as_text() else {
            let channels: [f32; 3] = value.numbers(0.0..=1.0)?;
            return Ok(Color(channels.map(|channel| (channel * 255.0).round() as u8)));
        };

        let digits = text.trim().trim_start_matches('#');
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            // Six hexadecimal digits fill the low three bytes.
            Ok([_, rgb @ ..]) if digits.len() == 6 => Ok(Color(rgb)),
            _ => value.choice(&Color::NAMED).map_err(|fault| {
                fault.help(format!(
                    "write \"#rrggbb\", or {}",
                    suggest(text, &Color::NAMED.map(|(name, _)| name))
                ))
            }),
        }
    }

    fn schema(&self) -> Schema {
        Schema::Text.or(Schema::Numbers(3, 0.0..=1.0))
    }
}
