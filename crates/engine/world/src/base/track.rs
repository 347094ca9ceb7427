//! The recorded path of one entity, which can be replayed as a ghost.

use serde::{Deserialize, Serialize};

use super::math::Pose;
use super::time::DT;

/// The poses that an entity passed through, at even intervals.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Track {
    /// The number of ticks that were recorded.
    pub ticks: u32,
    /// One pose for every [`Self::TICKS_PER_POSE`] ticks, starting with the first tick's.
    pub poses: Vec<Pose>,
}

impl Track {
    /// Poses are kept at 15 Hz, which is enough once they are interpolated.
    pub const TICKS_PER_POSE: u32 = 6;

    /// Records one more tick, in which the entity is at `pose`.
    pub fn record(&mut self, pose: Pose) {
        if self.ticks.is_multiple_of(Self::TICKS_PER_POSE) {
            self.poses.push(pose);
        }
        self.ticks += 1;
    }

    /// The entity's pose this long after the first tick, or `None` after the last stored pose.
    pub fn pose_at(&self, seconds: f32) -> Option<Pose> {
        let position = seconds.max(0.0) / (Self::TICKS_PER_POSE as f32 * DT);
        let index = position as usize;
        let before = self.poses.get(index)?;
        let after = self.poses.get(index + 1)?;
        Some(before.lerp(*after, position - index as f32))
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_track_replays_the_positions_between_its_stored_poses() {
        let mut track = Track::default();
        for tick in 0..60 {
            track.record(Pose::new(Vec3::X * tick as f32, 0.0, 0.0));
        }
        assert!((track.pose_at(20.0 * DT).unwrap().pos.x - 20.0).abs() < 1e-3);
        assert_eq!(track.pose_at(60.0 * DT), None);
    }
}
