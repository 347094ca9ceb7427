//! A fireball, hurled at the player, who can step aside or catch it and throw it back.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::blows::{IMPACT, RECOVERY, WoundUp};
use super::follow::{self, Follow};
use super::quiver::Quiver;
use super::thrower::Thrower;
use crate::activity::{Activity, State};
use crate::player::Intent;
use crate::scene::{Color, Kind, Knob, Light, Prefab, Surface, Tune, Unit};
use crate::space::{Body, Category, Mask, Shape};
use crate::{DT, Id, Pose, Previous, Registry, Tick, World, player, state, ticks};

pub const RADIUS: f32 = 0.09;
pub const FIRE: Color = Color([255, 110, 40]);
/// It floats, so that it is seen coming. In m/s².
pub const SINKING: f32 = 2.0;
/// It is aimed this far below the eyes, and burns within the second of the line between.
const CHEST: f32 = 0.3;
const BURNING: f32 = 0.24;
/// Metres within which a hand catches it.
const HAND_REACH: f32 = 0.4;
/// With no hands, it is caught within so many metres and so many radians of the gaze.
const GAZE_REACH: [f32; 2] = [0.9, 0.8];
const LIFE: u32 = ticks(8.0);

/// `by` hurled the fireball `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hurled {
    pub id: Id,
    pub by: Id,
}

/// The player `id` caught a fireball of `by`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FireballCaught {
    pub id: Id,
    pub by: Id,
}

/// A fireball burst on the player or on scenery.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FireballBurst {
    pub pos: Vec3,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Hurl {
    within: f32,
    beyond: f32,
    every: f32,
    pub(crate) wind_up: f32,
    speed: f32,
    hits: f32,
    pub(crate) ticks_to_ready: u32,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Fireball {
    pub velocity: Vec3,
    pub by: Id,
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
            ticks_to_ready: 0,
        }
    }
}

impl Tune for Hurl {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("within", Unit::Range, &mut self.within),
            ("beyond", Unit::Range, &mut self.beyond),
            ("every", Unit::Seconds, &mut self.every),
            ("wind_up", Unit::Seconds, &mut self.wind_up),
            ("speed", Unit::Speed, &mut self.speed),
            ("hits", Unit::Plain, &mut self.hits),
        ]
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.component::<Hurl>("hurl")
        .only_on(|prefab| prefab.has::<Hurl>() || super::health::is_a_creature(prefab))
        .needs("`follow = true`; give that `speed = 0` for one that stands", |it, _| {
            it.has::<Follow>()
        });
    game.runtime_component::<Fireball>("fireball");
    game.unlisted_kind("fireball", || {
        let shape = Kind::solid(Category::BLOCK, [2.0 * RADIUS; 3]).shaped(Shape::Ball);
        shape.made_of(Surface::Glow).changed(|it| {
            it.motion = None;
            it.look.color = Some(FIRE);
            it.look.light = Some(Light { color: FIRE, strength: 2.0, range: 3.5, height: RADIUS });
        })
    });
    game.event_of::<Hurled>("hurled", Prefab::has::<Hurl>);
    game.event_of::<FireballCaught>("fireball_caught", |it| {
        it.kind == "player" || it.has::<Hurl>()
    });
    game.event_of::<FireballBurst>("fireball_burst", |_| false);
}

/// Where a fireball is held up, and leaves from.
pub fn over_the_head(pose: Pose, height: f32) -> Vec3 {
    pose.transform(Vec3::new(0.0, 1.12, -0.1) * height)
}

pub fn step(tick: &mut Tick<'_>) {
    let (head, is_tracked) = (tick.intent.head.pos, tick.world.player().tracked);
    for (id, mut hurl) in tick.world.all::<Hurl>() {
        let Some(body) = tick.world.get::<Body>(id) else { continue };
        let (from, mut activity) =
            (over_the_head(tick.world.pose(id), body.size.y), tick.world.activity(id));
        hurl.ticks_to_ready = hurl.ticks_to_ready.saturating_sub(1);
        let has_a_shot = || {
            (hurl.beyond..=hurl.within).contains(&from.distance(head))
                && tick.world.space.is_in_sight(from, head, &[])
        };
        match activity.state {
            state::HEAVE if activity.age >= ticks(hurl.wind_up) => activity.enter(state::HURL),
            state::HURL if activity.age == ticks(IMPACT) => {
                hurl.ticks_to_ready = ticks(hurl.every);
                let way = head - Vec3::Y * CHEST - from;
                let flight = (way.length() / hurl.speed.max(0.1)).max(DT);
                let velocity = way / flight + Vec3::Y * SINKING * flight / 2.0;
                launch(tick, from, Fireball { velocity, by: id, hits: hurl.hits });
            }
            state::HURL if activity.age >= ticks(RECOVERY) => activity.enter(State::IDLE),
            _ if is_tracked
                && hurl.ticks_to_ready == 0
                && !follow::is_busy(activity)
                && has_a_shot() =>
            {
                activity.enter(state::HEAVE);
                tick.events.push(WoundUp { id });
            }
            _ => {}
        }
        tick.world.set(id, hurl);
        tick.world.set(id, activity);
    }
}

fn launch(tick: &mut Tick<'_>, centre: Vec3, fireball: Fireball) {
    let pose = Pose { pos: centre - Vec3::Y * RADIUS, ..Pose::IDENTITY };
    let id = tick.spawn(tick.scene.unlisted("fireball").expect("the kind is registered"), pose);
    tick.world.set(id, Previous(pose));
    tick.world.set(id, Activity::new(state::FLYING));
    tick.world.set(id, fireball);
    tick.events.push(Hurled { id, by: fireball.by });
}

pub fn fly(Tick { world, intent, events, .. }: &mut Tick<'_>) {
    for (id, mut fireball) in world.all::<Fireball>() {
        let from = world.pose(id).pos + Vec3::Y * RADIUS;
        let pos = from + (fireball.velocity - Vec3::Y * SINKING * DT / 2.0) * DT;
        fireball.velocity.y -= SINKING * DT;
        world.set(id, Pose { pos: pos - Vec3::Y * RADIUS, ..Pose::IDENTITY });
        world.set(id, fireball);

        let head = intent.head.pos;
        let on_the_body = head.with_y(pos.y.clamp(head.y - 2.0 * CHEST, head.y));
        let burns = world.player().tracked
            && nearest(from, pos, on_the_body).distance(on_the_body) <= BURNING;
        if is_caught(world, intent, from, pos) {
            world.update(Id::PLAYER, |thrower: &mut Thrower| thrower.caught = Some(fireball.hits));
            events.push(FireballCaught { id: Id::PLAYER, by: fireball.by });
        } else if burns
            || world.cast_ray(from, pos, Mask::SCENERY).is_some()
            || world.activity(id).age > LIFE
        {
            events.push(FireballBurst { pos });
            if burns {
                player::hurt(world, fireball.by, events);
            }
        } else {
            continue;
        }
        world.despawn(id);
    }
}

/// The point of a tick's flight that is nearest to `point`.
fn nearest(from: Vec3, to: Vec3, point: Vec3) -> Vec3 {
    from.move_towards(to, (point - from).dot((to - from).normalize_or_zero()).max(0.0))
}

/// By a closed hand that is not just pressing again and again.
fn is_caught(world: &World, intent: &Intent, from: Vec3, to: Vec3) -> bool {
    let is_ready =
        world.read::<Thrower>(Id::PLAYER).is_some_and(|it| it.holding && it.caught.is_none())
            && world.read::<Quiver>(Id::PLAYER).is_none_or(|it| it.is_rested());
    let (Pose { pos: catcher, .. }, gaze) = (intent.aim, intent.aim.forward());
    let distance = nearest(from, to, catcher).distance(catcher);
    is_ready
        && match intent.aiming_hand {
            Some(_) => distance <= HAND_REACH,
            None => {
                distance <= GAZE_REACH[0] && gaze.angle_between(from - catcher) <= GAZE_REACH[1]
            }
        }
}
