//! A lantern's flame. The player must keep lanterns lit, and oni put them out.

use serde::{Deserialize, Serialize};

use crate::scene::{Prefab, Tune};
use crate::{Events, Id, Registry, World};

/// Event: `id`'s flame went out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LanternOut {
    pub id: Id,
}

/// Event: `id`'s flame was lit again.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LanternLit {
    pub id: Id,
}

/// Makes an entity a lantern.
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
    const HELP: &str = "Makes the entity a lantern, which the player must keep lit";
}

pub(crate) fn register(game: &mut Registry) {
    // No system adds this component, so `only_on` refuses a rule that waits for it elsewhere.
    game.component::<Flame>("flame").only_on(Prefab::has::<Flame>);
    game.event_of::<LanternOut>("lantern_out", Prefab::has::<Flame>);
    game.event_of::<LanternLit>("lantern_lit", Prefab::has::<Flame>);
}

/// The lanterns that are lit, in id order.
pub fn lit_lanterns(world: &World) -> impl DoubleEndedIterator<Item = Id> + use<> {
    lanterns(world, true)
}

/// The lanterns that are out, in id order.
pub fn unlit_lanterns(world: &World) -> impl DoubleEndedIterator<Item = Id> + use<> {
    lanterns(world, false)
}

/// The lanterns that are lit, or those that are out if `lit` is false, in id order.
fn lanterns(world: &World, lit: bool) -> impl DoubleEndedIterator<Item = Id> + use<> {
    world.all::<Flame>().into_iter().filter(move |(_, flame)| flame.lit == lit).map(|(id, _)| id)
}

/// Lights a lantern or puts it out, and pushes an event if that is a change.
pub fn set(world: &mut World, id: Id, lit: bool, events: &mut Events) {
    if world.get::<Flame>(id).is_some_and(|flame| flame.lit != lit) {
        world.set(id, Flame { lit });
        if lit { events.push(LanternLit { id }) } else { events.push(LanternOut { id }) }
    }
}
