//! A shape as indexed vertices.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::buffer::{Buffer, Target};
use crate::kit::{Joint, Shape, Vertex};

/// Adds the shape's vertices and indices to `buffer`, and returns the glTF primitive.
pub fn write(buffer: &mut Buffer, shape: &Shape, skeleton: &[&Joint]) -> Value {
    let (vertices, indices) = weld(shape);
    let positions: Vec<_> = vertices.iter().map(|vertex| vertex.position.to_array()).collect();
    let normals: Vec<_> = vertices.iter().map(|vertex| vertex.normal.to_array()).collect();
    let colours: Vec<_> = vertices.iter().map(|vertex| vertex.colour.to_array()).collect();
    let mut attributes = json!({
        "POSITION": buffer.bounded_floats(&positions, Some(Target::Vertices)),
        "NORMAL": buffer.floats(&normals, Some(Target::Vertices)),
        "COLOR_0": buffer.colours(&colours),
    });
    if !skeleton.is_empty() {
        let (joints, weights): (Vec<_>, Vec<_>) =
            vertices.iter().map(|vertex| influences(vertex, skeleton)).unzip();
        attributes["JOINTS_0"] = json!(buffer.shorts(&joints, Target::Vertices));
        attributes["WEIGHTS_0"] = json!(buffer.floats(&weights, Some(Target::Vertices)));
    }
    json!({ "attributes": attributes, "indices": buffer.shorts(&indices, Target::Indices) })
}

/// Merges nearly identical vertices. Returns the unique vertices, and the index buffer.
fn weld(shape: &Shape) -> (Vec<&Vertex>, Vec<[u16; 1]>) {
    let mut vertices = Vec::new();
    let mut known = BTreeMap::new();
    let indices = shape.vertices().iter().map(|vertex| {
        // Two vertices merge if their rounded attributes and their joints are equal.
        let key = (
            (vertex.position * 1e5).round().as_ivec3().to_array(),
            (vertex.normal * 1e3).round().as_ivec3().to_array(),
            (vertex.colour * 1e3).round().as_ivec4().to_array(),
            vertex.weights.map(|weights| weights.0.map(|(joint, _)| joint.name)),
        );
        *known.entry(key).or_insert_with(|| {
            vertices.push(vertex);
            [u16::try_from(vertices.len() - 1).expect("the budgets keep indices within 16 bits")]
        })
    });
    let indices = indices.collect();
    (vertices, indices)
}

/// A vertex's `JOINTS_0` and `WEIGHTS_0` values. glTF requires each joint to appear at most once,
/// and an unused slot to name joint 0.
fn influences(vertex: &Vertex, skeleton: &[&Joint]) -> ([u16; 4], [f32; 4]) {
    let mut shares = BTreeMap::new();
    for (joint, share) in vertex.weights.expect("all of a rigged model is bound").0 {
        let index = skeleton
            .iter()
            .position(|known| *known == joint)
            .expect("the joint is in the skeleton");
        if share > 0.0 {
            *shares.entry(index as u16).or_insert(0.0) += share;
        }
    }
    let (mut joints, mut weights) = ([0; 4], [0.0; 4]);
    for (slot, influence) in shares.into_iter().enumerate() {
        (joints[slot], weights[slot]) = influence;
    }
    (joints, weights)
}
