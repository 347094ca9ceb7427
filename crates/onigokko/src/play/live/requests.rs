//! Carrying out what the player chooses in a menu.

use onigokko_sound::Cue;

use onigokko_sim::Command;

use super::{Driver, Live};
use crate::failure::Result;
use crate::feedback::Pulse;
use crate::menu::{Handling, Menu, Page, Request};
use crate::options::DEFAULT_SCENE;
use crate::play::title::Title;

impl Live {
    pub(super) fn work_the_menu(&mut self, handling: Handling) -> Result<()> {
        let Some(menu) = &mut self.menu else { return Ok(()) };
        let outcome = menu.handle(handling, &mut self.store);
        if outcome.clicked {
            self.sound.mixer.play(Cue::Click, None, 1.0);
            self.pulse = Some(Pulse::CLICK);
        }
        if handling.pressed.confirm || handling.pressed.click {
            self.store.complaints.clear();
        }
        outcome.request.map_or(Ok(()), |request| self.grant(request))?;
        // A menu that has just opened has yet to find its place.
        self.menu.iter_mut().filter(|menu| menu.rows.is_empty()).for_each(|menu| {
            menu.handle(Handling { pressed: Default::default(), ..handling }, &mut self.store);
        });
        Ok(())
    }

    pub fn grant(&mut self, request: Request) -> Result<()> {
        self.keep_score();
        match (request, &mut self.driver) {
            (Request::Quit, _) => {
                self.frames_left = Some(0);
                return Ok(());
            }
            (Request::Title, Driver::Player(player)) => {
                self.title = Some(Title::new(player.choose(DEFAULT_SCENE)?, 0)?);
                self.menu = Some(Menu::new(Page::Title));
                return Ok(());
            }
            (Request::Play { scene, endless }, Driver::Player(player)) => {
                player.choose(scene)?;
                player.begin(&self.store.settings, endless);
            }
            (Request::StartAgain, Driver::Player(player)) => {
                let endless =
                    self.game.sim.night().is_some_and(|(night, rules)| night.is_endless(rules));
                player.begin(&self.store.settings, endless);
            }
            (Request::Recentre, _) => self.recentre(Command::Recentre),
            (Request::Resume, _) | (_, Driver::Replay(_)) => {}
        }
        (self.menu, self.title) = (None, None);
        Ok(())
    }
}
