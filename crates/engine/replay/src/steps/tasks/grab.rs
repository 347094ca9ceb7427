//! The steps `grab` and `pull`, which take an object in a hand.

use glam::Vec3;
use onigokko_world::joint::is_jointed;
use onigokko_world::player::hands::foresight::grabbable_at;
use onigokko_world::player::hands::{self, Grabbed, Hands, Hold, Side};
use onigokko_world::player::steering::yaw_and_pitch;
use onigokko_world::{Id, Pose, Sim, StepStatus, StepTarget, World, ticks};

use super::task::TargetedTask;
use super::{hand_holds, walk};
use crate::steps::actor::Actor;
use crate::steps::approach::{Approach, Request, Touch};
use crate::steps::body::{HandGoal, feet};
use crate::steps::journey::{Journey, Obstruction, with_prefix};
use crate::steps::legs::{Legs, carrying_lag};
use crate::steps::reaching::{PathProgress, Reaching};
use crate::steps::targets::{describe, name_of};

/// The heights in metres from which a hand tries coming down on an object, the best first.
pub const ENTRY_HEIGHTS: [f32; 4] = [0.18, 0.06, 0.0, 0.35];
/// How long a hand that has arrived waits for the object to become the one that it would take.
const PATIENCE_TICKS: u32 = ticks(0.3);
/// The most holds on one object that are considered.
const MOST_HOLDS: usize = 14;
/// A hand pulls an object from at most this many metres away, and this many metres above the feet.
const PULLING_RANGE: f32 = 3.0;
const POINTING_HEIGHT: f32 = 1.35;

/// Closes a hand on one entity, as soon as that is the entity that the hand would take.
#[derive(Default)]
pub struct Closing {
    is_closed: bool,
    ticks_waited: u32,
}

/// The outcome of a tick of [`Closing`].
#[derive(PartialEq, Eq)]
pub enum Grasp {
    Waiting,
    Taken,
    Missed,
}

impl Closing {
    /// Acts for one tick. `has_arrived` says that the hand can get no nearer. With `from_afar`, the
    /// hand may take an entity that it only points at.
    pub fn advance(
        &mut self,
        actor: &mut Actor,
        sim: &Sim,
        (side, id): (Side, Id),
        has_arrived: bool,
        from_afar: bool,
    ) -> Grasp {
        if self.is_closed {
            *self = Self::default();
            if sim.events().contains(&Grabbed { id, hand: side }) {
                actor.handled.push(id);
                return Grasp::Taken;
            }
            actor.body.set_closed(side, false);
            return Grasp::Missed;
        }

        let hands = sim.world().read::<Hands>(Id::PLAYER);
        let aimed_at = hands.and_then(|hands| hands.0[side as usize].target);
        self.is_closed = aimed_at
            .is_some_and(|aimed_at| aimed_at.id == id && (from_afar || !aimed_at.is_remote));
        actor.body.set_closed(side, self.is_closed);

        self.ticks_waited = if has_arrived { self.ticks_waited + 1 } else { 0 };
        if self.ticks_waited > PATIENCE_TICKS && !self.is_closed {
            self.ticks_waited = 0;
            return Grasp::Missed;
        }
        Grasp::Waiting
    }

    /// Whether the hand has closed, and the result is still to be seen.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }
}

/// Chooses the hand for a step that takes `target`, and checks that it can be taken at all.
fn prepare(
    actor: &mut Actor,
    sim: &Sim,
    target: &StepTarget,
    wanted: Option<Side>,
) -> Result<(Side, Id), StepStatus> {
    let Some(id) = target.id.filter(|&id| sim.world().read::<hands::Grab>(id).is_some()) else {
        let cause = format!("{} cannot be taken, because it has no `grab`", describe(sim, target));
        return Err(StepStatus::Failed(cause));
    };
    let side = actor.free_hand(sim, wanted)?;
    actor.body.set_closed(side, false);
    Ok((side, id))
}

fn is_free_to_take(world: &World, target: &StepTarget) -> bool {
    target.id.is_some_and(|id| {
        world.read::<hands::Grab>(id).is_some()
            && world.activity(id).state != onigokko_world::activity::State::HELD
    })
}

pub struct Grab {
    wanted_hand: Option<Side>,
    /// The hand and the object, once they have been checked.
    pair: Option<(Side, Id)>,
    reaching: Reaching,
    closing: Closing,
    /// The path along which the object is drawn out, once it has been taken.
    way_back: Option<(Vec<Vec3>, PathProgress)>,
}

impl Grab {
    pub fn new(wanted_hand: Option<Side>) -> Self {
        Self {
            wanted_hand,
            pair: None,
            reaching: Reaching::default(),
            closing: Closing::default(),
            way_back: None,
        }
    }

    /// Draws the object out along the path by which the hand came in.
    fn withdraw(
        actor: &mut Actor,
        sim: &Sim,
        (side, id): (Side, Id),
        (path, progress): &mut (Vec<Vec3>, PathProgress),
    ) -> StepStatus {
        let world = sim.world();
        if Hold::of(world, side).is_none() {
            actor.body.set_closed(side, false);
            // A rule may remove an object, or take it out of the hand, as soon as it is grabbed.
            let is_gone = world.read::<hands::Grab>(id).is_none();
            let cause = || format!("{} got stuck, and was dropped", name_of(sim, id));
            return if is_gone { StepStatus::Done } else { StepStatus::Failed(cause()) };
        }
        if is_jointed(world, id) {
            actor.body.park(world, side);
            return StepStatus::Done;
        }
        if progress.follow(&mut actor.body, world, side, path) {
            StepStatus::Done
        } else {
            StepStatus::Working
        }
    }
}

impl TargetedTask for Grab {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        let pair = match self.pair.map_or_else(|| prepare(actor, sim, target, self.wanted_hand), Ok)
        {
            Ok(pair) => *self.pair.insert(pair),
            Err(status) => return status,
        };
        if let Some(way_back) = &mut self.way_back {
            return Self::withdraw(actor, sim, pair, way_back);
        }

        let (side, id) = pair;
        let mut status = StepStatus::Working;
        if !self.closing.is_closed() {
            let planner = |legs: &Legs, reaching: &Reaching| plan(sim, legs, reaching, id, target);
            status = self.reaching.advance(actor, sim, side, target, &planner);
            if !self.reaching.is_near() {
                return status;
            }
        }

        // A door is taken exactly where that was planned. Anything else is taken at the first chance.
        let has_arrived = status == StepStatus::Done;
        if !has_arrived && !self.closing.is_closed() && is_jointed(sim.world(), id) {
            return status;
        }
        match self.closing.advance(actor, sim, pair, has_arrived, false) {
            Grasp::Waiting => StepStatus::Working,
            Grasp::Taken => {
                let path = way_out(&self.reaching.way_back(target), target);
                Self::withdraw(
                    actor,
                    sim,
                    pair,
                    self.way_back.insert((path, PathProgress::default())),
                )
            }
            Grasp::Missed => {
                self.reaching.try_elsewhere();
                StepStatus::Blocked(format!("the hand cannot get hold of {}", name_of(sim, id)))
            }
        }
    }

    fn outlives_its_target(&self) -> bool {
        self.closing.is_closed() || self.way_back.is_some()
    }

    fn suits(&self, sim: &Sim, target: &StepTarget) -> bool {
        is_free_to_take(sim.world(), target)
    }
}

/// The path of an object's centre as it is lifted out and brought to the body. `way_back` is the
/// hand's path, which starts at its entry point.
fn way_out(way_back: &[Vec3], target: &StepTarget) -> Vec<Vec3> {
    /// The least that an object is lifted, in metres, so that it does not scrape along its shelf.
    const LEAST_LIFT: f32 = 0.03;

    let &[entry, front] = way_back else { return Vec::new() };
    let centre = target.centre();
    let height = entry.y.max(centre.y + LEAST_LIFT);
    vec![centre.with_y(height), front.with_y(height)]
}

/// Plans an approach that ends near the object's handle, or else near its centre.
fn plan(
    sim: &Sim,
    legs: &Legs,
    reaching: &Reaching,
    id: Id,
    target: &StepTarget,
) -> Result<Approach, Obstruction> {
    let world = sim.world();
    let handle = world.read::<hands::Grab>(id).and_then(|grab| grab.handle);
    let ideal = handle.map_or(target.centre(), |handle| target.pose.transform(handle.pos));

    let holds = hand_holds::all_round(world, id, target).into_iter();
    // From some holds, the hand would take a neighbour instead.
    let holds = holds.filter(|hold| grabbable_at(world, hold.point) == Some(id));
    // Taking an object from below would mean going through whatever it stands on.
    let holds = holds.filter(|hold| hold.normal.y > -0.5);
    let mut touches =
        Vec::from_iter(holds.map(|hold| Touch::new(hold.point, 2.0 * hold.point.distance(ideal))));
    touches.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    touches.truncate(MOST_HOLDS);

    let request = Request {
        touches: &touches,
        entry_heights: &ENTRY_HEIGHTS,
        is_ignored: &|_| false,
        threaded: None,
        swept: &[],
    };
    reaching.plan(sim, legs, target, &request)
}

pub struct Pull {
    wanted_hand: Option<Side>,
    pair: Option<(Side, Id)>,
    journey: Journey<()>,
    closing: Closing,
    is_taken: bool,
}

impl Pull {
    pub fn new(wanted_hand: Option<Side>) -> Self {
        Self {
            wanted_hand,
            pair: None,
            journey: Journey::default(),
            closing: Closing::default(),
            is_taken: false,
        }
    }
}

impl TargetedTask for Pull {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        /// The object has arrived when it is within this many metres of its place in the hand.
        const ARRIVAL_LAG: f32 = 0.05;

        let (side, id) =
            match self.pair.map_or_else(|| prepare(actor, sim, target, self.wanted_hand), Ok) {
                Ok(pair) => *self.pair.insert(pair),
                Err(status) => return status,
            };
        let world = sim.world();
        if self.is_taken {
            let hand = actor.body.hand(world, side);
            actor.body.move_hand(side, HandGoal::posed(hand));
            return match Hold::of(world, side) {
                Some(_) if carrying_lag(&actor.body, world, side) > ARRIVAL_LAG => {
                    StepStatus::Working
                }
                Some(_) => StepStatus::Done,
                None => Grab::withdraw(actor, sim, (side, id), &mut Default::default()),
            };
        }

        if world.read::<hands::Grab>(id).is_some_and(|grab| !grab.pull) {
            let name = name_of(sim, id);
            return StepStatus::Failed(format!("{name} has `pull = false`, so use `grab`"));
        }

        let mut is_pointing = true;
        if !self.closing.is_closed() {
            // Only the top of something on a high shelf can be seen.
            let marks = [target.centre(), target.centre() + Vec3::Y * target.size.y * 0.4];
            let planner = |legs: &Legs| {
                walk::vantage(sim, legs, target, marks, PULLING_RANGE, POINTING_HEIGHT)
            };
            if let Err(status) = self.journey.advance(actor, sim, target, &planner) {
                return with_prefix(status, || format!("cannot point at {}", name_of(sim, id)));
            }
            let shoulder = feet(world) + Vec3::Y * POINTING_HEIGHT;
            let mark = walk::visible_mark(sim, shoulder, marks, target).unwrap_or(target.centre());
            is_pointing = point_at(actor, world, side, mark);
        }
        match self.closing.advance(actor, sim, (side, id), is_pointing, true) {
            Grasp::Waiting => StepStatus::Working,
            Grasp::Taken => {
                self.is_taken = true;
                StepStatus::Working
            }
            Grasp::Missed => {
                StepStatus::Blocked(format!("{} cannot be pulled from here", name_of(sim, id)))
            }
        }
    }

    fn outlives_its_target(&self) -> bool {
        self.closing.is_closed() || self.is_taken
    }

    fn suits(&self, sim: &Sim, target: &StepTarget) -> bool {
        is_free_to_take(sim.world(), target)
    }
}

/// Raises a hand to point at `point`, and returns whether it is pointing there.
pub fn point_at(actor: &mut Actor, world: &World, side: Side, point: Vec3) -> bool {
    /// How far in front of the body's axis the hand is held, in metres.
    const FORWARD: f32 = 0.18;
    /// The cosine of the largest error in the hand's aim.
    const AIM_COSINE: f32 = 0.9999;

    let shoulder = feet(world) + Vec3::Y * POINTING_HEIGHT;
    let pos = shoulder.move_towards(point, FORWARD);
    let angles = yaw_and_pitch(point - shoulder);
    let wanted = Pose::new(pos, angles.x, angles.y);
    actor.body.move_hand(side, HandGoal::posed(wanted));
    actor.body.look_at = Some(point);

    let hand = actor.body.hand(world, side);
    hand.pos.distance(pos) < 0.02 && hand.forward().dot(wanted.forward()) > AIM_COSINE
}
