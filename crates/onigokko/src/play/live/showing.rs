//! What a frame shows: the game or the title's demo, and whatever stands in front of it.

use onigokko_render::{DrawList, Renderer};

use super::{Driver, Live};
use crate::failure::Result;
use crate::game::Game;
use crate::input::prompts::Prompts;
use crate::load::Stage;
use crate::menu::Page;
use crate::play::player::Player;
use crate::present::{Front, Notice, Presenter, Viewer, world_from_play};

impl Live {
    pub fn presenter(&self, renderer: &mut Renderer) -> Result<Presenter> {
        Presenter::new(renderer, self.shown().1, self.debug)
    }

    /// Places in the world whoever has `own` head and hands.
    pub fn viewer(&self, own: Viewer) -> Viewer {
        let (sim, settings) = (&self.game.sim, &self.store.settings);
        let own = Viewer {
            is_left_handed: settings.left_handed,
            is_one_handed: settings.one_handed,
            prompts: Prompts::new(self.mixer.device(), settings),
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
        renderer: &mut Renderer,
        viewer: &Viewer,
    ) -> Result<&'p DrawList> {
        let heard = self.title.as_ref().map_or(&self.game, |title| &title.game);
        self.sound.listen(&heard.sim, viewer.world_from_play * viewer.head);
        let (game, stage) = self.shown();
        presenter.change_stage(renderer, stage)?;
        presenter.note_frame(self.times);

        let (count, footer) =
            (self.count_in.as_secs_f32().ceil().to_string(), self.footer(&viewer.prompts));
        let error = |title, body| Notice { title, body, is_error: true };
        let notice =
            match (&self.driver, self.store.complaints.first().filter(|_| self.menu.is_some())) {
                (Driver::Player(Player { broken_save: Some(cause), .. }), _) => {
                    Some(error("That save did not load", cause))
                }
                (_, Some(complaint)) => Some(error("A saved file did not load", complaint)),
                _ => (!self.count_in.is_zero()).then_some(Notice {
                    title: &count,
                    body: "Get ready",
                    is_error: false,
                }),
            };
        presenter.compose(
            renderer,
            game,
            viewer,
            Front { menu: self.menu.as_ref().map(|menu| (menu, &*footer)), notice },
        )
    }

    fn footer(&self, prompts: &Prompts) -> String {
        let best = |endless| self.store.scores.best(self.store.settings.difficulty, endless);
        match (self.menu.as_ref().map(|menu| menu.open().0), best(false), best(true)) {
            (Some(Page::Title), night @ 1.., 0) => format!("Best night {night}"),
            (Some(Page::Title), night, endless @ 1..) => {
                format!("Best night {night}, endless {endless}")
            }
            (None, ..) => String::new(),
            (Some(_), ..) => prompts.choose.clone(),
        }
    }

    fn shown(&self) -> (&Game, &Stage) {
        self.title.as_ref().map_or((&self.game, &self.stage), |title| (&title.game, &title.stage))
    }
}
