//! Entities and their physical bodies, kept in step and addressed by stable ids.

use glam::Vec3;
use hecs::{Component, DynamicBundle, Entity, Query, QueryBorrow, Ref};
use serde::{Deserialize, Serialize};

use crate::activity::Activity;
use crate::space::{Physics, Space};
use crate::{DT, Pose, Scratch};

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
    pub(crate) space: Space,
    pub(crate) entities: hecs::World,
    by_id: Vec<Option<Entity>>,
}

impl World {
    pub(crate) fn new(physics: Physics) -> Self {
        Self { space: Space::new(physics), entities: hecs::World::new(), by_id: Vec::new() }
    }

    /// Every entity, in id order.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        (0..).zip(&self.by_id).filter_map(|(id, entity)| entity.map(|_| Id(id)))
    }

    pub fn get<C: Component + Clone>(&self, id: Id) -> Option<C> {
        self.read::<C>(id).as_deref().cloned()
    }

    /// As [`Self::get`], for a component that is costly to copy.
    pub fn read<C: Component>(&self, id: Id) -> Option<Ref<'_, C>> {
        self.entities.get::<&C>(self.entity(id)?).ok()
    }

    /// Every entity with a `C`, in id order: hecs's own order is arbitrary, and results must not be.
    pub fn all<C: Component + Clone>(&self) -> Scratch<(Id, C)> {
        let mut query = self.query::<(&Id, &C)>();
        let mut found: Scratch<_> =
            query.iter().map(|(&id, component)| (id, component.clone())).collect();
        found.sort_unstable_by_key(|&(id, _)| id);
        found
    }

    /// The entities whose components `suit`, in id order. It is cheap where few of many do.
    pub fn those<Q: Query>(&self, mut suit: impl FnMut(Q::Item<'_>) -> bool) -> Scratch<Id> {
        let mut query = self.query::<(&Id, Q)>();
        let mut found: Scratch<_> =
            query.iter().filter_map(|(&id, components)| suit(components).then_some(id)).collect();
        found.sort_unstable();
        found
    }

    /// The fastest way to read a horde. Its order is arbitrary, and differs after a restore, so
    /// nothing in the simulation may depend on that.
    pub fn query<Q: Query>(&self) -> QueryBorrow<'_, Q> {
        self.entities.query()
    }

    pub fn pose(&self, id: Id) -> Pose {
        self.get(id).unwrap_or_default()
    }

    /// Over the last tick.
    pub fn velocity(&self, id: Id) -> Vec3 {
        self.get(id).map_or(Vec3::ZERO, |Previous(before)| (self.pose(id).pos - before.pos) / DT)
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

    /// The player cannot be despawned.
    pub fn despawn(&mut self, id: Id) {
        if id == Id::PLAYER {
            return;
        }
        self.remove_body(id);
        if let Some(entity) = self.by_id.get_mut(id.0 as usize).and_then(Option::take) {
            self.entities.despawn(entity).expect("`by_id` lists only live entities");
        }
    }

    /// Adds or replaces a component. An entity that is gone stays gone.
    pub fn set<C: Component>(&mut self, id: Id, component: C) {
        let Some(entity) = self.entity(id) else { return };
        match self.entities.query_one_mut::<&mut C>(entity) {
            Ok(existing) => *existing = component,
            Err(_) => self
                .entities
                .insert_one(entity, component)
                .expect("`by_id` lists only live entities"),
        }
    }

    pub fn update<C: Component>(&mut self, id: Id, change: impl FnOnce(&mut C)) {
        let entity = self.entity(id);
        if let Some(component) =
            entity.and_then(|entity| self.entities.query_one_mut::<&mut C>(entity).ok())
        {
            change(component);
        }
    }

    pub fn remove<C: Component>(&mut self, id: Id) -> Option<C> {
        self.entities.remove_one(self.entity(id)?).ok()
    }

    /// Moves an entity at once: it is not interpolated across the gap, and arrives at rest.
    pub fn place(&mut self, id: Id, pose: Pose) {
        self.set(id, pose);
        self.set(id, Previous(pose));
        self.place_body(id);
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
