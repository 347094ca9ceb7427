//! Throwing: a swing of the hand, or point and shoot.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::aim::{self, Launch};
use super::ball::{self, Ball, Throw};
use super::nature::{Charge, Nature};
use super::quiver::{Quiver, SWAP};
use crate::math::{heading, lift};
use crate::player::hands::{Hands, Side};
use crate::player::{Intent, Player, Swing};
use crate::scene::{Knob, Prefab, Tune, Unit};
use crate::space::Body;
use crate::{Id, Pose, Registry, Scratch, Tick, World};

/// A ball never starts in the player's eyes.
const FROM_THE_HEAD: Vec3 = Vec3::new(0.0, -0.2, -0.1);

/// `by` let go of the ball `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Thrown {
    pub id: Id,
    pub by: Id,
}

/// `id` let go with no ball ready.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Empty {
    pub id: Id,
}

/// The player picked a nature from their belt.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Swapped {
    pub nature: Nature,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Thrower {
    shot_speed: f32,
    swing_gain: f32,
    aim_help: f32,
    pub holding: bool,
    /// It holds a fireball, which counts as this many hits.
    pub caught: Option<f32>,
    /// The ball is in a closed fist, and not on the trigger.
    #[serde(default)]
    in_fist: bool,
    recent: Swing,
}

impl Default for Thrower {
    fn default() -> Self {
        Self {
            shot_speed: 14.0,
            swing_gain: 1.5,
            aim_help: 0.0,
            holding: false,
            caught: None,
            in_fist: false,
            recent: Swing::default(),
        }
    }
}

impl Tune for Thrower {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("shot_speed", Unit::Speed, &mut self.shot_speed),
            ("swing_gain", Unit::Plain, &mut self.swing_gain),
            ("aim_help", Unit::Degrees, &mut self.aim_help),
        ]
    }
}

pub(crate) fn register(game: &mut Registry) {
    fn throws(it: &Prefab) -> bool {
        it.kind == "player" || it.has::<Thrower>()
    }
    game.action(SWAP).event_of::<Swapped>("swapped", |_| false);
    game.component::<Thrower>("thrower").only_on(Prefab::has::<Thrower>);
    game.component::<Quiver>("quiver")
        .only_on(Prefab::has::<Quiver>)
        .needs("`thrower = true`", |it, _| it.has::<Thrower>());
    game.event_of::<Thrown>("thrown", |it| throws(it) || it.kind == "ball")
        .event_of::<Empty>("empty", throws);
}

pub fn step(tick: &mut Tick<'_>) {
    let Tick { world, intent, events, .. } = tick;
    let mut thrown = Scratch::default();
    for (id, mut thrower) in world.all::<Thrower>() {
        thrower.recent.note(intent.aiming_hand.filter(|_| id == Id::PLAYER));
        world.update(id, |quiver: &mut Quiver| {
            quiver.recharge();
            events.extend(quiver.choose(intent).map(|nature| Swapped { nature }));
        });
        let buttons = intent.controls.buttons;
        // People squeeze the grip as they pull the trigger, and mean one ball.
        let has_closed = thrower.in_fist || intent.pressed.grab[Side::Right as usize];
        let is_a_fist = has_closed && id == Id::PLAYER && holds_a_ball(world, intent);
        let lets_go = match thrower.in_fist {
            true => !buttons.grab[Side::Right as usize] && intent.aiming_hand.is_some(),
            false => !buttons.throw,
        };
        if thrower.holding && lets_go && !intent.interrupted {
            let mut charge = Some(Charge::WEAK);
            match thrower.caught {
                // It bowls on through all that it fells.
                Some(damage) => charge = Some(Charge { nature: Some(Nature::Tanuki), damage }),
                None => world.update(id, |quiver: &mut Quiver| charge = quiver.draw()),
            }
            match charge {
                Some(charge) => thrown.push(thrower.launch(world, id, intent, charge)),
                None => events.push(Empty { id }),
            }
            thrower.caught = None;
        }
        (thrower.holding, thrower.in_fist) =
            (buttons.throw || is_a_fist, is_a_fist && !buttons.throw);
        world.set(id, thrower);
    }
    for (by, centre, ball) in thrown {
        let id = ball::spawn(tick, centre, ball);
        tick.events.push(Thrown { id, by });
    }
}

/// Whether the main hand has closed on nothing. A lone hand's grip is for driving.
fn holds_a_ball(world: &World, intent: &Intent) -> bool {
    let is_alone = intent.pointing && intent.left.is_none();
    !is_alone
        && world.read::<Hands>(Id::PLAYER).is_some_and(|it| it.0[Side::Right as usize].is_a_fist)
}

impl Thrower {
    fn launch(&self, world: &World, id: Id, intent: &Intent, charge: Charge) -> (Id, Vec3, Ball) {
        let (aim, from) = muzzle(world, id, intent);
        let help = if world.player().aim_help { self.aim_help } else { 0.0 };
        let launch = Launch { from, gravity: charge.gravity(), help };
        let Player { world_from_play, play_from_head, .. } = world.player();
        let swing = self.recent.release(lift(heading(play_from_head.yaw()), 0.0));
        let velocity = match swing {
            _ if self.in_fist => launch.swing(world, world_from_play.rot * self.recent.motion()[0]),
            Some(swing) => {
                launch.swing(world, world_from_play.rot * swing * self.swing_gain * charge.haste())
            }
            None => launch.shot(world, aim, self.shot_speed * charge.haste()),
        };
        let mut ball = Ball::new(velocity, charge);
        ball.throw = match (self.caught, swing) {
            (Some(_), _) => Throw::Returned,
            (None, Some(_)) => Throw::Swung,
            (None, None) => Throw::Pointed,
        };
        (id, from, ball)
    }
}

/// The ray that aims, and where the ball starts.
fn muzzle(world: &World, id: Id, intent: &Intent) -> (Pose, Vec3) {
    if id == Id::PLAYER {
        let from = if intent.aiming_hand.is_some() {
            intent.aim.pos
        } else {
            world.stop_short(intent.aim.pos, intent.aim.transform(FROM_THE_HEAD))
        };
        return (intent.aim, from);
    }
    let size = world.get::<Body>(id).map_or(Vec3::ZERO, |body| body.size);
    let ahead = Vec3::new(0.0, size.y, -size.z / 2.0 - 2.0 * aim::SLACK);
    let pose = world.pose(id);
    let from = world.stop_short(pose.transform(Vec3::Y * (size.y + 0.01)), pose.transform(ahead));
    (Pose { pos: from, ..pose }, from)
}
