//! Entities and their physical bodies, kept in step and addressed by stable ids.

use hecs::{Component, DynamicBundle, Entity};
use serde::{Deserialize, Serialize};

use crate::Pose;
use crate::activity::Activity;
use crate::scene::Blueprint;
use crate::space::{Body, Motion, Physics};

/// An entity's number in traces and events. Unlike a hecs handle, it survives a save.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub u32);

impl Id {
    pub const PLAYER: Self = Self(1);
}

/// An entity's pose one tick ago, to interpolate from.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Previous(pub Pose);

/// Components are small values: a system copies one out, changes it and puts it back.
pub struct World {
    pub(crate) physics: Physics,
    /// Counts the comings and goings of fixed bodies, so that caches of them know when to rebuild.
    pub(crate) fixed_revision: u64,
    entities: hecs::World,
    by_id: Vec<Option<Entity>>,
}

impl World {
    pub(crate) fn new(physics: Physics) -> Self {
        Self { physics, fixed_revision: 0, entities: hecs::World::new(), by_id: Vec::new() }
    }

    /// Every entity, in id order.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        (0..).zip(&self.by_id).filter_map(|(id, entity)| entity.map(|_| Id(id)))
    }

    pub fn get<C: Component + Clone>(&self, id: Id) -> Option<C> {
        let component = self.entities.get::<&C>(self.entity(id)?).ok()?;
        Some(C::clone(&component))
    }

    /// Every entity with a `C`, in id order: hecs's own order is arbitrary, and results must not be.
    pub fn all<C: Component + Clone>(&self) -> Vec<(Id, C)> {
        let mut query = self.entities.query::<(&Id, &C)>();
        let mut found: Vec<_> =
            query.iter().map(|(&id, component)| (id, component.clone())).collect();
        found.sort_unstable_by_key(|&(id, _)| id);
        found
    }

    pub fn pose(&self, id: Id) -> Pose {
        self.get(id).unwrap_or_default()
    }

    pub fn activity(&self, id: Id) -> Activity {
        self.get(id).unwrap_or_default()
    }

    pub(crate) fn spawn(&mut self, id: Id, components: impl DynamicBundle) {
        let entity =
            self.entities.spawn(hecs::EntityBuilder::new().add(id).add_bundle(components).build());
        let slot = id.0 as usize;
        self.by_id.resize(self.by_id.len().max(slot + 1), None);
        self.by_id[slot] = Some(entity);
    }

    pub(crate) fn despawn(&mut self, id: Id) {
        self.remove_body(id);
        if let Some(entity) = self.by_id.get_mut(id.0 as usize).and_then(Option::take) {
            self.entities.despawn(entity).expect("`by_id` lists only live entities");
        }
    }

    pub(crate) fn add_body(&mut self, id: Id, blueprint: &Blueprint, motion: Motion) {
        let body = self.physics.insert(id, blueprint, motion, self.pose(id));
        self.fixed_revision += u64::from(motion == Motion::Fixed);
        self.set(id, body);
    }

    /// Leaves the entity in the world, but with nothing to touch.
    pub(crate) fn remove_body(&mut self, id: Id) {
        if let Some(body) = self.remove::<Body>(id) {
            self.physics.remove(body);
            self.fixed_revision += u64::from(body.motion == Motion::Fixed);
        }
    }

    /// Adds or replaces a component. An entity that is gone stays gone.
    pub(crate) fn set<C: Component>(&mut self, id: Id, component: C) {
        let Some(entity) = self.entity(id) else { return };
        match self.entities.query_one_mut::<&mut C>(entity) {
            Ok(existing) => *existing = component,
            Err(_) => self
                .entities
                .insert_one(entity, component)
                .expect("`by_id` lists only live entities"),
        }
    }

    pub(crate) fn update<C: Component>(&mut self, id: Id, change: impl FnOnce(&mut C)) {
        let entity = self.entity(id);
        if let Some(component) =
            entity.and_then(|entity| self.entities.query_one_mut::<&mut C>(entity).ok())
        {
            change(component);
        }
    }

    pub(crate) fn remove<C: Component>(&mut self, id: Id) -> Option<C> {
        self.entities.remove_one(self.entity(id)?).ok()
    }

    /// Moves an entity at once: it is not interpolated across the gap, and arrives at rest.
    pub(crate) fn place(&mut self, id: Id, pose: Pose) {
        self.set(id, pose);
        self.set(id, Previous(pose));
        if let Some(body) = self.get(id) {
            self.physics.place(body, pose);
        }
    }

    pub(crate) fn begin_tick(&mut self) {
        for (pose, previous, activity) in
            self.entities.query_mut::<(&Pose, &mut Previous, &mut Activity)>()
        {
            previous.0 = *pose;
            activity.begin_tick();
        }
    }

    /// How many components there are in all, not counting ids.
    pub(crate) fn component_count(&self) -> usize {
        self.entities.iter().map(|entity| entity.len() - 1).sum()
    }

    fn entity(&self, id: Id) -> Option<Entity> {
        *self.by_id.get(id.0 as usize)?
    }
}
