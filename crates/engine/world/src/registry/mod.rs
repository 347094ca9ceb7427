//! All that a game adds to the engine, by name.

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

pub(crate) type Shared = Arc<dyn Any + Send + Sync>;
/// Gives a scene's section, if it has one, and the hash of that.
type ReadSection =
    dyn Fn(&mut Table<'_>, &[Prefab]) -> Result<Option<(Shared, u64)>, Fault> + Send + Sync;
type NamedKind = (&'static str, fn() -> Kind);

/// A game's components, resources, events, kinds, categories, states and actions.
///
/// One registration makes a thing readable from a scene, saved, hashed, traced and checkable in a
/// script. Everything is keyed by name, so adding one changes the hash of no run that lacks it.
/// Registering two things of one sort under one name panics. [`Game`](crate::Game) has an example.
#[derive(Clone)]
pub struct Registry {
    /// [`Game::ID`](crate::Game::ID).
    pub game: &'static str,
    /// [`Game::RULES`](crate::Game::RULES).
    pub rules: u32,
    /// What blocks the engine's own movers.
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
    /// The game's systems. They are given scenes, which hold this, so their type is not named here.
    pub(crate) systems: Shared,
    /// Readers of every file of a scene, which are not named here for the same reason.
    pub(crate) links: Vec<Shared>,
}

#[derive(Clone)]
pub(crate) struct ResourceType {
    pub name: &'static str,
    pub storage: Arc<dyn Storage>,
    insert: fn(&mut World),
}

#[derive(Clone)]
struct EventType {
    name: &'static str,
    column: fn(&'static str) -> Column,
    can_be_of: fn(&Prefab) -> bool,
    fields: &'static [&'static str],
    objection: fn(&str, serde_json::Value) -> Option<String>,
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

    /// A component that any `[[entity]]` can switch on, switch off and tune under `key`.
    pub fn component<C: Data + Tune>(&mut self, key: &'static str) -> &mut ComponentOptions {
        self.runtime_component::<C>(key).read_from_scenes::<C>()
    }

    /// A component that only kinds and systems add, and that has no key in scenes.
    pub fn runtime_component<C: Data>(&mut self, name: &'static str) -> &mut ComponentOptions {
        let is_taken =
            self.components.iter().any(|it| it.name == name || it.id == TypeId::of::<C>());
        assert!(!is_taken, "the component `{name}` is registered twice");
        self.components.push_mut(ComponentOptions::new::<C>(name))
    }

    /// A component that moves its entity, under `key`.
    pub fn mover<M: Data + Tune + Mover>(&mut self, key: &'static str) -> &mut ComponentOptions {
        let options = self.component::<M>(key);
        options.mover = Some(Locomotion::of::<M>());
        options.only_on(Prefab::has::<M>)
    }

    /// State that belongs to no entity, such as a score. Each game starts with its default.
    pub fn resource<R: Data + Default>(&mut self, name: &'static str) -> &mut Self {
        assert!(
            self.resources.iter().all(|it| it.name != name),
            "the resource `{name}` is registered twice"
        );
        let storage =
            storage::Resource { hash_of_default: hash(&R::default()), of: PhantomData::<R> };
        let insert = |world: &mut World| _ = world.resources.get_or_default::<R>();
        self.resources.push(ResourceType { name, storage: Arc::new(storage), insert });
        self
    }

    /// An event, under its `type` in traces and scripts.
    pub fn event<E: Event>(&mut self, name: &'static str) -> &mut Self {
        self.event_of::<E>(name, |_| true)
    }

    /// An event that only some entities can be in. A script that expects it of any other is refused,
    /// since `count = 0` could not fail.
    pub fn event_of<E: Event>(
        &mut self,
        name: &'static str,
        can_be_of: fn(&Prefab) -> bool,
    ) -> &mut Self {
        assert!(!self.event_names().any(|it| it == name), "the event `{name}` is registered twice");
        let (fields, objection) = (fields::names::<E>(), fields::validate::<E>);
        self.events.push(EventType {
            name,
            column: Column::new::<E>,
            can_be_of,
            fields,
            objection,
        });
        self
    }

    /// Changes which entities an event that is already registered can be of.
    pub fn limit_event(&mut self, name: &str, can_be_of: fn(&Prefab) -> bool) -> &mut Self {
        self.events.iter_mut().filter(|it| it.name == name).for_each(|it| it.can_be_of = can_be_of);
        self
    }

    /// A value for an entity's `kind`. It replaces any earlier kind of that name, `player` too.
    pub fn kind(&mut self, name: &'static str, make: fn() -> Kind) -> &mut Self {
        match self.kinds.iter_mut().find(|(known, _)| *known == name) {
            Some(known) => known.1 = make,
            None => self.kinds.push((name, make)),
        }
        self
    }

    /// A kind that no scene lists, and that every scene has a prefab of for systems to spawn.
    pub fn unlisted_kind(&mut self, name: &'static str, make: fn() -> Kind) -> &mut Self {
        self.unlisted_kinds.push((name, make));
        self
    }

    /// Keys at the top level of a scene. What `read` gives is [`Scene::section`](crate::Scene::section).
    pub fn section<S: Serialize + Send + Sync + 'static>(
        &mut self,
        read: impl Fn(&mut Table<'_>, &[Prefab]) -> Result<Option<S>, Fault> + Send + Sync + 'static,
    ) -> &mut Self {
        self.sections.push(Arc::new(move |table, prefabs| {
            Ok(read(table, prefabs)?.map(|it| {
                let digest = hash(&it);
                (Arc::new(it) as Shared, digest)
            }))
        }));
        self
    }

    /// A name for a [`Category::custom`] in scenes.
    pub fn category(&mut self, name: &'static str, category: Category) -> &mut Self {
        let is_taken = self.categories.iter().any(|it| it.0 == name || it.1 == category);
        assert!(!is_taken, "the category `{name}`, or its number, is registered twice");
        self.categories.push((name, category));
        self
    }

    /// A state that scripts can expect, and which of the [`ROLES`](crate::scene::ROLES) of a model's
    /// clips plays in it.
    pub fn state(&mut self, state: State, role: &'static str) -> &mut Self {
        self.states.push((state, role));
        self
    }

    /// A button that players can rebind, scripts can press and recordings keep.
    pub fn action(&mut self, action: Action) -> &mut Self {
        let is_taken = self.actions.iter().any(|it| it.code() == action.code());
        assert!(!is_taken, "the action `{}` is registered twice", action.name);
        self.actions.push(action);
        self
    }

    /// The kinds that a scene can list.
    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        self.kinds.iter().map(|&(name, _)| name)
    }

    /// The kinds that an entity can be of.
    pub fn all_kinds(&self) -> impl Iterator<Item = &'static str> {
        self.kinds().chain(self.unlisted_kinds.iter().map(|&(name, _)| name))
    }

    /// The keys of the components that a scene can set.
    pub fn component_keys(&self) -> impl Iterator<Item = &'static str> {
        self.components.iter().filter(|it| it.read.is_some()).map(|it| it.name)
    }

    /// The names of the components that traces have.
    pub fn traced_components(&self) -> impl Iterator<Item = &'static str> {
        self.components.iter().filter(|it| it.is_traced).map(|it| it.name)
    }

    /// What a scene can set in the table of each component that has a key.
    pub fn component_tables(&self) -> impl Iterator<Item = (&'static str, ComponentKeys)> {
        self.components.iter().filter(|it| it.read.is_some()).map(|it| (it.name, (it.keys)()))
    }

    /// The name of each type of component, and those of its fields if it is a struct.
    pub fn components(&self) -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
        self.components.iter().map(|it| (it.name, (it.fields)()))
    }

    /// What `read` makes of the entity's component that is called `name`, if it has one.
    pub fn read_component<T>(
        &self,
        world: &World,
        id: Id,
        name: &str,
        mut read: impl FnMut(&dyn erased_serde::Serialize) -> T,
    ) -> Option<T> {
        let (known, mut outcome) = (self.components.iter().find(|it| it.name == name)?, None);
        (known.visit)(world, id, &mut |component| outcome = Some(read(component)));
        outcome
    }

    /// The name of each category.
    pub fn category_names(&self) -> impl Iterator<Item = &'static str> {
        self.categories.iter().map(|it| it.0)
    }

    /// The keys that the game reads at a scene's top level.
    pub fn section_keys(&self) -> impl Iterator<Item = &'static str> {
        self.sections.iter().filter_map(|read| Table::keys_of(|table| read(table, &[]))).flatten()
    }

    /// The fields of the event called `name`.
    pub fn event_fields(&self, name: &str) -> &'static [&'static str] {
        self.events.iter().find(|it| it.name == name).map_or(&[], |it| it.fields)
    }

    /// Why a field of the event called `name` can never hold `value`, if it cannot.
    pub(crate) fn validate_field(
        &self,
        name: &str,
        field: &str,
        value: serde_json::Value,
    ) -> Option<String> {
        (self.events.iter().find(|it| it.name == name)?.objection)(field, value)
    }

    /// Why a field of the component called `name` can never hold `value`, if it cannot.
    pub(crate) fn component_objection(
        &self,
        name: &str,
        field: &str,
        value: serde_json::Value,
    ) -> Option<String> {
        (self.components.iter().find(|known| known.name == name)?.objection)(field, value)
    }

    /// Whether an entity of `prefab` can ever have the component called `name`.
    pub(crate) fn can_have_component(&self, name: &str, prefab: &Prefab) -> bool {
        self.components.iter().any(|known| known.name == name && (known.can_be_on)(prefab))
    }

    /// The fields of a component called `name` that postcard has encoded, for a migration to read.
    pub fn describe_component(&self, name: &str, bytes: &[u8]) -> Option<serde_json::Value> {
        (self.components.iter().find(|known| known.name == name)?.describe_bytes)(bytes)
    }

    /// The name of each type of event.
    pub fn event_names(&self) -> impl Iterator<Item = &'static str> {
        self.events.iter().map(|it| it.name)
    }

    /// Whether an entity of `prefab` can be the `id`, `by` or `other` of the event called `name`.
    pub fn can_be_in_event(&self, name: &str, prefab: &Prefab) -> bool {
        self.events.iter().any(|it| it.name == name && (it.can_be_of)(prefab))
    }

    /// Each state, with its role.
    pub fn states(&self) -> &[(State, &'static str)] {
        &self.states
    }

    /// The game's own buttons.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub(crate) fn new_world(&self, physics: Physics) -> World {
        let mut world = World::new(physics, self.components.iter().map(|it| it.id).collect());
        self.resources.iter().for_each(|resource| (resource.insert)(&mut world));
        world
    }

    pub(crate) fn new_events(&self) -> Events {
        Events::new(self.events.iter().map(|it| (it.column)(it.name)).collect())
    }
}
