//! Where every body is: in rapier, among the scenery, or in the crowd index.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::body::WATER_REACH;
use super::crowd_index::CrowdIndex;
use super::{Body, Mask, Mesh, Motion, Parts, Physics, Shape, Solid};
use crate::math::lift;
use crate::{Id, Pose};

/// Rapier's broad phase is up to a tick behind whatever moves.
pub const STALE: f32 = 0.1;

/// All that takes up room. Only `physics` is state. The rest follows from the entities, and is made again after a restore.
pub struct Space {
    /// The dynamic bodies.
    pub physics: Physics,
    pub(crate) crowd: CrowdIndex,
    /// By id: one for each part of a body that never moves.
    pub(super) fixed: Vec<Box<[Solid]>>,
    /// The bodies that are made of triangles.
    pub(crate) meshes: BTreeMap<Id, Mesh>,
    /// Counts the changes to `fixed`, so that caches of it know when to rebuild.
    pub(super) fixed_revision: u64,
}

impl Space {
    pub(crate) fn new(physics: Physics) -> Self {
        Self {
            physics,
            crowd: CrowdIndex::default(),
            fixed: Vec::new(),
            meshes: BTreeMap::new(),
            fixed_revision: 0,
        }
    }

    /// Whether any body is made of triangles.
    pub fn has_meshes(&self) -> bool {
        !self.meshes.is_empty()
    }

    pub(crate) fn fixed(&self, id: Id) -> &[Solid] {
        self.fixed.get(id.0 as usize).map_or(&[], |it| it)
    }

    pub(crate) fn set_fixed(&mut self, id: Id, solids: Box<[Solid]>) {
        self.fixed.resize(self.fixed.len().max(id.0 as usize + 1), Box::default());
        self.fixed[id.0 as usize] = solids;
        self.fixed_revision += 1;
    }

    pub(crate) fn note(&mut self, id: Id, body: Body, pose: Pose, parts: Option<&Parts>) {
        if body.motion == Motion::Fixed {
            let solids = parts.map(|it| it.solids(id, body, pose).collect());
            self.set_fixed(id, solids.unwrap_or_else(|| [Solid::new(id, body, pose)].into()));
        } else if body.rigid.is_none() {
            self.crowd.add(id, &body, pose.spot());
        }
    }

    /// Calls `visit` with at least the fixed solids of `mask` within `reach` of `spot` between two
    /// heights, in any order.
    pub(crate) fn visit_scenery(
        &self,
        spot: Vec2,
        reach: f32,
        heights: [f32; 2],
        mask: Mask,
        mut visit: impl FnMut(&Solid),
    ) {
        for solid in self.ids_near(spot, reach, heights, mask).flat_map(|id| self.fixed(id)) {
            match solid.body.shape {
                Shape::Mesh => {
                    let pose = self.physics.pose(solid.body);
                    self.triangles(solid, pose, spot, reach, heights).for_each(|it| visit(&it));
                }
                _ => visit(solid),
            }
        }
    }

    /// Those of the triangles of `whole`, a mesh at `pose`, that come within `reach` of `spot`.
    pub fn triangles(
        &self,
        whole: &Solid,
        pose: Pose,
        spot: Vec2,
        reach: f32,
        [low, high]: [f32; 2],
    ) -> impl Iterator<Item = Solid> {
        let (bounds, id, body): ([Vec3; 2], _, _) =
            ([lift(spot - reach, low), lift(spot + reach, high)], whole.id, whole.body);
        let found = self.meshes.get(&id).into_iter().flat_map(move |it| it.within(pose, bounds));
        found
            .map(move |(corners, _)| Solid::of_triangle(id, body, corners))
            .filter(move |it| it.distance_to(spot) <= reach)
    }

    pub(crate) fn ids_near(
        &self,
        spot: Vec2,
        reach: f32,
        heights: [f32; 2],
        mask: Mask,
    ) -> impl Iterator<Item = Id> {
        let low = lift(spot - reach - STALE, heights[0] - WATER_REACH);
        self.physics.within(low, lift(spot + reach + STALE, heights[1]), mask)
    }
}
