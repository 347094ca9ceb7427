//! A person's run: their input, and the commands that their settings, menus and saves give.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, SystemTime};

use onigokko_sim::{Command, Fresh, Input, Pacer, Sim};

use crate::failure::Result;
use crate::game::Game;
use crate::load::{SceneSource, StagedScene};
use crate::options::{DEFAULT_SCENE, WorldChoice};
use crate::store::Settings;
use crate::watch::watch;

pub struct Player {
    pub pacer: Pacer,
    pub commands: Vec<Command>,
    /// Why the last save could not be loaded.
    pub broken_save: Option<String>,
    source: SceneSource,
    /// What the simulation runs, or will from its next tick.
    stage: Arc<StagedScene>,
    reloads: Receiver<Result<StagedScene>>,
    models: Vec<(String, PathBuf)>,
    seed: Option<u64>,
    /// The settings as the simulation last heard them. It starts with the defaults.
    told: [Command; 2],
}

impl Player {
    pub fn new(
        world: &WorldChoice,
        source: SceneSource,
        stage: Arc<StagedScene>,
        files: Vec<PathBuf>,
    ) -> Self {
        Self {
            pacer: Pacer::default(),
            commands: Vec::new(),
            broken_save: None,
            reloads: watch(source.clone(), files),
            source,
            stage,
            models: world.models.clone(),
            seed: world.seed,
            told: Settings::default().commands(),
        }
    }

    /// A scene of the player's own has no place among the high scores.
    pub fn is_at_the_shrine(&self, running: &Arc<StagedScene>) -> bool {
        Arc::ptr_eq(running, &self.stage)
            && self.source.file.is_none()
            && self.source.name == DEFAULT_SCENE
    }

    /// Goes to a built-in scene, and gives its stage.
    pub fn choose(&mut self, scene: &str) -> Result<Arc<StagedScene>> {
        if self.source.file.is_some() || self.source.name != scene {
            let (source, mut files) =
                (SceneSource::new(scene, Path::new(""), &self.models), Vec::new());
            self.stage = Arc::new(source.load(&mut files)?);
            (self.reloads, self.source, self.broken_save) =
                (watch(source.clone(), files), source, None);
        }
        Ok(Arc::clone(&self.stage))
    }

    /// Each game from a menu is a new one, unless the command line gave a seed.
    pub fn begin(&mut self, settings: &Settings, endless: bool) {
        let by_the_clock =
            || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.subsec_nanos().into());
        let fresh = Fresh {
            seed: self.seed.unwrap_or_else(by_the_clock),
            difficulty: settings.difficulty,
            endless,
        };
        self.commands.push(Command::Begin(fresh));
    }

    pub fn take_reloads(&mut self) {
        for reload in self.reloads.try_iter() {
            match reload {
                Ok(stage) => {
                    tracing::info!("reloaded the scene");
                    (self.stage, self.broken_save) = (Arc::new(stage), None);
                }
                Err(failure) => {
                    tracing::error!("keeping the last good scene: {failure}");
                    self.broken_save = Some(failure.to_string());
                }
            }
        }
    }

    /// Runs the ticks that are due, and leaves in `staged` the stage that the last of them ran.
    pub fn advance(
        &mut self,
        (game, staged): (&mut Game, &mut Arc<StagedScene>),
        settings: &Settings,
        mut elapsed: Duration,
        mut sample: Input,
        mut on_tick: impl FnMut(&Sim),
    ) -> Result<()> {
        if !Arc::ptr_eq(staged, &self.stage) {
            *staged = Arc::clone(&self.stage);
            sample.commands.push(Command::Load(Arc::clone(&staged.scene)));
        }
        if std::mem::replace(&mut self.told, settings.commands()) != self.told {
            sample.commands.extend(settings.commands());
        }
        sample.commands.append(&mut self.commands);
        // A tick must take them now, or this frame would show the old world in the new one's models.
        if !sample.commands.is_empty() {
            elapsed = elapsed.max(Pacer::ONE_TICK);
        }
        let mut outcome = Ok(());
        self.pacer.frame(elapsed, sample, |input| {
            if outcome.is_ok() {
                outcome = game.step(input);
                on_tick(&game.sim);
            }
        });
        outcome.and_then(|()| game.flush())
    }
}
