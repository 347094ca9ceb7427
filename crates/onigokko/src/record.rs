//! Recordings on disk, written off the frame thread: `--record`, and the flight recorder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use onigokko_replay::recording::{Recorder, beginning};
use onigokko_sim::{Input, Sim, TICKS_PER_SECOND};

/// Half a second is the most that a kill can lose.
const TICKS_A_CHUNK: usize = TICKS_PER_SECOND as usize / 2;
/// The flight recorder keeps between one and two of these: five to ten minutes.
const TICKS_A_LEG: u64 = 300 * TICKS_PER_SECOND as u64;

enum Message {
    Ticks(Vec<u8>),
    /// A beginning for the ticks that follow. What came before the last one may now be forgotten.
    Leg(Vec<u8>),
}

/// A recording in progress. Dropping it, as a panic does too, writes the rest.
pub struct Tape {
    recorder: Recorder,
    ticks_a_leg: Option<u64>,
    writer: Option<(Sender<Message>, JoinHandle<()>)>,
}

impl Tape {
    pub fn whole(path: &Path, sim: &Sim) -> io::Result<Self> {
        let mut file = File::create(path)?;
        let tape =
            Self::spawn(path, None, move |(Message::Ticks(bytes) | Message::Leg(bytes))| {
                file.write_all(&bytes)
            })?;
        tape.send(Message::Leg(beginning(sim)));
        Ok(tape)
    }

    /// Keeps the latest run in the user's state folder, and has a crash say so.
    pub fn flight_recorder(sim: &Sim) -> Option<Self> {
        let folder = dirs::state_dir().or_else(dirs::data_local_dir)?.join("onigokko");
        let path = folder.join("latest.onirec");
        let tape = fs::create_dir_all(&folder)
            .and_then(|()| Self::bounded(path.clone(), sim, TICKS_A_LEG));
        let tape = tape
            .inspect_err(|error| {
                tracing::warn!("this run is not kept in {}: {error}", path.display())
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
                leg.extend(&bytes);
                file.write_all(&bytes)
            }
            Message::Leg(next) => {
                replace(&path, &std::mem::replace(&mut leg, next)).map(|shorter| file = shorter)
            }
        })
    }

    fn spawn(
        path: &Path,
        ticks_a_leg: Option<u64>,
        write: impl FnMut(Message) -> io::Result<()> + Send + 'static,
    ) -> io::Result<Self> {
        let ((sender, messages), path) = (mpsc::channel(), path.to_owned());
        let thread = thread::Builder::new().name("recorder".into()).spawn(move || {
            if let Err(error) = messages.into_iter().try_for_each(write) {
                tracing::warn!(
                    "the recording {} stops here, and the game goes on: {error}",
                    path.display()
                );
            }
        })?;
        Ok(Self { recorder: Recorder::default(), ticks_a_leg, writer: Some((sender, thread)) })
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
            let chunk = self.recorder.take();
            self.send(Message::Ticks(chunk));
        }
    }

    /// A writer that has stopped has already said why.
    fn send(&self, message: Message) {
        if let Some((sender, _)) = &self.writer {
            sender.send(message).ok();
        }
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.flush();
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}

/// Swaps in a new file at once, so that neither a kill nor a second game leaves a mixture.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    let file = fs::write(&draft, bytes).and_then(|()| File::options().append(true).open(&draft));
    file.and_then(|file| fs::rename(&draft, path).map(|()| file))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
}

#[cfg(test)]
mod tests {
    use onigokko_replay::Recording;

    use super::*;
    use crate::load::Source;

    #[test]
    fn the_flight_recorder_keeps_the_last_legs_from_a_snapshot_and_the_input_of_a_crash() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("latest.onirec");
        let mut sim = Sim::new(
            Source::new("garden", Path::new(""), &[]).load(&mut Vec::new()).unwrap().scene,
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
