//! The sounds that a scene names: built in, or in files.

use std::fs::File;
use std::path::Path;

use onigokko_audio::Clip;
use onigokko_document::{plain, suggest};
use onigokko_world::scene::{ModelFailure, is_a_path};

use super::files::relative_to;
use crate::assets::embedded::Embedded;
use crate::assets::sound_file::Sound;

const LARGEST_FILE: u64 = 1 << 30;
/// Of all the sound files of a scene, at 48 kHz. Decoded, that is 2.6 GiB.
const MOST_HOURS: u64 = 8;
const MOST_SAMPLES: u64 = MOST_HOURS * 3600 * 48_000;

/// Checks the sounds of one scene without decoding them.
pub struct SoundChecker<'a> {
    built_in: &'a Embedded,
    total_samples: u64,
}

impl<'a> SoundChecker<'a> {
    pub fn new(built_in: &'a Embedded) -> Self {
        Self { built_in, total_samples: 0 }
    }

    /// `name` is a built-in name, or a path from `folder`.
    pub fn check(&mut self, folder: &Path, name: &str) -> Result<Sound, ModelFailure> {
        if !is_a_path(name) {
            return self.built_in(folder, name);
        }
        let path = relative_to(folder, name);
        let refusal = |cause: &dyn std::fmt::Display, help: &str| ModelFailure {
            cause: plain(format_args!("the sound {}: {cause}", path.display())),
            help: help.to_owned(),
        };
        let file = open(&path)
            .map_err(|error| refusal(&error, "give its path from the scene file's folder"))?;
        let samples = Clip::count_samples(file)
            .map_err(|cause| refusal(&cause, "export it again as WAV or Ogg Vorbis"))?;
        if self.total_samples + samples > MOST_SAMPLES {
            let cause =
                format!("with it, the scene has over {MOST_HOURS} hours of sound at 48 kHz");
            return Err(refusal(&cause, "use fewer or shorter sounds"));
        }
        self.total_samples += samples;
        Ok(Sound::File(path))
    }

    fn built_in(&self, folder: &Path, name: &str) -> Result<Sound, ModelFailure> {
        let refusal = |cause: String| {
            let beside = ["wav", "ogg"].map(|ending| format!("{name}.{ending}"));
            let help = match beside.iter().find(|file| relative_to(folder, file).is_file()) {
                Some(file) => format!("did you mean `{file}`?"),
                None => format!(
                    "give a file's path; for a built-in sound, {}",
                    suggest(name, &self.built_in.names())
                ),
            };
            ModelFailure { cause: plain(cause), help }
        };
        let bytes = self.built_in.get(name);
        let bytes = bytes.ok_or_else(|| refusal(format!("no sound is built in as `{name}`")))?;
        let clip = Clip::built_in(bytes);
        clip.map(Sound::BuiltIn).map_err(|cause| refusal(format!("the sound `{name}`: {cause}")))
    }
}

fn open(path: &Path) -> std::io::Result<File> {
    let about = path.metadata()?;
    if !about.is_file() {
        return Err(std::io::Error::other("it is not a file"));
    }
    if about.len() > LARGEST_FILE {
        return Err(std::io::Error::other(format!("it is larger than {} MiB", LARGEST_FILE >> 20)));
    }
    File::open(path)
}
