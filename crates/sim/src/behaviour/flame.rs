//! A lantern's flame: what the player keeps, and what oni put out.

use serde::{Deserialize, Serialize};

use crate::scene::{Knob, Tune};
use crate::{Event, Id, World};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Flame {
    pub lit: bool,
}

impl Default for Flame {
    fn default() -> Self {
        Self { lit: true }
    }
}

impl Tune for Flame {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        Vec::new()
    }
}

/// The flames that are lit, or those that are out, in id order.
pub fn that_are(world: &World, lit: bool) -> impl DoubleEndedIterator<Item = Id> + use<> {
    world.all::<Flame>().into_iter().filter(move |(_, flame)| flame.lit == lit).map(|(id, _)| id)
}

pub(crate) fn set(world: &mut World, id: Id, lit: bool, events: &mut Vec<Event>) {
    if world.get::<Flame>(id).is_some_and(|flame| flame.lit != lit) {
        world.set(id, Flame { lit });
        events.push(if lit { Event::LanternLit { id } } else { Event::LanternOut { id } });
    }
}
