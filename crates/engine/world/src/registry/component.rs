//! What is known of one type of component.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

use onigokko_document::{Fault, Table, Value};

use super::fields;
use super::storage::{Components, Data, Storage, erased};
use crate::prefab::{Locomotion, Prefab};
use crate::space::Mask;
use crate::tune::{Tune, Unit, read_component};
use crate::{Id, Pose, World};

/// Reads a key over a prefab, at a scale.
type Read = fn(&'static str, &mut Prefab, f32, &mut Table<'_>) -> Result<(), Fault>;
/// Whether a prefab, with this value for the component's key, has what the component needs.
type IsMet = fn(&Prefab, Value<'_>) -> bool;

/// Shows a visitor an entity's component, if it has one.
type Visit = fn(&World, Id, &mut dyn FnMut(&dyn erased_serde::Serialize));

/// What a scene can set in a component's table.
#[derive(Default)]
pub struct ComponentKeys {
    /// Each number's key, unit and default, which is in radians if it is an angle.
    pub knobs: Vec<(&'static str, Unit, f32)>,
    /// Its other keys. They cannot be listed if one of them is required.
    pub words: Option<Vec<&'static str>>,
}

/// A registered type of component. Its methods say more about it.
#[derive(Clone)]
pub struct ComponentOptions {
    pub(crate) name: &'static str,
    pub(crate) id: TypeId,
    pub(crate) storage: Arc<dyn Storage>,
    pub(crate) visit: Visit,
    pub(crate) fields: fn() -> &'static [&'static str],
    /// Why one of its fields cannot hold a value.
    pub(crate) objection: fn(&str, serde_json::Value) -> Option<String>,
    pub(crate) can_be_on: fn(&Prefab) -> bool,
    pub(crate) describe_bytes: fn(&[u8]) -> Option<serde_json::Value>,
    /// `None` if it has no key in scenes.
    pub(crate) read: Option<Read>,
    pub(crate) place: fn(&mut Prefab, Pose),
    pub(crate) keys: fn() -> ComponentKeys,
    pub(crate) mover: Option<Locomotion>,
    pub(crate) needs: Vec<(IsMet, &'static str)>,
    pub(crate) gives_state: bool,
    pub(crate) is_traced: bool,
    pub(crate) always_stays: bool,
    /// Its key makes a body dynamic. A kind's is dropped from a body that is not.
    pub(crate) makes_dynamic: bool,
    pub(crate) also_blocked_by: Mask,
}

impl ComponentOptions {
    pub(super) fn new<C: Data>(name: &'static str) -> Self {
        Self {
            name,
            id: TypeId::of::<C>(),
            storage: Arc::new(Components::<C>(PhantomData)),
            visit: |world, id, visitor| {
                world.read::<C>(id).into_iter().for_each(|it| visitor(&*it))
            },
            fields: fields::names::<C>,
            objection: fields::validate::<C>,
            can_be_on: |_| true,
            describe_bytes: |bytes| {
                serde_json::to_value(erased(&postcard::from_bytes::<C>(bytes).ok()?)).ok()
            },
            read: None,
            place: |_, _| {},
            keys: ComponentKeys::default,
            mover: None,
            needs: Vec::new(),
            gives_state: false,
            is_traced: false,
            always_stays: false,
            makes_dynamic: false,
            also_blocked_by: Mask::NONE,
        }
    }

    pub(super) fn read_from_scenes<C: Data + Tune>(&mut self) -> &mut Self {
        self.read = Some(|key, prefab, scale, table| {
            let mut slot = prefab.get::<C>().cloned();
            read_component(key, &mut slot, scale, table).map(|()| prefab.set(slot))
        });
        self.place = |prefab, frame| {
            let mut component = prefab.get::<C>().cloned();
            component.iter_mut().for_each(|it| it.move_into(frame));
            prefab.set(component);
        };
        self.keys = || {
            let mut default = C::default();
            let words = Table::keys_of(|table| C::default().read_words(table));
            let knobs = default.knobs().into_iter().map(|(key, unit, value)| (key, unit, *value));
            ComponentKeys { knobs: knobs.collect(), words }
        };
        self
    }

    /// Its entity has a state, and so is in traces and is drawn smoothly, even with no mover.
    pub fn gives_state(&mut self) -> &mut Self {
        self.gives_state = true;
        self
    }

    /// Its entity's line in a trace has its fields, under its name.
    pub fn traced(&mut self) -> &mut Self {
        self.is_traced = true;
        self.gives_state()
    }

    /// Refuses its key on an entity for which `is_met` is false, as it would do nothing there. The
    /// error ends with "it needs" and `what`.
    pub fn needs(
        &mut self,
        what: &'static str,
        is_met: fn(&Prefab, Value<'_>) -> bool,
    ) -> &mut Self {
        self.needs.push((is_met, what));
        self
    }

    /// Says which entities can ever have it, so that a rule which waits for it on another is refused.
    /// `Prefab::has::<C>` suits a component that no system adds.
    pub fn only_on(&mut self, can_be_on: fn(&Prefab) -> bool) -> &mut Self {
        self.can_be_on = can_be_on;
        self
    }

    /// Refuses its key on an entity that nothing can touch.
    pub fn needs_a_body(&mut self) -> &mut Self {
        self.needs("a body; give it `body = \"fixed\"`", |it, _| it.motion.is_some())
    }
}
