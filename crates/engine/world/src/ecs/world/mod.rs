//! [`World`]: the entities, addressed by stable ids, and their physical bodies.

mod bodies;
mod query;

use std::any::{TypeId, type_name};

use glam::Vec3;
use hecs::{
    Component, Entity, EntityBuilder, Fetch, Query, QueryBorrow, QueryMut, QueryShared, Ref,
};
use serde::{Deserialize, Serialize};

use crate::activity::Activity;
use crate::ecs::type_map::TypeMap;
use crate::space::{Body, Parts, Physics, Space};
use crate::{DT, Id, IdMap, Pose, PrefabId, Scratch};

/// An entity's pose one tick ago, to interpolate from.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Previous(pub Pose);

/// The pose at which a movable entity began, and to which it returns when it respawns.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Start(pub Pose);

/// Every entity, component and resource. Components are small values: a system copies one out,
/// changes it and puts it back.
///
/// The world owns each body. When an entity's [`Pose`], [`Body`] or [`Parts`] is changed, by any
/// method here, its collider and the spatial indexes change with it.
///
/// Nothing can be changed through a `&World`, which is all that a presenter is given:
///
/// ```compile_fail
/// fn cheat(world: &onigokko_world::World) {
///     world.query::<&mut onigokko_world::Pose>();
/// }
/// ```
pub struct World {
    /// The collision world, for line-of-sight tests and for direct control of rigid bodies.
    pub space: Space,
    entities: hecs::World,
    /// The hecs entity for each id that is in use.
    by_id: IdMap<Entity>,
    /// Each prefab's entities, in id order.
    by_prefab: Vec<Vec<Id>>,
    /// The component types that may be added to entities.
    registered: Vec<TypeId>,
    pub(crate) resources: TypeMap,
    caches: TypeMap,
    /// The entities that this tick has despawned, each with its prefab.
    despawned: Vec<(Id, PrefabId)>,
    /// The last pose of each entity in `despawned`.
    despawned_poses: Vec<Pose>,
}

/// Sorts rows that have these `ids` into id order, by calling `swap` with pairs of row indices.
///
/// This function is not generic, so that all component types share one sort. A separate sort for
/// each type would make up a sixth of this crate's code, and of its build time.
fn sort_by_swapping(ids: Scratch<Id>, swap: &mut dyn FnMut(usize, usize)) {
    // For each index, the id of the row that belongs there and the index at which that row started.
    let mut sorted: Scratch<(Id, usize)> = ids.iter().copied().zip(0..).collect();
    sorted.sort_unstable();

    // Apply the permutation in place, one cycle at a time. `source` is where the row that belongs
    // at `index` started.
    //
    // Each swap puts the right row at `index`. It also moves the row that was at `cycle_start`
    // along to `source`, which is the next index to fill. The cycle ends at the index where that
    // displaced row belongs.
    for cycle_start in 0..sorted.len() {
        let mut index = cycle_start;
        loop {
            let (_, stored_source) = &mut sorted[index];
            let source = *stored_source;
            // Mark this index as finished, so that a later cycle which starts here ends at once.
            *stored_source = index;
            if source == cycle_start {
                break;
            }
            swap(index, source);
            index = source;
        }
    }
}

impl World {
    /// Creates an empty world that accepts the `registered` component types.
    pub(crate) fn new(physics: Physics, registered: Vec<TypeId>) -> Self {
        Self {
            space: Space::new(physics),
            entities: hecs::World::new(),
            by_id: IdMap::default(),
            by_prefab: Vec::new(),
            registered,
            resources: TypeMap::default(),
            caches: TypeMap::default(),
            despawned: Vec::with_capacity(64),
            despawned_poses: Vec::with_capacity(64),
        }
    }

    /// Every entity, in id order.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.by_id.ids()
    }

    /// The entities that were made from `prefab`, in id order.
    pub fn instances(&self, prefab: PrefabId) -> &[Id] {
        self.by_prefab.get(prefab.0).map_or(&[], |ids| ids)
    }

    /// A copy of an entity's `C`, if it has one.
    pub fn get<C: Component + Clone>(&self, id: Id) -> Option<C> {
        self.read::<C>(id).as_deref().cloned()
    }

    /// Borrows an entity's `C`. Use it instead of [`Self::get`] for a component that is costly to
    /// copy.
    pub fn read<C: Component>(&self, id: Id) -> Option<Ref<'_, C>> {
        self.entities.get::<&C>(self.entity(id)?).ok()
    }

    /// Every entity that has a `C`, with a copy of it. They are sorted by id, because hecs's own
    /// order is arbitrary and the simulation must be deterministic.
    pub fn all<C: Component + Clone>(&self) -> Scratch<(Id, C)> {
        if self.has_any(TypeId::of::<C>()) { self.collect_sorted() } else { Scratch::default() }
    }

    /// Whether any entity has the component. Most component types are absent from most scenes, and
    /// this check is not generic, so one copy of it serves them all.
    fn has_any(&self, component: TypeId) -> bool {
        let mut archetypes = self.entities.archetypes();
        archetypes.any(|archetype| !archetype.is_empty() && archetype.has_dynamic(component))
    }

    /// Copies every `C`, each with its entity's id, and sorts the copies by id.
    #[inline(never)]
    fn collect_sorted<C: Component + Clone>(&self) -> Scratch<(Id, C)> {
        let mut query = self.query::<(&Id, &C)>();
        let mut found: Scratch<_> =
            query.iter().map(|(&id, component)| (id, component.clone())).collect();
        if !found.is_sorted_by_key(|&(id, _)| id) {
            let ids = found.iter().map(|&(id, _)| id).collect();
            sort_by_swapping(ids, &mut |a, b| found.swap(a, b));
        }
        found
    }

    /// The entities whose components satisfy `predicate`, in id order. Only the matches are copied
    /// and sorted, so it is cheap when few of many entities match.
    pub fn ids_where<Q: Query + QueryShared>(
        &self,
        mut predicate: impl FnMut(Q::Item<'_>) -> bool,
    ) -> Scratch<Id> {
        let mut query = self.query::<(&Id, Q)>();
        let mut found: Scratch<_> = query
            .iter()
            .filter_map(|(&id, components)| predicate(components).then_some(id))
            .collect();
        found.sort_unstable();
        found
    }

    /// A hecs query, which is the fastest way to read many entities. Its order is arbitrary and
    /// differs after a restore, so nothing in the simulation may depend on the order.
    pub fn query<Q: Query + QueryShared>(&self) -> QueryBorrow<'_, Q> {
        self.entities.query()
    }

    /// Like [`Self::query`], but mutable. It also returns the [`Space`], which the caller could not
    /// otherwise reach while the world is borrowed.
    ///
    /// # Panics
    /// If `Q` borrows a [`Pose`], a [`Body`] or [`Parts`] mutably, because the physics would not
    /// see the change. Use [`Self::move_each`] or [`Self::set`] for those.
    #[track_caller]
    pub fn query_mut<Q: Query>(&mut self) -> (QueryMut<'_, Q>, &Space) {
        assert_leaves_bodies_alone::<Q>();
        (self.entities.query_mut(), &self.space)
    }

    /// The world's resource of type `R`.
    ///
    /// # Panics
    /// If `R` is not registered.
    #[track_caller]
    pub fn resource<R: Component>(&self) -> &R {
        let Some(resource) = self.resources.get() else { unregistered::<R>("resource") };
        resource
    }

    /// Like [`Self::resource`], but mutable.
    #[track_caller]
    pub fn resource_mut<R: Component>(&mut self) -> &mut R {
        let Some(resource) = self.resources.get_mut() else { unregistered::<R>("resource") };
        resource
    }

    /// The cache of type `T`, which is created on first use. A system keeps scratch memory or
    /// derived data in it. Caches are neither saved nor hashed, so results must be the same with an
    /// empty one.
    pub fn cache<T: Component + Default>(&mut self) -> &mut T {
        self.caches.get_or_default()
    }

    /// The cache of this type, if a system has used it.
    pub(crate) fn cached<T: Component>(&self) -> Option<&T> {
        self.caches.get()
    }

    /// An entity's pose. For an entity that this tick has despawned, it is the last pose that the
    /// entity had, so the ids in this tick's events can always be looked up.
    ///
    /// # Panics
    /// If there is no such entity. For an id that was kept from an earlier tick, use
    /// `get::<Pose>(id)` instead.
    #[track_caller]
    pub fn pose(&self, id: Id) -> Pose {
        match self.get(id).or_else(|| self.pose_when_despawned(id)) {
            Some(pose) => pose,
            None => panic!("entity {} does not exist, so it has no pose", id.0),
        }
    }

    /// The last pose of an entity that this tick has despawned.
    #[cold]
    fn pose_when_despawned(&self, id: Id) -> Option<Pose> {
        let index = self.despawned.iter().rposition(|&(despawned, _)| despawned == id)?;
        Some(self.despawned_poses[index])
    }

    /// An entity's mean velocity over the last tick, in metres per second.
    pub fn velocity(&self, id: Id) -> Vec3 {
        self.get(id).map_or(Vec3::ZERO, |Previous(before)| (self.pose(id).pos - before.pos) / DT)
    }

    /// What an entity is doing. Scenery is idle.
    pub fn activity(&self, id: Id) -> Activity {
        self.get(id).unwrap_or_default()
    }

    /// The entities that the last tick removed, each with its prefab.
    pub fn despawned(&self) -> &[(Id, PrefabId)] {
        &self.despawned
    }

    /// The prefab of an entity that exists, or that the last tick removed.
    pub(crate) fn prefab_even_if_removed(&self, id: Id) -> Option<PrefabId> {
        let removed = || self.despawned.iter().rfind(|&&(removed, _)| removed == id);
        self.get(id).or_else(|| removed().map(|&(_, prefab)| prefab))
    }

    /// Creates the entity `id` with `components`. It gives the entity no body.
    pub(crate) fn spawn(&mut self, id: Id, components: &mut EntityBuilder) {
        let entity = self.entities.spawn(components.add(id).build());
        self.by_id.insert(id, entity);
    }

    /// Adds an entity to its prefab's [`Self::instances`]. Call it once the entity has its
    /// [`PrefabId`].
    pub(crate) fn register_instance(&mut self, id: Id, PrefabId(prefab): PrefabId) {
        let list_count = self.by_prefab.len().max(prefab + 1);
        self.by_prefab.resize_with(list_count, Vec::new);
        let ids = &mut self.by_prefab[prefab];
        if let Err(index) = ids.binary_search(&id) {
            ids.insert(index, id);
        }
    }

    /// Removes an entity and its body. The player cannot be despawned.
    pub fn despawn(&mut self, id: Id) {
        if id == Id::PLAYER {
            return;
        }

        self.remove::<Body>(id);
        if let Some(prefab) = self.get::<PrefabId>(id) {
            self.despawned_poses.push(self.pose(id));
            self.despawned.push((id, prefab));
            let ids = &mut self.by_prefab[prefab.0];
            if let Ok(index) = ids.binary_search(&id) {
                ids.remove(index);
            }
        }
        if let Some(entity) = self.by_id.remove(id) {
            self.entities.despawn(entity).expect("`by_id` lists only live entities");
        }
    }

    /// Adds or replaces a component. It does nothing if the entity does not exist.
    ///
    /// A new [`Pose`] moves the entity's body. A kinematic body travels there during the next physics
    /// step, and pushes what is in its way. A dynamic body jumps there, and keeps its velocity.
    ///
    /// # Panics
    /// If `C` is not registered, because saves and hashes would leave it out.
    #[track_caller]
    pub fn set<C: Component>(&mut self, id: Id, component: C) {
        let old_body = self.body_before_change::<C>(id);
        self.store(id, component);
        self.sync_body_after_change::<C>(id, old_body);
    }

    /// Like [`Self::set`], but tells the physics nothing. It is for values that come from the
    /// physics, or are restored along with it.
    #[track_caller]
    pub(crate) fn store<C: Component>(&mut self, id: Id, component: C) {
        let Some(entity) = self.entity(id) else { return };
        match self.entities.query_one_mut::<&mut C>(entity) {
            Ok(existing) => *existing = component,
            Err(_) if !self.registered.contains(&TypeId::of::<C>()) => {
                unregistered::<C>("component")
            }
            Err(_) => self
                .entities
                .insert_one(entity, component)
                .expect("`by_id` lists only live entities"),
        }
    }

    /// Changes an entity's `C`, if it has one.
    pub fn update<C: Component>(&mut self, id: Id, change: impl FnOnce(&mut C)) {
        let Some(entity) = self.entity(id) else { return };
        let old_body = self.body_before_change::<C>(id);
        if let Ok(component) = self.entities.query_one_mut::<&mut C>(entity) {
            change(component);
            self.sync_body_after_change::<C>(id, old_body);
        }
    }

    /// Removes an entity's `C` and returns it.
    pub fn remove<C: Component>(&mut self, id: Id) -> Option<C> {
        let old_body = self.body_before_change::<C>(id);
        let removed = self.entities.remove_one(self.entity(id)?).ok()?;
        self.sync_body_after_change::<C>(id, old_body);
        Some(removed)
    }

    /// Stores each movable entity's pose as its [`Previous`] one, ages its [`Activity`], and clears
    /// the list of despawned entities.
    pub(crate) fn begin_tick(&mut self) {
        self.despawned.clear();
        self.despawned_poses.clear();
        for (pose, previous, activity) in
            self.entities.query_mut::<(&Pose, &mut Previous, &mut Activity)>()
        {
            previous.0 = *pose;
            activity.begin_tick();
        }
    }

    fn entity(&self, id: Id) -> Option<Entity> {
        self.by_id.get(id).copied()
    }
}

/// Whether the physics keeps a copy of this type of component.
fn is_shared_with_physics(component: TypeId) -> bool {
    [TypeId::of::<Pose>(), TypeId::of::<Body>(), TypeId::of::<Parts>()].contains(&component)
}

/// Panics if the query `Q` can change a component of which the physics keeps a copy.
#[track_caller]
fn assert_leaves_bodies_alone<Q: Query>() {
    let mut can_change_a_body = false;
    Q::Fetch::for_each_borrow(|component, is_mutable| {
        can_change_a_body |= is_mutable && is_shared_with_physics(component);
    });
    assert!(
        !can_change_a_body,
        "change poses with `World::move_each`, and bodies with `World::set`"
    );
}

/// Panics because the type `T` was used without being registered. `what` is "component" or
/// "resource".
#[track_caller]
fn unregistered<T>(what: &str) -> ! {
    panic!("the {what} {} is not registered; add it in `Game::register`", type_name::<T>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn swapping_puts_any_rows_in_id_order() {
        for stride in [1, 2, 3, 7, 22] {
            let mut rows = Vec::from_iter((0..23).map(|number| Id((number * stride + 5) % 23)));
            sort_by_swapping(rows.iter().copied().collect(), &mut |a, b| rows.swap(a, b));
            assert_eq!(rows, Vec::from_iter((0..23).map(Id)));
        }
    }
}
