//! `replay --to-test`: writes a run as a test of steps, once that test has been run.

use std::path::Path;
use std::sync::Arc;

use onigokko_document::{printable, quoted};
use onigokko_replay::{GeneratedTest, Transcript};
use onigokko_world::{Difficulty, NewGame, Registry, Sim, seconds_at};

use super::to_script::Companions;
use crate::assets::OpenRecording;
use crate::failure::{Failure, Result};
use crate::runtime::run::Run;
use crate::stop;

/// Writes the test for `run`, which has just been played from `recording` and observed by
/// `transcript`. If no test is found that passes, the nearest is written, and the result says how it
/// fails.
pub fn write(
    path: &Path,
    transcript: Transcript,
    run: &Run,
    recording: &mut OpenRecording,
    recording_path: &Path,
) -> Result<()> {
    let mut companions = Companions::new(path);
    let recorded_start = transcript.start();
    let (choice, scene) =
        companions.choose_scenes(run, &[Arc::clone(recorded_start.scene())]).remove(0);
    let mut heading = choice.toml_entries();

    // A game that began during the recording is one tick old, and the test can simply begin it too.
    let start = if recorded_start.age() <= 1 {
        heading.extend(new_game_keys(recorded_start.new_game(), &recorded_start.scene().registry));
        Sim::new(scene?, recorded_start.seed())
    } else {
        let tick = recorded_start.tick();
        let lead_in = companions.lead_in(tick, recording, recording_path)?.unwrap_or_default();
        heading.push(format!("start = {}\nstart_at = {:.4}", quoted(&lead_in), seconds_at(tick)));
        recorded_start.fork()
    };

    let test = transcript
        .finish(&run.sim, &(heading.join("\n") + "\n"), &start, &mut || !stop::requested());
    let GeneratedTest { text, omitted, failure, is_empty } = test;
    let name = printable(path.display());
    stop::check(|| format!("{name} was not written"))?;
    if is_empty {
        return Err(Failure::NothingCompared(format!(
            "{name} was not written, because the run has no step or outcome to test\n  help: `--to-script` keeps its exact inputs"
        )));
    }

    companions.write_with(text)?;
    for entry in omitted {
        tracing::warn!("the test leaves out {}, which it could not repeat", printable(entry));
    }
    if run.sim.world().has_had_a_guest() {
        tracing::warn!("the test leaves out the guest; `--to-script` keeps both seats");
    }
    let Some(failure) = failure else { return Ok(()) };
    let [expected_label, actual_label] = failure.labels();
    Err(Failure::Check(format!(
        "could not make a test that passes. {name} is the nearest, and fails on line {}\n  {expected_label}: {}\n  {actual_label}: {}\n  \
         help: edit it, or use `--to-script`, which keeps the exact inputs",
        failure.line,
        printable(&failure.expected),
        printable(&failure.actual)
    )))
}

/// The keys of a script that begins `game`, apart from those that have their defaults.
pub fn new_game_keys(game: NewGame, registry: &Registry) -> Vec<String> {
    let mut keys = Vec::new();
    if game.seed != 0 {
        keys.push(format!("seed = {}", game.seed));
    }
    if game.difficulty != Difficulty::default() {
        keys.push(format!("difficulty = {}", quoted(game.difficulty.name())));
    }
    if let Some((stages, stage)) = registry.stages().zip(game.stage) {
        keys.push(format!("{} = {stage}", stages.name));
    }
    keys
}
