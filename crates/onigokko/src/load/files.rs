//! Reading the user's files, and keeping a run from writing over them.

use std::fs::File;
use std::io::Read;
use std::path::{self, Path, PathBuf};

use onigokko_document::plain;

use crate::failure::{Failure, Result};

/// Reads a script or a recording.
pub fn read_whole(path: &Path) -> Result<Vec<u8>> {
    read_up_to(path, onigokko_document::MAX_BYTES)
}

/// Reads to a byte past the limit, so that the file's parser can refuse it.
pub fn read_up_to(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes)
        .map_err(|error| Failure::Input(format!("cannot read {}: {error}", plain(path.display()))))
}

/// Refuses to write over a file that the run reads, or to write two things to one file.
pub fn protect<'a>(
    inputs: &[PathBuf],
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let read: Vec<_> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    let mut written = Vec::new();
    for output in outputs {
        let Ok(real) = output.canonicalize().or_else(|_| path::absolute(output)) else { continue };
        let is_a_stream = real.metadata().is_ok_and(|it| !it.is_file());
        let victim = match (read.contains(&real), written.contains(&real) && !is_a_stream) {
            (true, _) => "a file that this run reads",
            (_, true) => "another of this run's outputs",
            _ => {
                written.push(real);
                continue;
            }
        };
        let output = plain(output.display());
        return Err(Failure::Input(format!("writing {output} would destroy {victim}")));
    }
    Ok(())
}

/// A path as a file gives it, with either kind of slash.
pub fn relative_to(folder: &Path, written: &str) -> PathBuf {
    let literal = folder.join(written);
    if literal.exists() { literal } else { folder.join(written.replace('\\', "/")) }
}
