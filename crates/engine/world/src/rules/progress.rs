//! How far a scene's rules have come, and what they report.

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

use super::rule::{LONGEST_NAME, Rules};
use crate::{Id, Outcome, ticks};

/// The resource of a scene's rules.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    /// Unless the game keeps it.
    pub score: u32,
    /// Unless the game has its own.
    pub ending: Option<Ending>,
    /// What is being said, the newest last.
    pub captions: Vec<Caption>,
    /// The sounds that rules have set looping.
    pub loops: Vec<Looping>,
    pub(super) rules: Vec<Listening>,
}

/// The state of one rule.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Listening {
    /// The tick that its times count from. `None` while it waits, and once it is spent.
    pub since: Option<u64>,
    pub is_spent: bool,
    /// Which of those that it waits for have fired.
    pub has_seen: Vec<bool>,
    /// Of each clause's events.
    pub counts: Vec<u32>,
    /// Something that was to hold throughout has not.
    pub has_lapsed: bool,
    /// It has fired, and what fired it still holds.
    pub is_still_met: bool,
}

/// Words that a rule says.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Caption {
    /// For [`Rules::words`].
    pub words: u32,
    /// Ticks since they were said.
    pub age: u32,
    /// Ticks that they last.
    pub length: u32,
}

/// A sound that loops until a rule silences it, or its entity is gone.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Looping {
    /// For [`Rules::sound`].
    pub action: [u32; 2],
    /// With none, it is in the head.
    pub at: Option<Id>,
}

/// The end of a run, until the player tries again.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Ending {
    /// How it went.
    pub outcome: Outcome,
    /// For [`Rules::words`].
    pub words: Option<u32>,
    /// How many ticks the run took.
    pub length: u64,
    /// Ticks since.
    pub age: u32,
    /// Ticks for which the player has held `throw` since it was offered.
    pub held: u32,
}

/// The component of an entity on which a rule plays a clip.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Playing {
    /// Into its model's [`Rigging::played`](crate::scene::Rigging::played).
    pub clip: u16,
    /// Ticks since it began.
    pub age: u32,
    /// Otherwise it stays at its last frame.
    pub loops: bool,
}

/// The event of a rule firing.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Fired {
    /// [`Rule::name`](super::Rule::name).
    pub rule: ArrayString<LONGEST_NAME>,
}

/// The event of a rule making an entity.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spawned {
    /// The new entity.
    pub id: Id,
}

/// The event of a rule removing an entity.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Removed {
    /// What is gone.
    pub id: Id,
}

/// The event of a rule changing the score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scored {
    /// Negative for a penalty.
    pub points: i32,
}

/// The event of a rule ending the run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ended {
    /// How it went.
    pub phase: Outcome,
}

impl Progress {
    pub(super) fn new(rules: &Rules, now: u64) -> Self {
        let listening = rules.all.iter().map(|rule| Listening {
            since: rule.waits_for.is_empty().then_some(now),
            has_seen: vec![false; rule.waits_for.len()],
            counts: vec![0; rule.when.len()],
            ..Listening::default()
        });
        Self { rules: listening.collect(), ..Self::default() }
    }

    pub(crate) fn wants_a_retry(&self) -> bool {
        self.ending.is_some_and(|it| it.held >= Ending::HOLD)
    }
}

impl Listening {
    pub fn start(&mut self, now: u64) {
        (self.since, self.has_lapsed) = (Some(now), false);
        self.counts.fill(0);
    }
}

impl Ending {
    /// Ticks before a retry is offered.
    pub const PAUSE: u32 = ticks(1.0);
    /// Ticks for which `throw` must then be held, so that no last throw dismisses the result.
    pub const HOLD: u32 = ticks(1.0);

    pub(super) fn step(&mut self, is_pressed: bool, is_down: bool) {
        self.age = self.age.saturating_add(1);
        let goes_on = is_down && self.held > 0 || is_pressed && self.age >= Self::PAUSE;
        self.held = if goes_on { self.held + 1 } else { 0 };
    }
}
