//! The gathering: the pause before a watch, in which the player catches spirits.

use super::gong::{Readied, struck_gong};
use super::rules::Rules;
use super::spawner::spawn;
use crate::{DT, PrefabId, Tick, World, ticks};

/// The gong is ignored for this long after a gathering begins, so that a ball that is still in the
/// air from the watch does not count.
const GONG_IGNORED_TICKS: u32 = ticks(3.0);
/// The time from striking the gong until the watch begins.
const COUNTDOWN_TICKS: u32 = ticks(3.0);

/// The time at which a gathering ends.
#[derive(Debug, Clone, Copy)]
pub(super) struct Deadline {
    /// Ticks from the start of the gathering.
    pub ticks: u32,
}

impl Deadline {
    /// The deadline of a gathering that lasts this long.
    pub fn after(seconds: f32) -> Self {
        Self { ticks: ticks(seconds) }
    }

    pub fn has_passed(self, ticks_in_stage: u32) -> bool {
        ticks_in_stage >= self.ticks
    }

    pub fn seconds_left(self, ticks_in_stage: u32) -> f32 {
        self.ticks.saturating_sub(ticks_in_stage) as f32 * DT
    }

    /// Lets the player end the pause before a fight early. If a ball or a hand strikes a gong, the
    /// deadline moves to `COUNTDOWN_TICKS` from now.
    ///
    /// The gong is ignored at the very start of the pause, and when the deadline is already that
    /// close.
    pub fn shorten_on_gong(&mut self, ticks_in_stage: u32, tick: &mut Tick<'_>) {
        let end_of_countdown = ticks_in_stage.saturating_add(COUNTDOWN_TICKS);
        if ticks_in_stage < GONG_IGNORED_TICKS || end_of_countdown >= self.ticks {
            return;
        }
        if let Some(id) = struck_gong(tick.world, tick.intent) {
            self.ticks = end_of_countdown;
            tick.events.push(Readied { id });
        }
    }
}

/// Keeps the scene stocked with `wanted` spirits for the car to catch. They all spawn in the stage's
/// first tick, and caught ones are then replaced one at a time.
pub(super) fn replace_spirits(
    wanted: u32,
    ticks_in_stage: u32,
    rules: &Rules,
    tick: &mut Tick<'_>,
) {
    let Some(spirit) = rules.spirit else { return };
    let present = count_spirits(tick.world, spirit);
    let missing = (wanted as usize).saturating_sub(present);

    let ticks_between_spirits = ticks(rules.tuning.spirit_every).max(1);
    let count = if ticks_in_stage == 1 {
        missing
    } else if ticks_in_stage.is_multiple_of(ticks_between_spirits) {
        missing.min(1)
    } else {
        0
    };
    for _ in 0..count {
        spawn(tick, spirit, None);
    }
}

/// The number of copies of the prefab `spirit` that are present.
pub(super) fn count_spirits(world: &World, spirit: PrefabId) -> usize {
    world.instances(spirit).len()
}
