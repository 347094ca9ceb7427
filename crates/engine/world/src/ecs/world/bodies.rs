//! Keeps rapier, the fixed solids and the crowd index in step with the entities that have bodies.

use std::any::TypeId;

use glam::Vec3;
use hecs::{Component, Query};

use super::{Previous, World, assert_leaves_bodies_alone, is_shared_with_physics};
use crate::space::{Body, ColliderSource, Material, Mesh, Motion, Parts};
use crate::{Id, Pose, PrefabId, Scratch};

impl World {
    /// Teleports an entity. It is not interpolated across the jump, and it arrives at rest.
    pub fn place(&mut self, id: Id, pose: Pose) {
        self.store(id, pose);
        self.store(id, Previous(pose));
        self.place_body(id);
    }

    /// Calls `change` with the pose of each entity that matches `Q`, and with its other components.
    /// The entities come in the same order as in [`Self::query`]. It has the same effect as calling
    /// [`Self::set`] with each new pose, and is much faster for a crowd.
    ///
    /// The *crowd* is the numerous movers whose bodies are kept in a spatial grid instead of in
    /// rapier. That grid is rebuilt once at the end, instead of being updated for each entity.
    #[track_caller]
    pub fn move_each<Q: Query>(&mut self, mut change: impl FnMut(&mut Pose, Q::Item<'_>)) {
        assert_leaves_bodies_alone::<Q>();

        let mut moved_in_rapier = Scratch::default();
        let mut has_moved_the_crowd = false;
        for (&id, body, pose, components) in
            self.entities.query_mut::<(&Id, Option<&Body>, &mut Pose, Q)>()
        {
            change(pose, components);
            match body {
                Some(body) if body.is_in_the_crowd() => has_moved_the_crowd = true,
                Some(&body) => moved_in_rapier.push((id, body)),
                None => {}
            }
        }

        // The query's order is arbitrary, and rapier must be updated in a repeatable order.
        moved_in_rapier.sort_unstable_by_key(|&(id, _)| id);
        for (id, body) in moved_in_rapier {
            self.move_body(id, body);
        }
        if has_moved_the_crowd {
            self.reindex_crowd();
        }
    }

    /// Pushes a dynamic body with `impulse`, in newton-seconds, at a point in world space. It does
    /// nothing if the entity has no dynamic body.
    pub fn push(&mut self, id: Id, impulse: Vec3, point: Vec3) {
        if let Some(body) = self.get::<Body>(id).filter(|body| body.motion == Motion::Dynamic) {
            self.space.physics.apply_impulse(body, impulse, point);
        }
    }

    /// Gives an entity a body, and adds it to the spatial indexes.
    ///
    /// The body normally gets a rigid body in rapier. With `in_crowd` it gets none, and goes into
    /// the crowd index instead, which is a spatial grid for the movers that are too numerous for
    /// rapier.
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
        self.store(id, body);
        self.index_body(id, body);
    }

    /// The friction, bounce and mass of an entity's body, or `None` if the entity has no body.
    ///
    /// Friction and bounce come from `prefab_material`. The mass comes from rapier, and only a
    /// dynamic body has one.
    pub(crate) fn material(&self, id: Id, prefab_material: Material) -> Option<Material> {
        let body = self.get::<Body>(id)?;
        let mass = (body.motion == Motion::Dynamic).then(|| self.space.physics.mass(body));
        Some(Material { mass, ..prefab_material })
    }

    /// Teleports an entity's body to the entity's pose, and brings it to rest.
    pub(crate) fn place_body(&mut self, id: Id) {
        let Some(body) = self.get::<Body>(id) else { return };
        self.space.physics.place(id, body, self.pose(id));
        self.index_body(id, body);
    }

    /// Copies each dynamic body's pose from rapier to its entity. Call it after a physics step.
    pub(crate) fn copy_poses_from_physics(&mut self) {
        for (&body, pose) in self.entities.query_mut::<(&Body, &mut Pose)>() {
            if body.motion == Motion::Dynamic {
                *pose = self.space.physics.pose(body);
            }
        }
    }

    /// Rebuilds the data that a save leaves out: each entity's collision mesh, the index of fixed
    /// bodies and the crowd index. Call it after restoring a world. `mesh_of` returns a prefab's
    /// collision mesh, if it has one.
    pub(crate) fn index_bodies(&mut self, mesh_of: impl Fn(PrefabId) -> Option<Mesh>) {
        for (id, body) in self.all::<Body>() {
            if let Some(mesh) = self.get::<PrefabId>(id).and_then(&mesh_of) {
                self.space.meshes.insert(id, mesh);
            }
            if body.motion == Motion::Fixed {
                self.index_body(id, body);
            }
        }
        self.reindex_crowd();
    }

    /// The first half of keeping the physics in step with a change to an entity's component `C`.
    /// Call it before the change, and pass the result to [`Self::sync_body_after_change`].
    ///
    /// Returns the entity's current [`Body`] if `C` is [`Pose`], [`Body`] or [`Parts`]. Returns
    /// `None` for any other `C`, since the physics does not depend on it.
    #[inline]
    pub(super) fn body_before_change<C: Component>(&self, id: Id) -> Option<Body> {
        if is_shared_with_physics(TypeId::of::<C>()) { self.get(id) } else { None }
    }

    /// Updates the physics after an entity's component `C` was added, changed or removed.
    ///
    /// `old_body` comes from [`Self::body_before_change`]. It is `None` if the entity had no body,
    /// or if the physics does not depend on `C`.
    #[inline]
    pub(super) fn sync_body_after_change<C: Component>(&mut self, id: Id, old_body: Option<Body>) {
        let changed = TypeId::of::<C>();
        if changed == TypeId::of::<Body>() {
            self.sync_body(id, old_body);
        } else if let Some(body) = old_body {
            if changed == TypeId::of::<Pose>() {
                self.move_body(id, body);
            } else {
                // The only other component that the physics depends on is `Parts`.
                self.rebuild_collider(id, body);
            }
        }
    }

    /// Makes the physics match an entity's [`Body`] component, which was `old_body` before.
    fn sync_body(&mut self, id: Id, old_body: Option<Body>) {
        match (old_body, self.get::<Body>(id)) {
            (None, None) => {}
            (Some(old), None) => self.forget_body(id, old),
            // An entity with no body has gained one. It has the default material and no mesh.
            (None, Some(new)) => {
                self.add_body(id, new, new.is_in_the_crowd(), Material::default(), None);
            }
            (Some(old), Some(new)) => self.replace_body(id, old, new),
        }
    }

    /// Updates the physics for an entity whose [`Body`] has changed from `old` to `new`.
    fn replace_body(&mut self, id: Id, old: Body, new: Body) {
        // `new` may be a copy of another entity's body, whose handle must not be shared.
        let new = Body { rigid: old.rigid, ..new };
        // Only a kinematic body can be a crowd member. Any other needs a rigid body in rapier.
        let leaves_the_crowd = old.is_in_the_crowd() && new.motion != Motion::Kinematic;
        if leaves_the_crowd {
            let in_crowd = false;
            self.add_body(id, new, in_crowd, Material::default(), None);
            return;
        }

        self.store(id, new);
        if new != old {
            if old.motion == Motion::Fixed {
                // An empty list takes the old solids out of the index of fixed bodies.
                self.space.set_fixed(id, Box::default());
            }
            self.rebuild_collider(id, new);
        }
    }

    /// Gives an entity's collider the shape, the motion and the categories of `body`.
    fn rebuild_collider(&mut self, id: Id, body: Body) {
        if !body.is_in_the_crowd() {
            self.space.physics.reshape(body, self.get::<Parts>(id).as_ref());
        }
        self.index_body(id, body);
    }

    /// Takes a body that its entity no longer has out of rapier and the indexes.
    fn forget_body(&mut self, id: Id, body: Body) {
        if let Some(rigid) = body.rigid {
            self.space.physics.remove(rigid);
        }
        self.space.meshes.remove(&id);
        if body.motion == Motion::Fixed {
            // An empty list takes the body out of the index of fixed bodies.
            self.space.set_fixed(id, Box::default());
        }
    }

    /// Moves a body to its entity's pose. A kinematic body is left for the next physics step, which
    /// gives it the velocity of that move.
    fn move_body(&mut self, id: Id, body: Body) {
        if body.motion != Motion::Kinematic {
            self.space.physics.set_pose(body, self.pose(id));
        }
        self.index_body(id, body);
    }

    /// Updates the spatial index that holds this body, after its pose or shape has changed.
    ///
    /// Fixed bodies have one index. The crowd (the numerous movers that are kept out of rapier) has
    /// another. Any other body needs nothing here, because rapier indexes it.
    fn index_body(&mut self, id: Id, body: Body) {
        if body.motion == Motion::Fixed {
            self.space.index_fixed(id, body, self.pose(id), self.get::<Parts>(id).as_ref());
        } else if body.is_in_the_crowd() {
            self.space.crowd.add(id, &body, self.pose(id).spot());
            if self.space.crowd.needs_a_refill() {
                self.reindex_crowd();
            }
        }
    }

    /// Rebuilds the crowd index from the present pose of every crowd member.
    fn reindex_crowd(&mut self) {
        let bodies = self.entities.query_mut::<(&Id, &Body, &Pose)>().into_iter();
        let members = bodies.filter(|(_, body, _)| body.is_in_the_crowd());
        self.space.crowd.refill(members.map(|(&id, body, pose)| (id, body, pose.spot())));
    }
}
