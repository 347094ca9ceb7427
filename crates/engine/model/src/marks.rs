//! The names and extensions that mark a node as drawn only, or as collision only.

use std::sync::Arc;

use glam::Vec3;

use crate::{Model, Part, Skeleton};

/// How a node's mesh is used. Children inherit this, unless their own names are marked.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct NodeUsage {
    pub is_drawn: bool,
    pub is_solid: bool,
    /// Whether the mesh is a dome or a box around the level, which must not block the sun.
    pub is_sky: bool,
}

/// The characters that can come before a suffix.
const SEPARATORS: [char; 3] = ['-', '_', '$'];

/// Returns the usage that a node's name asks for, or `None` if it follows no convention. It
/// recognises Godot's suffixes, the `_collider` suffix and its relatives, Unreal's collider
/// prefixes, and names for the sky.
fn usage_from_name(name: &str) -> Option<NodeUsage> {
    // Tools number the copies of a node, as in `Wall-colonly.001`, `Wall_collider_2` and
    // `Wall_collider (1)`. That number is trimmed off, to expose the suffix.
    let is_in_copy_number = |c: char| c.is_ascii_digit() || ". _-()".contains(c);
    let full_name = name.to_lowercase();
    let name = full_name.trim_end_matches(is_in_copy_number);
    let without_separators = name.replace([' ', '_', '-'], "");
    let is_sky = matches!(&*without_separators, "sky" | "skybox" | "skydome" | "skysphere");
    let is_unreal_collider =
        ["ucx_", "ubx_", "usp_", "ucp_"].iter().any(|prefix| full_name.starts_with(prefix));
    let (stem, suffix) = name.rsplit_once(SEPARATORS).unwrap_or_default();
    // A name such as `Wall_no_collider` turns collision off.
    let is_negated = stem.rsplit(SEPARATORS).next() == Some("no");

    // Godot's suffixes are abbreviations: `col` is collision, `conv` is convex, `noimp` is "do not
    // import", and `occonly` is "occluder only".
    let (is_drawn, is_solid) = match suffix {
        _ if is_unreal_collider => (false, true),
        _ if is_sky => (true, false),
        "collider" | "colliders" | "collision" if is_negated => (true, false),
        "colonly" | "convcolonly" | "collider" | "colliders" | "collision" => (false, true),
        "col" | "convcol" => (true, true),
        "nocol" | "nocollide" | "nocollider" | "nocollision" => (true, false),
        "noimp" | "navmesh" | "occonly" => (false, false),
        _ => return None,
    };
    Some(NodeUsage { is_drawn, is_solid, is_sky })
}

impl Skeleton {
    /// Returns, for each joint, whether the mesh that it moves is drawn, has collision, or is the
    /// sky.
    ///
    /// The name of the joint's node decides, through conventions such as the suffix `_collider`. A
    /// node with no such name inherits from its parent. The default is drawn, with collision.
    pub(crate) fn joint_usages(&self) -> Vec<NodeUsage> {
        let mut node_usages = Vec::<NodeUsage>::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let inherited = node.parent.and_then(|parent| node_usages.get(parent).copied());
            let mut usage = usage_from_name(&node.name).or(inherited).unwrap_or(NodeUsage {
                is_drawn: true,
                is_solid: true,
                is_sky: false,
            });
            // A hidden mesh stays solid. In Hubs, the hidden navmesh may be the only floor.
            usage.is_drawn &= !node.is_hidden;
            node_usages.push(usage);
        }
        self.joints.iter().map(|joint| node_usages[joint.node]).collect()
    }
}

impl Model {
    /// Removes the triangles of the nodes that are marked as not drawn. If that is all of them, the
    /// model is left as it is, because a mesh cannot be empty.
    pub fn remove_hidden_triangles(&mut self) {
        let usages = self.skeleton.joint_usages();
        if usages.iter().all(|usage| usage.is_drawn) {
            return;
        }

        let mesh = &self.mesh;
        let mut indices = Vec::new();
        let mut parts = Vec::new();
        for part in &mesh.parts {
            let start = indices.len() as u32;
            let part_indices =
                &mesh.indices[part.indices.start as usize..part.indices.end as usize];
            for triangle in part_indices.as_chunks::<3>().0 {
                // A triangle belongs to the joint with the most weight on its first corner. Skinned
                // triangles are always kept, because a bone's name says nothing about the skin that
                // it moves.
                let joint = usize::from(mesh.vertices[triangle[0] as usize].joints[0]);
                if usages[joint].is_drawn || self.skeleton.joints[joint].is_bone {
                    indices.extend(triangle);
                }
            }
            let end = indices.len() as u32;
            if end > start {
                parts.push(Part { indices: start..end, material: part.material.clone() });
            }
        }

        if !indices.is_empty() {
            let mesh = Arc::make_mut(&mut self.mesh);
            mesh.indices = indices;
            mesh.parts = parts;
        }
    }

    /// The corners of each triangle that has collision, in the rest pose.
    pub fn solid_triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let usages = self.skeleton.joint_usages();
        let points = self.points(None);
        let mesh = &self.mesh;
        // A triangle takes the usage of the heaviest joint of its first corner.
        let is_solid = move |triangle: &&[u32; 3]| {
            let joint = mesh.vertices[triangle[0] as usize].joints[0];
            usages[usize::from(joint)].is_solid
        };

        let (triangles, _) = mesh.indices.as_chunks();
        let solid = triangles.iter().filter(is_solid);
        solid.map(move |triangle| triangle.map(|index| points[index as usize]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_counts_in_any_case_and_before_blenders_number_but_not_inside_a_word() {
        let read = |name| usage_from_name(name).map(|usage| (usage.is_drawn, usage.is_solid));
        assert_eq!(
            ["Wall-colonly", "wall_ColOnly.001", "UCX_Wall_02"].map(read),
            [Some((false, true)); 3]
        );
        assert_eq!(
            ["Grass-nocol", "Guide$noimp"].map(read),
            [Some((true, false)), Some((false, false))]
        );
        assert_eq!(
            ["Tree_collider", "Tree_Collider (1)", "Tree_collider_02", "Map-collision", "UCX_1"]
                .map(read),
            [Some((false, true)); 5]
        );
        assert_eq!(["Bush_no_collider", "Bush_NoCollider"].map(read), [Some((true, false)); 2]);
        assert_eq!(["Supercollider", "Collider_Hall"].map(read), [None; 2]);
        assert_eq!(["Protocol", "colonly", "Wall-column"].map(read), [None; 3]);
    }
}
