//! The keys of a scene's top level and of its entities. Components declare their own keys, and so
//! do rules.

use glam::{Vec2, Vec3};
use strum::VariantArray;

use super::keys::{
    ANGLE, Choice, Flag, KeySchema, List, Number, Numbers, Optional, POSITION, Raw, Required,
    Schema, TableSchema, Text, Unit, Variant, Whole, angle_keys,
};
use super::limits::{FARTHEST, MAX_ENTITIES, VERSION};
use super::prefab::{Color, Fit, Light, Rgb, Sky, Surface};
use super::tune::Tune;
use super::type_registry::TypeRegistry;
use crate::key_table;
use crate::space::{Motion, Shape};

const CATEGORIES: Raw = Raw(|| Schema::list(Schema::Named("category")));
/// The name of a built-in sound, or the path of a sound file.
pub(crate) const SOUND_NAME: Raw = Raw(|| Schema::Named("sound_name"));
const BODIES: Choice<Option<Motion>> =
    Choice(&[("fixed", Some(Motion::Fixed)), ("dynamic", Some(Motion::Dynamic)), ("none", None)]);

key_table! {
    /// The top level of a scene.
    pub(crate) const SCENE: SceneKeys = "scene" {
        /// The version of the format, which is 1
        version: u64 = Whole(1..=VERSION),
        /// The time of day
        sky: Sky = Variant,
        /// Other scene files, whose entities and rules are added
        include: Raw = Raw(|| Schema::list(Schema::Text).or(Schema::list(INCLUDE.schema()))),
        /// The text of included files, by which a copy stands alone
        included: Raw = Raw(|| Schema::list(EMBEDDED_FILE.schema())),
        /// All that is in the world
        entity: Raw = Raw(|| Schema::list(Schema::Named("entity"))),
        /// What happens when a condition comes to hold
        rule: Raw = Raw(|| Schema::list(Schema::Named("rule"))),
    }

    /// One table of a scene's `include`.
    pub(super) const INCLUDE: IncludeKeys = "include" {
        /// A scene's path, from this file's folder
        file: Raw = Required(Raw::NAME),
        /// What the names of its entities and rules start with, before a /
        name: String = Text,
        /// Where its origin is put
        pos: Vec3 = POSITION,
        /// Degrees that it is turned to the left
        yaw: f32 = ANGLE,
    }

    /// One table of a scene's `included`.
    pub(super) const EMBEDDED_FILE: EmbeddedFileKeys = "held_file" {
        /// Its path, from the scene's folder
        file: String = Required(Text),
        /// Its TOML
        text: String = Required(Text),
    }

    /// An `[[entity]]`, apart from its angles and its components.
    pub(super) const ENTITY: EntityKeys = "entity" {
        /// A preset for all its other keys
        kind: Raw = Required(Raw(|| Schema::Named("kind"))),
        /// What rules, traces and scripts call it. It need not be unique
        name: String = Text,
        /// The name of an entity above this one, from which its place is measured
        parent: Raw = Raw::NAME,
        /// The centre of its base, in metres. +Y is up
        pos: Vec3 = POSITION,
        /// Multiplies its size and its ranges
        scale: f32 = Number(0.001..=100.0),
        /// The full extent of its body
        size: Vec3 = Numbers(0.0..=FARTHEST),
        /// Of its body. A mesh and a hull come from its model
        shape: Shape = Variant,
        /// Shapes that make one body
        parts: Raw = Raw(|| Schema::list(PART.schema().with(angle_keys()))),
        /// A dynamic one falls and can be pushed. Nothing touches one with none
        body: Option<Motion> = BODIES,
        /// Kilograms, of a dynamic body
        mass: Option<f32> = Optional(Number(0.001..=1e6)),
        /// Of two that touch, the lesser counts
        friction: f32 = Number(0.0..=10.0),
        /// The share of its speed that it keeps
        bounce: f32 = Number(0.0..=1.0),
        /// What it counts as in masks
        category: Raw = Raw(|| Schema::Named("category")),
        /// The categories that stop it
        blocked_by: Raw = CATEGORIES,
        /// The categories whose contacts it reports
        told_of: Raw = CATEGORIES,
        /// Its mover's speed, in metres a second
        speed: f32 = Unit::Speed,
        /// A built-in model, a glTF file, or false to draw its shape
        model: Raw = Raw(|| Schema::Named("model")),
        /// How the model is scaled to its size
        fit: Fit = Variant,
        /// Degrees that the model is turned on it
        model_yaw: f32 = ANGLE,
        /// Metres that the model is moved on it
        model_offset: Vec3 = POSITION,
        /// Which of the model's clips plays in each role
        clips: Raw = Raw(|| Schema::Named("clips")),
        /// Metres that one loop of its walk covers
        stride: f32 = Number(0.0..=FARTHEST),
        /// Its clips move it, as they were made to
        root_motion: bool = Flag,
        /// The nodes that turn as it moves
        wheels: Raw = Raw(|| Schema::Flag.or(Schema::list(Schema::Text))),
        /// #rrggbb, `[r, g, b]`, or red, blue, green, gold, white, grey or black
        color: Color = Rgb,
        /// The same as `color`
        colour: Color = Rgb,
        /// What a plain shape seems to be made of
        surface: Surface = Variant,
        /// Whether it is drawn
        visible: bool = Flag,
        /// Whether it casts a shadow
        shadow: bool = Flag,
        /// Words that are written on it
        text: String = Text,
        /// A point light that it carries
        light: Raw = Raw(|| Light::schema("light")),
        /// A sound that loops at it: a WAV or Ogg file, or a built-in name
        sound: Raw = Raw(|| SOUND_NAME.0().or(SOUND.schema().with(LOUDNESS.schema().keys))),
        /// It remains when the game clears the scene
        stays: bool = Flag,
        /// How many. With 0 it is only there to be spawned
        count: u32 = Whole(0..=MAX_ENTITIES as u32),
        /// The rectangle that they are scattered in
        spread: Vec2 = Numbers(0.0..=FARTHEST),
    }

    /// One table of an entity's `parts`, apart from its angles.
    pub(super) const PART: PartKeys = "part" {
        /// The centre of its base, in its entity's frame
        pos: Vec3 = POSITION,
        /// Its full extent
        size: Vec3 = Numbers(0.0..=FARTHEST),
        /// A box by default
        shape: Raw = Raw(part_shapes),
        /// In place of a shape, the points whose convex hull it is
        points: Vec<Vec3> = List(POSITION),
        /// Its own colour
        color: Color = Rgb,
        /// The same as `color`
        colour: Color = Rgb,
    }

    /// The table form of an entity's `sound`, apart from its loudness.
    pub(super) const SOUND: SoundKeys = "sound" {
        /// A WAV or Ogg file, or a built-in name
        file: Raw = Required(SOUND_NAME),
    }

    /// The keys that go with a sound, on an entity or in a rule.
    pub(crate) const LOUDNESS: LoudnessKeys = "loudness" {
        /// From 0 to 4
        volume: f32 = Number(0.0..=4.0),
        /// Metres at which the sound begins to fade
        reach: f32 = Unit::Range,
    }
}

/// Whether a shape is built from a model, which a part does not have.
pub(super) fn needs_a_model(shape: Shape) -> bool {
    matches!(shape, Shape::Mesh | Shape::Hull)
}

fn part_shapes() -> Schema {
    let shapes = Shape::VARIANTS.iter().filter(|&&shape| !needs_a_model(shape));
    Schema::Words(shapes.map(|&shape| shape.into()).collect())
}

/// Describes a scene's top level, its entities and their `clips`, with the keys that the game adds.
pub fn tables(game: &TypeRegistry) -> [TableSchema; 3] {
    let clip_key = |role| {
        let help = format!("The clip that plays for `{role}`, or false for none");
        KeySchema::new(role, Schema::Text.or(Schema::Flag), help)
    };
    [
        SCENE.schema().with(game.section_schemas()),
        ENTITY.schema().with(angle_keys()).with(game.component_schemas()),
        TableSchema { name: "clips", keys: game.clip_roles().map(clip_key).collect() },
    ]
}
