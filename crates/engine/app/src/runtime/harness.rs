//! Real frames for a game's own benchmarks.

use std::ops::ControlFlow;
use std::sync::Arc;

use onigokko_world::Sim;

use crate::app::App;
use crate::assets::SceneSource;
use crate::failure::Result;
use crate::options::{Outputs, Screen, ShotOptions};
use crate::output::{protect, report};
use crate::runtime::run::Run;
use crate::runtime::shot::LastPicture;
use crate::runtime::{self, GameLoop, Headless};
use crate::settings::Settings;

/// Runs what `play` runs, with a tick a frame, the default settings, and nothing saved.
///
/// It draws at full size however late it is, gives the runtime only colour, and shades the corners
/// that the lenses hide, as other engines do by default.
pub struct Harness {
    game_loop: GameLoop,
    outputs: Outputs,
    picture: ShotOptions,
}

impl Harness {
    /// For a scene, with the outputs that a command's options ask for.
    pub fn new(
        app: &'static App,
        source: SceneSource,
        outputs: Outputs,
        picture: ShotOptions,
    ) -> Result<Self> {
        let mut files = Vec::new();
        let loaded = Arc::new(source.load(&mut files)?);
        loaded.prepare();
        protect(&files, &outputs.files(picture.shot.as_ref()))?;
        let run = Run::new(app, Sim::new(Arc::clone(&loaded.scene), 0), &outputs)?;
        let screen = Screen { lockstep: true, least_scale: Some(1.0), ..Screen::default() };
        let mut game_loop = runtime::unsaved(source, run, loaded, &screen, outputs.debug)?;
        game_loop.store.change(as_other_engines);
        Ok(Self { game_loop, outputs, picture })
    }

    /// Calls `measure` after each frame that is shown. When it gives a line, that is printed, any
    /// picture is saved, and the run ends.
    #[must_use]
    pub fn on_frame(
        mut self,
        mut measure: impl FnMut(&Sim) -> Result<Option<String>> + 'static,
    ) -> Self {
        let (outputs, picture) = (self.outputs.clone(), self.picture.clone());
        self.game_loop.on_frame = Some(Box::new(move |run| {
            let Some(line) = measure(&run.sim)? else { return Ok(ControlFlow::Continue(())) };
            finish(&outputs, &picture, run, &line).map(ControlFlow::Break)
        }));
        self
    }

    /// Submits frames to the headset with no game and nothing drawn, until `on_frame` breaks.
    pub fn empty_frames(
        app: &App,
        on_frame: impl FnMut() -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut store = app.unsaved_store();
        store.change(as_other_engines);
        runtime::empty_frames(app, &mut store, on_frame)
    }

    /// Plays until the run ends.
    pub fn play_in_the_headset(self) -> Result<()> {
        runtime::in_the_headset(self.game_loop)
    }

    /// Has `drive` run the frames. Any line that it gives is printed, and any picture saved.
    pub fn play_headless(
        self,
        drive: impl FnOnce(&mut Headless) -> Result<Option<String>>,
    ) -> Result<()> {
        let mut headless = Headless::new(self.game_loop)?;
        let line = drive(&mut headless)?;
        let reported = line.map_or(Ok(()), |line| {
            finish(&self.outputs, &self.picture, &headless.game_loop.run, &line)
        });
        reported.and(headless.game_loop.finish())
    }
}

fn as_other_engines(settings: &mut Settings) {
    (settings.depth_layer, settings.visibility_mask) = (false, false);
}

fn finish(outputs: &Outputs, picture: &ShotOptions, run: &Run, line: &str) -> Result<()> {
    report(&outputs.files(picture.shot.as_ref()), &format!("{line}\n"))?;
    LastPicture::new(picture, outputs.debug, false, run)?.save(run)
}
