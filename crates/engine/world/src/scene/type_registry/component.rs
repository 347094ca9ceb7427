//! The registry's record of one component type.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

use onigokko_document::{Fault, Table, Value};

use super::fields;
use crate::ecs::storage::{Components, Data, Storage, erased};
use crate::scene::keys::KeySchema;
use crate::scene::prefab::{Locomotion, Prefab};
use crate::scene::tune::{Tune, read_component};
use crate::space::Mask;
use crate::{Id, Pose, World};

/// Reads a component's key from an entity's table into its prefab. The `f32` is the entity's
/// `scale`.
type Read = fn(&'static str, &mut Prefab, f32, &mut Table<'_>) -> Result<(), Fault>;
/// Whether a prefab meets a component's requirement, given the value of the component's key.
type IsMet = fn(&Prefab, Value<'_>) -> bool;

/// Calls a visitor with an entity's component, if the entity has one.
type Visit = fn(&World, Id, &mut dyn FnMut(&dyn erased_serde::Serialize));

/// A registered component type. Its methods set further options.
#[derive(Clone)]
pub struct ComponentOptions {
    pub(crate) name: &'static str,
    pub(crate) id: TypeId,
    pub(crate) storage: Arc<dyn Storage>,
    pub(crate) visit: Visit,
    /// Returns the names of the component's fields.
    pub(crate) fields: fn() -> &'static [&'static str],
    /// Returns the reason that a field cannot hold a value, if it cannot.
    pub(crate) validate_field: fn(&str, serde_json::Value) -> Option<String>,
    /// Whether an entity of a prefab can ever have the component.
    pub(crate) can_be_on: fn(&Prefab) -> bool,
    /// Converts the component from postcard to JSON.
    pub(crate) describe_bytes: fn(&[u8]) -> Option<serde_json::Value>,
    /// `None` if the component has no key in scenes.
    pub(crate) read: Option<Read>,
    /// Transforms the positions in a prefab's component from a frame to the world.
    pub(crate) move_into: fn(&mut Prefab, Pose),
    /// Describes the component's key, given its name. `None` if it has no key in scenes.
    pub(crate) schema: Option<fn(&'static str) -> KeySchema>,
    /// Set if the component moves its entity.
    pub(crate) mover: Option<Locomotion>,
    /// Each requirement of the component's key, with the help text that describes it.
    pub(crate) needs: Vec<(IsMet, &'static str)>,
    pub(crate) gives_state: bool,
    pub(crate) is_traced: bool,
    /// Its entity stays when the game clears the scene.
    pub(crate) always_stays: bool,
    /// The component needs a dynamic body. Writing its key makes the body dynamic. If it comes from
    /// the kind instead, it is dropped from a body that is not dynamic.
    pub(crate) makes_dynamic: bool,
    /// Categories that the component adds to its entity's default `blocked_by`.
    pub(crate) also_blocked_by: Mask,
}

impl ComponentOptions {
    /// The default options for the component type `C`: it has no key in scenes, any entity may have
    /// it, and it is not traced. The function pointers let the registry use `C` without knowing its
    /// type.
    pub(super) fn new<C: Data>(name: &'static str) -> Self {
        Self {
            name,
            id: TypeId::of::<C>(),
            storage: Arc::new(Components::<C>(PhantomData)),
            visit: |world, id, visitor| {
                if let Some(component) = world.read::<C>(id) {
                    visitor(&*component);
                }
            },
            fields: fields::names::<C>,
            validate_field: fields::validate::<C>,
            can_be_on: |_| true,
            describe_bytes: |bytes| {
                serde_json::to_value(erased(&postcard::from_bytes::<C>(bytes).ok()?)).ok()
            },
            read: None,
            move_into: |_, _| {},
            schema: None,
            mover: None,
            needs: Vec::new(),
            gives_state: false,
            is_traced: false,
            always_stays: false,
            makes_dynamic: false,
            also_blocked_by: Mask::NONE,
        }
    }

    /// Gives the component a key in scenes, which is read through its [`Tune`] implementation.
    pub(crate) fn read_from_scenes<C: Data + Tune>(&mut self) -> &mut Self {
        self.read = Some(|key, prefab, scale, table| {
            let mut slot = prefab.get::<C>().cloned();
            read_component(key, &mut slot, scale, table)?;
            prefab.set(slot);
            Ok(())
        });
        self.move_into = |prefab, frame| {
            let mut component = prefab.get::<C>().cloned();
            if let Some(component) = &mut component {
                component.move_into(frame);
            }
            prefab.set(component);
        };
        self.schema = Some(|key| KeySchema::new(key, C::schema(key), C::HELP));
        self
    }

    /// Marks the component's entity as one that changes, even if it has no mover. The entity then
    /// gets an `Activity`, appears in traces, and is drawn with interpolation.
    pub fn gives_state(&mut self) -> &mut Self {
        self.gives_state = true;
        self
    }

    /// Writes the component's fields, under its name, in its entity's line of a trace.
    pub fn traced(&mut self) -> &mut Self {
        self.is_traced = true;
        self.gives_state()
    }

    /// Adds a requirement that an entity must meet for the component to have any effect. A scene
    /// that writes the component's key on any other entity is refused.
    ///
    /// `is_met` gets the entity's prefab and the key's value. `what` names the requirement, and
    /// completes the error's help text "it needs …".
    pub fn needs(
        &mut self,
        what: &'static str,
        is_met: fn(&Prefab, Value<'_>) -> bool,
    ) -> &mut Self {
        self.needs.push((is_met, what));
        self
    }

    /// Declares which entities can ever have the component, so that a rule which waits for it on
    /// any other is refused. Use `Prefab::has::<C>` for a component that no system adds.
    pub fn only_on(&mut self, can_be_on: fn(&Prefab) -> bool) -> &mut Self {
        self.can_be_on = can_be_on;
        self
    }

    /// Refuses the component's key on an entity that has no body.
    pub fn needs_a_body(&mut self) -> &mut Self {
        self.needs("a body; give it `body = \"fixed\"`", |prefab, _| prefab.motion.is_some())
    }
}
