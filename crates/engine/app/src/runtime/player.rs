//! Drives the simulation for a person who is playing.
//!
//! Settings changes, menu choices and scene reloads all reach the simulation as commands in its
//! input, so that a recording reproduces them.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant, SystemTime};

use onigokko_world::{Action, Command, Input, NewGame, Pacer, Sim};

use crate::app::App;
use crate::assets::SceneSource;
use crate::assets::hot_reload::watch;
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;
use crate::options::WorldChoice;
use crate::runtime::history::History;
use crate::runtime::run::Run;
use crate::runtime::stand_ins::StandIns;
use crate::settings::Settings;
use crate::task::drop_in_background;

/// The source of a scene whose files are being watched.
pub struct WatchedSource {
    source: SceneSource,
    /// Delivers the scene again whenever one of its files changes.
    reloads: Receiver<Result<LoadedScene>>,
}

impl WatchedSource {
    /// Starts watching `files`, which the scene from `source` was loaded from.
    pub fn new(source: SceneSource, files: Vec<PathBuf>) -> Self {
        Self { reloads: watch(source.clone(), files), source }
    }
}

pub struct Player {
    pub pacer: Pacer,
    /// Commands to send with the next tick.
    pub commands: Vec<Command>,
    /// An action that a menu row has triggered. It is pressed in the next frame's input.
    pub menu_action: Option<Action>,
    app: &'static App,
    /// Why the scene failed to reload after its files last changed.
    pub reload_error: Option<String>,
    watched: WatchedSource,
    /// The scene that the simulation is running, or will run from its next tick.
    loaded: Arc<LoadedScene>,
    /// The scene as it was last saved, if the game has not switched to it yet.
    reloaded: Option<Arc<LoadedScene>>,
    /// The `--model` options: each is an entity kind and the model file to use for it.
    model_overrides: Vec<(String, PathBuf)>,
    /// The seed from the command line, which every new game then uses.
    seed: Option<u64>,
    /// The starting stage from the command line. Choosing a game in a menu clears it.
    stage: Option<u32>,
    /// The settings that were last sent to the simulation, which starts with the defaults.
    sent_settings: [Command; 4],
    /// The inputs so far. They are kept only for a scene file, which may be edited.
    pub history: History,
    /// The inputs that are still to be played again on the edited scene.
    catching_up: VecDeque<Input>,
}

impl Player {
    /// Creates the driver for a person who plays the scene `loaded`. It watches `files` for hot
    /// reloading, and loads the scene from `source` again when one of them changes. `world` holds
    /// the command line's seed, stage and model overrides.
    pub fn new(
        app: &'static App,
        world: &WorldChoice,
        source: SceneSource,
        loaded: Arc<LoadedScene>,
        files: Vec<PathBuf>,
    ) -> Self {
        Self {
            pacer: Pacer::default(),
            commands: Vec::new(),
            menu_action: None,
            app,
            reload_error: None,
            watched: WatchedSource::new(source, files),
            loaded,
            reloaded: None,
            model_overrides: world.models.clone(),
            seed: world.seed,
            stage: world.stage,
            sent_settings: Settings::DEFAULT_COMMANDS,
            history: History::default(),
            catching_up: VecDeque::new(),
        }
    }

    /// Whether `running` is the built-in scene called `built_in`, played from its first stage. Only
    /// such a game counts towards the best scores.
    ///
    /// `running` is the scene that the simulation is in. It differs from `self.loaded` while a
    /// newly loaded scene is waiting for the next tick.
    pub fn is_playing_from_start(&self, built_in: &str, running: &Arc<LoadedScene>) -> bool {
        self.stage.is_none() && self.built_in_scene(running) == Some(built_in)
    }

    /// The name of `running`, the scene that the simulation is in, if it is a built-in one.
    pub fn built_in_scene(&self, running: &Arc<LoadedScene>) -> Option<&str> {
        let source = &self.watched.source;
        let is_built_in = Arc::ptr_eq(running, &self.loaded) && source.file.is_none();
        is_built_in.then_some(&*source.name)
    }

    /// The source of the built-in `scene`, or `None` if that scene is already loaded.
    pub fn source_to_load(&self, scene: &str) -> Option<SceneSource> {
        // A scene that came from a file is not the built-in one, even if it has the same name.
        let needs_loading = self.watched.source.file.is_some() || self.watched.source.name != scene;
        needs_loading
            .then(|| SceneSource::new(self.app, scene, Path::new(""), &self.model_overrides))
    }

    /// Changes the source that is watched for hot reloading. Any reload of the old one is discarded.
    pub fn change_source(&mut self, watched: WatchedSource) {
        let old_source = std::mem::replace(&mut self.watched, watched);
        drop_in_background((old_source, self.reloaded.take()));
        self.reload_error = None;
    }

    /// Switches to a scene that has been loaded, and returns the previous one. The simulation changes
    /// over in its next tick.
    pub fn change_scene(&mut self, loaded: Arc<LoadedScene>) -> Arc<LoadedScene> {
        self.reloaded.take_if(|reloaded| Arc::ptr_eq(reloaded, &loaded));
        std::mem::replace(&mut self.loaded, loaded)
    }

    /// Forgets the command line's starting stage, so that later games start from the beginning.
    pub fn clear_start_stage(&mut self) {
        self.stage = None;
    }

    /// The newest version of the current scene, which may be a reload that is not running yet.
    pub fn newest_scene(&self) -> Arc<LoadedScene> {
        Arc::clone(self.reloaded.as_ref().unwrap_or(&self.loaded))
    }

    /// Whether the scene has been saved and reloaded, and the game has yet to switch to it.
    pub fn has_reload(&self) -> bool {
        self.reloaded.is_some()
    }

    /// The options for a new game. It gets a fresh seed, unless the command line gave one.
    pub fn new_game(&self, settings: &Settings, endless: bool) -> NewGame {
        NewGame {
            seed: self.seed.unwrap_or_else(seed_from_clock),
            difficulty: settings.difficulty,
            endless,
            stage: self.stage,
        }
    }

    /// Loads the scene's files again, on this thread.
    pub fn reload(&mut self) -> Result<()> {
        let loaded = self.watched.source.load(&mut Vec::new())?;
        loaded.prepare();
        self.reloaded = Some(loaded.into());
        Ok(())
    }

    /// Picks up any scene that the file watcher has reloaded.
    pub fn take_reloads(&mut self) {
        for reload in self.watched.reloads.try_iter() {
            match reload {
                Ok(loaded) => {
                    tracing::info!("reloaded the scene");
                    if let Some(never_shown) = self.reloaded.replace(Arc::new(loaded)) {
                        drop_in_background(never_shown);
                    }
                    self.reload_error = None;
                }
                Err(failure) => {
                    tracing::error!("keeping the last good scene: {failure}");
                    self.reload_error = Some(failure.to_string());
                }
            }
        }
    }

    /// Starts playing the inputs so far again, on the scene as it is now.
    pub fn start_catching_up(&mut self) {
        self.catching_up = self.history.inputs_for(&self.loaded.scene);
    }

    pub fn is_catching_up(&self) -> bool {
        !self.catching_up.is_empty()
    }

    /// Plays as many of those inputs as one frame has time for.
    pub fn catch_up(&mut self, run: &mut Run) -> Result<()> {
        const TIME_PER_FRAME: Duration = Duration::from_millis(6);
        // On a slow screen, so little time in each frame would be slower than the game itself.
        const LEAST_TICKS_PER_FRAME: usize = 60;

        let started = Instant::now();
        let mut ticks = 0;
        while (ticks < LEAST_TICKS_PER_FRAME || started.elapsed() < TIME_PER_FRAME)
            && let Some(input) = self.catching_up.pop_front()
        {
            self.history.note(run.sim.tick(), run.sim.seed(), &input);
            run.step(input)?;
            ticks += 1;
        }
        if !self.is_catching_up() {
            // The inputs have brought back the settings of their own time.
            self.commands.extend(self.sent_settings.clone());
            self.pacer = Pacer::default();
        }
        run.flush_trace()
    }

    /// Puts a changed scene and changed settings first among the commands for the next tick.
    ///
    /// `running` is the scene that the simulation is in, and is updated when that changes. `settings`
    /// is the result of [`Settings::commands`].
    pub fn send_changes(&mut self, running: &mut Arc<LoadedScene>, settings: [Command; 4]) {
        let mut changes = Vec::new();
        if !Arc::ptr_eq(running, &self.loaded) {
            *running = Arc::clone(&self.loaded);
            changes.push(Command::Load(Arc::clone(&running.scene)));
        }
        if self.sent_settings != settings {
            self.sent_settings = settings.clone();
            changes.extend(settings);
        }
        self.commands.splice(..0, changes);
    }

    /// Runs the ticks that are due after `elapsed`, with this frame's input `sample` and any queued
    /// commands. Calls `on_tick` after each.
    pub fn advance(
        &mut self,
        run: &mut Run,
        stand_ins: &mut StandIns,
        mut elapsed: Duration,
        mut sample: Input,
        mut on_tick: impl FnMut(&Sim),
    ) -> Result<()> {
        sample.commands.append(&mut self.commands);
        if let Some(action) = self.menu_action.take() {
            sample.controls.buttons.actions.set(action, true);
        }

        // Commands force a tick. Otherwise a frame could draw the old world with a new scene's
        // models.
        if !sample.commands.is_empty() {
            elapsed = elapsed.max(Pacer::ONE_TICK);
        }

        let is_editable = self.watched.source.file.is_some() && self.app.export.is_none();
        // The pacer's callback cannot fail, so keep the first error and skip the remaining ticks.
        let mut outcome = Ok(());
        self.pacer.frame(elapsed, sample, |mut input| {
            if outcome.is_ok() {
                stand_ins.fill_empty_seats(self.app, &run.sim, &mut input);
                if is_editable {
                    self.history.note(run.sim.tick(), run.sim.seed(), &input);
                }
                outcome = run.step(input);
                on_tick(&run.sim);
            }
        });
        outcome.and_then(|()| run.flush_trace())
    }
}

/// A seed that differs from run to run.
pub fn seed_from_clock() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.subsec_nanos().into())
}
