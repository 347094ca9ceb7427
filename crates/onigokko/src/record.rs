//! Recordings on disk, written off the frame thread: `--record`, and the flight recorder.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

use onigokko_replay::recording::{Recorder, beginning};
use onigokko_sim::{Input, Sim, TICKS_PER_SECOND};

use crate::failure::{Failure, Result};
use crate::output::replace;

/// Half a second is the most that a kill can lose.
const TICKS_A_CHUNK: usize = TICKS_PER_SECOND as usize / 2;
/// The flight recorder keeps between one and two of these: five to ten minutes.
const TICKS_A_LEG: u64 = 300 * TICKS_PER_SECOND as u64;

/// Chunks that may wait for a stalled disk before the game does: half an hour.
const LONGEST_BACKLOG: usize = 3600;
/// Buffers that go to the writer and come back, so that a frame allocates none.
const SPARE_BUFFERS: usize = 4;
const BYTES_A_BUFFER: usize = 16 << 10;

enum Message {
    Ticks(Vec<u8>),
    /// A beginning for the ticks that follow. What came before the last one may now be forgotten.
    Leg(Vec<u8>),
}

/// A recording in progress. Dropping it, as a panic does too, writes the rest.
pub struct Tape {
    recorder: Recorder,
    ticks_a_leg: Option<u64>,
    writer: Option<(SyncSender<Message>, JoinHandle<Result<()>>)>,
    spare: Receiver<Vec<u8>>,
    /// The lock that keeps another game's flight recorder off this one's file.
    claim: Option<File>,
}

impl Tape {
    pub fn whole(path: &Path, sim: &Sim) -> io::Result<Self> {
        Self::writing(File::create(path)?, path, sim)
    }

    /// `path` is what a warning calls it.
    pub fn writing(
        mut out: impl Write + Send + 'static,
        path: &Path,
        sim: &Sim,
    ) -> io::Result<Self> {
        let tape =
            Self::spawn(path, None, move |(Message::Ticks(bytes) | Message::Leg(bytes))| {
                out.write_all(bytes)
            })?;
        tape.send(Message::Leg(beginning(sim)));
        Ok(tape)
    }

    /// Keeps the latest run in the user's state folder, and has a crash say so.
    pub fn flight_recorder(sim: &Sim) -> Option<Self> {
        let folder = dirs::state_dir().or_else(dirs::data_local_dir)?.join("onigokko");
        let kept = free_name(&folder).and_then(|(path, claim)| {
            let mut tape = Self::bounded(path.clone(), sim, TICKS_A_LEG)?;
            tape.claim = Some(claim);
            Ok((path, tape))
        });
        let (path, tape) = kept
            .inspect_err(|error| {
                tracing::warn!("this run is not kept in {}: {error}", folder.display())
            })
            .ok()?;
        tracing::info!("this run is kept in {}", path.display());
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            writeln!(
                io::stderr(),
                "The run up to this crash is in {0}. See it again with: onigokko replay {0}",
                path.display()
            )
            .ok();
        }));
        Some(tape)
    }

    fn bounded(path: PathBuf, sim: &Sim, ticks_a_leg: u64) -> io::Result<Self> {
        let mut leg = beginning(sim);
        let (mut file, shown) = (replace(&path, &leg)?, path.clone());
        Self::spawn(&shown, Some(ticks_a_leg), move |message| match message {
            Message::Ticks(bytes) => {
                leg.extend_from_slice(bytes);
                file.write_all(bytes)
            }
            Message::Leg(next) => {
                replace(&path, &std::mem::replace(&mut leg, std::mem::take(next)))
                    .map(|shorter| file = shorter)
            }
        })
    }

    fn spawn(
        path: &Path,
        ticks_a_leg: Option<u64>,
        mut write: impl FnMut(&mut Message) -> io::Result<()> + Send + 'static,
    ) -> io::Result<Self> {
        let ((sender, messages), path) = (mpsc::sync_channel(LONGEST_BACKLOG), path.to_owned());
        let (returns, spare) = mpsc::sync_channel(SPARE_BUFFERS);
        while returns.try_send(Vec::with_capacity(BYTES_A_BUFFER)).is_ok() {}
        let write = move |mut message| {
            write(&mut message)?;
            if let Message::Ticks(buffer) = message {
                returns.try_send(buffer).ok();
            }
            io::Result::Ok(())
        };
        let thread = thread::Builder::new().name("recorder".into()).spawn(move || {
            messages.into_iter().try_for_each(write).map_err(|error| {
                tracing::warn!(
                    "the recording {} stops here, and the game goes on: {error}",
                    path.display()
                );
                Failure::writing(&path, error)
            })
        })?;
        Ok(Self {
            recorder: Recorder::default(),
            ticks_a_leg,
            writer: Some((sender, thread)),
            spare,
            claim: None,
        })
    }

    pub fn before_step(&mut self, input: &Input) {
        self.recorder.input(input);
    }

    pub fn after_step(&mut self, sim: &Sim) {
        self.recorder.outcome(sim);
        let ends_a_leg = self.ticks_a_leg.is_some_and(|ticks| sim.tick().is_multiple_of(ticks));
        if ends_a_leg || self.recorder.waiting_ticks() >= TICKS_A_CHUNK {
            self.flush();
        }
        if ends_a_leg {
            self.send(Message::Leg(beginning(sim)));
        }
    }

    pub fn flush(&mut self) {
        if self.recorder.waiting_ticks() > 0 {
            let mut chunk = self.spare.try_recv().unwrap_or_default();
            chunk.clear();
            self.recorder.drain_into(&mut chunk);
            self.send(Message::Ticks(chunk));
        }
    }

    /// Writes the rest. It fails if a recording that was asked for is not whole.
    pub fn finish(&mut self) -> Result<()> {
        self.flush();
        let Some((sender, thread)) = self.writer.take() else { return Ok(()) };
        drop(sender);
        let was_asked_for = self.ticks_a_leg.is_none();
        let outcome = thread.join().ok().filter(|_| was_asked_for).unwrap_or(Ok(()));
        outcome.or_else(Failure::unless_reader_left)
    }

    /// A writer that has stopped has already said why.
    fn send(&self, message: Message) {
        if let Some((sender, _)) = &self.writer {
            sender.send(message).ok();
        }
    }
}

/// `latest.onirec`, or while other games have that, `latest-2.onirec` and so on.
fn free_name(folder: &Path) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder)?;
    let (mut path, mut number) = (folder.join("latest.onirec"), 1);
    loop {
        let claim = File::create(path.with_extension("lock"))?;
        if !matches!(claim.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok((path, claim));
        }
        number += 1;
        path = folder.join(format!("latest-{number}.onirec"));
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.finish().ok();
    }
}

#[cfg(test)]
mod tests {
    use onigokko_replay::Recording;

    use super::*;
    use crate::load::SceneSource;

    /// It runs itself again, since the hook and the state folder belong to a whole process.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_crash_says_where_its_run_is_kept() {
        const CRASH: &str = "ONIGOKKO_TEST_CRASH";
        if std::env::var_os(CRASH).is_some() {
            let sim = Sim::new(
                SceneSource::new("oni", Path::new(""), &[]).load(&mut Vec::new()).unwrap().scene,
                0,
            );
            let mut tape = Tape::flight_recorder(&sim).unwrap();
            tape.before_step(&Input::default());
            panic!("in the first step");
        }
        let folder = tempfile::tempdir().unwrap();
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        again
            .args(["a_crash_says_where", "--nocapture"])
            .env(CRASH, "")
            .env("XDG_STATE_HOME", folder.path());
        let (said, path) =
            (again.output().unwrap().stderr, folder.path().join("onigokko/latest.onirec"));
        assert!(
            String::from_utf8_lossy(&said).contains(&format!("onigokko replay {}", path.display()))
        );
        assert_eq!(Recording::parse(&fs::read(path).unwrap()).unwrap().last_tick, 1);
    }

    #[test]
    fn two_games_at_once_keep_their_runs_in_two_files() {
        let folder = tempfile::tempdir().unwrap();
        let [(first, _), (second, _)] = &[(); 2].map(|()| free_name(folder.path()).unwrap());
        assert!(first.ends_with("latest.onirec") && second.ends_with("latest-2.onirec"));
    }

    #[test]
    fn the_flight_recorder_keeps_the_last_legs_from_a_snapshot_and_the_input_of_a_crash() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("latest.onirec");
        let mut sim = Sim::new(
            SceneSource::new("garden", Path::new(""), &[]).load(&mut Vec::new()).unwrap().scene,
            3,
        );
        let mut tape = Tape::bounded(path.clone(), &sim, 100).unwrap();
        for _ in 0..430 {
            tape.before_step(&Input::default());
            sim.step(&Input::default());
            tape.after_step(&sim);
        }
        tape.before_step(&Input { pointing: true, ..Input::default() });
        drop(tape);

        let recording = Recording::parse(&fs::read(path).unwrap()).unwrap();
        assert_eq!(
            (recording.first_tick, recording.last_tick, recording.inputs.at(430).pointing),
            (300, 431, true)
        );
        let mut again = recording.start();
        for tick in 300..430 {
            again.step(&recording.inputs.at(tick));
            assert!(!recording.disagrees_with(&again));
        }
        assert_eq!(again.hash(), sim.hash());
    }
}
