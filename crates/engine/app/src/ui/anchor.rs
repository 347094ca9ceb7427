//! Where a sheet that the player must read is put.

use glam::{Vec3, Vec3Swizzles};
use onigokko_world::Pose;
use onigokko_world::math::{turn_between, yaw_of};

/// In a headset it stays where it was put until it is out of sight. On a screen it follows the view.
#[derive(Default)]
pub struct Anchor(Option<Pose>);

impl Anchor {
    pub const DISTANCE: f32 = 1.3;
    /// At that distance a 56-point capital is 1.6° high.
    pub const METRES_A_POINT: f32 = 0.00093;
    /// A player who is looking at their feet does not get a menu there.
    const STEEPEST: f32 = 0.3;

    pub fn place(&mut self, head: Pose, immersed: bool) -> Pose {
        let is_in_sight = |pose: &Pose| {
            let (direction, distance) = (pose.pos - head.pos).normalize_and_length();
            let turn = turn_between(head.yaw(), yaw_of(direction.xz()));
            immersed && turn.abs() < 1.1 && (distance / Self::DISTANCE - 1.0).abs() < 0.5
        };
        let pitch = head.forward().y.clamp(-Self::STEEPEST, Self::STEEPEST);
        let eye = if immersed { Pose::new(head.pos, head.yaw(), pitch) } else { head };
        let ahead = eye * Pose { pos: Vec3::NEG_Z * Self::DISTANCE, ..Pose::IDENTITY };
        *self.0.insert(self.0.filter(is_in_sight).unwrap_or(ahead))
    }
}
