//! The run-time state of a scene's rules, and the events that they report.

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

use super::rule::{MAX_NAME_BYTES, Rules};
use crate::player::SelectHold;
use crate::{Id, Outcome, Tick, ticks};

/// The resource that holds the state of a scene's rules.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The score. It is unused if the game keeps a score of its own.
    pub score: u32,
    /// How the run ended. It stays `None` if the game has an ending of its own.
    pub ending: Option<Ending>,
    /// The captions that are showing, the newest last.
    #[doc(hidden)]
    pub captions: Vec<Caption>,
    /// The sounds that rules have set looping.
    #[doc(hidden)]
    pub loops: Vec<Looping>,
    /// The state of each rule, in the order of [`Rules::all`].
    pub(super) rules: Vec<RuleState>,
}

/// The state of one rule.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct RuleState {
    /// The tick at which the rule became active, which its times count from. `None` while it waits
    /// for other rules, and once it is spent.
    #[serde(rename = "since")]
    pub active_since: Option<u64>,
    /// The rule has fired, and does not repeat.
    pub is_spent: bool,
    /// For each entry of the rule's `waits_for`, whether that rule has fired.
    #[serde(rename = "has_seen")]
    pub awaited_has_fired: Vec<bool>,
    /// For each clause, how many matching events there have been.
    #[serde(rename = "counts")]
    pub event_counts: Vec<u32>,
    /// A `throughout` condition failed during its span.
    pub has_lapsed: bool,
    /// The rule has fired and its condition has held ever since, so it must not fire again yet.
    pub is_still_met: bool,
    /// The first tick at which a rule with a timer may fire again.
    #[serde(default)]
    pub next_due: u64,
}

/// A component for an entity whose text a rule has replaced.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Written {
    /// The text as the rule has it, with `{score}` and `{time}` not yet filled in.
    pub text: std::sync::Arc<str>,
}

/// A component for an entity that a rule has spawned for a limited time.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Expiring {
    pub ticks_left: u32,
}

/// Text that a `say` action shows.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Caption {
    /// An index for [`Rules::words`].
    pub words: u32,
    /// Ticks since the caption appeared.
    pub age: u32,
    /// How many ticks the caption lasts.
    pub length: u32,
}

/// A sound that loops until a rule silences it, or its entity is gone.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Looping {
    /// The rule's and the action's indices, for [`Rules::sound`].
    pub action: [u32; 2],
    /// The entity that the sound plays at. `None` plays it at the listener's head.
    pub at: Option<Id>,
}

/// The result of a finished run, which is shown until the player tries again.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Ending {
    /// Whether the run was won or lost.
    pub outcome: Outcome,
    /// The closing message, as an index for [`Rules::words`].
    #[doc(hidden)]
    pub words: Option<u32>,
    /// The heading, as an index for [`Rules::words`].
    #[serde(default)]
    #[doc(hidden)]
    pub title: Option<u32>,
    /// How many ticks the run took.
    pub length: u64,
    /// Ticks since the run ended.
    pub age: u32,
    /// How long the player has held the select button since a retry was offered.
    #[serde(rename = "held")]
    #[doc(hidden)]
    pub retry_hold: SelectHold,
}

/// A component for an entity on which a rule is playing an animation clip.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Playing {
    /// An index into the model's [`Rigging::played`](crate::scene::Rigging::played).
    pub clip: u16,
    /// Ticks since the clip began.
    pub age: u32,
    /// Whether the clip loops. If not, it holds its last frame.
    pub loops: bool,
}

/// Event: a rule fired.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Fired {
    /// The rule's `name` key, or else `rule` and its number within its file.
    pub rule: ArrayString<MAX_NAME_BYTES>,
}

/// Event: a rule spawned an entity.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spawned {
    /// The new entity.
    pub id: Id,
}

/// Event: a rule removed an entity.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Removed {
    /// The entity that was removed.
    pub id: Id,
}

/// Event: a rule played a sound once.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sounded {
    /// The entity that the sound plays at. `None` plays it at the listener's head.
    pub id: Option<Id>,
    /// The position of that entity.
    pub pos: Option<glam::Vec3>,
    /// The sound's built-in name, or its file name without folders.
    pub sound: ArrayString<MAX_NAME_BYTES>,
    /// The rule's and the action's indices, for [`Rules::sound`].
    #[serde(skip)]
    #[doc(hidden)]
    pub action: [u32; 2],
}

/// Event: a rule changed the score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scored {
    /// The change, which is negative for a penalty.
    pub points: i32,
}

/// Event: a rule ended the run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ended {
    /// Whether the run was won or lost.
    pub phase: Outcome,
}

impl Progress {
    /// The initial state at tick `now`. Rules that wait for no other rule are active at once.
    pub(super) fn new(rules: &Rules, now: u64) -> Self {
        let states = rules.all.iter().map(|rule| RuleState {
            active_since: rule.waits_for.is_empty().then_some(now),
            awaited_has_fired: vec![false; rule.waits_for.len()],
            event_counts: vec![0; rule.when.len()],
            ..RuleState::default()
        });
        Self { rules: states.collect(), ..Self::default() }
    }

    /// Whether the run has ended, and the player has held the select button long enough to try again.
    pub(crate) fn wants_a_retry(&self) -> bool {
        self.ending.is_some_and(|ending| ending.retry_hold.ticks() >= Ending::RETRY_HOLD_TICKS)
    }
}

impl RuleState {
    /// Makes the rule active, and restarts its times and event counts from tick `now`.
    pub fn start(&mut self, now: u64) {
        self.active_since = Some(now);
        self.has_lapsed = false;
        self.event_counts.fill(0);
    }
}

impl Ending {
    /// Ticks before a retry is offered.
    #[doc(hidden)]
    pub const RETRY_DELAY_TICKS: u32 = ticks(1.0);
    /// Ticks for which the select button must then be held, so that a late press does not dismiss
    /// the result.
    #[doc(hidden)]
    pub const RETRY_HOLD_TICKS: u32 = ticks(1.0);

    /// Ages the result screen by one tick. Once a retry is on offer, this also counts how long the
    /// player has held the select button.
    pub(super) fn step(&mut self, tick: &Tick<'_>) {
        self.age = self.age.saturating_add(1);
        self.retry_hold.step(tick, self.age >= Self::RETRY_DELAY_TICKS);
    }
}
