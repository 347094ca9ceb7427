//! Reads glTF 2.0. The `gltf` crate parses it; every index and length is checked here, because that
//! crate's own readers panic on bad ones.

mod accessor;
mod animation;
mod geometry;
mod material;
mod nodes;

use std::borrow::Cow;

use base64::Engine;
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};

use crate::Model;

/// Extensions that a file may require. Quantization needs nothing: every accessor type is read.
const UNDERSTOOD: [&str; 3] =
    ["KHR_materials_unlit", "KHR_materials_emissive_strength", "KHR_mesh_quantization"];

/// The part of the file that is wrong, and how.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

type Result<T> = std::result::Result<T, Error>;

/// Reads a file that the model refers to, by its path relative to the model.
pub type Resources<'a> = &'a mut dyn FnMut(&str) -> std::result::Result<Vec<u8>, String>;

/// Loads a `.glb` or `.gltf`.
pub fn load(bytes: &[u8], resources: Resources<'_>) -> std::result::Result<Model, Error> {
    // The `gltf` crate subtracts the header from the stated length without looking.
    if let [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] = bytes {
        return fail("the .glb header gives an impossible length");
    }
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let gltf = gltf::Gltf::from_slice_without_validation(bytes)
        .map_err(|error| Error(format!("not glTF 2.0: {error}")))?;
    let root = gltf.document.into_json();
    if let Some(extension) =
        root.extensions_required.iter().find(|name| !UNDERSTOOD.contains(&name.as_str()))
    {
        return fail(format!("it needs the extension {extension:?}, which is not supported"));
    }

    let mut buffers = Vec::new();
    for (index, buffer) in root.buffers.iter().enumerate() {
        buffers.push(match (&buffer.uri, &gltf.blob) {
            (Some(uri), _) => Cow::Owned(fetch(uri, resources).within("buffer", index)?),
            (None, Some(blob)) => Cow::Borrowed(blob.as_slice()),
            (None, None) => return fail(format!("buffer {index}: it has no data")),
        });
    }
    let file = File { root: &root, buffers };

    let mut hierarchy = nodes::Hierarchy::read(&file)?;
    let mut materials = material::Materials::new(&file, resources);
    let mesh = geometry::read(&file, &mut hierarchy, &mut materials)?;
    let clips = animation::read(&file, &hierarchy)?;
    let model = Model {
        mesh,
        images: materials.images,
        skeleton: hierarchy.skeleton,
        clips,
        warnings: materials.warnings,
    };
    match model.bounds() {
        _ if model.mesh.indices.is_empty() => fail("it has no triangles"),
        [min, max] if (max - min).is_finite() => Ok(model),
        _ => fail("its nodes put vertices at no finite place"),
    }
}

struct File<'a> {
    root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> File<'a> {
    fn get<T>(&self, what: &str, index: Index<T>) -> Result<&'a T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| Error(format!("there is no {what} {index}")))
    }

    fn view(&self, index: Index<json::buffer::View>) -> Result<&[u8]> {
        let view = self.get("buffer view", index)?;
        self.get("buffer", view.buffer)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0 as usize);
        let bytes = self.buffers[view.buffer.value()]
            .get(start..)
            .and_then(|rest| rest.get(..view.byte_length.0 as usize));
        bytes.ok_or_else(|| {
            Error(format!("buffer view {index} runs past the end of buffer {}", view.buffer))
        })
    }
}

fn fetch(uri: &str, resources: Resources<'_>) -> Result<Vec<u8>> {
    match uri.strip_prefix("data:").map(|data| data.split_once(";base64,")) {
        Some(Some((_, text))) => base64::prelude::BASE64_STANDARD
            .decode(text)
            .or_else(|_| fail("its data URI is not base64")),
        Some(None) => fail("its data URI is not base64"),
        None => {
            resources(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()).map_err(Error)
        }
    }
}

fn fail<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error(cause.into()))
}

fn valid<T: Clone>(what: &str, checked: &Checked<T>) -> Result<T> {
    match checked {
        Checked::Valid(value) => Ok(value.clone()),
        Checked::Invalid => fail(format!("its {what} is not one that glTF has")),
    }
}

trait Within {
    /// Says which part of the file an error is in.
    fn within(self, what: &str, index: usize) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, what: &str, index: usize) -> Self {
        self.map_err(|Error(cause)| Error(format!("{what} {index}: {cause}")))
    }
}
