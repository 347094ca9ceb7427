//! Places a menu or a notice in front of the player.

use glam::{Vec3, Vec3Swizzles};
use onigokko_world::Pose;
use onigokko_world::math::{turn_between, yaw_of};

/// The pose of a panel that the player must read. In a headset, the panel stays where it was placed
/// until it goes out of sight. In a window, it follows the view.
#[derive(Default)]
pub struct Anchor(Option<Pose>);

impl Anchor {
    /// How far from the head a panel is placed, in metres.
    pub const DISTANCE: f32 = 1.3;
    /// The size of one text point. At [`Self::DISTANCE`], a 56-point capital is 1.6° high.
    pub const METRES_PER_POINT: f32 = 0.00093;
    /// In radians. It keeps a panel near eye level even if the player is looking at their feet.
    const MAX_PITCH: f32 = 0.3;
    /// A panel is out of sight once the head has turned this many radians away from it.
    const MAX_TURN: f32 = 1.1;
    /// A panel is also moved once its distance is off by this fraction of [`Self::DISTANCE`].
    const MAX_DISTANCE_ERROR: f32 = 0.5;

    /// Returns the panel's pose for this frame, in the same space as `head`.
    ///
    /// In a headset (`immersed`), the panel stays where it is while it is in sight, and is
    /// otherwise placed ahead of the head again. In a window, it is always straight ahead.
    pub fn place(&mut self, head: Pose, immersed: bool) -> Pose {
        if let Some(pose) = self.0
            && immersed
            && Self::is_in_sight(pose, head)
        {
            return pose;
        }

        // In a headset, the panel ignores the head's roll and stays near eye level. The forward
        // vector's y is the sine of the head's pitch, which is close to the angle within this
        // limit.
        let pitch = head.forward().y.clamp(-Self::MAX_PITCH, Self::MAX_PITCH);
        let eye = if immersed { Pose::new(head.pos, head.yaw(), pitch) } else { head };
        let ahead = eye * Pose { pos: Vec3::NEG_Z * Self::DISTANCE, ..Pose::IDENTITY };
        self.0 = Some(ahead);
        ahead
    }

    /// Whether the head faces the panel closely enough, and is near enough to the reading distance,
    /// for the panel to stay where it is.
    fn is_in_sight(panel: Pose, head: Pose) -> bool {
        let (direction, distance) = (panel.pos - head.pos).normalize_and_length();
        let turn = turn_between(head.yaw(), yaw_of(direction.xz()));
        let distance_error = (distance / Self::DISTANCE - 1.0).abs();
        turn.abs() < Self::MAX_TURN && distance_error < Self::MAX_DISTANCE_ERROR
    }
}
