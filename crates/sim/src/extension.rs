//! Behaviours that come from outside this crate.

use std::fmt;

use hecs::Component;
use onigokko_document::{Fault, Table};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::scene::{Tune, read_component};
use crate::snapshot::{encode, hash_column};
use crate::{Event, Id, Input, Random, World};

/// A component with a system. Once it is among a scene's [`Behaviours`], any entity can carry it,
/// and it is saved, hashed and replayed with the rest.
pub trait Behaviour: Tune + Component + Clone + Serialize + DeserializeOwned {
    /// Its key in an `[[entity]]`, which is `true`, `false` or a table of its [`Tune::knobs`].
    const KEY: &'static str;

    /// Runs once a tick, after the built-in systems and before the night's rules. For runs to
    /// replay, all that it remembers must be in components, and all its chance from `tick.random`.
    fn step(tick: Tick<'_>);
}

/// What a system is given.
#[non_exhaustive]
pub struct Tick<'a> {
    pub world: &'a mut World,
    pub input: &'a Input,
    pub random: &'a mut Random,
    /// What has happened so far in this tick.
    pub events: &'a mut Vec<Event>,
}

/// Behaviours of your own, in the order that their systems run.
#[derive(Clone, Default)]
pub struct Behaviours(pub(crate) Vec<Erased>);

/// A component, encoded.
pub(crate) type Packed = Vec<u8>;

/// All that is done with a behaviour, without its type.
#[derive(Clone, Copy)]
pub(crate) struct Erased {
    pub key: &'static str,
    pub read: fn(f32, &mut Table<'_>) -> Result<Option<Packed>, Fault>,
    /// `None` if the bytes are not of this component.
    pub attach: fn(&mut World, Id, &[u8]) -> Option<()>,
    pub detach_all: fn(&mut World),
    pub pack: fn(&World) -> Vec<(Id, Packed)>,
    pub hash: fn(&World) -> u64,
    pub step: fn(Tick<'_>),
}

impl Behaviours {
    #[must_use]
    pub fn with<B: Behaviour>(mut self) -> Self {
        self.0.push(Erased {
            key: B::KEY,
            read: |scale, table| {
                let mut component = None::<B>;
                read_component(B::KEY, &mut component, scale, table)?;
                Ok(component.as_ref().map(encode))
            },
            attach: |world, id, bytes| {
                postcard::from_bytes::<B>(bytes).ok().map(|component| world.set(id, component))
            },
            detach_all: |world| {
                world.those::<&B>(|_| true).into_iter().for_each(|id| drop(world.remove::<B>(id)));
            },
            pack: |world| world.all::<B>().iter().map(|(id, it)| (*id, encode(it))).collect(),
            hash: hash_column::<B>,
            step: B::step,
        });
        self
    }
}

impl fmt::Debug for Behaviours {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.0.iter().map(|it| it.key)).finish()
    }
}
