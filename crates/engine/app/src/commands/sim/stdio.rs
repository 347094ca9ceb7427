//! `sim --stdio`: another program gives a line of inputs, and gets a line of the trace.

use std::io::{self, BufRead, Read, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use onigokko_replay::script::{Lockstep, Request};
use onigokko_replay::{Trace, json};
use onigokko_world::{Command, Sim};

use crate::failure::{Failure, Result};
use crate::options::Simulate;
use crate::output::{Content, is_stream, protect};
use crate::runtime::record::RecordingFile;
use crate::runtime::run::Run;
use crate::runtime::scripted::load_choice;
use crate::runtime::shot::{Camera, Shot, save};
use crate::stop;

/// Room for a scene with its level's triangles.
const LONGEST_LINE: u64 = 256 << 20;
/// While it waits, it looks this often for Ctrl-C, and writes out its recording.
const PATIENCE: Duration = Duration::from_millis(100);
/// It stays awake this long after an answer, since waking a thread takes longer than a small tick.
const SPIN: Duration = Duration::from_micros(500);

/// Serves until the input ends. `first` happens in the first tick, and no picture replaces any of `files`,
/// or a file of a scene that is loaded later.
pub fn serve(
    run: &mut Run,
    options: &Simulate,
    mut first: Vec<Command>,
    mut files: Vec<PathBuf>,
    mut observe: impl FnMut(&Sim),
) -> Result<()> {
    let (app, lines, mut lockstep, mut camera) = (run.app, lines(), Lockstep::default(), None);
    let unwritable = |error| Failure::writing(Path::new("the answer"), error);
    let mut answers = Trace::new(io::BufWriter::new(io::stdout()), NonZeroU64::MAX)
        .with(options.outputs.extras(&app.registry)?);
    observe(&run.sim);
    while !stop::requested() {
        let line = match receive(&lines) {
            Ok(line) => line,
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {
                run.tapes.iter_mut().for_each(RecordingFile::flush);
                run.flush()?;
                continue;
            }
        };
        let reload = &mut |choice: &_| {
            let mut read = Vec::new();
            let scene = load_choice(app, choice, Path::new(""), &options.world, &mut read);
            read.retain(|file| !files.contains(file));
            files.extend(read);
            scene.map_err(|failure| failure.to_string())
        };
        let request = line.and_then(|line| Request::parse(&line, &run.sim, reload));
        let request = request.and_then(|request| {
            let shot = request
                .shot
                .as_ref()
                .map(|path| take_shot(run, options, &mut camera, path.into(), &files));
            shot.transpose().map(|_| request).map_err(|failure| failure.to_string())
        });
        let answered = match request {
            Ok(request) => {
                for mut input in
                    lockstep.inputs(request, run.sim.tick()).take_while(|_| !stop::requested())
                {
                    input.commands.splice(..0, first.drain(..));
                    run.step(input)?;
                    observe(&run.sim);
                    answers.tick(&run.sim).map_err(unwritable)?;
                }
                answers.write(&run.sim).and_then(|()| answers.flush())
            }
            Err(error) => writeln!(io::stdout(), "{{\"error\":{}}}", json(&error)),
        };
        match answered.map_err(unwritable) {
            Err(Failure::ReaderLeft) => break,
            outcome => outcome?,
        }
    }
    run.finish()
}

fn receive<T>(lines: &Receiver<T>) -> std::result::Result<T, RecvTimeoutError> {
    let started = Instant::now();
    while started.elapsed() < SPIN {
        match lines.try_recv() {
            Ok(line) => return Ok(line),
            Err(_) => thread::yield_now(),
        }
    }
    lines.recv_timeout(PATIENCE)
}

fn take_shot(
    run: &Run,
    options: &Simulate,
    camera: &mut Option<Camera>,
    path: PathBuf,
    files: &[PathBuf],
) -> Result<()> {
    if is_stream(&path) {
        return Err(Failure::Input("`shot` must name a file".into()));
    }
    protect(files, &[(&path, Content::Picture)])?;
    let (size, stereo) = (options.picture.size, options.picture.stereo);
    let shot = Shot {
        size,
        stereo,
        debug: options.outputs.debug,
        passthrough: options.passthrough,
        language: options.picture.language.unwrap_or_default(),
    };
    let ready = camera.take().map_or_else(|| Camera::new(shot, run), Ok)?;
    save(&camera.insert(ready).take(run)?, &path)
}

/// Standard input, read by a thread, since no signal ends a wait for it.
fn lines() -> Receiver<std::result::Result<Vec<u8>, String>> {
    let (sender, lines) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            let mut line = Vec::new();
            let line = match input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
                Ok(0) | Err(_) => break,
                Ok(length) if length as u64 == LONGEST_LINE => {
                    if !line.ends_with(b"\n") {
                        input.skip_until(b'\n').ok();
                    }
                    Err(format!("this line is longer than {} MiB", LONGEST_LINE >> 20))
                }
                Ok(_) if line.trim_ascii().is_empty() => {
                    Err("this line is empty; `{}` runs one tick".into())
                }
                Ok(_) => Ok(line),
            };
            if sender.send(line).is_err() {
                break;
            }
        }
    });
    lines
}
