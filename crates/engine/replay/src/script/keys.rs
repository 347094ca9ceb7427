//! The keys of a script.

use glam::{Quat, Vec2, Vec3};
use onigokko_world::rules::condition::condition_keys;
use onigokko_world::scene::keys::{
    Choice, Flag, KeySchema, Number, Numbers, POSITION, Raw, Required, Rotation, Schema,
    TableSchema, Text, Time, ValueType, Variant, Whole, angle_keys,
};
use onigokko_world::{Difficulty, Movement, Registry, Turning, key_table};

/// The newest version of the script format.
pub(super) const VERSION: u64 = 1;
/// The limit on each component of a hand's velocity, in metres per second.
const MAX_HAND_SPEED: f32 = 10_000.0;

/// The two axes of a stick.
pub(super) const AXES: Numbers = Numbers(-1.0..=1.0);
/// The number of a stage. Each game chooses the name of its key, such as `watch`.
pub(super) const STAGE: Whole<u32> = Whole(1..=u32::MAX);
const SEED: Whole<u64> = Whole(0..=u64::MAX);
/// A corner of a model's bounding box, in the model's own units.
const CORNER: Numbers = Numbers(-1e12..=1e12);
const TRACKED_HAND: Raw = Raw(|| Schema::Flag.or(with_rotation(HAND.schema())));

key_table! {
    /// The top level of a script, apart from the keys that choose its scene.
    pub(super) const SCRIPT: ScriptKeys = "script" {
        /// The version of the format, which is 1
        version: u64 = Whole(1..=VERSION),
        /// A recording whose beginning stands in for the seed, and for the scene unless there is one
        start: String = Text,
        /// Seconds up to which the inputs of `start` are played first
        start_at: u64 = Time,
        /// How long it runs
        seconds: u64 = Time,
        /// Of all chance in the world
        seed: u64 = SEED,
        /// That of its game
        difficulty: Difficulty = Variant,
        /// The bot plays it, until the game ends
        bot: Raw = Raw(|| Schema::Flag.or(BOT.schema())),
        /// What the player does. Each value holds until it is set again
        input: Raw = Raw(|| Schema::list(with_scene_choice(INPUT.schema()))),
        /// What must come of it
        expect: Raw = Raw(|| Schema::list(EXPECT.schema().with(condition_keys()))),
    }

    /// The table form of `bot`.
    pub(super) const BOT: BotKeys = "bot" {
        /// A part of the game that it leaves alone
        never: String = Text,
    }

    /// An `[[expect]]`, apart from its condition.
    pub(super) const EXPECT: ExpectKeys = "expect" {
        /// A PNG file that the player's view must match
        picture: String = Text,
    }

    /// The keys that choose a scene, at the top level or in an `[[input]]`.
    pub(super) const SCENE_CHOICE: SceneChoiceKeys = "scene_choice" {
        /// A built-in name, or a path from this file's folder. An input loads it as a hot reload does
        scene: Raw = Raw(|| Schema::Named("scene_name")),
        /// A scene itself, in place of `scene`
        scene_text: String = Text,
        /// Boxes that stand in for the scene's model files
        measurements: Raw = Raw(|| Schema::list(MEASUREMENT.schema())),
        /// Other model files than the scene names
        models: Raw = Raw(|| Schema::list(MODEL_FILE.schema())),
    }

    /// One table of `models`.
    pub(super) const MODEL_FILE: ModelFileKeys = "model_file" {
        /// Of the entities that get the model
        kind: String = Required(Text),
        /// As the scene names it
        model: String = Text,
        /// The model to read instead, from this file's folder
        file: String = Required(Text),
    }

    /// One table of `measurements`.
    pub(super) const MEASUREMENT: MeasurementKeys = "measurement" {
        /// Of the entities that have the model
        kind: String = Required(Text),
        /// As the scene names it
        model: String = Text,
        /// Its path, from this file's folder
        name: String = Required(Text),
        /// The least corner of its box
        min: Vec3 = Required(CORNER),
        /// The greatest corner of its box
        max: Vec3 = Required(CORNER),
        /// Those of a level, compressed
        triangles: String = Text,
    }

    /// An `[[input]]`, apart from the game's own controls and the keys that choose a scene.
    pub(super) const INPUT: InputKeys = "input" {
        /// When, in seconds
        at: u64 = Time,
        /// The head's pose, in the play space
        head: Raw = Raw(|| with_rotation(HEAD.schema()).into()),
        /// Whether the head is tracked
        tracked: bool = Flag,
        /// The other hand, or false for none
        left: Raw = TRACKED_HAND,
        /// The main hand, or false for none
        right: Raw = TRACKED_HAND,
        /// Right and forward, each from -1 to 1
        walk: Vec2 = AXES,
        /// From -1 to 1, right positive
        turn: f32 = Number(-1.0..=1.0),
        /// Jumps when pressed
        jump: bool = Flag,
        /// The other hand's grip
        grab_left: bool = Flag,
        /// The main hand's grip
        grab_right: bool = Flag,
        /// What aims
        aim: bool = Choice(&[("head", true), ("hand", false)]),
        /// Pointing mode
        pointing: bool = Flag,
        /// For this tick, letting go of a button has no effect
        interrupted: bool = Flag,
        /// What the turn stick does
        turning: Turning = Variant,
        /// What the walk stick does
        movement: Movement = Variant,
        /// Whether the view narrows while moving
        vignette: bool = Flag,
        /// Whether aim assist is on
        aim_help: bool = Flag,
        /// Once: starts the scene afresh
        begin: Raw = Raw(|| BEGIN.schema().into()),
        /// Once: goes on as a new run would, with every input back at its default
        reset: Raw = Raw(|| Schema::Flag.or(RESET.schema())),
        /// Once: puts the player back at the start
        recentre: bool = Flag,
        /// Once: the runtime has recentred
        runtime_recentre: bool = Flag,
    }

    /// An input's `begin`, apart from its stage.
    pub(super) const BEGIN: BeginKeys = "begin" {
        /// Of all chance in the world
        seed: u64 = SEED,
        /// That of the game
        difficulty: Difficulty = Variant,
        /// The endless mode
        endless: bool = Flag,
    }

    /// An input's `reset`.
    pub(super) const RESET: ResetKeys = "reset" {
        /// Of all chance in the world
        seed: u64 = SEED,
    }

    /// An input's `head`, apart from its rotation.
    pub(super) const HEAD: HeadKeys = "pose" {
        /// In metres
        pos: Vec3 = POSITION,
    }

    /// An input's `left` or `right`, apart from its rotation.
    pub(super) const HAND: HandKeys = "hand" {
        /// Of its fingertip, in metres
        pos: Vec3 = POSITION,
        /// Metres a second, for whatever the hand lets go of
        velocity: Vec3 = Numbers(-MAX_HAND_SPEED..=MAX_HAND_SPEED),
    }

    /// The key that can replace the angles of a head or a hand.
    pub(super) const ROTATION: RotationKeys = "rotation" {
        /// `[x, y, z, w]`, in place of the angles
        quat: Quat = Rotation,
    }
}

/// Adds the keys that give a rotation to `table`: the three angles, and `quat`.
fn with_rotation(table: TableSchema) -> TableSchema {
    table.with(angle_keys()).with(ROTATION.schema().keys)
}

/// Adds the keys that choose a scene to `table`.
fn with_scene_choice(table: TableSchema) -> TableSchema {
    table.with(SCENE_CHOICE.schema().keys)
}

/// Returns the schemas of the two tables whose keys depend on the game: a script's top level, and
/// an input's `begin`. If the game has stages, both get a key, named by the game, that chooses the
/// starting stage.
pub(super) fn tables(game: &Registry) -> [TableSchema; 2] {
    let stage = game.stages().map(|stages| {
        let help = format!("The {} to start at, from 1", stages.name);
        KeySchema::new(stages.name, STAGE.schema(), help)
    });
    [with_scene_choice(SCRIPT.schema()).with(stage.clone()), BEGIN.schema().with(stage)]
}
