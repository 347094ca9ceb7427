//! Every sound, as layers of instruments. The mixer treats `name-1`, `name-2` as takes of one cue.

mod ceremony;
mod garden;
mod keeper;
mod night;
mod oni;
mod skill;
mod spirits;

use crate::master::Recipe;

/// The recipe of every sound in the game.
pub fn all() -> impl Iterator<Item = &'static Recipe> {
    [
        ceremony::RECIPES,
        garden::RECIPES,
        keeper::RECIPES,
        night::RECIPES,
        oni::RECIPES,
        skill::RECIPES,
        spirits::RECIPES,
    ]
    .into_iter()
    .flatten()
}
