//! Recognises squares of open ground, which need not be divided into cells.

use glam::{Vec2, Vec3Swizzles};

use super::obstacles::{Obstacle, PIECE_COST, Piece, pieces_in_circle};
use super::quadtree::{Rect, Square};
use super::tile::NavGrid;
use super::work_budget::WorkBudget;
use crate::space::{Category, Shape, nearest_on_segment};

/// Triangles are counted at this offset from a square's centre, in metres. The offset is irregular
/// so that the point does not lie on an edge of any likely model.
const PROBE_OFFSET: Vec2 = Vec2::new(0.0137, 0.0291);
/// Surfaces that are no farther apart than this vertically, in metres, belong to one layer.
const LAYER_GAP: f32 = 1e-3;

/// A group of surfaces whose heights overlap, and which together extend across a whole square.
struct Layer {
    heights: [f32; 2],
    /// The number of triangles over the probe point, plus the number of boxes that were merged in.
    sheets: u32,
    /// Whether all of the surfaces are level.
    is_level: bool,
    /// The kind of the highest surface.
    top: Surface,
}

#[derive(Clone, Copy, PartialEq)]
enum Surface {
    Triangle,
    /// The flat top of a solid that covers the square.
    Box,
    /// Like `Box`, but it cannot be stood on.
    Water,
}

/// If nothing in the square is in a walker's way, returns a rectangle for each storey. Returns
/// `None` if the square must be examined more finely. `obstacles` are those that are near it.
pub async fn open_rects(
    grid: NavGrid,
    square: Square,
    obstacles: &[&Obstacle],
    budget: &mut WorkBudget,
) -> Option<Vec<Rect>> {
    let (centre, radius) = grid.influence_circle(square);
    let mut layers = Vec::new();
    for piece in pieces_in_circle(obstacles, centre, radius) {
        budget.spend(PIECE_COST).await;
        if let Some(piece) = piece {
            layers.push(Layer::from_piece(&piece, centre, radius)?);
        }
    }

    merge_overlapping(&mut layers);
    storeys(&layers, square, grid.walker.height)
}

impl Layer {
    /// Returns `None` if the piece shows that the circle is not open ground: it has an edge in the
    /// circle, it is a ramp or a tilted solid, or it is too steep.
    fn from_piece(piece: &Piece, centre: Vec2, radius: f32) -> Option<Self> {
        let solid = &piece.solid;
        let heights = [solid.bottom, solid.top];

        let Some(triangle) = solid.triangle else {
            let has_edge_in_circle = solid.outline.distance_to(centre) > -radius;
            if has_edge_in_circle || solid.slope.is_some() || solid.body.shape == Shape::Ramp {
                return None;
            }
            let is_water = solid.body.category == Category::WATER;
            let top = if is_water { Surface::Water } else { Surface::Box };
            return Some(Self { heights, sheets: 0, is_level: true, top });
        };

        let corners = triangle.corners.map(|corner| corner.xz());
        let is_open_edge_in_circle = |edge: usize| {
            let is_open = piece.open_edges >> edge & 1 == 1;
            let from = corners[edge];
            let to = corners[(edge + 1) % 3];
            is_open && nearest_on_segment(centre, from, to).distance(centre) <= radius
        };
        if !triangle.is_walkable() || (0..3).any(is_open_edge_in_circle) {
            return None;
        }

        let covers_probe = solid.distance_to(centre + PROBE_OFFSET) == 0.0;
        Some(Self {
            heights,
            sheets: if covers_probe { 1 } else { 0 },
            is_level: solid.bottom == solid.top,
            top: Surface::Triangle,
        })
    }

    /// Merges in a layer that starts no lower than this one.
    fn absorb(&mut self, other: &Self) {
        if other.heights[1] > self.heights[1] {
            self.top = other.top;
        }
        self.is_level &= other.is_level;
        self.sheets += other.sheets;
        if other.top != Surface::Triangle {
            self.sheets += 1;
        }
        self.heights[1] = self.heights[1].max(other.heights[1]);
    }

    /// The range of heights of the layer's upper surface.
    fn floor_heights(&self) -> [f32; 2] {
        if self.is_level { [self.heights[1]; 2] } else { self.heights }
    }

    /// The range of heights of the layer's underside.
    fn ceiling_heights(&self) -> [f32; 2] {
        if self.is_level { [self.heights[0]; 2] } else { self.heights }
    }
}

/// Sorts layers from the bottom up, and merges those whose heights overlap.
fn merge_overlapping(layers: &mut Vec<Layer>) {
    layers.sort_unstable_by(|a, b| a.heights[0].total_cmp(&b.heights[0]));
    layers.dedup_by(|upper, lower| {
        let overlaps = upper.heights[0] <= lower.heights[1] + LAYER_GAP;
        if overlaps {
            lower.absorb(upper);
        }
        overlaps
    });
}

/// A rectangle for each layer that can be walked on everywhere. Returns `None` if a layer may be
/// walkable in only a part of the square.
fn storeys(layers: &[Layer], square: Square, walker_height: f32) -> Option<Vec<Rect>> {
    let mut rects = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        // An uneven layer is known to be walkable only if it is one sheet of triangles, like
        // terrain.
        let is_single_sheet = layer.sheets == 1 && layer.top == Surface::Triangle;
        if !layer.is_level && !is_single_sheet {
            return None;
        }

        let floor = layer.floor_heights();
        let ceiling = layers.get(index + 1).map_or([f32::MAX; 2], Layer::ceiling_heights);
        let has_headroom_everywhere = ceiling[0] - floor[1] >= walker_height;
        let has_headroom_nowhere = ceiling[1] - floor[0] < walker_height;
        if !has_headroom_everywhere && !has_headroom_nowhere {
            return None;
        }

        if has_headroom_everywhere && layer.top != Surface::Water {
            let max = square.origin + square.side;
            rects.push(Rect { min: square.origin, max, heights: floor, cell_heights: None });
        }
    }
    Some(rects)
}
