//! A script with its files found: where its run starts, what it is given, and when it ends.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use onigokko_document::plain;
use onigokko_replay::Script;
use onigokko_replay::recording::is_recording;
use onigokko_replay::script::SceneChoice;
use onigokko_world::{Scene, Sim, seconds_at};

use crate::app::{App, InputSource};
use crate::assets::{ModelSearch, SceneSource, is_a_scene, is_a_script, read_script, relative_to};
use crate::failure::{Failure, Result};
use crate::options::{WorldChoice, check_stage, one_of};
use crate::output::{Content, any_exists, protect};
use crate::runtime::lead_in;
use crate::stop;

pub struct Scripted {
    pub script: Script,
    pub start: Sim,
    /// All that was read.
    pub files: Vec<PathBuf>,
    pub models: ModelSearch,
    /// The scene that it starts in, and those that its inputs load.
    scenes: Vec<Arc<Scene>>,
}

impl Scripted {
    /// `world` is the command line's say, which comes before the script's.
    pub fn load(app: &'static App, path: Option<&Path>, world: &WorldChoice) -> Result<Self> {
        let mut it = Self::load_unplayed(app, path, world)?;
        if let Some(never) = it.script.bot.clone() {
            let name = plain(path.unwrap_or(Path::new("")).display());
            let mut bot = start_bot(app, it.start.seed(), never.as_deref(), None)
                .map_err(|cause| Failure::Input(format!("{name}: {cause}")))?;
            it.script.play_with(&it.start, |sim| (!stop::requested()).then(|| bot(sim)));
            stop::check(|| format!("the bot did not finish {name}"))?;
        }
        Ok(it)
    }

    /// As [`Self::load`], but a bot that the script asks for has not made its inputs.
    pub fn load_unplayed(
        app: &'static App,
        path: Option<&Path>,
        world: &WorldChoice,
    ) -> Result<Self> {
        let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
        let mut files = Vec::from_iter(path.map(Path::to_owned));
        let mut scene = |choice: &SceneChoice, folder: &Path| {
            load_choice(app, choice, folder, world, &mut files)
        };
        // A load reads every model, and a script may switch to one scene many times.
        let mut loaded: Vec<(SceneChoice, Arc<Scene>)> = Vec::new();
        let mut script = match path {
            Some(path) => {
                let mut reload = |choice: &SceneChoice| {
                    if let Some((_, known)) = loaded.iter().find(|(it, _)| it == choice) {
                        return Ok(Arc::clone(known));
                    }
                    let scene = scene(choice, folder).map_err(|failure| failure.to_string())?;
                    loaded.push((choice.clone(), Arc::clone(&scene)));
                    Ok(scene)
                };
                let (name, bytes) = (plain(path.display()), read_script(path)?);
                if is_recording(&bytes) {
                    return Err(Failure::Input(format!(
                        "{name} is a recording, not a script\n  help: use `{} replay`",
                        app.id()
                    )));
                }
                Script::parse_with(&name, &bytes, &mut reload, &app.registry).map_err(|error| {
                    let help = "a script names its scene, as in `scene = \"mine.toml\"`";
                    match is_a_scene(&bytes) {
                        true => Failure::Input(format!(
                            "{name} is a scene, not a script\n  help: {help}"
                        )),
                        false => error.into(),
                    }
                })?
            }
            None => Script::default(),
        };
        let seed = world.seed.or(script.seed).unwrap_or(0);
        let named = SceneChoice::named;
        let start = match (&world.scene, &script.start, &script.scene) {
            (None, Some(recording), choice) => {
                let own_scene = choice.as_ref().map(|choice| scene(choice, folder)).transpose()?;
                lead_in::play(app, &relative_to(folder, recording), script.start_at, own_scene)?
            }
            (None, None, Some(choice)) => Sim::new(scene(choice, folder)?, seed),
            (name, ..) => Sim::new(
                scene(&named(name.as_deref().unwrap_or(app.default_scene())), Path::new(""))?,
                seed,
            ),
        };
        files.extend(script.start.as_ref().map(|start| relative_to(folder, start)));
        if let Some((path, tick)) =
            path.zip(script.inputs.first_command().filter(|&it| it < start.tick()))
        {
            return Err(Failure::Input(format!(
                "{}: the `[[input]]` at {:.3} s would never happen, since `start` is at {:.3} s\n  help: times count from tick 0, not from `start`",
                plain(path.display()),
                seconds_at(tick),
                seconds_at(start.tick())
            )));
        }
        let stage = world.stage.or(script.stage);
        check_stage(start.scene(), stage)?;
        script.begin_with(&start, world.difficulty.or(script.difficulty), stage);
        let loaded = loaded.into_iter().map(|(_, scene)| scene);
        let scenes = loaded.chain([Arc::clone(start.scene())]).collect();
        Ok(Self { models: ModelSearch::near(path, &files), script, start, files, scenes })
    }

    /// Every file that it has read, or would read to draw and sound its run.
    pub fn files_in_use(&self) -> Vec<PathBuf> {
        self.models.files_used_by(&self.scenes)
    }

    /// As [`protect`], for the outputs of its run.
    pub fn protect(&self, outputs: &[(&PathBuf, Content)]) -> Result<()> {
        // Finding all its files may be slow, and an output that is not there yet is none of them.
        protect(&if any_exists(outputs) { self.files_in_use() } else { Vec::new() }, outputs)
    }
}

/// A scene as a script in `folder` names it. `files` gains each file that was asked for.
pub fn load_choice(
    app: &'static App,
    choice: &SceneChoice,
    folder: &Path,
    world: &WorldChoice,
    files: &mut Vec<PathBuf>,
) -> Result<Arc<Scene>> {
    let source = match &choice.text {
        Some(text) => SceneSource::written(app, &choice.scene, text.clone(), &world.models),
        None => SceneSource::new(app, &choice.scene, folder, &world.models),
    };
    let file = source.file.clone();
    let loaded = source.in_folder(folder).with_stand_ins(choice, folder).load(files);
    loaded.map(|it| it.scene).map_err(|failure| {
        match file.is_some_and(|it| read_script(&it).is_ok_and(|it| is_a_script(&it))) {
            true => Failure::Input(format!(
                "{failure}\n  note: it looks like a script, which `sim` takes with `--script`"
            )),
            false => failure,
        }
    })
}

/// `never` is one of the bot's handicaps, and `style` one of its styles.
pub fn start_bot(
    app: &App,
    seed: u64,
    never: Option<&str>,
    style: Option<&str>,
) -> Result<InputSource> {
    let bot = app.bot.as_ref().ok_or_else(|| Failure::Input("this game has no bot".into()))?;
    let known = |flag, word: Option<&str>, words: &[&'static str]| {
        let found = word.map(|it| one_of(it, words).map(|index| words[index])).transpose();
        found.map_err(|help| Failure::Input(format!("{flag}: {help}")))
    };
    Ok((bot.start)(
        seed,
        known("--never", never, bot.handicaps)?.or(known("--style", style, bot.styles)?),
    ))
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
