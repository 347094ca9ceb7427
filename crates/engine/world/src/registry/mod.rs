//! The registry of everything that a game adds to the engine.

mod component;
mod fields;
mod storage;

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::sync::Arc;

pub use component::{ComponentKeys, ComponentOptions};
use onigokko_document::{Fault, Table};
use serde::Serialize;
pub use storage::Data;
pub(crate) use storage::{HASH_PARTS, Storage, overlay, rows};

use crate::activity::State;
use crate::events::Column;
use crate::hash::hash;
use crate::prefab::{Kind, Locomotion, Mover, Prefab};
use crate::space::{Category, DefaultMasks, Mask, Physics};
use crate::tune::Tune;
use crate::{Action, Event, Events, Id, World};

/// A shared value whose type is erased.
pub(crate) type Shared = Arc<dyn Any + Send + Sync>;
/// Reads a section from a scene's top level. Returns the section and its hash, if the scene has it.
type ReadSection =
    dyn Fn(&mut Table<'_>, &[Prefab]) -> Result<Option<(Shared, u64)>, Fault> + Send + Sync;
/// A kind's name, and the function that makes its preset.
type NamedKind = (&'static str, fn() -> Kind);

/// A game's components, resources, events, kinds, categories, states and actions.
///
/// Registering a type once makes it readable from a scene, saved, hashed, traced and checkable in a
/// script. Everything is keyed by name, so a new registration does not change the hash of runs that
/// do not use it. Registering two things of the same sort under one name panics.
/// [`Game`](crate::Game) has an example.
#[derive(Clone)]
pub struct Registry {
    /// [`Game::ID`](crate::Game::ID).
    pub game: &'static str,
    /// [`Game::RULES`](crate::Game::RULES).
    pub rules: u32,
    /// The categories that block the engine's own movers by default.
    pub masks: DefaultMasks,
    pub(crate) components: Vec<ComponentOptions>,
    pub(crate) resources: Vec<ResourceType>,
    events: Vec<EventType>,
    pub(crate) kinds: Vec<NamedKind>,
    pub(crate) unlisted_kinds: Vec<NamedKind>,
    pub(crate) sections: Vec<Arc<ReadSection>>,
    pub(crate) categories: Vec<(&'static str, Category)>,
    states: Vec<(State, &'static str)>,
    actions: Vec<Action>,
    /// The game's systems. Their type is erased to avoid a dependency cycle: systems are given
    /// scenes, and scenes hold the registry.
    pub(crate) systems: Shared,
    /// The steps of a scene's second pass, whose type is erased for the same reason.
    pub(crate) links: Vec<Shared>,
}

#[derive(Clone)]
pub(crate) struct ResourceType {
    pub name: &'static str,
    pub storage: Arc<dyn Storage>,
    /// Adds the resource's default value to a new world.
    insert: fn(&mut World),
}

#[derive(Clone)]
struct EventType {
    name: &'static str,
    /// Makes the empty list in which a tick's events of this type are collected.
    column: fn(&'static str) -> Column,
    /// Whether an entity of a prefab can take part in the event.
    can_be_of: fn(&Prefab) -> bool,
    fields: &'static [&'static str],
    /// Returns the reason that a field cannot hold a value, if it cannot.
    validate_field: fn(&str, serde_json::Value) -> Option<String>,
}

impl Registry {
    pub(crate) fn empty(game: &'static str, rules: u32, systems: Shared) -> Self {
        Self {
            game,
            rules,
            masks: DefaultMasks {
                on_foot: Mask::SCENERY,
                dynamic: Mask::SCENERY,
                teleport: Mask::NONE,
            },
            components: Vec::new(),
            resources: Vec::new(),
            events: Vec::new(),
            kinds: Vec::new(),
            unlisted_kinds: Vec::new(),
            sections: Vec::new(),
            categories: Vec::new(),
            states: Vec::new(),
            actions: Vec::new(),
            systems,
            links: Vec::new(),
        }
    }

    /// Registers a component that any `[[entity]]` can switch on, switch off and tune under `key`.
    pub fn component<C: Data + Tune>(&mut self, key: &'static str) -> &mut ComponentOptions {
        self.runtime_component::<C>(key).read_from_scenes::<C>()
    }

    /// Registers a component that has no key in scenes. Only kinds and systems add it.
    pub fn runtime_component<C: Data>(&mut self, name: &'static str) -> &mut ComponentOptions {
        let is_taken =
            self.components.iter().any(|known| known.name == name || known.id == TypeId::of::<C>());
        assert!(!is_taken, "the component `{name}` is registered twice");
        self.components.push_mut(ComponentOptions::new::<C>(name))
    }

    /// Registers a component that moves its entity, under `key`.
    pub fn mover<M: Data + Tune + Mover>(&mut self, key: &'static str) -> &mut ComponentOptions {
        let options = self.component::<M>(key);
        options.mover = Some(Locomotion::of::<M>());
        options.only_on(Prefab::has::<M>)
    }

    /// Registers state that belongs to no entity, such as a score. Each game starts with its
    /// default value.
    pub fn resource<R: Data + Default>(&mut self, name: &'static str) -> &mut Self {
        assert!(
            self.resources.iter().all(|known| known.name != name),
            "the resource `{name}` is registered twice"
        );
        let storage =
            storage::Resource { hash_of_default: hash(&R::default()), of: PhantomData::<R> };
        let insert = |world: &mut World| _ = world.resources.get_or_default::<R>();
        self.resources.push(ResourceType { name, storage: Arc::new(storage), insert });
        self
    }

    /// Registers an event. `name` is its `type` in traces and scripts.
    pub fn event<E: Event>(&mut self, name: &'static str) -> &mut Self {
        self.event_of::<E>(name, |_| true)
    }

    /// Registers an event that only some entities can take part in. A script that expects it of any
    /// other entity is refused, since an expectation of `count = 0` could never fail.
    pub fn event_of<E: Event>(
        &mut self,
        name: &'static str,
        can_be_of: fn(&Prefab) -> bool,
    ) -> &mut Self {
        let is_taken = self.event_names().any(|known| known == name);
        assert!(!is_taken, "the event `{name}` is registered twice");
        self.events.push(EventType {
            name,
            column: Column::new::<E>,
            can_be_of,
            fields: fields::names::<E>(),
            validate_field: fields::validate::<E>,
        });
        self
    }

    /// Changes which entities can take part in an event that is already registered.
    pub fn limit_event(&mut self, name: &str, can_be_of: fn(&Prefab) -> bool) -> &mut Self {
        for event in self.events.iter_mut().filter(|event| event.name == name) {
            event.can_be_of = can_be_of;
        }
        self
    }

    /// Registers a value for an entity's `kind`. It replaces any earlier kind of that name, even
    /// `player`.
    pub fn kind(&mut self, name: &'static str, make: fn() -> Kind) -> &mut Self {
        match self.kinds.iter_mut().find(|(known, _)| *known == name) {
            Some((_, earlier)) => *earlier = make,
            None => self.kinds.push((name, make)),
        }
        self
    }

    /// Registers a kind that scenes cannot list. Every scene gets a prefab of it for systems to
    /// spawn.
    pub fn unlisted_kind(&mut self, name: &'static str, make: fn() -> Kind) -> &mut Self {
        self.unlisted_kinds.push((name, make));
        self
    }

    /// Registers a reader for keys at the top level of a scene. Its result is available from
    /// [`Scene::section`](crate::Scene::section).
    pub fn section<S: Serialize + Send + Sync + 'static>(
        &mut self,
        read: impl Fn(&mut Table<'_>, &[Prefab]) -> Result<Option<S>, Fault> + Send + Sync + 'static,
    ) -> &mut Self {
        self.sections.push(Arc::new(move |table, prefabs| {
            Ok(read(table, prefabs)?.map(|section| {
                let digest = hash(&section);
                (Arc::new(section) as Shared, digest)
            }))
        }));
        self
    }

    /// Gives a [`Category::custom`] a name in scenes.
    pub fn category(&mut self, name: &'static str, category: Category) -> &mut Self {
        let is_taken = self
            .categories
            .iter()
            .any(|&(known_name, known)| known_name == name || known == category);
        assert!(!is_taken, "the category `{name}`, or its number, is registered twice");
        self.categories.push((name, category));
        self
    }

    /// Registers a state that scripts can expect. `role` is the one of the
    /// [`ROLES`](crate::scene::ROLES) whose clip plays in that state.
    pub fn state(&mut self, state: State, role: &'static str) -> &mut Self {
        self.states.push((state, role));
        self
    }

    /// Registers a button that players can rebind, scripts can press and recordings store.
    pub fn action(&mut self, action: Action) -> &mut Self {
        let is_taken = self.actions.iter().any(|known| known.code() == action.code());
        assert!(!is_taken, "the action `{}` is registered twice", action.name);
        self.actions.push(action);
        self
    }

    /// The kinds that a scene can list.
    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        self.kinds.iter().map(|&(name, _)| name)
    }

    /// Every kind, including the unlisted ones.
    pub fn all_kinds(&self) -> impl Iterator<Item = &'static str> {
        self.kinds().chain(self.unlisted_kinds.iter().map(|&(name, _)| name))
    }

    /// The keys of the components that a scene can set.
    pub fn component_keys(&self) -> impl Iterator<Item = &'static str> {
        self.components.iter().filter(|options| options.read.is_some()).map(|options| options.name)
    }

    /// The names of the components that are written in traces.
    pub fn traced_components(&self) -> impl Iterator<Item = &'static str> {
        self.components.iter().filter(|options| options.is_traced).map(|options| options.name)
    }

    /// For each component that has a key in scenes, that key and the keys of its table.
    pub fn component_tables(&self) -> impl Iterator<Item = (&'static str, ComponentKeys)> {
        self.components
            .iter()
            .filter(|options| options.read.is_some())
            .map(|options| (options.name, (options.keys)()))
    }

    /// The name of each component type, with the names of its fields if it is a struct.
    pub fn components(&self) -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
        self.components.iter().map(|options| (options.name, (options.fields)()))
    }

    /// Calls `read` with the entity's component called `name`. Returns `None` if the entity has no
    /// such component.
    pub fn read_component<T>(
        &self,
        world: &World,
        id: Id,
        name: &str,
        mut read: impl FnMut(&dyn erased_serde::Serialize) -> T,
    ) -> Option<T> {
        let options = self.components.iter().find(|options| options.name == name)?;
        let mut outcome = None;
        (options.visit)(world, id, &mut |component| outcome = Some(read(component)));
        outcome
    }

    /// The name of each category.
    pub fn category_names(&self) -> impl Iterator<Item = &'static str> {
        self.categories.iter().map(|&(name, _)| name)
    }

    /// The keys that the game reads at a scene's top level.
    pub fn section_keys(&self) -> impl Iterator<Item = &'static str> {
        self.sections.iter().filter_map(|read| Table::keys_of(|table| read(table, &[]))).flatten()
    }

    /// The fields of the event called `name`.
    pub fn event_fields(&self, name: &str) -> &'static [&'static str] {
        self.events.iter().find(|event| event.name == name).map_or(&[], |event| event.fields)
    }

    /// The reason that a field of the event called `name` can never hold `value`, or `None` if it
    /// can.
    pub(crate) fn validate_event_field(
        &self,
        name: &str,
        field: &str,
        value: serde_json::Value,
    ) -> Option<String> {
        (self.events.iter().find(|event| event.name == name)?.validate_field)(field, value)
    }

    /// The reason that a field of the component called `name` can never hold `value`, or `None` if
    /// it can.
    pub(crate) fn validate_component_field(
        &self,
        name: &str,
        field: &str,
        value: serde_json::Value,
    ) -> Option<String> {
        (self.components.iter().find(|known| known.name == name)?.validate_field)(field, value)
    }

    /// Whether an entity of `prefab` can ever have the component called `name`.
    pub(crate) fn can_have_component(&self, name: &str, prefab: &Prefab) -> bool {
        self.components.iter().any(|known| known.name == name && (known.can_be_on)(prefab))
    }

    /// Decodes the component called `name` from postcard into JSON, for a migration to read.
    pub fn describe_component(&self, name: &str, bytes: &[u8]) -> Option<serde_json::Value> {
        (self.components.iter().find(|known| known.name == name)?.describe_bytes)(bytes)
    }

    /// The name of each type of event.
    pub fn event_names(&self) -> impl Iterator<Item = &'static str> {
        self.events.iter().map(|event| event.name)
    }

    /// Whether an entity of `prefab` can be the `id`, `by` or `other` of the event called `name`.
    pub fn can_be_in_event(&self, name: &str, prefab: &Prefab) -> bool {
        self.events.iter().any(|event| event.name == name && (event.can_be_of)(prefab))
    }

    /// Each state, with the role of the clip that plays in it.
    pub fn states(&self) -> &[(State, &'static str)] {
        &self.states
    }

    /// The game's own buttons.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// A world with no entities, in which every resource has its default value.
    pub(crate) fn new_world(&self, physics: Physics) -> World {
        let component_types = self.components.iter().map(|options| options.id).collect();
        let mut world = World::new(physics, component_types);
        for resource in &self.resources {
            (resource.insert)(&mut world);
        }
        world
    }

    pub(crate) fn new_events(&self) -> Events {
        Events::new(self.events.iter().map(|event| (event.column)(event.name)).collect())
    }
}
