//! Finds and checks the sounds that a scene names, whether built in or in files.

use std::fs::File;
use std::path::Path;

use onigokko_audio::Clip;
use onigokko_document::{printable, suggest};
use onigokko_world::scene::{LoadFailure, is_a_path};

use super::files::resolve_path;
use crate::assets::embedded::Embedded;
use crate::assets::sound_file::Sound;

const MAX_FILE_BYTES: u64 = 1 << 30;
/// The limit on the total length of a scene's sound files, at 48 kHz. Decoded, that is 2.6 GiB.
const MAX_HOURS: u64 = 8;
const MAX_SAMPLES: u64 = MAX_HOURS * 3600 * 48_000;

/// Checks the sounds of one scene without decoding them.
pub struct SoundChecker<'a> {
    built_in: &'a Embedded,
    total_samples: u64,
}

impl<'a> SoundChecker<'a> {
    pub fn new(built_in: &'a Embedded) -> Self {
        Self { built_in, total_samples: 0 }
    }

    /// Finds the sound `name`, and checks that it is readable and fits in the scene's total limit.
    ///
    /// `name` is the name of a built-in sound, or a path relative to `folder`.
    pub fn check(&mut self, folder: &Path, name: &str) -> Result<Sound, LoadFailure> {
        if !is_a_path(name) {
            return self.find_built_in(folder, name);
        }
        let path = resolve_path(folder, name);
        let failure = |cause: &dyn std::fmt::Display, help: &str| LoadFailure {
            cause: printable(format_args!("the sound {}: {cause}", path.display())),
            help: help.to_owned(),
        };
        let file = open(&path)
            .map_err(|error| failure(&error, "give its path from the scene file's folder"))?;
        let samples = Clip::count_samples(file)
            .map_err(|cause| failure(&cause, "export it again as WAV or Ogg Vorbis"))?;

        if self.total_samples + samples > MAX_SAMPLES {
            let cause = format!("with it, the scene has over {MAX_HOURS} hours of sound at 48 kHz");
            return Err(failure(&cause, "use fewer or shorter sounds"));
        }
        self.total_samples += samples;
        Ok(Sound::File(path))
    }

    /// The built-in sound called `name`. If there is none, the error suggests a file in `folder`
    /// with that name and a sound's extension, or else a similar built-in name.
    fn find_built_in(&self, folder: &Path, name: &str) -> Result<Sound, LoadFailure> {
        let failure = |cause: String| {
            let file_names = ["wav", "ogg"].map(|extension| format!("{name}.{extension}"));
            let help = match file_names.iter().find(|file| resolve_path(folder, file).is_file()) {
                Some(file) => format!("did you mean `{file}`?"),
                None => format!(
                    "give a file's path; for a built-in sound, {}",
                    suggest(name, &self.built_in.names())
                ),
            };
            LoadFailure { cause: printable(cause), help }
        };

        let bytes = self.built_in.get(name);
        let bytes = bytes.ok_or_else(|| failure(format!("no sound is built in as `{name}`")))?;
        let clip = Clip::built_in(bytes);
        clip.map(Sound::BuiltIn).map_err(|cause| failure(format!("the sound `{name}`: {cause}")))
    }
}

/// Opens a regular file, and refuses one that is larger than [`MAX_FILE_BYTES`].
fn open(path: &Path) -> std::io::Result<File> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(std::io::Error::other("it is not a file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(std::io::Error::other(format!(
            "it is larger than {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    File::open(path)
}
