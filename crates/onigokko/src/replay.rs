//! `onigokko replay`.

use std::path::Path;

use onigokko_document::plain;
use onigokko_replay::recording::is_recording;
use onigokko_replay::{Recording, script};
use onigokko_sim::{Sim, seconds_at, tick_at};

use crate::failure::{Failure, Result};
use crate::game::{Game, report};
use crate::load::{protect, read_whole};
use crate::options::{Replay, WorldChoice};
use crate::play::{self, Transport};
use crate::scripted::{Scripted, read_recording};
use crate::{output, simulate, stop};

pub fn run(options: &Replay) -> Result<()> {
    let (path, outputs) = (&options.file, &options.outputs);
    let (name, mut read) = (plain(path.display()), vec![path.clone()]);
    let is_recorded = path.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("toml"))
        || is_recording(&read_whole(path)?);
    let recording = is_recorded.then(|| read_recording(path)).transpose()?;
    let (start, inputs, last_tick) = match &recording {
        Some(recording) => (recording.start(), recording.inputs.clone(), recording.last_tick),
        None => {
            let Scripted { script, start, files } =
                Scripted::load(Some(path), &WorldChoice::default())?;
            read = files;
            (start, script.inputs.clone(), script.last_tick())
        }
    };
    protect(&read, outputs.files().chain(&options.picture.shot))?;
    let at = options.at.map(tick_at);
    if options.screen.xr || options.screen.desktop {
        let mut game = Game::quiet(start);
        let transport = Transport::new(&mut game, inputs, last_tick, at)?;
        return play::watch(&options.screen, outputs.debug, game, transport);
    }

    let (mut game, mut divergence) = (Game::new(start, outputs)?, None);
    let first_tick = game.sim.tick();
    while game.sim.tick() < at.unwrap_or(last_tick).min(last_tick) && !stop::requested() {
        game.step(inputs.at(game.sim.tick()))?;
        if divergence.is_none()
            && recording.as_ref().is_some_and(|recording| recording.disagrees_with(&game.sim))
        {
            divergence = Some(game.sim.tick());
        }
    }
    game.finish()?;
    simulate::save_picture(&options.picture, outputs.debug, options.screen.passthrough, &game)?;
    match (&options.to_script, &recording) {
        (Some(script), Some(recording)) => write_script(script, recording, &game.sim)?,
        (Some(_), None) => {
            return Err(Failure::Input(format!("{name} is a script already")));
        }
        (None, _) => {}
    }

    if let Some(tick) = divergence {
        let watch = watch_command(path, tick);
        return Err(Failure::Check(format!("{name} diverges at tick {tick}\n  watch: {watch}")));
    }
    let verdict = if recording.is_some_and(|recording| recording.is_comparable()) {
        "verified"
    } else {
        "played, with no hashes compared"
    };
    report(
        outputs,
        &format!(
            "{name}: ticks {first_tick} to {} {verdict}; hash {:016x}\n",
            game.sim.tick(),
            game.sim.hash()
        ),
    )
}

/// The command that shows a script or recording, paused at `tick`.
pub fn watch_command(path: &Path, tick: u64) -> String {
    let path = plain(path.display());
    let is_plain =
        path.chars().all(|character| character.is_alphanumeric() || "-_./".contains(character));
    let path = if is_plain { path } else { format!("'{}'", path.replace('\'', r"'\''")) };
    format!("onigokko replay {path} --desktop --at {:.3}", seconds_at(tick))
}

fn write_script(path: &Path, recording: &Recording, end: &Sim) -> Result<()> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let (text, beside) = script::from_recording(recording, end, &stem);
    let beside = beside.into_iter().map(|(name, bytes)| (path.with_file_name(name), bytes));
    let files: Vec<_> = beside.chain([(path.to_owned(), text.into_bytes())]).collect();
    output::create_all(&files)?;
    files.iter().for_each(|(path, _)| tracing::info!("wrote {}", plain(path.display())));
    Ok(())
}
