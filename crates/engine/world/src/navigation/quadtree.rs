//! The quadtree's data: its squares, its leaves, and the rectangles and portals in them.
//!
//! Only the leaves are stored, keyed by the Morton code of their first cell. Coordinates are in
//! cells.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::IVec2;

/// The width of the root square, in cells. It is centred on the origin, and holds any scene.
const WORLD_CELLS: i32 = 1 << 20;

/// The leaves of a quadtree, by the [`morton_key`] of their origin. They cover the root square.
pub type Leaves = BTreeMap<u64, Arc<Leaf>>;

/// Returns a cell's position in Morton (Z) order, by interleaving the bits of its two coordinates.
/// In that order, each square of the quadtree is one range of keys.
pub fn morton_key(cell: IVec2) -> u64 {
    interleave_with_zeros(cell.x) | interleave_with_zeros(cell.y) << 1
}

/// Makes a coordinate non-negative, and moves its bit `n` to bit `2 * n`.
fn interleave_with_zeros(coordinate: i32) -> u64 {
    const SHIFTS_AND_MASKS: [(u32, u64); 5] = [
        (16, 0x0000_ffff_0000_ffff),
        (8, 0x00ff_00ff_00ff_00ff),
        (4, 0x0f0f_0f0f_0f0f_0f0f),
        (2, 0x3333_3333_3333_3333),
        (1, 0x5555_5555_5555_5555),
    ];
    let mut bits = u64::from((coordinate + WORLD_CELLS / 2) as u32);
    // Each step splits every group of bits in two, and moves the upper half up.
    for (shift, mask) in SHIFTS_AND_MASKS {
        bits = (bits | bits << shift) & mask;
    }
    bits
}

/// The leaf that contains `cell`, and its key.
pub fn leaf_at(leaves: &Leaves, cell: IVec2) -> Option<(u64, &Leaf)> {
    let is_in_world =
        cell.min_element() >= -WORLD_CELLS / 2 && cell.max_element() < WORLD_CELLS / 2;
    if !is_in_world {
        return None;
    }
    // The leaves cover every cell, so the last one that starts at or before the cell contains it.
    let (&key, leaf) = leaves.range(..=morton_key(cell)).next_back()?;
    Some((key, &**leaf))
}

/// A node of the quadtree.
#[derive(Clone, Copy)]
pub struct Square {
    /// The cell with the lowest coordinates.
    pub origin: IVec2,
    /// The width, in cells.
    pub side: i32,
}

impl Square {
    pub const ROOT: Self = Self { origin: IVec2::splat(-WORLD_CELLS / 2), side: WORLD_CELLS };

    /// The [`morton_key`]s of all the cells in the square.
    pub fn key_range(self) -> Range<u64> {
        let first = morton_key(self.origin);
        let cell_count = (self.side as u64).pow(2);
        first..first + cell_count
    }

    /// The four children, in Morton order.
    pub fn quarters(self) -> [Self; 4] {
        let side = self.side / 2;
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|corner| Self { origin: self.origin + corner * side, side })
    }
}

/// An undivided square of the quadtree, which is either an open square or a tile. A square outside
/// the mesh's region is an open square with no rectangles.
#[derive(Default)]
pub struct Leaf {
    /// The cell with the lowest coordinates.
    pub origin: IVec2,
    /// The width, in cells.
    pub side: i32,
    pub rects: Vec<Rect>,
    /// The portals between this leaf's own rectangles.
    pub portals: Vec<Portal>,
    /// For a tile, the spans in the cells along its border. `None` for an open square.
    pub border: Option<Vec<Span>>,
}

/// A walkable rectangle on one storey. It covers the cells from `min` up to, but not including,
/// `max`.
#[derive(Clone)]
pub struct Rect {
    pub min: IVec2,
    pub max: IVec2,
    /// The lowest and the highest height of the floor.
    pub heights: [f32; 2],
    /// The floor's height in each cell, row by row. Only a tile's uneven rectangles have this.
    pub cell_heights: Option<Arc<[f32]>>,
}

/// A place to stand in one cell. A cell has one span for each storey.
#[derive(Clone, Copy)]
pub struct Span {
    pub cell: IVec2,
    pub height: f32,
    /// The index in its leaf of the rectangle that covers the span.
    pub rect: u32,
}

/// A segment of the boundary between two rectangles that a walker can cross.
#[derive(Clone, Copy, PartialEq)]
pub struct Portal {
    /// The indices of the rectangles. The one on the side with the lower coordinate is first.
    pub rects: [u32; 2],
    /// The ends of the segment, as cell corners.
    pub ends: [IVec2; 2],
}

impl Portal {
    /// Returns a portal that is one cell long, on the edge between `cell` and the next cell along
    /// `axis`. `axis` is `IVec2::X` or `IVec2::Y`. `rects` are the indices of the two rectangles
    /// that the portal joins.
    pub fn after_cell(cell: IVec2, axis: IVec2, rects: [u32; 2]) -> Self {
        // The ends are cell corners. `cell + 1` adds one to both coordinates, which gives the
        // corner where both of the cell's far edges end.
        Self { rects, ends: [cell + axis, cell + 1] }
    }

    /// Sorts portals, and merges those that join the same rectangles and continue each other.
    pub fn merge_adjacent(mut portals: Vec<Self>) -> Vec<Self> {
        portals
            .sort_unstable_by_key(|portal| (portal.rects, portal.ends.map(|end| end.to_array())));
        portals.dedup_by(|next, merged| {
            let continues = next.rects == merged.rects && next.ends[0] == merged.ends[1];
            if continues {
                merged.ends[1] = next.ends[1];
            }
            continues
        });
        portals
    }
}
