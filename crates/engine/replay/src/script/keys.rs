//! The keys of a script.

use glam::{Quat, Vec2, Vec3};
use onigokko_world::rules::condition::condition_keys;
use onigokko_world::scene::keys::{
    Choice, Flag, KeySchema, Number, Numbers, POSITION, Raw, Required, Rotation, Schema,
    TableSchema, Text, Time, ValueType, Variant, Whole, angle_keys,
};
use onigokko_world::{Difficulty, Movement, Registry, Turning, key_table};

use crate::expectation::EXPECT;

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
const GRIP_POSE: Raw = Raw(|| Schema::Flag.or(with_rotation(GRIP.schema())));

key_table! {
    /// The top level of a script, apart from the keys that choose its scene.
    pub(super) const SCRIPT: ScriptKeys = "script" {
        /// The version of the script format, which is 1
        version: u64 = Whole(1..=VERSION),
        /// A recording to start from. It gives the seed, and the scene unless the script names one
        start: String = Text,
        /// The `start` recording's own inputs are played up to this time, in seconds
        start_at: u64 = Time,
        /// The time at which the run ends, in seconds
        seconds: u64 = Time,
        /// The seed for all randomness in the simulation
        seed: u64 = SEED,
        /// The difficulty at which the game is played
        difficulty: Difficulty = Variant,
        /// Lets the bot play until the game ends
        bot: Raw = Raw(|| Schema::Flag.or(BOT.schema())),
        /// What the player does. Each value holds until it is set again
        input: Raw = Raw(|| Schema::list(with_scene_choice(INPUT.schema()))),
        /// What the player does, as steps that name things. They are performed in order
        step: Raw = Raw(|| Schema::list(Schema::Named("step"))),
        /// Also checks what must hold in any run, such as that nothing passes through a wall
        invariants: bool = Flag,
        /// The checks that the run must pass
        expect: Raw = Raw(|| Schema::list(EXPECT.schema().with(condition_keys()))),
    }

    /// The table form of `bot`.
    pub(super) const BOT: BotKeys = "bot" {
        /// Something that the bot never does, as a handicap
        never: String = Text,
    }

    /// The keys that choose a scene, at the top level or in an `[[input]]`.
    pub(super) const SCENE_CHOICE: SceneChoiceKeys = "scene_choice" {
        /// A built-in scene's name, or a path from this file's folder. An input hot-reloads it
        scene: Raw = Raw(|| Schema::Named("scene_name")),
        /// The full text of a scene, to use instead of `scene`
        scene_text: String = Text,
        /// Bounding boxes that stand in for the scene's model files
        measurements: Raw = Raw(|| Schema::list(MEASUREMENT.schema())),
        /// Model files to use instead of the ones that the scene names
        models: Raw = Raw(|| Schema::list(MODEL_FILE.schema())),
    }

    /// One table of `models`.
    pub(super) const MODEL_FILE: ModelFileKeys = "model_file" {
        /// The kind of the entities whose model is replaced
        kind: String = Required(Text),
        /// The `model` key that those entities have in the scene
        model: String = Text,
        /// The model file to read instead, as a path from this file's folder
        file: String = Required(Text),
    }

    /// One table of `measurements`.
    pub(super) const MEASUREMENT: MeasurementKeys = "measurement" {
        /// The kind of the entities that use the model
        kind: String = Required(Text),
        /// The `model` key that those entities have in the scene
        model: String = Text,
        /// The path of the model file, from this file's folder
        name: String = Required(Text),
        /// The minimum corner of the model's bounding box
        min: Vec3 = Required(CORNER),
        /// The maximum corner of the model's bounding box
        max: Vec3 = Required(CORNER),
        /// A level's collision triangles, compressed and encoded as Base64
        triangles: String = Text,
    }

    /// An `[[input]]`, apart from the game's own controls and the keys that choose a scene.
    pub(super) const INPUT: InputKeys = "input" {
        /// The time at which this input applies, in seconds
        at: u64 = Time,
        /// The head's pose, in the play space
        head: Raw = Raw(|| with_rotation(HEAD.schema()).into()),
        /// Whether the head is tracked
        tracked: bool = Flag,
        /// The off hand's pose, or false for no hand
        left: Raw = TRACKED_HAND,
        /// The main hand's pose, or false for no hand
        right: Raw = TRACKED_HAND,
        /// The pose of the off hand's fist relative to `left`, or false for none
        grip_left: Raw = GRIP_POSE,
        /// The pose of the main hand's fist relative to `right`, or false for none
        grip_right: Raw = GRIP_POSE,
        /// The walk stick's position as [right, forward], each from -1 to 1
        walk: Vec2 = AXES,
        /// The turn stick's position, from -1 (left) to 1 (right)
        turn: f32 = Number(-1.0..=1.0),
        /// Whether the jump button is down. The player jumps when it is pressed
        jump: bool = Flag,
        /// Whether the off hand's grip is closed
        grab_left: bool = Flag,
        /// Whether the main hand's grip is closed
        grab_right: bool = Flag,
        /// The second player's controls, or false when they leave
        guest: Raw = Raw(|| Schema::Flag.or(guest_schema())),
        /// Whether the player aims with the head or with the hand
        aim: bool = Choice(&[("head", true), ("hand", false)]),
        /// Whether pointing mode is on
        pointing: bool = Flag,
        /// For this tick, letting go of a button has no effect
        interrupted: bool = Flag,
        /// Whether the turn stick turns by fixed angles or smoothly
        turning: Turning = Variant,
        /// Whether the walk stick walks or teleports
        movement: Movement = Variant,
        /// Whether the view narrows while moving
        vignette: bool = Flag,
        /// Whether aim assist is on
        aim_help: bool = Flag,
        /// The angle of a snap turn in degrees, or 0 for the scene's own
        snap_angle: f32 = Number(0.0..=180.0),
        /// Whether the game shows its lessons
        show_lessons: bool = Flag,
        /// The names of the lessons that the player has already learnt
        known_lessons: Raw = Raw(|| Schema::list(Schema::Text)),
        /// Restarts the scene. This happens once
        begin: Raw = Raw(|| BEGIN.schema().into()),
        /// Starts over as a new run would, with every input at its default. This happens once
        reset: Raw = Raw(|| Schema::Flag.or(RESET.schema())),
        /// Puts the player back at the start. This happens once
        recentre: bool = Flag,
        /// Imitates recentring in the OpenXR runtime. This happens once
        runtime_recentre: bool = Flag,
    }

    /// An input's `begin`, apart from its stage.
    pub(super) const BEGIN: BeginKeys = "begin" {
        /// The seed for all randomness in the simulation
        seed: u64 = SEED,
        /// The difficulty of the new game
        difficulty: Difficulty = Variant,
        /// Whether the new game is in endless mode
        endless: bool = Flag,
    }

    /// An input's `reset`.
    pub(super) const RESET: ResetKeys = "reset" {
        /// The seed for all randomness in the simulation
        seed: u64 = SEED,
    }

    /// An input's `head`, apart from its rotation.
    pub(super) const HEAD: HeadKeys = "pose" {
        /// The head's position, in metres
        pos: Vec3 = POSITION,
    }

    /// An input's `left` or `right`, apart from its rotation.
    pub(super) const HAND: HandKeys = "hand" {
        /// The position of the hand's fingertip, in metres
        pos: Vec3 = POSITION,
        /// The velocity in metres per second of the hand's grip, or of its fingertip if it has no grip
        velocity: Vec3 = Numbers(-MAX_HAND_SPEED..=MAX_HAND_SPEED),
    }

    /// An input's `grip_left` or `grip_right`, apart from its rotation.
    pub(super) const GRIP: GripKeys = "grip" {
        /// The centre of the fist in metres, measured from the fingertip along the hand's own axes
        pos: Vec3 = POSITION,
    }

    /// The key that can replace the angles of a head, a hand or a grip.
    pub(super) const ROTATION: RotationKeys = "rotation" {
        /// The rotation as a quaternion `[x, y, z, w]`, to use instead of the angles
        quat: Quat = Rotation,
    }
}

/// The keys of an input's `guest`, apart from the game's own controls.
fn guest_schema() -> TableSchema {
    let keys = vec![
        INPUT.head.schema(),
        INPUT.walk.schema(),
        INPUT.turn.schema(),
        INPUT.jump.schema(),
        INPUT.grab_left.schema(),
        INPUT.grab_right.schema(),
    ];
    TableSchema { name: "guest_input", keys }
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
