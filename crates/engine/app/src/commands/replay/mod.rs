//! The command `replay`, which verifies, shows or converts a recording or a script.

mod headless;
mod own_files;
mod subject;
mod survey;
mod to_script;
mod to_test;

use std::path::Path;
use std::sync::Arc;

pub use to_script::Companions;
pub use to_test::new_game_keys;

use onigokko_document::printable;
use onigokko_replay::recording::is_recording;
use onigokko_world::{seconds_at, tick_at};

use self::subject::Subject;
use crate::app::App;
use crate::assets::{ModelSearch, OpenRecording, is_a_script, read_script, read_up_to};
use crate::commands::test::{Expectations, Pictures};
use crate::failure::{Failure, Result};
use crate::options::{Replay, WorldChoice};
use crate::output::{any_exists, check_outputs};
use crate::runtime::run::Run;
use crate::runtime::scripted::Scripted;
use crate::runtime::{self, Playback};
use crate::task::Task;

/// A tick beyond the end of any recording.
const END_OF_RECORDING: u64 = u64::MAX;

/// Runs `replay` on a script or a recording.
pub fn run(app: &'static App, options: &Replay) -> Result<()> {
    if holds_a_script(&options.file)? {
        replay_script(app, options)
    } else {
        replay_recording(app, options)
    }
}

/// Tells a script from a recording by its content, because a script may have any name. A pipe can
/// be read only once, so it is judged by its name alone.
fn holds_a_script(path: &Path) -> Result<bool> {
    let is_named_toml =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    if !path.is_file() {
        return Ok(is_named_toml);
    }
    if is_recording(&read_up_to(path, 64)?) {
        return Ok(false);
    }
    Ok(is_named_toml || is_a_script(&read_script(path)?))
}

/// Shows a recording in a headset or a window if the options ask for one. Otherwise plays it with
/// no screen, to verify it and write the requested outputs.
fn replay_recording(app: &'static App, options: &Replay) -> Result<()> {
    let path = &options.file;
    // When the replay is watched, `--at` is only where it starts, so the whole recording is needed.
    let wanted_tick = match options.at {
        Some(seconds) if !options.is_watched() => tick_at(seconds),
        _ => END_OF_RECORDING,
    };
    let mut recording = OpenRecording::open(path, &app.registry, wanted_tick)?;
    let last_tick = recording.last_tick();
    if let Some(at) = options.at {
        subject::check_for_damage(&recording, tick_at(at))?;
    }
    check_times(options, recording.start().tick, last_tick)?;

    let models = ModelSearch::near(Some(path), std::slice::from_ref(path));
    let written = options.written_files();
    // No output may overwrite a file that the scenes use. Listing the scenes decodes the recording,
    // so skip that unless an output exists already.
    let scenes =
        if any_exists(&written) { recording.scenes_before(wanted_tick)? } else { Vec::new() };
    to_script::check_output(options)?;
    check_outputs(&models.files_used_by(&scenes), &written)?;

    let mut run = Run::without_outputs(app, recording.start().sim()).with_model_search(models);
    if !options.is_watched() {
        let subject = Subject::recording(recording, !options.no_verify);
        return headless::play(options, subject, run, wanted_tick.min(last_tick));
    }
    if let Err(damage) = recording.check_up_to(END_OF_RECORDING) {
        tracing::warn!("{damage}, and ends there");
    }
    let inputs = Box::new(move |tick| recording.input_at(tick));
    let mut playback = Playback::new(&mut run, inputs, last_tick, options.at.map(tick_at))?;
    // Only a window has a timeline, and a pipe cannot be read twice.
    if options.screen.desktop && path.is_file() {
        let path = path.clone();
        playback.await_survey(Task::spawn(move || survey::of_recording(app, &path)));
    }
    runtime::watch(options, run, playback)
}

/// Shows a script's run in a headset or a window if the options ask for one. Otherwise plays it
/// with no screen, to check its expectations and write the requested outputs.
fn replay_script(app: &'static App, options: &Replay) -> Result<()> {
    let path = &options.file;
    if options.written_script().is_some() {
        return Err(Failure::Input(format!("{} is a script already", printable(path.display()))));
    }
    let scripted = Scripted::load(app, Some(path), &WorldChoice::default())?;
    let last_tick = scripted.script.last_tick(scripted.start.tick());
    check_times(options, scripted.start.tick(), last_tick)?;
    scripted.check_outputs(&options.written_files())?;

    let Scripted { script, start, models, .. } = scripted;
    let mut run = Run::without_outputs(app, start).with_model_search(models);
    if options.is_watched() {
        let script = Arc::new(script);
        let survey = options.screen.desktop.then(|| {
            let script = Arc::clone(&script);
            let start = run.sim.fork();
            Task::spawn(move || survey::of_script(&script, start))
        });
        let inputs = Box::new(move |tick| Ok(script.inputs.at(tick)));
        let mut playback = Playback::new(&mut run, inputs, last_tick, options.at.map(tick_at))?;
        if let Some(survey) = survey {
            playback.await_survey(survey);
        }
        return runtime::watch(options, run, playback);
    }

    // With `--at` and an output such as `--shot`, the user wants to see one moment of the script.
    // That must work for a failing script too, so its expectations are not checked.
    let is_only_inspecting = options.at.is_some() && !options.is_only_verifying();
    let updates_pictures = false;
    let pictures = Pictures::new(updates_pictures);
    let mut expectations = None;
    if script.expects_anything() && !is_only_inspecting && !options.no_verify {
        run.models = run.models.strict();
        let mut checker = Expectations::new(path, &script, &run.sim, &pictures)?;
        checker.observe(&run)?;
        expectations = Some(checker);
    }
    let subject = Subject::Script { script: &script, expectations };
    headless::play(options, subject, run, options.at.map_or(last_tick, tick_at))
}

/// Checks that `--from` and `--at` are in order, and within the run.
fn check_times(options: &Replay, first_tick: u64, last_tick: u64) -> Result<()> {
    let name = printable(options.file.display());
    let [from, at] = [options.from, options.at].map(|time| time.map(tick_at));
    if from.zip(at).is_some_and(|(from, at)| from > at) {
        return Err(Failure::Input("`--from` is after `--at`".into()));
    }
    let [first, last] = [first_tick, last_tick].map(seconds_at);
    for tick in from.into_iter().chain(at) {
        if tick < first_tick {
            return Err(Failure::Input(format!("{name} runs only from {first:.3} s")));
        }
        if tick > last_tick {
            return Err(Failure::Input(format!(
                "{name} runs only from {first:.3} s to {last:.3} s"
            )));
        }
    }
    Ok(())
}
