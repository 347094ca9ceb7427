//! The attack: for a moment, any spirit in reach is driven off.

use serde::{Deserialize, Serialize};

use super::spirit::{self, Spirit};
use crate::scene::{Knob, Prefab, Tune, Unit};
use crate::{Id, Registry, Tick, ticks};

/// `id`'s bell began to ring.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Attack {
    pub id: Id,
}

/// `id`'s bell was rung too soon, and did not sound.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Muffled {
    pub id: Id,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Bell {
    pub duration: f32,
    pub reach: f32,
    /// After a ring that meets nothing, it must be left alone for this long.
    pub rest: f32,
    /// The hits that an attacker takes whose club lands while it rings. At 0 it parries nothing.
    pub parry: f32,
    /// Zero while it is silent.
    pub ticks_left: u32,
    /// Until it can ring again.
    pub ticks_of_rest: u32,
}

impl Default for Bell {
    fn default() -> Self {
        Self { duration: 0.5, reach: 0.5, rest: 0.0, parry: 0.0, ticks_left: 0, ticks_of_rest: 0 }
    }
}

impl Tune for Bell {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("duration", Unit::Seconds, &mut self.duration),
            ("reach", Unit::Range, &mut self.reach),
            ("rest", Unit::Seconds, &mut self.rest),
            ("parry", Unit::Plain, &mut self.parry),
        ]
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.component::<Bell>("bell").only_on(Prefab::has::<Bell>).needs_a_body();
    game.event_of::<Muffled>("muffled", Prefab::has::<Bell>);
    game.event_of::<Attack>("attack", |it| it.kind == "player" || it.has::<Bell>());
}

pub fn ring(Tick { world, intent, events, .. }: &mut Tick<'_>) {
    for (id, mut bell) in world.all::<Bell>() {
        bell.ticks_left = bell.ticks_left.saturating_sub(1);
        bell.ticks_of_rest = bell.ticks_of_rest.saturating_sub(1);
        match (intent.pressed.attack && bell.ticks_left == 0, bell.ticks_of_rest) {
            (true, 0) => {
                bell.ticks_left = ticks(bell.duration);
                bell.ticks_of_rest = bell.ticks_left + ticks(bell.rest);
                events.push(Attack { id });
            }
            // Its rest begins anew, so that ringing without pause is no substitute for timing.
            (true, _) => {
                bell.ticks_of_rest = ticks(bell.rest);
                events.push(Muffled { id });
            }
            _ => {}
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
                world.set(id, Bell { ticks_of_rest: 0, ..bell });
                world.set(victim, spirit.rung());
                spirit::slay(world, victim, away, events);
            }
        }
    }
}
