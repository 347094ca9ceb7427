//! Vertex colour. Borders are crisp because the triangles are cut along them.

use glam::{Vec3, Vec4};

use super::solids::find_boundary;
use super::{Shape, Vertex};

/// sRGB, as `0xRRGGBB`.
#[derive(Clone, Copy, PartialEq)]
pub struct Colour(pub u32);

impl Colour {
    /// Decodes the sRGB colour to opaque linear RGBA.
    pub fn linear(self) -> Vec4 {
        let [_, red, green, blue] = self.0.to_be_bytes().map(|byte| {
            let encoded = f32::from(byte) / 255.0;
            if encoded <= 0.04045 {
                encoded / 12.92
            } else {
                libm::powf((encoded + 0.055) / 1.055, 2.4)
            }
        });
        Vec4::new(red, green, blue, 1.0)
    }
}

impl Shape {
    /// Sets the colour of every vertex.
    pub fn coloured(self, colour: Colour) -> Self {
        let colour = colour.linear();
        self.each_vertex(|vertex| vertex.colour = colour)
    }

    /// Blends each vertex's colour towards `colour`. `cover` maps the vertex's position to the
    /// strength of the blend, from 0 to 1.
    pub fn blended_to(self, colour: Colour, cover: impl Fn(Vec3) -> f32) -> Self {
        let colour = colour.linear();
        self.each_vertex(|vertex| {
            vertex.colour = vertex.colour.lerp(colour, cover(vertex.position))
        })
    }

    /// Colours a region, cutting triangles to give it a hard edge. A triangle with no vertex in the
    /// region is left as it is.
    pub fn painted(self, colour: Colour, region: impl Fn(Vec3) -> bool) -> Self {
        let (inside, outside) = self.split(region);
        inside.coloured(colour) + outside
    }

    /// Cuts the shape along the boundary of `region`. Returns the inside part, then the outside
    /// part.
    pub fn split(self, region: impl Fn(Vec3) -> bool) -> (Self, Self) {
        let (mut inside, mut outside) = (Self::default(), Self::default());
        for triangle in self.triangles {
            let (mut within, mut without) = (Vec::new(), Vec::new());
            for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (triangle[a], triangle[b])) {
                let starts_inside = region(from.position);
                if starts_inside {
                    within.push(from);
                } else {
                    without.push(from);
                }
                if starts_inside != region(to.position) {
                    // The search always runs from inside to outside, so that the two triangles
                    // that share this edge get exactly the same point.
                    let (inner, outer) = if starts_inside { (from, to) } else { (to, from) };
                    let fraction = find_boundary(inner.position, outer.position, &region);
                    let cut = between(inner, outer, fraction);
                    within.push(cut);
                    without.push(cut);
                }
            }
            inside.add_polygon(&within);
            outside.add_polygon(&without);
        }
        (inside, outside)
    }

    /// Adds a convex polygon as a triangle fan.
    fn add_polygon(&mut self, corners: &[Vertex]) {
        let fan = (2..corners.len()).map(|last| [corners[0], corners[last - 1], corners[last]]);
        self.triangles.extend(fan);
    }
}

/// Interpolates between two vertices. The skin weights are copied from `from`.
fn between(from: Vertex, to: Vertex, fraction: f32) -> Vertex {
    Vertex {
        position: from.position.lerp(to.position, fraction),
        normal: from.normal.lerp(to.normal, fraction).normalize(),
        colour: from.colour.lerp(to.colour, fraction),
        weights: from.weights,
    }
}
