//! Starts the changes of scene at start-up and for hot reloads, and swaps a prepared scene into the
//! game.

use std::mem;
use std::sync::Arc;

use onigokko_world::Command;

use super::devices::Sample;
use super::driver::Driver;
use super::frame::GameLoop;
use super::scene_change::Cause;
use crate::failure::Result;
use crate::runtime::loading::Progress;
use crate::runtime::next_scene::{FirstRun, NextScene, Opening, RunningGame};
use crate::runtime::title::{Demo, Title};
use crate::ui::{Menu, Page};

impl GameLoop {
    /// Makes this loop a loading screen, which runs no ticks. `prepare` is called on a loading
    /// thread, and the [`FirstRun`] that it returns then replaces this loop's run and player.
    pub fn load_first_run(
        &mut self,
        progress: Progress,
        prepare: impl FnOnce() -> Result<FirstRun> + Send + 'static,
    ) {
        self.scene_change.start(Cause::Startup, progress, |_| prepare().map(NextScene::first_run));
    }

    /// Loads the scene's files again and switches to it, all on this thread and with no fade. A
    /// replay ignores this.
    pub fn reload(&mut self) -> Result<()> {
        let Driver::Player(player) = &mut self.driver else { return Ok(()) };
        player.reload()?;
        let next = NextScene::reload(player.newest_scene(), &RunningGame::of(&self.run.sim));
        self.switch_to(next);
        Ok(())
    }

    /// Opens the title menu, with `demo` playing behind it.
    pub fn open_title(&mut self, demo: Option<Demo>) {
        self.menus.title = demo.map(Title::new);
        self.menus.open = Some(Menu::new(&self.run.app.menus, Page::Title));
    }

    /// Advances any change of scene by one frame, and switches scenes if the picture is black.
    pub(super) fn update_scene_change(&mut self, sample: &Sample) -> Result<()> {
        if self.run.prepared.are_used() {
            self.scene_change.retire(mem::take(&mut self.run.prepared));
        }
        let is_paused = self.menus.is_open() || self.countdown.is_running();
        self.start_any_reload(is_paused);

        // The simulation changes scene in a tick, so a switch waits for a frame that will run one.
        let can_see = sample.focused && sample.input.tracked;
        let may_switch = match self.scene_change.cause() {
            Some(Cause::Startup) => true,
            Some(Cause::Menu) => can_see,
            Some(Cause::Reload) | None => can_see && !is_paused,
        };
        if let Some(next) = self.scene_change.advance(sample.elapsed, may_switch)? {
            self.switch_to(next);
        }
        Ok(())
    }

    /// Starts changing to the scene that the file watcher has reloaded, if there is one. It waits
    /// while the game is paused or another change is under way.
    fn start_any_reload(&mut self, is_paused: bool) {
        let Driver::Player(player) = &mut self.driver else { return };
        player.take_reloads();
        if player.has_reload() && !is_paused && self.scene_change.cause().is_none() {
            let loaded = player.newest_scene();
            let running = RunningGame::of(&self.run.sim);
            let prepare = move |_: &Progress| Ok(NextScene::reload(loaded, &running));
            self.scene_change.start(Cause::Reload, Progress::start(), prepare);
        }
    }

    /// Swaps `next` into the game. This only moves values, and leaves the old ones to be dropped on
    /// another thread.
    fn switch_to(&mut self, NextScene { loaded, source, opening }: NextScene) {
        let Driver::Player(player) = &mut self.driver else { return };
        tracing::debug!("switching scenes");
        if let Some(source) = source {
            player.change_source(source);
        }
        let old_scenes = [player.change_scene(Arc::clone(&loaded)), Arc::clone(&self.loaded)];
        let old_demo = self.menus.title.take().map(|title| title.demo);
        self.scene_change.retire((old_scenes, old_demo));
        self.menus.close();
        self.countdown.cancel();

        match opening {
            Opening::Reload(prepared) => self.run.prepared = prepared,
            Opening::Game(new_game, prepared) => {
                self.run.prepared = prepared;
                player.commands.push(Command::Begin(new_game));
            }
            Opening::Title(demo) => self.open_title(demo.map(|demo| *demo)),
            Opening::FirstRun(first_run) => {
                let FirstRun { run, player: first_player, demo } = *first_run;
                *player = first_player;
                self.loaded = loaded;
                self.scene_change.retire(mem::replace(&mut self.run, run));
                if demo.is_some() {
                    self.open_title(demo);
                }
            }
        }
    }
}
