//! Checks a command's outputs before it starts, so that none destroys the user's work.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{self, Path, PathBuf};

use onigokko_document::{plain, top_level_keys};
use onigokko_replay::recording::is_recording;
use onigokko_replay::script::OWN_KEYS;

use super::write::{Content, is_standard_output, is_stream};
use crate::failure::{Failure, Result};

/// Enough of a file to tell what it is.
const SAMPLE_BYTES: u64 = 1 << 20;
/// How a trace, a JUnit file, a plot and a film begin.
const REPORTS: [&[u8]; 4] = [b"{\"tick\"", b"<?xml", b"<svg", b"GIF8"];
/// How WAV and WebP, Ogg, JPEG and KTX2 begin. No command writes any of them.
const MEDIA: [&[u8]; 4] = [b"RIFF", b"OggS", b"\xff\xd8\xff", b"\xabKTX"];

const RECORDING: &str = "a recording";
const PICTURE: &str = "a picture";

/// Whether any of `outputs` would replace a file.
pub fn any_exists(outputs: &[(&PathBuf, Content)]) -> bool {
    outputs.iter().any(|(path, _)| !is_standard_output(path) && path.is_file())
}

/// Refuses an output that cannot be written, or that would replace a file that the run reads, another
/// output, or any scene, script, model, sound, picture or recording. Only a picture may replace a
/// picture, and a recording moves an earlier one aside.
pub fn protect(inputs: &[PathBuf], outputs: &[(&PathBuf, Content)]) -> Result<()> {
    let read: Vec<_> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    let mut written = Vec::new();
    for &(output, content) in outputs {
        let name = plain(output.display());
        let destroys = |victim| Failure::Input(format!("writing {name} would destroy {victim}"));
        let unwritable = |error| Failure::writing(output, error);
        let real = match is_standard_output(output) {
            true => output.clone(),
            false => {
                output.canonicalize().or_else(|_| path::absolute(output)).map_err(unwritable)?
            }
        };
        if is_standard_output(output) && written.contains(&real) {
            return Err(Failure::Input("only one output can be `-`".into()));
        } else if real.is_dir() {
            return Err(unwritable(ErrorKind::IsADirectory.into()));
        } else if read.contains(&real) {
            return Err(destroys("a file that this run reads"));
        } else if !is_stream(output) {
            if written.contains(&real) {
                return Err(destroys("another of this run's outputs"));
            }
            match users_work(&real) {
                Some(RECORDING) if content == Content::Recording => {}
                Some(PICTURE) if content == Content::Picture => {}
                Some(victim) => return Err(destroys(victim)),
                None => {}
            }
            check_writable(&real).map_err(unwritable)?;
        }
        written.push(real);
    }
    Ok(())
}

/// Goes by the file's name too, since a broken scene is still the user's work.
fn users_work(path: &Path) -> Option<&'static str> {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut start)).ok()?;
    let ends_in = |ending: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
    let is_gltf_json = || {
        let text = String::from_utf8_lossy(&start);
        text.contains("\"asset\"")
            && text.contains("\"version\"")
            && text.trim_start().starts_with('{')
    };
    let has_our_keys = || {
        top_level_keys(&start).keys().any(|key| {
            ["entity", "rule", "include"].contains(&key.as_str())
                || OWN_KEYS.contains(&key.as_str())
        })
    };
    if start.is_empty() || REPORTS.iter().any(|report| start.starts_with(report)) {
        None
    } else if is_recording(&start) || ends_in("onirec") {
        Some(RECORDING)
    } else if start.starts_with(b"\x89PNG") {
        Some(if is_a_texture(path) { "a model's texture" } else { PICTURE })
    } else if MEDIA.iter().any(|magic| start.starts_with(magic))
        || ["wav", "ogg"].into_iter().any(ends_in)
    {
        Some("a sound or a texture")
    } else if start.starts_with(b"glTF")
        || ["glb", "gltf", "vrm", "bin"].into_iter().any(ends_in)
        || is_gltf_json()
    {
        Some("a model")
    } else {
        (ends_in("toml") || has_our_keys()).then_some("a scene or script")
    }
}

/// Whether a `.gltf` file beside `picture`, or one folder up, names it. The run may know nothing of that model.
fn is_a_texture(picture: &Path) -> bool {
    let names_it = |model: &Path| {
        let gltf: serde_json::Value = serde_json::from_slice(&fs::read(model).ok()?).ok()?;
        let mut uris = gltf["images"].as_array()?.iter().filter_map(|image| image["uri"].as_str());
        Some(uris.any(|uri| model.with_file_name(uri.replace("%20", " ")) == picture))
    };
    let folders = picture.ancestors().skip(1).take(2);
    let files = folders.filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    files.map(|entry| entry.path()).any(|file| {
        let is_a_model = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gltf"));
        is_a_model && file.is_file() && names_it(&file) == Some(true)
    })
}

/// Leaves nothing behind. `path` is absolute.
fn check_writable(path: &Path) -> io::Result<()> {
    match File::options().append(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        opened => return opened.map(drop),
    }
    let folder = path.ancestors().skip(1).find(|it| it.exists()).ok_or(ErrorKind::NotFound)?;
    tempfile::tempfile_in(folder).map(drop)
}
