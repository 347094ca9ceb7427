//! The component of a grabbable object.

use glam::Vec3;
use onigokko_document::{Fault, Value};
use serde::{Deserialize, Serialize};

use crate::activity::State;
use crate::scene::keys::{Field, Optional, POSITION, Schema, ValueType, angle_keys, read_pose};
use crate::scene::{Prefab, Tune};
use crate::{Id, Pose, Registry, World, joint, key_table};

/// The component for an object that a hand can grab.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Grab {
    /// The part that snaps into the fist, in the object's local space. Without a handle, the object
    /// is held wherever it was grabbed.
    pub handle: Option<Pose>,
    /// The linear velocity before this tick's physics step, for detecting bumps.
    #[serde(rename = "velocity")]
    pub(super) velocity_before_step: Vec3,
    /// Ticks left before another bump can be reported.
    #[serde(rename = "quiet")]
    pub(super) bump_cooldown_ticks: u32,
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
