//! Resolves one tick of a walker's velocity and gravity against walls, ceilings, ground and slopes.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::component::{CLEARANCE, Climbing, OnFoot};
use crate::activity::State;
use crate::math::lift;
use crate::player::push::nearby_solids;
use crate::space::character_controller::{Walker, push_out, slide, slide_separating};
use crate::space::{Motion, Solid};
use crate::{DT, GRAVITY, Id, Scratch, World, ticks};

/// The speed in metres per second at which the feet rise onto a step, so that the view never jumps.
const CLIMB_SPEED: f32 = 4.0;
/// The fastest fall, in metres per second.
const TERMINAL_SPEED: f32 = 50.0;
/// The speed in metres per second of a slide down a slope that is too steep to stand on.
const SLIDING_SPEED: f32 = 4.0;
/// The radius of the disc that probes for ground, as a fraction of the walker's radius.
pub(crate) const SOLE_FRACTION: f32 = 0.9;
/// How far beyond its own travel a walker on the ground looks for solids, in metres.
const GROUNDED_MARGIN: f32 = 0.01;
/// The same for a walker in the air, which must also find the lifts that are coming toward it.
const AIRBORNE_MARGIN: f32 = 0.3;

/// Moves a walker by one tick, and returns the new position of its feet. Also updates its vertical
/// velocity, its ground and its coyote time.
pub(super) fn advance(
    world: &World,
    id: Id,
    on_foot: &mut OnFoot,
    walker: Walker,
    feet: Vec3,
) -> Vec3 {
    let was_grounded = on_foot.ground.is_some();
    let margin = if was_grounded { GROUNDED_MARGIN } else { AIRBORNE_MARGIN };
    let solids = nearby_solids(world, id, walker, feet, on_foot.velocity.length() * DT + margin);
    let collider = Collider { world, walker, solids: &solids };

    // Follow the exact parabola, so that a jump's height does not depend on the tick length.
    let motion = (on_foot.velocity - Vec3::Y * GRAVITY * DT / 2.0) * DT;
    let motion = on_foot.rounding.step(feet, motion);
    let mut y = feet.y + motion.y;
    let feet = if was_grounded { feet } else { collider.give_way_to_lifts(feet) };

    // Move horizontally first. From here on, `feet` is the new spot at the old height.
    let mut spot = collider.move_horizontally(feet, motion.xz());
    let feet = lift(spot, feet.y);

    // The walker is rising if it goes up faster than the ground below it. A grounded walker's
    // velocity is already relative to its ground, so other solids' speeds then count as zero.
    let ground = collider.ground(feet);
    let relative_rise_speed =
        |solid: &Solid| if was_grounded { 0.0 } else { collider.rise_speed(solid, feet) };
    let is_rising =
        on_foot.velocity.y > ground.map_or(0.0, |(solid, _)| relative_rise_speed(solid));
    on_foot.velocity.y = (on_foot.velocity.y - GRAVITY * DT).max(-TERMINAL_SPEED);
    // A ceiling stops the head, and the walker then rises no faster than that ceiling.
    let ceiling = collider.max_feet_height(feet);
    if let Some((ceiling, max_y)) = ceiling
        && y > max_y
    {
        y = max_y;
        on_foot.velocity.y = on_foot.velocity.y.min(relative_rise_speed(ceiling));
    }

    // The walker lands if it is not rising, and its feet are below the ground or just above it.
    let snap_distance = snap_distance(world, id, on_foot, walker);
    let mut landing = ground.filter(|&(_, ground_y)| !is_rising && ground_y >= y - snap_distance);
    // The feet rise onto a step gradually, and never lift the head through a ceiling.
    let headroom = ceiling.map_or(f32::MAX, |(_, max_y)| (max_y - feet.y).max(0.0));
    let climb_to = |ground_y: f32| ground_y.min(feet.y + headroom.min(CLIMB_SPEED * DT));

    // A mesh lifts feet that are below its surface. If it is too steep to stand on, the walker
    // slides down it instead of landing.
    if let Some((solid, ground_y)) = ground
        && let Some(triangle) = solid.triangle
    {
        y = y.max(climb_to(ground_y));
        if landing.is_some()
            && !triangle.is_walkable()
            && let Some(lower) = collider.slide_downhill(feet, y, triangle.rise, ground_y)
        {
            spot = lower;
            landing = None;
            on_foot.coyote_ticks = 0;
            on_foot.velocity.y = on_foot.velocity.y.max(-SLIDING_SPEED);
        }
    }

    on_foot.ground = landing.map(|(solid, _)| solid.id);
    if let Some((solid, ground_y)) = landing {
        y = climb_to(ground_y);
        on_foot.ground_rise = collider.rise_speed(solid, feet);
        on_foot.velocity.y = 0.0;
        on_foot.coyote_ticks = ticks(on_foot.coyote_seconds) + 1;
    } else {
        // A walker that has just left a lift keeps the lift's vertical speed.
        if was_grounded {
            on_foot.velocity.y += on_foot.ground_rise;
        }
        on_foot.coyote_ticks = on_foot.coyote_ticks.saturating_sub(1);
        let push = collider.push_from_steep_slopes(lift(spot, y));
        if !is_rising && push != Vec2::ZERO {
            spot = collider.slide_from(spot, push.clamp_length_max(SLIDING_SPEED * DT), feet);
            on_foot.velocity.y = on_foot.velocity.y.max(-SLIDING_SPEED);
        }
    }

    lift(spot, y)
}

/// Moves a climber by one tick, and returns the new position of their feet.
pub(super) fn climb(
    world: &World,
    on_foot: &mut OnFoot,
    walker: Walker,
    feet: Vec3,
    climbing: Climbing,
) -> Vec3 {
    on_foot.ground = None;
    on_foot.ground_velocity = Vec2::ZERO;
    on_foot.ground_rise = 0.0;
    on_foot.coyote_ticks = 0;

    match climbing {
        Climbing::Pulled(pull) => {
            let solids = nearby_solids(world, Id::PLAYER, walker, feet, pull.length());
            let collider = Collider { world, walker, solids: &solids };
            let moved = lift(collider.move_horizontally(feet, pull.xz()), feet.y);
            let floor = collider.ground(moved).map_or(f32::MIN, |(_, y)| y.min(feet.y));
            let highest = collider.max_feet_height(moved).map_or(f32::MAX, |(_, y)| y.max(feet.y));
            let moved = moved.with_y((feet.y + pull.y).clamp(floor, highest));
            on_foot.velocity = (moved - feet) / DT;
            moved
        }
        // The way is up and then across. The ledge was found to have room, so nothing is tested.
        Climbing::OntoLedge(place) => {
            let next = if feet.y < place.y { feet.with_y(place.y) } else { place };
            let moved = feet.move_towards(next, CLIMB_SPEED * DT);
            on_foot.velocity = Vec3::ZERO;
            if moved == place {
                on_foot.climbing = None;
            }
            moved
        }
    }
}

/// How far a walker snaps down to lower ground, in metres. It is enough to keep the walker grounded
/// going down a slope, but not going off a ledge.
fn snap_distance(world: &World, id: Id, on_foot: &OnFoot, walker: Walker) -> f32 {
    if world.activity(id).state == State::GROUNDED {
        on_foot.velocity.xz().length() * DT + walker.radius / 2.0
    } else {
        0.0
    }
}

/// A walker's shape, with the solids that it can touch in this tick.
struct Collider<'a> {
    world: &'a World,
    walker: Walker,
    solids: &'a [Solid],
}

impl Collider<'_> {
    /// Returns the solid under `feet`, and the height of its surface.
    fn ground(&self, feet: Vec3) -> Option<(&Solid, f32)> {
        self.walker.ground(self.solids, feet, self.walker.radius * SOLE_FRACTION)
    }

    /// Returns the ceiling, and how high the feet can go before the head hits it.
    fn max_feet_height(&self, feet: Vec3) -> Option<(&Solid, f32)> {
        let (ceiling, height) = self.walker.ceiling(self.solids, feet)?;
        Some((ceiling, height - self.walker.height - CLEARANCE))
    }

    /// Returns how fast a solid is rising at `point`, in metres per second.
    fn rise_speed(&self, solid: &Solid, point: Vec3) -> f32 {
        match solid.body.motion {
            Motion::Dynamic => self.world.space.physics.velocity_at(solid.body, point).y,
            Motion::Kinematic if !solid.body.is_in_the_crowd() => self.world.velocity(solid.id).y,
            Motion::Kinematic | Motion::Fixed => 0.0,
        }
    }

    /// Moves an airborne walker out of any floor that has risen past its feet in this tick, and any
    /// ceiling that has sunk past its head. Returns the new position of the feet.
    fn give_way_to_lifts(&self, mut feet: Vec3) -> Vec3 {
        for body_solids in self.solids.chunk_by(|a, b| a.id == b.id) {
            let rise = self.world.velocity(body_solids[0].id).y * DT;
            // Raising the feet by as much as the body rose recreates their relative positions
            // before it moved. That shows which side of the body the walker was on.
            let relative_feet = feet + Vec3::Y * rise;
            let sole = self.walker.radius * SOLE_FRACTION;

            if rise > 0.0
                && let Some((_, floor)) = self.walker.ground(body_solids, relative_feet, sole)
                && floor <= relative_feet.y + CLEARANCE
            {
                feet.y = feet.y.max(floor);
            } else if rise < 0.0
                && let Some((_, ceiling)) = self.walker.ceiling(body_solids, relative_feet)
            {
                feet.y = feet.y.min(ceiling - self.walker.height - CLEARANCE);
            }
        }
        feet
    }

    /// Returns the spot that the walker reaches by moving along the floor and sliding along walls.
    fn move_horizontally(&self, feet: Vec3, motion: Vec2) -> Vec2 {
        let obstacles = self.walker.obstacles(self.solids, feet);
        let spot = slide(feet.xz(), motion, self.walker.radius, &obstacles);
        if lacks_headroom(self.walker, self.solids, lift(spot, feet.y)) { feet.xz() } else { spot }
    }

    /// Slides one tick down a slope whose gradient is `rise`, and returns the new spot. `y` is the
    /// height of the feet after this tick's fall, and `ground_y` is the slope's height under them.
    /// Returns `None` if the ground at the new spot is no lower, as at the bottom of a gully.
    fn slide_downhill(&self, feet: Vec3, y: f32, rise: Vec2, ground_y: f32) -> Option<Vec2> {
        // On a slope of 45° or more, the walker drops at `SLIDING_SPEED`. On a gentler one, it
        // moves horizontally at that speed.
        let downhill = -rise * (SLIDING_SPEED * DT / rise.length_squared().max(rise.length()));
        let spot = self.slide_from(feet.xz(), downhill, feet);

        let new_ground = self.walker.ground(self.solids, lift(spot, y), 0.0);
        let is_lower = new_ground.is_none_or(|(_, new_y)| new_y < ground_y - CLEARANCE);
        is_lower.then_some(spot)
    }

    /// Returns the horizontal offset that moves the walker out of any steep slope. Such a slope
    /// widens toward its base, so it pushes aside a walker that falls along it.
    fn push_from_steep_slopes(&self, feet: Vec3) -> Vec2 {
        let slopes: Scratch<_> = self.solids.iter().copied().filter(Solid::is_steep).collect();
        let obstacles = self.walker.obstacles(&slopes, feet);
        push_out(feet.xz(), self.walker.radius, &obstacles) - feet.xz()
    }

    /// Moves from `spot` by `motion`, sliding along the obstacles of a walker that stands at
    /// `feet`.
    fn slide_from(&self, spot: Vec2, motion: Vec2, feet: Vec3) -> Vec2 {
        let obstacles = self.walker.obstacles(self.solids, feet);
        slide_separating(spot, motion, self.walker.radius, &obstacles, 0.0)
    }
}

/// Returns whether a mesh slope or a fixed step at `feet` would lift the walker into a low ceiling.
///
/// Other solids do not count. One of those could move under a standing walker, who would then be
/// unable to walk off it.
pub(super) fn lacks_headroom(walker: Walker, solids: &[Solid], feet: Vec3) -> bool {
    let ground = walker.ground(solids, feet, walker.radius * SOLE_FRACTION);
    let counts = |solid: &Solid| solid.triangle.is_some() || solid.body.motion == Motion::Fixed;
    let Some((_, ground_y)) = ground.filter(|(solid, _)| counts(solid)) else { return false };
    let Some((_, ceiling)) = walker.ceiling(solids, feet) else { return false };
    ground_y > feet.y && ground_y + walker.height > ceiling
}
