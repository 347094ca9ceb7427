//! A shield stops balls from the front until it shatters. It is lowered to strike.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::health::{self, Health};
use super::spirit::Spirit;
use crate::activity::State;
use crate::category::STRUCK_BY_BALLS;
use crate::math::{turn_between, yaw_of};
use crate::scene::{Knob, Tune, Unit};
use crate::{Events, Id, Registry, World, state};

/// `id`'s shield took a ball, and held.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Blocked {
    pub id: Id,
    pub pos: Vec3,
}

/// `id`'s shield took a ball, and broke.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shattered {
    pub id: Id,
    pub pos: Vec3,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Shield {
    /// How many more it can take.
    pub hits: f32,
    /// To each side of straight ahead.
    covers: f32,
}

impl Default for Shield {
    fn default() -> Self {
        Self { hits: 4.0, covers: 70_f32.to_radians() }
    }
}

impl Tune for Shield {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![("hits", Unit::Plain, &mut self.hits), ("covers", Unit::Degrees, &mut self.covers)]
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.component::<Shield>("shield")
        .only_on(|prefab| prefab.has::<Shield>() || health::is_a_creature(prefab))
        .needs("`health`, so that balls strike it", |it, _| {
            let can_burst = it.kind != "player" && (it.has::<Health>() || it.has::<Spirit>());
            it.motion.is_some() && (can_burst || STRUCK_BY_BALLS.has(it.category))
        });
    game.event_of::<Blocked>("blocked", health::can_be_struck);
    game.event_of::<Shattered>("shattered", health::can_be_struck);
}

pub fn is_raised(state: State) -> bool {
    use state::{DEFEATED, DYING, HEAVE, HURL, RAISE, STAGGER, STOMP, STRIKE, WIND_UP};
    !matches!(state, WIND_UP | STRIKE | RAISE | STOMP | HEAVE | HURL | STAGGER | DEFEATED | DYING)
}

/// Takes a ball that flies along `flight` on `id`'s shield, if it is in the way.
pub(super) fn blocks(
    world: &mut World,
    id: Id,
    flight: Vec2,
    damage: f32,
    pos: Vec3,
    events: &mut Events,
) -> bool {
    let is_in_the_way = |shield: &Shield| {
        is_raised(world.activity(id).state)
            && turn_between(world.pose(id).yaw(), yaw_of(-flight)).abs() <= shield.covers
    };
    let Some(shield) = world.get::<Shield>(id).filter(is_in_the_way) else { return false };
    if shield.hits > damage {
        world.set(id, Shield { hits: shield.hits - damage, ..shield });
        events.push(Blocked { id, pos });
    } else {
        world.remove::<Shield>(id);
        events.push(Shattered { id, pos });
    }
    true
}
