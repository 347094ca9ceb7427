//! The steps `place` and `bring`, which carry a held object to a socket, a zone or a surface.

use glam::Vec3;
use onigokko_world::player::hands::foresight::touching;
use onigokko_world::player::hands::{Hold, Side, Socket};
use onigokko_world::rules::condition::Selector;
use onigokko_world::space::{Body, Motion};
use onigokko_world::{Id, PrefabId, Sim, StepStatus, StepTarget, ticks};

use super::landing::{self, Carried};
use super::release::LettingGo;
use super::task::TargetedTask;
use crate::steps::actor::{Actor, carrying_hand, nothing_is_held};
use crate::steps::approach::{Approach, Request};
use crate::steps::joint_state::JointState;
use crate::steps::journey::Obstruction;
use crate::steps::legs::{Legs, carrying_lag};
use crate::steps::reaching::{PathProgress, Reaching};
use crate::steps::targets::{describe, is_a_zone, is_inside, name_of};

/// An object that is more than this many metres behind the hand has not got to its place.
const LONGEST_LAG: f32 = 0.12;
/// How long an object that has been let go may take to fall into a zone.
const FALLING_TICKS: u32 = ticks(1.5);

pub struct Place {
    wanted_hand: Option<Side>,
    lets_go: bool,
    /// The hand and the object that it carries.
    pair: Option<(Side, Id)>,
    has_been_inside: bool,
    stage: Stage,
    reaching: Reaching,
}

enum Stage {
    Carrying,
    LettingGo(LettingGo),
    Withdrawing { path: Vec<Vec3>, progress: PathProgress, ticks: u32 },
}

impl Place {
    /// The task for `place`.
    pub fn letting_go(wanted_hand: Option<Side>) -> Self {
        Self {
            wanted_hand,
            lets_go: true,
            pair: None,
            has_been_inside: false,
            stage: Stage::Carrying,
            reaching: Reaching::default(),
        }
    }

    /// The task for `bring`.
    pub fn keeping_hold(wanted_hand: Option<Side>) -> Self {
        Self { lets_go: false, ..Self::letting_go(wanted_hand) }
    }

    /// Carries the object to the target. Returns `Done` once it is there.
    fn carry(
        &mut self,
        actor: &mut Actor,
        sim: &Sim,
        (side, id): (Side, Id),
        target: &StepTarget,
    ) -> StepStatus {
        let world = sim.world();
        let socket = target.id.filter(|&socket| world.read::<Socket>(socket).is_some());
        if let Some(refusal) = socket.and_then(|socket| socket_refusal(sim, socket, id)) {
            return refusal;
        }

        let lets_go = self.lets_go;
        let planner =
            |legs: &Legs, reaching: &Reaching| plan(sim, legs, reaching, id, target, lets_go);
        let status = self.reaching.advance(actor, sim, side, target, &planner);
        if status != StepStatus::Done {
            return status;
        }

        let is_there = match socket {
            Some(_) => Socket::near(world, sim.scene(), id) == socket,
            None => {
                carrying_lag(&actor.body, world, side) < LONGEST_LAG
                    || (is_inside(sim, id, target) && !lets_go)
            }
        };
        if is_there {
            return StepStatus::Done;
        }
        self.reaching.try_elsewhere();
        let cause = match touching(world, id).first() {
            Some(&obstacle) => format!("{} is in the way", name_of(sim, obstacle)),
            None => "it does not get near enough".into(),
        };
        StepStatus::Blocked(format!(
            "cannot bring {} to {}: {cause}",
            name_of(sim, id),
            describe(sim, target)
        ))
    }

    /// The result of a step whose object has left the hand by itself, or whose target has gone.
    fn interrupted(
        &self,
        actor: &mut Actor,
        sim: &Sim,
        (side, id): (Side, Id),
    ) -> Option<StepStatus> {
        if Hold::of(sim.world(), side).is_some() {
            return None;
        }
        actor.body.set_closed(side, false);
        // A rule may remove an object as soon as it enters a zone.
        Some(match sim.prefab(id) {
            Some(_) => {
                StepStatus::Failed(format!("{} got stuck, and was dropped", name_of(sim, id)))
            }
            None if self.has_been_inside => StepStatus::Done,
            None => StepStatus::Failed("the object was removed on the way".into()),
        })
    }
}

impl TargetedTask for Place {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        let world = sim.world();
        self.pair = self.pair.or_else(|| carrying_hand(world, self.wanted_hand));
        let Some(pair @ (side, id)) = self.pair else { return nothing_is_held(self.wanted_hand) };
        let has_entered = |zone| {
            sim.events().contains(&onigokko_world::rules::zone::Entered {
                id: zone,
                other: id,
                hand: None,
            })
        };
        self.has_been_inside |= is_inside(sim, id, target) || target.id.is_some_and(has_entered);

        if matches!(self.stage, Stage::Carrying) {
            if let Some(result) = self.interrupted(actor, sim, pair) {
                return result;
            }
            let is_target_gone = target.id.is_some_and(|id| sim.prefab(id).is_none());
            let status = if is_target_gone {
                StepStatus::Done
            } else {
                self.carry(actor, sim, pair, target)
            };
            if status != StepStatus::Done {
                return status;
            }
            if !self.lets_go {
                actor.body.park(world, side);
                return StepStatus::Done;
            }
            self.stage = Stage::LettingGo(LettingGo::default());
        }

        if let Stage::LettingGo(letting_go) = &mut self.stage {
            if !letting_go.advance(&mut actor.body, world, side) {
                return StepStatus::Working;
            }
            let path = way_out(actor.body.hand(world, side).pos, &self.reaching.way_back(target));
            self.stage = Stage::Withdrawing { path, progress: PathProgress::default(), ticks: 0 };
        }

        let Stage::Withdrawing { path, progress, ticks } = &mut self.stage else {
            return StepStatus::Working;
        };
        *ticks += 1;
        let is_hand_back = progress.follow(&mut actor.body, world, side, path);
        let is_awaited = is_a_zone(sim, target) && !self.has_been_inside;
        let socket = target.id.and_then(|socket| world.read::<Socket>(socket));
        let has_missed_socket =
            socket.is_some_and(|socket| socket.holds != Some(id)) && sim.prefab(id).is_some();
        if has_missed_socket || (is_awaited && *ticks > FALLING_TICKS) {
            StepStatus::Failed(format!(
                "{} did not end up in {}",
                name_of(sim, id),
                describe(sim, target)
            ))
        } else if is_hand_back && !is_awaited {
            StepStatus::Done
        } else {
            StepStatus::Working
        }
    }

    fn outlives_its_target(&self) -> bool {
        self.has_been_inside || !matches!(self.stage, Stage::Carrying)
    }

    fn suits(&self, sim: &Sim, target: &StepTarget) -> bool {
        let socket = target.id.and_then(|id| sim.world().read::<Socket>(id));
        socket.is_none_or(|socket| socket.holds.is_none())
    }
}

/// The path on which an empty hand leaves an object that it has set down. `way_back` is the path by
/// which the object's centre came.
fn way_out(hand: Vec3, way_back: &[Vec3]) -> Vec<Vec3> {
    let &[entry, front] = way_back else { return Vec::new() };
    let height = hand.y.max(entry.y);
    vec![hand.with_y(height), front.with_y(height)]
}

/// The step's status if `socket` will not accept the object `id`.
fn socket_refusal(sim: &Sim, socket_id: Id, id: Id) -> Option<StepStatus> {
    let socket = sim.world().read::<Socket>(socket_id)?;
    let takes = Selector::new(socket.takes(), sim.scene().names(), "");
    let name = name_of(sim, socket_id);
    if !sim.world().get::<PrefabId>(id).is_some_and(|prefab| takes.prefabs().contains(&prefab)) {
        let cause = format!("{name} takes `{}`, and not {}", socket.takes(), name_of(sim, id));
        return Some(StepStatus::Failed(cause));
    }
    socket
        .holds
        .map(|other| StepStatus::Blocked(format!("{name} already holds {}", name_of(sim, other))))
}

/// Plans how to bring the centre of the object `id` to a place at `target`.
fn plan(
    sim: &Sim,
    legs: &Legs,
    reaching: &Reaching,
    id: Id,
    target: &StepTarget,
    will_let_go: bool,
) -> Result<Approach, Obstruction> {
    let world = sim.world();
    let carried = Carried::new(world, id);
    let touches = landing::places(sim, &carried, target, will_let_go);

    // The object comes in over any rim if it can. A socket needs no such care, because it draws
    // the object in from a distance.
    let is_a_socket = target.id.is_some_and(|id| world.read::<Socket>(id).is_some());
    let clearance = carried.half_extent.y;
    let entry_heights = if is_a_socket {
        [clearance, 0.0, clearance + 0.15, clearance + 0.4]
    } else {
        [clearance + 0.15, 0.05, clearance + 0.4, 0.0]
    };
    // The object can nudge loose things aside.
    let is_loose = |id| {
        let is_dynamic = world.read::<Body>(id).is_some_and(|body| body.motion == Motion::Dynamic);
        is_a_socket && is_dynamic && JointState::of(world, id).is_none()
    };
    let request = Request {
        touches: &touches,
        entry_heights: &entry_heights,
        is_ignored: &is_loose,
        threaded: target.id,
        swept: &[],
    };
    reaching.plan(sim, legs, target, &request)
}
