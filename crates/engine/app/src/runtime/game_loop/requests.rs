//! Passes input to the open menu, and carries out what the player chooses there.

use std::time::Duration;

use onigokko_world::Command;

use super::driver::Driver;
use super::frame::GameLoop;
use crate::failure::Result;
use crate::input::Pulse;
use crate::present::CLICK;
use crate::runtime::loading::{Loading, PendingRequest};
use crate::runtime::title::Title;
use crate::ui::{Menu, MenuInput, Page, Request};

impl GameLoop {
    /// Opens the pause menu if the menu button was pressed, and passes `input` to the open menu.
    ///
    /// A menu is not drawn while the head is untracked, so it takes no input then. The menu button
    /// can still open it.
    pub(super) fn update_menu(&mut self, input: MenuInput, is_head_tracked: bool) -> Result<()> {
        if input.pressed.toggle && !self.menus.is_open() {
            self.pause();
            // The press that opened the menu must not close it again.
            self.handle_menu_input(input.without_presses())?;
        } else if is_head_tracked {
            self.handle_menu_input(input)?;
        }
        Ok(())
    }

    /// Passes `input` to the open menu, if there is one. Plays its click, and carries out any
    /// request that it returns.
    fn handle_menu_input(&mut self, mut input: MenuInput) -> Result<()> {
        // A choice is already waiting for its scene, so another must not be made.
        if self.menus.pending.is_some() {
            input = input.without_presses();
        }
        let Some(menu) = &mut self.menus.open else { return Ok(()) };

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
            self.apply_request(request)?;
        }

        // The request may have opened another menu, which has no rows yet. One call to `handle`
        // builds that menu's rows and places it, so that it can be drawn in this frame.
        if let Some(menu) = &mut self.menus.open
            && menu.rows.is_empty()
        {
            menu.handle(input.without_presses(), &mut self.store);
        }
        Ok(())
    }

    /// Saves the current score, and carries out what the player chose in a menu. The menu then
    /// closes, unless the choice was to quit or to open the title menu.
    ///
    /// A request that needs another scene only starts loading that scene. This function is called
    /// again when the scene has loaded.
    pub fn apply_request(&mut self, request: Request) -> Result<()> {
        self.save_score();
        if self.defer_until_loaded(request) {
            return Ok(());
        }

        let app = self.run.app;
        match (request, &mut self.driver) {
            (Request::Quit, _) => {
                self.frames.quit();
                return Ok(());
            }
            (Request::Title, Driver::Player(player)) => {
                player.clear_start_stage();
                self.menus.title = Title::new(app, player.loaded_scene(), 0)?;
                self.menus.open = Some(Menu::new(&app.menus, Page::Title));
                return Ok(());
            }
            (Request::Play { endless, .. }, Driver::Player(player)) => {
                player.clear_start_stage();
                player.begin_game(&self.store.settings, endless);
            }
            (Request::StartAgain, Driver::Player(player)) => {
                let endless = app.score(&self.run.sim).is_some_and(|score| score.endless);
                player.begin_game(&self.store.settings, endless);
            }
            (Request::Press(action), Driver::Player(player)) => player.menu_action = Some(action),
            (Request::Recentre, _) => self.recentre(Command::Recentre),
            // Resuming only closes the menu. A replay cannot carry out the remaining requests.
            (Request::Resume, _) | (_, Driver::Replay(_)) => {}
        }
        self.menus.close();
        Ok(())
    }

    /// If `request` needs a scene that is not loaded, starts loading it and returns true.
    fn defer_until_loaded(&mut self, request: Request) -> bool {
        let scene = match request {
            Request::Title => self.run.app.default_scene(),
            Request::Play { scene, .. } => scene,
            _ => return false,
        };
        let Driver::Player(player) = &self.driver else { return false };
        let Some(source) = player.source_to_load(scene) else { return false };

        tracing::debug!("loading {scene} behind the menu");
        let loading = Loading::start(source.clone());
        self.menus.pending = Some(PendingRequest { loading, source, request });
        true
    }

    /// Carries out the deferred request, if its scene has finished loading.
    pub(super) fn apply_pending_request_if_loaded(&mut self) -> Result<()> {
        if let Some(PendingRequest { loading, .. }) = &self.menus.pending
            && let Some(scene_and_files) = loading.wait_up_to(Duration::ZERO)?
            && let Some(PendingRequest { source, request, .. }) = self.menus.pending.take()
            && let Driver::Player(player) = &mut self.driver
        {
            player.change_scene(source, scene_and_files);
            self.apply_request(request)?;
        }
        Ok(())
    }
}
