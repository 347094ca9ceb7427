//! The form in which snapshots and traces hold a [`Night`].
//!
//! The stored form is flat, and its field names are released: a snapshot's description must stay
//! readable, and `--trace-components all` shows them. `#[serde(flatten)]` cannot produce it, because
//! binary snapshots use postcard, which has no field names.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::EnumCount;

use super::bonus::Tally;
use super::charm::Charm;
use super::chief::Chief;
use super::choosing::Charms;
use super::course::Night;
use super::fortune::Setbacks;
use super::gathering::Deadline;
use super::lesson::Lessons;
use super::retry::Checkpoint;
use super::score::Score;
use super::stage::Stage;
use super::watch::Draw;
use super::waves::Waves;
use crate::Difficulty;
use crate::behaviour::nature::Nature;
use crate::behaviour::stunt::Trick;
use crate::player::SelectHold;

/// A night's fields under their stored names. Writing borrows the lists, so that hashing the state
/// on each tick allocates nothing.
#[derive(Serialize, Deserialize)]
struct StoredNight<'a> {
    difficulty: Difficulty,
    stage: Stage,
    age: u32,
    watch: usize,
    score: u32,
    tally: Tally,
    streak: u32,
    charms: Cow<'a, [Charm]>,
    offers: Cow<'a, [Charm]>,
    chief: Option<Chief>,
    held: SelectHold,
    lanterns_lost: u32,
    retries: u32,
    gather_ticks: u32,
    sent: Cow<'a, [u32]>,
    draws: Cow<'a, [Draw]>,
    ticks_of_grace: u32,
    checkpoint: (u32, Cow<'a, VecDeque<Nature>>),
    tally_at_checkpoint: Tally,
    lessons: Cow<'a, Lessons>,
    #[serde(default)]
    paid_tricks: [bool; Trick::COUNT],
    #[serde(default)]
    ticks_paused: u32,
    #[serde(default)]
    is_before_a_retry: bool,
    #[serde(default)]
    is_together: bool,
}

impl Serialize for Night {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredNight {
            difficulty: self.difficulty,
            stage: self.stage,
            age: self.ticks_in_stage,
            watch: self.watch,
            score: self.score.points,
            tally: self.score.tally,
            streak: self.score.streak,
            charms: Cow::Borrowed(&self.charms.taken),
            offers: Cow::Borrowed(&self.charms.offers),
            chief: self.waves.chief,
            held: self.retry_hold,
            lanterns_lost: self.setbacks.lanterns_lost,
            retries: self.setbacks.retries,
            gather_ticks: self.deadline.ticks,
            sent: Cow::Borrowed(&self.waves.spawned_per_wave),
            draws: Cow::Borrowed(&self.waves.draws),
            ticks_of_grace: self.ticks_of_grace,
            checkpoint: (self.checkpoint.points, Cow::Borrowed(&self.checkpoint.charged_balls)),
            tally_at_checkpoint: self.checkpoint.tally,
            lessons: Cow::Borrowed(&self.lessons),
            paid_tricks: self.score.paid_tricks,
            ticks_paused: self.waves.ticks_paused,
            is_before_a_retry: self.is_before_a_retry,
            is_together: self.is_together,
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Night {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredNight::deserialize(deserializer)?;
        let (checkpoint_points, checkpoint_balls) = stored.checkpoint;
        Ok(Self {
            difficulty: stored.difficulty,
            stage: stored.stage,
            ticks_in_stage: stored.age,
            watch: stored.watch,
            score: Score {
                points: stored.score,
                tally: stored.tally,
                streak: stored.streak,
                paid_tricks: stored.paid_tricks,
            },
            charms: Charms {
                taken: stored.charms.into_owned(),
                offers: stored.offers.into_owned(),
            },
            setbacks: Setbacks { lanterns_lost: stored.lanterns_lost, retries: stored.retries },
            retry_hold: stored.held,
            deadline: Deadline { ticks: stored.gather_ticks },
            waves: Waves {
                spawned_per_wave: stored.sent.into_owned(),
                draws: stored.draws.into_owned(),
                chief: stored.chief,
                ticks_paused: stored.ticks_paused,
            },
            ticks_of_grace: stored.ticks_of_grace,
            checkpoint: Checkpoint {
                points: checkpoint_points,
                tally: stored.tally_at_checkpoint,
                charged_balls: checkpoint_balls.into_owned(),
            },
            is_before_a_retry: stored.is_before_a_retry,
            is_together: stored.is_together,
            lessons: stored.lessons.into_owned(),
        })
    }
}
