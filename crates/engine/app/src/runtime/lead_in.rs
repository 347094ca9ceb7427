//! Plays a script's lead-in: the recording named by its `start` key, up to the tick at which the
//! script takes over.

use std::path::Path;
use std::sync::Arc;

use onigokko_document::printable;
use onigokko_world::{Command, Scene, Sim, seconds_at};

use crate::app::App;
use crate::assets::OpenRecording;
use crate::failure::{Failure, Result};
use crate::runtime::run::Run;
use crate::stop;

/// Plays a script's lead-in: the recording at `path`, up to the tick `start_at`. Returns the
/// simulation for the script to continue from. If `start_at` is `None`, that is the recording's
/// starting state.
///
/// `own_scene` is the scene that the script names, if any. It replaces the recorded copy of the
/// scene that is current at `start_at`, so that edits to the user's scene file take effect.
pub fn play(
    app: &'static App,
    path: &Path,
    start_at: Option<u64>,
    own_scene: Option<Arc<Scene>>,
) -> Result<Sim> {
    let name = printable(path.display());
    let mut recording = OpenRecording::open(path, &app.registry, start_at.unwrap_or(0))?;
    let first_tick = recording.start().tick;
    let end = start_at.unwrap_or(first_tick);
    recording.check_up_to(end)?;
    if !(first_tick..=recording.last_tick()).contains(&end) {
        let time = seconds_at(end);
        return Err(Failure::Input(format!("{name} has no moment at `start_at`, {time:.3} s")));
    }

    // `own_scene` takes the place of the last scene that the lead-in loads. If it loads none,
    // `own_scene` takes the place of the starting scene.
    let last_load_tick = recording.loads_before(end)?.pop().map(|(tick, _)| tick);
    let new_starting_scene = own_scene.as_ref().filter(|_| last_load_tick.is_none());
    let sim = match new_starting_scene {
        None => recording.start().sim(),
        Some(scene) => recording.start().sim_in(Arc::clone(scene)).ok_or_else(|| {
            Failure::Input(format!(
                "{} has changed since the snapshot in {name} was taken\n  help: make the test again \
                 from a run of the present scene, or remove `scene` to test the recorded one",
                printable(&scene.origin.name)
            ))
        })?,
    };

    let mut run = Run::without_outputs(app, sim);
    for tick in first_tick..end {
        stop::check(|| format!("{name} was played only up to tick {tick}"))?;
        let mut input = recording.input_at(tick)?;
        // At the tick of the last scene change, make the recorded command load `own_scene` instead.
        if let Some(scene) = own_scene.as_ref().filter(|_| last_load_tick == Some(tick)) {
            let mut commands = input.commands.iter_mut();
            if let Some(load) = commands.rfind(|command| matches!(command, Command::Load(_))) {
                *load = Command::Load(Arc::clone(scene));
            }
        }
        run.step(input)?;
    }
    // Forking drops the last tick's events, which belong to the lead-in and not to the script.
    Ok(if end > first_tick { run.sim.fork() } else { run.sim })
}
