//! The step `climb`, which goes up a climbable body hand over hand, and onto the ledge at its top.

use glam::{Vec3, Vec3Swizzles};
use onigokko_world::math::lift;
use onigokko_world::player::climb::{self, held_by, ledge_within_reach};
use onigokko_world::player::hands::Side;
use onigokko_world::player::hands::foresight::{first_obstacle, nearest_point};
use onigokko_world::player::on_foot::OnFoot;
use onigokko_world::{Id, Sim, StepStatus, StepTarget, World, ticks};

use super::task::TargetedTask;
use crate::steps::actor::Actor;
use crate::steps::approach::rings;
use crate::steps::body::{HandGoal, feet};
use crate::steps::journey::{Journey, Obstruction, cheapest_place, with_prefix};
use crate::steps::legs::Legs;
use crate::steps::targets::{describe, nearest_in_footprint};

/// The player stands this many metres from the body.
const STANDING_GAP: f32 = 0.4;
/// A hand reaches for a hold at the first of these heights above the feet, and pulls it down to the
/// second.
const REACHING_HEIGHT: f32 = 1.9;
const PULLED_HEIGHT: f32 = 0.85;
/// A hand has arrived within this many metres.
const TOLERANCE: f32 = 0.02;
/// The longest that one reach or one pull takes.
const PATIENCE_TICKS: u32 = ticks(2.5);
/// A pull that gains less than this many metres has met the top, or a ceiling.
const LEAST_GAIN: f32 = 0.05;

#[derive(Default)]
pub struct Climb {
    journey: Journey<()>,
    stage: Stage,
    ticks_in_stage: u32,
}

#[derive(Default, Clone, Copy)]
enum Stage {
    #[default]
    Walking,
    Reaching(Side),
    Pulling {
        side: Side,
        from_height: f32,
    },
    /// Both hands are open, and the player is getting onto the ledge.
    Landing,
}

impl TargetedTask for Climb {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        let world = sim.world();
        let fail = |cause: &str| StepStatus::Failed(format!("{} {cause}", describe(sim, target)));
        let Some(id) = target.id.filter(|&id| world.read::<climb::Climb>(id).is_some()) else {
            return fail("cannot be climbed, because it has no `climb`");
        };
        self.ticks_in_stage += 1;
        let is_out_of_patience = self.ticks_in_stage > PATIENCE_TICKS;

        let next = match self.stage {
            Stage::Walking => match self.walk(actor, sim, target) {
                Ok(()) => Stage::Reaching(Side::Right),
                Err(status) => return status,
            },
            Stage::Reaching(side) if reach(actor, world, id, side) => {
                Stage::Pulling { side, from_height: feet(world).y }
            }
            Stage::Reaching(_) if is_out_of_patience => return fail("has no hold within reach"),
            Stage::Pulling { side, .. } if ledge_within_reach(world).is_some() => {
                actor.body.set_closed(side, false);
                Stage::Landing
            }
            Stage::Pulling { side, from_height } if pull(actor, world, side) => {
                if feet(world).y < from_height + LEAST_GAIN {
                    return fail("leads to no ledge that there is room on");
                }
                Stage::Reaching(other(side))
            }
            Stage::Landing if is_on_the_ground(world) => return StepStatus::Done,
            _ => return StepStatus::Working,
        };
        self.stage = next;
        self.ticks_in_stage = 0;
        StepStatus::Working
    }
}

impl Climb {
    /// Walks to the foot of `target`, with both hands free.
    fn walk(
        &mut self,
        actor: &mut Actor,
        sim: &Sim,
        target: &StepTarget,
    ) -> Result<(), StepStatus> {
        for side in [Side::Right, Side::Left] {
            actor.free_hand(sim, Some(side))?;
        }
        let arrival = self.journey.advance(actor, sim, target, &|legs| foot_of(sim, legs, target));
        let prefix = || format!("cannot get to {}", describe(sim, target));
        arrival.map(|_| ()).map_err(|status| with_prefix(status, prefix))
    }
}

/// Chooses a place to stand that faces the broadest side of `target`, with nothing overhead.
fn foot_of(sim: &Sim, legs: &Legs, target: &StepTarget) -> Result<(Vec3, ()), Obstruction> {
    const BODY_RADIUS: f32 = 0.2;
    /// The cost of each metre between a place and the middle of the body, in metres of walking.
    const OFF_CENTRE_COST: f32 = 20.0;

    let centre = target.centre();
    let far_circle = [target.size.length() + 1.0];
    let spots = rings(centre.xz(), &far_circle).filter_map(|spot| {
        let edge = nearest_in_footprint(sim, target, lift(spot, centre.y), 0.0);
        let outwards = (spot - edge.xz()).try_normalize()?;
        let place = edge + lift(outwards, 0.0) * STANDING_GAP;
        Some((place, place.xz().distance(centre.xz()) * OFF_CENTRE_COST))
    });
    let square_on = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|direction| {
        let distance = target.size.dot(direction.abs()) / 2.0 + STANDING_GAP;
        (centre + target.pose.rot * direction * distance, distance * OFF_CENTRE_COST)
    });

    let base = target.pose.pos.y;
    let has_open_sky = |place: Vec3| {
        let line = [place + Vec3::Y, place.with_y(base + target.size.y + 1.0)];
        first_obstacle(sim.world(), line, BODY_RADIUS, &|id| Some(id) == target.id).is_none()
    };
    let heights = [base - REACHING_HEIGHT, base + PULLED_HEIGHT];
    cheapest_place(sim, legs, spots.chain(square_on).collect(), heights, has_open_sky)
}

/// Moves a hand to the highest hold on `id`, and closes it. Once it holds on, this opens the other
/// hand and returns true.
fn reach(actor: &mut Actor, world: &World, id: Id, side: Side) -> bool {
    if held_by(world, side).is_some() {
        actor.body.set_closed(other(side), false);
        keep_still(actor, world, side);
        return true;
    }
    keep_still(actor, world, other(side));

    let Some(hold) = nearest_point(world, id, feet(world) + Vec3::Y * REACHING_HEIGHT) else {
        return false;
    };
    actor.body.look_at = Some(hold.with_y(world.player().world_from_head().pos.y));
    actor.body.move_hand(side, HandGoal::at(hold));
    let has_arrived = actor.body.hand(world, side).pos.distance(hold) < TOLERANCE;
    actor.body.set_closed(side, has_arrived);
    false
}

/// Holds a hand still, if it has a hold. It would otherwise go back to rest, and haul the player.
fn keep_still(actor: &mut Actor, world: &World, side: Side) {
    if held_by(world, side).is_some() {
        let hand = actor.body.hand(world, side);
        actor.body.move_hand(side, HandGoal::posed(hand));
    }
}

/// Pulls a hand down. Returns true once it is as low as it goes, or has lost its hold.
fn pull(actor: &mut Actor, world: &World, side: Side) -> bool {
    let hand = actor.body.hand(world, side).pos;
    let goal = hand.with_y(hand.y.min(feet(world).y + PULLED_HEIGHT));
    actor.body.move_hand(side, HandGoal::at(goal));
    hand.distance(goal) < TOLERANCE || held_by(world, side).is_none()
}

fn is_on_the_ground(world: &World) -> bool {
    world.read::<OnFoot>(Id::PLAYER).is_some_and(|on_foot| on_foot.ground().is_some())
}

fn other(side: Side) -> Side {
    if side == Side::Left { Side::Right } else { Side::Left }
}
