//! Checks whether a scene can report the events that a condition asks about: contacts, and the
//! events of its own rules.

use std::collections::{BTreeMap, BTreeSet};

use onigokko_document::{fold_word, suggest};

use super::condition::{ConditionError, EventFilter, Pattern};
use super::rule::{Action, Rules, sound_name};
use crate::scene::Prefab;
use crate::space::Mask;
use crate::{PrefabId, Scene};

/// A summary of the contact events and rule events that one scene can report.
pub struct EventSources {
    /// The masks of all the scene's bodies together.
    bodies: ContactMasks,
    /// The names of the rules.
    rules: Names,
    /// The sounds that rules play without `loop`.
    sounds: Names,
    /// The prefabs that some rule removes.
    removed: BTreeSet<PrefabId>,
    /// The prefabs that some rule spawns.
    spawned: BTreeSet<PrefabId>,
}

/// Maps the case-folded form of each name to the name as it is written.
type Names = BTreeMap<String, String>;

/// The combined masks of a group of prefabs, which decide the `contact` events that they can be in.
#[derive(Clone, Copy, Default)]
struct ContactMasks {
    /// The categories whose contacts the group reports.
    told_of: Mask,
    /// The group's own categories.
    categories: Mask,
    /// The categories of the members that report no contacts themselves.
    silent_categories: Mask,
}

impl ContactMasks {
    /// Combines the collision masks of the `prefabs` that have a body. A prefab's `told_of` mask
    /// lists the categories whose contacts it reports. A prefab with an empty mask is *silent*.
    fn of<'a>(prefabs: impl Iterator<Item = &'a Prefab>) -> Self {
        let mut masks = Self::default();
        for prefab in prefabs.filter(|prefab| prefab.motion.is_some()) {
            masks.told_of = masks.told_of.union(prefab.told_of);
            masks.categories = masks.categories.with(&[prefab.category]);
            if prefab.told_of == Mask::NONE {
                masks.silent_categories = masks.silent_categories.with(&[prefab.category]);
            }
        }
        masks
    }
}

impl EventSources {
    /// Summarises `scene`.
    pub fn of(scene: &Scene) -> Self {
        Self::new(&scene.prefabs, scene.section().unwrap_or(&Rules::default()), &scene.sounds)
    }

    /// Summarises a scene from its parts, so that this can be used before the scene is complete.
    /// `sounds` are the paths that the rules' actions refer to by index.
    pub(super) fn new(prefabs: &[Prefab], rules: &Rules, sounds: &[String]) -> Self {
        let entry = |name: &str| (fold_word(name), name.to_owned());
        let played_once = rules.actions().filter_map(|action| match action {
            Action::Sound { sound, loops: false, .. } => sounds.get(usize::from(sound.index)),
            _ => None,
        });

        let mut removed = BTreeSet::new();
        let mut spawned = BTreeSet::new();
        for action in rules.actions() {
            match action {
                Action::Remove(target) => removed.extend(target.selector.prefabs()),
                Action::Spawn { prefab, .. } => spawned.extend([prefab]),
                _ => {}
            }
        }
        Self {
            removed,
            spawned,
            bodies: ContactMasks::of(prefabs.iter()),
            rules: rules.all.iter().map(|rule| entry(&rule.name)).collect(),
            sounds: played_once.map(|path| entry(sound_name(path))).collect(),
        }
    }

    /// The reason that no event can ever match `filter`, if there is a known one. The filter must
    /// be bound to `prefabs`.
    pub fn why_never(&self, filter: &EventFilter, prefabs: &[Prefab]) -> Option<ConditionError> {
        match filter.name {
            "contact" => self.unreported_contact(filter, prefabs),
            "fired" => unknown_name(filter, "rule", &self.rules, "no rule is named"),
            "sounded" => {
                unknown_name(filter, "sound", &self.sounds, "no rule without `loop` plays")
            }
            "removed" => untouched_party(filter, &self.removed, "removes"),
            "spawned" => untouched_party(filter, &self.spawned, "spawns"),
            _ => None,
        }
    }

    /// Whether any body reports its contacts with any other.
    pub(crate) fn has_contacts(&self) -> bool {
        self.bodies.told_of.intersects(self.bodies.categories)
    }

    /// Returns an error if the scene can never send a `contact` event that matches `filter`.
    ///
    /// A body sends `contact { id, other }` only if the category of `other` is in its own `told_of`
    /// mask. This compares the combined masks of the entities that the filter selects.
    fn unreported_contact(
        &self,
        filter: &EventFilter,
        prefabs: &[Prefab],
    ) -> Option<ConditionError> {
        let masks_of = |field: Option<&str>| {
            let (_, selector) = filter.parties.iter().find(|(key, _)| *key == field)?;
            Some(ContactMasks::of(selector.prefabs().iter().map(|id| &prefabs[id.0])))
        };
        // If the filter does not constrain `id` or `other`, any body of the scene could be there.
        let listened_for = masks_of(Some("id")).unwrap_or(self.bodies).told_of;
        let touched = masks_of(Some("other")).unwrap_or(self.bodies).categories;
        let reported = listened_for.intersection(touched);
        // The condition's `entity` has no fixed field. It must either send the event itself, or
        // send no contacts of its own and be the `other` of a body that does.
        let can_happen = match masks_of(None) {
            Some(entity) => reported.intersects(entity.told_of.union(entity.silent_categories)),
            None => reported != Mask::NONE,
        };
        let help = "give one of the two entities a `told_of` with the other's category";
        (!can_happen)
            .then(|| ConditionError::new("event", "nothing is told of this `contact`", help))
    }
}

/// Checks a filter for `removed` or `spawned` events. Returns an error if it selects an entity that
/// no rule removes or spawns, since the event could never happen.
///
/// `touched` holds the prefabs that some rule does act on. `verb` is "removes" or "spawns", for the
/// message.
fn untouched_party(
    filter: &EventFilter,
    touched: &BTreeSet<PrefabId>,
    verb: &str,
) -> Option<ConditionError> {
    let is_untouched =
        |prefabs: &[PrefabId]| !prefabs.iter().any(|prefab| touched.contains(prefab));
    let (_, selector) =
        filter.parties.iter().find(|(_, selector)| is_untouched(selector.prefabs()))?;
    let cause = format!("no rule {verb} {:?}", selector.word);
    Some(ConditionError::new("entity", cause, "name another entity"))
}

/// Returns an error if `filter` asks for a rule or a sound that the scene does not have.
///
/// `field` is the event's field that holds the name, and `known` holds the names that exist.
/// `cause` begins the error's message, as in "no rule is named".
fn unknown_name(
    filter: &EventFilter,
    field: &'static str,
    known: &Names,
    cause: &str,
) -> Option<ConditionError> {
    let (_, Pattern::Text(name)) = filter.fields.iter().find(|(key, _)| *key == field)? else {
        return None;
    };
    if known.contains_key(&fold_word(name)) {
        return None;
    }
    let help = if known.is_empty() {
        "this scene has no such rule at all".to_owned()
    } else {
        suggest(name, &Vec::from_iter(known.values().map(String::as_str)))
    };
    Some(ConditionError::new(field, format!("{cause} `{name}`"), help))
}
