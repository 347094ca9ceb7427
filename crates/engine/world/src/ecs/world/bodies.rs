//! Keeps rapier, the fixed solids and the crowd index in sync with the entities that have bodies.

use glam::Vec3;

use super::World;
use crate::space::{Body, ColliderSource, Material, Mesh, Motion, Parts};
use crate::{Id, Pose, PrefabId};

impl World {
    /// Gives an entity a body. The body goes into rapier, or into the crowd index if `in_crowd` is
    /// set.
    pub(crate) fn add_body(
        &mut self,
        id: Id,
        mut body: Body,
        in_crowd: bool,
        material: Material,
        mesh: Option<&Mesh>,
    ) {
        let pose = self.pose(id);
        let parts = self.get::<Parts>(id);
        if !in_crowd {
            let source = ColliderSource { material, parts: parts.as_ref(), mesh };
            body.rigid = Some(self.space.physics.insert(id, body, pose, source));
        }
        if let Some(mesh) = mesh {
            self.space.meshes.insert(id, mesh.clone());
        }
        self.space.index_body(id, body, pose, parts.as_ref());
        self.set(id, body);
    }

    /// The material of an entity's body: that of its prefab, but with the actual mass if the body
    /// is dynamic, and no mass otherwise.
    pub(crate) fn material(&self, id: Id, prefab_material: Material) -> Option<Material> {
        let body = self.get::<Body>(id)?;
        let mass = (body.motion == Motion::Dynamic).then(|| self.space.physics.mass(body));
        Some(Material { mass, ..prefab_material })
    }

    /// Removes an entity's body. The entity stays in the world, but no longer collides.
    pub fn remove_body(&mut self, id: Id) {
        let Some(body) = self.remove::<Body>(id) else { return };
        if let Some(rigid) = body.rigid {
            self.space.physics.remove(rigid);
        }
        self.space.meshes.remove(&id);
        if body.motion == Motion::Fixed {
            self.space.set_fixed(id, Box::default());
        }
    }

    /// Teleports an entity's body to the entity's pose, and brings it to rest.
    pub(crate) fn place_body(&mut self, id: Id) {
        let Some(body) = self.get::<Body>(id) else { return };
        let pose = self.pose(id);
        self.space.physics.place(id, body, pose);
        self.space.index_body(id, body, pose, self.get::<Parts>(id).as_ref());
    }

    /// Rebuilds the crowd index. Call it after moving crowd members by any means but
    /// [`Self::place`].
    pub fn reindex_crowd(&mut self) {
        let bodies = self.entities.query_mut::<(&Id, &Body, &Pose)>().into_iter();
        let members = bodies.filter(|(_, body, _)| body.rigid.is_none());
        self.space.crowd.refill(members.map(|(&id, body, pose)| (id, body, pose.spot())));
    }

    /// Pushes a dynamic body with `impulse`, in newton-seconds, at a point in world space. It does
    /// nothing if the entity has no dynamic body.
    pub fn push(&mut self, id: Id, impulse: Vec3, point: Vec3) {
        if let Some(body) = self.get::<Body>(id).filter(|body| body.motion == Motion::Dynamic) {
            self.space.physics.apply_impulse(body, impulse, point);
        }
    }

    /// Rebuilds the meshes, the fixed solids and the crowd index. Call it after restoring a world.
    pub(crate) fn index_bodies(&mut self, mesh_of: impl Fn(PrefabId) -> Option<Mesh>) {
        for (id, body) in self.all::<Body>() {
            if let Some(mesh) = self.get::<PrefabId>(id).and_then(&mesh_of) {
                self.space.meshes.insert(id, mesh);
            }
            self.space.index_body(id, body, self.pose(id), self.get::<Parts>(id).as_ref());
        }
    }
}
