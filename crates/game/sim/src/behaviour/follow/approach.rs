//! Decides where a follower walks: straight at its goal, along a route, or nowhere.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::component::{ELBOW_ROOM, Follow, Goal, StuckDetector};
use super::trail::Trail;
use crate::math::{lift, smoothstep};
use crate::navigation::Routes;
use crate::space::character_controller::{SEPARATION_SPEED, Walker};
use crate::space::{Reach, Solid, Space};
use crate::{DT, Id, World};

/// A follower at rest sets off only once its goal is this many metres beyond the stopping distance.
/// Otherwise every small movement of the head would make it shuffle.
const SET_OFF_MARGIN: f32 = 0.05;
/// A walking follower has arrived once it is within this many metres of the stopping distance.
const ARRIVAL_TOLERANCE: f32 = 1e-4;
/// A flanking follower walks straight at its goal for this many metres before it stops.
const STRAIGHT_WITHIN: f32 = 0.8;
/// It veers by its whole angle while it has more than this many metres to go.
const VEERS_FULLY_BEYOND: f32 = 2.5;
/// Each follower updates its route ten times a second. They take turns, to spread the cost.
const TICKS_BETWEEN_ROUTES: u64 = 9;

/// The player, as every follower sees them in this tick.
#[derive(Clone, Copy)]
pub(super) struct ChaseTarget {
    /// The point directly below the head, at the height of the player's feet.
    pub feet: Vec3,
    trail: Trail,
    /// Followers hold still while the head is not tracked.
    pub is_tracked: bool,
    body: Solid,
    /// The head's horizontal speed, in m/s.
    speed: f32,
}

impl ChaseTarget {
    /// Reads the player's state, and updates their [`Trail`].
    pub fn observe(world: &mut World, tick: u64) -> Self {
        let player = world.player();
        let feet = lift(player.world_from_head().spot(), world.pose(Id::PLAYER).pos.y);
        Self {
            feet,
            trail: Trail::update(world, tick, feet),
            is_tracked: player.tracked,
            body: world.player_body(),
            speed: player.head_speed + world.velocity(Id::PLAYER).xz().length(),
        }
    }
}

/// Where one follower stands in relation to its goal, at the start of a tick.
pub(super) struct Approach {
    id: Id,
    walker: Walker,
    feet: Vec3,
    pub goal: Goal,
    /// The horizontal distance to the goal, in metres.
    pub distance: f32,
    /// The follower's body and the player's overlap in height.
    is_level_with_player: bool,
    /// The follower is close enough to the player to stop, but there is a wall between them.
    is_walled_off: bool,
    /// The goal is too far above or below the follower to be reached from here.
    is_on_another_storey: bool,
}

impl Approach {
    /// Measures where the follower `id`, standing at `feet`, is in relation to its goal.
    #[inline]
    pub fn new(
        space: &Space,
        id: Id,
        walker: Walker,
        feet: Vec3,
        follow: &Follow,
        target: &ChaseTarget,
    ) -> Self {
        let goal = follow.goal(walker.radius, target.feet.xz());
        let distance = feet.xz().distance(goal.spot);

        let is_level_with_player =
            feet.y < target.body.top && target.body.bottom <= feet.y + walker.height;
        // The follower is near enough to the player to stop, but has no line of sight to them. It
        // must then walk around the obstacle instead of stopping.
        let is_walled_off = follow.destination.is_none()
            && distance <= goal.stop_distance + SET_OFF_MARGIN
            && is_level_with_player
            && !space.reaches(Reach::from_shoulder(id, feet, walker.height), &target.body);
        let is_on_another_storey = match follow.destination {
            Some(destination) => (destination.height - feet.y).abs() > walker.height,
            None => !is_level_with_player,
        };

        Self {
            id,
            walker,
            feet,
            goal,
            distance,
            is_level_with_player,
            is_walled_off,
            is_on_another_storey,
        }
    }

    /// Sets the point that the follower walks towards in this tick, or clears it to stand still.
    #[inline]
    pub fn update_waypoint(
        &self,
        follow: &mut Follow,
        is_busy: bool,
        target: &ChaseTarget,
        routes: &mut Routes,
        tick: u64,
    ) {
        if target.is_tracked && self.needs_to_walk(follow) && !is_busy && !follow.waits {
            // Walk to the next corner of the route, or straight to its end if there is no corner.
            let end = self.end_of_route(follow, target);
            let corner = self.next_corner(follow, end, target, routes, tick);
            follow.is_on_a_detour = corner.is_some();
            follow.waypoint = Some(corner.unwrap_or_else(|| self.veer(follow, end.xz())));
        } else {
            follow.waypoint = None;
        }

        // A follower that is directly above or below its goal, with no route to it, stands still.
        let is_at_goal = self.distance <= self.goal.stop_distance + ARRIVAL_TOLERANCE;
        if is_at_goal && !follow.is_on_a_detour && !self.is_walled_off {
            follow.waypoint = None;
        }

        // Progress is checked only when the waypoint is not the goal itself. A follower that has a
        // clear line to its goal and does not move is just waiting behind others, and is not stuck.
        if follow.waypoint.is_some_and(|waypoint| waypoint != self.goal.spot) {
            follow.stuck_detector.update(self.feet.xz(), follow.speed);
        } else {
            follow.stuck_detector = StuckDetector::default();
        }
    }

    /// Turns the straight line to `end` by the follower's flanking angle, and returns its new end.
    ///
    /// A follower that keeps a fixed angle to its goal spirals in on it. Each has its own angle, so
    /// a crowd that came through one gate arrives from all sides.
    #[inline]
    fn veer(&self, follow: &mut Follow, end: Vec2) -> Vec2 {
        if follow.flank == 0.0 || follow.destination.is_some() {
            return end;
        }
        // Only the straight line is known to be clear, so a follower that is held up takes that.
        if follow.is_stopped_by_scenery || follow.stuck_detector.is_stuck {
            follow.flank = 0.0;
            return end;
        }
        let distance_left = self.distance - self.goal.stop_distance;
        if distance_left <= STRAIGHT_WITHIN {
            return end;
        }
        let angle = follow.flank * smoothstep(STRAIGHT_WITHIN, VEERS_FULLY_BEYOND, distance_left);
        let here = self.feet.xz();
        here + Vec2::new(libm::cosf(angle), libm::sinf(angle)).rotate(end - here)
    }

    /// Whether the follower is still too far from its goal, or is cut off from it.
    fn needs_to_walk(&self, follow: &Follow) -> bool {
        // A standing follower needs a larger margin to set off than a walking one needs to stop, so
        // that it does not shuffle with every small movement of the player's head.
        let is_walking = follow.waypoint.is_some();
        let margin = if is_walking { ARRIVAL_TOLERANCE } else { SET_OFF_MARGIN };
        self.is_walled_off
            || self.is_on_another_storey
            || self.distance > self.goal.stop_distance + margin
    }

    /// The last point of the follower's route: the player's feet, or a point beside its destination
    /// (such as a lantern) if it has one.
    fn end_of_route(&self, follow: &Follow, target: &ChaseTarget) -> Vec3 {
        if follow.destination.is_none() {
            return target.feet;
        }
        // A destination is itself an obstacle, so the route ends beside it.
        let short_by = self.goal.stop_distance - SET_OFF_MARGIN;
        lift(self.goal.spot.move_towards(self.feet.xz(), short_by), self.feet.y)
    }

    /// The next corner of the route, or `None` if the follower should walk straight at `end`.
    ///
    /// Routing is costly, so each follower asks for a route only once in [`TICKS_BETWEEN_ROUTES`]
    /// ticks, or when it sets off or reaches a corner.
    fn next_corner(
        &self,
        follow: &Follow,
        end: Vec3,
        target: &ChaseTarget,
        routes: &mut Routes,
        tick: u64,
    ) -> Option<Vec2> {
        // Adding the id staggers the followers' turns. Between its turns, a walking follower keeps
        // its last answer: either to walk straight, or to head for a corner that it has not yet
        // reached.
        let is_turn_to_route = (tick + u64::from(self.id.0)).is_multiple_of(TICKS_BETWEEN_ROUTES);
        if !is_turn_to_route && let Some(waypoint) = follow.waypoint {
            if !follow.is_on_a_detour {
                return None;
            }
            if waypoint.distance(self.feet.xz()) > follow.speed * DT {
                return Some(waypoint);
            }
        }

        let goal_pos =
            follow.destination.map_or(end, |destination| lift(self.goal.spot, destination.height));
        // The player's recent positions let the router reuse its search while the player moves.
        let trail = follow.destination.is_none().then_some(target.trail.0);
        routes.next_waypoint(self.walker, self.feet, goal_pos, trail)
    }

    /// The step that the follower wants to take in this tick, before the crowd and scenery limit
    /// it.
    #[inline]
    pub fn wanted_motion(&self, follow: &Follow) -> Vec2 {
        // The step is normally shortened so as to end at the stopping distance. That limit is
        // dropped on the way around a wall or to another storey, where the straight-line distance
        // is misleading.
        let is_going_around =
            follow.is_on_a_detour && (self.is_walled_off || self.is_on_another_storey);
        let distance_left = if is_going_around {
            f32::INFINITY
        } else {
            (self.distance - self.goal.stop_distance).max(0.0)
        };
        let longest_step = (follow.speed * DT).min(distance_left);
        follow.waypoint.map_or(Vec2::ZERO, |waypoint| {
            (waypoint - self.feet.xz()).clamp_length_max(longest_step)
        })
    }

    /// The closest to the player's head that the follower's centre may end this tick, in metres.
    #[inline]
    pub fn min_head_distance(&self, follow: &Follow, target: &ChaseTarget) -> f32 {
        // There is no limit if a wall or a difference in height already separates the two.
        if !self.is_level_with_player || self.is_walled_off {
            return 0.0;
        }
        let head_distance = self.feet.xz().distance(target.feet.xz());
        // There are two limits. The follower does not walk closer than its `gap`. If the player
        // steps inside that gap, the follower stays put, and backs away only once the head is
        // within the smaller `elbow_room`.
        let elbow_room = self.walker.radius + follow.gap.min(ELBOW_ROOM);
        let wanted = head_distance.clamp(elbow_room, self.walker.radius + follow.gap);

        // The follower backs away only a little faster than the head moves, so that it never jumps.
        let farthest_retreat = head_distance + (target.speed + SEPARATION_SPEED) * DT;
        wanted.min(farthest_retreat)
    }
}
