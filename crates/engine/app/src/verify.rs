//! The command `replay`.

use std::path::{Path, PathBuf};

use onigokko_document::plain;
use onigokko_replay::recording::is_recording;
use onigokko_replay::script::{Layout, ScriptWriter};
use onigokko_replay::{Difference, Inputs, Recording, Script};
use onigokko_world::scene::Measurements;
use onigokko_world::{Sim, seconds_at, tick_at};

use crate::app::App;
use crate::check::{Expectations, Pictures, watch_command};
use crate::failure::{Failure, Result};
use crate::load::{ModelSearch, read_up_to};
use crate::options::{Replay, WorldChoice};
use crate::output::{self, Content, is_standard_output, protect};
use crate::play::{self, Playback};
use crate::record::EarlierRecording;
use crate::run::Run;
use crate::scripted::{Scripted, read_recording};
use crate::simulate::LastPicture;
use crate::stop;

enum Source {
    Recording(Recording),
    Script(Script),
}

impl Source {
    fn inputs(&self) -> &Inputs {
        let (Self::Recording(Recording { inputs, .. }) | Self::Script(Script { inputs, .. })) =
            self;
        inputs
    }

    fn recording(&self) -> Option<&Recording> {
        if let Self::Recording(recording) = self { Some(recording) } else { None }
    }
}

pub fn run(app: &'static App, options: &Replay) -> Result<()> {
    let path = &options.file;
    let is_recorded = path.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("toml"))
        || is_recording(&read_up_to(path, 64)?);
    let (last_tick, start, models, read, source) = if is_recorded {
        let (recording, models) = (read_recording(app, path)?, ModelSearch::near(Some(path), &[]));
        (
            recording.last_tick,
            recording.start(),
            models,
            vec![path.clone()],
            Source::Recording(recording),
        )
    } else {
        let Scripted { script, start, files, models } =
            Scripted::load(app, Some(path), &WorldChoice::default())?;
        (script.last_tick(start.tick()), start, models, files, Source::Script(script))
    };
    check_times(options, start.tick(), last_tick)?;
    let mut run = Run::quiet(app, start).finding(models);
    if !(options.screen.xr || options.screen.desktop) {
        return verify(options, &source, &read, run, last_tick);
    }
    if let Some(Err(cause)) = source.recording().map(|it| it.check_up_to(u64::MAX)) {
        tracing::warn!("{}: {cause}, and ends there", plain(path.display()));
    }
    let playback =
        Playback::new(&mut run, source.inputs().clone(), last_tick, options.at.map(tick_at))?;
    play::watch(options, run, playback)
}

fn check_times(options: &Replay, first_tick: u64, last_tick: u64) -> Result<()> {
    let [from, at] = [options.from, options.at].map(|it| it.map(tick_at));
    let (name, [first, last]) =
        (plain(options.file.display()), [first_tick, last_tick].map(seconds_at));
    if from.into_iter().chain(at).any(|tick| tick < first_tick) || from > Some(last_tick) {
        Err(Failure::Input(format!("{name} runs only from {first:.3} s to {last:.3} s")))
    } else if from.zip(at).is_some_and(|(from, at)| from > at) {
        Err(Failure::Input("`--from` is after `--at`".into()))
    } else {
        Ok(())
    }
}

/// Plays it headless, holds it to its hashes or its expectations, and writes the outputs.
fn verify(
    options: &Replay,
    source: &Source,
    read: &[PathBuf],
    mut run: Run,
    last_tick: u64,
) -> Result<()> {
    let (path, name, outputs) = (&options.file, plain(options.file.display()), &options.outputs);
    let mut written = outputs.files(&[&options.picture.shot]);
    written.extend(options.to_script.iter().map(|path| (path, Content::Report)));
    check_script_output(options, source)?;
    protect(read, &written)?;
    let (first_tick, wanted_tick) = (run.sim.tick(), options.at.map_or(u64::MAX, tick_at));
    let damage = source.recording().map_or(Ok(()), |it| it.check_up_to(wanted_tick));
    let picture =
        LastPicture::new(&options.picture, outputs.debug, options.screen.passthrough, &run)?;

    let pictures = Pictures::new(false);
    let mut expectations = match source {
        Source::Script(script) if options.at.is_none() && script.expects_anything() => {
            run.models = run.models.strict();
            Some(Expectations::new(path, script, &run.sim, &pictures)?)
        }
        _ => None,
    };
    expectations.iter_mut().try_for_each(|it| it.observe(&run))?;
    let (mut divergence, mut cause) = (None, None);
    let mut play = |run: &mut Run, until: u64, mut script: Option<&mut ScriptWriter<'_>>| {
        while run.sim.tick() < until {
            stop::check(|| format!("{name} was played only up to tick {}", run.sim.tick()))?;
            run.step(source.inputs().at(run.sim.tick())).or_else(Failure::unless_reader_left)?;
            if divergence.is_none()
                && source.recording().is_some_and(|it| it.disagrees_with(&run.sim))
            {
                divergence = Some(run.sim.tick());
            }
            if divergence.is_some() && cause.is_none() {
                cause = source.recording().and_then(|it| explain(it, &run.sim));
            }
            expectations.iter_mut().try_for_each(|it| it.observe(run))?;
            script.iter_mut().for_each(|script| script.tick(&run.input, &run.sim));
        }
        Result::Ok(())
    };
    play(&mut run, options.from.map_or(0, tick_at), None)?;

    let (app, models) = (run.app, run.models.clone());
    let mut run = Run::new(app, run.sim, outputs, EarlierRecording::Replaced)?.finding(run.models);
    let script_path = options.to_script.as_deref().unwrap_or(Path::new(""));
    let model_name = |it: &Measurements| {
        models.name_from(&app.looks.models, script_path.parent().unwrap_or(script_path), it)
    };
    let (stem, own) =
        (script_path.file_stem().unwrap_or_default().to_string_lossy(), path.to_string_lossy());
    let layout =
        if is_standard_output(script_path) { Layout::OneFile(&own) } else { Layout::Beside(&stem) };
    let mut script =
        options.to_script.is_some().then(|| ScriptWriter::new(&run.sim, layout, &model_name));
    play(&mut run, wanted_tick.min(last_tick), script.as_mut())?;
    run.finish().or_else(Failure::unless_reader_left)?;
    picture.save(&run).or_else(Failure::unless_reader_left)?;

    if let Some(tick) = divergence {
        let watch = watch_command(app.id(), path, tick);
        let cause = cause.unwrap_or(
            "  the part of its state that it holds is the same, as far as it was played".into(),
        );
        return Err(Failure::Check(format!(
            "{name} diverges at tick {tick}\n{cause}\n  watch: {watch}"
        )));
    }
    damage.map_err(|cause| {
        let whole = seconds_at(last_tick);
        Failure::Input(format!(
            "{name}: {cause}\n  help: `--at {whole:.3}` takes the part that is whole"
        ))
    })?;
    let verdict = match (expectations, source.recording()) {
        (Some(expectations), _) => {
            expectations.verdict().map(|()| "played, and met its expectations")?
        }
        (_, Some(recording)) if recording.is_comparable() => "verified",
        _ => "played, with no hashes compared",
    };
    script.map_or(Ok(()), |script| write_script(script_path, script, &run.sim))?;
    let (tick, hash) = (run.sim.tick(), run.sim.hash());
    output::report(
        &written,
        &format!("{name}: ticks {first_tick} to {tick} {verdict}; hash {hash:016x}\n"),
    )
}

/// What differs, if the recording holds this tick's state and something does.
fn explain(recording: &Recording, sim: &Sim) -> Option<String> {
    let found = recording.differences_from(sim).filter(|it| !it.is_empty())?;
    let report = Difference::report(&found, ["recorded", "now"]);
    Some(format!(
        "  it holds its state once a second, and at tick {} this differs:\n{report}",
        sim.tick()
    ))
}

fn check_script_output(options: &Replay, source: &Source) -> Result<()> {
    let Some(script) = &options.to_script else { return Ok(()) };
    let cause = match is_standard_output(script) {
        _ if source.recording().is_none() => {
            format!("{} is a script already", plain(options.file.display()))
        }
        true if options.from.is_some() => {
            "with `--from`, a script needs a snapshot beside it; give `--to-script` a file".into()
        }
        false if script.exists() => {
            format!("{} already exists; choose another name", plain(script.display()))
        }
        _ => return Ok(()),
    };
    Err(Failure::Input(cause))
}

fn write_script(path: &Path, script: ScriptWriter<'_>, end: &Sim) -> Result<()> {
    let (text, beside) = (script.finish(end)).map_err(|cause| {
        Failure::Input(format!("cannot write {}: {cause}", plain(path.display())))
    })?;
    let beside = beside.into_iter().map(|(name, bytes)| (path.with_file_name(name), bytes));
    let files: Vec<_> = beside.chain([(path.to_owned(), text.into_bytes())]).collect();
    output::create_all(&files)?;
    for (path, _) in files.iter().filter(|(path, _)| !is_standard_output(path)) {
        tracing::info!("wrote {}", plain(path.display()));
    }
    Ok(())
}
