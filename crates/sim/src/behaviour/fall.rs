//! Whatever falls out of the world comes back to its start.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::car::Car;
use super::follow::Follow;
use crate::player::on_foot::OnFoot;
use crate::player::{self, Player};
use crate::{Event, Id, Pose, World};

pub(crate) const BOTTOM_OF_THE_WORLD: f32 = -10.0;

/// Where an entity that can move began.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Start(pub Pose);

pub(crate) fn recover(world: &mut World, events: &mut Vec<Event>) {
    for (id, Start(start)) in world.all::<Start>() {
        if world.pose(id).pos.y < BOTTOM_OF_THE_WORLD && start.pos.y > BOTTOM_OF_THE_WORLD {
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
    world.update(id, |on_foot: &mut OnFoot| on_foot.velocity = Vec3::ZERO);
    world.update(id, |follow: &mut Follow| follow.thrown = Vec3::ZERO);
    world.update(id, Car::forget_fall);
    events.push(Event::Respawned { id });
}
