//! The parts of a game that loading a scene needs.

use onigokko_world::Registry;

use super::embedded::Embedded;

/// A game's registry and built-in files. An `&App` converts into this.
#[derive(Clone, Copy)]
pub struct GameContent<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) scenes: &'a Embedded,
    pub(crate) models: &'a Embedded,
    pub(crate) sounds: &'a Embedded,
}
