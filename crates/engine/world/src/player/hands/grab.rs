//! The component of a grabbable object.

use glam::Vec3;
use onigokko_document::{Fault, Value};
use serde::{Deserialize, Serialize};

use crate::activity::State;
use crate::scene::keys::{
    Field, Flag, Optional, POSITION, Schema, ValueType, angle_keys, read_pose,
};
use crate::scene::{Prefab, Tune};
use crate::{Id, Pose, Registry, World, joint, key_table};

/// The component for an object that a hand can grab.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Grab {
    /// The part that snaps into the fist, in the object's local space. Without a handle, the object
    /// is held wherever it was grabbed.
    pub handle: Option<Pose>,
    /// Whether it can be taken from a distance.
    #[serde(default = "yes")]
    pub pull: bool,
    /// Whether the trigger of a player with no tracked hand tosses it, instead of using it.
    #[serde(default = "yes")]
    pub toss: bool,
    /// Whether a hand holds it with the trigger down.
    #[serde(default)]
    pub in_use: bool,
    /// The linear velocity before this tick's physics step, for detecting bumps.
    #[serde(rename = "velocity")]
    pub(super) velocity_before_step: Vec3,
    /// Ticks left before another bump can be reported.
    #[serde(rename = "quiet")]
    pub(super) bump_cooldown_ticks: u32,
}

fn yes() -> bool {
    true
}

impl Grab {
    /// This component, for an object that a mouse's or a gamepad's trigger uses.
    pub(crate) fn without_toss(self) -> Self {
        Self { toss: false, ..self }
    }
}

impl Default for Grab {
    fn default() -> Self {
        Self {
            handle: None,
            pull: true,
            toss: true,
            in_use: false,
            velocity_before_step: Vec3::ZERO,
            bump_cooldown_ticks: 0,
        }
    }
}

key_table! {
    /// The table of a `handle`, apart from its angles.
    const HANDLE: HandleKeys = "handle" {
        /// The handle's position in metres, in the object's own frame
        pos: Vec3 = POSITION,
    }
}

/// The value of `handle`.
struct HandlePose;

impl ValueType<Pose> for HandlePose {
    fn read(&self, value: Value<'_>) -> Result<Pose, Fault> {
        value.table(|table| read_pose(table, HANDLE.pos, Vec3::ZERO))
    }

    fn schema(&self) -> Schema {
        HANDLE.schema().with(angle_keys()).into()
    }
}

impl Tune for Grab {
    const HELP: &str = "A hand can take it";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("handle", Optional(HandlePose), &mut self.handle)
                .help("The part of it that goes into the fist, in its own frame"),
            Field::new("pull", Flag, &mut self.pull).help("It can be taken from a distance"),
            Field::new("toss", Flag, &mut self.toss)
                .help("With a mouse or a gamepad, the trigger tosses it instead of using it"),
        ]
    }

    fn scale(&mut self, scale: f32) {
        if let Some(handle) = &mut self.handle {
            handle.pos *= scale;
        }
    }
}

/// Registers the `grab` component, which makes its body dynamic. A jointed object may not have a
/// `handle`.
pub(super) fn register(game: &mut Registry) {
    // No system adds this component, so `only_on` refuses a rule that waits for it elsewhere.
    let options = game.component::<Grab>("grab").only_on(Prefab::has::<Grab>);
    options.makes_dynamic = true;
    options
        .needs("no `handle`, since a joint keeps it from coming to the hand", |prefab, value| {
            !joint::has_joint(prefab) || value.field("handle").is_none()
        });
}

/// Whether a hand holds the object `id`. A game ends a hold by changing the object's state, or by
/// removing its [`Grab`].
pub(super) fn is_held(world: &World, id: Id) -> bool {
    world.activity(id).state == State::HELD && world.read::<Grab>(id).is_some()
}
