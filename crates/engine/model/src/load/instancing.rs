//! Nodes that draw their mesh many times over.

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

/// The `node_from_mesh` of each copy of the node's mesh. An ordinary node has one.
pub(super) fn copies(file: &File<'_>, node: &Node) -> Result<Vec<Affine3A>> {
    let all = node.extensions.as_ref().map(|all| &all.others);
    let Some(Instancing { attributes }) = extension(all, EXTENSION)? else {
        return Ok(vec![Affine3A::IDENTITY]);
    };
    let read = |index: Option<_>| index.map_or(Ok(Vec::new()), |it| file.floats(it, [0.0; 4]));
    let [places, turns, scales] =
        [read(attributes.translation)?, read(attributes.rotation)?, read(attributes.scale)?];
    let count = places.len().max(turns.len()).max(scales.len()).max(1);
    if count > limits::JOINTS {
        return fail(format!("it has more than {} instances", limits::JOINTS));
    }
    file.spend(count * size_of::<Affine3A>())?;
    let copy = |at: usize| {
        Affine3A::from_scale_rotation_translation(
            scales.get(at).map_or(Vec3::ONE, |scale| Vec3::from_slice(scale)),
            rotation(turns.get(at).copied().unwrap_or_default().into()),
            places.get(at).map_or(Vec3::ZERO, |place| Vec3::from_slice(place)),
        )
    };
    Ok((0..count).map(copy).collect())
}
