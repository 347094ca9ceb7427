//! Whatever falls out of the world comes back to its start.

use serde::{Deserialize, Serialize};

use crate::activity::{Activity, State};
use crate::play_space::{Player, carry_to};
use crate::{Id, Pose, Scene, Start, Tick, World};

const BOTTOM_OF_THE_WORLD: f32 = -10.0;

/// The event of an entity being back at its start.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Respawned {
    /// Which entity.
    pub id: Id,
}

/// The height below which an entity is lost. It lies deeper under a deep level, and for one that
/// starts near it.
pub(crate) fn bottom(world: &World, scene: &Scene, id: Id) -> f32 {
    let lowest = world.get(id).map_or(0.0, |Start(start)| start.pos.y).min(scene.lowest);
    BOTTOM_OF_THE_WORLD + if lowest > BOTTOM_OF_THE_WORLD / 2.0 { 0.0 } else { lowest }
}

/// Respawns whatever has fallen out of the world.
pub fn respawn_the_fallen(tick: &mut Tick<'_>) {
    for id in tick.world.those::<(&Start, &Pose)>(|(_, pose)| pose.pos.y < BOTTOM_OF_THE_WORLD) {
        if tick.world.pose(id).pos.y < bottom(tick.world, tick.scene, id) {
            respawn(tick, id);
        }
    }
}

/// Puts an entity that can move back at its start, at rest.
pub fn respawn(tick: &mut Tick<'_>, id: Id) {
    let Some(Start(start)) = tick.world.get(id) else { return };
    if id == Id::PLAYER {
        carry_to(tick.world, start);
        tick.world.update(id, |player: &mut Player| player.fade = 1.0);
    } else {
        tick.world.place(id, start);
        tick.world.update(id, |it: &mut Activity| {
            if it.state == State::HELD {
                it.enter(State::IDLE);
            }
        });
    }
    if let Some(mover) = tick.prefab(id).and_then(|prefab| prefab.mover) {
        (mover.stop)(tick.world, id);
    }
    tick.events.push(Respawned { id });
}
