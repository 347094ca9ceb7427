//! Meshes for entities with no model. Each fills a unit cube that stands on the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use onigokko_model::{Material, Mesh, Model, Part, Vertex};
use onigokko_world::scene::Measurements;
use onigokko_world::space::{self, Shape};

const SEGMENTS: u32 = 40;
const RINGS: u32 = 16;

pub fn mesh(shape: Shape, material: Material) -> Mesh {
    of_proportions(shape, Vec3::ONE, material)
}

/// The parts of a body, in metres. `paint` gives the material for a part's own colour.
pub fn compound(parts: &[space::Part], paint: impl Fn(Option<[u8; 3]>) -> Material) -> Mesh {
    let (mut whole, mut parts) = (Mesh::default(), Vec::from_iter(parts));
    parts.sort_by_key(|it| it.color);
    for alike in parts.chunk_by(|a, b| a.color == b.color) {
        let start = whole.indices.len() as u32;
        for part in alike {
            let (mut own, mut size) = (Mesh::default(), Vec3::ONE);
            part.hull.iter().for_each(|corners| face(&mut own, corners.to_vec()));
            if part.hull.is_empty() {
                (own, size) =
                    (of_proportions(part.shape, part.size, Material::default()), part.size);
            }
            whole
                .indices
                .extend(own.indices.iter().map(|index| index + whole.vertices.len() as u32));
            whole.vertices.extend(own.vertices.iter().map(|it| {
                Vertex::new(
                    part.pose.transform(it.position * size),
                    part.pose.rot * (it.normal / size).normalize(),
                )
            }));
        }
        whole.parts.push(Part {
            indices: start..whole.indices.len() as u32,
            material: paint(alike[0].color),
        });
    }
    whole
}

/// It fills the unit cube, and looks right once it is stretched to `size`.
fn of_proportions(shape: Shape, size: Vec3, material: Material) -> Mesh {
    let mut mesh = Mesh::default();
    match shape {
        Shape::Box | Shape::Mesh | Shape::Hull => {
            prism(&mut mesh, &[vec2(0.5, 0.0), vec2(0.5, 1.0), vec2(-0.5, 1.0), vec2(-0.5, 0.0)])
        }
        Shape::Ramp => prism(&mut mesh, &[vec2(0.5, 0.0), vec2(-0.5, 1.0), vec2(-0.5, 0.0)]),
        Shape::Cylinder => {
            lathe(&mut mesh, [(vec2(0.0, 0.0), Vec2::NEG_Y), (vec2(0.5, 0.0), Vec2::NEG_Y)]);
            lathe(&mut mesh, [(vec2(0.5, 0.0), Vec2::X), (vec2(0.5, 1.0), Vec2::X)]);
            lathe(&mut mesh, [(vec2(0.5, 1.0), Vec2::Y), (vec2(0.0, 1.0), Vec2::Y)]);
        }
        Shape::Ring => {
            let tube = vec2((size.y / size.x / 2.0).min(0.25), 0.5);
            lathe(
                &mut mesh,
                (0..=RINGS).map(|ring| {
                    let way = Vec2::from_angle(TAU * ring as f32 / RINGS as f32);
                    (vec2(0.5 - tube.x, 0.5) + way * tube, (way / tube).normalize())
                }),
            );
        }
        Shape::Ball | Shape::Capsule => {
            let cap = if shape == Shape::Ball {
                0.5
            } else if size == Vec3::ONE {
                0.25
            } else {
                (size.x / size.y / 2.0).min(0.5)
            };
            let ring = |ring: u32| {
                let normal = Vec2::from_angle(PI * (ring as f32 / RINGS as f32 - 0.5));
                (
                    normal * vec2(0.5, cap)
                        + Vec2::Y * if ring > RINGS / 2 { 1.0 - cap } else { cap },
                    normal,
                )
            };
            lathe(&mut mesh, (0..=RINGS).map(ring));
        }
    }
    mesh.parts.push(Part { indices: 0..mesh.indices.len() as u32, material });
    mesh
}

/// A model's solid triangles, or else its box, in grey.
pub fn stand_in(&Measurements { bounds: [min, max], ref geometry, .. }: &Measurements) -> Model {
    let grey = Material {
        color: Vec3::splat(0.4).extend(1.0),
        takes_tint: true,
        double_sided: geometry.is_some(),
        ..Material::default()
    };
    let mut mesh = mesh(Shape::Box, grey);
    mesh.vertices
        .iter_mut()
        .for_each(|it| it.position = min + (it.position + vec3(0.5, 0.0, 0.5)) * (max - min));
    if let Some(geometry) = geometry {
        (mesh.vertices, mesh.indices) = Default::default();
        geometry.triangles().for_each(|corners| face(&mut mesh, corners.to_vec()));
        mesh.parts[0].indices.end = mesh.indices.len() as u32;
    }
    Model::rigid(mesh, Vec::new())
}

/// Sweeps a convex outline of (z, y) points, counter-clockwise, along X.
fn prism(mesh: &mut Mesh, outline: &[Vec2]) {
    let at = |x: f32, point: Vec2| vec3(x, point.y, point.x);
    face(mesh, outline.iter().map(|&point| at(-0.5, point)).collect());
    face(mesh, outline.iter().rev().map(|&point| at(0.5, point)).collect());
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        face(mesh, vec![at(-0.5, from), at(0.5, from), at(0.5, to), at(-0.5, to)]);
    }
}

fn face(mesh: &mut Mesh, corners: Vec<Vec3>) {
    let (first, normal) = (
        mesh.vertices.len() as u32,
        (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize(),
    );
    mesh.indices.extend(
        (2..corners.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]),
    );
    mesh.vertices.extend(corners.into_iter().map(|corner| Vertex::new(corner, normal)));
}

/// Turns a profile of (radius, y) points and their normals, from bottom to top, about Y.
fn lathe(mesh: &mut Mesh, profile: impl IntoIterator<Item = (Vec2, Vec2)>) {
    for (ring, (point, normal)) in profile.into_iter().enumerate() {
        let first = mesh.vertices.len() as u32;
        for segment in 0..SEGMENTS {
            let around = Vec2::from_angle(TAU * segment as f32 / SEGMENTS as f32);
            let turned = |flat: Vec2| vec3(flat.x * around.y, flat.y, flat.x * around.x);
            mesh.vertices.push(Vertex::new(turned(point), turned(normal)));
            if ring > 0 {
                let (a, b) = (first + segment, first + (segment + 1) % SEGMENTS);
                mesh.indices.extend([a - SEGMENTS, b - SEGMENTS, b, a - SEGMENTS, b, a]);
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
