//! Lines, rings and glows in the world, as triangles that face the head.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, vec2};
use onigokko_render::{Fill, OverlayVertex};
use onigokko_world::Pose;

const QUAD: [Vec2; 6] = [
    vec2(-1.0, -1.0),
    vec2(1.0, -1.0),
    vec2(1.0, 1.0),
    vec2(-1.0, -1.0),
    vec2(1.0, 1.0),
    vec2(-1.0, 1.0),
];

/// More than a busy frame takes. Pages that are never written cost nothing.
pub fn room_for_a_frame() -> Vec<OverlayVertex> {
    Vec::with_capacity(1 << 16)
}

/// Lines, rings and glows. Colours are linear and premultiplied.
pub struct LineBatch<'a> {
    vertices: &'a mut Vec<OverlayVertex>,
    head: Pose,
}

impl<'a> LineBatch<'a> {
    pub(super) fn new(vertices: &'a mut Vec<OverlayVertex>, head: Pose) -> Self {
        Self { vertices, head }
    }

    /// A soft spot. With no alpha in `color` it adds light.
    pub fn glow(&mut self, centre: Vec3, radius: f32, color: Vec4) {
        let (across, up) = (centre - self.head.pos).normalize_or(Vec3::Z).any_orthonormal_pair();
        let corner = |at: Vec2| {
            OverlayVertex::new(centre + (across * at.x + up * at.y) * radius, color, Fill::Glow(at))
        };
        self.vertices.extend(QUAD.map(corner));
    }

    /// A line that looks `radians` wide from the head, with a colour at each end.
    pub fn line(&mut self, ends: [Vec3; 2], radians: f32, colors: [Vec4; 2]) {
        let side =
            (ends[1] - ends[0]).cross(ends[0] - self.head.pos).normalize_or_zero() * radians / 2.0;
        self.vertices.extend(QUAD.map(|at| {
            let end = usize::from(at.x > 0.0);
            OverlayVertex::new(
                ends[end] + side * at.y * ends[end].distance(self.head.pos),
                colors[end],
                Fill::Solid,
            )
        }));
    }

    /// A line through `points`.
    pub fn path(&mut self, points: &[Vec3], radians: f32, color: Vec4) {
        points.windows(2).for_each(|pair| self.line([pair[0], pair[1]], radians, [color; 2]));
    }

    /// A level circle.
    pub fn ring(&mut self, centre: Vec3, radius: f32, radians: f32, color: Vec4) {
        let points: [_; 33] = std::array::from_fn(|step| {
            let around = Vec2::from_angle(TAU * step as f32 / 32.0) * radius;
            centre + Vec3::new(around.x, 0.0, around.y)
        });
        self.path(&points, radians, color);
    }

    /// A band around `centre` between two circles, each a radius, a height and a colour.
    pub fn band(&mut self, centre: Vec3, edges: [(f32, f32, Vec4); 2]) {
        const SEGMENTS: u8 = 48;
        let way = |turn: u8| Vec2::from_angle(TAU * (f32::from(turn) / f32::from(SEGMENTS)));
        let mut ways = [way(0); 2];
        for segment in 1..=SEGMENTS {
            ways = [ways[1], way(segment)];
            self.vertices.extend(QUAD.map(|at| {
                let (radius, height, color) = edges[usize::from(at.y > 0.0)];
                let around = ways[usize::from(at.x > 0.0)] * radius;
                OverlayVertex::new(
                    centre + Vec3::new(around.x, height, around.y),
                    color,
                    Fill::Solid,
                )
            }));
        }
    }

    /// A bright bead in a halo of its colour.
    pub fn orb(&mut self, centre: Vec3, radius: f32, color: Vec3) {
        self.glow(centre, radius * 2.4, (color * 0.5).extend(0.0));
        self.glow(centre, radius * 1.3, (color * 1.3).extend(1.0));
        self.glow(centre, radius * 0.7, Vec3::splat(0.8).extend(0.0));
    }
}
