//! Enough hits defeat an entity: it lies a moment, then bursts.

use serde::{Deserialize, Serialize};

use crate::activity::{Activity, State};
use crate::scene::{Knob, Tune, Unit};
use crate::{Event, Id, World, ticks};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Health {
    /// How many more it can take.
    pub hits: f32,
    pub(crate) linger: f32,
}

impl Default for Health {
    fn default() -> Self {
        Self { hits: 3.0, linger: 1.2 }
    }
}

impl Tune for Health {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![("hits", Unit::Plain, &mut self.hits), ("linger", Unit::Seconds, &mut self.linger)]
    }
}

pub(super) fn wound(world: &mut World, id: Id, damage: f32, events: &mut Vec<Event>) {
    let stands = world.activity(id).state != State::Defeated;
    let Some(mut health) = world.get::<Health>(id).filter(|_| stands) else { return };
    health.hits -= damage;
    world.set(id, health);
    if health.hits <= 0.0 {
        // With no body, its behaviour stops and nothing more can hit it.
        world.remove_body(id);
        world.update(id, |activity: &mut Activity| activity.enter(State::Defeated));
        events.push(Event::Defeated { id });
    }
}

/// The defeated that have lain long enough.
pub(crate) fn spent(world: &World) -> impl Iterator<Item = Id> {
    world.all::<Health>().into_iter().filter_map(|(id, health)| {
        let activity = world.activity(id);
        (activity.state == State::Defeated && activity.age >= ticks(health.linger)).then_some(id)
    })
}
