//! What a frame shows: the game or the title's demo, and whatever stands in front of it.

use std::fmt::Write;
use std::sync::Arc;

use onigokko_render::{Assets, DrawList};

use super::frame::{Driver, Live};
use crate::failure::Result;
use crate::input::prompts::Prompts;
use crate::loaded::LoadedScene;
use crate::menu::Page;
use crate::play::player::Player;
use crate::present::{Composer, Notice, Overlays, Viewer, world_from_play};
use crate::run::Run;

impl Live {
    pub fn composer(&self, assets: &mut dyn Assets) -> Result<Composer> {
        Composer::new(&self.run.app.looks, assets, self.shown().1, self.debug)
    }

    /// Places in the world whoever has the head and hands that `describe` gives the player.
    pub fn viewer(&mut self, describe: impl FnOnce(Viewer) -> Viewer) -> Viewer {
        let prompts = self.prompts();
        let (sim, settings) = (&self.run.sim, &self.store.settings);
        let own = Viewer {
            is_left_handed: settings.left_handed,
            is_one_handed: settings.one_handed,
            ..describe(Viewer::player(sim, prompts))
        };
        match (&self.title, &self.driver) {
            (Some(title), _) => title.view(own),
            (None, Driver::Player(player)) => {
                let best = self.score().map(|it| self.store.scores.best(it.difficulty, it.endless));
                let blend = player.pacer.blend();
                Viewer {
                    blend,
                    best,
                    live_hands: self.hands,
                    world_from_play: world_from_play(sim, blend),
                    ..own
                }
            }
            (None, Driver::Replay(playback)) => playback.view(&self.run, own),
        }
    }

    pub fn compose<'p>(
        &mut self,
        composer: &'p mut Composer,
        assets: &mut dyn Assets,
        viewer: &Viewer,
    ) -> Result<&'p DrawList> {
        let heard = self.title.as_ref().map_or(&self.run, |title| &title.run);
        heard.app.looks.listen(&heard.sim, viewer.world_from_play * viewer.head, &mut self.sound);
        self.write_footer(&viewer.prompts);
        let (run, loaded) = self.shown();
        composer.change_scene(assets, loaded)?;
        composer.note_frame(self.cost);

        let count = ["1", "2", "3"][self.count_in.as_secs().min(2) as usize];
        let error = |title, body| Notice { title, body, is_error: true };
        let progress = self.next.as_ref().map(|(loading, _)| loading.progress());
        let loading =
            progress.as_deref().map(|body| Notice { title: "Loading", body, is_error: false });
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
        composer.compose(
            assets,
            &run.sim,
            &run.effects,
            viewer,
            Overlays {
                menu: self.menu.as_ref().map(|menu| (menu, &*self.footer)),
                notice: loading.or(notice),
            },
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
        let name = self.store.scores.name;
        self.footer.clear();
        match (self.menu.as_ref().map(|menu| menu.open().0), best(false), best(true)) {
            (Some(Page::Title), won @ 1.., 0) => write!(self.footer, "Best {name} {won}"),
            (Some(Page::Title), won, endless @ 1..) => {
                write!(self.footer, "Best {name} {won}, endless {endless}")
            }
            _ => self.footer.write_str(&prompts.choose),
        }
        .ok();
    }

    fn shown(&self) -> (&Run, &LoadedScene) {
        self.title.as_ref().map_or((&self.run, &self.loaded), |title| (&title.run, &title.loaded))
    }
}
