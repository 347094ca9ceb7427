//! Shade baked into vertex colours, so that creases read under any light.

use glam::{Quat, Vec3};

use super::shape::{hit_distance, positions};
use super::{Shape, Vertex, around};

const RAYS: usize = 24;
const GOLDEN_ANGLE: f32 = 137.507_77;
/// The share of its colour that a wholly enclosed vertex loses.
const DEPTH: f32 = 0.8;

/// The triangles of a model, as things that keep light from one another.
pub struct Occluders {
    triangles: Vec<Bounded>,
    reach: f32,
}

struct Bounded {
    corners: [Vec3; 3],
    min: Vec3,
    max: Vec3,
}

impl Occluders {
    /// Nothing further from a vertex than `reach` darkens it.
    pub fn new<'a>(shapes: impl Iterator<Item = &'a Shape>, reach: f32) -> Self {
        let triangles = shapes.flat_map(|shape| &shape.triangles).map(|triangle| {
            let corners @ [a, b, c] = positions(triangle);
            Bounded { corners, min: a.min(b).min(c) - reach, max: a.max(b).max(c) + reach }
        });
        Self { triangles: triangles.collect(), reach }
    }

    pub fn shade(&self, shape: Shape) -> Shape {
        let mut known = std::collections::BTreeMap::new();
        shape.each_vertex(|vertex| {
            let key = [vertex.position, vertex.normal].map(|v| v.to_array().map(f32::to_bits));
            let light = *known.entry(key).or_insert_with(|| self.light_at(vertex));
            vertex.colour *= Vec3::splat(light).extend(1.0);
        })
    }

    fn light_at(&self, vertex: &Vertex) -> f32 {
        let origin = vertex.position + vertex.normal * self.reach * 0.04;
        let nearby: Vec<_> = self
            .triangles
            .iter()
            .filter(|triangle| origin.cmpge(triangle.min).all() && origin.cmple(triangle.max).all())
            .collect();
        let frame = Quat::from_rotation_arc(Vec3::Y, vertex.normal);
        let blocked = (0..RAYS).map(|ray| {
            // A sunflower spiral, lifted onto the hemisphere, samples it evenly by cosine.
            let spread = (ray as f32 + 0.5) / RAYS as f32;
            let level = around(ray as f32 * GOLDEN_ANGLE) * spread.sqrt();
            let direction = frame * level.with_y((1.0 - spread).sqrt());
            let nearest = nearby
                .iter()
                .filter_map(|triangle| hit_distance(triangle.corners, origin, direction))
                .fold(self.reach, f32::min);
            1.0 - nearest / self.reach
        });
        1.0 - DEPTH * blocked.sum::<f32>() / RAYS as f32
    }
}
