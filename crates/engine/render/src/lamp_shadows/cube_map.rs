//! Draws one lamp's shadow map.
//!
//! A map has six faces, in the order +X, −X, +Y, −Y, +Z, −Z. In a face's own space, the lamp is at
//! the origin and the face is the square from −1 to 1 at z = 1. A face is a grid of samples, stored
//! row by row. The grid includes the face's edges, so filtering never needs a second face.
//!
//! Each sample is a ray from the lamp, and stores the plane of the first triangle that it hits.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_model::bounds;

use super::bvh::{Bvh, Triangle, is_box_within};
use crate::Light;
use crate::normalized::to_snorm16;

const FACES: usize = 6;
/// The greatest width of a face, in samples.
pub(super) const MAX_SIDE: usize = 64;
/// A triangle whose plane passes nearer to the lamp than this is seen edge-on, and is left out.
const MIN_PLANE_METRES: f32 = 0.001;

/// A plane in a face's space: its normal, which points away from the lamp, and its distance from
/// the lamp. All four numbers are scaled by one factor, so that they fit 16-bit snorms. The
/// distance's lowest bit is the flag [`STARTS_FLAT_BLOCK`].
pub(super) type Sample = [i16; 4];

/// Set in a sample if it has the same plane as the other three samples of the 2 × 2 block that it
/// starts. The shader then reads only this sample.
const STARTS_FLAT_BLOCK: i16 = 1;

/// A sample with no plane, which no point is behind.
const NO_HIT: Sample = [0, 0, 0, i16::MAX & !STARTS_FLAT_BLOCK];

/// The number of samples in a map whose faces are `side` samples wide.
pub(super) const fn sample_count(side: usize) -> usize {
    FACES * side * side
}

/// The sphere that a lamp lights. It is all that a shadow map depends on, apart from the level.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub position: Vec3,
    pub range: f32,
}

impl Reach {
    /// A map still fits a lamp that is this many metres from where the map was drawn.
    pub const TOLERANCE: f32 = 0.001;

    pub fn of(light: &Light) -> Self {
        Self { position: light.position, range: light.range }
    }

    /// Whether a map that was drawn for this reach can be used for `other`.
    pub fn covers(self, other: Self) -> bool {
        self.position.abs_diff_eq(other.position, Self::TOLERANCE)
            && self.range + Self::TOLERANCE >= other.range
    }
}

/// Draws the triangles of `level` around `lamp` into a new map at the end of `maps`. `ignored`
/// holds the sorted indices of the triangles to leave out.
///
/// Returns the work that this took, as the number of boxes tested plus the rows of samples drawn.
pub(super) fn append_map(
    maps: &mut Vec<Sample>,
    side: usize,
    level: &Bvh,
    lamp: Reach,
    ignored: &[usize],
) -> usize {
    let start = maps.len();
    maps.resize(start + sample_count(side), NO_HIT);

    let mut nearness = [0.0; MAX_SIDE * MAX_SIDE];
    let mut boxes_tested = 0;
    let mut rows_drawn = 0;
    for (index, samples) in maps[start..].chunks_mut(side * side).enumerate() {
        let face = Face { index, side, lamp: lamp.position };
        let nearness = &mut nearness[..samples.len()];
        nearness.fill(0.0);
        let mut canvas = Canvas { face, samples, nearness };

        // Skipping the boxes that lie between the rays limits the cost of a detailed level.
        let may_be_hit = |bounds: [Vec3; 2]| {
            boxes_tested += 1;
            is_box_within(bounds, lamp.position, lamp.range) && face.has_ray_through(bounds)
        };
        level.search(may_be_hit, |triangle_index, triangle| {
            if ignored.binary_search(&triangle_index).is_err() {
                rows_drawn += canvas.draw(triangle);
            }
        });
        mark_flat_blocks(samples, side);
    }
    boxes_tested + rows_drawn
}

/// Sets [`STARTS_FLAT_BLOCK`] in the samples of one face.
fn mark_flat_blocks(samples: &mut [Sample], side: usize) {
    for row in 0..side - 1 {
        for column in 0..side - 1 {
            // The other three samples come later, so they are not marked yet.
            let index = row * side + column;
            let plane = samples[index];
            let below = index + side;
            if samples[index + 1] == plane && samples[below] == plane && samples[below + 1] == plane
            {
                samples[index][3] |= STARTS_FLAT_BLOCK;
            }
        }
    }
}

/// The geometry of one face of a map.
#[derive(Clone, Copy)]
struct Face {
    /// Which of the six faces this is.
    index: usize,
    /// The face's width in samples.
    side: usize,
    /// The lamp's position in the world.
    lamp: Vec3,
}

impl Face {
    /// Converts a point from world space to this face's space. It must match `to_face_space` in
    /// `lamp_shadows.wgsl`.
    #[inline]
    fn to_face_space(self, point: Vec3) -> Vec3 {
        let offset = point - self.lamp;
        let rotated = match self.index / 2 {
            0 => offset.yzx(),
            1 => offset.zxy(),
            _ => offset,
        };
        let is_negative_face = self.index % 2 == 1;
        if is_negative_face { rotated.with_z(-rotated.z) } else { rotated }
    }

    /// The distance between neighbouring samples, on the face at z = 1.
    #[inline]
    fn spacing(self) -> f32 {
        2.0 / (self.side - 1) as f32
    }

    /// The rows or columns whose coordinate on the face is from `low` to `high`.
    #[inline]
    fn samples_between(self, low: f32, high: f32) -> Range<usize> {
        /// Widens the range by this many samples, so that no ray slips between two triangles.
        const OVERLAP: f32 = 0.001;
        let samples_per_unit = (self.side - 1) as f32 / 2.0;
        // Each cast rounds down, and turns a negative number into zero. Adding 1 first therefore
        // gives the first sample that lies past the coordinate.
        let first_past = |coordinate: f32, shift: f32| {
            (((coordinate + 1.0) * samples_per_unit + shift + 1.0) as usize).min(self.side)
        };
        first_past(low, -OVERLAP)..first_past(high, OVERLAP)
    }

    /// The columns and the rows of the samples whose rays may pass through a box in face space.
    #[inline]
    fn rectangle_over(self, [min, max]: [Vec3; 2]) -> [Range<usize>; 2] {
        if max.z <= 0.0 {
            return [0..0, 0..0];
        }
        // Project the box's near and far ends onto the face. Only its part in front of the lamp
        // counts.
        let near_scale = min.z.max(1e-6).recip();
        let far_scale = max.z.recip();
        let low = (min.xy() * near_scale).min(min.xy() * far_scale);
        let high = (max.xy() * near_scale).max(max.xy() * far_scale);
        [self.samples_between(low.x, high.x), self.samples_between(low.y, high.y)]
    }

    /// Whether any sample's ray may pass through a box in world space.
    #[inline]
    fn has_ray_through(self, [min, max]: [Vec3; 2]) -> bool {
        let a = self.to_face_space(min);
        let b = self.to_face_space(max);
        let [columns, rows] = self.rectangle_over([a.min(b), a.max(b)]);
        !columns.is_empty() && !rows.is_empty()
    }

    /// The samples of the row at `y` whose rays pass inside all three `edges` of a triangle. An
    /// edge is the inward normal of the plane through the lamp and two corners.
    #[inline]
    fn columns_inside(self, edges: &[Vec3; 3], y: f32) -> Range<usize> {
        let mut low = -1.0_f32;
        let mut high = 1.0_f32;
        for edge in edges {
            // The ray (x, y, 1) is inside this edge if `edge.x * x + at_middle` is not negative.
            let at_middle = edge.y * y + edge.z;
            if edge.x > 0.0 {
                low = low.max(-at_middle / edge.x);
            } else if edge.x < 0.0 {
                high = high.min(-at_middle / edge.x);
            } else if at_middle < 0.0 {
                return 0..0;
            }
        }
        self.samples_between(low, high)
    }
}

/// One face while it is being drawn.
struct Canvas<'a> {
    face: Face,
    samples: &'a mut [Sample],
    /// The depth buffer. For each sample, it holds 1 / z of the nearest hit so far, or zero.
    nearness: &'a mut [f32],
}

impl Canvas<'_> {
    /// Stores a world-space triangle's plane in each sample where it is the nearest hit so far.
    /// Both sides of a triangle block light. Returns the number of rows that were scanned.
    fn draw(&mut self, [a, b, c]: Triangle) -> usize {
        let face = self.face;
        let [a, b, c] = [face.to_face_space(a), face.to_face_space(b), face.to_face_space(c)];
        let [columns, rows] = face.rectangle_over(bounds([a, b, c].into_iter()));
        if columns.is_empty() || rows.is_empty() {
            return 0;
        }

        let normal = (b - a).cross(c - a).normalize_or_zero();
        let distance = normal.dot(a);
        if distance.abs() < MIN_PLANE_METRES {
            return 0;
        }
        // The sign undoes the winding, so that the normal points away from the lamp and the edges
        // point inward.
        let sign = distance.signum();
        let edges = [a.cross(b) * sign, b.cross(c) * sign, c.cross(a) * sign];
        let sample = pack_plane(normal * sign, distance * sign);
        // The dot product of this with a ray is the nearness at which the ray hits the plane.
        let plane = normal / distance;

        let spacing = face.spacing();
        for row in rows.clone() {
            let y = row as f32 * spacing - 1.0;
            for column in face.columns_inside(&edges, y) {
                let ray = Vec2::new(column as f32 * spacing - 1.0, y).extend(1.0);
                let nearness = plane.dot(ray);
                let index = row * face.side + column;
                if nearness > self.nearness[index] {
                    self.nearness[index] = nearness;
                    self.samples[index] = sample;
                }
            }
        }
        rows.len()
    }
}

/// Packs the plane with a unit `normal` that is `distance` metres from the lamp.
#[inline]
fn pack_plane(normal: Vec3, distance: f32) -> Sample {
    let [x, y, z, distance] =
        (normal.extend(distance) / distance.max(1.0)).to_array().map(to_snorm16);
    [x, y, z, distance & !STARTS_FLAT_BLOCK]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The eight faces of an octahedron around the origin, with corners 2 m out along each axis.
    fn octahedron() -> Bvh {
        let face = |octant: u32| {
            let sign = |axis: u32| if (octant >> axis) & 1 == 0 { 2.0 } else { -2.0 };
            [Vec3::X * sign(0), Vec3::Y * sign(1), Vec3::Z * sign(2)]
        };
        Bvh::new((0..8).map(face).collect())
    }

    fn count_misses(position: Vec3, range: f32, side: usize) -> usize {
        let mut map = Vec::new();
        append_map(&mut map, side, &octahedron(), Reach { position, range }, &[]);
        map.iter().filter(|sample| sample[..3] == NO_HIT[..3]).count()
    }

    #[test]
    fn no_ray_escapes_from_a_closed_room() {
        // With an odd side, the rays from the centre pass exactly through edges and corners.
        for side in [15, 16, MAX_SIDE] {
            for position in [Vec3::ZERO, Vec3::new(0.3, -1.1, 0.2), Vec3::X * 1.9] {
                assert_eq!(count_misses(position, 9.0, side), 0, "{side} {position}");
            }
        }
    }

    #[test]
    fn a_lamp_that_is_out_of_range_or_not_finite_gets_an_empty_map() {
        for position in [Vec3::X * 9.0, Vec3::NAN, Vec3::INFINITY] {
            assert_eq!(count_misses(position, 3.0, 16), sample_count(16), "{position}");
        }
    }
}
