//! Notices the jumps and drifts of a car that has [`Momentum`].

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::EnumCount;

use super::car::Car;
use super::momentum::Momentum;
use crate::physics::Respawned;
use crate::scene::Prefab;
use crate::{Id, Registry, Tick, state, ticks};

/// A car must be in the air for this long to have jumped.
const SHORTEST_JUMP_TICKS: u32 = ticks(0.15);
/// A car must skid for this long to be drifting.
const SHORTEST_DRIFT_TICKS: u32 = ticks(0.9);

/// A trick that a car can perform.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumCount)]
#[serde(rename_all = "snake_case")]
pub enum Trick {
    Jump,
    Drift,
}

/// Event: the car `id` landed a jump, or has held a drift for long enough, at `pos`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stunt {
    pub id: Id,
    pub trick: Trick,
    pub pos: Vec3,
}

/// How long a car has been in the air, or skidding.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct StuntTimers {
    ticks_in_air: u32,
    ticks_skidding: u32,
}

pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<StuntTimers>("stunt_timers");
    game.event_of::<Stunt>("stunt", Prefab::has::<Momentum>);
}

/// Pushes a [`Stunt`] event for each car that completes one in this tick.
pub fn step(Tick { world, events, .. }: &mut Tick<'_>) {
    for (id, momentum) in world.all::<Momentum>() {
        let Some(car) = world.get::<Car>(id) else { continue };
        let mut timers = world.get::<StuntTimers>(id).unwrap_or_default();
        let activity = world.activity(id);
        let pos = world.pose(id).pos;

        // Only a car that drove into the air is jumping, and not one that was dropped.
        let (previous_state, _) = activity.before;
        let is_in_air = activity.state == state::FALLING && previous_state == state::DRIVE;
        let has_crashed = car.has_fallen() || events.contains(&Respawned { id });
        let has_landed = activity.state == state::DRIVE && !has_crashed;
        if has_landed && timers.ticks_in_air >= SHORTEST_JUMP_TICKS {
            events.push(Stunt { id, trick: Trick::Jump, pos });
        }
        timers.ticks_in_air = if is_in_air && !has_crashed { timers.ticks_in_air + 1 } else { 0 };

        timers.ticks_skidding =
            if momentum.is_skidding { timers.ticks_skidding.saturating_add(1) } else { 0 };
        if timers.ticks_skidding == SHORTEST_DRIFT_TICKS {
            events.push(Stunt { id, trick: Trick::Drift, pos });
        }
        world.set(id, timers);
    }
}
