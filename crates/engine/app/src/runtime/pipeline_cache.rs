//! Keeps the GPU driver's compiled pipelines in the user's cache folder, so that later runs load
//! sooner.
//!
//! The file is optional: a failure to read, use or write it is not an error.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use onigokko_document::printable;
use onigokko_gpu::Gpu;
use xxhash_rust::xxh3::xxh3_64;

use crate::output;

/// A longer file is ignored and then replaced. A driver never forgets a pipeline, so the file would
/// otherwise grow with each new version of the game's shaders.
const MAX_BYTES: u64 = 32 << 20;
/// The cache is saved during play as well as at the end, because some OpenXR runtimes kill a program
/// that is exiting.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

/// While this lives, a thread saves a device's pipeline cache whenever it has changed. Dropping it
/// saves the cache once more.
pub struct PipelineCacheFile {
    /// The thread ends when the sender is dropped. `None` if nothing is being saved.
    saver: Option<(Sender<()>, JoinHandle<()>)>,
}

impl PipelineCacheFile {
    /// Starts the pipeline cache of `gpu` from the file in the cache folder of `game`. Call this
    /// before creating any pipeline.
    pub fn open(game: &str, gpu: &Gpu) -> Self {
        // Each GPU has its own file, so that a laptop's two GPUs do not replace each other's.
        let name = format!("pipelines-{:016x}.bin", xxh3_64(gpu.name().as_bytes()));
        match dirs::cache_dir() {
            Some(folder) => Self::open_at(folder.join(game).join(name), gpu),
            None => Self { saver: None },
        }
    }

    fn open_at(path: PathBuf, gpu: &Gpu) -> Self {
        let mut saved = read_limited(&path).unwrap_or_default();
        match gpu.start_pipeline_cache(&saved) {
            Ok(true) => tracing::debug!("using the pipelines in {}", printable(path.display())),
            Ok(false) => saved.clear(),
            Err(error) => tracing::debug!("pipelines are not cached: {error}"),
        }

        let gpu = gpu.clone();
        let (sender, owner_is_gone) = mpsc::channel();
        let keep_saving = move || {
            let mut is_last = false;
            while !is_last {
                is_last =
                    owner_is_gone.recv_timeout(SAVE_INTERVAL) != Err(RecvTimeoutError::Timeout);
                if let Err(error) = save_if_changed(&gpu, &path, &mut saved) {
                    tracing::debug!("cannot save {}: {error}", printable(path.display()));
                    return;
                }
            }
        };
        let thread = thread::Builder::new().name("pipeline cache".into()).spawn(keep_saving);
        Self { saver: thread.ok().map(|thread| (sender, thread)) }
    }
}

impl Drop for PipelineCacheFile {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.saver.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}

/// Reads at most [`MAX_BYTES`] of a regular file. A file that is cut short fails its checksum.
fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path.is_file() {
        File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Writes the device's cache to `path`, unless it equals `saved`, which is what the file holds.
fn save_if_changed(gpu: &Gpu, path: &Path, saved: &mut Vec<u8>) -> io::Result<()> {
    if let Some(current) = gpu.save_pipeline_cache().map_err(io::Error::other)?
        && current != *saved
    {
        output::replace(path, &current)?;
        *saved = current;
    }
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_missing_or_damaged_file_is_replaced_and_an_unwritable_folder_is_no_error() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/pipelines.bin");
        let play =
            |path: &Path| drop(PipelineCacheFile::open_at(path.into(), &Gpu::headless().unwrap()));
        let is_usable =
            || Gpu::headless().unwrap().start_pipeline_cache(&fs::read(&path).unwrap()).unwrap();

        play(&path);
        assert!(is_usable());
        fs::write(&path, [0xab; 100]).unwrap();
        play(&path);
        assert!(is_usable());
        // Not even root can make a folder inside a file.
        play(&path.join("pipelines.bin"));
    }
}
