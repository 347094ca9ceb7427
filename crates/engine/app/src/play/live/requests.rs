//! Carrying out what the player chooses in a menu.

use onigokko_world::Command;

use super::frame::{Driver, Live};
use crate::failure::Result;
use crate::feedback::Pulse;
use crate::menu::{Menu, MenuInput, Page, Request};
use crate::play::title::Title;
use crate::present::CLICK;

impl Live {
    pub(super) fn work_the_menu(&mut self, menu_input: MenuInput) -> Result<()> {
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
        match (request, &mut self.driver) {
            (Request::Quit, _) => {
                self.frames_left = Some(0);
                return Ok(());
            }
            (Request::Title, Driver::Player(player)) => {
                self.title = Title::new(app, player.choose(app.default_scene())?, 0)?;
                self.menu = Some(Menu::new(&app.menus, Page::Title));
                return Ok(());
            }
            (Request::Play { scene, endless }, Driver::Player(player)) => {
                player.choose(scene)?;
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
