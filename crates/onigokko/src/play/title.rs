//! The demo behind the title: the bot keeps the shrine, in a run that nothing records.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use onigokko_bot::Bot;
use onigokko_sim::{Pacer, Pose, Scene, Sim};

use crate::failure::Result;
use crate::game::Game;
use crate::load::StagedScene;
use crate::present::Viewer;

/// Where the watcher stands, from the player's start: behind it, so that the menu does not hide it.
const VANTAGE: Vec3 = Vec3::new(-1.9, 0.0, 3.2);
/// The first watch is joined when its oni are well into the yard.
const HEAD_START_SECONDS: f32 = 6.0;
const LONGEST_GATHERING: f32 = 25.0;

pub struct Title {
    pub stage: Arc<StagedScene>,
    pub game: Game,
    bot: Bot,
    pacer: Pacer,
}

impl Title {
    pub fn new(stage: Arc<StagedScene>, seed: u64) -> Result<Self> {
        let mut scene = Scene::clone(&stage.scene);
        if let Some(rules) = &mut scene.rules {
            rules.watches.retain(|watch| watch.practice.is_none());
            rules
                .watches
                .iter_mut()
                .for_each(|watch| watch.gather = watch.gather.min(LONGEST_GATHERING));
            rules.watches[0].gather = 0.0;
        }
        let game = Game::quiet(Sim::new(Arc::new(scene), seed));
        let mut title = Self { stage, game, bot: Bot::new(seed, None), pacer: Pacer::default() };
        (0..onigokko_sim::ticks(HEAD_START_SECONDS)).try_for_each(|_| title.step())?;
        Ok(title)
    }

    pub fn advance(&mut self, elapsed: Duration, mut on_tick: impl FnMut(&Sim)) -> Result<()> {
        for _ in 0..self.pacer.ticks_due(elapsed) {
            self.step()?;
            on_tick(&self.game.sim);
        }
        if self.game.sim.night().is_some_and(|(night, _)| night.stage.is_over()) {
            *self = Self::new(Arc::clone(&self.stage), self.game.sim.seed().wrapping_add(1))?;
        }
        Ok(())
    }

    pub fn view(&self, own: Viewer) -> Viewer {
        let world_from_play = self.stage.scene.start() * Pose { pos: VANTAGE, ..Pose::IDENTITY };
        Viewer { blend: self.pacer.blend(), world_from_play, is_the_player: false, ..own }
    }

    fn step(&mut self) -> Result<()> {
        let input = self.bot.input(&self.game.sim);
        self.game.step(input)
    }
}
