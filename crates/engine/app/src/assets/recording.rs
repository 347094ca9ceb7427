//! A recording on disk, read as it is played.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use onigokko_document::printable;
use onigokko_replay::recording::{MAX_BYTES, RecordedTick, RecordingReader, Start, Verdict};
use onigokko_world::{Input, Registry, Scene, Sim};

use crate::failure::{Failure, Result};

/// A [`RecordingReader`] whose errors name its file.
pub struct OpenRecording {
    name: String,
    reader: RecordingReader<BufReader<File>>,
}

impl OpenRecording {
    /// Opens a recording, and reads enough of it to play up to `wanted_tick`.
    ///
    /// A damaged recording still opens, but can be played only up to the damage. The caller must
    /// check for that with [`Self::check_up_to`].
    pub fn open(path: &Path, registry: &Registry, wanted_tick: u64) -> Result<Self> {
        let name = printable(path.display());
        let file = open_seekable(path)
            .map_err(|error| Failure::Input(format!("cannot read {name}: {error}")))?;
        let reader = RecordingReader::open(BufReader::new(file), registry, wanted_tick)
            .map_err(|cause| failure(&name, &cause))?;
        for note in reader.notes() {
            tracing::warn!("{name}: {note}");
        }
        Ok(Self { name, reader })
    }

    /// The state that the recorded run starts from, such as its scene and its first tick.
    pub fn start(&self) -> &Start {
        &self.reader.start
    }

    /// The last tick that can be played.
    ///
    /// [`Self::open`] may stop reading soon after its `wanted_tick`. The result is then a tick
    /// beyond `wanted_tick`, and not the recording's true end.
    pub fn last_tick(&self) -> u64 {
        self.reader.last_tick()
    }

    /// Fails if damage has destroyed any part of the run before `tick`.
    pub fn check_up_to(&self, tick: u64) -> Result<()> {
        self.reader.check_up_to(tick).map_err(|cause| failure(&self.name, &cause))
    }

    /// The recorded input and hashes of the step that starts at tick `number`.
    pub fn tick(&mut self, number: u64) -> Result<&RecordedTick> {
        self.reader.tick(number).map_err(|cause| failure(&self.name, &cause))
    }

    pub fn input_at(&mut self, tick: u64) -> Result<Input> {
        Ok(self.tick(tick)?.input.clone())
    }

    /// The sample of the world's state that the recording holds for `tick`, if any.
    pub fn sample(&mut self, tick: u64) -> Result<Option<Vec<u8>>> {
        self.reader.sample(tick).map_err(|cause| failure(&self.name, &cause))
    }

    /// Compares the step that `sim` has just made with the recorded step, and updates `verdict`
    /// with the result. A mismatch is not an error: this fails only if the file cannot be read.
    pub fn verify_step(&mut self, verdict: &mut Verdict, sim: &Sim) -> Result<()> {
        verdict.observe(&mut self.reader, sim).map_err(|cause| failure(&self.name, &cause))
    }

    /// Each scene that the run loads before the tick `end`, with the tick whose step loads it.
    pub fn loads_before(&mut self, end: u64) -> Result<Vec<(u64, Arc<Scene>)>> {
        self.reader.loads_before(end).map_err(|cause| failure(&self.name, &cause))
    }

    /// The run's first scene, and each scene that it loads before the tick `end`.
    pub fn scenes_before(&mut self, end: u64) -> Result<Vec<Arc<Scene>>> {
        let loaded = self.loads_before(end)?.into_iter().map(|(_, scene)| scene);
        Ok([Arc::clone(&self.start().scene)].into_iter().chain(loaded).collect())
    }

    /// Returns the bytes of a shortened copy of this recording, which can still be played up to the
    /// tick `end`. A script that starts in mid-run plays such a copy to reach its first tick.
    pub fn lead_in(&mut self, end: u64) -> Result<Vec<u8>> {
        self.reader.lead_in(end).map_err(|cause| failure(&self.name, &cause))
    }
}

/// An input error that gives `cause`, prefixed with the recording's file `name`.
fn failure(name: &str, cause: &str) -> Failure {
    Failure::Input(format!("{name}: {cause}"))
}

/// Opens a file for random access. A pipe is first copied to a temporary file.
fn open_seekable(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.is_file() {
        return Ok(file);
    }

    let mut source = file.take(MAX_BYTES + 1);
    let mut start = Vec::new();
    source.by_ref().take(64).read_to_end(&mut start)?;
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut &start[..], &mut copy)?;
    // Copy the rest only if this is a recording. Other input, such as an endless device, is then
    // refused by its first bytes.
    if onigokko_replay::recording::is_recording(&start) {
        io::copy(&mut source, &mut copy)?;
    }
    Ok(copy)
}
