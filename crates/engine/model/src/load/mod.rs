//! Reads glTF 2.0. The `gltf` crate provides only the JSON types. This module checks every index
//! and length itself, because that crate's readers panic on invalid ones.

mod accessor;
mod animation;
mod container;
mod draco;
mod error;
mod file;
mod geometry;
mod instancing;
mod light;
mod limits;
mod material;
mod meshopt;
mod nodes;
mod primitive;
mod texture;
mod visibility;

pub use error::Error;
use error::fail;
use file::File;
pub use file::Resources;

use crate::Model;

/// The extensions that a file may require. Quantization needs no special code, because every
/// accessor type is supported.
const SUPPORTED_EXTENSIONS: [&str; 6] = [
    "KHR_mesh_quantization",
    draco::EXTENSION,
    instancing::EXTENSION,
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
    visibility::EXTENSION,
];
/// A file may also require any extension whose name contains one of these. Ignoring such an
/// extension makes a model plainer, but leaves it complete.
const COSMETIC_EXTENSION_PATTERNS: [&str; 5] =
    ["_materials_", "_texture_", "_lights_", "_animation_", "VRM"];

/// Loads the contents of a `.glb`, `.gltf` or `.vrm` file. `resources` reads the external buffers
/// and images that it refers to.
pub fn load(bytes: &[u8], resources: Resources<'_>) -> std::result::Result<Model, Error> {
    let (root, blob) = container::open(bytes)?;
    // Refuse a file that requires an unsupported extension, unless ignoring that extension would
    // only make the model look plainer.
    let is_unknown = |name: &&String| {
        !SUPPORTED_EXTENSIONS.contains(&name.as_str())
            && !COSMETIC_EXTENSION_PATTERNS.iter().any(|part| name.contains(part))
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
    // The renderer squares lengths, so the squares must be finite too.
    if !mesh.vertices.iter().all(|vertex| vertex.posed(&joints).length_squared().is_finite()) {
        return fail("its nodes put vertices at no finite place");
    }

    let lights = light::read(&file, &hierarchy).unwrap_or_else(|cause| {
        materials.textures.warn(format!("its lights are left out: {cause}"));
        Vec::new()
    });
    Ok(Model {
        lights,
        mesh: mesh.into(),
        images: materials.textures.images.into(),
        skeleton: hierarchy.skeleton,
        clips,
        largest_skin: root.skins.iter().map(|skin| skin.joints.len()).max().unwrap_or(0),
        warnings: materials.textures.warnings,
        is_old_vrm: root.extensions.as_ref().is_some_and(|all| all.others.contains_key("VRM")),
    })
}
