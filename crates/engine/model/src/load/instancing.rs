//! `EXT_mesh_gpu_instancing`: nodes that draw many copies of their mesh.

use glam::{Affine3A, Vec3};
use gltf::json::{Accessor, Index, Node};
use serde::Deserialize;

use super::error::{Result, extension, fail};
use super::file::File;
use super::limits;
use crate::clip::rotation;

pub(super) const EXTENSION: &str = "EXT_mesh_gpu_instancing";

#[derive(Deserialize)]
struct Instancing {
    attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Attributes {
    translation: Option<Index<Accessor>>,
    rotation: Option<Index<Accessor>>,
    scale: Option<Index<Accessor>>,
}

/// Returns the transform, from the mesh to the node, of each copy of the node's mesh. A node
/// without the extension has one copy, with the identity.
pub(super) fn copies(file: &File<'_>, node: &Node) -> Result<Vec<Affine3A>> {
    let extensions = node.extensions.as_ref().map(|extensions| &extensions.others);
    let Some(Instancing { attributes }) = extension(extensions, EXTENSION)? else {
        return Ok(vec![Affine3A::IDENTITY]);
    };
    let read =
        |index: Option<_>| index.map_or(Ok(Vec::new()), |accessor| file.floats(accessor, [0.0; 4]));
    let translations = read(attributes.translation)?;
    let rotations = read(attributes.rotation)?;
    let scales = read(attributes.scale)?;

    // Any of the three lists may be absent, so the longest gives the number of copies. Each copy
    // will get a joint of its own, so the limit on joints applies.
    let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
    if count > limits::JOINTS {
        return fail(format!("it has more than {} instances", limits::JOINTS));
    }
    file.charge_budget(count * size_of::<Affine3A>())?;

    let copy = |index: usize| {
        let scale = scales.get(index).map_or(Vec3::ONE, |xyz| Vec3::from_slice(xyz));
        // A missing rotation is all zeros, which `rotation` turns into the identity.
        let quaternion = rotations.get(index).copied().unwrap_or_default();
        let translation = translations.get(index).map_or(Vec3::ZERO, |xyz| Vec3::from_slice(xyz));
        Affine3A::from_scale_rotation_translation(scale, rotation(quaternion.into()), translation)
    };
    Ok((0..count).map(copy).collect())
}
