//! Leaves a level's meshes out of a save, since the scene already has them and they can be most of
//! the save's size.
//!
//! Rapier encodes each collider together with its shape, and swapping the shape for a placeholder
//! would wake the bodies that rest on it. So each mesh's encoding is cut out of the finished bytes
//! instead, and is put back before they are decoded.

use memchr::memmem;
use serde::{Deserialize, Serialize};

use crate::base::hash::encode;
use crate::{PrefabId, Scene, World};

/// A save with its meshes cut out.
#[derive(Serialize, Deserialize)]
struct CutSave<'a> {
    /// For each mesh that was cut out, the bytes before it and the prefab that it belongs to.
    pieces: Vec<(&'a [u8], PrefabId)>,
    /// The bytes after the last mesh.
    rest: &'a [u8],
}

/// Removes the scene's meshes from `save`, which is the encoding of `world`, and returns an encoded
/// [`CutSave`].
///
/// Each mesh is encoded again on its own, and those bytes are searched for in the save. Bodies are
/// visited in the order that rapier stores them, so each search resumes where the last one ended.
pub(super) fn cut_out(save: &[u8], world: &World, scene: &Scene) -> Vec<u8> {
    let mut cut = CutSave { pieces: Vec::new(), rest: save };
    for prefab in world.space.physics.owners_in_stored_order().filter_map(|id| world.get(id)) {
        let Some(mesh) = encoded_mesh(scene, prefab) else { continue };
        if let Some(start) = memmem::find(cut.rest, &mesh) {
            cut.pieces.push((&cut.rest[..start], prefab));
            cut.rest = &cut.rest[start + mesh.len()..];
        }
    }
    encode(&cut)
}

/// Undoes [`cut_out`]. `None` if `bytes` are damaged.
pub(super) fn put_back(bytes: &[u8], scene: &Scene) -> Option<Vec<u8>> {
    let cut: CutSave<'_> = postcard::from_bytes(bytes).ok()?;
    let mut save = Vec::new();
    for (piece, prefab) in cut.pieces {
        save.extend(piece);
        save.extend(encoded_mesh(scene, prefab)?);
    }
    save.extend(cut.rest);
    Some(save)
}

/// The bytes that the prefab's collision mesh takes up in a save, or `None` if it has no mesh.
fn encoded_mesh(scene: &Scene, prefab: PrefabId) -> Option<Vec<u8>> {
    Some(scene.prefabs.get(prefab.0)?.mesh.as_ref()?.encoded())
}
