//! Reads glTF 2.0. The `gltf` crate gives the JSON its types; every index and length is checked
//! here, because that crate's own readers panic on bad ones.

mod accessor;
mod animation;
mod container;
mod draco;
mod file;
mod geometry;
mod instancing;
mod limits;
mod material;
mod meshopt;
mod nodes;
mod primitive;
mod texture;

use file::File;
use gltf::json::validation::Checked;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::Model;

/// Extensions that a file may require. Quantization needs nothing: every accessor type is read.
const UNDERSTOOD: [&str; 5] = [
    "KHR_mesh_quantization",
    draco::EXTENSION,
    instancing::EXTENSION,
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
];
/// So may any whose name holds one of these. Without them a model is plainer, but whole.
const ONLY_LOOKS: [&str; 5] = ["_materials_", "_texture_", "_lights_", "_animation_", "VRM"];

/// The part of the file that is wrong, and how.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

type Result<T> = std::result::Result<T, Error>;

/// Reads a file that the model refers to, by its path relative to the model.
pub type Resources<'a> = &'a mut dyn FnMut(&str) -> std::result::Result<Vec<u8>, String>;

/// Loads a `.glb`, `.gltf` or `.vrm`.
pub fn load(bytes: &[u8], resources: Resources<'_>) -> std::result::Result<Model, Error> {
    let (root, blob) = container::open(bytes)?;
    let is_unknown = |name: &&String| {
        !UNDERSTOOD.contains(&name.as_str()) && !ONLY_LOOKS.iter().any(|part| name.contains(part))
    };
    if let Some(extension) = root.extensions_required.iter().find(is_unknown) {
        return fail(format!("it needs the extension {extension:?}, which is not supported"));
    }

    let file = File::open(&root, blob, resources)?;
    let mut hierarchy = nodes::Hierarchy::read(&file)?;
    let clips = animation::read(&file, &mut hierarchy)?;
    let mut materials = material::Materials::new(&file, texture::Textures::new(&file, resources));
    let mesh = geometry::read(&file, &mut hierarchy, &mut materials)?;
    if mesh.indices.is_empty() {
        return fail("its scene has no triangles");
    }
    let joints = hierarchy.skeleton.pose(None);
    // Lengths are squared on the way to the screen.
    if !mesh.vertices.iter().all(|vertex| vertex.posed(&joints).length_squared().is_finite()) {
        return fail("its nodes put vertices at no finite place");
    }
    Ok(Model {
        mesh: mesh.into(),
        images: materials.textures.images.into(),
        skeleton: hierarchy.skeleton,
        clips,
        largest_skin: root.skins.iter().map(|skin| skin.joints.len()).max().unwrap_or(0),
        warnings: materials.textures.warnings,
        is_old_vrm: root.extensions.as_ref().is_some_and(|all| all.others.contains_key("VRM")),
    })
}

/// One of an object's extensions that the `gltf` crate has no type for.
fn extension<T: DeserializeOwned>(
    all: Option<&Map<String, Value>>,
    name: &str,
) -> Result<Option<T>> {
    let read = all.and_then(|all| all.get(name)).map(serde_path_to_error::deserialize);
    read.transpose().map_err(|error| Error(format!("{name}: {error}")))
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
