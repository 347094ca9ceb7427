//! Keeps a world's navigation meshes up to date with its scenery and its doors.

use crate::navigation::{Maps, RouteBlocker, Routes, SavedMaps};
use crate::space::Solid;
use crate::space::character_controller::Walker;
use crate::{Scene, Scratch, Tick, World};

impl Tick<'_> {
    /// Runs `work` with the world's [`Routes`]. Call it when a game starts, and then once in each
    /// tick, because each call also advances any rebuild of the navigation meshes by one tick.
    ///
    /// `walkers` are the character sizes that the scene may need, and must be the same in every
    /// call. The first call builds their meshes, so that no later tick has to.
    pub fn with_routes<T>(
        &mut self,
        walkers: impl Iterator<Item = Walker>,
        work: impl FnOnce(&mut World, &mut Routes) -> T,
    ) -> T {
        let world = &mut *self.world;
        // The routes are taken out of the world, so that `work` can borrow both mutably.
        let mut routes = world.cache::<Option<Routes>>().take().unwrap_or_default();
        routes.maps.step(&world.space, &route_blockers(world), walkers, &self.scene.navigation);

        let result = work(world, &mut routes);
        *world.cache() = Some(routes);
        result
    }
}

/// The world's navigation meshes and routes, if a system has used them.
pub fn routes(world: &World) -> Option<&Routes> {
    world.cached::<Option<Routes>>()?.as_ref()
}

/// The progress of any unfinished navigation mesh rebuilds, for a snapshot to store. A rebuild
/// takes several ticks, so the meshes can lag behind changes to the scenery.
pub(crate) fn navigation_state(world: &World) -> Option<SavedMaps> {
    routes(world)?.maps.to_saved(&world.space, &route_blockers(world))
}

/// Restores the routes from a snapshot. Returns `None` if `saved` refers to a collision mesh that the
/// scene does not have.
pub(crate) fn restore_routes(world: &mut World, saved: &SavedMaps, scene: &Scene) -> Option<()> {
    let meshes = scene.prefabs.iter().filter_map(|prefab| prefab.mesh.as_ref());
    let find_mesh = |digest| meshes.clone().find(|mesh| mesh.digest == digest).cloned();
    let maps = Maps::from_saved(saved, &world.space, &route_blockers(world), find_mesh)?;
    *world.cache() = Some(Routes { maps });
    Some(())
}

/// Returns the collision solids of the movable bodies that routes must go round, such as doors, in
/// id order. Each is placed at the pose in its [`RouteBlocker`], which may differ a little from the
/// body's real pose.
pub(crate) fn route_blockers(world: &World) -> Scratch<Solid> {
    let mut solids = Scratch::default();
    for (id, RouteBlocker(pose)) in world.all() {
        world.visit_solids_at(id, pose, |solid| solids.push(solid));
    }
    solids
}
