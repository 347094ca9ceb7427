//! The attack: for a moment, any spirit in reach is driven off.

use serde::{Deserialize, Serialize};

use super::spirit::{self, Spirit};
use crate::scene::{Knob, Tune, Unit};
use crate::{Id, Registry, Tick, ticks};

/// `id`'s bell began to ring.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Attack {
    pub id: Id,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Bell {
    pub duration: f32,
    pub reach: f32,
    /// Zero while it is silent.
    pub ticks_left: u32,
}

impl Default for Bell {
    fn default() -> Self {
        Self { duration: 0.5, reach: 0.5, ticks_left: 0 }
    }
}

impl Tune for Bell {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("duration", Unit::Seconds, &mut self.duration),
            ("reach", Unit::Range, &mut self.reach),
        ]
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.component::<Bell>("bell").needs_a_body();
    game.event_of::<Attack>("attack", |it| it.kind == "player" || it.has::<Bell>());
}

pub fn ring(Tick { world, intent, events, .. }: &mut Tick<'_>) {
    for (id, mut bell) in world.all::<Bell>() {
        bell.ticks_left = bell.ticks_left.saturating_sub(1);
        if intent.pressed.attack && bell.ticks_left == 0 {
            bell.ticks_left = ticks(bell.duration);
            events.push(Attack { id });
        }
        world.set(id, bell);
        if bell.ticks_left == 0 {
            continue;
        }
        for (victim, spirit) in world.all::<Spirit>() {
            let away = world.pose(victim).spot() - world.pose(id).spot();
            if victim != id
                && !spirit.shy
                && spirit.is_alive()
                && spirit.meets(world, victim, id, bell.reach)
            {
                world.set(victim, spirit.rung());
                spirit::slay(world, victim, away, events);
            }
        }
    }
}
