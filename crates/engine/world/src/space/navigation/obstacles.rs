//! What routes go round, at one moment.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::space::{Body, Mesh, Solid, Space};
use crate::{Id, Pose};

/// A solid, and if it is a mesh, its triangles and its pose.
#[derive(Clone)]
pub struct Obstacle(pub Solid, pub Option<(Mesh, Pose)>);

impl Obstacle {
    /// Where rapier keeps a body does not change where it is.
    fn is_as(&self, other: &Self) -> bool {
        let plain = |it: &Self| Solid { body: Body { rigid: None, ..it.0.body }, ..it.0 };
        plain(self) == plain(other)
    }
}

/// In id order.
#[derive(Clone, Default)]
pub struct Obstacles(Arc<[Obstacle]>);

/// The entities in which some obstacles differ from the world's, each with its solids. A mesh is
/// called by its digest.
#[derive(Serialize, Deserialize)]
pub struct Patch(Vec<(Id, Vec<SavedObstacle>)>);

type SavedObstacle = (Solid, Option<(u64, Pose)>);

impl Obstacles {
    /// `doors` are what is in the way besides the fixed bodies.
    pub fn of(space: &Space, doors: &[Solid]) -> Self {
        let with_mesh = |it: &Solid| {
            let mesh = space.meshes.get(&it.id);
            Obstacle(*it, mesh.map(|mesh| (mesh.clone(), space.physics.pose(it.body))))
        };
        Self::sorted(space.fixed.iter().flatten().chain(doors).map(with_mesh).collect())
    }

    fn sorted(mut all: Vec<Obstacle>) -> Self {
        all.sort_by_key(|it| it.0.id);
        Self(all.into())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Obstacle> {
        self.0.iter()
    }

    /// The solids of each entity that is not the same in both, as it is in either.
    pub fn changes(&self, other: &Self) -> Vec<Solid> {
        let differing = self.differing(other).flat_map(|(_, both)| both).flatten();
        differing.map(|it| it.0).collect()
    }

    fn differing<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Id, [&'a [Obstacle]; 2])> {
        let mut rest = [&*self.0, &*other.0];
        let entities = std::iter::from_fn(move || {
            let id = rest.iter().filter_map(|it| Some(it.first()?.0.id)).min()?;
            let own = rest.each_mut().map(|rest| {
                let own;
                (own, *rest) = rest.split_at(rest.iter().take_while(|it| it.0.id == id).count());
                own
            });
            Some((id, own))
        });
        entities
            .filter(|(_, [a, b])| a.len() != b.len() || !a.iter().zip(*b).all(|(a, b)| a.is_as(b)))
    }

    /// What makes these of `present`.
    pub fn patch_from(&self, present: &Self) -> Patch {
        let save = |it: &Obstacle| (it.0, it.1.as_ref().map(|(mesh, pose)| (mesh.digest, *pose)));
        let entities = self.differing(present);
        Patch(entities.map(|(id, [own, _])| (id, own.iter().map(save).collect())).collect())
    }

    /// `None` if `mesh_of` does not know a digest.
    pub fn patched(&self, patch: &Patch, mesh_of: &impl Fn(u64) -> Option<Mesh>) -> Option<Self> {
        let is_kept = |it: &&Obstacle| patch.0.binary_search_by_key(&it.0.id, |it| it.0).is_err();
        let mut all = Vec::from_iter(self.iter().filter(is_kept).cloned());
        for &(solid, mesh) in patch.0.iter().flat_map(|it| &it.1) {
            all.push(match mesh {
                Some((digest, pose)) => Obstacle(solid, Some((mesh_of(digest)?, pose))),
                None => Obstacle(solid, None),
            });
        }
        Some(Self::sorted(all))
    }
}
