//! The demo behind the title menu: the bot plays the default scene, in a run that is not recorded.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use onigokko_world::{Pacer, Pose, Sim, ticks};

use crate::app::{App, InputSource};
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;
use crate::present::Viewer;
use crate::runtime::run::Run;

pub struct Title {
    pub loaded: Arc<LoadedScene>,
    pub run: Run,
    bot: InputSource,
    pacer: Pacer,
    /// Where the viewer stands, relative to the scene's start pose.
    vantage: Vec3,
}

impl Title {
    /// Starts the demo behind the title menu, in which a bot plays the scene `loaded`. The first
    /// `head_start` seconds are simulated at once, so that the demo opens in mid-game. Returns
    /// `None` for a game that has no title screen.
    pub fn new(app: &'static App, loaded: Arc<LoadedScene>, seed: u64) -> Result<Option<Self>> {
        let Some(screen) = &app.title_screen else { return Ok(None) };
        let demo_scene = Arc::new((screen.demo)(&loaded.scene));
        let run = Run::without_outputs(app, Sim::new(demo_scene, seed));
        let bot = app.demo_player(seed);
        let mut title = Self { loaded, run, bot, pacer: Pacer::default(), vantage: screen.vantage };

        for _ in 0..ticks(screen.head_start) {
            title.step()?;
        }
        Ok(Some(title))
    }

    /// Runs the ticks that are due. When the demo's game ends, another starts with the next seed.
    pub fn advance(&mut self, elapsed: Duration, mut on_tick: impl FnMut(&Sim)) -> Result<()> {
        for _ in 0..self.pacer.ticks_due(elapsed) {
            self.step()?;
            on_tick(&self.run.sim);
            let Run { app, sim, .. } = &self.run;
            if sim.has_just_ended()
                && let Some(next) =
                    Self::new(app, Arc::clone(&self.loaded), sim.seed().wrapping_add(1))?
            {
                *self = next;
            }
        }
        Ok(())
    }

    /// Moves the viewer to the demo's vantage point, as a spectator.
    pub fn view(&self, viewer: Viewer) -> Viewer {
        let world_from_play =
            self.loaded.scene.start() * Pose { pos: self.vantage, ..Pose::IDENTITY };
        Viewer { blend: self.pacer.blend(), world_from_play, is_the_player: false, ..viewer }
    }

    fn step(&mut self) -> Result<()> {
        let input = (self.bot)(&self.run.sim);
        self.run.step(input)
    }
}
