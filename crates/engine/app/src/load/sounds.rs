//! The sounds that a scene names: built in, or in files.

use std::path::{Path, PathBuf};

use onigokko_audio::Clip;
use onigokko_document::{plain, suggest};
use onigokko_world::scene::{ModelFailure, is_a_path};

use super::files::{read_up_to, relative_to};
use crate::embedded::Embedded;

const LARGEST_FILE: u64 = 1 << 30;

/// `name` is a built-in name, or a path from `folder`. `files` gains its file, found or not.
pub fn read_sound(
    built_in: &Embedded,
    folder: &Path,
    name: &str,
    files: &mut Vec<PathBuf>,
) -> Result<Clip, ModelFailure> {
    let failure = |cause: String, help: String| ModelFailure { cause: plain(cause), help };
    if !is_a_path(name) {
        let beside = ["wav", "ogg"].map(|ending| format!("{name}.{ending}"));
        let help = || match beside.iter().find(|it| relative_to(folder, it).is_file()) {
            Some(file) => format!("did you mean `{file}`?"),
            None => format!(
                "give a file's path; for a built-in sound, {}",
                suggest(name, &built_in.names())
            ),
        };
        let file = built_in
            .get(name)
            .ok_or_else(|| failure(format!("no sound is built in as `{name}`"), help()))?;
        return Clip::built_in(file)
            .map_err(|cause| failure(format!("the sound `{name}`: {cause}"), help()));
    }
    let path = &*files.push_mut(relative_to(folder, name));
    let help = || "give its path from the scene file's folder".to_owned();
    if path.exists() && !path.is_file() {
        return Err(failure(format!("the sound {} is not a file", path.display()), help()));
    }
    let bytes =
        read_up_to(path, LARGEST_FILE).map_err(|error| failure(error.to_string(), help()))?;
    Clip::decode(bytes).map_err(|cause| {
        failure(
            format!("the sound {}: {cause}", path.display()),
            "export it again as WAV or Ogg Vorbis".into(),
        )
    })
}
