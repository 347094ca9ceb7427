//! A person's run: their input, and the commands that their settings, menus and saves give.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, SystemTime};

use onigokko_world::{Action, Command, Input, NewGame, Pacer, Sim};

use super::loading::Outcome;
use crate::app::App;
use crate::assets::SceneSource;
use crate::assets::hot_reload::watch;
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;
use crate::options::WorldChoice;
use crate::runtime::run::Run;
use crate::settings::Settings;

pub struct Player {
    pub pacer: Pacer,
    pub commands: Vec<Command>,
    /// What a menu has pressed.
    pub pressed: Option<Action>,
    app: &'static App,
    /// Why the last save could not be loaded.
    pub broken_save: Option<String>,
    source: SceneSource,
    /// What the simulation runs, or will from its next tick.
    loaded: Arc<LoadedScene>,
    reloads: Receiver<Result<LoadedScene>>,
    models: Vec<(String, PathBuf)>,
    seed: Option<u64>,
    /// Where the command line starts the game, until a menu chooses another.
    stage: Option<u32>,
    /// The settings as the simulation last heard them. It starts with the defaults.
    told: [Command; 2],
}

impl Player {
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
            pressed: None,
            app,
            broken_save: None,
            reloads: watch(source.clone(), files),
            source,
            loaded,
            models: world.models.clone(),
            seed: world.seed,
            stage: world.stage,
            told: Settings::default().commands(),
        }
    }

    /// A scene of the player's own has no place among the high scores.
    pub fn plays_all_of(&self, built_in: &str, running: &Arc<LoadedScene>) -> bool {
        Arc::ptr_eq(running, &self.loaded)
            && self.stage.is_none()
            && self.source.file.is_none()
            && self.source.name == built_in
    }

    /// Where a built-in scene must be loaded from, unless it is the one that is loaded.
    pub fn source_to_load(&self, scene: &str) -> Option<SceneSource> {
        (self.source.file.is_some() || self.source.name != scene)
            .then(|| SceneSource::new(self.app, scene, Path::new(""), &self.models))
    }

    /// The next tick runs it.
    pub fn change_scene(&mut self, source: SceneSource, (loaded, files): Outcome) {
        (self.reloads, self.broken_save) = (watch(source.clone(), files), None);
        (self.source, self.loaded) = (source, loaded);
    }

    /// Forgets the command line's stage, and gives the scene.
    pub fn choose_all_of_it(&mut self) -> Arc<LoadedScene> {
        self.stage = None;
        Arc::clone(&self.loaded)
    }

    /// Each game from a menu is a new one, unless the command line gave a seed.
    pub fn begin(&mut self, settings: &Settings, endless: bool) {
        let by_the_clock =
            || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.subsec_nanos().into());
        let fresh = NewGame {
            seed: self.seed.unwrap_or_else(by_the_clock),
            difficulty: settings.difficulty,
            endless,
            stage: self.stage,
        };
        self.commands.push(Command::Begin(fresh));
    }

    pub fn reload(&mut self) -> Result<()> {
        self.loaded = self.source.load(&mut Vec::new()).inspect(LoadedScene::prepare)?.into();
        Ok(())
    }

    pub fn take_reloads(&mut self) {
        for reload in self.reloads.try_iter() {
            match reload {
                Ok(loaded) => {
                    tracing::info!("reloaded the scene");
                    (self.loaded, self.broken_save) = (Arc::new(loaded), None);
                }
                Err(failure) => {
                    tracing::error!("keeping the last good scene: {failure}");
                    self.broken_save = Some(failure.to_string());
                }
            }
        }
    }

    /// Runs the ticks that are due, and leaves in `running` the scene that the last of them ran.
    pub fn advance(
        &mut self,
        (run, running): (&mut Run, &mut Arc<LoadedScene>),
        settings: &Settings,
        mut elapsed: Duration,
        mut sample: Input,
        mut on_tick: impl FnMut(&Sim),
    ) -> Result<()> {
        if !Arc::ptr_eq(running, &self.loaded) {
            *running = Arc::clone(&self.loaded);
            sample.commands.push(Command::Load(Arc::clone(&running.scene)));
        }
        if std::mem::replace(&mut self.told, settings.commands()) != self.told {
            sample.commands.extend(settings.commands());
        }
        sample.commands.append(&mut self.commands);
        self.pressed
            .take()
            .into_iter()
            .for_each(|it| sample.controls.buttons.actions.set(it, true));
        // A tick must take them now, or this frame would show the old world in the new one's models.
        if !sample.commands.is_empty() {
            elapsed = elapsed.max(Pacer::ONE_TICK);
        }
        let mut outcome = Ok(());
        self.pacer.frame(elapsed, sample, |input| {
            if outcome.is_ok() {
                outcome = run.step(input);
                on_tick(&run.sim);
            }
        });
        outcome.and_then(|()| run.flush())
    }
}
