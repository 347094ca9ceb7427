//! Recognises squares of open ground, which need not be divided into cells.

use glam::{Vec2, Vec3Swizzles};

use super::obstacles::{Obstacle, PIECE_COST, Piece, pieces_in_circle};
use super::quadtree::{Rect, Square};
use super::region::Region;
use super::tile::NavGrid;
use super::work_budget::WorkBudget;
use crate::space::{Category, Shape, Solid, nearest_on_segment};

/// Triangles are counted at this offset from a square's centre, in metres. The offset is irregular
/// so that the point does not lie on an edge of any likely model.
const PROBE_OFFSET: Vec2 = Vec2::new(0.0137, 0.0291);
/// Surfaces that are no farther apart than this vertically, in metres, belong to one layer.
const LAYER_GAP: f32 = 1e-3;
/// A triangle with an edge of more than this many metres is large. Only the part of it that is over
/// a square counts, so that the ground under a sky dome or a mountain is still open.
const LARGE_TRIANGLE: f32 = 8.0;

/// A group of surfaces whose heights overlap, and which together extend across a whole square.
struct Layer {
    heights: [f32; 2],
    /// The number of triangles over the probe point, plus the number of boxes that were merged in.
    sheets: u32,
    /// Whether all of the surfaces are level.
    is_level: bool,
    /// The kind of the highest surface.
    top: Surface,
    /// Whether any of the surfaces is gentle enough to stand on.
    has_floor: bool,
    /// Whether any of the surfaces is too steep to stand on. Those need not extend across the whole
    /// square.
    has_wall: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Surface {
    Triangle,
    /// The flat top of a solid that covers the square.
    Box,
    /// Like `Box`, but it cannot be stood on.
    Water,
}

/// Tests whether a square is open ground, with nothing in a walker's way. If so, returns one
/// rectangle for each storey. Returns `None` if the square must be examined more finely.
/// `obstacles` are those that are near the square. Pieces above or below `region` are ignored.
pub async fn open_rects(
    grid: NavGrid,
    region: Region,
    square: Square,
    obstacles: &[&Obstacle],
    budget: &mut WorkBudget,
) -> Option<Vec<Rect>> {
    let (centre, radius) = grid.influence_circle(square);
    let mut layers = Vec::new();
    for piece in pieces_in_circle(obstacles, centre, radius) {
        budget.spend(PIECE_COST).await;
        if let Some(piece) = piece
            && region.overlaps_heights_of(&piece.solid)
        {
            layers.push(Layer::from_piece(&piece, centre, radius)?);
        }
    }

    merge_overlapping(&mut layers);
    storeys(&layers, square, grid.walker.height)
}

impl Layer {
    /// Makes a layer (a surface at some range of heights) from one piece of an obstacle. This is a
    /// step in testing whether a square of the navmesh is open ground. The circle is the area that
    /// can affect the square.
    ///
    /// Returns `None` if the piece shows that the square is not open. These pieces do so: a floor
    /// with an edge inside the circle, a ramp, a tilted solid, and a small, steep triangle.
    ///
    /// A small, steep triangle nearly always stands on a floor, where it is an obstacle. Giving up
    /// at once saves reading the rest of the square's triangles.
    fn from_piece(piece: &Piece, centre: Vec2, radius: f32) -> Option<Self> {
        let solid = &piece.solid;

        let Some(triangle) = solid.triangle else {
            // The distance is negative inside the outline, so this is false only if the solid
            // covers the whole circle.
            let has_edge_in_circle = solid.outline.distance_to(centre) > -radius;
            if has_edge_in_circle || solid.slope.is_some() || solid.body.shape == Shape::Ramp {
                return None;
            }
            let is_water = solid.body.category == Category::WATER;
            let top = if is_water { Surface::Water } else { Surface::Box };
            let heights = [solid.bottom, solid.top];
            return Some(Self {
                heights,
                sheets: 0,
                is_level: true,
                top,
                has_floor: true,
                has_wall: false,
            });
        };

        let corners = triangle.corners.map(|corner| corner.xz());
        let is_open_edge_in_circle = |edge: usize| {
            // An open edge is one at which the mesh's surface does not simply continue.
            let is_open = piece.open_edges & (1 << edge) != 0;
            let from = corners[edge];
            let to = corners[(edge + 1) % 3];
            is_open && nearest_on_segment(centre, from, to).distance(centre) <= radius
        };
        let is_floor = triangle.is_walkable();
        if is_floor && (0..3).any(is_open_edge_in_circle) {
            return None;
        }

        let [a, b, c] = triangle.corners;
        let is_large = a.distance(b).max(b.distance(c)).max(c.distance(a)) > LARGE_TRIANGLE;
        if !is_floor && !is_large {
            return None;
        }

        // Most of a large triangle may be far away, so only its heights over the circle count.
        let heights = if is_large {
            heights_in_circle(solid, centre, radius)
        } else {
            [solid.bottom, solid.top]
        };

        // Counting the triangles over one point tells how many sheets of surface overlap there.
        let covers_probe = solid.distance_to(centre + PROBE_OFFSET) == 0.0;
        Some(Self {
            heights,
            sheets: if covers_probe { 1 } else { 0 },
            is_level: solid.bottom == solid.top,
            top: Surface::Triangle,
            has_floor: is_floor,
            has_wall: !is_floor,
        })
    }

    /// Merges `other` into this layer, because their ranges of heights overlap. The bottom of
    /// `other` must be no lower than this layer's, so only the top of the range can change.
    ///
    /// `sheets` counts the separate surfaces that are stacked in the layer.
    fn absorb(&mut self, other: &Self) {
        if other.heights[1] > self.heights[1] {
            self.top = other.top;
        }
        self.is_level &= other.is_level;
        self.has_floor |= other.has_floor;
        self.has_wall |= other.has_wall;
        self.sheets += other.sheets;
        // A box covers the whole square, so it is one more sheet.
        if other.top != Surface::Triangle {
            self.sheets += 1;
        }
        self.heights[1] = self.heights[1].max(other.heights[1]);
    }

    /// The lowest and highest height of the layer's upper surface. A level layer has one flat top.
    /// For an uneven layer, only its whole range of heights is known.
    fn floor_heights(&self) -> [f32; 2] {
        if self.is_level { [self.heights[1]; 2] } else { self.heights }
    }

    /// The lowest and highest height of the layer's underside. A level layer has one flat bottom.
    /// For an uneven layer, only its whole range of heights is known.
    fn ceiling_heights(&self) -> [f32; 2] {
        if self.is_level { [self.heights[0]; 2] } else { self.heights }
    }
}

/// Bounds the heights of the part of a triangle that lies over a circle. `solid` is the triangle's
/// solid. A vertical triangle gives its whole range of heights.
fn heights_in_circle(solid: &Solid, centre: Vec2, radius: f32) -> [f32; 2] {
    let Some(triangle) = solid.triangle.filter(|triangle| triangle.rise.is_finite()) else {
        return [solid.bottom, solid.top];
    };
    let corner = triangle.corners[0];
    let at_centre = corner.y + triangle.rise.dot(centre - corner.xz());
    // Across the circle, the plane is at most this far above or below its height at the centre.
    let spread = triangle.rise.length() * radius;
    [at_centre - spread, at_centre + spread].map(|height| height.max(solid.bottom).min(solid.top))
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

/// Returns a rectangle for each layer that can be walked on throughout the square. Returns `None`
/// if some layer may be walkable in only a part of the square. `layers` must be sorted from the
/// bottom up.
fn storeys(layers: &[Layer], square: Square, walker_height: f32) -> Option<Vec<Rect>> {
    let mut rects = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        if !layer.has_floor {
            continue;
        }
        // An uneven layer is known to be walkable only if it is one sheet of triangles, like
        // terrain.
        let is_single_sheet = layer.sheets == 1 && layer.top == Surface::Triangle;
        if layer.has_wall || (!layer.is_level && !is_single_sheet) {
            return None;
        }

        const OPEN_SKY: [f32; 2] = [f32::MAX; 2];

        // The next layer up is this layer's ceiling.
        let floor @ [lowest_floor, highest_floor] = layer.floor_heights();
        let ceiling = layers.get(index + 1);
        let [lowest_ceiling, highest_ceiling] = ceiling.map_or(OPEN_SKY, Layer::ceiling_heights);
        let has_headroom_everywhere = lowest_ceiling - highest_floor >= walker_height;
        // A ceiling made only of steep surfaces may not extend across the whole square.
        let is_covered = ceiling.is_some_and(|ceiling| ceiling.has_floor);
        let has_headroom_nowhere = is_covered && highest_ceiling - lowest_floor < walker_height;

        // If the walker may fit in only a part of the square, it must be examined more finely.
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
