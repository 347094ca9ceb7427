//! Tells whether a scene can report the contacts, rules and sounds that a condition asks about.

use std::collections::{BTreeMap, BTreeSet};

use onigokko_document::{fold_word, suggest};

use super::rule::{Action, Rules, sound_name};
use crate::condition::{EventFilter, Objection, Pattern};
use crate::prefab::Prefab;
use crate::space::Mask;
use crate::{PrefabId, Scene};

/// What one scene can put into its contacts, and into the events of its rules.
pub struct EventSources {
    bodies: ContactMasks,
    rules: Names,
    sounds: Names,
    removed: BTreeSet<PrefabId>,
    spawned: BTreeSet<PrefabId>,
}

/// Names as they are written, by the folded form that all their spellings share.
type Names = BTreeMap<String, String>;

/// The part that some prefabs can take in `contact` events.
#[derive(Clone, Copy, Default)]
struct ContactMasks {
    told_of: Mask,
    categories: Mask,
    /// The categories of those that are told of nothing themselves.
    silent_categories: Mask,
}

impl ContactMasks {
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
    /// Those of `scene`.
    pub fn of(scene: &Scene) -> Self {
        Self::new(&scene.prefabs, scene.section().unwrap_or(&Rules::default()), &scene.sounds)
    }

    /// `sounds` are the paths that the rules' actions refer to by number.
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

    /// Why no event can match `filter`, which is bound to `prefabs`, if that can be told.
    pub fn why_never(&self, filter: &EventFilter, prefabs: &[Prefab]) -> Option<Objection> {
        match filter.name {
            "contact" => self.untold_contact(filter, prefabs),
            "fired" => unknown_name(filter, "rule", &self.rules, "no rule is named"),
            "sounded" => {
                unknown_name(filter, "sound", &self.sounds, "no rule without `loop` plays")
            }
            "removed" => untouched_party(filter, &self.removed, "removes"),
            "spawned" => untouched_party(filter, &self.spawned, "spawns"),
            _ => None,
        }
    }

    /// Whether any body is told of any other.
    pub(crate) fn has_contacts(&self) -> bool {
        self.bodies.told_of.meets(self.bodies.categories)
    }

    fn untold_contact(&self, filter: &EventFilter, prefabs: &[Prefab]) -> Option<Objection> {
        let masks_of = |field: Option<&str>| {
            let (_, selector) = filter.parties.iter().find(|(own, _)| *own == field)?;
            Some(ContactMasks::of(selector.prefabs().iter().map(|id| &prefabs[id.0])))
        };
        let listeners = masks_of(Some("id")).unwrap_or(self.bodies).told_of;
        let touched = masks_of(Some("other")).unwrap_or(self.bodies).categories;
        let reported = listeners.intersection(touched);
        let can_happen = match masks_of(None) {
            Some(entity) => reported.meets(entity.told_of.union(entity.silent_categories)),
            None => reported != Mask::NONE,
        };
        let help = "give one of the two entities a `told_of` with the other's category";
        (!can_happen).then(|| Objection::new("event", "nothing is told of this `contact`", help))
    }
}

/// `touched` are the prefabs that some rule does `verb` to.
fn untouched_party(
    filter: &EventFilter,
    touched: &BTreeSet<PrefabId>,
    verb: &str,
) -> Option<Objection> {
    let is_untouched =
        |prefabs: &[PrefabId]| !prefabs.iter().any(|prefab| touched.contains(prefab));
    let (_, selector) =
        filter.parties.iter().find(|(_, selector)| is_untouched(selector.prefabs()))?;
    let cause = format!("no rule {verb} {:?}", selector.word);
    Some(Objection::new("entity", cause, "name another entity"))
}

fn unknown_name(
    filter: &EventFilter,
    field: &'static str,
    known: &Names,
    cause: &str,
) -> Option<Objection> {
    let (_, Pattern::Text(name)) = filter.fields.iter().find(|(own, _)| *own == field)? else {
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
    Some(Objection::new(field, format!("{cause} `{name}`"), help))
}
