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

/// Marks a lantern that cannot be put out for the present.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Sheltered;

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
    game.runtime_component::<Sheltered>("sheltered");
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

/// Protects every lantern from being put out, or ends that protection.
pub(crate) fn shelter_all(world: &mut World, is_sheltered: bool) {
    for (id, _) in world.all::<Flame>() {
        let was_sheltered = world.get::<Sheltered>(id).is_some();
        if is_sheltered && !was_sheltered {
            world.set(id, Sheltered);
        } else if was_sheltered && !is_sheltered {
            world.remove::<Sheltered>(id);
        }
    }
}

/// Lights a lantern or puts it out, and pushes an event if that is a change. A sheltered lantern
/// stays lit.
pub fn set(world: &mut World, id: Id, lit: bool, events: &mut Events) {
    if !lit && world.get::<Sheltered>(id).is_some() {
        return;
    }
    if world.get::<Flame>(id).is_some_and(|flame| flame.lit != lit) {
        world.set(id, Flame { lit });
        if lit { events.push(LanternLit { id }) } else { events.push(LanternOut { id }) }
    }
}
