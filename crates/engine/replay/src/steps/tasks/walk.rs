//! The steps `walk_to` and `look_at`, and finding a place from which to see a target.

use glam::{Vec3, Vec3Swizzles};
use onigokko_world::math::lift;
use onigokko_world::player::hands::foresight::first_obstacle;
use onigokko_world::player::patrol::Patrol;
use onigokko_world::space::Body;
use onigokko_world::{Id, Input, Sim, StepStatus, StepTarget};

use super::task::TargetedTask;
use crate::steps::actor::Actor;
use crate::steps::approach::rings;
use crate::steps::body::{HIGHEST_REACH, feet};
use crate::steps::journey::{Journey, Obstruction, cheapest_place, with_prefix};
use crate::steps::legs::Legs;
use crate::steps::targets::{
    describe, footprint_grid, is_a_zone, is_inside, name_of, nearest_in_footprint,
};

const EYE_HEIGHT: f32 = Input::STANDING_HEAD.pos.y;
/// A position may be this many metres above the ground that it stands for, or half as far below.
const POSITION_HEIGHT_TOLERANCE: f32 = 1.0;
/// The player walks this many metres into a zone or onto a surface, if it is wide enough.
const INSET: f32 = 0.6;
/// A platform that is at most this many metres thick is for riding. A thicker one is furniture.
const THICKEST_LIFT: f32 = 0.5;
/// The gaps in metres at which the player tries standing beside something.
const STANDING_GAPS: [f32; 3] = [0.55, 0.85, 1.3];
/// The cost of a spot that is not the ideal one, in metres of walking.
const SECOND_BEST_COST: f32 = 100.0;

pub struct LookAt;

impl TargetedTask for LookAt {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        // The head lags behind a moving target, so it aims a little ahead of one.
        const LAG_SECONDS: f32 = 0.125;

        if actor.body.is_looking_at(sim.world(), target.centre()) {
            return StepStatus::Done;
        }
        let velocity = target.id.map_or(Vec3::ZERO, |id| sim.world().velocity(id));
        actor.body.look_at = Some(target.centre() + velocity * LAG_SECONDS);
        StepStatus::Working
    }
}

#[derive(Default)]
pub struct WalkTo {
    journey: Journey<()>,
    has_been_inside: bool,
}

impl TargetedTask for WalkTo {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        self.has_been_inside |= is_inside(sim, Id::PLAYER, target);
        // Entering a zone may remove it, or end the game.
        let is_gone = target.id.is_some_and(|id| sim.prefab(id).is_none());
        if is_gone || (self.has_been_inside && sim.has_just_ended()) {
            return StepStatus::Done;
        }

        match self.journey.advance(actor, sim, target, &|legs| destination(sim, legs, target)) {
            Ok(_) if is_a_zone(sim, target) && !self.has_been_inside => StepStatus::Blocked(
                format!("there is no place to stand in {}", describe(sim, target)),
            ),
            Ok(_) => StepStatus::Done,
            Err(StepStatus::Blocked(_)) if self.has_been_inside => StepStatus::Done,
            Err(status) => {
                with_prefix(status, || format!("cannot walk to {}", describe(sim, target)))
            }
        }
    }

    fn outlives_its_target(&self) -> bool {
        self.has_been_inside
    }
}

/// Chooses where a walk to `target` ends: at a position, in a zone, on a floor, or beside anything
/// else.
fn destination(sim: &Sim, legs: &Legs, target: &StepTarget) -> Result<(Vec3, ()), Obstruction> {
    let world = sim.world();
    let base = target.pose.pos;
    let top = base.y + target.size.y;
    if is_a_zone(sim, target) {
        // The body is in a zone if any part of it is, so the feet may be well below.
        return cheapest_place(
            sim,
            legs,
            spots_within(sim, target),
            [base.y - EYE_HEIGHT, top],
            |_| true,
        );
    }

    let Some(id) = target.id.filter(|&id| world.read::<Body>(id).is_some()) else {
        let heights =
            [base.y - POSITION_HEIGHT_TOLERANCE, base.y + POSITION_HEIGHT_TOLERANCE / 2.0];
        let exactly_there = cheapest_place(sim, legs, vec![(base, 0.0)], heights, |_| true);
        return if target.id.is_some() {
            exactly_there.or_else(|_| beside(sim, legs, target))
        } else {
            exactly_there
        };
    };

    let is_wide = target.size.xz().min_element() >= INSET;
    let heights = [top - THICKEST_LIFT.min(target.size.y) / 2.0, top + 0.05];
    let on_top = || cheapest_place(sim, legs, spots_within(sim, target), heights, |_| true);
    let is_a_lift = world.read::<Patrol>(id).is_some() && target.size.y <= THICKEST_LIFT;
    if is_wide && is_a_lift {
        on_top()
    } else if is_wide && world.read::<onigokko_world::player::hands::Grab>(id).is_none() {
        on_top().or_else(|_| beside(sim, legs, target))
    } else {
        beside(sim, legs, target)
    }
}

/// Spots in the target's footprint, each with a cost. The best is well inside the nearest edge.
fn spots_within(sim: &Sim, target: &StepTarget) -> Vec<(Vec3, f32)> {
    let best = nearest_in_footprint(sim, target, feet(sim.world()), INSET);
    let mut spots = vec![(best, 0.0)];
    for spot in footprint_grid(target, &[-0.45, -0.25, 0.0, 0.25, 0.45]) {
        spots.push((nearest_in_footprint(sim, target, spot, 0.0), SECOND_BEST_COST));
    }
    spots
}

/// Chooses a place next to `target`, with no wall in between.
fn beside(sim: &Sim, legs: &Legs, target: &StepTarget) -> Result<(Vec3, ()), Obstruction> {
    let here = feet(sim.world());
    let centre = target.centre();
    let far_circle = [target.size.length() + 1.0];
    let outside = rings(centre.xz(), &far_circle).map(|spot| lift(spot, centre.y));

    let mut spots = Vec::new();
    for point in outside.chain([here.with_y(centre.y)]) {
        let edge = nearest_in_footprint(sim, target, point, 0.0);
        let Some(outwards) = (point - edge).with_y(0.0).try_normalize() else { continue };
        // Each extra metre of gap costs two, so that the player does not stop short to save a walk.
        spots.extend(STANDING_GAPS.map(|gap| (edge + outwards * gap, 2.0 * gap)));
    }

    let base = target.pose.pos.y;
    let heights = [base - HIGHEST_REACH, base + target.size.y.min(EYE_HEIGHT)];
    // What hides a thing from one step away is often only its drawer or its shelf, so it is enough
    // to see the air at eye level above it.
    let is_on_this_side = |place: Vec3| {
        let eyes = place + Vec3::Y * EYE_HEIGHT;
        let edge = nearest_in_footprint(sim, target, place, 0.0);
        [centre, edge.with_y(eyes.y)]
            .into_iter()
            .any(|point| obstacle_to_sight(sim, eyes, point, target).is_none())
    };
    cheapest_place(sim, legs, spots, heights, is_on_this_side)
}

/// What hides `point`, which belongs to `target`, from `eyes`.
fn obstacle_to_sight(sim: &Sim, eyes: Vec3, point: Vec3, target: &StepTarget) -> Option<Id> {
    const RAY_RADIUS: f32 = 0.001;
    /// The line stops this many metres short, because the point may lie on a surface.
    const MARGIN: f32 = 0.03;

    let line = [eyes, point.move_towards(eyes, MARGIN)];
    first_obstacle(sim.world(), line, RAY_RADIUS, &|id| Some(id) == target.id)
}

/// Chooses the first of `marks`, which are points of `target`, that can be seen from `eyes`. The error
/// is what hides the first.
pub fn visible_mark(
    sim: &Sim,
    eyes: Vec3,
    [best, other]: [Vec3; 2],
    target: &StepTarget,
) -> Result<Vec3, Id> {
    match obstacle_to_sight(sim, eyes, best, target) {
        None => Ok(best),
        Some(_) if obstacle_to_sight(sim, eyes, other, target).is_none() => Ok(other),
        Some(obstacle) => Err(obstacle),
    }
}

/// Chooses a place within `range` metres of `target`, from which a hand that is `hand_height`
/// metres above the feet has a clear line to one of the `marks`.
pub fn vantage(
    sim: &Sim,
    legs: &Legs,
    target: &StepTarget,
    marks: [Vec3; 2],
    range: f32,
    hand_height: f32,
) -> Result<(Vec3, ()), Obstruction> {
    let centre = target.centre();
    let obstacle =
        |place: Vec3| visible_mark(sim, place + Vec3::Y * hand_height, marks, target).err();
    let here = feet(sim.world());
    if obstacle(here).is_none() && (here.xz().distance(centre.xz()) <= range || !legs.can_walk()) {
        return Ok((here, ()));
    }

    let radii = [0.9, 0.6, 0.3].map(|fraction| fraction * range);
    let spots = rings(centre.xz(), &radii).map(|spot| (lift(spot, 0.0), 0.0)).collect();
    let heights = [centre.y - range, centre.y + range];
    let found = cheapest_place(sim, legs, spots, heights, |place| obstacle(place).is_none());
    // If there is no way to get nearer, the player makes do with where they are.
    found.or_else(|no_route| match obstacle(here) {
        Some(id) => {
            Err(Obstruction { cause: format!("{} is in the way", name_of(sim, id)), ..no_route })
        }
        None => Ok((here, ())),
    })
}
