//! What a frame shows: the game or the title's demo, and whatever stands in front of it.

use std::cell::OnceCell;
use std::fmt::Write;
use std::sync::Arc;

use onigokko_render::{Assets, DrawList, View};

use super::frame::{Driver, GameLoop};
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;
use crate::input::prompts::Prompts;
use crate::language::Language;
use crate::present::{Composer, Notice, Overlays, Viewer, world_from_play};
use crate::runtime::player::Player;
use crate::runtime::run::Run;

impl GameLoop {
    pub fn composer(&self, assets: &mut dyn Assets) -> Result<Composer> {
        let mut composer = Composer::new(&self.run.app.looks, assets, self.shown().1, self.debug)?;
        composer.is_live = true;
        Ok(composer)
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
                let (score, scores) = (self.score(), &self.store.scores);
                let best = score.map(|(scene, it)| scores.best(scene, it.difficulty, it.endless));
                let bests = score.into_iter().flat_map(|(_, it)| {
                    scores
                        .scenes()
                        .map(move |scene| (scene, scores.best(scene, it.difficulty, it.endless)))
                });
                let blend = player.pacer.blend();
                Viewer {
                    blend,
                    best,
                    bests: bests.collect(),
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
        views: &[View],
    ) -> Result<&'p DrawList> {
        let heard = self.title.as_ref().map_or(&self.run, |title| &title.run);
        heard.app.looks.update_listener(
            &heard.sim,
            viewer.world_from_play * viewer.head,
            &mut self.sound,
        );
        self.write_footer(&viewer.prompts);
        let (run, loaded) = self.shown();
        composer.change_scene(assets, loaded)?;
        composer.note_frame(self.cost);

        let count = ["1", "2", "3"][self.count_in.as_secs().min(2) as usize];
        let messages = viewer.prompts.messages;
        let loading =
            self.next.as_ref().map(|it| &it.0).or(self.pending.as_ref().map(|it| &it.loading));
        let progress = loading.map(|it| it.progress(messages));
        let complaint = self.store.complaints.first().filter(|_| self.menu.is_some());
        let message = OnceCell::new();
        let say = |id| &**message.get_or_init(|| messages.get(id));
        let notice = match (&progress, &self.driver, complaint) {
            (Some(body), ..) => Some(Notice { title: say("loading"), body, is_error: false }),
            (_, Driver::Player(Player { broken_save: Some(body), .. }), _) => {
                Some(Notice { title: say("broken-scene"), body, is_error: true })
            }
            (.., Some(body)) => Some(Notice { title: say("broken-file"), body, is_error: true }),
            _ if self.count_in.is_zero() => None,
            _ => Some(Notice { title: count, body: say("get-ready"), is_error: false }),
        };
        composer.compose(
            assets,
            &run.sim,
            &run.effects,
            viewer,
            views,
            Overlays { menu: self.menu.as_ref().map(|menu| (menu, &*self.footer)), notice },
        )
    }

    fn prompts(&mut self) -> Arc<Prompts> {
        let (device, settings) = (self.merger.device(), &self.store.settings);
        self.prompts.take_if(|(for_device, for_settings, _)| {
            (*for_device, &*for_settings) != (device, settings)
        });
        let write = || {
            let language = settings.language.unwrap_or_else(Language::of_the_system);
            let prompts = Prompts::new(device, settings, self.run.app.catalogue.messages(language));
            (device, settings.clone(), prompts.into())
        };
        Arc::clone(&self.prompts.get_or_insert_with(write).2)
    }

    /// The best scores in the scene that the lit row would start, or else how to work the menu.
    fn write_footer(&mut self, Prompts { messages, choose, .. }: &Prompts) {
        self.footer.clear();
        let Some(menu) = &self.menu else { return };
        let (scores, difficulty) = (&self.store.scores, self.store.settings.difficulty);
        if let Some((scene, endless)) = menu.scene_in_focus() {
            let bests = [
                ("best", scores.best(scene, difficulty, false) * u32::from(!endless)),
                ("best-endless", scores.best(scene, difficulty, true)),
                ("best-earlier", scores.earlier_best(scene, difficulty, endless)),
            ];
            for (id, points) in bests.into_iter().filter(|it| it.1 > 0) {
                let gap = if self.footer.is_empty() { "" } else { "    " };
                write!(self.footer, "{gap}{}", messages.with(id, &[("points", points.into())]))
                    .ok();
            }
        }
        if menu.is_listening() {
            self.footer += &messages.get("listening-help");
        } else if self.footer.is_empty() {
            self.footer += choose;
        }
    }

    fn shown(&self) -> (&Run, &LoadedScene) {
        self.title.as_ref().map_or((&self.run, &self.loaded), |title| (&title.run, &title.loaded))
    }
}
