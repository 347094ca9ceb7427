//! Nodes whose names say that they are only seen, or only solid.

use glam::Vec3;

use crate::{Model, Skeleton};

/// What a node is for. Its children are for the same, unless their own names say otherwise.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Use {
    pub is_drawn: bool,
    pub is_solid: bool,
    /// It is a dome or a box around the level, which must not shut out the sun.
    pub is_sky: bool,
}

/// Godot's suffixes, after `-`, `_` or `$`, and Unreal's prefixes.
fn marked(name: &str) -> Option<Use> {
    // Blender numbers copies, as in `Wall-colonly.001`.
    let name = name
        .trim_end_matches(|it: char| it.is_ascii_digit() || it == '.' || it == ' ')
        .to_lowercase();
    let is_sky =
        ["sky", "skybox", "skydome", "skysphere"].contains(&&*name.replace([' ', '_', '-'], ""));
    let (is_drawn, is_solid) = match name.rsplit_once(['-', '_', '$']).map_or("", |it| it.1) {
        _ if ["ucx_", "ubx_", "usp_", "ucp_"].iter().any(|it| name.starts_with(it)) => {
            (false, true)
        }
        _ if is_sky => (true, false),
        "colonly" | "convcolonly" => (false, true),
        "col" | "convcol" => (true, true),
        "nocol" | "nocollide" | "nocollision" => (true, false),
        "noimp" | "navmesh" | "occonly" => (false, false),
        _ => return None,
    };
    Some(Use { is_drawn, is_solid, is_sky })
}

impl Skeleton {
    /// Of each joint.
    pub(crate) fn uses(&self) -> Vec<Use> {
        let mut of_nodes = Vec::<Use>::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let inherited = node.parent.and_then(|parent| of_nodes.get(parent).copied());
            of_nodes.push(marked(&node.name).or(inherited).unwrap_or(Use {
                is_drawn: true,
                is_solid: true,
                is_sky: false,
            }));
        }
        self.joints.iter().map(|joint| of_nodes[joint.node]).collect()
    }
}

impl Model {
    /// The corners of each triangle that is solid, at rest.
    pub fn solid_triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let (uses, points, mesh) = (self.skeleton.uses(), self.points(None), &self.mesh);
        let is_solid = move |corners: &&[u32; 3]| {
            uses[usize::from(mesh.vertices[corners[0] as usize].joints[0])].is_solid
        };
        mesh.indices
            .as_chunks()
            .0
            .iter()
            .filter(is_solid)
            .map(move |it| it.map(|it| points[it as usize]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_counts_in_any_case_and_before_blenders_number_but_not_inside_a_word() {
        let read = |name| marked(name).map(|it| (it.is_drawn, it.is_solid));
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
