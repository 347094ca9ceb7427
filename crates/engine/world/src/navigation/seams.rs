//! Finds the portals between neighbouring leaves of the quadtree.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use super::quadtree::{Leaf, Leaves, Portal, leaf_at};
use super::tile::NavGrid;
use super::work_budget::WorkBudget;

/// The portals from one leaf to the next along X or Y.
#[derive(Clone)]
pub struct Seam {
    /// The keys of the two leaves. The one on the side with the lower coordinate is first.
    pub leaves: [u64; 2],
    /// Each portal joins a rectangle of the first leaf to one of the second.
    pub portals: Arc<[Portal]>,
}

/// Returns all the seams of `leaves`, sorted by their keys. `rebuilt` are the keys of the new
/// leaves, in ascending order. Their seams are computed, and the rest are taken from `old_seams`.
pub async fn update_seams(
    grid: NavGrid,
    leaves: &Leaves,
    old_seams: &[Seam],
    rebuilt: &[u64],
    budget: &mut WorkBudget,
) -> Vec<Seam> {
    let mut seams = Vec::with_capacity(old_seams.len());
    for seam in old_seams {
        if !seam.leaves.iter().any(|&key| was_replaced(key, rebuilt, leaves)) {
            seams.push(seam.clone());
        }
        budget.spend(80).await;
    }

    let mut new_portals = BTreeMap::new();
    for &key in rebuilt {
        if !leaves[&key].rects.is_empty() {
            connect_leaf(grid, leaves, key, &mut new_portals, budget).await;
        }
    }

    for (leaves, portals) in new_portals {
        seams.push(Seam { leaves, portals });
    }
    seams.sort_by_key(|seam| seam.leaves);
    seams
}

/// Whether the old leaf with this key began inside one of the `rebuilt` leaves.
fn was_replaced(key: u64, rebuilt: &[u64], leaves: &Leaves) -> bool {
    let at_or_before = &rebuilt[..rebuilt.partition_point(|&other| other <= key)];
    at_or_before.last().is_some_and(|start| key < start + (leaves[start].side as u64).pow(2))
}

/// Walks along the four sides of the leaf at `key`, and adds the portals to each neighbour that has
/// no entry in `found` yet.
async fn connect_leaf(
    grid: NavGrid,
    leaves: &Leaves,
    key: u64,
    found: &mut BTreeMap<[u64; 2], Arc<[Portal]>>,
    budget: &mut WorkBudget,
) {
    let leaf = &*leaves[&key];
    for axis in IVec2::AXES {
        let along_side = IVec2::ONE - axis;
        for is_far_side in [true, false] {
            // Start just outside the leaf, and skip from one neighbour to the next.
            let mut cell = leaf.origin + if is_far_side { axis * leaf.side } else { -axis };
            while (cell - leaf.origin).dot(along_side) < leaf.side {
                let Some((neighbour_key, neighbour)) = leaf_at(leaves, cell) else { break };
                if !neighbour.rects.is_empty() {
                    let (keys, pair) = if is_far_side {
                        ([key, neighbour_key], [leaf, neighbour])
                    } else {
                        ([neighbour_key, key], [neighbour, leaf])
                    };
                    found.entry(keys).or_insert_with(|| portals_between(grid, pair, axis).into());
                }
                cell += along_side * ((neighbour.origin - cell).dot(along_side) + neighbour.side);
                budget.spend(2000).await;
            }
        }
    }
}

/// A stretch of floor that touches one side of a seam.
struct FloorEdge {
    /// Where it starts and ends along the seam, in cells.
    extent: [i32; 2],
    heights: [f32; 2],
    /// The index of its rectangle in its leaf.
    rect: u32,
}

/// The portals between two leaves. `second` must be next after `first` along `axis`.
fn portals_between(grid: NavGrid, [first, second]: [&Leaf; 2], axis: IVec2) -> Vec<Portal> {
    let along_seam = IVec2::ONE - axis;
    let boundary = second.origin.dot(axis);
    let seam_start = first.origin.max(second.origin).dot(along_seam);
    let seam_end = (first.origin + first.side).min(second.origin + second.side).dot(along_seam);
    let first_edges = floor_edges(first, axis, boundary - 1, [seam_start, seam_end]);
    let second_edges = floor_edges(second, axis, boundary, [seam_start, seam_end]);

    let mut portals = Vec::new();
    for a in &first_edges {
        for b in &second_edges {
            let start = a.extent[0].max(b.extent[0]);
            let end = a.extent[1].min(b.extent[1]);
            let is_climbable = a.heights[0] <= b.heights[1] + grid.max_climb()
                && b.heights[0] <= a.heights[1] + grid.max_climb();
            if start < end && is_climbable {
                let ends = [start, end].map(|offset| axis * boundary + along_seam * offset);
                portals.push(Portal { rects: [a.rect, b.rect], ends });
            }
        }
    }
    Portal::merge_adjacent(portals)
}

/// The floors of a leaf in the row of cells whose coordinate along `axis` is `row`. The floors of
/// an open square run along the whole of `seam_extent`.
fn floor_edges(leaf: &Leaf, axis: IVec2, row: i32, seam_extent: [i32; 2]) -> Vec<FloorEdge> {
    match &leaf.border {
        None => (0..)
            .zip(&leaf.rects)
            .map(|(index, rect)| FloorEdge {
                extent: seam_extent,
                heights: rect.heights,
                rect: index,
            })
            .collect(),
        Some(border) => border
            .iter()
            .filter(|span| span.cell.dot(axis) == row)
            .map(|span| {
                let start = span.cell.dot(IVec2::ONE - axis);
                FloorEdge { extent: [start, start + 1], heights: [span.height; 2], rect: span.rect }
            })
            .collect(),
    }
}
