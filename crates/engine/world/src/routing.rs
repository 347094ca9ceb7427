//! Keeps a world's routes up with its scenery and its doors.

use crate::space::character_controller::Walker;
use crate::space::navigation::{Lag, Maps, Routes};
use crate::{Scene, Tick, World};

impl Tick<'_> {
    /// Lends the routes. Call it as a game starts, and then once in each tick: each call takes them
    /// a step toward the world as it now is.
    ///
    /// `walkers` are the sizes that the scene may need, and are the same each time. Their meshes
    /// are made at the first call, so that no later tick has to.
    pub fn with_routes<T>(
        &mut self,
        walkers: impl Iterator<Item = Walker>,
        work: impl FnOnce(&mut World, &mut Routes) -> T,
    ) -> T {
        let world = &mut *self.world;
        let mut routes = world.cache::<Option<Routes>>().take().unwrap_or_default();
        routes.maps.step(&world.space, &world.doors(), walkers, &self.scene.navigation);
        let outcome = work(world, &mut routes);
        *world.cache() = Some(routes);
        outcome
    }
}

impl World {
    /// The routes, if a system has used them.
    pub fn routes(&self) -> Option<&Routes> {
        self.cached::<Option<Routes>>()?.as_ref()
    }

    pub(crate) fn lag_of_routes(&self) -> Option<Lag> {
        self.routes()?.maps.lag(&self.space, &self.doors())
    }

    /// `None` if it names a mesh that the scene does not have.
    pub(crate) fn restore_routes(&mut self, lag: &Lag, scene: &Scene) -> Option<()> {
        let meshes = scene.prefabs.iter().filter_map(|it| it.mesh.as_ref());
        let mesh_of = |digest| meshes.clone().find(|it| it.digest == digest).cloned();
        let maps = Maps::lagging(lag, &self.space, &self.doors(), mesh_of)?;
        *self.cache() = Some(Routes { maps });
        Some(())
    }
}
