//! Writes a model as binary glTF 2.0.

mod animation;
mod buffer;
mod material;
mod primitive;

use buffer::Buffer;
use glam::Mat4;
use serde_json::{Value, json};

use crate::kit::Joint;
use crate::model::{Material, Model};

/// Encodes `model` as a GLB file.
///
/// The joints are written as the first nodes, so a joint's index in the skin equals its node index.
pub fn write(model: &Model) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let mut materials = Vec::new();
    let mut meshes = Vec::new();
    let mut nodes: Vec<_> =
        model.skeleton.iter().map(|joint| joint_node(joint, model.skeleton)).collect();
    let is_skinned = !nodes.is_empty();
    let mut roots = if is_skinned { vec![0] } else { Vec::new() };

    for part in &model.parts {
        let mut node = json!({ "name": part.name, "mesh": meshes.len() });
        if is_skinned {
            node["skin"] = json!(0);
        } else {
            node["translation"] = json!(part.pivot.to_array());
        }
        roots.push(nodes.len());
        nodes.push(node);

        let primitives = part.surfaces.iter().map(|(material, shape)| {
            let shape = shape.clone().moved(-part.pivot);
            let mut primitive = primitive::write(&mut buffer, &shape, model.skeleton);
            primitive["material"] = json!(intern(&mut materials, *material));
            primitive
        });
        meshes.push(json!({ "name": part.name, "primitives": Value::from_iter(primitives) }));
    }

    let mut document = json!({
        "asset": { "version": "2.0", "generator": "onigokko-art" },
        "scene": 0,
        "scenes": [{ "name": model.name, "nodes": roots }],
        "nodes": nodes,
        "meshes": meshes,
    });
    material::write(&mut document, &materials);
    if is_skinned {
        document["skins"] = json!([skin(&mut buffer, model.skeleton)]);
        document["animations"] = animation::write(&mut buffer, model);
    }
    buffer.into_glb(document)
}

/// The index of `material` in `materials`. The material is appended if it is new.
fn intern(materials: &mut Vec<Material>, material: Material) -> usize {
    materials.iter().position(|known| *known == material).unwrap_or_else(|| {
        materials.push(material);
        materials.len() - 1
    })
}

/// The glTF node of a joint in its rest pose.
fn joint_node(joint: &Joint, skeleton: &[&Joint]) -> Value {
    let mut node =
        json!({ "name": joint.name, "translation": joint.offset_from_parent().to_array() });
    let children: Vec<_> =
        (0..skeleton.len()).filter(|&index| skeleton[index].parent == Some(joint)).collect();
    if !children.is_empty() {
        node["children"] = json!(children);
    }
    node
}

/// Adds the inverse bind matrices to `buffer`, and returns the glTF skin.
fn skin(buffer: &mut Buffer, skeleton: &[&Joint]) -> Value {
    let joint_from_model: Vec<_> = skeleton
        .iter()
        .map(|joint| Mat4::from_translation(-joint.origin).to_cols_array())
        .collect();
    json!({
        "skeleton": 0,
        "joints": Value::from_iter(0..skeleton.len()),
        "inverseBindMatrices": buffer.floats(&joint_from_model, None),
    })
}
