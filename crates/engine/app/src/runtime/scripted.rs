//! Loads a script together with the scenes and the recording that it refers to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use onigokko_document::printable;
use onigokko_replay::Script;
use onigokko_replay::recording::is_recording;
use onigokko_replay::script::SceneChoice;
use onigokko_world::{Scene, Sim, seconds_at};

use crate::app::{App, InputSource};
use crate::assets::{ModelSearch, SceneSource, is_a_scene, is_a_script, read_script, resolve_path};
use crate::failure::{Failure, Result};
use crate::options::{WorldChoice, check_stage, one_of};
use crate::output::{OutputKind, any_exists, check_outputs};
use crate::runtime::lead_in;
use crate::stop;

/// A script that is ready to run.
pub struct Scripted {
    pub script: Script,
    /// The simulation at the point where the script takes over.
    pub start: Sim,
    /// Every file that was read while loading.
    pub files: Vec<PathBuf>,
    pub models: ModelSearch,
    /// The scenes that the script's inputs load, and the scene that it starts in.
    scenes: Vec<Arc<Scene>>,
}

impl Scripted {
    /// Loads the script at `path`, or an empty script for `None`. If the script asks for a bot, the
    /// bot plays now to generate the inputs. The command-line options in `world` override the
    /// script's own.
    pub fn load(app: &'static App, path: Option<&Path>, world: &WorldChoice) -> Result<Self> {
        let mut scripted = Self::load_without_running_bot(app, path, world)?;
        // `script.bot` is `Some` if the script asks for a bot. The value inside is an optional
        // handicap, which names a part of the game that the bot may not use.
        if let Some(handicap) = scripted.script.bot.clone() {
            let name = printable(path.unwrap_or(Path::new("")).display());
            let mut bot = start_bot(app, scripted.start.seed(), handicap.as_deref(), None)
                .map_err(|cause| Failure::Input(format!("{name}: {cause}")))?;
            // The closure gives the bot's input for each tick, or `None` to stop after Ctrl-C.
            scripted
                .script
                .play_with(&scripted.start, |sim| (!stop::requested()).then(|| bot(sim)));
            stop::check(|| format!("the bot did not finish {name}"))?;
        }
        Ok(scripted)
    }

    /// Loads the script at `path`, or an empty script for `None`, with its scenes and the
    /// simulation that it starts from. The command-line options in `world` override the script's
    /// own.
    ///
    /// Unlike [`Self::load`], this does not run the script's bot. Its steps are performed in both cases.
    pub fn load_without_running_bot(
        app: &'static App,
        path: Option<&Path>,
        world: &WorldChoice,
    ) -> Result<Self> {
        let mut loader = ScriptLoader {
            app,
            world,
            folder: path.and_then(Path::parent).unwrap_or(Path::new("")),
            files: Vec::from_iter(path.map(Path::to_owned)),
            cached_scenes: Vec::new(),
        };
        let mut script = match path {
            Some(path) => loader.parse_script(path)?,
            None => Script::default(),
        };
        let start = loader.starting_sim(&script)?;
        if let Some(path) = path {
            check_no_command_before_start(path, &script, &start)?;
        }

        let stage = world.stage.or(script.stage);
        check_stage(start.scene(), stage)?;
        script.begin_with(&start, world.difficulty.or(script.difficulty), stage);
        script.perform_steps(&start, &mut || !stop::requested());
        if !script.steps.is_empty() {
            stop::check(|| "the steps were not all performed".into())?;
        }

        // List every file and scene that the script uses, including the recording that it starts
        // from.
        let ScriptLoader { folder, mut files, cached_scenes, .. } = loader;
        files.extend(script.start.as_ref().map(|recording| resolve_path(folder, recording)));
        let loaded_by_inputs = cached_scenes.into_iter().map(|(_, scene)| scene);
        let scenes = loaded_by_inputs.chain([Arc::clone(start.scene())]).collect();
        Ok(Self { models: ModelSearch::near(path, &files), script, start, files, scenes })
    }

    /// Every file that the script has read, or would read to draw its run and play its sounds.
    pub fn files_in_use(&self) -> Vec<PathBuf> {
        self.models.files_used_by(&self.scenes)
    }

    /// Calls [`check_outputs`], so that `outputs` cannot overwrite a file that the script uses.
    pub fn check_outputs(&self, outputs: &[(&PathBuf, OutputKind)]) -> Result<()> {
        // Listing the files can be slow, and is needless if none of the outputs exists yet.
        let protected = if any_exists(outputs) { self.files_in_use() } else { Vec::new() };
        check_outputs(&protected, outputs)
    }
}

/// The state that is needed while one script loads.
struct ScriptLoader<'a> {
    app: &'static App,
    world: &'a WorldChoice,
    /// The script's folder, which the paths in it are relative to.
    folder: &'a Path,
    files: Vec<PathBuf>,
    /// The scenes that the script's inputs switch to. They are cached because loading a scene reads
    /// all its models, and a script may switch to the same one many times.
    cached_scenes: Vec<(SceneChoice, Arc<Scene>)>,
}

impl ScriptLoader<'_> {
    /// Reads and parses the script at `path`, and loads the scenes that its inputs switch to. The
    /// error says so if the file is really a recording or a scene.
    fn parse_script(&mut self, path: &Path) -> Result<Script> {
        let app = self.app;
        let name = printable(path.display());
        let bytes = read_script(path)?;
        if is_recording(&bytes) {
            return Err(Failure::Input(format!(
                "{name} is a recording, not a script\n  help: use `{} replay`",
                app.id()
            )));
        }

        let mut load_scene =
            |choice: &SceneChoice| self.cached_scene(choice).map_err(|failure| failure.to_string());
        Script::parse_with(&name, &bytes, &mut load_scene, &app.registry).map_err(|error| {
            if is_a_scene(&bytes) {
                let help = "a script names its scene, as in `scene = \"mine.toml\"`";
                Failure::Input(format!("{name} is a scene, not a script\n  help: {help}"))
            } else {
                error.into()
            }
        })
    }

    /// Creates the simulation that the script starts from.
    ///
    /// A scene on the command line takes priority. Next comes the recording in the script's `start`
    /// key, then the script's own scene, and last the game's default scene.
    fn starting_sim(&mut self, script: &Script) -> Result<Sim> {
        let Self { app, world, folder, .. } = *self;
        let seed = world.seed.or(script.seed).unwrap_or(0);

        let command_line_scene = &world.scene;
        let start_recording = &script.start;
        match (command_line_scene, start_recording, &script.scene) {
            (None, Some(recording), choice) => {
                let own_scene =
                    choice.as_ref().map(|choice| self.scene(choice, folder)).transpose()?;
                lead_in::play(app, &resolve_path(folder, recording), script.start_at, own_scene)
            }
            (None, None, Some(choice)) => Ok(Sim::new(self.scene(choice, folder)?, seed)),
            // The command line's scene, or the default scene if nothing names one.
            (name, ..) => {
                let choice = SceneChoice::named(name.as_deref().unwrap_or(app.default_scene()));
                Ok(Sim::new(self.scene(&choice, Path::new(""))?, seed))
            }
        }
    }

    /// Loads a scene that an input switches to, or reuses it if the same choice was loaded before.
    fn cached_scene(&mut self, choice: &SceneChoice) -> Result<Arc<Scene>> {
        if let Some((_, scene)) = self.cached_scenes.iter().find(|(cached, _)| cached == choice) {
            return Ok(Arc::clone(scene));
        }
        let scene = self.scene(choice, self.folder)?;
        self.cached_scenes.push((choice.clone(), Arc::clone(&scene)));
        Ok(scene)
    }

    /// Loads `choice`, whose paths are relative to `folder`, and notes the files that it reads.
    fn scene(&mut self, choice: &SceneChoice, folder: &Path) -> Result<Arc<Scene>> {
        load_choice(self.app, choice, folder, self.world, &mut self.files)
    }
}

/// Fails if the script has a command earlier than the tick of `start`, since it would never run.
fn check_no_command_before_start(path: &Path, script: &Script, start: &Sim) -> Result<()> {
    match script.inputs.first_command() {
        Some(tick) if tick < start.tick() => Err(Failure::Input(format!(
            "{}: the `[[input]]` at {:.3} s would never happen, since `start` is at {:.3} s\n  help: times count from tick 0, not from `start`",
            printable(path.display()),
            seconds_at(tick),
            seconds_at(start.tick())
        ))),
        _ => Ok(()),
    }
}

/// Loads a scene that a script in `folder` names. Every file that it asks for is added to `files`.
///
/// The `--model` options in `world` apply. If the scene fails to load because its file is really a
/// script, the error says so.
pub fn load_choice(
    app: &'static App,
    choice: &SceneChoice,
    folder: &Path,
    world: &WorldChoice,
    files: &mut Vec<PathBuf>,
) -> Result<Arc<Scene>> {
    let source = match &choice.text {
        Some(text) => SceneSource::from_text(app, &choice.scene, text.clone(), &world.models),
        None => SceneSource::new(app, &choice.scene, folder, &world.models),
    };
    let file = source.file.clone();
    // Stand-ins are the script's substitutes for the scene's models: other model files, or recorded
    // measurements.
    let loaded = source.in_folder(folder).with_stand_ins(choice, folder).load(files);

    loaded.map(|loaded| loaded.scene).map_err(|failure| {
        let is_script =
            file.is_some_and(|file| read_script(&file).is_ok_and(|bytes| is_a_script(&bytes)));
        if is_script {
            Failure::Input(format!(
                "{failure}\n  note: it looks like a script, which `sim` takes with `--script`"
            ))
        } else {
            failure
        }
    })
}

/// Starts the game's bot. `never` names a part of the game that the bot may not use, and `style` an
/// alternative way of playing. A name that the bot does not know is an error. If both are given,
/// only `never` is used.
pub fn start_bot(
    app: &App,
    seed: u64,
    never: Option<&str>,
    style: Option<&str>,
) -> Result<InputSource> {
    let bot = app.bot.as_ref().ok_or_else(|| Failure::Input("this game has no bot".into()))?;
    // Finds the optional `word` among the `known` names. `flag` is the option to blame in an error.
    let look_up = |flag, word: Option<&str>, known: &[&'static str]| {
        let Some(word) = word else { return Ok(None) };
        match one_of(word, known) {
            Ok(index) => Ok(Some(known[index])),
            Err(help) => Err(Failure::Input(format!("{flag}: {help}"))),
        }
    };
    let handicap = look_up("--never", never, bot.handicaps)?;
    let style = look_up("--style", style, bot.styles)?;
    Ok((bot.start)(seed, handicap.or(style)))
}

#[cfg(test)]
mod tests {
    use onigokko_world::Command;

    use super::*;

    #[test]
    fn a_scene_that_a_script_switches_to_again_is_loaded_once() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = "input = [{ scene = 'yard' }, { scene = 'void' }, { scene = 'yard' }]";
        std::fs::write(&file, text).unwrap();
        let input =
            Scripted::load(crate::app::for_tests(), Some(file.path()), &WorldChoice::default())
                .unwrap()
                .script
                .inputs
                .at(0);
        let [Command::Load(first), Command::Load(other), Command::Load(again)] =
            &input.commands[..]
        else {
            panic!("{:?}", input.commands)
        };
        assert!(Arc::ptr_eq(first, again) && first != other);
    }
}
