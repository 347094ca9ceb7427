//! Tag, the game for two. The guest is an oni that hides in a crowd of identical ones.
//!
//! The crowd freezes under the player's gaze, and the guest must do so by hand. The guest wins by
//! putting out every lantern, or by striking the player. The player wins by hitting the guest with
//! one of a few balls, or by lasting until the time is up.
//!
//! `round.rs` decides who wins, `mingle.rs` has what every oni can do, and `crowd.rs` has what the
//! crowd chooses to do.

mod crowd;
mod mingle;
mod round;
mod rules;

pub use mingle::{Mingle, Swung};
pub use round::{Ending, Intruded, NEXT_ROUND_HOLD_TICKS, Round, RoundOver, StruckLantern};
pub use rules::Rules;

use crate::StatusValues::{Count, Words};
use crate::behaviour::flame;
use crate::scene::Prefab;
use crate::{Registry, Scene, Tick, World};

pub(crate) fn register(game: &mut Registry) {
    game.mover::<Mingle>("mingle");
    game.section_with_keys(Rules::keys, Rules::read).resource::<Option<Round>>("tag");
    game.event_of::<Swung>("swung", Prefab::has::<Mingle>);
    game.event_of::<Intruded>("intruded", Prefab::has::<Mingle>);
    game.event_of::<RoundOver>("round_over", |_| false);
    game.event_needs("round_over", |scene| scene.section::<Rules>().is_some());

    game.on_start(|tick| {
        *tick.world.resource_mut() = tick.scene.section().map(|rules| Round::first(rules, tick));
    });
    game.status("phase", Words(&["playing", "won", "lost"]), |world, scene| {
        round_and_rules(world, scene).map(|(round, _)| round.phase().into())
    });
    game.status("lanterns", Count, |world, scene| {
        round_and_rules(world, scene).map(|_| flame::lit_lanterns(world).count().into())
    });
    game.status("round", Count, |world, scene| {
        round_and_rules(world, scene).map(|(round, _)| round.number.into())
    });
}

/// The current round and its rules, or `None` in a scene that has no `tag` table.
pub fn round_and_rules<'a>(world: &'a World, scene: &'a Scene) -> Option<(&'a Round, &'a Rules)> {
    world.resource::<Option<Round>>().as_ref().zip(scene.section())
}

/// Moves the crowd and the guest by one tick.
pub fn move_oni(tick: &mut Tick<'_>) {
    let Some((round, rules)) = round_and_rules(tick.world, tick.scene) else { return };
    if round.ending.is_none() {
        let rules = *rules;
        crowd::step(&rules, tick);
    }
}

/// Applies this tick's hits and swings to the round. It runs after the balls have flown.
pub fn step(tick: &mut Tick<'_>) {
    let round = tick.world.resource_mut::<Option<Round>>().take();
    let Some((mut round, rules)) = round.zip(tick.scene.section()) else { return };
    round.step(rules, tick);
    *tick.world.resource_mut() = Some(round);
}
