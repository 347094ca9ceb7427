//! A shield stops balls from the front until it shatters. It is lowered to strike.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::activity::State;
use crate::math::{turn_between, yaw_of};
use crate::scene::{Knob, Tune, Unit};
use crate::{Event, Id, World};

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

pub fn is_raised(state: State) -> bool {
    use State::{Defeated, Dying, Raise, Stagger, Stomp, Strike, WindUp};
    !matches!(state, WindUp | Strike | Raise | Stomp | Stagger | Defeated | Dying)
}

/// Takes a ball that flies along `flight` on `id`'s shield, if it is in the way.
pub(super) fn blocks(
    world: &mut World,
    id: Id,
    flight: Vec2,
    damage: f32,
    pos: Vec3,
    events: &mut Vec<Event>,
) -> bool {
    let is_in_the_way = |shield: &Shield| {
        is_raised(world.activity(id).state)
            && turn_between(world.pose(id).yaw(), yaw_of(-flight)).abs() <= shield.covers
    };
    let Some(shield) = world.get::<Shield>(id).filter(is_in_the_way) else { return false };
    if shield.hits > damage {
        world.set(id, Shield { hits: shield.hits - damage, ..shield });
        events.push(Event::Blocked { id, pos });
    } else {
        world.remove::<Shield>(id);
        events.push(Event::Shattered { id, pos });
    }
    true
}
