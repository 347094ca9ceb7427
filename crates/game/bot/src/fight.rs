//! Fighting during a watch: choosing a foe and a ball, throwing, catching fireballs, and footwork.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_sim::behaviour::nature::{Charge, Nature};
use onigokko_sim::behaviour::quiver::Quiver;
use onigokko_sim::behaviour::thrower::Thrower;
use onigokko_sim::controls::SWAP;
use onigokko_sim::player::hands::Side;
use onigokko_sim::player::steering::avoid_obstacles;
use onigokko_sim::space::{Category, Mask};
use onigokko_sim::{Id, Random, Sim, World, ticks};

use crate::plan::{FIGHT_LOOK_AHEAD, HandUse, Plan};
use crate::sight::{Seen, SeenEntity, SeenFireball};
use crate::style::Style;

/// The bot usually waits until a foe is within this many metres before it throws.
const THROWING_RANGE: f32 = 9.0;
/// The range for an urgent foe, or for throwing a fireball back, in metres.
const LONGEST_THROW: f32 = 15.0;
/// The bot throws once it is looking within this many radians of its target.
const ON_TARGET_ANGLE: f32 = 10_f32.to_radians();
const SECONDS_BETWEEN_THROWS: Range<f32> = 0.7..1.2;
/// The fraction of throws that are real swings instead of pointed shots.
const SWING_CHANCE: f32 = 0.5;
const SWING_TICKS: u32 = ticks(0.15);
/// A pointed shot takes one tick to press the trigger and one to release it.
const SHOT_TICKS: u32 = 2;
const REACH_TO_BELT_TICKS: u32 = ticks(0.45);
/// The delay before the next throw, after pressing the swap button.
const AFTER_SWAP_TICKS: u32 = ticks(0.25);
/// The delay before the next throw, after taking a ball from the belt by hand.
const AFTER_BELT_TICKS: u32 = ticks(0.35);

/// The bot reacts to a fireball from a second before it arrives until just after it has passed.
const FIREBALL_SECONDS: Range<f32> = -0.15..1.0;
/// The bot ignores a fireball that will miss it by more than this many metres.
const FIREBALL_MISS_DISTANCE: f32 = 0.6;
/// To catch a fireball, the bot looks at where the fireball was this long ago.
const CATCH_GAZE_LAG_SECONDS: f32 = 0.4;
/// The fraction of fireballs for which the bot closes its hand too late.
const FUMBLE_CHANCE: f32 = 0.08;

// The bot targets the foe with the lowest cost. That is its distance in metres, adjusted by these.
const HURLER_COST_FACTOR: f32 = 0.45;
const CURRENT_TARGET_DISCOUNT: f32 = 1.0;
const INVULNERABLE_PENALTY: f32 = 3.0;
const NO_CLEAR_SHOT_PENALTY: f32 = 20.0;

/// The bot backs away from an oni whose side is within this many metres.
const ARMS_LENGTH: f32 = 1.2;
/// The bot advances on an urgent foe only while it is within this many metres of its start.
const FARTHEST_ADVANCE: f32 = 4.0;
/// With nothing else to do, the bot walks back to within this many metres of its start.
const HOME_RADIUS: f32 = 1.0;
/// It walks back at this fraction of full speed.
const HOMEWARD_SPEED: f32 = 0.6;
/// How far along its gaze the bot checks for ground that it would teleport to, in metres.
const TELEPORT_CHECK_DISTANCE: f32 = 8.0;

#[derive(Default)]
pub struct Fighter {
    /// Ticks until the bot may throw or change its ball again.
    ticks_to_throw: u32,
    gesture: Option<Gesture>,
    /// The foe that the bot is aiming at.
    target: Option<Id>,
    catch_attempt: Option<CatchAttempt>,
}

/// A movement of the main hand that is in progress.
#[derive(Clone, Copy)]
struct Gesture {
    hand: HandUse,
    ticks_left: u32,
}

/// The latest fireball that the bot has tried to catch. A fumble is decided once for each fireball.
#[derive(Clone, Copy)]
struct CatchAttempt {
    fireball: Id,
    fumbles: bool,
}

impl Fighter {
    /// Plans one tick of aiming, footwork and throwing. An incoming fireball takes priority.
    pub fn plan(&mut self, sim: &Sim, seen: &Seen, style: Style, random: &mut Random) -> Plan {
        let world = sim.world();
        let head = world.player().world_from_head();
        let target = self.choose_target(world, seen, head.pos);

        let mut plan = Plan { look_at: target.map(|foe| aim_point(foe, style)), ..Plan::default() };
        if style.walks() {
            let direction = footwork(seen, head.spot(), sim.scene().start().spot(), target);
            plan.walk = avoid_obstacles(world, Id::PLAYER, direction, FIGHT_LOOK_AHEAD);
        }
        self.ticks_to_throw = self.ticks_to_throw.saturating_sub(1);

        let holds_fireball = world
            .read::<Thrower>(Id::PLAYER)
            .is_some_and(|thrower| thrower.caught_fireball_damage.is_some());
        // A skilled bot tries to catch an incoming fireball, and any other bot steps out of its
        // path.
        if !holds_fireball && let Some(fireball) = incoming_fireball(seen, head.pos) {
            if style.is_skilled() {
                self.catch_fireball(&mut plan, world, fireball, style, random);
                return plan;
            }
            let sideways = fireball.velocity.xz().perp().normalize_or_zero();
            plan.walk = avoid_obstacles(world, Id::PLAYER, sideways, FIGHT_LOOK_AHEAD);
        }

        // With a free hand, switch to a better type of ball for this foe, or else throw.
        let is_hand_free = self.gesture.is_none() && self.ticks_to_throw == 0;
        if is_hand_free && let Some(foe) = target {
            let wanted_ball =
                world.read::<Quiver>(Id::PLAYER).and_then(|quiver| better_ball(&quiver, foe));
            if style.is_skilled()
                && !holds_fireball
                && let Some(nature) = wanted_ball
            {
                self.start_changing_ball(&mut plan, nature, style);
            } else if can_throw_at(world, foe, holds_fireball, style) {
                self.start_throw(world, foe, style, random);
            }
        }

        // Releasing `throw` would let go of a caught fireball, so hold it while there is a target.
        plan.controls.buttons.select = holds_fireball && target.is_some();
        self.continue_gesture(&mut plan);
        plan
    }

    /// Picks the foe with the lowest `target_cost`, adding a penalty for a foe that is out of range
    /// or hidden. The choice is remembered, so that the next tick favours the same foe.
    fn choose_target(&mut self, world: &World, seen: &Seen, eyes: Vec3) -> Option<SeenEntity> {
        let mut best: Option<(f32, SeenEntity)> = None;
        for &foe in &seen.foes {
            let mut cost = self.target_cost(foe, eyes);
            // The raycast can only raise the cost, so skip it for a foe that has already lost.
            if best.is_none_or(|(best_cost, _)| cost < best_cost) {
                let has_clear_shot = foe.centre.distance(eyes) < LONGEST_THROW
                    && is_in_sight(world, eyes, foe.head.unwrap_or(foe.centre));
                if !has_clear_shot {
                    cost += NO_CLEAR_SHOT_PENALTY;
                }
                if best.is_none_or(|(best_cost, _)| cost < best_cost) {
                    best = Some((cost, foe));
                }
            }
        }

        let target = best.map(|(_, foe)| foe);
        self.target = target.map(|foe| foe.id);
        target
    }

    /// Ranks a foe as a target: the lower the cost, the sooner the bot should attack it.
    ///
    /// The cost starts as the foe's distance in metres from its own goal, which is a lantern or the
    /// player. It is lowered for a foe that throws fireballs and for the current target, and raised
    /// for a foe that cannot be hurt.
    fn target_cost(&self, foe: SeenEntity, eyes: Vec3) -> f32 {
        let mut cost = foe.spot().distance(foe.target_lantern.unwrap_or(eyes.xz())) - foe.radius;
        if foe.hurls_fireballs {
            cost *= HURLER_COST_FACTOR;
        }
        if self.target == Some(foe.id) {
            cost -= CURRENT_TARGET_DISCOUNT;
        }
        if foe.is_invulnerable {
            cost += INVULNERABLE_PENALTY;
        }
        cost
    }

    /// Drops whatever the bot was doing, to stand still and hold a hand out for `fireball`.
    fn catch_fireball(
        &mut self,
        plan: &mut Plan,
        world: &World,
        fireball: &SeenFireball,
        style: Style,
        random: &mut Random,
    ) {
        // Whether the bot fails to close its hand is decided once for each fireball.
        let fumbles = match self.catch_attempt {
            Some(attempt) if attempt.fireball == fireball.id => attempt.fumbles,
            _ => random.range(0.0..1.0) < FUMBLE_CHANCE * style.clumsiness(),
        };
        self.catch_attempt = Some(CatchAttempt { fireball: fireball.id, fumbles });
        self.gesture = None;

        // The hand follows the gaze, so looking back along the fireball's path puts the hand in
        // that path.
        plan.look_at = Some(fireball.pos - fireball.velocity * CATCH_GAZE_LAG_SECONDS);
        plan.walk = Vec2::ZERO;
        plan.hand = HandUse::Catches;
        plan.controls.buttons.select = !fumbles && !would_teleport(world, style);
    }

    /// Starts to switch to balls of type `nature`, by reaching for the belt. A bot with no hands
    /// presses the swap button instead.
    fn start_changing_ball(&mut self, plan: &mut Plan, nature: Nature, style: Style) {
        if style.has_hands() {
            self.gesture =
                Some(Gesture { hand: HandUse::Takes(nature), ticks_left: REACH_TO_BELT_TICKS });
        } else {
            plan.controls.buttons.actions.set(SWAP, true);
        }
        // During a reach for the belt, `continue_gesture` replaces this delay with a longer one.
        self.ticks_to_throw = AFTER_SWAP_TICKS;
    }

    /// Begins a swing or a pointed shot, and draws the delay before the next throw.
    fn start_throw(&mut self, world: &World, foe: SeenEntity, style: Style, random: &mut Random) {
        let distance = foe.centre.distance(world.player().world_from_head().pos);
        let likes_to_swing = style.has_hands()
            && style.is_skilled()
            && random.range(0.0..1.0) < SWING_CHANCE
            && distance < THROWING_RANGE;
        self.gesture = Some(if likes_to_swing || style == Style::Flicking {
            Gesture { hand: swing(world, style), ticks_left: SWING_TICKS }
        } else {
            Gesture { hand: HandUse::Points, ticks_left: SHOT_TICKS }
        });
        self.ticks_to_throw = ticks(random.range(SECONDS_BETWEEN_THROWS));
    }

    /// Plays one tick of the hand movement that is in progress, if any.
    ///
    /// A reach for the belt presses the grip in its last tick. A throw holds the trigger until its
    /// last tick, in which the release launches the ball.
    fn continue_gesture(&mut self, plan: &mut Plan) {
        let Some(Gesture { hand, ticks_left }) = self.gesture.take() else { return };
        plan.hand = hand;

        let buttons = &mut plan.controls.buttons;
        let is_reaching_for_belt = matches!(hand, HandUse::Takes(_));
        if is_reaching_for_belt {
            buttons.grab[Side::Right as usize] = ticks_left == 1;
            self.ticks_to_throw = AFTER_BELT_TICKS;
        } else {
            buttons.select = ticks_left > 1;
        }

        if ticks_left > 1 {
            self.gesture = Some(Gesture { hand, ticks_left: ticks_left - 1 });
        }
    }
}

/// A swing that allows for how the next ball will fly.
fn swing(world: &World, style: Style) -> HandUse {
    let nature = world.read::<Quiver>(Id::PLAYER).and_then(|quiver| quiver.first_in_line());
    let charge = Charge { nature, damage: 0.0 };
    let swing_gain = world.read::<Thrower>(Id::PLAYER).map_or(1.0, |thrower| thrower.swing_gain);
    HandUse::Swings {
        hand_speed: style.swing_speed(),
        gain: swing_gain * charge.speed_factor(),
        gravity: charge.gravity(),
    }
}

/// The point to aim at. A skilled bot aims for the head, if head shots count against this foe.
fn aim_point(foe: SeenEntity, style: Style) -> Vec3 {
    match foe.head {
        Some(head) if style.is_skilled() => head,
        _ => foe.centre,
    }
}

/// Whether the bot has a ball ready, and is looking along a clear line to a foe that is in range.
fn can_throw_at(world: &World, foe: SeenEntity, holds_fireball: bool, style: Style) -> bool {
    let head = world.player().world_from_head();
    let point = aim_point(foe, style);
    let to_point = point - head.pos;
    // An urgent foe is one that threatens a lantern or throws fireballs. The bot attacks it from
    // further away.
    let range = if foe.is_urgent() || holds_fireball { LONGEST_THROW } else { THROWING_RANGE };
    let has_a_ball = holds_fireball
        || world.read::<Quiver>(Id::PLAYER).is_none_or(|quiver| quiver.readiness() >= 1.0);

    has_a_ball
        && to_point.length() < range
        && head.forward().angle_between(to_point) < ON_TARGET_ANGLE * style.clumsiness().max(1.0)
        && is_in_sight(world, head.pos, point)
        && !would_teleport(world, style)
}

/// The fireball that will arrive soonest, among those that are not going to miss.
fn incoming_fireball(seen: &Seen, eyes: Vec3) -> Option<&SeenFireball> {
    // This is the time until the fireball is closest to the head, if it flies in a straight line.
    let seconds_to_arrival = |fireball: &SeenFireball| {
        (eyes - fireball.pos).dot(fireball.velocity) / fireball.velocity.length_squared()
    };
    // This is the horizontal distance from the fireball's line of flight to the head.
    let miss = |fireball: &SeenFireball| {
        (eyes - fireball.pos).reject_from(fireball.velocity).xz().length()
    };
    seen.fireballs
        .iter()
        .filter(|fireball| FIREBALL_SECONDS.contains(&seconds_to_arrival(fireball)))
        .filter(|fireball| miss(fireball) <= FIREBALL_MISS_DISTANCE)
        .min_by(|a, b| seconds_to_arrival(a).total_cmp(&seconds_to_arrival(b)))
}

/// Whether nothing blocks the line of sight from `eyes` to `point`.
fn is_in_sight(world: &World, eyes: Vec3, point: Vec3) -> bool {
    world.space.is_in_sight(eyes, point, &[])
}

/// Whether pressing `throw` would teleport instead, as it does for a one-handed player who points
/// at the ground.
fn would_teleport(world: &World, style: Style) -> bool {
    if style != Style::OneHanded {
        return false;
    }
    let head = world.player().world_from_head();
    let end = head.transform(Vec3::NEG_Z * TELEPORT_CHECK_DISTANCE);
    let hit = world.cast_ray(head.pos, end, Mask::ALL.without(&[Category::PLAYER]));
    hit.and_then(|hit| world.solid(hit.id))
        .is_some_and(|solid| Mask::SCENERY.has(solid.body.category))
}

/// The type of ball (`Nature`) to switch to before throwing at `foe`, or `None` to keep the current
/// type. `quiver` is the player's supply of balls.
///
/// Ghost balls pass through shields. So the bot switches to them for a shielded foe, and away from
/// them for any other foe, to save them.
fn better_ball(quiver: &Quiver, foe: SeenEntity) -> Option<Nature> {
    let is_ghost_next = quiver.first_in_line()? == Nature::Ghost;
    let is_in_stock = |&nature: &Nature| quiver.count(nature) > 0;

    if foe.has_a_shield && !is_ghost_next {
        Some(Nature::Ghost).filter(is_in_stock)
    } else if !foe.has_a_shield && is_ghost_next {
        [Nature::Plain, Nature::Tanuki, Nature::Crow].into_iter().find(is_in_stock)
    } else {
        None
    }
}

/// The direction to walk in during a fight. `home` is the bot's starting position.
///
/// The bot backs away from any foes within arm's length. With none that near, it advances on a
/// `target` that threatens a lantern or throws fireballs. Otherwise it drifts back to `home`.
fn footwork(seen: &Seen, here: Vec2, home: Vec2, target: Option<SeenEntity>) -> Vec2 {
    let near_foes =
        seen.foes.iter().filter(|foe| foe.spot().distance(here) - foe.radius < ARMS_LENGTH);
    let away_from_foes: Vec2 = near_foes.map(|foe| (here - foe.spot()).normalize_or_zero()).sum();
    // At 6 m from home, this pull is as strong as the push from one foe.
    let homeward = (home - here) / 6.0;

    if away_from_foes != Vec2::ZERO {
        // Retreat a little to the side, so as to circle the yard instead of leaving it.
        return (away_from_foes + away_from_foes.perp() * 0.5 + homeward).normalize_or_zero();
    }
    if let Some(foe) = target.filter(|foe| foe.is_urgent()) {
        let should_advance =
            foe.spot().distance(here) > THROWING_RANGE && home.distance(here) < FARTHEST_ADVANCE;
        return if should_advance { (foe.spot() - here).normalize_or_zero() } else { Vec2::ZERO };
    }
    if home.distance(here) > HOME_RADIUS {
        return homeward.normalize_or_zero() * HOMEWARD_SPEED;
    }
    Vec2::ZERO
}
