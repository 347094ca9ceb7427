//! Respawns entities that fall out of the world.

use serde::{Deserialize, Serialize};

use crate::activity::{Activity, State};
use crate::input::{Player, teleport_player};
use crate::{Id, Pose, Scene, Start, Tick, World};

/// The default height of the kill plane, in metres.
const DEFAULT_KILL_HEIGHT: f32 = -10.0;

/// The event sent when an entity is put back at its start.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Respawned {
    /// The entity that respawned.
    pub id: Id,
}

/// Returns the height in metres below which an entity has fallen out of the world, and respawns.
///
/// That is normally [`DEFAULT_KILL_HEIGHT`], −10 m. A deep level needs a lower limit. Take the
/// lower of the level's lowest point and the entity's start. If that is at −5 m or below, the limit
/// is 10 m under it.
pub(crate) fn kill_height(world: &World, scene: &Scene, id: Id) -> f32 {
    let start_y = world.get(id).map_or(0.0, |Start(start)| start.pos.y);
    let lowest = start_y.min(scene.lowest_mesh_y);
    let is_shallow = lowest > DEFAULT_KILL_HEIGHT / 2.0;
    if is_shallow { DEFAULT_KILL_HEIGHT } else { DEFAULT_KILL_HEIGHT + lowest }
}

/// Respawns every entity that has fallen out of the world.
pub fn respawn_fallen(tick: &mut Tick<'_>) {
    // No kill plane is above the default one, so this test cheaply rules out most entities.
    for id in tick.world.ids_where::<(&Start, &Pose)>(|(_, pose)| pose.pos.y < DEFAULT_KILL_HEIGHT)
    {
        if tick.world.pose(id).pos.y < kill_height(tick.world, tick.scene, id) {
            respawn(tick, id);
        }
    }
}

/// Puts an entity back at its start, at rest. Does nothing to scenery, which has no start.
pub fn respawn(tick: &mut Tick<'_>, id: Id) {
    let Some(Start(start)) = tick.world.get(id) else { return };
    if id == Id::PLAYER {
        teleport_player(tick.world, start);
        // Black out the view, to hide the jump.
        tick.world.update(id, |player: &mut Player| player.fade = 1.0);
    } else {
        tick.world.place(id, start);
        tick.world.update(id, |activity: &mut Activity| {
            if activity.state == State::HELD {
                activity.enter(State::IDLE);
            }
        });
    }

    if let Some(mover) = tick.prefab(id).and_then(|prefab| prefab.mover) {
        (mover.stop)(tick.world, id);
    }
    tick.events.push(Respawned { id });
}
