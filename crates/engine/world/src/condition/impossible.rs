//! Finds the checks that no entity of a scene could ever pass, so that a rule which would wait for
//! ever is refused.

use super::bounds::Bounds;
use super::check::{Check, Condition, MATERIAL};
use super::wanted::Wanted;
use crate::Registry;
use crate::activity::State;
use crate::player::hands::Grab;
use crate::prefab::Prefab;
use crate::space::Motion;

/// Why a condition is refused.
#[derive(Debug, Clone)]
pub struct Objection {
    /// The key of the condition that is at fault.
    pub key: &'static str,
    /// What is wrong.
    pub cause: String,
    /// How to fix it.
    pub help: String,
}

impl Objection {
    pub(crate) fn new(
        key: &'static str,
        cause: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { key, cause: cause.into(), help: help.into() }
    }
}

impl Condition {
    /// Why this condition, which is bound to `prefabs`, can never hold, if that can be told.
    pub(crate) fn why_never(&self, prefabs: &[Prefab], registry: &Registry) -> Option<Objection> {
        let of_events = self.events.as_ref().and_then(|events| fractional_count(events.count));
        let Some(entity) = &self.entity else { return of_events };
        let subject = Subject {
            word: &entity.word,
            prefabs: entity.prefabs().iter().map(|id| &prefabs[id.0]).collect(),
        };
        of_events
            .or_else(|| self.checks.iter().find_map(|check| subject.why_never(check, registry)))
    }
}

/// What a condition's `entity` means.
struct Subject<'a> {
    word: &'a str,
    prefabs: Vec<&'a Prefab>,
}

impl Subject<'_> {
    fn why_never(&self, check: &Check, registry: &Registry) -> Option<Objection> {
        match check {
            &Check::Count(bounds) => fractional_count(bounds),
            Check::Component(_, Wanted::Flag(false)) => None,
            Check::Component(name, wanted) => self
                .lacks(name, |prefab| registry.can_have_component(name, prefab), "give it one")
                .or_else(|| mistyped_field(name, wanted, registry)),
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
                Some(Objection::new("state", cause, "give it `grab = true`"))
            }
            _ => None,
        }
    }

    fn lacks(
        &self,
        key: &'static str,
        has_it: impl Fn(&Prefab) -> bool,
        fix: &str,
    ) -> Option<Objection> {
        let cause = || format!("{:?} never has `{key}`", self.word);
        let is_lacking = !self.prefabs.iter().any(|prefab| has_it(prefab));
        is_lacking.then(|| Objection::new(key, cause(), format!("name another entity, or {fix}")))
    }
}

fn fractional_count(bounds: Bounds) -> Option<Objection> {
    let has_no_whole_number = bounds.min.ceil() > bounds.max;
    has_no_whole_number
        .then(|| Objection::new("count", "no count can be this", "write a whole number"))
}

fn mistyped_field(name: &'static str, wanted: &Wanted, registry: &Registry) -> Option<Objection> {
    let Wanted::Fields(fields) = wanted else {
        let has_fields = registry.components().any(|(own, keys)| own == name && !keys.is_empty());
        let is_refused = has_fields && !matches!(wanted, Wanted::Flag(_));
        let help = format!("name its fields, as in `{name} = {{ field = … }}`");
        return is_refused.then(|| Objection::new(name, format!("`{name}` is never this"), help));
    };
    fields.iter().find_map(|(field, wanted)| {
        let why = wanted.why_mistyped(|value| registry.component_objection(name, field, value))?;
        Some(Objection::new(name, format!("the `{field}` of `{name}` is never {wanted}"), why))
    })
}
