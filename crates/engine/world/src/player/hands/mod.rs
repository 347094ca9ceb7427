//! Hands: taking things, carrying them, letting go, and pushing what is loose.

mod carry;
mod grab;
mod grip;
mod nudge;
mod reach;
mod socket;
mod state;

pub use grab::{Bumped, Grab};
pub(crate) use grab::{after_physics, before_physics};
pub(super) use grip::step;
pub use socket::{Socket, Socketed};
pub use state::{Grabbed, Grip, Hands, Hold, PALM, Released, Side, Target};

use crate::Registry;
use crate::activity::State;
use crate::prefab::Prefab;

pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<Hands>("hands");
    grab::register(game);
    socket::register(game);
    let can_be_held = Prefab::has::<Grab>;
    game.event_of::<Grabbed>("grabbed", can_be_held).event_of::<Released>("released", can_be_held);
    game.event_of::<Bumped>("bumped", can_be_held).state(State::HELD, "idle");
}
