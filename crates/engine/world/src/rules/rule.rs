//! Rules, as they are once read.

use serde::Serialize;

use crate::condition::{Condition, FilterIndex, Selector, When};
use crate::scene::SoundUse;
use crate::{Outcome, Pose, PrefabId};

/// Bytes of a rule's name, with those of the includes that it is in.
pub(super) const LONGEST_NAME: usize = 120;

/// A scene's rules. It has this [section](crate::Scene::section) if it has any.
#[derive(Default, Serialize)]
pub struct Rules {
    /// Those of included files first.
    pub all: Vec<Rule>,
    #[serde(skip)]
    pub(super) words: Vec<String>,
    /// The rules that count each event.
    #[serde(skip)]
    pub(super) listeners: FilterIndex,
    /// Whether any of them changes the score.
    pub keeps_score: bool,
}

/// One `[[rule]]`.
#[derive(Serialize)]
pub struct Rule {
    /// Its `name`, or else `rule` and its number in its file.
    pub name: String,
    /// Its scene gives it a `name`.
    #[serde(skip)]
    pub is_named: bool,
    pub(super) when: Vec<Clause>,
    /// Each is any one of some rules.
    pub(super) waits_for: Vec<Vec<usize>>,
    /// The rules that wait for it, and which of their `waits_for` it is.
    pub(super) awaited_by: Vec<[usize; 2]>,
    pub(super) repeats: bool,
    /// What it does, in order.
    pub then: Vec<Action>,
}

/// One table of a `when`. Its times count from when its rule began to listen.
#[derive(Serialize)]
pub(super) struct Clause {
    pub after: u64,
    pub when: When,
    pub condition: Condition,
}

/// The entities that an action is done to.
#[derive(Serialize)]
pub struct Target {
    pub(super) selector: Selector,
    /// Of those, only the ones in the event that fires the rule.
    pub(super) is_of_the_event: bool,
}

/// One thing that a rule does. docs/rules.md has the meaning of each.
#[derive(Serialize)]
#[expect(missing_docs, reason = "they are named as in files")]
pub enum Action {
    Remove(Target),
    Spawn {
        prefab: PrefabId,
        count: u32,
        at: Option<Target>,
        pose: Option<Pose>,
    },
    Run(Target, bool),
    Lock(Target, bool),
    Play {
        target: Target,
        clips: Vec<(PrefabId, u16)>,
        loops: bool,
    },
    Sound {
        #[serde(skip)]
        sound: SoundUse,
        at: Option<Target>,
        loops: bool,
    },
    Silence(u16),
    Say {
        words: u32,
        ticks: u32,
    },
    Score(i32),
    End {
        outcome: Outcome,
        words: Option<u32>,
    },
}

/// What a `sounded` event calls the sound at `path`: its name without folders, cut to fit.
pub(super) fn sound_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    &name[..name.floor_char_boundary(LONGEST_NAME)]
}

impl Rules {
    /// The actions of all of them.
    pub(super) fn actions(&self) -> impl Iterator<Item = &Action> {
        self.all.iter().flat_map(|rule| &rule.then)
    }

    /// All that they can say.
    pub fn all_words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    /// The text of a [`Caption`](super::Caption) or an [`Ending`](super::Ending).
    pub fn words(&self, index: u32) -> &str {
        self.words.get(index as usize).map_or("", |it| it)
    }

    /// The sound of the action at this place.
    pub fn sound(&self, [rule, action]: [u32; 2]) -> Option<SoundUse> {
        match self.all.get(rule as usize)?.then.get(action as usize)? {
            &Action::Sound { sound, .. } => Some(sound),
            _ => None,
        }
    }
}

impl Clause {
    /// Whether it is met by an event, and only in that event's tick.
    pub fn is_a_trigger(&self) -> bool {
        let needs_one = self.condition.events.as_ref().is_some_and(|it| !it.count.hold(0.0));
        needs_one && matches!(self.when, When::End | When::Between(_))
    }

    /// The last tick at which it can be met.
    pub fn deadline(&self) -> u64 {
        match &self.when {
            &When::At(tick) => tick,
            When::Between(span) => *span.end(),
            When::Throughout(_) | When::End => u64::MAX,
        }
    }

    /// The ticks before which it cannot be met.
    pub fn delay(&self) -> u64 {
        self.after.max(match &self.when {
            When::End | When::Throughout(None) => 0,
            &When::At(tick) => tick,
            // That there were none is known only at the end.
            When::Between(span) if self.condition.events.is_none() || self.is_a_trigger() => {
                *span.start()
            }
            When::Between(span) | When::Throughout(Some(span)) => *span.end(),
        })
    }
}

impl Rule {
    pub(super) fn has_a_trigger(&self) -> bool {
        self.when.iter().any(Clause::is_a_trigger)
    }

    pub(super) fn has_a_delay(&self) -> bool {
        self.when.iter().any(|it| it.delay() > 0)
    }
}
