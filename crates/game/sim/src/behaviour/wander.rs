//! A kinematic body that hops about its block, and turns away from what it bumps.
//!
//! A tick is [`advance`], then contact detection, then [`correct`].

use glam::Vec3;
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::activity::State;
use crate::math::{Rounding, heading, lift, turn_between, turn_toward, yaw_of};
use crate::scene::{Gait, Knob, Mover, Prefab, Tune, Unit};
use crate::space::Shape;
use crate::space::character_controller::{SEPARATION_SPEED, Walker, slide};
use crate::space::{Body, Category, Contacts, DefaultMasks, KILOGRAMS, Mask, Outline, SOLE};
use crate::{DT, Id, Pose, Previous, Random, Registry, Scratch, Tick, World, state, ticks};

/// The widest random change of course, and the widest miss of "straight away", in radians.
const WIDEST_WHIM: f32 = 1.5;
const WIDEST_REBOUND: f32 = 1.1;
/// The share of its turning rate at which it veers while hopping.
const VEERING: f32 = 0.3;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Wander {
    pub speed: f32,
    turn_rate: f32,
    pause: f32,
    whim_time: f32,
    /// The yaw that it is turning to.
    pub course: f32,
    ticks_to_whim: u32,
    /// The block that it lives on.
    home: Option<Id>,
    rounding: Rounding,
}

impl Default for Wander {
    fn default() -> Self {
        Self {
            speed: 0.6,
            turn_rate: 360_f32.to_radians(),
            pause: 0.3,
            whim_time: 2.0,
            course: 0.0,
            ticks_to_whim: 0,
            home: None,
            rounding: Rounding::default(),
        }
    }
}

impl Tune for Wander {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("speed", Unit::Speed, &mut self.speed),
            ("turn_rate", Unit::Degrees, &mut self.turn_rate),
            ("pause", Unit::Seconds, &mut self.pause),
            ("whim_time", Unit::Seconds, &mut self.whim_time),
        ]
    }
}

impl Mover for Wander {
    const STATE: State = state::HOP;
    const GAIT: Gait = Gait::Walks;
    const LISTENS: bool = true;

    fn blocked_by(own: Category, defaults: DefaultMasks) -> Mask {
        defaults.dynamic.with(&[Category::WATER, Category::PLAYER, own])
    }

    fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    /// Finds its home under `start`, and stands it on that.
    fn place(
        &mut self,
        world: &World,
        &Prefab { size, .. }: &Prefab,
        start: Pose,
        random: &mut Random,
    ) -> Pose {
        const DEEPEST: f32 = 20.0;
        self.course = start.yaw();
        self.wait_for_whim(random);
        let seeker = Walker::new(size, size.y / 2.0, Mask::NONE.with(&[Category::BLOCK]));
        let solids = seeker.scenery(world, start.pos, DEEPEST);
        let Some((home, top)) = seeker.ground(&solids, start.pos, 0.0) else { return start };
        self.home = Some(home.id);
        let spot = if home.triangle.is_some() {
            start.spot()
        } else {
            home.outline.confine(start.spot(), seeker.radius)
        };
        Pose { pos: lift(spot, top), ..start }
    }
}

impl Wander {
    fn wait_for_whim(&mut self, random: &mut Random) {
        self.ticks_to_whim = ticks(self.whim_time * random.range(0.5..1.5));
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.mover::<Wander>("wander");
}

pub fn advance(Tick { world, random, .. }: &mut Tick<'_>) {
    for (id, mut wander) in world.all::<Wander>() {
        let Some(body) = world.get::<Body>(id) else { continue };
        let (pose, mut activity) = (world.pose(id), world.activity(id));
        let (mut spot, mut yaw) = (pose.spot(), pose.yaw());
        match activity.state {
            state::STOP if activity.age >= ticks(wander.pause) => activity.enter(state::TURN),
            state::STOP => {}
            state::TURN => {
                yaw = turn_toward(yaw, wander.course, wander.turn_rate * DT);
                if turn_between(yaw, wander.course).abs() < 1e-3 {
                    activity.enter(state::HOP);
                    wander.wait_for_whim(random);
                }
            }
            _ => {
                if wander.ticks_to_whim == 0 {
                    wander.course = yaw + random.within(WIDEST_WHIM);
                    wander.wait_for_whim(random);
                }
                wander.ticks_to_whim = wander.ticks_to_whim.saturating_sub(1);
                yaw = turn_toward(yaw, wander.course, wander.turn_rate * VEERING * DT);
                // It may sink into an obstacle, for detection to measure, but never get past one.
                let motion = wander.rounding.level_step(spot, heading(yaw) * wander.speed * DT);
                spot = slide(
                    spot,
                    motion,
                    body.size.x / 4.0,
                    &obstacles(world, body, pose, motion.length()),
                );
            }
        }
        world.set(id, Pose::new(lift(spot, pose.pos.y), yaw, 0.0));
        world.set(id, wander);
        world.set(id, activity);
    }
}

pub fn correct(Tick { world, random, .. }: &mut Tick<'_>) {
    for (id, mut wander) in world.all::<Wander>() {
        let (Some(body), Some(Previous(before))) = (world.get::<Body>(id), world.get(id)) else {
            continue;
        };
        let (pose, radius) = (world.pose(id), body.size.x / 2.0);
        let facing = heading(pose.yaw());
        let (mut push, mut away, mut bumped) = (Vec2::ZERO, Vec2::ZERO, false);
        let mut fastest_approach = 0.0_f32;
        let mut note = |normal: Vec2| {
            away += normal;
            bumped |= normal.dot(facing) < -0.01;
        };

        let contacts = world.read::<Contacts>(id);
        for contact in contacts.iter().flat_map(|it| &it.touching).filter(|contact| contact.blocks)
        {
            let other_gives_way = world.get::<Wander>(contact.other).is_some()
                && world
                    .get::<Body>(contact.other)
                    .is_some_and(|other| other.blocked_by.has(body.category));
            push += contact.normal.xz() * contact.depth * if other_gives_way { 0.5 } else { 1.0 };
            fastest_approach = fastest_approach.max(contact.impulse / KILOGRAMS);
            note(contact.normal.xz());
        }
        drop(contacts);
        // What this tick's moves made of an overlap is undone at once, and the rest gently.
        let wanted =
            pose.spot() + push.clamp_length_max((fastest_approach + SEPARATION_SPEED) * DT);
        let home = wander.home.and_then(|home| world.solid(home));
        let (in_a_level, home) = (
            home.is_some_and(|it| it.body.shape == Shape::Mesh),
            home.filter(|it| it.body.shape != Shape::Mesh),
        );
        let confine = |spot| home.map_or(spot, |home| home.outline.confine(spot, radius));
        if let Some(inward) = (confine(wanted) - wanted).try_normalize() {
            note(inward);
        }

        // Whatever a crowd does to it, it gets from its last good place to this one by a clear way.
        let motion = confine(wanted) - before.spot();
        let slid =
            slide(before.spot(), motion, radius, &obstacles(world, body, before, motion.length()));
        let spot = if confine(slid).distance(slid) > radius * 0.01 { before.spot() } else { slid };
        let pos = match in_a_level {
            true => on_the_ground(world, body, lift(spot, pose.pos.y)).unwrap_or(before.pos),
            false => lift(spot, home.map_or(pose.pos.y, |home| home.top_near(spot))),
        };
        let spot = pos.xz();
        world.set(id, Pose { pos, ..pose });

        let mut activity = world.activity(id);
        // One that has only just finished turning has not tried its new course yet.
        if activity.state == state::HOP && activity.age > 0 {
            activity.travel(spot.distance(before.spot()));
            // A slow hop far from the origin can round to nothing, which is no bump.
            let hop = wander.speed * DT - spot.abs().max_element() * f32::EPSILON * 2.0;
            if bumped || activity.last_step < hop * 0.1 {
                wander.course = yaw_of(away.normalize_or(-facing)) + random.within(WIDEST_REBOUND);
                activity.enter(state::STOP);
            }
        }
        world.set(id, wander);
        world.set(id, activity);
    }
}

/// In a level it keeps to what is walkable, and within a hop of where it is.
fn on_the_ground(world: &World, body: Body, pos: Vec3) -> Option<Vec3> {
    let walker = Walker::new(body.size, body.size.y * SOLE, body.blocked_by);
    let solids = walker.scenery(world, pos, 0.0);
    let (ground, top) = walker.ground(&solids, pos, 0.0)?;
    (top >= pos.y - walker.step && ground.triangle.is_none_or(|it| it.is_walkable()))
        .then(|| pos.with_y(top))
}

fn obstacles(world: &World, body: Body, pose: Pose, travel: f32) -> Scratch<Outline> {
    let walker = Walker::new(body.size, body.size.y * SOLE, body.blocked_by);
    walker.obstacles(&walker.scenery(world, pose.pos, travel), pose.pos)
}
