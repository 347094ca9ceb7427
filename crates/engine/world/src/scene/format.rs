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
        /// Whether falling out of the world is a part of play, so that `explore` does not report it
        may_fall: bool = Flag,
        /// Other scene files, whose entities and rules are added
        include: Raw = Raw(|| Schema::list(Schema::Text).or(Schema::list(INCLUDE.schema()))),
        /// The text of the included files, embedded so that a copy of the scene needs no other
        /// scene file
        included: Raw = Raw(|| Schema::list(EMBEDDED_FILE.schema())),
        /// The entities that make up the scene
        entity: Raw = Raw(|| Schema::list(Schema::Named("entity"))),
        /// The scene's rules. Each runs its actions when its condition becomes true
        rule: Raw = Raw(|| Schema::list(Schema::Named("rule"))),
    }

    /// One table of a scene's `include`.
    pub(super) const INCLUDE: IncludeKeys = "include" {
        /// The path of the scene to include, relative to this file's folder
        file: Raw = Required(Raw::NAME),
        /// A prefix for the names of the included entities and rules. With `house`, `door` becomes
        /// `house/door`
        name: String = Text,
        /// The position at which the included scene's origin is placed, in metres
        pos: Vec3 = POSITION,
        /// The angle by which the included scene is turned to the left, in degrees
        yaw: f32 = ANGLE,
    }

    /// One table of a scene's `included`.
    pub(super) const EMBEDDED_FILE: EmbeddedFileKeys = "held_file" {
        /// The path of the embedded file, relative to the scene's folder
        file: String = Required(Text),
        /// The TOML text of the embedded file
        text: String = Required(Text),
    }

    /// An `[[entity]]`, apart from its angles and its components.
    pub(super) const ENTITY: EntityKeys = "entity" {
        /// The preset that supplies the defaults of the entity's other keys
        kind: Raw = Required(Raw(|| Schema::Named("kind"))),
        /// The name by which rules, traces and scripts refer to the entity. It need not be unique
        name: String = Text,
        /// The name of an entity that is listed earlier. This entity's position and rotation are
        /// relative to that one
        parent: Raw = Raw::NAME,
        /// The position of the centre of the entity's base, in metres. +Y is up
        pos: Vec3 = POSITION,
        /// Multiplies the entity's size, and the distances in its components
        scale: f32 = Number(0.001..=100.0),
        /// The full width, height and depth of the entity's body, in metres
        size: Vec3 = Numbers(0.0..=FARTHEST),
        /// The shape of the entity's body. `mesh` and `hull` are built from the entity's model
        shape: Shape = Variant,
        /// A list of shapes that together make one compound body
        parts: Raw = Raw(|| Schema::list(PART.schema().with(angle_keys()))),
        /// The type of body. A `fixed` body stays in place, a `dynamic` body falls and can be
        /// pushed, and with `none` nothing collides with the entity
        body: Option<Motion> = BODIES,
        /// The mass of a dynamic body, in kilograms
        mass: Option<f32> = Optional(Number(0.001..=1e6)),
        /// The body's friction. When two bodies touch, the lower of their two values is used
        friction: f32 = Number(0.0..=10.0),
        /// The fraction of its speed that the body keeps when it bounces
        bounce: f32 = Number(0.0..=1.0),
        /// The entity's collision category, which `blocked_by` and `told_of` refer to
        category: Raw = Raw(|| Schema::Named("category")),
        /// The collision categories that block the entity's movement
        blocked_by: Raw = CATEGORIES,
        /// Touching a body in one of these collision categories sends a `contact` event
        told_of: Raw = CATEGORIES,
        /// The speed of the component that moves the entity, in metres a second
        speed: f32 = Unit::Speed,
        /// The name of a built-in model, or the path of a glTF file. `false` draws the entity's
        /// plain shape instead
        model: Raw = Raw(|| Schema::Named("model")),
        /// How the model is scaled to the entity's `size`
        fit: Fit = Variant,
        /// The angle by which the model is turned to the left relative to the entity, in degrees
        model_yaw: f32 = ANGLE,
        /// The offset of the model from the entity, in metres
        model_offset: Vec3 = POSITION,
        /// Chooses the model's animation clip for each role, such as `walk` or `idle`
        clips: Raw = Raw(|| Schema::Named("clips")),
        /// The distance that one loop of the model's walk animation covers, in metres
        stride: f32 = Number(0.0..=FARTHEST),
        /// Whether the clips keep their root motion, which can move the model away from the entity
        root_motion: bool = Flag,
        /// The names of the model's nodes that turn as wheels when the entity moves
        wheels: Raw = Raw(|| Schema::Flag.or(Schema::list(Schema::Text))),
        /// The entity's colour, written as #rrggbb, as `[r, g, b]`, or as red, blue, green, gold,
        /// white, grey or black
        color: Color = Rgb,
        /// The same as `color`
        colour: Color = Rgb,
        /// The material pattern that is drawn on an entity with no model
        surface: Surface = Variant,
        /// Whether the entity is drawn
        visible: bool = Flag,
        /// Whether the entity casts a shadow
        shadow: bool = Flag,
        /// Text that is written on the entity's front
        text: String = Text,
        /// A point light that moves with the entity
        light: Raw = Raw(|| Light::schema("light")),
        /// A sound that loops at the entity's position: a WAV or Ogg file, or a built-in name
        sound: Raw = Raw(|| SOUND_NAME.0().or(SOUND.schema().with(LOUDNESS.schema().keys))),
        /// Whether the entity remains when the game clears the scene
        stays: bool = Flag,
        /// Whether the player's hands enter and exit this zone too
        hands: bool = Flag,
        /// The number of copies that the scene starts with. With 0, the entity is only a template
        /// to spawn from
        count: u32 = Whole(0..=MAX_ENTITIES as u32),
        /// The width and depth of the rectangle over which the copies are scattered, in metres
        spread: Vec2 = Numbers(0.0..=FARTHEST),
    }

    /// One table of an entity's `parts`, apart from its angles.
    pub(super) const PART: PartKeys = "part" {
        /// The position of the centre of the part's base, in metres, relative to the entity
        pos: Vec3 = POSITION,
        /// The full width, height and depth of the part, in metres
        size: Vec3 = Numbers(0.0..=FARTHEST),
        /// The shape of the part. The default is a box
        shape: Raw = Raw(part_shapes),
        /// Makes the part the convex hull of these points, instead of a `shape`
        points: Vec<Vec3> = List(POSITION),
        /// The colour of this part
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
        /// Multiplies the sound's amplitude, from 0 to 4
        volume: f32 = Number(0.0..=4.0),
        /// The distance at which the sound begins to fade, in metres
        reach: f32 = Unit::Range,
    }
}

/// Whether a shape is built from a model, which a part does not have.
pub(super) fn needs_a_model(shape: Shape) -> bool {
    matches!(shape, Shape::Mesh | Shape::Hull)
}

/// The words that a part's `shape` key accepts: every shape that is not built from a model.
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
