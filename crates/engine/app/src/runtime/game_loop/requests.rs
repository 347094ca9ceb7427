//! Carrying out what the player chooses in a menu.

use std::time::Duration;

use onigokko_world::Command;

use super::frame::{Driver, GameLoop};
use crate::failure::Result;
use crate::input::Pulse;
use crate::present::CLICK;
use crate::runtime::loading::{Loading, PendingRequest};
use crate::runtime::title::Title;
use crate::ui::{Menu, MenuInput, Page, Request};

impl GameLoop {
    pub(super) fn grant_what_has_loaded(&mut self) -> Result<()> {
        if let Some(PendingRequest { loading, .. }) = &self.pending
            && let Some(outcome) = loading.within(Duration::ZERO)?
            && let Some(PendingRequest { source, request, .. }) = self.pending.take()
            && let Driver::Player(player) = &mut self.driver
        {
            player.change_scene(source, outcome);
            self.grant(request)?;
        }
        Ok(())
    }

    pub(super) fn work_the_menu(&mut self, mut menu_input: MenuInput) -> Result<()> {
        if self.pending.is_some() {
            menu_input.pressed = Default::default();
        }
        let Some(menu) = &mut self.menu else { return Ok(()) };
        let outcome = menu.handle(menu_input, &mut self.store);
        if outcome.clicked {
            self.sound.mixer.play(CLICK, None, 1.0);
            self.pulse = Some(Pulse::CLICK);
        }
        if menu_input.pressed.confirm || menu_input.pressed.click {
            self.store.complaints.clear();
        }
        outcome.request.map_or(Ok(()), |request| self.grant(request))?;
        // A menu that has just opened has yet to find its place.
        self.menu.iter_mut().filter(|menu| menu.rows.is_empty()).for_each(|menu| {
            menu.handle(MenuInput { pressed: Default::default(), ..menu_input }, &mut self.store);
        });
        Ok(())
    }

    pub fn grant(&mut self, request: Request) -> Result<()> {
        self.keep_score();
        let app = self.run.app;
        let scene = match request {
            Request::Title => Some(app.default_scene()),
            Request::Play { scene, .. } => Some(scene),
            _ => None,
        };
        if let (Some(scene), Driver::Player(player)) = (scene, &self.driver)
            && let Some(source) = player.source_to_load(scene)
        {
            tracing::debug!("loading {scene} behind the menu");
            self.pending =
                Some(PendingRequest { loading: Loading::start(source.clone()), source, request });
            return Ok(());
        }
        match (request, &mut self.driver) {
            (Request::Quit, _) => {
                self.frames_left = Some(0);
                return Ok(());
            }
            (Request::Title, Driver::Player(player)) => {
                self.title = Title::new(app, player.choose_all_of_it(), 0)?;
                self.menu = Some(Menu::new(&app.menus, Page::Title));
                return Ok(());
            }
            (Request::Play { endless, .. }, Driver::Player(player)) => {
                player.choose_all_of_it();
                player.begin(&self.store.settings, endless);
            }
            (Request::StartAgain, Driver::Player(player)) => {
                let endless = app.score(&self.run.sim).is_some_and(|score| score.endless);
                player.begin(&self.store.settings, endless);
            }
            (Request::Press(action), Driver::Player(player)) => player.pressed = Some(action),
            (Request::Recentre, _) => self.recentre(Command::Recentre),
            (Request::Resume, _) | (_, Driver::Replay(_)) => {}
        }
        (self.menu, self.title) = (None, None);
        Ok(())
    }
}
