//! The source of each tick's input.

use crate::runtime::playback::Playback;
use crate::runtime::player::Player;

/// Where the input for each tick comes from.
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Driver {
    /// A person is playing, so the devices drive the simulation.
    Player(Player),
    /// A recording or script drives the simulation, and the devices control its playback.
    Replay(Playback),
}
