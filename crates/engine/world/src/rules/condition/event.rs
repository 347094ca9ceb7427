//! The events that a condition counts.

use std::fmt;

use arrayvec::ArrayVec;
use serde::Serialize;

use super::bounds::Bounds;
use super::json;
use super::pattern::Pattern;
use super::selector::Selector;
use crate::space::Mask;
use crate::{AnyEvent, Id, PrefabId, Scene, World};

/// The fields of an event that hold entity ids. Those entities are the event's *parties*.
pub(crate) const PARTIES: [&str; 3] = ["id", "by", "other"];

/// A requirement on how many matching events have occurred.
#[derive(Debug, Clone, Serialize)]
pub struct EventCount {
    /// Which events count.
    pub filter: EventFilter,
    /// How many there must be.
    pub count: Bounds,
}

/// Selects events by their type, parties and other fields.
#[derive(Debug, Clone, Serialize)]
pub struct EventFilter {
    /// The event type.
    pub name: &'static str,
    /// Each selector must match the entity in the given field: `id`, `by` or `other`. With `None`,
    /// it may match in any of those fields.
    pub parties: Vec<(Option<&'static str>, Selector)>,
    /// Patterns that the other fields must match.
    pub fields: Vec<(&'static str, Pattern)>,
}

/// An event that is kept after its tick, for a filter that is not known yet.
#[derive(Clone)]
pub struct PastEvent {
    name: &'static str,
    json: String,
    /// The entities that the event names, which may not exist by the time that it is matched.
    parties: ArrayVec<(Id, PrefabId), { PARTIES.len() }>,
}

impl PastEvent {
    /// Copies an event of the tick that `world` has just run. `despawned_prefab` looks up the prefab
    /// of an entity that an earlier tick removed.
    pub fn new(
        event: AnyEvent<'_>,
        world: &World,
        despawned_prefab: &dyn Fn(Id) -> Option<PrefabId>,
    ) -> Self {
        let json = json::with_json(&event, str::to_owned);
        let party = |field| resolve_party(json::field(&json, field)?, world, despawned_prefab);
        let parties = PARTIES.into_iter().filter_map(party).collect();
        Self { name: event.name, json, parties }
    }
}

impl EventCount {
    /// Whether at least one event must occur, because a count of zero is not allowed.
    pub(crate) fn needs_an_event(&self) -> bool {
        !self.count.contains(0.0)
    }
}

impl EventFilter {
    /// Whether `event` has the filter's type, involves the entities that the filter selects, and
    /// has fields that match the filter's patterns. An event's *parties* are the entities in its
    /// `id`, `by` and `other` fields.
    ///
    /// `despawned_prefab` looks up the prefab of an entity that an earlier tick removed.
    ///
    /// `on_party` is called for each party that a selector matches. That can happen even if the
    /// event as a whole does not match.
    pub fn matches(
        &self,
        event: AnyEvent<'_>,
        (world, scene): (&World, &Scene),
        despawned_prefab: &dyn Fn(Id) -> Option<PrefabId>,
        on_party: &mut dyn FnMut(Id, PrefabId),
    ) -> bool {
        if event.name != self.name {
            return false;
        }
        if self.parties.is_empty() && self.fields.is_empty() {
            return true;
        }

        let find_party = &|value: &str| resolve_party(value, world, despawned_prefab);
        json::with_json(&event, |json| self.matches_fields(json, scene, find_party, on_party))
    }

    /// Like [`Self::matches`], for an event of an earlier tick.
    pub fn matches_past(&self, event: &PastEvent, scene: &Scene) -> bool {
        let find_party = &|value: &str| {
            let id = Id(value.parse().ok()?);
            event.parties.iter().copied().find(|&(party, _)| party == id)
        };
        event.name == self.name
            && self.matches_fields(&event.json, scene, find_party, &mut |_, _| {})
    }

    /// Whether an event's fields, given as `json`, match the filter's parties and patterns.
    /// `find_party` converts a field's JSON text to the entity that it holds.
    fn matches_fields(
        &self,
        json: &str,
        scene: &Scene,
        find_party: &dyn Fn(&str) -> Option<(Id, PrefabId)>,
        on_party: &mut dyn FnMut(Id, PrefabId),
    ) -> bool {
        // Whether a selector matches the entity in `wanted_field`. With no `wanted_field`, the
        // entity in any of `id`, `by` and `other` will do.
        let has_party = |(wanted_field, selector): &(Option<&str>, Selector)| {
            let is_counted_elsewhere = |field, prefab| {
                wanted_field.is_none() && self.is_mirrored_contact(field, prefab, scene)
            };
            // Every field is tried even after a match, so that `on_party` sees each entity.
            let mut is_found = false;
            for field in PARTIES {
                if wanted_field.is_none_or(|wanted| wanted == field)
                    && let Some(value) = json::field(json, field)
                    && let Some((id, prefab)) = find_party(value)
                    && !is_counted_elsewhere(field, prefab)
                    && selector.has(prefab)
                {
                    on_party(id, prefab);
                    is_found = true;
                }
            }
            is_found
        };
        // A field that the event lacks is matched as JSON `null`.
        let has_field = |(key, pattern): &(&str, Pattern)| {
            pattern.matches(json::field(json, key).unwrap_or("null"), &mut |_| {})
        };
        self.parties.iter().all(has_party) && self.fields.iter().all(has_field)
    }

    /// Whether `field` is the `other` of a `contact` event, and `prefab` listens for contacts too.
    ///
    /// When A and B both listen, one touch sends two events: `{ id: A, other: B }` and its mirror
    /// image, `{ id: B, other: A }`. The selector `entity = "B"` searches every field, so it would
    /// count that touch twice. It therefore matches a listener only in the `id` field.
    fn is_mirrored_contact(&self, field: &str, prefab: PrefabId, scene: &Scene) -> bool {
        self.name == "contact"
            && field == "other"
            && scene.prefabs.get(prefab.0).is_some_and(|prefab| prefab.told_of != Mask::NONE)
    }
}

/// Parses the JSON value of an event's field as an entity id, and finds that entity's prefab even if
/// the entity has been despawned.
pub(super) fn resolve_party(
    value: &str,
    world: &World,
    despawned_prefab: &dyn Fn(Id) -> Option<PrefabId>,
) -> Option<(Id, PrefabId)> {
    let id = Id(value.parse().ok()?);
    let prefab = world.prefab_even_if_removed(id).or_else(|| despawned_prefab(id))?;
    Some((id, prefab))
}

impl fmt::Display for EventFilter {
    /// Describes the filter for an error message, as in: `entered` events of "goal", whose `other`
    /// is "player".
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` events", self.name)?;
        if let Some((_, anyone)) = self.parties.iter().find(|(field, _)| field.is_none()) {
            write!(out, " of {:?}", anyone.word)?;
        }
        for (field, selector) in &self.parties {
            if let Some(field) = field {
                write!(out, ", whose `{field}` is {:?}", selector.word)?;
            }
        }
        for (field, pattern) in &self.fields {
            write!(out, ", whose `{field}` is {pattern}")?;
        }
        Ok(())
    }
}
