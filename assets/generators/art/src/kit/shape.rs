//! A bag of triangles, and the ways to move it about.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::Add;

use glam::{Mat3, Quat, Vec3, Vec4, vec3};

use super::Joint;
use super::{Weights, cos, pitch, roll, yaw};

/// Points this close together are the same point.
const WELD_DISTANCE: f32 = 1e-5;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Linear RGBA.
    pub colour: Vec4,
    pub weights: Option<Weights>,
}

/// Counter-clockwise triangles. They share no vertices until they are written, so any of them can
/// be cut or repainted without regard for its neighbours.
#[derive(Clone, Default)]
pub struct Shape {
    pub triangles: Vec<[Vertex; 3]>,
}

impl Shape {
    /// Builds white, flat-shaded triangles from their corners. Degenerate triangles are dropped.
    pub fn from_corners(corners: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let has_area = |&[a, b, c]: &[Vec3; 3]| {
            let longest = a.distance(b).max(a.distance(c));
            area_normal([a, b, c]).length() > WELD_DISTANCE * longest.max(WELD_DISTANCE)
        };
        let triangles = corners.into_iter().filter(has_area).map(|corners| {
            corners.map(|position| Vertex {
                position,
                normal: area_normal(corners).normalize(),
                colour: Vec4::ONE,
                weights: None,
            })
        });
        Self { triangles: triangles.collect() }
    }

    pub fn vertices(&self) -> &[Vertex] {
        self.triangles.as_flattened()
    }

    /// Applies `change` to every vertex.
    pub fn each_vertex(mut self, change: impl FnMut(&mut Vertex)) -> Self {
        self.triangles.iter_mut().flatten().for_each(change);
        self
    }

    pub fn moved(self, offset: Vec3) -> Self {
        self.each_vertex(|vertex| vertex.position += offset)
    }

    /// Moves the shape by `(x, y, z)` metres.
    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.moved(vec3(x, y, z))
    }

    pub fn scaled(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Mat3::from_diagonal(vec3(x, y, z)))
    }

    /// Scales the shape by the same factor on every axis.
    pub fn scaled_uniformly(self, factor: f32) -> Self {
        self.scaled(factor, factor, factor)
    }

    pub fn pitched(self, degrees: f32) -> Self {
        self.rotated(pitch(degrees))
    }

    pub fn yawed(self, degrees: f32) -> Self {
        self.rotated(yaw(degrees))
    }

    pub fn rolled(self, degrees: f32) -> Self {
        self.rotated(roll(degrees))
    }

    /// Rotates the shape so that its +Y axis points along `direction`.
    pub fn pointing(self, direction: Vec3) -> Self {
        self.rotated(Quat::from_rotation_arc(Vec3::Y, direction.normalize()))
    }

    /// The shape and its mirror image across x = 0.
    pub fn plus_mirror_x(self) -> Self {
        self.clone().scaled(-1.0, 1.0, 1.0) + self
    }

    /// `count` copies, evenly spaced about the Y axis.
    pub fn repeated_around_y(self, count: usize) -> Self {
        (0..count).map(|copy| self.clone().yawed(360.0 * copy as f32 / count as f32)).sum()
    }

    /// Reverses the winding and the normals, so that the shape is visible from its other side.
    pub fn inside_out(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self.each_vertex(|vertex| vertex.normal = -vertex.normal)
    }

    /// Adds a reversed copy of each triangle. Cloth, paper and leaves need this, because back faces
    /// are culled.
    pub fn two_sided(self) -> Self {
        self.clone().inside_out() + self
    }

    /// Moves each vertex through `warp`, and transforms its normal to match, so hard edges stay
    /// hard.
    pub fn warped(self, warp: impl Fn(Vec3) -> Vec3) -> Self {
        const NUDGE: f32 = 1e-3;
        self.each_vertex(|vertex| {
            let warped = warp(vertex.position);
            // These are the columns of the warp's Jacobian, by finite differences. Normals
            // transform by its cofactor matrix.
            let [x, y, z] =
                Vec3::AXES.map(|axis| (warp(vertex.position + axis * NUDGE) - warped) / NUDGE);
            let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
            vertex.normal = (cofactors * vertex.normal).normalize();
            vertex.position = warped;
        })
    }

    /// Recomputes the normals for smooth shading. Only edges that fold right back stay hard.
    pub fn smoothed(self) -> Self {
        self.with_crease_angle(170.0)
    }

    /// Recomputes the normals. An edge that bends by less than `degrees` is shaded smoothly, and a
    /// sharper edge stays hard.
    pub fn with_crease_angle(mut self, degrees: f32) -> Self {
        // Collect the normals of the faces that meet at each position.
        let cell = |position: Vec3| (position / WELD_DISTANCE).round().as_ivec3().to_array();
        let mut faces_at = BTreeMap::<_, Vec<Vec3>>::new();
        for triangle in &self.triangles {
            let [a, b, c] = positions(triangle);
            for [a, b, c] in [[a, b, c], [b, c, a], [c, a, b]] {
                // Weighting by angle hides which way each quad happened to be split.
                let weighted = area_normal([a, b, c]) * (b - a).angle_between(c - a);
                faces_at.entry(cell(a)).or_default().push(weighted);
            }
        }

        // Give each vertex the average of the normals that are close to its own face's normal.
        let least_agreement = cos(degrees);
        for triangle in &mut self.triangles {
            let own = area_normal(positions(triangle)).normalize();
            for vertex in triangle {
                vertex.normal = faces_at[&cell(vertex.position)]
                    .iter()
                    .filter(|face| face.normalize_or_zero().dot(own) > least_agreement)
                    .sum::<Vec3>()
                    .normalize_or(own);
            }
        }
        self
    }

    /// Finds the shape's front surface at `(x, y)`, as seen from +Z. Returns the point `lift`
    /// metres in front of that surface. Use this to place features on a face.
    pub fn surface_point(&self, x: f32, y: f32, lift: f32) -> Vec3 {
        const DISTANCE: f32 = 4.0;
        let eye = vec3(x, y, DISTANCE);
        let nearest = self
            .triangles
            .iter()
            .filter_map(|triangle| hit_distance(positions(triangle), eye, Vec3::NEG_Z))
            .reduce(f32::min)
            .expect("features are set within the outline of their face");
        vec3(x, y, DISTANCE - nearest + lift)
    }

    fn rotated(self, rotation: Quat) -> Self {
        self.transformed(Mat3::from_quat(rotation))
    }

    /// Applies a linear transform to the positions and normals.
    fn transformed(mut self, matrix: Mat3) -> Self {
        // A reflection reverses the winding, so swap two corners to restore it.
        if matrix.determinant() < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        let normal_matrix = matrix.inverse().transpose();
        self.each_vertex(|vertex| {
            vertex.position = matrix * vertex.position;
            vertex.normal = (normal_matrix * vertex.normal).normalize();
        })
    }
}

impl Add for Shape {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.triangles.extend(other.triangles);
        self
    }
}

impl Sum for Shape {
    fn sum<I: Iterator<Item = Self>>(shapes: I) -> Self {
        shapes.fold(Self::default(), Add::add)
    }
}

pub fn positions(triangle: &[Vertex; 3]) -> [Vec3; 3] {
    triangle.each_ref().map(|vertex| vertex.position)
}

/// The distance along a ray to the front face of a triangle, or `None` if the ray misses it.
pub fn hit_distance([a, b, c]: [Vec3; 3], origin: Vec3, direction: Vec3) -> Option<f32> {
    // Without some slack, a ray down a shared edge could slip between both triangles.
    const SLACK: f32 = 1e-3;
    let normal = area_normal([a, b, c]);
    let facing = -normal.dot(direction);
    let height = normal.dot(origin - a);
    if facing <= 0.0 || height <= 0.0 {
        return None;
    }
    // `u` and `v` are the hit's barycentric coordinates, as in the Möller–Trumbore algorithm.
    let sweep = (origin - a).cross(direction);
    let (u, v) = (sweep.dot(c - a) / facing, -sweep.dot(b - a) / facing);
    (u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK).then_some(height / facing)
}

/// A triangle's normal, with a length of twice the triangle's area.
fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

impl Shape {
    /// Skins the whole shape rigidly to one joint.
    pub fn skinned_to(self, joint: &'static Joint) -> Self {
        self.skinned_by(|_| Weights::blend(joint, joint, 0.0))
    }

    /// Skins the shape. `weights_at` gives the skin weights for a vertex's position.
    pub fn skinned_by(self, weights_at: impl Fn(Vec3) -> Weights) -> Self {
        self.each_vertex(|vertex| vertex.weights = Some(weights_at(vertex.position)))
    }
}
