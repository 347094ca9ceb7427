//! Keeps a [`Wayfinder`] up to date with a world.

use glam::Vec3;

use super::on_foot::OnFoot;
use super::patrol::Patrol;
use crate::game::routing::route_blockers;
use crate::navigation::Wayfinder;
use crate::space::Solid;
use crate::{Id, World};

impl Wayfinder {
    /// Creates a wayfinder for the player standing upright, or `None` if the player cannot walk.
    pub fn for_player(world: &World) -> Option<Self> {
        let on_foot = world.get::<OnFoot>(Id::PLAYER)?;
        Some(Self::new(on_foot.standing_walker(world.player_body().body)))
    }

    /// Brings the mesh up to date with the scenery, the doors and the platforms. `feet` is where
    /// the walker is, and `extra` has more solids to keep clear of.
    ///
    /// `includes` chooses which doors and platforms count. Leave out a platform that is moving,
    /// unless the walker must get on or off it, because each move rebuilds a part of the mesh.
    pub fn update(
        &mut self,
        world: &World,
        feet: Vec3,
        extra: &[Solid],
        includes: impl Fn(Id) -> bool,
    ) {
        let mut movable = route_blockers(world);
        for id in world.ids_where::<&Patrol>(|_| true) {
            world.visit_solids_at(id, world.pose(id), |solid| movable.push(solid));
        }
        movable.retain(|solid| includes(solid.id));
        movable.extend_from_slice(extra);
        self.rebuild(&world.space, &movable, feet);
    }
}
