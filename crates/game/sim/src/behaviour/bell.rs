//! The bell: the player's close-range attack. While it rings, it kills any hostile spirit in reach.

use serde::{Deserialize, Serialize};

use super::spirit::{self, Spirit};
use crate::controls::ATTACK;
use crate::scene::keys::Field;
use crate::scene::{Prefab, Tune, Unit};
use crate::{Events, Id, Registry, Tick, World, ticks};

/// Event: `id`'s bell began to ring.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Attack {
    pub id: Id,
}

/// Event: `id`'s bell was rung during its cooldown, and did not sound.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Muffled {
    pub id: Id,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Bell {
    /// The length of a ring, in seconds.
    pub duration: f32,
    /// The distance within which a ring kills spirits, in metres.
    pub reach: f32,
    /// The cooldown after a ring that hits nothing, in seconds.
    pub rest: f32,
    /// The damage to an attacker whose club lands while the bell rings. At 0, the bell cannot
    /// parry.
    pub parry: f32,
    /// Ticks until the current ring ends, or 0 while the bell is silent.
    #[serde(rename = "ticks_left")]
    pub ring_ticks_left: u32,
    /// Ticks until the bell can ring again.
    #[serde(rename = "ticks_of_rest")]
    pub cooldown_ticks_left: u32,
}

impl Default for Bell {
    fn default() -> Self {
        Self {
            duration: 0.5,
            reach: 0.5,
            rest: 0.0,
            parry: 0.0,
            ring_ticks_left: 0,
            cooldown_ticks_left: 0,
        }
    }
}

impl Tune for Bell {
    const HELP: &str = "Rings on `attack`, and defeats the spirits in reach";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("duration", Unit::Seconds, &mut self.duration).help("The length of a ring"),
            Field::new("reach", Unit::Range, &mut self.reach)
                .help("The horizontal distance within which a ring defeats spirits"),
            Field::new("rest", Unit::Seconds, &mut self.rest)
                .help("The cooldown after a ring that hits nothing. A press restarts it"),
            Field::new("parry", Unit::Plain, &mut self.parry)
                .help("The damage to an attacker whose club lands while the bell rings"),
        ]
    }
}

/// Registers the `bell` component and its events. Each event's predicate says which entities a test
/// script may name in it.
pub(crate) fn register(game: &mut Registry) {
    // No system adds this component, so `only_on` refuses a rule that waits for it elsewhere.
    game.component::<Bell>("bell").only_on(Prefab::has::<Bell>).needs_a_body();
    game.event_of::<Muffled>("muffled", Prefab::has::<Bell>);
    game.event_of::<Attack>("attack", |prefab| prefab.kind == "player" || prefab.has::<Bell>());
}

/// Advances every bell by one tick, and starts it ringing if the player pressed `attack`.
pub fn ring(Tick { world, intent, events, .. }: &mut Tick<'_>) {
    for (id, mut bell) in world.all::<Bell>() {
        bell.ring_ticks_left = bell.ring_ticks_left.saturating_sub(1);
        bell.cooldown_ticks_left = bell.cooldown_ticks_left.saturating_sub(1);

        if intent.pressed.actions.has(ATTACK) && bell.ring_ticks_left == 0 {
            if bell.cooldown_ticks_left == 0 {
                bell.ring_ticks_left = ticks(bell.duration);
                // The cooldown covers the ring itself, and `rest` seconds after it.
                bell.cooldown_ticks_left = bell.ring_ticks_left + ticks(bell.rest);
                events.push(Attack { id });
            } else {
                // An early press restarts the cooldown, so that mashing is no substitute for
                // timing.
                bell.cooldown_ticks_left = ticks(bell.rest);
                events.push(Muffled { id });
            }
        }
        world.set(id, bell);

        if bell.ring_ticks_left > 0 {
            slay_spirits_in_reach(world, id, bell, events);
        }
    }
}

/// Kills the hostile spirits near `ringer`. A kill also cancels the bell's cooldown.
fn slay_spirits_in_reach(world: &mut World, ringer: Id, bell: Bell, events: &mut Events) {
    for (victim, spirit) in world.all::<Spirit>() {
        let is_hostile = victim != ringer && !spirit.shy && spirit.is_alive();
        if is_hostile && spirit.is_within_reach(world, victim, ringer, bell.reach) {
            world.set(ringer, Bell { cooldown_ticks_left: 0, ..bell });
            // The mark makes the spirit explode at the end of its death animation.
            world.set(victim, spirit.struck_by_bell());
            let away = world.pose(victim).spot() - world.pose(ringer).spot();
            spirit::slay(world, victim, away, events);
        }
    }
}
