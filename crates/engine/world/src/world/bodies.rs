//! Keeps rapier, the scenery and the crowd index in step with the entities that have bodies.

use glam::Vec3;

use super::World;
use crate::space::{Body, Material, Mesh, Motion};
use crate::{Id, Pose, PrefabId};

impl World {
    /// Gives `body` a place in rapier, unless it is one of a crowd.
    pub(crate) fn add_body(
        &mut self,
        id: Id,
        mut body: Body,
        in_crowd: bool,
        material: Material,
        mesh: Option<&Mesh>,
    ) {
        let (pose, parts) = (self.pose(id), self.get(id));
        if !in_crowd {
            body.rigid =
                Some(self.space.physics.insert(id, body, pose, (material, parts.as_ref(), mesh)));
        }
        self.space.meshes.extend(mesh.map(|mesh| (id, mesh.clone())));
        self.space.note(id, body, pose, parts.as_ref());
        self.set(id, body);
    }

    /// What an entity's body is made of, with its mass if it is dynamic. `made_of` is its prefab's.
    pub(crate) fn material(&self, id: Id, made_of: Material) -> Option<Material> {
        let body = self.get::<Body>(id)?;
        let mass = (body.motion == Motion::Dynamic).then(|| self.space.physics.mass(body));
        Some(Material { mass, ..made_of })
    }

    /// Leaves the entity in the world, but with nothing to touch.
    pub fn remove_body(&mut self, id: Id) {
        let Some(body) = self.remove::<Body>(id) else { return };
        body.rigid.into_iter().for_each(|rigid| self.space.physics.remove(rigid));
        self.space.meshes.remove(&id);
        if body.motion == Motion::Fixed {
            self.space.set_fixed(id, Box::default());
        }
    }

    /// Brings the body to where its entity has been put, at rest.
    pub(crate) fn place_body(&mut self, id: Id) {
        let (Some(body), pose) = (self.get::<Body>(id), self.pose(id)) else { return };
        self.space.physics.place(id, body, pose);
        self.space.note(id, body, pose, self.get(id).as_ref());
    }

    /// Call it after moving crowd members other than by [`Self::place`].
    pub fn reindex_crowd(&mut self) {
        let bodies = self.entities.query_mut::<(&Id, &Body, &Pose)>().into_iter();
        let loose = bodies.filter(|(_, body, _)| body.rigid.is_none());
        self.space.crowd.refill(loose.map(|(&id, body, pose)| (id, body, pose.spot())));
    }

    /// Pushes a dynamic body with `impulse`, in newton-seconds, at a point of the world. It does
    /// nothing to any other entity.
    pub fn push(&mut self, id: Id, impulse: Vec3, point: Vec3) {
        if let Some(body) = self.get::<Body>(id).filter(|body| body.motion == Motion::Dynamic) {
            self.space.physics.apply_impulse(body, impulse, point);
        }
    }

    /// Call it on a world that has been restored.
    pub(crate) fn index_bodies(&mut self, mesh_of: impl Fn(PrefabId) -> Option<Mesh>) {
        for (id, body) in self.all::<Body>() {
            self.space.meshes.extend(self.get(id).and_then(&mesh_of).map(|mesh| (id, mesh)));
            self.space.note(id, body, self.pose(id), self.get(id).as_ref());
        }
    }
}
