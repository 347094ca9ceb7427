//! Immutable snapshots of the solids that a navigation mesh is built from.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::space::{Body, Mesh, Solid, Space};
use crate::{Id, Pose};

/// The cost of one item of [`pieces_in_circle`], in the estimated nanoseconds of a work budget.
pub const PIECE_COST: usize = 350;

/// The [`Piece::open_edges`] of a triangle whose neighbours are unknown, such as a hull's.
const ALL_EDGES: u8 = 0b111;

/// The component of a movable body that routes must go round, such as a door. It holds the pose at
/// which the navigation meshes see the body. Each change to it rebuilds the meshes nearby, so it
/// should change seldom.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct RouteBlocker(pub Pose);

/// A fixed solid or a door.
#[derive(Clone)]
pub struct Obstacle {
    pub solid: Solid,
    /// For a mesh body, its triangles and its pose.
    pub mesh: Option<(Mesh, Pose)>,
}

impl Obstacle {
    /// Compares the solids without their rapier handles, which do not affect navigation.
    fn is_same_as(&self, other: &Self) -> bool {
        let without_handle =
            |solid: Solid| Solid { body: Body { rigid: None, ..solid.body }, ..solid };
        without_handle(self.solid) == without_handle(other.solid)
    }

    /// The form in which the obstacle is saved, with a digest in place of its triangles.
    fn to_saved(&self) -> SavedObstacle {
        (self.solid, self.mesh.as_ref().map(|(mesh, pose)| (mesh.digest, *pose)))
    }
}

/// All of the obstacles at one moment, in id order. Clones share their memory.
#[derive(Clone, Default)]
pub struct Obstacles(Arc<[Obstacle]>);

/// The difference between two sets of [`Obstacles`], for a save. It lists each entity that differs,
/// in id order, with the obstacles that the entity should have.
#[derive(Serialize, Deserialize)]
pub struct Patch(Vec<(Id, Vec<SavedObstacle>)>);

/// An [`Obstacle`] whose mesh is replaced by the mesh's digest.
type SavedObstacle = (Solid, Option<(u64, Pose)>);

impl Obstacles {
    /// Takes a snapshot of the fixed bodies in `space`, and of `doors`.
    pub fn capture(space: &Space, doors: &[Solid]) -> Self {
        let to_obstacle = |&solid: &Solid| {
            let mesh = space.meshes.get(&solid.id);
            Obstacle {
                solid,
                mesh: mesh.map(|mesh| (mesh.clone(), space.physics.pose(solid.body))),
            }
        };
        let solids = space.fixed.values().flatten().chain(doors);
        Self::from_unsorted(solids.map(to_obstacle).collect())
    }

    /// Sorts obstacles by their entity's id. The obstacles of one entity keep their order.
    fn from_unsorted(mut obstacles: Vec<Obstacle>) -> Self {
        obstacles.sort_by_key(|obstacle| obstacle.solid.id);
        Self(obstacles.into())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Obstacle> {
        self.0.iter()
    }

    /// Returns the solids of each entity that differs between the two sets. Both the old and the
    /// new solids are included, because the mesh must be rebuilt around both.
    pub fn changes(&self, other: &Self) -> Vec<Solid> {
        let mut solids = Vec::new();
        for (_, [ours, theirs]) in self.differing_entities(other) {
            solids.extend(ours.iter().chain(theirs).map(|obstacle| obstacle.solid));
        }
        solids
    }

    /// Each entity that differs between the two sets, with its obstacles in `self` and in `other`.
    fn differing_entities<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (Id, [&'a [Obstacle]; 2])> {
        // Both lists are in id order, so they can be merged one entity at a time.
        let mut remaining = [&*self.0, &*other.0];
        let entities = std::iter::from_fn(move || {
            // Take the lowest id at the front of either list. A list that lacks it gives an empty
            // slice.
            let next_ids = remaining.iter().filter_map(|list| Some(list.first()?.solid.id));
            let id = next_ids.min()?;
            let [ours, theirs] = &mut remaining;
            Some((id, [take_entity(ours, id), take_entity(theirs, id)]))
        });
        entities.filter(|(_, [ours, theirs])| !are_same(ours, theirs))
    }

    /// The patch that turns `base` into these obstacles.
    pub fn patch_from(&self, base: &Self) -> Patch {
        let entities = self.differing_entities(base);
        let saved =
            entities.map(|(id, [ours, _])| (id, ours.iter().map(Obstacle::to_saved).collect()));
        Patch(saved.collect())
    }

    /// Returns these obstacles with `patch` applied. Each entity that the patch lists loses its own
    /// obstacles, and gets the patch's. Returns `None` if `find_mesh` does not know one of the
    /// patch's mesh digests.
    pub fn patched(&self, patch: &Patch, find_mesh: &impl Fn(u64) -> Option<Mesh>) -> Option<Self> {
        let Patch(entities) = patch;
        let is_unpatched = |obstacle: &&Obstacle| {
            entities.binary_search_by_key(&obstacle.solid.id, |&(id, _)| id).is_err()
        };
        let mut obstacles = Vec::from_iter(self.iter().filter(is_unpatched).cloned());

        for &(solid, saved_mesh) in entities.iter().flat_map(|(_, saved)| saved) {
            let mesh = match saved_mesh {
                Some((digest, pose)) => Some((find_mesh(digest)?, pose)),
                None => None,
            };
            obstacles.push(Obstacle { solid, mesh });
        }
        Some(Self::from_unsorted(obstacles))
    }
}

/// Removes the obstacles of entity `id` from the front of `list`, and returns them.
fn take_entity<'a>(list: &mut &'a [Obstacle], id: Id) -> &'a [Obstacle] {
    let count = list.iter().take_while(|obstacle| obstacle.solid.id == id).count();
    let (taken, rest) = list.split_at(count);
    *list = rest;
    taken
}

/// Whether two lists hold the same obstacles in the same order.
fn are_same(ours: &[Obstacle], theirs: &[Obstacle]) -> bool {
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a.is_same_as(b))
}

/// One triangle of a mesh obstacle, or the whole of any other obstacle.
pub struct Piece {
    pub solid: Solid,
    /// For a triangle, a bit for each edge at which the mesh's surface ends, branches or folds
    /// back.
    pub open_edges: u8,
}

/// Splits `obstacles` into pieces. A mesh gives one piece for each triangle that reaches into the
/// circle, and any other obstacle is one piece.
///
/// A triangle that is tested and rejected yields `None`, so that the caller can charge its work
/// budget for that test too.
pub fn pieces_in_circle<'a>(
    obstacles: &'a [&'a Obstacle],
    centre: Vec2,
    radius: f32,
) -> impl Iterator<Item = Option<Piece>> + Send + Sync + 'a {
    obstacles.iter().flat_map(move |&&Obstacle { solid, ref mesh }| {
        // Exactly one of `triangles` and `whole` has anything in it, depending on whether the
        // obstacle is a mesh.
        let candidates = mesh
            .iter()
            .flat_map(move |(mesh, pose)| mesh.triangles_in_circle(*pose, centre, radius));
        let triangles = candidates.map(move |triangle| {
            let solid = Solid::from_triangle(solid.id, solid.body, triangle.corners);
            let is_in_circle = solid.distance_to(centre) <= radius;
            is_in_circle.then_some(Piece { solid, open_edges: triangle.open_edges })
        });
        let whole = mesh.is_none().then_some(Piece { solid, open_edges: ALL_EDGES });
        triangles.chain(whole.map(Some))
    })
}
