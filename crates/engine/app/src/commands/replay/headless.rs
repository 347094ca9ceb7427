//! `replay` with no screen: plays the run, checks it, and writes the outputs.

use onigokko_document::printable;
use onigokko_replay::Transcript;
use onigokko_replay::script::ScriptWriter;
use onigokko_world::tick_at;

use super::subject::Subject;
use super::{to_script, to_test};
use crate::failure::{Failure, Result};
use crate::options::Replay;
use crate::output;
use crate::runtime::run::Run;
use crate::runtime::shot::LastPicture;
use crate::stop;

/// Plays a recording or a script up to the tick `end` and checks it. Then writes the requested
/// outputs, and prints a summary.
///
/// `subject` supplies each tick's input, and checks the result against the recorded hashes or the
/// script's expectations.
pub fn play(options: &Replay, mut subject: Subject<'_>, mut run: Run, end: u64) -> Result<()> {
    let first_tick = run.sim.tick();
    let debug = options.outputs.debug;
    let picture = LastPicture::new(&options.picture, debug, options.screen.passthrough, &run)?;
    let first_output_tick = options.from.map_or(0, tick_at);
    // Play up to `--from` without writing anything.
    play_until(first_output_tick, options, &mut subject, &mut run, &mut |_| {})?;

    // The outputs begin at `--from`.
    let mut run = Run::new(run.app, run.sim, &options.outputs)?.with_model_search(run.models);
    let mut writer = options.to_script.as_ref().map(|_| ScriptWriter::new(&run.sim));
    let mut transcript = options.to_test.as_ref().map(|_| Transcript::new(&run.sim));
    play_until(end, options, &mut subject, &mut run, &mut |run| {
        if let Some(writer) = &mut writer {
            writer.tick(&run.input, &run.sim);
        }
        if let Some(transcript) = &mut transcript {
            transcript.tick(&run.input, &run.sim);
        }
    })?;
    run.finish().or_else(Failure::unless_reader_left)?;
    picture.save(&run).or_else(Failure::unless_reader_left)?;

    let checked = subject.conclude(options, &run)?;
    if let Subject::Recording { recording, .. } = &mut subject {
        if let Some((path, writer)) = options.to_script.as_ref().zip(writer) {
            to_script::write(path, &writer, &run, recording, &options.file)?;
        }
        if let Some((path, transcript)) = options.to_test.as_ref().zip(transcript) {
            to_test::write(path, transcript, &run, recording, &options.file)?;
        }
    }
    let name = printable(options.file.display());
    let hash = run.sim.hash();
    let summary = format!("{name}: ticks {first_tick} to {end} {checked}; hash {hash:016x}\n");
    output::report(&options.written_files(), &summary)
}

/// Steps `run` up to the tick `end`. `subject`, which is a recording or a script, supplies each
/// input and checks each step. `observe` is called after each step.
fn play_until(
    end: u64,
    options: &Replay,
    subject: &mut Subject<'_>,
    run: &mut Run,
    observe: &mut dyn FnMut(&Run),
) -> Result<()> {
    for tick in run.sim.tick()..end {
        stop::check(|| {
            format!("{} was played only up to tick {tick}", printable(options.file.display()))
        })?;
        run.step(subject.input_at(tick)?).or_else(Failure::unless_reader_left)?;
        subject.check_step(run)?;
        observe(run);
        if options.to_test.is_some() {
            subject.keep_on_course(run)?;
        }
    }
    Ok(())
}
