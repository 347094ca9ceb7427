//! Carries walkers along with the ground that they stand on, and lets moving bodies shove them.
//!
//! It happens twice in a tick. Platforms move before the walkers do, so their riders are carried at
//! once, and then walk relative to them. Every other body moves after the walkers.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::on_foot::{CLEARANCE, OnFoot, SOLE_FRACTION};
use super::patrol::Patrol;
use super::push::nearby_solids;
use crate::input::Player;
use crate::math::lift;
use crate::space::character_controller::{Walker, slide_separating};
use crate::space::{Body, Solid};
use crate::{DT, Id, Pose, Previous, Scratch, Tick, World};

/// A walker looks this many metres around it for bodies that have run into it.
const SHOVE_MARGIN: f32 = 0.1;

/// Which bodies have just moved.
#[derive(Clone, Copy, PartialEq)]
enum Movers {
    Platforms,
    Others,
}

impl Movers {
    /// Whether the entity `id` is one of these movers.
    fn include(self, world: &World, id: Id) -> bool {
        let is_a_platform = world.read::<Patrol>(id).is_some();
        is_a_platform == (self == Self::Platforms)
    }
}

/// Moves every entity that is on foot along with its ground. Call this after everything else has
/// moved.
///
/// Rotating ground never turns the view, because that causes motion sickness.
pub fn ride(Tick { world, .. }: &mut Tick<'_>) {
    follow(world, Movers::Others);
}

/// Moves every entity that is on foot along with the moving platform that it stands on. Also moves
/// each airborne one at the horizontal velocity of the ground that it left.
pub(super) fn ride_platforms(world: &mut World) {
    follow(world, Movers::Platforms);
}

/// Moves each walker along with its ground, if that ground is one of `movers`. Also lets `movers`
/// shove the walkers that they have run into.
fn follow(world: &mut World, movers: Movers) {
    for (id, mut on_foot) in world.all::<OnFoot>() {
        let Some(body) = world.get::<Body>(id) else { continue };
        let pose = world.pose(id);

        let carrier = on_foot.ground.filter(|&ground| movers.include(world, ground));
        let motion = if let Some(ground) = carrier {
            let motion = ground_motion_at(world, ground, pose.pos);
            on_foot.ground_velocity = motion.xz() / DT;
            on_foot.ground_rise = motion.y / DT;
            world.set(id, on_foot);
            motion
        } else if on_foot.ground.is_none() && movers == Movers::Platforms {
            // An airborne walker keeps its last ground's velocity. This function runs twice in a
            // tick, so only the platforms' pass applies that.
            lift(on_foot.ground_velocity * DT, 0.0)
        } else {
            Vec3::ZERO
        };

        let rider = Rider { world, id, walker: on_foot.walker(body), carrier, movers };
        let feet = rider.move_by(pose.pos, motion);
        if feet != pose.pos {
            world.set(id, Pose { pos: feet, ..pose });
            world.update(id, |player: &mut Player| player.world_from_play.pos += feet - pose.pos);
        }
    }
}

/// One walker, as it is carried and shoved.
struct Rider<'a> {
    world: &'a World,
    id: Id,
    walker: Walker,
    /// The walker's ground, if that is one of the `movers`.
    carrier: Option<Id>,
    movers: Movers,
}

impl Rider<'_> {
    /// Returns where the feet end up when the ground under them moves by `motion`.
    fn move_by(&self, feet: Vec3, motion: Vec3) -> Vec3 {
        let travel = motion.length() + SHOVE_MARGIN;
        let solids = nearby_solids(self.world, self.id, self.walker, feet, travel);
        let y = if motion.y == 0.0 { feet.y } else { self.carried_height(&solids, feet, motion) };
        let mut feet = feet.with_y(y);

        // The walker moves with its carrier, so the carrier cannot be in the way of that move.
        let others: Scratch<_> =
            solids.iter().copied().filter(|solid| Some(solid.id) != self.carrier).collect();
        if motion.xz() != Vec2::ZERO {
            feet = self.slide(&others, feet, motion.xz(), 0.0);
        }

        // The carrier's own walls do stop a shove. In a level, the carrier is the whole level.
        let shove = self.largest_shove(&others, feet);
        if shove > 0.0 { self.slide(&solids, feet, Vec2::ZERO, shove) } else { feet }
    }

    /// Returns the feet after a horizontal move among `solids`. A solid that overlaps the walker pushes it
    /// by at most `separation` metres.
    fn slide(&self, solids: &[Solid], feet: Vec3, motion: Vec2, separation: f32) -> Vec3 {
        let obstacles = self.walker.obstacles(solids, feet);
        lift(
            slide_separating(feet.xz(), motion, self.walker.radius, &obstacles, separation),
            feet.y,
        )
    }

    /// The height of the feet after the carrier, which is the body under them, has moved by
    /// `motion`. `solids` are those near the walker.
    fn carried_height(&self, solids: &[Solid], feet: Vec3, motion: Vec3) -> f32 {
        // A platform reverses before it would press anything against a ceiling, so the feet can
        // simply move with it.
        if self.movers == Movers::Platforms {
            return feet.y + motion.y;
        }

        // Any other body needs two more checks. The walker may already have stepped up or down with
        // it, so look for the real floor. It may also rise too near a ceiling.
        let ground = self.walker.ground(solids, feet + motion, self.walker.radius * SOLE_FRACTION);
        let floor = ground.map_or(feet.y, |(_, floor)| floor);
        // Follow the floor, but only in the carrier's direction and no farther than it moved.
        let wanted = feet.y + (floor - feet.y).clamp(motion.y.min(0.0), motion.y.max(0.0));
        let ceiling =
            self.walker.ceiling(solids, feet).filter(|(solid, _)| Some(solid.id) != self.carrier);
        let highest =
            ceiling.map_or(f32::MAX, |(_, ceiling)| ceiling - self.walker.height - CLEARANCE);
        wanted.min(highest.max(feet.y))
    }

    /// Returns the farthest, in metres, that any of the `movers` moved toward the walker in this tick.
    fn largest_shove(&self, solids: &[Solid], feet: Vec3) -> f32 {
        let shove = |solid: &Solid| {
            let motion = self.world.velocity(solid.id).xz() * DT;
            if motion == Vec2::ZERO || !self.movers.include(self.world, solid.id) {
                return None;
            }
            let toward_walker = self.walker.gap_to(solid, feet)?.normal;
            Some(motion.dot(toward_walker))
        };
        solids.iter().filter_map(shove).fold(0.0, f32::max)
    }
}

/// Returns how far a point that is fixed to the entity `ground` moved in this tick.
fn ground_motion_at(world: &World, ground: Id, point: Vec3) -> Vec3 {
    // Only rigid bodies carry walkers. A crowd member may back away from a player who stands on it,
    // and would never stop if it took the player along.
    if world.get::<Body>(ground).is_none_or(|body| body.is_in_the_crowd()) {
        return Vec3::ZERO;
    }
    let Some(Previous(previous)) = world.get(ground) else { return Vec3::ZERO };

    let current = world.pose(ground);
    let offset = point - previous.pos;
    let rotated_offset = if current.rot == previous.rot {
        offset
    } else {
        current.rot * previous.rot.conjugate() * offset
    };
    (current.pos - previous.pos) + (rotated_offset - offset)
}
