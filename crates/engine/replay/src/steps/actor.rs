//! The player that the driver plays: everything that lasts from one step to the next.

use onigokko_world::joint::is_jointed;
use onigokko_world::player::hands::{Hold, Side};
use onigokko_world::{Id, Input, Sim, StepStatus, World};

use super::body::Body;
use super::history::History;
use super::legs::Legs;
use super::targets::name_of;

#[derive(Clone)]
pub struct Actor {
    pub body: Body,
    pub legs: Legs,
    pub history: History,
    /// The entities that steps have picked up or operated. When a name fits several entities, a
    /// step prefers one that is not among these.
    pub handled: Vec<Id>,
}

impl Actor {
    /// An actor whose body carries on from `input`.
    pub fn new(input: &Input) -> Self {
        Self {
            body: Body::new(input),
            legs: Legs::new(),
            history: History::default(),
            handled: Vec::new(),
        }
    }

    /// Chooses a free hand: the `wanted` one, or else the right if it is free.
    pub fn free_hand(&self, sim: &Sim, wanted: Option<Side>) -> Result<Side, StepStatus> {
        let world = sim.world();
        let is_free = |side: &Side| !self.body.is_busy(world, *side);
        let Some(side) = wanted else {
            let free = [Side::Right, Side::Left].into_iter().find(is_free);
            return free.ok_or_else(|| StepStatus::Failed("both hands are in use".into()));
        };
        if is_free(&side) {
            return Ok(side);
        }
        Err(StepStatus::Failed(match Hold::of(world, side) {
            Some(hold) => format!("{} already holds {}", hand_name(side), name_of(sim, hold.id)),
            None => format!("{} is still pressing something", hand_name(side)),
        }))
    }
}

/// Finds a hand that carries a loose object, and that object. Only the `wanted` hand is considered,
/// if there is one. Otherwise the right is preferred.
pub fn carrying_hand(world: &World, wanted: Option<Side>) -> Option<(Side, Id)> {
    let carried = |side| {
        let hold = Hold::of(world, side).filter(|hold| !is_jointed(world, hold.id))?;
        Some((side, hold.id))
    };
    match wanted {
        Some(side) => carried(side),
        None => carried(Side::Right).or_else(|| carried(Side::Left)),
    }
}

/// The failure of a step that needs an object in the `wanted` hand, or in either.
pub fn nothing_is_held(wanted: Option<Side>) -> StepStatus {
    StepStatus::Failed(match wanted {
        Some(side) => format!("{} holds nothing", hand_name(side)),
        None => "neither hand holds anything".into(),
    })
}

fn hand_name(side: Side) -> &'static str {
    if side == Side::Left { "the left hand" } else { "the right hand" }
}
