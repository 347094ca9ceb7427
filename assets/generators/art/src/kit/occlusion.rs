//! Ambient occlusion, baked into vertex colours so that creases show under any lighting.

use glam::{Quat, Vec3};

use super::shape::{hit_distance, positions};
use super::{Shape, Vertex, from_bearing};

const RAYS: usize = 24;
const GOLDEN_ANGLE: f32 = 137.507_77;
/// The share of its colour that a wholly enclosed vertex loses.
const DEPTH: f32 = 0.8;

/// The triangles of a model that can block ambient light.
pub struct Occluders {
    triangles: Vec<Bounded>,
    reach: f32,
}

/// A triangle, and its bounding box expanded by the occlusion range.
struct Bounded {
    corners: [Vec3; 3],
    min: Vec3,
    max: Vec3,
}

impl Occluders {
    /// Collects the triangles of `shapes`. A triangle darkens only the vertices within `reach`
    /// metres.
    pub fn new<'a>(shapes: impl Iterator<Item = &'a Shape>, reach: f32) -> Self {
        let triangles = shapes.flat_map(|shape| &shape.triangles).map(|triangle| {
            let corners @ [a, b, c] = positions(triangle);
            Bounded { corners, min: a.min(b).min(c) - reach, max: a.max(b).max(c) + reach }
        });
        Self { triangles: triangles.collect(), reach }
    }

    /// Multiplies each vertex colour by the fraction of ambient light that reaches the vertex.
    pub fn shade(&self, shape: Shape) -> Shape {
        // Neighbouring triangles repeat a vertex, so results are cached by position and normal.
        let mut cache = std::collections::BTreeMap::new();
        let as_bits = |vector: Vec3| vector.to_array().map(f32::to_bits);
        shape.each_vertex(|vertex| {
            let key = [as_bits(vertex.position), as_bits(vertex.normal)];
            let light = *cache.entry(key).or_insert_with(|| self.light_at(vertex));
            vertex.colour *= Vec3::splat(light).extend(1.0);
        })
    }

    /// The brightness of `vertex`, where 1 is unoccluded. It casts rays over the hemisphere around
    /// the normal, and a nearer hit darkens the vertex more.
    fn light_at(&self, vertex: &Vertex) -> f32 {
        // The rays start slightly off the surface, so that they do not hit it.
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
            let level = from_bearing(ray as f32 * GOLDEN_ANGLE) * spread.sqrt();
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
