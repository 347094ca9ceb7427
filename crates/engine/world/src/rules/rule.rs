//! The parsed form of a scene's rules.

use glam::Vec3;
use serde::Serialize;

use super::condition::{Condition, FilterIndex, Selector, When};
use crate::scene::SoundUse;
use crate::{Outcome, Pose, PrefabId};

/// The longest name of a rule in bytes, including the prefixes of the includes that it is in.
pub(super) const MAX_NAME_BYTES: usize = 120;

/// A scene's rules. A scene has this [section](crate::Scene::section) only if it has at least one
/// rule.
#[derive(Default, Serialize)]
pub struct Rules {
    /// Every rule, with those of included files first.
    pub all: Vec<Rule>,
    /// The texts of the `say` keys, which actions refer to by index.
    #[serde(skip)]
    pub(super) words: Vec<String>,
    /// Finds the rules whose conditions might count an event.
    #[serde(skip)]
    pub(super) listeners: FilterIndex,
    /// Whether any rule changes the score.
    pub keeps_score: bool,
}

/// One `[[rule]]`.
#[derive(Serialize)]
pub struct Rule {
    /// The rule's `name` key, or else `rule` and its number within its file.
    pub name: String,
    /// Whether the scene gives the rule a `name`.
    #[serde(skip)]
    pub is_named: bool,
    /// The clauses, which must all be met.
    pub(super) when: Vec<Clause>,
    /// For each name in the `waits_for` key, the indices of the rules with that name. Any one of
    /// them satisfies the entry.
    pub(super) waits_for: Vec<Vec<usize>>,
    /// The rules that wait for this one, as `[rule index, index in that rule's waits_for]`.
    pub(super) awaited_by: Vec<[usize; 2]>,
    pub(super) repeats: bool,
    /// The period of a rule that fires on a timer, in ticks.
    pub(super) every: Option<u64>,
    /// The indices of the rules that name this one in their `until`.
    pub(super) stops: Vec<usize>,
    /// The actions, in order.
    pub(crate) then: Vec<Action>,
}

/// One table of a `when`. Its times are in ticks since its rule became active.
#[derive(Serialize)]
pub(super) struct Clause {
    pub after: u64,
    pub when: When,
    pub condition: Condition,
}

/// The entities that an action applies to.
#[derive(Serialize)]
pub(crate) struct Target {
    pub(super) selector: Selector,
    /// The action applies only to the selected entities that took part in the event that fired the
    /// rule.
    #[serde(rename = "is_of_the_event")]
    pub(super) only_event_parties: bool,
}

/// One action of a rule. docs/rules.md describes each.
#[derive(Serialize)]
pub(crate) enum Action {
    Remove(Target),
    Spawn {
        prefab: PrefabId,
        count: u32,
        at: Option<Target>,
        pose: Option<Pose>,
        /// In m/s. It is in the frame of `at`, or else of the world.
        velocity: Option<Vec3>,
        /// The ticks after which each copy is removed.
        lifetime: Option<u32>,
    },
    /// `start` if true, `stop` if false.
    Run(Target, bool),
    /// `lock` if true, `unlock` if false.
    Lock(Target, bool),
    Play {
        target: Target,
        /// For each prefab of the target, an index into its model's played clips.
        clips: Vec<(PrefabId, u16)>,
        loops: bool,
    },
    Sound {
        #[serde(skip)]
        sound: SoundUse,
        at: Option<Target>,
        loops: bool,
    },
    /// Holds an index into the scene's sounds.
    Silence(u16),
    Say {
        words: u32,
        ticks: u32,
    },
    Write {
        words: u32,
        on: Target,
    },
    Score(i32),
    End {
        outcome: Outcome,
        words: Option<u32>,
        title: Option<u32>,
    },
}

/// The name that a `sounded` event gives the sound at `path`: its file name, truncated to fit the
/// event.
pub(super) fn sound_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    &name[..name.floor_char_boundary(MAX_NAME_BYTES)]
}

impl Rule {
    /// The longest `after` of the rule's conditions, in ticks.
    pub fn delay(&self) -> u64 {
        self.when.iter().map(Clause::delay).max().unwrap_or(0)
    }

    /// The rule's conditions, which must all be met.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.when.iter().map(|clause| &clause.condition)
    }
}

impl Rules {
    /// The outcome of each action that ends the game.
    pub fn endings(&self) -> impl Iterator<Item = Outcome> {
        self.actions().filter_map(|action| match action {
            &Action::End { outcome, .. } => Some(outcome),
            _ => None,
        })
    }

    /// The rules that have `repeat`, but can fire only once because a rule that they wait for does.
    pub fn repeating_in_vain(&self) -> impl Iterator<Item = &Rule> {
        let fires_once = |awaited: &Vec<usize>| match awaited[..] {
            [only] => !self.all[only].can_fire_again(),
            _ => false,
        };
        self.all.iter().filter(move |rule| rule.repeats && rule.waits_for.iter().any(fires_once))
    }

    /// The actions of every rule.
    pub(super) fn actions(&self) -> impl Iterator<Item = &Action> {
        self.all.iter().flat_map(|rule| &rule.then)
    }

    /// Every text that the rules can show.
    pub fn all_words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    /// The text of a [`Caption`](super::Caption) or an [`Ending`](super::Ending).
    pub fn words(&self, index: u32) -> &str {
        self.words.get(index as usize).map_or("", String::as_str)
    }

    /// The sound of the action with these indices, or `None` if it is not a `sound` action.
    pub fn sound(&self, [rule, action]: [u32; 2]) -> Option<SoundUse> {
        match self.all.get(rule as usize)?.then.get(action as usize)? {
            &Action::Sound { sound, .. } => Some(sound),
            _ => None,
        }
    }
}

impl Clause {
    /// Whether the clause is a *trigger*: one that fires its rule at the moment when an event
    /// happens.
    ///
    /// A trigger requires at least one event, and has either no time (`When::End`) or a `between`
    /// span. A clause with `at` or `throughout` is instead judged when that time is reached.
    pub fn is_trigger(&self) -> bool {
        let needs_an_event =
            self.condition.events.as_ref().is_some_and(|events| events.needs_an_event());
        needs_an_event && matches!(self.when, When::End | When::Between(_))
    }

    /// The last tick at which the clause can be met, counted from when its rule became active. It
    /// is `u64::MAX` if the clause never expires.
    pub fn deadline(&self) -> u64 {
        match &self.when {
            &When::At(tick) => tick,
            When::Between(span) => *span.end(),
            When::Throughout(_) | When::End => u64::MAX,
        }
    }

    /// The first tick at which the clause can be met, counted from when its rule became active. It
    /// is the later of the `after` key and the time that `at`, `between` or `throughout` sets.
    pub fn delay(&self) -> u64 {
        self.after.max(match &self.when {
            When::End | When::Throughout(None) => 0,
            &When::At(tick) => tick,
            // A `between` can be met from its start, unless it allows a count of zero events. That
            // count, like a `throughout`, is known only at the end of the span.
            When::Between(span) if self.condition.events.is_none() || self.is_trigger() => {
                *span.start()
            }
            When::Between(span) | When::Throughout(Some(span)) => *span.end(),
        })
    }
}

impl Rule {
    /// Whether the rule is fired by an event. See [`Clause::is_trigger`].
    pub(super) fn has_trigger(&self) -> bool {
        self.every.is_none() && self.when.iter().any(Clause::is_trigger)
    }

    /// Whether the rule has a timer, or cannot fire in the tick in which it becomes active.
    pub fn has_delay(&self) -> bool {
        self.every.is_some() || self.when.iter().any(|clause| clause.delay() > 0)
    }

    /// Whether the rule can fire more than once by itself.
    pub(super) fn can_fire_again(&self) -> bool {
        self.repeats || self.every.is_some()
    }
}
