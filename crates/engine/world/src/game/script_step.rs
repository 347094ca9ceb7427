//! What a game needs in order to add a step of its own to test scripts.

use glam::Vec3;

use crate::control::Controls;
use crate::{Events, Id, Pose, World};

/// A step that a game adds to test scripts, such as `{ sail_to = "harbour" }`. Its value is an
/// entity's name or a position. Register it with [`Registry::script_step`](crate::Registry::script_step).
#[derive(Clone, Copy)]
pub struct StepKind {
    /// The step's key in a script.
    pub name: &'static str,
    /// What the step does, for the JSON schema.
    pub help: &'static str,
    /// Creates the state of one performance of the step.
    pub start: fn() -> Box<dyn ScriptStep>,
    /// Called after each tick of a recording that is being turned into a test. It returns the
    /// step's target if the player has just finished doing what the step does.
    pub recognise: fn(&World, &Events) -> Option<Place>,
}

/// One performance of a [`StepKind`].
pub trait ScriptStep {
    /// Looks at the world, and fills in `plan` for the next tick. A step cannot change the world
    /// itself, so it can do only what a player could.
    fn act(&mut self, world: &World, target: StepTarget, plan: &mut StepPlan) -> StepStatus;
}

/// An entity or a position.
#[derive(Debug, Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Place {
    Entity(Id),
    Point(Vec3),
}

/// The target of a step, as it is in the current tick.
#[derive(Debug, Clone, Copy)]
pub struct StepTarget {
    /// The entity, or `None` if the script gave a position.
    pub id: Option<Id>,
    /// The pose of the centre of the target's base.
    pub pose: Pose,
    /// The size of the target's bounding box in metres. It is zero for a position.
    pub size: Vec3,
}

impl StepTarget {
    /// The centre of the target's bounding box.
    pub fn centre(&self) -> Vec3 {
        self.pose.transform(Vec3::Y * self.size.y / 2.0)
    }

    /// The distance in metres from `point` to the target's bounding box, which is zero inside it.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        let from_centre = self.pose.rot.conjugate() * (point - self.centre());
        (from_centre.abs() - self.size / 2.0).max(Vec3::ZERO).length()
    }
}

/// What a [`ScriptStep`] wants the player to do in one tick.
#[derive(Debug, Clone, Copy, Default)]
pub struct StepPlan {
    /// The game's stick and the buttons. The engine sets the walk stick and the grips itself.
    pub controls: Controls,
    /// A point to turn the head towards.
    pub look_at: Option<Vec3>,
    /// A point on the ground to walk to, round any obstacles.
    pub walk_to: Option<Vec3>,
}

/// How far a step has got.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum StepStatus {
    /// The step is under way.
    Working,
    /// The step is on its way somewhere. This time does not count towards the default timeout.
    Travelling,
    /// The step cannot go on at present, for this reason. If it times out, that is the cause given.
    Blocked(String),
    /// The step is finished. This tick's plan is not used.
    Done,
    /// The step can never be done, for this reason.
    Failed(String),
}

/// Describes a game's own projectile, which an empty hand fires where it points when the select
/// button is released. The `throw_at` step of a script uses it.
#[derive(Clone, Copy)]
pub struct Shooting {
    /// Whether the player can shoot in this world.
    pub is_available: fn(&World) -> bool,
    /// The name of the event whose `id` is the entity that a shot has hit.
    pub hit_event: &'static str,
}
