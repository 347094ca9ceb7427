//! Naming conventions that mark a node as drawn only, or as collision only.

use glam::Vec3;

use crate::{Model, Skeleton};

/// How a node's mesh is used. Children inherit this, unless their own names are marked.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct NodeUsage {
    pub is_drawn: bool,
    pub is_solid: bool,
    /// Whether the mesh is a dome or a box around the level, which must not block the sun.
    pub is_sky: bool,
}

/// Returns the usage that a node's name asks for, or `None` if it follows no convention. It
/// recognises Godot's suffixes (after `-`, `_` or `$`), Unreal's collider prefixes, and names for
/// the sky.
fn usage_from_name(name: &str) -> Option<NodeUsage> {
    // Blender numbers copies, as in `Wall-colonly.001`.
    let name =
        name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ' ').to_lowercase();
    let without_separators = name.replace([' ', '_', '-'], "");
    let is_sky = matches!(&*without_separators, "sky" | "skybox" | "skydome" | "skysphere");
    let is_unreal_collider =
        ["ucx_", "ubx_", "usp_", "ucp_"].iter().any(|prefix| name.starts_with(prefix));
    let suffix = name.rsplit_once(['-', '_', '$']).map_or("", |(_, suffix)| suffix);

    let (is_drawn, is_solid) = match suffix {
        _ if is_unreal_collider => (false, true),
        _ if is_sky => (true, false),
        "colonly" | "convcolonly" => (false, true),
        "col" | "convcol" => (true, true),
        "nocol" | "nocollide" | "nocollision" => (true, false),
        "noimp" | "navmesh" | "occonly" => (false, false),
        _ => return None,
    };
    Some(NodeUsage { is_drawn, is_solid, is_sky })
}

impl Skeleton {
    /// Returns, for each joint, whether its mesh is drawn, solid or sky. A node whose name says
    /// nothing inherits from its parent, and the default is drawn and solid.
    pub(crate) fn joint_usages(&self) -> Vec<NodeUsage> {
        let mut node_usages = Vec::<NodeUsage>::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let inherited = node.parent.and_then(|parent| node_usages.get(parent).copied());
            node_usages.push(usage_from_name(&node.name).or(inherited).unwrap_or(NodeUsage {
                is_drawn: true,
                is_solid: true,
                is_sky: false,
            }));
        }
        self.joints.iter().map(|joint| node_usages[joint.node]).collect()
    }
}

impl Model {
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
        assert_eq!(["Protocol", "colonly", "Wall-column"].map(read), [None; 3]);
    }
}
