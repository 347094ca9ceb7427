//! The switch on a panel that puts the scene away, and brings it back fresh.

use serde::{Deserialize, Serialize};

use crate::player::panel::{Key, KeyArea, KeyLabel};
use crate::{Registry, Tick, World, night, returning, rules};

pub(crate) const SWITCH: Key =
    Key::new("switch", KeyArea::BOTTOM_ROW, KeyLabel::Varying(switch_label)).refusing_slides();

/// The resource that says whether the scene is put away.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct PutAway(bool);

pub(crate) fn register(game: &mut Registry) {
    // Nothing moves while the scene is put away, since there may be no floor to stand on.
    game.resource::<PutAway>("put_away").before_step(toggle_on_switch).halts_when(is_put_away);
}

/// Whether the switch has despawned every entity that is not marked with `stays`.
pub fn is_put_away(world: &World) -> bool {
    world.resource::<PutAway>().0
}

/// The message id of the switch's label, which says what the next press will do.
fn switch_label(world: &World) -> &'static str {
    if is_put_away(world) { "bring-back" } else { "put-away" }
}

/// If the panel's switch was pressed, removes the scene's entities, or spawns them afresh if they
/// were already removed. Either way, pending respawns are cancelled and the scene's rules restart.
fn toggle_on_switch(tick: &mut Tick<'_>) {
    if !SWITCH.was_pressed(tick.events) {
        return;
    }

    let was_put_away = is_put_away(tick.world);
    *tick.world.resource_mut() = PutAway(!was_put_away);
    if was_put_away {
        tick.refill_scene();
        night::restart(tick);
    } else {
        tick.clear_scene();
        night::despawn_waves(tick.world);
    }
    returning::cancel_all(tick.world);
    rules::restart(tick);
}
