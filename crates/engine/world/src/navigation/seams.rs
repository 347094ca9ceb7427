//! Finds the portals between neighbouring leaves of the quadtree.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use super::quadtree::{Leaf, Leaves, Portal, Square, leaf_at};
use super::tile::NavGrid;
use super::work_budget::WorkBudget;

// The costs of the steps of updating seams, in the estimated nanoseconds of `WorkBudget::spend`.
const CHECK_OLD_SEAM_COST: usize = 80;
const CONNECT_NEIGHBOUR_COST: usize = 2000;

/// The portals from one leaf to the next along X or Y.
#[derive(Clone)]
pub struct Seam {
    /// The keys of the two leaves. The one on the side with the lower coordinate is first.
    pub leaves: [u64; 2],
    /// Each portal joins a rectangle of the first leaf to one of the second.
    pub portals: Arc<[Portal]>,
}

/// Returns all the seams of `leaves`, sorted by their keys. A seam holds the portals between two
/// neighbouring leaves.
///
/// Only the seams of new leaves are computed, and the rest are copied from `old_seams`. `rebuilt`
/// holds the keys of the new leaves, in ascending order.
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
        budget.spend(CHECK_OLD_SEAM_COST).await;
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

/// Whether a rebuild has replaced the old leaf with this `key`. It has if the key lies in the
/// square of one of the new leaves, whose keys are in `rebuilt` in ascending order.
fn was_replaced(key: u64, rebuilt: &[u64], leaves: &Leaves) -> bool {
    // Only the last rebuilt leaf that starts at or before `key` can contain it.
    let at_or_before = &rebuilt[..rebuilt.partition_point(|&other| other <= key)];
    let Some(candidate) = at_or_before.last() else { return false };
    let Leaf { origin, side, .. } = *leaves[candidate];
    Square { origin, side }.key_range().contains(&key)
}

/// Finds the portals (edges that a walker can cross) between the quadtree leaf at `key` and each
/// neighbouring leaf. Neighbours vary in size, so it finds them by walking along the leaf's four
/// sides.
///
/// The portals are added to `found` under the two leaves' keys, unless that pair is there already.
async fn connect_leaf(
    grid: NavGrid,
    leaves: &Leaves,
    key: u64,
    found: &mut BTreeMap<[u64; 2], Arc<[Portal]>>,
    budget: &mut WorkBudget,
) {
    let leaf = &*leaves[&key];
    for axis in IVec2::AXES {
        // Each axis crosses two sides of the leaf: the near one at its origin, and the far one.
        // `along_side` is the other axis, and a dot product with it picks out that coordinate.
        let along_side = IVec2::ONE - axis;
        for is_far_side in [true, false] {
            // Start just outside the leaf, and skip from one neighbour to the next.
            let mut cell = leaf.origin + if is_far_side { axis * leaf.side } else { -axis };
            while (cell - leaf.origin).dot(along_side) < leaf.side {
                let Some((neighbour_key, neighbour)) = leaf_at(leaves, cell) else { break };
                if !neighbour.rects.is_empty() {
                    // A seam lists the leaf with the lower coordinate first.
                    let (keys, pair) = if is_far_side {
                        ([key, neighbour_key], [leaf, neighbour])
                    } else {
                        ([neighbour_key, key], [neighbour, leaf])
                    };
                    found.entry(keys).or_insert_with(|| portals_between(grid, pair, axis).into());
                }

                // Advance to the first cell past the end of this neighbour.
                let cells_to_next = (neighbour.origin - cell).dot(along_side) + neighbour.side;
                cell += along_side * cells_to_next;
                budget.spend(CONNECT_NEIGHBOUR_COST).await;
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

/// Returns the portals between two adjacent leaves. There is one wherever floors of both leaves
/// meet at heights that a walker can step between. `second` must come after `first` along `axis`.
fn portals_between(grid: NavGrid, [first, second]: [&Leaf; 2], axis: IVec2) -> Vec<Portal> {
    // A dot product with an axis picks out that coordinate. The seam lies at `boundary` on `axis`,
    // and runs along the other axis for as far as the two leaves overlap.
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

/// Returns the stretches of a quadtree leaf's floor that touch a seam, which is its border with a
/// neighbouring leaf.
///
/// `axis` points across the seam, and `row` is the coordinate on that axis of the leaf's cells
/// beside the seam. `seam_extent` is where the seam starts and ends on the other axis, in cells.
fn floor_edges(leaf: &Leaf, axis: IVec2, row: i32, seam_extent: [i32; 2]) -> Vec<FloorEdge> {
    let mut edges = Vec::new();
    if let Some(border) = &leaf.border {
        // The leaf is a tile, which is divided into cells. Each place to stand in a cell beside the
        // seam is a stretch that is one cell long.
        let along_seam = IVec2::ONE - axis;
        for span in border.iter().filter(|span| span.cell.dot(axis) == row) {
            let start = span.cell.dot(along_seam);
            let heights = [span.height; 2];
            edges.push(FloorEdge { extent: [start, start + 1], heights, rect: span.rect });
        }
    } else {
        // In an open square, each storey runs along the whole seam.
        edges.reserve_exact(leaf.rects.len());
        for (index, rect) in (0..).zip(&leaf.rects) {
            edges.push(FloorEdge { extent: seam_extent, heights: rect.heights, rect: index });
        }
    }
    edges
}
