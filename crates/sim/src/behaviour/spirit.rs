//! A hovering agent that wanders a pen, and chases or flees the player.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use onigokko_document::{Fault, Table};
use serde::{Deserialize, Serialize};

use super::steering::{self, Goals};
use crate::activity::{Activity, State};
use crate::math::{approach, heading, lift, turn_between, yaw_of};
use crate::random::Random;
use crate::scene::{FARTHEST, Knob, Tune, Unit};
use crate::space::{Mask, Outline};
use crate::{DT, Event, Id, Pose, World, player, ticks};

const DEATH_SECONDS: f32 = 0.4;
const DEATH_TURNS: f32 = 2.0;
/// The widest veer that wandering asks for, and how far it drifts in a tick, in radians.
const WIDEST_WHIM: f32 = 0.13;
const WHIM_DRIFT: f32 = 0.03;
/// Seconds in which a wandering spirit comes round to its goals. A reacting one tries at once.
const LEISURE: f32 = 0.12;
/// Metres a second at which it rises over what comes below it.
const LIFT_SPEED: f32 = 2.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reaction {
    Chase,
    Flee,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Spirit {
    pub reaction: Reaction,
    pub speed: f32,
    pub react_speed: f32,
    acceleration: f32,
    pub react_within: f32,
    calm_beyond: f32,
    wander_weight: f32,
    wander_path_weight: f32,
    react_weight: f32,
    react_path_weight: f32,
    /// `None` until it is placed, and then around its start unless the scene said otherwise.
    centre: Option<Vec2>,
    pen: Vec2,
    path: Vec2,
    path_margin: f32,
    prediction: f32,
    hover: f32,
    bob: f32,
    bob_time: f32,
    hurt_within: f32,
    death_flight: f32,

    pub velocity: Vec2,
    pub goals: Goals,
    whim: f32,
    bob_phase: f32,
    /// The height of what is below it.
    floor: f32,
    /// Where it was slain, and the way that it flies from there.
    death: Option<(Pose, Vec2)>,
}

impl Spirit {
    pub(crate) fn new(reaction: Reaction) -> Self {
        let either = |chaser, scared| if reaction == Reaction::Chase { chaser } else { scared };
        Self {
            reaction,
            speed: 1.0,
            react_speed: either(3.0, 1.5),
            acceleration: either(8.0, 2.5),
            react_within: either(3.0, 2.0),
            calm_beyond: either(3.3, 2.3),
            wander_weight: 1.0,
            wander_path_weight: either(0.6, 0.3),
            react_weight: 1.0,
            react_path_weight: either(0.1, 0.4),
            centre: None,
            pen: Vec2::splat(4.0),
            path: Vec2::splat(2.0),
            path_margin: 0.5,
            prediction: 1.0,
            hover: 1.0,
            bob: 0.1,
            bob_time: 1.2,
            hurt_within: 0.5,
            death_flight: 1.5,
            velocity: Vec2::ZERO,
            goals: Goals::default(),
            whim: 0.0,
            bob_phase: 0.0,
            floor: 0.0,
            death: None,
        }
    }

    pub fn pen(&self) -> Outline {
        self.square(self.pen)
    }

    pub fn path(&self) -> Outline {
        self.square(self.path)
    }

    fn square(&self, size: Vec2) -> Outline {
        Outline { half: size / 2.0, ..Outline::circle(self.centre.unwrap_or_default(), 0.0) }
    }

    /// Starts it hovering over `start`, inside its pen. A group shares the pen around `anchor`.
    pub(crate) fn place(
        &mut self,
        world: &World,
        anchor: Vec2,
        start: Pose,
        random: &mut Random,
    ) -> Pose {
        self.centre.get_or_insert(anchor);
        self.bob_phase = random.range(0.0..TAU);
        let spot = self.pen().confine(start.spot(), 0.0);
        self.floor =
            floor_under(world, lift(spot, start.pos.y + self.hover / 2.0)).unwrap_or(start.pos.y);
        Pose { pos: lift(spot, self.height()), ..start }
    }

    fn height(&self) -> f32 {
        self.floor + self.hover + self.bob * libm::sinf(self.bob_phase)
    }

    fn steer(&mut self, pose: Pose, player: Vec2, reacting: bool, random: &mut Random) {
        let (spot, yaw) = (pose.spot(), pose.yaw());
        let path = steering::keep_to_path(
            spot + self.velocity * self.prediction,
            &self.path(),
            self.path_margin,
        );
        self.whim = (self.whim + random.within(WHIM_DRIFT)).clamp(-WIDEST_WHIM, WIDEST_WHIM);

        let wanted = if reacting {
            let (react, speed) = match self.reaction {
                // It brakes as it arrives, or it would swing to and fro through the player's head.
                Reaction::Chase => {
                    let room = (spot.distance(player) - self.hurt_within * 0.8).max(0.0);
                    (
                        steering::seek(spot, player),
                        self.react_speed.min((self.acceleration * room).sqrt()),
                    )
                }
                Reaction::Flee => (steering::flee(spot, player), self.react_speed),
            };
            self.goals = Goals {
                react: react * self.react_weight,
                keep_to_path: path * self.react_path_weight,
                ..Goals::default()
            };
            self.goals.sum().normalize_or_zero() * speed
        } else {
            let wander = steering::wander(yaw, self.whim) * self.wander_weight;
            self.goals =
                Goals { wander, keep_to_path: path * self.wander_path_weight, ..Goals::default() };
            let veer = self
                .goals
                .sum()
                .try_normalize()
                .map_or(0.0, |goal| turn_between(yaw, yaw_of(goal)));
            heading(yaw + veer * DT / LEISURE + self.turn_from_sides(pose)) * self.speed
        };
        let wanted = steering::brake_for(&self.pen(), spot, wanted, self.acceleration * 0.4);
        self.velocity = self.velocity.move_towards(wanted, self.acceleration * DT);
    }

    /// The extra turn in a tick that keeps a wandering spirit from stalling nose-on to its pen.
    fn turn_from_sides(&self, pose: Pose) -> f32 {
        let (pen, tightest_turn) =
            (self.pen(), self.speed * self.speed / self.acceleration.max(1e-3));
        let ahead = pose.spot()
            + heading(pose.yaw()) * (2.0 * tightest_turn + 0.02 * pen.half.min_element());
        if pen.distance_to(ahead) < 0.0 {
            return 0.0;
        }
        let rate = (self.acceleration / self.speed.max(1e-3)).min(TAU) * 0.7;
        turn_between(pose.yaw(), yaw_of(pen.centre - pose.spot())).clamp(-rate * DT, rate * DT)
    }
}

impl Default for Spirit {
    fn default() -> Self {
        Self::new(Reaction::Chase)
    }
}

impl Tune for Spirit {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("speed", Unit::Speed, &mut self.speed),
            ("react_speed", Unit::Speed, &mut self.react_speed),
            ("acceleration", Unit::Plain, &mut self.acceleration),
            ("react_within", Unit::Range, &mut self.react_within),
            ("calm_beyond", Unit::Range, &mut self.calm_beyond),
            ("wander_weight", Unit::Plain, &mut self.wander_weight),
            ("wander_path_weight", Unit::Plain, &mut self.wander_path_weight),
            ("react_weight", Unit::Plain, &mut self.react_weight),
            ("react_path_weight", Unit::Plain, &mut self.react_path_weight),
            ("pen_width", Unit::Range, &mut self.pen.x),
            ("pen_depth", Unit::Range, &mut self.pen.y),
            ("path_width", Unit::Range, &mut self.path.x),
            ("path_depth", Unit::Range, &mut self.path.y),
            ("path_margin", Unit::Range, &mut self.path_margin),
            ("prediction", Unit::Seconds, &mut self.prediction),
            ("hover", Unit::Range, &mut self.hover),
            ("bob", Unit::Range, &mut self.bob),
            ("bob_time", Unit::Seconds, &mut self.bob_time),
            ("hurt_within", Unit::Range, &mut self.hurt_within),
            ("death_flight", Unit::Range, &mut self.death_flight),
        ]
    }

    fn read_words(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        let reactions = [("chase", Reaction::Chase), ("flee", Reaction::Flee)];
        if let Some(reaction) = table.optional("reaction", |value| value.choice(&reactions))? {
            *self = Self::new(reaction);
        }
        table.update("centre", &mut self.centre, |value| value.vec2(-FARTHEST..=FARTHEST).map(Some))
    }
}

/// Sends a spirit spinning off along `away`.
pub(crate) fn slay(world: &mut World, id: Id, away: Vec2, events: &mut Vec<Event>) {
    let Some(mut spirit) = world.get::<Spirit>(id).filter(|spirit| spirit.death.is_none()) else {
        return;
    };
    let pose = world.pose(id);
    spirit.death = Some((pose, away.normalize_or(-heading(pose.yaw()))));
    spirit.goals = Goals::default();
    world.set(id, spirit);
    world.remove_body(id);
    world.update(id, |activity: &mut Activity| activity.enter(State::Dying));
    events.push(Event::Defeated { id });
}

pub(crate) fn step(world: &mut World, random: &mut Random) {
    let player = world.pose(Id::PLAYER).spot();
    for (id, mut spirit) in world.all::<Spirit>() {
        let (pose, mut activity) = (world.pose(id), world.activity(id));
        if let Some((slain, away)) = spirit.death {
            let remaining = 1.0 - (activity.age as f32 / ticks(DEATH_SECONDS) as f32).min(1.0);
            let eased = 1.0 - remaining * remaining;
            let pos = slain.pos + lift(away, 0.0) * spirit.death_flight * eased;
            world.set(id, Pose::new(pos, slain.yaw() + DEATH_TURNS * TAU * eased, 0.0));
            continue;
        }

        let alert = if activity.state == State::Wander {
            spirit.react_within
        } else {
            spirit.calm_beyond.max(spirit.react_within)
        };
        let reacting = pose.spot().distance(player) <= alert;
        activity.enter(match spirit.reaction {
            _ if !reacting => State::Wander,
            Reaction::Chase => State::Chase,
            Reaction::Flee => State::Flee,
        });
        spirit.steer(pose, player, reacting, random);

        let spot = spirit.pen().confine(pose.spot() + spirit.velocity * DT, 0.0);
        let below = floor_under(world, lift(spot, pose.pos.y)).unwrap_or(spirit.floor);
        spirit.floor = approach(spirit.floor, below, LIFT_SPEED * DT);
        spirit.bob_phase = (spirit.bob_phase + PI * DT / spirit.bob_time.max(DT)) % TAU;
        let yaw = match spirit.velocity.length() > 0.02 * spirit.speed {
            true => yaw_of(spirit.velocity),
            false if reacting => pose.yaw(),
            false => pose.yaw() + spirit.turn_from_sides(pose),
        };
        activity.travel(spot.distance(pose.spot()));
        world.set(id, Pose::new(lift(spot, spirit.height()), yaw, 0.0));
        world.set(id, spirit);
        world.set(id, activity);
    }
}

/// Runs after the bell, so that a spirit which the bell has caught does no harm.
pub(crate) fn hurt_player(world: &mut World, events: &mut Vec<Event>) {
    let player = world.pose(Id::PLAYER).spot();
    for (id, spirit) in world.all::<Spirit>() {
        if spirit.death.is_none() && world.pose(id).spot().distance(player) <= spirit.hurt_within {
            player::hurt(world, id, events);
        }
    }
}

/// The spirits whose death has run its course.
pub(crate) fn spent(world: &World) -> impl Iterator<Item = Id> {
    world.all::<Spirit>().into_iter().filter_map(|(id, spirit)| {
        (spirit.death.is_some() && world.activity(id).age > ticks(DEATH_SECONDS)).then_some(id)
    })
}

fn floor_under(world: &World, from: Vec3) -> Option<f32> {
    const DEEPEST: f32 = 20.0;
    let hit = world.physics.cast_ray(from, from - Vec3::Y * DEEPEST, Mask::SCENERY)?;
    Some(from.y - hit.distance)
}
