//! Carries the player's progress between the simulation and the progress file.

use std::sync::Arc;

use onigokko_world::Command;

use super::driver::Driver;
use super::frame::GameLoop;

impl GameLoop {
    /// Tells the simulation which lessons the player knows, if that has changed outside it. Call this
    /// before running ticks.
    pub(super) fn send_known_lessons(&mut self) {
        let Driver::Player(player) = &mut self.driver else { return };
        let known = self.store.progress.known_lessons;
        if known != self.run.sim.world().player().known_lessons {
            player.commands.push(Command::KnownLessons(known));
        }
    }

    /// Saves any lesson that was learnt, and any best track that was set, in the ticks just run.
    pub(super) fn save_progress(&mut self) {
        let Driver::Player(player) = &self.driver else { return };
        let sim = &self.run.sim;

        let known = sim.world().player().known_lessons;
        if known & !self.store.progress.known_lessons != 0 {
            self.store.change_progress(move |progress| progress.known_lessons |= known);
        }

        if let Some(track) = (self.run.app.best_track)(sim)
            && let Some(scene) = player.built_in_scene(&self.loaded)
            && self.store.progress.is_beaten_by(scene, track)
        {
            let scene = scene.to_owned();
            let track = Arc::new(track.clone());
            self.store.change_progress(move |progress| progress.record_track(&scene, &track));
        }
    }
}
