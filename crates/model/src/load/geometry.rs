//! Every shown primitive, gathered into one mesh with a part for each material.

use std::collections::BTreeMap;

use glam::Vec3;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::accessor::MOST_ELEMENTS;
use super::material::Materials;
use super::nodes::{Hierarchy, Joints};
use super::{File, Result, Within, fail, valid};
use crate::{Mesh, Part, Vertex};

type Triangle = [u32; 3];

pub(super) fn read(
    file: &File<'_>,
    hierarchy: &mut Hierarchy<'_>,
    materials: &mut Materials<'_, '_>,
) -> Result<Mesh> {
    let model_from_nodes = hierarchy.skeleton.model_from_nodes(None);
    let mut mesh = Mesh::default();
    let mut by_material = BTreeMap::<_, Vec<u32>>::new();
    let mut triangle_count = 0;
    for (place, (node, shown)) in hierarchy.sources.clone().into_iter().enumerate() {
        let Some(index) = node.mesh.filter(|_| shown) else { continue };
        let skin = node.skin.map(|skin| hierarchy.skin(file, skin)).transpose()?;
        let own = hierarchy.rigid_joint(place)?;
        let mirrored = skin.is_none() && model_from_nodes[place].matrix3.determinant() < 0.0;

        for (number, primitive) in file.get("mesh", index)?.primitives.iter().enumerate() {
            let (vertices, triangles) = read_primitive(file, primitive, skin, own)
                .within("primitive", number)
                .within("mesh", index.value())?;
            triangle_count += triangles.len();
            if triangle_count.max(mesh.vertices.len() + vertices.len()) > MOST_ELEMENTS {
                return fail(format!("it has more than {MOST_ELEMENTS} vertices or triangles"));
            }
            let first = mesh.vertices.len() as u32;
            let wound = triangles
                .into_iter()
                .flat_map(|[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
            by_material
                .entry(primitive.material)
                .or_default()
                .extend(wound.map(|index| first + index));
            mesh.vertices.extend(vertices);
        }
    }
    for (material, indices) in by_material {
        let start = mesh.indices.len() as u32;
        mesh.indices.extend(indices);
        mesh.parts.push(Part {
            indices: start..mesh.indices.len() as u32,
            material: materials.read(material)?,
        });
    }
    Ok(mesh)
}

fn read_primitive(
    file: &File<'_>,
    primitive: &Primitive,
    skin: Option<Joints>,
    own: Joints,
) -> Result<(Vec<Vertex>, Vec<Triangle>)> {
    let attribute = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let Some(positions) = attribute(Semantic::Positions) else { return Ok(Default::default()) };
    let at_rest = |position: [f32; 3]| Vertex {
        joints: [own.first; 4],
        ..Vertex::new(position.into(), Vec3::ZERO)
    };
    let mut vertices: Vec<_> = file.floats(positions, [0.0; 3])?.into_iter().map(at_rest).collect();
    let triangles = read_triangles(file, primitive, vertices.len())?;
    if triangles.is_empty() {
        return Ok(Default::default());
    }

    if let Some(uvs) = attribute(Semantic::TexCoords(0)) {
        fill(&mut vertices, file.floats(uvs, [0.0; 2])?, |vertex, uv| vertex.uv = uv.into())?;
    }
    if let Some(colors) = attribute(Semantic::Colors(0)) {
        fill(&mut vertices, file.floats(colors, [1.0; 4])?, |vertex, color| {
            vertex.color = color.into()
        })?;
    }
    if let Some(skin) = skin {
        let mut influences = vec![Vec::new(); vertices.len()];
        for (joints, weights) in (0..).map_while(|set| {
            attribute(Semantic::Joints(set)).zip(attribute(Semantic::Weights(set)))
        }) {
            fill(
                &mut influences,
                file.integers::<4>(joints)?.into_iter().zip(file.floats(weights, [0.0; 4])?),
                |all, (joints, weights)| {
                    all.extend(joints.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0));
                },
            )?;
        }
        vertices
            .iter_mut()
            .zip(influences)
            .try_for_each(|(vertex, influences)| bind(vertex, influences, skin))?;
    }
    match attribute(Semantic::Normals) {
        Some(normals) => {
            fill(&mut vertices, file.floats(normals, [0.0; 3])?, |vertex, normal| {
                vertex.normal = Vec3::from(normal).normalize_or(Vec3::Y)
            })?;
            Ok((vertices, triangles))
        }
        None => Ok(faceted(&vertices, &triangles)),
    }
}

fn fill<V, T>(
    vertices: &mut [V],
    values: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    set: impl Fn(&mut V, T),
) -> Result<()> {
    let values = values.into_iter();
    if values.len() < vertices.len() {
        return fail(format!(
            "an attribute has {} values for {} vertices",
            values.len(),
            vertices.len()
        ));
    }
    vertices.iter_mut().zip(values).for_each(|(vertex, value)| set(vertex, value));
    Ok(())
}

/// Points and lines give none.
fn read_triangles(
    file: &File<'_>,
    primitive: &Primitive,
    vertex_count: usize,
) -> Result<Vec<Triangle>> {
    let indices: Vec<u32> = match primitive.indices {
        Some(accessor) => file.integers::<1>(accessor)?.into_flattened(),
        None => (0..vertex_count as u32).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= vertex_count) {
        return fail(format!("index {index} is past its {vertex_count} vertices"));
    }
    let runs = indices.windows(3);
    Ok(match valid("mode", &primitive.mode)? {
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => {
            runs.enumerate().map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect()
        }
        Mode::TriangleFan => runs.map(|run| [indices[0], run[1], run[2]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    })
}

/// Keeps the four heaviest influences and makes them sum to 1. With none, the vertex stays rigid.
fn bind(vertex: &mut Vertex, mut influences: Vec<(u32, f32)>, skin: Joints) -> Result<()> {
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    influences.truncate(4);
    let total: f32 = influences.iter().map(|&(_, weight)| weight).sum();
    for (slot, (joint, weight)) in influences.into_iter().enumerate() {
        if joint >= skin.count.into() {
            return fail(format!("joint {joint} is past the {} of its skin", skin.count));
        }
        (vertex.joints[slot], vertex.weights[slot]) = (skin.first + joint as u16, weight / total);
    }
    Ok(())
}

/// Flat normals, as glTF asks where a file gives none.
fn faceted(vertices: &[Vertex], triangles: &[Triangle]) -> (Vec<Vertex>, Vec<Triangle>) {
    let facet = |triangle: &Triangle| {
        let [a, b, c] = triangle.map(|index| vertices[index as usize]);
        let normal = (b.position - a.position).cross(c.position - a.position).normalize_or(Vec3::Y);
        [a, b, c].map(|vertex| Vertex { normal, ..vertex })
    };
    let numbered = (0..triangles.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]);
    (triangles.iter().flat_map(facet).collect(), numbered.collect())
}
