//! Finds the shade around a lamp: the bulb, cover or fitting that a level's file models there.
//!
//! A shade is usually opaque in the file, although it is meant to let light out. So it is left out
//! of its own lamp's shadow map.

use std::collections::HashMap;

use glam::Vec3;
use onigokko_model::bounds;

use super::bvh::{Bvh, Triangle, is_box_within};

/// Every corner of a shade's triangles is within this many metres of the lamp.
const SHADE_RADIUS: f32 = 0.75;
/// A lamp may lie this many metres outside its shade's bounding box.
const SHADE_MARGIN: f32 = 0.02;
/// Neighbouring triangles belong to one smooth surface if the cosine of the angle between them is
/// at least this, which is about 30°.
const MIN_SMOOTH_COSINE: f32 = 0.87;

/// An edge, as the bits of its two ends in sorted order. Triangles that share an edge get the same
/// key, even if they do not share vertices.
type EdgeKey = [[u32; 3]; 2];

/// Returns the sorted indices of the triangles that make up the shade of a lamp at `lamp`. The list
/// is empty if the lamp has no shade.
///
/// The shade is made of the triangles that lie wholly near the lamp, if they surround it. A finely
/// divided wall can have such triangles too. They are told apart because a wall continues smoothly
/// away from the lamp.
pub(super) fn shade_around(level: &Bvh, lamp: Vec3) -> Vec<usize> {
    let mut near = Vec::new();
    let mut reaching_away = Vec::new();
    let is_box_near = |bounds| is_box_within(bounds, lamp, SHADE_RADIUS);
    level.search(is_box_near, |index, triangle| {
        if triangle.iter().all(|corner| corner.distance(lamp) <= SHADE_RADIUS) {
            near.push((index, triangle));
        } else {
            reaching_away.push(triangle);
        }
    });

    let shade = without_continuations(near, reaching_away);
    let shade_bounds = bounds(shade.iter().flat_map(|&(_, triangle)| triangle));
    if !is_box_within(shade_bounds, lamp, SHADE_MARGIN) {
        return Vec::new();
    }
    // The search visits triangles in the order of their indices, so these are sorted.
    shade.into_iter().map(|(index, _)| index).collect()
}

/// Removes from `candidates` each triangle that is smoothly joined to one of `walls`, directly or
/// through other candidates. Each candidate comes with its index in the level.
fn without_continuations(
    candidates: Vec<(usize, Triangle)>,
    mut walls: Vec<Triangle>,
) -> Vec<(usize, Triangle)> {
    let mut candidates_by_edge = HashMap::<EdgeKey, Vec<usize>>::new();
    for (candidate, &(_, triangle)) in candidates.iter().enumerate() {
        for edge in edge_keys(triangle) {
            candidates_by_edge.entry(edge).or_default().push(candidate);
        }
    }

    // Flood inward from the walls. A candidate that is reached becomes a wall itself.
    let mut remaining = Vec::from_iter(candidates.into_iter().map(Some));
    while let Some(wall) = walls.pop() {
        for edge in edge_keys(wall) {
            let Some(neighbours) = candidates_by_edge.get_mut(&edge) else { continue };
            neighbours.retain(|&neighbour| {
                let joined = remaining[neighbour].take_if(|(_, other)| is_smooth(wall, *other));
                walls.extend(joined.map(|(_, triangle)| triangle));
                remaining[neighbour].is_some()
            });
        }
    }
    remaining.into_iter().flatten().collect()
}

/// The keys of a triangle's three edges.
fn edge_keys(triangle: Triangle) -> [EdgeKey; 3] {
    // Adding zero turns −0 into 0, so that the two have the same bits.
    let [a, b, c] = triangle.map(|corner| (corner + 0.0).to_array().map(f32::to_bits));
    [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)])
}

/// Whether two triangles are nearly parallel, whichever way each is wound.
fn is_smooth(first: Triangle, second: Triangle) -> bool {
    let normal = |[a, b, c]: Triangle| (b - a).cross(c - a).normalize_or_zero();
    normal(first).dot(normal(second)).abs() >= MIN_SMOOTH_COSINE
}
