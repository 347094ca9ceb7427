//! The [`Spirit`] component: a spirit's settings and state, and its steering.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::Random;
use crate::activity::State;
use crate::behaviour::steering::{self, Goals};
use crate::math::{Rounding, heading, lift, turn_between, yaw_of};
use crate::scene::keys::{Choice, Field, Flag, Key, Optional, POSITION};
use crate::scene::{Fault, Mover, Prefab, Table, Tune, Unit};
use crate::space::{Category, DefaultMasks, Mask, Outline, Reach};
use crate::{DT, Id, Pose, World, state};

/// The largest random veer of a wandering spirit, in radians.
const MAX_VEER: f32 = 0.13;
/// The most that the random veer changes in one tick, in radians.
const VEER_DRIFT: f32 = 0.03;
/// The time constant with which a wandering spirit turns to its steering goals, in seconds. A
/// spirit that is chasing or fleeing turns as fast as it can.
const WANDER_TURN_SECONDS: f32 = 0.12;
/// A chaser brakes to stop at this fraction of `hurt_within` from the player.
const CHASE_STOP_FRACTION: f32 = 0.8;
/// A spirit plans to brake for the sides of its pen with this fraction of its acceleration.
const PEN_BRAKING_FRACTION: f32 = 0.4;

/// What a spirit does when the player comes near.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reaction {
    Chase,
    Flee,
}

/// Makes an entity a spirit. Distances are in metres, and are horizontal unless they are heights.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Spirit {
    pub reaction: Reaction,
    /// The wandering speed, in m/s.
    pub speed: f32,
    /// The top speed when chasing or fleeing, in m/s.
    pub react_speed: f32,
    /// The greatest acceleration, in m/s².
    acceleration: f32,
    /// The spirit starts to chase or flee within this distance of the player.
    pub react_within: f32,
    /// The spirit goes back to wandering beyond this distance.
    pub(super) calm_beyond: f32,
    /// The steering weight of wandering.
    wander_weight: f32,
    /// The steering weight of keeping to the path, while wandering.
    wander_path_weight: f32,
    /// The steering weight of chasing or fleeing.
    react_weight: f32,
    /// The steering weight of keeping to the path, while chasing or fleeing.
    react_path_weight: f32,
    /// The centre of the pen and of the path. If the scene gives none, this is `None` until the
    /// spirit is placed, and is then its prefab's position.
    centre: Option<Vec2>,
    /// The size of the rectangle that the spirit never leaves.
    pen: Vec2,
    /// The size of the rectangle whose edge the spirit tends to follow.
    path: Vec2,
    /// How far the spirit may stray to each side of the path before it steers back.
    path_margin: f32,
    /// How far ahead the spirit predicts its position to check the path, in seconds.
    prediction: f32,
    /// The spirit's mean height above the floor.
    hover: f32,
    /// How far the spirit bobs above and below that height.
    pub(super) bob: f32,
    /// Seconds for the spirit to bob from its lowest point to its highest.
    pub(super) bob_time: f32,
    /// The spirit hurts a player within this distance.
    pub(super) hurt_within: f32,
    /// How far the spirit spins away when it is killed.
    pub(super) death_flight: f32,
    /// A shy spirit is harmless, and a car can catch it. It reacts to the player's hands and gaze
    /// instead of to their body.
    pub shy: bool,
    /// The radius of the explosion when the bell kills the spirit. At 0, there is no explosion.
    pub(super) blast: f32,
    /// The damage that the explosion does to followers.
    pub(super) blast_hits: f32,

    pub velocity: Vec2,
    pub goals: Goals,
    /// The current random veer, in radians.
    #[serde(rename = "whim")]
    veer: f32,
    /// The phase of the bobbing, in radians.
    pub(super) bob_phase: f32,
    /// The height of the floor below the spirit, smoothed over time.
    pub(super) floor: f32,
    /// Once the spirit is killed, its pose at that moment and the direction in which it flies off.
    pub(super) death: Option<(Pose, Vec2)>,
    /// The spirit was killed by the bell.
    pub(super) was_rung: bool,
    pub(super) rounding: Rounding,
}

impl Spirit {
    /// A spirit with the default settings for a chaser or for one that flees.
    pub(crate) fn new(reaction: Reaction) -> Self {
        // Picks the first value for a chaser, and the second for a spirit that flees.
        let by_reaction =
            |chaser, scared| if reaction == Reaction::Chase { chaser } else { scared };
        Self {
            reaction,
            speed: 1.0,
            react_speed: by_reaction(3.0, 1.5),
            acceleration: by_reaction(8.0, 2.5),
            react_within: by_reaction(3.0, 2.0),
            calm_beyond: by_reaction(3.3, 2.3),
            wander_weight: 1.0,
            wander_path_weight: by_reaction(0.6, 0.3),
            react_weight: 1.0,
            react_path_weight: by_reaction(0.1, 0.4),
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
            veer: 0.0,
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

    /// A copy that is marked as killed by the bell, so that it explodes when it bursts.
    pub(crate) fn struck_by_bell(self) -> Self {
        Self { was_rung: true, ..self }
    }

    /// Whether this spirit, whose entity is `id`, is in sight of `other` and within `range` metres
    /// of it horizontally.
    ///
    /// The spirit's reach extends down to the floor, so that crouching is no escape from it.
    pub(crate) fn is_within_reach(&self, world: &World, id: Id, other: Id, range: f32) -> bool {
        let Some(own) = world.solid(id) else { return false };
        let Some(other) = world.solid(other) else { return false };

        let from = lift(own.outline.centre, own.bottom.midpoint(own.top));
        let reach = Reach { id, from, heights: [self.floor, own.top + range] };
        own.outline.centre.distance(other.outline.centre) <= range
            && world.space.reaches(reach, &other)
    }

    /// The rectangle that the spirit never leaves.
    pub fn pen(&self) -> Outline {
        self.centred_rectangle(self.pen)
    }

    /// The rectangle whose edge the spirit tends to follow.
    pub fn path(&self) -> Outline {
        self.centred_rectangle(self.path)
    }

    /// An axis-aligned rectangle of this `size` around the spirit's `centre`.
    fn centred_rectangle(&self, size: Vec2) -> Outline {
        Outline { half: size / 2.0, ..Outline::circle(self.centre.unwrap_or_default(), 0.0) }
    }

    /// The height of the spirit's base, including its hover and its bobbing.
    pub(super) fn height(&self) -> f32 {
        self.floor + self.hover + self.bob * libm::sinf(self.bob_phase)
    }

    /// Updates the spirit's velocity. `stimulus` is the point that it is chasing or fleeing, if
    /// any.
    ///
    /// A spirit is confined to a rectangle, its pen, and tends to follow the edge of another, its
    /// path. It picks a velocity, limits that so that it can stop inside the pen, and accelerates
    /// towards it.
    pub(super) fn steer(&mut self, pose: Pose, stimulus: Option<Vec2>, random: &mut Random) {
        let spot = pose.spot();
        let predicted = spot + self.velocity * self.prediction;
        let to_path = steering::keep_to_path(predicted, &self.path(), self.path_margin);
        // The veer is a bounded random walk, which makes a wandering spirit meander.
        self.veer = (self.veer + random.within(VEER_DRIFT)).clamp(-MAX_VEER, MAX_VEER);

        let wanted = match stimulus {
            Some(stimulus) => self.steer_reacting(spot, stimulus, to_path),
            None => self.steer_wandering(pose, to_path),
        };
        let braking = self.acceleration * PEN_BRAKING_FRACTION;
        let wanted = steering::brake_for(&self.pen(), spot, wanted, braking);
        self.velocity = self.velocity.move_towards(wanted, self.acceleration * DT);
    }

    /// The velocity that a spirit at `spot` wants while it chases or flees the point `stimulus`.
    ///
    /// That direction is blended with `to_path`, the direction back to the spirit's path. Both
    /// weighted directions are stored in `self.goals`.
    fn steer_reacting(&mut self, spot: Vec2, stimulus: Vec2, to_path: Vec2) -> Vec2 {
        let (direction, speed) = match self.reaction {
            Reaction::Chase => {
                // A chaser brakes as it arrives, or it would swing to and fro through the player.
                let stop_distance = self.hurt_within * CHASE_STOP_FRACTION;
                let distance_left = (spot.distance(stimulus) - stop_distance).max(0.0);
                // This is the speed from which half of the spirit's acceleration stops it in the
                // distance that is left.
                let arrival_speed = (self.acceleration * distance_left).sqrt();
                (steering::seek(spot, stimulus), self.react_speed.min(arrival_speed))
            }
            Reaction::Flee => (steering::flee(spot, stimulus), self.react_speed),
        };
        self.goals = Goals {
            react: direction * self.react_weight,
            keep_to_path: to_path * self.react_path_weight,
            ..Goals::default()
        };
        self.goals.sum().normalize_or_zero() * speed
    }

    /// The velocity that a wandering spirit wants.
    ///
    /// It turns gradually towards a blend of two directions: straight ahead with a random veer, and
    /// `to_path`, which leads back to its path. Both weighted directions are stored in
    /// `self.goals`.
    fn steer_wandering(&mut self, pose: Pose, to_path: Vec2) -> Vec2 {
        let yaw = pose.yaw();
        self.goals = Goals {
            wander: steering::wander(yaw, self.veer) * self.wander_weight,
            keep_to_path: to_path * self.wander_path_weight,
            ..Goals::default()
        };

        let goal_direction = self.goals.sum().try_normalize();
        let turn_to_goal = goal_direction.map_or(0.0, |goal| turn_between(yaw, yaw_of(goal)));
        let new_yaw =
            yaw + turn_to_goal * DT / WANDER_TURN_SECONDS + self.turn_away_from_sides(pose);
        heading(new_yaw) * self.speed
    }

    /// The extra turn, in radians, that steers a wandering spirit away from the sides of its pen
    /// (the rectangle that it never leaves) in this tick.
    ///
    /// It is zero unless the spirit is about to reach a side, and then turns the spirit towards the
    /// pen's centre. Without it, the spirit would stall with its nose against the side.
    pub(super) fn turn_away_from_sides(&self, pose: Pose) -> f32 {
        let pen = self.pen();
        // Look ahead by the width of a U-turn, plus a small margin.
        let turning_radius = self.speed * self.speed / self.acceleration.max(1e-3);
        let look_ahead = 2.0 * turning_radius + 0.02 * pen.half.min_element();
        let ahead = pose.spot() + heading(pose.yaw()) * look_ahead;
        let is_inside_pen = pen.distance_to(ahead) < 0.0;
        if is_inside_pen {
            return 0.0;
        }

        // Turn at 70% of the fastest rate that the acceleration allows, which is capped at one
        // revolution per second.
        let turn_rate = (self.acceleration / self.speed.max(1e-3)).min(TAU) * 0.7;
        let turn_to_centre = turn_between(pose.yaw(), yaw_of(pen.centre - pose.spot()));
        turn_to_centre.clamp(-turn_rate * DT, turn_rate * DT)
    }
}

impl Default for Spirit {
    fn default() -> Self {
        Self::new(Reaction::Chase)
    }
}

impl Mover for Spirit {
    const STATE: State = state::WANDER;

    /// Whether a spirit is kept in the crowd's spatial grid instead of in the physics engine.
    ///
    /// Most are, for speed: chasers gather on one spot, where each one's raycasts would have to
    /// pass through all of the others. A spirit in a scenery category stays in the physics engine,
    /// because rays must be able to hit it.
    fn is_in_the_crowd(category: Category) -> bool {
        !Mask::SCENERY.has(category)
    }

    fn blocked_by(_: Category, _: DefaultMasks) -> Mask {
        Mask::NONE
    }

    /// Sets the wandering speed, and scales the chasing or fleeing speed by the same factor.
    fn set_speed(&mut self, speed: f32) {
        self.react_speed *= speed / self.speed.max(1e-3);
        self.speed = speed;
    }

    /// Returns a new spirit's starting pose, hovering inside its pen (the rectangle that it never
    /// leaves). Also gives it a random phase of bobbing.
    fn place(&mut self, world: &World, prefab: &Prefab, start: Pose, random: &mut Random) -> Pose {
        // By default the pen is centred on the prefab, so all copies of a prefab share one pen.
        self.centre.get_or_insert(prefab.pose.spot());
        self.bob_phase = random.range(0.0..TAU);
        let spot = self.pen().confine(start.spot(), 0.0);
        // The search for the floor starts above `start`, which may be on the floor itself.
        self.floor = floor_under(world, lift(spot, start.pos.y + self.hover / 2.0), None)
            .unwrap_or(start.pos.y);
        Pose { pos: lift(spot, self.height()), ..start }
    }
}

const REACTION: Key<Reaction> = Key::new(
    "reaction",
    &Choice(&[("chase", Reaction::Chase), ("flee", Reaction::Flee)]),
    "Whether the spirit chases the player or flees. This also sets the other keys' defaults",
);

impl Tune for Spirit {
    const HELP: &str = "Hovers in a pen, and chases or flees the player";

    /// Declares the keys of a scene's `spirit` table, each with its help text.
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            // This only lists `reaction` in the schema. `read_by_hand` parses it.
            Field::by_hand(REACTION),
            Field::new("shy", Flag, &mut self.shy)
                .help("It reacts to hands and gaze, does no harm, and a car can catch it"),
            Field::new("centre", Optional(POSITION), &mut self.centre)
                .help("The X and Z of the middle of its pen"),
            Field::new("speed", Unit::Speed, &mut self.speed).help("Wandering speed"),
            Field::new("react_speed", Unit::Speed, &mut self.react_speed)
                .help("Top speed, chasing or fleeing"),
            Field::new("acceleration", Unit::Plain, &mut self.acceleration)
                .help("Its greatest acceleration, in m/s²"),
            Field::new("react_within", Unit::Range, &mut self.react_within)
                .help("It reacts to a player this near"),
            Field::new("calm_beyond", Unit::Range, &mut self.calm_beyond)
                .help("It goes back to wandering when the player is farther than this"),
            Field::new("wander_weight", Unit::Plain, &mut self.wander_weight)
                .help("The weight of wandering"),
            Field::new("wander_path_weight", Unit::Plain, &mut self.wander_path_weight)
                .help("The weight of keeping to the path while wandering"),
            Field::new("react_weight", Unit::Plain, &mut self.react_weight)
                .help("The weight of seeking or fleeing"),
            Field::new("react_path_weight", Unit::Plain, &mut self.react_path_weight)
                .help("The weight of keeping to the path while reacting"),
            Field::new("pen_width", Unit::Range, &mut self.pen.x)
                .help("The size along X of the pen, the rectangle that it never leaves"),
            Field::new("pen_depth", Unit::Range, &mut self.pen.y)
                .help("The size along Z of the pen"),
            Field::new("path_width", Unit::Range, &mut self.path.x)
                .help("The size along X of the path, the rectangle whose edge it follows"),
            Field::new("path_depth", Unit::Range, &mut self.path.y)
                .help("The size along Z of the path"),
            Field::new("path_margin", Unit::Range, &mut self.path_margin)
                .help("How far it may stray to each side of the path before it steers back"),
            Field::new("prediction", Unit::Seconds, &mut self.prediction)
                .help("How far ahead it checks the path"),
            Field::new("hover", Unit::Range, &mut self.hover)
                .help("Its mean height above the floor"),
            Field::new("bob", Unit::Range, &mut self.bob)
                .help("How far it bobs above and below the `hover` height"),
            Field::new("bob_time", Unit::Seconds, &mut self.bob_time)
                .help("The time that it takes to bob from its lowest point to its highest"),
            Field::new("hurt_within", Unit::Range, &mut self.hurt_within)
                .help("It hurts a player this near"),
            Field::new("death_flight", Unit::Range, &mut self.death_flight)
                .help("How far it spins away when defeated"),
            Field::new("blast", Unit::Range, &mut self.blast)
                .help("If a bell defeats it, it explodes and wounds followers this near"),
            Field::new("blast_hits", Unit::Plain, &mut self.blast_hits)
                .help("The damage that its explosion does"),
        ]
    }

    /// Reads `reaction` before the other keys, because it selects their defaults.
    fn read_by_hand(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        if let Some(reaction) = REACTION.read(table)? {
            *self = Self::new(reaction);
        }
        Ok(())
    }

    /// Converts the centre of the spirit's pen (the rectangle that it stays in) to world space.
    /// `frame` is the pose of the entity's parent, or of the included file that defines it.
    fn move_into(&mut self, frame: Pose) {
        self.centre =
            self.centre.map(|centre| (frame * Pose::new(lift(centre, 0.0), 0.0, 0.0)).spot());
    }
}

/// The height of the scenery directly below `from`, ignoring the spirit `own` itself.
pub(super) fn floor_under(world: &World, from: Vec3, own: Option<Id>) -> Option<f32> {
    /// How far down to look, in metres.
    const SEARCH_DEPTH: f32 = 20.0;
    /// The second ray starts this many metres below the spirit's base.
    const CLEARANCE: f32 = 1e-3;

    let cast_down = |start_depth: f32| {
        world.cast_ray(
            from - Vec3::Y * start_depth,
            from - Vec3::Y * SEARCH_DEPTH,
            Mask::SCENERY.past_held(),
        )
    };
    let hit = cast_down(0.0)?;
    if Some(hit.id) != own {
        return Some(from.y - hit.distance);
    }

    // A spirit in a scenery category hits itself, so cast again from just below it.
    let hit = cast_down(CLEARANCE)?;
    Some(from.y - hit.distance - CLEARANCE.min(hit.distance))
}
