//! Passes input to the open menu, and carries out what the player chooses there.

use onigokko_world::{Command, NewGame};

use super::driver::Driver;
use super::frame::GameLoop;
use super::scene_change::Cause;
use crate::input::Pulse;
use crate::present::CLICK;
use crate::runtime::loading::Progress;
use crate::runtime::next_scene::{NextScene, RunningGame, WantedScene};
use crate::runtime::player::Player;
use crate::ui::{MenuInput, Request};

impl GameLoop {
    /// Opens the pause menu if the menu button was pressed, and passes `input` to the open menu.
    ///
    /// A menu is not drawn while the head is untracked, so it takes no input then. The menu button
    /// can still open it.
    pub(super) fn update_menu(&mut self, input: MenuInput, is_head_tracked: bool) {
        if input.pressed.toggle && !self.menus.is_open() {
            self.pause();
            // The press that opened the menu must not close it again.
            self.handle_menu_input(input.without_presses());
        } else if is_head_tracked {
            self.handle_menu_input(input);
        }
    }

    /// Passes `input` to the open menu, if there is one. Plays its click, and carries out any
    /// request that it returns.
    fn handle_menu_input(&mut self, mut input: MenuInput) {
        // A choice is already waiting for its scene, so another must not be made.
        if self.scene_change.cause() == Some(Cause::Menu) {
            input = input.without_presses();
        }
        let Some(menu) = &mut self.menus.open else { return };

        if input.immersed && !self.store.progress.was_asked_about_comfort {
            menu.welcome();
        }
        let response = menu.handle(input, &mut self.store);
        if response.clicked {
            self.sound.mixer.play(CLICK, None, 1.0);
            self.devices.pulse = Some(Pulse::CLICK);
        }
        // Any selection dismisses the warnings about damaged settings or scores.
        if input.pressed.confirm || input.pressed.click {
            self.store.warnings.clear();
        }
        if let Some(request) = response.request {
            self.apply_request(request);
        }
    }

    /// Saves the current score, and carries out what the player chose in a menu.
    ///
    /// A request for a game or for the title screen only starts a change of scene. The menu stays
    /// open until that change switches scenes.
    pub(super) fn apply_request(&mut self, request: Request) {
        self.save_score();
        let app = self.run.app;
        match (request, &mut self.driver) {
            (Request::Quit, _) => self.frames.quit(),
            (Request::Title, Driver::Player(player)) => {
                player.clear_start_stage();
                let wanted = built_in_scene(player, app.default_scene());
                let prepare = move |progress: &Progress| NextScene::title(app, wanted, progress);
                self.scene_change.start(Cause::Menu, Progress::start(), prepare);
            }
            (Request::Play { scene, endless }, Driver::Player(player)) => {
                player.clear_start_stage();
                let wanted = built_in_scene(player, scene);
                let new_game = player.new_game(&self.store.settings, endless);
                self.change_to_game(wanted, new_game);
            }
            (Request::StartAgain, Driver::Player(player)) => {
                let endless = app.score(&self.run.sim).is_some_and(|score| score.endless);
                let wanted = WantedScene::Loaded(player.newest_scene());
                let new_game = player.new_game(&self.store.settings, endless);
                self.change_to_game(wanted, new_game);
            }
            (Request::Press(action), Driver::Player(player)) => {
                player.menu_action = Some(action);
                self.menus.close();
            }
            (Request::TakeOver, _) => self.take_over(),
            (Request::CatchUp, _) => self.catch_up(),
            (Request::Recentre, _) => {
                self.recentre(Command::Recentre);
                self.menus.close();
            }
            // Resuming only closes the menu. A replay cannot carry out the remaining requests.
            (Request::Resume, _) | (_, Driver::Replay(_)) => self.menus.close(),
        }
    }

    /// Starts a change of scene, after which `new_game` begins in the `wanted` scene.
    fn change_to_game(&mut self, wanted: WantedScene, new_game: NewGame) {
        let running = RunningGame::of(&self.run.sim);
        let prepare =
            move |progress: &Progress| NextScene::game(wanted, new_game, &running, progress);
        self.scene_change.start(Cause::Menu, Progress::start(), prepare);
    }
}

/// The built-in scene called `name`, which `player` may have loaded already.
fn built_in_scene(player: &Player, name: &str) -> WantedScene {
    match player.source_to_load(name) {
        Some(source) => {
            tracing::debug!("loading {name} behind the menu");
            WantedScene::NotLoaded(source)
        }
        None => WantedScene::Loaded(player.newest_scene()),
    }
}
