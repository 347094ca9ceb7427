//! The events that a condition counts.

use std::fmt;

use serde::Serialize;

use super::bounds::Bounds;
use super::json;
use super::pattern::Pattern;
use super::selector::Selector;
use crate::space::Mask;
use crate::{AnyEvent, Id, PrefabId, Scene, World};

/// The fields of an event that are entities.
pub const PARTIES: [&str; 3] = ["id", "by", "other"];

/// How many events there must have been.
#[derive(Debug, Clone, Serialize)]
pub struct EventCount {
    /// Which of them count.
    pub filter: EventFilter,
    /// How many.
    pub count: Bounds,
}

/// Picks out events.
#[derive(Debug, Clone, Serialize)]
pub struct EventFilter {
    /// Their type.
    pub name: &'static str,
    /// What one of the [`PARTIES`] must be, or with no field any of them.
    pub parties: Vec<(Option<&'static str>, Selector)>,
    /// What other fields must be.
    pub fields: Vec<(&'static str, Pattern)>,
}

impl EventFilter {
    /// Whether `event` counts. `departed` knows what earlier ticks removed, and `party` hears of each
    /// entity that matched, whether or not the rest does.
    pub fn matches(
        &self,
        event: AnyEvent<'_>,
        (world, scene): (&World, &Scene),
        departed: &dyn Fn(Id) -> Option<PrefabId>,
        party: &mut dyn FnMut(Id, PrefabId),
    ) -> bool {
        if event.name != self.name || self.parties.is_empty() && self.fields.is_empty() {
            return event.name == self.name;
        }
        json::with_json(&event, |json| {
            let entity = |field| self::party(json::field(json, field)?, world, departed);
            // One that listens has events of its own for the same contact.
            let is_told = |field, PrefabId(index)| {
                (self.name, field) == ("contact", "other")
                    && scene.prefabs.get(index).is_some_and(|it| it.told_of != Mask::NONE)
            };
            let has = |(wanted, selector): &(Option<&str>, Selector)| {
                let fields =
                    PARTIES.into_iter().filter(|&it| wanted.is_none_or(|wanted| wanted == it));
                let found = fields.filter_map(|field| {
                    entity(field).filter(|it| wanted.is_some() || !is_told(field, it.1))
                });
                found.filter(|it| selector.has(it.1)).map(|(id, prefab)| party(id, prefab)).count()
                    > 0
            };
            let is_as_wanted = |(key, wanted): &(&str, Pattern)| {
                wanted.matches(json::field(json, key).unwrap_or("null"), &mut |_| {})
            };
            self.parties.iter().all(has) && self.fields.iter().all(is_as_wanted)
        })
    }
}

/// The entity that an event's field holds, with its prefab, even if the entity is gone.
pub(super) fn party(
    field: &str,
    world: &World,
    departed: &dyn Fn(Id) -> Option<PrefabId>,
) -> Option<(Id, PrefabId)> {
    let id = Id(field.parse().ok()?);
    let just_gone = || Some(world.despawned().iter().rfind(|(gone, _)| *gone == id)?.1);
    Some((id, world.get(id).or_else(just_gone).or_else(|| departed(id))?))
}

impl fmt::Display for EventFilter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` events", self.name)?;
        if let Some((_, anyone)) = self.parties.iter().find(|it| it.0.is_none()) {
            write!(out, " of {:?}", anyone.word)?;
        }
        for (field, selector) in self.parties.iter().filter_map(|(field, it)| Some(((*field)?, it)))
        {
            write!(out, ", whose `{field}` is {:?}", selector.word)?;
        }
        self.fields.iter().try_for_each(|(field, it)| write!(out, ", whose `{field}` is {it}"))
    }
}
