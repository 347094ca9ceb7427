//! Lines, rings and glows in the world, as triangles that face the head.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, vec2};
use onigokko_render::{Fill, OverlayVertex};
use onigokko_world::Pose;

/// The vertices of two triangles that cover the square from -1 to 1.
const QUAD: [Vec2; 6] = [
    vec2(-1.0, -1.0),
    vec2(1.0, -1.0),
    vec2(1.0, 1.0),
    vec2(-1.0, -1.0),
    vec2(1.0, 1.0),
    vec2(-1.0, 1.0),
];

/// Creates an empty vertex buffer with enough capacity for a busy frame, so that drawing does not
/// reallocate. The unused capacity costs no real memory, because its pages are never written.
pub fn frame_vertex_buffer() -> Vec<OverlayVertex> {
    Vec::with_capacity(1 << 16)
}

/// Draws lines, rings and glows in the world. Colours are linear, with premultiplied alpha.
pub struct LineBatch<'a> {
    vertices: &'a mut Vec<OverlayVertex>,
    head: Pose,
}

impl<'a> LineBatch<'a> {
    pub(super) fn new(vertices: &'a mut Vec<OverlayVertex>, head: Pose) -> Self {
        Self { vertices, head }
    }

    /// Draws a soft, round billboard. A `color` with an alpha of 0 blends additively.
    pub fn glow(&mut self, centre: Vec3, radius: f32, color: Vec4) {
        let (across, up) = (centre - self.head.pos).normalize_or(Vec3::Z).any_orthonormal_pair();
        let corner = |at: Vec2| {
            OverlayVertex::new(centre + (across * at.x + up * at.y) * radius, color, Fill::Glow(at))
        };
        self.vertices.extend(QUAD.map(corner));
    }

    /// Draws a line with an angular width of `radians` as seen from the head, and a colour at each
    /// end.
    pub fn line(&mut self, ends: [Vec3; 2], radians: f32, colors: [Vec4; 2]) {
        let [start, end] = ends;
        let sideways = (end - start).cross(start - self.head.pos).normalize_or_zero();
        let half_width_per_metre = sideways * radians / 2.0;
        // A corner's x picks the end of the line, and its y picks the side.
        self.vertices.extend(QUAD.map(|corner| {
            let (point, color) = if corner.x > 0.0 { (end, colors[1]) } else { (start, colors[0]) };
            let offset = half_width_per_metre * corner.y * point.distance(self.head.pos);
            OverlayVertex::new(point + offset, color, Fill::Solid)
        }));
    }

    /// Draws a strip that lies flat, as if painted on the ground, and is `width` metres wide.
    pub fn flat_strip(&mut self, [start, end]: [Vec3; 2], width: f32, color: Vec4) {
        let half_width = (end - start).cross(Vec3::Y).normalize_or_zero() * width / 2.0;
        self.vertices.extend(QUAD.map(|corner| {
            let point = if corner.x > 0.0 { end } else { start };
            OverlayVertex::new(point + half_width * corner.y, color, Fill::Solid)
        }));
    }

    /// Draws one triangle.
    pub fn triangle(&mut self, corners: [Vec3; 3], color: Vec4) {
        self.vertices.extend(corners.map(|corner| OverlayVertex::new(corner, color, Fill::Solid)));
    }

    /// Draws a polyline through `points`, with an angular width of `radians`.
    pub fn path(&mut self, points: &[Vec3], radians: f32, color: Vec4) {
        for pair in points.windows(2) {
            self.line([pair[0], pair[1]], radians, [color; 2]);
        }
    }

    /// Draws a horizontal circle, with a line whose angular width is `radians`.
    pub fn ring(&mut self, centre: Vec3, radius: f32, radians: f32, color: Vec4) {
        const SEGMENTS: usize = 32;
        let points: [_; SEGMENTS + 1] = std::array::from_fn(|step| {
            let offset = Vec2::from_angle(TAU * step as f32 / SEGMENTS as f32) * radius;
            centre + Vec3::new(offset.x, 0.0, offset.y)
        });
        self.path(&points, radians, color);
    }

    /// Fills the band between two horizontal circles around `centre`. Each of the `edges` is a
    /// radius, a height above `centre` and a colour.
    pub fn band(&mut self, centre: Vec3, edges: [(f32, f32, Vec4); 2]) {
        const SEGMENTS: u8 = 48;
        let direction_at =
            |step: u8| Vec2::from_angle(TAU * (f32::from(step) / f32::from(SEGMENTS)));
        let mut start = direction_at(0);
        for segment in 1..=SEGMENTS {
            let end = direction_at(segment);
            // A corner's y picks the circle, and its x picks the end of the segment.
            self.vertices.extend(QUAD.map(|corner| {
                let (radius, height, color) = if corner.y > 0.0 { edges[1] } else { edges[0] };
                let direction = if corner.x > 0.0 { end } else { start };
                let offset = direction * radius;
                let position = centre + Vec3::new(offset.x, height, offset.y);
                OverlayVertex::new(position, color, Fill::Solid)
            }));
            start = end;
        }
    }

    /// Draws a glowing ball: a halo, a body in `color` and a bright core.
    pub fn orb(&mut self, centre: Vec3, radius: f32, color: Vec3) {
        // Colours are premultiplied, so an alpha of zero adds light and hides nothing.
        const ADDITIVE_ALPHA: f32 = 0.0;
        self.glow(centre, radius * 2.4, (color * 0.5).extend(ADDITIVE_ALPHA));
        self.glow(centre, radius * 1.3, (color * 1.3).extend(1.0));
        self.glow(centre, radius * 0.7, Vec3::splat(0.8).extend(ADDITIVE_ALPHA));
    }
}
