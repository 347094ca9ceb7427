//! The way back for a player who runs out of charged balls during a watch.
//!
//! Spirits then appear, and each one that the car catches becomes balls at once, with no delivery.

use super::gathering::count_spirits;
use super::rules::Rules;
use super::spawner::spawn;
use crate::behaviour::cargo::{Cargo, Caught, Refilled};
use crate::behaviour::quiver::Quiver;
use crate::{Id, Tick, state};

/// The number of spirits that appear.
const SPIRITS: usize = 3;

/// Runs one tick of a watch: turns the cars' loads into balls, and spawns spirits if the player has
/// no charged ball.
pub(super) fn step(rules: &Rules, tick: &mut Tick<'_>) {
    let balls_each = rules.tuning.refill as u32;
    let Some(spirit) = rules.spirit.filter(|_| balls_each > 0) else { return };

    for (id, cargo) in tick.world.all::<Cargo>() {
        // A full car could catch nothing, so a load that is left from the gathering is used too.
        let is_dry = has_run_dry(tick);
        let has_caught = tick.events.of().any(|caught: Caught| caught.id == id);
        // Spirits also drift into a parked car, which must not feed a player who never drives.
        let is_driven = tick.world.activity(id).state == state::DRIVE;
        if cargo.spirits > 0 && is_driven && (has_caught || is_dry) {
            let balls = cargo.spirits * balls_each;
            tick.world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.fill(cargo.nature, balls));
            tick.world.update(id, Cargo::clear);
            tick.events.push(Refilled { id, balls });
        }
    }

    let has_a_car = !tick.world.all::<Cargo>().is_empty();
    if has_a_car && has_run_dry(tick) && count_spirits(tick.world, spirit) < SPIRITS {
        spawn(tick, spirit, None);
    }
}

/// Whether the player has a quiver with no charged ball in it.
fn has_run_dry(tick: &Tick<'_>) -> bool {
    tick.world.read::<Quiver>(Id::PLAYER).is_some_and(|quiver| quiver.charged.is_empty())
}
