//! Throwing a ball, either with a swing of the arm or by pointing and shooting.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::aim::{self, Launch};
use super::ball::{self, Ball, Throw};
use super::nature::{Charge, Nature};
use super::quiver::Quiver;
use crate::math::{heading, lift};
use crate::player::hands::{Hands, Side};
use crate::player::{Intent, Player, Swing};
use crate::scene::keys::Field;
use crate::scene::{Prefab, Tune, Unit};
use crate::space::Body;
use crate::{Hand, Id, Pose, Registry, Scratch, Shooting, Tick, World};

/// Where a ball starts when the head aims, relative to the head. It is clear of the player's eyes.
const HEAD_MUZZLE_OFFSET: Vec3 = Vec3::new(0.0, -0.2, -0.1);

/// A hand that moves towards where it points at this speed, in m/s, is throwing, however feebly.
const SLOWEST_PUSH: f32 = 0.3;
/// So is a hand that moves in any direction at this speed. One that follows a foe is slower.
const SLOWEST_FLICK: f32 = 0.45;

/// Event: `by` threw the ball `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Thrown {
    pub id: Id,
    pub by: Id,
}

/// Event: `id` tried to throw, but had no ball ready.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Empty {
    pub id: Id,
}

/// Event: the player picked a nature from their belt.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Swapped {
    pub nature: Nature,
}

/// Lets an entity throw balls.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Thrower {
    /// The speed of a pointed shot, in m/s.
    shot_speed: f32,
    /// The multiplier from the hand's speed to the ball's, in a swing with the trigger held.
    pub swing_gain: f32,
    /// The widest miss that aim assist corrects, in radians.
    aim_help: f32,
    /// A ball is being held, and will be thrown when the button is released.
    pub holding: bool,
    /// The damage of the fireball that is being held, if one was caught.
    #[serde(rename = "caught")]
    pub caught_fireball_damage: Option<f32>,
    /// The ball is held with the grip button, rather than with the trigger.
    #[serde(default)]
    in_fist: bool,
    /// The ball that is being held is not to be thrown.
    #[serde(default)]
    is_cancelled: bool,
    /// The hand's motion over the last few ticks.
    #[serde(rename = "recent")]
    recent_swing: Swing,
    /// The head's motion over the same ticks.
    #[serde(default)]
    recent_head_motion: Swing,
}

impl Default for Thrower {
    fn default() -> Self {
        Self {
            shot_speed: 14.0,
            swing_gain: 1.5,
            aim_help: 0.0,
            holding: false,
            caught_fireball_damage: None,
            in_fist: false,
            is_cancelled: false,
            recent_swing: Swing::default(),
            recent_head_motion: Swing::default(),
        }
    }
}

impl Tune for Thrower {
    const HELP: &str = "Throws a ball when `throw` is released";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("shot_speed", Unit::Speed, &mut self.shot_speed)
                .help("The speed of a ball that is shot by pointing, without a swing"),
            Field::new("swing_gain", Unit::Plain, &mut self.swing_gain)
                .help("The multiplier from the hand's peak velocity to the ball's, in a swing"),
            Field::new("aim_help", Unit::Degrees, &mut self.aim_help)
                .help("The widest miss that aim assist corrects"),
        ]
    }
}

/// Registers the `thrower` and `quiver` components, and their events.
pub(crate) fn register(game: &mut Registry) {
    fn throws(prefab: &Prefab) -> bool {
        prefab.kind == "player" || prefab.has::<Thrower>()
    }
    // Each event's predicate says which entities a test script may name in it. `swapped` names
    // none.
    game.event_of::<Swapped>("swapped", |_| false);
    // No system adds this component, so `only_on` refuses a rule that waits for it elsewhere.
    game.component::<Thrower>("thrower").only_on(Prefab::has::<Thrower>);
    game.component::<Quiver>("quiver")
        .only_on(Prefab::has::<Quiver>)
        .needs("`thrower = true`", |prefab, _| prefab.has::<Thrower>());
    game.event_of::<Thrown>("thrown", |prefab| throws(prefab) || prefab.kind == "ball")
        .event_of::<Empty>("empty", throws);
    game.has_shooting(Shooting {
        is_available: |world| world.read::<Thrower>(Id::PLAYER).is_some(),
        hit_event: "hit",
    });
}

/// A ball that has been thrown in this tick, and is still to be spawned.
#[derive(Clone, Copy)]
struct PendingBall {
    by: Id,
    centre: Vec3,
    ball: Ball,
}

/// Updates every thrower from the player's input, and spawns a ball for each one that lets go.
pub fn step(tick: &mut Tick<'_>) {
    let Tick { world, intent, events, .. } = tick;
    let mut pending = Scratch::default();
    for (id, mut thrower) in world.all::<Thrower>() {
        // Only the player has a hand whose motion can become a throw.
        let hand = intent.aiming_hand.filter(|_| id == Id::PLAYER);
        let head = hand.map(|_| Hand { pose: world.player().play_from_head, velocity: Vec3::ZERO });
        thrower.recent_swing.record(hand);
        thrower.recent_head_motion.record(head);
        world.update(id, |quiver: &mut Quiver| {
            quiver.count_down();
            if let Some(nature) = quiver.choose_from_belt(intent) {
                events.push(Swapped { nature });
            }
        });

        // A ball can be held in two ways: with the trigger, or in a fist. The player makes a fist
        // by squeezing the main hand's grip when there is nothing to grab. `in_fist` is still the
        // previous tick's value here, so a fist lasts beyond the first press.
        let has_gripped = thrower.in_fist || intent.pressed.grab[Side::Right as usize];
        let is_a_fist = has_gripped && id == Id::PLAYER && is_empty_fist(world, intent);

        // Releasing the button throws, unless the release was caused by losing the controller.
        let is_meant = !intent.interrupted && !thrower.is_cancelled;
        if thrower.holding && thrower.is_letting_go(intent) && is_meant {
            match thrower.take_charge(world, id) {
                Some(charge) => pending.push(thrower.launch(world, id, intent, charge)),
                None => events.push(Empty { id }),
            }
            thrower.caught_fireball_damage = None;
        }

        // People squeeze the grip as they pull the trigger, but mean only one ball. So the trigger
        // takes priority.
        let is_trigger_down = intent.controls.buttons.select;
        thrower.holding = is_trigger_down || is_a_fist;
        thrower.is_cancelled &= thrower.holding;
        thrower.in_fist = is_a_fist && !is_trigger_down;
        world.set(id, thrower);
    }

    for PendingBall { by, centre, ball } in pending {
        let id = ball::spawn(tick, centre, ball);
        tick.events.push(Thrown { id, by });
    }
}

/// Whether the main hand has closed without grabbing anything, and so holds a ball. Always false
/// for a player with one controller, whose grip is used for driving.
fn is_empty_fist(world: &World, intent: &Intent) -> bool {
    let is_one_handed = intent.pointing && intent.left.is_none();
    !is_one_handed
        && world
            .read::<Hands>(Id::PLAYER)
            .is_some_and(|hands| hands.0[Side::Right as usize].is_a_fist)
}

impl Thrower {
    /// Makes the present hold end without a throw.
    pub(crate) fn cancel_throw(&mut self) {
        self.is_cancelled = self.holding;
    }

    /// Whether the button that holds the ball is up.
    fn is_letting_go(&self, intent: &Intent) -> bool {
        let buttons = intent.controls.buttons;
        if self.in_fist {
            // A ball in the fist is thrown only while the hand is tracked.
            !buttons.grab[Side::Right as usize] && intent.aiming_hand.is_some()
        } else {
            !buttons.select
        }
    }

    /// The ball to throw: a caught fireball, or else the quiver's next ball if one is ready.
    fn take_charge(&self, world: &mut World, id: Id) -> Option<Charge> {
        if let Some(damage) = self.caught_fireball_damage {
            // Like a tanuki ball, a returned fireball carries on through every foe that it defeats.
            return Some(Charge { nature: Some(Nature::Tanuki), damage });
        }
        // A thrower with no quiver has unlimited weak balls.
        let mut charge = Some(Charge::WEAK);
        world.update(id, |quiver: &mut Quiver| charge = quiver.take_ball());
        charge
    }

    /// The hand's velocity in the play space, if it is too slow for a swing but is not pointing either.
    ///
    /// The head's motion is taken away first, because a player may walk or lean while pointing.
    fn flick_velocity(&self, intent: &Intent) -> Option<Vec3> {
        let ray = intent.aiming_hand?.pose.forward();
        let hand_velocity = self.recent_swing.fastest_recent_velocity();
        let head_velocity = self.recent_head_motion.fastest_recent_velocity();
        let push = hand_velocity.dot(ray) - head_velocity.dot(ray).max(0.0);
        let speed = hand_velocity.length() - head_velocity.length();
        (push >= SLOWEST_PUSH || speed >= SLOWEST_FLICK).then_some(hand_velocity)
    }

    /// Builds the ball that the thrower `id` releases.
    ///
    /// A ball held with the grip leaves at the hand's own velocity. A ball held with the trigger
    /// leaves at a boosted velocity if the arm was swinging, and is otherwise shot where the hand
    /// points.
    fn launch(&self, world: &World, id: Id, intent: &Intent, charge: Charge) -> PendingBall {
        let Player { world_from_play, play_from_head, aim_help, .. } = world.player();
        let (aim, from) = muzzle(world, id, intent);
        // The player's `aim_help` turns aim assist on or off, and the thrower's is its angle.
        let assist_angle = if aim_help { self.aim_help } else { 0.0 };
        let launch = Launch { from, gravity: charge.gravity(), assist_angle };

        // The hand's motion is recorded in the play space, so it is rotated into the world below.
        // `swing` is `None` if the hand was only pointing.
        let ahead = lift(heading(play_from_head.yaw()), 0.0);
        let swing = self.recent_swing.throw_velocity(ahead).or_else(|| self.flick_velocity(intent));
        let velocity = if self.in_fist {
            let [hand_velocity, _] = self.recent_swing.velocities_at_release();
            launch.swing_velocity(world, world_from_play.rot * hand_velocity)
        } else if let Some(swing) = swing {
            let boosted = world_from_play.rot * swing * self.swing_gain * charge.speed_factor();
            launch.swing_velocity(world, boosted)
        } else {
            launch.shot_velocity(world, aim, self.shot_speed * charge.speed_factor())
        };

        let mut ball = Ball::new(velocity, charge);
        ball.throw = if self.caught_fireball_damage.is_some() {
            Throw::Returned
        } else if swing.is_some() {
            Throw::Swung
        } else {
            Throw::Pointed
        };
        PendingBall { by: id, centre: from, ball }
    }
}

/// The point at which the main hand holds its ball, or `None` if the head aims.
pub(super) fn aiming_fist(intent: &Intent) -> Option<Vec3> {
    intent.hold_points[Side::Right as usize].filter(|_| intent.aiming_hand.is_some())
}

/// The aiming ray of the thrower `id`, and the point at which its ball starts.
///
/// The player's ball starts in the aiming hand, or just below the eyes if the head aims.
/// `stop_short` keeps a starting point from ending up beyond a wall.
fn muzzle(world: &World, id: Id, intent: &Intent) -> (Pose, Vec3) {
    if id == Id::PLAYER {
        let from = aiming_fist(intent).unwrap_or_else(|| {
            world.stop_short(intent.aim.pos, intent.aim.transform(HEAD_MUZZLE_OFFSET))
        });
        return (intent.aim, from);
    }

    // Any other thrower shoots straight ahead, from far enough in front not to aim at itself.
    let size = world.get::<Body>(id).map_or(Vec3::ZERO, |body| body.size);
    let pose = world.pose(id);
    let above = pose.transform(Vec3::Y * (size.y + 0.01));
    let ahead = pose.transform(Vec3::new(0.0, size.y, -size.z / 2.0 - 2.0 * aim::SNAP_RADIUS));
    let from = world.stop_short(above, ahead);
    (Pose { pos: from, ..pose }, from)
}
