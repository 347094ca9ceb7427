//! Poses that are known to be valid.

use glam::{Quat, Vec3};
use openxr as xr;

/// A position and an orientation in the play space.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    /// In metres.
    pub position: Vec3,
    /// The identity rotation faces -Z.
    pub rotation: Quat,
}

impl Pose {
    /// Converts an OpenXR pose. Returns `None` unless its position is finite and its rotation is
    /// close to unit length, because some runtimes report zeros or NaNs instead of a pose.
    pub(crate) fn checked(xr::Posef { orientation, position }: xr::Posef) -> Option<Self> {
        let position = vector(position);
        let rotation = quaternion(orientation);
        let is_valid = position.is_finite() && (rotation.length() - 1.0).abs() < 0.01;
        is_valid.then(|| Self { position, rotation: rotation.normalize() })
    }

    /// Converts a located pose. Returns `None` unless the runtime flags both the position and the
    /// orientation as valid, and the numbers pass [`Self::checked`].
    pub(crate) fn located(location: xr::SpaceLocation) -> Option<Self> {
        let valid =
            xr::SpaceLocationFlags::POSITION_VALID | xr::SpaceLocationFlags::ORIENTATION_VALID;
        Self::checked(location.pose).filter(|_| location.location_flags.contains(valid))
    }
}

pub(crate) fn vector(xr::Vector3f { x, y, z }: xr::Vector3f) -> Vec3 {
    Vec3::new(x, y, z)
}

pub(crate) fn quaternion(xr::Quaternionf { x, y, z, w }: xr::Quaternionf) -> Quat {
    Quat::from_xyzw(x, y, z, w)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pose_needs_both_flags_and_a_real_rotation() {
        let both =
            xr::SpaceLocationFlags::POSITION_VALID | xr::SpaceLocationFlags::ORIENTATION_VALID;
        let located = |location_flags, pose| {
            Pose::located(xr::SpaceLocation { location_flags, pose }).is_some()
        };
        assert!(located(both, xr::Posef::IDENTITY));
        assert!(!located(xr::SpaceLocationFlags::ORIENTATION_VALID, xr::Posef::IDENTITY));
        assert!(!located(both, xr::Posef::default()));
    }
}
