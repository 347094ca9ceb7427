//! What a frame shows: the game or the title's demo, and whatever stands in front of it.

use std::fmt::Write;
use std::sync::Arc;

use onigokko_render::{Assets, DrawList};

use super::{Driver, Live};
use crate::failure::Result;
use crate::game::Game;
use crate::input::prompts::Prompts;
use crate::load::StagedScene;
use crate::menu::Page;
use crate::play::player::Player;
use crate::present::{Front, Notice, Presenter, Viewer, world_from_play};

impl Live {
    pub fn presenter(&self, assets: &mut dyn Assets) -> Result<Presenter> {
        Presenter::new(assets, self.shown().1, self.debug)
    }

    /// Places in the world whoever has `own` head and hands.
    pub fn viewer(&mut self, own: Viewer) -> Viewer {
        let prompts = self.prompts();
        let (sim, settings) = (&self.game.sim, &self.store.settings);
        let own = Viewer {
            is_left_handed: settings.left_handed,
            is_one_handed: settings.one_handed,
            prompts,
            ..own
        };
        match (&self.title, &self.driver) {
            (Some(title), _) => title.view(own),
            (None, Driver::Player(player)) => {
                let (blend, night) = (
                    player.pacer.blend(),
                    sim.night().filter(|_| player.is_at_the_shrine(&self.stage)),
                );
                let best = night.map(|(night, rules)| {
                    self.store.scores.best(night.difficulty, night.is_endless(rules))
                });
                Viewer { blend, best, world_from_play: world_from_play(sim, blend), ..own }
            }
            (None, Driver::Replay(transport)) => transport.view(&self.game, own),
        }
    }

    pub fn compose<'p>(
        &mut self,
        presenter: &'p mut Presenter,
        assets: &mut dyn Assets,
        viewer: &Viewer,
    ) -> Result<&'p DrawList> {
        let heard = self.title.as_ref().map_or(&self.game, |title| &title.game);
        self.sound.listen(&heard.sim, viewer.world_from_play * viewer.head);
        self.write_footer(&viewer.prompts);
        let (game, stage) = self.shown();
        presenter.change_stage(assets, stage)?;
        presenter.note_frame(self.cost);

        let count = ["1", "2", "3"][self.count_in.as_secs().min(2) as usize];
        let error = |title, body| Notice { title, body, is_error: true };
        let notice =
            match (&self.driver, self.store.complaints.first().filter(|_| self.menu.is_some())) {
                (Driver::Player(Player { broken_save: Some(cause), .. }), _) => {
                    Some(error("That save did not load", cause))
                }
                (_, Some(complaint)) => Some(error("A saved file did not load", complaint)),
                _ => (!self.count_in.is_zero()).then_some(Notice {
                    title: count,
                    body: "Get ready",
                    is_error: false,
                }),
            };
        presenter.compose(
            assets,
            &game.sim,
            &game.effects,
            viewer,
            Front { menu: self.menu.as_ref().map(|menu| (menu, &*self.footer)), notice },
        )
    }

    fn prompts(&mut self) -> Arc<Prompts> {
        let (device, settings) = (self.merger.device(), &self.store.settings);
        self.prompts.take_if(|(for_device, for_settings, _)| {
            (*for_device, &*for_settings) != (device, settings)
        });
        let write = || (device, settings.clone(), Prompts::new(device, settings).into());
        Arc::clone(&self.prompts.get_or_insert_with(write).2)
    }

    fn write_footer(&mut self, prompts: &Prompts) {
        let best = |endless| self.store.scores.best(self.store.settings.difficulty, endless);
        self.footer.clear();
        match (self.menu.as_ref().map(|menu| menu.open().0), best(false), best(true)) {
            (Some(Page::Title), night @ 1.., 0) => write!(self.footer, "Best night {night}"),
            (Some(Page::Title), night, endless @ 1..) => {
                write!(self.footer, "Best night {night}, endless {endless}")
            }
            _ => self.footer.write_str(&prompts.choose),
        }
        .ok();
    }

    fn shown(&self) -> (&Game, &StagedScene) {
        self.title.as_ref().map_or((&self.game, &self.stage), |title| (&title.game, &title.stage))
    }
}
