//! A stomp sends a ring along the ground, which the player jumps or teleports over.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::blows::{IMPACT, RECOVERY};
use super::follow;
use crate::activity::State;
use crate::scene::{Knob, Tune, Unit};
use crate::space::Body;
use crate::{DT, Event, Id, World, player, ticks};

/// Feet this far above the ring's own ground are over it.
const CREST: f32 = 0.1;
/// What is higher than this stops the ring, and shelters the player behind it.
const SHELTER: f32 = 0.3;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Stomp {
    within: f32,
    every: f32,
    pub(crate) raise: f32,
    pub speed: f32,
    pub range: f32,
    pub wave: Option<Shockwave>,
    ticks_to_ready: u32,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Shockwave {
    pub centre: Vec3,
    pub radius: f32,
    /// The player is inside the ring, and done with it.
    pub passed: bool,
}

impl Default for Stomp {
    fn default() -> Self {
        Self {
            within: 7.0,
            every: 7.0,
            raise: 1.1,
            speed: 4.0,
            range: 10.0,
            wave: None,
            ticks_to_ready: 0,
        }
    }
}

impl Tune for Stomp {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("within", Unit::Range, &mut self.within),
            ("every", Unit::Seconds, &mut self.every),
            ("raise", Unit::Seconds, &mut self.raise),
            ("speed", Unit::Speed, &mut self.speed),
            ("range", Unit::Range, &mut self.range),
        ]
    }
}

pub(crate) fn step(world: &mut World, events: &mut Vec<Event>) {
    let player = world.pose(Id::PLAYER).pos;
    for (id, mut stomp) in world.all::<Stomp>() {
        stomp.spread(world, id, events);
        let (feet, mut activity) = (world.pose(id).pos, world.activity(id));
        stomp.ticks_to_ready = stomp.ticks_to_ready.saturating_sub(1);
        let is_ready = world.player().tracked
            && stomp.ticks_to_ready == 0
            && stomp.wave.is_none()
            && world.get::<Body>(id).is_some();
        match activity.state {
            State::Raise if activity.age >= ticks(stomp.raise) => activity.enter(State::Stomp),
            State::Stomp if activity.age == ticks(IMPACT) => {
                stomp.wave = Some(Shockwave { centre: feet, radius: 0.0, passed: false });
                stomp.ticks_to_ready = ticks(stomp.every);
                events.push(Event::Stomped { id, pos: feet });
            }
            State::Stomp if activity.age >= ticks(RECOVERY) => activity.enter(State::Idle),
            _ if is_ready
                && !follow::is_busy(activity)
                && feet.distance(player) <= stomp.within =>
            {
                activity.enter(State::Raise);
                events.push(Event::WoundUp { id });
            }
            _ => {}
        }
        world.set(id, stomp);
        world.set(id, activity);
    }
}

impl Stomp {
    fn spread(&mut self, world: &mut World, id: Id, events: &mut Vec<Event>) {
        let Some(wave) = &mut self.wave else { return };
        let feet = world.pose(Id::PLAYER).pos;
        wave.radius += self.speed * DT;
        if !wave.passed && feet.xz().distance(wave.centre.xz()) <= wave.radius {
            wave.passed = true;
            let knee = Vec3::Y * SHELTER;
            let is_clear = world.activity(Id::PLAYER).state == State::Airborne
                || (feet.y - wave.centre.y).abs() > CREST
                || !world.space.is_in_sight(wave.centre + knee, feet + knee, &[id])
                || events.contains(&Event::Teleported { id: Id::PLAYER });
            if !is_clear {
                player::hurt(world, id, events);
            }
        }
        self.wave = self.wave.filter(|wave| wave.radius < self.range);
    }
}
