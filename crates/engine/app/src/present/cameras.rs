//! The cameras that look at the game from outside the player's head.

use std::time::Duration;

use glam::Vec3;
use onigokko_world::player::guest::{self, Avatar};
use onigokko_world::player::steering::yaw_and_pitch;
use onigokko_world::space::Mask;
use onigokko_world::{Id, Pose, Previous, Sim};

use super::moment::world_from_play;
use super::viewer::Viewpoint;

/// A camera that follows something looks down at it by this many radians, before any input.
const RESTING_PITCH: f32 = -0.3;
/// The range of such a camera's pitch, in radians.
const PITCH_LIMITS: [f32; 2] = [-1.3, 0.2];
/// A spectator is this many metres from the point that they look at.
const SPECTATOR_DISTANCE: f32 = 2.2;
/// That point, relative to the player's head and heading. It is to the right, so that the head does
/// not hide what the player aims at.
const SPECTATOR_FOCUS: Vec3 = Vec3::new(0.5, 0.05, 0.0);
/// A camera that scenery blocks keeps this fraction of the clear distance.
const CLEAR_FRACTION: f32 = 0.85;
/// A smoothed camera cuts instead of gliding to a place more than this many metres away.
const LONGEST_GLIDE: f32 = 4.0;

/// A camera that looks at a point from a distance, with no roll.
#[derive(Clone, Copy)]
pub struct Orbit {
    /// The point that is looked at, and the direction of the view.
    focus: Pose,
    distance: f32,
    /// The time constant with which a live camera follows this one, in seconds.
    lag: f32,
}

impl Orbit {
    /// The camera of `viewpoint`, `blend` of the way from the previous tick to the latest.
    pub fn of(sim: &Sim, viewpoint: Viewpoint, blend: f32) -> Self {
        let head = world_from_play(sim, blend) * sim.world().player().play_from_head;
        let angles = yaw_and_pitch(head.forward());
        let level_head = Pose::new(head.pos, angles.x, 0.0);
        match viewpoint {
            Viewpoint::Player => {
                Self { focus: Pose::new(head.pos, angles.x, angles.y), distance: 0.0, lag: 0.12 }
            }
            Viewpoint::Spectator => {
                let focus =
                    Pose::new(level_head.transform(SPECTATOR_FOCUS), angles.x, RESTING_PITCH);
                Self { focus, distance: SPECTATOR_DISTANCE, lag: 0.35 }
            }
            Viewpoint::Guest => Self::of_the_guest(sim, level_head, blend),
        }
    }

    /// The camera that follows the guest's avatar. A guest who has none circles the player's `head`.
    fn of_the_guest(sim: &Sim, head: Pose, blend: f32) -> Self {
        let world = sim.world();
        let id = guest::avatar(world).unwrap_or(Id::PLAYER);
        let now = world.pose(id);
        let base = world.get(id).map_or(now, |Previous(before)| before.lerp(now, blend));
        let avatar = world.get::<Avatar>(id);
        let point = avatar.map_or(head.pos, |avatar| base.pos + Vec3::Y * avatar.height);
        let Avatar { distance, chase, .. } = avatar.unwrap_or_default();

        match world.guest().filter(|_| !chase) {
            Some(guest) => {
                let pitch = (RESTING_PITCH + guest.pitch).clamp(PITCH_LIMITS[0], PITCH_LIMITS[1]);
                Self { focus: Pose::new(point, guest.yaw, pitch), distance, lag: 0.03 }
            }
            None => {
                Self { focus: Pose::new(point, base.yaw(), RESTING_PITCH), distance, lag: 0.15 }
            }
        }
    }

    /// This camera after it has followed `target` for `elapsed`.
    pub fn follow(self, target: Self, elapsed: Duration) -> Self {
        if self.distance != target.distance
            || self.focus.pos.distance(target.focus.pos) > LONGEST_GLIDE
        {
            return target;
        }
        let amount = 1.0 - (-elapsed.as_secs_f32() / target.lag).exp();
        let between = self.focus.lerp(target.focus, amount);
        // Blending two rotations that have no roll can give one that has some.
        let angles = yaw_and_pitch(between.forward());
        Self { focus: Pose::new(between.pos, angles.x, angles.y), ..target }
    }

    /// The camera's pose in the world. It comes nearer if scenery would be in the way.
    pub fn pose(self, sim: &Sim) -> Pose {
        if self.distance == 0.0 {
            return self.focus;
        }
        let behind = |distance: f32| self.focus.transform(Vec3::Z * distance);
        let hit = sim.world().cast_ray(
            self.focus.pos,
            behind(self.distance / CLEAR_FRACTION),
            Mask::SCENERY,
        );
        // The ray may start inside an avatar that is itself a piece of scenery.
        let hit = hit.filter(|hit| Some(hit.id) != guest::avatar(sim.world()));
        Pose {
            pos: behind(hit.map_or(self.distance, |hit| hit.distance * CLEAR_FRACTION)),
            ..self.focus
        }
    }
}
