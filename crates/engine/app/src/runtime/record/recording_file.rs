//! Writes a recording to a file on a background thread, so that the disk never delays a frame.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

use onigokko_replay::recording::{Recorder, beginning};
use onigokko_world::{Input, Sim, TICKS_PER_SECOND};

use crate::failure::{Failure, Result};
use crate::output::{self, Deferred};

/// Half a second, which is the most that is lost if the process is killed.
const TICKS_PER_CHUNK: usize = TICKS_PER_SECOND as usize / 2;
/// Half an hour of chunks can queue up behind a stalled disk before the game blocks.
const MAX_QUEUED_CHUNKS: usize = 3600;
/// The writer hands its buffers back for reuse, so that frames do not allocate.
const SPARE_BUFFERS: usize = 4;
const BUFFER_BYTES: usize = 32 << 10;

type Writer = JoinHandle<Result<()>>;

/// A recording in progress. Dropping it writes the remaining ticks, even during a panic.
pub struct RecordingFile {
    recorder: Recorder,
    writer: Option<(SyncSender<Vec<u8>>, Writer)>,
    spare_buffers: Receiver<Vec<u8>>,
    has_ticks: bool,
    /// Only the flight recorder has this lock, which stops other running games from using its file.
    pub(super) lock: Option<File>,
}

impl RecordingFile {
    /// Records to `path`. An existing recording there is moved aside, because it may be
    /// irreplaceable.
    pub fn to_file(path: &Path, sim: &Sim) -> io::Result<Self> {
        let path_to_open = path.to_owned();
        let open =
            move || output::move_aside(&path_to_open).and_then(|()| output::open(&path_to_open));
        Self::to_writer(Deferred::new(open), path, sim)
    }

    /// Starts a recording of `sim`, with a background thread that writes it to `out`. `path` is
    /// used only in messages.
    ///
    /// The game sends the thread chunks of ticks, and the thread sends each buffer back for reuse.
    /// Nothing is written until the first chunk or [`Self::finish`].
    pub fn to_writer(
        mut out: impl Write + Send + 'static,
        path: &Path,
        sim: &Sim,
    ) -> io::Result<Self> {
        let path = path.to_owned();
        let (sender, chunks) = mpsc::sync_channel(MAX_QUEUED_CHUNKS);
        let (returned_buffers, spare_buffers) = mpsc::sync_channel(SPARE_BUFFERS);
        // Fill the pool of spare buffers.
        while returned_buffers.try_send(Vec::with_capacity(BUFFER_BYTES)).is_ok() {}

        // The header goes out with the first chunk, and is empty after that.
        let mut header = beginning(sim);
        let write = move |chunk: Vec<u8>| {
            out.write_all(&std::mem::take(&mut header))?;
            out.write_all(&chunk)?;
            returned_buffers.try_send(chunk).ok();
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
            spare_buffers,
            has_ticks: false,
            lock: None,
        })
    }

    /// Records a step's input. It is recorded first, so that an input that crashes the game is
    /// kept.
    pub fn before_step(&mut self, input: &Input) {
        self.recorder.input(input);
    }

    /// Records the step's outcome, and sends a chunk to the writer thread once enough ticks are
    /// waiting.
    pub fn after_step(&mut self, sim: &Sim) {
        self.recorder.outcome(sim);
        self.has_ticks = true;
        if self.recorder.waiting_ticks() >= TICKS_PER_CHUNK {
            self.flush();
        }
    }

    /// Sends the buffered ticks to the writer thread.
    pub fn flush(&mut self) {
        if self.recorder.waiting_ticks() > 0 {
            let mut chunk = self.spare_buffers.try_recv().unwrap_or_default();
            chunk.clear();
            self.recorder.drain_into(&mut chunk);
            self.send(chunk);
        }
    }

    /// Writes the remaining ticks and closes the file.
    ///
    /// A recording that the user asked for is written even if it has no ticks, and a failure to
    /// write it is an error. The flight recorder skips an empty run, and ignores failures.
    pub fn finish(&mut self, sim: &Sim) -> Result<()> {
        // The flight recorder is the automatic recording of every run. Only it holds a file lock.
        let is_flight_recorder = self.lock.is_some();
        if !is_flight_recorder || self.has_ticks {
            // End with a sample of the final state. The chunk is sent even if it is empty, because
            // the first chunk is what writes the header.
            let mut chunk = Vec::new();
            self.flush();
            if self.has_ticks {
                self.recorder.sample(sim);
            }
            self.recorder.drain_into(&mut chunk);
            self.send(chunk);
        }

        if is_flight_recorder {
            self.close().ok();
            return Ok(());
        }
        // A closed pipe, as when the reading program has exited, is not an error.
        self.close().or_else(Failure::unless_reader_left)
    }

    /// Sends the buffered ticks, waits for the writer thread to end, and returns its result.
    fn close(&mut self) -> Result<()> {
        self.flush();
        let Some((sender, thread)) = self.writer.take() else { return Ok(()) };
        drop(sender);
        thread.join().unwrap_or(Ok(()))
    }

    /// Queues `chunk` for the writer thread. A failure is ignored, because a writer that has
    /// stopped has already logged the cause.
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
