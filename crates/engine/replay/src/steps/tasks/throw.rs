//! The step `throw_at`, which throws a held object or else shoots the game's own projectile.

use glam::Vec3;
use onigokko_world::player::hands::Side;
use onigokko_world::player::hands::foresight::first_obstacle;
use onigokko_world::{DT, GRAVITY, Id, Pose, Sim, StepStatus, StepTarget, ticks};

use super::grab::point_at;
use super::task::TargetedTask;
use super::walk;
use crate::steps::actor::{Actor, carrying_hand, nothing_is_held};
use crate::steps::body::{HandGoal, feet, local_centre};
use crate::steps::journey::{Journey, with_prefix};
use crate::steps::legs::Legs;
use crate::steps::reaching::PathProgress;
use crate::steps::targets::describe;

/// The player walks to within this many metres to throw an object, or to shoot.
const THROWING_RANGE: f32 = 4.0;
const SHOOTING_RANGE: f32 = 12.0;
/// The height above the feet from which an object is thrown, in metres.
const THROWING_HEIGHT: f32 = 1.3;
/// The fastest throw, in m/s.
const FASTEST_THROW: f32 = 12.0;
/// The arm gathers speed for this many ticks, and then keeps it for as many again.
const WIND_UP_TICKS: u32 = 5;
/// The trigger is held down for this long before a shot.
const TRIGGER_TICKS: u32 = ticks(0.15);
/// A shot is assumed to fly at least this fast, in m/s, when waiting for it to land.
const SLOWEST_SHOT: f32 = 8.0;
/// The step ends this many seconds after the flight should have.
const LANDING_SECONDS: f32 = 0.25;

pub struct Throw {
    wanted_hand: Option<Side>,
    journey: Journey<()>,
    stage: Stage,
}

enum Stage {
    Walking,
    /// The object is being brought to where the swing starts.
    Raising(PathProgress),
    Swinging {
        ticks: u32,
    },
    Shooting {
        ticks: u32,
    },
    Watching {
        ticks_left: u32,
    },
}

/// The flight of a thrown object.
struct Arc {
    velocity: Vec3,
    seconds: f32,
}

impl Throw {
    pub fn new(wanted_hand: Option<Side>) -> Self {
        Self { wanted_hand, journey: Journey::default(), stage: Stage::Walking }
    }

    fn watch_for(&mut self, seconds: f32) {
        self.stage = Stage::Watching { ticks_left: ticks(seconds + LANDING_SECONDS) };
    }

    /// Points the main hand at the target, and presses and releases the trigger.
    fn shoot(
        &mut self,
        actor: &mut Actor,
        sim: &Sim,
        target: &StepTarget,
        ticks: u32,
    ) -> StepStatus {
        let is_aimed = point_at(actor, sim.world(), Side::Right, target.centre());
        if ticks < TRIGGER_TICKS {
            let is_down = is_aimed || ticks > 0;
            actor.body.controls.buttons.select = is_down;
            self.stage = Stage::Shooting { ticks: ticks + u32::from(is_down) };
        } else {
            self.watch_for(feet(sim.world()).distance(target.centre()) / SLOWEST_SHOT);
        }
        StepStatus::Working
    }

    /// Swings the arm for one tick, and opens the hand at the end of the swing.
    fn swing(
        &mut self,
        actor: &mut Actor,
        sim: &Sim,
        (side, id): (Side, Id),
        target: &StepTarget,
        ticks: u32,
    ) -> StepStatus {
        let world = sim.world();
        let centre = world.pose(id).transform(local_centre(world, id));
        let Some(arc) = choose_arc(sim, centre, target) else {
            return StepStatus::Failed(format!(
                "{} is too far away for a throw",
                describe(sim, target)
            ));
        };

        let effort = ((ticks + 1) as f32 / WIND_UP_TICKS as f32).min(1.0);
        let hand = actor.body.hand(world, side);
        let next = Pose { pos: hand.pos + arc.velocity * effort * DT, ..hand };
        actor.body.move_hand(side, HandGoal::swung(next));
        self.stage = Stage::Swinging { ticks: ticks + 1 };
        if ticks + 1 == 2 * WIND_UP_TICKS {
            actor.body.set_closed(side, false);
            self.watch_for(arc.seconds);
        }
        StepStatus::Working
    }
}

impl TargetedTask for Throw {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        let world = sim.world();
        actor.body.look_at = Some(target.centre());
        let carried = carrying_hand(world, self.wanted_hand);
        match (&mut self.stage, carried) {
            (Stage::Watching { ticks_left: 0 }, _) => StepStatus::Done,
            (Stage::Watching { ticks_left }, _) => {
                *ticks_left -= 1;
                StepStatus::Working
            }
            (&mut Stage::Shooting { ticks }, _) => self.shoot(actor, sim, target, ticks),
            (Stage::Walking, _) => {
                let shooting = sim.scene().registry.shooting();
                let can_shoot = shooting.is_some_and(|shooting| (shooting.is_available)(world))
                    && self.wanted_hand != Some(Side::Left);
                if carried.is_none() && !can_shoot {
                    return nothing_is_held(self.wanted_hand);
                }

                let range = if carried.is_some() { THROWING_RANGE } else { SHOOTING_RANGE };
                // The centre of a basket is behind its side, so its mouth will do as well.
                let mouth = target.centre() + Vec3::Y * (target.size.y / 2.0 + 0.1);
                let marks = [target.centre(), mouth];
                let planner =
                    |legs: &Legs| walk::vantage(sim, legs, target, marks, range, THROWING_HEIGHT);
                if let Err(status) = self.journey.advance(actor, sim, target, &planner) {
                    return with_prefix(status, || {
                        format!("cannot throw at {}", describe(sim, target))
                    });
                }
                self.stage = match carried {
                    Some(_) => Stage::Raising(PathProgress::default()),
                    None => Stage::Shooting { ticks: 0 },
                };
                StepStatus::Working
            }
            (_, None) => nothing_is_held(self.wanted_hand),
            (Stage::Raising(progress), Some((side, _))) => {
                let start = feet(world) + Vec3::Y * THROWING_HEIGHT;
                let is_raised = progress.follow(&mut actor.body, world, side, &[start]);
                if is_raised && is_facing(sim, target) {
                    self.stage = Stage::Swinging { ticks: 0 };
                }
                StepStatus::Working
            }
            (&mut Stage::Swinging { ticks }, Some(pair)) => {
                self.swing(actor, sim, pair, target, ticks)
            }
        }
    }

    fn outlives_its_target(&self) -> bool {
        matches!(self.stage, Stage::Watching { .. })
    }
}

/// Whether the player faces `target` and has stopped walking, so that a swing will be steady.
fn is_facing(sim: &Sim, target: &StepTarget) -> bool {
    const FACING_COSINE: f32 = 0.98;
    const STANDING_SPEED: f32 = 0.05;

    let world = sim.world();
    let player = world.pose(Id::PLAYER);
    let towards = (target.centre() - player.pos).with_y(0.0).normalize_or(player.forward());
    let on_foot = world.read::<onigokko_world::player::on_foot::OnFoot>(Id::PLAYER);
    let is_standing = on_foot.is_none_or(|on_foot| on_foot.velocity.length() < STANDING_SPEED);
    is_standing && player.forward().dot(towards) > FACING_COSINE
}

/// Chooses a flight from `from` to the target's centre that nothing else is in the way of. If every
/// flight is obstructed, it chooses the easiest. Returns `None` if no arm could throw that far.
fn choose_arc(sim: &Sim, from: Vec3, target: &StepTarget) -> Option<Arc> {
    /// The times of flight that are tried, as multiples of the slowest throw's.
    const FLIGHT_TIMES: [f32; 5] = [1.0, 1.3, 0.7, 1.6, 0.45];
    const SEGMENTS: u8 = 8;
    const CLEARANCE: f32 = 0.03;

    let world = sim.world();
    let target_velocity = target.id.map_or(Vec3::ZERO, |id| world.velocity(id));
    let offset = target.centre() - from;
    let easiest_seconds = (2.0 * offset.length() / GRAVITY).sqrt().max(DT);
    let arcs = FLIGHT_TIMES.map(|multiple| {
        let seconds = easiest_seconds * multiple;
        let velocity = offset / seconds + target_velocity + Vec3::Y * GRAVITY * seconds / 2.0;
        Arc { velocity, seconds }
    });
    let mut possible =
        Vec::from_iter(arcs.into_iter().filter(|arc| arc.velocity.length() <= FASTEST_THROW));

    let is_clear = |arc: &Arc| {
        let point = |segment: u8| {
            // The flight's very end is left out, because the target may be on the ground.
            let time = 0.95 * arc.seconds * f32::from(segment) / f32::from(SEGMENTS);
            from + arc.velocity * time - Vec3::Y * GRAVITY * time * time / 2.0
        };
        let is_target = |id| Some(id) == target.id;
        (0..SEGMENTS).all(|segment| {
            first_obstacle(world, [point(segment), point(segment + 1)], CLEARANCE, &is_target)
                .is_none()
        })
    };
    let chosen = possible.iter().position(is_clear).unwrap_or(0);
    (!possible.is_empty()).then(|| possible.swap_remove(chosen))
}
