//! Meshes for entities with no model. Each fills a unit cube that stands on the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use onigokko_model::{Material, Mesh, Model, Part, Vertex};
use onigokko_world::scene::Measurements;
use onigokko_world::space::{self, Shape};

/// The number of divisions around the Y axis of a round shape.
const SEGMENTS: u32 = 40;
/// The number of divisions along the profile of a ball, capsule or ring.
const RINGS: u32 = 16;

/// The mesh of `shape`, filling a unit cube that stands on the origin.
pub fn mesh(shape: Shape, material: Material) -> Mesh {
    unit_mesh(shape, Vec3::ONE, material)
}

/// One mesh for all the parts of a compound body, in metres. `paint` gives the material for a
/// part's colour, and parts of the same colour share a material.
pub fn compound(parts: &[space::Part], paint: impl Fn(Option<[u8; 3]>) -> Material) -> Mesh {
    let mut parts = Vec::from_iter(parts);
    parts.sort_by_key(|part| part.color);

    let mut mesh = Mesh::default();
    for same_color in parts.chunk_by(|a, b| a.color == b.color) {
        let first_index = mesh.indices.len() as u32;
        for part in same_color {
            add_part(&mut mesh, part);
        }
        let indices = first_index..mesh.indices.len() as u32;
        mesh.parts.push(Part { indices, material: paint(same_color[0].color) });
    }
    mesh
}

/// Appends the triangles of one part of a compound body, at the part's pose and size.
fn add_part(mesh: &mut Mesh, part: &space::Part) {
    // A primitive shape is a unit mesh that must be scaled. A convex hull has its own triangles,
    // which are in metres already.
    let (part_mesh, scale) = if part.hull.is_empty() {
        (unit_mesh(part.shape, part.size, Material::default()), part.size)
    } else {
        let mut hull = Mesh::default();
        for corners in part.hull.iter() {
            add_face(&mut hull, corners.to_vec());
        }
        (hull, Vec3::ONE)
    };

    let first_vertex = mesh.vertices.len() as u32;
    mesh.indices.extend(part_mesh.indices.iter().map(|index| index + first_vertex));
    mesh.vertices.extend(part_mesh.vertices.iter().map(|vertex| {
        let position = part.pose.transform(vertex.position * scale);
        // Dividing by the scale keeps a normal perpendicular to the stretched surface.
        let normal = part.pose.rot * (vertex.normal / scale).normalize();
        Vertex::new(position, normal)
    }));
}

/// Builds the mesh of `shape`, filling a unit cube that stands on the origin.
///
/// The caller then scales the mesh to `size`. Only a ring and a capsule depend on `size`: their
/// curves are distorted here, so that they are round after that scaling.
fn unit_mesh(shape: Shape, size: Vec3, material: Material) -> Mesh {
    let mut mesh = Mesh::default();
    match shape {
        Shape::Box | Shape::Mesh | Shape::Hull => {
            let square = [vec2(0.5, 0.0), vec2(0.5, 1.0), vec2(-0.5, 1.0), vec2(-0.5, 0.0)];
            add_prism(&mut mesh, &square);
        }
        Shape::Ramp => add_prism(&mut mesh, &[vec2(0.5, 0.0), vec2(-0.5, 1.0), vec2(-0.5, 0.0)]),
        Shape::Cylinder => {
            // Each profile point is a (radius, y) position with its normal.
            let bottom = [(vec2(0.0, 0.0), Vec2::NEG_Y), (vec2(0.5, 0.0), Vec2::NEG_Y)];
            let side = [(vec2(0.5, 0.0), Vec2::X), (vec2(0.5, 1.0), Vec2::X)];
            let top = [(vec2(0.5, 1.0), Vec2::Y), (vec2(0.0, 1.0), Vec2::Y)];
            for profile in [bottom, side, top] {
                add_lathe(&mut mesh, profile);
            }
        }
        Shape::Ring => {
            // The tube is as wide as the ring is high, up to the width that closes the hole.
            let horizontal_tube_radius = (size.y / size.x / 2.0).min(0.25);
            add_torus(&mut mesh, vec2(horizontal_tube_radius, 0.5));
        }
        Shape::Ball => add_capsule(&mut mesh, 0.5),
        // A shared unit mesh does not know its proportions, so it assumes a height of two widths.
        Shape::Capsule if size == Vec3::ONE => add_capsule(&mut mesh, 0.25),
        // Each rounded end is half a width high, which is given here as a fraction of the height.
        Shape::Capsule => add_capsule(&mut mesh, (size.x / size.y / 2.0).min(0.5)),
    }
    mesh.parts.push(Part { indices: 0..mesh.indices.len() as u32, material });
    mesh
}

/// Appends a horizontal torus that fills the unit cube. `tube_radii` are the horizontal and the
/// vertical radius of the tube's cross-section.
fn add_torus(mesh: &mut Mesh, tube_radii: Vec2) {
    let tube_centre = vec2(0.5 - tube_radii.x, 0.5);
    let profile = (0..=RINGS).map(|ring| {
        // The cross-section is an ellipse. Multiplying a direction by its radii gives a point on
        // it, and dividing gives the normal there.
        let direction = Vec2::from_angle(TAU * ring as f32 / RINGS as f32);
        (tube_centre + direction * tube_radii, (direction / tube_radii).normalize())
    });
    add_lathe(mesh, profile);
}

/// Appends an upright capsule that fills the unit cube. `cap_height` is the height of each rounded
/// end, so 0.5 gives a ball.
fn add_capsule(mesh: &mut Mesh, cap_height: f32) {
    // The profile is a half circle from the bottom pole to the top one. Its upper half is raised to
    // the top cap, and the gap between the halves becomes the straight side.
    let profile = (0..=RINGS).map(|ring| {
        let normal = Vec2::from_angle(PI * (ring as f32 / RINGS as f32 - 0.5));
        let cap_centre_y = if ring > RINGS / 2 { 1.0 - cap_height } else { cap_height };
        (normal * vec2(0.5, cap_height) + Vec2::Y * cap_centre_y, normal)
    });
    add_lathe(mesh, profile);
}

/// A grey stand-in for a missing model: its recorded collision triangles, or else its bounding box.
pub fn stand_in(&Measurements { bounds: [min, max], ref geometry, .. }: &Measurements) -> Model {
    let grey = Material {
        color: Vec3::splat(0.4).extend(1.0),
        takes_tint: true,
        double_sided: geometry.is_some(),
        ..Material::default()
    };
    let mut mesh = mesh(Shape::Box, grey);
    if let Some(geometry) = geometry {
        mesh.vertices.clear();
        mesh.indices.clear();
        for corners in geometry.triangles() {
            add_face(&mut mesh, corners.to_vec());
        }
        mesh.parts[0].indices.end = mesh.indices.len() as u32;
    } else {
        // Stretch the unit cube, whose x and z run from -0.5 to 0.5, over the bounding box.
        for vertex in &mut mesh.vertices {
            vertex.position = min + (vertex.position + vec3(0.5, 0.0, 0.5)) * (max - min);
        }
    }
    Model::rigid(mesh, Vec::new())
}

/// Appends a prism that runs along X from -0.5 to 0.5. Its cross-section is `outline`, a convex
/// polygon of (z, y) points in counter-clockwise order.
fn add_prism(mesh: &mut Mesh, outline: &[Vec2]) {
    let at = |x: f32, point: Vec2| vec3(x, point.y, point.x);
    add_face(mesh, outline.iter().map(|&point| at(-0.5, point)).collect());
    add_face(mesh, outline.iter().rev().map(|&point| at(0.5, point)).collect());
    // The two faces above are the ends. Each edge of the outline adds one side.
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        add_face(mesh, vec![at(-0.5, from), at(0.5, from), at(0.5, to), at(-0.5, to)]);
    }
}

/// Appends a flat, convex polygon as a triangle fan.
fn add_face(mesh: &mut Mesh, corners: Vec<Vec3>) {
    let first = mesh.vertices.len() as u32;
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
    mesh.indices.extend(
        (2..corners.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]),
    );
    mesh.vertices.extend(corners.into_iter().map(|corner| Vertex::new(corner, normal)));
}

/// Revolves a profile around the Y axis. The profile lists (radius, y) points with their normals,
/// from bottom to top.
fn add_lathe(mesh: &mut Mesh, profile: impl IntoIterator<Item = (Vec2, Vec2)>) {
    for (ring, (point, normal)) in profile.into_iter().enumerate() {
        let first = mesh.vertices.len() as u32;
        for segment in 0..SEGMENTS {
            let around = Vec2::from_angle(TAU * segment as f32 / SEGMENTS as f32);
            // Maps a (radius, y) pair into 3D, at this segment's angle around the Y axis.
            let turned = |flat: Vec2| vec3(flat.x * around.y, flat.y, flat.x * around.x);
            mesh.vertices.push(Vertex::new(turned(point), turned(normal)));
            if ring > 0 {
                // Join this ring to the one below with a quad.
                let current = first + segment;
                let next = first + (segment + 1) % SEGMENTS;
                let current_below = current - SEGMENTS;
                let next_below = next - SEGMENTS;
                mesh.indices.extend([
                    current_below,
                    next_below,
                    next,
                    current_below,
                    next,
                    current,
                ]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_is_wound_outward_around_its_own_volume() {
        for (shape, volume) in [
            (Shape::Box, 1.0),
            (Shape::Ramp, 0.5),
            (Shape::Cylinder, PI / 4.0),
            (Shape::Ball, PI / 6.0),
        ] {
            let mesh = mesh(shape, Material::default());
            let triangles = mesh
                .indices
                .as_chunks::<3>()
                .0
                .iter()
                .map(|corners| corners.map(|index| mesh.vertices[index as usize].position));
            let measured: f32 = triangles.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
            assert!((measured / volume - 1.0).abs() < 0.03, "{shape:?}: {measured}");
        }
    }
}
