//! A spirit's settings and state, and how it steers.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::Random;
use crate::activity::State;
use crate::behaviour::steering::{self, Goals};
use crate::math::{Rounding, heading, lift, turn_between, yaw_of};
use crate::scene::{FARTHEST, Fault, Knob, Mover, Prefab, Table, Tune, Unit, Value};
use crate::space::{Category, DefaultMasks, Mask, Outline, Reach};
use crate::{DT, Id, Pose, World, state};

/// The widest veer that wandering asks for, and how far it drifts in a tick, in radians.
const WIDEST_WHIM: f32 = 0.13;
const WHIM_DRIFT: f32 = 0.03;
/// Seconds in which a wandering spirit comes round to its goals. A reacting one tries at once.
const LEISURE: f32 = 0.12;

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
    pub(super) calm_beyond: f32,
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
    pub(super) bob: f32,
    pub(super) bob_time: f32,
    pub(super) hurt_within: f32,
    pub(super) death_flight: f32,
    /// It reacts to hands and gaze and not to the body, does no harm, and a car can catch it.
    pub shy: bool,
    pub(super) blast: f32,
    pub(super) blast_hits: f32,

    pub velocity: Vec2,
    pub goals: Goals,
    whim: f32,
    pub(super) bob_phase: f32,
    /// The height of what is below it.
    pub(super) floor: f32,
    /// Where it was slain, and the way that it flies from there.
    pub(super) death: Option<(Pose, Vec2)>,
    pub(super) was_rung: bool,
    pub(super) rounding: Rounding,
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
            shy: false,
            blast: 0.0,
            blast_hits: 6.0,
            velocity: Vec2::ZERO,
            goals: Goals::default(),
            whim: 0.0,
            bob_phase: 0.0,
            floor: 0.0,
            death: None,
            was_rung: false,
            rounding: Rounding::default(),
        }
    }

    pub fn is_alive(&self) -> bool {
        self.death.is_none()
    }

    pub(crate) fn rung(self) -> Self {
        Self { was_rung: true, ..self }
    }

    /// Whether it and `other` can act on each other, where they are within `range` along the floor.
    /// It counts as coming down to the ground, so that crouching is no escape from it.
    pub(crate) fn meets(&self, world: &World, id: Id, other: Id, range: f32) -> bool {
        let (Some(own), Some(other)) = (world.solid(id), world.solid(other)) else { return false };
        let from = lift(own.outline.centre, own.bottom.midpoint(own.top));
        own.outline.centre.distance(other.outline.centre) <= range
            && world
                .space
                .reaches(Reach { id, from, heights: [self.floor, own.top + range] }, &other)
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

    pub(super) fn height(&self) -> f32 {
        self.floor + self.hover + self.bob * libm::sinf(self.bob_phase)
    }

    /// `player` is what it is reacting to, if anything.
    pub(super) fn steer(&mut self, pose: Pose, player: Option<Vec2>, random: &mut Random) {
        let (spot, yaw) = (pose.spot(), pose.yaw());
        let path = steering::keep_to_path(
            spot + self.velocity * self.prediction,
            &self.path(),
            self.path_margin,
        );
        self.whim = (self.whim + random.within(WHIM_DRIFT)).clamp(-WIDEST_WHIM, WIDEST_WHIM);

        let wanted = if let Some(player) = player {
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
    pub(super) fn turn_from_sides(&self, pose: Pose) -> f32 {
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

impl Mover for Spirit {
    const STATE: State = state::WANDER;

    /// Chasers gather on one spot, where each one's rays would pass through all the rest. One that counts
    /// as scenery has to be in their way.
    fn is_in_the_crowd(category: Category) -> bool {
        !Mask::SCENERY.has(category)
    }

    fn blocked_by(_: Category, _: DefaultMasks) -> Mask {
        Mask::NONE
    }

    fn set_speed(&mut self, speed: f32) {
        self.react_speed *= speed / self.speed.max(1e-3);
        self.speed = speed;
    }

    /// It starts hovering, inside its pen. A group shares the pen around its prefab's `pos`.
    fn place(&mut self, world: &World, prefab: &Prefab, start: Pose, random: &mut Random) -> Pose {
        self.centre.get_or_insert(prefab.pose.spot());
        self.bob_phase = random.range(0.0..TAU);
        let spot = self.pen().confine(start.spot(), 0.0);
        self.floor = floor_under(world, lift(spot, start.pos.y + self.hover / 2.0), None)
            .unwrap_or(start.pos.y);
        Pose { pos: lift(spot, self.height()), ..start }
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
            ("blast", Unit::Range, &mut self.blast),
            ("blast_hits", Unit::Plain, &mut self.blast_hits),
        ]
    }

    fn read_words(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        let reactions = [("chase", Reaction::Chase), ("flee", Reaction::Flee)];
        if let Some(reaction) = table.optional("reaction", |value| value.choice(&reactions))? {
            *self = Self::new(reaction);
        }
        table.update("shy", &mut self.shy, Value::flag)?;
        table.update("centre", &mut self.centre, |value| value.vec2(-FARTHEST..=FARTHEST).map(Some))
    }

    fn move_into(&mut self, frame: Pose) {
        self.centre = self.centre.map(|it| (frame * Pose::new(lift(it, 0.0), 0.0, 0.0)).spot());
    }
}

pub(super) fn floor_under(world: &World, from: Vec3, own: Option<Id>) -> Option<f32> {
    const DEEPEST: f32 = 20.0;
    /// A spirit of a scenery category would find itself, so it looks again from this far below its base.
    const CLEAR: f32 = 1e-3;
    let below =
        |drop: f32| world.cast_ray(from - Vec3::Y * drop, from - Vec3::Y * DEEPEST, Mask::SCENERY);
    match below(0.0)? {
        hit if Some(hit.id) != own => Some(from.y - hit.distance),
        _ => below(CLEAR).map(|hit| from.y - hit.distance - CLEAR.min(hit.distance)),
    }
}
