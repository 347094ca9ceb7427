//! Finds checks that no entity of a scene could ever pass, so that a rule which would wait for ever
//! is refused.

use super::bounds::Bounds;
use super::check::{Check, Condition, MATERIAL};
use super::pattern::Pattern;
use crate::Registry;
use crate::activity::State;
use crate::joint::{Hinge, Slider};
use crate::player::hands::Grab;
use crate::scene::Prefab;
use crate::space::Motion;

/// Why a condition is refused.
#[derive(Debug, Clone)]
pub struct ConditionError {
    /// The key of the condition that is at fault.
    pub(crate) key: &'static str,
    /// What is wrong.
    pub cause: String,
    /// How to fix it.
    pub help: String,
}

impl ConditionError {
    pub(crate) fn new(
        key: &'static str,
        cause: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { key, cause: cause.into(), help: help.into() }
    }
}

impl Condition {
    /// The reason that this condition can never hold, if there is a known one. The condition's
    /// selectors must already be resolved to `prefabs`.
    pub(crate) fn why_never(
        &self,
        prefabs: &[Prefab],
        registry: &Registry,
    ) -> Option<ConditionError> {
        let count_error = self.events.as_ref().and_then(|events| fractional_count(events.count));
        let Some(entity) = &self.entity else { return count_error };
        let subject = Subject {
            word: &entity.word,
            prefabs: entity.prefabs().iter().map(|id| &prefabs[id.0]).collect(),
        };
        count_error
            .or_else(|| self.checks.iter().find_map(|check| subject.why_never(check, registry)))
    }
}

/// A condition's `entity`: the word as written, and the prefabs that it selects.
struct Subject<'a> {
    word: &'a str,
    prefabs: Vec<&'a Prefab>,
}

impl Subject<'_> {
    /// The reason that none of the selected prefabs can ever pass `check`, if there is a known one.
    fn why_never(&self, check: &Check, registry: &Registry) -> Option<ConditionError> {
        match check {
            &Check::Count(bounds) => fractional_count(bounds),
            // `component = false` asks that the entity lacks the component, which is possible.
            Check::Component(_, Pattern::Flag(false)) => None,
            // A component check is impossible if no entity can have the component, if the pattern
            // has the wrong type, or if it asks for a joint position that is out of reach.
            Check::Component(name, wanted) => self
                .lacks(name, |prefab| registry.can_have_component(name, prefab), "give it one")
                .or_else(|| mistyped_field(name, wanted, registry))
                .or_else(|| self.beyond_limits(name, wanted)),
            &Check::Material { index, .. } if MATERIAL[index] == "mass" => {
                let is_dynamic = |prefab: &Prefab| prefab.motion == Some(Motion::Dynamic);
                self.lacks("mass", is_dynamic, "give it `body = \"dynamic\"`")
            }
            &Check::Material { index, .. } => {
                self.lacks(MATERIAL[index], |prefab| prefab.motion.is_some(), "give it a `body`")
            }
            &Check::State(State::HELD)
                if !self.prefabs.iter().any(|prefab| prefab.has::<Grab>()) =>
            {
                let cause = format!("{:?} is never held", self.word);
                Some(ConditionError::new("state", cause, "give it `grab = true`"))
            }
            // Scenery always counts as idle. Any other state needs an entity that can change.
            &Check::State(state) if state != State::IDLE => {
                let has_states = |prefab: &Prefab| {
                    prefab.kind == "player"
                        || prefab.mover.is_some()
                        || prefab.has_state
                        || prefab.motion == Some(Motion::Dynamic)
                };
                self.lacks("state", has_states, "give it something that moves it")
            }
            _ => None,
        }
    }

    /// Returns an error if a check such as `hinge = { position = 120 }` can never hold, because the
    /// position is outside the limits of every selected hinge or slider.
    ///
    /// `name` is the component's name and `wanted` is its pattern. Any other check gives `None`.
    fn beyond_limits(&self, name: &'static str, wanted: &Pattern) -> Option<ConditionError> {
        /// A joint that is forced can pass its limit by this fraction of its range.
        const OVERSHOOT: f32 = 0.05;
        let Pattern::Fields(fields) = wanted else { return None };
        let (_, Pattern::Number(bounds)) = fields.iter().find(|(field, _)| field == "position")?
        else {
            return None;
        };

        let limits = |prefab: &Prefab| match name {
            "hinge" => prefab.get::<Hinge>()?.limits(),
            "slider" => prefab.get::<Slider>()?.limits(),
            _ => None,
        };
        // Whether the wanted range, `bounds`, lies wholly outside a joint's limits.
        let is_out_of_reach = |[min, max]: [f32; 2]| {
            let overshoot = (max - min) * OVERSHOOT;
            bounds.min > max + overshoot || bounds.max < min - overshoot
        };
        let is_refused =
            self.prefabs.iter().all(|prefab| limits(prefab).is_some_and(is_out_of_reach));
        let cause = || format!("the limits of {:?} keep it from this position", self.word);
        is_refused.then(|| {
            ConditionError::new(name, cause(), "widen its `min` and `max`, or ask for less")
        })
    }

    /// Returns an error if no selected prefab has what the condition's `key` checks, such as a body
    /// for `friction`. `has_key` tests one prefab for that. `fix` completes the help text "name
    /// another entity, or …".
    fn lacks(
        &self,
        key: &'static str,
        has_key: impl Fn(&Prefab) -> bool,
        fix: &str,
    ) -> Option<ConditionError> {
        let cause = || format!("{:?} never has `{key}`", self.word);
        let is_lacking = !self.prefabs.iter().any(|prefab| has_key(prefab));
        is_lacking
            .then(|| ConditionError::new(key, cause(), format!("name another entity, or {fix}")))
    }
}

/// Returns an error if the bounds of a `count` contain no whole number.
fn fractional_count(bounds: Bounds) -> Option<ConditionError> {
    let has_no_whole_number = bounds.min.ceil() > bounds.max;
    has_no_whole_number
        .then(|| ConditionError::new("count", "no count can be this", "write a whole number"))
}

/// Returns an error if the pattern `wanted` could never match the component `name` because the
/// types differ, as when text is compared with a numeric field.
fn mistyped_field(
    name: &'static str,
    wanted: &Pattern,
    registry: &Registry,
) -> Option<ConditionError> {
    let Pattern::Fields(fields) = wanted else {
        // The pattern is not a table. A component that has fields can then only be matched by
        // `true` or `false`, which test whether it is present.
        let has_fields =
            registry.components().any(|(component, keys)| component == name && !keys.is_empty());
        let is_refused = has_fields && !matches!(wanted, Pattern::Flag(_));
        let help = format!("name its fields, as in `{name} = {{ field = … }}`");
        return is_refused
            .then(|| ConditionError::new(name, format!("`{name}` is never this"), help));
    };
    fields.iter().find_map(|(field, wanted)| {
        let why =
            wanted.why_mistyped(|value| registry.validate_component_field(name, field, value))?;
        Some(ConditionError::new(name, format!("the `{field}` of `{name}` is never {wanted}"), why))
    })
}
