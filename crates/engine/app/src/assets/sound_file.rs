//! A sound that has been checked, and is decoded only by a run that is heard.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use onigokko_audio::Clip;
use onigokko_document::plain;

pub enum Sound {
    BuiltIn(Clip),
    File(PathBuf),
}

/// A sound that is missing stays silent.
pub fn decode_all(sounds: &[Option<Sound>]) -> Arc<[Option<Clip>]> {
    sounds.iter().map(|sound| sound.as_ref()?.decode()).collect()
}

impl Sound {
    /// `None`, with a warning, if its file has become unreadable or breaks off in the middle.
    fn decode(&self) -> Option<Clip> {
        let path = match self {
            Self::BuiltIn(clip) => return Some(clip.clone()),
            Self::File(path) => path,
        };
        let clip = File::open(path).map_err(|error| error.to_string()).and_then(Clip::decode_file);
        let name = plain(path.display());
        clip.inspect_err(|cause| tracing::warn!("the sound {name} is silent: {cause}")).ok()
    }
}
