//! Grabbable objects: their component and their collision events.

use glam::Vec3;
use onigokko_document::{Fault, Value};
use serde::{Deserialize, Serialize};

use super::state::{Hold, Side};
use crate::scene::keys::{Field, Optional, POSITION, Schema, ValueType, angle_keys, read_pose};
use crate::scene::{Prefab, Tune};
use crate::space::Body;
use crate::{DT, Events, GRAVITY, Id, Pose, Registry, World, joint, key_table};

/// The smallest change of velocity in one tick, in metres per second, that counts as a bump.
const MIN_BUMP_SPEED: f32 = 0.4;
/// After an impact, no bump is reported for this many ticks, so that scraping does not rattle.
const BUMP_COOLDOWN_TICKS: u32 = 8;

/// The component for an object that a hand can grab.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Grab {
    /// The part that snaps into the fist, in the object's local space. Without a handle, the object
    /// is held wherever it was grabbed.
    pub handle: Option<Pose>,
    /// The linear velocity before this tick's physics step, for detecting bumps.
    #[serde(rename = "velocity")]
    velocity_before_step: Vec3,
    /// Ticks left before another bump can be reported.
    #[serde(rename = "quiet")]
    bump_cooldown_ticks: u32,
}

/// The event sent when a grabbable object hits something.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bumped {
    /// The grabbable object.
    pub id: Id,
    /// The object's centre, in world space.
    pub pos: Vec3,
    /// How much the object's velocity changed, in metres per second.
    pub speed: f32,
    /// The hand that holds the object, if any. If both do, this is the main hand.
    pub hand: Option<Side>,
}

key_table! {
    /// The table of a `handle`, apart from its angles.
    const HANDLE: HandleKeys = "handle" {
        /// In metres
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
    let options = game.component::<Grab>("grab").only_on(Prefab::has::<Grab>);
    options.makes_dynamic = true;
    options
        .needs("no `handle`, since a joint keeps it from coming to the hand", |prefab, value| {
            !joint::has_joint(prefab) || value.field("handle").is_none()
        });
}

/// Records the velocity of every grabbable object.
pub(super) fn before_physics(world: &mut World) {
    for (id, mut grab) in world.all::<Grab>() {
        let Some(body) = world.get::<Body>(id) else { continue };
        let [velocity, _] = world.space.physics.velocity(body);
        grab.velocity_before_step = velocity;
        world.set(id, grab);
    }
}

/// Sends [`Bumped`] for each grabbable object whose velocity a contact changed sharply.
pub(crate) fn after_physics(world: &mut World, events: &mut Events) {
    for (id, mut grab) in world.all::<Grab>() {
        let Some(body) = world.get::<Body>(id) else { continue };
        let physics = &world.space.physics;
        let [velocity, _] = physics.velocity(body);
        let speed = velocity.distance(grab.velocity_before_step);
        // Gravity alone changes the velocity by `GRAVITY * DT` in each tick, which is not a bump.
        let has_hit = speed > MIN_BUMP_SPEED + GRAVITY * DT && physics.is_touching(id, body);

        if has_hit && grab.bump_cooldown_ticks == 0 {
            let holds_object =
                |side: &Side| Hold::of(world, *side).is_some_and(|hold| hold.id == id);
            let hand = [Side::Right, Side::Left].into_iter().find(holds_object);
            let pos = world.pose(id).transform(Vec3::Y * body.size.y / 2.0);
            events.push(Bumped { id, pos, speed, hand });
        }

        grab.bump_cooldown_ticks =
            if has_hit { BUMP_COOLDOWN_TICKS } else { grab.bump_cooldown_ticks.saturating_sub(1) };
        world.set(id, grab);
    }
}
