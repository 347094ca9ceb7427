//! A stomp sends a ring along the ground, which the player jumps or teleports over.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::blows::{IMPACT, RECOVERY, WoundUp};
use super::follow::{self, Follow};
use super::stance::Stance;
use super::{flame, health};
use crate::activity::State;
use crate::player::teleport::Teleported;
use crate::scene::{Knob, Prefab, Tune, Unit};
use crate::space::{Body, Reach};
use crate::{DT, Events, Id, Registry, Tick, World, player, state, ticks};

/// `id`'s foot came down.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stomped {
    pub id: Id,
    pub pos: Vec3,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Stomp {
    within: f32,
    every: f32,
    pub(crate) raise: f32,
    pub speed: f32,
    pub range: f32,
    pub wave: Option<Shockwave>,
    pub(crate) ticks_to_ready: u32,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Shockwave {
    pub centre: Vec3,
    pub radius: f32,
    /// The player is inside the ring, and done with it.
    pub passed: bool,
    /// Its maker's, who may fall before it has passed.
    #[serde(default)]
    height: f32,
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

pub(crate) fn register(game: &mut Registry) {
    // The other movers set the entity's state in every tick, and so would never let it raise a foot.
    game.component::<Stomp>("stomp")
        .only_on(|prefab| prefab.has::<Stomp>() || health::is_a_creature(prefab))
        .gives_state()
        .needs("`follow = true`, or a body that nothing moves", |it, _| {
            it.kind != "player" && it.motion.is_some() && (it.mover.is_none() || it.has::<Follow>())
        });
    game.event_of::<Stomped>("stomped", can_attack).limit_event("wound_up", can_attack);
    game.limit_event("hurt", can_be_in_a_fight);
}

fn can_attack(it: &Prefab) -> bool {
    health::is_a_creature(it) || it.has::<Stomp>()
}

pub(crate) fn can_be_in_a_fight(it: &Prefab) -> bool {
    it.kind == "player" || can_attack(it)
}

pub fn step(Tick { world, events, .. }: &mut Tick<'_>) {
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
            state::RAISE if activity.age >= ticks(stomp.raise) => activity.enter(state::STOMP),
            state::STOMP if activity.age == ticks(IMPACT) => {
                let height = world.get::<Body>(id).map_or(0.0, |body| body.size.y);
                stomp.wave = Some(Shockwave { centre: feet, radius: 0.0, passed: false, height });
                stomp.ticks_to_ready = ticks(stomp.every);
                events.push(Stomped { id, pos: feet });
            }
            state::STOMP if activity.age >= ticks(RECOVERY) => activity.enter(State::IDLE),
            _ if is_ready
                && !follow::is_busy(activity)
                && feet.distance(player) <= stomp.within =>
            {
                activity.enter(state::RAISE);
                events.push(WoundUp { id });
            }
            _ => {}
        }
        world.set(id, stomp);
        world.set(id, activity);
    }
}

impl Stomp {
    fn spread(&mut self, world: &mut World, id: Id, events: &mut Events) {
        let Some(wave) = &mut self.wave else { return };
        let feet = world.pose(Id::PLAYER).pos;
        wave.radius += self.speed * DT;
        if !wave.passed && feet.xz().distance(wave.centre.xz()) <= wave.radius {
            wave.passed = true;
            // It runs up whatever is no higher than its maker, so a table is no refuge.
            let height = world.get::<Body>(id).map_or(wave.height, |body| body.size.y);
            let reach = Reach::of_arm(id, wave.centre, height);
            let has_dodged = world.activity(Id::PLAYER).state == State::AIRBORNE
                || Stance::of(world).is_jumping
                || events.contains(&Teleported { id: Id::PLAYER });
            let is_out_of_reach = (feet.y - wave.centre.y).abs() > height;
            if !has_dodged && is_out_of_reach {
                blow_out_a_lantern(world, reach, self.range, events);
            } else if !has_dodged && world.space.reaches(reach, &world.player_body()) {
                player::hurt(world, id, events);
            }
        }
        self.wave = self.wave.filter(|wave| wave.radius < self.range);
    }
}

/// What a shockwave does in place of hurting a player who has left the lanterns for a rooftop.
fn blow_out_a_lantern(world: &mut World, reach: Reach, range: f32, events: &mut Events) {
    let distance = |&id: &Id| world.pose(id).spot().distance(reach.from.xz());
    let is_in_reach = |id: &Id| {
        distance(id) <= range && world.solid(*id).is_some_and(|it| world.space.reaches(reach, &it))
    };
    let nearest = flame::lit_lanterns(world)
        .filter(is_in_reach)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.into_iter().for_each(|lantern| flame::set(world, lantern, false, events));
}
