//! Keeps rapier, the scenery and the throng in step with the entities that have bodies.

use super::throng::Throng;
use super::{Body, Motion, Physics, Solid};
use crate::scene::{Blueprint, Mover};
use crate::{Id, Pose, World};

/// Only `physics` is state. The rest follows from the entities, and is made again after a restore.
pub(crate) struct Space {
    pub physics: Physics,
    pub(super) throng: Throng,
    /// By id.
    pub(super) fixed: Vec<Option<Solid>>,
    /// Counts the changes to `fixed`, so that caches of it know when to rebuild.
    pub(super) fixed_revision: u64,
}

impl Space {
    pub fn new(physics: Physics) -> Self {
        Self { physics, throng: Throng::default(), fixed: Vec::new(), fixed_revision: 0 }
    }

    pub(super) fn fixed(&self, id: Id) -> Option<&Solid> {
        self.fixed.get(id.0 as usize)?.as_ref()
    }

    fn set_fixed(&mut self, id: Id, solid: Option<Solid>) {
        self.fixed.resize(self.fixed.len().max(id.0 as usize + 1), None);
        self.fixed[id.0 as usize] = solid;
        self.fixed_revision += 1;
    }

    fn note(&mut self, id: Id, body: Body, pose: Pose) {
        if body.motion == Motion::Fixed {
            self.set_fixed(id, Some(Solid::new(id, body, pose)));
        } else if body.rigid.is_none() {
            self.throng.add(id, &body, pose.spot());
        }
    }
}

impl World {
    pub(crate) fn add_body(&mut self, id: Id, blueprint: &Blueprint, motion: Motion) {
        let (&Blueprint { shape, size, category, blocked_by, .. }, pose) =
            (blueprint, self.pose(id));
        let mut body = Body { shape, size, motion, category, blocked_by, rigid: None };
        if !matches!(blueprint.mover, Some(Mover::Follow(_))) {
            body.rigid = Some(self.space.physics.insert(id, body, pose));
        }
        self.space.note(id, body, pose);
        self.set(id, body);
    }

    /// Leaves the entity in the world, but with nothing to touch.
    pub(crate) fn remove_body(&mut self, id: Id) {
        let Some(body) = self.remove::<Body>(id) else { return };
        body.rigid.into_iter().for_each(|rigid| self.space.physics.remove(rigid));
        if body.motion == Motion::Fixed {
            self.space.set_fixed(id, None);
        }
    }

    /// Brings the body to where its entity has been put, at rest.
    pub(crate) fn place_body(&mut self, id: Id) {
        let (Some(body), pose) = (self.get::<Body>(id), self.pose(id)) else { return };
        self.space.physics.place(id, body, pose);
        self.space.note(id, body, pose);
    }

    /// Call it when followers have moved.
    pub(crate) fn reindex_throng(&mut self) {
        let bodies = self.entities.query_mut::<(&Id, &Body, &Pose)>().into_iter();
        let loose = bodies.filter(|(_, body, _)| body.rigid.is_none());
        self.space.throng.refill(loose.map(|(&id, body, pose)| (id, body, pose.spot())));
    }

    /// Call it on a world that has been restored.
    pub(crate) fn index_bodies(&mut self) {
        for (id, body) in self.all::<Body>() {
            self.space.note(id, body, self.pose(id));
        }
    }
}
