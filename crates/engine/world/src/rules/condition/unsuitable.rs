//! Finds selectors that name the wrong sort of entity, such as a wall where a zone is needed.

use super::check::{Check, Condition};
use super::impossible::ConditionError;
use super::selector::Selector;
use crate::Registry;
use crate::rules::zone::{self, Zone};
use crate::scene::Prefab;

const MUST_MOVE_HELP: &str =
    "zones notice only what moves; give it `grab = true` or `body = \"dynamic\"`";

impl Condition {
    /// Returns an error if the condition names the wrong sort of entity: for example, `inside`
    /// names a wall and not a zone, or an event is expected of an entity that is never in it.
    ///
    /// The condition's selectors must already be resolved to `prefabs`.
    pub fn validate_selectors(
        &self,
        prefabs: &[Prefab],
        registry: &Registry,
    ) -> Option<ConditionError> {
        if let Some(error) = self.validate_inside(prefabs) {
            return Some(error);
        }
        let filter = &self.events.as_ref()?.filter;
        filter.parties.iter().find_map(|(field, selector)| {
            validate_party(filter.name, *field, selector, prefabs, registry)
        })
    }

    /// Returns an error if `inside` names something that is not a zone, or if the condition's
    /// entity cannot enter a zone.
    fn validate_inside(&self, prefabs: &[Prefab]) -> Option<ConditionError> {
        let entity = self.entity.as_ref()?;
        for check in &self.checks {
            let Check::Inside(zone) = check else { continue };
            if is_unsuitable(zone, prefabs, Prefab::has::<Zone>) {
                let cause = format!("{:?} is not a zone", zone.word);
                let help = "name an entity with `kind = \"zone\"`";
                return Some(ConditionError::new("inside", cause, help));
            }
            if is_unsuitable(entity, prefabs, zone::can_enter) {
                let cause = format!("{:?} is never inside a zone", entity.word);
                return Some(ConditionError::new("entity", cause, MUST_MOVE_HELP));
            }
        }
        None
    }
}

/// Returns an error if none of the entities that `selector` selects can ever appear in events of
/// the type `event`. For example, a fixed wall never enters a zone.
///
/// `field` is the event's field that must hold the entity: `id`, `by` or `other`. With `None`, any
/// of them will do.
fn validate_party(
    event: &str,
    field: Option<&'static str>,
    selector: &Selector,
    prefabs: &[Prefab],
    registry: &Registry,
) -> Option<ConditionError> {
    let is_zone_event = matches!(event, "entered" | "exited");
    // In a zone's events, `id` is the zone and `other` is the entity that enters or leaves.
    let is_suitable = |prefab: &Prefab| match field {
        Some("id") if is_zone_event => prefab.has::<Zone>(),
        Some(_) if is_zone_event => zone::can_enter(prefab),
        _ => registry.can_be_in_event(event, prefab),
    };
    if !is_unsuitable(selector, prefabs, is_suitable) {
        return None;
    }

    // The selector is unsuitable. Choose the most specific help text for the mistake.
    let key = field.unwrap_or("entity");
    let is_the_entering_party = is_zone_event && key == "other";
    let selects_a_zone = !is_unsuitable(selector, prefabs, Prefab::has::<Zone>);
    let help = if is_the_entering_party && selects_a_zone {
        "the zone is the `entity`, and what enters it is the `other`".into()
    } else if is_the_entering_party {
        MUST_MOVE_HELP.into()
    } else if matches!(event, "opened" | "closed") {
        "it needs a `hinge` or a `slider`".into()
    } else if let Some(example) = prefabs.iter().find(|prefab| is_suitable(prefab)) {
        format!("name one that it can be of, such as {:?}, or remove `{key}`", example.name)
    } else {
        format!("remove `{key}`")
    };
    let cause = format!("no `{event}` event can be of {:?}", selector.word);
    Some(ConditionError { key, cause, help })
}

/// Whether `selector` matches some prefabs, and none of them passes `is_suitable`.
fn is_unsuitable(
    selector: &Selector,
    prefabs: &[Prefab],
    is_suitable: impl Fn(&Prefab) -> bool,
) -> bool {
    let selected = selector.prefabs();
    !selected.is_empty() && !selected.iter().any(|id| is_suitable(&prefabs[id.0]))
}
