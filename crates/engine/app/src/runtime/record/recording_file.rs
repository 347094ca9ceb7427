//! A recording on its way to a file, written off the frame thread.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

use onigokko_replay::recording::{Recorder, beginning};
use onigokko_world::{Input, Sim, TICKS_PER_SECOND};

use crate::failure::{Failure, Result};
use crate::output::{self, Deferred};

/// Half a second is the most that a kill can lose.
const TICKS_A_CHUNK: usize = TICKS_PER_SECOND as usize / 2;
/// Chunks that may wait for a stalled disk before the game does: half an hour.
const LONGEST_BACKLOG: usize = 3600;
/// Buffers that go to the writer and come back, so that a frame allocates none.
const SPARE_BUFFERS: usize = 4;
const BYTES_A_BUFFER: usize = 32 << 10;

type Writer = JoinHandle<Result<()>>;

/// A recording in progress. Dropping it, as a panic does too, writes the rest.
pub struct RecordingFile {
    recorder: Recorder,
    writer: Option<(SyncSender<Vec<u8>>, Writer)>,
    spare: Receiver<Vec<u8>>,
    has_ticks: bool,
    /// A flight recorder's lock, which keeps other games off its file.
    pub(super) claim: Option<File>,
}

impl RecordingFile {
    /// A recording that is already in the file is moved aside, since it may never be made again.
    pub fn to_file(path: &Path, sim: &Sim) -> io::Result<Self> {
        let own = path.to_owned();
        let open = move || output::move_aside(&own).and_then(|()| output::open(&own));
        Self::writing(Deferred::new(open), path, sim)
    }

    /// Nothing is written before the first chunk or [`Self::finish`]. `path` is what a warning calls it.
    pub fn writing(
        mut out: impl Write + Send + 'static,
        path: &Path,
        sim: &Sim,
    ) -> io::Result<Self> {
        let ((sender, chunks), path) = (mpsc::sync_channel(LONGEST_BACKLOG), path.to_owned());
        let (returns, spare) = mpsc::sync_channel(SPARE_BUFFERS);
        while returns.try_send(Vec::with_capacity(BYTES_A_BUFFER)).is_ok() {}
        let mut beginning = beginning(sim);
        let write = move |chunk: Vec<u8>| {
            out.write_all(&std::mem::take(&mut beginning))?;
            out.write_all(&chunk)?;
            returns.try_send(chunk).ok();
            out.flush()
        };
        let thread = thread::Builder::new().name("recorder".into()).spawn(move || {
            chunks.into_iter().try_for_each(write).map_err(|error| {
                tracing::warn!(
                    "the recording {} stops here, and the game goes on: {error}",
                    path.display()
                );
                Failure::writing(&path, error)
            })
        })?;
        Ok(Self {
            recorder: Recorder::default(),
            writer: Some((sender, thread)),
            spare,
            has_ticks: false,
            claim: None,
        })
    }

    pub fn before_step(&mut self, input: &Input) {
        self.recorder.input(input);
    }

    pub fn after_step(&mut self, sim: &Sim) {
        self.recorder.outcome(sim);
        self.has_ticks = true;
        if self.recorder.waiting_ticks() >= TICKS_A_CHUNK {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        if self.recorder.waiting_ticks() > 0 {
            let mut chunk = self.spare.try_recv().unwrap_or_default();
            chunk.clear();
            self.recorder.drain_into(&mut chunk);
            self.send(chunk);
        }
    }

    /// Writes the rest. One that was asked for is written even with no ticks, and fails if it is not whole.
    pub fn finish(&mut self, sim: &Sim) -> Result<()> {
        if self.claim.is_none() || self.has_ticks {
            let mut chunk = Vec::new();
            self.flush();
            if self.has_ticks {
                self.recorder.sample(sim);
            }
            self.recorder.drain_into(&mut chunk);
            self.send(chunk);
        }
        if self.claim.is_some() {
            self.close().ok();
            return Ok(());
        }
        self.close().or_else(Failure::unless_reader_left)
    }

    fn close(&mut self) -> Result<()> {
        self.flush();
        let Some((sender, thread)) = self.writer.take() else { return Ok(()) };
        drop(sender);
        thread.join().unwrap_or(Ok(()))
    }

    /// A writer that has stopped has already said why.
    fn send(&self, chunk: Vec<u8>) {
        if let Some((sender, _)) = &self.writer {
            sender.send(chunk).ok();
        }
    }
}

impl Drop for RecordingFile {
    fn drop(&mut self) {
        self.close().ok();
    }
}
