//! [`TypeRegistry`]: the types and names that scenes, saves and scripts can refer to.

mod component;
mod fields;

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::sync::Arc;

pub use component::ComponentOptions;
use onigokko_document::{Fault, Table};
use serde::Serialize;

use super::clip_roles::{AttackRoles, ROLES};
use super::keys::{KeySchema, TableSchema};
use super::prefab::{Kind, Prefab};
use crate::activity::State;
use crate::base::hash::hash;
use crate::ecs::Column;
use crate::ecs::storage::{self, Data, Storage};
use crate::space::{Category, DefaultMasks, Mask, Physics};
use crate::{Event, Events, Id, World};

/// Data that was read from a scene's top level. It can be of any type that a game defines.
pub(crate) type Section = Arc<dyn Any + Send + Sync>;
/// Reads a section from a scene's top level. Returns the section and its hash, if the scene has it.
type ReadSection =
    dyn Fn(&mut Table<'_>, &[Prefab]) -> Result<Option<(Section, u64)>, Fault> + Send + Sync;
/// A kind's name, and the function that makes its preset.
type NamedKind = (&'static str, fn() -> Kind);

/// The types and names that a game has registered: its components, resources, events, kinds,
/// categories, states and clip roles.
///
/// A game adds them through [`Registry`](crate::Registry), which dereferences to this type.
#[derive(Clone)]
pub struct TypeRegistry {
    /// The categories that block the engine's own movers by default.
    pub masks: DefaultMasks,
    pub(crate) components: Vec<ComponentOptions>,
    pub(crate) resources: Vec<ResourceType>,
    events: Vec<EventType>,
    pub(crate) kinds: Vec<NamedKind>,
    pub(crate) unlisted_kinds: Vec<NamedKind>,
    pub(crate) sections: Vec<SectionType>,
    pub(crate) categories: Vec<(&'static str, Category)>,
    states: Vec<(State, &'static str)>,
    attack_roles: Vec<AttackRoles>,
}

#[derive(Clone)]
pub(crate) struct ResourceType {
    pub name: &'static str,
    pub storage: Arc<dyn Storage>,
    /// Adds the resource's default value to a new world.
    insert: fn(&mut World),
}

#[derive(Clone)]
pub(crate) struct SectionType {
    pub read: Arc<ReadSection>,
    /// Describes the top-level keys that `read` takes, if the game has declared them.
    keys: Option<fn() -> TableSchema>,
}

#[derive(Clone)]
struct EventType {
    name: &'static str,
    /// Makes the empty list in which a tick's events of this type are collected.
    column: fn(&'static str) -> Column,
    /// Whether an entity of a prefab can take part in the event.
    can_involve: fn(&Prefab) -> bool,
    fields: &'static [&'static str],
    /// Returns the reason that a field cannot hold a value, if it cannot.
    validate_field: fn(&str, serde_json::Value) -> Option<String>,
}

impl TypeRegistry {
    /// A registry in which nothing is registered, not even the engine's built-in types.
    pub(crate) fn empty() -> Self {
        Self {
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
            attack_roles: Vec::new(),
        }
    }

    /// Registers the component type `C` under `name`, and returns its options for the caller to
    /// adjust. Panics if the name or the type is already registered.
    pub(crate) fn add_component<C: Data>(&mut self, name: &'static str) -> &mut ComponentOptions {
        let is_taken =
            self.components.iter().any(|known| known.name == name || known.id == TypeId::of::<C>());
        assert!(!is_taken, "the component `{name}` is registered twice");
        self.components.push_mut(ComponentOptions::new::<C>(name))
    }

    /// Registers the resource type `R` under `name`. Every new world starts with its default value.
    /// Panics if the name is taken.
    pub(crate) fn add_resource<R: Data + Default>(&mut self, name: &'static str) {
        assert!(
            self.resources.iter().all(|known| known.name != name),
            "the resource `{name}` is registered twice"
        );
        let storage =
            storage::Resource { hash_of_default: hash(&R::default()), of: PhantomData::<R> };
        let insert = |world: &mut World| _ = world.resources.get_or_default::<R>();
        self.resources.push(ResourceType { name, storage: Arc::new(storage), insert });
    }

    /// Registers the event type `E` under `name`. `can_involve` says whether an entity of a prefab
    /// can appear in the event. Panics if the name is taken.
    pub(crate) fn add_event<E: Event>(
        &mut self,
        name: &'static str,
        can_involve: fn(&Prefab) -> bool,
    ) {
        let is_taken = self.event_names().any(|known| known == name);
        assert!(!is_taken, "the event `{name}` is registered twice");
        self.events.push(EventType {
            name,
            column: Column::new::<E>,
            can_involve,
            fields: fields::names::<E>(),
            validate_field: fields::validate::<E>,
        });
    }

    /// Replaces the test for which entities can appear in the event called `name`.
    pub(crate) fn limit_event(&mut self, name: &str, can_involve: fn(&Prefab) -> bool) {
        for event in self.events.iter_mut().filter(|event| event.name == name) {
            event.can_involve = can_involve;
        }
    }

    /// Registers a kind. One that replaces an earlier kind keeps that kind's place in the list.
    pub(crate) fn add_kind(&mut self, name: &'static str, make: fn() -> Kind) {
        match self.kinds.iter_mut().find(|(known, _)| *known == name) {
            Some((_, earlier)) => *earlier = make,
            None => self.kinds.push((name, make)),
        }
    }

    /// Registers a kind that only systems spawn, and that scene files cannot list.
    pub(crate) fn add_unlisted_kind(&mut self, name: &'static str, make: fn() -> Kind) {
        self.unlisted_kinds.push((name, make));
    }

    /// Registers a *section*: game-specific data that `read` parses from a scene's top level.
    /// `read` is wrapped so that it returns the data with its type erased, together with the data's
    /// hash.
    ///
    /// `keys` describes the keys that `read` takes, if the game has declared them.
    pub(crate) fn add_section<S: Serialize + Send + Sync + 'static>(
        &mut self,
        keys: Option<fn() -> TableSchema>,
        read: impl Fn(&mut Table<'_>, &[Prefab]) -> Result<Option<S>, Fault> + Send + Sync + 'static,
    ) {
        let read: Arc<ReadSection> = Arc::new(move |table, prefabs| {
            Ok(read(table, prefabs)?.map(|section| {
                let digest = hash(&section);
                (Arc::new(section) as Section, digest)
            }))
        });
        self.sections.push(SectionType { read, keys });
    }

    /// Registers the name by which scenes refer to a collision category. Panics if the name or the
    /// category is already registered.
    pub(crate) fn add_category(&mut self, name: &'static str, category: Category) {
        let is_taken = self
            .categories
            .iter()
            .any(|&(known_name, known)| known_name == name || known == category);
        assert!(!is_taken, "the category `{name}`, or its number, is registered twice");
        self.categories.push((name, category));
    }

    /// Registers a state, with the role of the animation clip that plays in it.
    pub(crate) fn add_state(&mut self, state: State, role: &'static str) {
        self.states.push((state, role));
    }

    /// Registers the clip roles of an attack's lead-in and blow. Panics if either name is taken.
    pub(crate) fn add_attack_roles(&mut self, attack: AttackRoles) {
        for role in [attack.lead_in, attack.blow] {
            let is_taken = self.clip_roles().any(|known| known == role);
            assert!(!is_taken, "the clip role `{role}` is registered twice");
        }
        self.attack_roles.push(attack);
    }

    /// The kinds that a scene can list.
    #[doc(hidden)]
    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        self.kinds.iter().map(|&(name, _)| name)
    }

    /// Every kind, including the unlisted ones.
    #[doc(hidden)]
    pub fn all_kinds(&self) -> impl Iterator<Item = &'static str> {
        self.kinds().chain(self.unlisted_kinds.iter().map(|&(name, _)| name))
    }

    /// The keys of the components that a scene can set.
    pub fn component_keys(&self) -> impl Iterator<Item = &'static str> {
        self.components.iter().filter(|options| options.read.is_some()).map(|options| options.name)
    }

    /// The names of the components that are written in traces.
    #[doc(hidden)]
    pub fn traced_components(&self) -> impl Iterator<Item = &'static str> {
        self.components.iter().filter(|options| options.is_traced).map(|options| options.name)
    }

    /// Describes the key of each component that a scene can set.
    pub(crate) fn component_schemas(&self) -> impl Iterator<Item = KeySchema> {
        self.components.iter().filter_map(|options| Some(options.schema?(options.name)))
    }

    /// The name of each component type, with the names of its fields if it is a struct.
    #[doc(hidden)]
    pub fn components(&self) -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
        self.components.iter().map(|options| (options.name, (options.fields)()))
    }

    /// Calls `read` with the entity's component called `name`. Returns `None` if the entity has no
    /// such component.
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn category_names(&self) -> impl Iterator<Item = &'static str> {
        self.categories.iter().map(|&(name, _)| name)
    }

    /// Describes the keys that the game has declared at a scene's top level.
    pub(crate) fn section_schemas(&self) -> impl Iterator<Item = KeySchema> {
        self.sections.iter().filter_map(|section| section.keys).flat_map(|table| table().keys)
    }

    /// Whether the game reads top-level keys that it has not declared, so that no schema can list
    /// them.
    #[doc(hidden)]
    pub fn has_undeclared_sections(&self) -> bool {
        self.sections.iter().any(|section| section.keys.is_none())
    }

    /// The fields of the event called `name`.
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn event_names(&self) -> impl Iterator<Item = &'static str> {
        self.events.iter().map(|event| event.name)
    }

    /// Whether an entity of `prefab` can be the `id`, `by` or `other` of the event called `name`.
    pub(crate) fn can_be_in_event(&self, name: &str, prefab: &Prefab) -> bool {
        self.events.iter().any(|event| event.name == name && (event.can_involve)(prefab))
    }

    /// Each state, with the role of the clip that plays in it.
    #[doc(hidden)]
    pub fn states(&self) -> &[(State, &'static str)] {
        &self.states
    }

    /// The attacks whose clip roles the game has added.
    #[doc(hidden)]
    pub fn attacks(&self) -> &[AttackRoles] {
        &self.attack_roles
    }

    /// Every role that a clip can play: the engine's own, and then the game's.
    #[doc(hidden)]
    pub fn clip_roles(&self) -> impl Iterator<Item = &'static str> {
        let added = self.attack_roles.iter().flat_map(|attack| [attack.lead_in, attack.blow]);
        ROLES.into_iter().chain(added)
    }

    /// The name and the storage of each component type.
    pub(crate) fn component_stores(&self) -> impl Iterator<Item = (&'static str, &dyn Storage)> {
        self.components.iter().map(|component| (component.name, &*component.storage))
    }

    /// The name and the storage of each resource type.
    pub(crate) fn resource_stores(&self) -> impl Iterator<Item = (&'static str, &dyn Storage)> {
        self.resources.iter().map(|resource| (resource.name, &*resource.storage))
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

    /// An empty list of a tick's events, which accepts every registered event type.
    pub(crate) fn new_events(&self) -> Events {
        Events::new(self.events.iter().map(|event| (event.column)(event.name)).collect())
    }
}
