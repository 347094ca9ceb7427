//! Lets a fingertip hold a jointed body in, such as a sprung button.
//!
//! A real finger meets no resistance, so it sinks into a button that has reached its stop. A press
//! therefore remembers the face that the finger came in by, and keeps that face ahead of the finger
//! until the finger withdraws or slides off.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::space::Body;
use crate::{DT, Id, Pose, World};

/// The fingertip's radius, in metres.
pub(super) const FINGERTIP_RADIUS: f32 = 0.025;
/// The greatest force that a fingertip applies, in newtons.
pub(super) const MAX_FORCE: f32 = 120.0;
/// A press ends when the fingertip is this many metres clear of the face.
const RELEASE_GAP: f32 = 0.01;
/// A press also ends when the fingertip has gone this many metres past the face.
const MAX_DEPTH: f32 = 0.15;
/// A face that is behind the fingertip catches up at this speed, in metres per second.
const CATCH_UP_SPEED: f32 = 0.3;

/// A fingertip that is pressing on a jointed body.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Press {
    id: Id,
    /// A point on the face that is pressed, in the body's own frame.
    point: Vec3,
    /// The unit direction into that face, in the body's own frame.
    direction: Vec3,
    /// Where the fingertip was in the last tick, in world space.
    last_fingertip: Vec3,
}

impl Press {
    /// Begins a press on the body `id` at `pose`. The other arguments are in world space.
    pub fn new(id: Id, pose: Pose, point: Vec3, direction: Vec3, last_fingertip: Vec3) -> Self {
        let body_from_world = pose.inverse();
        let point = body_from_world.transform(point);
        Self { id, point, direction: body_from_world.rot * direction, last_fingertip }
    }

    /// Pushes the pressed body, such as a button, for one tick, so that its face stays ahead of the
    /// fingertip. `fingertip` is in world space, and may have sunk into the body.
    ///
    /// Returns the press for the next tick. Returns `None` if the fingertip has withdrawn, has slid
    /// off the face, or has gone too far through it.
    pub fn advance(self, world: &mut World, fingertip: Vec3) -> Option<Self> {
        let body = world.get::<Body>(self.id)?;
        let pose = world.pose(self.id);
        let physics = &mut world.space.physics;
        let mut direction = pose.rot * self.direction;

        // `direction` points into the face. `past_face` is how far the fingertip's centre is behind
        // the face, and is negative in front of it.
        let past_face = (fingertip - pose.transform(self.point)).dot(direction);

        // Project the fingertip onto the plane of the face, and find the body's nearest point to
        // that.
        let on_face = fingertip - direction * past_face;
        let point = physics.nearest_point(body, pose, on_face);

        // The fingertip is a ball, and `depth` is how far its leading edge is behind the face.
        let depth = past_face + FINGERTIP_RADIUS;
        let has_slid_off = point.distance(on_face) > FINGERTIP_RADIUS;
        if has_slid_off || !(-RELEASE_GAP..MAX_DEPTH).contains(&depth) {
            return None;
        }

        // While the fingertip is outside the body, the press follows the curve of its surface.
        if past_face < 0.0 {
            let nearest = physics.nearest_point(body, pose, fingertip);
            direction = (nearest - fingertip).normalize_or(direction);
        }

        // Move the face far enough to clear the fingertip in this tick, but not much faster than
        // the finger itself moves.
        let finger_speed = (fingertip - self.last_fingertip).dot(direction).max(0.0) / DT;
        let speed = (depth / DT).min(finger_speed + CATCH_UP_SPEED);
        physics.nudge(body, point, direction, speed, MAX_FORCE);
        Some(Self::new(self.id, pose, point, direction, fingertip))
    }
}
