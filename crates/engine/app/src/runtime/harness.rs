//! Lets a game benchmark itself in the real frame loop.

use std::ops::ControlFlow;
use std::sync::Arc;

use onigokko_world::Sim;

use crate::app::App;
use crate::assets::SceneSource;
use crate::failure::Result;
use crate::options::{Outputs, Screen, ShotOptions};
use crate::output::{check_outputs, report};
use crate::runtime::run::Run;
use crate::runtime::shot::{LastPicture, save};
use crate::runtime::{self, GameLoop, Headless, Offscreen, OffscreenOptions};
use crate::settings::Settings;

/// Runs the same frame loop as the `play` command, but with one tick per frame, the default
/// settings, and nothing saved.
///
/// To match the defaults of other engines, it never lowers the resolution, submits no depth layer
/// to a headset, and uses no visibility mask.
pub struct Harness {
    game_loop: GameLoop,
    outputs: Outputs,
    picture: ShotOptions,
}

impl Harness {
    /// Loads the scene, and prepares the outputs that the command line asks for.
    pub fn new(
        app: &'static App,
        source: SceneSource,
        outputs: Outputs,
        picture: ShotOptions,
    ) -> Result<Self> {
        Self::load(app, source, outputs, picture, Screen::default())
    }

    /// Like [`Self::new`], but it opens no sound device and no gamepad.
    pub fn without_devices(
        app: &'static App,
        source: SceneSource,
        outputs: Outputs,
        picture: ShotOptions,
    ) -> Result<Self> {
        let screen = Screen { without_devices: true, ..Screen::default() };
        Self::load(app, source, outputs, picture, screen)
    }

    /// Loads the scene, and creates a game loop with the options in `screen`.
    fn load(
        app: &'static App,
        source: SceneSource,
        outputs: Outputs,
        picture: ShotOptions,
        screen: Screen,
    ) -> Result<Self> {
        let mut files = Vec::new();
        let loaded = Arc::new(source.load(&mut files)?);
        loaded.prepare();
        check_outputs(&files, &outputs.files(picture.shot.as_ref()))?;

        let run = Run::new(app, Sim::new(Arc::clone(&loaded.scene), 0), &outputs)?;
        let screen = Screen { lockstep: true, least_scale: Some(1.0), ..screen };
        let mut game_loop =
            runtime::unsaved_game_loop(source, run, loaded, &screen, outputs.debug)?;
        game_loop.store.change(match_other_engines);
        Ok(Self { game_loop, outputs, picture })
    }

    /// Opens the guest's window beside the headset.
    #[must_use]
    pub fn with_guest(mut self, has_guest: bool) -> Self {
        self.game_loop.store.has_guest = has_guest;
        self
    }

    /// Sets a callback, `measure`, that runs after each frame that is shown. The callback returns
    /// `None` to keep going, or a line of results when the benchmark is complete. The harness then
    /// prints the line, saves any requested picture, and ends the run.
    #[must_use]
    pub fn on_frame(
        mut self,
        mut measure: impl FnMut(&Sim) -> Result<Option<String>> + 'static,
    ) -> Self {
        let outputs = self.outputs.clone();
        let picture = self.picture.clone();
        self.game_loop.frames.on_shown = Some(Box::new(move |run| {
            let Some(line) = measure(&run.sim)? else { return Ok(ControlFlow::Continue(())) };
            report_and_save_picture(&outputs, &picture, run, &line).map(ControlFlow::Break)
        }));
        self
    }

    /// Submits frames to the headset with no game and nothing drawn, until `on_frame` breaks.
    pub fn empty_frames(
        app: &App,
        on_frame: impl FnMut() -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut store = app.unsaved_store();
        store.change(match_other_engines);
        runtime::empty_frames(app, &mut store, on_frame)
    }

    /// Plays in the headset until the run ends.
    pub fn play_in_the_headset(self) -> Result<()> {
        runtime::in_the_headset(self.game_loop)
    }

    /// Runs the benchmark with no headset, window or GPU. `run_frames` drives the frames itself.
    ///
    /// If `run_frames` returns a line of results, the harness prints the line and saves any
    /// requested picture.
    pub fn play_headless(
        self,
        run_frames: impl FnOnce(&mut Headless) -> Result<Option<String>>,
    ) -> Result<()> {
        let mut headless = Headless::new(self.game_loop)?;
        let line = run_frames(&mut headless)?;
        let reported = line.map_or(Ok(()), |line| {
            report_and_save_picture(&self.outputs, &self.picture, &headless.game_loop.run, &line)
        });
        reported.and(headless.game_loop.finish())
    }

    /// Runs the benchmark on a GPU, with no headset or window. `run_frames` drives the frames
    /// itself, and returns a line of results, which the harness prints.
    ///
    /// A requested picture shows the last frame that was drawn, with the eyes side by side.
    pub fn play_offscreen(
        mut self,
        options: OffscreenOptions,
        run_frames: impl FnOnce(&mut Offscreen) -> Result<String>,
    ) -> Result<()> {
        // The system's language must not change what is drawn.
        let language = self.picture.language.unwrap_or_default();
        self.game_loop.store.change(|settings| settings.language = Some(language));

        let mut offscreen = Offscreen::new(self.game_loop, options)?;
        let shot = self.picture.shot.as_ref();
        let outcome = run_frames(&mut offscreen).and_then(|line| {
            report(&self.outputs.files(shot), &format!("{line}\n"))?;
            shot.map_or(Ok(()), |path| save(&offscreen.last_picture()?, path))
        });
        outcome.and(offscreen.game_loop.finish())
    }
}

/// Switches off the two features that other engines leave off by default, so that benchmarks
/// compare the same work.
fn match_other_engines(settings: &mut Settings) {
    settings.depth_layer = false;
    settings.visibility_mask = false;
}

/// Prints a benchmark's result `line`, and saves the picture if `--shot` asked for one.
fn report_and_save_picture(
    outputs: &Outputs,
    picture: &ShotOptions,
    run: &Run,
    line: &str,
) -> Result<()> {
    report(&outputs.files(picture.shot.as_ref()), &format!("{line}\n"))?;
    let passthrough = false;
    LastPicture::new(picture, outputs.debug, passthrough, run)?.save(run)
}
