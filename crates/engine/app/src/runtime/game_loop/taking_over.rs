//! Hands a run that was being replayed to the person who is watching it.

use std::path::Path;
use std::sync::Arc;

use onigokko_world::{Command, Input, seconds_at, ticks};

use super::driver::Driver;
use super::frame::GameLoop;
use crate::assets::SceneSource;
use crate::language::Messages;
use crate::options::WorldChoice;
use crate::runtime::player::Player;
use crate::runtime::record::RecordingFile;

/// After a save, the offer to catch up is shown for this many ticks.
const OFFER_TICKS: usize = ticks(8.0) as usize;

impl GameLoop {
    /// Ends a replay at its current tick, and lets the person play on from there with their own
    /// settings.
    pub fn take_over(&mut self) {
        let Driver::Replay(playback) = &mut self.driver else { return };
        let history = playback.history(&self.run.sim);
        let app = self.run.app;
        let scene = self.run.sim.scene();

        // The scene's file is watched if it is still there.
        let source = SceneSource::new(app, &scene.origin.name, Path::new(""), &[]);
        let mut files = self.run.models.files_used_by(std::slice::from_ref(scene));
        files.extend(source.file.clone());
        let world = WorldChoice { seed: Some(self.run.sim.seed()), ..WorldChoice::default() };
        let mut player = Player::new(app, &world, source, Arc::clone(&self.loaded), files);
        player.history = history;

        self.store = app.unsaved_store().open(app.id());
        player.commands.extend(self.store.settings.commands());
        self.driver = Driver::Player(player);
        // Part of this game was played by someone else, so it sets no best score.
        self.stand_ins.has_played_for_the_player = true;
        self.run.recordings.extend(RecordingFile::flight_recorder(app.id(), &self.run.sim));
        self.menus.close();
        self.hand_back();
        tracing::info!("you have taken over, at {:.2} s", seconds_at(self.run.sim.tick()));
    }

    /// Plays the inputs so far again, on the scene as it was last saved.
    pub fn catch_up(&mut self) {
        if let Driver::Player(player) = &mut self.driver {
            player.start_catching_up();
            self.menus.close();
        }
    }

    pub(super) fn is_catching_up(&self) -> bool {
        matches!(&self.driver, Driver::Player(player) if player.is_catching_up())
    }

    /// Notes that the person's own devices carry on from the run's last input.
    pub(super) fn hand_back(&mut self) {
        self.handover = Some(self.run.input.clone());
        self.devices.interrupt();
    }

    /// The input that a window's head and hands should carry on from, once after each handover.
    pub fn take_handover(&mut self) -> Option<Input> {
        self.handover.take()
    }

    /// A real head cannot be moved to where the recorded one was, so the play space moves instead.
    pub(super) fn hand_over_to_headset(&mut self) {
        if self.handover.take().is_some() {
            self.recentre(Command::RuntimeRecentre);
        }
    }

    /// The line that offers to catch up, for a while after a save has restarted the scene.
    pub(super) fn catch_up_offer(&self, messages: &Messages, immersed: bool) -> Option<String> {
        let Driver::Player(player) = &self.driver else { return None };
        let ticks =
            player.history.offer().filter(|_| player.history.attempt_age() < OFFER_TICKS)?;
        let seconds = seconds_at(ticks as u64).ceil() as u32;
        let id = if immersed { "catch-up-by-menu" } else { "catch-up-by-key" };
        Some(messages.with(id, &[("count", seconds.into())]).to_string())
    }
}
