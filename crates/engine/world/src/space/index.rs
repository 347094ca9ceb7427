//! [`Space`], which tracks every body in rapier, the list of fixed solids or the crowd index.

use std::collections::BTreeMap;

use glam::Vec2;

use super::body::WATER_EXTRA_HEIGHT;
use super::crowd_index::CrowdIndex;
use super::{Body, Mask, Mesh, Parts, Physics, Shape, Solid};
use crate::math::lift;
use crate::{Id, IdMap, Pose};

/// Metres by which a query is widened, because the broad phase lags moving bodies by up to a tick.
pub(crate) const BROAD_PHASE_MARGIN: f32 = 0.1;

/// The collision world. Only `physics` is saved state. The other fields are derived from the
/// entities, and are rebuilt after a restore.
pub struct Space {
    /// Rapier's world, which simulates the dynamic bodies.
    pub physics: Physics,
    pub(crate) crowd: CrowdIndex,
    /// The solids of each fixed body, one for each of its parts.
    pub(crate) fixed: IdMap<Box<[Solid]>>,
    /// The triangle mesh of each body that has one.
    pub(crate) meshes: BTreeMap<Id, Mesh>,
    /// Incremented whenever `fixed` changes, so that caches know when to rebuild.
    pub(crate) fixed_revision: u64,
}

impl Space {
    pub(crate) fn new(physics: Physics) -> Self {
        Self {
            physics,
            crowd: CrowdIndex::default(),
            fixed: IdMap::default(),
            meshes: BTreeMap::new(),
            fixed_revision: 0,
        }
    }

    /// Whether any body is a triangle mesh.
    pub fn has_meshes(&self) -> bool {
        !self.meshes.is_empty()
    }

    /// The solids of an entity's fixed body. Empty if the entity has no fixed body.
    pub(crate) fn fixed_solids(&self, id: Id) -> &[Solid] {
        self.fixed.get(id).map_or(&[], |solids| solids)
    }

    /// Replaces the solids of an entity's fixed body. An empty list removes the entity's entry.
    pub(crate) fn set_fixed(&mut self, id: Id, solids: Box<[Solid]>) {
        if solids.is_empty() {
            self.fixed.remove(id);
        } else {
            self.fixed.insert(id, solids);
        }
        self.fixed_revision += 1;
    }

    /// Replaces the solids of a fixed body with those that it has at `pose`.
    pub(crate) fn index_fixed(&mut self, id: Id, body: Body, pose: Pose, parts: Option<&Parts>) {
        let solids = match parts {
            Some(parts) => parts.solids(id, body, pose).collect(),
            None => [Solid::new(id, body, pose)].into(),
        };
        self.set_fixed(id, solids);
    }

    /// Calls `visit` with every fixed solid in `mask` that is within `reach` of `spot` and between
    /// the two heights, in any order. It may also visit solids that are farther away.
    pub(crate) fn visit_scenery(
        &self,
        spot: Vec2,
        reach: f32,
        heights: [f32; 2],
        mask: Mask,
        mut visit: impl FnMut(&Solid),
    ) {
        for solid in self.ids_near(spot, reach, heights, mask).flat_map(|id| self.fixed_solids(id))
        {
            if solid.body.shape == Shape::Mesh {
                let pose = self.physics.pose(solid.body);
                for triangle in self.triangles(solid, pose, spot, reach, heights) {
                    visit(&triangle);
                }
            } else if !solid.is_a_far_triangle(spot, reach) {
                visit(solid);
            }
        }
    }

    /// Returns a solid for each triangle of a mesh body that is within `reach` metres of `spot`,
    /// measured horizontally. All those between the heights `low` and `high` are included, and some
    /// others may be. `mesh_solid` is the solid of the whole body, and `pose` is that body's pose.
    pub fn triangles(
        &self,
        mesh_solid: &Solid,
        pose: Pose,
        spot: Vec2,
        reach: f32,
        [low, high]: [f32; 2],
    ) -> impl Iterator<Item = Solid> {
        let Solid { id, body, .. } = *mesh_solid;
        let bounds = [lift(spot - reach, low), lift(spot + reach, high)];
        let mesh = self.meshes.get(&id);
        mesh.into_iter()
            .flat_map(move |mesh| mesh.triangles_in_box(pose, bounds))
            .map(move |(corners, _)| Solid::from_triangle(id, body, corners))
            .filter(move |solid| solid.distance_to(spot) <= reach)
    }

    /// The entities in `mask` that rapier's broad phase finds near `spot`. This leaves out crowd
    /// members, and may include bodies that are out of reach.
    pub(crate) fn ids_near(
        &self,
        spot: Vec2,
        reach: f32,
        heights: [f32; 2],
        mask: Mask,
    ) -> impl Iterator<Item = Id> {
        // Water's solid is taller than its collider in rapier, so the box reaches that much lower.
        let low = lift(spot - reach - BROAD_PHASE_MARGIN, heights[0] - WATER_EXTRA_HEIGHT);
        let high = lift(spot + reach + BROAD_PHASE_MARGIN, heights[1]);
        self.physics.ids_in_box(low, high, mask)
    }
}
