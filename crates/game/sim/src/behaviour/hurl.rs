//! The fireball attack. The player can step aside, or catch the fireball and throw it back.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::blows::{IMPACT_DELAY_SECONDS, RECOVERY_SECONDS, WoundUp};
use super::follow::{self, Follow};
use super::quiver::Quiver;
use super::thrower::{Thrower, aiming_fist};
use crate::activity::{Activity, State};
use crate::player::Intent;
use crate::scene::keys::{Field, Whole};
use crate::scene::{Color, Kind, Light, Prefab, Surface, Tune, Unit};
use crate::space::{Body, Category, Mask, Shape};
use crate::{DT, Id, Pose, Previous, Registry, Tick, World, player, state, ticks};

/// The radius of a fireball, in metres.
pub const RADIUS: f32 = 0.09;
/// The colour of a fireball.
pub const FIREBALL_COLOR: Color = Color([255, 36, 56]);
/// The gravity on a fireball, in m/s². It is low, so that the player can see the fireball coming.
pub const FIREBALL_GRAVITY: f32 = 2.0;
/// A fireball is aimed at the chest, which is this many metres below the eyes.
const EYES_TO_CHEST: f32 = 0.3;
/// A fireball hurts the player if it passes within this many metres of the torso's axis.
const BURN_RADIUS: f32 = 0.24;
/// A hand catches a fireball within this many metres.
const HAND_REACH: f32 = 0.4;
/// A player with no tracked hand catches a fireball within this many metres of the head.
const GAZE_REACH: f32 = 0.9;
/// That player must also be looking at the fireball, to within this many radians.
const GAZE_ANGLE: f32 = 0.8;
const MOST_IN_A_FAN: u32 = 15;
const LIFETIME_TICKS: u32 = ticks(8.0);

/// Event: `by` hurled the fireball `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hurled {
    pub id: Id,
    pub by: Id,
}

/// Event: the player `id` caught a fireball that `by` had hurled.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FireballCaught {
    pub id: Id,
    pub by: Id,
}

/// Event: a fireball hit the player or the scenery, or reached the end of its life.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FireballBurst {
    pub pos: Vec3,
}

/// Lets a follower hurl fireballs at the player.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Hurl {
    /// The longest range, in metres.
    within: f32,
    /// The shortest range, in metres.
    beyond: f32,
    /// The shortest time between fireballs, in seconds.
    every: f32,
    /// Seconds of warning, during which the fireball is held overhead.
    pub(crate) wind_up: f32,
    /// The speed of the fireball, in m/s.
    speed: f32,
    /// The damage that the fireball does when it is thrown back.
    hits: f32,
    /// The number of fireballs in one throw.
    pub count: u32,
    /// The angle between neighbouring fireballs of one throw, in radians.
    apart: f32,
    /// Ticks until the next wind-up may begin.
    pub(crate) ticks_to_ready: u32,
}

/// A fireball in flight.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Fireball {
    pub velocity: Vec3,
    /// The entity that hurled the fireball.
    pub by: Id,
    /// The damage that the fireball does when it is thrown back.
    hits: f32,
}

impl Default for Hurl {
    fn default() -> Self {
        Self {
            within: 12.0,
            beyond: 3.0,
            every: 6.0,
            wind_up: 1.1,
            speed: 5.0,
            hits: 9.0,
            count: 1,
            apart: 12_f32.to_radians(),
            ticks_to_ready: 0,
        }
    }
}

impl Tune for Hurl {
    const HELP: &str = "Hurls fireballs, which can be caught and thrown back";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("within", Unit::Range, &mut self.within)
                .help("The longest distance to the player's head at which it attacks"),
            Field::new("beyond", Unit::Range, &mut self.beyond)
                .help("The shortest distance to the player's head at which it attacks"),
            Field::new("every", Unit::Seconds, &mut self.every)
                .help("The least time between fireballs"),
            Field::new("wind_up", Unit::Seconds, &mut self.wind_up)
                .help("The time for which the fireball is held overhead, as a warning"),
            Field::new("speed", Unit::Speed, &mut self.speed).help("The speed of the fireball"),
            Field::new("hits", Unit::Plain, &mut self.hits)
                .help("The damage that the fireball does when it is thrown back"),
            Field::new("count", Whole(1..=MOST_IN_A_FAN), &mut self.count)
                .help("The number of fireballs in one throw, which fan out"),
            Field::new("apart", Unit::Degrees, &mut self.apart)
                .help("The angle between neighbouring fireballs of one throw"),
        ]
    }
}

/// Registers the `hurl` component, the fireball's entity kind, and their events.
pub(crate) fn register(game: &mut Registry) {
    game.component::<Hurl>("hurl")
        .only_on(|prefab| prefab.has::<Hurl>() || super::health::is_a_creature(prefab))
        .needs("`follow = true`; give that `speed = 0` for one that stands", |prefab, _| {
            prefab.has::<Follow>()
        });
    game.runtime_component::<Fireball>("fireball");
    // An unlisted kind is one that only systems spawn. A fireball has no physics body, since `fly`
    // moves it.
    game.unlisted_kind("fireball", || {
        let shape = Kind::solid(Category::BLOCK, [2.0 * RADIUS; 3]).shaped(Shape::Ball);
        shape.made_of(Surface::Glow).changed(|kind| {
            kind.motion = None;
            kind.look.color = Some(FIREBALL_COLOR);
            kind.look.light =
                Some(Light { color: FIREBALL_COLOR, strength: 2.0, range: 3.5, height: RADIUS });
        })
    });
    // Each predicate says which entities a test script may name in that event.
    game.event_of::<Hurled>("hurled", Prefab::has::<Hurl>);
    game.event_of::<FireballCaught>("fireball_caught", |prefab| {
        prefab.kind == "player" || prefab.has::<Hurl>()
    });
    game.event_of::<FireballBurst>("fireball_burst", |_| false);
}

/// The point at which an attacker of this `height` holds a fireball, and launches it from. It is
/// just above the attacker's head, and slightly in front.
pub fn launch_point(pose: Pose, height: f32) -> Vec3 {
    pose.transform(Vec3::new(0.0, 1.12, -0.1) * height)
}

/// Advances every fireball attack by one tick.
///
/// An attacker with a clear shot lifts a fireball (`HEAVE`), and then starts to throw (`HURL`). The
/// fireball leaves shortly into the throw, and the attacker goes idle once it has recovered.
pub fn step(tick: &mut Tick<'_>) {
    let head = tick.intent.head.pos;
    let is_tracked = tick.world.player().tracked;
    for (id, mut hurl) in tick.world.all::<Hurl>() {
        let Some(body) = tick.world.get::<Body>(id) else { continue };
        let from = launch_point(tick.world.pose(id), body.size.y);
        let mut activity = tick.world.activity(id);
        hurl.ticks_to_ready = hurl.ticks_to_ready.saturating_sub(1);
        let is_ready = is_tracked
            && hurl.ticks_to_ready == 0
            && !follow::is_busy(activity)
            && !follow::is_waiting(tick.world, id);

        match activity.state {
            state::HEAVE if activity.age >= ticks(hurl.wind_up) => activity.enter(state::HURL),
            state::HURL if activity.age == ticks(IMPACT_DELAY_SECONDS) => {
                hurl.ticks_to_ready = ticks(hurl.every);
                let velocity = hurl.launch_velocity(from, head);
                for turn in hurl.fan() {
                    let velocity = Quat::from_rotation_y(turn) * velocity;
                    launch(tick, from, Fireball { velocity, by: id, hits: hurl.hits });
                }
            }
            state::HURL if activity.age >= ticks(RECOVERY_SECONDS) => activity.enter(State::IDLE),
            _ if is_ready && hurl.has_clear_shot(tick.world, from, head) => {
                activity.enter(state::HEAVE);
                tick.events.push(WoundUp { id });
            }
            _ => {}
        }

        tick.world.set(id, hurl);
        tick.world.set(id, activity);
    }
}

impl Hurl {
    /// The angle of each fireball in a throw, in radians. One of them is always aimed at the player.
    fn fan(self) -> impl Iterator<Item = f32> {
        let aimed = (self.count / 2) as f32;
        (0..self.count.min(MOST_IN_A_FAN)).map(move |index| (index as f32 - aimed) * self.apart)
    }

    /// Whether the player's `head` is in range of a fireball from `from`, with no scenery in
    /// between.
    fn has_clear_shot(&self, world: &World, from: Vec3, head: Vec3) -> bool {
        // `beyond` is the shortest range, and `within` is the longest.
        let is_in_range = (self.beyond..=self.within).contains(&from.distance(head));
        is_in_range && world.space.is_in_sight(from, head, &[])
    }

    /// The velocity whose arc passes through the player's chest.
    ///
    /// It is the straight line's velocity, plus enough upward speed to cancel the drop due to
    /// gravity.
    fn launch_velocity(&self, from: Vec3, head: Vec3) -> Vec3 {
        let to_chest = head - Vec3::Y * EYES_TO_CHEST - from;
        let flight_seconds = (to_chest.length() / self.speed.max(0.1)).max(DT);
        to_chest / flight_seconds + Vec3::Y * FIREBALL_GRAVITY * flight_seconds / 2.0
    }
}

/// Spawns a fireball in flight, with its centre at `centre`.
fn launch(tick: &mut Tick<'_>, centre: Vec3, fireball: Fireball) {
    let pose = Pose { pos: centre - Vec3::Y * RADIUS, ..Pose::IDENTITY };
    let id = tick.spawn(tick.scene.unlisted("fireball").expect("the kind is registered"), pose);
    tick.world.set(id, Previous(pose));
    tick.world.set(id, Activity::new(state::FLYING));
    tick.world.set(id, fireball);
    tick.events.push(Hurled { id, by: fireball.by });
}

/// Moves every fireball by one tick, and ends those that are caught or that hit something.
pub fn fly(Tick { world, intent, events, .. }: &mut Tick<'_>) {
    for (id, mut fireball) in world.all::<Fireball>() {
        let from = world.pose(id).pos + Vec3::Y * RADIUS;
        // Using the mean velocity over the tick keeps the fireball on a true parabola.
        let to = from + (fireball.velocity - Vec3::Y * FIREBALL_GRAVITY * DT / 2.0) * DT;
        fireball.velocity.y -= FIREBALL_GRAVITY * DT;
        world.set(id, Pose { pos: to - Vec3::Y * RADIUS, ..Pose::IDENTITY });
        world.set(id, fireball);

        let hits_player = world.player().tracked && passes_torso(intent.head.pos, from, to);
        if is_caught(world, intent, from, to) {
            world.update(Id::PLAYER, |thrower: &mut Thrower| {
                thrower.caught_fireball_damage = Some(fireball.hits)
            });
            events.push(FireballCaught { id: Id::PLAYER, by: fireball.by });
            world.despawn(id);
        } else if hits_player
            || world.cast_ray(from, to, Mask::SCENERY).is_some()
            || world.activity(id).age > LIFETIME_TICKS
        {
            events.push(FireballBurst { pos: to });
            if hits_player {
                player::hurt(world, fireball.by, events);
            }
            world.despawn(id);
        }
    }
}

/// Whether a fireball that moves from `from` to `to` comes within `BURN_RADIUS` of the player's
/// torso. The torso is a vertical line from `head` down to the waist.
fn passes_torso(head: Vec3, from: Vec3, to: Vec3) -> bool {
    let waist_height = head.y - 2.0 * EYES_TO_CHEST;
    // Test the point of the torso that is nearest to the fireball's height.
    let on_torso = head.with_y(to.y.clamp(waist_height, head.y));
    closest_point_on_segment(from, to, on_torso).distance(on_torso) <= BURN_RADIUS
}

fn closest_point_on_segment(from: Vec3, to: Vec3, point: Vec3) -> Vec3 {
    let distance_along = (point - from).dot((to - from).normalize_or_zero()).max(0.0);
    from.move_towards(to, distance_along)
}

/// Whether the player catches a fireball during its step from `from` to `to`.
///
/// The player must be holding `throw`, and must have recovered from their last throw, so that
/// pressing the button again and again catches nothing.
fn is_caught(world: &World, intent: &Intent, from: Vec3, to: Vec3) -> bool {
    let is_hand_ready = world
        .read::<Thrower>(Id::PLAYER)
        .is_some_and(|thrower| thrower.holding && thrower.caught_fireball_damage.is_none());
    let has_recovered = || world.read::<Quiver>(Id::PLAYER).is_none_or(|quiver| quiver.is_rested());
    if !is_hand_ready || !has_recovered() {
        return false;
    }

    // The player catches with the main hand. With no tracked hand, they catch by looking at the
    // fireball.
    let catcher = aiming_fist(intent).unwrap_or(intent.aim.pos);
    let distance = closest_point_on_segment(from, to, catcher).distance(catcher);
    if intent.aiming_hand.is_some() {
        distance <= HAND_REACH
    } else {
        distance <= GAZE_REACH && intent.aim.forward().angle_between(from - catcher) <= GAZE_ANGLE
    }
}
