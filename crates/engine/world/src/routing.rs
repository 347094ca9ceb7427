//! Keeps a world's routes up to date with its scenery and its doors.

use crate::space::navigation::Routes;
use crate::space::walk::Walker;
use crate::{Tick, World};

impl World {
    /// Lends the routes, as the world now is.
    pub fn with_routes<T>(&mut self, work: impl FnOnce(&mut Self, &mut Routes) -> T) -> T {
        let mut routes = std::mem::take(self.cache::<Routes>());
        routes.refresh(&self.space, &self.doors());
        let outcome = work(self, &mut routes);
        *self.cache() = routes;
        outcome
    }
}

impl Tick<'_> {
    /// Makes the routes for walkers of these sizes now, so that no later tick has to. Call it as a game
    /// starts. The scene keeps them for its next game.
    pub fn prepare_routes(&mut self, walkers: impl Iterator<Item = Walker>) {
        let mut made =
            self.scene.navigation.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        self.world.with_routes(|_, routes| routes.prepare(walkers, &mut made));
    }
}
