//! Checks a command's outputs before it starts, so that none destroys the user's work.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{self, Path, PathBuf};

use onigokko_document::{printable, top_level_keys};
use onigokko_replay::recording::is_recording;
use onigokko_replay::script::SCRIPT_ONLY_KEYS;

use super::write::{OutputKind, is_standard_output, is_stream};
use crate::failure::{Failure, Result};

/// The number of bytes read from the start of a file to identify it.
const SAMPLE_BYTES: u64 = 1 << 20;
/// The first bytes of a trace, a JUnit file, a test report, a plot and a film. These may be overwritten.
const REPORT_SIGNATURES: [&[u8]; 5] =
    [b"{\"tick\"", b"<?xml", b"<!DOCTYPE html>", b"<svg", b"GIF8"];
/// The first bytes of WAV or WebP, Ogg, JPEG and KTX2 files. No command writes any of these.
const MEDIA_SIGNATURES: [&[u8]; 4] = [b"RIFF", b"OggS", b"\xff\xd8\xff", b"\xabKTX"];

/// A kind of file that holds the user's work, and so is protected from being overwritten.
#[derive(Clone, Copy)]
enum ProtectedKind {
    Recording,
    /// A PNG file that no nearby model uses.
    Picture,
    /// A PNG file that a nearby model uses.
    ModelTexture,
    /// A WAV, Ogg, WebP, JPEG or KTX2 file.
    SoundOrTexture,
    Model,
    SceneOrScript,
}

impl ProtectedKind {
    /// Whether an output may overwrite this kind of file. Only a recording or a picture may be
    /// replaced, and only by another of its kind.
    fn may_be_replaced_by(self, output: OutputKind) -> bool {
        matches!(
            (self, output),
            (Self::Recording, OutputKind::Recording) | (Self::Picture, OutputKind::Picture)
        )
    }

    /// The words that complete the error message "writing … would destroy".
    fn description(self) -> &'static str {
        match self {
            Self::Recording => "a recording",
            Self::Picture => "a picture",
            Self::ModelTexture => "a model's texture",
            Self::SoundOrTexture => "a sound or a texture",
            Self::Model => "a model",
            Self::SceneOrScript => "a scene or script",
        }
    }
}

/// Whether any of `outputs` would replace a file.
pub fn any_exists(outputs: &[(&PathBuf, OutputKind)]) -> bool {
    outputs.iter().any(|(path, _)| !is_standard_output(path) && path.is_file())
}

/// Checks that each of `outputs` can be written and would destroy nothing.
///
/// An output may never replace one of `inputs`, which the run reads, or another output. Nor may it
/// replace the user's work: a scene, script, model, sound, picture or recording.
///
/// However, a picture may replace a picture that no model uses. A recording may replace a
/// recording, because the earlier one is moved aside.
pub fn check_outputs(inputs: &[PathBuf], outputs: &[(&PathBuf, OutputKind)]) -> Result<()> {
    let resolved_inputs: Vec<_> =
        inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    let mut earlier_outputs = Vec::new();
    for &(output, kind) in outputs {
        let name = printable(output.display());
        let destroys = |victim| Failure::Input(format!("writing {name} would destroy {victim}"));
        let unwritable = |error| Failure::writing(output, error);
        let resolved = if is_standard_output(output) {
            output.clone()
        } else {
            output.canonicalize().or_else(|_| path::absolute(output)).map_err(unwritable)?
        };

        if is_standard_output(output) && earlier_outputs.contains(&resolved) {
            return Err(Failure::Input("only one output can be `-`".into()));
        } else if resolved.is_dir() {
            return Err(unwritable(ErrorKind::IsADirectory.into()));
        } else if resolved_inputs.contains(&resolved) {
            return Err(destroys("a file that this run reads"));
        } else if !is_stream(output) {
            // Only a regular file can be destroyed, so a pipe or a device skips these checks.
            if earlier_outputs.contains(&resolved) {
                return Err(destroys("another of this run's outputs"));
            }
            if let Some(existing) = protected_kind_of(&resolved)
                && !existing.may_be_replaced_by(kind)
            {
                return Err(destroys(existing.description()));
            }
            check_writable(&resolved).map_err(unwritable)?;
        }
        earlier_outputs.push(resolved);
    }
    Ok(())
}

/// Identifies the file at `path` as a kind of user's work that must be protected from overwriting.
/// Returns `None` for a file that may be overwritten: one that is missing, empty or unrecognised,
/// or a report that a command wrote, such as a trace.
///
/// The file is identified by its first bytes or by its extension. The extension counts because a
/// file with broken content is still the user's work.
fn protected_kind_of(path: &Path) -> Option<ProtectedKind> {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut start)).ok()?;

    let has_extension = |wanted: &str| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
    };
    let is_gltf_json = || {
        let text = String::from_utf8_lossy(&start);
        text.contains("\"asset\"")
            && text.contains("\"version\"")
            && text.trim_start().starts_with('{')
    };
    let has_scene_or_script_keys = || {
        top_level_keys(&start).keys().any(|key| {
            ["entity", "rule", "include"].contains(&key.as_str())
                || SCRIPT_ONLY_KEYS.contains(&key.as_str())
        })
    };

    if start.is_empty() || REPORT_SIGNATURES.iter().any(|report| start.starts_with(report)) {
        None
    } else if is_recording(&start) || has_extension("onirec") {
        Some(ProtectedKind::Recording)
    } else if start.starts_with(b"\x89PNG") {
        Some(if is_a_texture(path) { ProtectedKind::ModelTexture } else { ProtectedKind::Picture })
    } else if MEDIA_SIGNATURES.iter().any(|magic| start.starts_with(magic))
        || ["wav", "ogg"].into_iter().any(has_extension)
    {
        Some(ProtectedKind::SoundOrTexture)
    } else if start.starts_with(b"glTF")
        || ["glb", "gltf", "vrm", "bin"].into_iter().any(has_extension)
        || is_gltf_json()
    {
        Some(ProtectedKind::Model)
    } else {
        (has_extension("toml") || has_scene_or_script_keys())
            .then_some(ProtectedKind::SceneOrScript)
    }
}

/// Whether a `.gltf` file in the picture's folder, or in the folder above, uses it as a texture.
/// The run itself need not load that model.
fn is_a_texture(picture: &Path) -> bool {
    for folder in picture.ancestors().skip(1).take(2) {
        let Ok(entries) = folder.read_dir() else { continue };
        for file in entries.flatten().map(|entry| entry.path()) {
            let is_gltf =
                file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gltf"));
            if is_gltf && file.is_file() && gltf_uses_image(&file, picture) {
                return true;
            }
        }
    }
    false
}

/// Whether the `.gltf` file at `model` lists `picture` among its images. An unreadable file does not.
fn gltf_uses_image(model: &Path, picture: &Path) -> bool {
    let Ok(bytes) = fs::read(model) else { return false };
    let Ok(gltf) = serde_json::from_slice::<serde_json::Value>(&bytes) else { return false };
    let Some(images) = gltf["images"].as_array() else { return false };
    let mut uris = images.iter().filter_map(|image| image["uri"].as_str());
    uris.any(|uri| model.with_file_name(uri.replace("%20", " ")) == picture)
}

/// Checks that the absolute `path` can be written, without changing or creating it.
fn check_writable(path: &Path) -> io::Result<()> {
    match File::options().append(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        opened => return opened.map(drop),
    }
    // The file does not exist, so try a temporary file in the nearest folder that does.
    let folder =
        path.ancestors().skip(1).find(|ancestor| ancestor.exists()).ok_or(ErrorKind::NotFound)?;
    tempfile::tempfile_in(folder).map(drop)
}
