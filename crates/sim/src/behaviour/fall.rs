//! Whatever falls out of the world comes back to its start.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::car::Car;
use super::follow::Follow;
use crate::player::on_foot::OnFoot;
use crate::player::{self, Player};
use crate::{Event, Id, Pose, World};

const BOTTOM_OF_THE_WORLD: f32 = -10.0;

/// Where an entity that can move began.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Start(pub Pose);

/// The height below which an entity is lost. It lies deeper for one that starts near it.
pub(crate) fn bottom(world: &World, id: Id) -> f32 {
    let start = world.get(id).map_or(0.0, |Start(start)| start.pos.y);
    BOTTOM_OF_THE_WORLD + if start > BOTTOM_OF_THE_WORLD / 2.0 { 0.0 } else { start }
}

pub(crate) fn recover(world: &mut World, events: &mut Vec<Event>) {
    for id in world.those::<(&Start, &Pose)>(|(_, pose)| pose.pos.y < BOTTOM_OF_THE_WORLD) {
        if world.pose(id).pos.y < bottom(world, id) {
            respawn(world, id, events);
        }
    }
}

/// Puts an entity back at its start, at rest.
pub(crate) fn respawn(world: &mut World, id: Id, events: &mut Vec<Event>) {
    let Some(Start(start)) = world.get(id) else { return };
    if id == Id::PLAYER {
        player::carry_to(world, start);
        world.update(id, |player: &mut Player| player.fade = 1.0);
    } else {
        world.place(id, start);
    }
    world.update(id, OnFoot::stop);
    world.update(id, |follow: &mut Follow| follow.thrown = Vec3::ZERO);
    world.update(id, Car::forget_fall);
    events.push(Event::Respawned { id });
}
