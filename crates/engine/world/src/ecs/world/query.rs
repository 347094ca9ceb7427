//! Overlap queries and casts over all bodies, whether they are in rapier or in the crowd index.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::World;
use crate::space::character_controller::Walker;
use crate::space::{BROAD_PHASE_MARGIN, Body, Cast, Hit, Mask, Parts, Shape, Solid};
use crate::{Id, Pose, Scratch};

/// A point that is stopped by a surface stays this many metres off it, which is more than any
/// rounding.
const SURFACE_OFFSET: f32 = 0.005;

impl World {
    /// The solid of an entity's body at its current pose, if the entity has a body.
    pub fn solid(&self, id: Id) -> Option<Solid> {
        match self.space.fixed_solids(id) {
            // A fixed body of one part already has its solid in the index.
            &[only] => Some(only),
            _ => Some(Solid::new(id, self.get(id)?, self.pose(id))),
        }
    }

    /// Calls `visit` with the solids that an entity's body would have at `pose`: those of its parts,
    /// or else one for the whole body. A mesh is not split into its triangles.
    pub fn visit_solids_at(&self, id: Id, pose: Pose, mut visit: impl FnMut(Solid)) {
        let Some(body) = self.get::<Body>(id) else { return };
        match self.read::<Parts>(id) {
            // A small body counts as one solid, even if it has parts.
            Some(parts) if !body.is_small() => {
                for solid in parts.solids(id, body, pose) {
                    visit(solid);
                }
            }
            _ => visit(Solid::new(id, body, pose)),
        }
    }

    /// Finds the solids in `mask` near a vertical cylinder, sorted by entity id. The cylinder is
    /// centred on the horizontal position `spot`, has a radius of `reach` metres, and spans
    /// `heights` (`[bottom, top]`).
    ///
    /// This is a broad-phase query: it returns every solid that touches the cylinder, and may also
    /// return some that do not.
    ///
    /// A body has one solid for each of its parts, and a mesh or a hull has one for each triangle.
    pub fn solids_near(
        &self,
        spot: Vec2,
        reach: f32,
        heights: [f32; 2],
        mask: Mask,
    ) -> Scratch<Solid> {
        // Crowd members have a spatial grid of their own. The loop below finds all other bodies.
        let mut solids = self.crowd_near(spot, reach + BROAD_PHASE_MARGIN, heights, mask);
        for id in self.space.ids_near(spot, reach, heights, mask) {
            let pose = self.pose(id);

            // A mesh is replaced by its triangles near the cylinder. A hull's solids are already
            // triangles, so the distant ones are left out.
            let mut add = |solid: Solid| {
                if solid.body.shape == Shape::Mesh {
                    solids.extend(self.space.triangles(&solid, pose, spot, reach, heights));
                } else if !solid.is_a_far_triangle(spot, reach) {
                    solids.push(solid);
                }
            };
            match self.space.fixed_solids(id) {
                // Only fixed bodies have their solids stored. Those of others are computed here.
                [] => self.visit_solids_at(id, pose, add),
                fixed => {
                    for &solid in fixed {
                        add(solid);
                    }
                }
            }
        }
        solids.sort_unstable_by_key(|solid| solid.id);
        solids
    }

    /// The crowd members in `mask` that are within `reach` of `spot` and between the two heights,
    /// in id order. The test is exact, so that the result does not depend on the state of the crowd
    /// index.
    pub(crate) fn crowd_near(
        &self,
        spot: Vec2,
        reach: f32,
        [low, high]: [f32; 2],
        mask: Mask,
    ) -> Scratch<Solid> {
        let is_match = |solid: &Solid| {
            mask.has(solid.body.category)
                && solid.bottom <= high
                && low <= solid.top
                && solid.outline.distance_to(spot) <= reach
        };

        let mut solids = Scratch::default();
        self.space.crowd.visit([spot; 2], reach, mask, |id| {
            solids.extend(self.solid(id).filter(is_match));
        });
        solids.sort_unstable_by_key(|solid| solid.id);
        solids.dedup_by_key(|solid| solid.id);
        solids
    }

    /// Casts a ray from one point to another, and returns the first hit on a body in `mask`.
    pub fn cast_ray(&self, from: Vec3, to: Vec3, mask: Mask) -> Option<Hit> {
        self.cast(Cast { from, to, radius: 0.0, overlap_counts: true }, mask)
    }

    /// Sweeps a sphere from one point to another, and returns the first hit on a body in `mask`.
    /// With `overlap_counts`, a body that the sphere starts inside is hit even if the sphere is
    /// leaving it.
    pub fn cast_ball(
        &self,
        from: Vec3,
        to: Vec3,
        radius: f32,
        mask: Mask,
        overlap_counts: bool,
    ) -> Option<Hit> {
        self.cast(Cast { from, to, radius, overlap_counts }, mask)
    }

    /// Returns the nearest hit among both the bodies in rapier and the crowd members.
    fn cast(&self, cast: Cast, mask: Mask) -> Option<Hit> {
        let mut first = self.space.physics.cast(cast, mask);
        self.space.crowd.visit([cast.from.xz(), cast.to.xz()], cast.radius, mask, |id| {
            // Ties go to the lower id, because the crowd is visited in no particular order.
            if let Some(body) = self.get::<Body>(id)
                && mask.has(body.category)
                && let Some(hit) = cast.against(id, body, self.pose(id))
                && first.is_none_or(|first| (hit.distance, hit.id) < (first.distance, first.id))
            {
                first = Some(hit);
            }
        });
        first
    }

    /// Limits a straight move from `from` to `to`, so that it does not pass through scenery.
    /// Objects that the player holds are ignored.
    ///
    /// Returns a point just in front of the first surface on the way, or `to` if the way is clear.
    /// It also returns `to` if `from` is already inside scenery, since there is then no near side
    /// to stop on.
    pub fn stop_short(&self, from: Vec3, to: Vec3) -> Vec3 {
        let started_outside = |hit: &Hit| hit.distance > 0.0;
        match self.cast_ray(from, to, Mask::SCENERY.past_held()).filter(started_outside) {
            Some(hit) => from.move_towards(to, hit.distance) + hit.normal * SURFACE_OFFSET,
            None => to,
        }
    }
}

impl Walker {
    /// Returns the solids that could block or support this character, if it moves up to `travel`
    /// metres in any direction from `feet`. They are in id order.
    pub fn surroundings(self, world: &World, feet: Vec3, travel: f32) -> Scratch<Solid> {
        let heights = self.heights(feet, travel);
        world.solids_near(feet.xz(), self.influence_radius() + travel, heights, self.blocked_by)
    }

    /// Like [`Self::surroundings`], but only the fixed solids.
    pub fn scenery(self, world: &World, feet: Vec3, travel: f32) -> Scratch<Solid> {
        let mut solids = Scratch::default();
        let reach = self.influence_radius() + travel;
        let heights = self.heights(feet, travel);
        world.space.visit_scenery(feet.xz(), reach, heights, self.blocked_by, |solid| {
            solids.push(*solid);
        });
        solids.sort_unstable_by_key(|solid| solid.id);
        solids
    }
}
