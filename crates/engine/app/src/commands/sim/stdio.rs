//! `sim --stdio`: another program sends a line of inputs, and receives a line of the trace in
//! reply.

use std::io::{self, BufRead, Read, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use onigokko_replay::script::{Lockstep, Request};
use onigokko_replay::steps::{Driver, Turn};
use onigokko_replay::{Subject, Trace, to_json};
use onigokko_world::{Command, Input, Sim};

use crate::failure::{Failure, Result};
use crate::options::Simulate;
use crate::output::{OutputKind, check_outputs, is_stream};
use crate::runtime::run::Run;
use crate::runtime::scripted::load_choice;
use crate::runtime::shot::{Camera, Shot, save};
use crate::stop;

/// Large enough for a request that holds a scene with its level's triangles.
const MAX_LINE_BYTES: u64 = 256 << 20;
/// While waiting for input, the server checks for Ctrl-C and flushes its recording this often.
const IDLE_INTERVAL: Duration = Duration::from_millis(100);
/// The server spins this long before it sleeps, because waking a thread takes longer than a small
/// tick.
const SPIN_TIME: Duration = Duration::from_micros(500);

/// Answers each line of standard input with a line of the trace, or with an error, until the input
/// ends.
///
/// `first_commands` are added to the first tick. `files` are the files that a requested picture
/// must not overwrite. `observe` is called at the start and after each tick.
pub fn serve(
    run: &mut Run,
    options: &Simulate,
    mut first_commands: Vec<Command>,
    mut files: Vec<PathBuf>,
    mut observe: impl FnMut(&Sim),
) -> Result<()> {
    let lines = spawn_line_reader();
    // This expands each request into the inputs of the ticks that it asks for.
    let mut lockstep = Lockstep::default();
    let mut driver = Driver::new(lockstep.held());
    let mut camera = None;
    let unwritable = |error| Failure::writing(Path::new("the answer"), error);
    // A `Trace` normally writes a line every so many ticks. With the largest possible interval it
    // never does so by itself, and the loop below writes exactly one line for each request.
    let mut answers = Trace::new(io::BufWriter::new(io::stdout()), NonZeroU64::MAX)
        .with(options.outputs.extras(&run.app.registry)?);
    observe(&run.sim);

    while !stop::requested() {
        let line = match receive(&lines) {
            Ok(line) => line,
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {
                run.flush_recordings();
                run.flush_trace()?;
                continue;
            }
        };

        // A request's picture is taken before its ticks run.
        let request = line
            .and_then(|line| parse_request(&line, run, options, &mut files))
            .and_then(|request| {
                if let Some(path) = &request.shot {
                    take_shot(run, options, &mut camera, path.into(), &files)
                        .map_err(|failure| failure.to_string())?;
                }
                Ok(request)
            });

        let mut play = |run: &mut Run, driver: &mut Driver, mut input: Input| {
            // Prepend the first commands. Draining them leaves none for later ticks.
            input.commands.splice(..0, first_commands.drain(..));
            run.step(input)?;
            observe(&run.sim);
            driver.observe(&run.sim);
            answers.tick(&run.sim).map_err(unwritable)
        };
        let outcome = match request {
            Ok(request) => carry_out(request, run, &mut lockstep, &mut driver, &mut play)?,
            Err(error) => Err(error),
        };
        let answered = match outcome {
            Ok(()) => answers.write(&run.sim).and_then(|()| answers.flush()),
            Err(error) => writeln!(io::stdout(), "{{\"error\":{}}}", to_json(&error)),
        };
        match answered.map_err(unwritable) {
            Err(Failure::ReaderLeft) => break,
            outcome => outcome?,
        }
    }
    run.finish()
}

/// Runs the ticks of one request, by calling `play` for each. The inner error says why the request's
/// step could not be done.
fn carry_out(
    mut request: Request,
    run: &mut Run,
    lockstep: &mut Lockstep,
    driver: &mut Driver,
    play: &mut dyn FnMut(&mut Run, &mut Driver, Input) -> Result<()>,
) -> Result<std::result::Result<(), String>> {
    let Some(step) = request.step.take() else {
        for input in lockstep.inputs(request, run.sim.tick()).take_while(|_| !stop::requested()) {
            play(run, driver, input)?;
        }
        driver.take_over(lockstep.held());
        return Ok(Ok(()));
    };

    while !stop::requested() {
        match driver.perform(&step, &run.sim) {
            Turn::Play(input) => play(run, driver, lockstep.adopt(*input))?,
            Turn::Done | Turn::GivenUp => break,
            Turn::Failed(failure) if failure.subject == Subject::Action => {
                return Ok(Err(failure.actual));
            }
            Turn::Failed(failure) => {
                return Ok(Err(format!(
                    "expected {}; actual: {}",
                    failure.expected, failure.actual
                )));
            }
        }
    }
    Ok(Ok(()))
}

/// Parses one request. If it loads a scene, that scene's files are added to `files`.
fn parse_request(
    line: &[u8],
    run: &Run,
    options: &Simulate,
    files: &mut Vec<PathBuf>,
) -> std::result::Result<Request, String> {
    let load_scene = &mut |choice: &_| {
        let mut read = Vec::new();
        let scene = load_choice(run.app, choice, Path::new(""), &options.world, &mut read);
        read.retain(|file| !files.contains(file));
        files.extend(read);
        scene.map_err(|failure| failure.to_string())
    };
    Request::parse(line, &run.sim, load_scene)
}

/// Waits for the next line. It polls for [`SPIN_TIME`], and then blocks for at most
/// [`IDLE_INTERVAL`].
fn receive<T>(lines: &Receiver<T>) -> std::result::Result<T, RecvTimeoutError> {
    let started = Instant::now();
    while started.elapsed() < SPIN_TIME {
        match lines.try_recv() {
            Ok(line) => return Ok(line),
            Err(_) => thread::yield_now(),
        }
    }
    lines.recv_timeout(IDLE_INTERVAL)
}

/// Saves a picture of the run. `camera` is created on first use, so that only pictures need a GPU.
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
    check_outputs(files, &[(&path, OutputKind::Picture)])?;

    let shot = Shot {
        size: options.picture.size,
        stereo: options.picture.stereo,
        debug: options.outputs.debug,
        passthrough: options.passthrough,
        language: options.picture.language.unwrap_or_default(),
        viewpoint: Default::default(),
    };
    let camera = match camera {
        Some(camera) => camera,
        None => camera.insert(Camera::new(shot, run)?),
    };
    save(&camera.take(run)?, &path)
}

/// Reads lines from standard input on another thread, because a signal cannot interrupt that wait.
fn spawn_line_reader() -> Receiver<std::result::Result<Vec<u8>, String>> {
    let (sender, lines) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            let mut line = Vec::new();
            let line = match input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
                Ok(0) | Err(_) => break,
                Ok(length) if length as u64 == MAX_LINE_BYTES => {
                    // Discard the rest of the line, so that it is not taken for another request.
                    if !line.ends_with(b"\n") {
                        input.skip_until(b'\n').ok();
                    }
                    Err(format!("this line is longer than {} MiB", MAX_LINE_BYTES >> 20))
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
