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
use crate::task::{Task, drop_in_background};

/// The simulation that a bot plays behind the title menu. Unlike a [`Title`], it holds no bot, so a
/// loading thread can create it.
pub struct Demo {
    pub loaded: Arc<LoadedScene>,
    pub run: Run,
    /// Where the viewer stands, relative to the scene's start pose.
    vantage: Vec3,
}

impl Demo {
    /// Starts a demo in the scene `loaded`. A bot plays its first `head_start` seconds at once, so
    /// that it opens in mid-game. Returns `None` for a game that has no title screen.
    pub fn new(app: &'static App, loaded: Arc<LoadedScene>, seed: u64) -> Result<Option<Self>> {
        let Some(screen) = &app.title_screen else { return Ok(None) };
        let demo_scene = Arc::new((screen.demo)(&loaded.scene));
        let mut run = Run::without_outputs(app, Sim::new(demo_scene, seed));

        let mut bot = app.demo_player(seed);
        for _ in 0..ticks(screen.head_start) {
            run.step(bot(&run.sim))?;
        }
        Ok(Some(Self { loaded, run, vantage: screen.vantage }))
    }
}

/// A [`Demo`] that is showing, with the bot that plays it.
pub struct Title {
    pub demo: Demo,
    bot: InputSource,
    pacer: Pacer,
    /// The task that prepares the next demo. It starts when this demo's game ends.
    next: Option<Task<Result<Option<Demo>>>>,
}

impl Title {
    /// Continues `demo` with a new bot. The bot that played its head start could not leave the
    /// loading thread.
    pub fn new(demo: Demo) -> Self {
        let bot = demo.run.app.demo_player(demo.run.sim.seed());
        Self { demo, bot, pacer: Pacer::default(), next: None }
    }

    /// Runs the ticks that are due. When the demo's game ends, another starts with the next seed.
    pub fn advance(&mut self, elapsed: Duration, mut on_tick: impl FnMut(&Sim)) -> Result<()> {
        if let Some(outcome) = self.next.as_ref().and_then(Task::poll) {
            self.next = None;
            if let Some(demo) = outcome? {
                let ended = std::mem::replace(self, Self::new(demo));
                drop_in_background(ended.demo);
            }
        }

        let Demo { run, loaded, .. } = &mut self.demo;
        for _ in 0..self.pacer.ticks_due(elapsed) {
            run.step((self.bot)(&run.sim))?;
            on_tick(&run.sim);
            if run.sim.has_just_ended() && self.next.is_none() {
                let app = run.app;
                let loaded = Arc::clone(loaded);
                let seed = run.sim.seed().wrapping_add(1);
                self.next = Some(Task::spawn(move || Demo::new(app, loaded, seed)));
            }
        }
        Ok(())
    }

    /// How far this frame is from the previous tick (0) to the latest (1).
    pub fn blend(&self) -> f32 {
        self.pacer.blend()
    }

    /// Moves the viewer to the demo's vantage point, as a spectator.
    pub fn view(&self, viewer: Viewer) -> Viewer {
        let Demo { loaded, vantage, .. } = &self.demo;
        let world_from_play = loaded.scene.start() * Pose { pos: *vantage, ..Pose::IDENTITY };
        Viewer { blend: self.blend(), world_from_play, is_the_player: false, ..viewer }
    }
}
