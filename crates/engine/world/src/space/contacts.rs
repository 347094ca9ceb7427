//! The data that describes what a body is touching.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Mask;
use crate::Id;

/// Anything that touches only this bottom fraction of a body's height counts as floor, and is not a
/// contact.
pub const SOLE_FRACTION: f32 = 0.05;

/// The component of an entity that listens for contacts.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Contacts {
    /// The categories for which contacts are reported as events.
    pub told_of: Mask,
    /// The current contacts with bodies that are in `told_of` or that block this one, in id order.
    pub touching: Vec<Touch>,
    /// The entity's velocity in the last tick, in m/s. A collision in this tick has changed it since.
    #[serde(default)]
    pub(crate) last_velocity: Vec3,
}

/// A contact with another body.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Touch {
    /// The entity that is touched.
    pub other: Id,
    /// The contact point, in world space.
    pub point: Vec3,
    /// The unit direction from the other body toward this one.
    pub normal: Vec3,
    /// The penetration depth, in metres.
    pub depth: f32,
    /// The impulse of the collision, in newton-seconds.
    pub impulse: f32,
    /// The speed at which the two bodies came together in this tick, in m/s.
    #[serde(default)]
    pub closing_speed: f32,
    /// Whether the other body blocks this one.
    pub blocks: bool,
    /// Whether the contact is reported as events.
    #[serde(rename = "told")]
    pub(crate) is_reported: bool,
}

/// A contact between two of rapier's bodies, as the entity `id` feels it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct RigidContact {
    pub id: Id,
    pub other: Id,
    /// The contact point, in world space.
    pub point: Vec3,
    /// The unit direction from `other` toward `id`.
    pub normal: Vec3,
    /// How far the two overlap, in metres. It is negative if there is a gap.
    pub depth: f32,
    /// The impulse along the normal, in newton-seconds.
    pub impulse: f32,
}
