//! Limits a follower's move to where it can go, and then applies the move to the entity.

use glam::{Vec2, Vec3Swizzles};

use super::component::{Follow, SLOWEST_WALK_FRACTION};
use super::ground_cache::{GroundCache, STEEPEST_SLOPE};
use crate::activity::{Activity, State};
use crate::math::{Rounding, face_toward, lift};
use crate::navigation::crowd::Member;
use crate::space::Solid;
use crate::{DT, GRAVITY, Pose, ticks};

/// The rate of exponential decay of a knockback, per second.
const KNOCKBACK_DAMPING: f32 = 5.0;
/// A knockback that is slower than this stops, in m/s.
const SLOWEST_KNOCKBACK: f32 = 0.05;
/// A follower does not turn to a point closer than this, whose direction is unreliable. In m².
const MIN_FACING_DISTANCE_SQUARED: f32 = 1e-4;
/// A held-up follower stays in its walk state for at least this long, so that its animation does
/// not flicker in a queue that stops and starts.
const SHORTEST_WALK_TICKS: u32 = ticks(0.15);

/// What one follower has planned for this tick, apart from its entry in the crowd.
pub(super) struct PlannedMove {
    pub ground: GroundCache,
    /// The horizontal velocity from a knockback, in m/s.
    pub knockback: Vec2,
    /// The longest drop that the follower walks off, in metres.
    pub max_drop: f32,
    pub rounding: Rounding,
    /// The closest to the player's head that the follower's centre may end up, in metres.
    pub min_head_distance: f32,
    /// The point that the follower turns to when it is not walking.
    pub look_at: Option<Vec2>,
    /// The follower is attacking or staggering.
    pub is_busy: bool,
}

impl PlannedMove {
    /// Corrects a position that the follower wants to move to. `spot` is first pushed out to the
    /// minimum distance from the player's `head`, and is then limited by obstacles and ledges.
    pub fn confine(&self, solids: &[Solid], mut spot: Vec2, head: Vec2) -> Vec2 {
        if spot.distance_squared(head) < self.min_head_distance * self.min_head_distance {
            spot = head + (spot - head).normalize_or(Vec2::NEG_Y) * self.min_head_distance;
        }
        self.confine_to_scenery(solids, spot)
    }

    /// The position that the follower reaches if it tries to move to `spot`, given only the
    /// scenery.
    fn confine_to_scenery(&self, solids: &[Solid], spot: Vec2) -> Vec2 {
        if spot == self.ground.feet.xz() {
            return spot;
        }
        if self.ground.is_in_the_open() {
            return self.ground.clamp_to_travel(spot);
        }
        self.confine_to_obstacles(solids, spot)
    }

    /// Slides the follower towards `spot` along any obstacles, and stops it at a ledge.
    ///
    /// This is never inlined, so that the loops over a large crowd on open ground stay small.
    #[inline(never)]
    fn confine_to_obstacles(&self, solids: &[Solid], spot: Vec2) -> Vec2 {
        let feet = self.ground.feet;
        let spot = self.ground.slide(solids, spot);
        // On a navmesh, sliding has already kept the follower away from ledges.
        if self.ground.foothold.is_some() {
            return spot;
        }

        // A follower does not walk off a ledge, though it can be knocked off one.
        let has_ground_at = |spot| {
            self.ground.ground_height(solids, spot).is_some_and(|top| top >= feet.y - self.max_drop)
        };
        let is_knocked = self.knockback != Vec2::ZERO;
        let would_walk_off_ledge = !is_knocked && !has_ground_at(spot) && has_ground_at(feet.xz());
        if would_walk_off_ledge { feet.xz() } else { spot }
    }

    /// Moves the follower to `member.spot`, its position after the crowd has been separated. Also
    /// turns it, sets its height, and switches between its walking and idle states.
    #[inline]
    pub fn apply(
        &self,
        solids: &[Solid],
        member: &Member,
        follow: &mut Follow,
        pose: &mut Pose,
        activity: &mut Activity,
    ) {
        let moved = member.spot - pose.spot();
        let stride = moved.length();
        // The follower counts as walking only if it made real progress in the direction it wanted.
        let is_walking = follow.waypoint.is_some()
            && member.motion != Vec2::ZERO
            && moved.dot(member.motion.normalize_or_zero())
                > follow.speed * DT * SLOWEST_WALK_FRACTION;
        follow.is_stopped_by_scenery =
            !is_walking && self.is_blocked_by_scenery(solids, follow, pose.spot());
        follow.rounding = self.rounding;

        // A walking follower faces its waypoint, and a standing one faces its goal.
        let look_at = if is_walking { follow.waypoint } else { self.look_at };
        if let Some(look_at) = look_at {
            let toward = look_at - pose.spot();
            if toward.length_squared() > MIN_FACING_DISTANCE_SQUARED {
                pose.rot = face_toward(pose.rot, toward, follow.turn_rate * DT);
            }
        }

        self.stand_or_fall(solids, member.spot, stride, follow, pose);

        if is_walking {
            activity.enter(State::WALK);
            activity.travel(stride);
        } else if !self.is_busy
            && (activity.age >= SHORTEST_WALK_TICKS || follow.waypoint.is_none())
        {
            activity.enter(State::IDLE);
        }
    }

    /// Whether scenery or a ledge would stop a step from `from`, even with no other followers
    /// around.
    #[inline]
    fn is_blocked_by_scenery(&self, solids: &[Solid], follow: &Follow, from: Vec2) -> bool {
        let Some(waypoint) = follow.waypoint else { return false };
        if self.ground.is_in_the_open() {
            return false;
        }
        let wanted = (waypoint - from).clamp_length_max(follow.speed * DT);
        let possible = self.confine_to_scenery(solids, from + wanted) - from;
        // The step is blocked if only a small fraction of it is possible in the wanted direction.
        possible.dot(wanted) < wanted.length_squared() * SLOWEST_WALK_FRACTION
    }

    /// Puts the follower at `spot`, either on the ground or falling, and damps its knockback.
    #[inline]
    fn stand_or_fall(
        &self,
        solids: &[Solid],
        spot: Vec2,
        stride: f32,
        follow: &mut Follow,
        pose: &mut Pose,
    ) {
        let knockback = if self.knockback.length_squared() < SLOWEST_KNOCKBACK * SLOWEST_KNOCKBACK {
            Vec2::ZERO
        } else {
            self.knockback * libm::expf(-KNOCKBACK_DAMPING * DT)
        };

        let vertical_speed = follow.free_velocity.y - GRAVITY * DT;
        let height_after_fall = pose.pos.y + vertical_speed * DT;
        // `None` here means that the follower is in the air. It is on the ground if it is on the
        // navmesh, or if this tick's fall reaches the ground. A drop no steeper than a walkable
        // slope over `stride`, the distance just moved, also counts, so that it does not bounce
        // downhill.
        let ground_height = self.ground.ground_height(solids, spot).filter(|&top| {
            self.ground.foothold.is_some() || top >= height_after_fall - stride * STEEPEST_SLOPE
        });

        follow.free_velocity =
            lift(knockback, if ground_height.is_some() { 0.0 } else { vertical_speed });
        pose.pos = lift(spot, ground_height.unwrap_or(height_after_fall));
    }
}
