//! Sounds that have been checked but not decoded. Only a run with audio output decodes them.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use onigokko_audio::Clip;
use onigokko_document::printable;

pub enum Sound {
    BuiltIn(Clip),
    File(PathBuf),
}

/// Decodes each sound. A missing or unreadable one becomes `None`, and is silent.
pub fn decode_all(sounds: &[Option<Sound>]) -> Arc<[Option<Clip>]> {
    sounds.iter().map(|sound| sound.as_ref()?.decode()).collect()
}

impl Sound {
    /// Decodes the sound into a clip that the mixer can play. If its file has become unreadable or
    /// is truncated, this logs a warning and returns `None`.
    fn decode(&self) -> Option<Clip> {
        let path = match self {
            Self::BuiltIn(clip) => return Some(clip.clone()),
            Self::File(path) => path,
        };
        let clip = File::open(path).map_err(|error| error.to_string()).and_then(Clip::decode_file);
        let name = printable(path.display());
        clip.inspect_err(|cause| tracing::warn!("the sound {name} is silent: {cause}")).ok()
    }
}
