//! A small level under a huge sky dome that has no name, and so is solid.

use std::f32::consts::{PI, TAU};
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::json;

/// The radius of the dome, and half the width of the ground, in metres.
const RADIUS: f32 = 4250.0;
/// The number of the dome's faces around it, and from pole to pole.
const SEGMENTS: u8 = 32;
const RINGS: u8 = 16;
/// The huts stand in a square of this many rows. The level then has nearly 9,000 triangles.
const HUT_ROWS: u8 = 28;
/// The distance from one hut to the next, in metres.
const HUT_SPACING: f32 = 3.0;

type Quad = [[f32; 3]; 4];

/// Writes the level into `folder`, as `level.gltf` and `level.bin`.
pub fn write_level(folder: &Path) -> Result<()> {
    let mut quads = vec![square([0.0; 3], RADIUS)];
    quads.extend(huts());
    quads.extend(sphere());

    let corners = Vec::from_iter(quads.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]));
    let bytes = Vec::from_iter(corners.iter().flatten().flat_map(|number| number.to_le_bytes()));
    let gltf = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": corners.len(),
            "min": ([-RADIUS; 3]), "max": ([RADIUS; 3]),
        }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": "level.bin", "byteLength": bytes.len() }],
    });
    fs::write(folder.join("level.bin"), bytes)?;
    fs::write(folder.join("level.gltf"), gltf.to_string())?;
    Ok(())
}

/// A level square that faces up, and reaches `half` metres each way from its centre.
fn square([x, y, z]: [f32; 3], half: f32) -> Quad {
    [(-half, -half), (-half, half), (half, half), (half, -half)].map(|(dx, dz)| [x + dx, y, z + dz])
}

/// The walls and roofs of the huts. The origin is between four of them.
fn huts() -> Vec<Quad> {
    let place = |row: u8| (f32::from(row) + 0.5 - f32::from(HUT_ROWS) / 2.0) * HUT_SPACING;
    let mut quads = Vec::new();
    for x in (0..HUT_ROWS).map(place) {
        for z in (0..HUT_ROWS).map(place) {
            let base = square([x, 0.0, z], 0.5);
            let roof = square([x, 2.0, z], 0.5);
            quads.push(roof);
            for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                quads.push([base[this], base[next], roof[next], roof[this]]);
            }
        }
    }
    quads
}

/// A whole sphere around the origin, which faces inwards.
fn sphere() -> Vec<Quad> {
    let point = |segment: u8, ring: u8| {
        let (z, x) = (TAU * f32::from(segment % SEGMENTS) / f32::from(SEGMENTS)).sin_cos();
        let (width, depth) = (PI * f32::from(ring) / f32::from(RINGS)).sin_cos();
        [x * width, -depth, z * width].map(|coordinate| coordinate * RADIUS)
    };
    let mut quads = Vec::new();
    for ring in 0..RINGS {
        for segment in 0..SEGMENTS {
            let steps = [(0, 0), (1, 0), (1, 1), (0, 1)];
            quads.push(steps.map(|(along, up)| point(segment + along, ring + up)));
        }
    }
    quads
}
